"""`ClaudeSDKClient`: a session that stays open between prompts."""

from collections.abc import AsyncIterable, AsyncIterator
from typing import Any, cast

from ._errors import CLIConnectionError
from ._link import Link, is_state, user_message, visible
from ._messages import Message, ResultMessage
from ._options import ClaudeAgentOptions
from ._shapes import ContextUsageResponse, PermissionMode, SDKControlSetPermissionModeResponse
from ._shapes_by_hand import McpStatusResponse
from ._transport import Transport


class ClaudeSDKClient:
    """A conversation. Use it in `async with`, or between `connect` and `disconnect`."""

    def __init__(self, options: ClaudeAgentOptions | None = None, transport: Transport | None = None) -> None:
        self.options = options or ClaudeAgentOptions()
        self._custom_transport = transport
        self._query: Link | None = None
        self._unanswered: set[str | None] = set()
        self._state: str | None = None

    @property
    def _link(self) -> Link:
        if not self._query:
            raise CLIConnectionError("Not connected: call connect() first, or use `async with`")
        return self._query

    async def connect(self, prompt: str | AsyncIterable[dict[str, Any]] | None = None) -> None:
        """Starts the session, and sends `prompt` if there is one."""
        await self.disconnect()
        self._query = link = Link(self.options, self._custom_transport)
        try:
            await link.open()
            if isinstance(prompt, str):
                await self._send(user_message(prompt, "default"))
            elif prompt is not None:
                link.feed(prompt)
        except BaseException:
            await self.disconnect()
            raise

    async def disconnect(self) -> None:
        """Ends the session and its process."""
        link, self._query, self._state = self._query, None, None
        self._unanswered.clear()
        if link:
            await link.close()

    async def __aenter__(self) -> "ClaudeSDKClient":
        await self.connect()
        return self

    async def __aexit__(self, exc_type: Any, exc_val: Any, exc_tb: Any) -> bool:
        await self.disconnect()
        return False

    async def _send(self, prompt: dict[str, Any]) -> None:
        if (uuid := await self._link.send(prompt)) and self.options.wait_for_background_agents:
            self._unanswered.add(uuid)

    async def query(self, prompt: str | AsyncIterable[dict[str, Any]], session_id: str = "default") -> None:
        """Sends a prompt, or each of a stream. One that is sent during a turn joins that turn."""
        if isinstance(prompt, str):
            return await self._send(user_message(prompt, session_id))
        async for message in prompt:
            await self._send({"session_id": session_id} | message)

    async def receive_messages(self) -> AsyncIterator[Message]:
        """Yields every message until the session ends."""
        link = self._link
        while data := await link.receive():
            if message := self._take(data):
                yield message

    async def receive_response(self) -> AsyncIterator[Message]:
        """Yields messages up to the next result; with `wait_for_background_agents`, until the session is idle."""
        if not self.options.wait_for_background_agents:
            async for each in self.receive_messages():
                yield each
                if isinstance(each, ResultMessage):
                    return
            return
        link, had_result = self._link, False
        while data := await link.receive():
            waiting = len(self._unanswered)
            message = self._take(data)
            # What follows the answer to one prompt belongs to the next, if that has been sent.
            next_is_due = 0 < len(self._unanswered) < waiting
            if message:
                yield message
            had_result = had_result or isinstance(message, ResultMessage)
            if had_result and (next_is_due or self._state in (None, "idle")):
                return

    def _take(self, data: dict[str, Any]) -> Message | None:
        if is_state(data):
            self._state = data["state"]
        elif data.get("type") == "result":
            self._unanswered -= {data.get("user_message_uuid"), *(data.get("user_message_uuids") or ())}
        return visible(data)

    async def interrupt(self) -> None:
        """Ends the running turn. The session stays usable."""
        await self._link.request("interrupt")

    async def set_permission_mode(self, mode: PermissionMode) -> SDKControlSetPermissionModeResponse | None:
        """Changes the mode, and gives the one now in force."""
        reply = await self._link.request("set_permission_mode", mode=mode)
        return cast(SDKControlSetPermissionModeResponse, reply) or None

    async def set_model(self, model: str | None = None) -> None:
        """Changes the model, to one of any provider. None is the default model."""
        await self._link.request("set_model", model=model)

    async def rewind_files(self, user_message_id: str) -> None:
        """Puts files back as they were at that prompt. Needs `enable_file_checkpointing`."""
        await self._link.request("rewind_files", user_message_id=user_message_id)

    async def reconnect_mcp_server(self, server_name: str) -> None:
        """Connects to an MCP server again."""
        await self._link.request("mcp_reconnect", serverName=server_name)

    async def toggle_mcp_server(self, server_name: str, enabled: bool) -> None:
        """Turns an MCP server on or off."""
        await self._link.request("mcp_toggle", serverName=server_name, enabled=enabled)

    async def stop_task(self, task_id: str) -> None:
        """Stops a background subagent or command."""
        await self._link.request("stop_task", task_id=task_id)

    async def get_mcp_status(self) -> McpStatusResponse:
        """The state and tools of each MCP server."""
        return cast(McpStatusResponse, await self._link.request("mcp_status"))

    async def get_context_usage(self) -> ContextUsageResponse:
        """What fills the context window."""
        return cast(ContextUsageResponse, await self._link.request("get_context_usage"))

    async def get_server_info(self) -> dict[str, Any] | None:
        """The commands, agents and models that the runtime offered at the start."""
        return self._link.server_info
