"""Makes `import claude_agent_sdk` give this package."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

from ._version import __version__

_NAME = "claude_agent_sdk"
# Private modules of the original are here too, where programs are known to import from them.
_MODULES = {
    "": "",
    ".types": ".types",
    ".query": ".query",
    ".client": ".client",
    "._errors": "._errors",
    "._version": "._version",
    "._internal": None,
    "._internal.message_parser": "._messages",
    "._internal.transport": "._transport",
    "._internal.transport.subprocess_cli": "._transport",
}


class _Metadata:
    """Answers `importlib.metadata`, through which libraries check that the package is installed."""

    def find_spec(self, *_: object) -> None:
        return None

    def find_distributions(self, context: Any) -> list[Any]:
        if (context.name or "").lower().replace("-", "_") != _NAME:
            return []
        from importlib.metadata import Distribution

        class StandIn(Distribution):
            def read_text(self, filename: str) -> str | None:
                return f"Name: claude-agent-sdk\nVersion: {__version__}\n" if filename == "METADATA" else None

            def locate_file(self, path: Any) -> Any:
                return path

        return [StandIn()]


def install() -> None:
    """From now on, `claude_agent_sdk` is this package. Call it before importing anything that imports that."""
    ours = import_module(package := __name__.rpartition(".")[0])
    if sys.modules.get(_NAME) is ours:
        return
    if sys.modules.get(_NAME):
        raise RuntimeError(f"{_NAME} is already imported; call snaffle.claude.install() before whatever imports it")
    for theirs, mine in _MODULES.items():
        sys.modules[_NAME + theirs] = ModuleType(_NAME + theirs) if mine is None else import_module(package + mine)
    internal = vars(ours)["_internal"] = sys.modules[f"{_NAME}._internal"]
    internal.__path__ = []
    vars(internal).update(message_parser=ours._messages, transport=ours._transport)
    vars(ours._transport)["subprocess_cli"] = ours._transport
    sys.meta_path.insert(0, _Metadata())
