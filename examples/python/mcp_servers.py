"""Use an MCP server's tools. It needs `pip install mcp`, for the small server at the end."""

import sys

from sample import call, offline

from snaffle import Agent, McpServer


def ask() -> None:
    server = McpServer(command=sys.executable, args=[__file__, "serve"], tier="read")
    script = offline(call("mcp__stock__count", part="bolt"), {"expect": {"contains": ["140"]}, "text": "140 bolts."})
    with Agent(script=script, tools=[], store="memory", mcp_servers={"stock": server}) as agent:
        session = agent.session()
        for status in session.mcp_status():
            print(status.name, status.state)
        print(session.run("How many of the part `bolt` are in stock?").text)


def serve() -> None:
    from mcp.server import MCPServer

    server = MCPServer("stock")

    @server.tool()
    def count(part: str) -> int:
        """How many of a part are in stock."""
        return {"bolt": 140}.get(part, 0)

    server.run()


if sys.argv[1:] == ["serve"]:
    serve()
else:
    ask()

# Output:
# stock connected
# 140 bolts.
