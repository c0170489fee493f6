"""Turns the options that users write into their wire form, and keeps their callbacks for as long as they apply."""

from __future__ import annotations

import os
from _weakref import ref

from ._callbacks import CALLBACKS, new_id
from ._extensions import ExtensionAPI, load_extensions
from ._hints import Adapter
from ._model import Model
from ._tables import STORE_METHODS
from ._tools import Tool
from .errors import ConfigError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    from ._extensions import Submit


class Scope:
    """The options of an agent, or of one call on top of its agent's. Its callbacks go when it does."""

    def __init__(self, options: Mapping[str, Any], parent: Scope | None, submit: Submit | None = None) -> None:
        self.kept: dict[str, object] = {}
        self._parent = parent  # Only to keep its callbacks.
        self._submit = submit
        self.convert_output: Callable[[Any], Any] | None = parent.convert_output if parent else None
        # What extensions add is kept apart, so that overriding `hooks` or `tools` cannot remove an extension's guard.
        self._added: dict[str, list[Any]] = parent._added if parent else {}
        changes: dict[str, Any] = {}
        for name, value in options.items():
            if value is not None:
                changes.update(self._translate(name, value))
        self._own: dict[str, Any] = {
            **(_base(parent._own, changes) if parent else {"caller_dir": os.getcwd()}),
            **changes,
        }
        merged = {**self._own, **{name: [*self._own.get(name, ()), *more] for name, more in self._added.items()}}
        self.wire = {name: value for name, value in merged.items() if value is not None}
        self.overrides = {name: value for name, value in self.wire.items() if name in changes}

    def __del__(self, callbacks: dict[str, Any] = CALLBACKS) -> None:
        for name in self.kept:
            del callbacks[name]

    def keep(self, target: object, name: str | None = None) -> str:
        """The name by which the runtime can call `target`."""
        name = name or str(new_id())
        self.kept[name], CALLBACKS[name] = target, ref(self)
        return name

    def _translate(self, name: str, value: Any) -> dict[str, Any]:
        match name:
            case "tools":
                tools = _listed(name, value)
                own = [self.host_tool(tool) for tool in tools if not isinstance(tool, str)]
                return {"tools": [tool for tool in tools if isinstance(tool, str)], "host_tools": own}
            case "on_permission":
                return {name: self.keep(_function(name, value))}
            case "hooks":
                if not hasattr(value, "items"):
                    raise ConfigError('hooks must map events to functions, such as {"tool_call": guard}')
                listed = {
                    event: hooks if isinstance(hooks, (list, tuple)) else [hooks] for event, hooks in value.items()
                }
                return {name: [self.hook(event, hook) for event, hooks in listed.items() for hook in hooks]}
            case "extensions":
                self._added = {}
                return {name: load_extensions(_listed(name, value), self.extension_api)}
            case "output_schema":
                adapter = Adapter()
                schema, self.convert_output = (value, None) if isinstance(value, dict) else adapter.adapt(value)
                return {name: adapter.finish(schema)}
            case "store" if isinstance(value, str):
                return {name: value, "store_callback": None}
            case "store":
                if missing := [m for m in STORE_METHODS if not hasattr(value, m.removeprefix("store/"))]:
                    verbs = ", ".join(method.removeprefix("store/") for method in missing)
                    raise ConfigError(f'store must be "file", "memory" or a snaffle.Store; {value!r} lacks {verbs}')
                return {name: "host", "store_callback": self.keep(value)}
            case "script":
                return {name: [_reply(reply) for reply in _listed(name, value)]}
            case "config":
                return {name: None if isinstance(value, bool) else value, "isolated": value is False or None}
        # No other option takes a function. The runtime names the option that was meant.
        return {name: repr(value) if callable(value) else value}

    def host_tool(self, tool: object) -> dict[str, Any]:
        if not isinstance(tool, Tool):
            raise ConfigError(f"{tool!r} is not a tool; decorate it with @tool(tier=...)")
        spec = {"name": tool.name, "description": tool.description, "input_schema": tool.input_schema}
        return {"callback": self.keep(tool), **spec, "tier": tool.tier}

    def hook(self, event: str, function: object) -> dict[str, Any]:
        return {"callback": self.keep(_function(f"the {event} hook", function)), "event": event}

    def extension_api(self, config: Any) -> ExtensionAPI:
        return ExtensionAPI(config, self, self._added, self._submit)


def _base(options: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """What a copy starts from. A key must not follow a change of provider, and only the runtime can tell one."""
    choice, access = ("model", "provider"), ("api_key", "base_url", "headers")
    if changes.keys().isdisjoint(choice) or options.keys().isdisjoint(access):
        return options
    rest = dict(options)
    layer = {name: rest.pop(name) for name in choice + access if name in rest}
    return {**rest, "copied_from": [*rest.get("copied_from", ()), layer]}


def _function(name: str, value: object) -> object:
    if not callable(value):
        raise ConfigError(f"{name} must be a function, not {value!r}")
    return value


def _listed(name: str, value: Any) -> list[Any]:
    if isinstance(value, (str, dict)) or not hasattr(value, "__iter__"):
        raise ConfigError(f"{name} must be a list; write {name}=[...]")
    return list(value)


def _reply(reply: Any) -> dict[str, Any]:
    """A scripted reply, from text, a tool call, a list of those or a whole `ScriptReply`."""
    wire: dict[str, Any] = {}
    for part in reply if isinstance(reply, (list, tuple)) else [reply]:
        fields = part._wire() if isinstance(part, Model) else part
        if isinstance(fields, str):
            wire["text"] = wire.get("text", "") + fields
        elif not isinstance(fields, dict):
            raise ConfigError(f"a scripted reply is text, a tool call or a list of those, not {part!r}")
        else:
            fields = {"tool_calls": [fields]} if "name" in fields else fields
            calls = [*wire.get("tool_calls", ()), *map(_scripted_call, fields.get("tool_calls", ()))]
            wire.update(fields, tool_calls=calls)
    return wire


def _scripted_call(call: Any) -> Any:
    """A `ToolCall` block has a type, which a scripted call does not."""
    fields = call._wire() if isinstance(call, Model) else call
    return {name: value for name, value in fields.items() if name != "type"} if isinstance(fields, dict) else fields
