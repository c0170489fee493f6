"""Makes RUNS runs in one runtime, and fails if its memory, descriptors, threads or children grow."""

from __future__ import annotations

import re
import sys
import tempfile
from pathlib import Path
from typing import Any

from harness import Fault, Model, Runtime
from streams import EVENTS, frame

MODEL = "anthropic/claude-opus-5"
# What each may grow by after the first fifth of the runs, by when the caches are full.
SLACK = {"memory kB": 6_000, "descriptors": 8, "threads": 8, "children": 2}


def measure(pid: int) -> dict[str, int]:
    folder = Path(f"/proc/{pid}")
    parents = [stat.rpartition(")")[2].split()[1] for stat in map(read, Path("/proc").glob("[0-9]*/stat")) if stat]
    return {
        "memory kB": int(re.findall(r"RssAnon:\s+(\d+)", read(folder / "status"))[0]),
        "descriptors": len(list((folder / "fd").iterdir())),
        "threads": len(list((folder / "task").iterdir())),
        "children": parents.count(str(pid)),
    }


def read(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:  # The process has gone.
        return ""


def main(runs: int) -> int:
    server = Model()
    server.body = frame(MODEL, EVENTS[MODEL])
    tool = {"callback": "c", "name": "ls", "description": "Lists.", "input_schema": {"type": "object"}, "tier": "read"}
    usual = {"model": MODEL, "base_url": server.url, "api_key": "k", "tools": [], "host_tools": [tool], "max_turns": 1}
    calls = [{"name": "bash", "input": {"command": "echo x >> a"}}, {"name": "task", "input": {"prompt": "Look."}}]
    rare: dict[str, Any] = {"script": [{"tool_calls": calls}, {"text": "Seen."}, {"text": "Done."}], "allow": ["bash"]}
    samples = []
    with tempfile.TemporaryDirectory() as folder:
        runtime = Runtime(Path(folder))
        try:
            for run in range(1, runs + 1):
                options: dict[str, Any] = (
                    usual if run % 100 else {**rare, "script": [*rare["script"], {"text": str(run)}]}
                )
                result = runtime.call("session/run", prompt="Go", options=options, subscription=run)["result"]
                if not any(event["type"] == "tool_started" for event in result["notifications"]):
                    raise Fault(f"run {run} called no tool: {result.get('error')}")
                if run % (runs // 5) == 0:
                    samples.append(measure(runtime.process.pid))
                    print(f"after {run} runs: {samples[-1]}", flush=True)
        finally:
            runtime.close()
    grown = [name for name, slack in SLACK.items() if samples[-1][name] > samples[0][name] + slack]
    print(f"grew: {', '.join(grown)}" if grown else "flat")
    return len(grown)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))
