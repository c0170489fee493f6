// Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.
//! One marker type for each method of the protocol.

use crate::Method;

/// The name of every method.
pub const ALL: &[&str] = &[
    "initialize",
    "request/cancel",
    "session/open",
    "session/run",
    "session/submit",
    "session/wait",
    "session/interrupt",
    "session/subscribe",
    "session/messages",
    "session/tree",
    "session/fork",
    "session/rollback",
    "session/compact",
    "session/set",
    "session/update",
    "session/usage",
    "session/export",
    "session/checkout",
    "session/pending",
    "session/resolve",
    "session/list",
    "session/close",
    "session/delete",
    "plan/propose",
    "plan/get",
    "plan/approve",
    "model/list",
    "login/providers",
    "login/challenge",
    "login/complete",
    "login/logout",
    "mcp/add",
    "mcp/persist",
    "mcp/status",
    "store/check",
    "event/deliver",
    "event/ack",
    "event/unsubscribe",
    "tool/call",
    "permission/request",
    "hook/call",
    "command/expand",
    "extension/load",
    "store/create",
    "store/get",
    "store/update",
    "store/list",
    "store/delete",
    "store/append",
    "store/read",
    "store/lease",
];

/// Agrees on a version and capabilities. A client need not wait for the answer before its next request.
#[derive(Debug, Clone, Copy)]
pub struct Initialize;

impl Method for Initialize {
    const NAME: &'static str = "initialize";
    type Params = crate::InitializeParams;
    type Result = crate::InitializeResult;
}

/// Asks the other side to give up a request, which still gets a response. Cancelling `session/run`, `session/resolve`
/// or `plan/approve` interrupts that run; cancelling `session/wait` only stops waiting.
#[derive(Debug, Clone, Copy)]
pub struct RequestCancel;

impl Method for RequestCancel {
    const NAME: &'static str = "request/cancel";
    type Params = crate::RequestCancelParams;
    type Result = ();
}

/// Opens a stored session, or makes a new one when no id is given.
#[derive(Debug, Clone, Copy)]
pub struct SessionOpen;

impl Method for SessionOpen {
    const NAME: &'static str = "session/open";
    type Params = crate::SessionOpenParams;
    type Result = crate::SessionInfo;
}

/// Stores a prompt, and answers once its run and that run's subagents have ended.
#[derive(Debug, Clone, Copy)]
pub struct SessionRun;

impl Method for SessionRun {
    const NAME: &'static str = "session/run";
    type Params = crate::SessionRunParams;
    type Result = crate::RunResult;
}

/// Stores a prompt and answers at once.
#[derive(Debug, Clone, Copy)]
pub struct SessionSubmit;

impl Method for SessionSubmit {
    const NAME: &'static str = "session/submit";
    type Params = crate::SessionSubmitParams;
    type Result = crate::Receipt;
}

/// Runs whatever a crash left unfinished, waits until the session is idle, and gives the result of that interval, or of
/// the last one if it is idle already.
#[derive(Debug, Clone, Copy)]
pub struct SessionWait;

impl Method for SessionWait {
    const NAME: &'static str = "session/wait";
    type Params = crate::SessionWaitParams;
    type Result = crate::RunResult;
}

/// Ends the active run as `interrupted`, and answers when it has ended. Queued prompts still run.
#[derive(Debug, Clone, Copy)]
pub struct SessionInterrupt;

impl Method for SessionInterrupt {
    const NAME: &'static str = "session/interrupt";
    type Params = crate::SessionInterruptParams;
    type Result = crate::SessionInterruptResult;
}

/// Delivers a session's events, from any process, until `event/unsubscribe`. Answers once it is attached.
#[derive(Debug, Clone, Copy)]
pub struct SessionSubscribe;

impl Method for SessionSubscribe {
    const NAME: &'static str = "session/subscribe";
    type Params = crate::SessionSubscribeParams;
    type Result = crate::SessionSubscribeResult;
}

/// The messages on the active path, those that a summary stands in for included.
#[derive(Debug, Clone, Copy)]
pub struct SessionMessages;

impl Method for SessionMessages {
    const NAME: &'static str = "session/messages";
    type Params = crate::SessionMessagesParams;
    type Result = crate::SessionMessagesResult;
}

/// Every message of the session, on all branches.
#[derive(Debug, Clone, Copy)]
pub struct SessionTree;

impl Method for SessionTree {
    const NAME: &'static str = "session/tree";
    type Params = crate::SessionTreeParams;
    type Result = crate::SessionTreeResult;
}

/// Copies the conversation into a new session.
#[derive(Debug, Clone, Copy)]
pub struct SessionFork;

impl Method for SessionFork {
    const NAME: &'static str = "session/fork";
    type Params = crate::SessionForkParams;
    type Result = crate::SessionInfo;
}

/// Makes an earlier message, on any branch, the last one. Nothing is deleted, so a rollback can be rolled back.
#[derive(Debug, Clone, Copy)]
pub struct SessionRollback;

impl Method for SessionRollback {
    const NAME: &'static str = "session/rollback";
    type Params = crate::SessionRollbackParams;
    type Result = crate::SessionRollbackResult;
}

/// Has the model summarise the history now.
#[derive(Debug, Clone, Copy)]
pub struct SessionCompact;

impl Method for SessionCompact {
    const NAME: &'static str = "session/compact";
    type Params = crate::SessionCompactParams;
    type Result = crate::SessionCompactResult;
}

/// Changes the session from its next model request or call on.
#[derive(Debug, Clone, Copy)]
pub struct SessionSet;

impl Method for SessionSet {
    const NAME: &'static str = "session/set";
    type Params = crate::SessionSetParams;
    type Result = crate::Empty;
}

/// Changes how the catalogue lists the session.
#[derive(Debug, Clone, Copy)]
pub struct SessionUpdate;

impl Method for SessionUpdate {
    const NAME: &'static str = "session/update";
    type Params = crate::SessionUpdateParams;
    type Result = crate::SessionInfo;
}

/// What the session has used.
#[derive(Debug, Clone, Copy)]
pub struct SessionUsage;

impl Method for SessionUsage {
    const NAME: &'static str = "session/usage";
    type Params = crate::SessionUsageParams;
    type Result = crate::SessionUsage;
}

/// Renders the whole session.
#[derive(Debug, Clone, Copy)]
pub struct SessionExport;

impl Method for SessionExport {
    const NAME: &'static str = "session/export";
    type Params = crate::SessionExportParams;
    type Result = crate::SessionExportResult;
}

/// Writes the files of a session in a cluster, as of its last stored result, into a folder.
#[derive(Debug, Clone, Copy)]
pub struct SessionCheckout;

impl Method for SessionCheckout {
    const NAME: &'static str = "session/checkout";
    type Params = crate::SessionCheckoutParams;
    type Result = crate::SessionCheckoutResult;
}

/// The parked calls.
#[derive(Debug, Clone, Copy)]
pub struct SessionPending;

impl Method for SessionPending {
    const NAME: &'static str = "session/pending";
    type Params = crate::SessionPendingParams;
    type Result = crate::SessionPendingResult;
}

/// Answers a parked call, goes on with its run, and gives that run's result. Only the first answer counts; a repeat
/// gives the same result.
#[derive(Debug, Clone, Copy)]
pub struct SessionResolve;

impl Method for SessionResolve {
    const NAME: &'static str = "session/resolve";
    type Params = crate::SessionResolveParams;
    type Result = crate::RunResult;
}

/// Lists sessions, the most recently changed first, without subagents'.
#[derive(Debug, Clone, Copy)]
pub struct SessionList;

impl Method for SessionList {
    const NAME: &'static str = "session/list";
    type Params = crate::SessionListParams;
    type Result = crate::SessionPage;
}

/// Interrupts the session's run, ends its background commands and subscriptions, and frees its memory. It stays stored.
#[derive(Debug, Clone, Copy)]
pub struct SessionClose;

impl Method for SessionClose {
    const NAME: &'static str = "session/close";
    type Params = crate::SessionCloseParams;
    type Result = crate::Empty;
}

/// Closes the session and deletes it, with its subagents' sessions and its snapshots.
#[derive(Debug, Clone, Copy)]
pub struct SessionDelete;

impl Method for SessionDelete {
    const NAME: &'static str = "session/delete";
    type Params = crate::SessionDeleteParams;
    type Result = crate::Empty;
}

/// In `plan` mode, puts the model's last reply forward as the plan.
#[derive(Debug, Clone, Copy)]
pub struct PlanPropose;

impl Method for PlanPropose {
    const NAME: &'static str = "plan/propose";
    type Params = crate::PlanProposeParams;
    type Result = crate::PlanProposeResult;
}

/// Gives a plan's text, and notes that it was fetched.
#[derive(Debug, Clone, Copy)]
pub struct PlanGet;

impl Method for PlanGet {
    const NAME: &'static str = "plan/get";
    type Params = crate::PlanGetParams;
    type Result = crate::PlanGetResult;
}

/// Leaves `plan` mode and carries the plan out.
#[derive(Debug, Clone, Copy)]
pub struct PlanApprove;

impl Method for PlanApprove {
    const NAME: &'static str = "plan/approve";
    type Params = crate::PlanApproveParams;
    type Result = crate::RunResult;
}

/// The model catalogue.
#[derive(Debug, Clone, Copy)]
pub struct ModelList;

impl Method for ModelList {
    const NAME: &'static str = "model/list";
    type Params = crate::ModelListParams;
    type Result = crate::ModelListResult;
}

/// The ways to log in.
#[derive(Debug, Clone, Copy)]
pub struct LoginProviders;

impl Method for LoginProviders {
    const NAME: &'static str = "login/providers";
    type Params = crate::LoginProvidersParams;
    type Result = crate::LoginProvidersResult;
}

/// Starts a login.
#[derive(Debug, Clone, Copy)]
pub struct LoginChallenge;

impl Method for LoginChallenge {
    const NAME: &'static str = "login/challenge";
    type Params = crate::LoginChallengeParams;
    type Result = crate::LoginChallenge;
}

/// Finishes a login and stores its credential.
#[derive(Debug, Clone, Copy)]
pub struct LoginComplete;

impl Method for LoginComplete {
    const NAME: &'static str = "login/complete";
    type Params = crate::LoginCompleteParams;
    type Result = crate::LoginResult;
}

/// Revokes and removes a stored credential.
#[derive(Debug, Clone, Copy)]
pub struct LoginLogout;

impl Method for LoginLogout {
    const NAME: &'static str = "login/logout";
    type Params = crate::LoginLogoutParams;
    type Result = crate::LoginResult;
}

/// Connects a server to the session now, and saves it in the config file.
#[derive(Debug, Clone, Copy)]
pub struct McpAdd;

impl Method for McpAdd {
    const NAME: &'static str = "mcp/add";
    type Params = crate::McpAddParams;
    type Result = crate::McpStatus;
}

/// Saves a server in the config file, without connecting.
#[derive(Debug, Clone, Copy)]
pub struct McpPersist;

impl Method for McpPersist {
    const NAME: &'static str = "mcp/persist";
    type Params = crate::McpPersistParams;
    type Result = crate::McpPersistResult;
}

/// Connects to the session's servers and reports on each.
#[derive(Debug, Clone, Copy)]
pub struct McpStatus;

impl Method for McpStatus {
    const NAME: &'static str = "mcp/status";
    type Params = crate::McpStatusParams;
    type Result = crate::McpStatusResult;
}

/// Runs the store contract against the store in `options`.
#[derive(Debug, Clone, Copy)]
pub struct StoreCheck;

impl Method for StoreCheck {
    const NAME: &'static str = "store/check";
    type Params = crate::StoreCheckParams;
    type Result = crate::StoreCheckResult;
}

/// A subscription's next events.
#[derive(Debug, Clone, Copy)]
pub struct EventDeliver;

impl Method for EventDeliver {
    const NAME: &'static str = "event/deliver";
    type Params = crate::EventDeliverParams;
    type Result = ();
}

/// Acknowledges one batch that asked for it.
#[derive(Debug, Clone, Copy)]
pub struct EventAck;

impl Method for EventAck {
    const NAME: &'static str = "event/ack";
    type Params = crate::EventAckParams;
    type Result = ();
}

/// Ends a subscription. It never interrupts a run.
#[derive(Debug, Clone, Copy)]
pub struct EventUnsubscribe;

impl Method for EventUnsubscribe {
    const NAME: &'static str = "event/unsubscribe";
    type Params = crate::EventUnsubscribeParams;
    type Result = ();
}

/// Runs a tool in the client. An error goes to the model as an error result.
#[derive(Debug, Clone, Copy)]
pub struct ToolCall;

impl Method for ToolCall {
    const NAME: &'static str = "tool/call";
    type Params = crate::ToolCallParams;
    type Result = crate::ToolCallResult;
}

/// Asks `on_permission`. An error, or no answer in time, denies.
#[derive(Debug, Clone, Copy)]
pub struct PermissionRequest;

impl Method for PermissionRequest {
    const NAME: &'static str = "permission/request";
    type Params = crate::PermissionRequestParams;
    type Result = crate::PermissionRequestResult;
}

/// Asks a hook. An error, or no answer in time, counts as `Deny`; at `stop` it fails the run.
#[derive(Debug, Clone, Copy)]
pub struct HookCall;

impl Method for HookCall {
    const NAME: &'static str = "hook/call";
    type Params = crate::HookCallParams;
    type Result = crate::HookAnswer;
}

/// Turns a `/command` into a prompt.
#[derive(Debug, Clone, Copy)]
pub struct CommandExpand;

impl Method for CommandExpand {
    const NAME: &'static str = "command/expand";
    type Params = crate::CommandExpandParams;
    type Result = crate::CommandExpandResult;
}

/// Asks an extension program, which the runtime started, what it adds. The program's own requests default to the
/// options of the agent that loaded it.
#[derive(Debug, Clone, Copy)]
pub struct ExtensionLoad;

impl Method for ExtensionLoad {
    const NAME: &'static str = "extension/load";
    type Params = crate::ExtensionLoadParams;
    type Result = crate::Registration;
}

/// Adds a session with no entries to the client's store, unless its id is taken.
#[derive(Debug, Clone, Copy)]
pub struct StoreCreate;

impl Method for StoreCreate {
    const NAME: &'static str = "store/create";
    type Params = crate::StoreCreateParams;
    type Result = crate::StoreCreateResult;
}

/// Reads a catalogue row.
#[derive(Debug, Clone, Copy)]
pub struct StoreGet;

impl Method for StoreGet {
    const NAME: &'static str = "store/get";
    type Params = crate::StoreGetParams;
    type Result = crate::StoreGetResult;
}

/// Replaces the catalogue row of a session that exists.
#[derive(Debug, Clone, Copy)]
pub struct StoreUpdate;

impl Method for StoreUpdate {
    const NAME: &'static str = "store/update";
    type Params = crate::StoreUpdateParams;
    type Result = crate::Empty;
}

/// Reads catalogue rows, by `updated_at` and then `id`, both descending.
#[derive(Debug, Clone, Copy)]
pub struct StoreList;

impl Method for StoreList {
    const NAME: &'static str = "store/list";
    type Params = crate::StoreListParams;
    type Result = crate::StoreListResult;
}

/// Removes a session's row, entries and lease, if it has any.
#[derive(Debug, Clone, Copy)]
pub struct StoreDelete;

impl Method for StoreDelete {
    const NAME: &'static str = "store/delete";
    type Params = crate::StoreDeleteParams;
    type Result = crate::Empty;
}

/// Adds entries, all or none, only if the session exists and holds exactly `after`. They must be durable before the
/// answer.
#[derive(Debug, Clone, Copy)]
pub struct StoreAppend;

impl Method for StoreAppend {
    const NAME: &'static str = "store/append";
    type Params = crate::StoreAppendParams;
    type Result = crate::StoreAppendResult;
}

/// Reads a session's entries.
#[derive(Debug, Clone, Copy)]
pub struct StoreRead;

impl Method for StoreRead {
    const NAME: &'static str = "store/read";
    type Params = crate::StoreReadParams;
    type Result = crate::StoreReadResult;
}

/// Gives the session's lease to `owner` until `ttl` from now, unless another owner's has not yet run out. A `ttl` of 0
/// gives it up.
#[derive(Debug, Clone, Copy)]
pub struct StoreLease;

impl Method for StoreLease {
    const NAME: &'static str = "store/lease";
    type Params = crate::StoreLeaseParams;
    type Result = crate::StoreLeaseResult;
}
