"""Run many sessions at once in one process, with asyncio."""

import asyncio

from sample import offline

from snaffle import AsyncAgent, RunEnded, query


async def main() -> None:
    async with AsyncAgent(tools=[], store="memory") as agent:
        runs = [agent.run(f"What is {n} squared? Only the number.", script=offline(str(n * n))) for n in range(10)]
        print([result.text for result in await asyncio.gather(*runs)])

    # For one prompt, `query` needs no agent.
    async for event in query("Say hello.", script=offline("Hello."), tools=[], store="memory"):
        if isinstance(event, RunEnded):
            print(event.text)


asyncio.run(main())

# Output:
# ['0', '1', '4', '9', '16', '25', '36', '49', '64', '81']
# Hello.
