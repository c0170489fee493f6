"""What mypy must accept, and what it must refuse. Under --strict, an ignore that is not needed is an error."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from typing_extensions import assert_type

import snaffle
from snaffle import Agent, AsyncAgent, Deny, PermissionRequest, RunResult, TextDelta, ToolContext, tool


@tool(tier="read")
def add(a: int, b: int, context: ToolContext | None = None) -> int:
    return a + b


@dataclass
class Verdict:
    ok: bool


def gate(request: PermissionRequest) -> Deny | None:
    return Deny("no") if request.destructive else None


def accepted() -> None:
    assert_type(add(1, 2), int)
    with Agent(
        model="claude-opus-5",
        cwd=Path("."),
        tools=["read", add],
        on_permission=gate,
        hooks={"stop": lambda event: None},
        sandbox={"network": True},
        mcp_servers={"files": {"command": "server"}, "web": snaffle.McpServer(url="http://localhost")},
        agents={"critic": {"description": "Finds faults."}},
        script=["hi", {"name": "add"}, ["both", snaffle.ScriptCall("add", input={})]],
        config=False,
    ) as agent:
        assert_type(agent.run(["Look:", Path("a.png")], output_schema=Verdict), RunResult)
        assert_type(agent.client.model_list().models, list[snaffle.ModelInfo])
        for event in agent.session().stream("hi", max_turns=2):
            if isinstance(event, TextDelta):
                assert_type(event.text, str)


async def accepted_async() -> None:
    async with AsyncAgent() as agent:
        session = await agent.session()
        assert_type((await session.run("hi")).usage.cost_usd, float | None)
        async for event in await session.subscribe():
            assert_type(event.to_dict(), dict[str, Any])


def refused(agent: Agent) -> None:
    Agent(modle="x")  # type: ignore[call-arg]
    Agent(permission_mode="sometimes")  # type: ignore[arg-type]
    agent.run("hi", cwd=".")  # type: ignore[call-arg]
    add("1", 2)  # type: ignore[arg-type]
    tool()  # type: ignore[call-arg]
    Deny(because="no")  # type: ignore[call-arg]
