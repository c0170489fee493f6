// Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.
// Every type of the protocol, as programs see it: names in camelCase and durations in milliseconds.

import type { NativeOptions } from "../options.js";

/** The version of the protocol. */
export const PROTOCOL_VERSION = 1;

/** The settings that can also be given to one call. */
export interface CallOptions<Output = unknown> {
  /** A model id, which finds its provider, or `provider/id`. */
  model?: string | undefined;
  /** The route. Alone, it picks that provider's recommended model; with `model`, that id is sent as written. */
  provider?: string | undefined;
  /** The model to use for the rest of a run once the first is missing, overloaded or out of retries. */
  fallbackModel?: string | undefined;
  /** The key. Default: the provider's usual variables, then the credential store. It never follows a change of provider. */
  apiKey?: string | undefined;
  /** The provider's address, as in that vendor's own SDK. It never follows a change of provider. */
  baseUrl?: string | undefined;
  /** More headers for model requests. They never follow a change of provider. */
  headers?: StringMap | undefined;
  /** More folders that count as the workspace. */
  addDirs?: Strings | undefined;
  /** Built-in tools by name, and your own. Default: all the built-in ones. */
  tools?: NativeOptions<Output>["tools"] | undefined;
  /** What runs without approval. Default: `auto`. */
  permissionMode?: PermissionMode | undefined;
  /** Asked about every call that is not a plain read and not refused outright. */
  onPermission?: NativeOptions<Output>["onPermission"] | undefined;
  /** Rules, such as `bash(npm test *)`, for calls that may run without approval. */
  allow?: Strings | undefined;
  /** Rules for calls that always need approval. */
  ask?: Strings | undefined;
  /** Rules for calls that never run. */
  deny?: Strings | undefined;
  /** More paths, and the network, for commands. */
  sandbox?: SandboxOptions | undefined;
  /** Private hosts or addresses that `fetch` may reach. */
  fetchPrivate?: Strings | undefined;
  /** Replaces the built-in system prompt. */
  systemPrompt?: string | undefined;
  /** Added to the end of the system prompt. */
  appendSystemPrompt?: string | undefined;
  /** Read AGENTS.md and CLAUDE.md in the workspace. Default: true. */
  rules?: boolean | undefined;
  /** The most model requests in a run. Default: 40. */
  maxTurns?: number | undefined;
  /** The most retries of one request. Default: 3. */
  maxRetries?: number | undefined;
  /** The limit for one model request. Default: 600 s. In milliseconds. */
  timeoutMs?: number | undefined;
  /** How long a model's stream may be silent. Default: 300 s. In milliseconds. */
  idleTimeoutMs?: number | undefined;
  /** How long a hook or `on_permission` may take before it counts as a denial. Default: 60 s. In milliseconds. */
  guardTimeoutMs?: number | undefined;
  /** The limit for one call to your own or an MCP tool. Default: 600 s. In milliseconds. */
  toolTimeoutMs?: number | undefined;
  /** The most output tokens of one request, for subagents too. Default: the model's limit, up to 32,000. */
  maxTokens?: number | undefined;
  /** The most that a run may cost, with its subagents. It is passed by at most the requests in flight. */
  maxBudgetUsd?: number | undefined;
  /** How hard the model should think. Default: the provider's. */
  reasoning?: Effort | undefined;
  /** Thinking tokens, for models that take a budget. Default: follows from `reasoning`. */
  reasoningBudget?: number | undefined;
  /** A JSON Schema or a type. The run gives a checked `output`, or fails. */
  outputSchema?: NativeOptions<Output>["outputSchema"] | undefined;
  /** MCP servers by name. Their tools are `mcp__name__tool`. */
  mcpServers?: McpServers | undefined;
  /** Skills by name or path. Default: none. */
  skills?: Strings | undefined;
  /** Subagent definitions by name. */
  agents?: AgentDefinitions | undefined;
  /** Callbacks by event name. */
  hooks?: NativeOptions<Output>["hooks"] | undefined;
  /** When and how history is summarised. */
  compaction?: CompactionOptions | undefined;
  /** Record what tools change, so that `rollback` can put files back. Default: true. */
  snapshots?: boolean | undefined;
  /** When the log is synced. Default: `checkpoints`. */
  durability?: Durability | undefined;
  /** Continue a stored session without a guard or tool that it had. Default: false. */
  allowMissing?: boolean | undefined;
  /** Replies to use in place of a model, for tests. */
  script?: NativeOptions<Output>["script"] | undefined;
  /** A file to which real exchanges are written, without keys. */
  record?: string | undefined;
  /** A recorded file to answer from, with no network. */
  replay?: string | undefined;
  /** Added to the session's environment, which every command sees. */
  env?: StringMap | undefined;
  /** Send OpenTelemetry spans. Default: none are sent. */
  telemetry?: TelemetryOptions | undefined;
  /** The W3C trace context under which a run's spans go. Default: the variable `TRACEPARENT`. */
  traceparent?: string | undefined;
}

/** The settings of an agent. */
export interface Options<Output = unknown> extends CallOptions<Output> {
  /** The credential store's path. */
  credentials?: string | undefined;
  /** Keep using the caller's credential store when `env` changes `HOME`. Default: true. */
  inheritCredentials?: boolean | undefined;
  /** Your own routes. */
  providers?: Routes | undefined;
  /** More entries for the model catalogue. */
  models?: ModelInfos | undefined;
  /** The workspace. Default: the stored session's, else the current directory. */
  cwd?: string | undefined;
  /** `register(api)` functions, or their files. */
  extensions?: NativeOptions<Output>["extensions"] | undefined;
  /** `file`, `memory` or your own store. Default: `file`. */
  store?: NativeOptions<Output>["store"] | undefined;
  /** The file store's folder. Default: `snaffle/sessions` in the user's state directory. */
  sessionDir?: string | undefined;
  /** Your own keys and values, stored on a new session. */
  metadata?: Metadata | undefined;
  /** A config file to trust, or false for no config, credentials or rules from the machine. */
  config?: NativeOptions<Output>["config"] | undefined;
  /** Run the sessions on workers, through the `snaffle-cluster` binary. */
  cluster?: ClusterOptions | undefined;
  /** The binary. Default: `SNAFFLE_BIN`, the package's own copy, then `PATH`. */
  executable?: string | undefined;
}

/** Any JSON value. */
export type Json = unknown;

/** A list of strings, for fields where absent differs from empty. */
export type Strings = string[];

/** Strings by name. */
export type StringMap = Record<string, string>;

/** The program's own keys and values. */
export type Metadata = Record<string, unknown>;

/** A conversation. */
export type Messages = Message[];

/** Tools that run in the client. */
export type HostTools = HostTool[];

/** Hooks, in the order in which they are asked. */
export type Hooks = Hook[];

/** Commands. */
export type Commands = Command[];

/** Extensions. */
export type Extensions = Extension[];

/** Subscription ids. */
export type Watchers = number[];

/** Options, lowest first. */
export type OptionLayers = Options[];

/** MCP servers by name. */
export type McpServers = Record<string, McpServer>;

/** Subagent definitions by name. */
export type AgentDefinitions = Record<string, AgentDefinition>;

/** Replies, used in order by all the sessions of an agent. */
export type Script = ScriptReply[];

/** Providers by name. */
export type Routes = Record<string, Route>;

/** Catalogue entries. */
export type ModelInfos = ModelInfo[];

/** The class of an error. */
export type ErrorCode =
  | "ConfigError"
  | "ProviderError"
  | "MaxTurnsExceeded"
  | "BudgetExceeded"
  | "SessionBusy"
  | "SessionNotFound"
  | "RuntimeNotFound"
  | "RuntimeExited"
  | "StoreError"
  | "OutputError"
  | "HookDenied"
  | "PlanRefused"
  | "RollbackRefused"
  | "LimitExceeded"
  | "LoginError"
  | "CallbackError"
  | "Cancelled"
  | "MethodNotFound"
  | "InvalidRequest"
  | "InternalError"
  | (string & {});

/** How a model request failed. */
export type ProviderErrorKind =
  | "auth"
  | "quota"
  | "rate_limit"
  | "context_overflow"
  | "invalid_request"
  | "not_found"
  | "overloaded"
  | "server"
  | "network"
  | "timeout"
  | "bad_response"
  | (string & {});

/** What a tool can do: only look, change things, or run anything. */
export type Tier =
  | "read"
  | "write"
  | "exec";

/** Who a message is from. */
export type Role =
  | "user"
  | "assistant"
  | "tool";

/** Why the model ended one reply. `pause` asks for the turn to be sent back so that it can go on. */
export type Finish =
  | "end_turn"
  | "tool_use"
  | "max_tokens"
  | "refusal"
  | "pause"
  | (string & {});

/** A preset of the policy. `manual` is another name for `ask`. */
export type PermissionMode =
  | "auto"
  | "ask"
  | "manual"
  | "plan"
  | "yolo";

/** What happens to a call unless the program says otherwise. */
export type PermissionDefault =
  | "allow"
  | "deny";

/** What was decided about a call. */
export type Outcome =
  | "allowed"
  | "denied"
  | "parked";

/** An event whose answer counts. */
export type HookName =
  | "prompt"
  | "model_request"
  | "tool_call"
  | "tool_result"
  | "compaction"
  | "stop";

/** What started a compaction: `compact()`, a nearly full window, or an overflow error. */
export type CompactionTrigger =
  | "manual"
  | "threshold"
  | "overflow"
  | (string & {});

/** The state of a connection to an MCP server. */
export type McpState =
  | "connected"
  | "pending"
  | "failed"
  | "disabled"
  | (string & {});

/** How hard the model should think. Each model gets the nearest level that it accepts. */
export type Effort =
  | "none"
  | "minimal"
  | "low"
  | "medium"
  | "high"
  | "xhigh"
  | "max";

/** Where sessions are kept. `host` is a store in the client. */
export type StoreKind =
  | "file"
  | "memory"
  | "host";

/**
 * When the log is synced to disk: never; at a receipt, before a write or exec tool and at the end of a run; or at every
 * append.
 */
export type Durability =
  | "none"
  | "checkpoints"
  | "always";

/** A provider's request and stream format. */
export type Wire =
  | "anthropic"
  | "openai-chat"
  | "openai-responses"
  | "gemini"
  | "bedrock";

/** Why a run ended. SDKs raise the run's `error` for `max_turns`, `budget` and `error`. */
export type StopReason =
  | "done"
  | "interrupted"
  | "max_tokens"
  | "refusal"
  | "parked"
  | "max_turns"
  | "budget"
  | "error"
  | (string & {});

/**
 * What a prompt does while a run is active: wait its turn, join at the next tool boundary, fail with `SessionBusy`,
 * abandon the run and start from before it, or run beside it in a new session.
 */
export type Strategy =
  | "enqueue"
  | "steer"
  | "reject"
  | "rollback"
  | "fork";

/** Where stored options came from: the agent's options, or a call such as `set_model`. */
export type SettingsSource =
  | "agent"
  | "set";

/** How far a plan has come. */
export type PlanState =
  | "proposed"
  | "fetched"
  | "approved";

/** Markdown, or one self-contained HTML page. `md` is another name for `markdown`. */
export type ExportFormat =
  | "markdown"
  | "md"
  | "html";

/** Whether a login can be used. */
export type LoginStatus =
  | "available"
  | "coming_soon"
  | (string & {});

/** One part of a message. */
export type Block =
  | Text
  | Reasoning
  | ToolCall
  | ToolResult
  | Image
  | Document
  | File
  | Opaque
  | UnknownBlock;

/** A member of `Block` that is newer than this SDK. */
export interface UnknownBlock {
  type: "unknown";
  /** The JSON that came, with its own `type`. */
  raw: { type: string } & Record<string, unknown>;
}

/** A guard's answer. SDKs let the first field be passed by position. */
export type Decision =
  | Allow
  | Deny
  | Ask
  | Park;

/** What a hook is asked about. */
export type HookEvent =
  | PromptHook
  | ModelRequestHook
  | ToolCallHook
  | ToolResultHook
  | CompactionHook
  | StopHook
  | UnknownHookEvent;

/** A member of `HookEvent` that is newer than this SDK. */
export interface UnknownHookEvent {
  type: "unknown";
  /** The JSON that came, with its own `type`. */
  raw: { type: string } & Record<string, unknown>;
  /** The session. */
  sessionId: string;
  /** The session's metadata. */
  metadata: Metadata;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
}

/** Something that happened in a session. */
export type Event =
  | PromptQueued
  | RunStarted
  | ReplyStarted
  | TextDelta
  | ReasoningDelta
  | ToolInputDelta
  | Retrying
  | MessageAdded
  | ToolStarted
  | ToolOutput
  | ToolDenied
  | ToolParked
  | Compacted
  | RolledBack
  | Notice
  | RunEnded
  | UnknownEvent;

/** A member of `Event` that is newer than this SDK. */
export interface UnknownEvent {
  type: "unknown";
  /** The JSON that came, with its own `type`. */
  raw: { type: string } & Record<string, unknown>;
  /** The session that it happened in. */
  sessionId: string;
  /** Its place in that session's log. Absent for events that are not stored. */
  seq?: number | undefined;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
}

/** What a log entry records. */
export type EntryBody =
  | SettingsEntry
  | SetupEntry
  | PromptEntry
  | RunStartedEntry
  | MessageEntry
  | DecisionEntry
  | ResolvedEntry
  | FilesEntry
  | SpentEntry
  | CompactionEntry
  | RollbackEntry
  | ForkedEntry
  | PlanEntry
  | RunEndedEntry;

/** Nothing to report. */
export interface Empty {
}

/** An error. It is the `data` of a JSON-RPC error, and the `error` of a failed run. */
export interface ErrorInfo {
  /** Its class. */
  code: ErrorCode;
  /** The cause and, where there is one, the fix. */
  message: string;
  /** For a `ProviderError`, how the request failed. */
  kind?: ProviderErrorKind | undefined;
  /** For a `ProviderError`, the HTTP status. */
  status?: number | undefined;
  /** For a `ProviderError`, how long the service asked us to wait. In milliseconds. */
  retryAfterMs?: number | undefined;
}

/** Text. */
export interface Text {
  type: "text";
  /** The text. */
  text: string;
  /** Provider data that must go back unchanged, to the provider and model that made it. */
  opaque?: unknown | undefined;
}

/** The model's reasoning. The text is empty when the provider hides it. */
export interface Reasoning {
  type: "reasoning";
  /** The readable part. */
  text: string;
  /** Provider data that must go back unchanged, to the provider and model that made it. */
  opaque?: unknown | undefined;
}

/** The model asks for a tool to be run. */
export interface ToolCall {
  type: "tool_call";
  /** Unique in the session. */
  id: string;
  /** The tool. */
  name: string;
  /** Its arguments: an object. */
  input: Record<string, unknown>;
  /** Set when the arguments were cut off or are not a JSON object. Such a call never runs, and `input` is empty. */
  rawInput?: string | undefined;
  /** Provider data that must go back unchanged, to the provider and model that made it. */
  opaque?: unknown | undefined;
}

/** What a tool call gave. */
export interface ToolResult {
  type: "tool_result";
  /** The call that this answers. */
  callId: string;
  /** The tool. */
  name: string;
  /** What the model sees: text, images and documents. */
  content: Block[];
  /** Whether the call failed or was denied. */
  isError: boolean;
  /** The typed result, for programs. The model never sees it. */
  value?: unknown | undefined;
  /** The file that holds the whole text, when `content` was cut. */
  fullOutputPath?: string | undefined;
}

/** An image. */
export interface Image {
  type: "image";
  /** `image/png`, `image/jpeg`, `image/gif` or `image/webp`. */
  mediaType: string;
  /** The bytes, in base64. */
  data: string;
}

/** A PDF. */
export interface Document {
  type: "document";
  /** `application/pdf`. */
  mediaType: string;
  /** The bytes, in base64. */
  data: string;
  /** Its file name. */
  name?: string | undefined;
}

/** In a prompt, a file for the runtime to read. It is stored as text, an image or a document. */
export interface File {
  type: "file";
  /** Absolute, or relative to the workspace. */
  path: string;
}

/** A block that only its provider understands, such as a server-side tool call. */
export interface Opaque {
  type: "opaque";
  /** The block as the provider sent it. */
  data: unknown;
}

/** Tokens and cost. The four counts never overlap. */
export interface Usage {
  /** Input tokens that were neither read from the cache nor written to it. */
  inputTokens: number;
  /** Output tokens, reasoning included. */
  outputTokens: number;
  /** Input tokens read from the cache. */
  cacheReadTokens: number;
  /** Input tokens written to the cache. */
  cacheWriteTokens: number;
  /** The cost in US dollars. Absent when any of it has no known price. */
  costUsd?: number | undefined;
}

/** What a session has used, with its subagents and summaries. */
export interface SessionUsage {
  /** Input tokens that were neither read from the cache nor written to it. */
  inputTokens: number;
  /** Output tokens, reasoning included. */
  outputTokens: number;
  /** Input tokens read from the cache. */
  cacheReadTokens: number;
  /** Input tokens written to the cache. */
  cacheWriteTokens: number;
  /** The cost in US dollars. Absent when any of it has no known price. */
  costUsd?: number | undefined;
  /** The same, by `provider/id`. */
  byModel: Record<string, Usage>;
  /** An estimate of the next request's input. */
  contextTokens: number;
}

/**
 * One message of a conversation. A `tool` message holds one `ToolResult`. SDKs add `text`: its text blocks, or its
 * result's, joined.
 */
export interface Message {
  /** Unique in the session. */
  id: string;
  /** Who it is from. */
  role: Role;
  /** Its blocks, in order. */
  content: Block[];
  /** True for a user message that the runtime or a hook wrote. */
  synthetic?: boolean | undefined;
  /** For a reply, the route that it came by. */
  provider?: string | undefined;
  /** For a reply, the model id that was asked for. */
  model?: string | undefined;
  /** For a reply, why it ended. */
  finish?: Finish | undefined;
  /** For a reply, what its request used. */
  usage?: Usage | undefined;
  /** Its text blocks, or its result's, joined. */
  readonly text: string;
}

/** A tool as the model is told of it. */
export interface ToolSpec {
  /** Its name. */
  name: string;
  /** What it does and when to use it. */
  description: string;
  /** The JSON Schema of its arguments. */
  inputSchema: unknown;
}

/** A session above a subagent. */
export interface Ancestor {
  /** That session. */
  sessionId: string;
  /** Its `task` call that leads to the subagent. */
  callId: string;
  /** The name of the subagent definition that the call used. */
  agent: string;
}

/** A call that is not a plain read, put to `on_permission` or parked. */
export interface PermissionRequest {
  /** The call's id; pass it to `resolve`. */
  id: string;
  /** The session that made the call. */
  sessionId: string;
  /** The tool. */
  tool: string;
  /** Its arguments. */
  input: Record<string, unknown>;
  /** The tool's tier. */
  tier: Tier;
  /** Whether it is a command that deletes or overwrites in bulk or for good. */
  destructive: boolean;
  /** What the policy would do. */
  default: PermissionDefault;
  /** Why. */
  reason: string;
  /** The session's metadata. */
  metadata: Metadata;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
}

/** Run the call. Boundaries and deny rules still hold. */
export interface Allow {
  type: "allow";
  /** Arguments to use in place of the model's. They are judged again. */
  input?: Record<string, unknown> | undefined;
}

/** Do not run the call, or veto the prompt or request. */
export interface Deny {
  type: "deny";
  /** What the model is told. */
  reason?: string | undefined;
  /** Also end the run. */
  interrupt?: boolean | undefined;
}

/** From a hook: deny by default, and leave it to `on_permission`. */
export interface Ask {
  type: "ask";
  /** Shown to `on_permission`. */
  reason?: string | undefined;
}

/** End the run as `parked`, until `resolve` is called from any process. */
export interface Park {
  type: "park";
}

/** A call that was not allowed to run. */
export interface Denial {
  /** The call. */
  callId: string;
  /** The tool. */
  tool: string;
  /** Its arguments. */
  input: Record<string, unknown>;
  /** Why. */
  reason: string;
}

/** A prompt is about to join the conversation. `Deny` drops it, `text` replaces its text, `context` follows it. */
export interface PromptHook {
  type: "prompt";
  /** The session. */
  sessionId: string;
  /** The session's metadata. */
  metadata: Metadata;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** Its text. */
  text: string;
  /** All its blocks. */
  content: Block[];
}

/**
 * A request is about to be sent. `Deny` ends the run, `context` is added to the conversation, and `system` and
 * `messages` replace those of this request alone.
 */
export interface ModelRequestHook {
  type: "model_request";
  /** The session. */
  sessionId: string;
  /** The session's metadata. */
  metadata: Metadata;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** The model, as `provider/id`. */
  model: string;
  /** The system prompt. */
  system: string;
  /** The conversation. */
  messages: Message[];
  /** The names of the tools on offer. */
  tools: string[];
}

/** A call is about to be judged. Any `Decision` counts, `input` replaces its arguments, `context` follows the result. */
export interface ToolCallHook {
  type: "tool_call";
  /** The session. */
  sessionId: string;
  /** The session's metadata. */
  metadata: Metadata;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** The call. */
  callId: string;
  /** The tool. */
  tool: string;
  /** Its arguments. */
  input: Record<string, unknown>;
  /** The tool's tier. */
  tier: Tier;
}

/** A call has run. `Deny` withholds the result, `text` and `value` replace it, `context` follows it. */
export interface ToolResultHook {
  type: "tool_result";
  /** The session. */
  sessionId: string;
  /** The session's metadata. */
  metadata: Metadata;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** The call. */
  callId: string;
  /** The tool. */
  tool: string;
  /** Its arguments. */
  input: Record<string, unknown>;
  /** The result's text. */
  text: string;
  /** Whether it failed. */
  isError: boolean;
  /** The typed result. */
  value?: unknown | undefined;
}

/** The history is about to be summarised. `Deny` vetoes it, `text` is the summary, `context` adds instructions. */
export interface CompactionHook {
  type: "compaction";
  /** The session. */
  sessionId: string;
  /** The session's metadata. */
  metadata: Metadata;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** What started it. */
  trigger: CompactionTrigger;
  /** The messages to be summarised. */
  messages: Message[];
  /** The caller's instructions. */
  instructions?: string | undefined;
}

/** The model has finished. `text`, or `Deny` with a reason, is sent to it and keeps the run going. */
export interface StopHook {
  type: "stop";
  /** The session. */
  sessionId: string;
  /** The session's metadata. */
  metadata: Metadata;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** Its last text. */
  text: string;
  /** Whether a hook has already kept this run going. */
  continued: boolean;
}

/**
 * A hook's answer; each event says which fields count. In an SDK, a returned `Decision` is `decision` and a returned
 * string is `text`.
 */
export interface HookAnswer {
  /** The verdict. Absent: no objection. */
  decision?: Decision | undefined;
  /** Replacement text. */
  text?: string | undefined;
  /** Replacement arguments. */
  input?: Record<string, unknown> | undefined;
  /** A replacement typed result. */
  value?: unknown | undefined;
  /** Text for the model, added after this step. */
  context?: string | undefined;
  /** A replacement system prompt. */
  system?: string | undefined;
  /** A replacement conversation. */
  messages?: Messages | undefined;
  /** End the run, as `interrupted`, after this step. A call that has not run yet does not. */
  endRun?: boolean | undefined;
}

/** A tool that runs in the client. */
export interface HostTool {
  /** The client's own name for the function. */
  callback: string;
  /** Its name. */
  name: string;
  /** What it does and when to use it. */
  description: string;
  /** The JSON Schema of its arguments. */
  inputSchema: unknown;
  /** What it can do. */
  tier: Tier;
}

/** A function in the client that is asked about an event. */
export interface Hook {
  /** The client's own name for the function. */
  callback: string;
  /** The event. */
  event: HookName;
}

/** A `/name` that the client expands into a prompt. */
export interface Command {
  /** The client's own name for the function. */
  callback: string;
  /** Its name, without the slash. */
  name: string;
  /** What it does. */
  description?: string | undefined;
}

/** An extension that the runtime starts, as a client of this protocol on its own stdio. */
export interface Extension {
  /** A Python or JavaScript file that defines `register`, or any program. */
  path?: string | undefined;
  /** Arguments for the program. */
  args?: string[] | undefined;
  /** Its own settings. */
  config?: unknown | undefined;
}

/** What an extension adds. */
export interface Registration {
  /** Its tools. */
  hostTools?: HostTool[] | undefined;
  /** Its hooks. */
  hooks?: Hook[] | undefined;
  /** Its commands. */
  commands?: Command[] | undefined;
  /** Subscriptions that get every event. */
  watchers?: number[] | undefined;
}

/** What commands may reach besides the workspace. */
export interface SandboxOptions {
  /** More paths to read. */
  read?: string[] | undefined;
  /** More paths to read and write. */
  write?: string[] | undefined;
  /** Whether they may use the network. Default: false. */
  network?: boolean | undefined;
}

/** An MCP server: a `command` to start, or a `url`. */
export interface McpServer {
  /** The program. */
  command?: string | undefined;
  /** Its arguments. */
  args?: string[] | undefined;
  /** More environment variables for it. */
  env?: Record<string, string> | undefined;
  /** Its working directory. Default: the workspace. */
  cwd?: string | undefined;
  /** A streamable HTTP endpoint. */
  url?: string | undefined;
  /** Headers for its requests. */
  headers?: Record<string, string> | undefined;
  /** `stdio` or `http`. Default: follows from `command` or `url`. */
  type?: string | undefined;
  /** The tier of its tools. Default: `exec`. */
  tier?: Tier | undefined;
  /** Give tier `read` to tools that the server marks read-only. Default: false. */
  trustReadOnlyHints?: boolean | undefined;
  /** How long to wait for it to start. Default: 30 s. In milliseconds. */
  timeoutMs?: number | undefined;
  /** Keep the entry but do not connect. */
  disabled?: boolean | undefined;
}

/** An MCP server and its tools. */
export interface McpStatus {
  /** Its name in `mcp_servers`. */
  name: string;
  /** The connection's state. */
  state: McpState;
  /** The full names of its tools. */
  tools: string[];
  /** Why it failed. */
  error?: string | undefined;
  /** The name that it gives itself. */
  serverName?: string | undefined;
  /** Its version. */
  serverVersion?: string | undefined;
}

/** A subagent that the `task` tool can start. It never has more rights than its parent. */
export interface AgentDefinition {
  /** When to use it; shown to the parent's model. */
  description: string;
  /** Its system prompt. Default: the parent's. */
  prompt?: string | undefined;
  /** Its model. Default: the parent's. */
  model?: string | undefined;
  /** Which of the parent's tools it gets. Default: all. */
  tools?: Strings | undefined;
  /** More deny rules. */
  deny?: string[] | undefined;
  /** Its effort. */
  reasoning?: Effort | undefined;
  /** Its limit of model requests. */
  maxTurns?: number | undefined;
  /** Run it in the background unless the call says otherwise. */
  background?: boolean | undefined;
}

/** When and how history is summarised. */
export interface CompactionOptions {
  /** Compact near the window and after an overflow error. Default: true. */
  auto?: boolean | undefined;
  /** The share of the window at which to compact, above 0 and up to 1. Default: 0.8. */
  threshold?: number | undefined;
  /** The window in tokens. Default: the catalogue's. */
  window?: number | undefined;
  /** About how much recent history to keep as it is. Default: a tenth of the window, up to 20,000. */
  keepTokens?: number | undefined;
  /** The model that writes the summary. Default: the session's. */
  model?: string | undefined;
  /** The summary's limit. Default: 8,192. */
  maxTokens?: number | undefined;
}

/** A tool call in a scripted reply. */
export interface ScriptCall {
  /** The tool. */
  name: string;
  /** Its arguments. Default: none. */
  input?: Record<string, unknown> | undefined;
  /** Its id. Default: a new one. */
  id?: string | undefined;
}

/** What a scripted model must have been sent. A mismatch fails the run and says what differed. */
export interface ScriptExpectation {
  /** Texts that the messages since the last reply must hold. */
  contains?: string[] | undefined;
  /** Texts that the whole request must not hold. */
  excludes?: string[] | undefined;
  /** Texts that the system prompt must hold. */
  systemContains?: string[] | undefined;
  /** The exact names of the tools on offer. */
  tools?: Strings | undefined;
}

/** One reply of the scripted model. In an SDK a plain string is `text`. */
export interface ScriptReply {
  /** Its text. */
  text?: string | undefined;
  /** Its reasoning. */
  reasoning?: string | undefined;
  /** Its calls. */
  toolCalls?: ScriptCall[] | undefined;
  /** Why it ends. Default: `tool_use` with calls, else `end_turn`. */
  finish?: Finish | undefined;
  /** The usage to report. Default: none, at no cost. */
  usage?: Usage | undefined;
  /** Fail in this way instead, with `text` as the message. */
  error?: ProviderErrorKind | undefined;
  /** Wait this long first. In milliseconds. */
  delayMs?: number | undefined;
  /** What the request must have held. */
  expect?: ScriptExpectation | undefined;
}

/** A provider of your own. */
export interface Route {
  /** Its format. */
  wire: Wire;
  /** Its address. */
  baseUrl: string;
  /** The variable that holds its key. */
  apiKeyEnv?: string | undefined;
  /** Its key. */
  apiKey?: string | undefined;
  /** More request headers. */
  headers?: Record<string, string> | undefined;
  /** The model to use when none is named. */
  model?: string | undefined;
}

/** US dollars per million tokens. */
export interface Price {
  /** Uncached input. */
  input: number;
  /** Output. */
  output: number;
  /** Cache reads. Default: as input. */
  cacheRead?: number | undefined;
  /** Cache writes. Default: as input. */
  cacheWrite?: number | undefined;
}

/** A model in the catalogue. An absent field is unknown. */
export interface ModelInfo {
  /** The id that its provider takes. */
  id: string;
  /** Its route. */
  provider: string;
  /** The most input tokens. */
  contextWindow?: number | undefined;
  /** The most output tokens. */
  maxOutputTokens?: number | undefined;
  /** Its price. */
  price?: Price | undefined;
  /** Its price when the input exceeds `long_above`. */
  longPrice?: Price | undefined;
  /** Where `long_price` begins, in tokens. */
  longAbove?: number | undefined;
  /** What it accepts, such as `vision`, `pdf` and `reasoning`. */
  capabilities?: Record<string, boolean> | undefined;
}

/** Where spans go, as OTLP over HTTP. */
export interface TelemetryOptions {
  /** The collector's address. Default: the `OTEL_EXPORTER_OTLP_*` variables, else `http://localhost:4318`. */
  endpoint?: string | undefined;
  /** Headers for its requests. */
  headers?: Record<string, string> | undefined;
  /** Default: `OTEL_SERVICE_NAME`, else `snaffle`. */
  serviceName?: string | undefined;
  /** Include prompts, replies, arguments and results. Default: false. */
  content?: boolean | undefined;
}

/** Where the cluster's servers are. */
export interface ClusterOptions {
  /** Temporal's `host:port`. */
  temporal: string;
  /** PostgreSQL's URL. */
  postgres: string;
  /** The Temporal namespace. Default: `default`. */
  namespace?: string | undefined;
  /** The workers' task queue. Default: `snaffle`. */
  taskQueue?: string | undefined;
}

/** A prompt was stored. */
export interface PromptQueued {
  type: "prompt_queued";
  /** The session that it happened in. */
  sessionId: string;
  /** Its place in that session's log. Absent for events that are not stored. */
  seq?: number | undefined;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** The id that its message will have. */
  messageId: string;
}

/** A run began, or went on after being parked. */
export interface RunStarted {
  type: "run_started";
  /** The session that it happened in. */
  sessionId: string;
  /** Its place in that session's log. Absent for events that are not stored. */
  seq?: number | undefined;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** The id of the prompt that began it. */
  runId: string;
}

/** A model request is being sent. */
export interface ReplyStarted {
  type: "reply_started";
  /** The session that it happened in. */
  sessionId: string;
  /** Its place in that session's log. Absent for events that are not stored. */
  seq?: number | undefined;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** The id that the reply will have. */
  messageId: string;
  /** The model, as `provider/id`. */
  model: string;
}

/** More text of the reply. Neighbours may be merged. */
export interface TextDelta {
  type: "text_delta";
  /** The session that it happened in. */
  sessionId: string;
  /** Its place in that session's log. Absent for events that are not stored. */
  seq?: number | undefined;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** The index of its block in the reply. */
  block: number;
  /** The new text. */
  text: string;
}

/** More reasoning. */
export interface ReasoningDelta {
  type: "reasoning_delta";
  /** The session that it happened in. */
  sessionId: string;
  /** Its place in that session's log. Absent for events that are not stored. */
  seq?: number | undefined;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** The index of its block in the reply. */
  block: number;
  /** The new text. */
  text: string;
}

/** More of a call's arguments. */
export interface ToolInputDelta {
  type: "tool_input_delta";
  /** The session that it happened in. */
  sessionId: string;
  /** Its place in that session's log. Absent for events that are not stored. */
  seq?: number | undefined;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** The index of its block in the reply. */
  block: number;
  /** The call. */
  callId: string;
  /** The tool. */
  name: string;
  /** The next piece of JSON text. */
  text: string;
}

/** The request failed and will be sent again. Discard the deltas since `ReplyStarted`. */
export interface Retrying {
  type: "retrying";
  /** The session that it happened in. */
  sessionId: string;
  /** Its place in that session's log. Absent for events that are not stored. */
  seq?: number | undefined;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** Which retry this is, from 1. */
  attempt: number;
  /** The wait before it. In milliseconds. */
  delayMs: number;
  /** What failed. */
  error: ErrorInfo;
  /** The model that takes over, if one does. */
  fallbackModel?: string | undefined;
}

/** A message joined the conversation: a prompt, a whole reply or a tool result. */
export interface MessageAdded {
  type: "message";
  /** The session that it happened in. */
  sessionId: string;
  /** Its place in that session's log. Absent for events that are not stored. */
  seq?: number | undefined;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** The message. */
  message: Message;
}

/** A call was allowed and is running. */
export interface ToolStarted {
  type: "tool_started";
  /** The session that it happened in. */
  sessionId: string;
  /** Its place in that session's log. Absent for events that are not stored. */
  seq?: number | undefined;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** The call. */
  callId: string;
  /** The tool. */
  tool: string;
  /** Its arguments. */
  input: Record<string, unknown>;
  /** Why it was allowed. */
  reason: string;
}

/** Live output or progress of a running call. */
export interface ToolOutput {
  type: "tool_output";
  /** The session that it happened in. */
  sessionId: string;
  /** Its place in that session's log. Absent for events that are not stored. */
  seq?: number | undefined;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** The call. */
  callId: string;
  /** The new text. */
  text: string;
}

/** A call was denied. */
export interface ToolDenied {
  type: "tool_denied";
  /** The session that it happened in. */
  sessionId: string;
  /** Its place in that session's log. Absent for events that are not stored. */
  seq?: number | undefined;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** The call. */
  callId: string;
  /** The tool. */
  tool: string;
  /** Its arguments. */
  input: Record<string, unknown>;
  /** Why. */
  reason: string;
}

/** A call waits for `resolve`. */
export interface ToolParked {
  type: "tool_parked";
  /** The session that it happened in. */
  sessionId: string;
  /** Its place in that session's log. Absent for events that are not stored. */
  seq?: number | undefined;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** The call. */
  request: PermissionRequest;
}

/** Earlier history was replaced by a summary, in the model's input only. */
export interface Compacted {
  type: "compacted";
  /** The session that it happened in. */
  sessionId: string;
  /** Its place in that session's log. Absent for events that are not stored. */
  seq?: number | undefined;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** What started it. */
  trigger: CompactionTrigger;
  /** The summary. */
  summary: string;
  /** The input's estimated size before. */
  tokensBefore: number;
}

/** The conversation went back to an earlier point. */
export interface RolledBack {
  type: "rolled_back";
  /** The session that it happened in. */
  sessionId: string;
  /** Its place in that session's log. Absent for events that are not stored. */
  seq?: number | undefined;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** Its last message now. Absent when it is empty. */
  messageId?: string | undefined;
}

/** Something that the program's author should know. */
export interface Notice {
  type: "notice";
  /** The session that it happened in. */
  sessionId: string;
  /** Its place in that session's log. Absent for events that are not stored. */
  seq?: number | undefined;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** A stable name for its kind. */
  code: string;
  /** What happened, and the fix. */
  message: string;
}

/** A run ended. Every run has exactly one. */
export interface RunEnded {
  type: "run_ended";
  /** The session that it happened in. */
  sessionId: string;
  /** Its place in that session's log. Absent for events that are not stored. */
  seq?: number | undefined;
  /** For a subagent, the sessions above it, root first. */
  ancestry?: Ancestor[] | undefined;
  /** The id of the prompt that began it. */
  runId: string;
  /** Why it ended. */
  stopReason: StopReason;
  /** The last assistant text of the run. */
  text: string;
  /** The checked structured output. */
  output?: unknown | undefined;
  /** What it used, with its subagents. */
  usage: Usage;
  /** What went wrong, for `max_turns`, `budget` and `error`. */
  error?: ErrorInfo | undefined;
}

/** What a run, or all the runs of a `wait`, came to. SDKs add `events`: the `notifications` of the root session. */
export interface RunResult<Output = unknown> {
  /** The session. */
  sessionId: string;
  /** Why it ended. */
  stopReason: StopReason;
  /** The last assistant text of the run. */
  text: string;
  /** The checked structured output. */
  output?: Output;
  /** What it used, with its subagents. */
  usage: Usage;
  /** What went wrong, for `max_turns`, `budget` and `error`. */
  error?: ErrorInfo | undefined;
  /** The same usage, by `provider/id`. */
  usageByModel: Record<string, Usage>;
  /** The calls that were denied, in subagents too. */
  denials: Denial[];
  /** The messages that it added. */
  messages: Message[];
  /** Its events and its descendants', in wire order, with deltas merged and without live tool output. */
  notifications: Event[];
  /** The `notifications` of the root session. */
  readonly events: Event[];
}

/** Proof that a prompt is stored. */
export interface Receipt {
  /** The session that holds it: a new one for the strategy `fork`. */
  sessionId: string;
  /** The id of its message. */
  messageId: string;
  /** Its place in the log. */
  seq: number;
}

/** The options changed. Keys and callbacks are never stored. */
export interface SettingsEntry {
  type: "settings";
  /** Where they came from. */
  source: SettingsSource;
  /** For `agent`, all that are stored; for `set`, the changed ones. */
  options: Options;
  /** The guards and client tools that the session has from here on. */
  requires?: Strings | undefined;
}

/** The system prompt and tools that requests carry from here on. */
export interface SetupEntry {
  type: "setup";
  /** The system prompt. */
  system: string;
  /** The tools. */
  tools: ToolSpec[];
  /** A hash of the options that they came from. */
  fingerprint: string;
}

/** A prompt in the inbox. */
export interface PromptEntry {
  type: "prompt";
  /** The id that its message will have. */
  messageId: string;
  /** The prompt. */
  content: Block[];
  /** Whether it may join an active run. */
  steer?: boolean | undefined;
  /** The caller's key. */
  idempotencyKey?: string | undefined;
  /** Its per-call options. */
  overrides?: Options | undefined;
  /** The guards and client tools given with it. */
  requires?: string[] | undefined;
  /** Whether it is a background subagent's report to the run. */
  synthetic?: boolean | undefined;
  /** For the strategy `rollback`, the `seq` to go back to. Such a prompt goes first. */
  rewindTo?: number | undefined;
  /** The session that runs it instead, for the strategy `fork`. */
  forkedTo?: string | undefined;
}

/** A run began. */
export interface RunStartedEntry {
  type: "run_started";
  /** The id of its prompt. */
  runId: string;
}

/** A message joined the conversation. */
export interface MessageEntry {
  type: "message";
  /** The message. */
  message: Message;
}

/** A call was judged. For a write or exec call, `allowed` is synced before it runs. */
export interface DecisionEntry {
  type: "decision";
  /** The call. */
  callId: string;
  /** The tool. */
  tool: string;
  /** Its arguments. */
  input: Record<string, unknown>;
  /** The tool's tier. */
  tier: Tier;
  /** What was decided. */
  outcome: Outcome;
  /** Why. */
  reason: string;
  /** For `parked`, what is being asked. */
  request?: PermissionRequest | undefined;
  /** For `task`, the session that does the work. */
  subagentSessionId?: string | undefined;
  /** The one file that `snapshot` holds. Absent: all. */
  snapshotOf?: string | undefined;
  /** For `allowed`, the workspace just before. */
  snapshot?: string | undefined;
}

/** A parked call was answered. */
export interface ResolvedEntry {
  type: "resolved";
  /** The call. */
  callId: string;
  /** The answer. */
  decision: Decision;
}

/** A call or a rollback changed the workspace. */
export interface FilesEntry {
  type: "files";
  /** The snapshot before. */
  before?: string | undefined;
  /** The snapshot after. */
  after?: string | undefined;
  /** Why there are no snapshots; files cannot be put back past this point. */
  unrecorded?: string | undefined;
}

/** Usage outside this conversation's replies: a subagent's, or a summary's. */
export interface SpentEntry {
  type: "spent";
  /** By `provider/id`. */
  usageByModel: Record<string, Usage>;
  /** The subagent's denials. */
  denials?: Denial[] | undefined;
}

/** A summary stands in for the path before `keep_from`. */
export interface CompactionEntry {
  type: "compaction";
  /** What started it. */
  trigger: CompactionTrigger;
  /** The summary. */
  summary: string;
  /** The id of the first message that is kept. Absent: none is. */
  keepFrom?: string | undefined;
  /** The input's estimated size before. */
  tokensBefore: number;
}

/** The active leaf moved to this entry's parent. */
export interface RollbackEntry {
  type: "rollback";
}

/** The entries before this one are copies, and their usage belongs to the original. */
export interface ForkedEntry {
  type: "forked";
  /** The original. */
  sessionId: string;
}

/** A plan was proposed, fetched or approved. */
export interface PlanEntry {
  type: "plan";
  /** The plan. */
  planId: string;
  /** What happened. */
  state: PlanState;
  /** The reply that holds its text. */
  messageId: string;
  /** When it expires, in Unix milliseconds. */
  expiresAt: number;
}

/** A run ended. */
export interface RunEndedEntry {
  type: "run_ended";
  /** The id of its prompt. */
  runId: string;
  /** Why it ended. */
  stopReason: StopReason;
  /** The last assistant text of the run. */
  text: string;
  /** The checked structured output. */
  output?: unknown | undefined;
  /** What it used, with its subagents. */
  usage: Usage;
  /** What went wrong, for `max_turns`, `budget` and `error`. */
  error?: ErrorInfo | undefined;
}

/** One record of a session's append-only log. Entries form a tree; the active path ends at the last one. */
export interface Entry {
  /** Its place in the log, from 1. */
  seq: number;
  /** The `seq` of the entry that it follows, or 0. */
  parent: number;
  /** When it was made, in Unix milliseconds. */
  time: number;
  /** What it records. */
  body: EntryBody;
}

/** A session as the catalogue lists it. */
export interface SessionInfo {
  /** Its id. */
  id: string;
  /** When it was made, in Unix milliseconds. */
  createdAt: number;
  /** When it last changed, in Unix milliseconds. */
  updatedAt: number;
  /** The title that was set, else the start of its first prompt. */
  title?: string | undefined;
  /** Its workspace. */
  cwd?: string | undefined;
  /** The program's keys and values. */
  metadata: Metadata;
  /** For a subagent's session, the session that started it. */
  parentId?: string | undefined;
  /** Its log file, in the file store. */
  path?: string | undefined;
}

/** A message in the session's tree. */
export interface TreeNode {
  /** The message's id. */
  id: string;
  /** The message that it follows. */
  parentId?: string | undefined;
  /** Its place in the log. */
  seq: number;
  /** Whether it is on the path that the model sees. */
  active: boolean;
  /** The message. */
  message: Message;
}

/** A way to log in. */
export interface LoginProvider {
  /** Its id. */
  id: string;
  /** Its name, for people. */
  name: string;
  /** The route that it gives a credential for. */
  provider: string;
  /** Whether it can be used. */
  status: LoginStatus;
  /** Why not. */
  reason?: string | undefined;
  /** Whether the store holds its credential. */
  loggedIn: boolean;
}

/** A login that waits for the user. */
export interface LoginChallenge {
  /** Names this attempt to `complete_login`. */
  id: string;
  /** The login's id. */
  provider: string;
  /** The page to open. */
  authUrl: string;
  /** What to ask the user for. */
  promptMessage: string;
}

/** One case of the store contract. */
export interface StoreCheck {
  /** What it checks. */
  name: string;
  /** What went wrong. Absent: it passed. */
  failure?: string | undefined;
}

/** Parameters of `initialize`. */
export interface InitializeParams {
  /** The newest version that the client speaks. */
  protocolVersion: number;
  /** The client's name and version. */
  client?: string | undefined;
  /** The methods that the client answers. */
  capabilities?: string[] | undefined;
}

/** Result of `initialize`. */
export interface InitializeResult {
  /** The version in use. */
  protocolVersion: number;
  /** The runtime's version. */
  version: string;
  /** The runtime's process id. */
  pid: number;
  /** The methods that the runtime answers. */
  capabilities: string[];
}

/** Parameters of `request/cancel`. */
export interface RequestCancelParams {
  /** The request's id. */
  id: number;
}

/** Parameters of `session/open`. */
export interface SessionOpenParams {
  /** Its id: up to 128 letters, digits, `-`, `_` and `.`. */
  sessionId?: string | undefined;
  /** Make it if it does not exist. */
  create?: boolean | undefined;
  /** The agent's options. */
  options?: Options | undefined;
}

/** Parameters of `session/run`. */
export interface SessionRunParams {
  /** The session. Default: a new one. */
  sessionId?: string | undefined;
  /** The agent's options. */
  options?: Options | undefined;
  /** The prompt as a plain string, in which a `/command` expands. */
  prompt?: string | undefined;
  /** The prompt as text, images and files, in place of `prompt`. */
  content?: Block[] | undefined;
  /** Options for this run alone. */
  overrides?: Options | undefined;
  /** What to do if a run is active. Default: `enqueue`. */
  strategy?: Strategy | undefined;
  /** Repeating a key stores nothing and gives the first result. */
  idempotencyKey?: string | undefined;
  /** An id of the client's choice, under which events are delivered until the response. */
  subscription?: number | undefined;
}

/** Parameters of `session/submit`. */
export interface SessionSubmitParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
  /** The prompt as a plain string, in which a `/command` expands. */
  prompt?: string | undefined;
  /** The prompt as text, images and files, in place of `prompt`. */
  content?: Block[] | undefined;
  /** Options for this run alone. */
  overrides?: Options | undefined;
  /** What to do if a run is active. Default: `enqueue`. */
  strategy?: Strategy | undefined;
  /** Repeating a key stores nothing and gives the first result. */
  idempotencyKey?: string | undefined;
}

/** Parameters of `session/wait`. */
export interface SessionWaitParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
  /** An id of the client's choice, under which events are delivered until the response. */
  subscription?: number | undefined;
}

/** Parameters of `session/interrupt`. */
export interface SessionInterruptParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
}

/** Result of `session/interrupt`. */
export interface SessionInterruptResult {
  /** Whether a run was active. */
  interrupted: boolean;
}

/** Parameters of `session/subscribe`. */
export interface SessionSubscribeParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
  /** An id of the client's choice. */
  subscription: number;
  /** Start with the stored events after this `seq`. Default: from now. */
  after?: number | undefined;
}

/** Result of `session/subscribe`. */
export interface SessionSubscribeResult {
  /** The last stored `seq` at that moment. */
  seq: number;
}

/** Parameters of `session/messages`. */
export interface SessionMessagesParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
}

/** Result of `session/messages`. */
export interface SessionMessagesResult {
  /** Oldest first. */
  messages: Message[];
}

/** Parameters of `session/tree`. */
export interface SessionTreeParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
}

/** Result of `session/tree`. */
export interface SessionTreeResult {
  /** Oldest first. */
  nodes: TreeNode[];
}

/** Parameters of `session/fork`. */
export interface SessionForkParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
  /** The id of the last message to copy. Default: all of the active path. */
  at?: string | undefined;
  /** Leave that message out. */
  before?: boolean | undefined;
  /** The new session's id. Default: a new one. */
  newId?: string | undefined;
}

/** Parameters of `session/rollback`. */
export interface SessionRollbackParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
  /** The message's id. */
  to: string;
  /** Go to just before that message. */
  before?: boolean | undefined;
  /** Also put the workspace back as it was then. */
  files?: boolean | undefined;
}

/** Result of `session/rollback`. */
export interface SessionRollbackResult {
  /** The files that were changed or removed. */
  files: string[];
}

/** Parameters of `session/compact`. */
export interface SessionCompactParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
  /** What the summary should keep. */
  instructions?: string | undefined;
}

/** Result of `session/compact`. */
export interface SessionCompactResult {
  /** The summary. */
  summary: string;
  /** The input's estimated size before. */
  tokensBefore: number;
  /** And after. */
  tokensAfter: number;
}

/** Parameters of `session/set`. */
export interface SessionSetParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
  /** The new model. */
  model?: string | undefined;
  /** Its route. */
  provider?: string | undefined;
  /** The new mode. */
  permissionMode?: PermissionMode | undefined;
}

/** Parameters of `session/update`. */
export interface SessionUpdateParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
  /** Its title. */
  title?: string | undefined;
  /** Its metadata, whole. */
  metadata?: Metadata | undefined;
}

/** Parameters of `session/usage`. */
export interface SessionUsageParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
}

/** Parameters of `session/export`. */
export interface SessionExportParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
  /** The format. */
  format: ExportFormat;
}

/** Result of `session/export`. */
export interface SessionExportResult {
  /** The document. */
  text: string;
}

/** Parameters of `session/checkout`. */
export interface SessionCheckoutParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
  /** Where to write. It must be empty or absent. */
  folder: string;
}

/** Result of `session/checkout`. */
export interface SessionCheckoutResult {
  /** The files that were too large to be kept, and so are missing. */
  tooLarge: string[];
}

/** Parameters of `session/pending`. */
export interface SessionPendingParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
}

/** Result of `session/pending`. */
export interface SessionPendingResult {
  /** Those that wait for `resolve`. */
  requests: PermissionRequest[];
}

/** Parameters of `session/resolve`. */
export interface SessionResolveParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
  /** The request's id. */
  id: string;
  /** `Allow` or `Deny`. */
  decision: Decision;
  /** An id of the client's choice, under which events are delivered until the response. */
  subscription?: number | undefined;
}

/** A page of sessions. */
export interface SessionPage {
  /** The sessions. */
  sessions: SessionInfo[];
  /** Where the next page begins. Absent on the last. */
  nextCursor?: string | undefined;
}

/** Parameters of `session/list`. */
export interface SessionListParams {
  /** The agent's options. */
  options?: Options | undefined;
  /** Only those of this workspace. */
  cwd?: string | undefined;
  /** Only those with these values. */
  metadata?: Metadata | undefined;
  /** The page's size, up to 1,000. Default: 100. */
  limit?: number | undefined;
  /** The `next_cursor` of the page before. */
  cursor?: string | undefined;
}

/** Parameters of `session/close`. */
export interface SessionCloseParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
}

/** Parameters of `session/delete`. */
export interface SessionDeleteParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
}

/** Parameters of `plan/propose`. */
export interface PlanProposeParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
  /** Run this prompt first. */
  prompt?: string | undefined;
  /** How long the plan can be approved. Default: 24 hours. In milliseconds. */
  expiresInMs?: number | undefined;
}

/** Result of `plan/propose`. */
export interface PlanProposeResult {
  /** The plan's id. */
  planId: string;
}

/** Parameters of `plan/get`. */
export interface PlanGetParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
  /** The plan. */
  planId: string;
}

/** Result of `plan/get`. */
export interface PlanGetResult {
  /** Its text. */
  text: string;
}

/** Parameters of `plan/approve`. */
export interface PlanApproveParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
  /** The plan. */
  planId: string;
  /** The mode to go on in. Default: `auto`. */
  permissionMode?: PermissionMode | undefined;
  /** An id of the client's choice, under which events are delivered until the response. */
  subscription?: number | undefined;
}

/** Parameters of `model/list`. */
export interface ModelListParams {
  /** The agent's options. */
  options?: Options | undefined;
}

/** Result of `model/list`. */
export interface ModelListResult {
  /** Every known model. */
  models: ModelInfo[];
}

/** Parameters of `login/providers`. */
export interface LoginProvidersParams {
  /** The agent's options. */
  options?: Options | undefined;
}

/** Result of `login/providers`. */
export interface LoginProvidersResult {
  /** All of them, usable or not. */
  providers: LoginProvider[];
}

/** Parameters of `login/challenge`. */
export interface LoginChallengeParams {
  /** The agent's options. */
  options?: Options | undefined;
  /** The login's id. */
  provider: string;
}

/** Where a credential is kept. */
export interface LoginResult {
  /** The route that it is for. */
  provider: string;
  /** The credential store. */
  path: string;
}

/** Parameters of `login/complete`. */
export interface LoginCompleteParams {
  /** The agent's options. */
  options?: Options | undefined;
  /** The challenge's `id`. */
  challengeId: string;
  /** The key, the code or the address that the browser ended on; empty to wait for the browser. */
  value: string;
}

/** Parameters of `login/logout`. */
export interface LoginLogoutParams {
  /** The agent's options. */
  options?: Options | undefined;
  /** The login's id. */
  provider: string;
}

/** Parameters of `mcp/add`. */
export interface McpAddParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
  /** The server's name. */
  name: string;
  /** How to reach it. */
  server: McpServer;
  /** Whether to save it. Default: true. */
  persist?: boolean | undefined;
}

/** Parameters of `mcp/persist`. */
export interface McpPersistParams {
  /** The agent's options. */
  options?: Options | undefined;
  /** The server's name. */
  name: string;
  /** How to reach it. */
  server: McpServer;
}

/** Result of `mcp/persist`. */
export interface McpPersistResult {
  /** The file. */
  path: string;
}

/** Parameters of `mcp/status`. */
export interface McpStatusParams {
  /** The session. */
  sessionId: string;
  /** The agent's options. */
  options?: Options | undefined;
}

/** Result of `mcp/status`. */
export interface McpStatusResult {
  /** One for each server. */
  servers: McpStatus[];
}

/** Parameters of `store/check`. */
export interface StoreCheckParams {
  /** The agent's options. */
  options?: Options | undefined;
}

/** Result of `store/check`. */
export interface StoreCheckResult {
  /** One for each case. */
  checks: StoreCheck[];
}

/** Parameters of `event/deliver`. */
export interface EventDeliverParams {
  /** The subscription. */
  subscription: number;
  /** In order. */
  events: Event[];
  /** Send `event/ack` once user code has taken these. The runtime pauses while two such batches are unacknowledged. */
  ack?: boolean | undefined;
  /** For `session/subscribe`: no more will come, because the session was closed or `error` happened. */
  done?: boolean | undefined;
  /** Why it ended. */
  error?: ErrorInfo | undefined;
}

/** Parameters of `event/ack`. */
export interface EventAckParams {
  /** The subscription. */
  subscription: number;
}

/** Parameters of `event/unsubscribe`. */
export interface EventUnsubscribeParams {
  /** The subscription. */
  subscription: number;
}

/** Parameters of `tool/call`. */
export interface ToolCallParams {
  /** The client's own name for the function. */
  callback: string;
  /** The session. */
  sessionId: string;
  /** The call. */
  callId: string;
  /** The tool. */
  name: string;
  /** Its arguments, checked against its schema. */
  input: Record<string, unknown>;
  /** The session's metadata. */
  metadata: Metadata;
}

/** Result of `tool/call`. */
export interface ToolCallResult {
  /** What the model sees. Default: `value` as JSON text. */
  content?: Block[] | undefined;
  /** The typed result. */
  value?: unknown | undefined;
  /** Whether it failed. */
  isError?: boolean | undefined;
}

/** Parameters of `permission/request`. */
export interface PermissionRequestParams {
  /** The client's own name for the function. */
  callback: string;
  /** The call. */
  request: PermissionRequest;
}

/** Result of `permission/request`. */
export interface PermissionRequestResult {
  /** Absent keeps the default. */
  decision?: Decision | undefined;
}

/** Parameters of `hook/call`. */
export interface HookCallParams {
  /** The client's own name for the function. */
  callback: string;
  /** What it is asked about. */
  event: HookEvent;
}

/** Parameters of `command/expand`. */
export interface CommandExpandParams {
  /** The client's own name for the function. */
  callback: string;
  /** The session. */
  sessionId: string;
  /** The text after its name. */
  args: string;
}

/** Result of `command/expand`. */
export interface CommandExpandResult {
  /** The prompt. */
  prompt: string;
}

/** Parameters of `extension/load`. */
export interface ExtensionLoadParams {
  /** The extension's file. */
  path: string;
  /** Its own settings. */
  config?: unknown | undefined;
}

/** Parameters of `store/create`. */
export interface StoreCreateParams {
  /** The client's own name for the function. */
  callback: string;
  /** Its catalogue row. */
  info: SessionInfo;
}

/** Result of `store/create`. */
export interface StoreCreateResult {
  /** False if the id is taken. */
  created: boolean;
}

/** Parameters of `store/get`. */
export interface StoreGetParams {
  /** The client's own name for the function. */
  callback: string;
  /** The session. */
  sessionId: string;
}

/** Result of `store/get`. */
export interface StoreGetResult {
  /** Absent if there is no such session. */
  info?: SessionInfo | undefined;
}

/** Parameters of `store/update`. */
export interface StoreUpdateParams {
  /** The client's own name for the function. */
  callback: string;
  /** The new row. */
  info: SessionInfo;
}

/** Parameters of `store/list`. */
export interface StoreListParams {
  /** The client's own name for the function. */
  callback: string;
  /** How many to skip. */
  offset: number;
  /** The most to give. */
  limit: number;
}

/** Result of `store/list`. */
export interface StoreListResult {
  /** The rows. */
  sessions: SessionInfo[];
}

/** Parameters of `store/delete`. */
export interface StoreDeleteParams {
  /** The client's own name for the function. */
  callback: string;
  /** The session. */
  sessionId: string;
}

/** Parameters of `store/append`. */
export interface StoreAppendParams {
  /** The client's own name for the function. */
  callback: string;
  /** The session. */
  sessionId: string;
  /** How many entries the session must hold. */
  after: number;
  /** The entries, each as JSON text to be kept as it is. */
  entries: string[];
}

/** Result of `store/append`. */
export interface StoreAppendResult {
  /** False if it holds another number. */
  appended: boolean;
}

/** Parameters of `store/read`. */
export interface StoreReadParams {
  /** The client's own name for the function. */
  callback: string;
  /** The session. */
  sessionId: string;
  /** How many to skip. */
  after: number;
}

/** Result of `store/read`. */
export interface StoreReadResult {
  /** The rest, in order. */
  entries: string[];
}

/** Parameters of `store/lease`. */
export interface StoreLeaseParams {
  /** The client's own name for the function. */
  callback: string;
  /** The session. */
  sessionId: string;
  /** Who asks. */
  owner: string;
  /** How long it lasts. In milliseconds. */
  ttlMs: number;
}

/** Result of `store/lease`. */
export interface StoreLeaseResult {
  /** Whether `owner` got it. */
  held: boolean;
}
