"""The race: the same workloads for every contestant, interleaved so that all meet the same noise."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import sleep

from . import processes
from .contestants import Contestant
from .driver import HELLO, Failed, launch
from .results import Metrics, Results
from .wires import Reply

SESSIONS = 20
SLOW, SLOW_ROUNDS = {"claude", "claude, TS", "codex", "deepseek"}, 3
"""These take seconds a workload, so they get fewer rounds."""


@dataclass(frozen=True)
class Race:
    turns: int = 100
    deltas: int = 50_000
    pause: float = 0.2
    """Seconds between sessions. Five pauses come before a reading of memory."""
    model: str = "claude-sonnet-4-6"

    def cold(self, contestant: Contestant, home: Path) -> Metrics:
        metrics = {}
        with TemporaryDirectory(dir=home.parent, ignore_cleanup_errors=True) as empty:
            for name in ("first", "cold"):
                with launch(contestant, Path(empty)) as driver:
                    driver.ask(HELLO)
                    metrics[name] = (driver.finished - driver.started) * 1000
                    metrics["prompt"] = len(driver.last_body) / 1000
        return metrics

    def session(self, contestant: Contestant, home: Path) -> Metrics:
        times = []
        with launch(contestant, home) as driver:
            driver.ask(HELLO)
            for _ in range(3):
                sleep(self.pause)
                driver.ask(HELLO)
                times.append(driver.finished - driver.started)
        return {"session": median(times) * 1000}

    def loop(self, contestant: Contestant, home: Path) -> Metrics:
        with launch(contestant, home, "tool", self.model) as driver:
            for n in range(self.turns):
                (driver.cwd / f"{n}.txt").write_text(f"pong-{n}\n")
            driver.ask(*(Reply(calls=[contestant.call(n)]) for n in range(self.turns)), HELLO)
        if (results := len(set(re.findall(rb"pong-\d+", driver.last_body)))) != self.turns:
            raise Failed(f"{results} of {self.turns} tool results reached the model")
        return {"turn": (driver.arrivals[-1] - driver.arrivals[0]) * 1000 / self.turns}

    def stream(self, contestant: Contestant, home: Path) -> Metrics:
        if not contestant.streams:
            return {}
        with launch(contestant, home, "stream", self.model) as driver:
            events = driver.ask(Reply("tok ", repeat=self.deltas))
        if not events:
            raise Failed("no text was streamed")
        return {"deltas": self.deltas / (driver.finished - driver.arrivals[0]), "events": events}

    def memory(self, contestant: Contestant, home: Path) -> Metrics:
        if not contestant.resident:
            return {}
        pss = []
        with launch(contestant, home) as driver:
            for more in (1, SESSIONS - 1):
                for _ in range(more):
                    driver.ask(HELLO)
                sleep(self.pause * 5)
                pss.append(processes.total(processes.pss_mb, processes.tree(driver.pid)))
        return {"memory": pss[1], "extra": (pss[1] - pss[0]) / (SESSIONS - 1)}

    def size(self, contestant: Contestant, _home: Path) -> Metrics:
        files = contestant.folder.rglob("*") if contestant.folder else ()
        size = sum(path.stat().st_size for path in files if path.is_file() and not path.is_symlink())
        return {"size": size / 2**20} if size else {}

    def run(self, contestants: list[Contestant], rounds: int, folder: Path, results: Results) -> None:
        timed: list[Callable[[Contestant, Path], Metrics]] = [self.cold, self.session, self.loop, self.stream]
        for turn, workloads in enumerate([[*timed, self.memory, self.size], *[timed] * (rounds - 1)]):
            for workload in workloads:
                for number, contestant in enumerate(contestants):
                    if turn < SLOW_ROUNDS or contestant.name not in SLOW:
                        results.record("race", contestant.name, workload, contestant, folder / str(number))


WIRES = {
    "Anthropic Messages": "claude-sonnet-4-6",
    "OpenAI Responses": "gpt-5.6-terra",
    "OpenAI Chat": "glm-4.6",
    "Gemini": "gemini-2.5-pro",
    "Bedrock Converse": "bedrock/global.anthropic.claude-opus-5",
}


def wires(contestant: Contestant, usual: Race, rounds: int, folder: Path, results: Results) -> None:
    """The loop and the stream on every wire, at the race's size and at ten times that."""
    for _ in range(rounds):
        for wire, model in WIRES.items():
            for section, scale in (("wires", 1), ("wires x10", 10)):
                race = Race(usual.turns * scale, usual.deltas * scale, model=model)
                results.record(section, wire, race.loop, contestant, folder)
                results.record(section, wire, race.stream, contestant, folder)
