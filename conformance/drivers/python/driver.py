"""Drives the Python SDK for the conformance runner: `driver.py sync` or `driver.py async`.

It only acts and reports. Both modes share the coroutines below; in sync mode nothing in them ever suspends.
"""

from __future__ import annotations

import asyncio
import inspect
import itertools
import json
import queue
import sys
import threading
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "sdks" / "python"))

import snaffle
from snaffle._model import decode
from snaffle._tables import STORE_METHODS

Json = dict[str, Any]

ASYNC = sys.argv[1:] == ["async"]
# The ops whose SDK method gives the one field of the wire's result.
FIELDS = {
    "sessions": "sessions",
    "models": "models",
    "login_providers": "providers",
    "persist_mcp_server": "path",
    "interrupt": "interrupted",
    "messages": "messages",
    "tree": "nodes",
    "pending": "requests",
    "rollback": "files",
    "export": "text",
    "get_plan": "text",
    "propose_plan": "plan_id",
}

agents: dict[str, Any] = {}
sessions: dict[tuple[str, str], Any] = {}
waiting: dict[int, Any] = {}
call_ids = itertools.count(1)
output_lock = threading.Lock()


def send(message: Json) -> None:
    line = json.dumps(message, default=lambda value: value.to_dict())
    with output_lock:
        print(line, flush=True)


async def settle(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value


def drive(coroutine: Coroutine[Any, Any, Any]) -> Any:
    try:
        coroutine.send(None)
    except StopIteration as stop:
        return stop.value
    raise RuntimeError("the sync SDK gave something to await")


async def ask(name: str, args: Any, context: snaffle.ToolContext | None = None) -> Any:
    """Forwards a callback to the runner, and gives its answer."""
    call = next(call_ids)
    answers = waiting[call] = asyncio.Queue[Json]() if ASYNC else queue.Queue[Json]()
    send({"call": call, "name": name, "args": args})
    try:
        while True:
            try:
                answer = await answers.get() if isinstance(answers, asyncio.Queue) else answers.get(timeout=0.02)
            except queue.Empty:
                if context and context.cancelled:
                    return None
                continue
            if "raise" in answer:
                raise RuntimeError(answer["raise"])
            if "do" not in answer:
                return answer.get("return")
            # The op may be the interrupt that cancels this very callback.
            await (asyncio.shield(perform(answer["do"])) if ASYNC else perform(answer["do"]))
    finally:
        del waiting[call]
        if context and context.cancelled:
            send({"cancelled": call})


def callback(
    name: str, result: Callable[[Any], Any] = lambda value: value, args: Callable[..., Any] = lambda x: x
) -> Any:
    """A function of this mode's kind that asks the runner."""

    async def forward(*given: Any) -> Any:
        value = await ask(name, args(*given))
        return None if value is None else result(value)

    return forward if ASYNC else lambda *given: drive(forward(*given))


def watcher(name: str) -> Callable[[Any], None]:
    return lambda event: send({"call": next(call_ids), "name": name, "args": event})


def host_tool(spec: Json) -> snaffle.Tool[..., Any]:
    async def forward(whole_input: Json, context: snaffle.ToolContext) -> Any:
        known = {"session_id": context.session_id, "call_id": context.call_id, "metadata": context.metadata}
        value = await ask(spec["name"], {"input": whole_input, **known}, context)
        if not isinstance(value, dict):
            return value
        return value["value"] if list(value) == ["value"] else snaffle.ToolCallResult.from_dict(value)

    def blocking(whole_input: Json, context: snaffle.ToolContext) -> Any:
        return drive(forward(whole_input, context))

    decorate = snaffle.tool(spec["name"], spec["description"], spec["input_schema"], tier=spec["tier"])
    return decorate(forward if ASYNC else blocking)


def hook(name: str) -> Any:
    return callback(name, lambda v: v if isinstance(v, str) else decode("Decision" if "type" in v else "HookAnswer", v))


def extension(spec: Json) -> Any:
    def register(api: snaffle.ExtensionAPI) -> None:
        for tool in spec.get("tools", []):
            api.tool(host_tool(tool))
        for event, names in spec.get("hooks", {}).items():
            for name in names:
                api.on(event, hook(name))
        for command, name in spec.get("commands", {}).items():
            api.command(command, callback(name, args=lambda args: {"args": args}))
        if "subscribe" in spec:
            api.subscribe(watcher(spec["subscribe"]))

    return spec if "path" in spec else register


class RunnerStore:
    """A store whose data the runner keeps."""

    def __getattr__(self, verb: str) -> Any:
        if f"store/{verb}" not in STORE_METHODS:
            raise AttributeError(verb)
        _, names, field = STORE_METHODS[f"store/{verb}"]
        return callback(f"store/{verb}", lambda r: r.get(field), lambda *given: dict(zip(names, given, strict=True)))


NATIVE: dict[str, Callable[[Any], Any]] = {
    "tools": lambda tools: [tool if isinstance(tool, str) else host_tool(tool) for tool in tools],
    "on_permission": lambda name: callback(name, lambda value: decode("Decision", value)),
    "hooks": lambda hooks: {event: [hook(name) for name in names] for event, names in hooks.items()},
    "extensions": lambda specs: [extension(spec) for spec in specs],
    "store": lambda kind: RunnerStore() if kind == "host" else kind,
    "on_notification": watcher,
    "prompt": lambda p: p if isinstance(p, str) else [b if isinstance(b, str) else decode("Block", b) for b in p],
    "decision": lambda decision: decode("Decision", decision),
    "challenge": snaffle.LoginChallenge.from_dict,
}


def native(values: Json) -> Json:
    """Wire values as a user of the SDK would write them."""
    return {name: NATIVE[name](value) if name in NATIVE else value for name, value in values.items()}


async def consume(events: Any, each: str) -> None:
    if ASYNC:
        async with events:
            async for event in events:
                if await ask(each, event) == "break":
                    break
    else:
        for event in events:
            if await ask(each, event) == "break":
                break


async def act(op: Json) -> Any:
    owner, _, verb = op["op"].partition(".")
    args = dict(op.get("args", {}))
    args = native({**args.pop("options", {}), **args})
    if verb == "new":
        make = (
            agents[args.pop("from")].with_options if "from" in args else snaffle.AsyncAgent if ASYNC else snaffle.Agent
        )
        agents[op["agent"]] = make(**args)
        return {}
    agent = agents[op["agent"]]
    if owner == "client":
        return await settle(getattr(agent.client, args["method"].replace("/", "_"))(**args.get("params", {})))
    if "session_id" in args:
        args["id" if verb == "session" else "session"] = args.pop("session_id")
    if verb == "sessions":
        args.pop("limit", None)  # The runner means the size of a page, which this SDK chooses itself.
    each = args.pop("each", None)
    result = getattr(agent if owner == "agent" else sessions[op["agent"], op["session"]], verb)(**args)
    if each:
        return await consume(result, each)
    result = await settle(result)
    if verb in ("session", "fork"):
        sessions[op["agent"], result.id] = result
        return {"id": result.id, **({"path": result.path} if result.path else {})}
    return {FIELDS[verb]: result} if verb in FIELDS else result


def reported(result: Any) -> Any:
    return {**result.to_dict(), "events": result.events} if isinstance(result, snaffle.RunResult) else result


async def perform(op: Json) -> None:
    try:
        send({"id": op["id"], "ok": reported(await act(op)) or {}})
    except snaffle.SnaffleError as error:
        details = {name: getattr(error, name) for name in ("message", "kind", "status", "retry_after")}
        details.update(code=type(error).__name__, result=reported(error.result))
        send({"id": op["id"], "error": {name: value for name, value in details.items() if value is not None}})
    except asyncio.CancelledError:
        send({"id": op["id"], "error": {"code": "Cancelled", "message": "the task was cancelled"}})
        raise
    except Exception as error:
        send({"id": op["id"], "error": {"code": "DriverError", "message": repr(error)}})


async def main() -> None:
    tasks: dict[int, asyncio.Task[None]] = {}
    while line := await asyncio.to_thread(sys.stdin.buffer.readline) if ASYNC else sys.stdin.buffer.readline():
        message = json.loads(line)
        if "call" in message:
            if answers := waiting.get(message["call"]):
                answers.put_nowait(message)
        elif "cancel" in message:
            tasks[message["cancel"]].cancel()
        elif ASYNC:
            tasks[message["id"]] = asyncio.create_task(perform(message))
        else:
            threading.Thread(target=drive, args=[perform(message)], daemon=True).start()
    for agent in agents.values():
        await settle(agent.close())
    output_lock.acquire()  # A thread that is stopped in mid-print would make the interpreter abort.


if __name__ == "__main__":
    asyncio.run(main()) if ASYNC else drive(main())
