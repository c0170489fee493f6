"""A scripted Anthropic Messages server, lenient enough for the real CLI."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PATIENCE = 60
USAGE = {"input_tokens": 100, "output_tokens": 1, "cache_creation_input_tokens": 0, "cache_read_input_tokens": 0}


class Model(ThreadingHTTPServer):
    """A request takes the first unused reply whose `when` is in its system prompt, or else `fallback(body)`.

    Programs GET /seen/N to wait for the Nth request, and /release to let replies with `hold` go.
    """

    def __init__(self, replies, fallback):
        super().__init__(("127.0.0.1", 0), Handler)
        self.unused = [(n, {"text": reply} if isinstance(reply, str) else reply) for n, reply in enumerate(replies)]
        self.fallback = fallback
        self.requests = []
        self.changed = threading.Condition()
        self.released = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()

    def take(self, body, headers):
        system = json.dumps(body.get("system"))
        with self.changed:
            fitting = [each for each in self.unused if each[1].get("when", "") in system]
            number, reply = fitting[0] if fitting else (100 + len(self.requests), self.fallback(body))
            if fitting:
                self.unused.remove(fitting[0])
            self.requests.append((number, body, headers))
            self.changed.notify_all()
        return number, reply


def blocks(number, reply):
    """Each block as it starts, and its deltas."""
    if "thinking" in reply:
        thought = {"type": "thinking_delta", "thinking": reply["thinking"]}
        yield (
            {"type": "thinking", "thinking": "", "signature": ""},
            [thought, {"type": "signature_delta", "signature": "c2ln"}],
        )
    if "text" in reply:
        yield {"type": "text", "text": ""}, [{"type": "text_delta", "text": reply["text"]}]
    calls = [(name, value) for name, value in reply.items() if name[0].isupper() or name.startswith("mcp__")]
    for index, (name, value) in enumerate(calls):
        start = {"type": "tool_use", "id": f"toolu_{number}_{index}", "name": name, "input": {}}
        yield start, [{"type": "input_json_delta", "partial_json": json.dumps(value)}]


def events(number, reply, message):
    yield "message_start", {"message": message}
    stop = "end_turn"
    for index, (start, deltas) in enumerate(blocks(number, reply)):
        stop = "tool_use" if start["type"] == "tool_use" else stop
        yield "content_block_start", {"index": index, "content_block": start}
        yield from (("content_block_delta", {"index": index, "delta": delta}) for delta in deltas)
        yield "content_block_stop", {"index": index}
    yield "message_delta", {"delta": {"stop_reason": stop, "stop_sequence": None}, "usage": {"output_tokens": 20}}
    yield "message_stop", {}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, body, status=200, kind="application/json"):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        with suppress(ConnectionError):  # An interrupted client has left.
            self.send_response(status)
            self.send_header("content-type", kind)
            self.send_header("content-length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    def do_GET(self):
        model = self.server
        if self.path == "/release":
            model.released.set()
        elif self.path.startswith("/seen/"):
            with model.changed:
                model.changed.wait_for(lambda: len(model.requests) >= int(self.path[6:]), PATIENCE)
        self.answer({})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        message = {"type": "message", "role": "assistant", "model": body.get("model"), "content": [], "usage": USAGE}
        if "count_tokens" in self.path:
            return self.answer({"input_tokens": 100})
        if body.get("max_tokens") == 1:  # The real CLI tries a model before it switches to it.
            return self.answer(message | {"id": "msg_probe", "stop_reason": "max_tokens"})
        number, reply = self.server.take(body, dict(self.headers))
        if reply.get("hold"):
            self.server.released.wait(PATIENCE)
        if status := reply.get("status"):
            kind = {401: "authentication_error", 404: "not_found_error", 529: "overloaded_error"}.get(status)
            error = {"type": kind or "invalid_request_error", "message": f"model: {body.get('model')} failed"}
            return self.answer({"type": "error", "error": error}, status)
        stream = events(number, reply, message | {"id": f"msg_{number}", "stop_reason": None})
        lines = (f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n" for kind, data in stream)
        self.answer("".join(lines), kind="text/event-stream")
