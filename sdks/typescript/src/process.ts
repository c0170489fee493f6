// Finds the runtime's binary, starts it, and watches it.

import { spawn } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { delimiter, dirname, join, resolve } from "node:path";
import { Connection, type Peer } from "./connection.js";
import { RuntimeExited, RuntimeNotFound } from "./generated/errors.js";
import { type Options, PROTOCOL_VERSION } from "./generated/types.js";

const STDERR_KEPT = 4096;
/** How long a runtime may take to exit once its input is closed. */
const EXIT_GRACE_MS = 2000;
/** How long to wait for the last output of a dead runtime, whose pipes a child may be holding. */
const DRAIN_MS = 250;

export type Launch = Pick<Options, "executable" | "cluster">;

/** A connection to a runtime, and the way to end it. */
export interface Link {
  connection: Connection;
  stop(): Promise<void>;
}

/** The binary: `executable`, then `SNAFFLE_BIN`, then this package's own copy, then `PATH`. */
export function findBinary({ executable, cluster }: Launch): string {
  const name = cluster ? "snaffle-cluster" : "snaffle";
  const variable = process.env.SNAFFLE_BIN;
  const named = executable || (cluster ? process.env.SNAFFLE_CLUSTER_BIN : variable);
  const platformPackage = `snaffle-${process.platform}-${process.arch}`;
  const onPath = (file: string) => (process.env.PATH ?? "").split(delimiter).flatMap((d) => (d ? [join(d, file)] : []));
  const besideVariable = variable ? [join(dirname(variable), name)] : [];
  let candidates: string[];
  if (named) candidates = named.includes("/") ? [named] : onPath(named);
  else candidates = [...besideVariable, ...bundled(platformPackage, name), ...onPath(name)];
  const found = candidates.find(isProgram);
  if (found) return resolve(found);
  throw new RuntimeNotFound(
    `${named ? `\`${named}\` is not a program` : `cannot find \`${name}\``}. Pass its path as \`executable\`, set ` +
      `${cluster ? "SNAFFLE_CLUSTER_BIN" : "SNAFFLE_BIN"}, install the package ${platformPackage}, or put it on PATH`,
  );
}

function bundled(platformPackage: string, name: string): string[] {
  try {
    return [createRequire(import.meta.url).resolve(`${platformPackage}/bin/${name}`)];
  } catch {
    return [];
  }
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Starts a runtime. It keeps Node alive only while a call waits for it, and exits when its input closes. */
export function start(launch: Launch, handle: Peer["handle"]): Link {
  const path = findBinary(launch);
  // In its own process group, so that the program decides what Ctrl-C means.
  const child = spawn(path, ["serve"], { detached: true });
  const connection = new Connection(child.stdout, {
    handle,
    write: (line) => void child.stdin.write(line),
    setBusy: (busy) => (busy ? child.ref() : child.unref()),
  });
  child.unref();
  for (const pipe of [child.stdin, child.stdout, child.stderr]) (pipe as Socket).unref?.();
  // A broken pipe means that the runtime died, which `ended` reports with the reason.
  child.stdin.on("error", () => {});

  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-STDERR_KEPT);
    if (process.env.SNAFFLE_LOG) process.stderr.write(text);
  });

  const ended = new Promise<Error>((settle) => {
    child.on("error", (cause) => settle(new RuntimeNotFound(`cannot start \`${path}\`: ${cause.message}`, { cause })));
    child.on("exit", (code, signal) => {
      const report = () => {
        clearTimeout(timer);
        const last = stderr.trim() && `. Its last output:\n${stderr.trim()}`;
        settle(new RuntimeExited(`the runtime exited with ${signal ?? `status ${code}`}${last}`));
      };
      const timer = setTimeout(report, DRAIN_MS);
      child.on("close", report);
    });
  }).then((error) => connection.fail(error));

  const stop = async () => {
    child.stdin.end();
    const timer = setTimeout(() => child.kill("SIGKILL"), EXIT_GRACE_MS);
    await ended;
    clearTimeout(timer);
  };
  connection.onFailure.add(stop);
  const hello = { protocolVersion: PROTOCOL_VERSION, client: "snaffle-typescript" };
  connection.request("initialize", hello).catch((error) => connection.fail(error));
  return { connection, stop };
}
