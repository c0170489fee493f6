"""`ClaudeAgentOptions`, and the classes of its values."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from . import _shapes_by_hand as by_hand
from ._permissions import CanUseTool
from ._shapes import EffortLevel, PermissionMode, SandboxSettings, SdkBeta, SdkPluginConfig, SettingSource
from ._store import SessionStore


@dataclass
class AgentDefinition:
    """A kind of subagent."""

    description: str
    prompt: str
    tools: list[str] | None = None
    disallowedTools: list[str] | None = None
    model: str | None = None
    skills: list[str] | None = None
    memory: SettingSource | None = None
    mcpServers: list[str | dict[str, Any]] | None = None
    initialPrompt: str | None = None
    maxTurns: int | None = None
    background: bool | None = None
    effort: EffortLevel | int | None = None
    permissionMode: PermissionMode | None = None


@dataclass
class HookMatcher:
    """Callbacks for the tools that `matcher` names, or for all. `timeout` is in seconds."""

    matcher: str | None = None
    hooks: list[by_hand.HookCallback] = field(default_factory=list)
    timeout: float | None = None
    on_failure: Literal["continue", "block"] | None = None


@dataclass
class ClaudeAgentOptions:
    """The settings of a session. `model` may name a model of any provider."""

    tools: list[str] | by_hand.ToolsPreset | None = None
    allowed_tools: list[str] = field(default_factory=list)
    system_prompt: str | by_hand.SystemPromptPreset | by_hand.SystemPromptCustom | by_hand.SystemPromptFile | None = (
        None
    )
    mcp_servers: dict[str, by_hand.McpServerConfig] | str | Path = field(default_factory=dict)
    strict_mcp_config: bool = False
    permission_mode: PermissionMode | None = None
    continue_conversation: bool = False
    resume: str | None = None
    session_id: str | None = None
    max_turns: int | None = None
    max_budget_usd: float | None = None
    disallowed_tools: list[str] = field(default_factory=list)
    model: str | None = None
    fallback_model: str | None = None
    betas: list[SdkBeta] = field(default_factory=list)
    permission_prompt_tool_name: str | None = None
    cwd: str | Path | None = None
    cli_path: str | Path | None = None
    settings: str | None = None
    add_dirs: list[str | Path] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    extra_args: dict[str, str | None] = field(default_factory=dict)
    max_buffer_size: int | None = None
    debug_stderr: Any = sys.stderr
    stderr: Callable[[str], None] | None = None
    can_use_tool: CanUseTool | None = None
    hooks: dict[by_hand.HookEvent, list[HookMatcher]] | None = None
    user: str | None = None
    include_partial_messages: bool = False
    include_hook_events: bool = False
    forward_subagent_text: bool = False
    verbatim_prompts: bool = False
    wait_for_background_agents: bool = False
    fork_session: bool = False
    resume_session_at: str | None = None
    resume_drops_turn: str | None = None
    agents: dict[str, AgentDefinition] | None = None
    setting_sources: list[SettingSource] | None = None
    skills: list[str] | Literal["all"] | None = None
    sandbox: SandboxSettings | None = None
    plugins: list[SdkPluginConfig] = field(default_factory=list)
    max_thinking_tokens: int | None = None
    thinking: by_hand.ThinkingConfig | None = None
    effort: EffortLevel | None = None
    output_format: dict[str, Any] | None = None
    enable_file_checkpointing: bool = False
    session_store: SessionStore | None = None
    session_store_flush: by_hand.SessionStoreFlushMode = "batched"
    load_timeout_ms: int = 60_000
    task_budget: by_hand.TaskBudget | None = None
    client_app: str | None = None
    ask_when_auto_mode_cannot_check: bool = False
