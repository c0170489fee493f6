// The runtime's process: starting it, its lines of JSON, and ending it.

import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { findBinary } from "../process.js";
import { environment } from "./launch.js";
import type { Options, SpawnedProcess } from "./options.js";

// biome-ignore lint/suspicious/noExplicitAny: the runtime's JSON, which gets its type where it is handed to the program
export type Wire = Record<string, any>;

const STDERR_KEPT = 4096;
/** How long the runtime may take to exit after its input ends, and again after SIGTERM. */
const GRACE_MS = 2000;
const running = new Set<SpawnedProcess>();

function terminateAll(): void {
  for (const child of running) child.kill("SIGTERM");
}

export class Child {
  /** Settles when the process is gone, with an error unless it succeeded. */
  readonly exited: Promise<Error | undefined>;
  readonly #process: SpawnedProcess;
  readonly #forced = new AbortController();
  #stderr = "";

  constructor(options: Options, args: string[]) {
    const { pathToClaudeCodeExecutable: path, spawnClaudeCodeProcess: custom, cwd } = options;
    const isScript = path && /\.[cm]?[jt]sx?$/.test(path);
    // A program that starts the process itself may do so on another machine.
    const command = isScript
      ? (options.executable ?? "node")
      : custom
        ? (path ?? localOrBare())
        : findBinary({ executable: path });
    if (isScript) args = [...(options.executableArgs ?? []), path, ...args];
    const env = environment(options);
    let drained: Promise<unknown> | undefined;
    if (custom) this.#process = custom({ command, args, env, signal: this.#forced.signal, ...(cwd && { cwd }) });
    else {
      if (cwd && !existsSync(cwd)) throw new Error(`cwd is \`${cwd}\`, and that directory does not exist`);
      const child = spawn(command, args, { cwd, env, windowsHide: true });
      child.stderr.setEncoding("utf8").on("data", (text: string) => {
        this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT);
        options.stderr?.(text);
      });
      drained = new Promise((done) => {
        child.on("close", done);
        // A child of the runtime may be holding the pipe.
        child.on("exit", () => setTimeout(done, 250).unref());
      });
      this.#process = child;
    }
    // A broken pipe means that the runtime died, which `exited` reports with the reason.
    this.#process.stdin.on("error", () => {});
    if (running.add(this.#process).size === 1) process.on("exit", terminateAll);
    this.exited = new Promise<Error | undefined>((settle) => {
      this.#process.on("error", (cause) => settle(new Error(`cannot run \`${command}\`: ${cause.message}`, { cause })));
      this.#process.on("exit", async (code, signal) => {
        await drained;
        const how = signal ? `was terminated by signal ${signal}` : `exited with code ${code}`;
        settle(code === 0 ? undefined : new Error(`the runtime's process ${how}\n${this.#stderr}`.trim()));
      });
    }).finally(() => {
      running.delete(this.#process);
      if (running.size === 0) process.off("exit", terminateAll);
    });
  }

  write(message: Wire): void {
    const { stdin } = this.#process;
    if (stdin.writableEnded) throw new Error("the runtime's input is closed");
    stdin.write(`${JSON.stringify(message)}\n`);
  }

  endInput(): void {
    this.#process.stdin.end();
  }

  /** The messages that each read completes. */
  async *read(): AsyncGenerator<Wire[]> {
    let unfinished = "";
    for await (const text of this.#process.stdout.setEncoding("utf8")) {
      const lines = (text as string).split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      yield lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));
    }
  }

  /** Ends the input, then insists. With `now`, work in progress gets no time to finish. */
  stop(now: boolean): void {
    this.endInput();
    const terminate = () => {
      this.#process.kill("SIGTERM");
      this.#forced.abort();
    };
    const wait = now ? 0 : GRACE_MS;
    const timers = [setTimeout(terminate, wait), setTimeout(() => this.#process.kill("SIGKILL"), wait + GRACE_MS)];
    void this.exited.then(() => timers.map(clearTimeout));
  }
}

function localOrBare(): string {
  try {
    return findBinary({});
  } catch {
    return "snaffle";
  }
}
