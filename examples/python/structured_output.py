"""Get a checked value of your own type. A reply that does not fit goes back to the model."""

from dataclasses import dataclass
from typing import Literal

from sample import call, offline

from snaffle import Agent


@dataclass
class Ticket:
    team: Literal["billing", "search"]
    urgent: bool


script = offline(
    call("StructuredOutput", team="payments", urgent=True),
    call("StructuredOutput", team="billing", urgent=True),
)

with Agent(script=script, tools=[], store="memory") as agent:
    print(agent.run("Triage this: every customer was charged twice.", output_schema=Ticket).output)

# Output:
# Ticket(team='billing', urgent=True)
