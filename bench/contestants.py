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


def claude_read(n: int) -> Call:
    return Call("Read", {"file_path": f"{n}.txt"})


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
        """Programs for claude-agent-sdk: on snaffle with only the CLI's path set, and with only the import changed."""

        def python(name: str, install: str, **env: str) -> Contestant:
            return Contestant(name, self._python(install, "peers/claude.py"), None, mcp_ping, env)

        def node(name: str, sdk: Path, **env: str) -> Contestant:
            command = ["node", str(HERE / "peers/claude.mjs")]
            return Contestant(name, command, None, claude_read, {"SDK": str(sdk), **env})

        theirs = self.folder / "claude-ts/node_modules/@anthropic-ai/claude-agent-sdk/sdk.mjs"
        every = [
            python("cli_path", "claude", CLI_PATH=self.binary),
            python("snaffle.claude", "snaffle", DROP_IN="1"),
            node("claude, TS", theirs),
            node("cli_path, TS", theirs, CLI_PATH=self.binary),
            node("snaffle/claude", HERE.parent / "sdks/typescript/dist/claude/index.js", SNAFFLE_BIN=self.binary),
        ]
        return [path for path in every if upstream or path.name.startswith("snaffle")]
