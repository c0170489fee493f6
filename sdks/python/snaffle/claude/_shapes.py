# Code generated from protocol/claude.json by `cargo xtask codegen`. DO NOT EDIT.
"""The dictionaries and literals that are the same in TypeScript."""

from typing import Any, Literal, TypedDict

PermissionMode = Literal[
    "default",
    "acceptEdits",
    "plan",
    "bypassPermissions",
    "dontAsk",
    "auto",
]
"""How calls are judged when no rule decides."""

PermissionBehavior = Literal[
    "allow",
    "deny",
    "ask",
]
"""What a rule does."""

PermissionUpdateDestination = Literal[
    "session",
    "userSettings",
    "projectSettings",
    "localSettings",
]
"""Where a change of permissions is kept."""

HookPermissionDecision = Literal[
    "allow",
    "deny",
    "ask",
    "defer",
]
"""What a hook says about a call."""

SettingSource = Literal[
    "user",
    "project",
    "local",
]
"""A group of settings files."""

EffortLevel = Literal[
    "low",
    "medium",
    "high",
    "xhigh",
    "max",
]
"""How hard the model thinks."""

SdkBeta = Literal[
    "context-1m-2025-08-07",
]
"""A beta feature of Anthropic's API."""

FastModeState = Literal[
    "off",
    "cooldown",
    "on",
]
"""Whether fast mode is in use."""

FastModeDisabledReason = Literal[
    "free",
    "preference",
    "extra_usage_disabled",
    "network_error",
    "unknown",
    "not_first_party",
    "disabled_by_env",
    "model_not_allowed",
    "sdk_opt_in_required",
    "pending",
]
"""Why fast mode is off."""

TaskNotificationStatus = Literal[
    "completed",
    "failed",
    "stopped",
]
"""How a task ended."""

TaskUpdatedStatus = Literal[
    "pending",
    "running",
    "paused",
    "completed",
    "failed",
    "killed",
]
"""The state of a task."""

McpServerConnectionStatus = Literal[
    "connected",
    "failed",
    "needs-auth",
    "pending",
    "disabled",
]
"""The state of an MCP server."""

SandboxIgnoreViolations = dict[str, list[str]]
"""By command, the paths whose refusals are not reported."""


class TaskUsage(TypedDict):
    """What a task has used."""

    total_tokens: int
    tool_uses: int
    duration_ms: int


class _ModelUsage(TypedDict):
    inputTokens: int
    outputTokens: int
    cacheReadInputTokens: int
    cacheCreationInputTokens: int
    webSearchRequests: int
    costUSD: float
    contextWindow: int
    maxOutputTokens: int


class ModelUsage(_ModelUsage, total=False):
    """What a session has used of one model."""

    canonicalModel: str
    provider: str


class SDKControlSetPermissionModeResponse(TypedDict):
    """The mode now in force."""

    mode: PermissionMode


class _ContextUsageCategory(TypedDict):
    name: str
    tokens: int
    color: str


class ContextUsageCategory(_ContextUsageCategory, total=False):
    """One kind of content in the context window."""

    isDeferred: bool


class _ContextUsageResponse(TypedDict):
    categories: list[ContextUsageCategory]
    totalTokens: int
    maxTokens: int
    rawMaxTokens: int
    percentage: float
    model: str
    isAutoCompactEnabled: bool
    memoryFiles: list[dict[str, Any]]
    mcpTools: list[dict[str, Any]]
    agents: list[dict[str, Any]]
    gridRows: list[list[dict[str, Any]]]


class ContextUsageResponse(_ContextUsageResponse, total=False):
    """What fills the context window."""

    autoCompactThreshold: int
    deferredBuiltinTools: list[dict[str, Any]]
    systemTools: list[dict[str, Any]]
    systemPromptSections: list[dict[str, Any]]
    slashCommands: dict[str, Any]
    skills: dict[str, Any]
    messageBreakdown: dict[str, Any]
    apiUsage: Any


class SdkPluginConfig(TypedDict):
    """A plugin's folder."""

    type: Literal["local"]
    path: str


class _SystemInitMcpServer(TypedDict):
    name: str
    status: str


class SystemInitMcpServer(_SystemInitMcpServer, total=False):
    """An MCP server, at the start of a turn."""

    source: str


class _SystemInitPlugin(TypedDict):
    name: str
    path: str


class SystemInitPlugin(_SystemInitPlugin, total=False):
    """A loaded plugin."""

    version: str


class _SystemInitPluginError(TypedDict):
    plugin: str
    type: str
    message: str


class SystemInitPluginError(_SystemInitPluginError, total=False):
    """A plugin that did not load."""

    path: str


class _SystemInitData(TypedDict):
    type: Literal["system"]
    subtype: Literal["init"]
    uuid: str
    session_id: str
    apiKeySource: str
    claude_code_version: str
    cwd: str
    tools: list[str]
    mcp_servers: list[SystemInitMcpServer]
    model: str
    permissionMode: PermissionMode
    slash_commands: list[str]
    output_style: str
    skills: list[str]
    plugins: list[SystemInitPlugin]


class SystemInitData(_SystemInitData, total=False):
    """The message that opens each turn."""

    agents: list[str]
    betas: list[str]
    terminal_slash_commands: list[str]
    plugin_errors: list[SystemInitPluginError]
    fast_mode_state: FastModeState
    fast_mode_disabled_reason: FastModeDisabledReason
    capabilities: list[str]


class _McpStdioServerConfig(TypedDict):
    command: str


class McpStdioServerConfig(_McpStdioServerConfig, total=False):
    """An MCP server that the runtime starts."""

    type: Literal["stdio"]
    args: list[str]
    env: dict[str, str]
    timeout: int
    alwaysLoad: bool


class _McpSSEServerConfig(TypedDict):
    type: Literal["sse"]
    url: str


class McpSSEServerConfig(_McpSSEServerConfig, total=False):
    """An MCP server reached by server-sent events."""

    headers: dict[str, str]
    timeout: int
    alwaysLoad: bool


class _McpHttpServerConfig(TypedDict):
    type: Literal["http"]
    url: str


class McpHttpServerConfig(_McpHttpServerConfig, total=False):
    """An MCP server reached by HTTP."""

    headers: dict[str, str]
    timeout: int
    alwaysLoad: bool


class McpSdkServerConfigStatus(TypedDict):
    """An MCP server in the program's own process."""

    type: Literal["sdk"]
    name: str


class McpClaudeAIProxyServerConfig(TypedDict):
    """An MCP server behind a subscription."""

    type: Literal["claudeai-proxy"]
    url: str
    id: str


class McpToolAnnotations(TypedDict, total=False):
    """What an MCP tool says about itself."""

    readOnly: bool
    destructive: bool
    openWorld: bool


class _McpToolInfo(TypedDict):
    name: str


class McpToolInfo(_McpToolInfo, total=False):
    """A tool of an MCP server."""

    description: str
    annotations: McpToolAnnotations


class McpServerInfo(TypedDict):
    """What an MCP server calls itself."""

    name: str
    version: str


class SandboxTlsTerminateConfig(TypedDict, total=False):
    """The authority of a proxy that opens TLS."""

    caCertPath: str
    caKeyPath: str


class SandboxNetworkConfig(TypedDict, total=False):
    """What sandboxed commands may connect to."""

    allowedDomains: list[str]
    deniedDomains: list[str]
    strictAllowlist: bool
    allowManagedDomainsOnly: bool
    allowUnixSockets: list[str]
    allowAllUnixSockets: bool
    allowLocalBinding: bool
    allowMachLookup: list[str]
    httpProxyPort: int
    socksProxyPort: int
    tlsTerminate: SandboxTlsTerminateConfig


class SandboxFilesystemConfig(TypedDict, total=False):
    """What sandboxed commands may read and write."""

    allowWrite: list[str]
    denyWrite: list[str]
    denyRead: list[str]
    allowRead: list[str]
    allowManagedReadPathsOnly: bool
    disabled: bool


class _SandboxCredentialFileEntry(TypedDict):
    path: str
    mode: Literal["deny", "mask"]


class SandboxCredentialFileEntry(_SandboxCredentialFileEntry, total=False):
    """A file that holds a secret."""

    extract: str
    onExtractNoMatch: Literal["warn", "deny", "error"]
    decode: Literal["jwt"]
    maskClaims: list[str]
    maskDuplicates: bool
    injectHosts: list[str]


class _SandboxCredentialEnvVarEntry(TypedDict):
    name: str
    mode: Literal["deny", "mask"]


class SandboxCredentialEnvVarEntry(_SandboxCredentialEnvVarEntry, total=False):
    """A variable that holds a secret."""

    extract: str
    onExtractNoMatch: Literal["warn", "deny", "error"]
    decode: Literal["jwt"]
    maskClaims: list[str]
    injectHosts: list[str]


class _SandboxAwsPair(TypedDict):
    accessKeyIdVar: str
    secretAccessKeyVar: str


class SandboxAwsPair(_SandboxAwsPair, total=False):
    """The variables of one AWS identity."""

    sessionTokenVar: str


class SandboxSigv4Config(TypedDict, total=False):
    """What becomes of AWS requests that cannot be signed again."""

    streaming: Literal["deny", "passthrough"]
    presigned: Literal["deny", "passthrough"]
    sigv4a: Literal["deny", "passthrough"]


class SandboxCredentialsConfig(TypedDict, total=False):
    """Secrets to keep from sandboxed commands."""

    preset: Literal["standard", "none"]
    files: list[SandboxCredentialFileEntry]
    envVars: list[SandboxCredentialEnvVarEntry]
    allowPlaintextInject: bool
    awsPairs: list[SandboxAwsPair]
    sigv4: SandboxSigv4Config


class _SandboxRipgrepConfig(TypedDict):
    command: str


class SandboxRipgrepConfig(_SandboxRipgrepConfig, total=False):
    """Another ripgrep."""

    args: list[str]


class SandboxSettings(TypedDict, total=False):
    """The sandbox around commands. The runtime refuses what it cannot enforce."""

    enabled: bool
    failIfUnavailable: bool
    autoAllowBashIfSandboxed: bool
    excludedCommands: list[str]
    allowUnsandboxedCommands: bool
    network: SandboxNetworkConfig
    filesystem: SandboxFilesystemConfig
    credentials: SandboxCredentialsConfig
    ignoreViolations: SandboxIgnoreViolations
    enableWeakerNestedSandbox: bool
    enableWeakerNetworkIsolation: bool
    allowAppleEvents: bool
    ripgrep: SandboxRipgrepConfig


class HookEffort(TypedDict):
    """The effort in force when a hook is called."""

    level: str


class _BackgroundTaskSummary(TypedDict):
    id: str
    type: str
    status: str
    description: str


class BackgroundTaskSummary(_BackgroundTaskSummary, total=False):
    """A task that is still running."""

    command: str
    agent_type: str
    server: str
    tool: str
    name: str


class SessionCronSummary(TypedDict):
    """A scheduled prompt."""

    id: str
    schedule: str
    recurring: bool
    prompt: str


class _PreToolUseHookSpecificOutput(TypedDict):
    hookEventName: Literal["PreToolUse"]


class PreToolUseHookSpecificOutput(_PreToolUseHookSpecificOutput, total=False):
    """What only a PreToolUse hook can answer."""

    permissionDecision: HookPermissionDecision
    permissionDecisionReason: str
    updatedInput: dict[str, Any]
    additionalContext: str


class _PostToolUseHookSpecificOutput(TypedDict):
    hookEventName: Literal["PostToolUse"]


class PostToolUseHookSpecificOutput(_PostToolUseHookSpecificOutput, total=False):
    """What only a PostToolUse hook can answer."""

    additionalContext: str
    updatedToolOutput: Any
    updatedMCPToolOutput: Any


class _UserPromptSubmitHookSpecificOutput(TypedDict):
    hookEventName: Literal["UserPromptSubmit"]


class UserPromptSubmitHookSpecificOutput(_UserPromptSubmitHookSpecificOutput, total=False):
    """What only a UserPromptSubmit hook can answer."""

    additionalContext: str
    sessionTitle: str
    suppressOriginalPrompt: bool


class _UserPromptExpansionHookSpecificOutput(TypedDict):
    hookEventName: Literal["UserPromptExpansion"]


class UserPromptExpansionHookSpecificOutput(_UserPromptExpansionHookSpecificOutput, total=False):
    """What only a UserPromptExpansion hook can answer."""

    additionalContext: str
    suppressOriginalPrompt: bool


class _SessionStartHookSpecificOutput(TypedDict):
    hookEventName: Literal["SessionStart"]


class SessionStartHookSpecificOutput(_SessionStartHookSpecificOutput, total=False):
    """What only a SessionStart hook can answer."""

    additionalContext: str
    initialUserMessage: str
    sessionTitle: str
    watchPaths: list[str]
    reloadSkills: bool


class PermissionRequestHookSpecificOutput(TypedDict):
    """What only a PermissionRequest hook can answer."""

    hookEventName: Literal["PermissionRequest"]
    decision: dict[str, Any]


class _PermissionDeniedHookSpecificOutput(TypedDict):
    hookEventName: Literal["PermissionDenied"]


class PermissionDeniedHookSpecificOutput(_PermissionDeniedHookSpecificOutput, total=False):
    """What only a PermissionDenied hook can answer."""

    retry: bool


class _PreModelSwitchHookSpecificOutput(TypedDict):
    hookEventName: Literal["PreModelSwitch"]


class PreModelSwitchHookSpecificOutput(_PreModelSwitchHookSpecificOutput, total=False):
    """What only a PreModelSwitch hook can answer."""

    permissionDecision: PermissionBehavior
    permissionDecisionReason: str


class _PreSkillShellCommandHookSpecificOutput(TypedDict):
    hookEventName: Literal["PreSkillShellCommand"]


class PreSkillShellCommandHookSpecificOutput(_PreSkillShellCommandHookSpecificOutput, total=False):
    """What only a PreSkillShellCommand hook can answer."""

    permissionDecision: HookPermissionDecision
    permissionDecisionReason: str
    updatedInput: dict[str, Any]


class WorktreeCreateHookSpecificOutput(TypedDict):
    """What only a WorktreeCreate hook can answer."""

    hookEventName: Literal["WorktreeCreate"]
    worktreePath: str


class _MessageDisplayHookSpecificOutput(TypedDict):
    hookEventName: Literal["MessageDisplay"]


class MessageDisplayHookSpecificOutput(_MessageDisplayHookSpecificOutput, total=False):
    """What only a MessageDisplay hook can answer."""

    displayContent: str


class _PostToolUseFailureHookSpecificOutput(TypedDict):
    hookEventName: Literal["PostToolUseFailure"]


class PostToolUseFailureHookSpecificOutput(_PostToolUseFailureHookSpecificOutput, total=False):
    """What only a PostToolUseFailure hook can answer."""

    additionalContext: str


class _PostToolBatchHookSpecificOutput(TypedDict):
    hookEventName: Literal["PostToolBatch"]


class PostToolBatchHookSpecificOutput(_PostToolBatchHookSpecificOutput, total=False):
    """What only a PostToolBatch hook can answer."""

    additionalContext: str


class _NotificationHookSpecificOutput(TypedDict):
    hookEventName: Literal["Notification"]


class NotificationHookSpecificOutput(_NotificationHookSpecificOutput, total=False):
    """What only a Notification hook can answer."""

    additionalContext: str


class _SubagentStartHookSpecificOutput(TypedDict):
    hookEventName: Literal["SubagentStart"]


class SubagentStartHookSpecificOutput(_SubagentStartHookSpecificOutput, total=False):
    """What only a SubagentStart hook can answer."""

    additionalContext: str


class _StopHookSpecificOutput(TypedDict):
    hookEventName: Literal["Stop"]


class StopHookSpecificOutput(_StopHookSpecificOutput, total=False):
    """What only a Stop hook can answer."""

    additionalContext: str


class _SubagentStopHookSpecificOutput(TypedDict):
    hookEventName: Literal["SubagentStop"]


class SubagentStopHookSpecificOutput(_SubagentStopHookSpecificOutput, total=False):
    """What only a SubagentStop hook can answer."""

    additionalContext: str


class _PostModelSwitchHookSpecificOutput(TypedDict):
    hookEventName: Literal["PostModelSwitch"]


class PostModelSwitchHookSpecificOutput(_PostModelSwitchHookSpecificOutput, total=False):
    """What only a PostModelSwitch hook can answer."""

    additionalContext: str


class _SetupHookSpecificOutput(TypedDict):
    hookEventName: Literal["Setup"]


class SetupHookSpecificOutput(_SetupHookSpecificOutput, total=False):
    """What only a Setup hook can answer."""

    additionalContext: str


class _ElicitationHookSpecificOutput(TypedDict):
    hookEventName: Literal["Elicitation"]


class ElicitationHookSpecificOutput(_ElicitationHookSpecificOutput, total=False):
    """What only a Elicitation hook can answer."""

    action: Literal["accept", "decline", "cancel"]
    content: dict[str, Any]


class _ElicitationResultHookSpecificOutput(TypedDict):
    hookEventName: Literal["ElicitationResult"]


class ElicitationResultHookSpecificOutput(_ElicitationResultHookSpecificOutput, total=False):
    """What only a ElicitationResult hook can answer."""

    action: Literal["accept", "decline", "cancel"]
    content: dict[str, Any]


class _CwdChangedHookSpecificOutput(TypedDict):
    hookEventName: Literal["CwdChanged"]


class CwdChangedHookSpecificOutput(_CwdChangedHookSpecificOutput, total=False):
    """What only a CwdChanged hook can answer."""

    watchPaths: list[str]


class _FileChangedHookSpecificOutput(TypedDict):
    hookEventName: Literal["FileChanged"]


class FileChangedHookSpecificOutput(_FileChangedHookSpecificOutput, total=False):
    """What only a FileChanged hook can answer."""

    watchPaths: list[str]


McpServerStatusConfig = (
    McpStdioServerConfig
    | McpSSEServerConfig
    | McpHttpServerConfig
    | McpSdkServerConfigStatus
    | McpClaudeAIProxyServerConfig
)
"""How an MCP server was configured."""

HookSpecificOutput = (
    PreToolUseHookSpecificOutput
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
    | FileChangedHookSpecificOutput
)
"""The part of a hook's answer that depends on the event."""
