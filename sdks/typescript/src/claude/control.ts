// The questions that the runtime asks a program, and the answers to a program's own.

import type {
  ContextUsageResponse,
  EffortLevel,
  McpServerConnectionStatus,
  McpServerInfo,
  McpServerStatusConfig,
  McpToolInfo,
  PermissionBehavior,
  PermissionMode,
  PermissionUpdateDestination,
} from "../generated/claude.js";

type Json = Record<string, unknown>;
type Asked = { signal: AbortSignal; requestId: string };
type Labels = { title?: string; displayName?: string; description?: string };

export type PermissionRuleValue = { toolName: string; ruleContent?: string };
export type PermissionUpdate = { destination: PermissionUpdateDestination | "cliArg" } & (
  | { type: `${"add" | "replace" | "remove"}Rules`; behavior: PermissionBehavior; rules: PermissionRuleValue[] }
  | { type: `${"add" | "remove"}Directories`; directories: string[] }
  | { type: "setMode"; mode: PermissionMode }
);
export type PermissionDecisionClassification = "config" | "user_temporary" | "user_permanent" | "user_reject";
export type PermissionResult = { toolUseID?: string; decisionClassification?: PermissionDecisionClassification } & (
  | { behavior: "allow"; updatedInput?: Json; updatedPermissions?: PermissionUpdate[] }
  | { behavior: "deny"; message: string; interrupt?: boolean }
);
/** Judges a call that no rule or mode decided. Null sends no answer. */
export type CanUseTool = (
  tool: string,
  input: Json,
  context: Asked &
    Labels & {
      toolUseID: string;
      agentID?: string;
      suggestions?: PermissionUpdate[];
      blockedPath?: string;
      decisionReason?: string;
    },
) => Promise<PermissionResult | null>;

export type ElicitationRequest = Labels & {
  serverName: string;
  message: string;
  mode?: "form" | "url";
  url?: string;
  elicitationId?: string;
  requestedSchema?: Json;
};
export type ElicitationResult = { action: "accept" | "decline" | "cancel"; content?: Json };
export type OnElicitation = (request: ElicitationRequest, context: Asked) => Promise<ElicitationResult | null>;
export type UserDialogRequest = { dialogKind: string; payload: Json; toolUseID?: string };
export type UserDialogResult = { behavior: "cancelled" } | { behavior: "completed"; result: unknown };
export type OnUserDialog = (request: UserDialogRequest, context: Asked) => Promise<UserDialogResult | null>;

export type ApiKeySource = string;
export type AccountInfo = Partial<
  Record<"apiKeySource" | "apiProvider" | "tokenSource" | "email" | "organization" | "subscriptionType", string>
>;
export type AgentInfo = { name: string; description: string; model?: string };
export type SlashCommand = { name: string; description: string; argumentHint: string; aliases?: string[] };
export type ModelInfo = {
  value: string;
  displayName: string;
  description: string;
  supportsEffort?: boolean;
  supportedEffortLevels?: EffortLevel[];
};
export type SDKControlInitializeResponse = {
  account: AccountInfo;
  agents: AgentInfo[];
  commands: SlashCommand[];
  models: ModelInfo[];
  output_style: string;
  available_output_styles: string[];
  hook_on_failure_supported?: boolean;
};
export type SDKControlInterruptResponse = { still_queued: string[] };
export type SDKControlGetContextUsageResponse = ContextUsageResponse;
export type McpServerStatus = {
  name: string;
  status: McpServerConnectionStatus;
  error?: string;
  scope?: string;
  config?: McpServerStatusConfig;
  serverInfo?: McpServerInfo;
  tools?: McpToolInfo[];
};
export type McpSetServersResult = { added: string[]; removed: string[]; errors: Record<string, string> };
export type RewindFilesResult = {
  canRewind: boolean;
  error?: string;
  filesChanged?: string[];
  insertions?: number;
  deletions?: number;
};
