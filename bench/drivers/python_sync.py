"""The driver for Python's `Agent`. bench/driver.py has the protocol."""

import json
import os
import sys

from snaffle import Agent, Allow, TextDelta, tool

MODE = sys.argv[1]


@tool(tier="read")
def ping(n: int) -> str:
    """Answers pong."""
    return f"pong-{n}"


@tool(tier="write" if MODE == "permission" else "read")
def echo(text: str) -> str:
    """Repeats the text."""
    return text


def stored(agent: Agent, verb: str, session_id: str = "") -> int:
    if verb == "list":
        return len(agent.client.session_list(limit=50).sessions)
    session = agent.session(session_id)
    if verb == "open":
        return len(session.usage().to_json())
    return len(session.fork().id if verb == "fork" else session.export("html"))


def answer(agent: Agent, line: str) -> dict[str, int]:
    if MODE == "stored":
        return {"chars": stored(agent, *line.split())}
    sessions.append(session := agent.session())
    if MODE != "stream":
        return {"chars": len(session.run(line).text), "deltas": 0}
    deltas = [event.text for event in session.stream(line) if isinstance(event, TextDelta)]
    return {"chars": sum(map(len, deltas)), "deltas": len(deltas)}


sessions: list[object] = []
agent = Agent(model=os.environ["MODEL"], base_url=os.environ["MODEL_URL"], api_key="dummy", max_turns=2000)
if MODE == "tool":
    agent = agent.with_options(tools=["read", "write", "edit", "bash", "ls", "grep", "find", ping])
elif MODE == "echo":
    agent = agent.with_options(tools=[echo])
elif MODE == "hooks":
    agent = agent.with_options(tools=[echo], hooks={"tool_call": lambda _: None, "tool_result": lambda _: None})
elif MODE == "permission":
    agent = agent.with_options(tools=[echo], on_permission=lambda _: Allow())
with agent:
    for line in sys.stdin:
        print(json.dumps(answer(agent, line)), flush=True)
