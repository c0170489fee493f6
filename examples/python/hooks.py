"""Change what the model sees, and keep it working until a check passes."""

import subprocess
import sys

from sample import FIX, call, offline, project

from snaffle import Agent, Deny, StopHook, ToolResultHook

workspace = project()
(workspace / "settings.ini").write_text("token = tok_12345\n")


def redact(event: ToolResultHook) -> str | None:
    return event.text.replace("tok_12345", "[token]") if "tok_12345" in event.text else None


def tests_pass(event: StopHook) -> Deny | None:
    # This runs the agent's code outside the sandbox, so do it only where you would run that code anyway.
    tests = subprocess.run([sys.executable, "-B", "-m", "unittest"], cwd=workspace, capture_output=True, text=True)
    print(f"{event.text!r}: the tests {'fail' if tests.returncode else 'pass'}")
    return Deny(tests.stderr) if tests.returncode else None


script = offline(
    call("read", file_path="settings.ini"),
    {"expect": {"contains": ["[token]"], "excludes": ["tok_12345"]}, "text": "All is well."},
    call("read", file_path="invoice.py"),
    FIX,
    "Fixed.",
)

with Agent(script=script, cwd=workspace, store="memory", hooks={"tool_result": redact, "stop": tests_pass}) as agent:
    agent.run("Check the settings, and make the tests pass.")

# Output:
# 'All is well.': the tests fail
# 'Fixed.': the tests pass
