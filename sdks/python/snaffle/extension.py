"""`python -m snaffle.extension`: the program with which the runtime runs an extension that is a Python file."""

from __future__ import annotations

import os
import sys
from _queue import SimpleQueue

from ._connection import SyncConnection
from ._extensions import import_file, register
from ._process import Pipes
from ._runtime import prompt_params, unwrap
from ._scope import Scope
from .types import Receipt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .options import Prompt
    from .types import Strategy


def _main() -> None:
    # The protocol moves to descriptors of its own, so that an extension can print.
    pipes = Pipes(os.dup(0), os.dup(1))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr

    def submit(session_id: str, prompt: Prompt, strategy: Strategy | None) -> Receipt:
        params = {"session_id": session_id, "strategy": strategy, **prompt_params(prompt)}
        connection.request("session/submit", params, inbox := connection.inbox())
        return Receipt._adopt(unwrap(inbox.get()))

    scope = Scope({}, None, submit)

    def load(params: dict[str, Any]) -> object:
        register(import_file(params["path"]), scope.extension_api(params.get("config")))
        return scope._added

    scope.keep(load, "extension/load")
    ended: SimpleQueue[dict[str, Any]] = SimpleQueue()
    connection = SyncConnection(pipes)
    connection.subscribe(ended)  # Nothing is delivered to it but the failure at the end.
    ended.get()


if __name__ == "__main__":
    _main()
