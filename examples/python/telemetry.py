"""Send OpenTelemetry spans. A few lines of HTTP stand in for your collector."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from sample import call, offline, project

from snaffle import Agent

operations: list[str] = []


class Collector(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        export = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        for resource in export["resourceSpans"]:
            operations.extend(span["name"].split()[0] for scope in resource["scopeSpans"] for span in scope["spans"])
        self.send_response_only(200)
        self.end_headers()


collector = HTTPServer(("127.0.0.1", 0), Collector)
threading.Thread(target=collector.serve_forever, daemon=True).start()

with Agent(
    script=offline(call("ls"), "Two."),
    cwd=project(),
    store="memory",
    telemetry={"endpoint": f"http://127.0.0.1:{collector.server_port}"},
) as agent:
    agent.run("How many files are there?")
print(sorted(operations))

# Output:
# ['chat', 'chat', 'execute_tool', 'invoke_agent']
