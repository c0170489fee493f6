"""Turns that use one feature each: the time from one model request to the next, with the policy and the log."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from .contestants import HERE, Contestant
from .driver import HELLO, Failed, launch
from .results import Metrics
from .wires import Call, Reply


@dataclass
class Scene:
    """What a feature needs."""

    tool: str
    input: dict[str, Any] | Callable[[int], dict[str, Any]]
    proof: str
    """Text that only the tool's result holds."""
    mode: str = "plain"
    config: dict[str, Any] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    cwd: Path | None = None
    inner: list[Reply] = field(default_factory=list)
    """The replies that a subagent gets."""


def source(lines: int) -> str:
    return "".join(f"total += rate[{n}]\n" for n in range(lines))


def echo(mode: str) -> Callable[[int, str], Scene]:
    return lambda scale, _: Scene("echo", {"text": "word " * 200 * scale}, '"content":"word word', mode)


def mcp(scale: int, _url: str) -> Scene:
    server = {"command": sys.executable, "args": [str(HERE / "drivers/echo_server.py")]}
    config = {"mcp_servers": {"lab": server}, "allow": ["mcp__lab__echo"], "tools": []}
    return Scene("mcp__lab__echo", {"text": "word " * 200 * scale}, '"content":"word word', config=config)


def edit(scale: int, _url: str) -> Scene:
    def change(turn: int) -> dict[str, Any]:
        return {"file_path": "a.py", "old_string": f"rate[{turn}]", "new_string": f"price[{turn}]"}

    return Scene("edit", change, "a.py", files={"a.py": source(200 * scale)})


def fetch(scale: int, url: str) -> Scene:
    config = {"allow": ["fetch"], "fetch_private": [url.removeprefix("http://")]}
    return Scene("fetch", {"url": f"{url}/page/{200 * scale}"}, "**bold text**", config=config)


def skill(scale: int, _url: str) -> Scene:
    text = f"---\nname: sums\ndescription: Adds up.\n---\n{source(100 * scale)}"
    files = {".agents/skills/sums/SKILL.md": text}
    return Scene("skill", {"skill": "sums"}, "rate[99]", config={"skills": ["sums"]}, files=files)


def todo(scale: int, _url: str) -> Scene:
    todos = [{"content": f"Step {n}", "status": "pending"} for n in range(5 * scale)]
    return Scene("todo", {"todos": todos}, "tool_result")


def task(scale: int, _url: str) -> Scene:
    return Scene("task", {"prompt": "Report."}, "found found", inner=[Reply("found " * 170 * scale)])


CALLBACKS: dict[str, Callable[[int, str], Scene]] = {
    "Your own tool, 1 kB": echo("echo"),
    "... with two hooks": echo("hooks"),
    "... as a write, with `on_permission`": echo("permission"),
}
FEATURES: dict[str, Callable[[int, str], Scene]] = {
    **CALLBACKS,
    "An MCP tool, 1 kB": mcp,
    "A subagent that reports 1 kB": task,
    "`read`, 200 lines": lambda n, _: Scene(
        "read", {"file_path": "a.py"}, "rate[199]", files={"a.py": source(200 * n)}
    ),
    "`write`, 200 lines": lambda n, _: Scene(
        "write", lambda turn: {"file_path": f"{turn}.py", "content": source(200 * n)}, "0.py"
    ),
    "`edit`, in 200 lines": edit,
    "`bash`, 200 lines of output": lambda n, _: Scene("bash", {"command": f"seq {200 * n}"}, "\\n199\\n"),
    "`ls`, 50 entries": lambda n, _: Scene("ls", {}, "49.py", files={f"{i}.py": "" for i in range(50 * n)}),
    "`grep`, 50 files": lambda n, _: Scene(
        "grep", {"pattern": r"rate\[7\d\]"}, "1.py", files={f"{i}.py": source(200) for i in range(50 * n)}
    ),
    "`find`, 50 files": lambda n, _: Scene(
        "find", {"pattern": "*.py"}, "1.py", files={f"{i}.py": "" for i in range(50 * n)}
    ),
    "`fetch`, 18 kB of HTML": fetch,
    "`skill`, 100 lines": skill,
    "`todo`, 5 items": todo,
}


def turn_ms(contestant: Contestant, folder: Path, make: Callable[[str], Scene], turns: int) -> float:
    """The median turn of a run that makes the scene's call `turns` times."""
    with TemporaryDirectory(dir=folder) as home, launch(contestant, Path(home)) as driver:
        scene = make(driver.url)
        driver.mode, driver.cwd = scene.mode, scene.cwd or driver.cwd
        files = {driver.cwd / name: text for name, text in scene.files.items()}
        if scene.config:
            files[driver.home / ".config/snaffle/config.json"] = json.dumps(scene.config)
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        replies = []
        for turn in range(turns):
            call = Call(scene.tool, scene.input(turn) if callable(scene.input) else scene.input)
            replies += [Reply(calls=[call]), *scene.inner]
        driver.ask(*replies, HELLO)
    if b'"is_error":true' in driver.last_body or scene.proof.encode() not in driver.last_body:
        raise Failed(f"{scene.tool} did not do its work: {driver.last_body[-400:].decode(errors='replace')}")
    return median(after - before for before, after in pairwise(driver.arrivals[:: 1 + len(scene.inner)])) * 1000


def feature(name: str, contestant: Contestant, folder: Path, scale: int, turns: int) -> Metrics:
    if name in CALLBACKS and not contestant.resident:
        return {}
    return {contestant.name: turn_ms(contestant, folder, lambda url: FEATURES[name](scale, url), turns)}
