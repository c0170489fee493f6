"""Has the model behind a llama.cpp server use a tool, over each wire that it serves. Usage: check.py URL"""

import sys

from snaffle import Agent, tool
from snaffle.options import RouteDict
from snaffle.types import ToolCall, Wire


def check(wire: Wire, base_url: str) -> None:
    sums = []

    @tool(tier="read")
    def add(a: int, b: int) -> int:
        """Add two numbers."""
        sums.append(a + b)
        return a + b

    route: RouteDict = {"wire": wire, "base_url": base_url, "api_key": "unused"}
    with Agent(providers={"llama": route}, model="llama/small", tools=[add], config=False, store="memory") as agent:
        result = agent.run("Use the add tool to add 17 and 25.", max_tokens=64, max_turns=4, timeout=120)

    # The model is tiny, so this is about the call being made, run and answered, not about what it chose.
    _, request, answer, *_, last = result.messages
    assert [block.name for block in request.content if isinstance(block, ToolCall)] == ["add"], request
    assert (answer.role, answer.text) == ("tool", str(sums[0])), answer
    assert last.role == "assistant" and str(sums[-1]) in result.text, last
    assert result.usage.output_tokens > 0, result.usage
    print(f"{wire}: the tool gave {sums}, and the model said {result.text!r}")


url = sys.argv[1]
check("openai-chat", f"{url}/v1")
check("anthropic", url)
check("openai-responses", f"{url}/v1")
