// The messages that a query yields. They are the runtime's JSON, unchanged.

import type {
  ModelUsage,
  PermissionMode,
  SystemInitData,
  TaskNotificationStatus,
  TaskUpdatedStatus,
  TaskUsage,
} from "../generated/claude.js";
import type { SlashCommand } from "./control.js";
import type { SessionKey } from "./store.js";

type Json = Record<string, unknown>;
type Sent<Type, Fields> = { type: Type; uuid: string; session_id: string } & Fields;
type System<Subtype, Fields> = Sent<"system", { subtype: Subtype } & Fields>;
type Nested = { parent_tool_use_id: string | null };
type Caused = { user_message_uuid?: string; user_message_uuids?: string[] };
type Task = { task_id: string; tool_use_id?: string };
type HookRun = { hook_id: string; hook_name: string; hook_event: string };
type HookOutput = { output: string; stdout: string; stderr: string };

/** A block of a reply, as in Anthropic's API. */
export type ReplyBlock =
  | { type: "text"; text: string }
  | { type: "thinking"; thinking: string; signature: string }
  | { type: "redacted_thinking"; data: string }
  | { type: "tool_use" | "server_tool_use"; id: string; name: string; input: unknown };

/** A block of a prompt, or a tool's result. */
export type PromptBlock =
  | { type: "text"; text: string; cache_control?: unknown }
  | { type: "image" | "document"; source: Json; title?: string; cache_control?: unknown }
  | { type: "tool_result"; tool_use_id: string; content?: string | PromptBlock[]; is_error?: boolean };

export type NonNullableUsage = Record<
  "input_tokens" | "output_tokens" | "cache_creation_input_tokens" | "cache_read_input_tokens",
  number
>;

type Reply = {
  id: string;
  type: "message";
  role: "assistant";
  model: string;
  content: ReplyBlock[];
  stop_reason: string | null;
  usage: NonNullableUsage;
};
type Delta =
  | { type: "text_delta"; text: string }
  | { type: "thinking_delta"; thinking: string }
  | { type: "signature_delta"; signature: string }
  | { type: "input_json_delta"; partial_json: string };
type StreamEvent =
  | { type: "message_start"; message: Reply }
  | { type: "content_block_start"; index: number; content_block: ReplyBlock }
  | { type: "content_block_delta"; index: number; delta: Delta }
  | { type: "content_block_stop"; index: number }
  | { type: "message_delta"; delta: { stop_reason: string | null }; usage: NonNullableUsage }
  | { type: "message_stop" };

export type SDKAssistantMessageError =
  | "authentication_failed"
  | "billing_error"
  | "invalid_request"
  | "max_output_tokens"
  | "model_not_found"
  | "overloaded"
  | "rate_limit"
  | "server_error"
  | "unknown";
export type SDKAssistantMessage = Sent<
  "assistant",
  Nested & Caused & { message: Reply; error?: SDKAssistantMessageError }
>;
export type SDKPartialAssistantMessage = Sent<"stream_event", Nested & Caused & { event: StreamEvent }>;

export type SDKMessageOrigin = { kind: string } & Json;
export type SDKUserMessage = Nested & {
  type: "user";
  message: { role: "user" | "assistant"; content: string | PromptBlock[] };
  uuid?: string;
  session_id?: string;
  /** The tool's typed result. */
  tool_use_result?: unknown;
  /** The runtime wrote it. */
  isSynthetic?: boolean;
  /** Leaves `/commands` and `@files` as they are. */
  client_composed?: true;
  origin?: SDKMessageOrigin;
  priority?: "now" | "next" | "later";
  shouldQuery?: boolean;
  timestamp?: string;
};
export type SDKUserMessageReplay = SDKUserMessage & Sent<"user", { isReplay: true }>;

export type SDKPermissionDenial = { tool_name: string; tool_use_id: string; tool_input: Json };
export type SDKDeferredToolUse = { id: string; name: string; input: Json };
export type TerminalReason =
  | "aborted_streaming"
  | "aborted_tools"
  | "api_error"
  | "budget_exhausted"
  | "completed"
  | "hook_stopped"
  | "max_turns"
  | "structured_output_retry_exhausted"
  | "tool_deferred"
  | (string & {});
type Result<Fields> = Sent<"result", Caused & Fields> & {
  is_error: boolean;
  stop_reason: string | null;
  terminal_reason?: TerminalReason;
  num_turns: number;
  duration_ms: number;
  duration_api_ms: number;
  /** Of this turn, without subagents. */
  usage: NonNullableUsage;
  /** Of the whole session, as is `modelUsage`. */
  total_cost_usd: number;
  modelUsage: Record<string, ModelUsage>;
  permission_denials: SDKPermissionDenial[];
  origin?: SDKMessageOrigin;
};
export type SDKResultSuccess = Result<{
  subtype: "success";
  result: string;
  structured_output?: unknown;
  api_error_status?: number | null;
  deferred_tool_use?: SDKDeferredToolUse;
}>;
export type SDKResultError = Result<{
  subtype: `error_${"during_execution" | "max_budget_usd" | "max_structured_output_retries" | "max_turns"}`;
  errors: string[];
}>;
export type SDKResultMessage = SDKResultSuccess | SDKResultError;

export type SDKSystemMessage = SystemInitData;
export type SDKStatus = "compacting" | "requesting" | null;
export type SDKStatusMessage = System<"status", { status: SDKStatus; permissionMode?: PermissionMode }>;
export type SDKSessionStateChangedMessage = System<
  "session_state_changed",
  { state: "idle" | "running" | "requires_action" }
>;
export type SDKCompactBoundaryMessage = System<
  "compact_boundary",
  { compact_metadata: { trigger: "manual" | "auto"; pre_tokens: number; post_tokens?: number } }
>;
export type SDKAPIRetryMessage = System<
  "api_retry",
  Record<"attempt" | "max_retries" | "retry_delay_ms", number> & {
    error_status: number | null;
    error: SDKAssistantMessageError;
  }
>;
export type SDKInformationalMessage = System<"informational", { level: string; content: string }>;
export type SDKLocalCommandOutputMessage = System<"local_command_output", { content: string }>;
export type SDKCommandsChangedMessage = System<"commands_changed", { commands: SlashCommand[] }>;
export type SDKPermissionDeniedMessage = System<
  "permission_denied",
  { tool_name: string; tool_use_id: string; message: string; agent_id?: string }
>;
export type SDKHookStartedMessage = System<"hook_started", HookRun>;
export type SDKHookProgressMessage = System<"hook_progress", HookRun & HookOutput>;
export type SDKHookResponseMessage = System<
  "hook_response",
  HookRun & HookOutput & { outcome: "success" | "error" | "cancelled"; exit_code?: number }
>;
export type SDKTaskStartedMessage = System<
  "task_started",
  Task & { description: string; task_type?: string; subagent_type?: string; is_backgrounded?: boolean; prompt?: string }
>;
export type SDKTaskProgressMessage = System<
  "task_progress",
  Task & { description: string; usage: TaskUsage; last_tool_name?: string; summary?: string }
>;
export type SDKTaskUpdatedMessage = System<
  "task_updated",
  Task & { patch: { status?: TaskUpdatedStatus; end_time?: number; error?: string } }
>;
export type SDKTaskNotificationMessage = System<
  "task_notification",
  Task & { status: TaskNotificationStatus; summary: string; output_file: string; usage?: TaskUsage }
>;
export type SDKBackgroundTasksChangedMessage = System<
  "background_tasks_changed",
  { tasks: Record<"task_id" | "task_type" | "description", string>[] }
>;
export type SDKMirrorErrorMessage = System<"mirror_error", { key: SessionKey; error: string }>;
export type SDKConversationResetMessage = Sent<"conversation_reset", { new_conversation_id: string; trigger?: string }>;

// snaffle sends none of these. They are here so that programs which handle them compile.
export type SDKToolProgressMessage = Sent<
  "tool_progress",
  Nested & { tool_use_id: string; tool_name: string; elapsed_time_seconds: number }
>;
export type SDKToolUseSummaryMessage = Sent<"tool_use_summary", { summary: string; preceding_tool_use_ids: string[] }>;
export type SDKAuthStatusMessage = Sent<"auth_status", { isAuthenticating: boolean; output: string[]; error?: string }>;
export type SDKPromptSuggestionMessage = Sent<"prompt_suggestion", { suggestion: string }>;
export type SDKRateLimitInfo = { status: string; resetsAt?: number; rateLimitType?: string; utilization?: number };
export type SDKRateLimitEvent = Sent<"rate_limit_event", { rate_limit_info: SDKRateLimitInfo }>;

export type SDKMessage =
  | SDKAPIRetryMessage
  | SDKAssistantMessage
  | SDKAuthStatusMessage
  | SDKBackgroundTasksChangedMessage
  | SDKCommandsChangedMessage
  | SDKCompactBoundaryMessage
  | SDKConversationResetMessage
  | SDKHookProgressMessage
  | SDKHookResponseMessage
  | SDKHookStartedMessage
  | SDKInformationalMessage
  | SDKLocalCommandOutputMessage
  | SDKMirrorErrorMessage
  | SDKPartialAssistantMessage
  | SDKPermissionDeniedMessage
  | SDKPromptSuggestionMessage
  | SDKRateLimitEvent
  | SDKResultMessage
  | SDKSessionStateChangedMessage
  | SDKStatusMessage
  | SDKSystemMessage
  | SDKTaskNotificationMessage
  | SDKTaskProgressMessage
  | SDKTaskStartedMessage
  | SDKTaskUpdatedMessage
  | SDKToolProgressMessage
  | SDKToolUseSummaryMessage
  | SDKUserMessage
  | SDKUserMessageReplay;
