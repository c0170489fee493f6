"""Work on stored sessions, and whether a turn gets slower as the history grows."""

from __future__ import annotations

import json
import os
import subprocess
import uuid
from pathlib import Path
from time import perf_counter

from . import processes
from .contestants import Contestant, ping
from .driver import HELLO, TIMEOUT, Failed, launch
from .results import Metrics
from .wires import Reply

ENTRIES_PER_TURN = 3
OPERATIONS = {
    "Open a session of 10,000 entries": "open long",
    "Fork it": "fork long",
    "Export it as HTML": "export long",
    "List a page of 1,000 sessions": "list",
}


def write_session(binary: str, home: Path, name: str, entries: int) -> Metrics:
    """Has the runtime write a session, in one run of `script`, which sends nothing. Gives its CPU time a turn."""
    (work := home / "work").mkdir(parents=True, exist_ok=True)
    (work / "notes.txt").write_text("The deploy fails when the cache is cold.\n" * 5)
    turn = {"text": "Let me look at the notes.", "tool_calls": [{"name": "read", "input": {"file_path": "notes.txt"}}]}
    turns = entries // ENTRIES_PER_TURN
    (home / "script.json").write_text(json.dumps([turn] * turns + [{"text": "Done."}]))
    flags = ["--quiet", "--create", f"--session={name}", f"--max-turns={turns + 1}", f"--script=@{home}/script.json"]
    before, began = sum(os.times()[2:4]), perf_counter()
    command, env = [binary, "run", "Go.", *flags], {"HOME": str(home)}
    subprocess.run(command, cwd=work, env=env, check=True, stdout=subprocess.DEVNULL, timeout=TIMEOUT)
    return {"cpu": (sum(os.times()[2:4]) - before) * 1000 / turns, "turn": (perf_counter() - began) * 1000 / turns}


def fill_catalogue(binary: str, home: Path, sessions: int) -> None:
    write_session(binary, home, "short", 12)
    short = next(home.rglob("short.jsonl"))
    text = short.read_bytes()
    for _ in range(sessions - 1):
        short.with_stem(str(uuid.uuid4())).write_bytes(text)


def operation(line: str, contestant: Contestant, home: Path) -> Metrics:
    """Times it in a runtime that has started, but has not seen the session. The CLI's time includes its start."""
    if line.startswith("open") and not contestant.resident:
        return {}
    with launch(contestant, home, "stored") as driver:
        driver.tell("export short")
        if not driver.tell(line)["chars"]:
            raise Failed(f"`{line}` gave nothing")
    return {contestant.name: (driver.finished - driver.started) * 1000}


def growth(contestant: Contestant, home: Path, window: int) -> dict[str, Metrics]:
    """The runtime's CPU time and the request's size, in the second and the last tenth of a tool loop."""
    runtime: list[int] = []
    marks: dict[int, tuple[float, float, int]] = {}
    with launch(contestant, home, "tool") as driver:

        def mark(turn: int) -> None:
            runtime[:] = runtime or processes.tree(driver.pid)[1:]
            if turn % window == 0:
                marks[turn // window] = processes.cpu_ms(runtime[0]), perf_counter(), len(driver.last_body)

        driver.on_request = mark
        driver.ask(*(Reply(calls=[ping(n)]) for n in range(10 * window)), HELLO)
    return {
        f"Turns {tenth * window + 1:,} to {(tenth + 1) * window:,}, over HTTP": {
            "cpu": (marks[tenth + 1][0] - marks[tenth][0]) / window,
            "turn": (marks[tenth + 1][1] - marks[tenth][1]) * 1000 / window,
            "request": marks[tenth + 1][2] / 1000,
        }
        for tenth in (1, 9)
    }
