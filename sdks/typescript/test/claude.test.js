// What only `snaffle/claude` can get wrong. Its behaviour in sessions is compared in conformance/claude.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import * as claude from "snaffle/claude";

const SESSION = "11111111-2222-4333-8444-555555555555";
const scratch = mkdtempSync(join(tmpdir(), "snaffle-claude-"));
process.env.CLAUDE_CONFIG_DIR = scratch;
after(() => rmSync(scratch, { recursive: true }));

/** Runs a script that answers `initialize`, and then does as told. */
function standIn(name, body, options) {
  const path = join(scratch, `${name}.cjs`);
  writeFileSync(
    path,
    `const send = (message) => console.log(JSON.stringify(message));
    require("readline").createInterface({ input: process.stdin }).once("line", (line) => {
      const { request_id, request } = JSON.parse(line);
      send({ type: "control_response", response: { subtype: "success", request_id } });
      ${body}
    });`,
  );
  return claude.query({ prompt: "hi", options: { ...options, pathToClaudeCodeExecutable: path } });
}

test("secrets and large prompts stay out of argv", async () => {
  const options = {
    systemPrompt: "hidden".repeat(400_000),
    settings: { model: "hidden" },
    mcpServers: { s: { command: "hidden" } },
  };
  const query = standIn("echo", "send({ argv: process.argv, request })", options);
  const { value } = await query.next();
  await query.return();
  assert.doesNotMatch(value.argv.join(), /hidden/);
  assert.equal(JSON.stringify(value.request).match(/hidden/g).length, 400_002);
});

test("a crash is thrown with what the runtime said", async () => {
  await assert.rejects(standIn("crash", 'console.error("why"); process.exit(3)').next(), /exited with code 3\nwhy/);
});

test("a missing binary is thrown from the loop, and from every request", async () => {
  const query = claude.query({ prompt: "hi", options: { pathToClaudeCodeExecutable: "/nowhere/snaffle" } });
  await assert.rejects(query.interrupt(), /not a program/);
  await assert.rejects(query.next(), /not a program/);
});

test("an abort ends a runtime that ignores its input", async () => {
  const abortController = new AbortController();
  const query = standIn("deaf", "send({ pid: process.pid }); setInterval(() => {}, 1000)", { abortController });
  const { pid } = (await query.next()).value;
  abortController.abort();
  await assert.rejects(query.next(), claude.AbortError);
  await query.return();
  assert.throws(() => process.kill(pid, 0), /ESRCH/);
});

test("a torn transcript with a long first line is listed and read", async () => {
  const line = (type, uuid, parentUuid, content) => JSON.stringify({ type, uuid, parentUuid, message: { content } });
  mkdirSync(join(scratch, "projects/p"), { recursive: true });
  const lines = [
    line("user", "a", null, "long ".repeat(30_000)),
    line("assistant", "old", "a", "x"),
    line("assistant", "new", "a", "y"),
    '{"ty',
  ];
  writeFileSync(join(scratch, `projects/p/${SESSION}.jsonl`), lines.join("\n"));
  await claude.renameSession(SESSION, "Title");
  assert.deepEqual(
    (await claude.getSessionMessages(SESSION)).map((each) => each.uuid),
    ["a", "new"],
  );
  assert.deepEqual(
    (await claude.listSessions()).map((each) => [each.summary, each.firstPrompt.length]),
    [["Title", 200]],
  );
});

test("a store cannot make a resume write outside its session", async () => {
  const sessionStore = {
    append: async () => {},
    load: async () => [{ type: "user" }],
    listSubkeys: async () => ["../other"],
  };
  await assert.rejects(standIn("unused", "", { sessionStore, resume: SESSION }).next(), /leaves its session/);
});
