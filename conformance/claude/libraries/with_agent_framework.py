"""Microsoft's agent-framework-claude, with a function as a tool."""

import asyncio

import snaffle.claude

snaffle.claude.install()

from agent_framework import tool  # noqa: E402
from agent_framework_claude import ClaudeAgent  # noqa: E402


@tool(approval_mode="never_require")
def add(a: int, b: int) -> str:
    """Adds."""
    return f"ZZsum{a + b}"


async def main():
    async with ClaudeAgent(instructions="Add.", tools=[add]) as agent:
        print((await agent.run("Add them.")).text)


asyncio.run(main())
