"""Attach files to a prompt. Images and PDFs go the same way as this source file."""

from sample import offline, project

from snaffle import Agent

workspace = project()
script = offline({"expect": {"contains": ["def split"]}, "text": "It splits a bill."})

with Agent(script=script, cwd=workspace, tools=[], store="memory") as agent:
    print(agent.run(["What does this file do?", workspace / "invoice.py"]).text)

# Output:
# It splits a bill.
