# Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.
"""The values of the protocol: messages, events, results, decisions and settings."""

from __future__ import annotations

from ._model import DECODERS, Model, empty, union

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dataclasses import KW_ONLY
    from typing import Any, ClassVar, Literal, TypeAlias

    ErrorCode: TypeAlias = Literal[
        "ConfigError",
        "ProviderError",
        "MaxTurnsExceeded",
        "BudgetExceeded",
        "SessionBusy",
        "SessionNotFound",
        "RuntimeNotFound",
        "RuntimeExited",
        "StoreError",
        "OutputError",
        "HookDenied",
        "PlanRefused",
        "RollbackRefused",
        "LimitExceeded",
        "LoginError",
        "CallbackError",
        "Cancelled",
        "MethodNotFound",
        "InvalidRequest",
        "InternalError",
    ] | str
    """The class of an error."""
    ProviderErrorKind: TypeAlias = Literal[
        "auth",
        "quota",
        "rate_limit",
        "context_overflow",
        "invalid_request",
        "not_found",
        "overloaded",
        "server",
        "network",
        "timeout",
        "bad_response",
    ] | str
    """How a model request failed."""
    Tier: TypeAlias = Literal[
        "read",
        "write",
        "exec",
    ]
    """What a tool can do: only look, change things, or run anything."""
    Role: TypeAlias = Literal[
        "user",
        "assistant",
        "tool",
    ]
    """Who a message is from."""
    Finish: TypeAlias = Literal[
        "end_turn",
        "tool_use",
        "max_tokens",
        "refusal",
        "pause",
    ] | str
    """Why the model ended one reply. `pause` asks for the turn to be sent back so that it can go on."""
    PermissionMode: TypeAlias = Literal[
        "auto",
        "ask",
        "manual",
        "plan",
        "yolo",
    ]
    """A preset of the policy. `manual` is another name for `ask`."""
    PermissionDefault: TypeAlias = Literal[
        "allow",
        "deny",
    ]
    """What happens to a call unless the program says otherwise."""
    Outcome: TypeAlias = Literal[
        "allowed",
        "denied",
        "parked",
    ]
    """What was decided about a call."""
    HookName: TypeAlias = Literal[
        "prompt",
        "model_request",
        "tool_call",
        "tool_result",
        "compaction",
        "stop",
    ]
    """An event whose answer counts."""
    CompactionTrigger: TypeAlias = Literal[
        "manual",
        "threshold",
        "overflow",
    ] | str
    """What started a compaction: `compact()`, a nearly full window, or an overflow error."""
    McpState: TypeAlias = Literal[
        "connected",
        "pending",
        "failed",
        "disabled",
    ] | str
    """The state of a connection to an MCP server."""
    Effort: TypeAlias = Literal[
        "none",
        "minimal",
        "low",
        "medium",
        "high",
        "xhigh",
        "max",
    ]
    """How hard the model should think. Each model gets the nearest level that it accepts."""
    StoreKind: TypeAlias = Literal[
        "file",
        "memory",
        "host",
    ]
    """Where sessions are kept. `host` is a store in the client."""
    Durability: TypeAlias = Literal[
        "none",
        "checkpoints",
        "always",
    ]
    """When the log is synced to disk: never; at a receipt, before a write or exec tool and at the end of a run; or at
    every append.
    """
    Wire: TypeAlias = Literal[
        "anthropic",
        "openai-chat",
        "openai-responses",
        "gemini",
        "bedrock",
    ]
    """A provider's request and stream format."""
    StopReason: TypeAlias = Literal[
        "done",
        "interrupted",
        "max_tokens",
        "refusal",
        "parked",
        "max_turns",
        "budget",
        "error",
    ] | str
    """Why a run ended. SDKs raise the run's `error` for `max_turns`, `budget` and `error`."""
    Strategy: TypeAlias = Literal[
        "enqueue",
        "steer",
        "reject",
        "rollback",
        "fork",
    ]
    """What a prompt does while a run is active: wait its turn, join at the next tool boundary, fail with `SessionBusy`,
    abandon the run and start from before it, or run beside it in a new session.
    """
    SettingsSource: TypeAlias = Literal[
        "agent",
        "set",
    ]
    """Where stored options came from: the agent's options, or a call such as `set_model`."""
    PlanState: TypeAlias = Literal[
        "proposed",
        "fetched",
        "approved",
    ]
    """How far a plan has come."""
    ExportFormat: TypeAlias = Literal[
        "markdown",
        "md",
        "html",
    ]
    """Markdown, or one self-contained HTML page. `md` is another name for `markdown`."""
    LoginStatus: TypeAlias = Literal[
        "available",
        "coming_soon",
    ] | str
    """Whether a login can be used."""
else:
    ErrorCode = str
    ProviderErrorKind = str
    Tier = str
    Role = str
    Finish = str
    PermissionMode = str
    PermissionDefault = str
    Outcome = str
    HookName = str
    CompactionTrigger = str
    McpState = str
    Effort = str
    StoreKind = str
    Durability = str
    Wire = str
    StopReason = str
    Strategy = str
    SettingsSource = str
    PlanState = str
    ExportFormat = str
    LoginStatus = str


class Empty(Model):
    """Nothing to report."""



class ErrorInfo(Model):
    """An error. It is the `data` of a JSON-RPC error, and the `error` of a failed run."""

    code: ErrorCode
    """Its class."""
    _: KW_ONLY
    message: str
    """The cause and, where there is one, the fix."""
    kind: ProviderErrorKind | None = None
    """For a `ProviderError`, how the request failed."""
    status: int | None = None
    """For a `ProviderError`, the HTTP status."""
    retry_after: float | None = None
    """For a `ProviderError`, how long the service asked us to wait. In seconds."""


class Text(Model):
    """Text."""

    type: ClassVar[Literal["text"]] = "text"
    text: str
    """The text."""
    _: KW_ONLY
    opaque: Any = None
    """Provider data that must go back unchanged, to the provider and model that made it."""


class Reasoning(Model):
    """The model's reasoning. The text is empty when the provider hides it."""

    type: ClassVar[Literal["reasoning"]] = "reasoning"
    text: str
    """The readable part."""
    _: KW_ONLY
    opaque: Any = None
    """Provider data that must go back unchanged, to the provider and model that made it."""


class ToolCall(Model):
    """The model asks for a tool to be run."""

    type: ClassVar[Literal["tool_call"]] = "tool_call"
    id: str = ""
    """Unique in the session."""
    _: KW_ONLY
    name: str
    """The tool."""
    input: Any
    """Its arguments: an object."""
    raw_input: str | None = None
    """Set when the arguments were cut off or are not a JSON object. Such a call never runs, and `input` is empty."""
    opaque: Any = None
    """Provider data that must go back unchanged, to the provider and model that made it."""


class ToolResult(Model):
    """What a tool call gave."""

    type: ClassVar[Literal["tool_result"]] = "tool_result"
    call_id: str
    """The call that this answers."""
    _: KW_ONLY
    name: str
    """The tool."""
    content: list[Block]
    """What the model sees: text, images and documents."""
    is_error: bool
    """Whether the call failed or was denied."""
    value: Any = None
    """The typed result, for programs. The model never sees it."""
    full_output_path: str | None = None
    """The file that holds the whole text, when `content` was cut."""

    _nested = (
        ("content", "[Block]"),
    )


class Image(Model):
    """An image."""

    type: ClassVar[Literal["image"]] = "image"
    media_type: str
    """`image/png`, `image/jpeg`, `image/gif` or `image/webp`."""
    _: KW_ONLY
    data: str
    """The bytes, in base64."""


class Document(Model):
    """A PDF."""

    type: ClassVar[Literal["document"]] = "document"
    media_type: str
    """`application/pdf`."""
    _: KW_ONLY
    data: str
    """The bytes, in base64."""
    name: str | None = None
    """Its file name."""


class File(Model):
    """In a prompt, a file for the runtime to read. It is stored as text, an image or a document."""

    type: ClassVar[Literal["file"]] = "file"
    path: str
    """Absolute, or relative to the workspace."""


class Opaque(Model):
    """A block that only its provider understands, such as a server-side tool call."""

    type: ClassVar[Literal["opaque"]] = "opaque"
    data: Any
    """The block as the provider sent it."""


class Usage(Model):
    """Tokens and cost. The four counts never overlap."""

    input_tokens: int
    """Input tokens that were neither read from the cache nor written to it."""
    _: KW_ONLY
    output_tokens: int
    """Output tokens, reasoning included."""
    cache_read_tokens: int
    """Input tokens read from the cache."""
    cache_write_tokens: int
    """Input tokens written to the cache."""
    cost_usd: float | None = None
    """The cost in US dollars. Absent when any of it has no known price."""


class SessionUsage(Model):
    """What a session has used, with its subagents and summaries."""

    input_tokens: int
    """Input tokens that were neither read from the cache nor written to it."""
    _: KW_ONLY
    output_tokens: int
    """Output tokens, reasoning included."""
    cache_read_tokens: int
    """Input tokens read from the cache."""
    cache_write_tokens: int
    """Input tokens written to the cache."""
    cost_usd: float | None = None
    """The cost in US dollars. Absent when any of it has no known price."""
    by_model: dict[str, Usage]
    """The same, by `provider/id`."""
    context_tokens: int
    """An estimate of the next request's input."""

    _nested = (
        ("by_model", "{Usage}"),
    )


class Message(Model):
    """One message of a conversation. A `tool` message holds one `ToolResult`. SDKs add `text`: its text blocks, or its
    result's, joined.
    """

    id: str
    """Unique in the session."""
    _: KW_ONLY
    role: Role
    """Who it is from."""
    content: list[Block]
    """Its blocks, in order."""
    synthetic: bool | None = None
    """True for a user message that the runtime or a hook wrote."""
    provider: str | None = None
    """For a reply, the route that it came by."""
    model: str | None = None
    """For a reply, the model id that was asked for."""
    finish: Finish | None = None
    """For a reply, why it ended."""
    usage: Usage | None = None
    """For a reply, what its request used."""

    _nested = (
        ("content", "[Block]"),
        ("usage", "Usage"),
    )

    @property
    def text(self) -> str:
        """Its text blocks, or those of its tool result, joined."""
        blocks = [inner for b in self.content for inner in (b.content if isinstance(b, ToolResult) else [b])]
        return "".join(block.text for block in blocks if isinstance(block, Text))


class ToolSpec(Model):
    """A tool as the model is told of it."""

    name: str
    """Its name."""
    _: KW_ONLY
    description: str
    """What it does and when to use it."""
    input_schema: Any
    """The JSON Schema of its arguments."""


class Ancestor(Model):
    """A session above a subagent."""

    session_id: str
    """That session."""
    _: KW_ONLY
    call_id: str
    """Its `task` call that leads to the subagent."""
    agent: str
    """The name of the subagent definition that the call used."""


class PermissionRequest(Model):
    """A call that is not a plain read, put to `on_permission` or parked."""

    id: str
    """The call's id; pass it to `resolve`."""
    _: KW_ONLY
    session_id: str
    """The session that made the call."""
    tool: str
    """The tool."""
    input: Any
    """Its arguments."""
    tier: Tier
    """The tool's tier."""
    destructive: bool
    """Whether it is a command that deletes or overwrites in bulk or for good."""
    default: PermissionDefault
    """What the policy would do."""
    reason: str
    """Why."""
    metadata: dict[str, Any]
    """The session's metadata."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""

    _nested = (
        ("ancestry", "[Ancestor]"),
    )


class Allow(Model):
    """Run the call. Boundaries and deny rules still hold."""

    type: ClassVar[Literal["allow"]] = "allow"
    input: Any = None
    """Arguments to use in place of the model's. They are judged again."""


class Deny(Model):
    """Do not run the call, or veto the prompt or request."""

    type: ClassVar[Literal["deny"]] = "deny"
    reason: str | None = None
    """What the model is told."""
    _: KW_ONLY
    interrupt: bool | None = None
    """Also end the run."""


class Ask(Model):
    """From a hook: deny by default, and leave it to `on_permission`."""

    type: ClassVar[Literal["ask"]] = "ask"
    reason: str | None = None
    """Shown to `on_permission`."""


class Park(Model):
    """End the run as `parked`, until `resolve` is called from any process."""

    type: ClassVar[Literal["park"]] = "park"


class Denial(Model):
    """A call that was not allowed to run."""

    call_id: str
    """The call."""
    _: KW_ONLY
    tool: str
    """The tool."""
    input: Any
    """Its arguments."""
    reason: str
    """Why."""


class PromptHook(Model):
    """A prompt is about to join the conversation. `Deny` drops it, `text` replaces its text, `context` follows it."""

    type: ClassVar[Literal["prompt"]] = "prompt"
    session_id: str
    """The session."""
    _: KW_ONLY
    metadata: dict[str, Any]
    """The session's metadata."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    text: str
    """Its text."""
    content: list[Block]
    """All its blocks."""

    _nested = (
        ("ancestry", "[Ancestor]"),
        ("content", "[Block]"),
    )


class ModelRequestHook(Model):
    """A request is about to be sent. `Deny` ends the run, `context` is added to the conversation, and `system` and
    `messages` replace those of this request alone.
    """

    type: ClassVar[Literal["model_request"]] = "model_request"
    session_id: str
    """The session."""
    _: KW_ONLY
    metadata: dict[str, Any]
    """The session's metadata."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    model: str
    """The model, as `provider/id`."""
    system: str
    """The system prompt."""
    messages: list[Message]
    """The conversation."""
    tools: list[str]
    """The names of the tools on offer."""

    _nested = (
        ("ancestry", "[Ancestor]"),
        ("messages", "[Message]"),
    )


class ToolCallHook(Model):
    """A call is about to be judged. Any `Decision` counts, `input` replaces its arguments, `context` follows the
    result.
    """

    type: ClassVar[Literal["tool_call"]] = "tool_call"
    session_id: str
    """The session."""
    _: KW_ONLY
    metadata: dict[str, Any]
    """The session's metadata."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    call_id: str
    """The call."""
    tool: str
    """The tool."""
    input: Any
    """Its arguments."""
    tier: Tier
    """The tool's tier."""

    _nested = (
        ("ancestry", "[Ancestor]"),
    )


class ToolResultHook(Model):
    """A call has run. `Deny` withholds the result, `text` and `value` replace it, `context` follows it."""

    type: ClassVar[Literal["tool_result"]] = "tool_result"
    session_id: str
    """The session."""
    _: KW_ONLY
    metadata: dict[str, Any]
    """The session's metadata."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    call_id: str
    """The call."""
    tool: str
    """The tool."""
    input: Any
    """Its arguments."""
    text: str
    """The result's text."""
    is_error: bool
    """Whether it failed."""
    value: Any = None
    """The typed result."""

    _nested = (
        ("ancestry", "[Ancestor]"),
    )


class CompactionHook(Model):
    """The history is about to be summarised. `Deny` vetoes it, `text` is the summary, `context` adds instructions."""

    type: ClassVar[Literal["compaction"]] = "compaction"
    session_id: str
    """The session."""
    _: KW_ONLY
    metadata: dict[str, Any]
    """The session's metadata."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    trigger: CompactionTrigger
    """What started it."""
    messages: list[Message]
    """The messages to be summarised."""
    instructions: str | None = None
    """The caller's instructions."""

    _nested = (
        ("ancestry", "[Ancestor]"),
        ("messages", "[Message]"),
    )


class StopHook(Model):
    """The model has finished. `text`, or `Deny` with a reason, is sent to it and keeps the run going."""

    type: ClassVar[Literal["stop"]] = "stop"
    session_id: str
    """The session."""
    _: KW_ONLY
    metadata: dict[str, Any]
    """The session's metadata."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    text: str
    """Its last text."""
    continued: bool
    """Whether a hook has already kept this run going."""

    _nested = (
        ("ancestry", "[Ancestor]"),
    )


class HookAnswer(Model):
    """A hook's answer; each event says which fields count. In an SDK, a returned `Decision` is `decision` and a
    returned string is `text`.
    """

    decision: Decision | None = None
    """The verdict. Absent: no objection."""
    _: KW_ONLY
    text: str | None = None
    """Replacement text."""
    input: Any = None
    """Replacement arguments."""
    value: Any = None
    """A replacement typed result."""
    context: str | None = None
    """Text for the model, added after this step."""
    system: str | None = None
    """A replacement system prompt."""
    messages: list[Message] | None = None
    """A replacement conversation."""
    end_run: bool | None = None
    """End the run, as `interrupted`, after this step. A call that has not run yet does not."""

    _nested = (
        ("decision", "Decision"),
        ("messages", "[Message]"),
    )


class HostTool(Model):
    """A tool that runs in the client."""

    callback: str
    """The client's own name for the function."""
    _: KW_ONLY
    name: str
    """Its name."""
    description: str
    """What it does and when to use it."""
    input_schema: Any
    """The JSON Schema of its arguments."""
    tier: Tier
    """What it can do."""


class Hook(Model):
    """A function in the client that is asked about an event."""

    callback: str
    """The client's own name for the function."""
    _: KW_ONLY
    event: HookName
    """The event."""


class Command(Model):
    """A `/name` that the client expands into a prompt."""

    callback: str
    """The client's own name for the function."""
    _: KW_ONLY
    name: str
    """Its name, without the slash."""
    description: str | None = None
    """What it does."""


class Extension(Model):
    """An extension that the runtime starts, as a client of this protocol on its own stdio."""

    path: str | None = None
    """A Python or JavaScript file that defines `register`, or any program."""
    _: KW_ONLY
    args: list[str] = empty(list)
    """Arguments for the program."""
    config: Any = None
    """Its own settings."""


class Registration(Model):
    """What an extension adds."""

    host_tools: list[HostTool] = empty(list)
    """Its tools."""
    _: KW_ONLY
    hooks: list[Hook] = empty(list)
    """Its hooks."""
    commands: list[Command] = empty(list)
    """Its commands."""
    watchers: list[int] = empty(list)
    """Subscriptions that get every event."""

    _nested = (
        ("host_tools", "[HostTool]"),
        ("hooks", "[Hook]"),
        ("commands", "[Command]"),
    )


class SandboxOptions(Model):
    """What commands may reach besides the workspace."""

    read: list[str] = empty(list)
    """More paths to read."""
    _: KW_ONLY
    write: list[str] = empty(list)
    """More paths to read and write."""
    network: bool | None = None
    """Whether they may use the network. Default: false."""


class McpServer(Model):
    """An MCP server: a `command` to start, or a `url`."""

    command: str | None = None
    """The program."""
    _: KW_ONLY
    args: list[str] = empty(list)
    """Its arguments."""
    env: dict[str, str] = empty(dict)
    """More environment variables for it."""
    cwd: str | None = None
    """Its working directory. Default: the workspace."""
    url: str | None = None
    """A streamable HTTP endpoint."""
    headers: dict[str, str] = empty(dict)
    """Headers for its requests."""
    type: str | None = None
    """`stdio` or `http`. Default: follows from `command` or `url`."""
    tier: Tier | None = None
    """The tier of its tools. Default: `exec`."""
    trust_read_only_hints: bool | None = None
    """Give tier `read` to tools that the server marks read-only. Default: false."""
    timeout: float | None = None
    """How long to wait for it to start. Default: 30 s. In seconds."""
    disabled: bool | None = None
    """Keep the entry but do not connect."""
    _secret = ("env", "headers")


class McpStatus(Model):
    """An MCP server and its tools."""

    name: str
    """Its name in `mcp_servers`."""
    _: KW_ONLY
    state: McpState
    """The connection's state."""
    tools: list[str]
    """The full names of its tools."""
    error: str | None = None
    """Why it failed."""
    server_name: str | None = None
    """The name that it gives itself."""
    server_version: str | None = None
    """Its version."""


class AgentDefinition(Model):
    """A subagent that the `task` tool can start. It never has more rights than its parent."""

    description: str
    """When to use it; shown to the parent's model."""
    _: KW_ONLY
    prompt: str | None = None
    """Its system prompt. Default: the parent's."""
    model: str | None = None
    """Its model. Default: the parent's."""
    tools: list[str] | None = None
    """Which of the parent's tools it gets. Default: all."""
    deny: list[str] = empty(list)
    """More deny rules."""
    reasoning: Effort | None = None
    """Its effort."""
    max_turns: int | None = None
    """Its limit of model requests."""
    background: bool | None = None
    """Run it in the background unless the call says otherwise."""


class CompactionOptions(Model):
    """When and how history is summarised."""

    auto: bool | None = None
    """Compact near the window and after an overflow error. Default: true."""
    _: KW_ONLY
    threshold: float | None = None
    """The share of the window at which to compact, above 0 and up to 1. Default: 0.8."""
    window: int | None = None
    """The window in tokens. Default: the catalogue's."""
    keep_tokens: int | None = None
    """About how much recent history to keep as it is. Default: a tenth of the window, up to 20,000."""
    model: str | None = None
    """The model that writes the summary. Default: the session's."""
    max_tokens: int | None = None
    """The summary's limit. Default: 8,192."""


class ScriptCall(Model):
    """A tool call in a scripted reply."""

    name: str
    """The tool."""
    _: KW_ONLY
    input: Any = None
    """Its arguments. Default: none."""
    id: str | None = None
    """Its id. Default: a new one."""


class ScriptExpectation(Model):
    """What a scripted model must have been sent. A mismatch fails the run and says what differed."""

    contains: list[str] = empty(list)
    """Texts that the messages since the last reply must hold."""
    _: KW_ONLY
    excludes: list[str] = empty(list)
    """Texts that the whole request must not hold."""
    system_contains: list[str] = empty(list)
    """Texts that the system prompt must hold."""
    tools: list[str] | None = None
    """The exact names of the tools on offer."""


class ScriptReply(Model):
    """One reply of the scripted model. In an SDK a plain string is `text`."""

    text: str | None = None
    """Its text."""
    _: KW_ONLY
    reasoning: str | None = None
    """Its reasoning."""
    tool_calls: list[ScriptCall] = empty(list)
    """Its calls."""
    finish: Finish | None = None
    """Why it ends. Default: `tool_use` with calls, else `end_turn`."""
    usage: Usage | None = None
    """The usage to report. Default: none, at no cost."""
    error: ProviderErrorKind | None = None
    """Fail in this way instead, with `text` as the message."""
    delay: float | None = None
    """Wait this long first. In seconds."""
    expect: ScriptExpectation | None = None
    """What the request must have held."""

    _nested = (
        ("tool_calls", "[ScriptCall]"),
        ("usage", "Usage"),
        ("expect", "ScriptExpectation"),
    )


class Route(Model):
    """A provider of your own."""

    wire: Wire
    """Its format."""
    _: KW_ONLY
    base_url: str
    """Its address."""
    api_key_env: str | None = None
    """The variable that holds its key."""
    api_key: str | None = None
    """Its key."""
    headers: dict[str, str] = empty(dict)
    """More request headers."""
    model: str | None = None
    """The model to use when none is named."""
    _secret = ("api_key", "headers")


class Price(Model):
    """US dollars per million tokens."""

    input: float
    """Uncached input."""
    _: KW_ONLY
    output: float
    """Output."""
    cache_read: float | None = None
    """Cache reads. Default: as input."""
    cache_write: float | None = None
    """Cache writes. Default: as input."""


class ModelInfo(Model):
    """A model in the catalogue. An absent field is unknown."""

    id: str
    """The id that its provider takes."""
    _: KW_ONLY
    provider: str
    """Its route."""
    context_window: int | None = None
    """The most input tokens."""
    max_output_tokens: int | None = None
    """The most output tokens."""
    price: Price | None = None
    """Its price."""
    long_price: Price | None = None
    """Its price when the input exceeds `long_above`."""
    long_above: int | None = None
    """Where `long_price` begins, in tokens."""
    capabilities: dict[str, bool] = empty(dict)
    """What it accepts, such as `vision`, `pdf` and `reasoning`."""

    _nested = (
        ("price", "Price"),
        ("long_price", "Price"),
    )


class TelemetryOptions(Model):
    """Where spans go, as OTLP over HTTP."""

    endpoint: str | None = None
    """The collector's address. Default: the `OTEL_EXPORTER_OTLP_*` variables, else `http://localhost:4318`."""
    _: KW_ONLY
    headers: dict[str, str] = empty(dict)
    """Headers for its requests."""
    service_name: str | None = None
    """Default: `OTEL_SERVICE_NAME`, else `snaffle`."""
    content: bool | None = None
    """Include prompts, replies, arguments and results. Default: false."""
    _secret = ("headers",)


class ClusterOptions(Model):
    """Where the cluster's servers are."""

    temporal: str
    """Temporal's `host:port`."""
    _: KW_ONLY
    postgres: str
    """PostgreSQL's URL."""
    namespace: str | None = None
    """The Temporal namespace. Default: `default`."""
    task_queue: str | None = None
    """The workers' task queue. Default: `snaffle`."""
    _secret = ("postgres",)


class Options(Model):
    """The settings of an agent, a session or one call. Scope `process` is fixed when the runtime starts, `session` is
    given to the agent, and `call` can also be overridden for one run.
    """

    model: str | None = None
    """A model id, which finds its provider, or `provider/id`."""
    _: KW_ONLY
    provider: str | None = None
    """The route. Alone, it picks that provider's recommended model; with `model`, that id is sent as written."""
    fallback_model: str | None = None
    """The model to use for the rest of a run once the first is missing, overloaded or out of retries."""
    api_key: str | None = None
    """The key. Default: the provider's usual variables, then the credential store. It never follows a change of
    provider.
    """
    base_url: str | None = None
    """The provider's address, as in that vendor's own SDK. It never follows a change of provider."""
    headers: dict[str, str] | None = None
    """More headers for model requests. They never follow a change of provider."""
    credentials: str | None = None
    """The credential store's path."""
    inherit_credentials: bool | None = None
    """Keep using the caller's credential store when `env` changes `HOME`. Default: true."""
    providers: dict[str, Route] | None = None
    """Your own routes."""
    models: list[ModelInfo] | None = None
    """More entries for the model catalogue."""
    cwd: str | None = None
    """The workspace. Default: the stored session's, else the current directory."""
    add_dirs: list[str] | None = None
    """More folders that count as the workspace."""
    caller_dir: str | None = None
    """The client's current directory, against which relative paths are resolved."""
    tools: list[str] | None = None
    """Built-in tools by name, and your own. Default: all the built-in ones."""
    host_tools: list[HostTool] | None = None
    """The client's tools."""
    permission_mode: PermissionMode | None = None
    """What runs without approval. Default: `auto`."""
    on_permission: str | None = None
    """Asked about every call that is not a plain read and not refused outright."""
    allow: list[str] | None = None
    """Rules, such as `bash(npm test *)`, for calls that may run without approval."""
    ask: list[str] | None = None
    """Rules for calls that always need approval."""
    deny: list[str] | None = None
    """Rules for calls that never run."""
    sandbox: SandboxOptions | None = None
    """More paths, and the network, for commands."""
    fetch_private: list[str] | None = None
    """Private hosts or addresses that `fetch` may reach."""
    system_prompt: str | None = None
    """Replaces the built-in system prompt."""
    append_system_prompt: str | None = None
    """Added to the end of the system prompt."""
    rules: bool | None = None
    """Read AGENTS.md and CLAUDE.md in the workspace. Default: true."""
    max_turns: int | None = None
    """The most model requests in a run. Default: 40."""
    max_retries: int | None = None
    """The most retries of one request. Default: 3."""
    timeout: float | None = None
    """The limit for one model request. Default: 600 s. In seconds."""
    idle_timeout: float | None = None
    """How long a model's stream may be silent. Default: 300 s. In seconds."""
    guard_timeout: float | None = None
    """How long a hook or `on_permission` may take before it counts as a denial. Default: 60 s. In seconds."""
    tool_timeout: float | None = None
    """The limit for one call to your own or an MCP tool. Default: 600 s. In seconds."""
    max_tokens: int | None = None
    """The most output tokens of one request, for subagents too. Default: the model's limit, up to 32,000."""
    max_budget_usd: float | None = None
    """The most that a run may cost, with its subagents. It is passed by at most the requests in flight."""
    reasoning: Effort | None = None
    """How hard the model should think. Default: the provider's."""
    reasoning_budget: int | None = None
    """Thinking tokens, for models that take a budget. Default: follows from `reasoning`."""
    output_schema: Any = None
    """A JSON Schema or a type. The run gives a checked `output`, or fails."""
    mcp_servers: dict[str, McpServer] | None = None
    """MCP servers by name. Their tools are `mcp__name__tool`."""
    skills: list[str] | None = None
    """Skills by name or path. Default: none."""
    agents: dict[str, AgentDefinition] | None = None
    """Subagent definitions by name."""
    hooks: list[Hook] | None = None
    """Callbacks by event name."""
    commands: list[Command] | None = None
    """The client's `/commands`."""
    watchers: list[int] | None = None
    """Subscriptions that get every event of the run."""
    extensions: list[Extension] | None = None
    """`register(api)` functions, or their files."""
    compaction: CompactionOptions | None = None
    """When and how history is summarised."""
    snapshots: bool | None = None
    """Record what tools change, so that `rollback` can put files back. Default: true."""
    store: StoreKind | None = None
    """`file`, `memory` or your own store. Default: `file`."""
    store_callback: str | None = None
    """The client's name for its store."""
    session_dir: str | None = None
    """The file store's folder. Default: `snaffle/sessions` in the user's state directory."""
    durability: Durability | None = None
    """When the log is synced. Default: `checkpoints`."""
    allow_missing: bool | None = None
    """Continue a stored session without a guard or tool that it had. Default: false."""
    script: list[ScriptReply] | None = None
    """Replies to use in place of a model, for tests."""
    record: str | None = None
    """A file to which real exchanges are written, without keys."""
    replay: str | None = None
    """A recorded file to answer from, with no network."""
    env: dict[str, str] | None = None
    """Added to the session's environment, which every command sees."""
    telemetry: TelemetryOptions | None = None
    """Send OpenTelemetry spans. Default: none are sent."""
    traceparent: str | None = None
    """The W3C trace context under which a run's spans go. Default: the variable `TRACEPARENT`."""
    metadata: dict[str, Any] | None = None
    """Your own keys and values, stored on a new session."""
    config: str | None = None
    """A config file to trust, or false for no config, credentials or rules from the machine."""
    isolated: bool | None = None
    """Set by `config=false`."""
    copied_from: list[Options] | None = None
    """When `with_options` changes the model or provider of an agent that has `api_key`, `base_url` or `headers`, those
    five move to a layer here, so that they stay with their provider.
    """
    cluster: ClusterOptions | None = None
    """Run the sessions on workers, through the `snaffle-cluster` binary."""
    executable: str | None = None
    """The binary. Default: `SNAFFLE_BIN`, the package's own copy, then `PATH`."""

    _nested = (
        ("providers", "{Route}"),
        ("models", "[ModelInfo]"),
        ("host_tools", "[HostTool]"),
        ("sandbox", "SandboxOptions"),
        ("mcp_servers", "{McpServer}"),
        ("agents", "{AgentDefinition}"),
        ("hooks", "[Hook]"),
        ("commands", "[Command]"),
        ("extensions", "[Extension]"),
        ("compaction", "CompactionOptions"),
        ("script", "[ScriptReply]"),
        ("telemetry", "TelemetryOptions"),
        ("copied_from", "[Options]"),
        ("cluster", "ClusterOptions"),
    )
    _secret = ("api_key", "headers", "env", "copied_from")


class PromptQueued(Model):
    """A prompt was stored."""

    type: ClassVar[Literal["prompt_queued"]] = "prompt_queued"
    session_id: str
    """The session that it happened in."""
    _: KW_ONLY
    seq: int | None = None
    """Its place in that session's log. Absent for events that are not stored."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    message_id: str
    """The id that its message will have."""

    _nested = (
        ("ancestry", "[Ancestor]"),
    )


class RunStarted(Model):
    """A run began, or went on after being parked."""

    type: ClassVar[Literal["run_started"]] = "run_started"
    session_id: str
    """The session that it happened in."""
    _: KW_ONLY
    seq: int | None = None
    """Its place in that session's log. Absent for events that are not stored."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    run_id: str
    """The id of the prompt that began it."""

    _nested = (
        ("ancestry", "[Ancestor]"),
    )


class ReplyStarted(Model):
    """A model request is being sent."""

    type: ClassVar[Literal["reply_started"]] = "reply_started"
    session_id: str
    """The session that it happened in."""
    _: KW_ONLY
    seq: int | None = None
    """Its place in that session's log. Absent for events that are not stored."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    message_id: str
    """The id that the reply will have."""
    model: str
    """The model, as `provider/id`."""

    _nested = (
        ("ancestry", "[Ancestor]"),
    )


class TextDelta(Model):
    """More text of the reply. Neighbours may be merged."""

    type: ClassVar[Literal["text_delta"]] = "text_delta"
    session_id: str
    """The session that it happened in."""
    _: KW_ONLY
    seq: int | None = None
    """Its place in that session's log. Absent for events that are not stored."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    block: int
    """The index of its block in the reply."""
    text: str
    """The new text."""

    _nested = (
        ("ancestry", "[Ancestor]"),
    )


class ReasoningDelta(Model):
    """More reasoning."""

    type: ClassVar[Literal["reasoning_delta"]] = "reasoning_delta"
    session_id: str
    """The session that it happened in."""
    _: KW_ONLY
    seq: int | None = None
    """Its place in that session's log. Absent for events that are not stored."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    block: int
    """The index of its block in the reply."""
    text: str
    """The new text."""

    _nested = (
        ("ancestry", "[Ancestor]"),
    )


class ToolInputDelta(Model):
    """More of a call's arguments."""

    type: ClassVar[Literal["tool_input_delta"]] = "tool_input_delta"
    session_id: str
    """The session that it happened in."""
    _: KW_ONLY
    seq: int | None = None
    """Its place in that session's log. Absent for events that are not stored."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    block: int
    """The index of its block in the reply."""
    call_id: str
    """The call."""
    name: str
    """The tool."""
    text: str
    """The next piece of JSON text."""

    _nested = (
        ("ancestry", "[Ancestor]"),
    )


class Retrying(Model):
    """The request failed and will be sent again. Discard the deltas since `ReplyStarted`."""

    type: ClassVar[Literal["retrying"]] = "retrying"
    session_id: str
    """The session that it happened in."""
    _: KW_ONLY
    seq: int | None = None
    """Its place in that session's log. Absent for events that are not stored."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    attempt: int
    """Which retry this is, from 1."""
    delay: float
    """The wait before it. In seconds."""
    error: ErrorInfo
    """What failed."""
    fallback_model: str | None = None
    """The model that takes over, if one does."""

    _nested = (
        ("ancestry", "[Ancestor]"),
        ("error", "ErrorInfo"),
    )


class MessageAdded(Model):
    """A message joined the conversation: a prompt, a whole reply or a tool result."""

    type: ClassVar[Literal["message"]] = "message"
    session_id: str
    """The session that it happened in."""
    _: KW_ONLY
    seq: int | None = None
    """Its place in that session's log. Absent for events that are not stored."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    message: Message
    """The message."""

    _nested = (
        ("ancestry", "[Ancestor]"),
        ("message", "Message"),
    )


class ToolStarted(Model):
    """A call was allowed and is running."""

    type: ClassVar[Literal["tool_started"]] = "tool_started"
    session_id: str
    """The session that it happened in."""
    _: KW_ONLY
    seq: int | None = None
    """Its place in that session's log. Absent for events that are not stored."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    call_id: str
    """The call."""
    tool: str
    """The tool."""
    input: Any
    """Its arguments."""
    reason: str
    """Why it was allowed."""

    _nested = (
        ("ancestry", "[Ancestor]"),
    )


class ToolOutput(Model):
    """Live output or progress of a running call."""

    type: ClassVar[Literal["tool_output"]] = "tool_output"
    session_id: str
    """The session that it happened in."""
    _: KW_ONLY
    seq: int | None = None
    """Its place in that session's log. Absent for events that are not stored."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    call_id: str
    """The call."""
    text: str
    """The new text."""

    _nested = (
        ("ancestry", "[Ancestor]"),
    )


class ToolDenied(Model):
    """A call was denied."""

    type: ClassVar[Literal["tool_denied"]] = "tool_denied"
    session_id: str
    """The session that it happened in."""
    _: KW_ONLY
    seq: int | None = None
    """Its place in that session's log. Absent for events that are not stored."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    call_id: str
    """The call."""
    tool: str
    """The tool."""
    input: Any
    """Its arguments."""
    reason: str
    """Why."""

    _nested = (
        ("ancestry", "[Ancestor]"),
    )


class ToolParked(Model):
    """A call waits for `resolve`."""

    type: ClassVar[Literal["tool_parked"]] = "tool_parked"
    session_id: str
    """The session that it happened in."""
    _: KW_ONLY
    seq: int | None = None
    """Its place in that session's log. Absent for events that are not stored."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    request: PermissionRequest
    """The call."""

    _nested = (
        ("ancestry", "[Ancestor]"),
        ("request", "PermissionRequest"),
    )


class Compacted(Model):
    """Earlier history was replaced by a summary, in the model's input only."""

    type: ClassVar[Literal["compacted"]] = "compacted"
    session_id: str
    """The session that it happened in."""
    _: KW_ONLY
    seq: int | None = None
    """Its place in that session's log. Absent for events that are not stored."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    trigger: CompactionTrigger
    """What started it."""
    summary: str
    """The summary."""
    tokens_before: int
    """The input's estimated size before."""

    _nested = (
        ("ancestry", "[Ancestor]"),
    )


class RolledBack(Model):
    """The conversation went back to an earlier point."""

    type: ClassVar[Literal["rolled_back"]] = "rolled_back"
    session_id: str
    """The session that it happened in."""
    _: KW_ONLY
    seq: int | None = None
    """Its place in that session's log. Absent for events that are not stored."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    message_id: str | None = None
    """Its last message now. Absent when it is empty."""

    _nested = (
        ("ancestry", "[Ancestor]"),
    )


class Notice(Model):
    """Something that the program's author should know."""

    type: ClassVar[Literal["notice"]] = "notice"
    session_id: str
    """The session that it happened in."""
    _: KW_ONLY
    seq: int | None = None
    """Its place in that session's log. Absent for events that are not stored."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    code: str
    """A stable name for its kind."""
    message: str
    """What happened, and the fix."""

    _nested = (
        ("ancestry", "[Ancestor]"),
    )


class RunEnded(Model):
    """A run ended. Every run has exactly one."""

    type: ClassVar[Literal["run_ended"]] = "run_ended"
    session_id: str
    """The session that it happened in."""
    _: KW_ONLY
    seq: int | None = None
    """Its place in that session's log. Absent for events that are not stored."""
    ancestry: list[Ancestor] = empty(list)
    """For a subagent, the sessions above it, root first."""
    run_id: str
    """The id of the prompt that began it."""
    stop_reason: StopReason
    """Why it ended."""
    text: str
    """The last assistant text of the run."""
    output: Any = None
    """The checked structured output."""
    usage: Usage
    """What it used, with its subagents."""
    error: ErrorInfo | None = None
    """What went wrong, for `max_turns`, `budget` and `error`."""

    _nested = (
        ("ancestry", "[Ancestor]"),
        ("usage", "Usage"),
        ("error", "ErrorInfo"),
    )


class RunResult(Model):
    """What a run, or all the runs of a `wait`, came to. SDKs add `events`: the `notifications` of the root session."""

    session_id: str
    """The session."""
    _: KW_ONLY
    stop_reason: StopReason
    """Why it ended."""
    text: str
    """The last assistant text of the run."""
    output: Any = None
    """The checked structured output."""
    usage: Usage
    """What it used, with its subagents."""
    error: ErrorInfo | None = None
    """What went wrong, for `max_turns`, `budget` and `error`."""
    usage_by_model: dict[str, Usage]
    """The same usage, by `provider/id`."""
    denials: list[Denial]
    """The calls that were denied, in subagents too."""
    messages: list[Message]
    """The messages that it added."""
    notifications: list[Event]
    """Its events and its descendants', in wire order, with deltas merged and without live tool output."""

    _nested = (
        ("usage", "Usage"),
        ("error", "ErrorInfo"),
        ("usage_by_model", "{Usage}"),
        ("denials", "[Denial]"),
        ("messages", "[Message]"),
        ("notifications", "[Event]"),
    )

    @property
    def events(self) -> list[Event]:
        """The notifications of the root session."""
        return [event for event in self.notifications if event.session_id == self.session_id]


class Receipt(Model):
    """Proof that a prompt is stored."""

    session_id: str
    """The session that holds it: a new one for the strategy `fork`."""
    _: KW_ONLY
    message_id: str
    """The id of its message."""
    seq: int
    """Its place in the log."""


class SettingsEntry(Model):
    """The options changed. Keys and callbacks are never stored."""

    type: ClassVar[Literal["settings"]] = "settings"
    source: SettingsSource
    """Where they came from."""
    _: KW_ONLY
    options: Options
    """For `agent`, all that are stored; for `set`, the changed ones."""
    requires: list[str] | None = None
    """The guards and client tools that the session has from here on."""

    _nested = (
        ("options", "Options"),
    )


class SetupEntry(Model):
    """The system prompt and tools that requests carry from here on."""

    type: ClassVar[Literal["setup"]] = "setup"
    system: str
    """The system prompt."""
    _: KW_ONLY
    tools: list[ToolSpec]
    """The tools."""
    fingerprint: str
    """A hash of the options that they came from."""

    _nested = (
        ("tools", "[ToolSpec]"),
    )


class PromptEntry(Model):
    """A prompt in the inbox."""

    type: ClassVar[Literal["prompt"]] = "prompt"
    message_id: str
    """The id that its message will have."""
    _: KW_ONLY
    content: list[Block]
    """The prompt."""
    steer: bool | None = None
    """Whether it may join an active run."""
    idempotency_key: str | None = None
    """The caller's key."""
    overrides: Options | None = None
    """Its per-call options."""
    requires: list[str] = empty(list)
    """The guards and client tools given with it."""
    synthetic: bool | None = None
    """Whether it is a background subagent's report to the run."""
    rewind_to: int | None = None
    """For the strategy `rollback`, the `seq` to go back to. Such a prompt goes first."""
    forked_to: str | None = None
    """The session that runs it instead, for the strategy `fork`."""

    _nested = (
        ("content", "[Block]"),
        ("overrides", "Options"),
    )


class RunStartedEntry(Model):
    """A run began."""

    type: ClassVar[Literal["run_started"]] = "run_started"
    run_id: str
    """The id of its prompt."""


class MessageEntry(Model):
    """A message joined the conversation."""

    type: ClassVar[Literal["message"]] = "message"
    message: Message
    """The message."""

    _nested = (
        ("message", "Message"),
    )


class DecisionEntry(Model):
    """A call was judged. For a write or exec call, `allowed` is synced before it runs."""

    type: ClassVar[Literal["decision"]] = "decision"
    call_id: str
    """The call."""
    _: KW_ONLY
    tool: str
    """The tool."""
    input: Any
    """Its arguments."""
    tier: Tier
    """The tool's tier."""
    outcome: Outcome
    """What was decided."""
    reason: str
    """Why."""
    request: PermissionRequest | None = None
    """For `parked`, what is being asked."""
    subagent_session_id: str | None = None
    """For `task`, the session that does the work."""
    snapshot_of: str | None = None
    """The one file that `snapshot` holds. Absent: all."""
    snapshot: str | None = None
    """For `allowed`, the workspace just before."""

    _nested = (
        ("request", "PermissionRequest"),
    )


class ResolvedEntry(Model):
    """A parked call was answered."""

    type: ClassVar[Literal["resolved"]] = "resolved"
    call_id: str
    """The call."""
    _: KW_ONLY
    decision: Decision
    """The answer."""

    _nested = (
        ("decision", "Decision"),
    )


class FilesEntry(Model):
    """A call or a rollback changed the workspace."""

    type: ClassVar[Literal["files"]] = "files"
    before: str | None = None
    """The snapshot before."""
    _: KW_ONLY
    after: str | None = None
    """The snapshot after."""
    unrecorded: str | None = None
    """Why there are no snapshots; files cannot be put back past this point."""


class SpentEntry(Model):
    """Usage outside this conversation's replies: a subagent's, or a summary's."""

    type: ClassVar[Literal["spent"]] = "spent"
    usage_by_model: dict[str, Usage]
    """By `provider/id`."""
    _: KW_ONLY
    denials: list[Denial] = empty(list)
    """The subagent's denials."""

    _nested = (
        ("usage_by_model", "{Usage}"),
        ("denials", "[Denial]"),
    )


class CompactionEntry(Model):
    """A summary stands in for the path before `keep_from`."""

    type: ClassVar[Literal["compaction"]] = "compaction"
    trigger: CompactionTrigger
    """What started it."""
    _: KW_ONLY
    summary: str
    """The summary."""
    keep_from: str | None = None
    """The id of the first message that is kept. Absent: none is."""
    tokens_before: int
    """The input's estimated size before."""


class RollbackEntry(Model):
    """The active leaf moved to this entry's parent."""

    type: ClassVar[Literal["rollback"]] = "rollback"


class ForkedEntry(Model):
    """The entries before this one are copies, and their usage belongs to the original."""

    type: ClassVar[Literal["forked"]] = "forked"
    session_id: str
    """The original."""


class PlanEntry(Model):
    """A plan was proposed, fetched or approved."""

    type: ClassVar[Literal["plan"]] = "plan"
    plan_id: str
    """The plan."""
    _: KW_ONLY
    state: PlanState
    """What happened."""
    message_id: str
    """The reply that holds its text."""
    expires_at: int
    """When it expires, in Unix milliseconds."""


class RunEndedEntry(Model):
    """A run ended."""

    type: ClassVar[Literal["run_ended"]] = "run_ended"
    run_id: str
    """The id of its prompt."""
    _: KW_ONLY
    stop_reason: StopReason
    """Why it ended."""
    text: str
    """The last assistant text of the run."""
    output: Any = None
    """The checked structured output."""
    usage: Usage
    """What it used, with its subagents."""
    error: ErrorInfo | None = None
    """What went wrong, for `max_turns`, `budget` and `error`."""

    _nested = (
        ("usage", "Usage"),
        ("error", "ErrorInfo"),
    )


class Entry(Model):
    """One record of a session's append-only log. Entries form a tree; the active path ends at the last one."""

    seq: int
    """Its place in the log, from 1."""
    _: KW_ONLY
    parent: int
    """The `seq` of the entry that it follows, or 0."""
    time: int
    """When it was made, in Unix milliseconds."""
    body: EntryBody
    """What it records."""

    _nested = (
        ("body", "EntryBody"),
    )


class SessionInfo(Model):
    """A session as the catalogue lists it."""

    id: str
    """Its id."""
    _: KW_ONLY
    created_at: int
    """When it was made, in Unix milliseconds."""
    updated_at: int
    """When it last changed, in Unix milliseconds."""
    title: str | None = None
    """The title that was set, else the start of its first prompt."""
    cwd: str | None = None
    """Its workspace."""
    metadata: dict[str, Any]
    """The program's keys and values."""
    parent_id: str | None = None
    """For a subagent's session, the session that started it."""
    path: str | None = None
    """Its log file, in the file store."""


class TreeNode(Model):
    """A message in the session's tree."""

    id: str
    """The message's id."""
    _: KW_ONLY
    parent_id: str | None = None
    """The message that it follows."""
    seq: int
    """Its place in the log."""
    active: bool
    """Whether it is on the path that the model sees."""
    message: Message
    """The message."""

    _nested = (
        ("message", "Message"),
    )


class LoginProvider(Model):
    """A way to log in."""

    id: str
    """Its id."""
    _: KW_ONLY
    name: str
    """Its name, for people."""
    provider: str
    """The route that it gives a credential for."""
    status: LoginStatus
    """Whether it can be used."""
    reason: str | None = None
    """Why not."""
    logged_in: bool
    """Whether the store holds its credential."""


class LoginChallenge(Model):
    """A login that waits for the user."""

    id: str
    """Names this attempt to `complete_login`."""
    _: KW_ONLY
    provider: str
    """The login's id."""
    auth_url: str
    """The page to open."""
    prompt_message: str
    """What to ask the user for."""


class StoreCheck(Model):
    """One case of the store contract."""

    name: str
    """What it checks."""
    _: KW_ONLY
    failure: str | None = None
    """What went wrong. Absent: it passed."""


class InitializeResult(Model):
    """Result of `initialize`."""

    protocol_version: int
    """The version in use."""
    _: KW_ONLY
    version: str
    """The runtime's version."""
    pid: int
    """The runtime's process id."""
    capabilities: list[str]
    """The methods that the runtime answers."""


class SessionInterruptResult(Model):
    """Result of `session/interrupt`."""

    interrupted: bool
    """Whether a run was active."""


class SessionSubscribeResult(Model):
    """Result of `session/subscribe`."""

    seq: int
    """The last stored `seq` at that moment."""


class SessionMessagesResult(Model):
    """Result of `session/messages`."""

    messages: list[Message]
    """Oldest first."""

    _nested = (
        ("messages", "[Message]"),
    )


class SessionTreeResult(Model):
    """Result of `session/tree`."""

    nodes: list[TreeNode]
    """Oldest first."""

    _nested = (
        ("nodes", "[TreeNode]"),
    )


class SessionRollbackResult(Model):
    """Result of `session/rollback`."""

    files: list[str]
    """The files that were changed or removed."""


class SessionCompactResult(Model):
    """Result of `session/compact`."""

    summary: str
    """The summary."""
    _: KW_ONLY
    tokens_before: int
    """The input's estimated size before."""
    tokens_after: int
    """And after."""


class SessionExportResult(Model):
    """Result of `session/export`."""

    text: str
    """The document."""


class SessionCheckoutResult(Model):
    """Result of `session/checkout`."""

    too_large: list[str]
    """The files that were too large to be kept, and so are missing."""


class SessionPendingResult(Model):
    """Result of `session/pending`."""

    requests: list[PermissionRequest]
    """Those that wait for `resolve`."""

    _nested = (
        ("requests", "[PermissionRequest]"),
    )


class SessionPage(Model):
    """A page of sessions."""

    sessions: list[SessionInfo]
    """The sessions."""
    _: KW_ONLY
    next_cursor: str | None = None
    """Where the next page begins. Absent on the last."""

    _nested = (
        ("sessions", "[SessionInfo]"),
    )


class PlanProposeResult(Model):
    """Result of `plan/propose`."""

    plan_id: str
    """The plan's id."""


class PlanGetResult(Model):
    """Result of `plan/get`."""

    text: str
    """Its text."""


class ModelListResult(Model):
    """Result of `model/list`."""

    models: list[ModelInfo]
    """Every known model."""

    _nested = (
        ("models", "[ModelInfo]"),
    )


class LoginProvidersResult(Model):
    """Result of `login/providers`."""

    providers: list[LoginProvider]
    """All of them, usable or not."""

    _nested = (
        ("providers", "[LoginProvider]"),
    )


class LoginResult(Model):
    """Where a credential is kept."""

    provider: str
    """The route that it is for."""
    _: KW_ONLY
    path: str
    """The credential store."""


class McpPersistResult(Model):
    """Result of `mcp/persist`."""

    path: str
    """The file."""


class McpStatusResult(Model):
    """Result of `mcp/status`."""

    servers: list[McpStatus]
    """One for each server."""

    _nested = (
        ("servers", "[McpStatus]"),
    )


class StoreCheckResult(Model):
    """Result of `store/check`."""

    checks: list[StoreCheck]
    """One for each case."""

    _nested = (
        ("checks", "[StoreCheck]"),
    )


class EventDeliverParams(Model):
    """Parameters of `event/deliver`."""

    subscription: int
    """The subscription."""
    _: KW_ONLY
    events: list[Event]
    """In order."""
    ack: bool | None = None
    """Send `event/ack` once user code has taken these. The runtime pauses while two such batches are unacknowledged."""
    done: bool | None = None
    """For `session/subscribe`: no more will come, because the session was closed or `error` happened."""
    error: ErrorInfo | None = None
    """Why it ended."""

    _nested = (
        ("events", "[Event]"),
        ("error", "ErrorInfo"),
    )


class ToolCallParams(Model):
    """Parameters of `tool/call`."""

    callback: str
    """The client's own name for the function."""
    _: KW_ONLY
    session_id: str
    """The session."""
    call_id: str
    """The call."""
    name: str
    """The tool."""
    input: Any
    """Its arguments, checked against its schema."""
    metadata: dict[str, Any]
    """The session's metadata."""


class ToolCallResult(Model):
    """Result of `tool/call`."""

    content: list[Block] = empty(list)
    """What the model sees. Default: `value` as JSON text."""
    _: KW_ONLY
    value: Any = None
    """The typed result."""
    is_error: bool | None = None
    """Whether it failed."""

    _nested = (
        ("content", "[Block]"),
    )


class PermissionRequestParams(Model):
    """Parameters of `permission/request`."""

    callback: str
    """The client's own name for the function."""
    _: KW_ONLY
    request: PermissionRequest
    """The call."""

    _nested = (
        ("request", "PermissionRequest"),
    )


class PermissionRequestResult(Model):
    """Result of `permission/request`."""

    decision: Decision | None = None
    """Absent keeps the default."""

    _nested = (
        ("decision", "Decision"),
    )


class HookCallParams(Model):
    """Parameters of `hook/call`."""

    callback: str
    """The client's own name for the function."""
    _: KW_ONLY
    event: HookEvent
    """What it is asked about."""

    _nested = (
        ("event", "HookEvent"),
    )


class CommandExpandParams(Model):
    """Parameters of `command/expand`."""

    callback: str
    """The client's own name for the function."""
    _: KW_ONLY
    session_id: str
    """The session."""
    args: str
    """The text after its name."""


class CommandExpandResult(Model):
    """Result of `command/expand`."""

    prompt: str
    """The prompt."""


class ExtensionLoadParams(Model):
    """Parameters of `extension/load`."""

    path: str
    """The extension's file."""
    _: KW_ONLY
    config: Any = None
    """Its own settings."""


class StoreCreateParams(Model):
    """Parameters of `store/create`."""

    callback: str
    """The client's own name for the function."""
    _: KW_ONLY
    info: SessionInfo
    """Its catalogue row."""

    _nested = (
        ("info", "SessionInfo"),
    )


class StoreCreateResult(Model):
    """Result of `store/create`."""

    created: bool
    """False if the id is taken."""


class StoreGetParams(Model):
    """Parameters of `store/get`."""

    callback: str
    """The client's own name for the function."""
    _: KW_ONLY
    session_id: str
    """The session."""


class StoreGetResult(Model):
    """Result of `store/get`."""

    info: SessionInfo | None = None
    """Absent if there is no such session."""

    _nested = (
        ("info", "SessionInfo"),
    )


class StoreUpdateParams(Model):
    """Parameters of `store/update`."""

    callback: str
    """The client's own name for the function."""
    _: KW_ONLY
    info: SessionInfo
    """The new row."""

    _nested = (
        ("info", "SessionInfo"),
    )


class StoreListParams(Model):
    """Parameters of `store/list`."""

    callback: str
    """The client's own name for the function."""
    _: KW_ONLY
    offset: int
    """How many to skip."""
    limit: int
    """The most to give."""


class StoreListResult(Model):
    """Result of `store/list`."""

    sessions: list[SessionInfo]
    """The rows."""

    _nested = (
        ("sessions", "[SessionInfo]"),
    )


class StoreDeleteParams(Model):
    """Parameters of `store/delete`."""

    callback: str
    """The client's own name for the function."""
    _: KW_ONLY
    session_id: str
    """The session."""


class StoreAppendParams(Model):
    """Parameters of `store/append`."""

    callback: str
    """The client's own name for the function."""
    _: KW_ONLY
    session_id: str
    """The session."""
    after: int
    """How many entries the session must hold."""
    entries: list[str]
    """The entries, each as JSON text to be kept as it is."""


class StoreAppendResult(Model):
    """Result of `store/append`."""

    appended: bool
    """False if it holds another number."""


class StoreReadParams(Model):
    """Parameters of `store/read`."""

    callback: str
    """The client's own name for the function."""
    _: KW_ONLY
    session_id: str
    """The session."""
    after: int
    """How many to skip."""


class StoreReadResult(Model):
    """Result of `store/read`."""

    entries: list[str]
    """The rest, in order."""


class StoreLeaseParams(Model):
    """Parameters of `store/lease`."""

    callback: str
    """The client's own name for the function."""
    _: KW_ONLY
    session_id: str
    """The session."""
    owner: str
    """Who asks."""
    ttl: float
    """How long it lasts. In seconds."""


class StoreLeaseResult(Model):
    """Result of `store/lease`."""

    held: bool
    """Whether `owner` got it."""


class UnknownBlock(Model):
    """A kind of `Block` from a newer runtime. Its other fields are attributes too."""

    type: str
    _: KW_ONLY

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


Block: TypeAlias = (
    Text
    | Reasoning
    | ToolCall
    | ToolResult
    | Image
    | Document
    | File
    | Opaque
    | UnknownBlock
)
"""One part of a message."""
DECODERS["Block"] = union(
    (
        Text,
        Reasoning,
        ToolCall,
        ToolResult,
        Image,
        Document,
        File,
        Opaque,
    ),
    UnknownBlock,
)


Decision: TypeAlias = (
    Allow
    | Deny
    | Ask
    | Park
)
"""A guard's answer. SDKs let the first field be passed by position."""
DECODERS["Decision"] = union(
    (
        Allow,
        Deny,
        Ask,
        Park,
    ),
    Model,
)


class UnknownHookEvent(Model):
    """A kind of `HookEvent` from a newer runtime. Its other fields are attributes too."""

    type: str
    _: KW_ONLY
    session_id: str
    metadata: dict[str, Any]
    ancestry: list[Ancestor] = empty(list)

    _nested = (("ancestry", "[Ancestor]"),)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


HookEvent: TypeAlias = (
    PromptHook
    | ModelRequestHook
    | ToolCallHook
    | ToolResultHook
    | CompactionHook
    | StopHook
    | UnknownHookEvent
)
"""What a hook is asked about."""
DECODERS["HookEvent"] = union(
    (
        PromptHook,
        ModelRequestHook,
        ToolCallHook,
        ToolResultHook,
        CompactionHook,
        StopHook,
    ),
    UnknownHookEvent,
)


class UnknownEvent(Model):
    """A kind of `Event` from a newer runtime. Its other fields are attributes too."""

    type: str
    _: KW_ONLY
    session_id: str
    seq: int | None = None
    ancestry: list[Ancestor] = empty(list)

    _nested = (("ancestry", "[Ancestor]"),)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


Event: TypeAlias = (
    PromptQueued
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
    | UnknownEvent
)
"""Something that happened in a session."""
DECODERS["Event"] = union(
    (
        PromptQueued,
        RunStarted,
        ReplyStarted,
        TextDelta,
        ReasoningDelta,
        ToolInputDelta,
        Retrying,
        MessageAdded,
        ToolStarted,
        ToolOutput,
        ToolDenied,
        ToolParked,
        Compacted,
        RolledBack,
        Notice,
        RunEnded,
    ),
    UnknownEvent,
)


EntryBody: TypeAlias = (
    SettingsEntry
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
    | RunEndedEntry
)
"""What a log entry records."""
DECODERS["EntryBody"] = union(
    (
        SettingsEntry,
        SetupEntry,
        PromptEntry,
        RunStartedEntry,
        MessageEntry,
        DecisionEntry,
        ResolvedEntry,
        FilesEntry,
        SpentEntry,
        CompactionEntry,
        RollbackEntry,
        ForkedEntry,
        PlanEntry,
        RunEndedEntry,
    ),
    Model,
)

DECODERS.update((cls.__name__, cls._adopt) for cls in Model.__subclasses__())

__all__ = [
    "AgentDefinition",
    "Allow",
    "Ancestor",
    "Ask",
    "Block",
    "ClusterOptions",
    "Command",
    "CommandExpandParams",
    "CommandExpandResult",
    "Compacted",
    "CompactionEntry",
    "CompactionHook",
    "CompactionOptions",
    "CompactionTrigger",
    "Decision",
    "DecisionEntry",
    "Denial",
    "Deny",
    "Document",
    "Durability",
    "Effort",
    "Empty",
    "Entry",
    "EntryBody",
    "ErrorCode",
    "ErrorInfo",
    "Event",
    "EventDeliverParams",
    "ExportFormat",
    "Extension",
    "ExtensionLoadParams",
    "File",
    "FilesEntry",
    "Finish",
    "ForkedEntry",
    "Hook",
    "HookAnswer",
    "HookCallParams",
    "HookEvent",
    "HookName",
    "HostTool",
    "Image",
    "InitializeResult",
    "LoginChallenge",
    "LoginProvider",
    "LoginProvidersResult",
    "LoginResult",
    "LoginStatus",
    "McpPersistResult",
    "McpServer",
    "McpState",
    "McpStatus",
    "McpStatusResult",
    "Message",
    "MessageAdded",
    "MessageEntry",
    "ModelInfo",
    "ModelListResult",
    "ModelRequestHook",
    "Notice",
    "Opaque",
    "Options",
    "Outcome",
    "Park",
    "PermissionDefault",
    "PermissionMode",
    "PermissionRequest",
    "PermissionRequestParams",
    "PermissionRequestResult",
    "PlanEntry",
    "PlanGetResult",
    "PlanProposeResult",
    "PlanState",
    "Price",
    "PromptEntry",
    "PromptHook",
    "PromptQueued",
    "ProviderErrorKind",
    "Reasoning",
    "ReasoningDelta",
    "Receipt",
    "Registration",
    "ReplyStarted",
    "ResolvedEntry",
    "Retrying",
    "Role",
    "RollbackEntry",
    "RolledBack",
    "Route",
    "RunEnded",
    "RunEndedEntry",
    "RunResult",
    "RunStarted",
    "RunStartedEntry",
    "SandboxOptions",
    "ScriptCall",
    "ScriptExpectation",
    "ScriptReply",
    "SessionCheckoutResult",
    "SessionCompactResult",
    "SessionExportResult",
    "SessionInfo",
    "SessionInterruptResult",
    "SessionMessagesResult",
    "SessionPage",
    "SessionPendingResult",
    "SessionRollbackResult",
    "SessionSubscribeResult",
    "SessionTreeResult",
    "SessionUsage",
    "SettingsEntry",
    "SettingsSource",
    "SetupEntry",
    "SpentEntry",
    "StopHook",
    "StopReason",
    "StoreAppendParams",
    "StoreAppendResult",
    "StoreCheck",
    "StoreCheckResult",
    "StoreCreateParams",
    "StoreCreateResult",
    "StoreDeleteParams",
    "StoreGetParams",
    "StoreGetResult",
    "StoreKind",
    "StoreLeaseParams",
    "StoreLeaseResult",
    "StoreListParams",
    "StoreListResult",
    "StoreReadParams",
    "StoreReadResult",
    "StoreUpdateParams",
    "Strategy",
    "TelemetryOptions",
    "Text",
    "TextDelta",
    "Tier",
    "ToolCall",
    "ToolCallHook",
    "ToolCallParams",
    "ToolCallResult",
    "ToolDenied",
    "ToolInputDelta",
    "ToolOutput",
    "ToolParked",
    "ToolResult",
    "ToolResultHook",
    "ToolSpec",
    "ToolStarted",
    "TreeNode",
    "UnknownBlock",
    "UnknownEvent",
    "UnknownHookEvent",
    "Usage",
    "Wire",
]
