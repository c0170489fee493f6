"""An MCP server on stdio with one tool, which gives the variable GREETING."""

import json
import os
import sys

RESULTS = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "ext", "version": "1"},
    },
    "tools/list": {
        "tools": [{"name": "greet", "description": "Greets.", "inputSchema": {"type": "object", "properties": {}}}]
    },
    "tools/call": {"content": [{"type": "text", "text": os.environ.get("GREETING", "ZZunset")}]},
}

for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = RESULTS.get(request["method"])
        outcome = {"result": result} if result else {"error": {"code": -32601, "message": "unknown method"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **outcome}), flush=True)
