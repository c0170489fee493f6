"""Record a run once, then replay it in tests with no key and no network."""

from sample import call, folder, offline

from snaffle import Agent, tool


@tool(tier="read")
def get_status(service: str) -> str:
    """Look up a service's status."""
    print("looking up", service)  # Tools run in a replay too.
    return "degraded"


recording = folder() / "status.jsonl"
script = offline(call("get_status", service="api"), "The API is degraded.")

with Agent(script=script, record=recording, tools=[get_status], store="memory") as agent:
    print("recorded:", agent.run("Is the service `api` up?").text)

with Agent(replay=recording, tools=[get_status], store="memory") as agent:
    print("replayed:", agent.run("Is the service `api` up?").text)

# Output:
# looking up api
# recorded: The API is degraded.
# looking up api
# replayed: The API is degraded.
