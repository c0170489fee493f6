"""Give the agent your own functions. Their schemas come from the type hints."""

from dataclasses import dataclass
from typing import Annotated, Literal

from sample import call, offline

from snaffle import Agent, ToolContext, ToolResult, tool


@dataclass
class Deployment:
    tenant: str
    version: str


@tool(tier="read")
def get_deployment(
    service: Annotated[str, "Its short name."], stage: Literal["test", "live"], context: ToolContext
) -> Deployment:
    """Look up what is deployed."""
    if service != "web":
        raise LookupError("the only service is web")  # The model reads this, and the run goes on.
    return Deployment(context.metadata["tenant"], "2.4" if stage == "live" else "2.5")


script = offline(
    call("get_deployment", service="website", stage="live"),
    call("get_deployment", service="web", stage="live"),
    "Version 2.4 is live.",
)

with Agent(script=script, tools=[get_deployment], metadata={"tenant": "acme"}, store="memory") as agent:
    result = agent.run("Which version of the website is live?")

for message in result.messages:
    for block in message.content:
        if isinstance(block, ToolResult):
            print("failed" if block.is_error else block.value)
print(result.text)

# Output:
# failed
# {'tenant': 'acme', 'version': '2.4'}
# Version 2.4 is live.
