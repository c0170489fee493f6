"""Many sessions streaming at once, under the usual limit on descriptors.

Each delta's text is the time at which it was sent, in microseconds, and a space. A driver in `load` mode prints
{"delays": [microseconds from then until its code had the delta, ...], "deltas": text events seen}.
"""

from __future__ import annotations

import resource
import socket
import time
from contextlib import ExitStack
from http.client import parse_headers
from pathlib import Path

from . import processes
from .contestants import Contestant
from .driver import TIMEOUT, Driver, Failed
from .results import Metrics
from .wires import Reply, anthropic

RATE = 50
"""Deltas a second in each session."""
SLOTS = 20
"""The sessions take turns in this many groups, so that deltas are spread over time."""
STAMP = "0" * 16 + " "
SOFT_LIMIT = ("sh", "-c", 'ulimit -S -n 1024 && exec "$@"', "sh")


def load(contestant: Contestant, home: Path, sessions: int, seconds: float) -> Metrics:
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    start, block, delta, *end = anthropic(Reply(STAMP))
    delta = _chunk(delta).replace(STAMP.encode(), b"%d ")
    driver, each = Driver(contestant, home, "load", "claude-sonnet-4-6"), int(seconds * RATE)
    with ExitStack() as stack:
        stack.callback(driver.stop)
        server = stack.enter_context(socket.create_server(("127.0.0.1", 0), backlog=sessions))
        server.settimeout(TIMEOUT)
        driver.url = f"http://127.0.0.1:{server.getsockname()[1]}"
        driver.send(str(sessions), SOFT_LIMIT)
        streams = [stack.enter_context(_accept(server, start + block)) for _ in range(sessions)]
        runtime = processes.tree(driver.pid)[1]
        time.sleep(0.3)
        cpu = processes.cpu_ms(runtime)
        took = _pace(streams, delta, each)
        cpu = processes.cpu_ms(runtime) - cpu
        time.sleep(0.3)
        for stream in streams:
            stream.sendall(_chunk(b"".join(end)) + _chunk(b""))
        answer = driver.receive()
        memory = processes.peak_rss_mb(runtime)
    delays = sorted(answer["delays"])
    if len(delays) != sessions * each:
        raise Failed(f"{len(delays)} of {sessions * each} deltas arrived")
    return {
        "rate": len(delays) / took,
        "events": answer["deltas"] / took,
        "p50": delays[len(delays) // 2] / 1000,
        "p99": delays[len(delays) * 99 // 100] / 1000,
        "memory": memory,
        "cpu": cpu * 1000 / len(delays),
    }


def _chunk(data: bytes) -> bytes:
    return b"%x\r\n%b\r\n" % (len(data), data)


def _accept(server: socket.socket, opening: bytes) -> socket.socket:
    """Takes one request, and starts its answer."""
    stream = server.accept()[0]
    stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with stream.makefile("rb") as request:
        request.readline()
        request.read(int(parse_headers(request)["content-length"]))
    head = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"
    stream.sendall(head + _chunk(opening))
    return stream


def _pace(streams: list[socket.socket], delta: bytes, each: int) -> float:
    """Sends `each` deltas on every stream, and gives the seconds that it took."""
    groups, began = [streams[slot::SLOTS] for slot in range(SLOTS)], time.monotonic()
    for tick in range(each * SLOTS):
        if (early := began + tick / SLOTS / RATE - time.monotonic()) > 0:
            time.sleep(early)
        for stream in groups[tick % SLOTS]:
            stream.sendall(delta % (time.time_ns() // 1000))
    return time.monotonic() - began
