"""The real binary on the raw wire, in a folder of its own, and a model server that sends whatever it is given."""

from __future__ import annotations

import json
import os
import select
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

DEADLINE = 60


class Fault(Exception):
    """The runtime crashed, hung or panicked."""


def environment(folder: Path) -> dict[str, str]:
    off = {"AWS_EC2_METADATA_DISABLED": "true", "NO_GCE_CHECK": "true", "AWS_REGION": "us-east-1"}
    return {"HOME": str(folder / "home"), "PATH": "/usr/bin:/bin", **off}


class Runtime:
    def __init__(self, folder: Path) -> None:
        self.workspace = folder / "work"
        self.workspace.mkdir(exist_ok=True)
        command, pipe = [os.environ["SNAFFLE_BIN"], "serve"], subprocess.PIPE
        self.process = subprocess.Popen(
            command, 0, stdin=pipe, stdout=pipe, cwd=self.workspace, env=environment(folder)
        )
        self._id, self._unread = 1_000_000, b""

    def send(self, line: bytes) -> None:
        assert self.process.stdin
        unsent = memoryview(line + b"\n")
        while unsent:
            unsent = unsent[self.process.stdin.write(unsent) :]

    def call(self, method: str, **params: Any) -> Any:
        """The response. The runtime's own requests are answered with a text result."""
        self._id += 1
        self.send(json.dumps({"jsonrpc": "2.0", "id": self._id, "method": method, "params": params}).encode())
        while True:
            message = self._next()
            if "method" not in message and message["id"] == self._id:
                return message
            if "method" in message and "id" in message:
                self.send(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": {"value": "ok"}}).encode())

    def _next(self) -> Any:
        assert self.process.stdout
        while b"\n" not in self._unread:
            if not select.select([self.process.stdout], [], [], DEADLINE)[0]:
                raise Fault(f"no answer in {DEADLINE} s")
            if not (more := self.process.stdout.read(1 << 20)):
                raise Fault(f"the runtime exited with {self.process.wait()}")
            self._unread += more
        line, self._unread = self._unread.split(b"\n", 1)
        if b'"code":"InternalError"' in line:
            raise Fault(line[:500].decode(errors="replace"))
        return json.loads(line)

    def close(self) -> None:
        try:
            self.process.communicate(timeout=DEADLINE)
        finally:
            self.process.kill()


class Model:
    """Answers every request with `body`."""

    def __init__(self) -> None:
        self.body = b""
        model = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def do_POST(self) -> None:
                self.rfile.read(int(self.headers["content-length"]))
                self.wfile.write(b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n%s" % (len(model.body), model.body))

            def log_message(self, *_: Any) -> None:
                pass

        class Server(ThreadingHTTPServer):
            def handle_error(self, *_: Any) -> None:
                pass  # The runtime hangs up on a stream that it cannot read.

        server = Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
