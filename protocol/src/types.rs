// Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.
//! Every type of the protocol.

#![allow(clippy::large_enum_variant)]

use std::fmt;
use std::str::FromStr;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::UnknownValue;

/// The version of the protocol.
pub const VERSION: u64 = 1;

/// Any JSON value.
pub type Json = serde_json::Value;

/// A list of strings, for fields where absent differs from empty.
pub type Strings = Vec<String>;

/// Strings by name.
pub type StringMap = IndexMap<String, String>;

/// The program's own keys and values.
pub type Metadata = IndexMap<String, serde_json::Value>;

/// A conversation.
pub type Messages = Vec<Message>;

/// Tools that run in the client.
pub type HostTools = Vec<HostTool>;

/// Hooks, in the order in which they are asked.
pub type Hooks = Vec<Hook>;

/// Commands.
pub type Commands = Vec<Command>;

/// Extensions.
pub type Extensions = Vec<Extension>;

/// Subscription ids.
pub type Watchers = Vec<u64>;

/// Options, lowest first.
pub type OptionLayers = Vec<Options>;

/// MCP servers by name.
pub type McpServers = IndexMap<String, McpServer>;

/// Subagent definitions by name.
pub type AgentDefinitions = IndexMap<String, AgentDefinition>;

/// Replies, used in order by all the sessions of an agent.
pub type Script = Vec<ScriptReply>;

/// Providers by name.
pub type Routes = IndexMap<String, Route>;

/// Catalogue entries.
pub type ModelInfos = Vec<ModelInfo>;

/// A subagent that the `task` tool can start. It never has more rights than its parent.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgentDefinition {
    /// When to use it; shown to the parent's model.
    pub description: String,
    /// Its system prompt. Default: the parent's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    /// Its model. Default: the parent's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Which of the parent's tools it gets. Default: all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<Strings>,
    /// More deny rules.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deny: Vec<String>,
    /// Its effort.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning: Option<Effort>,
    /// Its limit of model requests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_turns: Option<u64>,
    /// Run it in the background unless the call says otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub background: Option<bool>,
}

/// Run the call. Boundaries and deny rules still hold.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Allow {
    /// Arguments to use in place of the model's. They are judged again.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(default, deserialize_with = "crate::present")]
    pub input: Option<Json>,
}

/// A session above a subagent.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ancestor {
    /// That session.
    pub session_id: String,
    /// Its `task` call that leads to the subagent.
    pub call_id: String,
    /// The name of the subagent definition that the call used.
    pub agent: String,
}

/// From a hook: deny by default, and leave it to `on_permission`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ask {
    /// Shown to `on_permission`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// Where the cluster's servers are.
#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClusterOptions {
    /// Temporal's `host:port`.
    pub temporal: String,
    /// PostgreSQL's URL.
    pub postgres: String,
    /// The Temporal namespace. Default: `default`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// The workers' task queue. Default: `snaffle`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task_queue: Option<String>,
}

/// A `/name` that the client expands into a prompt.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Command {
    /// The client's own name for the function.
    pub callback: String,
    /// Its name, without the slash.
    pub name: String,
    /// What it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

/// Parameters of `command/expand`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct CommandExpandParams {
    /// The client's own name for the function.
    pub callback: String,
    /// The session.
    pub session_id: String,
    /// The text after its name.
    pub args: String,
}

/// Result of `command/expand`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct CommandExpandResult {
    /// The prompt.
    pub prompt: String,
}

/// Earlier history was replaced by a summary, in the model's input only.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Compacted {
    /// The session that it happened in.
    pub session_id: String,
    /// Its place in that session's log. Absent for events that are not stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// What started it.
    pub trigger: CompactionTrigger,
    /// The summary.
    pub summary: String,
    /// The input's estimated size before.
    pub tokens_before: u64,
}

/// A summary stands in for the path before `keep_from`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CompactionEntry {
    /// What started it.
    pub trigger: CompactionTrigger,
    /// The summary.
    pub summary: String,
    /// The id of the first message that is kept. Absent: none is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep_from: Option<String>,
    /// The input's estimated size before.
    pub tokens_before: u64,
}

/// The history is about to be summarised. `Deny` vetoes it, `text` is the summary, `context` adds instructions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CompactionHook {
    /// The session.
    pub session_id: String,
    /// The session's metadata.
    pub metadata: Metadata,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// What started it.
    pub trigger: CompactionTrigger,
    /// The messages to be summarised.
    pub messages: Vec<Message>,
    /// The caller's instructions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<String>,
}

/// When and how history is summarised.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CompactionOptions {
    /// Compact near the window and after an overflow error. Default: true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub auto: Option<bool>,
    /// The share of the window at which to compact, above 0 and up to 1. Default: 0.8.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
    /// The window in tokens. Default: the catalogue's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<u64>,
    /// About how much recent history to keep as it is. Default: a tenth of the window, up to 20,000.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keep_tokens: Option<u64>,
    /// The model that writes the summary. Default: the session's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The summary's limit. Default: 8,192.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_tokens: Option<u64>,
}

/// What started a compaction: `compact()`, a nearly full window, or an overflow error.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum CompactionTrigger {
    #[serde(rename = "manual")]
    Manual,
    #[serde(rename = "threshold")]
    Threshold,
    #[serde(rename = "overflow")]
    Overflow,
}

/// A call was judged. For a write or exec call, `allowed` is synced before it runs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DecisionEntry {
    /// The call.
    pub call_id: String,
    /// The tool.
    pub tool: String,
    /// Its arguments.
    pub input: Json,
    /// The tool's tier.
    pub tier: Tier,
    /// What was decided.
    pub outcome: Outcome,
    /// Why.
    pub reason: String,
    /// For `parked`, what is being asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<PermissionRequest>,
    /// For `task`, the session that does the work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subagent_session_id: Option<String>,
    /// The one file that `snapshot` holds. Absent: all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot_of: Option<String>,
    /// For `allowed`, the workspace just before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<String>,
}

/// A call that was not allowed to run.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Denial {
    /// The call.
    pub call_id: String,
    /// The tool.
    pub tool: String,
    /// Its arguments.
    pub input: Json,
    /// Why.
    pub reason: String,
}

/// Do not run the call, or veto the prompt or request.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Deny {
    /// What the model is told.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Also end the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interrupt: Option<bool>,
}

/// A PDF.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// `application/pdf`.
    pub media_type: String,
    /// The bytes, in base64.
    pub data: String,
    /// Its file name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// When the log is synced to disk: never; at a receipt, before a write or exec tool and at the end of a run; or at
/// every append.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum Durability {
    #[serde(rename = "none")]
    None,
    #[serde(rename = "checkpoints")]
    Checkpoints,
    #[serde(rename = "always")]
    Always,
}

/// How hard the model should think. Each model gets the nearest level that it accepts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum Effort {
    #[serde(rename = "none")]
    None,
    #[serde(rename = "minimal")]
    Minimal,
    #[serde(rename = "low")]
    Low,
    #[serde(rename = "medium")]
    Medium,
    #[serde(rename = "high")]
    High,
    #[serde(rename = "xhigh")]
    Xhigh,
    #[serde(rename = "max")]
    Max,
}

/// Nothing to report.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Empty {}

/// One record of a session's append-only log. Entries form a tree; the active path ends at the last one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Its place in the log, from 1.
    pub seq: u64,
    /// The `seq` of the entry that it follows, or 0.
    pub parent: u64,
    /// When it was made, in Unix milliseconds.
    pub time: u64,
    /// What it records.
    pub body: EntryBody,
}

/// The class of an error.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum ErrorCode {
    ConfigError,
    ProviderError,
    MaxTurnsExceeded,
    BudgetExceeded,
    SessionBusy,
    SessionNotFound,
    RuntimeNotFound,
    RuntimeExited,
    StoreError,
    OutputError,
    HookDenied,
    PlanRefused,
    RollbackRefused,
    LimitExceeded,
    LoginError,
    CallbackError,
    Cancelled,
    MethodNotFound,
    InvalidRequest,
    InternalError,
}

/// An error. It is the `data` of a JSON-RPC error, and the `error` of a failed run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ErrorInfo {
    /// Its class.
    pub code: ErrorCode,
    /// The cause and, where there is one, the fix.
    pub message: String,
    /// For a `ProviderError`, how the request failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<ProviderErrorKind>,
    /// For a `ProviderError`, the HTTP status.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u64>,
    /// For a `ProviderError`, how long the service asked us to wait.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_after: Option<f64>,
}

/// Parameters of `event/ack`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct EventAckParams {
    /// The subscription.
    pub subscription: u64,
}

/// Parameters of `event/deliver`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct EventDeliverParams {
    /// The subscription.
    pub subscription: u64,
    /// In order.
    pub events: Vec<Event>,
    /// Send `event/ack` once user code has taken these. The runtime pauses while two such batches are unacknowledged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ack: Option<bool>,
    /// For `session/subscribe`: no more will come, because the session was closed or `error` happened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub done: Option<bool>,
    /// Why it ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<ErrorInfo>,
}

/// Parameters of `event/unsubscribe`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct EventUnsubscribeParams {
    /// The subscription.
    pub subscription: u64,
}

/// Markdown, or one self-contained HTML page. `md` is another name for `markdown`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum ExportFormat {
    #[serde(rename = "markdown")]
    Markdown,
    #[serde(rename = "md")]
    Md,
    #[serde(rename = "html")]
    Html,
}

/// An extension that the runtime starts, as a client of this protocol on its own stdio.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extension {
    /// A Python or JavaScript file that defines `register`, or any program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Arguments for the program.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    /// Its own settings.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(default, deserialize_with = "crate::present")]
    pub config: Option<Json>,
}

/// Parameters of `extension/load`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ExtensionLoadParams {
    /// The extension's file.
    pub path: String,
    /// Its own settings.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(default, deserialize_with = "crate::present")]
    pub config: Option<Json>,
}

/// In a prompt, a file for the runtime to read. It is stored as text, an image or a document.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct File {
    /// Absolute, or relative to the workspace.
    pub path: String,
}

/// A call or a rollback changed the workspace.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct FilesEntry {
    /// The snapshot before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    /// The snapshot after.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// Why there are no snapshots; files cannot be put back past this point.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unrecorded: Option<String>,
}

/// Why the model ended one reply. `pause` asks for the turn to be sent back so that it can go on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum Finish {
    #[serde(rename = "end_turn")]
    EndTurn,
    #[serde(rename = "tool_use")]
    ToolUse,
    #[serde(rename = "max_tokens")]
    MaxTokens,
    #[serde(rename = "refusal")]
    Refusal,
    #[serde(rename = "pause")]
    Pause,
}

/// The entries before this one are copies, and their usage belongs to the original.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ForkedEntry {
    /// The original.
    pub session_id: String,
}

/// A function in the client that is asked about an event.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hook {
    /// The client's own name for the function.
    pub callback: String,
    /// The event.
    pub event: HookName,
}

/// A hook's answer; each event says which fields count. In an SDK, a returned `Decision` is `decision` and a returned
/// string is `text`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct HookAnswer {
    /// The verdict. Absent: no objection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
    /// Replacement text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Replacement arguments.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(default, deserialize_with = "crate::present")]
    pub input: Option<Json>,
    /// A replacement typed result.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(default, deserialize_with = "crate::present")]
    pub value: Option<Json>,
    /// Text for the model, added after this step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    /// A replacement system prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system: Option<String>,
    /// A replacement conversation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub messages: Option<Messages>,
    /// End the run, as `interrupted`, after this step. A call that has not run yet does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_run: Option<bool>,
}

/// Parameters of `hook/call`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct HookCallParams {
    /// The client's own name for the function.
    pub callback: String,
    /// What it is asked about.
    pub event: HookEvent,
}

/// An event whose answer counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum HookName {
    #[serde(rename = "prompt")]
    Prompt,
    #[serde(rename = "model_request")]
    ModelRequest,
    #[serde(rename = "tool_call")]
    ToolCall,
    #[serde(rename = "tool_result")]
    ToolResult,
    #[serde(rename = "compaction")]
    Compaction,
    #[serde(rename = "stop")]
    Stop,
}

/// A tool that runs in the client.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HostTool {
    /// The client's own name for the function.
    pub callback: String,
    /// Its name.
    pub name: String,
    /// What it does and when to use it.
    pub description: String,
    /// The JSON Schema of its arguments.
    pub input_schema: Json,
    /// What it can do.
    pub tier: Tier,
}

/// An image.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Image {
    /// `image/png`, `image/jpeg`, `image/gif` or `image/webp`.
    pub media_type: String,
    /// The bytes, in base64.
    pub data: String,
}

/// Parameters of `initialize`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct InitializeParams {
    /// The newest version that the client speaks.
    pub protocol_version: u64,
    /// The client's name and version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client: Option<String>,
    /// The methods that the client answers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub capabilities: Vec<String>,
}

/// Result of `initialize`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct InitializeResult {
    /// The version in use.
    pub protocol_version: u64,
    /// The runtime's version.
    pub version: String,
    /// The runtime's process id.
    pub pid: u64,
    /// The methods that the runtime answers.
    pub capabilities: Vec<String>,
}

/// A login that waits for the user.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct LoginChallenge {
    /// Names this attempt to `complete_login`.
    pub id: String,
    /// The login's id.
    pub provider: String,
    /// The page to open.
    pub auth_url: String,
    /// What to ask the user for.
    pub prompt_message: String,
}

/// Parameters of `login/challenge`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct LoginChallengeParams {
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// The login's id.
    pub provider: String,
}

/// Parameters of `login/complete`.
#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct LoginCompleteParams {
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// The challenge's `id`.
    pub challenge_id: String,
    /// The key, the code or the address that the browser ended on; empty to wait for the browser.
    pub value: String,
}

/// Parameters of `login/logout`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct LoginLogoutParams {
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// The login's id.
    pub provider: String,
}

/// A way to log in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LoginProvider {
    /// Its id.
    pub id: String,
    /// Its name, for people.
    pub name: String,
    /// The route that it gives a credential for.
    pub provider: String,
    /// Whether it can be used.
    pub status: LoginStatus,
    /// Why not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Whether the store holds its credential.
    pub logged_in: bool,
}

/// Parameters of `login/providers`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct LoginProvidersParams {
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
}

/// Result of `login/providers`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct LoginProvidersResult {
    /// All of them, usable or not.
    pub providers: Vec<LoginProvider>,
}

/// Where a credential is kept.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct LoginResult {
    /// The route that it is for.
    pub provider: String,
    /// The credential store.
    pub path: String,
}

/// Whether a login can be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum LoginStatus {
    #[serde(rename = "available")]
    Available,
    #[serde(rename = "coming_soon")]
    ComingSoon,
}

/// Parameters of `mcp/add`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct McpAddParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// The server's name.
    pub name: String,
    /// How to reach it.
    pub server: McpServer,
    /// Whether to save it. Default: true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub persist: Option<bool>,
}

/// Parameters of `mcp/persist`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct McpPersistParams {
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// The server's name.
    pub name: String,
    /// How to reach it.
    pub server: McpServer,
}

/// Result of `mcp/persist`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct McpPersistResult {
    /// The file.
    pub path: String,
}

/// An MCP server: a `command` to start, or a `url`.
#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct McpServer {
    /// The program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// Its arguments.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    /// More environment variables for it.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub env: IndexMap<String, String>,
    /// Its working directory. Default: the workspace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// A streamable HTTP endpoint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Headers for its requests.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub headers: IndexMap<String, String>,
    /// `stdio` or `http`. Default: follows from `command` or `url`.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_: Option<String>,
    /// The tier of its tools. Default: `exec`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<Tier>,
    /// Give tier `read` to tools that the server marks read-only. Default: false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trust_read_only_hints: Option<bool>,
    /// How long to wait for it to start. Default: 30 s.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<f64>,
    /// Keep the entry but do not connect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disabled: Option<bool>,
}

/// The state of a connection to an MCP server.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum McpState {
    #[serde(rename = "connected")]
    Connected,
    #[serde(rename = "pending")]
    Pending,
    #[serde(rename = "failed")]
    Failed,
    #[serde(rename = "disabled")]
    Disabled,
}

/// An MCP server and its tools.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct McpStatus {
    /// Its name in `mcp_servers`.
    pub name: String,
    /// The connection's state.
    pub state: McpState,
    /// The full names of its tools.
    pub tools: Vec<String>,
    /// Why it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The name that it gives itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server_name: Option<String>,
    /// Its version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server_version: Option<String>,
}

/// Parameters of `mcp/status`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct McpStatusParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
}

/// Result of `mcp/status`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct McpStatusResult {
    /// One for each server.
    pub servers: Vec<McpStatus>,
}

/// One message of a conversation. A `tool` message holds one `ToolResult`. SDKs add `text`: its text blocks, or its
/// result's, joined.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// Unique in the session.
    pub id: String,
    /// Who it is from.
    pub role: Role,
    /// Its blocks, in order.
    pub content: Vec<Block>,
    /// True for a user message that the runtime or a hook wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub synthetic: Option<bool>,
    /// For a reply, the route that it came by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    /// For a reply, the model id that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// For a reply, why it ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finish: Option<Finish>,
    /// For a reply, what its request used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
}

/// A message joined the conversation: a prompt, a whole reply or a tool result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MessageAdded {
    /// The session that it happened in.
    pub session_id: String,
    /// Its place in that session's log. Absent for events that are not stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// The message.
    pub message: Message,
}

/// A message joined the conversation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MessageEntry {
    /// The message.
    pub message: Message,
}

/// A model in the catalogue. An absent field is unknown.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelInfo {
    /// The id that its provider takes.
    pub id: String,
    /// Its route.
    pub provider: String,
    /// The most input tokens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context_window: Option<u64>,
    /// The most output tokens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_output_tokens: Option<u64>,
    /// Its price.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub price: Option<Price>,
    /// Its price when the input exceeds `long_above`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub long_price: Option<Price>,
    /// Where `long_price` begins, in tokens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub long_above: Option<u64>,
    /// What it accepts, such as `vision`, `pdf` and `reasoning`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub capabilities: IndexMap<String, bool>,
}

/// Parameters of `model/list`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ModelListParams {
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
}

/// Result of `model/list`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ModelListResult {
    /// Every known model.
    pub models: Vec<ModelInfo>,
}

/// A request is about to be sent. `Deny` ends the run, `context` is added to the conversation, and `system` and
/// `messages` replace those of this request alone.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ModelRequestHook {
    /// The session.
    pub session_id: String,
    /// The session's metadata.
    pub metadata: Metadata,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// The model, as `provider/id`.
    pub model: String,
    /// The system prompt.
    pub system: String,
    /// The conversation.
    pub messages: Vec<Message>,
    /// The names of the tools on offer.
    pub tools: Vec<String>,
}

/// Something that the program's author should know.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    /// The session that it happened in.
    pub session_id: String,
    /// Its place in that session's log. Absent for events that are not stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// A stable name for its kind.
    pub code: String,
    /// What happened, and the fix.
    pub message: String,
}

/// A block that only its provider understands, such as a server-side tool call.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Opaque {
    /// The block as the provider sent it.
    pub data: Json,
}

/// The settings of an agent, a session or one call. Scope `process` is fixed when the runtime starts, `session` is
/// given to the agent, and `call` can also be overridden for one run.
#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// A model id, which finds its provider, or `provider/id`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The route. Alone, it picks that provider's recommended model; with `model`, that id is sent as written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    /// The model to use for the rest of a run once the first is missing, overloaded or out of retries.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fallback_model: Option<String>,
    /// The key. Default: the provider's usual variables, then the credential store. It never follows a change of provider.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api_key: Option<String>,
    /// The provider's address, as in that vendor's own SDK. It never follows a change of provider.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_url: Option<String>,
    /// More headers for model requests. They never follow a change of provider.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub headers: Option<StringMap>,
    /// The credential store's path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub credentials: Option<String>,
    /// Keep using the caller's credential store when `env` changes `HOME`. Default: true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inherit_credentials: Option<bool>,
    /// Your own routes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub providers: Option<Routes>,
    /// More entries for the model catalogue.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub models: Option<ModelInfos>,
    /// The workspace. Default: the stored session's, else the current directory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// More folders that count as the workspace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub add_dirs: Option<Strings>,
    /// The client's current directory, against which relative paths are resolved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caller_dir: Option<String>,
    /// Built-in tools by name, and your own. Default: all the built-in ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<Strings>,
    /// The client's tools.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host_tools: Option<HostTools>,
    /// What runs without approval. Default: `auto`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permission_mode: Option<PermissionMode>,
    /// Asked about every call that is not a plain read and not refused outright.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_permission: Option<String>,
    /// Rules, such as `bash(npm test *)`, for calls that may run without approval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allow: Option<Strings>,
    /// Rules for calls that always need approval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ask: Option<Strings>,
    /// Rules for calls that never run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deny: Option<Strings>,
    /// More paths, and the network, for commands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sandbox: Option<SandboxOptions>,
    /// Private hosts or addresses that `fetch` may reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fetch_private: Option<Strings>,
    /// Replaces the built-in system prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system_prompt: Option<String>,
    /// Added to the end of the system prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub append_system_prompt: Option<String>,
    /// Read AGENTS.md and CLAUDE.md in the workspace. Default: true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<bool>,
    /// The most model requests in a run. Default: 40.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_turns: Option<u64>,
    /// The most retries of one request. Default: 3.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_retries: Option<u64>,
    /// The limit for one model request. Default: 600 s.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<f64>,
    /// How long a model's stream may be silent. Default: 300 s.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idle_timeout: Option<f64>,
    /// How long a hook or `on_permission` may take before it counts as a denial. Default: 60 s.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guard_timeout: Option<f64>,
    /// The limit for one call to your own or an MCP tool. Default: 600 s.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_timeout: Option<f64>,
    /// The most output tokens of one request, for subagents too. Default: the model's limit, up to 32,000.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_tokens: Option<u64>,
    /// The most that a run may cost, with its subagents. It is passed by at most the requests in flight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_budget_usd: Option<f64>,
    /// How hard the model should think. Default: the provider's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning: Option<Effort>,
    /// Thinking tokens, for models that take a budget. Default: follows from `reasoning`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning_budget: Option<u64>,
    /// A JSON Schema or a type. The run gives a checked `output`, or fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(default, deserialize_with = "crate::present")]
    pub output_schema: Option<Json>,
    /// MCP servers by name. Their tools are `mcp__name__tool`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mcp_servers: Option<McpServers>,
    /// Skills by name or path. Default: none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skills: Option<Strings>,
    /// Subagent definitions by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agents: Option<AgentDefinitions>,
    /// Callbacks by event name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hooks: Option<Hooks>,
    /// The client's `/commands`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commands: Option<Commands>,
    /// Subscriptions that get every event of the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub watchers: Option<Watchers>,
    /// `register(api)` functions, or their files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extensions: Option<Extensions>,
    /// When and how history is summarised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compaction: Option<CompactionOptions>,
    /// Record what tools change, so that `rollback` can put files back. Default: true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshots: Option<bool>,
    /// `file`, `memory` or your own store. Default: `file`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub store: Option<StoreKind>,
    /// The client's name for its store.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub store_callback: Option<String>,
    /// The file store's folder. Default: `snaffle/sessions` in the user's state directory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_dir: Option<String>,
    /// When the log is synced. Default: `checkpoints`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub durability: Option<Durability>,
    /// Continue a stored session without a guard or tool that it had. Default: false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allow_missing: Option<bool>,
    /// Replies to use in place of a model, for tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<Script>,
    /// A file to which real exchanges are written, without keys.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
    /// A recorded file to answer from, with no network.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
    /// Added to the session's environment, which every command sees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub env: Option<StringMap>,
    /// Send OpenTelemetry spans. Default: none are sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub telemetry: Option<TelemetryOptions>,
    /// The W3C trace context under which a run's spans go. Default: the variable `TRACEPARENT`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub traceparent: Option<String>,
    /// Your own keys and values, stored on a new session.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Metadata>,
    /// A config file to trust, or false for no config, credentials or rules from the machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config: Option<String>,
    /// Set by `config=false`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub isolated: Option<bool>,
    /// When `with_options` changes the model or provider of an agent that has `api_key`, `base_url` or `headers`, those
    /// five move to a layer here, so that they stay with their provider.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copied_from: Option<OptionLayers>,
    /// Run the sessions on workers, through the `snaffle-cluster` binary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<ClusterOptions>,
    /// The binary. Default: `SNAFFLE_BIN`, the package's own copy, then `PATH`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub executable: Option<String>,
}

/// What was decided about a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum Outcome {
    #[serde(rename = "allowed")]
    Allowed,
    #[serde(rename = "denied")]
    Denied,
    #[serde(rename = "parked")]
    Parked,
}

/// End the run as `parked`, until `resolve` is called from any process.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Park {}

/// What happens to a call unless the program says otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum PermissionDefault {
    #[serde(rename = "allow")]
    Allow,
    #[serde(rename = "deny")]
    Deny,
}

/// A preset of the policy. `manual` is another name for `ask`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum PermissionMode {
    #[serde(rename = "auto")]
    Auto,
    #[serde(rename = "ask")]
    Ask,
    #[serde(rename = "manual")]
    Manual,
    #[serde(rename = "plan")]
    Plan,
    #[serde(rename = "yolo")]
    Yolo,
}

/// A call that is not a plain read, put to `on_permission` or parked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PermissionRequest {
    /// The call's id; pass it to `resolve`.
    pub id: String,
    /// The session that made the call.
    pub session_id: String,
    /// The tool.
    pub tool: String,
    /// Its arguments.
    pub input: Json,
    /// The tool's tier.
    pub tier: Tier,
    /// Whether it is a command that deletes or overwrites in bulk or for good.
    pub destructive: bool,
    /// What the policy would do.
    pub default: PermissionDefault,
    /// Why.
    pub reason: String,
    /// The session's metadata.
    pub metadata: Metadata,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
}

/// Parameters of `permission/request`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PermissionRequestParams {
    /// The client's own name for the function.
    pub callback: String,
    /// The call.
    pub request: PermissionRequest,
}

/// Result of `permission/request`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct PermissionRequestResult {
    /// Absent keeps the default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
}

/// Parameters of `plan/approve`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlanApproveParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// The plan.
    pub plan_id: String,
    /// The mode to go on in. Default: `auto`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permission_mode: Option<PermissionMode>,
    /// An id of the client's choice, under which events are delivered until the response.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subscription: Option<u64>,
}

/// A plan was proposed, fetched or approved.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlanEntry {
    /// The plan.
    pub plan_id: String,
    /// What happened.
    pub state: PlanState,
    /// The reply that holds its text.
    pub message_id: String,
    /// When it expires, in Unix milliseconds.
    pub expires_at: u64,
}

/// Parameters of `plan/get`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlanGetParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// The plan.
    pub plan_id: String,
}

/// Result of `plan/get`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlanGetResult {
    /// Its text.
    pub text: String,
}

/// Parameters of `plan/propose`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlanProposeParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// Run this prompt first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    /// How long the plan can be approved. Default: 24 hours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_in: Option<f64>,
}

/// Result of `plan/propose`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlanProposeResult {
    /// The plan's id.
    pub plan_id: String,
}

/// How far a plan has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum PlanState {
    #[serde(rename = "proposed")]
    Proposed,
    #[serde(rename = "fetched")]
    Fetched,
    #[serde(rename = "approved")]
    Approved,
}

/// US dollars per million tokens.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    /// Uncached input.
    pub input: f64,
    /// Output.
    pub output: f64,
    /// Cache reads. Default: as input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_read: Option<f64>,
    /// Cache writes. Default: as input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_write: Option<f64>,
}

/// A prompt in the inbox.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct PromptEntry {
    /// The id that its message will have.
    pub message_id: String,
    /// The prompt.
    pub content: Vec<Block>,
    /// Whether it may join an active run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steer: Option<bool>,
    /// The caller's key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idempotency_key: Option<String>,
    /// Its per-call options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overrides: Option<Options>,
    /// The guards and client tools given with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requires: Vec<String>,
    /// Whether it is a background subagent's report to the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub synthetic: Option<bool>,
    /// For the strategy `rollback`, the `seq` to go back to. Such a prompt goes first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rewind_to: Option<u64>,
    /// The session that runs it instead, for the strategy `fork`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forked_to: Option<String>,
}

/// A prompt is about to join the conversation. `Deny` drops it, `text` replaces its text, `context` follows it.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct PromptHook {
    /// The session.
    pub session_id: String,
    /// The session's metadata.
    pub metadata: Metadata,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// Its text.
    pub text: String,
    /// All its blocks.
    pub content: Vec<Block>,
}

/// A prompt was stored.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct PromptQueued {
    /// The session that it happened in.
    pub session_id: String,
    /// Its place in that session's log. Absent for events that are not stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// The id that its message will have.
    pub message_id: String,
}

/// How a model request failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum ProviderErrorKind {
    #[serde(rename = "auth")]
    Auth,
    #[serde(rename = "quota")]
    Quota,
    #[serde(rename = "rate_limit")]
    RateLimit,
    #[serde(rename = "context_overflow")]
    ContextOverflow,
    #[serde(rename = "invalid_request")]
    InvalidRequest,
    #[serde(rename = "not_found")]
    NotFound,
    #[serde(rename = "overloaded")]
    Overloaded,
    #[serde(rename = "server")]
    Server,
    #[serde(rename = "network")]
    Network,
    #[serde(rename = "timeout")]
    Timeout,
    #[serde(rename = "bad_response")]
    BadResponse,
}

/// The model's reasoning. The text is empty when the provider hides it.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reasoning {
    /// The readable part.
    pub text: String,
    /// Provider data that must go back unchanged, to the provider and model that made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(default, deserialize_with = "crate::present")]
    pub opaque: Option<Json>,
}

/// More reasoning.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ReasoningDelta {
    /// The session that it happened in.
    pub session_id: String,
    /// Its place in that session's log. Absent for events that are not stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// The index of its block in the reply.
    pub block: u64,
    /// The new text.
    pub text: String,
}

/// Proof that a prompt is stored.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    /// The session that holds it: a new one for the strategy `fork`.
    pub session_id: String,
    /// The id of its message.
    pub message_id: String,
    /// Its place in the log.
    pub seq: u64,
}

/// What an extension adds.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Registration {
    /// Its tools.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub host_tools: Vec<HostTool>,
    /// Its hooks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hooks: Vec<Hook>,
    /// Its commands.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<Command>,
    /// Subscriptions that get every event.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub watchers: Vec<u64>,
}

/// A model request is being sent.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ReplyStarted {
    /// The session that it happened in.
    pub session_id: String,
    /// Its place in that session's log. Absent for events that are not stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// The id that the reply will have.
    pub message_id: String,
    /// The model, as `provider/id`.
    pub model: String,
}

/// Parameters of `request/cancel`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct RequestCancelParams {
    /// The request's id.
    pub id: u64,
}

/// A parked call was answered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ResolvedEntry {
    /// The call.
    pub call_id: String,
    /// The answer.
    pub decision: Decision,
}

/// The request failed and will be sent again. Discard the deltas since `ReplyStarted`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Retrying {
    /// The session that it happened in.
    pub session_id: String,
    /// Its place in that session's log. Absent for events that are not stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// Which retry this is, from 1.
    pub attempt: u64,
    /// The wait before it.
    pub delay: f64,
    /// What failed.
    pub error: ErrorInfo,
    /// The model that takes over, if one does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fallback_model: Option<String>,
}

/// Who a message is from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum Role {
    #[serde(rename = "user")]
    User,
    #[serde(rename = "assistant")]
    Assistant,
    #[serde(rename = "tool")]
    Tool,
}

/// The active leaf moved to this entry's parent.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct RollbackEntry {}

/// The conversation went back to an earlier point.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct RolledBack {
    /// The session that it happened in.
    pub session_id: String,
    /// Its place in that session's log. Absent for events that are not stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// Its last message now. Absent when it is empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message_id: Option<String>,
}

/// A provider of your own.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Route {
    /// Its format.
    pub wire: Wire,
    /// Its address.
    pub base_url: String,
    /// The variable that holds its key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api_key_env: Option<String>,
    /// Its key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api_key: Option<String>,
    /// More request headers.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub headers: IndexMap<String, String>,
    /// The model to use when none is named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
}

/// A run ended. Every run has exactly one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunEnded {
    /// The session that it happened in.
    pub session_id: String,
    /// Its place in that session's log. Absent for events that are not stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// The id of the prompt that began it.
    pub run_id: String,
    /// Why it ended.
    pub stop_reason: StopReason,
    /// The last assistant text of the run.
    pub text: String,
    /// The checked structured output.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(default, deserialize_with = "crate::present")]
    pub output: Option<Json>,
    /// What it used, with its subagents.
    pub usage: Usage,
    /// What went wrong, for `max_turns`, `budget` and `error`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<ErrorInfo>,
}

/// A run ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunEndedEntry {
    /// The id of its prompt.
    pub run_id: String,
    /// Why it ended.
    pub stop_reason: StopReason,
    /// The last assistant text of the run.
    pub text: String,
    /// The checked structured output.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(default, deserialize_with = "crate::present")]
    pub output: Option<Json>,
    /// What it used, with its subagents.
    pub usage: Usage,
    /// What went wrong, for `max_turns`, `budget` and `error`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<ErrorInfo>,
}

/// What a run, or all the runs of a `wait`, came to. SDKs add `events`: the `notifications` of the root session.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunResult {
    /// The session.
    pub session_id: String,
    /// Why it ended.
    pub stop_reason: StopReason,
    /// The last assistant text of the run.
    pub text: String,
    /// The checked structured output.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(default, deserialize_with = "crate::present")]
    pub output: Option<Json>,
    /// What it used, with its subagents.
    pub usage: Usage,
    /// What went wrong, for `max_turns`, `budget` and `error`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<ErrorInfo>,
    /// The same usage, by `provider/id`.
    pub usage_by_model: IndexMap<String, Usage>,
    /// The calls that were denied, in subagents too.
    pub denials: Vec<Denial>,
    /// The messages that it added.
    pub messages: Vec<Message>,
    /// Its events and its descendants', in wire order, with deltas merged and without live tool output.
    pub notifications: Vec<Event>,
}

/// A run began, or went on after being parked.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunStarted {
    /// The session that it happened in.
    pub session_id: String,
    /// Its place in that session's log. Absent for events that are not stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// The id of the prompt that began it.
    pub run_id: String,
}

/// A run began.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunStartedEntry {
    /// The id of its prompt.
    pub run_id: String,
}

/// What commands may reach besides the workspace.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SandboxOptions {
    /// More paths to read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub read: Vec<String>,
    /// More paths to read and write.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub write: Vec<String>,
    /// Whether they may use the network. Default: false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<bool>,
}

/// A tool call in a scripted reply.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScriptCall {
    /// The tool.
    pub name: String,
    /// Its arguments. Default: none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(default, deserialize_with = "crate::present")]
    pub input: Option<Json>,
    /// Its id. Default: a new one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

/// What a scripted model must have been sent. A mismatch fails the run and says what differed.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScriptExpectation {
    /// Texts that the messages since the last reply must hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub contains: Vec<String>,
    /// Texts that the whole request must not hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub excludes: Vec<String>,
    /// Texts that the system prompt must hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub system_contains: Vec<String>,
    /// The exact names of the tools on offer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<Strings>,
}

/// One reply of the scripted model. In an SDK a plain string is `text`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScriptReply {
    /// Its text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Its reasoning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning: Option<String>,
    /// Its calls.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tool_calls: Vec<ScriptCall>,
    /// Why it ends. Default: `tool_use` with calls, else `end_turn`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finish: Option<Finish>,
    /// The usage to report. Default: none, at no cost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// Fail in this way instead, with `text` as the message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<ProviderErrorKind>,
    /// Wait this long first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delay: Option<f64>,
    /// What the request must have held.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expect: Option<ScriptExpectation>,
}

/// Parameters of `session/checkout`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionCheckoutParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// Where to write. It must be empty or absent.
    pub folder: String,
}

/// Result of `session/checkout`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionCheckoutResult {
    /// The files that were too large to be kept, and so are missing.
    pub too_large: Vec<String>,
}

/// Parameters of `session/close`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionCloseParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
}

/// Parameters of `session/compact`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionCompactParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// What the summary should keep.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<String>,
}

/// Result of `session/compact`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionCompactResult {
    /// The summary.
    pub summary: String,
    /// The input's estimated size before.
    pub tokens_before: u64,
    /// And after.
    pub tokens_after: u64,
}

/// Parameters of `session/delete`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionDeleteParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
}

/// Parameters of `session/export`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionExportParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// The format.
    pub format: ExportFormat,
}

/// Result of `session/export`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionExportResult {
    /// The document.
    pub text: String,
}

/// Parameters of `session/fork`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionForkParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// The id of the last message to copy. Default: all of the active path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// Leave that message out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<bool>,
    /// The new session's id. Default: a new one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_id: Option<String>,
}

/// A session as the catalogue lists it.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionInfo {
    /// Its id.
    pub id: String,
    /// When it was made, in Unix milliseconds.
    pub created_at: u64,
    /// When it last changed, in Unix milliseconds.
    pub updated_at: u64,
    /// The title that was set, else the start of its first prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Its workspace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// The program's keys and values.
    pub metadata: Metadata,
    /// For a subagent's session, the session that started it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_id: Option<String>,
    /// Its log file, in the file store.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

/// Parameters of `session/interrupt`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionInterruptParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
}

/// Result of `session/interrupt`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionInterruptResult {
    /// Whether a run was active.
    pub interrupted: bool,
}

/// Parameters of `session/list`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionListParams {
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// Only those of this workspace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// Only those with these values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Metadata>,
    /// The page's size, up to 1,000. Default: 100.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<u64>,
    /// The `next_cursor` of the page before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
}

/// Parameters of `session/messages`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionMessagesParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
}

/// Result of `session/messages`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionMessagesResult {
    /// Oldest first.
    pub messages: Vec<Message>,
}

/// Parameters of `session/open`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionOpenParams {
    /// Its id: up to 128 letters, digits, `-`, `_` and `.`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    /// Make it if it does not exist.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub create: Option<bool>,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
}

/// A page of sessions.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionPage {
    /// The sessions.
    pub sessions: Vec<SessionInfo>,
    /// Where the next page begins. Absent on the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

/// Parameters of `session/pending`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionPendingParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
}

/// Result of `session/pending`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionPendingResult {
    /// Those that wait for `resolve`.
    pub requests: Vec<PermissionRequest>,
}

/// Parameters of `session/resolve`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionResolveParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// The request's id.
    pub id: String,
    /// `Allow` or `Deny`.
    pub decision: Decision,
    /// An id of the client's choice, under which events are delivered until the response.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subscription: Option<u64>,
}

/// Parameters of `session/rollback`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionRollbackParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// The message's id.
    pub to: String,
    /// Go to just before that message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<bool>,
    /// Also put the workspace back as it was then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<bool>,
}

/// Result of `session/rollback`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionRollbackResult {
    /// The files that were changed or removed.
    pub files: Vec<String>,
}

/// Parameters of `session/run`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionRunParams {
    /// The session. Default: a new one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// The prompt as a plain string, in which a `/command` expands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    /// The prompt as text, images and files, in place of `prompt`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub content: Vec<Block>,
    /// Options for this run alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overrides: Option<Options>,
    /// What to do if a run is active. Default: `enqueue`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strategy: Option<Strategy>,
    /// Repeating a key stores nothing and gives the first result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idempotency_key: Option<String>,
    /// An id of the client's choice, under which events are delivered until the response.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subscription: Option<u64>,
}

/// Parameters of `session/set`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionSetParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// The new model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Its route.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    /// The new mode.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permission_mode: Option<PermissionMode>,
}

/// Parameters of `session/submit`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionSubmitParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// The prompt as a plain string, in which a `/command` expands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    /// The prompt as text, images and files, in place of `prompt`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub content: Vec<Block>,
    /// Options for this run alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overrides: Option<Options>,
    /// What to do if a run is active. Default: `enqueue`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strategy: Option<Strategy>,
    /// Repeating a key stores nothing and gives the first result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idempotency_key: Option<String>,
}

/// Parameters of `session/subscribe`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionSubscribeParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// An id of the client's choice.
    pub subscription: u64,
    /// Start with the stored events after this `seq`. Default: from now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<u64>,
}

/// Result of `session/subscribe`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionSubscribeResult {
    /// The last stored `seq` at that moment.
    pub seq: u64,
}

/// Parameters of `session/tree`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionTreeParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
}

/// Result of `session/tree`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionTreeResult {
    /// Oldest first.
    pub nodes: Vec<TreeNode>,
}

/// Parameters of `session/update`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionUpdateParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// Its title.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Its metadata, whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Metadata>,
}

/// What a session has used, with its subagents and summaries.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionUsage {
    /// Input tokens that were neither read from the cache nor written to it.
    pub input_tokens: u64,
    /// Output tokens, reasoning included.
    pub output_tokens: u64,
    /// Input tokens read from the cache.
    pub cache_read_tokens: u64,
    /// Input tokens written to the cache.
    pub cache_write_tokens: u64,
    /// The cost in US dollars. Absent when any of it has no known price.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
    /// The same, by `provider/id`.
    pub by_model: IndexMap<String, Usage>,
    /// An estimate of the next request's input.
    pub context_tokens: u64,
}

/// Parameters of `session/usage`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionUsageParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
}

/// Parameters of `session/wait`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionWaitParams {
    /// The session.
    pub session_id: String,
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
    /// An id of the client's choice, under which events are delivered until the response.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subscription: Option<u64>,
}

/// The options changed. Keys and callbacks are never stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SettingsEntry {
    /// Where they came from.
    pub source: SettingsSource,
    /// For `agent`, all that are stored; for `set`, the changed ones.
    pub options: Options,
    /// The guards and client tools that the session has from here on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requires: Option<Strings>,
}

/// Where stored options came from: the agent's options, or a call such as `set_model`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum SettingsSource {
    #[serde(rename = "agent")]
    Agent,
    #[serde(rename = "set")]
    Set,
}

/// The system prompt and tools that requests carry from here on.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SetupEntry {
    /// The system prompt.
    pub system: String,
    /// The tools.
    pub tools: Vec<ToolSpec>,
    /// A hash of the options that they came from.
    pub fingerprint: String,
}

/// Usage outside this conversation's replies: a subagent's, or a summary's.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct SpentEntry {
    /// By `provider/id`.
    pub usage_by_model: IndexMap<String, Usage>,
    /// The subagent's denials.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub denials: Vec<Denial>,
}

/// The model has finished. `text`, or `Deny` with a reason, is sent to it and keeps the run going.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StopHook {
    /// The session.
    pub session_id: String,
    /// The session's metadata.
    pub metadata: Metadata,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// Its last text.
    pub text: String,
    /// Whether a hook has already kept this run going.
    pub continued: bool,
}

/// Why a run ended. SDKs raise the run's `error` for `max_turns`, `budget` and `error`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum StopReason {
    #[serde(rename = "done")]
    Done,
    #[serde(rename = "interrupted")]
    Interrupted,
    #[serde(rename = "max_tokens")]
    MaxTokens,
    #[serde(rename = "refusal")]
    Refusal,
    #[serde(rename = "parked")]
    Parked,
    #[serde(rename = "max_turns")]
    MaxTurns,
    #[serde(rename = "budget")]
    Budget,
    #[serde(rename = "error")]
    Error,
}

/// Parameters of `store/append`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreAppendParams {
    /// The client's own name for the function.
    pub callback: String,
    /// The session.
    pub session_id: String,
    /// How many entries the session must hold.
    pub after: u64,
    /// The entries, each as JSON text to be kept as it is.
    pub entries: Vec<String>,
}

/// Result of `store/append`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreAppendResult {
    /// False if it holds another number.
    pub appended: bool,
}

/// One case of the store contract.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreCheck {
    /// What it checks.
    pub name: String,
    /// What went wrong. Absent: it passed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
}

/// Parameters of `store/check`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreCheckParams {
    /// The agent's options.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Options>,
}

/// Result of `store/check`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreCheckResult {
    /// One for each case.
    pub checks: Vec<StoreCheck>,
}

/// Parameters of `store/create`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreCreateParams {
    /// The client's own name for the function.
    pub callback: String,
    /// Its catalogue row.
    pub info: SessionInfo,
}

/// Result of `store/create`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreCreateResult {
    /// False if the id is taken.
    pub created: bool,
}

/// Parameters of `store/delete`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreDeleteParams {
    /// The client's own name for the function.
    pub callback: String,
    /// The session.
    pub session_id: String,
}

/// Parameters of `store/get`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreGetParams {
    /// The client's own name for the function.
    pub callback: String,
    /// The session.
    pub session_id: String,
}

/// Result of `store/get`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreGetResult {
    /// Absent if there is no such session.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub info: Option<SessionInfo>,
}

/// Where sessions are kept. `host` is a store in the client.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum StoreKind {
    #[serde(rename = "file")]
    File,
    #[serde(rename = "memory")]
    Memory,
    #[serde(rename = "host")]
    Host,
}

/// Parameters of `store/lease`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreLeaseParams {
    /// The client's own name for the function.
    pub callback: String,
    /// The session.
    pub session_id: String,
    /// Who asks.
    pub owner: String,
    /// How long it lasts.
    pub ttl: f64,
}

/// Result of `store/lease`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreLeaseResult {
    /// Whether `owner` got it.
    pub held: bool,
}

/// Parameters of `store/list`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreListParams {
    /// The client's own name for the function.
    pub callback: String,
    /// How many to skip.
    pub offset: u64,
    /// The most to give.
    pub limit: u64,
}

/// Result of `store/list`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreListResult {
    /// The rows.
    pub sessions: Vec<SessionInfo>,
}

/// Parameters of `store/read`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreReadParams {
    /// The client's own name for the function.
    pub callback: String,
    /// The session.
    pub session_id: String,
    /// How many to skip.
    pub after: u64,
}

/// Result of `store/read`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreReadResult {
    /// The rest, in order.
    pub entries: Vec<String>,
}

/// Parameters of `store/update`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreUpdateParams {
    /// The client's own name for the function.
    pub callback: String,
    /// The new row.
    pub info: SessionInfo,
}

/// What a prompt does while a run is active: wait its turn, join at the next tool boundary, fail with `SessionBusy`,
/// abandon the run and start from before it, or run beside it in a new session.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum Strategy {
    #[serde(rename = "enqueue")]
    Enqueue,
    #[serde(rename = "steer")]
    Steer,
    #[serde(rename = "reject")]
    Reject,
    #[serde(rename = "rollback")]
    Rollback,
    #[serde(rename = "fork")]
    Fork,
}

/// Where spans go, as OTLP over HTTP.
#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TelemetryOptions {
    /// The collector's address. Default: the `OTEL_EXPORTER_OTLP_*` variables, else `http://localhost:4318`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub endpoint: Option<String>,
    /// Headers for its requests.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub headers: IndexMap<String, String>,
    /// Default: `OTEL_SERVICE_NAME`, else `snaffle`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service_name: Option<String>,
    /// Include prompts, replies, arguments and results. Default: false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<bool>,
}

/// Text.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Text {
    /// The text.
    pub text: String,
    /// Provider data that must go back unchanged, to the provider and model that made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(default, deserialize_with = "crate::present")]
    pub opaque: Option<Json>,
}

/// More text of the reply. Neighbours may be merged.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct TextDelta {
    /// The session that it happened in.
    pub session_id: String,
    /// Its place in that session's log. Absent for events that are not stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// The index of its block in the reply.
    pub block: u64,
    /// The new text.
    pub text: String,
}

/// What a tool can do: only look, change things, or run anything.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum Tier {
    #[serde(rename = "read")]
    Read,
    #[serde(rename = "write")]
    Write,
    #[serde(rename = "exec")]
    Exec,
}

/// The model asks for a tool to be run.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    /// Unique in the session.
    pub id: String,
    /// The tool.
    pub name: String,
    /// Its arguments: an object.
    pub input: Json,
    /// Set when the arguments were cut off or are not a JSON object. Such a call never runs, and `input` is empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub raw_input: Option<String>,
    /// Provider data that must go back unchanged, to the provider and model that made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(default, deserialize_with = "crate::present")]
    pub opaque: Option<Json>,
}

/// A call is about to be judged. Any `Decision` counts, `input` replaces its arguments, `context` follows the result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolCallHook {
    /// The session.
    pub session_id: String,
    /// The session's metadata.
    pub metadata: Metadata,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// The call.
    pub call_id: String,
    /// The tool.
    pub tool: String,
    /// Its arguments.
    pub input: Json,
    /// The tool's tier.
    pub tier: Tier,
}

/// Parameters of `tool/call`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolCallParams {
    /// The client's own name for the function.
    pub callback: String,
    /// The session.
    pub session_id: String,
    /// The call.
    pub call_id: String,
    /// The tool.
    pub name: String,
    /// Its arguments, checked against its schema.
    pub input: Json,
    /// The session's metadata.
    pub metadata: Metadata,
}

/// Result of `tool/call`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolCallResult {
    /// What the model sees. Default: `value` as JSON text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub content: Vec<Block>,
    /// The typed result.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(default, deserialize_with = "crate::present")]
    pub value: Option<Json>,
    /// Whether it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_error: Option<bool>,
}

/// A call was denied.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolDenied {
    /// The session that it happened in.
    pub session_id: String,
    /// Its place in that session's log. Absent for events that are not stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// The call.
    pub call_id: String,
    /// The tool.
    pub tool: String,
    /// Its arguments.
    pub input: Json,
    /// Why.
    pub reason: String,
}

/// More of a call's arguments.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolInputDelta {
    /// The session that it happened in.
    pub session_id: String,
    /// Its place in that session's log. Absent for events that are not stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// The index of its block in the reply.
    pub block: u64,
    /// The call.
    pub call_id: String,
    /// The tool.
    pub name: String,
    /// The next piece of JSON text.
    pub text: String,
}

/// Live output or progress of a running call.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolOutput {
    /// The session that it happened in.
    pub session_id: String,
    /// Its place in that session's log. Absent for events that are not stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// The call.
    pub call_id: String,
    /// The new text.
    pub text: String,
}

/// A call waits for `resolve`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolParked {
    /// The session that it happened in.
    pub session_id: String,
    /// Its place in that session's log. Absent for events that are not stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// The call.
    pub request: PermissionRequest,
}

/// What a tool call gave.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolResult {
    /// The call that this answers.
    pub call_id: String,
    /// The tool.
    pub name: String,
    /// What the model sees: text, images and documents.
    pub content: Vec<Block>,
    /// Whether the call failed or was denied.
    pub is_error: bool,
    /// The typed result, for programs. The model never sees it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(default, deserialize_with = "crate::present")]
    pub value: Option<Json>,
    /// The file that holds the whole text, when `content` was cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub full_output_path: Option<String>,
}

/// A call has run. `Deny` withholds the result, `text` and `value` replace it, `context` follows it.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolResultHook {
    /// The session.
    pub session_id: String,
    /// The session's metadata.
    pub metadata: Metadata,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// The call.
    pub call_id: String,
    /// The tool.
    pub tool: String,
    /// Its arguments.
    pub input: Json,
    /// The result's text.
    pub text: String,
    /// Whether it failed.
    pub is_error: bool,
    /// The typed result.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(default, deserialize_with = "crate::present")]
    pub value: Option<Json>,
}

/// A tool as the model is told of it.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolSpec {
    /// Its name.
    pub name: String,
    /// What it does and when to use it.
    pub description: String,
    /// The JSON Schema of its arguments.
    pub input_schema: Json,
}

/// A call was allowed and is running.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolStarted {
    /// The session that it happened in.
    pub session_id: String,
    /// Its place in that session's log. Absent for events that are not stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
    /// For a subagent, the sessions above it, root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestry: Vec<Ancestor>,
    /// The call.
    pub call_id: String,
    /// The tool.
    pub tool: String,
    /// Its arguments.
    pub input: Json,
    /// Why it was allowed.
    pub reason: String,
}

/// A message in the session's tree.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TreeNode {
    /// The message's id.
    pub id: String,
    /// The message that it follows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_id: Option<String>,
    /// Its place in the log.
    pub seq: u64,
    /// Whether it is on the path that the model sees.
    pub active: bool,
    /// The message.
    pub message: Message,
}

/// Tokens and cost. The four counts never overlap.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// Input tokens that were neither read from the cache nor written to it.
    pub input_tokens: u64,
    /// Output tokens, reasoning included.
    pub output_tokens: u64,
    /// Input tokens read from the cache.
    pub cache_read_tokens: u64,
    /// Input tokens written to the cache.
    pub cache_write_tokens: u64,
    /// The cost in US dollars. Absent when any of it has no known price.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
}

/// A provider's request and stream format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Serialize, Deserialize)]
pub enum Wire {
    #[serde(rename = "anthropic")]
    Anthropic,
    #[serde(rename = "openai-chat")]
    OpenaiChat,
    #[serde(rename = "openai-responses")]
    OpenaiResponses,
    #[serde(rename = "gemini")]
    Gemini,
    #[serde(rename = "bedrock")]
    Bedrock,
}

impl fmt::Debug for McpServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("McpServer")
            .field("command", &self.command)
            .field("args", &self.args)
            .field("env", &"<secret>")
            .field("cwd", &self.cwd)
            .field("url", &self.url)
            .field("headers", &"<secret>")
            .field("type", &self.type_)
            .field("tier", &self.tier)
            .field("trust_read_only_hints", &self.trust_read_only_hints)
            .field("timeout", &self.timeout)
            .field("disabled", &self.disabled)
            .finish()
    }
}

impl fmt::Debug for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Route")
            .field("wire", &self.wire)
            .field("base_url", &self.base_url)
            .field("api_key_env", &self.api_key_env)
            .field("api_key", &self.api_key.as_ref().map(|_| "<secret>"))
            .field("headers", &"<secret>")
            .field("model", &self.model)
            .finish()
    }
}

impl fmt::Debug for TelemetryOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TelemetryOptions")
            .field("endpoint", &self.endpoint)
            .field("headers", &"<secret>")
            .field("service_name", &self.service_name)
            .field("content", &self.content)
            .finish()
    }
}

impl fmt::Debug for ClusterOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClusterOptions")
            .field("temporal", &self.temporal)
            .field("postgres", &"<secret>")
            .field("namespace", &self.namespace)
            .field("task_queue", &self.task_queue)
            .finish()
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("model", &self.model)
            .field("provider", &self.provider)
            .field("fallback_model", &self.fallback_model)
            .field("api_key", &self.api_key.as_ref().map(|_| "<secret>"))
            .field("base_url", &self.base_url)
            .field("headers", &self.headers.as_ref().map(|_| "<secret>"))
            .field("credentials", &self.credentials)
            .field("inherit_credentials", &self.inherit_credentials)
            .field("providers", &self.providers)
            .field("models", &self.models)
            .field("cwd", &self.cwd)
            .field("add_dirs", &self.add_dirs)
            .field("caller_dir", &self.caller_dir)
            .field("tools", &self.tools)
            .field("host_tools", &self.host_tools)
            .field("permission_mode", &self.permission_mode)
            .field("on_permission", &self.on_permission)
            .field("allow", &self.allow)
            .field("ask", &self.ask)
            .field("deny", &self.deny)
            .field("sandbox", &self.sandbox)
            .field("fetch_private", &self.fetch_private)
            .field("system_prompt", &self.system_prompt)
            .field("append_system_prompt", &self.append_system_prompt)
            .field("rules", &self.rules)
            .field("max_turns", &self.max_turns)
            .field("max_retries", &self.max_retries)
            .field("timeout", &self.timeout)
            .field("idle_timeout", &self.idle_timeout)
            .field("guard_timeout", &self.guard_timeout)
            .field("tool_timeout", &self.tool_timeout)
            .field("max_tokens", &self.max_tokens)
            .field("max_budget_usd", &self.max_budget_usd)
            .field("reasoning", &self.reasoning)
            .field("reasoning_budget", &self.reasoning_budget)
            .field("output_schema", &self.output_schema)
            .field("mcp_servers", &self.mcp_servers)
            .field("skills", &self.skills)
            .field("agents", &self.agents)
            .field("hooks", &self.hooks)
            .field("commands", &self.commands)
            .field("watchers", &self.watchers)
            .field("extensions", &self.extensions)
            .field("compaction", &self.compaction)
            .field("snapshots", &self.snapshots)
            .field("store", &self.store)
            .field("store_callback", &self.store_callback)
            .field("session_dir", &self.session_dir)
            .field("durability", &self.durability)
            .field("allow_missing", &self.allow_missing)
            .field("script", &self.script)
            .field("record", &self.record)
            .field("replay", &self.replay)
            .field("env", &self.env.as_ref().map(|_| "<secret>"))
            .field("telemetry", &self.telemetry)
            .field("traceparent", &self.traceparent)
            .field("metadata", &self.metadata)
            .field("config", &self.config)
            .field("isolated", &self.isolated)
            .field("copied_from", &self.copied_from.as_ref().map(|_| "<secret>"))
            .field("cluster", &self.cluster)
            .field("executable", &self.executable)
            .finish()
    }
}

impl fmt::Debug for LoginCompleteParams {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LoginCompleteParams")
            .field("options", &self.options)
            .field("challenge_id", &self.challenge_id)
            .field("value", &"<secret>")
            .finish()
    }
}

impl ErrorCode {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::ConfigError,
        Self::ProviderError,
        Self::MaxTurnsExceeded,
        Self::BudgetExceeded,
        Self::SessionBusy,
        Self::SessionNotFound,
        Self::RuntimeNotFound,
        Self::RuntimeExited,
        Self::StoreError,
        Self::OutputError,
        Self::HookDenied,
        Self::PlanRefused,
        Self::RollbackRefused,
        Self::LimitExceeded,
        Self::LoginError,
        Self::CallbackError,
        Self::Cancelled,
        Self::MethodNotFound,
        Self::InvalidRequest,
        Self::InternalError,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::ConfigError => "ConfigError",
            Self::ProviderError => "ProviderError",
            Self::MaxTurnsExceeded => "MaxTurnsExceeded",
            Self::BudgetExceeded => "BudgetExceeded",
            Self::SessionBusy => "SessionBusy",
            Self::SessionNotFound => "SessionNotFound",
            Self::RuntimeNotFound => "RuntimeNotFound",
            Self::RuntimeExited => "RuntimeExited",
            Self::StoreError => "StoreError",
            Self::OutputError => "OutputError",
            Self::HookDenied => "HookDenied",
            Self::PlanRefused => "PlanRefused",
            Self::RollbackRefused => "RollbackRefused",
            Self::LimitExceeded => "LimitExceeded",
            Self::LoginError => "LoginError",
            Self::CallbackError => "CallbackError",
            Self::Cancelled => "Cancelled",
            Self::MethodNotFound => "MethodNotFound",
            Self::InvalidRequest => "InvalidRequest",
            Self::InternalError => "InternalError",
        }
    }
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for ErrorCode {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl ProviderErrorKind {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::Auth,
        Self::Quota,
        Self::RateLimit,
        Self::ContextOverflow,
        Self::InvalidRequest,
        Self::NotFound,
        Self::Overloaded,
        Self::Server,
        Self::Network,
        Self::Timeout,
        Self::BadResponse,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Auth => "auth",
            Self::Quota => "quota",
            Self::RateLimit => "rate_limit",
            Self::ContextOverflow => "context_overflow",
            Self::InvalidRequest => "invalid_request",
            Self::NotFound => "not_found",
            Self::Overloaded => "overloaded",
            Self::Server => "server",
            Self::Network => "network",
            Self::Timeout => "timeout",
            Self::BadResponse => "bad_response",
        }
    }
}

impl fmt::Display for ProviderErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for ProviderErrorKind {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl Tier {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::Read,
        Self::Write,
        Self::Exec,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Exec => "exec",
        }
    }
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Tier {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl Role {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::User,
        Self::Assistant,
        Self::Tool,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Assistant => "assistant",
            Self::Tool => "tool",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Role {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl Finish {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::EndTurn,
        Self::ToolUse,
        Self::MaxTokens,
        Self::Refusal,
        Self::Pause,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::EndTurn => "end_turn",
            Self::ToolUse => "tool_use",
            Self::MaxTokens => "max_tokens",
            Self::Refusal => "refusal",
            Self::Pause => "pause",
        }
    }
}

impl fmt::Display for Finish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Finish {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl PermissionMode {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::Auto,
        Self::Ask,
        Self::Manual,
        Self::Plan,
        Self::Yolo,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Ask => "ask",
            Self::Manual => "manual",
            Self::Plan => "plan",
            Self::Yolo => "yolo",
        }
    }
}

impl fmt::Display for PermissionMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for PermissionMode {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl PermissionDefault {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::Allow,
        Self::Deny,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Deny => "deny",
        }
    }
}

impl fmt::Display for PermissionDefault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for PermissionDefault {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl Outcome {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::Allowed,
        Self::Denied,
        Self::Parked,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Allowed => "allowed",
            Self::Denied => "denied",
            Self::Parked => "parked",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Outcome {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl HookName {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::Prompt,
        Self::ModelRequest,
        Self::ToolCall,
        Self::ToolResult,
        Self::Compaction,
        Self::Stop,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Prompt => "prompt",
            Self::ModelRequest => "model_request",
            Self::ToolCall => "tool_call",
            Self::ToolResult => "tool_result",
            Self::Compaction => "compaction",
            Self::Stop => "stop",
        }
    }
}

impl fmt::Display for HookName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for HookName {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl CompactionTrigger {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::Manual,
        Self::Threshold,
        Self::Overflow,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Manual => "manual",
            Self::Threshold => "threshold",
            Self::Overflow => "overflow",
        }
    }
}

impl fmt::Display for CompactionTrigger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for CompactionTrigger {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl McpState {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::Connected,
        Self::Pending,
        Self::Failed,
        Self::Disabled,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Connected => "connected",
            Self::Pending => "pending",
            Self::Failed => "failed",
            Self::Disabled => "disabled",
        }
    }
}

impl fmt::Display for McpState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for McpState {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl Effort {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::None,
        Self::Minimal,
        Self::Low,
        Self::Medium,
        Self::High,
        Self::Xhigh,
        Self::Max,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Minimal => "minimal",
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Xhigh => "xhigh",
            Self::Max => "max",
        }
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Effort {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl StoreKind {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::File,
        Self::Memory,
        Self::Host,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Memory => "memory",
            Self::Host => "host",
        }
    }
}

impl fmt::Display for StoreKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for StoreKind {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl Durability {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::None,
        Self::Checkpoints,
        Self::Always,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Checkpoints => "checkpoints",
            Self::Always => "always",
        }
    }
}

impl fmt::Display for Durability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Durability {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl Wire {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::Anthropic,
        Self::OpenaiChat,
        Self::OpenaiResponses,
        Self::Gemini,
        Self::Bedrock,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Anthropic => "anthropic",
            Self::OpenaiChat => "openai-chat",
            Self::OpenaiResponses => "openai-responses",
            Self::Gemini => "gemini",
            Self::Bedrock => "bedrock",
        }
    }
}

impl fmt::Display for Wire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Wire {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl StopReason {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::Done,
        Self::Interrupted,
        Self::MaxTokens,
        Self::Refusal,
        Self::Parked,
        Self::MaxTurns,
        Self::Budget,
        Self::Error,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Interrupted => "interrupted",
            Self::MaxTokens => "max_tokens",
            Self::Refusal => "refusal",
            Self::Parked => "parked",
            Self::MaxTurns => "max_turns",
            Self::Budget => "budget",
            Self::Error => "error",
        }
    }
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for StopReason {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl Strategy {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::Enqueue,
        Self::Steer,
        Self::Reject,
        Self::Rollback,
        Self::Fork,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Enqueue => "enqueue",
            Self::Steer => "steer",
            Self::Reject => "reject",
            Self::Rollback => "rollback",
            Self::Fork => "fork",
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Strategy {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl SettingsSource {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::Agent,
        Self::Set,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Agent => "agent",
            Self::Set => "set",
        }
    }
}

impl fmt::Display for SettingsSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for SettingsSource {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl PlanState {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::Proposed,
        Self::Fetched,
        Self::Approved,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Proposed => "proposed",
            Self::Fetched => "fetched",
            Self::Approved => "approved",
        }
    }
}

impl fmt::Display for PlanState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for PlanState {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl ExportFormat {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::Markdown,
        Self::Md,
        Self::Html,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Markdown => "markdown",
            Self::Md => "md",
            Self::Html => "html",
        }
    }
}

impl fmt::Display for ExportFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for ExportFormat {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl LoginStatus {
    /// Every value.
    pub const ALL: &[Self] = &[
        Self::Available,
        Self::ComingSoon,
    ];

    /// Its name on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Available => "available",
            Self::ComingSoon => "coming_soon",
        }
    }
}

impl fmt::Display for LoginStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for LoginStatus {
    type Err = UnknownValue;

    fn from_str(text: &str) -> Result<Self, UnknownValue> {
        crate::parse(text, Self::ALL, Self::as_str)
    }
}

impl ErrorCode {
    /// Its JSON-RPC code.
    pub const fn code(self) -> i64 {
        match self {
            Self::ConfigError => -32001,
            Self::ProviderError => -32002,
            Self::MaxTurnsExceeded => -32003,
            Self::BudgetExceeded => -32004,
            Self::SessionBusy => -32005,
            Self::SessionNotFound => -32006,
            Self::RuntimeNotFound => -32007,
            Self::RuntimeExited => -32008,
            Self::StoreError => -32009,
            Self::OutputError => -32010,
            Self::HookDenied => -32011,
            Self::PlanRefused => -32012,
            Self::RollbackRefused => -32013,
            Self::LimitExceeded => -32014,
            Self::LoginError => -32015,
            Self::CallbackError => -32016,
            Self::Cancelled => -32800,
            Self::MethodNotFound => -32601,
            Self::InvalidRequest => -32602,
            Self::InternalError => -32603,
        }
    }
}

/// One part of a message.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
pub enum Block {
    /// See [`Text`].
    #[serde(rename = "text")]
    Text(Text),
    /// See [`Reasoning`].
    #[serde(rename = "reasoning")]
    Reasoning(Reasoning),
    /// See [`ToolCall`].
    #[serde(rename = "tool_call")]
    ToolCall(ToolCall),
    /// See [`ToolResult`].
    #[serde(rename = "tool_result")]
    ToolResult(ToolResult),
    /// See [`Image`].
    #[serde(rename = "image")]
    Image(Image),
    /// See [`Document`].
    #[serde(rename = "document")]
    Document(Document),
    /// See [`File`].
    #[serde(rename = "file")]
    File(File),
    /// See [`Opaque`].
    #[serde(rename = "opaque")]
    Opaque(Opaque),
}

impl Block {
    /// Its `type` on the wire.
    pub const fn type_name(&self) -> &'static str {
        match self {
            Self::Text(_) => "text",
            Self::Reasoning(_) => "reasoning",
            Self::ToolCall(_) => "tool_call",
            Self::ToolResult(_) => "tool_result",
            Self::Image(_) => "image",
            Self::Document(_) => "document",
            Self::File(_) => "file",
            Self::Opaque(_) => "opaque",
        }
    }
}

impl From<Text> for Block {
    fn from(member: Text) -> Self {
        Self::Text(member)
    }
}

impl From<Reasoning> for Block {
    fn from(member: Reasoning) -> Self {
        Self::Reasoning(member)
    }
}

impl From<ToolCall> for Block {
    fn from(member: ToolCall) -> Self {
        Self::ToolCall(member)
    }
}

impl From<ToolResult> for Block {
    fn from(member: ToolResult) -> Self {
        Self::ToolResult(member)
    }
}

impl From<Image> for Block {
    fn from(member: Image) -> Self {
        Self::Image(member)
    }
}

impl From<Document> for Block {
    fn from(member: Document) -> Self {
        Self::Document(member)
    }
}

impl From<File> for Block {
    fn from(member: File) -> Self {
        Self::File(member)
    }
}

impl From<Opaque> for Block {
    fn from(member: Opaque) -> Self {
        Self::Opaque(member)
    }
}

/// A guard's answer. SDKs let the first field be passed by position.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
pub enum Decision {
    /// See [`Allow`].
    #[serde(rename = "allow")]
    Allow(Allow),
    /// See [`Deny`].
    #[serde(rename = "deny")]
    Deny(Deny),
    /// See [`Ask`].
    #[serde(rename = "ask")]
    Ask(Ask),
    /// See [`Park`].
    #[serde(rename = "park")]
    Park(Park),
}

impl Decision {
    /// Its `type` on the wire.
    pub const fn type_name(&self) -> &'static str {
        match self {
            Self::Allow(_) => "allow",
            Self::Deny(_) => "deny",
            Self::Ask(_) => "ask",
            Self::Park(_) => "park",
        }
    }
}

impl From<Allow> for Decision {
    fn from(member: Allow) -> Self {
        Self::Allow(member)
    }
}

impl From<Deny> for Decision {
    fn from(member: Deny) -> Self {
        Self::Deny(member)
    }
}

impl From<Ask> for Decision {
    fn from(member: Ask) -> Self {
        Self::Ask(member)
    }
}

impl From<Park> for Decision {
    fn from(member: Park) -> Self {
        Self::Park(member)
    }
}

/// What a hook is asked about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
pub enum HookEvent {
    /// See [`PromptHook`].
    #[serde(rename = "prompt")]
    Prompt(PromptHook),
    /// See [`ModelRequestHook`].
    #[serde(rename = "model_request")]
    ModelRequest(ModelRequestHook),
    /// See [`ToolCallHook`].
    #[serde(rename = "tool_call")]
    ToolCall(ToolCallHook),
    /// See [`ToolResultHook`].
    #[serde(rename = "tool_result")]
    ToolResult(ToolResultHook),
    /// See [`CompactionHook`].
    #[serde(rename = "compaction")]
    Compaction(CompactionHook),
    /// See [`StopHook`].
    #[serde(rename = "stop")]
    Stop(StopHook),
}

impl HookEvent {
    /// Its `type` on the wire.
    pub const fn type_name(&self) -> &'static str {
        match self {
            Self::Prompt(_) => "prompt",
            Self::ModelRequest(_) => "model_request",
            Self::ToolCall(_) => "tool_call",
            Self::ToolResult(_) => "tool_result",
            Self::Compaction(_) => "compaction",
            Self::Stop(_) => "stop",
        }
    }

    /// The `session_id` of any member.
    pub fn session_id(&self) -> &String {
        match self {
            Self::Prompt(member) => &member.session_id,
            Self::ModelRequest(member) => &member.session_id,
            Self::ToolCall(member) => &member.session_id,
            Self::ToolResult(member) => &member.session_id,
            Self::Compaction(member) => &member.session_id,
            Self::Stop(member) => &member.session_id,
        }
    }

    /// The `session_id` of any member, to change it.
    pub fn session_id_mut(&mut self) -> &mut String {
        match self {
            Self::Prompt(member) => &mut member.session_id,
            Self::ModelRequest(member) => &mut member.session_id,
            Self::ToolCall(member) => &mut member.session_id,
            Self::ToolResult(member) => &mut member.session_id,
            Self::Compaction(member) => &mut member.session_id,
            Self::Stop(member) => &mut member.session_id,
        }
    }

    /// The `metadata` of any member.
    pub fn metadata(&self) -> &Metadata {
        match self {
            Self::Prompt(member) => &member.metadata,
            Self::ModelRequest(member) => &member.metadata,
            Self::ToolCall(member) => &member.metadata,
            Self::ToolResult(member) => &member.metadata,
            Self::Compaction(member) => &member.metadata,
            Self::Stop(member) => &member.metadata,
        }
    }

    /// The `metadata` of any member, to change it.
    pub fn metadata_mut(&mut self) -> &mut Metadata {
        match self {
            Self::Prompt(member) => &mut member.metadata,
            Self::ModelRequest(member) => &mut member.metadata,
            Self::ToolCall(member) => &mut member.metadata,
            Self::ToolResult(member) => &mut member.metadata,
            Self::Compaction(member) => &mut member.metadata,
            Self::Stop(member) => &mut member.metadata,
        }
    }

    /// The `ancestry` of any member.
    pub fn ancestry(&self) -> &Vec<Ancestor> {
        match self {
            Self::Prompt(member) => &member.ancestry,
            Self::ModelRequest(member) => &member.ancestry,
            Self::ToolCall(member) => &member.ancestry,
            Self::ToolResult(member) => &member.ancestry,
            Self::Compaction(member) => &member.ancestry,
            Self::Stop(member) => &member.ancestry,
        }
    }

    /// The `ancestry` of any member, to change it.
    pub fn ancestry_mut(&mut self) -> &mut Vec<Ancestor> {
        match self {
            Self::Prompt(member) => &mut member.ancestry,
            Self::ModelRequest(member) => &mut member.ancestry,
            Self::ToolCall(member) => &mut member.ancestry,
            Self::ToolResult(member) => &mut member.ancestry,
            Self::Compaction(member) => &mut member.ancestry,
            Self::Stop(member) => &mut member.ancestry,
        }
    }
}

impl From<PromptHook> for HookEvent {
    fn from(member: PromptHook) -> Self {
        Self::Prompt(member)
    }
}

impl From<ModelRequestHook> for HookEvent {
    fn from(member: ModelRequestHook) -> Self {
        Self::ModelRequest(member)
    }
}

impl From<ToolCallHook> for HookEvent {
    fn from(member: ToolCallHook) -> Self {
        Self::ToolCall(member)
    }
}

impl From<ToolResultHook> for HookEvent {
    fn from(member: ToolResultHook) -> Self {
        Self::ToolResult(member)
    }
}

impl From<CompactionHook> for HookEvent {
    fn from(member: CompactionHook) -> Self {
        Self::Compaction(member)
    }
}

impl From<StopHook> for HookEvent {
    fn from(member: StopHook) -> Self {
        Self::Stop(member)
    }
}

/// Something that happened in a session.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
pub enum Event {
    /// See [`PromptQueued`].
    #[serde(rename = "prompt_queued")]
    PromptQueued(PromptQueued),
    /// See [`RunStarted`].
    #[serde(rename = "run_started")]
    RunStarted(RunStarted),
    /// See [`ReplyStarted`].
    #[serde(rename = "reply_started")]
    ReplyStarted(ReplyStarted),
    /// See [`TextDelta`].
    #[serde(rename = "text_delta")]
    TextDelta(TextDelta),
    /// See [`ReasoningDelta`].
    #[serde(rename = "reasoning_delta")]
    ReasoningDelta(ReasoningDelta),
    /// See [`ToolInputDelta`].
    #[serde(rename = "tool_input_delta")]
    ToolInputDelta(ToolInputDelta),
    /// See [`Retrying`].
    #[serde(rename = "retrying")]
    Retrying(Retrying),
    /// See [`MessageAdded`].
    #[serde(rename = "message")]
    Message(MessageAdded),
    /// See [`ToolStarted`].
    #[serde(rename = "tool_started")]
    ToolStarted(ToolStarted),
    /// See [`ToolOutput`].
    #[serde(rename = "tool_output")]
    ToolOutput(ToolOutput),
    /// See [`ToolDenied`].
    #[serde(rename = "tool_denied")]
    ToolDenied(ToolDenied),
    /// See [`ToolParked`].
    #[serde(rename = "tool_parked")]
    ToolParked(ToolParked),
    /// See [`Compacted`].
    #[serde(rename = "compacted")]
    Compacted(Compacted),
    /// See [`RolledBack`].
    #[serde(rename = "rolled_back")]
    RolledBack(RolledBack),
    /// See [`Notice`].
    #[serde(rename = "notice")]
    Notice(Notice),
    /// See [`RunEnded`].
    #[serde(rename = "run_ended")]
    RunEnded(RunEnded),
}

impl Event {
    /// Its `type` on the wire.
    pub const fn type_name(&self) -> &'static str {
        match self {
            Self::PromptQueued(_) => "prompt_queued",
            Self::RunStarted(_) => "run_started",
            Self::ReplyStarted(_) => "reply_started",
            Self::TextDelta(_) => "text_delta",
            Self::ReasoningDelta(_) => "reasoning_delta",
            Self::ToolInputDelta(_) => "tool_input_delta",
            Self::Retrying(_) => "retrying",
            Self::Message(_) => "message",
            Self::ToolStarted(_) => "tool_started",
            Self::ToolOutput(_) => "tool_output",
            Self::ToolDenied(_) => "tool_denied",
            Self::ToolParked(_) => "tool_parked",
            Self::Compacted(_) => "compacted",
            Self::RolledBack(_) => "rolled_back",
            Self::Notice(_) => "notice",
            Self::RunEnded(_) => "run_ended",
        }
    }

    /// The `session_id` of any member.
    pub fn session_id(&self) -> &String {
        match self {
            Self::PromptQueued(member) => &member.session_id,
            Self::RunStarted(member) => &member.session_id,
            Self::ReplyStarted(member) => &member.session_id,
            Self::TextDelta(member) => &member.session_id,
            Self::ReasoningDelta(member) => &member.session_id,
            Self::ToolInputDelta(member) => &member.session_id,
            Self::Retrying(member) => &member.session_id,
            Self::Message(member) => &member.session_id,
            Self::ToolStarted(member) => &member.session_id,
            Self::ToolOutput(member) => &member.session_id,
            Self::ToolDenied(member) => &member.session_id,
            Self::ToolParked(member) => &member.session_id,
            Self::Compacted(member) => &member.session_id,
            Self::RolledBack(member) => &member.session_id,
            Self::Notice(member) => &member.session_id,
            Self::RunEnded(member) => &member.session_id,
        }
    }

    /// The `session_id` of any member, to change it.
    pub fn session_id_mut(&mut self) -> &mut String {
        match self {
            Self::PromptQueued(member) => &mut member.session_id,
            Self::RunStarted(member) => &mut member.session_id,
            Self::ReplyStarted(member) => &mut member.session_id,
            Self::TextDelta(member) => &mut member.session_id,
            Self::ReasoningDelta(member) => &mut member.session_id,
            Self::ToolInputDelta(member) => &mut member.session_id,
            Self::Retrying(member) => &mut member.session_id,
            Self::Message(member) => &mut member.session_id,
            Self::ToolStarted(member) => &mut member.session_id,
            Self::ToolOutput(member) => &mut member.session_id,
            Self::ToolDenied(member) => &mut member.session_id,
            Self::ToolParked(member) => &mut member.session_id,
            Self::Compacted(member) => &mut member.session_id,
            Self::RolledBack(member) => &mut member.session_id,
            Self::Notice(member) => &mut member.session_id,
            Self::RunEnded(member) => &mut member.session_id,
        }
    }

    /// The `seq` of any member.
    pub fn seq(&self) -> &Option<u64> {
        match self {
            Self::PromptQueued(member) => &member.seq,
            Self::RunStarted(member) => &member.seq,
            Self::ReplyStarted(member) => &member.seq,
            Self::TextDelta(member) => &member.seq,
            Self::ReasoningDelta(member) => &member.seq,
            Self::ToolInputDelta(member) => &member.seq,
            Self::Retrying(member) => &member.seq,
            Self::Message(member) => &member.seq,
            Self::ToolStarted(member) => &member.seq,
            Self::ToolOutput(member) => &member.seq,
            Self::ToolDenied(member) => &member.seq,
            Self::ToolParked(member) => &member.seq,
            Self::Compacted(member) => &member.seq,
            Self::RolledBack(member) => &member.seq,
            Self::Notice(member) => &member.seq,
            Self::RunEnded(member) => &member.seq,
        }
    }

    /// The `seq` of any member, to change it.
    pub fn seq_mut(&mut self) -> &mut Option<u64> {
        match self {
            Self::PromptQueued(member) => &mut member.seq,
            Self::RunStarted(member) => &mut member.seq,
            Self::ReplyStarted(member) => &mut member.seq,
            Self::TextDelta(member) => &mut member.seq,
            Self::ReasoningDelta(member) => &mut member.seq,
            Self::ToolInputDelta(member) => &mut member.seq,
            Self::Retrying(member) => &mut member.seq,
            Self::Message(member) => &mut member.seq,
            Self::ToolStarted(member) => &mut member.seq,
            Self::ToolOutput(member) => &mut member.seq,
            Self::ToolDenied(member) => &mut member.seq,
            Self::ToolParked(member) => &mut member.seq,
            Self::Compacted(member) => &mut member.seq,
            Self::RolledBack(member) => &mut member.seq,
            Self::Notice(member) => &mut member.seq,
            Self::RunEnded(member) => &mut member.seq,
        }
    }

    /// The `ancestry` of any member.
    pub fn ancestry(&self) -> &Vec<Ancestor> {
        match self {
            Self::PromptQueued(member) => &member.ancestry,
            Self::RunStarted(member) => &member.ancestry,
            Self::ReplyStarted(member) => &member.ancestry,
            Self::TextDelta(member) => &member.ancestry,
            Self::ReasoningDelta(member) => &member.ancestry,
            Self::ToolInputDelta(member) => &member.ancestry,
            Self::Retrying(member) => &member.ancestry,
            Self::Message(member) => &member.ancestry,
            Self::ToolStarted(member) => &member.ancestry,
            Self::ToolOutput(member) => &member.ancestry,
            Self::ToolDenied(member) => &member.ancestry,
            Self::ToolParked(member) => &member.ancestry,
            Self::Compacted(member) => &member.ancestry,
            Self::RolledBack(member) => &member.ancestry,
            Self::Notice(member) => &member.ancestry,
            Self::RunEnded(member) => &member.ancestry,
        }
    }

    /// The `ancestry` of any member, to change it.
    pub fn ancestry_mut(&mut self) -> &mut Vec<Ancestor> {
        match self {
            Self::PromptQueued(member) => &mut member.ancestry,
            Self::RunStarted(member) => &mut member.ancestry,
            Self::ReplyStarted(member) => &mut member.ancestry,
            Self::TextDelta(member) => &mut member.ancestry,
            Self::ReasoningDelta(member) => &mut member.ancestry,
            Self::ToolInputDelta(member) => &mut member.ancestry,
            Self::Retrying(member) => &mut member.ancestry,
            Self::Message(member) => &mut member.ancestry,
            Self::ToolStarted(member) => &mut member.ancestry,
            Self::ToolOutput(member) => &mut member.ancestry,
            Self::ToolDenied(member) => &mut member.ancestry,
            Self::ToolParked(member) => &mut member.ancestry,
            Self::Compacted(member) => &mut member.ancestry,
            Self::RolledBack(member) => &mut member.ancestry,
            Self::Notice(member) => &mut member.ancestry,
            Self::RunEnded(member) => &mut member.ancestry,
        }
    }
}

impl From<PromptQueued> for Event {
    fn from(member: PromptQueued) -> Self {
        Self::PromptQueued(member)
    }
}

impl From<RunStarted> for Event {
    fn from(member: RunStarted) -> Self {
        Self::RunStarted(member)
    }
}

impl From<ReplyStarted> for Event {
    fn from(member: ReplyStarted) -> Self {
        Self::ReplyStarted(member)
    }
}

impl From<TextDelta> for Event {
    fn from(member: TextDelta) -> Self {
        Self::TextDelta(member)
    }
}

impl From<ReasoningDelta> for Event {
    fn from(member: ReasoningDelta) -> Self {
        Self::ReasoningDelta(member)
    }
}

impl From<ToolInputDelta> for Event {
    fn from(member: ToolInputDelta) -> Self {
        Self::ToolInputDelta(member)
    }
}

impl From<Retrying> for Event {
    fn from(member: Retrying) -> Self {
        Self::Retrying(member)
    }
}

impl From<MessageAdded> for Event {
    fn from(member: MessageAdded) -> Self {
        Self::Message(member)
    }
}

impl From<ToolStarted> for Event {
    fn from(member: ToolStarted) -> Self {
        Self::ToolStarted(member)
    }
}

impl From<ToolOutput> for Event {
    fn from(member: ToolOutput) -> Self {
        Self::ToolOutput(member)
    }
}

impl From<ToolDenied> for Event {
    fn from(member: ToolDenied) -> Self {
        Self::ToolDenied(member)
    }
}

impl From<ToolParked> for Event {
    fn from(member: ToolParked) -> Self {
        Self::ToolParked(member)
    }
}

impl From<Compacted> for Event {
    fn from(member: Compacted) -> Self {
        Self::Compacted(member)
    }
}

impl From<RolledBack> for Event {
    fn from(member: RolledBack) -> Self {
        Self::RolledBack(member)
    }
}

impl From<Notice> for Event {
    fn from(member: Notice) -> Self {
        Self::Notice(member)
    }
}

impl From<RunEnded> for Event {
    fn from(member: RunEnded) -> Self {
        Self::RunEnded(member)
    }
}

/// What a log entry records.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
pub enum EntryBody {
    /// See [`SettingsEntry`].
    #[serde(rename = "settings")]
    Settings(Box<SettingsEntry>),
    /// See [`SetupEntry`].
    #[serde(rename = "setup")]
    Setup(SetupEntry),
    /// See [`PromptEntry`].
    #[serde(rename = "prompt")]
    Prompt(Box<PromptEntry>),
    /// See [`RunStartedEntry`].
    #[serde(rename = "run_started")]
    RunStarted(RunStartedEntry),
    /// See [`MessageEntry`].
    #[serde(rename = "message")]
    Message(MessageEntry),
    /// See [`DecisionEntry`].
    #[serde(rename = "decision")]
    Decision(DecisionEntry),
    /// See [`ResolvedEntry`].
    #[serde(rename = "resolved")]
    Resolved(ResolvedEntry),
    /// See [`FilesEntry`].
    #[serde(rename = "files")]
    Files(FilesEntry),
    /// See [`SpentEntry`].
    #[serde(rename = "spent")]
    Spent(SpentEntry),
    /// See [`CompactionEntry`].
    #[serde(rename = "compaction")]
    Compaction(CompactionEntry),
    /// See [`RollbackEntry`].
    #[serde(rename = "rollback")]
    Rollback(RollbackEntry),
    /// See [`ForkedEntry`].
    #[serde(rename = "forked")]
    Forked(ForkedEntry),
    /// See [`PlanEntry`].
    #[serde(rename = "plan")]
    Plan(PlanEntry),
    /// See [`RunEndedEntry`].
    #[serde(rename = "run_ended")]
    RunEnded(RunEndedEntry),
}

impl EntryBody {
    /// Its `type` on the wire.
    pub const fn type_name(&self) -> &'static str {
        match self {
            Self::Settings(_) => "settings",
            Self::Setup(_) => "setup",
            Self::Prompt(_) => "prompt",
            Self::RunStarted(_) => "run_started",
            Self::Message(_) => "message",
            Self::Decision(_) => "decision",
            Self::Resolved(_) => "resolved",
            Self::Files(_) => "files",
            Self::Spent(_) => "spent",
            Self::Compaction(_) => "compaction",
            Self::Rollback(_) => "rollback",
            Self::Forked(_) => "forked",
            Self::Plan(_) => "plan",
            Self::RunEnded(_) => "run_ended",
        }
    }
}

impl From<SettingsEntry> for EntryBody {
    fn from(member: SettingsEntry) -> Self {
        Self::Settings(member.into())
    }
}

impl From<SetupEntry> for EntryBody {
    fn from(member: SetupEntry) -> Self {
        Self::Setup(member)
    }
}

impl From<PromptEntry> for EntryBody {
    fn from(member: PromptEntry) -> Self {
        Self::Prompt(member.into())
    }
}

impl From<RunStartedEntry> for EntryBody {
    fn from(member: RunStartedEntry) -> Self {
        Self::RunStarted(member)
    }
}

impl From<MessageEntry> for EntryBody {
    fn from(member: MessageEntry) -> Self {
        Self::Message(member)
    }
}

impl From<DecisionEntry> for EntryBody {
    fn from(member: DecisionEntry) -> Self {
        Self::Decision(member)
    }
}

impl From<ResolvedEntry> for EntryBody {
    fn from(member: ResolvedEntry) -> Self {
        Self::Resolved(member)
    }
}

impl From<FilesEntry> for EntryBody {
    fn from(member: FilesEntry) -> Self {
        Self::Files(member)
    }
}

impl From<SpentEntry> for EntryBody {
    fn from(member: SpentEntry) -> Self {
        Self::Spent(member)
    }
}

impl From<CompactionEntry> for EntryBody {
    fn from(member: CompactionEntry) -> Self {
        Self::Compaction(member)
    }
}

impl From<RollbackEntry> for EntryBody {
    fn from(member: RollbackEntry) -> Self {
        Self::Rollback(member)
    }
}

impl From<ForkedEntry> for EntryBody {
    fn from(member: ForkedEntry) -> Self {
        Self::Forked(member)
    }
}

impl From<PlanEntry> for EntryBody {
    fn from(member: PlanEntry) -> Self {
        Self::Plan(member)
    }
}

impl From<RunEndedEntry> for EntryBody {
    fn from(member: RunEndedEntry) -> Self {
        Self::RunEnded(member)
    }
}
