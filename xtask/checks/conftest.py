"""A user's environment for the programs under test: an empty home, no keys, and loopback as the only network."""

import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import ROOT


@pytest.fixture
def provider():
    """Stands where a provider and the proxy would. It refuses every request, and keeps their paths."""

    class Refuse(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server.paths.append(self.path)
            self.send_error(401)

        do_CONNECT = do_GET = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Refuse) as server:
        server.paths, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def bare(tmp_path_factory, provider):
    """For an installed package: nothing in it leads to this checkout."""
    return {
        "HOME": str(tmp_path_factory.mktemp("home")),
        "PATH": os.environ["PATH"],
        "PYTHONDONTWRITEBYTECODE": "1",
        "ANTHROPIC_BASE_URL": provider.url,
        "HTTP_PROXY": provider.url,
        "HTTPS_PROXY": provider.url,
        "NO_PROXY": "127.0.0.1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "NO_GCE_CHECK": "true",
    }


@pytest.fixture
def env(bare):
    """With this checkout's SDK and runtime."""
    return {**bare, "PYTHONPATH": str(ROOT / "sdks/python"), "SNAFFLE_BIN": os.environ["SNAFFLE_BIN"]}
