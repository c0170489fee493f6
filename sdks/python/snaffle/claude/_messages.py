"""The messages that a program receives, and how they are read from the wire."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from ._errors import MessageParseError
from ._shapes import ModelUsage, TaskNotificationStatus, TaskUpdatedStatus, TaskUsage
from ._shapes_by_hand import MessageOrigin, SessionKey

ServerToolName = Literal[
    "advisor",
    "bash_code_execution",
    "code_execution",
    "text_editor_code_execution",
    "tool_search_tool_bm25",
    "tool_search_tool_regex",
    "web_fetch",
    "web_search",
]
AssistantMessageError = Literal[
    "authentication_failed", "billing_error", "invalid_request", "rate_limit", "server_error", "unknown"
]
RateLimitStatus = Literal["allowed", "allowed_warning", "rejected"]
RateLimitType = Literal["five_hour", "overage", "seven_day", "seven_day_opus", "seven_day_sonnet"]
TERMINAL_TASK_STATUSES = frozenset({"completed", "failed", "killed", "stopped"})


@dataclass
class TextBlock:
    """Prose."""

    text: str


@dataclass
class ThinkingBlock:
    """The model's reasoning."""

    thinking: str
    signature: str


@dataclass
class ToolUseBlock:
    """A call that the model asks for."""

    id: str
    name: str
    input: dict[str, Any]


@dataclass
class ToolResultBlock:
    """What the model is told about a call."""

    tool_use_id: str
    content: str | list[dict[str, Any]] | None = None
    is_error: bool | None = None


@dataclass
class ServerToolUseBlock:
    """A call that the provider runs itself."""

    id: str
    name: ServerToolName
    input: dict[str, Any]


@dataclass
class ServerToolResultBlock:
    """The result of a call that the provider ran."""

    tool_use_id: str
    content: dict[str, Any]


ContentBlock = TextBlock | ThinkingBlock | ToolUseBlock | ToolResultBlock | ServerToolUseBlock | ServerToolResultBlock


@dataclass
class UserMessage:
    """A prompt, a tool's result, or text that the runtime added."""

    content: str | list[ContentBlock]
    uuid: str | None = None
    parent_tool_use_id: str | None = None
    tool_use_result: Any = None
    origin: MessageOrigin | None = None


@dataclass
class AssistantMessage:
    """One block of a reply. The blocks of a reply share `message_id`."""

    content: list[ContentBlock]
    model: str
    parent_tool_use_id: str | None = None
    error: AssistantMessageError | None = None
    usage: dict[str, Any] | None = None
    message_id: str | None = None
    stop_reason: str | None = None
    session_id: str | None = None
    uuid: str | None = None
    user_message_uuid: str | None = None
    user_message_uuids: list[str] | None = None


@dataclass
class SystemMessage:
    """News from the runtime. `data` is the whole message."""

    subtype: str
    data: dict[str, Any]


@dataclass
class TaskStartedMessage(SystemMessage):
    """A subagent or a background command began."""

    task_id: str
    description: str
    uuid: str
    session_id: str
    tool_use_id: str | None = None
    task_type: str | None = None


@dataclass
class TaskProgressMessage(SystemMessage):
    """A subagent made a call."""

    task_id: str
    description: str
    usage: TaskUsage
    uuid: str
    session_id: str
    tool_use_id: str | None = None
    last_tool_name: str | None = None


@dataclass
class TaskNotificationMessage(SystemMessage):
    """A task ended."""

    task_id: str
    status: TaskNotificationStatus
    output_file: str
    summary: str
    uuid: str
    session_id: str
    tool_use_id: str | None = None
    usage: TaskUsage | None = None


@dataclass
class TaskUpdatedMessage(SystemMessage):
    """A task's state changed by `patch`."""

    task_id: str
    patch: dict[str, Any]
    status: TaskUpdatedStatus | None = None
    session_id: str | None = None
    uuid: str | None = None


@dataclass
class MirrorErrorMessage(SystemMessage):
    """The session store did not take some lines."""

    key: SessionKey | None = None
    error: str = ""


@dataclass
class HookEventMessage(SystemMessage):
    """A hook began or answered."""

    hook_event_name: str = ""
    session_id: str | None = None
    uuid: str | None = None


@dataclass
class DeferredToolUse:
    """A call that a hook put off."""

    id: str
    name: str
    input: dict[str, Any]


@dataclass
class ResultMessage:
    """The end of a turn."""

    subtype: str
    duration_ms: int
    duration_api_ms: int
    is_error: bool
    num_turns: int
    session_id: str
    stop_reason: str | None = None
    total_cost_usd: float | None = None
    usage: dict[str, Any] | None = None
    result: str | None = None
    structured_output: Any = None
    model_usage: dict[str, ModelUsage] | None = None
    permission_denials: list[Any] | None = None
    deferred_tool_use: DeferredToolUse | None = None
    errors: list[str] | None = None
    api_error_status: int | None = None
    uuid: str | None = None
    terminal_reason: str | None = None
    origin: MessageOrigin | None = None
    user_message_uuid: str | None = None
    user_message_uuids: list[str] | None = None


@dataclass
class StreamEvent:
    """A piece of a reply, as an Anthropic stream event whatever the provider."""

    uuid: str
    session_id: str
    event: dict[str, Any]
    parent_tool_use_id: str | None = None
    user_message_uuid: str | None = None
    user_message_uuids: list[str] | None = None


@dataclass
class RateLimitInfo:
    """How much of a subscription is left."""

    status: RateLimitStatus
    resets_at: int | None = None
    rate_limit_type: RateLimitType | None = None
    utilization: float | None = None
    overage_status: RateLimitStatus | None = None
    overage_resets_at: int | None = None
    overage_disabled_reason: str | None = None
    raw: dict[str, Any] = field(default_factory=dict)


@dataclass
class RateLimitEvent:
    """A change in what is left of a subscription."""

    rate_limit_info: RateLimitInfo
    uuid: str
    session_id: str


@dataclass
class ConversationResetMessage:
    """The history was cleared."""

    new_conversation_id: str
    uuid: str
    session_id: str


Message = (
    UserMessage
    | AssistantMessage
    | SystemMessage
    | ResultMessage
    | StreamEvent
    | RateLimitEvent
    | ConversationResetMessage
)

_BLOCKS: dict[str, type[ContentBlock]] = {
    "text": TextBlock,
    "thinking": ThinkingBlock,
    "tool_use": ToolUseBlock,
    "tool_result": ToolResultBlock,
    "server_tool_use": ServerToolUseBlock,
    "advisor_tool_result": ServerToolResultBlock,
}
_SYSTEM: dict[str, type[SystemMessage]] = {
    "task_started": TaskStartedMessage,
    "task_progress": TaskProgressMessage,
    "task_notification": TaskNotificationMessage,
    "mirror_error": MirrorErrorMessage,
}
T = TypeVar("T")


def camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.capitalize, rest))


def build(kind: type[T], wire: dict[str, Any], /, **known: Any) -> T:
    """A dataclass, with each field that is not `known` taken from the key of the same name."""
    names = kind.__dataclass_fields__  # type: ignore[attr-defined]
    return kind(**{name: wire[name] for name in names if name in wire} | known)


def _content(message: dict[str, Any]) -> Any:
    if isinstance(content := message["content"], str):
        return content
    return [build(_BLOCKS[block["type"]], block) for block in content if block["type"] in _BLOCKS]


def _system(data: dict[str, Any]) -> SystemMessage:
    if data["subtype"] in ("hook_started", "hook_response"):
        return build(HookEventMessage, data, data=data, hook_event_name=data.get("hook_event", ""))
    if data["subtype"] == "task_updated":
        patch = data.get("patch") or {}
        return build(TaskUpdatedMessage, data, data=data, patch=patch, status=patch.get("status"))
    return build(_SYSTEM.get(data["subtype"], SystemMessage), data, data=data)


def parse_message(data: dict[str, Any]) -> Message | None:
    """The typed message, or None for a type that is newer than this module."""
    try:
        match data["type"]:
            case "stream_event":
                return build(StreamEvent, data)
            case "assistant":
                reply = data["message"]
                return build(AssistantMessage, reply | data, content=_content(reply), message_id=reply.get("id"))
            case "user":
                return build(UserMessage, data, content=_content(data["message"]))
            case "system":
                return _system(data)
            case "result":
                call = data.get("deferred_tool_use")
                deferred = build(DeferredToolUse, call) if call else None
                return build(ResultMessage, data, model_usage=data.get("modelUsage"), deferred_tool_use=deferred)
            case "rate_limit_event":
                raw = data["rate_limit_info"]
                limits = {name: raw.get(camel(name)) for name in RateLimitInfo.__dataclass_fields__}
                return build(RateLimitEvent, data, rate_limit_info=build(RateLimitInfo, limits, raw=raw))
            case "conversation_reset":
                return build(ConversationResetMessage, data)
    except (KeyError, TypeError, AttributeError) as error:
        raise MessageParseError(f"the runtime sent an incomplete message: {error}", data) from error
    return None
