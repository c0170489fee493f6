"""Loads extensions: `register(api)` functions, and the Python files that define one."""

from __future__ import annotations

import os
import sys

from ._callbacks import new_id
from ._model import Model
from .errors import ConfigError
from .types import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable
    from typing import Any

    from ._scope import Scope
    from ._tools import Tool
    from .options import HookFunction, Prompt
    from .types import HookName, Strategy

    Submit = Callable[[str, Prompt, Strategy | None], Any]
    Watcher = Callable[[Event], object]


class ExtensionAPI:
    """What an extension's `register(api)` is given."""

    def __init__(self, config: Any, scope: Scope, added: dict[str, list[Any]], submit: Submit | None) -> None:
        self.config: Any = {} if config is None else config
        """This extension's own settings."""
        self._scope = scope
        self._added: dict[str, list[Any]] | None = added
        self._submit = submit

    def _add(self, option: str, item: object) -> None:
        if self._added is None:
            raise ConfigError("register(api) has returned; add tools, hooks and commands while it runs")
        self._added.setdefault(option, []).append(item)

    def on(self, event: HookName, hook: HookFunction) -> None:
        """Asks `hook` about each event of this kind. Its answer counts."""
        self._add("hooks", self._scope.hook(event, hook))

    def subscribe(self, event: str | Watcher, watcher: Watcher | None = None) -> None:
        """Shows a function every event in order or, after the name of a type, each of those. Its answer is ignored."""
        if watcher is None and callable(event):
            return self._add("watchers", int(self._scope.keep(event)))
        kinds = [member.type for member in Event.__args__ if hasattr(member, "type")]
        if event not in kinds or not callable(watcher):
            choices = f"a function, alone or after one of {', '.join(kinds)}"
            raise ConfigError(f"subscribe takes {choices}; for a guard, use on(event, hook)")
        return self.subscribe(lambda seen: watcher(seen) if seen.type == event else None)

    def tool(self, tool: Tool[..., Any]) -> None:
        """Adds a tool."""
        self._add("host_tools", self._scope.host_tool(tool))

    def command(self, name: str, expand: Callable[[str], str | Awaitable[str]], description: str = "") -> None:
        """Adds `/name`. `expand` turns the text after it into the prompt."""
        described = {"description": description} if description else {}
        self._add("commands", {"callback": self._scope.keep(expand), "name": name.removeprefix("/"), **described})

    def submit(self, session_id: str, prompt: Prompt, *, strategy: Strategy | None = None) -> Any:
        """Stores a prompt in a session, and gives its `Receipt`. Under an `AsyncAgent`, await it."""
        if self._added is not None:
            raise ConfigError("register(api) cannot call its own agent; submit from a tool, hook or command")
        if self._submit is None:
            raise ConfigError("extensions belong to an agent; pass them to Agent() or with_options()")
        return self._submit(session_id, prompt, strategy)


def load_extensions(extensions: list[Any], api_for: Callable[[Any], ExtensionAPI]) -> list[dict[str, Any]]:
    """Registers those that are Python here, and gives the others, for the runtime to start."""
    programs = []
    for extension in extensions:
        if isinstance(extension, tuple):
            entry = dict(zip(("path", "config"), extension, strict=True))
        elif isinstance(extension, Model):
            entry = extension._wire()
        else:
            entry = extension if isinstance(extension, dict) else {"path": extension}
        source = entry.get("path", "")
        if not isinstance(source, (str, os.PathLike)):
            register(source, api_for(entry.get("config")))
        elif os.fspath(source).lower().endswith(".py"):
            register(import_file(source), api_for(entry.get("config")))
        else:
            programs.append(entry)
    return programs


def register(source: Any, api: ExtensionAPI) -> None:
    """Runs a `register` function, or that of a module or object."""
    function = getattr(source, "register", source)
    if not callable(function):
        raise ConfigError(f"{source!r} is not an extension; define register(api)")
    result = function(api)
    api._added = None
    if hasattr(result, "__await__"):
        result.close()
        raise ConfigError("register(api) must not be async; the callbacks that it adds may be")


def import_file(path: str | os.PathLike[str]) -> object:
    """A Python file as a new module."""
    from importlib.machinery import SourceFileLoader

    path = os.path.abspath(os.path.expanduser(path))
    if not os.path.isfile(path):
        raise ConfigError(f"the extension {path} does not exist")
    name = f"snaffle_extension_{new_id()}"
    module = sys.modules[name] = type(sys)(name)
    module.__file__ = path
    SourceFileLoader(name, path).exec_module(module)
    return module
