"""Runs the examples of claude-agent-sdk-python on our binary and on our module: examples.py PATH_OF_ITS_CHECKOUT"""

import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import isolation
from isolation import BINARY, ROOT
from model import Model

RUN = "import runpy, sys; sys.argv.pop(0); runpy.run_path(sys.argv[0], run_name='__main__')"
PRELUDES = {
    "real": "pass",
    # The examples give no cli_path, so the upstream SDK's own search is pointed at our binary.
    "binary": "from claude_agent_sdk._internal.transport.subprocess_cli import SubprocessCLITransport as T; "
    f"T._find_cli = lambda _: {BINARY!r}",
    "module": "import snaffle.claude; snaffle.claude.install()",
}
REFUSED = {"plugin_example.py": "does not support plugins"}
NOT_PROGRAMS = ("streaming_mode_ipython.py",)


def reply(body):
    """Makes one harmless call if the example is about one, then answers."""
    tools = [tool["name"] for tool in body.get("tools", ())]
    if "tool_result" in str(body["messages"][-1]):
        return {"text": "Done."}
    if "mcp__calc__add" in tools:
        return {"mcp__calc__add": {"a": 15, "b": 27}}
    return (
        {"Bash": {"command": "echo hello"}}
        if "Bash" in tools and "bash command" in str(body["messages"]).lower()
        else {"text": "Done."}
    )


def play(example, path):
    with tempfile.TemporaryDirectory() as name, Model([], reply) as model:
        work = Path(name, "work")
        # The checkout's own settings.json is left behind: snaffle would not start beside its untrusted hooks.
        for part in ("examples", ".claude/agents", ".claude/commands"):
            shutil.copytree(example.parents[1] / part, work / part)
        command = [sys.executable, "-c", f"{PRELUDES[path]}; {RUN}", work / "examples" / example.name, "all"]
        done = isolation.execute(command, Path(name), model, PYTHONPATH=str(ROOT / "sdks/python"))
    return done.returncode, bool(model.requests), done.stderr.strip().rpartition("\n")[2]


def judge(example):
    """An example must end as it does on the real CLI. One of them lets the error of a spent budget escape."""
    real, *ours = (play(example, path) for path in PRELUDES)
    if example.name in REFUSED:
        passed = all(REFUSED[example.name] in error for _, _, error in ours)
    else:
        passed = real[1] and all(each[:2] == real[:2] for each in ours)
    outcome = "is refused" if example.name in REFUSED else f"ends with status {real[0]}"
    print(example.name, outcome if passed else f"FAILED: {real} -> {ours}", flush=True)
    return passed


def main():
    isolation.enter()
    isolation.DEADLINE = 300  # Some of them sleep.
    examples = sorted(Path(sys.argv[1]).resolve().glob("examples/*.py"))
    with ThreadPoolExecutor(2) as pool:
        passed = list(pool.map(judge, [each for each in examples if each.name not in NOT_PROGRAMS]))
    sys.exit(not passed or not all(passed))


if __name__ == "__main__":
    main()
