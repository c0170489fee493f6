"""Runs every test against the built binary, in a folder and a home of its own."""

import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

from snaffle import Agent

SDK = Path(__file__).resolve().parents[1]
BINARY = os.path.abspath(os.environ.get("SNAFFLE_BIN") or SDK.parents[1] / "target" / "debug" / "snaffle")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    (tmp_path / "work").mkdir()
    for name in set(os.environ) - {"PATH", "LD_LIBRARY_PATH"}:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SNAFFLE_BIN", BINARY)
    monkeypatch.setenv("PYTHONPATH", str(SDK))
    monkeypatch.chdir(tmp_path / "work")


@pytest.fixture
def agent():
    """Makes agents, and closes them after the test."""
    made = []
    yield lambda **options: made.append(Agent(**options)) or made[-1]
    for each in made:
        each.close()


@pytest.fixture
def python():
    """Starts a program in a new interpreter, and ends it after the test."""
    started = []

    def start(source, *flags):
        command = [sys.executable, *flags, "-c", textwrap.dedent(source)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        started.append(subprocess.Popen(command, **pipes, text=True, start_new_session=True))
        return started[-1]

    yield start
    for program in started:
        with program:
            program.kill()


def runtime_pid(agent):
    return agent.client.initialize(protocol_version=1).pid


def until(condition):
    """Waits for something to become true. The test's deadline ends the wait."""
    while not condition():
        time.sleep(0.005)


def gone(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return not state or state.strip().startswith("Z")
