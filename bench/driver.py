"""Starts a contestant's driver beside a scripted model, gives it work, and checks that the work was done.

A driver is started as `DRIVER MODE`, with MODEL and MODEL_URL set. For each line on stdin it runs the line as the
prompt of a new session, keeps the session, and prints {"chars": length of the answer, "deltas": text events seen}.

    plain       default settings
    stream      the same, reading the text as it arrives
    tool        with a callback tool, `ping(n)`, that returns "pong-<n>"

snaffle's drivers have more modes:

    echo        with a callback tool, `echo(text)`
    hooks       that, with a `tool_call` and a `tool_result` hook
    permission  that as a tool of tier `write`, with an `on_permission` that allows it
    stored      each line is `open ID`, `fork ID`, `export ID` or `list`; "chars" is the size of the result
    load        the line is a number of sessions to stream at once; see load.py
"""

from __future__ import annotations

import json
import os
import select
import signal
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import perf_counter
from typing import Any

from .contestants import Contestant
from .model import serve
from .wires import Reply

TIMEOUT = 120
HELLO = Reply("hello")


class Failed(Exception):
    """A driver did not do the work."""


class Driver:
    """One driver process. `started`, `finished` and `arrivals` are times of the last piece of work."""

    def __init__(self, contestant: Contestant, home: Path, mode: str, model: str, cwd: Path | None = None) -> None:
        self.contestant, self.home, self.mode, self.model = contestant, home, mode, model
        self.cwd = cwd or home / "work"
        self.cwd.mkdir(parents=True, exist_ok=True)
        self.url = ""
        self.process: subprocess.Popen[bytes] | None = None
        self.started = self.finished = 0.0
        self.replies: list[Reply] = []
        self.arrivals: list[float] = []
        self.last_body = b""
        self.on_request: Callable[[int], object] | None = None

    @property
    def pid(self) -> int:
        assert self.process
        return self.process.pid

    def script(self, body: bytes) -> Reply:
        if self.on_request:
            self.on_request(len(self.arrivals))
        self.arrivals.append(perf_counter())
        self.last_body = body
        return self.replies[min(len(self.arrivals), len(self.replies)) - 1]

    def ask(self, *replies: Reply) -> int:
        """Has one more session run a prompt against `replies`, and gives the text events that it saw."""
        self.replies, self.arrivals = list(replies), []
        answer, chars = self.tell("Go."), len(replies[-1].text) * replies[-1].repeat
        if (len(self.arrivals), answer["chars"]) != (len(replies), chars):
            raise Failed(f"{len(self.arrivals)} of {len(replies)} requests, {answer['chars']} of {chars} characters")
        return int(answer["deltas"])

    def tell(self, line: str) -> Any:
        """Gives it one line, starting it if need be, and gives its answer."""
        self.started = perf_counter()
        if not self.contestant.resident:
            return self._command_line(line)
        self.send(line)
        return self.receive()

    def send(self, line: str, wrapper: tuple[str, ...] = ()) -> None:
        self.process = self.process or self._spawn([*wrapper, *self.contestant.command, self.mode])
        assert self.process.stdin
        self.process.stdin.write(f"{line}\n".encode())
        self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process and self.process.stdout
        if not select.select([self.process.stdout], [], [], TIMEOUT)[0]:
            raise Failed(f"no answer in {TIMEOUT} s")
        line = self.process.stdout.readline()
        self.finished = perf_counter()
        if not line:
            raise Failed("the driver exited")
        return json.loads(line)

    def _spawn(self, command: list[str]) -> subprocess.Popen[bytes]:
        env = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "HOME": str(self.home), **self.contestant.env}
        env.update(MODEL=self.model, MODEL_URL=self.url)
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=self.cwd, env=env, start_new_session=True)

    def _command_line(self, line: str) -> dict[str, int]:
        """Does the same through one run of the CLI."""
        if self.mode == "stored":
            arguments = ["sessions", *line.split(), *(["--format=html"] if line.startswith("export") else [])]
        else:
            route = [f"--model={self.model}", f"--base-url={self.url}", "--api-key=dummy", "--max-turns=2000"]
            arguments = ["run", line, *route, "--quiet", *(["--events"] if self.mode == "stream" else [])]
        self.process = self._spawn([*self.contestant.command, *arguments])
        output = self.process.communicate(timeout=TIMEOUT)[0].decode()
        self.finished = perf_counter()
        if self.process.returncode:
            raise Failed(f"the command exited with status {self.process.returncode}")
        if self.mode != "stream":
            return {"chars": len(output.removesuffix("\n")), "deltas": 0}
        deltas = [event["text"] for event in map(json.loads, output.splitlines()) if event["type"] == "text_delta"]
        return {"chars": sum(map(len, deltas)), "deltas": len(deltas)}

    def stop(self) -> None:
        if self.process and self.process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                self.process.communicate(timeout=10)
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


@contextmanager
def launch(
    contestant: Contestant, home: Path, mode: str = "plain", model: str = "claude-sonnet-4-6", cwd: Path | None = None
) -> Iterator[Driver]:
    driver = Driver(contestant, home, mode, model, cwd)
    with serve(driver.script) as driver.url:
        try:
            yield driver
        finally:
            driver.stop()
