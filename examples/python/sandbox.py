"""Commands can write only in the workspace, unless you name more. It needs a system that has the sandbox."""

from sample import call, folder, offline, project

from snaffle import Agent

reports = folder()
command = f"touch {reports}/status.txt"
attempt = [call("bash", command=command), "I ran it."]

with Agent(script=offline(*attempt, *attempt), cwd=project(), tools=["bash"], store="memory") as agent:
    agent.run(f"Run `{command}`.")
    print("by default:", (reports / "status.txt").exists())
    agent.run(f"Run `{command}`.", sandbox={"write": [str(reports)]})
    print("with the folder named:", (reports / "status.txt").exists())

# Output:
# by default: False
# with the folder named: True
