"""A model server on loopback that answers at once, from a script."""

from __future__ import annotations

import re
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .wires import BY_ENDPOINT, Reply, bedrock


@contextmanager
def serve(script: Callable[[bytes], Reply]) -> Iterator[str]:
    """Gives the server's address. `script` gets each request's body. `/page/N` is a web page of N paragraphs."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def setup(self) -> None:
            super().setup()
            self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

        def log_message(self, format: str, *args: object) -> None:
            pass

        def do_HEAD(self) -> None:
            self.send(b"")

        def do_GET(self) -> None:
            if not self.path.startswith("/page/"):
                return self.send(b"{}", status=404)
            paragraph = b'<p>A paragraph with <a href="/next">a link</a>, <b>bold text</b> and <code>code</code>.</p>'
            self.send(b"<html><body>" + paragraph * int(self.path.removeprefix("/page/")), "text/html")

        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            endpoint = re.split("[/:]", self.path.partition("?")[0])[-1]
            if endpoint == "count_tokens":
                return self.send(b'{"input_tokens":100}')
            wire = BY_ENDPOINT[endpoint]
            kind = "application/vnd.amazon.eventstream" if wire is bedrock else "text/event-stream"
            self.send(b"".join(wire(script(body))), kind)

        def send(self, body: bytes, kind: str = "application/json", status: int = 200) -> None:
            head = f"HTTP/1.1 {status} X\r\ncontent-type: {kind}\r\ncontent-length: {len(body)}\r\n\r\n"
            self.wfile.write(head.encode() + body)

    class Server(ThreadingHTTPServer):
        def handle_error(self, request: object, client_address: object) -> None:
            pass  # Clients hang up when they exit.

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
