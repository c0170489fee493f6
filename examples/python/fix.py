"""Fix a project's failing test, and show the work as it happens."""

from sample import FIX, call, offline, project

from snaffle import Agent, TextDelta, ToolStarted

test = call("bash", command="python3 -m unittest")
script = offline(
    test,
    {"expect": {"contains": ["FAIL"]}, "tool_calls": [call("read", file_path="invoice.py")]},
    [FIX, test],
    {"expect": {"contains": ["OK"]}, "text": "No cent is lost now."},
)

# The rule matters only where there is no sandbox; inside one, commands need no approval.
with Agent(script=script, cwd=project(), store="memory", allow=["bash(python3 -m unittest*)"]) as agent:
    for event in agent.stream("Run `python3 -m unittest`, and fix what fails."):
        if isinstance(event, TextDelta):
            print(event.text, end="", flush=True)
        elif isinstance(event, ToolStarted):
            print(f"[{event.tool}]")
    print()

# Output:
# [bash]
# [read]
# [edit]
# [bash]
# No cent is lost now.
