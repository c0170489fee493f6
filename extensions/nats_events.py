"""Publishes every event, as JSON, to the NATS subject `<prefix>.<root session id>.<event type>`.

It needs the `nats-py` package. Its config is `{"url": "nats://127.0.0.1:4222", "prefix": "snaffle", "deltas": false}`.
"""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

import nats

from snaffle import Event, ExtensionAPI

T = TypeVar("T")
TIMEOUT = 10


def register(api: ExtensionAPI) -> None:
    config = api.config or {}
    url, prefix = config.get("url", "nats://127.0.0.1:4222"), config.get("prefix", "snaffle")
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="nats", daemon=True).start()

    def wait(work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(asyncio.wait_for(work, TIMEOUT), loop).result()

    try:
        connection = wait(nats.connect(url, max_reconnect_attempts=-1))
    except asyncio.TimeoutError:
        raise ConnectionError(f"no NATS server answered within {TIMEOUT} s. Check the extension's `url`") from None

    def publish(event: Event) -> None:
        if event.seq is None and event.type != "notice" and not config.get("deltas"):
            return
        root = event.ancestry[0].session_id if event.ancestry else event.session_id
        # A dot would split the id into two parts of the subject.
        wait(connection.publish(f"{prefix}.{root.replace('.', '_')}.{event.type}", event.to_json().encode()))
        if event.type == "run_ended":
            wait(connection.flush())

    api.subscribe(publish)
