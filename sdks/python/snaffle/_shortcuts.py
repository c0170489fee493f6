# Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.
"""The members of `Agent` and `Session` that call one method each."""

from __future__ import annotations

from ._runtime import id_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from . import options as o
    from . import types as t
    from ._agent import Agent
    from ._client import Client
    from ._stream import OnNotification


class AgentShortcuts:
    if TYPE_CHECKING:

        @property
        def client(self) -> Client: ...

    def models(
        self,
    ) -> list[t.ModelInfo]:
        """The model catalogue.
        Result: Every known model.
        """
        result = self.client.model_list(
        )
        return result.models

    def login_providers(
        self,
    ) -> list[t.LoginProvider]:
        """The ways to log in.
        Result: All of them, usable or not.
        """
        result = self.client.login_providers(
        )
        return result.providers

    def login_challenge(
        self,
        provider: str,
    ) -> t.LoginChallenge:
        """Starts a login.

        - `provider`: The login's id.
        """
        return self.client.login_challenge(
            provider=provider,
        )

    def logout(
        self,
        provider: str,
    ) -> t.LoginResult:
        """Revokes and removes a stored credential.

        - `provider`: The login's id.
        """
        return self.client.login_logout(
            provider=provider,
        )

    def persist_mcp_server(
        self,
        name: str,
        server: t.McpServer | o.McpServerDict,
    ) -> str:
        """Saves a server in the config file, without connecting.
        Result: The file.

        - `name`: The server's name.
        - `server`: How to reach it.
        """
        result = self.client.mcp_persist(
            name=name,
            server=server,
        )
        return result.path


class SessionShortcuts:
    if TYPE_CHECKING:
        id: str
        _agent: Agent

        def _resume(self, method: str, listener: OnNotification | None, **params: Any) -> t.RunResult: ...

    def wait(
        self,
        *,
        on_notification: OnNotification | None = None,
    ) -> t.RunResult:
        """Runs whatever a crash left unfinished, waits until the session is idle, and gives the result of that
        interval, or of the last one if it is idle already.
        """
        return self._resume(
            "session/wait",
            on_notification,
            session_id=self.id,
        )

    def interrupt(
        self,
    ) -> bool:
        """Ends the active run as `interrupted`, and answers when it has ended. Queued prompts still run.
        Result: Whether a run was active.
        """
        result = self._agent.client.session_interrupt(
            session_id=self.id,
        )
        return result.interrupted

    def messages(
        self,
    ) -> list[t.Message]:
        """The messages on the active path, those that a summary stands in for included.
        Result: Oldest first.
        """
        result = self._agent.client.session_messages(
            session_id=self.id,
        )
        return result.messages

    def tree(
        self,
    ) -> list[t.TreeNode]:
        """Every message of the session, on all branches.
        Result: Oldest first.
        """
        result = self._agent.client.session_tree(
            session_id=self.id,
        )
        return result.nodes

    def rollback(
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
        result = self._agent.client.session_rollback(
            session_id=self.id,
            to=id_of(to),
            before=before,
            files=files,
        )
        return result.files

    def compact(
        self,
        instructions: str | None = None,
    ) -> t.SessionCompactResult:
        """Has the model summarise the history now.

        - `instructions`: What the summary should keep.
        """
        return self._agent.client.session_compact(
            session_id=self.id,
            instructions=instructions,
        )

    def set_model(
        self,
        model: str | None = None,
        *,
        provider: str | None = None,
    ) -> None:
        """Changes the model, from the next request on.

        - `model`: The new model.
        - `provider`: Its route.
        """
        self._agent.client.session_set(
            session_id=self.id,
            model=model,
            provider=provider,
        )

    def set_permission_mode(
        self,
        permission_mode: t.PermissionMode | None = None,
    ) -> None:
        """Changes what runs without approval, from the next call on.

        - `permission_mode`: The new mode.
        """
        self._agent.client.session_set(
            session_id=self.id,
            permission_mode=permission_mode,
        )

    def update(
        self,
        *,
        title: str | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> t.SessionInfo:
        """Changes how the catalogue lists the session.

        - `title`: Its title.
        - `metadata`: Its metadata, whole.
        """
        return self._agent.client.session_update(
            session_id=self.id,
            title=title,
            metadata=metadata,
        )

    def usage(
        self,
    ) -> t.SessionUsage:
        """What the session has used."""
        return self._agent.client.session_usage(
            session_id=self.id,
        )

    def checkout(
        self,
        folder: str,
    ) -> list[str]:
        """Writes the files of a session in a cluster, as of its last stored result, into a folder.
        Result: The files that were too large to be kept, and so are missing.

        - `folder`: Where to write. It must be empty or absent.
        """
        result = self._agent.client.session_checkout(
            session_id=self.id,
            folder=folder,
        )
        return result.too_large

    def pending(
        self,
    ) -> list[t.PermissionRequest]:
        """The parked calls.
        Result: Those that wait for `resolve`.
        """
        result = self._agent.client.session_pending(
            session_id=self.id,
        )
        return result.requests

    def resolve(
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
        return self._resume(
            "session/resolve",
            on_notification,
            session_id=self.id,
            id=id_of(id),
            decision=decision,
        )

    def delete(
        self,
    ) -> None:
        """Closes the session and deletes it, with its subagents' sessions and its snapshots."""
        self._agent.client.session_delete(
            session_id=self.id,
        )

    def propose_plan(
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
        result = self._agent.client.plan_propose(
            session_id=self.id,
            prompt=prompt,
            expires_in=expires_in,
        )
        return result.plan_id

    def get_plan(
        self,
        plan_id: str,
    ) -> str:
        """Gives a plan's text, and notes that it was fetched.
        Result: Its text.

        - `plan_id`: The plan.
        """
        result = self._agent.client.plan_get(
            session_id=self.id,
            plan_id=plan_id,
        )
        return result.text

    def approve_plan(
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
        return self._resume(
            "plan/approve",
            on_notification,
            session_id=self.id,
            plan_id=plan_id,
            permission_mode=permission_mode,
        )

    def add_mcp_server(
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
        return self._agent.client.mcp_add(
            session_id=self.id,
            name=name,
            server=server,
            persist=persist,
        )

    def mcp_status(
        self,
    ) -> list[t.McpStatus]:
        """Connects to the session's servers and reports on each.
        Result: One for each server.
        """
        result = self._agent.client.mcp_status(
            session_id=self.id,
        )
        return result.servers
