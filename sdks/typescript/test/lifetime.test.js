// Cancellation, concurrency, and what stays alive for how long.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Allow, Park, query, RuntimeExited, runtimeInfo } from "snaffle";
import { base, collect, execute, here, makeAgent, node, program, readTool, scratch, stuckTool } from "./support.js";

const pidOf = async (agent) => (await agent.client.initialize({ protocolVersion: 1 })).pid;

test("aborting a run rejects with the reason, cancels the tool and leaves the session clean", async (t) => {
  const { stuck, started, cancelled } = stuckTool();
  const session = await makeAgent(t, { tools: [stuck], script: [{ name: "stuck" }, "next"] }).session();
  const controller = new AbortController();
  const run = session.run("go", { signal: controller.signal });
  await started;
  controller.abort(new Error("enough"));
  await assert.rejects(run, /enough/);
  await cancelled;
  assert.equal((await session.run("again", { strategy: "reject" })).text, "next");
});

test("a signal that is already aborted starts no run", async (t) => {
  const agent = makeAgent(t, { script: ["unused"] });
  await assert.rejects(agent.run("go", { signal: AbortSignal.abort() }), { name: "AbortError" });
  assert.deepEqual(await agent.sessions(), []);
});

test("break interrupts a stream's run before the loop is left", async (t) => {
  const session = await makeAgent(t, { tools: [stuckTool().stuck], script: [{ name: "stuck" }, "next"] }).session();
  for await (const event of session.stream("go")) if (event.type === "tool_started") break;
  const stream = session.stream("again", { strategy: "reject" });
  assert.equal((await collect(stream)).at(-1).type, "run_ended");
  assert.equal(stream.result.text, "next");
});

test("a listener that throws fails the call and ends the run", async (t) => {
  const session = await makeAgent(t, { tools: [stuckTool().stuck], script: [{ name: "stuck" }] }).session();
  const onNotification = (event) => assert.notEqual(event.type, "tool_started");
  await assert.rejects(session.run("go", { onNotification }), assert.AssertionError);
  assert.equal(await session.interrupt(), false);
});

test("aborting a subscription ends its loop and not the run", async (t) => {
  const { stuck, started } = stuckTool();
  const session = await makeAgent(t, { tools: [stuck], script: [{ name: "stuck" }] }).session();
  const controller = new AbortController();
  const loop = collect(await session.subscribe({ signal: controller.signal }));
  await session.submit("go");
  await started;
  controller.abort();
  await assert.rejects(loop, { name: "AbortError" });
  assert.equal(await session.interrupt(), true);
});

test("concurrent runs, whose tools call the agent, each get their own callbacks", async (t) => {
  const agent = makeAgent(t);
  const run = async (_, i) => {
    const ask = readTool("ask", async () => (await agent.run("inner", { script: [`inner ${i}`] })).text);
    const { messages } = await agent.run("outer", { tools: [ask], script: [{ name: "ask" }, `outer ${i}`] });
    assert.deepEqual(
      messages.slice(-2).map((message) => message.text),
      [`inner ${i}`, `outer ${i}`],
    );
  };
  await Promise.all(Array.from({ length: 50 }, run));
});

test("a submitted prompt keeps its per-call tool until it has run", async (t) => {
  const session = await makeAgent(t, { script: [{ delayMs: 100, toolCalls: [{ name: "late" }] }, "ok"] }).session();
  await session.submit("go", { tools: [readTool("late", () => "still here")] });
  assert.equal((await session.wait()).messages.at(-2).text, "still here");
});

test("a prompt queued behind a parked run keeps its callbacks", async (t) => {
  const script = [{ name: "save" }, "one", { delayMs: 100, toolCalls: [{ name: "late" }] }, "two"];
  const save = { ...readTool("save", () => "saved"), tier: "write" };
  const session = await makeAgent(t, { script, tools: [save], onPermission: () => Park() }).session();
  assert.equal((await session.run("go")).stopReason, "parked");
  await session.submit("next", { tools: [readTool("late", () => "still here")] });
  assert.equal((await session.resolve((await session.pending())[0].id, Allow())).text, "one");
  await session.wait();
  const results = (await session.messages()).filter((message) => message.role === "tool");
  assert.deepEqual(
    results.map((message) => message.text),
    ["saved", "still here"],
  );
});

test("callbacks given to one call, or to a copy of the agent, are let go", async () => {
  const source = `
    import { Agent } from "snaffle";
    const agent = new Agent({ ...${JSON.stringify(base)}, script: ["a", "b", "c"] });
    const refs = [];
    const hooks = () => { const stop = () => {}; refs.push(new WeakRef(stop)); return { hooks: { stop } }; };
    await (async () => {
      await agent.run("go", hooks());
      await agent.withOptions(hooks()).run("go");
      const session = await agent.session();
      await session.submit("go", hooks());
      await session.wait();
    })();
    while (refs.some((ref) => ref.deref())) { await new Promise(setImmediate); gc(); await agent.models(); }
    console.log(refs.length);`;
  assert.equal((await node(source, "--expose-gc")).stdout, "3\n");
});

test("Node waits for a run, and exits without close() once it is idle", async () => {
  const options = JSON.stringify({ ...base, script: [{ text: "late", delayMs: 200 }] });
  const source = `import { Agent } from "snaffle"; new Agent(${options}).run("go").then((r) => console.log(r.text));`;
  assert.equal((await node(source)).stdout, "late\n");
});

test("when the runtime dies, waiting calls fail and the next call starts another", async (t) => {
  const { stuck, started, cancelled } = stuckTool();
  const agent = makeAgent(t, { tools: [stuck] });
  const session = await agent.session();
  const waiting = [collect(await session.subscribe()), session.run("go", { script: [{ name: "stuck" }] })];
  await started;
  process.kill(await pidOf(agent), "SIGKILL");
  await Promise.all(waiting.map((call) => assert.rejects(call, RuntimeExited)));
  await cancelled;
  assert.equal((await agent.run("go", { script: ["back"] })).text, "back");
});

test("a runtime that fails is reported with its last words", async (t) => {
  const executable = program("dies", "#!/bin/sh\necho 'out of luck' >&2\nexit 3\n");
  await assert.rejects(makeAgent(t, { executable }).run("go"), { name: "RuntimeExited", message: /3.*\nout of luck/ });
});

test("a program that is not the runtime is reported, not waited for", async (t) => {
  const executable = program("chatty", "#!/bin/sh\necho hello\nexec cat >/dev/null\n");
  await assert.rejects(makeAgent(t, { executable }).run("go"), /not the snaffle protocol: hello/);
});

test("a missing binary names every fix", async () => {
  const message = /executable.*SNAFFLE_BIN.*package.*PATH/;
  await assert.rejects(runtimeInfo({ executable: join(scratch, "absent") }), { name: "RuntimeNotFound", message });
});

test("cluster starts the snaffle-cluster binary", async (t) => {
  process.env.SNAFFLE_CLUSTER_BIN = program("snaffle-cluster", '#!/bin/sh\necho "cluster $1" >&2\n');
  const cluster = { temporal: "127.0.0.1:1", postgres: "postgres://127.0.0.1:1" };
  await assert.rejects(makeAgent(t, { cluster }).run("go"), /cluster serve/);
});

test("disposing ends the process, and later calls say why they fail", async (t) => {
  const agent = makeAgent(t);
  const pid = await pidOf(agent);
  await agent[Symbol.asyncDispose]();
  assert.throws(() => process.kill(pid, 0), { code: "ESRCH" });
  await assert.rejects(agent.run("go"), /closed/);
});

test("a later chdir does not move a relative workspace", async (t) => {
  const start = process.cwd();
  const agent = makeAgent(t, { cwd: "." });
  t.after(() => process.chdir(start));
  process.chdir(scratch);
  assert.equal((await agent.client.sessionOpen()).cwd, start);
});

test("query runs one prompt", async () => {
  assert.equal((await collect(query("go", { ...base, script: ["once"] }))).at(-1).text, "once");
});

test("the packed SDK finds the binary in its platform package", async () => {
  const [tarballs, project] = [join(scratch, "tarballs"), join(scratch, "project")];
  const launcher = program("launcher", `#!/bin/sh\nexec '${process.env.SNAFFLE_BIN}' "$@"\n`);
  await execute(process.execPath, [here("../scripts/pack.js"), launcher, tarballs]);
  mkdirSync(project);
  const files = readdirSync(tarballs).map((name) => join(tarballs, name));
  await execute("npm", ["install", "--offline", "--no-audit", "--prefix", project, ...files]);
  const source = 'import("snaffle").then((sdk) => sdk.runtimeInfo()).then((info) => console.log(info.path))';
  const env = { ...process.env, SNAFFLE_BIN: "" };
  const { stdout } = await execute(process.execPath, ["-e", source], { cwd: project, env });
  assert.match(stdout, /node_modules\/snaffle-\w+-\w+\/bin\/snaffle/);
});
