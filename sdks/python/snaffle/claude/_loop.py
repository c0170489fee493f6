"""The few things that asyncio and trio spell differently. Neither is imported unless it is running."""

import sys
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from contextvars import copy_context
from typing import Any, TypeVar

T = TypeVar("T")
Job = Coroutine[Any, Any, None]
_tasks: set[Any] = set()


def _trio() -> Any:
    """The trio module, if this is one of its tasks."""
    if trio := sys.modules.get("trio"):
        with suppress(RuntimeError):
            trio.lowlevel.current_task()
            return trio
    return None


def _library() -> Any:
    return _trio() or sys.modules["asyncio"]


def event() -> Any:
    return _library().Event()


def lock() -> Any:
    return _library().Lock()


async def sleep(seconds: float) -> None:
    await _library().sleep(seconds)


def spawn(job: Job) -> Callable[[], object]:
    """Runs a job that raises nothing, apart from the caller's task. Gives the function that cancels it."""
    if trio := _trio():
        scope = trio.CancelScope()

        async def scoped() -> None:
            with scope:
                await job

        trio.lowlevel.spawn_system_task(scoped, context=copy_context())
        return scope.cancel  # type: ignore[no-any-return]
    task = _library().create_task(job)
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    return task.cancel  # type: ignore[no-any-return]


async def within(seconds: float, work: Awaitable[T], what: str) -> T:
    library = _library()
    late = library.TooSlowError if _trio() else library.TimeoutError
    try:
        if not _trio():
            return await library.wait_for(work, seconds)  # type: ignore[no-any-return]
        with library.fail_after(seconds):
            return await work
    except late:
        raise TimeoutError(f"{what} took more than {seconds:g} s") from None


async def readable(descriptor: int) -> None:
    if trio := _trio():
        await trio.lowlevel.wait_readable(descriptor)
        return
    loop, ready = _library().get_running_loop(), event()
    loop.add_reader(descriptor, ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(descriptor)
