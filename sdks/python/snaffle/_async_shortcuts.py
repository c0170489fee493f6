# Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.
"""The members of `AsyncAgent` and `AsyncSession` that call one method each."""

from __future__ import annotations

from ._runtime import id_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from . import options as o
    from . import types as t
    from ._async_agent import AsyncAgent
    from ._async_client import AsyncClient
    from ._async_stream import OnNotification


class AgentShortcuts:
    if TYPE_CHECKING:

        @property
        def client(self) -> AsyncClient: ...

    async def models(
        self,
    ) -> list[t.ModelInfo]:
        """The model catalogue.
        Result: Every known model.
        """
        result = await self.client.model_list(
        )
        return result.models

    async def login_providers(
        self,
    ) -> list[t.LoginProvider]:
        """The ways to log in.
        Result: All of them, usable or not.
        """
        result = await self.client.login_providers(
        )
        return result.providers

    async def login_challenge(
        self,
        provider: str,
    ) -> t.LoginChallenge:
        """Starts a login.

        - `provider`: The login's id.
        """
        return await self.client.login_challenge(
            provider=provider,
        )

    async def logout(
        self,
        provider: str,
    ) -> t.LoginResult:
        """Revokes and removes a stored credential.

        - `provider`: The login's id.
        """
        return await self.client.login_logout(
            provider=provider,
        )

    async def persist_mcp_server(
        self,
        name: str,
        server: t.McpServer | o.McpServerDict,
    ) -> str:
        """Saves a server in the config file, without connecting.
        Result: The file.

        - `name`: The server's name.
        - `server`: How to reach it.
        """
        result = await self.client.mcp_persist(
            name=name,
            server=server,
        )
        return result.path


class SessionShortcuts:
    if TYPE_CHECKING:
        id: str
        _agent: AsyncAgent

        async def _resume(self, method: str, listener: OnNotification | None, **params: Any) -> t.RunResult: ...

    async def wait(
        self,
        *,
        on_notification: OnNotification | None = None,
    ) -> t.RunResult:
        """Runs whatever a crash left unfinished, waits until the session is idle, and gives the result of that
        interval, or of the last one if it is idle already.
        """
        return await self._resume(
            "session/wait",
            on_notification,
            session_id=self.id,
        )

    async def interrupt(
        self,
    ) -> bool:
        """Ends the active run as `interrupted`, and answers when it has ended. Queued prompts still run.
        Result: Whether a run was active.
        """
        result = await self._agent.client.session_interrupt(
            session_id=self.id,
        )
        return result.interrupted

    async def messages(
        self,
    ) -> list[t.Message]:
        """The messages on the active path, those that a summary stands in for included.
        Result: Oldest first.
        """
        result = await self._agent.client.session_messages(
            session_id=self.id,
        )
        return result.messages

    async def tree(
        self,
    ) -> list[t.TreeNode]:
        """Every message of the session, on all branches.
        Result: Oldest first.
        """
        result = await self._agent.client.session_tree(
            session_id=self.id,
        )
        return result.nodes

    async def rollback(
        self,
        to: str | t.Message | t.TreeNode | t.Receipt,
        *,
        before: bool | None = None,
        files: bool | None = None,
    ) -> list[str]:
        """Makes an earlier message, on any branch, the last one. Nothing is deleted, so a rollback can be rolled back.
        Result: The files that were changed or removed.

        - `to`: The message's id.
        - `before`: Go to just before that message.
        - `files`: Also put the workspace back as it was then.
        """
        result = await self._agent.client.session_rollback(
            session_id=self.id,
            to=id_of(to),
            before=before,
            files=files,
        )
        return result.files

    async def compact(
        self,
        instructions: str | None = None,
    ) -> t.SessionCompactResult:
        """Has the model summarise the history now.

        - `instructions`: What the summary should keep.
        """
        return await self._agent.client.session_compact(
            session_id=self.id,
            instructions=instructions,
        )

    async def set_model(
        self,
        model: str | None = None,
        *,
        provider: str | None = None,
    ) -> None:
        """Changes the model, from the next request on.

        - `model`: The new model.
        - `provider`: Its route.
        """
        await self._agent.client.session_set(
            session_id=self.id,
            model=model,
            provider=provider,
        )

    async def set_permission_mode(
        self,
        permission_mode: t.PermissionMode | None = None,
    ) -> None:
        """Changes what runs without approval, from the next call on.

        - `permission_mode`: The new mode.
        """
        await self._agent.client.session_set(
            session_id=self.id,
            permission_mode=permission_mode,
        )

    async def update(
        self,
        *,
        title: str | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> t.SessionInfo:
        """Changes how the catalogue lists the session.

        - `title`: Its title.
        - `metadata`: Its metadata, whole.
        """
        return await self._agent.client.session_update(
            session_id=self.id,
            title=title,
            metadata=metadata,
        )

    async def usage(
        self,
    ) -> t.SessionUsage:
        """What the session has used."""
        return await self._agent.client.session_usage(
            session_id=self.id,
        )

    async def checkout(
        self,
        folder: str,
    ) -> list[str]:
        """Writes the files of a session in a cluster, as of its last stored result, into a folder.
        Result: The files that were too large to be kept, and so are missing.

        - `folder`: Where to write. It must be empty or absent.
        """
        result = await self._agent.client.session_checkout(
            session_id=self.id,
            folder=folder,
        )
        return result.too_large

    async def pending(
        self,
    ) -> list[t.PermissionRequest]:
        """The parked calls.
        Result: Those that wait for `resolve`.
        """
        result = await self._agent.client.session_pending(
            session_id=self.id,
        )
        return result.requests

    async def resolve(
        self,
        id: str | t.PermissionRequest,
        decision: t.Decision,
        *,
        on_notification: OnNotification | None = None,
    ) -> t.RunResult:
        """Answers a parked call, goes on with its run, and gives that run's result. Only the first answer counts; a
        repeat gives the same result.

        - `id`: The request's id.
        - `decision`: `Allow` or `Deny`.
        """
        return await self._resume(
            "session/resolve",
            on_notification,
            session_id=self.id,
            id=id_of(id),
            decision=decision,
        )

    async def delete(
        self,
    ) -> None:
        """Closes the session and deletes it, with its subagents' sessions and its snapshots."""
        await self._agent.client.session_delete(
            session_id=self.id,
        )

    async def propose_plan(
        self,
        prompt: str | None = None,
        *,
        expires_in: float | None = None,
    ) -> str:
        """In `plan` mode, puts the model's last reply forward as the plan.
        Result: The plan's id.

        - `prompt`: Run this prompt first.
        - `expires_in`: How long the plan can be approved. Default: 24 hours. In seconds.
        """
        result = await self._agent.client.plan_propose(
            session_id=self.id,
            prompt=prompt,
            expires_in=expires_in,
        )
        return result.plan_id

    async def get_plan(
        self,
        plan_id: str,
    ) -> str:
        """Gives a plan's text, and notes that it was fetched.
        Result: Its text.

        - `plan_id`: The plan.
        """
        result = await self._agent.client.plan_get(
            session_id=self.id,
            plan_id=plan_id,
        )
        return result.text

    async def approve_plan(
        self,
        plan_id: str,
        *,
        permission_mode: t.PermissionMode | None = None,
        on_notification: OnNotification | None = None,
    ) -> t.RunResult:
        """Leaves `plan` mode and carries the plan out.

        - `plan_id`: The plan.
        - `permission_mode`: The mode to go on in. Default: `auto`.
        """
        return await self._resume(
            "plan/approve",
            on_notification,
            session_id=self.id,
            plan_id=plan_id,
            permission_mode=permission_mode,
        )

    async def add_mcp_server(
        self,
        name: str,
        server: t.McpServer | o.McpServerDict,
        *,
        persist: bool | None = None,
    ) -> t.McpStatus:
        """Connects a server to the session now, and saves it in the config file.

        - `name`: The server's name.
        - `server`: How to reach it.
        - `persist`: Whether to save it. Default: true.
        """
        return await self._agent.client.mcp_add(
            session_id=self.id,
            name=name,
            server=server,
            persist=persist,
        )

    async def mcp_status(
        self,
    ) -> list[t.McpStatus]:
        """Connects to the session's servers and reports on each.
        Result: One for each server.
        """
        result = await self._agent.client.mcp_status(
            session_id=self.id,
        )
        return result.servers
