// What the tests share: the real binary, in a home and a workspace of its own.

import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Agent, tool } from "snaffle";

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const execute = promisify(execFile);

process.env.SNAFFLE_BIN ||= here("../../../target/debug/snaffle");
export const scratch = mkdtempSync(join(tmpdir(), "snaffle-test-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export const base = { config: false, store: "memory", tools: [], cwd: scratch };

export function makeAgent(t, options) {
  const agent = new Agent({ ...base, ...options });
  t.after(() => agent.close());
  return agent;
}

export const readTool = (name, run, inputSchema) => tool({ name, description: name, tier: "read", inputSchema, run });

/** A tool that never returns, with promises for its start and its cancellation. */
export function stuckTool() {
  const on = {};
  const started = new Promise((resolve) => (on.start = resolve));
  const cancelled = new Promise((resolve) => (on.cancel = resolve));
  const stuck = readTool("stuck", (_, { signal }) => {
    signal.addEventListener("abort", on.cancel);
    on.start();
    return new Promise(() => {});
  });
  return { stuck, started, cancelled };
}

export function program(name, text) {
  const path = join(scratch, name);
  writeFileSync(path, text, { mode: 0o755 });
  return path;
}

/** Runs a module in a Node process of its own, from inside the package. */
export function node(source, ...flags) {
  const args = [...flags, "--input-type=module", "-e", source];
  return execute(process.execPath, args, { cwd: here(".."), timeout: 30_000 });
}

export async function collect(events) {
  const all = [];
  for await (const event of events) all.push(event);
  return all;
}
