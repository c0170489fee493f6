"""The programs that are measured: the peers, and each of snaffle's interfaces."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from .wires import Call

HERE = Path(__file__).resolve().parent


def ping(n: int) -> Call:
    return Call("ping", {"n": n})


def mcp_ping(n: int) -> Call:
    return Call("mcp__lab__ping", {"n": n})


def read_file(n: int) -> Call:
    """For programs that offer no callback tools."""
    return Call("read", {"file_path": f"{n}.txt"})


@dataclass(frozen=True)
class Contestant:
    name: str
    command: list[str]
    folder: Path | None = None
    """Where it is installed, if its size is of interest."""
    call: Callable[[int], Call] = ping
    env: dict[str, str] = field(default_factory=dict)
    streams: bool = True
    """Whether it hands text deltas to the user's code."""
    resident: bool = True
    """Whether one process takes all the prompts."""


@dataclass(frozen=True)
class Lab:
    """The folder in which `cargo xtask bench` has installed everything, one subfolder each."""

    folder: Path

    @property
    def binary(self) -> str:
        return str(self.folder / "snaffle/bin/snaffle")

    def _python(self, install: str, script: str) -> list[str]:
        return [str(self.folder / install / "bin/python"), str(HERE / script)]

    def interfaces(self) -> list[Contestant]:
        """The first is the one that races the peers."""
        found = {"SNAFFLE_BIN": self.binary}
        return [
            Contestant("Python", self._python("snaffle", "drivers/python_sync.py"), self.folder / "snaffle"),
            Contestant("Python, async", self._python("snaffle", "drivers/python_async.py")),
            Contestant("TypeScript", ["node", str(HERE / "drivers/typescript.mjs")], env=found),
            Contestant("Go", [str(self.folder / "go-driver")], env=found),
            Contestant("CLI", [self.binary], call=read_file, resident=False),
        ]

    def floor(self) -> Contestant:
        return Contestant("floor", self._python("snaffle", "peers/floor.py"))

    def peers(self) -> list[Contestant]:
        at = self.folder.joinpath
        return [
            Contestant("claude", self._python("claude", "peers/claude.py"), at("claude"), mcp_ping),
            Contestant("codex", self._python("codex", "peers/codex.py"), at("codex")),
            Contestant("deepseek", self._python("deepseek", "peers/deepseek.py"), at("deepseek"), read_file, {}, False),
            Contestant("tau", self._python("tau", "peers/tau.py"), at("tau")),
            Contestant("pi", ["node", str(HERE / "peers/pi.mjs")], at("pi"), env={"PEER_DIR": str(at("pi"))}),
        ]

    def claude_paths(self, upstream: bool) -> list[Contestant]:
        """The program of the `claude` peer on snaffle: with one import changed, and with only `cli_path` set."""
        program = "peers/claude.py"
        module = Contestant("snaffle.claude", self._python("snaffle", program), None, mcp_ping, {"DROP_IN": "1"})
        door = Contestant("cli_path", self._python("claude", program), None, mcp_ping, {"CLI_PATH": self.binary})
        return [door, module] if upstream else [module]
