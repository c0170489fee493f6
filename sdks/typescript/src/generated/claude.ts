// Code generated from protocol/claude.json by `cargo xtask codegen`. DO NOT EDIT.
// The types of `snaffle/claude` that are the same in Python.

/** How calls are judged when no rule decides. */
export type PermissionMode =
  | "default"
  | "acceptEdits"
  | "plan"
  | "bypassPermissions"
  | "dontAsk"
  | "auto";

/** What a rule does. */
export type PermissionBehavior =
  | "allow"
  | "deny"
  | "ask";

/** Where a change of permissions is kept. */
export type PermissionUpdateDestination =
  | "session"
  | "userSettings"
  | "projectSettings"
  | "localSettings";

/** What a hook says about a call. */
export type HookPermissionDecision =
  | "allow"
  | "deny"
  | "ask"
  | "defer";

/** A group of settings files. */
export type SettingSource =
  | "user"
  | "project"
  | "local";

/** How hard the model thinks. */
export type EffortLevel =
  | "low"
  | "medium"
  | "high"
  | "xhigh"
  | "max";

/** A beta feature of Anthropic's API. */
export type SdkBeta =
  | "context-1m-2025-08-07";

/** Whether fast mode is in use. */
export type FastModeState =
  | "off"
  | "cooldown"
  | "on";

/** Why fast mode is off. */
export type FastModeDisabledReason =
  | "free"
  | "preference"
  | "extra_usage_disabled"
  | "network_error"
  | "unknown"
  | "not_first_party"
  | "disabled_by_env"
  | "model_not_allowed"
  | "sdk_opt_in_required"
  | "pending";

/** How a task ended. */
export type TaskNotificationStatus =
  | "completed"
  | "failed"
  | "stopped";

/** The state of a task. */
export type TaskUpdatedStatus =
  | "pending"
  | "running"
  | "paused"
  | "completed"
  | "failed"
  | "killed";

/** The state of an MCP server. */
export type McpServerConnectionStatus =
  | "connected"
  | "failed"
  | "needs-auth"
  | "pending"
  | "disabled";

/** By command, the paths whose refusals are not reported. */
export type SandboxIgnoreViolations = Record<string, string[]>;

/** What a task has used. */
export type TaskUsage = {
  total_tokens: number;
  tool_uses: number;
  duration_ms: number;
};

/** What a session has used of one model. */
export type ModelUsage = {
  inputTokens: number;
  outputTokens: number;
  cacheReadInputTokens: number;
  cacheCreationInputTokens: number;
  webSearchRequests: number;
  costUSD: number;
  contextWindow: number;
  maxOutputTokens: number;
  canonicalModel?: string;
  provider?: string;
};

/** The mode now in force. */
export type SDKControlSetPermissionModeResponse = {
  mode: PermissionMode;
};

/** One kind of content in the context window. */
export type ContextUsageCategory = {
  name: string;
  tokens: number;
  color: string;
  isDeferred?: boolean;
};

/** What fills the context window. */
export type ContextUsageResponse = {
  categories: ContextUsageCategory[];
  totalTokens: number;
  maxTokens: number;
  rawMaxTokens: number;
  percentage: number;
  model: string;
  isAutoCompactEnabled: boolean;
  memoryFiles: Record<string, unknown>[];
  mcpTools: Record<string, unknown>[];
  agents: Record<string, unknown>[];
  gridRows: Record<string, unknown>[][];
  autoCompactThreshold?: number;
  deferredBuiltinTools?: Record<string, unknown>[];
  systemTools?: Record<string, unknown>[];
  systemPromptSections?: Record<string, unknown>[];
  slashCommands?: Record<string, unknown>;
  skills?: Record<string, unknown>;
  messageBreakdown?: Record<string, unknown>;
  apiUsage?: unknown;
};

/** A plugin's folder. */
export type SdkPluginConfig = {
  type: "local";
  path: string;
};

/** An MCP server, at the start of a turn. */
export type SystemInitMcpServer = {
  name: string;
  status: string;
  source?: string;
};

/** A loaded plugin. */
export type SystemInitPlugin = {
  name: string;
  path: string;
  version?: string;
};

/** A plugin that did not load. */
export type SystemInitPluginError = {
  plugin: string;
  type: string;
  message: string;
  path?: string;
};

/** The message that opens each turn. */
export type SystemInitData = {
  type: "system";
  subtype: "init";
  uuid: string;
  session_id: string;
  apiKeySource: string;
  claude_code_version: string;
  cwd: string;
  tools: string[];
  mcp_servers: SystemInitMcpServer[];
  model: string;
  permissionMode: PermissionMode;
  slash_commands: string[];
  output_style: string;
  skills: string[];
  plugins: SystemInitPlugin[];
  agents?: string[];
  betas?: string[];
  terminal_slash_commands?: string[];
  plugin_errors?: SystemInitPluginError[];
  fast_mode_state?: FastModeState;
  fast_mode_disabled_reason?: FastModeDisabledReason;
  capabilities?: string[];
};

/** An MCP server that the runtime starts. */
export type McpStdioServerConfig = {
  type?: "stdio";
  command: string;
  args?: string[];
  env?: Record<string, string>;
  timeout?: number;
  alwaysLoad?: boolean;
};

/** An MCP server reached by server-sent events. */
export type McpSSEServerConfig = {
  type: "sse";
  url: string;
  headers?: Record<string, string>;
  timeout?: number;
  alwaysLoad?: boolean;
};

/** An MCP server reached by HTTP. */
export type McpHttpServerConfig = {
  type: "http";
  url: string;
  headers?: Record<string, string>;
  timeout?: number;
  alwaysLoad?: boolean;
};

/** An MCP server in the program's own process. */
export type McpSdkServerConfigStatus = {
  type: "sdk";
  name: string;
};

/** An MCP server behind a subscription. */
export type McpClaudeAIProxyServerConfig = {
  type: "claudeai-proxy";
  url: string;
  id: string;
};

/** What an MCP tool says about itself. */
export type McpToolAnnotations = {
  readOnly?: boolean;
  destructive?: boolean;
  openWorld?: boolean;
};

/** A tool of an MCP server. */
export type McpToolInfo = {
  name: string;
  description?: string;
  annotations?: McpToolAnnotations;
};

/** What an MCP server calls itself. */
export type McpServerInfo = {
  name: string;
  version: string;
};

/** The authority of a proxy that opens TLS. */
export type SandboxTlsTerminateConfig = {
  caCertPath?: string;
  caKeyPath?: string;
};

/** What sandboxed commands may connect to. */
export type SandboxNetworkConfig = {
  allowedDomains?: string[];
  deniedDomains?: string[];
  strictAllowlist?: boolean;
  allowManagedDomainsOnly?: boolean;
  allowUnixSockets?: string[];
  allowAllUnixSockets?: boolean;
  allowLocalBinding?: boolean;
  allowMachLookup?: string[];
  httpProxyPort?: number;
  socksProxyPort?: number;
  tlsTerminate?: SandboxTlsTerminateConfig;
};

/** What sandboxed commands may read and write. */
export type SandboxFilesystemConfig = {
  allowWrite?: string[];
  denyWrite?: string[];
  denyRead?: string[];
  allowRead?: string[];
  allowManagedReadPathsOnly?: boolean;
  disabled?: boolean;
};

/** A file that holds a secret. */
export type SandboxCredentialFileEntry = {
  path: string;
  mode: "deny" | "mask";
  extract?: string;
  onExtractNoMatch?: "warn" | "deny" | "error";
  decode?: "jwt";
  maskClaims?: string[];
  maskDuplicates?: boolean;
  injectHosts?: string[];
};

/** A variable that holds a secret. */
export type SandboxCredentialEnvVarEntry = {
  name: string;
  mode: "deny" | "mask";
  extract?: string;
  onExtractNoMatch?: "warn" | "deny" | "error";
  decode?: "jwt";
  maskClaims?: string[];
  injectHosts?: string[];
};

/** The variables of one AWS identity. */
export type SandboxAwsPair = {
  accessKeyIdVar: string;
  secretAccessKeyVar: string;
  sessionTokenVar?: string;
};

/** What becomes of AWS requests that cannot be signed again. */
export type SandboxSigv4Config = {
  streaming?: "deny" | "passthrough";
  presigned?: "deny" | "passthrough";
  sigv4a?: "deny" | "passthrough";
};

/** Secrets to keep from sandboxed commands. */
export type SandboxCredentialsConfig = {
  preset?: "standard" | "none";
  files?: SandboxCredentialFileEntry[];
  envVars?: SandboxCredentialEnvVarEntry[];
  allowPlaintextInject?: boolean;
  awsPairs?: SandboxAwsPair[];
  sigv4?: SandboxSigv4Config;
};

/** Another ripgrep. */
export type SandboxRipgrepConfig = {
  command: string;
  args?: string[];
};

/** The sandbox around commands. The runtime refuses what it cannot enforce. */
export type SandboxSettings = {
  enabled?: boolean;
  failIfUnavailable?: boolean;
  autoAllowBashIfSandboxed?: boolean;
  excludedCommands?: string[];
  allowUnsandboxedCommands?: boolean;
  network?: SandboxNetworkConfig;
  filesystem?: SandboxFilesystemConfig;
  credentials?: SandboxCredentialsConfig;
  ignoreViolations?: SandboxIgnoreViolations;
  enableWeakerNestedSandbox?: boolean;
  enableWeakerNetworkIsolation?: boolean;
  allowAppleEvents?: boolean;
  ripgrep?: SandboxRipgrepConfig;
};

/** The effort in force when a hook is called. */
export type HookEffort = {
  level: string;
};

/** A task that is still running. */
export type BackgroundTaskSummary = {
  id: string;
  type: string;
  status: string;
  description: string;
  command?: string;
  agent_type?: string;
  server?: string;
  tool?: string;
  name?: string;
};

/** A scheduled prompt. */
export type SessionCronSummary = {
  id: string;
  schedule: string;
  recurring: boolean;
  prompt: string;
};

/** What only a PreToolUse hook can answer. */
export type PreToolUseHookSpecificOutput = {
  hookEventName: "PreToolUse";
  permissionDecision?: HookPermissionDecision;
  permissionDecisionReason?: string;
  updatedInput?: Record<string, unknown>;
  additionalContext?: string;
};

/** What only a PostToolUse hook can answer. */
export type PostToolUseHookSpecificOutput = {
  hookEventName: "PostToolUse";
  additionalContext?: string;
  updatedToolOutput?: unknown;
  updatedMCPToolOutput?: unknown;
};

/** What only a UserPromptSubmit hook can answer. */
export type UserPromptSubmitHookSpecificOutput = {
  hookEventName: "UserPromptSubmit";
  additionalContext?: string;
  sessionTitle?: string;
  suppressOriginalPrompt?: boolean;
};

/** What only a UserPromptExpansion hook can answer. */
export type UserPromptExpansionHookSpecificOutput = {
  hookEventName: "UserPromptExpansion";
  additionalContext?: string;
  suppressOriginalPrompt?: boolean;
};

/** What only a SessionStart hook can answer. */
export type SessionStartHookSpecificOutput = {
  hookEventName: "SessionStart";
  additionalContext?: string;
  initialUserMessage?: string;
  sessionTitle?: string;
  watchPaths?: string[];
  reloadSkills?: boolean;
};

/** What only a PermissionRequest hook can answer. */
export type PermissionRequestHookSpecificOutput = {
  hookEventName: "PermissionRequest";
  decision: Record<string, unknown>;
};

/** What only a PermissionDenied hook can answer. */
export type PermissionDeniedHookSpecificOutput = {
  hookEventName: "PermissionDenied";
  retry?: boolean;
};

/** What only a PreModelSwitch hook can answer. */
export type PreModelSwitchHookSpecificOutput = {
  hookEventName: "PreModelSwitch";
  permissionDecision?: PermissionBehavior;
  permissionDecisionReason?: string;
};

/** What only a PreSkillShellCommand hook can answer. */
export type PreSkillShellCommandHookSpecificOutput = {
  hookEventName: "PreSkillShellCommand";
  permissionDecision?: HookPermissionDecision;
  permissionDecisionReason?: string;
  updatedInput?: Record<string, unknown>;
};

/** What only a WorktreeCreate hook can answer. */
export type WorktreeCreateHookSpecificOutput = {
  hookEventName: "WorktreeCreate";
  worktreePath: string;
};

/** What only a MessageDisplay hook can answer. */
export type MessageDisplayHookSpecificOutput = {
  hookEventName: "MessageDisplay";
  displayContent?: string;
};

/** What only a PostToolUseFailure hook can answer. */
export type PostToolUseFailureHookSpecificOutput = {
  hookEventName: "PostToolUseFailure";
  additionalContext?: string;
};

/** What only a PostToolBatch hook can answer. */
export type PostToolBatchHookSpecificOutput = {
  hookEventName: "PostToolBatch";
  additionalContext?: string;
};

/** What only a Notification hook can answer. */
export type NotificationHookSpecificOutput = {
  hookEventName: "Notification";
  additionalContext?: string;
};

/** What only a SubagentStart hook can answer. */
export type SubagentStartHookSpecificOutput = {
  hookEventName: "SubagentStart";
  additionalContext?: string;
};

/** What only a Stop hook can answer. */
export type StopHookSpecificOutput = {
  hookEventName: "Stop";
  additionalContext?: string;
};

/** What only a SubagentStop hook can answer. */
export type SubagentStopHookSpecificOutput = {
  hookEventName: "SubagentStop";
  additionalContext?: string;
};

/** What only a PostModelSwitch hook can answer. */
export type PostModelSwitchHookSpecificOutput = {
  hookEventName: "PostModelSwitch";
  additionalContext?: string;
};

/** What only a Setup hook can answer. */
export type SetupHookSpecificOutput = {
  hookEventName: "Setup";
  additionalContext?: string;
};

/** What only a Elicitation hook can answer. */
export type ElicitationHookSpecificOutput = {
  hookEventName: "Elicitation";
  action?: "accept" | "decline" | "cancel";
  content?: Record<string, unknown>;
};

/** What only a ElicitationResult hook can answer. */
export type ElicitationResultHookSpecificOutput = {
  hookEventName: "ElicitationResult";
  action?: "accept" | "decline" | "cancel";
  content?: Record<string, unknown>;
};

/** What only a CwdChanged hook can answer. */
export type CwdChangedHookSpecificOutput = {
  hookEventName: "CwdChanged";
  watchPaths?: string[];
};

/** What only a FileChanged hook can answer. */
export type FileChangedHookSpecificOutput = {
  hookEventName: "FileChanged";
  watchPaths?: string[];
};

/** How an MCP server was configured. */
export type McpServerStatusConfig =
  | McpStdioServerConfig
  | McpSSEServerConfig
  | McpHttpServerConfig
  | McpSdkServerConfigStatus
  | McpClaudeAIProxyServerConfig;

/** The part of a hook's answer that depends on the event. */
export type HookSpecificOutput =
  | PreToolUseHookSpecificOutput
  | PostToolUseHookSpecificOutput
  | UserPromptSubmitHookSpecificOutput
  | UserPromptExpansionHookSpecificOutput
  | SessionStartHookSpecificOutput
  | PermissionRequestHookSpecificOutput
  | PermissionDeniedHookSpecificOutput
  | PreModelSwitchHookSpecificOutput
  | PreSkillShellCommandHookSpecificOutput
  | WorktreeCreateHookSpecificOutput
  | MessageDisplayHookSpecificOutput
  | PostToolUseFailureHookSpecificOutput
  | PostToolBatchHookSpecificOutput
  | NotificationHookSpecificOutput
  | SubagentStartHookSpecificOutput
  | StopHookSpecificOutput
  | SubagentStopHookSpecificOutput
  | PostModelSwitchHookSpecificOutput
  | SetupHookSpecificOutput
  | ElicitationHookSpecificOutput
  | ElicitationResultHookSpecificOutput
  | CwdChangedHookSpecificOutput
  | FileChangedHookSpecificOutput;
