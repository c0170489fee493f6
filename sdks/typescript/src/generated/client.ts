// Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.
// The low-level API: one method for each of the protocol's.

import type * as types from "./types.js";

/** What every request can be given. */
export interface RequestOptions {
  /** Cancels the request, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
}

/** The parameters and the result of each method. */
export interface Methods {
  "initialize": [types.InitializeParams, types.InitializeResult];
  "request/cancel": [types.RequestCancelParams, undefined];
  "session/open": [types.SessionOpenParams, types.SessionInfo];
  "session/run": [types.SessionRunParams, types.RunResult];
  "session/submit": [types.SessionSubmitParams, types.Receipt];
  "session/wait": [types.SessionWaitParams, types.RunResult];
  "session/interrupt": [types.SessionInterruptParams, types.SessionInterruptResult];
  "session/subscribe": [types.SessionSubscribeParams, types.SessionSubscribeResult];
  "session/messages": [types.SessionMessagesParams, types.SessionMessagesResult];
  "session/tree": [types.SessionTreeParams, types.SessionTreeResult];
  "session/fork": [types.SessionForkParams, types.SessionInfo];
  "session/rollback": [types.SessionRollbackParams, types.SessionRollbackResult];
  "session/compact": [types.SessionCompactParams, types.SessionCompactResult];
  "session/set": [types.SessionSetParams, types.Empty];
  "session/update": [types.SessionUpdateParams, types.SessionInfo];
  "session/usage": [types.SessionUsageParams, types.SessionUsage];
  "session/export": [types.SessionExportParams, types.SessionExportResult];
  "session/checkout": [types.SessionCheckoutParams, types.SessionCheckoutResult];
  "session/pending": [types.SessionPendingParams, types.SessionPendingResult];
  "session/resolve": [types.SessionResolveParams, types.RunResult];
  "session/list": [types.SessionListParams, types.SessionPage];
  "session/close": [types.SessionCloseParams, types.Empty];
  "session/delete": [types.SessionDeleteParams, types.Empty];
  "plan/propose": [types.PlanProposeParams, types.PlanProposeResult];
  "plan/get": [types.PlanGetParams, types.PlanGetResult];
  "plan/approve": [types.PlanApproveParams, types.RunResult];
  "model/list": [types.ModelListParams, types.ModelListResult];
  "login/providers": [types.LoginProvidersParams, types.LoginProvidersResult];
  "login/challenge": [types.LoginChallengeParams, types.LoginChallenge];
  "login/complete": [types.LoginCompleteParams, types.LoginResult];
  "login/logout": [types.LoginLogoutParams, types.LoginResult];
  "mcp/add": [types.McpAddParams, types.McpStatus];
  "mcp/persist": [types.McpPersistParams, types.McpPersistResult];
  "mcp/status": [types.McpStatusParams, types.McpStatusResult];
  "store/check": [types.StoreCheckParams, types.StoreCheckResult];
  "event/deliver": [types.EventDeliverParams, undefined];
  "event/ack": [types.EventAckParams, undefined];
  "event/unsubscribe": [types.EventUnsubscribeParams, undefined];
  "tool/call": [types.ToolCallParams, types.ToolCallResult];
  "permission/request": [types.PermissionRequestParams, types.PermissionRequestResult];
  "hook/call": [types.HookCallParams, types.HookAnswer];
  "command/expand": [types.CommandExpandParams, types.CommandExpandResult];
  "extension/load": [types.ExtensionLoadParams, types.Registration];
  "store/create": [types.StoreCreateParams, types.StoreCreateResult];
  "store/get": [types.StoreGetParams, types.StoreGetResult];
  "store/update": [types.StoreUpdateParams, types.Empty];
  "store/list": [types.StoreListParams, types.StoreListResult];
  "store/delete": [types.StoreDeleteParams, types.Empty];
  "store/append": [types.StoreAppendParams, types.StoreAppendResult];
  "store/read": [types.StoreReadParams, types.StoreReadResult];
  "store/lease": [types.StoreLeaseParams, types.StoreLeaseResult];
}

/** Calls a method by its name on the wire. */
export type Call = <M extends keyof Methods>(
  method: M,
  params: Methods[M][0],
  options?: RequestOptions,
) => Promise<Methods[M][1]>;

/** The protocol's methods as they are. `options` defaults to the agent's, and a failed run is a result. */
export class Client {
  readonly #call: Call;

  constructor(call: Call) {
    this.#call = call;
  }

  /**
   * Agrees on a version and capabilities. A client need not wait for the answer before its next request.
   * @throws {InvalidRequest}
   */
  initialize(
    params: types.InitializeParams,
    options?: RequestOptions,
  ): Promise<types.InitializeResult> {
    return this.#call("initialize", params, options);
  }

  /**
   * Asks the other side to give up a request, which still gets a response. Cancelling `session/run`, `session/resolve`
   * or `plan/approve` interrupts that run; cancelling `session/wait` only stops waiting.
   */
  requestCancel(
    params: types.RequestCancelParams,
    options?: RequestOptions,
  ): Promise<void> {
    return this.#call("request/cancel", params, options);
  }

  /**
   * Opens a stored session, or makes a new one when no id is given.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   */
  sessionOpen(
    params: types.SessionOpenParams = {},
    options?: RequestOptions,
  ): Promise<types.SessionInfo> {
    return this.#call("session/open", params, options);
  }

  /**
   * Stores a prompt, and answers once its run and that run's subagents have ended.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   * @throws {SessionBusy}
   */
  sessionRun(
    params: types.SessionRunParams = {},
    options?: RequestOptions,
  ): Promise<types.RunResult> {
    return this.#call("session/run", params, options);
  }

  /**
   * Stores a prompt and answers at once.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   * @throws {SessionBusy}
   */
  sessionSubmit(
    params: types.SessionSubmitParams,
    options?: RequestOptions,
  ): Promise<types.Receipt> {
    return this.#call("session/submit", params, options);
  }

  /**
   * Runs whatever a crash left unfinished, waits until the session is idle, and gives the result of that interval, or
   * of the last one if it is idle already.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   * @throws {SessionBusy}
   */
  sessionWait(
    params: types.SessionWaitParams,
    options?: RequestOptions,
  ): Promise<types.RunResult> {
    return this.#call("session/wait", params, options);
  }

  /**
   * Ends the active run as `interrupted`, and answers when it has ended. Queued prompts still run.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   * @throws {SessionBusy}
   */
  sessionInterrupt(
    params: types.SessionInterruptParams,
    options?: RequestOptions,
  ): Promise<types.SessionInterruptResult> {
    return this.#call("session/interrupt", params, options);
  }

  /**
   * Delivers a session's events, from any process, until `event/unsubscribe`. Answers once it is attached.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   */
  sessionSubscribe(
    params: types.SessionSubscribeParams,
    options?: RequestOptions,
  ): Promise<types.SessionSubscribeResult> {
    return this.#call("session/subscribe", params, options);
  }

  /**
   * The messages on the active path, those that a summary stands in for included.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   */
  sessionMessages(
    params: types.SessionMessagesParams,
    options?: RequestOptions,
  ): Promise<types.SessionMessagesResult> {
    return this.#call("session/messages", params, options);
  }

  /**
   * Every message of the session, on all branches.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   */
  sessionTree(
    params: types.SessionTreeParams,
    options?: RequestOptions,
  ): Promise<types.SessionTreeResult> {
    return this.#call("session/tree", params, options);
  }

  /**
   * Copies the conversation into a new session.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   * @throws {InvalidRequest}
   */
  sessionFork(
    params: types.SessionForkParams,
    options?: RequestOptions,
  ): Promise<types.SessionInfo> {
    return this.#call("session/fork", params, options);
  }

  /**
   * Makes an earlier message, on any branch, the last one. Nothing is deleted, so a rollback can be rolled back.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   * @throws {SessionBusy}
   * @throws {InvalidRequest}
   * @throws {RollbackRefused}
   */
  sessionRollback(
    params: types.SessionRollbackParams,
    options?: RequestOptions,
  ): Promise<types.SessionRollbackResult> {
    return this.#call("session/rollback", params, options);
  }

  /**
   * Has the model summarise the history now.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   * @throws {SessionBusy}
   * @throws {ProviderError}
   * @throws {HookDenied}
   * @throws {InvalidRequest}
   */
  sessionCompact(
    params: types.SessionCompactParams,
    options?: RequestOptions,
  ): Promise<types.SessionCompactResult> {
    return this.#call("session/compact", params, options);
  }

  /**
   * Changes the session from its next model request or call on.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   * @throws {SessionBusy}
   */
  sessionSet(
    params: types.SessionSetParams,
    options?: RequestOptions,
  ): Promise<types.Empty> {
    return this.#call("session/set", params, options);
  }

  /**
   * Changes how the catalogue lists the session.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   */
  sessionUpdate(
    params: types.SessionUpdateParams,
    options?: RequestOptions,
  ): Promise<types.SessionInfo> {
    return this.#call("session/update", params, options);
  }

  /**
   * What the session has used.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   */
  sessionUsage(
    params: types.SessionUsageParams,
    options?: RequestOptions,
  ): Promise<types.SessionUsage> {
    return this.#call("session/usage", params, options);
  }

  /**
   * Renders the whole session.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   */
  sessionExport(
    params: types.SessionExportParams,
    options?: RequestOptions,
  ): Promise<types.SessionExportResult> {
    return this.#call("session/export", params, options);
  }

  /**
   * Writes the files of a session in a cluster, as of its last stored result, into a folder.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   */
  sessionCheckout(
    params: types.SessionCheckoutParams,
    options?: RequestOptions,
  ): Promise<types.SessionCheckoutResult> {
    return this.#call("session/checkout", params, options);
  }

  /**
   * The parked calls.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   */
  sessionPending(
    params: types.SessionPendingParams,
    options?: RequestOptions,
  ): Promise<types.SessionPendingResult> {
    return this.#call("session/pending", params, options);
  }

  /**
   * Answers a parked call, goes on with its run, and gives that run's result. Only the first answer counts; a repeat
   * gives the same result.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   * @throws {SessionBusy}
   * @throws {InvalidRequest}
   */
  sessionResolve(
    params: types.SessionResolveParams,
    options?: RequestOptions,
  ): Promise<types.RunResult> {
    return this.#call("session/resolve", params, options);
  }

  /**
   * Lists sessions, the most recently changed first, without subagents'.
   * @throws {StoreError}
   * @throws {ConfigError}
   * @throws {InvalidRequest}
   */
  sessionList(
    params: types.SessionListParams = {},
    options?: RequestOptions,
  ): Promise<types.SessionPage> {
    return this.#call("session/list", params, options);
  }

  /**
   * Interrupts the session's run, ends its background commands and subscriptions, and frees its memory. It stays
   * stored.
   * @throws {ConfigError}
   */
  sessionClose(
    params: types.SessionCloseParams,
    options?: RequestOptions,
  ): Promise<types.Empty> {
    return this.#call("session/close", params, options);
  }

  /**
   * Closes the session and deletes it, with its subagents' sessions and its snapshots.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   * @throws {SessionBusy}
   */
  sessionDelete(
    params: types.SessionDeleteParams,
    options?: RequestOptions,
  ): Promise<types.Empty> {
    return this.#call("session/delete", params, options);
  }

  /**
   * In `plan` mode, puts the model's last reply forward as the plan.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   * @throws {SessionBusy}
   * @throws {PlanRefused}
   * @throws {ProviderError}
   */
  planPropose(
    params: types.PlanProposeParams,
    options?: RequestOptions,
  ): Promise<types.PlanProposeResult> {
    return this.#call("plan/propose", params, options);
  }

  /**
   * Gives a plan's text, and notes that it was fetched.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   * @throws {SessionBusy}
   * @throws {PlanRefused}
   */
  planGet(
    params: types.PlanGetParams,
    options?: RequestOptions,
  ): Promise<types.PlanGetResult> {
    return this.#call("plan/get", params, options);
  }

  /**
   * Leaves `plan` mode and carries the plan out.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   * @throws {SessionBusy}
   * @throws {PlanRefused}
   */
  planApprove(
    params: types.PlanApproveParams,
    options?: RequestOptions,
  ): Promise<types.RunResult> {
    return this.#call("plan/approve", params, options);
  }

  /**
   * The model catalogue.
   * @throws {ConfigError}
   */
  modelList(
    params: types.ModelListParams = {},
    options?: RequestOptions,
  ): Promise<types.ModelListResult> {
    return this.#call("model/list", params, options);
  }

  /**
   * The ways to log in.
   * @throws {ConfigError}
   */
  loginProviders(
    params: types.LoginProvidersParams = {},
    options?: RequestOptions,
  ): Promise<types.LoginProvidersResult> {
    return this.#call("login/providers", params, options);
  }

  /**
   * Starts a login.
   * @throws {LoginError}
   * @throws {ConfigError}
   */
  loginChallenge(
    params: types.LoginChallengeParams,
    options?: RequestOptions,
  ): Promise<types.LoginChallenge> {
    return this.#call("login/challenge", params, options);
  }

  /**
   * Finishes a login and stores its credential.
   * @throws {LoginError}
   * @throws {ConfigError}
   */
  loginComplete(
    params: types.LoginCompleteParams,
    options?: RequestOptions,
  ): Promise<types.LoginResult> {
    return this.#call("login/complete", params, options);
  }

  /**
   * Revokes and removes a stored credential.
   * @throws {LoginError}
   * @throws {ConfigError}
   */
  loginLogout(
    params: types.LoginLogoutParams,
    options?: RequestOptions,
  ): Promise<types.LoginResult> {
    return this.#call("login/logout", params, options);
  }

  /**
   * Connects a server to the session now, and saves it in the config file.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   */
  mcpAdd(
    params: types.McpAddParams,
    options?: RequestOptions,
  ): Promise<types.McpStatus> {
    return this.#call("mcp/add", params, options);
  }

  /**
   * Saves a server in the config file, without connecting.
   * @throws {ConfigError}
   */
  mcpPersist(
    params: types.McpPersistParams,
    options?: RequestOptions,
  ): Promise<types.McpPersistResult> {
    return this.#call("mcp/persist", params, options);
  }

  /**
   * Connects to the session's servers and reports on each.
   * @throws {SessionNotFound}
   * @throws {StoreError}
   * @throws {ConfigError}
   */
  mcpStatus(
    params: types.McpStatusParams,
    options?: RequestOptions,
  ): Promise<types.McpStatusResult> {
    return this.#call("mcp/status", params, options);
  }

  /**
   * Runs the store contract against the store in `options`.
   * @throws {ConfigError}
   */
  storeCheck(
    params: types.StoreCheckParams = {},
    options?: RequestOptions,
  ): Promise<types.StoreCheckResult> {
    return this.#call("store/check", params, options);
  }

  /** Acknowledges one batch that asked for it. */
  eventAck(
    params: types.EventAckParams,
    options?: RequestOptions,
  ): Promise<void> {
    return this.#call("event/ack", params, options);
  }

  /** Ends a subscription. It never interrupts a run. */
  eventUnsubscribe(
    params: types.EventUnsubscribeParams,
    options?: RequestOptions,
  ): Promise<void> {
    return this.#call("event/unsubscribe", params, options);
  }
}
