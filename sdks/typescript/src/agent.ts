// The entry point: an agent, and the calls that need one only for a moment.

import { Caller, promptParams, type RunOptions, type RunStream, type WatchOptions } from "./caller.js";
import { isObject } from "./codec.js";
import { idOf, type Prompt } from "./content.js";
import { Client, type RequestOptions } from "./generated/client.js";
import { ConfigError, StoreError } from "./generated/errors.js";
import { AgentShortcuts } from "./generated/shortcuts.js";
import type { Store } from "./generated/store.js";
import type * as types from "./generated/types.js";
import { PROTOCOL_VERSION } from "./generated/types.js";
import { Host } from "./host.js";
import { findBinary, type Launch } from "./process.js";
import { Session } from "./session.js";

/** What an agent's `run` and `stream` can be given. */
export interface AgentRunOptions<Output = unknown> extends RunOptions<Output> {
  /** The session to continue, or its id. Default: a new one. */
  session?: { readonly id: string } | string | undefined;
}

/** Options, and one runtime process that starts on first use and serves all the agent's sessions. */
export class Agent<Output = unknown> extends AgentShortcuts implements AsyncDisposable {
  /** The generated low-level API. */
  readonly client: Client;
  readonly #caller: Caller;

  constructor(options?: types.Options<Output>);
  /** @internal */
  constructor(options: types.Options<Output>, shared: Caller | Host);
  constructor(options: types.Options<Output> = {}, shared?: Caller | Host) {
    if (!isObject(options as unknown))
      throw new ConfigError('an agent takes its options as an object, such as { model: "..." }');
    const parent = shared instanceof Caller ? shared : undefined;
    const host = shared instanceof Caller ? shared.host : (shared ?? new Host(options));
    const caller = new Caller(() => this, host, { ...options }, parent);
    super(caller);
    this.#caller = caller;
    this.client = new Client(caller.call);
  }

  /** Runs a prompt to its end, in a new session unless `session` is given. Aborting interrupts the run. */
  async run<T = Output>(prompt: Prompt, options: AgentRunOptions<T> = {}): Promise<types.RunResult<T>> {
    return this.#caller.run("session/run", promptParams(undefined, prompt, options), options);
  }

  /** Runs a prompt and yields its events. Leaving the loop interrupts the run. */
  stream<T = Output>(prompt: Prompt, options: AgentRunOptions<T> = {}): RunStream<T> {
    return this.#caller.stream("session/run", promptParams(undefined, prompt, options), options);
  }

  /** Makes a session, or opens the stored one with this id. */
  async session(
    id?: string | types.SessionInfo,
    { create, signal }: Pick<types.SessionOpenParams, "create"> & RequestOptions = {},
  ) {
    return new Session<Output>(
      this.#caller,
      await this.client.sessionOpen({ sessionId: id && idOf(id), create }, { signal }),
    );
  }

  /** The stored sessions, the most recently changed first: all of them, or the first `limit`. */
  async sessions({
    signal,
    limit = Infinity,
    ...filter
  }: Pick<types.SessionListParams, "cwd" | "metadata" | "limit"> & RequestOptions = {}) {
    const sessions: types.SessionInfo[] = [];
    let cursor: string | undefined;
    do {
      const page = await this.client.sessionList(
        { ...filter, cursor, limit: Math.min(limit - sessions.length, 1000) },
        { signal },
      );
      sessions.push(...page.sessions);
      cursor = page.nextCursor;
    } while (cursor !== undefined && sessions.length < limit);
    return sessions;
  }

  /** An agent with some options replaced, on the same runtime: closing either closes both. */
  withOptions<T = Output>(options: Omit<types.Options<T>, keyof Launch>): Agent<T> {
    if ("executable" in options || "cluster" in options) {
      throw new ConfigError("`executable` and `cluster` are fixed when the runtime starts; make a new Agent");
    }
    return new Agent<T>(options, this.#caller);
  }

  /** Finishes a login with a key, a code or the browser's last address. With none, it waits for the browser. */
  completeLogin(
    challenge: types.LoginChallenge | string,
    value = "",
    options?: RequestOptions,
  ): Promise<types.LoginResult> {
    return this.client.loginComplete({ challengeId: idOf(challenge), value }, options);
  }

  /** Ends the runtime, with its runs and their commands. Sessions stay stored. */
  async close(): Promise<void> {
    await this.#caller.host.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

/** What `query` can be given: an agent's options, and those of its one call. */
export type QueryOptions<Output = unknown> = types.Options<Output> & WatchOptions & Pick<AgentRunOptions, "session">;

/** Runs one prompt on an agent of its own, and yields the events. */
export async function* query<Output = unknown>(
  prompt: Prompt,
  { signal, session, onNotification, ...options }: QueryOptions<Output> = {},
): AsyncGenerator<types.Event, types.RunResult<Output>> {
  const agent = new Agent(options);
  try {
    return yield* agent.stream(prompt, { signal, session, onNotification });
  } finally {
    await agent.close();
  }
}

/** Which binary an agent would start, and its version. */
export async function runtimeInfo(
  launch: Launch = {},
): Promise<{ path: string; version: string; protocolVersion: number }> {
  const path = findBinary(launch);
  const agent = new Agent({ executable: path });
  const hello = agent.client.initialize({ protocolVersion: PROTOCOL_VERSION });
  const { version, protocolVersion } = await hello.finally(() => agent.close());
  return { path, version, protocolVersion };
}

/** Runs the store contract against a store, and throws a `StoreError` that lists the cases that failed. */
export async function checkStore(store: Store, launch: Launch = {}): Promise<types.StoreCheck[]> {
  const agent = new Agent({ ...launch, store, config: false });
  const { checks } = await agent.client.storeCheck().finally(() => agent.close());
  const failures = checks.flatMap(({ name, failure }) => (failure === undefined ? [] : [`${name}: ${failure}`]));
  if (failures.length > 0) throw new StoreError(`the store breaks its contract:\n${failures.join("\n")}`);
  return checks;
}
