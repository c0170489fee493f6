"""Summarise a long conversation. This also happens by itself near the end of the model's window."""

from sample import offline

from snaffle import Agent

log = "GET /health 200\n" * 500 + "POST /pay 500\n"
script = offline(
    "One payment failed.",
    "The log showed one failure: POST /pay gave 500.",
    {"expect": {"excludes": ["GET /health"]}, "text": "/pay"},
)

with Agent(script=script, tools=[], store="memory", compaction={"keep_tokens": 0}) as agent:
    session = agent.session()
    session.run(f"Is anything wrong in this log?\n{log}")
    compacted = session.compact("Keep the failures.")
    print(compacted.summary)
    print("smaller:", compacted.tokens_after < compacted.tokens_before)
    print(session.run("Which path was that?").text)

# Output:
# The log showed one failure: POST /pay gave 500.
# smaller: True
# /pay
