"""Answers the runtime's requests by calling the user's tools, guards, commands and stores.

The handlers are coroutines so that both connections can share them. They await nothing but `Call.invoke`.
"""

from __future__ import annotations

import os
import sys
from _thread import allocate_lock

from ._model import Model, decode
from ._tables import STORE_METHODS
from .errors import CallbackError, InvalidRequest, MethodNotFound
from .types import Decision, Document, File, HookAnswer, Image, Text, ToolCallResult

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable
    from typing import Any

    from ._connection import Connection
    from ._scope import Scope

CALLBACKS: dict[str, Callable[[], Scope | None]] = {}
"""By the name that the runtime was given, the scope that holds each of the user's objects.

The references are weak, because a callback often refers to its own agent.
"""

new_id = iter(range(1, sys.maxsize)).__next__


def lookup(name: str) -> Any:
    """The user's object with this name, or None once its scope has gone."""
    scope = (reference := CALLBACKS.get(name)) and reference()
    return scope.kept[name] if scope else None


class Call:
    """One request from the runtime, while it is being answered."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.invoked = self.cancelled = False
        self.on_cancel: Callable[[], object] | None = None
        self.active = allocate_lock()
        self.active.acquire()

    def invoke(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Awaitable[Any]:
        self.invoked = True
        return self._connection.invoke(self, function, *args, **kwargs)

    def cancel(self) -> None:
        if not self.cancelled:
            self.cancelled = True
            self.active.release()
            if self.on_cancel:
                self.on_cancel()


class ToolContext:
    """What a tool can know about its call. Give a parameter this type to receive it."""

    def __init__(self, call: Call, params: dict[str, Any]) -> None:
        self._call = call
        self.session_id: str = params["session_id"]
        self.call_id: str = params["call_id"]
        self.metadata: dict[str, Any] = params["metadata"]

    @property
    def cancelled(self) -> bool:
        """Whether the call was interrupted or timed out. An async tool's task is cancelled as well."""
        return self._call.cancelled

    def wait(self, timeout: float | None = None) -> bool:
        """Sleeps until the call is cancelled or `timeout` seconds have passed, and gives `cancelled`."""
        if self._call.active.acquire(timeout=-1 if timeout is None else timeout):
            self._call.active.release()
        return self.cancelled


def blocks(parts: Any) -> list[Any]:
    """Strings, paths and blocks as the content of a message."""
    return [_block(part) for part in (parts if isinstance(parts, (list, tuple)) else [parts])]


def _block(part: Any) -> Any:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    if isinstance(part, os.PathLike):
        return {"type": "file", "path": os.path.abspath(part)}
    if not isinstance(part, (Model, dict)):
        raise InvalidRequest(
            f"a message is made of strings, Paths, and Image or File blocks, not {type(part).__name__}"
        )
    return part


async def _tool(call: Call, tool: Any, params: dict[str, Any]) -> object:
    result = await call.invoke(tool.function, **tool.arguments(params["input"], ToolContext(call, params)))
    if isinstance(result, ToolCallResult):
        return result
    if result is None:
        return {"content": []}
    parts = result if isinstance(result, (list, tuple)) else [result]
    if isinstance(result, str) or any(isinstance(part, (Text, Image, Document, File)) for part in parts):
        return {"content": blocks(result)}
    return {"value": result}


async def _permission(call: Call, guard: Any, params: dict[str, Any]) -> object:
    decision = await call.invoke(guard, decode("PermissionRequest", params["request"]))
    if decision is None:
        return {}
    if not isinstance(decision, Decision):
        raise TypeError(f"on_permission returned {decision!r}; return None, Allow(), Deny() or Park()")
    return {"decision": decision}


async def _hook(call: Call, hook: Any, params: dict[str, Any]) -> object:
    answer = await call.invoke(hook, decode("HookEvent", params["event"]))
    if answer is None:
        return {}
    if isinstance(answer, (str, Decision)):
        return {"text" if isinstance(answer, str) else "decision": answer}
    if not isinstance(answer, HookAnswer):
        raise TypeError(f"a hook returned {answer!r}; return None, a string, a decision or a HookAnswer")
    return answer


async def _command(call: Call, command: Any, params: dict[str, Any]) -> object:
    prompt = await call.invoke(command, params["args"])
    if not isinstance(prompt, str):
        raise TypeError(f"a command returned {prompt!r}; return the prompt as a string")
    return {"prompt": prompt}


async def _store(call: Call, store: Any, params: dict[str, Any], method: str) -> object:
    kind, arguments, field = STORE_METHODS[method]
    request: Model = decode(kind, params)
    result = await call.invoke(getattr(store, method.partition("/")[2]), *(getattr(request, a) for a in arguments))
    return {} if field is None or result is None else {field: result}


_HANDLERS = {"tool/call": _tool, "permission/request": _permission, "hook/call": _hook, "command/expand": _command}
METHODS = [*_HANDLERS, *STORE_METHODS]


async def answer(call: Call, method: str, params: dict[str, Any]) -> object:
    """The result of a request from the runtime."""
    if method == "extension/load" and (load := lookup(method)):
        return await call.invoke(load, params)
    if method not in METHODS:
        raise MethodNotFound(f"this SDK does not know {method}; upgrade the snaffle package")
    target = lookup(params["callback"])
    if target is None:
        raise CallbackError("the run or agent that this callback was given to has ended; pass it again")
    if method in STORE_METHODS:
        return await _store(call, target, params, method)
    return await _HANDLERS[method](call, target, params)
