// What hooks are given, and what they answer.

import type { BackgroundTaskSummary, HookEffort, HookSpecificOutput, SessionCronSummary } from "../generated/claude.js";
import type { EXIT_REASONS, HOOK_EVENTS } from "./constants.js";
import type { PermissionUpdate } from "./control.js";
import type { SDKAssistantMessageError } from "./messages.js";

export type HookEvent = (typeof HOOK_EVENTS)[number];
export type ExitReason = (typeof EXIT_REASONS)[number];

export type BaseHookInput = Record<"session_id" | "transcript_path" | "cwd", string> & {
  permission_mode?: string;
  prompt_id?: string;
  effort?: HookEffort;
} & Partial<Agent>;

type On<Event extends HookEvent, Fields> = BaseHookInput & { hook_event_name: Event } & Fields;
type Agent = { agent_id: string; agent_type: string };
type Call = { tool_name: string; tool_input: unknown; tool_use_id: string };
type Trigger = { trigger: "manual" | "auto" };
type Stopping = {
  stop_hook_active: boolean;
  last_assistant_message?: string;
  background_tasks?: BackgroundTaskSummary[];
  session_crons?: SessionCronSummary[];
};

export type PostToolBatchToolCall = Call & { tool_response?: unknown };
export type PreToolUseHookInput = On<"PreToolUse", Call>;
export type PostToolUseHookInput = On<"PostToolUse", Call & { tool_response: unknown; duration_ms?: number }>;
export type PostToolUseFailureHookInput = On<"PostToolUseFailure", Call & { error: string; is_interrupt?: boolean }>;
export type PostToolBatchHookInput = On<"PostToolBatch", { tool_calls: PostToolBatchToolCall[] }>;
export type PermissionRequestHookInput = On<
  "PermissionRequest",
  Omit<Call, "tool_use_id"> & { permission_suggestions?: PermissionUpdate[] }
>;
export type PermissionDeniedHookInput = On<"PermissionDenied", Call & { reason: string }>;
export type UserPromptSubmitHookInput = On<"UserPromptSubmit", { prompt: string }>;
export type StopHookInput = On<"Stop", Stopping>;
export type StopFailureHookInput = On<
  "StopFailure",
  { error: SDKAssistantMessageError; last_assistant_message?: string }
>;
export type SubagentStartHookInput = On<"SubagentStart", Agent>;
export type SubagentStopHookInput = On<"SubagentStop", Agent & Stopping & { agent_transcript_path: string }>;
export type PreCompactHookInput = On<"PreCompact", Trigger & { custom_instructions: string | null }>;
export type PostCompactHookInput = On<"PostCompact", Trigger & { compact_summary: string }>;
export type SessionStartHookInput = On<"SessionStart", { source: "startup" | "resume" | "clear" | "compact" | "fork" }>;
export type SessionEndHookInput = On<"SessionEnd", { reason: ExitReason }>;
export type NotificationHookInput = On<"Notification", { notification_type: string; message: string; title?: string }>;

// snaffle never fires these. They are here so that programs which register them compile.
type Unfired<Event extends HookEvent> = On<Event, Record<string, unknown>>;
export type ConfigChangeHookInput = Unfired<"ConfigChange">;
export type CwdChangedHookInput = Unfired<"CwdChanged">;
export type DirectoryAddedHookInput = Unfired<"DirectoryAdded">;
export type ElicitationHookInput = Unfired<"Elicitation">;
export type ElicitationResultHookInput = Unfired<"ElicitationResult">;
export type FileChangedHookInput = Unfired<"FileChanged">;
export type InstructionsLoadedHookInput = Unfired<"InstructionsLoaded">;
export type InterruptHookInput = Unfired<"Interrupt">;
export type MessageDisplayHookInput = Unfired<"MessageDisplay">;
export type PostModelSwitchHookInput = Unfired<"PostModelSwitch">;
export type PreModelSwitchHookInput = Unfired<"PreModelSwitch">;
export type PreSkillShellCommandHookInput = Unfired<"PreSkillShellCommand">;
export type SetupHookInput = Unfired<"Setup">;
export type TaskCompletedHookInput = Unfired<"TaskCompleted">;
export type TaskCreatedHookInput = Unfired<"TaskCreated">;
export type TeammateIdleHookInput = Unfired<"TeammateIdle">;
export type UserPromptExpansionHookInput = Unfired<"UserPromptExpansion">;
export type WorktreeCreateHookInput = Unfired<"WorktreeCreate">;
export type WorktreeRemoveHookInput = Unfired<"WorktreeRemove">;

type Described =
  | NotificationHookInput
  | PermissionDeniedHookInput
  | PermissionRequestHookInput
  | PostCompactHookInput
  | PostToolBatchHookInput
  | PostToolUseFailureHookInput
  | PostToolUseHookInput
  | PreCompactHookInput
  | PreToolUseHookInput
  | SessionEndHookInput
  | SessionStartHookInput
  | StopFailureHookInput
  | StopHookInput
  | SubagentStartHookInput
  | SubagentStopHookInput
  | UserPromptSubmitHookInput;
export type HookInput = Described | Unfired<Exclude<HookEvent, Described["hook_event_name"]>>;

export type AsyncHookJSONOutput = { async: true; asyncTimeout?: number };
export type SyncHookJSONOutput = {
  /** False ends the turn. */
  continue?: boolean;
  stopReason?: string;
  decision?: "approve" | "block";
  /** For the model. */
  reason?: string;
  /** For the user. */
  systemMessage?: string;
  suppressOutput?: boolean;
  hookSpecificOutput?: HookSpecificOutput;
};
export type HookJSONOutput = AsyncHookJSONOutput | SyncHookJSONOutput;
export type HookCallback = (
  input: HookInput,
  callId: string | undefined,
  context: { signal: AbortSignal },
) => Promise<HookJSONOutput>;

export interface HookCallbackMatcher {
  hooks: HookCallback[];
  /** Tool names, or a regular expression. Absent matches all. */
  matcher?: string;
  /** In seconds. */
  timeout?: number;
  onFailure?: "continue" | "block";
}
