"""Let the agent hand a job to a subagent with its own prompt and fewer tools."""

from sample import call, offline, project

from snaffle import Agent, Event, ToolStarted


def show(event: Event) -> None:
    if isinstance(event, ToolStarted):
        print(f"{event.ancestry[-1].agent if event.ancestry else 'root'}: {event.tool}")


script = offline(
    call("task", subagent_type="critic", prompt="Find the bug in invoice.py."),
    {"expect": {"tools": ["read", "grep"]}, "tool_calls": [call("read", file_path="invoice.py")]},
    "The remainder is dropped.",
    {"expect": {"contains": ["remainder"]}, "text": "The critic found that cents are lost."},
)

with Agent(
    script=script,
    cwd=project(),
    store="memory",
    agents={"critic": {"description": "Finds bugs", "prompt": "You review code.", "tools": ["read", "grep"]}},
) as agent:
    print(agent.run("Have the critic look at invoice.py.", on_notification=show).text)

# Output:
# root: task
# critic: read
# The critic found that cents are lost.
