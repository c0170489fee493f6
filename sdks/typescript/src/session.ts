// One conversation.

import {
  type Caller,
  promptParams,
  type RunOptions,
  type RunStream,
  type SubmitOptions,
  type WatchOptions,
} from "./caller.js";
import type { Prompt } from "./content.js";
import type { Client, RequestOptions } from "./generated/client.js";
import type * as types from "./generated/types.js";

/** A method's optional parameters, and `signal`. */
type Extra<Params, Key extends keyof Params> = Pick<Params, Key> & RequestOptions;

/** A stored conversation. `Agent.session` gives one. */
export class Session<Output = unknown> implements AsyncDisposable {
  readonly id: string;
  /** Its log file, in the file store. */
  readonly path: string | undefined;
  readonly #caller: Caller;
  readonly #client: Client;

  /** @internal */
  constructor(caller: Caller, info: types.SessionInfo) {
    this.id = info.id;
    this.path = info.path;
    this.#caller = caller;
    this.#client = caller.agent.client;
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
    return this.#client.sessionSubmit({ ...promptParams(this.id, prompt, options), sessionId: this.id }, options);
  }

  /** Adds a prompt to the active run, at its next tool boundary. */
  steer(prompt: Prompt, options: SubmitOptions = {}): Promise<types.Receipt> {
    return this.submit(prompt, { ...options, strategy: "steer" });
  }

  /** Ends the active run as `interrupted`. False if there was none. */
  async interrupt(options?: RequestOptions): Promise<boolean> {
    return (await this.#client.sessionInterrupt({ sessionId: this.id }, options)).interrupted;
  }

  /** Waits until the session is idle, and gives the result of that interval. */
  wait(options: WatchOptions = {}): Promise<types.RunResult<Output>> {
    return this.#caller.run("session/wait", { sessionId: this.id }, options);
  }

  /**
   * The session's events from now on, or from the stored one that follows `after`. Loop over it directly, or await it
   * first to be sure that it is attached. Leaving the loop never interrupts a run.
   */
  subscribe({ after, signal }: Extra<types.SessionSubscribeParams, "after"> = {}): Subscription {
    const attached = this.#caller.subscribe({ sessionId: this.id, after }, { signal });
    // The loop reports a failure, and may begin later.
    attached.catch(() => {});
    return Object.assign(attached, {
      async *[Symbol.asyncIterator]() {
        yield* await attached;
      },
    });
  }

  /** The messages on the active path, oldest first. */
  async messages(options?: RequestOptions): Promise<types.Message[]> {
    return (await this.#client.sessionMessages({ sessionId: this.id }, options)).messages;
  }

  /** Every message, on all branches. */
  async tree(options?: RequestOptions): Promise<types.TreeNode[]> {
    return (await this.#client.sessionTree({ sessionId: this.id }, options)).nodes;
  }

  /** Copies the conversation, up to the message `at`, into a new session. */
  async fork({ signal, id, ...params }: Extra<types.SessionForkParams, "at" | "before"> & { id?: string } = {}) {
    const info = await this.#client.sessionFork({ ...params, sessionId: this.id, newId: id }, { signal });
    return new Session<Output>(this.#caller, info);
  }

  /** Makes an earlier message the last one. With `files` the workspace goes back too; gives the files that changed. */
  async rollback(to: string, { signal, ...params }: Extra<types.SessionRollbackParams, "before" | "files"> = {}) {
    return (await this.#client.sessionRollback({ ...params, sessionId: this.id, to }, { signal })).files;
  }

  /** Has the model summarise the history now. */
  compact({ signal, instructions }: Extra<types.SessionCompactParams, "instructions"> = {}) {
    return this.#client.sessionCompact({ sessionId: this.id, instructions }, { signal });
  }

  /** Changes the model, from the next request on. */
  async setModel(model: string, { signal, provider }: Extra<types.SessionSetParams, "provider"> = {}): Promise<void> {
    await this.#client.sessionSet({ sessionId: this.id, model, provider }, { signal });
  }

  /** Changes what runs without approval, from the next call on. */
  async setPermissionMode(permissionMode: types.PermissionMode, options?: RequestOptions): Promise<void> {
    await this.#client.sessionSet({ sessionId: this.id, permissionMode }, options);
  }

  /** Changes how the catalogue lists the session. */
  update({ signal, ...changes }: Extra<types.SessionUpdateParams, "title" | "metadata">): Promise<types.SessionInfo> {
    return this.#client.sessionUpdate({ ...changes, sessionId: this.id }, { signal });
  }

  /** What the session has used. */
  usage(options?: RequestOptions): Promise<types.SessionUsage> {
    return this.#client.sessionUsage({ sessionId: this.id }, options);
  }

  /** Renders the whole session. */
  async export(format: types.ExportFormat = "markdown", options?: RequestOptions): Promise<string> {
    return (await this.#client.sessionExport({ sessionId: this.id, format }, options)).text;
  }

  /** Connects an MCP server now and, unless `persist` is false, saves it in the config file. */
  addMcpServer(name: string, server: types.McpServer, { signal, persist }: Extra<types.McpAddParams, "persist"> = {}) {
    return this.#client.mcpAdd({ sessionId: this.id, name, server, persist }, { signal });
  }

  /** Connects to the session's MCP servers, and reports on each. */
  async mcpStatus(options?: RequestOptions): Promise<types.McpStatus[]> {
    return (await this.#client.mcpStatus({ sessionId: this.id }, options)).servers;
  }

  /** In `plan` mode, runs `prompt` if there is one, and puts the last reply forward as the plan. Gives its id. */
  async proposePlan(prompt?: string, { signal, expiresInMs }: Extra<types.PlanProposeParams, "expiresInMs"> = {}) {
    return (await this.#client.planPropose({ sessionId: this.id, prompt, expiresInMs }, { signal })).planId;
  }

  /** A plan's text. */
  async getPlan(planId: string, options?: RequestOptions): Promise<string> {
    return (await this.#client.planGet({ sessionId: this.id, planId }, options)).text;
  }

  /** Leaves `plan` mode and carries the plan out. */
  approvePlan(planId: string, options: Pick<types.PlanApproveParams, "permissionMode"> & WatchOptions = {}) {
    const params = { sessionId: this.id, planId, permissionMode: options.permissionMode };
    return this.#caller.run<Output>("plan/approve", params, options);
  }

  /** The parked calls. */
  async pending(options?: RequestOptions): Promise<types.PermissionRequest[]> {
    return (await this.#client.sessionPending({ sessionId: this.id }, options)).requests;
  }

  /** Answers a parked call, and goes on with its run. */
  resolve(id: string, decision: types.Allow | types.Deny, options: WatchOptions = {}) {
    return this.#caller.run<Output>("session/resolve", { sessionId: this.id, id, decision }, options);
  }

  /** Interrupts the run and frees the session's memory. It stays stored. */
  async close(): Promise<void> {
    await this.#client.sessionClose({ sessionId: this.id });
  }

  /** Closes the session and deletes it. */
  async delete(options?: RequestOptions): Promise<void> {
    await this.#client.sessionDelete({ sessionId: this.id }, options);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

/** A session's events. It resolves once it is attached. */
export type Subscription = Promise<AsyncIterable<types.Event>> & AsyncIterable<types.Event>;
