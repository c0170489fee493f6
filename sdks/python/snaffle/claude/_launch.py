"""Turns options into the runtime's arguments, environment and `initialize` request.

Prompts, settings and MCP servers travel in the request: they may be large or secret, and argv is neither.
"""

import json
import os
import re
import sys
import warnings
from typing import Any

from ._errors import CLIConnectionError
from ._options import ClaudeAgentOptions
from ._permissions import CanUseToolShadowedWarning
from ._store import implements
from ._version import __version__


def present(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def check(options: ClaudeAgentOptions) -> None:
    """Refuses options that contradict each other, and warns of a permission callback that is bypassed."""
    if options.session_store is not None:
        if options.enable_file_checkpointing:
            raise ValueError("enable_file_checkpointing keeps files on this machine; it cannot go with session_store")
        if options.continue_conversation and not (options.resume or implements(options.session_store, "list_sessions")):
            raise ValueError("continue_conversation needs a session_store that has list_sessions()")
    if not options.can_use_tool:
        return
    if options.permission_prompt_tool_name:
        raise ValueError("give can_use_tool or permission_prompt_tool_name, not both")
    whole = [match[1] for rule in _allowed(options) if (match := re.fullmatch(r"([^(\s]+)(\(\*?\))?", rule))]
    approved = "every tool" if options.permission_mode == "bypassPermissions" else ", ".join(whole)
    if approved:
        advice = "allowed_tools or permission_mode approves it first. A PreToolUse hook sees every call."
        warnings.warn(f"can_use_tool is not asked about {approved}: {advice}", CanUseToolShadowedWarning, stacklevel=4)


def _allowed(options: ClaudeAgentOptions) -> list[str]:
    skills = options.skills
    if skills == "all":
        return [*options.allowed_tools, "Skill"]
    if isinstance(skills, str):
        raise TypeError(f'skills must be a list of names or "all", not {skills!r}')
    for name in skills or ():
        # A name is put inside a rule, where these would make it mean more.
        if not name.strip() or re.search(r"[(),*\n]", name):
            raise ValueError(f'{name!r} is not the name of a skill; for every skill, use skills="all"')
    return [*options.allowed_tools, *(f"Skill({name})" for name in skills or ())]


def _joined(values: Any) -> str | None:
    return None if values is None else ",".join(values)


def _thinking(options: ClaudeAgentOptions) -> dict[str, Any]:
    thinking: Any = options.thinking
    if thinking is None:
        return {"max-thinking-tokens": options.max_thinking_tokens}
    if thinking["type"] == "enabled":
        return {"max-thinking-tokens": thinking["budget_tokens"], "thinking-display": thinking.get("display")}
    return {"thinking": thinking["type"], "thinking-display": thinking.get("display")}


def arguments(options: ClaudeAgentOptions) -> list[str]:
    prompt: Any = options.system_prompt
    output = options.output_format or {}
    sources = options.setting_sources
    if sources is None and options.skills is not None:
        sources = ["user", "project"]
    settings = _settings(options)
    servers = options.mcp_servers
    # None and False leave a flag out, and True gives it no value.
    flags = {
        "output-format": "stream-json",
        "input-format": "stream-json",
        "verbose": True,
        "await-initialize": isinstance(settings, dict) or bool(_external_servers(options)),
        "initialize-fields": "settings" if isinstance(settings, dict) else None,
        "settings": settings if isinstance(settings, str) else None,
        "system-prompt-file": prompt["path"] if isinstance(prompt, dict) and prompt["type"] == "file" else None,
        "tools": "default" if isinstance(options.tools, dict) else _joined(options.tools),
        "allowedTools": _joined(_allowed(options) or None),
        "disallowedTools": _joined(options.disallowed_tools or None),
        "permission-mode": options.permission_mode,
        "permission-prompt-tool": "stdio" if options.can_use_tool else options.permission_prompt_tool_name,
        "mcp-config": None if isinstance(servers, dict) else servers or None,
        "strict-mcp-config": options.strict_mcp_config,
        "model": options.model or None,
        "fallback-model": options.fallback_model or None,
        "betas": _joined(options.betas or None),
        "effort": options.effort,
        "max-turns": options.max_turns or None,
        "max-budget-usd": options.max_budget_usd,
        "task-budget": options.task_budget["total"] if options.task_budget else None,
        "json-schema": json.dumps(output["schema"]) if output.get("schema") is not None else None,
        "include-partial-messages": options.include_partial_messages,
        "include-hook-events": options.include_hook_events,
        "continue": options.continue_conversation and options.session_store is None,
        "resume": options.resume or None,
        "resume-session-at": options.resume_session_at or None,
        "resume-drops-turn": options.resume_drops_turn,
        "fork-session": options.fork_session,
        "session-id": options.session_id or None,
        "session-mirror": options.session_store is not None,
        "setting-sources": _joined(sources),
        **_thinking(options),
    }
    pairs = [*flags.items(), *(("add-dir", folder) for folder in options.add_dirs)]
    for plugin in options.plugins:
        if plugin["type"] != "local":
            raise ValueError(f"a plugin's type must be 'local', not {plugin['type']!r}")
        pairs.append(("plugin-dir", plugin["path"]))
    pairs += [
        (flag, True if value is None else value) for flag, value in options.extra_args.items() if flag != "settings"
    ]
    wanted = [(flag, value) for flag, value in pairs if value is not None and value is not False]
    # The first two words are apart, because that is how the binary knows which protocol to speak.
    words = [f"--{flag}" if value is True else f"--{flag}={value}" for flag, value in wanted]
    return [*words[0].split("="), *words[1:]]


def environment(options: ClaudeAgentOptions) -> dict[str, str]:
    env = {name: value for name, value in os.environ.items() if name != "CLAUDECODE"}
    env |= {"CLAUDE_CODE_ENTRYPOINT": "sdk-py", "CLAUDE_CODE_SDK_READS_SESSION_STATE": "1"}
    # Only a program that has loaded OpenTelemetry can be inside a trace.
    if "opentelemetry.trace" in sys.modules:
        from importlib import import_module

        trace: dict[str, str] = {}
        import_module("opentelemetry.propagate").inject(trace)
        env |= {name.upper(): value for name, value in trace.items()}
    return (
        env
        | options.env
        | present(
            CLAUDE_AGENT_SDK_VERSION=__version__,
            CLAUDE_AGENT_SDK_CLIENT_APP=options.client_app,
            CLAUDE_CODE_ENABLE_SDK_FILE_CHECKPOINTING="true" if options.enable_file_checkpointing else None,
            PWD=os.path.abspath(options.cwd) if options.cwd else None,
        )
    )


def _external_servers(options: ClaudeAgentOptions) -> dict[str, Any]:
    servers = options.mcp_servers if isinstance(options.mcp_servers, dict) else {}
    return {name: server for name, server in servers.items() if server.get("type") != "sdk"}


def session_fields(options: ClaudeAgentOptions) -> dict[str, Any]:
    """The fields of `initialize` that go to any transport."""
    prompt: Any = options.system_prompt if isinstance(options.system_prompt, dict) else {}
    return present(
        agents={name: present(**vars(agent)) for name, agent in options.agents.items()} if options.agents else None,
        skills=options.skills if isinstance(options.skills, list) else None,
        excludeDynamicSections=prompt.get("exclude_dynamic_sections"),
        systemPromptSnapshot=prompt.get("snapshot"),
        forwardSubagentText=options.forward_subagent_text or None,
        askWhenAutoModeCannotCheck=options.ask_when_auto_mode_cannot_check or None,
    )


def launch_fields(options: ClaudeAgentOptions) -> dict[str, Any]:
    """The fields of `initialize` that complete `arguments`."""
    prompt: Any = options.system_prompt
    if not isinstance(prompt, dict):
        prompt = {"type": "custom", "prompt": prompt or ""}
    settings = _settings(options)
    servers = options.mcp_servers if isinstance(options.mcp_servers, dict) else {}
    return present(
        systemPrompt=[prompt["prompt"]] if prompt["type"] == "custom" else None,
        appendSystemPrompt=prompt.get("append"),
        settings=settings if isinstance(settings, dict) else None,
        mcpServers=_external_servers(options) or None,
        sdkMcpServers=[name for name, server in servers.items() if server.get("type") == "sdk"] or None,
    )


def _settings(options: ClaudeAgentOptions) -> dict[str, Any] | str | None:
    """The settings with `sandbox` added, or the path of a file that needs nothing added."""
    given = str(options.settings or options.extra_args.get("settings") or "").strip()
    inline = given.startswith("{")
    if options.sandbox is None and not inline:
        return given or None
    try:
        settings = json.loads(given) if inline else _read_settings(options.cwd, given) if given else {}
    except (OSError, ValueError) as error:
        raise CLIConnectionError(f"cannot read `settings`: {error}") from error
    merged: dict[str, Any] = _merge(settings, present(sandbox=options.sandbox))
    return merged


def _read_settings(cwd: Any, name: str) -> Any:
    """A settings file, with the paths that start from its own folder made absolute."""
    path = os.path.realpath(os.path.join(cwd or "", name))
    folder = os.path.dirname(path)
    with open(path, encoding="utf-8-sig") as file:
        settings = json.load(file)
    if not isinstance(settings, dict):
        raise ValueError(f"{path} must hold a JSON object")
    rules = settings.setdefault("permissions", {})
    for kind in {"allow", "ask", "deny"} & set(rules):
        rules[kind] = [re.sub(r"^(Read|Edit)\(/(?!/)", lambda m: f"{m[0]}{folder}/", rule) for rule in rules[kind]]
    # The runtime no longer knows of the file, so it would not keep the agent from rewriting it.
    rules.setdefault("ask", []).append(f"Edit(/{path})")
    for paths in settings.get("sandbox", {}).get("filesystem", {}).values():
        if isinstance(paths, list):
            paths[:] = [each if each.startswith("~") else os.path.join(folder, each) for each in paths]
    return settings


def _merge(base: Any, added: Any) -> Any:
    if isinstance(base, dict) and isinstance(added, dict):
        return base | {key: _merge(base.get(key), value) for key, value in added.items() if value is not None}
    if isinstance(base, list) and isinstance(added, list):
        return base + [item for item in added if item not in base]
    return added
