"""The one runtime process that an agent, its copies and their sessions share, and what its answers mean."""

from __future__ import annotations

from ._callbacks import METHODS, blocks
from ._process import Process, find_binary, fork_lock
from ._tables import PROTOCOL_VERSION
from .errors import OutputError, RuntimeExited, from_info
from .types import RunResult

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ._process import Pipes
    from ._scope import Scope
    from .options import Prompt

VERSION = "0.1.0"


class Runtime:
    """Starts the process on first use, and again after it has died or we have been forked."""

    def __init__(self, options: dict[str, Any], connect: Callable[[Pipes], Any]) -> None:
        self.connection: Any = None
        self.closed = False
        self.held: dict[str, list[Scope]] = {}
        """By session, the scopes whose callbacks a submitted or parked run may still need."""
        self._executable = options.get("executable")
        self._cluster = "cluster" in options
        self._connect = connect

    def connect(self) -> Any:
        with fork_lock:
            if self.closed:
                raise RuntimeExited("this agent is closed; make a new one")
            if self.connection is None or not self.connection.pipes.usable():
                self.connection = self._connect(Process(find_binary(self._executable, cluster=self._cluster)))
                hello = {"protocol_version": PROTOCOL_VERSION, "client": f"python/{VERSION}", "capabilities": METHODS}
                # Nothing waits for the answer: the first request follows at once.
                self.connection.request("initialize", hello, self.connection.inbox())
            return self.connection

    def close(self) -> Any:
        """Refuses further calls, and gives the connection to close, if there is one."""
        with fork_lock:
            self.closed = True
            self.held.clear()
            return self.connection

    def hold(self, session_id: str, scope: Scope) -> None:
        held = self.held.setdefault(session_id, [])
        if scope not in held[-1:]:
            held.append(scope)

    def release(self, session_id: str, scopes: list[Scope]) -> None:
        held = self.held.get(session_id, [])
        for scope in scopes:
            if scope in held:
                held.remove(scope)
        if not held:
            self.held.pop(session_id, None)

    def __del__(self) -> None:
        if self.connection:
            self.connection.pipes.hang_up()


def prompt_params(prompt: Prompt) -> dict[str, Any]:
    return {"prompt": prompt} if isinstance(prompt, str) else {"content": blocks(prompt)}


def id_of(value: Any) -> Any:
    """The id that a session, message, receipt or request stands for. Any other value stays as it is."""
    return getattr(value, "message_id", None) or getattr(value, "id", value)


def unwrap(response: dict[str, Any]) -> Any:
    """The result of a response, or its error, raised."""
    if error := response.get("error"):
        raise from_info(error.get("data") or {"message": error["message"]})
    return response["result"]


def outcome(response: dict[str, Any], scope: Scope) -> RunResult:
    """The result of a run, with its output in the caller's type. A failed run raises."""
    result = RunResult._adopt(unwrap(response))
    if result.error and result.stop_reason in ("max_turns", "budget", "error"):
        raise from_info(result.error._wire(), result)
    if scope.convert_output and result.output is not None:
        try:
            result.output = scope.convert_output(result.output)
        except (TypeError, ValueError) as error:
            raise OutputError(f"the output fits the schema but not the type: {error}", result=result) from error
    return result
