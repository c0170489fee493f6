// Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.
// The members of `Agent` and `Session` that call one method each.

import type { Caller, WatchOptions } from "../caller.js";
import { idOf } from "../content.js";
import type { RequestOptions } from "./client.js";
import type * as types from "./types.js";

export class AgentShortcuts {
  readonly #caller: Caller;

  /** @internal */
  constructor(caller: Caller) {
    this.#caller = caller;
  }

  /**
   * The model catalogue.
   * Result: Every known model.
   */
  async models(
    options: RequestOptions = {},
  ): Promise<types.ModelInfo[]> {
    return (await this.#caller.call("model/list", {}, options)).models;
  }

  /**
   * The ways to log in.
   * Result: All of them, usable or not.
   */
  async loginProviders(
    options: RequestOptions = {},
  ): Promise<types.LoginProvider[]> {
    return (await this.#caller.call("login/providers", {}, options)).providers;
  }

  /** Starts a login. */
  async loginChallenge(
    provider: string,
    options: RequestOptions = {},
  ): Promise<types.LoginChallenge> {
    return this.#caller.call("login/challenge", { provider }, options);
  }

  /** Revokes and removes a stored credential. */
  async logout(
    provider: string,
    options: RequestOptions = {},
  ): Promise<types.LoginResult> {
    return this.#caller.call("login/logout", { provider }, options);
  }

  /**
   * Saves a server in the config file, without connecting.
   * Result: The file.
   */
  async persistMcpServer(
    name: string,
    server: types.McpServer,
    options: RequestOptions = {},
  ): Promise<string> {
    return (await this.#caller.call("mcp/persist", { name, server }, options)).path;
  }
}

export class SessionShortcuts<Output> {
  readonly id: string;
  readonly #caller: Caller;

  /** @internal */
  constructor(caller: Caller, id: string) {
    this.id = id;
    this.#caller = caller;
  }

  /**
   * Runs whatever a crash left unfinished, waits until the session is idle, and gives the result of that interval, or
   * of the last one if it is idle already.
   */
  async wait(
    options: WatchOptions = {},
  ): Promise<types.RunResult<Output>> {
    return this.#caller.run("session/wait", { sessionId: this.id }, options);
  }

  /**
   * Ends the active run as `interrupted`, and answers when it has ended. Queued prompts still run.
   * Result: Whether a run was active.
   */
  async interrupt(
    options: RequestOptions = {},
  ): Promise<boolean> {
    return (await this.#caller.call("session/interrupt", { sessionId: this.id }, options)).interrupted;
  }

  /**
   * The messages on the active path, those that a summary stands in for included.
   * Result: Oldest first.
   */
  async messages(
    options: RequestOptions = {},
  ): Promise<types.Message[]> {
    return (await this.#caller.call("session/messages", { sessionId: this.id }, options)).messages;
  }

  /**
   * Every message of the session, on all branches.
   * Result: Oldest first.
   */
  async tree(
    options: RequestOptions = {},
  ): Promise<types.TreeNode[]> {
    return (await this.#caller.call("session/tree", { sessionId: this.id }, options)).nodes;
  }

  /**
   * Makes an earlier message, on any branch, the last one. Nothing is deleted, so a rollback can be rolled back.
   * Result: The files that were changed or removed.
   */
  async rollback(
    to: string | types.Message | types.TreeNode | types.Receipt,
    { before, files, ...options }: Pick<types.SessionRollbackParams, "before" | "files"> & RequestOptions = {},
  ): Promise<string[]> {
    return (await this.#caller.call("session/rollback", { sessionId: this.id, to: idOf(to), before, files }, options)).files;
  }

  /** Has the model summarise the history now. */
  async compact(
    instructions?: string,
    options: RequestOptions = {},
  ): Promise<types.SessionCompactResult> {
    return this.#caller.call("session/compact", { sessionId: this.id, instructions }, options);
  }

  /** Changes the model, from the next request on. */
  async setModel(
    model?: string,
    { provider, ...options }: Pick<types.SessionSetParams, "provider"> & RequestOptions = {},
  ): Promise<void> {
    await this.#caller.call("session/set", { sessionId: this.id, model, provider }, options);
  }

  /** Changes what runs without approval, from the next call on. */
  async setPermissionMode(
    permissionMode?: types.PermissionMode,
    options: RequestOptions = {},
  ): Promise<void> {
    await this.#caller.call("session/set", { sessionId: this.id, permissionMode }, options);
  }

  /** Changes how the catalogue lists the session. */
  async update(
    { title, metadata, ...options }: Pick<types.SessionUpdateParams, "title" | "metadata"> & RequestOptions = {},
  ): Promise<types.SessionInfo> {
    return this.#caller.call("session/update", { sessionId: this.id, title, metadata }, options);
  }

  /** What the session has used. */
  async usage(
    options: RequestOptions = {},
  ): Promise<types.SessionUsage> {
    return this.#caller.call("session/usage", { sessionId: this.id }, options);
  }

  /**
   * Writes the files of a session in a cluster, as of its last stored result, into a folder.
   * Result: The files that were too large to be kept, and so are missing.
   */
  async checkout(
    folder: string,
    options: RequestOptions = {},
  ): Promise<string[]> {
    return (await this.#caller.call("session/checkout", { sessionId: this.id, folder }, options)).tooLarge;
  }

  /**
   * The parked calls.
   * Result: Those that wait for `resolve`.
   */
  async pending(
    options: RequestOptions = {},
  ): Promise<types.PermissionRequest[]> {
    return (await this.#caller.call("session/pending", { sessionId: this.id }, options)).requests;
  }

  /**
   * Answers a parked call, goes on with its run, and gives that run's result. Only the first answer counts; a repeat
   * gives the same result.
   */
  async resolve(
    id: string | types.PermissionRequest,
    decision: types.Decision,
    options: WatchOptions = {},
  ): Promise<types.RunResult<Output>> {
    return this.#caller.run("session/resolve", { sessionId: this.id, id: idOf(id), decision }, options);
  }

  /** Closes the session and deletes it, with its subagents' sessions and its snapshots. */
  async delete(
    options: RequestOptions = {},
  ): Promise<void> {
    await this.#caller.call("session/delete", { sessionId: this.id }, options);
  }

  /**
   * In `plan` mode, puts the model's last reply forward as the plan.
   * Result: The plan's id.
   */
  async proposePlan(
    prompt?: string,
    { expiresInMs, ...options }: Pick<types.PlanProposeParams, "expiresInMs"> & RequestOptions = {},
  ): Promise<string> {
    return (await this.#caller.call("plan/propose", { sessionId: this.id, prompt, expiresInMs }, options)).planId;
  }

  /**
   * Gives a plan's text, and notes that it was fetched.
   * Result: Its text.
   */
  async getPlan(
    planId: string,
    options: RequestOptions = {},
  ): Promise<string> {
    return (await this.#caller.call("plan/get", { sessionId: this.id, planId }, options)).text;
  }

  /** Leaves `plan` mode and carries the plan out. */
  async approvePlan(
    planId: string,
    { permissionMode, ...options }: Pick<types.PlanApproveParams, "permissionMode"> & WatchOptions = {},
  ): Promise<types.RunResult<Output>> {
    return this.#caller.run("plan/approve", { sessionId: this.id, planId, permissionMode }, options);
  }

  /** Connects a server to the session now, and saves it in the config file. */
  async addMcpServer(
    name: string,
    server: types.McpServer,
    { persist, ...options }: Pick<types.McpAddParams, "persist"> & RequestOptions = {},
  ): Promise<types.McpStatus> {
    return this.#caller.call("mcp/add", { sessionId: this.id, name, server, persist }, options);
  }

  /**
   * Connects to the session's servers and reports on each.
   * Result: One for each server.
   */
  async mcpStatus(
    options: RequestOptions = {},
  ): Promise<types.McpStatus[]> {
    return (await this.#caller.call("mcp/status", { sessionId: this.id }, options)).servers;
  }
}
