// How JavaScript's own values cross the wire.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { inspect } from "node:util";
import {
  Agent,
  Allow,
  ConfigError,
  checkStore,
  Deny,
  OutputError,
  ProviderError,
  SnaffleError,
  StoreError,
} from "snaffle";
import { z } from "zod";
import { here, makeAgent, program, readTool } from "./support.js";

const toolText = (result) => result.messages.find((message) => message.role === "tool").text;

test("users' own keys are never renamed", async (t) => {
  const data = { snake_case: { camelCase: 1, timeout: 2 } };
  const echo = readTool("echo", (input, { metadata }) => ({ input, metadata }), { type: "object" });
  const agent = makeAgent(t, { tools: [echo], metadata: data, script: [{ name: "echo", input: data }, "ok"] });
  const { messages } = await agent.run("go");
  assert.deepEqual(messages.find((message) => message.role === "tool").content[0].value, {
    input: data,
    metadata: data,
  });
});

test("a duration without its unit is refused, not read as seconds", async (t) => {
  await assert.rejects(makeAgent(t, { timeout: 5000 }).run("go"), { name: "ConfigError", message: /timeoutMs/ });
});

test("an unknown option is named", async (t) => {
  await assert.rejects(makeAgent(t, { maxTurn: 5 }).run("go"), { name: "ConfigError", message: /max_turn/ });
});

test("zod's defaults and refinements apply to tool input", async (t) => {
  const schema = z.object({ a: z.number().refine((a) => a !== 13, "unlucky"), b: z.number().default(2) });
  const add = readTool("add", ({ a, b }) => `${a + b}`, schema);
  const call = (a) => [{ name: "add", input: { a } }, "ok"];
  const agent = makeAgent(t, { tools: [add] });
  assert.equal(toolText(await agent.run("go", { script: call(1) })), "3");
  assert.match(toolText(await agent.run("go", { script: call(13) })), /a: unlucky/);
});

test("output that fails a zod refinement is an error, with the result", async (t) => {
  const outputSchema = z.object({
    n: z
      .number()
      .refine((n) => n > 0, "too small")
      .transform(String),
  });
  const agent = makeAgent(t, { outputSchema });
  assert.deepEqual((await agent.run("go", { script: ['{"n":1}'] })).output, { n: "1" });
  await assert.rejects(agent.run("go", { script: ['{"n":0}'] }), (error) => {
    return error instanceof OutputError && /too small/.test(error.message) && error.result.stopReason === "done";
  });
});

test("a lone surrogate is replaced, and text that looks like one is kept", async (t) => {
  const { messages } = await makeAgent(t, { script: ["ok"] }).run("a\ud800b \\ud800 \\\udc00 😀\u2028\0");
  assert.equal(messages[0].text, "a\ufffdb \\ud800 \\\ufffd 😀\u2028\0");
});

test("20 MB crosses in both directions", async (t) => {
  const big = "é".repeat(10_000_000);
  const agent = makeAgent(t, { tools: [readTool("big", () => ({ big }))], script: [{ name: "big" }, "ok"] });
  const { messages } = await agent.run("go");
  assert.ok(messages.find((message) => message.role === "tool").content[0].value.big === big);
});

test("a guard that returns false denies", async (t) => {
  const tools = [readTool("look", () => assert.fail("it ran"))];
  const agent = makeAgent(t, { tools, hooks: { tool_call: () => false }, script: [{ name: "look" }, "ok"] });
  assert.equal((await agent.run("go")).denials.length, 1);
});

test("per-call hooks do not displace an extension's guard", async (t) => {
  const extensions = [(api) => api.on("tool_call", () => Deny("frozen"))];
  const agent = makeAgent(t, { tools: [readTool("look", () => "")], extensions, script: [{ name: "look" }, "ok"] });
  assert.match((await agent.run("go", { hooks: {} })).denials[0].reason, /frozen/);
});

test("a JavaScript extension loads in this process, with its config", async (t) => {
  const path = program(
    "own.mjs",
    "export const register = (api) => api.command('pid', () => api.config.say + process.pid);",
  );
  const agent = makeAgent(t, { extensions: [{ path, config: { say: "pid " } }], script: ["ok"] });
  assert.equal((await agent.run("/pid")).messages[0].text, `pid ${process.pid}`);
});

test("an extension program may print and call the API, and exits with its runtime", async (t) => {
  const path = program(
    "noisy.mjs",
    `export function register(api) {
      console.log("noise");
      setInterval(() => {}, 1000);
      api.command("models", async () => api.config.say + (await api.agent.models())[0].id);
    }`,
  );
  const source = 'import("snaffle").then((sdk) => sdk.serveExtension())';
  const child = spawn(process.execPath, ["-e", source], { cwd: here(".."), stdio: ["pipe", "pipe", "ignore"] });
  t.after(() => child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const exchange = async (message) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    return JSON.parse((await lines.next()).value);
  };
  const loaded = await exchange({ id: 1, method: "extension/load", params: { path, config: { say: "first: " } } });
  const { callback } = loaded.result.commands[0];
  const request = await exchange({ id: 2, method: "command/expand", params: { callback, session_id: "s", args: "" } });
  assert.deepEqual([request.method, request.params], ["model/list", {}]);
  const expanded = await exchange({ id: request.id, result: { models: [{ id: "m", provider: "p" }] } });
  assert.equal(expanded.result.prompt, "first: m");
  child.stdin.end();
  assert.deepEqual(await once(child, "exit"), [0, null]);
});

test("a failed run throws its class, and logging it does not print the conversation", async (t) => {
  const error = await makeAgent(t, { script: [{ error: "auth", text: "bad key" }] })
    .run("private words")
    .catch((error) => error);
  assert.ok(error instanceof ProviderError && error instanceof SnaffleError && !(error instanceof ConfigError));
  assert.deepEqual([error.kind, error.result.stopReason], ["auth", "error"]);
  assert.doesNotMatch(inspect(error, { depth: null }), /private words/);
});

test("printing an agent or a session shows no secret", async (t) => {
  const secrets = { apiKey: "sk-secret", env: { TOKEN: "sk-secret" } };
  const session = await makeAgent(t, { ...secrets, model: "claude-opus-5", baseUrl: "http://127.0.0.1:1" }).session();
  for (const value of [new Agent(secrets), session]) {
    assert.doesNotMatch(inspect(value, { depth: null, showHidden: true }) + JSON.stringify(value), /sk-secret/);
  }
});

class MapStore {
  rows = new Map();
  create(info) {
    return !this.rows.has(info.id) && Boolean(this.rows.set(info.id, { info, entries: [] }));
  }
  get(id) {
    return this.rows.get(id)?.info;
  }
  update(info) {
    if (this.rows.has(info.id)) this.rows.get(info.id).info = info;
  }
  list(offset, limit) {
    const infos = [...this.rows.values()].map((row) => row.info);
    return infos.sort((a, b) => b.updatedAt - a.updatedAt || (a.id < b.id ? 1 : -1)).slice(offset, offset + limit);
  }
  delete(id) {
    this.rows.delete(id);
    this.leases.delete(id);
  }
  append(id, after, entries) {
    const row = this.rows.get(id);
    if (row?.entries.length !== after) return false;
    row.entries.push(...entries);
    return true;
  }
  read(id, after) {
    return this.rows.get(id)?.entries.slice(after) ?? [];
  }
  leases = new Map();
  lease(id, owner, ttlMs) {
    const held = this.leases.get(id);
    if (held && held.owner !== owner && held.until > Date.now()) return false;
    this.leases.set(id, { owner, until: Date.now() + ttlMs });
    return true;
  }
}

test("checkStore passes a right store and fails one that does not fence", async () => {
  assert.ok((await checkStore(new MapStore())).length > 0);
  class Careless extends MapStore {
    append(id, _after, entries) {
      return super.append(id, this.rows.get(id)?.entries.length, entries);
    }
  }
  await assert.rejects(checkStore(new Careless()), StoreError);
});

test("a register that awaits its own agent fails and does not hang", async (t) => {
  const agent = makeAgent(t, { script: ["x"], extensions: [() => agent.models()] });
  await assert.rejects(agent.run("go"), { name: "ConfigError", message: /cannot call its own agent/ });
});

test("calls from elsewhere wait for a slow register", async (t) => {
  const agent = makeAgent(t, { script: ["x", "x"], extensions: [() => new Promise(setImmediate)] });
  const results = await Promise.all([agent.run("a"), agent.run("b")]);
  assert.deepEqual([results[0].text, results[1].text], ["x", "x"]);
});

test("messages and receipts stand for their ids", async (t) => {
  const session = await makeAgent(t, { script: ["one", "two"] }).session();
  const texts = async (of) => (await of.messages()).map(({ text }) => text);
  const first = (await session.run("a")).messages.at(-1);
  const receipt = await session.submit("b");
  await session.wait();
  assert.deepEqual(await texts(await session.fork({ at: receipt })), ["a", "one", "b"]);
  for (const at of [first, first.id]) assert.deepEqual(await texts(await session.fork(at)), ["a", "one"]);
  await session.rollback(first);
  assert.deepEqual(await texts(session), ["a", "one"]);
});

test("an extension can watch one type of event, but not a hook's", async (t) => {
  const seen = [];
  const watching = (type) => ({ script: ["x"], extensions: [(api) => api.subscribe(type, (e) => seen.push(e.type))] });
  await makeAgent(t, watching("run_ended")).run("a");
  assert.deepEqual(seen, ["run_ended"]);
  await assert.rejects(makeAgent(t, watching("tool_call")).run("a"), /use on/);
});

test("a hook's name may be in camelCase", async (t) => {
  const agent = makeAgent(t, { tools: ["ls"], script: [{ name: "ls" }, "x"], hooks: { toolCall: () => Deny("no") } });
  assert.equal((await agent.run("a")).denials.length, 1);
});

test("a mistake is answered with its fix", async (t) => {
  const misnamed = { name: "t", description: "t", tier: "read", schema: {}, run() {} };
  for (const [options, fix] of [
    [{ maxTurn: 1 }, /`maxTurns`/],
    [{ tools: [misnamed] }, /inputSchema/],
    [{ outputSchema: String }, /JSON Schema/],
  ]) {
    await assert.rejects(makeAgent(t, { script: ["x"], ...options }).run("a"), fix);
  }
  await assert.rejects(makeAgent(t, { script: ["x"] }).run({ prompt: "a" }), /a string, or an array/);
  assert.throws(() => Allow({ command: "ls" }), /Allow\(\{ input \}\)/);
});
