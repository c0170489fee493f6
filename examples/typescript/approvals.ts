// A hook denies large refunds. The rest are parked until someone approves them, in another process.

import { Agent, Allow, Deny, type Options, Park, tool } from "snaffle";
import { z } from "zod";
import { folder, offline } from "./sample.js";

const Refund = z.object({ dollars: z.number() });
const refund = tool({
  name: "refund",
  description: "Refund the customer.",
  tier: "exec",
  inputSchema: Refund,
  run: ({ dollars }) => console.log(`refunding $${dollars}`),
});

const options: Options = {
  tools: [refund],
  hooks: { tool_call: ({ input }) => (Refund.parse(input).dollars > 100 ? Deny("at most $100") : undefined) },
  onPermission: () => Park(),
  sessionDir: folder(),
};

const script = offline({ name: "refund", input: { dollars: 500 } }, { name: "refund", input: { dollars: 100 } });
const first = new Agent({ ...options, script });
const { sessionId, stopReason, denials } = await first.run("Refund $500, or as much as you may.");
await first.close();
console.log(`${stopReason}, after ${denials.length} denial`);

await using second = new Agent({ ...options, script: offline("I refunded $100.") });
const session = await second.session(sessionId);
for (const request of await session.pending()) {
  console.log((await session.resolve(request.id, Allow())).text);
}

// Output:
// parked, after 1 denial
// refunding $100
// I refunded $100.
