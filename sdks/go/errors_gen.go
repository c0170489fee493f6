// Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.

package snaffle

// SnaffleError is what every class of error wraps, so [errors.As] finds it in any of them.
type SnaffleError struct {
	ErrorInfo
	// Result is what the run came to, if this error ended one.
	Result *RunResult
}

func (e *SnaffleError) Error() string { return "snaffle: " + e.Message }

// ConfigError: An option, a config file or a credential is wrong or missing.
type ConfigError struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *ConfigError) Unwrap() error { return &e.SnaffleError }

// ProviderError: The model's service refused or failed the request. `kind` says how.
type ProviderError struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *ProviderError) Unwrap() error { return &e.SnaffleError }

// MaxTurnsExceeded: The run used up `max_turns`.
type MaxTurnsExceeded struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *MaxTurnsExceeded) Unwrap() error { return &e.SnaffleError }

// BudgetExceeded: The run used up `max_budget_usd`.
type BudgetExceeded struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *BudgetExceeded) Unwrap() error { return &e.SnaffleError }

// SessionBusy: A run is active, here or in another process.
type SessionBusy struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *SessionBusy) Unwrap() error { return &e.SnaffleError }

// SessionNotFound: The store has no such session.
type SessionNotFound struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *SessionNotFound) Unwrap() error { return &e.SnaffleError }

// RuntimeNotFound: The SDK cannot find the snaffle binary.
type RuntimeNotFound struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *RuntimeNotFound) Unwrap() error { return &e.SnaffleError }

// RuntimeExited: The runtime process ended while a call was waiting.
type RuntimeExited struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *RuntimeExited) Unwrap() error { return &e.SnaffleError }

// StoreError: The session could not be read or written.
type StoreError struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *StoreError) Unwrap() error { return &e.SnaffleError }

// OutputError: The model gave no output that fits `output_schema`.
type OutputError struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *OutputError) Unwrap() error { return &e.SnaffleError }

// HookDenied: A hook vetoed the prompt, the request or the compaction, or failed.
type HookDenied struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *HookDenied) Unwrap() error { return &e.SnaffleError }

// PlanRefused: The plan is unknown, changed, expired or was never fetched.
type PlanRefused struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *PlanRefused) Unwrap() error { return &e.SnaffleError }

// RollbackRefused: The files cannot be put back, or doing so would overwrite other changes.
type RollbackRefused struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *RollbackRefused) Unwrap() error { return &e.SnaffleError }

// LimitExceeded: A stated limit of size, nesting or count was passed.
type LimitExceeded struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *LimitExceeded) Unwrap() error { return &e.SnaffleError }

// LoginError: A login could not be started or completed.
type LoginError struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *LoginError) Unwrap() error { return &e.SnaffleError }

// CallbackError: The client's tool, guard or store raised an error.
type CallbackError struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *CallbackError) Unwrap() error { return &e.SnaffleError }

// Cancelled: The request was cancelled.
type Cancelled struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *Cancelled) Unwrap() error { return &e.SnaffleError }

// MethodNotFound: The other side does not know the method.
type MethodNotFound struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *MethodNotFound) Unwrap() error { return &e.SnaffleError }

// InvalidRequest: The message or its parameters are malformed.
type InvalidRequest struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *InvalidRequest) Unwrap() error { return &e.SnaffleError }

// InternalError: A fault in the runtime itself.
type InternalError struct{ SnaffleError }

// Unwrap gives the [SnaffleError].
func (e *InternalError) Unwrap() error { return &e.SnaffleError }

// classify wraps an error in its class.
func classify(e SnaffleError) error {
	switch e.Code {
	case "ConfigError":
		return &ConfigError{e}
	case "ProviderError":
		return &ProviderError{e}
	case "MaxTurnsExceeded":
		return &MaxTurnsExceeded{e}
	case "BudgetExceeded":
		return &BudgetExceeded{e}
	case "SessionBusy":
		return &SessionBusy{e}
	case "SessionNotFound":
		return &SessionNotFound{e}
	case "RuntimeNotFound":
		return &RuntimeNotFound{e}
	case "RuntimeExited":
		return &RuntimeExited{e}
	case "StoreError":
		return &StoreError{e}
	case "OutputError":
		return &OutputError{e}
	case "HookDenied":
		return &HookDenied{e}
	case "PlanRefused":
		return &PlanRefused{e}
	case "RollbackRefused":
		return &RollbackRefused{e}
	case "LimitExceeded":
		return &LimitExceeded{e}
	case "LoginError":
		return &LoginError{e}
	case "CallbackError":
		return &CallbackError{e}
	case "Cancelled":
		return &Cancelled{e}
	case "MethodNotFound":
		return &MethodNotFound{e}
	case "InvalidRequest":
		return &InvalidRequest{e}
	case "InternalError":
		return &InternalError{e}
	}
	return &e
}

// rpcCode is the JSON-RPC code of a class of error.
func rpcCode(code ErrorCode) int {
	switch code {
	case "ConfigError":
		return -32001
	case "ProviderError":
		return -32002
	case "MaxTurnsExceeded":
		return -32003
	case "BudgetExceeded":
		return -32004
	case "SessionBusy":
		return -32005
	case "SessionNotFound":
		return -32006
	case "RuntimeNotFound":
		return -32007
	case "RuntimeExited":
		return -32008
	case "StoreError":
		return -32009
	case "OutputError":
		return -32010
	case "HookDenied":
		return -32011
	case "PlanRefused":
		return -32012
	case "RollbackRefused":
		return -32013
	case "LimitExceeded":
		return -32014
	case "LoginError":
		return -32015
	case "CallbackError":
		return -32016
	case "Cancelled":
		return -32800
	case "MethodNotFound":
		return -32601
	case "InvalidRequest":
		return -32602
	case "InternalError":
		return -32603
	}
	return 0
}
