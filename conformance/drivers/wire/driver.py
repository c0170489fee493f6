"""The driver that uses no SDK: it speaks the protocol itself, so a case that fails here too is the runtime's fault."""

from __future__ import annotations

import itertools
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

Json = dict[str, Any]

# The operations whose method is not `session/VERB`.
METHODS = {
    "session": "session/open",
    "sessions": "session/list",
    "models": "model/list",
    "login_providers": "login/providers",
    "login_challenge": "login/challenge",
    "complete_login": "login/complete",
    "persist_mcp_server": "mcp/persist",
    "add_mcp_server": "mcp/add",
    "stream": "session/run",
    "steer": "session/submit",
    "set_model": "session/set",
    "set_permission_mode": "session/set",
    "propose_plan": "plan/propose",
    "get_plan": "plan/get",
    "approve_plan": "plan/approve",
}

ids = itertools.count(1)
agents: dict[str, tuple[Runtime, Json]] = {}
# Each running operation and each waiting callback reads its own queue.
operations: dict[int, SimpleQueue[Json]] = {}
calls: dict[int, SimpleQueue[Json]] = {}
watchers: dict[int, str] = {}
stdout_lock = threading.Lock()


class Failure(Exception):
    """An error to report; its argument is the ErrorInfo."""


def encode(message: Json) -> bytes:
    return json.dumps(message).encode() + b"\n"


def report(message: Json) -> None:
    with stdout_lock:
        sys.stdout.buffer.write(encode(message))
        sys.stdout.buffer.flush()


def background(function: Callable[..., None], *args: Any) -> None:
    threading.Thread(target=function, args=args, daemon=True).start()


def ask(name: str, args: Json, inbox: SimpleQueue[Json] | None = None) -> Any:
    """Forwards a callback to the runner, and waits for its answer."""
    call = next(ids)
    calls[call] = inbox = inbox or SimpleQueue()
    report({"call": call, "name": name, "args": args})
    while "do" in (answer := inbox.get()):
        perform(answer["do"])
    if "cancel" in answer:
        report({"cancelled": call})
        raise Failure({"code": "Cancelled", "message": "cancelled"})
    if "raise" in answer:
        raise Failure({"code": "CallbackError", "message": answer["raise"]})
    return answer.get("return")


def call_back(method: str, params: Json, inbox: SimpleQueue[Json]) -> Any:
    """Answers a request of the runtime."""
    name = params.pop("callback")
    if method == "tool/call":
        result = ask(name, params, inbox)
        return {"content": [{"type": "text", "text": result}]} if isinstance(result, str) else result or {}
    if method == "permission/request":
        decision = ask(name, params["request"], inbox)
        return {"decision": decision} if decision else {}
    if method == "hook/call":
        answer = ask(name, params["event"], inbox) or {}
        return {"text": answer} if isinstance(answer, str) else {"decision": answer} if "type" in answer else answer
    if method == "command/expand":
        return {"prompt": ask(name, params, inbox)}
    return ask(method, params, inbox)


class Runtime:
    """A `snaffle serve` process, started on first use and again after it dies."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.process: subprocess.Popen[bytes] | None = None
        self.closed = False
        # By request id, and by subscription: a request that subscribes uses its id for both.
        self.inboxes: dict[int, SimpleQueue[Json]] = {}
        self.serving: dict[int, SimpleQueue[Json]] = {}

    def request(self, number: int, method: str, params: Json, inbox: SimpleQueue[Json]) -> None:
        with self.lock:
            if self.closed:
                raise Failure({"code": "RuntimeExited", "message": "the agent is closed"})
            if self.process is None:
                pipe = subprocess.PIPE
                self.process = subprocess.Popen([os.environ["SNAFFLE_BIN"], "serve"], stdin=pipe, stdout=pipe)
                background(self.read, self.process)
                self.send(id=0, method="initialize", params={"protocol_version": 1, "client": "wire"})
            self.inboxes[number] = inbox
            self.send(id=number, method=method, params=params)

    def send(self, **message: Any) -> None:
        with self.lock:
            if self.process and self.process.stdin and not self.closed:
                try:
                    self.process.stdin.write(encode({"jsonrpc": "2.0", **message}))
                    self.process.stdin.flush()
                except BrokenPipeError:
                    pass  # The reader fails whatever waits.

    def read(self, process: subprocess.Popen[bytes]) -> None:
        for line in process.stdout or ():
            if line.endswith(b"\n"):
                self.route(json.loads(line))
        with self.lock:
            self.process = None
            for inbox in self.inboxes.values():
                inbox.put({"error": {"data": {"code": "RuntimeExited", "message": f"exit status {process.wait()}"}}})
            self.inboxes.clear()
            self.serving.clear()

    def route(self, message: Json) -> None:
        method, params = message.get("method"), message.get("params", {})
        if method == "event/deliver" and params["subscription"] in watchers:
            for event in params["events"]:
                report({"call": next(ids), "name": watchers[params["subscription"]], "args": event})
            background(self.acknowledge, params)
        elif method in ("event/deliver", None):
            self.inboxes.get(params.get("subscription", message.get("id")), SimpleQueue()).put(message)
        elif method == "request/cancel":
            self.serving.get(params["id"], SimpleQueue()).put({"cancel": True})
        else:
            background(self.serve, message, self.serving.setdefault(message["id"], SimpleQueue()))

    def serve(self, request: Json, inbox: SimpleQueue[Json]) -> None:
        try:
            self.send(id=request["id"], result=call_back(request["method"], request["params"], inbox))
        except Failure as failure:
            info = failure.args[0]
            number = -32800 if info["code"] == "Cancelled" else -32016
            self.send(id=request["id"], error={"code": number, "message": info["message"], "data": info})

    def acknowledge(self, batch: Json) -> None:
        if batch.get("ack"):
            self.send(method="event/ack", params={"subscription": batch["subscription"]})

    def close(self) -> None:
        with self.lock:
            self.closed, process = True, self.process
        if process and process.stdin:
            process.stdin.close()
            process.wait()


def host_tools(tools: list[Any]) -> list[Json]:
    return [{"callback": tool["name"], **tool} for tool in tools if isinstance(tool, dict)]


def hooks(by_event: Json) -> list[Json]:
    return [{"callback": name, "event": event} for event, names in by_event.items() for name in names]


def wire_options(given: Json, agent: Json) -> Json:
    """Options in their form on the wire. Tools given to one call replace the agent's, but not its extensions'."""
    options = dict(given)
    if "tools" in given:
        options["tools"] = [tool for tool in given["tools"] if isinstance(tool, str)]
        options["host_tools"] = host_tools(given["tools"])
    if "hooks" in given:
        options["hooks"] = hooks(given["hooks"])
    if "script" in given:
        options["script"] = [{"text": reply} if isinstance(reply, str) else reply for reply in given["script"]]
    if given.get("store") == "host":
        options["store_callback"] = "store"
    if given.get("config") is False:
        options["isolated"] = not options.pop("config")
    if "extensions" in given:
        options["extensions"] = [extension for extension in given["extensions"] if "path" in extension]
    for extension in (extension for extension in agent.get("extensions", []) if "path" not in extension):
        added: dict[str, list[Any]] = {
            "host_tools": host_tools(extension.get("tools", [])),
            "hooks": hooks(extension.get("hooks", {})),
            "commands": [{"name": name, "callback": to} for name, to in extension.get("commands", {}).items()],
            "watchers": [],
        }
        if "subscribe" in extension:
            added["watchers"].append(extension.setdefault("subscription", next(ids)))
            watchers[extension["subscription"]] = extension["subscribe"]
        for key, items in added.items():
            if items and (given is agent or key == "host_tools" and key in options):
                options[key] = options.get(key, []) + items
    return options


def exchange(
    runtime: Runtime, method: str, params: Json, inbox: SimpleQueue[Json], each: str = "", watch: str = ""
) -> Json:
    """Makes one request, and hands its events to the callbacks `each` and `watch`."""
    number, is_subscribe, stopping = next(ids), method == "session/subscribe", ""
    runtime.request(number, method, {**params, "subscription": number} if each or watch else params, inbox)
    while True:
        message = inbox.get()
        batch, stop = message.get("params", {}), "cancel" if "cancel" in message else ""
        for event in batch.get("events", []):
            if watch:
                ask(watch, event)
            if each and not (stop or stopping) and (is_subscribe or "ancestry" not in event):
                stop = ask(each, event)
        runtime.acknowledge(batch)
        if stop and not stopping:
            stopping = stop
            if each or watch:
                runtime.send(method="event/unsubscribe", params={"subscription": number})
            if not is_subscribe:
                runtime.send(method="request/cancel", params={"id": number})
        ended = "error" in message or (bool(stopping or batch.get("done")) if is_subscribe else "result" in message)
        if ended and stopping == "cancel":
            raise Failure({"code": "Cancelled", "message": "cancelled"})
        if ended and not stopping and (error := message.get("error", {}).get("data") or batch.get("error")):
            raise Failure(error)
        if ended:
            return {} if stopping else dict(message.get("result", {}))


def operate(operation: Json, inbox: SimpleQueue[Json]) -> Json:
    op, args = operation["op"], operation.get("args", {})
    if op == "agent.new":
        runtime, inherited = agents[args["from"]] if "from" in args else (Runtime(), {})
        choice, access = {"model", "provider"}, {"api_key", "base_url", "headers"}
        if choice & args["options"].keys() and access & inherited.keys():
            inherited = dict(inherited)
            layer = {name: inherited.pop(name) for name in (choice | access) & inherited.keys()}
            inherited["copied_from"] = [*inherited.get("copied_from", []), layer]
        agents[operation["agent"]] = runtime, {**inherited, **args["options"]}
        return {}
    runtime, given = agents[operation["agent"]]
    if op == "agent.close":
        runtime.close()
        return {}
    params: Json = {"options": {**wire_options(given, given), "caller_dir": os.getcwd()}}
    if op == "client":
        params = {} if args["method"] == "initialize" else params
        return exchange(runtime, args["method"], {**params, **args["params"]}, inbox)

    verb = op.split(".")[1]
    each, watch = args.pop("each", ""), args.pop("on_notification", "")
    if "session" in operation:
        args["session_id"] = operation["session"]
    if "options" in args:
        args["overrides"] = wire_options(args.pop("options"), given)
    if isinstance(args.get("prompt"), list):
        args["content"] = [{"type": "text", "text": it} if isinstance(it, str) else it for it in args.pop("prompt")]
    if "challenge" in args:
        args["challenge_id"] = args.pop("challenge")["id"]
    if verb == "steer":
        args["strategy"] = "steer"
    method = METHODS.get(verb, f"session/{verb}")
    result = exchange(runtime, method, {**params, **args}, inbox, each, watch)
    while cursor := result.pop("next_cursor", None):
        page = exchange(runtime, method, {**params, **args, "cursor": cursor}, inbox)
        result = {**page, "sessions": result["sessions"] + page["sessions"]}
    if "stop_reason" in result:
        result["events"] = [event for event in result["notifications"] if "ancestry" not in event]
        if "error" in result:
            raise Failure({**result["error"], "result": result})
    return {} if each else result


def perform(operation: Json) -> None:
    try:
        report({"id": operation["id"], "ok": operate(operation, operations[operation["id"]])})
    except Failure as failure:
        report({"id": operation["id"], "error": failure.args[0]})
    except Exception as error:
        report({"id": operation["id"], "error": {"code": "DriverError", "message": repr(error)}})


def main() -> None:
    for line in sys.stdin.buffer:
        message = json.loads(line)
        if operation := message.get("do", message if "op" in message else None):
            operations[operation["id"]] = SimpleQueue()
        if "call" in message:
            calls.get(message["call"], SimpleQueue()).put(message)
        elif "cancel" in message:
            operations[message["cancel"]].put(message)
        else:
            background(perform, message)
    for runtime, _ in agents.values():
        runtime.close()
    os._exit(0)  # Callbacks that were never answered still wait on their threads.


main()
