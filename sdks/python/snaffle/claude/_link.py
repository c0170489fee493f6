"""One session's traffic: messages for the program, and control requests in both directions."""

import json
from collections import deque
from collections.abc import AsyncIterable, Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

from . import _launch, _loop, _mcp
from ._errors import ClaudeSDKError, CLIConnectionError, ProcessError, ResultError
from ._messages import TERMINAL_TASK_STATUSES, Message, parse_message
from ._mirror import Mirror
from ._options import ClaudeAgentOptions
from ._permissions import ask
from ._transcript import new_id
from ._transport import SubprocessCLITransport, Transport

Wire = dict[str, Any]
REQUEST_TIMEOUT = 60.0
UNREAD_LIMIT = 10_000
"""Past this many unread messages, reading waits for the program, unless the program waits for a reply."""
_KEYWORDS = {"continue_": "continue", "async_": "async"}


def user_message(text: str, session_id: str) -> Wire:
    message = {"role": "user", "content": text}
    return {"type": "user", "message": message, "parent_tool_use_id": None, "session_id": session_id}


def is_state(data: Wire) -> bool:
    return data.get("subtype") == "session_state_changed"


def visible(data: Wire) -> Message | None:
    return None if data.get("sdk_host_only") else parse_message(data)


class Link:
    """Reads all the time, and runs each callback in a task of its own."""

    def __init__(self, options: ClaudeAgentOptions, transport: Transport | None) -> None:
        _launch.check(options)
        self.options = options
        self.transport = transport
        self.server_info: Wire | None = None
        self._mirror = Mirror(options, self._deliver) if options.session_store is not None else None
        servers: Any = options.mcp_servers if isinstance(options.mcp_servers, dict) else {}
        self._servers = {name: _mcp.connect(s["instance"]) for name, s in servers.items() if s.get("type") == "sdk"}
        self._hooks: list[Callable[..., Any]] = []
        self._ids = count()
        self._replies: dict[str, Wire | None] = {}
        self._jobs: dict[object, Callable[[], object]] = {}
        self._unread: deque[Wire] = deque()
        self._changed: Any = None
        self._ended = self._closed = False
        self._error: Exception | None = None
        self._failed_result: Wire | None = None
        # Together, these say whether the runtime may still call back.
        self._answered = self._idle = True
        self._agents: set[str] = set()

    async def open(self) -> None:
        options = self.options
        if not self.transport:
            if self._mirror and (session := await self._mirror.restore()):
                env = options.env | {"CLAUDE_CONFIG_DIR": self._mirror.config_dir}
                options = replace(options, resume=session, env=env)
            self.transport = SubprocessCLITransport(None, options)
        await self.transport.connect()
        self._jobs["read"] = _loop.spawn(self._read(self.transport))
        fields = _launch.session_fields(options)
        if isinstance(self.transport, SubprocessCLITransport):
            fields |= self.transport.launch_fields()
        hooks = {event: [self._register(m) for m in matchers] for event, matchers in (options.hooks or {}).items()}
        self.server_info = info = await self.request("initialize", hooks=hooks or None, **fields)
        blocking = any(m.get("onFailure") == "block" for matchers in hooks.values() for m in matchers)
        if blocking and not info.get("hook_on_failure_supported"):
            raise CLIConnectionError('this runtime would ignore on_failure="block"; use a newer one')

    def _register(self, matcher: Any) -> Wire:
        first = len(self._hooks)
        self._hooks += matcher.hooks
        return _launch.present(
            matcher=getattr(matcher, "matcher", None),
            hookCallbackIds=[f"hook_{index}" for index in range(first, len(self._hooks))],
            timeout=getattr(matcher, "timeout", None),
            onFailure=getattr(matcher, "on_failure", None),
        )

    async def close(self) -> None:
        self._closed = True
        self._notify()
        stop_reading = self._jobs.pop("read", None)
        while self._jobs:
            self._jobs.popitem()[1]()
        for server in self._servers.values():
            server.close()
        try:
            if self.transport:
                await self.transport.close()
            if isinstance(self.transport, SubprocessCLITransport) and stop_reading:
                # Its last lines are for the store. A child of the runtime may be holding the pipe.
                with suppress(TimeoutError):
                    await _loop.within(1, self._until(lambda: self._ended), "the last output")
            if self._mirror:
                await self._mirror.flush()
        finally:
            if stop_reading:
                stop_reading()
            if self._mirror:
                self._mirror.clean_up()

    def _notify(self) -> None:
        if self._changed is not None:
            self._changed.set()
            self._changed = None

    async def _until(self, condition: Callable[[], object]) -> None:
        while not condition():
            if self._changed is None:
                self._changed = _loop.event()
            await self._changed.wait()

    async def _write(self, message: Wire) -> None:
        if self._ended or not self.transport:
            raise CLIConnectionError("the runtime has exited") from self._error
        await self.transport.write(json.dumps(message) + "\n")

    async def send(self, prompt: Wire) -> str | None:
        """Writes a prompt, and gives its id if it has one."""
        if prompt.get("type") == "user":
            self._answered = False
            if self.options.verbatim_prompts:
                prompt = prompt | {"client_composed": True}
            if self.options.wait_for_background_agents and not prompt.get("uuid"):
                prompt = prompt | {"uuid": new_id()}
        await self._write(prompt)
        return prompt.get("uuid")

    def feed(self, prompts: str | AsyncIterable[Wire]) -> None:
        """Sends the prompts as they come, then ends the input once no callback can be needed."""
        self._jobs["feed"] = _loop.spawn(self._feed(prompts))

    async def _feed(self, prompts: str | AsyncIterable[Wire]) -> None:
        try:
            if isinstance(prompts, str):
                await self.send(user_message(prompts, ""))
            else:
                async for prompt in prompts:
                    await self.send(prompt)
        except Exception as error:
            # The program sees it after the messages, unless the runtime has a failure of its own to report.
            self._error = self._error or error
        if self._hooks or self._servers or self.options.can_use_tool:
            await self._until(lambda: self._ended or (self._answered and self._idle and not self._agents))
        try:
            if self.transport:
                await self.transport.end_input()
        except Exception as error:
            self._error = self._error or error

    async def request(self, subtype: str, **fields: Any) -> Wire:
        key = f"req_{next(self._ids)}"
        self._replies[key] = None
        self._notify()
        try:
            await self._write({"type": "control_request", "request_id": key, "request": {"subtype": subtype, **fields}})
            await _loop.within(REQUEST_TIMEOUT, self._until(lambda: self._replies[key] or self._ended), subtype)
        finally:
            reply = self._replies.pop(key)
        if not reply:
            raise self._error or CLIConnectionError(f"the runtime exited before it answered {subtype}")
        if reply["subtype"] == "error":
            raise ClaudeSDKError(reply.get("error"))
        return reply.get("response") or {}

    async def receive(self) -> Wire | None:
        """The next message, or None after the last. Then, if the runtime failed, that is raised."""
        if not self._unread:
            self._notify()
            await self._until(lambda: self._unread or self._ended or self._closed)
        if self._unread:
            return self._unread.popleft()
        if self._error and not self._closed:
            raise self._error
        return None

    def _deliver(self, data: Wire) -> None:
        if not self._closed:
            self._unread.append(data)
            self._notify()

    async def _read(self, transport: Transport) -> None:
        try:
            async for data in transport.read_messages():
                await self._route(data)
                if len(self._unread) > UNREAD_LIMIT:
                    await self._until(lambda: not self._unread or self._replies or self._closed)
        except Exception as error:
            self._error = error
            if isinstance(error, ProcessError) and (result := self._failed_result):
                why = "; ".join(result.get("errors") or ()) or result.get("result") or result.get("subtype")
                self._error = ResultError(f"the runtime returned an error result: {why}", result, error.exit_code)
        finally:
            self._ended = True
            self._notify()

    async def _route(self, data: Wire) -> None:
        match data.get("type"):
            case "control_response":
                if (key := data["response"].get("request_id")) in self._replies:
                    self._replies[key] = data["response"]
                    self._notify()
            case "control_request":
                if not self._closed:
                    self._jobs["call", data["request_id"]] = _loop.spawn(self._answer(data))
            case "control_cancel_request":
                if cancel := self._jobs.pop(("call", data["request_id"]), None):
                    cancel()
            case "transcript_mirror":
                if self._mirror:
                    self._mirror.add(data["filePath"], data["entries"])
            case kind:
                if kind == "result" and self._mirror:
                    await self._mirror.flush()
                self._track(data)
                self._deliver(data)

    def _track(self, data: Wire) -> None:
        if is_state(data):
            self._idle = data["state"] == "idle"
        elif data.get("type") == "result":
            self._answered = True
            self._failed_result = data if data.get("is_error") else None
        elif data.get("type") != "command_lifecycle":
            self._failed_result = None
            if data.get("subtype") == "task_started" and data.get("task_type") == "local_agent":
                self._agents.add(data["task_id"])
            elif "task_id" in data and (data.get("patch") or data).get("status") in TERMINAL_TASK_STATUSES:
                self._agents.discard(data["task_id"])

    async def _answer(self, data: Wire) -> None:
        key = data["request_id"]

        async def reply(**fields: Any) -> None:
            await self._write({"type": "control_response", "response": {"request_id": key, **fields}})

        try:
            try:
                await reply(subtype="success", response=await self._call(data["request"]))
            except Exception as error:
                await reply(subtype="error", error=str(error) or type(error).__name__)
        except Exception:
            pass  # The runtime is gone, and the reader reports that.
        finally:
            self._jobs.pop(("call", key), None)

    async def _call(self, request: Wire) -> Wire:
        match request["subtype"]:
            case "can_use_tool" if self.options.can_use_tool:
                return await ask(self.options.can_use_tool, request)
            case "hook_callback":
                hook = self._hooks[int(request["callback_id"].removeprefix("hook_"))]
                output = await hook(request.get("input"), request.get("tool_use_id"), {"signal": None})
                return {_KEYWORDS.get(name, name): value for name, value in (output or {}).items()}
            case "mcp_message":
                response = await self._servers[request["server_name"]].exchange(request["message"])
                return {"mcp_response": response or {"jsonrpc": "2.0", "result": {}}}
        raise ClaudeSDKError(f"this program has no callback for {request['subtype']}")
