// One conversation.

import { type Caller, promptParams, type RunOptions, type RunStream, type SubmitOptions } from "./caller.js";
import { idOf, type Prompt } from "./content.js";
import type { RequestOptions } from "./generated/client.js";
import { SessionShortcuts } from "./generated/shortcuts.js";
import type * as types from "./generated/types.js";

/** A message, or its id. */
type Place = string | types.Message | types.TreeNode | types.Receipt;

/** What `fork` copies. Default: all of the active path. */
export interface ForkOptions extends RequestOptions {
  /** The last message to copy. */
  at?: Place | undefined;
  /** Leaves that message out. */
  before?: boolean | undefined;
  /** The new session's id. */
  id?: string | undefined;
}

/** A stored conversation. `Agent.session` gives one. */
export class Session<Output = unknown> extends SessionShortcuts<Output> implements AsyncDisposable {
  /** Its log file, in the file store. */
  readonly path: string | undefined;
  readonly #caller: Caller;

  /** @internal */
  constructor(caller: Caller, info: types.SessionInfo) {
    super(caller, info.id);
    this.path = info.path;
    this.#caller = caller;
  }

  /** Runs a prompt to its end. Aborting interrupts the run. */
  async run<T = Output>(prompt: Prompt, options: RunOptions<T> = {}): Promise<types.RunResult<T>> {
    return this.#caller.run("session/run", promptParams(this.id, prompt, options), options);
  }

  /** Runs a prompt and yields its events. Leaving the loop interrupts the run. */
  stream<T = Output>(prompt: Prompt, options: RunOptions<T> = {}): RunStream<T> {
    return this.#caller.stream("session/run", promptParams(this.id, prompt, options), options);
  }

  /** Stores a prompt, and resolves before it runs. */
  async submit(prompt: Prompt, options: SubmitOptions = {}): Promise<types.Receipt> {
    return this.#caller.call(
      "session/submit",
      { ...promptParams(this.id, prompt, options), sessionId: this.id },
      options,
    );
  }

  /** Adds a prompt to the active run, at its next tool boundary. */
  steer(prompt: Prompt, options: SubmitOptions = {}): Promise<types.Receipt> {
    return this.submit(prompt, { ...options, strategy: "steer" });
  }

  /**
   * The session's events from now on, or from the stored one that follows `after`. Loop over it directly, or await it
   * first to be sure that it is attached. Leaving the loop never interrupts a run.
   */
  subscribe(options: (Pick<types.SessionSubscribeParams, "after"> & RequestOptions) | number = {}): Subscription {
    const { after, signal } = typeof options === "number" ? { after: options, signal: undefined } : options;
    const attached = this.#caller.subscribe({ sessionId: this.id, after }, { signal });
    // The loop reports a failure, and may begin later.
    attached.catch(() => {});
    return Object.assign(attached, {
      async *[Symbol.asyncIterator]() {
        yield* await attached;
      },
    });
  }

  /** Copies the conversation into a new session. A message or its id is short for `{ at }`. */
  async fork(options: ForkOptions | Place = {}): Promise<Session<Output>> {
    const place = typeof options === "string" || "role" in options || "seq" in options;
    const { at, before, id, signal }: ForkOptions = place ? { at: options } : options;
    const params = { sessionId: this.id, at: at && idOf(at), before, newId: id };
    return new Session<Output>(this.#caller, await this.#caller.call("session/fork", params, { signal }));
  }

  /** Renders the whole session. */
  async export(format: types.ExportFormat = "markdown", options?: RequestOptions): Promise<string> {
    return (await this.#caller.call("session/export", { sessionId: this.id, format }, options)).text;
  }

  /** Interrupts the run and frees the session's memory. It stays stored. */
  async close(): Promise<void> {
    if (!this.#caller.host.closed) await this.#caller.call("session/close", { sessionId: this.id });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

/** A session's events. It resolves once it is attached. */
export type Subscription = Promise<AsyncIterable<types.Event>> & AsyncIterable<types.Event>;
