"""MCP servers in this process: our own small one, and a bridge to those made with the `mcp` package."""

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from . import _loop
from ._shapes_by_hand import McpSdkServerConfig
from ._tools import SdkMcpTool, listing, plain
from ._validate import faults

Wire = dict[str, Any]


class ToolServer:
    """Serves tools. It has no state, so any number of sessions can share it."""

    def __init__(self, name: str, version: str, tools: list[SdkMcpTool[Any]]) -> None:
        self.name = name
        self.version = version
        self.tools = {each.name: each for each in tools}
        self.listing = [listing(each) for each in tools]

    async def call(self, name: str, arguments: Wire) -> Wire:
        schema = next((entry["inputSchema"] for entry in self.listing if entry["name"] == name), None)
        if schema is None:
            raise LookupError(f"this server has no tool {name!r}")
        if fault := next(faults(arguments, schema, schema), None):
            raise ValueError(f"Input validation error: {fault}")
        answer = plain(await self.tools[name].handler(arguments))
        content = [block for item in answer.get("content", ()) if (block := _block(plain(item)))]
        return {"content": content, "isError": bool(answer.get("is_error") or answer.get("isError"))}


def create_sdk_mcp_server(
    name: str, version: str = "1.0.0", tools: list[SdkMcpTool[Any]] | None = None
) -> McpSdkServerConfig:
    """A server for `mcp_servers` whose tools run in this process."""
    return {"type": "sdk", "name": name, "instance": ToolServer(name, version, tools or [])}


def _text(text: str) -> Wire:
    return {"type": "text", "text": text}


def _block(item: Wire) -> Wire | None:
    match item.get("type"):
        case "text":
            return _text(item["text"])
        case "image":
            return {name: item[name] for name in ("type", "data", "mimeType")}
        case "resource_link":
            return _text("\n".join(str(item[name]) for name in ("name", "uri", "description") if item.get(name)))
        case "resource" if "text" in item["resource"]:
            return _text(item["resource"]["text"])
    return None


class Connection:
    """One session's connection to a server. Replies may come in any order."""

    def __init__(self) -> None:
        self._waiting: dict[Any, Callable[[Wire], None]] = {}

    async def _send(self, message: Wire) -> None:
        raise NotImplementedError

    def _reply(self, key: Any, **outcome: Any) -> None:
        if deliver := self._waiting.pop(key, None):
            deliver({"jsonrpc": "2.0", "id": key, **outcome})

    async def exchange(self, message: Wire) -> Wire | None:
        """The response to a request, or None for a notification."""
        response: Wire = {}
        done = _loop.event()

        def deliver(reply: Wire) -> None:
            response.update(reply)
            done.set()

        if "id" in message and "method" in message:
            self._waiting[message["id"]] = deliver
        else:
            done.set()
        await self._send(message)
        if message.get("method") == "notifications/cancelled":
            self._reply(message["params"]["requestId"], error={"code": -32800, "message": "cancelled"})
        await done.wait()
        return response or None

    def close(self) -> None:
        for key in list(self._waiting):
            self._reply(key, error={"code": -32603, "message": "the MCP server has stopped"})


class _ToolConnection(Connection):
    def __init__(self, server: ToolServer) -> None:
        super().__init__()
        self._server = server
        self._calls: dict[Any, Callable[[], object]] = {}

    async def _send(self, message: Wire) -> None:
        key, params = message.get("id"), message.get("params") or {}
        match message.get("method"):
            case "initialize":
                info = {"name": self._server.name, "version": self._server.version}
                version = params.get("protocolVersion")
                self._reply(key, result={"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": info})
            case "ping":
                self._reply(key, result={})
            case "tools/list":
                self._reply(key, result={"tools": self._server.listing})
            case "tools/call":
                self._calls[key] = _loop.spawn(self._call(key, params))
            case "notifications/cancelled" if params["requestId"] in self._calls:
                self._calls.pop(params["requestId"])()
            case method:
                self._reply(key, error={"code": -32601, "message": f"this server has no {method}"})

    async def _call(self, key: Any, params: Wire) -> None:
        try:
            result = await self._server.call(params["name"], params.get("arguments") or {})
        except Exception as error:
            result = {"content": [_text(str(error))], "isError": True}
        self._calls.pop(key, None)
        self._reply(key, result=result)

    def close(self) -> None:
        while self._calls:
            self._calls.popitem()[1]()
        super().close()


class _Bridge(Connection):
    """Runs an `mcp.server.Server` over memory streams. The program that made one has `mcp` and `anyio`."""

    def __init__(self, server: Any) -> None:
        super().__init__()
        self._server = server
        self._stop: Callable[[], object] | None = None

    async def _send(self, message: Wire) -> None:
        if not self._stop or message.get("method") == "initialize":
            if self._stop:
                self._stop()
            self._to_server, incoming = import_module("anyio").create_memory_object_stream(float("inf"))
            self._stop = _loop.spawn(self._serve(incoming))
        kinds = import_module("mcp.types")
        parsed = import_module("pydantic").TypeAdapter(kinds.JSONRPCMessage).validate_python(message)
        await self._to_server.send(import_module("mcp.shared.message").SessionMessage(parsed))

    async def _serve(self, incoming: Any) -> None:
        anyio = import_module("anyio")
        outgoing, from_server = anyio.create_memory_object_stream(float("inf"))
        with self._to_server, incoming, from_server, suppress(Exception):
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._collect, from_server)
                with outgoing:
                    await self._server.run(incoming, outgoing, self._server.create_initialization_options())
        super().close()

    async def _collect(self, from_server: Any) -> None:
        async for item in from_server:
            message = plain(item.message)
            if "method" not in message:
                self._reply(message.pop("id", None), **message)
            elif "id" in message:
                refusal = {"code": -32601, "message": "a server in this process cannot make requests"}
                await self._send({"jsonrpc": "2.0", "id": message["id"], "error": refusal})

    def close(self) -> None:
        if self._stop:
            self._stop()
        super().close()


def connect(instance: Any) -> Connection:
    return _ToolConnection(instance) if isinstance(instance, ToolServer) else _Bridge(instance)
