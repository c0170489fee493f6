# What the upstream packages export and our modules lack, or have otherwise, by reason.

python:
  The protocol's envelopes, which programs never handle: [
    ControlErrorResponse, ControlResponse, McpServer, SDKControlInitializeRequest, SDKControlInterruptRequest,
    SDKControlMcpMessageRequest, SDKControlMcpReconnectRequest, SDKControlMcpToggleRequest,
    SDKControlPermissionRequest, SDKControlRequest, SDKControlResponse, SDKControlRewindFilesRequest,
    SDKControlSetPermissionModeRequest, SDKControlStopTaskRequest, SDKHookCallbackRequest,
  ]
  It is a plain class, not a pydantic model: [
    ToolAnnotations (bases), ToolAnnotations.model_config,
  ]

typescript:
  These name snaffle's own tools: [
    BUILTIN_TOOL_NAMES, LEGACY_TOOL_NAME_ALIASES,
  ]
  Subscriptions, usage reports and an organisation's policy: [
    ORG_POLICY_LIMIT_PREFIXES, USAGE_LIMIT_ERROR_PREFIXES, USAGE_TRANSITION_PREFIXES, USAGE_WARNING_PREFIXES,
    UsageStats, UsageStatsOptions, UsageStatsTokens, readUsageStats, matchDeniedModels, DeniedModelsMatch,
    PolicySettingsOrigin, SDKUsageReport, McpServerToolPolicy,
  ]
  Remote sessions: [
    DirectConnectError, DirectConnectTransport, parseDirectConnectUrl, loadRemoteControlHost, RemoteControlHost,
    EnvironmentCall, EnvironmentCalls, FolderOffer, SessionsWatch, SessionsWatchApi, SessionsWatchDeps,
    SessionsWatchEnd, SessionsWatchFrame, SessionsWatchState, SessionsWatchTiming, Transport,
  ]
  Parts of Anthropic's own apps: [
    CommandMatcher, FileIndex, ConfigScope, archiveSession, unarchiveSession, copySubagentsForFork,
    copyTranscriptForFork, ForkCopyOptions, ForkCopyResult,
  ]
  Spare processes, where startup() is enough: [
    prewarm, SpareProcess, ClaimOptions,
  ]
  Types of messages and replies that snaffle never sends: [
    McpServerProvenance, SDKActiveGoalMessage, SDKContextUsage, SDKContextUsageCategory, SDKControlGetUsageResponse,
    SDKControlListPermissionRulesResponse, SDKControlMcpReadResourceResponse, SDKControlPermissionRulesState,
    SDKControlReadFileResponse, SDKControlReloadOutputStylesResponse, SDKControlReloadPluginsResponse,
    SDKControlReloadSkillsResponse, SDKControlRequestProgressMessage, SDKElicitationCompleteMessage,
    SDKFilesPersistedEvent, SDKMcpResourceLink, SDKMemoryRecallMessage, SDKModelRefusalFallbackMessage,
    SDKModelRefusalNoFallbackMessage, SDKNotificationMessage, SDKPermissionRuleDescription, SDKPermissionRuleEntry,
    SDKPermissionWorkspaceDirectory, SDKPluginInstallMessage, SDKSessionWritesLostMessage, SDKSettingsParseError,
    SDKStartupFailureReason, SDKThinkingTokensMessage, SDKWorkerShuttingDownMessage,
  ]
  The protocol's envelopes, which programs never handle: [
    SDKControlRequest, SDKControlResponse,
  ]
