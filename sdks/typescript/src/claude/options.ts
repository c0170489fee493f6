// The options of a query, and the types of their values.

import type { Readable, Writable } from "node:stream";
import type {
  EffortLevel,
  McpHttpServerConfig,
  McpSSEServerConfig,
  McpStdioServerConfig,
  PermissionBehavior,
  PermissionMode,
  SandboxSettings,
  SdkBeta,
  SdkPluginConfig,
  SettingSource,
} from "../generated/claude.js";
import type { CanUseTool, OnElicitation, OnUserDialog } from "./control.js";
import type { HookCallbackMatcher, HookEvent } from "./hooks.js";
import type { McpServer } from "./mcp.js";
import type { SessionStore } from "./store.js";

type Environment = Record<string, string | undefined>;
type Preset = { type: "preset"; preset: "claude_code" };
type Delivery = "argv" | "initialize";
type Shown = { display?: "summarized" | "omitted" };

export type McpSdkServerConfig = { type: "sdk"; name: string; timeout?: number; tools?: unknown[] };
export type McpSdkServerConfigWithInstance = McpSdkServerConfig & { instance: McpServer };
type External = McpStdioServerConfig | McpSSEServerConfig | McpHttpServerConfig;
export type McpServerConfig = External | McpSdkServerConfigWithInstance;
export type McpServerConfigForProcessTransport = External | McpSdkServerConfig;
export type AgentMcpServerSpec = string | Record<string, McpServerConfigForProcessTransport>;

export type ThinkingAdaptive = Shown & { type: "adaptive" };
export type ThinkingEnabled = Shown & { type: "enabled"; budgetTokens?: number };
export type ThinkingDisabled = { type: "disabled" };
export type ThinkingConfig = ThinkingAdaptive | ThinkingEnabled | ThinkingDisabled;
export type OutputFormatType = "json_schema";
export type BaseOutputFormat = { type: OutputFormatType };
export type JsonSchemaOutputFormat = BaseOutputFormat & { schema: Record<string, unknown> };
export type OutputFormat = JsonSchemaOutputFormat;
export type SessionStoreFlush = "batched" | "eager";
export type ToolConfig = { askUserQuestion?: { previewFormat?: "markdown" | "html" } };

/** What a settings.json holds. */
export interface Settings {
  permissions?: Partial<Record<PermissionBehavior | "additionalDirectories", string[]>> & {
    defaultMode?: PermissionMode;
    [key: string]: unknown;
  };
  env?: Record<string, string>;
  model?: string;
  sandbox?: SandboxSettings;
  [key: string]: unknown;
}

/** A kind of subagent. */
export interface AgentDefinition {
  description: string;
  prompt: string;
  initialPrompt?: string;
  model?: string;
  effort?: EffortLevel | number;
  maxTurns?: number;
  background?: boolean;
  permissionMode?: PermissionMode;
  tools?: string[];
  disallowedTools?: string[];
  mcpServers?: AgentMcpServerSpec[];
  skills?: string[];
  memory?: SettingSource;
}

export interface SpawnOptions {
  command: string;
  args: string[];
  cwd?: string;
  env: Environment;
  signal: AbortSignal;
}

/** The part of a `ChildProcess` that is used. */
export interface SpawnedProcess {
  stdin: Writable;
  stdout: Readable;
  kill(signal: NodeJS.Signals): boolean;
  on(event: "exit", listener: (code: number | null, signal: NodeJS.Signals | null) => void): unknown;
  on(event: "error", listener: (error: Error) => void): unknown;
}

/** The settings of a session. The runtime refuses, by name, those that it does not support. */
export interface Options {
  /** A model of any provider. */
  model?: string;
  fallbackModel?: string;
  betas?: SdkBeta[];
  effort?: EffortLevel;
  thinking?: ThinkingConfig;
  maxThinkingTokens?: number;
  maxTurns?: number;
  maxBudgetUsd?: number;
  taskBudget?: { total: number };
  outputFormat?: OutputFormat;

  /** Absent is an empty prompt. The preset is snaffle's coding prompt. */
  systemPrompt?:
    | string
    | string[]
    | { type: "custom"; prompt: string | string[]; snapshot?: boolean }
    | (Preset & { append?: string; excludeDynamicSections?: boolean; snapshot?: boolean });
  planModeInstructions?: string;
  verbatimPrompts?: boolean;
  agent?: string;
  agents?: Record<string, AgentDefinition>;
  skills?: string[] | "all";
  plugins?: SdkPluginConfig[];

  /** The tools that exist. `allowedTools` only approves them in advance. */
  tools?: string[] | Preset;
  toolAliases?: Record<string, string>;
  toolConfig?: ToolConfig;
  mcpServers?: Record<string, McpServerConfig>;
  strictMcpConfig?: boolean;
  onElicitation?: OnElicitation;

  allowedTools?: string[];
  disallowedTools?: string[];
  permissionMode?: PermissionMode;
  allowDangerouslySkipPermissions?: boolean;
  canUseTool?: CanUseTool;
  permissionPromptToolName?: string;
  permissionPrompts?: "host" | "none";
  hooks?: { [Event in HookEvent]?: HookCallbackMatcher[] };
  sandbox?: SandboxSettings;

  cwd?: string;
  additionalDirectories?: string[];
  projectConfigRoot?: string;
  /** A file's path, or what it would hold. */
  settings?: string | Settings;
  managedSettings?: Settings;
  settingSources?: SettingSource[];

  sessionId?: string;
  title?: string;
  continue?: boolean;
  resume?: string;
  resumeSessionAt?: string;
  resumeDropsTurn?: string;
  forkSession?: boolean;
  persistSession?: boolean;
  enableFileCheckpointing?: boolean;
  sessionStore?: SessionStore;
  sessionStoreFlush?: SessionStoreFlush;
  loadTimeoutMs?: number;

  includePartialMessages?: boolean;
  includeHookEvents?: boolean;
  forwardSubagentText?: boolean;
  agentProgressSummaries?: boolean;
  promptSuggestions?: boolean;
  perTaskStopAffordance?: boolean;
  askWhenAutoModeCannotCheck?: boolean;
  onUserDialog?: OnUserDialog;
  supportedDialogKinds?: string[];

  abortController?: AbortController;
  /** The binary. Absent, it is looked up as for an `Agent`. */
  pathToClaudeCodeExecutable?: string;
  /** What runs it, if it is a script. */
  executable?: "bun" | "deno" | "node";
  executableArgs?: string[];
  spawnClaudeCodeProcess?: (options: SpawnOptions) => SpawnedProcess;
  /** The whole environment, in place of this process's. */
  env?: Environment;
  extraArgs?: Record<string, string | null>;
  stderr?: (text: string) => void;
  debug?: boolean;
  debugFile?: string;
  mcpServersDelivery?: Delivery;
  settingsDelivery?: Delivery;
  pluginDelivery?: Delivery;
}
