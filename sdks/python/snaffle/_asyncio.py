"""Everything that needs asyncio, which is imported only by programs that use it."""

from __future__ import annotations

import asyncio
import contextlib
import contextvars
import os
from _queue import Empty
from _thread import get_ident
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from inspect import iscoroutinefunction
from typing import Any

from ._callbacks import Call
from ._connection import READ_SIZE, Connection, SyncConnection
from ._process import Pipes, fork_lock
from ._threads import in_thread
from .errors import ConfigError


class AsyncInbox:
    """The part of `SimpleQueue` that one consumer needs, at a fraction of the cost of `asyncio.Queue`."""

    def __init__(self) -> None:
        self._items: deque[dict[str, Any]] = deque()
        self._waiter: asyncio.Future[None] | None = None

    def put(self, item: dict[str, Any], /) -> None:
        self._items.append(item)
        self._wake()

    def _wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    async def get(self, timeout: float | None = None) -> dict[str, Any]:
        if not self._items:
            loop = asyncio.get_running_loop()
            self._waiter = loop.create_future()
            if timeout is not None:
                loop.call_later(timeout, self._wake)
            await self._waiter
            if not self._items:
                raise Empty
        return self._items.popleft()


class AsyncConnection(Connection):
    """Reads on the event loop. Async callbacks are tasks, and sync ones get a thread."""

    def __init__(self, pipes: Pipes) -> None:
        super().__init__(pipes)
        self._tasks: set[asyncio.Task[None]] = set()
        self._reading = True
        self._loop = asyncio.get_running_loop()
        self._loop.add_reader(pipes.reader, self._read)

    def inbox(self) -> AsyncInbox:
        self._follow_loop()
        return AsyncInbox()

    def _follow_loop(self) -> None:
        """Moves to the running loop, so that an agent outlives one `asyncio.run`."""
        loop = asyncio.get_running_loop()
        if loop is not self._loop:
            if self._loop.is_running():
                raise ConfigError("this AsyncAgent is in use on another event loop; make one for each, or use Agent")
            if self._reading:
                self._loop.remove_reader(self.pipes.reader)
                loop.add_reader(self.pipes.reader, self._read)
            self._loop = loop
            self._watching.clear()

    async def invoke(self, call: Call, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if iscoroutinefunction(function):
            return await function(*args, **kwargs)
        result = await _off_loop(lambda: function(*args, **kwargs))
        return await result if hasattr(result, "__await__") else result

    def _read(self) -> None:
        chunk = os.read(self.pipes.reader, READ_SIZE)
        for line in self._lines(chunk):
            try:
                job = self._receive(line)
            except Exception:
                return self._end(line)
            if job:
                task = self._loop.create_task(job[1])
                job[0].on_cancel = task.cancel
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)
        return None if chunk else self._end(None)

    def _end(self, unreadable: bytes | None) -> None:
        self._reading = False
        self._loop.remove_reader(self.pipes.reader)
        _off_loop(lambda: self._stop(unreadable)).add_done_callback(lambda ending: self.fail(ending.result()))

    async def close(self) -> None:
        if not self.pipes.disowned():
            self._follow_loop()
            self.interrupt_all()
            ending = await _off_loop(self.pipes.stop)
            if self._reading:
                self._reading = False
                self._loop.remove_reader(self.pipes.reader)
                self.pipes.close_reader()
            self.fail(ending)


def _off_loop(function: Callable[[], Any]) -> asyncio.Future[Any]:
    """Like `asyncio.to_thread`, but it never queues, and a stuck function does not keep the program from exiting."""
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()
    context = contextvars.copy_context()

    def work() -> None:
        try:
            future.set_result(context.run(function))
        except BaseException as error:
            # A future refuses StopIteration, and SystemExit in a task would end the loop.
            fit = isinstance(error, Exception) and not isinstance(error, StopIteration)
            future.set_exception(error if fit else RuntimeError(repr(error)))

    in_thread(work)
    return asyncio.wrap_future(future)


_shared_loops: list[asyncio.AbstractEventLoop] = []
os.register_at_fork(after_in_child=_shared_loops.clear)


def _shared_loop() -> asyncio.AbstractEventLoop | None:
    """One loop for the async callbacks of sync agents, so that they can share clients and locks.

    None once a callback has blocked it by calling a sync agent: the answer might need another callback.
    """
    with fork_lock:
        if not _shared_loops:
            _shared_loops.append(loop := asyncio.new_event_loop())
            started: Future[int] = Future()
            loop.call_soon(lambda: started.set_result(get_ident()))
            in_thread(loop.run_forever)
            SyncConnection.loop_thread = started.result()
    return _shared_loops[0] if SyncConnection.loop_thread else None


def run_blocking(call: Call, awaitable: Awaitable[Any]) -> Any:
    """Waits, on a thread with no event loop, for the result of an async callback."""

    async def cancellable() -> Any:
        task = asyncio.ensure_future(awaitable)

        def cancel() -> None:
            with contextlib.suppress(RuntimeError):  # Its loop has closed, so it is over.
                task.get_loop().call_soon_threadsafe(task.cancel)

        call.on_cancel = cancel
        if call.cancelled:
            task.cancel()
        return await task

    loop = _shared_loop()
    return asyncio.run_coroutine_threadsafe(cancellable(), loop).result() if loop else asyncio.run(cancellable())
