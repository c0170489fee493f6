"""The dictionaries that a schema cannot give: they hold objects or keywords, or TypeScript spells them otherwise."""

from collections.abc import Awaitable, Callable
from typing import Any, Literal, TypedDict

from . import _shapes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import NotRequired
else:
    try:
        from typing import NotRequired
    except ImportError:  # Python 3.10, where only type checkers will know which keys are optional.

        class NotRequired:
            def __class_getitem__(cls, hint):
                return hint


class SystemPromptPreset(TypedDict):
    type: Literal["preset"]
    preset: Literal["claude_code"]
    append: NotRequired[str]
    exclude_dynamic_sections: NotRequired[bool]
    snapshot: NotRequired[bool]


class SystemPromptCustom(TypedDict):
    type: Literal["custom"]
    prompt: str
    snapshot: NotRequired[bool]


class SystemPromptFile(TypedDict):
    type: Literal["file"]
    path: str


class ToolsPreset(TypedDict):
    type: Literal["preset"]
    preset: Literal["claude_code"]


class TaskBudget(TypedDict):
    total: int


ThinkingDisplay = Literal["summarized", "omitted"]


class ThinkingConfigAdaptive(TypedDict):
    type: Literal["adaptive"]
    display: NotRequired[ThinkingDisplay]


class ThinkingConfigEnabled(TypedDict):
    type: Literal["enabled"]
    budget_tokens: int
    display: NotRequired[ThinkingDisplay]


class ThinkingConfigDisabled(TypedDict):
    type: Literal["disabled"]


ThinkingConfig = ThinkingConfigAdaptive | ThinkingConfigEnabled | ThinkingConfigDisabled


class McpSdkServerConfig(TypedDict):
    type: Literal["sdk"]
    name: str
    instance: Any


McpServerConfig = (
    _shapes.McpStdioServerConfig | _shapes.McpSSEServerConfig | _shapes.McpHttpServerConfig | McpSdkServerConfig
)


class McpServerStatus(TypedDict):
    name: str
    status: _shapes.McpServerConnectionStatus
    serverInfo: NotRequired[_shapes.McpServerInfo]
    error: NotRequired[str]
    config: NotRequired[_shapes.McpServerStatusConfig]
    scope: NotRequired[str]
    tools: NotRequired[list[_shapes.McpToolInfo]]


class McpStatusResponse(TypedDict):
    mcpServers: list[McpServerStatus]


MessageOriginKind = Literal[
    "auto-continuation",
    "channel",
    "coordinator",
    "human",
    "observer",
    "observer-activity",
    "peer",
    "task-notification",
    "unclassified",
]
TaskNotificationOriginSubkind = Literal["peer-send-message", "scheduled-trigger"]
_Sender = TypedDict("_Sender", {"from": str}, total=False)


class MessageOrigin(_Sender):
    kind: MessageOriginKind
    subkind: NotRequired[TaskNotificationOriginSubkind]
    name: NotRequired[str]
    body: NotRequired[str]
    server: NotRequired[str]
    fromSession: NotRequired[str]
    senderTaskId: NotRequired[str]
    verifiedPeerPid: NotRequired[int]


class SessionListSubkeysKey(TypedDict):
    project_key: str
    session_id: str


class SessionKey(SessionListSubkeysKey):
    subpath: NotRequired[str]


class SessionStoreEntry(TypedDict):
    type: str
    uuid: NotRequired[str]
    timestamp: NotRequired[str]


class SessionStoreListEntry(TypedDict):
    session_id: str
    mtime: int


class SessionSummaryEntry(SessionStoreListEntry):
    data: dict[str, Any]


SessionStoreFlushMode = Literal["batched", "eager"]
HookEvent = Literal[
    "Notification",
    "PermissionRequest",
    "PostToolUse",
    "PostToolUseFailure",
    "PreCompact",
    "PreToolUse",
    "Stop",
    "SubagentStart",
    "SubagentStop",
    "UserPromptSubmit",
]


class BaseHookInput(TypedDict):
    session_id: str
    transcript_path: str
    cwd: str
    permission_mode: NotRequired[str]
    prompt_id: NotRequired[str]
    effort: NotRequired[_shapes.HookEffort]


class _Call(BaseHookInput):
    tool_name: str
    tool_input: dict[str, Any]
    agent_id: NotRequired[str]
    agent_type: NotRequired[str]


class _Stopping(BaseHookInput):
    stop_hook_active: bool
    last_assistant_message: NotRequired[str]
    background_tasks: NotRequired[list[_shapes.BackgroundTaskSummary]]
    session_crons: NotRequired[list[_shapes.SessionCronSummary]]


class PermissionRequestHookInput(_Call):
    hook_event_name: Literal["PermissionRequest"]
    permission_suggestions: NotRequired[list[Any]]


class PreToolUseHookInput(_Call):
    hook_event_name: Literal["PreToolUse"]
    tool_use_id: str


class PostToolUseHookInput(_Call):
    hook_event_name: Literal["PostToolUse"]
    tool_use_id: str
    tool_response: Any
    duration_ms: NotRequired[int]


class PostToolUseFailureHookInput(_Call):
    hook_event_name: Literal["PostToolUseFailure"]
    tool_use_id: str
    error: str
    is_interrupt: NotRequired[bool]
    duration_ms: NotRequired[int]


class UserPromptSubmitHookInput(BaseHookInput):
    hook_event_name: Literal["UserPromptSubmit"]
    prompt: str


class StopHookInput(_Stopping):
    hook_event_name: Literal["Stop"]


class SubagentStartHookInput(BaseHookInput):
    hook_event_name: Literal["SubagentStart"]
    agent_id: str
    agent_type: str


class SubagentStopHookInput(_Stopping):
    hook_event_name: Literal["SubagentStop"]
    agent_id: str
    agent_type: str
    agent_transcript_path: str


class PreCompactHookInput(BaseHookInput):
    hook_event_name: Literal["PreCompact"]
    trigger: Literal["manual", "auto"]
    custom_instructions: str | None


class NotificationHookInput(BaseHookInput):
    hook_event_name: Literal["Notification"]
    notification_type: str
    message: str
    title: NotRequired[str]


class AsyncHookJSONOutput(TypedDict):
    async_: Literal[True]
    asyncTimeout: NotRequired[int]


class SyncHookJSONOutput(TypedDict, total=False):
    continue_: bool
    stopReason: str
    decision: Literal["block"]
    reason: str
    systemMessage: str
    suppressOutput: bool
    hookSpecificOutput: _shapes.HookSpecificOutput


class HookContext(TypedDict):
    signal: Any | None


HookInput = (
    PermissionRequestHookInput
    | PreToolUseHookInput
    | PostToolUseHookInput
    | PostToolUseFailureHookInput
    | UserPromptSubmitHookInput
    | StopHookInput
    | SubagentStartHookInput
    | SubagentStopHookInput
    | PreCompactHookInput
    | NotificationHookInput
)
HookJSONOutput = AsyncHookJSONOutput | SyncHookJSONOutput
HookCallback = Callable[[HookInput, str | None, HookContext], Awaitable[HookJSONOutput]]
