# Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.
"""`AsyncAgent` and `AsyncSession`."""

from __future__ import annotations

from _weakref import ref

from ._async_stream import AsyncStream, AsyncSubscription, Request, Run
from ._asyncio import AsyncConnection as Connection
from ._runtime import Runtime, prompt_params, unwrap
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
    from .options import AgentOptions, CallOptions, McpServerDict, Path, Prompt


class AsyncAgent:
    """Options, and one runtime process that starts on first use. Share it between tasks."""

    def __init__(self, **options: Unpack[AgentOptions]) -> None:
        self._configure(options, None)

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
        *,
        session: AsyncSession | str | None = None,
        strategy: t.Strategy | None = None,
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
        *,
        session: AsyncSession | str | None = None,
        strategy: t.Strategy | None = None,
        idempotency_key: str | None = None,
        on_notification: OnNotification | None = None,
        **overrides: Unpack[CallOptions],
    ) -> AsyncStream:
        """Like `run`, but gives the events as they happen. Leaving the loop interrupts the run."""
        return AsyncStream(self._run(session, prompt, strategy, idempotency_key, overrides), on_notification)

    async def session(self, id: str | None = None, *, create: bool | None = None) -> AsyncSession:
        """A new session, or the stored one with this id. With `create`, that one is made if it does not exist."""
        params = {"session_id": id, "create": create, "options": self._scope.wire}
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

    async def models(self) -> list[t.ModelInfo]:
        """The model catalogue."""
        return (await self.client.model_list()).models

    async def login_providers(self) -> list[t.LoginProvider]:
        """The ways to log in."""
        return (await self.client.login_providers()).providers

    async def login_challenge(self, provider: str) -> t.LoginChallenge:
        """Starts a login. Send the user to its `auth_url`, then call `complete_login`."""
        return await self.client.login_challenge(provider=provider)

    async def complete_login(self, challenge: t.LoginChallenge | str, value: str = "") -> t.LoginResult:
        """Finishes a login with what the user pasted or, with no value, by waiting for the browser."""
        return await self.client.login_complete(challenge_id=_id(challenge), value=value)

    async def logout(self, provider: str) -> t.LoginResult:
        """Revokes and removes a stored credential."""
        return await self.client.login_logout(provider=provider)

    async def persist_mcp_server(self, name: str, server: t.McpServer | McpServerDict) -> str:
        """Saves an MCP server in the config file without connecting, and gives that file's path."""
        return (await self.client.mcp_persist(name=name, server=server)).path

    async def close(self) -> None:
        """Interrupts every run and ends the runtime. Stored sessions stay."""
        if connection := self._runtime.close():
            await connection.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    def _connect(self) -> Connection:
        connection: Connection = self._runtime.connect()
        return connection

    async def _request(self, method: str, params: dict[str, Any]) -> Any:
        return unwrap(await Request(self._connect(), method, params).response())

    def _prompt(
        self, session: Any, prompt: Prompt, strategy: str | None, key: str | None, overrides: Mapping[str, Any]
    ) -> tuple[dict[str, Any], Scope]:
        scope = Scope(overrides, self._scope) if overrides else self._scope
        params = {
            "session_id": session and _id(session),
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


class AsyncSession:
    """One conversation. Get it from `AsyncAgent.session`."""

    def __init__(self, agent: AsyncAgent, info: SessionInfo) -> None:
        self._agent = agent
        self.info = info
        """Its row in the catalogue, when it was opened or last updated from here."""
        self.id = info.id
        self.path = info.path
        """Its log file, in the file store."""

    def __repr__(self) -> str:
        return f"<session {self.id}>"

    async def run(
        self,
        prompt: Prompt,
        *,
        strategy: t.Strategy | None = None,
        idempotency_key: str | None = None,
        on_notification: OnNotification | None = None,
        **overrides: Unpack[CallOptions],
    ) -> t.RunResult:
        """Runs a prompt to its end. See `AsyncAgent.run`."""
        return await self._agent._run(self, prompt, strategy, idempotency_key, overrides).finish(on_notification)

    def stream(
        self,
        prompt: Prompt,
        *,
        strategy: t.Strategy | None = None,
        idempotency_key: str | None = None,
        on_notification: OnNotification | None = None,
        **overrides: Unpack[CallOptions],
    ) -> AsyncStream:
        """Like `run`, but gives the events as they happen. Leaving the loop interrupts the run."""
        return AsyncStream(self._agent._run(self, prompt, strategy, idempotency_key, overrides), on_notification)

    async def submit(
        self,
        prompt: Prompt,
        *,
        strategy: t.Strategy | None = None,
        idempotency_key: str | None = None,
        **overrides: Unpack[CallOptions],
    ) -> t.Receipt:
        """Returns as soon as the prompt is stored. Callbacks given here are kept until `wait` or `close`."""
        return await self._agent._submit(self, prompt, strategy, idempotency_key, overrides)

    async def steer(self, prompt: Prompt) -> t.Receipt:
        """Adds a prompt to the active run, at its next tool boundary."""
        return await self.submit(prompt, strategy="steer")

    async def interrupt(self) -> bool:
        """Ends the active run as `interrupted`, and says whether there was one."""
        return (await self._agent.client.session_interrupt(session_id=self.id)).interrupted

    async def wait(self, *, on_notification: OnNotification | None = None) -> t.RunResult:
        """Waits until the session is idle, and gives the result of that interval."""
        return await self._resume("session/wait", {}, on_notification)

    def subscribe(self, *, after: int | None = None) -> AsyncSubscription:
        """The session's events from now on, or starting with the stored ones after this `seq`."""
        params = {"session_id": self.id, "options": self._agent._scope.wire, "after": after}
        return AsyncSubscription(self._agent._connect(), params)

    async def messages(self) -> list[t.Message]:
        """The messages on the active path, oldest first."""
        return (await self._agent.client.session_messages(session_id=self.id)).messages

    async def tree(self) -> list[t.TreeNode]:
        """Every message, on all branches."""
        return (await self._agent.client.session_tree(session_id=self.id)).nodes

    async def fork(
        self, at: t.Message | str | None = None, *, before: bool | None = None, id: str | None = None
    ) -> AsyncSession:
        """Copies the conversation into a new session: all of it, or up to a message, or to just `before` it."""
        last = None if at is None else _id(at)
        info = await self._agent.client.session_fork(session_id=self.id, at=last, before=before, new_id=id)
        return AsyncSession(self._agent, info)

    async def rollback(
        self, to: t.Message | str, *, files: bool | None = None, before: bool | None = None
    ) -> list[str]:
        """Goes back to a message, or to just `before` it. With `files` the workspace does too; gives what changed."""
        client = self._agent.client
        return (await client.session_rollback(session_id=self.id, to=_id(to), files=files, before=before)).files

    async def compact(self, instructions: str | None = None) -> t.SessionCompactResult:
        """Has the model summarise the history now."""
        return await self._agent.client.session_compact(session_id=self.id, instructions=instructions)

    async def set_model(self, model: str | None = None, *, provider: str | None = None) -> None:
        """Changes the model from the next request on."""
        await self._agent.client.session_set(session_id=self.id, model=model, provider=provider)

    async def set_permission_mode(self, mode: t.PermissionMode) -> None:
        """Changes the mode from the next tool call on."""
        await self._agent.client.session_set(session_id=self.id, permission_mode=mode)

    async def update(self, *, title: str | None = None, metadata: Mapping[str, Any] | None = None) -> None:
        """Changes how the catalogue lists the session."""
        self.info = await self._agent.client.session_update(session_id=self.id, title=title, metadata=metadata)

    async def usage(self) -> t.SessionUsage:
        """What the session has used, with its subagents and summaries."""
        return await self._agent.client.session_usage(session_id=self.id)

    async def export(self, format: t.ExportFormat = "markdown") -> str:
        """The whole session as a document."""
        return (await self._agent.client.session_export(session_id=self.id, format=format)).text

    async def add_mcp_server(
        self, name: str, server: t.McpServer | McpServerDict, *, persist: bool | None = None
    ) -> t.McpStatus:
        """Connects an MCP server now and, unless `persist` is false, saves it in the config file."""
        return await self._agent.client.mcp_add(session_id=self.id, name=name, server=server, persist=persist)

    async def mcp_status(self) -> list[t.McpStatus]:
        """Connects to the session's MCP servers and reports on each."""
        return (await self._agent.client.mcp_status(session_id=self.id)).servers

    async def propose_plan(self, prompt: str | None = None, *, expires_in: float | None = None) -> str:
        """In `plan` mode, puts the last reply, or the reply to `prompt`, forward as the plan, and gives its id."""
        result = await self._agent.client.plan_propose(session_id=self.id, prompt=prompt, expires_in=expires_in)
        return result.plan_id

    async def get_plan(self, plan_id: str) -> str:
        """A plan's text. Only a plan that was fetched can be approved."""
        return (await self._agent.client.plan_get(session_id=self.id, plan_id=plan_id)).text

    async def approve_plan(
        self,
        plan_id: str,
        *,
        permission_mode: t.PermissionMode | None = None,
        on_notification: OnNotification | None = None,
    ) -> t.RunResult:
        """Leaves `plan` mode and carries the plan out."""
        scope = self._agent._scope
        params = {"session_id": self.id, "options": scope.wire, "plan_id": plan_id, "permission_mode": permission_mode}
        return await Run(self._agent._runtime, "plan/approve", params, scope).finish(on_notification)

    async def pending(self) -> list[t.PermissionRequest]:
        """The parked calls."""
        return (await self._agent.client.session_pending(session_id=self.id)).requests

    async def resolve(
        self,
        request: t.PermissionRequest | str,
        decision: t.Allow | t.Deny,
        *,
        on_notification: OnNotification | None = None,
    ) -> t.RunResult:
        """Answers a parked call, and goes on with its run."""
        return await self._resume("session/resolve", {"id": _id(request), "decision": decision}, on_notification)

    async def close(self) -> None:
        """Interrupts the session's run and frees its memory. It stays stored."""
        if not self._agent._runtime.closed:
            await self._agent.client.session_close(session_id=self.id)
            self._agent._runtime.held.pop(self.id, None)

    async def delete(self) -> None:
        """Closes the session and deletes it, with its subagents' sessions and its snapshots."""
        await self._agent.client.session_delete(session_id=self.id)
        self._agent._runtime.held.pop(self.id, None)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def _resume(self, method: str, params: dict[str, Any], on_notification: OnNotification | None) -> t.RunResult:
        """Waits for runs that were begun earlier, whose callbacks and output type have been held since."""
        runtime, scope = self._agent._runtime, self._agent._scope
        held = list(runtime.held.get(self.id, ()))
        params = {"session_id": self.id, "options": scope.wire, **params}
        result = await Run(runtime, method, params, held[-1] if held else scope).finish(on_notification)
        # After `resolve`, prompts that were queued behind the parked run may still need theirs.
        if result.stop_reason != "parked" and (method == "session/wait" or len(held) == 1):
            runtime.release(self.id, held)
        return result


def _id(value: Any) -> str:
    identifier: str = getattr(value, "id", value)
    return identifier
