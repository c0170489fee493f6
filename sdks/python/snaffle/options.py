# Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.
"""The types of what programs pass in: options, prompts, callbacks and stores. Only type checkers need them."""

from __future__ import annotations

import builtins
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from os import PathLike
from typing import Any, Protocol, TypeAlias, TypedDict

from . import types as t
from ._extensions import ExtensionAPI
from ._tools import Tool

Path: TypeAlias = str | PathLike[str]
PromptPart: TypeAlias = Path | t.Text | t.Image | t.Document | t.File
Prompt: TypeAlias = PromptPart | Sequence[PromptPart]
"""A string, or a list of strings, images and files. A `pathlib.Path` is a file."""
Guard: TypeAlias = Callable[[t.PermissionRequest], t.Decision | Awaitable[t.Decision | None] | None]
HookReturn: TypeAlias = t.Decision | t.HookAnswer | str | None
HookFunction: TypeAlias = Callable[[Any], HookReturn | Awaitable[HookReturn]]
ExtensionSource: TypeAlias = Callable[[ExtensionAPI], object] | Path
ScriptPart: TypeAlias = t.ScriptReply | t.ScriptCall | t.ToolCall | Collection[Any]
"""Or a string, or a dict. A checker takes a list that holds both for a list of collections."""


class Store(Protocol):
    """A place of your own for sessions. Each method may be async. `check_store` tests one."""

    def create(
        self,
        info: t.SessionInfo,
        /,
    ) -> bool | Awaitable[bool]:
        """Adds a session with no entries to the client's store, unless its id is taken. Gives `created`: False if the
        id is taken.
        """

    def get(
        self,
        session_id: str,
        /,
    ) -> t.SessionInfo | None | Awaitable[t.SessionInfo | None]:
        """Reads a catalogue row. Gives `info`: Absent if there is no such session."""

    def update(
        self,
        info: t.SessionInfo,
        /,
    ) -> object:
        """Replaces the catalogue row of a session that exists."""

    def list(
        self,
        offset: int,
        limit: int,
        /,
    ) -> builtins.list[t.SessionInfo] | Awaitable[builtins.list[t.SessionInfo]]:
        """Reads catalogue rows, by `updated_at` and then `id`, both descending. Gives `sessions`: The rows."""

    def delete(
        self,
        session_id: str,
        /,
    ) -> object:
        """Removes a session's row, entries and lease, if it has any."""

    def append(
        self,
        session_id: str,
        after: int,
        entries: builtins.list[str],
        /,
    ) -> bool | Awaitable[bool]:
        """Adds entries, all or none, only if the session exists and holds exactly `after`. They must be durable before
        the answer. Gives `appended`: False if it holds another number.
        """

    def read(
        self,
        session_id: str,
        after: int,
        /,
    ) -> builtins.list[str] | Awaitable[builtins.list[str]]:
        """Reads a session's entries. Gives `entries`: The rest, in order."""

    def lease(
        self,
        session_id: str,
        owner: str,
        ttl: float,
        /,
    ) -> bool | Awaitable[bool]:
        """Gives the session's lease to `owner` until `ttl` from now, unless another owner's has not yet run out. A
        `ttl` of 0 gives it up. Gives `held`: Whether `owner` got it.
        """


class _HostToolRequired(TypedDict):
    callback: str
    """The client's own name for the function."""
    name: str
    """Its name."""
    description: str
    """What it does and when to use it."""
    input_schema: Any
    """The JSON Schema of its arguments."""
    tier: t.Tier
    """What it can do."""


class HostToolDict(_HostToolRequired, total=False):
    """A tool that runs in the client."""



class _HookRequired(TypedDict):
    callback: str
    """The client's own name for the function."""
    event: t.HookName
    """The event."""


class HookDict(_HookRequired, total=False):
    """A function in the client that is asked about an event."""



class _CommandRequired(TypedDict):
    callback: str
    """The client's own name for the function."""
    name: str
    """Its name, without the slash."""


class CommandDict(_CommandRequired, total=False):
    """A `/name` that the client expands into a prompt."""

    description: str
    """What it does."""


class ExtensionDict(TypedDict, total=False):
    """An extension that the runtime starts, as a client of this protocol on its own stdio."""

    path: str
    """A Python or JavaScript file that defines `register`, or any program."""
    args: Sequence[str]
    """Arguments for the program."""
    config: Any
    """Its own settings."""


class SandboxOptionsDict(TypedDict, total=False):
    """What commands may reach besides the workspace."""

    read: Sequence[str]
    """More paths to read."""
    write: Sequence[str]
    """More paths to read and write."""
    network: bool
    """Whether they may use the network. Default: false."""


class McpServerDict(TypedDict, total=False):
    """An MCP server: a `command` to start, or a `url`."""

    command: str
    """The program."""
    args: Sequence[str]
    """Its arguments."""
    env: Mapping[str, str]
    """More environment variables for it."""
    cwd: str
    """Its working directory. Default: the workspace."""
    url: str
    """A streamable HTTP endpoint."""
    headers: Mapping[str, str]
    """Headers for its requests."""
    type: str
    """`stdio` or `http`. Default: follows from `command` or `url`."""
    tier: t.Tier
    """The tier of its tools. Default: `exec`."""
    trust_read_only_hints: bool
    """Give tier `read` to tools that the server marks read-only. Default: false."""
    timeout: float
    """How long to wait for it to start. Default: 30 s. In seconds."""
    disabled: bool
    """Keep the entry but do not connect."""


class _AgentDefinitionRequired(TypedDict):
    description: str
    """When to use it; shown to the parent's model."""


class AgentDefinitionDict(_AgentDefinitionRequired, total=False):
    """A subagent that the `task` tool can start. It never has more rights than its parent."""

    prompt: str
    """Its system prompt. Default: the parent's."""
    model: str
    """Its model. Default: the parent's."""
    tools: Sequence[str]
    """Which of the parent's tools it gets. Default: all."""
    deny: Sequence[str]
    """More deny rules."""
    reasoning: t.Effort
    """Its effort."""
    max_turns: int
    """Its limit of model requests."""
    background: bool
    """Run it in the background unless the call says otherwise."""


class CompactionOptionsDict(TypedDict, total=False):
    """When and how history is summarised."""

    auto: bool
    """Compact near the window and after an overflow error. Default: true."""
    threshold: float
    """The share of the window at which to compact, above 0 and up to 1. Default: 0.8."""
    window: int
    """The window in tokens. Default: the catalogue's."""
    keep_tokens: int
    """About how much recent history to keep as it is. Default: a tenth of the window, up to 20,000."""
    model: str
    """The model that writes the summary. Default: the session's."""
    max_tokens: int
    """The summary's limit. Default: 8,192."""


class _ScriptCallRequired(TypedDict):
    name: str
    """The tool."""


class ScriptCallDict(_ScriptCallRequired, total=False):
    """A tool call in a scripted reply."""

    input: Any
    """Its arguments. Default: none."""
    id: str
    """Its id. Default: a new one."""


class ScriptExpectationDict(TypedDict, total=False):
    """What a scripted model must have been sent. A mismatch fails the run and says what differed."""

    contains: Sequence[str]
    """Texts that the messages since the last reply must hold."""
    excludes: Sequence[str]
    """Texts that the whole request must not hold."""
    system_contains: Sequence[str]
    """Texts that the system prompt must hold."""
    tools: Sequence[str]
    """The exact names of the tools on offer."""


class ScriptReplyDict(TypedDict, total=False):
    """One reply of the scripted model. In an SDK a plain string is `text`."""

    text: str
    """Its text."""
    reasoning: str
    """Its reasoning."""
    tool_calls: Sequence[t.ScriptCall | ScriptCallDict]
    """Its calls."""
    finish: t.Finish
    """Why it ends. Default: `tool_use` with calls, else `end_turn`."""
    usage: t.Usage
    """The usage to report. Default: none, at no cost."""
    error: t.ProviderErrorKind
    """Fail in this way instead, with `text` as the message."""
    delay: float
    """Wait this long first. In seconds."""
    expect: t.ScriptExpectation | ScriptExpectationDict
    """What the request must have held."""


class _RouteRequired(TypedDict):
    wire: t.Wire
    """Its format."""
    base_url: str
    """Its address."""


class RouteDict(_RouteRequired, total=False):
    """A provider of your own."""

    api_key_env: str
    """The variable that holds its key."""
    api_key: str
    """Its key."""
    headers: Mapping[str, str]
    """More request headers."""
    model: str
    """The model to use when none is named."""


class _PriceRequired(TypedDict):
    input: float
    """Uncached input."""
    output: float
    """Output."""


class PriceDict(_PriceRequired, total=False):
    """US dollars per million tokens."""

    cache_read: float
    """Cache reads. Default: as input."""
    cache_write: float
    """Cache writes. Default: as input."""


class _ModelInfoRequired(TypedDict):
    id: str
    """The id that its provider takes."""
    provider: str
    """Its route."""


class ModelInfoDict(_ModelInfoRequired, total=False):
    """A model in the catalogue. An absent field is unknown."""

    context_window: int
    """The most input tokens."""
    max_output_tokens: int
    """The most output tokens."""
    price: t.Price | PriceDict
    """Its price."""
    long_price: t.Price | PriceDict
    """Its price when the input exceeds `long_above`."""
    long_above: int
    """Where `long_price` begins, in tokens."""
    capabilities: Mapping[str, bool]
    """What it accepts, such as `vision`, `pdf` and `reasoning`."""


class TelemetryOptionsDict(TypedDict, total=False):
    """Where spans go, as OTLP over HTTP."""

    endpoint: str
    """The collector's address. Default: the `OTEL_EXPORTER_OTLP_*` variables, else `http://localhost:4318`."""
    headers: Mapping[str, str]
    """Headers for its requests."""
    service_name: str
    """Default: `OTEL_SERVICE_NAME`, else `snaffle`."""
    content: bool
    """Include prompts, replies, arguments and results. Default: false."""


class _ClusterOptionsRequired(TypedDict):
    temporal: str
    """Temporal's `host:port`."""
    postgres: str
    """PostgreSQL's URL."""


class ClusterOptionsDict(_ClusterOptionsRequired, total=False):
    """Where the cluster's servers are."""

    namespace: str
    """The Temporal namespace. Default: `default`."""
    task_queue: str
    """The workers' task queue. Default: `snaffle`."""


class CallOptions(TypedDict, total=False):
    """The options that one run can override. None counts as not given."""

    model: str | None
    """A model id, which finds its provider, or `provider/id`."""
    provider: str | None
    """The route. Alone, it picks that provider's recommended model; with `model`, that id is sent as written."""
    fallback_model: str | None
    """The model to use for the rest of a run once the first is missing, overloaded or out of retries."""
    api_key: str | None
    """The key. Default: the provider's usual variables, then the credential store. It never follows a change of
    provider.
    """
    base_url: str | None
    """The provider's address, as in that vendor's own SDK. It never follows a change of provider."""
    headers: Mapping[str, str] | None
    """More headers for model requests. They never follow a change of provider."""
    add_dirs: Sequence[Path] | None
    """More folders that count as the workspace."""
    tools: Sequence[str | Tool[..., Any]] | None
    """Built-in tools by name, and your own. Default: all the built-in ones."""
    permission_mode: t.PermissionMode | None
    """What runs without approval. Default: `auto`."""
    on_permission: Guard | None
    """Asked about every call that is not a plain read and not refused outright."""
    allow: Sequence[str] | None
    """Rules, such as `bash(npm test *)`, for calls that may run without approval."""
    ask: Sequence[str] | None
    """Rules for calls that always need approval."""
    deny: Sequence[str] | None
    """Rules for calls that never run."""
    sandbox: t.SandboxOptions | SandboxOptionsDict | None
    """More paths, and the network, for commands."""
    fetch_private: Sequence[str] | None
    """Private hosts or addresses that `fetch` may reach."""
    system_prompt: str | None
    """Replaces the built-in system prompt."""
    append_system_prompt: str | None
    """Added to the end of the system prompt."""
    rules: bool | None
    """Read AGENTS.md and CLAUDE.md in the workspace. Default: true."""
    max_turns: int | None
    """The most model requests in a run. Default: 40."""
    max_retries: int | None
    """The most retries of one request. Default: 3."""
    timeout: float | None
    """The limit for one model request. Default: 600 s. In seconds."""
    idle_timeout: float | None
    """How long a model's stream may be silent. Default: 300 s. In seconds."""
    guard_timeout: float | None
    """How long a hook or `on_permission` may take before it counts as a denial. Default: 60 s. In seconds."""
    tool_timeout: float | None
    """The limit for one call to your own or an MCP tool. Default: 600 s. In seconds."""
    max_tokens: int | None
    """The most output tokens of one request, for subagents too. Default: the model's limit, up to 32,000."""
    max_budget_usd: float | None
    """The most that a run may cost, with its subagents. It is passed by at most the requests in flight."""
    reasoning: t.Effort | None
    """How hard the model should think. Default: the provider's."""
    reasoning_budget: int | None
    """Thinking tokens, for models that take a budget. Default: follows from `reasoning`."""
    output_schema: Any | None
    """A JSON Schema or a type. The run gives a checked `output`, or fails."""
    mcp_servers: Mapping[str, t.McpServer | McpServerDict] | None
    """MCP servers by name. Their tools are `mcp__name__tool`."""
    skills: Sequence[Path] | None
    """Skills by name or path. Default: none."""
    agents: Mapping[str, t.AgentDefinition | AgentDefinitionDict] | None
    """Subagent definitions by name."""
    hooks: Mapping[t.HookName, HookFunction | Sequence[HookFunction]] | None
    """Callbacks by event name."""
    compaction: t.CompactionOptions | CompactionOptionsDict | None
    """When and how history is summarised."""
    snapshots: bool | None
    """Record what tools change, so that `rollback` can put files back. Default: true."""
    durability: t.Durability | None
    """When the log is synced. Default: `checkpoints`."""
    allow_missing: bool | None
    """Continue a stored session without a guard or tool that it had. Default: false."""
    script: Sequence[ScriptPart | Sequence[ScriptPart]] | None
    """Replies to use in place of a model, for tests."""
    record: Path | None
    """A file to which real exchanges are written, without keys."""
    replay: Path | None
    """A recorded file to answer from, with no network."""
    env: Mapping[str, str] | None
    """Added to the session's environment, which every command sees."""
    telemetry: t.TelemetryOptions | TelemetryOptionsDict | None
    """Send OpenTelemetry spans. Default: none are sent."""
    traceparent: str | None
    """The W3C trace context under which a run's spans go. Default: the variable `TRACEPARENT`."""


class AgentOptions(CallOptions, total=False):
    """The options of an agent."""

    credentials: Path | None
    """The credential store's path."""
    inherit_credentials: bool | None
    """Keep using the caller's credential store when `env` changes `HOME`. Default: true."""
    providers: Mapping[str, t.Route | RouteDict] | None
    """Your own routes."""
    models: Sequence[t.ModelInfo | ModelInfoDict] | None
    """More entries for the model catalogue."""
    cwd: Path | None
    """The workspace. Default: the stored session's, else the current directory."""
    extensions: Sequence[ExtensionSource | tuple[ExtensionSource, Any] | t.Extension | ExtensionDict] | None
    """`register(api)` functions, or their files."""
    store: t.StoreKind | Store | None
    """`file`, `memory` or your own store. Default: `file`."""
    session_dir: Path | None
    """The file store's folder. Default: `snaffle/sessions` in the user's state directory."""
    metadata: Mapping[str, Any] | None
    """Your own keys and values, stored on a new session."""
    config: Path | bool | None
    """A config file to trust, or false for no config, credentials or rules from the machine."""
    cluster: t.ClusterOptions | ClusterOptionsDict | None
    """Run the sessions on workers, through the `snaffle-cluster` binary."""
    executable: Path | None
    """The binary. Default: `SNAFFLE_BIN`, the package's own copy, then `PATH`."""
