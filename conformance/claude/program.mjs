// Plays the case on stdin through the package named in SDK, and prints what it saw. It never judges.

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";

const sdk = await import(process.env.SDK);
const installed = createRequire(`${process.env.PACKAGES}/`);
const testCase = JSON.parse(readFileSync(0, "utf8"));
const known = {};
const store = new sdk.InMemorySessionStore();
// Cases use Python's names. These differ by more than their case.
const RENAMED = {
  add_dirs: "additionalDirectories",
  continue_conversation: "continue",
  get_mcp_status: "mcpServerStatus",
  get_server_info: "initializationResult",
  directory: "dir",
};

const note = (channel, value) => console.log(JSON.stringify([channel, value]));
const camel = (name) => RENAMED[name] ?? name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const camelKeys = (object) => Object.fromEntries(Object.entries(object).map(([key, value]) => [camel(key), value]));
const filled = (value) =>
  JSON.parse(JSON.stringify(value), (_, each) => (String(each)[0] === "$" && known[each]) || each);
const user = (content) => ({ type: "user", message: { role: "user", content }, parent_tool_use_id: null });

function saw(message) {
  note("messages", message);
  if (message.type === "result") {
    known.$session = message.session_id;
    known.$first_session ??= message.session_id;
  }
  if (message.type === "user") known.$first_prompt ??= message.uuid;
  if (message.type === "assistant") known.$first_reply ??= message.uuid;
  if (message.subtype === "task_started") known.$task = message.task_id;
}

async function act(answer, signal) {
  if (answer === "raise") throw new Error("ZZraised");
  if (answer !== "hang") return answer;
  await new Promise((done) => signal.addEventListener("abort", done));
  note("callbacks", { tool_name: "cancelled" });
  throw new Error("cancelled");
}

const SERVERS = {
  own() {
    const { z } = installed("zod");
    const add = sdk.tool(
      "add",
      "Adds.",
      { a: z.number().describe("First."), b: z.number().default(1), unit: z.string().optional() },
      async (input) => {
        note("callbacks", { tool_name: "add", input });
        return { content: [{ type: "text", text: `ZZsum${input.a + input.b}` }] };
      },
    );
    const echo = sdk.tool(
      "echo",
      "Answers with its input.",
      { answer: z.string() },
      ({ answer }, { signal }) => act(JSON.parse(answer), signal),
      { annotations: { readOnlyHint: true } },
    );
    return sdk.createSdkMcpServer({ name: "own", version: "2.0.0", tools: [add, echo] });
  },
  library() {
    const instance = new (installed("@modelcontextprotocol/sdk/server/mcp.js").McpServer)({
      name: "library",
      version: "1",
    });
    instance.registerTool("greet", { inputSchema: { who: installed("zod").z.string() } }, ({ who }) => ({
      content: [{ type: "text", text: `ZZhello${who}` }],
    }));
    return { type: "sdk", name: "library", instance };
  },
};

function servers(given) {
  return Object.fromEntries(
    Object.entries(given).map(([name, server]) => [name, typeof server === "string" ? SERVERS[server]() : server]),
  );
}

function options(step) {
  const given = camelKeys(filled({ ...testCase.options, ...step.options }));
  const verdicts = given.canUseTool;
  given.canUseTool &&= (name, input, { signal, toolUseID, blockedPath, suggestions }) => {
    note("callbacks", {
      tool_name: name,
      input,
      tool_use_id: toolUseID,
      blocked_path: blockedPath,
      suggests: Boolean(suggestions?.length),
    });
    return act(verdicts.shift(), signal);
  };
  for (const [event, matchers] of Object.entries(given.hooks ?? {})) {
    given.hooks[event] = matchers.map(({ answers = [], ...matcher }) => {
      const hook = (input, _, { signal }) => {
        note("callbacks", input);
        return act(answers.shift() ?? {}, signal);
      };
      return { ...camelKeys(matcher), hooks: [hook] };
    });
  }
  given.mcpServers &&= servers(given.mcpServers);
  given.sessionStore &&= store;
  given.thinking &&= camelKeys(given.thinking);
  given.env &&= { ...process.env, ...given.env };
  return {
    ...given,
    abortController: new AbortController(),
    pathToClaudeCodeExecutable: process.env[step.on_real_cli ? "REAL_CLI" : "CLI_PATH"],
  };
}

async function sessionFunction(step) {
  const [name, ...args] = filled(step.function);
  if (name === "import_session_to_store") return sdk.importSessionToStore(...args, store);
  const result = await sdk[camel(name)](...args, {
    ...camelKeys(filled(step.with ?? {})),
    ...(step.store && { sessionStore: store }),
  });
  if (name === "fork_session") known.$fork = result.sessionId;
  return result;
}

async function session(steps, step) {
  const { readable, writable } = new TransformStream({}, {}, { highWaterMark: 100 });
  const [prompts, given] = [writable.getWriter(), options(step)];
  const query = step.warm
    ? (await sdk.startup({ options: given })).query(readable)
    : sdk.query({ prompt: readable, options: given });
  await playAll(steps, { query, prompts, controller: given.abortController });
  await prompts.close().catch(() => {});
  // Python's client is silent about what happens once it is closed.
  await (async () => {
    for await (const _ of query);
  })().catch(() => {});
}

async function play(step, { query, prompts, controller } = {}) {
  const [verb, value] = Object.entries(step)[0];
  if (verb === "query") {
    const prompt = typeof value === "string" ? value : ReadableStream.from(value.map(user));
    for await (const message of sdk.query({ prompt, options: options(step) })) saw(message);
  }
  if (verb === "send" || verb === "ask") await prompts.write(user(value));
  while (verb === "receive" || verb === "ask") {
    const { done, value: message } = await query.next();
    if (!done) saw(message);
    if (done || message.type === "result") break;
  }
  if (verb === "call") {
    const [name, ...args] = filled(value);
    note("answers", {
      call: name,
      value: await query[camel(name)](...(name === "set_mcp_servers" ? args.map(servers) : args)),
    });
  }
  if (verb === "function") note("answers", { call: value[0], value: await sessionFunction(step) });
  if (verb === "read") note("answers", { call: "read", input: existsSync(value) ? readFileSync(value, "utf8") : null });
  if (verb === "model") await fetch(process.env.ANTHROPIC_BASE_URL + value);
  if (verb === "abort") controller.abort();
  if (verb === "session") await session(value, step);
}

async function playAll(steps, open) {
  for (const step of steps) {
    await play(step, open).catch((error) =>
      note("answers", {
        call: "raised",
        class: error instanceof sdk.AbortError ? "AbortError" : "Error",
        why: String(error),
      }),
    );
  }
}

await playAll(testCase.steps);
