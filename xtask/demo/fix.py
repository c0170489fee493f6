"""The demo's Python program. Usage: fix.py OPTIONS_AS_JSON PROMPT"""

import json
import sys

from snaffle import Agent, TextDelta, ToolStarted

options, prompt = json.loads(sys.argv[1]), sys.argv[2]

# The rule matters only where there is no sandbox; inside one, commands need no approval.
with Agent(**options, store="memory", allow=["bash(python3 -m unittest*)"]) as agent:
    for event in agent.stream(prompt):
        if isinstance(event, TextDelta):
            print(event.text, end="", flush=True)
        elif isinstance(event, ToolStarted):
            print(f"  [{event.tool}] {json.dumps(event.input):.100}")
