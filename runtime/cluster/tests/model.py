"""A Chat Completions server whose replies follow from the conversation alone, so any worker can ask it anything twice.

The last user message that is a JSON list is the plan, with one step for each reply: `{"tool": name, "input": {...}}`,
and perhaps `"delay"` in seconds or `"gate"`, which holds the reply after its first words. After the last step, the
reply is the JSON list of the tools' results.
"""

import json
import os
import threading
import time
from collections import defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "the-workers-own-key"
NAME = "openai-compatible/planned"


def text_of(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def step(tool, *, delay=0, gate=None, **input):
    return {"tool": tool, "input": input, "delay": delay, "gate": gate}


def plan(*steps):
    return json.dumps(steps)


class Model(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.gates = defaultdict(threading.Event)
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def environment(self, home):
        """All that a worker, or a local runtime, gets to see."""
        variables = {"OPENAI_COMPATIBLE_BASE_URL": self.url, "OPENAI_COMPATIBLE_API_KEY": KEY}
        return {"PATH": os.environ["PATH"], "HOME": str(home), **variables}

    def handle_error(self, request, client_address):
        """Workers are killed in mid-request on purpose."""


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"]
        self.server.requests.append(
            {"key": self.headers["authorization"], "messages": messages, "at": time.monotonic()}
        )
        start, steps = 0, []
        for index, message in enumerate(messages):
            with suppress(ValueError):
                if message["role"] == "user":
                    start, steps = index, json.loads(text_of(message))
        results = [text_of(message) for message in messages[start:] if message["role"] == "tool"]

        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        if len(results) < len(steps):
            due = steps[len(results)]
            self.send({"content": "Next."})
            if due["gate"]:
                self.server.gates[due["gate"]].wait(120)
            time.sleep(due["delay"])
            function = {"name": due["tool"], "arguments": json.dumps(due["input"])}
            self.send({"tool_calls": [{"index": 0, "id": f"call_{len(messages)}", "function": function}]}, "tool_calls")
        else:
            self.send({"content": json.dumps(results)}, "stop")
        self.wfile.write(b"data: [DONE]\n\n")

    def send(self, delta, finish=None):
        chunk = {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def log_message(self, *_):
        pass
