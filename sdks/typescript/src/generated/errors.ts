// Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.
// One class for each kind of error.

import type * as types from "./types.js";

/** What an error carries besides its message. */
export type ErrorDetails = Partial<types.ErrorInfo> & ErrorOptions & { result?: types.RunResult | undefined };

/** The base class of every error that snaffle throws. */
export class SnaffleError extends Error {
  override name = "SnaffleError";
  /** Its class. */
  declare readonly code: types.ErrorCode;
  /** For a `ProviderError`, how the request failed. */
  declare readonly kind?: types.ProviderErrorKind;
  /** For a `ProviderError`, the HTTP status. */
  declare readonly status?: number;
  /** For a `ProviderError`, how long the service asked us to wait. */
  declare readonly retryAfterMs?: number;
  /** What the run came to, if this error ended one. */
  declare readonly result?: types.RunResult;

  constructor(message: string, { result, cause, ...details }: ErrorDetails = {}) {
    super(message, cause === undefined ? {} : { cause });
    Object.assign(this, details);
    // Not enumerable, so that logging an error does not print the conversation.
    Object.defineProperty(this, "result", { value: result });
  }
}

/** An option, a config file or a credential is wrong or missing. */
export class ConfigError extends SnaffleError {
  override name = "ConfigError";
  override readonly code = "ConfigError";
}

/** The model's service refused or failed the request. `kind` says how. */
export class ProviderError extends SnaffleError {
  override name = "ProviderError";
  override readonly code = "ProviderError";
}

/** The run used up `max_turns`. */
export class MaxTurnsExceeded extends SnaffleError {
  override name = "MaxTurnsExceeded";
  override readonly code = "MaxTurnsExceeded";
}

/** The run used up `max_budget_usd`. */
export class BudgetExceeded extends SnaffleError {
  override name = "BudgetExceeded";
  override readonly code = "BudgetExceeded";
}

/** A run is active, here or in another process. */
export class SessionBusy extends SnaffleError {
  override name = "SessionBusy";
  override readonly code = "SessionBusy";
}

/** The store has no such session. */
export class SessionNotFound extends SnaffleError {
  override name = "SessionNotFound";
  override readonly code = "SessionNotFound";
}

/** The SDK cannot find the snaffle binary. */
export class RuntimeNotFound extends SnaffleError {
  override name = "RuntimeNotFound";
  override readonly code = "RuntimeNotFound";
}

/** The runtime process ended while a call was waiting. */
export class RuntimeExited extends SnaffleError {
  override name = "RuntimeExited";
  override readonly code = "RuntimeExited";
}

/** The session could not be read or written. */
export class StoreError extends SnaffleError {
  override name = "StoreError";
  override readonly code = "StoreError";
}

/** The model gave no output that fits `output_schema`. */
export class OutputError extends SnaffleError {
  override name = "OutputError";
  override readonly code = "OutputError";
}

/** A hook vetoed the prompt, the request or the compaction, or failed. */
export class HookDenied extends SnaffleError {
  override name = "HookDenied";
  override readonly code = "HookDenied";
}

/** The plan is unknown, changed, expired or was never fetched. */
export class PlanRefused extends SnaffleError {
  override name = "PlanRefused";
  override readonly code = "PlanRefused";
}

/** The files cannot be put back, or doing so would overwrite other changes. */
export class RollbackRefused extends SnaffleError {
  override name = "RollbackRefused";
  override readonly code = "RollbackRefused";
}

/** A stated limit of size, nesting or count was passed. */
export class LimitExceeded extends SnaffleError {
  override name = "LimitExceeded";
  override readonly code = "LimitExceeded";
}

/** A login could not be started or completed. */
export class LoginError extends SnaffleError {
  override name = "LoginError";
  override readonly code = "LoginError";
}

/** The client's tool, guard or store raised an error. */
export class CallbackError extends SnaffleError {
  override name = "CallbackError";
  override readonly code = "CallbackError";
}

/** The request was cancelled. */
export class Cancelled extends SnaffleError {
  override name = "Cancelled";
  override readonly code = "Cancelled";
}

/** The other side does not know the method. */
export class MethodNotFound extends SnaffleError {
  override name = "MethodNotFound";
  override readonly code = "MethodNotFound";
}

/** The message or its parameters are malformed. */
export class InvalidRequest extends SnaffleError {
  override name = "InvalidRequest";
  override readonly code = "InvalidRequest";
}

/** A fault in the runtime itself. */
export class InternalError extends SnaffleError {
  override name = "InternalError";
  override readonly code = "InternalError";
}

const classes = new Map<string, typeof SnaffleError>([
  ["ConfigError", ConfigError],
  ["ProviderError", ProviderError],
  ["MaxTurnsExceeded", MaxTurnsExceeded],
  ["BudgetExceeded", BudgetExceeded],
  ["SessionBusy", SessionBusy],
  ["SessionNotFound", SessionNotFound],
  ["RuntimeNotFound", RuntimeNotFound],
  ["RuntimeExited", RuntimeExited],
  ["StoreError", StoreError],
  ["OutputError", OutputError],
  ["HookDenied", HookDenied],
  ["PlanRefused", PlanRefused],
  ["RollbackRefused", RollbackRefused],
  ["LimitExceeded", LimitExceeded],
  ["LoginError", LoginError],
  ["CallbackError", CallbackError],
  ["Cancelled", Cancelled],
  ["MethodNotFound", MethodNotFound],
  ["InvalidRequest", InvalidRequest],
  ["InternalError", InternalError],
]);

/** The error that an `ErrorInfo` describes. */
export function errorFrom({ message, ...info }: types.ErrorInfo, result?: types.RunResult): SnaffleError {
  return new (classes.get(info.code) ?? SnaffleError)(message, { ...info, result });
}
