"""The driver for Python's `AsyncAgent`. bench/driver.py has the protocol."""

import asyncio
import json
import os
import sys
from time import time_ns

from snaffle import Allow, AsyncAgent, TextDelta, tool

MODE = sys.argv[1]
sessions: list[object] = []


@tool(tier="read")
async def ping(n: int) -> str:
    """Answers pong."""
    return f"pong-{n}"


@tool(tier="write" if MODE == "permission" else "read")
async def echo(text: str) -> str:
    """Repeats the text."""
    return text


async def look(_event: object) -> None:
    pass


async def allow(_request: object) -> Allow:
    return Allow()


async def stored(agent: AsyncAgent, verb: str, session_id: str = "") -> int:
    if verb == "list":
        return len((await agent.client.session_list(limit=50)).sessions)
    session = await agent.session(session_id)
    if verb == "open":
        return len((await session.usage()).to_json())
    return len((await session.fork()).id if verb == "fork" else await session.export("html"))


async def load(agent: AsyncAgent, count: int) -> dict[str, object]:
    texts: list[str] = []
    times: list[int] = []

    async def follow() -> None:
        async for event in agent.stream("Go."):
            if isinstance(event, TextDelta):
                times.append(time_ns())
                texts.append(event.text)

    await asyncio.gather(*(follow() for _ in range(count)))
    delays = [seen // 1000 - int(sent) for text, seen in zip(texts, times, strict=True) for sent in text.split()]
    return {"delays": delays, "deltas": len(texts)}


async def answer(agent: AsyncAgent, line: str) -> object:
    if MODE == "load":
        return await load(agent, int(line))
    if MODE == "stored":
        return {"chars": await stored(agent, *line.split())}
    sessions.append(session := await agent.session())
    if MODE != "stream":
        return {"chars": len((await session.run(line)).text), "deltas": 0}
    deltas = [event.text async for event in session.stream(line) if isinstance(event, TextDelta)]
    return {"chars": sum(map(len, deltas)), "deltas": len(deltas)}


async def main() -> None:
    agent = AsyncAgent(model=os.environ["MODEL"], base_url=os.environ["MODEL_URL"], api_key="dummy", max_turns=2000)
    if MODE == "tool":
        agent = agent.with_options(tools=["read", "write", "edit", "bash", "ls", "grep", "find", ping])
    elif MODE == "echo":
        agent = agent.with_options(tools=[echo])
    elif MODE == "hooks":
        agent = agent.with_options(tools=[echo], hooks={"tool_call": look, "tool_result": look})
    elif MODE == "permission":
        agent = agent.with_options(tools=[echo], on_permission=allow)
    async with agent:
        while line := await asyncio.to_thread(sys.stdin.readline):
            print(json.dumps(await answer(agent, line)), flush=True)


asyncio.run(main())
