# Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.
"""Waits for a request's response and events, and cancels it when the caller stops waiting."""

from __future__ import annotations

from _queue import Empty

from ._model import DECODERS
from ._process import GRACE
from ._runtime import outcome, unwrap
from .errors import from_info

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import AsyncGenerator, Callable, Generator
    from typing import Any

    from typing_extensions import Self

    from ._asyncio import AsyncConnection as Connection
    from ._runtime import Runtime
    from ._scope import Scope
    from .types import Event, RunResult

    OnNotification = Callable[[Event], object]


class Request:
    """A request in flight. With `events`, its batches of events come before its response."""

    def __init__(self, connection: Connection, method: str, params: dict[str, Any], *, events: bool = False) -> None:
        self.connection = connection
        self.inbox = connection.inbox()
        self.subscription = connection.subscribe(self.inbox) if events else None
        self.answered = False
        try:
            self.id = connection.request(method, {"subscription": self.subscription, **params}, self.inbox)
        except BaseException:
            connection.unsubscribe(self.subscription)
            raise

    async def response(self) -> dict[str, Any]:
        try:
            message = await self.inbox.get()
            self.answered = True
            return message
        finally:
            await self.end()

    async def end(self) -> None:
        """Cancels the request if it is still open, and gives it a moment to end, so that the next starts clean."""
        try:
            if not self.answered and not self.connection.pipes.disowned():
                self.connection.notify("request/cancel", {"id": self.id})
                while "events" in (message := await self.inbox.get(timeout=GRACE)):
                    self.connection.acknowledge(message)
        except Empty:
            pass
        finally:
            self.connection.unsubscribe(self.subscription)


class Run:
    """A request whose result is that of a run."""

    def __init__(self, runtime: Runtime, method: str, params: dict[str, Any], scope: Scope) -> None:
        self._runtime, self._method, self._params, self._scope = runtime, method, params, scope
        self.result: RunResult | None = None

    async def finish(self, on_notification: OnNotification | None) -> RunResult:
        if on_notification is None:
            request = Request(self._runtime.connect(), self._method, self._params)
            return await self._settle(request, await request.response())
        async for _ in self.events(on_notification):
            pass
        assert self.result
        return self.result

    async def events(self, on_notification: OnNotification | None) -> AsyncGenerator[Event]:
        request = Request(self._runtime.connect(), self._method, self._params, events=True)
        decode = DECODERS["Event"]
        try:
            while "events" in (message := await request.inbox.get()):
                for data in message["events"]:
                    event = decode(data)
                    if on_notification:
                        pending: Any = on_notification(event)
                        if hasattr(pending, "__await__"):
                            await pending
                    if not data.get("ancestry"):
                        yield event
                request.connection.acknowledge(message)
            request.answered = True
        finally:
            await request.end()
        await self._settle(request, message)

    async def _settle(self, request: Request, response: dict[str, Any]) -> RunResult:
        if "watchers" in self._scope.wire:
            # So that a watcher has seen a run when the run returns.
            caught_up = request.connection.inbox()
            try:
                for _ in range(request.connection.mark_watchers(caught_up)):
                    await caught_up.get(timeout=GRACE)
            except Empty:
                pass
        self.result = outcome(response, self._scope)
        if self.result.stop_reason == "parked":
            self._runtime.hold(self.result.session_id, self._scope)
        return self.result


class _Events:
    """Events to iterate over once. Leaving the loop, or the `with` block, closes them."""

    _events: AsyncGenerator[Event]

    async def __aiter__(self) -> AsyncGenerator[Event]:
        try:
            async for event in self._events:
                yield event
        finally:
            await self.close()

    async def __anext__(self) -> Event:
        return await anext(self._events)

    async def close(self) -> None:
        await self._events.aclose()

    async def aclose(self) -> None:
        await self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()


class AsyncStream(_Events):
    """The events of one run, without those of its subagents. It starts with the first, and leaving interrupts it."""

    def __init__(self, run: Run, on_notification: OnNotification | None) -> None:
        self._run = run
        self._events = run.events(on_notification)

    @property
    def result(self) -> RunResult:
        """What the run came to, once every event has been taken."""
        if self._run.result is None:
            raise RuntimeError("the stream has no result until it has been read to its end")
        return self._run.result


class AsyncSubscription(_Events):
    """A session's events, until the session or this is closed. Leaving never interrupts a run."""

    _id: int | None = None

    def __init__(self, connection: Connection, params: dict[str, Any]) -> None:
        self._connection = connection
        self._inbox = connection.inbox()
        self._id = connection.subscribe(self._inbox)
        self._request = Request(connection, "session/subscribe", {**params, "subscription": self._id})
        self._events = _delivered(self._request, self._inbox)

    async def _attached(self) -> Self:
        if not self._request.answered:
            unwrap(await self._request.response())
        return self

    def __await__(self) -> Generator[Any, None, Self]:
        """Waits until it is attached, as `async with` does."""
        return self._attached().__await__()

    async def __aenter__(self) -> Self:
        return await self._attached()

    async def close(self) -> None:
        """Ends it, also for a loop that is waiting in another task."""
        self._detach()

    def _detach(self) -> None:
        subscription, self._id = self._id, None
        if subscription is not None:
            self._connection.unsubscribe(subscription)
            self._connection.notify("event/unsubscribe", {"subscription": subscription})
            self._inbox.put({"events": [], "done": True})

    def __del__(self) -> None:
        self._detach()


async def _delivered(attach: Request, inbox: Any) -> AsyncGenerator[Event]:
    if not attach.answered:
        unwrap(await attach.response())
    while "events" in (batch := await inbox.get()):
        for data in batch["events"]:
            yield DECODERS["Event"](data)
        attach.connection.acknowledge(batch)
        if "error" in batch:
            raise from_info(batch["error"])
        if batch.get("done"):
            return
    unwrap(batch)
