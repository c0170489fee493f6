"""Bound a run, and handle the ways in which it can fail. The work so far stays on the error."""

from sample import call, offline, project

from snaffle import Agent, BudgetExceeded, MaxTurnsExceeded, ProviderError, ScriptCall, ScriptReply, Usage

usage = Usage(input_tokens=900, output_tokens=40, cache_read_tokens=0, cache_write_tokens=0, cost_usd=0.02)
costly = ScriptReply(tool_calls=[ScriptCall(name="ls")], usage=usage)

with Agent(cwd=project(), tools=["ls", "read"], store="memory") as agent:
    try:
        agent.run("Read every file.", max_turns=1, script=offline(call("ls")))
    except MaxTurnsExceeded as error:
        print("stopped:", error.result and error.result.stop_reason)

    try:
        agent.run("Read every file.", max_budget_usd=0.001, script=offline(costly))
    except BudgetExceeded as error:
        print("spent: $", error.result and error.result.usage.cost_usd)

    try:
        agent.run("Hello.", api_key="not-a-key", script=offline(ScriptReply(error="auth", text="invalid key")))
    except ProviderError as error:
        print("the provider said:", error.kind)

# Output:
# stopped: max_turns
# spent: $ 0.02
# the provider said: auth
