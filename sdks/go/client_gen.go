// Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.

package snaffle

import "context"

// Client has the protocol's methods as they are. Options defaults to the agent's, and a failed run is a result.
type Client struct{ agent *Agent }

// Initialize: Agrees on a version and capabilities. A client need not wait for the answer before its next request.
//
// It can fail with [InvalidRequest].
func (c Client) Initialize(ctx context.Context, params InitializeParams) (*InitializeResult, error) {
	return call[InitializeResult](ctx, c.agent, "initialize", params)
}

// RequestCancel: Asks the other side to give up a request, which still gets a response. Cancelling `session/run`,
// `session/resolve` or `plan/approve` interrupts that run; cancelling `session/wait` only stops waiting.
func (c Client) RequestCancel(params RequestCancelParams) error {
	return c.agent.host.notify("request/cancel", params)
}

// SessionOpen: Opens a stored session, or makes a new one when no id is given.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError].
func (c Client) SessionOpen(ctx context.Context, params SessionOpenParams) (*SessionInfo, error) {
	return call[SessionInfo](ctx, c.agent, "session/open", params)
}

// SessionRun: Stores a prompt, and answers once its run and that run's subagents have ended.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError], [SessionBusy].
func (c Client) SessionRun(ctx context.Context, params SessionRunParams) (*RunResult, error) {
	return call[RunResult](ctx, c.agent, "session/run", params)
}

// SessionSubmit: Stores a prompt and answers at once.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError], [SessionBusy].
func (c Client) SessionSubmit(ctx context.Context, params SessionSubmitParams) (*Receipt, error) {
	return call[Receipt](ctx, c.agent, "session/submit", params)
}

// SessionWait: Runs whatever a crash left unfinished, waits until the session is idle, and gives the result of that
// interval, or of the last one if it is idle already.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError], [SessionBusy].
func (c Client) SessionWait(ctx context.Context, params SessionWaitParams) (*RunResult, error) {
	return call[RunResult](ctx, c.agent, "session/wait", params)
}

// SessionInterrupt: Ends the active run as `interrupted`, and answers when it has ended. Queued prompts still run.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError], [SessionBusy].
func (c Client) SessionInterrupt(ctx context.Context, params SessionInterruptParams) (*SessionInterruptResult, error) {
	return call[SessionInterruptResult](ctx, c.agent, "session/interrupt", params)
}

// SessionSubscribe: Delivers a session's events, from any process, until `event/unsubscribe`. Answers once it is
// attached.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError].
func (c Client) SessionSubscribe(ctx context.Context, params SessionSubscribeParams) (*SessionSubscribeResult, error) {
	return call[SessionSubscribeResult](ctx, c.agent, "session/subscribe", params)
}

// SessionMessages: The messages on the active path, those that a summary stands in for included.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError].
func (c Client) SessionMessages(ctx context.Context, params SessionMessagesParams) (*SessionMessagesResult, error) {
	return call[SessionMessagesResult](ctx, c.agent, "session/messages", params)
}

// SessionTree: Every message of the session, on all branches.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError].
func (c Client) SessionTree(ctx context.Context, params SessionTreeParams) (*SessionTreeResult, error) {
	return call[SessionTreeResult](ctx, c.agent, "session/tree", params)
}

// SessionFork: Copies the conversation into a new session.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError], [InvalidRequest].
func (c Client) SessionFork(ctx context.Context, params SessionForkParams) (*SessionInfo, error) {
	return call[SessionInfo](ctx, c.agent, "session/fork", params)
}

// SessionRollback: Makes an earlier message, on any branch, the last one. Nothing is deleted, so a rollback can be
// rolled back.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError], [SessionBusy], [InvalidRequest], [RollbackRefused].
func (c Client) SessionRollback(ctx context.Context, params SessionRollbackParams) (*SessionRollbackResult, error) {
	return call[SessionRollbackResult](ctx, c.agent, "session/rollback", params)
}

// SessionCompact: Has the model summarise the history now.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError], [SessionBusy], [ProviderError], [HookDenied], [InvalidRequest].
func (c Client) SessionCompact(ctx context.Context, params SessionCompactParams) (*SessionCompactResult, error) {
	return call[SessionCompactResult](ctx, c.agent, "session/compact", params)
}

// SessionSet: Changes the session from its next model request or call on.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError], [SessionBusy].
func (c Client) SessionSet(ctx context.Context, params SessionSetParams) (*Empty, error) {
	return call[Empty](ctx, c.agent, "session/set", params)
}

// SessionUpdate: Changes how the catalogue lists the session.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError].
func (c Client) SessionUpdate(ctx context.Context, params SessionUpdateParams) (*SessionInfo, error) {
	return call[SessionInfo](ctx, c.agent, "session/update", params)
}

// SessionUsage: What the session has used.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError].
func (c Client) SessionUsage(ctx context.Context, params SessionUsageParams) (*SessionUsage, error) {
	return call[SessionUsage](ctx, c.agent, "session/usage", params)
}

// SessionExport: Renders the whole session.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError].
func (c Client) SessionExport(ctx context.Context, params SessionExportParams) (*SessionExportResult, error) {
	return call[SessionExportResult](ctx, c.agent, "session/export", params)
}

// SessionCheckout: Writes the files of a session in a cluster, as of its last stored result, into a folder.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError].
func (c Client) SessionCheckout(ctx context.Context, params SessionCheckoutParams) (*SessionCheckoutResult, error) {
	return call[SessionCheckoutResult](ctx, c.agent, "session/checkout", params)
}

// SessionPending: The parked calls.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError].
func (c Client) SessionPending(ctx context.Context, params SessionPendingParams) (*SessionPendingResult, error) {
	return call[SessionPendingResult](ctx, c.agent, "session/pending", params)
}

// SessionResolve: Answers a parked call, goes on with its run, and gives that run's result. Only the first answer
// counts; a repeat gives the same result.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError], [SessionBusy], [InvalidRequest].
func (c Client) SessionResolve(ctx context.Context, params SessionResolveParams) (*RunResult, error) {
	return call[RunResult](ctx, c.agent, "session/resolve", params)
}

// SessionList: Lists sessions, the most recently changed first, without subagents'.
//
// It can fail with [StoreError], [ConfigError], [InvalidRequest].
func (c Client) SessionList(ctx context.Context, params SessionListParams) (*SessionPage, error) {
	return call[SessionPage](ctx, c.agent, "session/list", params)
}

// SessionClose: Interrupts the session's run, ends its background commands and subscriptions, and frees its memory. It
// stays stored.
//
// It can fail with [ConfigError].
func (c Client) SessionClose(ctx context.Context, params SessionCloseParams) (*Empty, error) {
	return call[Empty](ctx, c.agent, "session/close", params)
}

// SessionDelete: Closes the session and deletes it, with its subagents' sessions and its snapshots.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError], [SessionBusy].
func (c Client) SessionDelete(ctx context.Context, params SessionDeleteParams) (*Empty, error) {
	return call[Empty](ctx, c.agent, "session/delete", params)
}

// PlanPropose: In `plan` mode, puts the model's last reply forward as the plan.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError], [SessionBusy], [PlanRefused], [ProviderError].
func (c Client) PlanPropose(ctx context.Context, params PlanProposeParams) (*PlanProposeResult, error) {
	return call[PlanProposeResult](ctx, c.agent, "plan/propose", params)
}

// PlanGet: Gives a plan's text, and notes that it was fetched.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError], [SessionBusy], [PlanRefused].
func (c Client) PlanGet(ctx context.Context, params PlanGetParams) (*PlanGetResult, error) {
	return call[PlanGetResult](ctx, c.agent, "plan/get", params)
}

// PlanApprove: Leaves `plan` mode and carries the plan out.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError], [SessionBusy], [PlanRefused].
func (c Client) PlanApprove(ctx context.Context, params PlanApproveParams) (*RunResult, error) {
	return call[RunResult](ctx, c.agent, "plan/approve", params)
}

// ModelList: The model catalogue.
//
// It can fail with [ConfigError].
func (c Client) ModelList(ctx context.Context, params ModelListParams) (*ModelListResult, error) {
	return call[ModelListResult](ctx, c.agent, "model/list", params)
}

// LoginProviders: The ways to log in.
//
// It can fail with [ConfigError].
func (c Client) LoginProviders(ctx context.Context, params LoginProvidersParams) (*LoginProvidersResult, error) {
	return call[LoginProvidersResult](ctx, c.agent, "login/providers", params)
}

// LoginChallenge: Starts a login.
//
// It can fail with [LoginError], [ConfigError].
func (c Client) LoginChallenge(ctx context.Context, params LoginChallengeParams) (*LoginChallenge, error) {
	return call[LoginChallenge](ctx, c.agent, "login/challenge", params)
}

// LoginComplete: Finishes a login and stores its credential.
//
// It can fail with [LoginError], [ConfigError].
func (c Client) LoginComplete(ctx context.Context, params LoginCompleteParams) (*LoginResult, error) {
	return call[LoginResult](ctx, c.agent, "login/complete", params)
}

// LoginLogout: Revokes and removes a stored credential.
//
// It can fail with [LoginError], [ConfigError].
func (c Client) LoginLogout(ctx context.Context, params LoginLogoutParams) (*LoginResult, error) {
	return call[LoginResult](ctx, c.agent, "login/logout", params)
}

// MCPAdd: Connects a server to the session now, and saves it in the config file.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError].
func (c Client) MCPAdd(ctx context.Context, params MCPAddParams) (*MCPStatus, error) {
	return call[MCPStatus](ctx, c.agent, "mcp/add", params)
}

// MCPPersist: Saves a server in the config file, without connecting.
//
// It can fail with [ConfigError].
func (c Client) MCPPersist(ctx context.Context, params MCPPersistParams) (*MCPPersistResult, error) {
	return call[MCPPersistResult](ctx, c.agent, "mcp/persist", params)
}

// MCPStatus: Connects to the session's servers and reports on each.
//
// It can fail with [SessionNotFound], [StoreError], [ConfigError].
func (c Client) MCPStatus(ctx context.Context, params MCPStatusParams) (*MCPStatusResult, error) {
	return call[MCPStatusResult](ctx, c.agent, "mcp/status", params)
}

// StoreCheck: Runs the store contract against the store in `options`.
//
// It can fail with [ConfigError].
func (c Client) StoreCheck(ctx context.Context, params StoreCheckParams) (*StoreCheckResult, error) {
	return call[StoreCheckResult](ctx, c.agent, "store/check", params)
}

// EventAck: Acknowledges one batch that asked for it.
func (c Client) EventAck(params EventAckParams) error {
	return c.agent.host.notify("event/ack", params)
}

// EventUnsubscribe: Ends a subscription. It never interrupts a run.
func (c Client) EventUnsubscribe(params EventUnsubscribeParams) error {
	return c.agent.host.notify("event/unsubscribe", params)
}
