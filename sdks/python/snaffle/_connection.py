"""JSON-RPC over the pipes: framing, matching answers to requests, and starting what the runtime asks for.

The reader only sorts messages into inboxes. It never waits on user code, so callbacks may call the API.
"""

from __future__ import annotations

import os
import sys
from _queue import SimpleQueue
from _thread import allocate_lock, get_ident

from ._callbacks import Call, answer, lookup, new_id
from ._codec import dumps, loads
from ._model import decode
from ._threads import in_thread
from .errors import CallbackError, Cancelled, RuntimeExited, SnaffleError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Coroutine
    from typing import Any, Protocol

    from ._process import Pipes

    class Inbox(Protocol):
        """Where a request's event batches go, and then its response."""

        def put(self, item: dict[str, Any], /) -> None: ...

    Job = tuple[Call, Coroutine[Any, Any, None]]

READ_SIZE = 65536


class Connection:
    """What the sync and async connections share. They add how to read, and where callbacks run."""

    def __init__(self, pipes: Pipes) -> None:
        self.pipes = pipes
        self._requests: dict[int, Inbox] = {}
        self._subscriptions: dict[int, Inbox] = {}
        self._calls: dict[int, Call] = {}
        self._watching: dict[int, list[dict[str, Any] | Inbox]] = {}
        self._watching_lock = allocate_lock()
        self._partial: list[bytes] = []
        self._failure: dict[str, Any] | None = None

    def inbox(self) -> Inbox:
        raise NotImplementedError

    async def invoke(self, call: Call, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Runs a user's function, sync or async."""
        raise NotImplementedError

    def request(self, method: str, params: dict[str, Any], inbox: Inbox) -> int:
        """Sends a request, leaving out parameters that are None, and gives its id."""
        request_id = new_id()
        params = {name: value for name, value in params.items() if value is not None}
        line = dumps({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params})
        self._requests[request_id] = inbox
        self.pipes.send(line + b"\n")
        if self._failure:
            inbox.put(self._failure)
        return request_id

    def notify(self, method: str, params: dict[str, Any]) -> None:
        self.pipes.send(dumps({"jsonrpc": "2.0", "method": method, "params": params}) + b"\n")

    def subscribe(self, inbox: Inbox) -> int:
        subscription = new_id()
        self._subscriptions[subscription] = inbox
        if self._failure:
            inbox.put(self._failure)
        return subscription

    def unsubscribe(self, subscription: int | None) -> None:
        self._subscriptions.pop(subscription or 0, None)

    def acknowledge(self, batch: dict[str, Any]) -> None:
        if batch.get("ack"):
            self.notify("event/ack", {"subscription": batch["subscription"]})

    def mark_watchers(self, inbox: Inbox) -> int:
        """Has each busy watcher put an item in `inbox` once it has caught up to now, and says how many will."""
        with self._watching_lock:
            for queue in self._watching.values():
                queue.append(inbox)
            return len(self._watching)

    def interrupt_all(self) -> None:
        for request_id in list(self._requests):
            self.notify("request/cancel", {"id": request_id})

    def _lines(self, chunk: bytes) -> list[bytes]:
        """The lines that this chunk completes."""
        *lines, rest = chunk.split(b"\n")
        if lines and self._partial:
            lines[0] = b"".join([*self._partial, lines[0]])
            self._partial.clear()
        if rest:
            self._partial.append(rest)
        return lines

    def _receive(self, line: bytes) -> Job | None:
        """Sorts one message, and gives the user code to run for it, if any."""
        message = loads(line)
        method = message.get("method")
        if method is None:
            if inbox := self._requests.pop(message["id"], None):
                inbox.put(message)
        elif method == "event/deliver":
            return self._deliver(message["params"])
        elif "id" in message:
            call = self._calls[message["id"]] = Call(self)
            return call, self._answer(call, message)
        elif method == "request/cancel" and (cancelled := self._calls.get(message["params"]["id"])):
            self._respond(message["params"]["id"], {"error": Cancelled("the call was cancelled")})
            cancelled.cancel()
        return None

    def _deliver(self, batch: dict[str, Any]) -> Job | None:
        subscription = batch["subscription"]
        if inbox := self._subscriptions.get(subscription):
            inbox.put(batch)
        elif (watcher := lookup(str(subscription))) is not None:
            with self._watching_lock:
                if subscription not in self._watching:
                    self._watching[subscription] = [batch]
                    call = Call(self)
                    return call, self._watch(call, subscription, watcher)
                self._watching[subscription].append(batch)
        else:
            self.acknowledge(batch)
        return None

    async def _watch(self, call: Call, subscription: int, watcher: Callable[..., Any]) -> None:
        """Feeds a watcher, in order, until it has caught up."""
        while True:
            with self._watching_lock:
                if not self._watching[subscription]:
                    del self._watching[subscription]
                    return
                item = self._watching[subscription].pop(0)
            if not isinstance(item, dict):
                item.put({})
                continue
            for event in item["events"]:
                try:
                    await call.invoke(watcher, decode("Event", event))
                except Exception as error:  # Nobody waits for a watcher, so there is no one to raise to.
                    sys.excepthook(type(error), error, error.__traceback__)
            self.acknowledge(item)

    async def _answer(self, call: Call, request: dict[str, Any]) -> None:
        try:
            self._respond(request["id"], {"result": await answer(call, request["method"], request.get("params", {}))})
        except BaseException as error:
            ours = isinstance(error, SnaffleError) and not call.invoked
            failure = error if ours else CallbackError(f"{type(error).__name__}: {error}")
            self._respond(request["id"], {"error": failure})
            if isinstance(error, KeyboardInterrupt):
                raise

    def _respond(self, request_id: int, outcome: dict[str, Any]) -> None:
        line = dumps({"jsonrpc": "2.0", "id": request_id, **outcome})
        if self._calls.pop(request_id, None):
            self.pipes.send(line + b"\n")

    def _stop(self, unreadable: bytes | None) -> str:
        """Once reading has ended: waits for the runtime to end too, and says what happened."""
        self.pipes.close_reader()
        ending = self.pipes.stop()
        return ending if unreadable is None else f"wrote {unreadable[:200]!r}, which is not the protocol, and {ending}"

    def fail(self, ending: str) -> None:
        """Ends everything that waits on this connection."""
        self._failure = self._failure or {"error": RuntimeExited(f"the snaffle runtime {ending}")._wire()}
        for inboxes in (self._requests, self._subscriptions):
            for key in list(inboxes):
                if inbox := inboxes.pop(key, None):
                    inbox.put(self._failure)
        for key in list(self._calls):
            if call := self._calls.pop(key, None):
                call.cancel()


class SyncConnection(Connection):
    """Reads on a thread. For a callback, that thread hands the reading to another and runs it with no delay."""

    loop_thread: int | None = None
    """The thread whose event loop runs async callbacks. None until one is needed, and once one has blocked it."""

    def __init__(self, pipes: Pipes) -> None:
        super().__init__(pipes)
        in_thread(lambda: self._read([]))

    def inbox(self) -> SimpleQueue[dict[str, Any]]:
        if get_ident() == SyncConnection.loop_thread:
            SyncConnection.loop_thread = None
        return SimpleQueue()

    async def invoke(self, call: Call, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        if hasattr(result, "__await__"):
            from ._asyncio import run_blocking

            return run_blocking(call, result)
        return result

    def _read(self, lines: list[bytes]) -> None:
        """`lines` are those already read, last first."""
        line = job = None
        try:
            while job is None:
                if lines:
                    job = self._receive(line := lines.pop())
                elif chunk := os.read(self.pipes.reader, READ_SIZE):
                    lines = self._lines(chunk)[::-1]
                else:
                    line = None
                    break
        except Exception:
            job = None
        if job is None:
            self.fail(self._stop(line))
        else:
            in_thread(lambda: self._read(lines))
            # `invoke` never suspends, so one step runs the whole coroutine.
            next(job[1].__await__(), None)

    def close(self) -> None:
        if not self.pipes.disowned():
            self.interrupt_all()
            self.pipes.stop()
