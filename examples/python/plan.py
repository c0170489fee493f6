"""Have the agent plan without changing anything, read the plan, then let it go ahead."""

from sample import FIX, call, offline, project

from snaffle import Agent

workspace = project()
before = (workspace / "invoice.py").read_text()
script = offline(call("read", file_path="invoice.py"), "Give the leftover cents to the first people.", FIX, "Done.")

with Agent(script=script, cwd=workspace, store="memory", permission_mode="plan") as agent:
    session = agent.session()
    plan = session.propose_plan("Plan a fix for the lost cents in invoice.py.")
    print("plan:", session.get_plan(plan))
    print("changed:", (workspace / "invoice.py").read_text() != before)
    session.approve_plan(plan)
    print("changed:", (workspace / "invoice.py").read_text() != before)

# Output:
# plan: Give the leftover cents to the first people.
# changed: False
# changed: True
