"""An MCP server on stdio with one tool, which costs as little as a server can."""

import json
import sys

for line in sys.stdin:
    request = json.loads(line)
    params = request.get("params", {})
    outcome: dict[str, object]
    if request["method"] == "initialize":
        hello = {"capabilities": {"tools": {}}, "serverInfo": {"name": "echo", "version": "1"}}
        outcome = {"result": {"protocolVersion": "2025-06-18", **hello}}
    elif request["method"] == "tools/list":
        outcome = {"result": {"tools": [{"name": "echo", "inputSchema": {"type": "object"}}]}}
    elif request["method"] == "tools/call":
        outcome = {"result": {"content": [{"type": "text", "text": params["arguments"]["text"]}]}}
    else:
        outcome = {"error": {"code": -32601, "message": "no such method"}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **outcome}), flush=True)
