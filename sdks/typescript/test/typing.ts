// Compiled and never run: what must type-check, and what must not.

import { Agent, Allow, Deny, type Event, type ExtensionApi, ProviderError, tool } from "snaffle";
import { z } from "zod";

type Equal<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function is<Expected>(): <Actual>(
  value: Actual,
  ...mismatch: Equal<Actual, Expected> extends true ? [] : [never]
) => void;

const add = tool({
  name: "add",
  description: "Adds.",
  tier: "read",
  inputSchema: z.object({ a: z.number(), b: z.number().default(1) }),
  run(input, context) {
    is<{ a: number; b: number }>()(input);
    is<AbortSignal>()(context.signal);
  },
});

// @ts-expect-error: a tool must say its tier.
tool({ name: "x", description: "", run() {} });

await using agent = new Agent({
  tools: ["read", add],
  timeoutMs: 1000,
  onPermission: (request) => (request.input.command === "ls" ? Allow() : Deny("no")),
  hooks: { tool_call: (event) => void is<string>()(event.tool), stop: [async (event) => event.text] },
  extensions: [
    (api) => api.tool(add),
    { register: (api: ExtensionApi<{ n: number }>) => api.config.n, config: { n: 1 } },
  ],
});

is<unknown>()((await agent.run("hi")).output);
is<{ ok: boolean } | undefined>()((await agent.run("hi", { outputSchema: z.object({ ok: z.boolean() }) })).output);
is<unknown>()((await agent.run("hi", { outputSchema: { type: "object" } })).output);
const typed = await new Agent({ outputSchema: z.array(z.string()) }).session();
is<string[] | undefined>()((await typed.run("hi")).output);

for await (const event of agent.stream("hi")) {
  is<Event>()(event);
  is<string>()(event.sessionId);
  if (event.type === "retrying") is<number>()(event.delayMs);
  if (event.type === "unknown") is<string>()(event.raw.type);
}
is<number | undefined>()(new ProviderError("").retryAfterMs);

// @ts-expect-error: the workspace cannot change for one call.
await agent.run("hi", { cwd: "." });
// @ts-expect-error: durations say their unit.
new Agent({ timeout: 5 });
// @ts-expect-error: the SDK sets this one.
new Agent({ hostTools: [] });
// @ts-expect-error: a guard cannot be attached to an event that ignores it.
new Agent({ hooks: { text_delta: () => Deny() } });
// @ts-expect-error: false is not a decision.
new Agent({ onPermission: () => false });
