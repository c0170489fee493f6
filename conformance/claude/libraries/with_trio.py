"""trio in place of asyncio, with a callback and a store."""

import trio

from snaffle import claude


@claude.tool("add", "Adds.", {"a": int, "b": int})
async def add(data):
    await trio.lowlevel.checkpoint()
    return {"content": [{"type": "text", "text": f"ZZsum{data['a'] + data['b']}"}]}


async def main():
    servers, store = {"calc": claude.create_sdk_mcp_server("calc", tools=[add])}, claude.InMemorySessionStore()
    options = claude.ClaudeAgentOptions(
        mcp_servers=servers, allowed_tools=["mcp__calc"], session_store=store, stderr=print
    )
    messages = [message async for message in claude.query(prompt="Add them.", options=options)]
    assert store.size == 1
    print(messages[-1].result)


trio.run(main)
