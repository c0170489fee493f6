"""Park a call until someone approves it. The answer can come days later, in another process."""

from sample import call, folder, offline

from snaffle import Agent, Allow, Park, tool


@tool(tier="exec")
def refund(order: int) -> str:
    """Refund an order."""
    print("refunding order", order)
    return "refunded"


sessions = folder()

script = offline(call("refund", order=17))
with Agent(script=script, tools=[refund], on_permission=lambda request: Park(), session_dir=sessions) as agent:
    result = agent.run("Refund order 17.")
    print(result.stop_reason)

with Agent(script=offline("Order 17 is refunded."), tools=[refund], session_dir=sessions) as agent:
    session = agent.session(result.session_id)
    for request in session.pending():
        print("approving", request.tool, request.input)
        print(session.resolve(request, Allow()).text)

# Output:
# parked
# approving refund {'order': 17}
# refunding order 17
# Order 17 is refunded.
