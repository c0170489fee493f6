# Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.
"""`AsyncAgent` and `AsyncSession`."""

from __future__ import annotations

from _weakref import ref

from ._async_shortcuts import AgentShortcuts, SessionShortcuts
from ._async_stream import AsyncStream, AsyncSubscription, Request, Run
from ._asyncio import AsyncConnection as Connection
from ._runtime import Runtime, id_of, prompt_params, unwrap
from ._scope import Scope
from ._tables import PROCESS_OPTIONS
from .errors import RuntimeExited
from .types import Receipt, SessionInfo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from typing_extensions import Self, Unpack

    from . import types as t
    from ._async_client import AsyncClient
    from ._async_stream import OnNotification
    from .options import AgentOptions, CallOptions, Path, Prompt


class AsyncAgent(AgentShortcuts):
    """Options, and one runtime process that starts on first use. Share it between tasks."""

    def __init__(self, model: str | None = None, /, **options: Unpack[AgentOptions]) -> None:
        self._configure({"model": model, **options}, None)

    def _configure(self, options: Mapping[str, Any], parent: AsyncAgent | None) -> None:
        weak = ref(self)

        def submit(session_id: str, prompt: Prompt, strategy: t.Strategy | None) -> Any:
            if (agent := weak()) is None:
                raise RuntimeExited("the agent that loaded this extension is gone")
            return agent._submit(session_id, prompt, strategy, None, {})

        self._parent = parent  # Its extensions submit through it.
        self._scope: Scope = Scope(options, parent._scope if parent else None, submit)
        shared = parent if self._scope.overrides.keys().isdisjoint(PROCESS_OPTIONS) else None
        self._runtime: Runtime = shared._runtime if shared else Runtime(self._scope.wire, Connection)

    def with_options(self, **options: Unpack[AgentOptions]) -> Self:
        """A copy with these options changed. It shares this agent's process, so closing either closes both."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self))
        copy._configure(options, self)
        return copy

    @property
    def client(self) -> AsyncClient:
        """Every method of the protocol, as it is on the wire."""
        from ._async_client import AsyncClient

        return AsyncClient(self)

    async def run(
        self,
        prompt: Prompt,
        session: AsyncSession | t.SessionInfo | str | None = None,
        strategy: t.Strategy | None = None,
        *,
        idempotency_key: str | None = None,
        on_notification: OnNotification | None = None,
        **overrides: Unpack[CallOptions],
    ) -> t.RunResult:
        """Runs a prompt to its end, in a new session unless one is given. Cancelling this interrupts the run.

        Args:
            session: A session, or the id of a stored one.
            strategy: What to do if that session has an active run.
            idempotency_key: Repeating a key gives the first result.
            on_notification: Called with each event, those of subagents too.
            overrides: Options for this run alone.
        """
        return await self._run(session, prompt, strategy, idempotency_key, overrides).finish(on_notification)

    def stream(
        self,
        prompt: Prompt,
        session: AsyncSession | t.SessionInfo | str | None = None,
        strategy: t.Strategy | None = None,
        *,
        idempotency_key: str | None = None,
        on_notification: OnNotification | None = None,
        **overrides: Unpack[CallOptions],
    ) -> AsyncStream:
        """Like `run`, but gives the events as they happen. Leaving the loop interrupts the run."""
        return AsyncStream(self._run(session, prompt, strategy, idempotency_key, overrides), on_notification)

    async def session(self, id: t.SessionInfo | str | None = None, create: bool | None = None) -> AsyncSession:
        """A new session, or the stored one with this id. With `create`, that one is made if it does not exist."""
        params = {"session_id": id_of(id), "create": create, "options": self._scope.wire}
        return AsyncSession(self, SessionInfo._adopt(await self._request("session/open", params)))

    async def sessions(
        self, *, cwd: Path | None = None, metadata: Mapping[str, Any] | None = None, limit: int | None = None
    ) -> list[t.SessionInfo]:
        """The stored sessions of this workspace and with this metadata, the most recently changed first."""
        found: list[SessionInfo] = []
        params: dict[str, Any] = {"cwd": cwd, "metadata": metadata}
        while limit is None or len(found) < limit:
            page = await self.client.session_list(limit=min(limit - len(found), 1000) if limit else 1000, **params)
            found += page.sessions
            if page.next_cursor is None:
                break
            params["cursor"] = page.next_cursor
        return found

    async def complete_login(self, challenge: t.LoginChallenge | str, value: str = "") -> t.LoginResult:
        """Finishes a login with what the user pasted or, with no value, by waiting for the browser."""
        return await self.client.login_complete(challenge_id=id_of(challenge), value=value)

    async def close(self) -> None:
        """Interrupts every run and ends the runtime. Stored sessions stay."""
        if connection := self._runtime.close():
            await connection.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    if not TYPE_CHECKING:

        def __enter__(self, *error):
            raise TypeError("write `async with AsyncAgent(...)`, or use Agent outside async code")

        __exit__ = __enter__

    def _connect(self) -> Connection:
        connection: Connection = self._runtime.connect()
        return connection

    async def _request(self, method: str, params: dict[str, Any]) -> Any:
        result = unwrap(await Request(self._connect(), method, params).response())
        if method in ("session/close", "session/delete"):
            self._runtime.held.pop(params["session_id"], None)
        return result

    def _prompt(
        self, session: Any, prompt: Prompt, strategy: str | None, key: str | None, overrides: Mapping[str, Any]
    ) -> tuple[dict[str, Any], Scope]:
        scope = Scope(overrides, self._scope) if overrides else self._scope
        params = {
            "session_id": id_of(session),
            "options": self._scope.wire,
            "overrides": scope.overrides if overrides else None,
            "strategy": strategy,
            "idempotency_key": key,
            **prompt_params(prompt),
        }
        return params, scope

    def _run(self, *prompt: Any) -> Run:
        return Run(self._runtime, "session/run", *self._prompt(*prompt))

    async def _submit(self, *prompt: Any) -> Receipt:
        params, scope = self._prompt(*prompt)
        receipt = Receipt._adopt(await self._request("session/submit", params))
        self._runtime.hold(receipt.session_id, scope)
        return receipt


class AsyncSession(SessionShortcuts):
    """One conversation. Get it from `AsyncAgent.session`."""

    def __init__(self, agent: AsyncAgent, info: SessionInfo) -> None:
        self._agent = agent
        self.info = info
        """Its row in the catalogue, when it was opened."""
        self.id = info.id
        self.path = info.path
        """Its log file, in the file store."""

    def __repr__(self) -> str:
        return f"<session {self.id}>"

    async def run(
        self,
        prompt: Prompt,
        strategy: t.Strategy | None = None,
        *,
        idempotency_key: str | None = None,
        on_notification: OnNotification | None = None,
        **overrides: Unpack[CallOptions],
    ) -> t.RunResult:
        """Runs a prompt to its end. See `AsyncAgent.run`."""
        return await self._agent._run(self, prompt, strategy, idempotency_key, overrides).finish(on_notification)

    def stream(
        self,
        prompt: Prompt,
        strategy: t.Strategy | None = None,
        *,
        idempotency_key: str | None = None,
        on_notification: OnNotification | None = None,
        **overrides: Unpack[CallOptions],
    ) -> AsyncStream:
        """Like `run`, but gives the events as they happen. Leaving the loop interrupts the run."""
        return AsyncStream(self._agent._run(self, prompt, strategy, idempotency_key, overrides), on_notification)

    async def submit(
        self,
        prompt: Prompt,
        strategy: t.Strategy | None = None,
        *,
        idempotency_key: str | None = None,
        **overrides: Unpack[CallOptions],
    ) -> t.Receipt:
        """Returns as soon as the prompt is stored. Callbacks given here are kept until `wait` or `close`."""
        return await self._agent._submit(self, prompt, strategy, idempotency_key, overrides)

    async def steer(self, prompt: Prompt) -> t.Receipt:
        """Adds a prompt to the active run, at its next tool boundary."""
        return await self.submit(prompt, strategy="steer")

    def subscribe(self, after: int | None = None) -> AsyncSubscription:
        """The session's events from now on, or starting with the stored ones after this `seq`."""
        params = {"session_id": self.id, "options": self._agent._scope.wire, "after": after}
        return AsyncSubscription(self._agent._connect(), params)

    async def fork(
        self,
        at: t.Message | t.TreeNode | t.Receipt | str | None = None,
        *,
        before: bool | None = None,
        id: str | None = None,
    ) -> AsyncSession:
        """Copies the conversation into a new session: all of it, or up to a message, or to just `before` it."""
        info = await self._agent.client.session_fork(session_id=self.id, at=id_of(at), before=before, new_id=id)
        return AsyncSession(self._agent, info)

    async def export(self, format: t.ExportFormat = "markdown") -> str:
        """The whole session as a document."""
        result = await self._agent.client.session_export(session_id=self.id, format=format)
        return result.text

    async def close(self) -> None:
        """Interrupts the session's run and frees its memory. It stays stored."""
        if not self._agent._runtime.closed:
            await self._agent.client.session_close(session_id=self.id)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def _resume(self, method: str, listener: OnNotification | None, **params: Any) -> t.RunResult:
        """Waits for runs that were begun earlier, whose callbacks and output type have been held since."""
        runtime, scope = self._agent._runtime, self._agent._scope
        held = list(runtime.held.get(self.id, ()))
        params["options"] = scope.wire
        result = await Run(runtime, method, params, held[-1] if held else scope).finish(listener)
        # After `resolve`, prompts that were queued behind the parked run may still need theirs.
        idle = method == "session/wait" or (method == "session/resolve" and len(held) == 1)
        if idle and result.stop_reason != "parked":
            runtime.release(self.id, held)
        return result
