// What the examples share: the choice of model, and a project to work on.

import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ScriptStep } from "snaffle";

/** Replies for `script`, or no script if SNAFFLE_MODEL names a real model. */
export function offline(...replies: ScriptStep[]): ScriptStep[] | undefined {
  return process.env.SNAFFLE_MODEL ? undefined : replies;
}

/** An empty folder that is removed at exit. */
export function folder(): string {
  const path = mkdtempSync(join(tmpdir(), "snaffle-example-"));
  process.on("exit", () => rmSync(path, { recursive: true }));
  return path;
}

/** A copy of a small project, in which one test fails. */
export function project(): string {
  const path = folder();
  cpSync(new URL("../../project", import.meta.url), path, { recursive: true });
  return path;
}
