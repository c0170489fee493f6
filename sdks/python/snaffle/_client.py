# Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.
"""Every method of the protocol, as it is on the wire."""

from __future__ import annotations

from . import types as t

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from . import options as o
    from ._agent import Agent


class Client:
    """The low-level API. Where a method takes `options`, the default is the agent's."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent

    def initialize(
        self,
        *,
        protocol_version: int,
        client: str | None = None,
        capabilities: Sequence[str] | None = None,
    ) -> t.InitializeResult:
        """Agrees on a version and capabilities. A client need not wait for the answer before its next request.

        - `protocol_version`: The newest version that the client speaks.
        - `client`: The client's name and version.
        - `capabilities`: The methods that the client answers.

        Raises InvalidRequest.
        """
        params: dict[str, Any] = {
            "protocol_version": protocol_version,
            "client": client,
            "capabilities": capabilities,
        }
        return t.InitializeResult._adopt(self._agent._request("initialize", params))

    def request_cancel(
        self,
        *,
        id: int,
    ) -> None:
        """Asks the other side to give up a request, which still gets a response. Cancelling `session/run`,
        `session/resolve` or `plan/approve` interrupts that run; cancelling `session/wait` only stops waiting.

        - `id`: The request's id.
        """
        params: dict[str, Any] = {
            "id": id,
        }
        self._agent._connect().notify("request/cancel", params)

    def session_open(
        self,
        *,
        session_id: str | None = None,
        create: bool | None = None,
        options: t.Options | Mapping[str, Any] | None = None,
    ) -> t.SessionInfo:
        """Opens a stored session, or makes a new one when no id is given.

        - `session_id`: Its id: up to 128 letters, digits, `-`, `_` and `.`.
        - `create`: Make it if it does not exist.
        - `options`: The agent's options.

        Raises SessionNotFound, StoreError, ConfigError.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "create": create,
            "options": self._agent._scope.wire if options is None else options,
        }
        return t.SessionInfo._adopt(self._agent._request("session/open", params))

    def session_run(
        self,
        *,
        session_id: str | None = None,
        options: t.Options | Mapping[str, Any] | None = None,
        prompt: str | None = None,
        content: Sequence[t.Block] | None = None,
        overrides: t.Options | Mapping[str, Any] | None = None,
        strategy: t.Strategy | None = None,
        idempotency_key: str | None = None,
        subscription: int | None = None,
    ) -> t.RunResult:
        """Stores a prompt, and answers once its run and that run's subagents have ended.

        - `session_id`: The session. Default: a new one.
        - `options`: The agent's options.
        - `prompt`: The prompt as a plain string, in which a `/command` expands.
        - `content`: The prompt as text, images and files, in place of `prompt`.
        - `overrides`: Options for this run alone.
        - `strategy`: What to do if a run is active. Default: `enqueue`.
        - `idempotency_key`: Repeating a key stores nothing and gives the first result.
        - `subscription`: An id of the client's choice, under which events are delivered until the response.

        Raises SessionNotFound, StoreError, ConfigError, SessionBusy.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
            "prompt": prompt,
            "content": content,
            "overrides": overrides,
            "strategy": strategy,
            "idempotency_key": idempotency_key,
            "subscription": subscription,
        }
        return t.RunResult._adopt(self._agent._request("session/run", params))

    def session_submit(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
        prompt: str | None = None,
        content: Sequence[t.Block] | None = None,
        overrides: t.Options | Mapping[str, Any] | None = None,
        strategy: t.Strategy | None = None,
        idempotency_key: str | None = None,
    ) -> t.Receipt:
        """Stores a prompt and answers at once.

        - `session_id`: The session.
        - `options`: The agent's options.
        - `prompt`: The prompt as a plain string, in which a `/command` expands.
        - `content`: The prompt as text, images and files, in place of `prompt`.
        - `overrides`: Options for this run alone.
        - `strategy`: What to do if a run is active. Default: `enqueue`.
        - `idempotency_key`: Repeating a key stores nothing and gives the first result.

        Raises SessionNotFound, StoreError, ConfigError, SessionBusy.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
            "prompt": prompt,
            "content": content,
            "overrides": overrides,
            "strategy": strategy,
            "idempotency_key": idempotency_key,
        }
        return t.Receipt._adopt(self._agent._request("session/submit", params))

    def session_wait(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
        subscription: int | None = None,
    ) -> t.RunResult:
        """Runs whatever a crash left unfinished, waits until the session is idle, and gives the result of that
        interval, or of the last one if it is idle already.

        - `session_id`: The session.
        - `options`: The agent's options.
        - `subscription`: An id of the client's choice, under which events are delivered until the response.

        Raises SessionNotFound, StoreError, ConfigError, SessionBusy.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
            "subscription": subscription,
        }
        return t.RunResult._adopt(self._agent._request("session/wait", params))

    def session_interrupt(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
    ) -> t.SessionInterruptResult:
        """Ends the active run as `interrupted`, and answers when it has ended. Queued prompts still run.

        - `session_id`: The session.
        - `options`: The agent's options.

        Raises SessionNotFound, StoreError, ConfigError, SessionBusy.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
        }
        return t.SessionInterruptResult._adopt(self._agent._request("session/interrupt", params))

    def session_subscribe(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
        subscription: int,
        after: int | None = None,
    ) -> t.SessionSubscribeResult:
        """Delivers a session's events, from any process, until `event/unsubscribe`. Answers once it is attached.

        - `session_id`: The session.
        - `options`: The agent's options.
        - `subscription`: An id of the client's choice.
        - `after`: Start with the stored events after this `seq`. Default: from now.

        Raises SessionNotFound, StoreError, ConfigError.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
            "subscription": subscription,
            "after": after,
        }
        return t.SessionSubscribeResult._adopt(self._agent._request("session/subscribe", params))

    def session_messages(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
    ) -> t.SessionMessagesResult:
        """The messages on the active path, those that a summary stands in for included.

        - `session_id`: The session.
        - `options`: The agent's options.

        Raises SessionNotFound, StoreError, ConfigError.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
        }
        return t.SessionMessagesResult._adopt(self._agent._request("session/messages", params))

    def session_tree(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
    ) -> t.SessionTreeResult:
        """Every message of the session, on all branches.

        - `session_id`: The session.
        - `options`: The agent's options.

        Raises SessionNotFound, StoreError, ConfigError.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
        }
        return t.SessionTreeResult._adopt(self._agent._request("session/tree", params))

    def session_fork(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
        at: str | None = None,
        before: bool | None = None,
        new_id: str | None = None,
    ) -> t.SessionInfo:
        """Copies the conversation into a new session.

        - `session_id`: The session.
        - `options`: The agent's options.
        - `at`: The id of the last message to copy. Default: all of the active path.
        - `before`: Leave that message out.
        - `new_id`: The new session's id. Default: a new one.

        Raises SessionNotFound, StoreError, ConfigError, InvalidRequest.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
            "at": at,
            "before": before,
            "new_id": new_id,
        }
        return t.SessionInfo._adopt(self._agent._request("session/fork", params))

    def session_rollback(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
        to: str,
        before: bool | None = None,
        files: bool | None = None,
    ) -> t.SessionRollbackResult:
        """Makes an earlier message, on any branch, the last one. Nothing is deleted, so a rollback can be rolled back.

        - `session_id`: The session.
        - `options`: The agent's options.
        - `to`: The message's id.
        - `before`: Go to just before that message.
        - `files`: Also put the workspace back as it was then.

        Raises SessionNotFound, StoreError, ConfigError, SessionBusy, InvalidRequest, RollbackRefused.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
            "to": to,
            "before": before,
            "files": files,
        }
        return t.SessionRollbackResult._adopt(self._agent._request("session/rollback", params))

    def session_compact(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
        instructions: str | None = None,
    ) -> t.SessionCompactResult:
        """Has the model summarise the history now.

        - `session_id`: The session.
        - `options`: The agent's options.
        - `instructions`: What the summary should keep.

        Raises SessionNotFound, StoreError, ConfigError, SessionBusy, ProviderError, HookDenied, InvalidRequest.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
            "instructions": instructions,
        }
        return t.SessionCompactResult._adopt(self._agent._request("session/compact", params))

    def session_set(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
        model: str | None = None,
        provider: str | None = None,
        permission_mode: t.PermissionMode | None = None,
    ) -> t.Empty:
        """Changes the session from its next model request or call on.

        - `session_id`: The session.
        - `options`: The agent's options.
        - `model`: The new model.
        - `provider`: Its route.
        - `permission_mode`: The new mode.

        Raises SessionNotFound, StoreError, ConfigError, SessionBusy.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
            "model": model,
            "provider": provider,
            "permission_mode": permission_mode,
        }
        return t.Empty._adopt(self._agent._request("session/set", params))

    def session_update(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
        title: str | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> t.SessionInfo:
        """Changes how the catalogue lists the session.

        - `session_id`: The session.
        - `options`: The agent's options.
        - `title`: Its title.
        - `metadata`: Its metadata, whole.

        Raises SessionNotFound, StoreError, ConfigError.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
            "title": title,
            "metadata": metadata,
        }
        return t.SessionInfo._adopt(self._agent._request("session/update", params))

    def session_usage(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
    ) -> t.SessionUsage:
        """What the session has used.

        - `session_id`: The session.
        - `options`: The agent's options.

        Raises SessionNotFound, StoreError, ConfigError.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
        }
        return t.SessionUsage._adopt(self._agent._request("session/usage", params))

    def session_export(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
        format: t.ExportFormat,
    ) -> t.SessionExportResult:
        """Renders the whole session.

        - `session_id`: The session.
        - `options`: The agent's options.
        - `format`: The format.

        Raises SessionNotFound, StoreError, ConfigError.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
            "format": format,
        }
        return t.SessionExportResult._adopt(self._agent._request("session/export", params))

    def session_checkout(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
        folder: str,
    ) -> t.SessionCheckoutResult:
        """Writes the files of a session in a cluster, as of its last stored result, into a folder.

        - `session_id`: The session.
        - `options`: The agent's options.
        - `folder`: Where to write. It must be empty or absent.

        Raises SessionNotFound, StoreError, ConfigError.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
            "folder": folder,
        }
        return t.SessionCheckoutResult._adopt(self._agent._request("session/checkout", params))

    def session_pending(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
    ) -> t.SessionPendingResult:
        """The parked calls.

        - `session_id`: The session.
        - `options`: The agent's options.

        Raises SessionNotFound, StoreError, ConfigError.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
        }
        return t.SessionPendingResult._adopt(self._agent._request("session/pending", params))

    def session_resolve(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
        id: str,
        decision: t.Decision,
        subscription: int | None = None,
    ) -> t.RunResult:
        """Answers a parked call, goes on with its run, and gives that run's result. Only the first answer counts; a
        repeat gives the same result.

        - `session_id`: The session.
        - `options`: The agent's options.
        - `id`: The request's id.
        - `decision`: `Allow` or `Deny`.
        - `subscription`: An id of the client's choice, under which events are delivered until the response.

        Raises SessionNotFound, StoreError, ConfigError, SessionBusy, InvalidRequest.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
            "id": id,
            "decision": decision,
            "subscription": subscription,
        }
        return t.RunResult._adopt(self._agent._request("session/resolve", params))

    def session_list(
        self,
        *,
        options: t.Options | Mapping[str, Any] | None = None,
        cwd: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> t.SessionPage:
        """Lists sessions, the most recently changed first, without subagents'.

        - `options`: The agent's options.
        - `cwd`: Only those of this workspace.
        - `metadata`: Only those with these values.
        - `limit`: The page's size, up to 1,000. Default: 100.
        - `cursor`: The `next_cursor` of the page before.

        Raises StoreError, ConfigError, InvalidRequest.
        """
        params: dict[str, Any] = {
            "options": self._agent._scope.wire if options is None else options,
            "cwd": cwd,
            "metadata": metadata,
            "limit": limit,
            "cursor": cursor,
        }
        return t.SessionPage._adopt(self._agent._request("session/list", params))

    def session_close(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
    ) -> t.Empty:
        """Interrupts the session's run, ends its background commands and subscriptions, and frees its memory. It stays
        stored.

        - `session_id`: The session.
        - `options`: The agent's options.

        Raises ConfigError.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
        }
        return t.Empty._adopt(self._agent._request("session/close", params))

    def session_delete(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
    ) -> t.Empty:
        """Closes the session and deletes it, with its subagents' sessions and its snapshots.

        - `session_id`: The session.
        - `options`: The agent's options.

        Raises SessionNotFound, StoreError, ConfigError, SessionBusy.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
        }
        return t.Empty._adopt(self._agent._request("session/delete", params))

    def plan_propose(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
        prompt: str | None = None,
        expires_in: float | None = None,
    ) -> t.PlanProposeResult:
        """In `plan` mode, puts the model's last reply forward as the plan.

        - `session_id`: The session.
        - `options`: The agent's options.
        - `prompt`: Run this prompt first.
        - `expires_in`: How long the plan can be approved. Default: 24 hours. In seconds.

        Raises SessionNotFound, StoreError, ConfigError, SessionBusy, PlanRefused, ProviderError.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
            "prompt": prompt,
            "expires_in": expires_in,
        }
        return t.PlanProposeResult._adopt(self._agent._request("plan/propose", params))

    def plan_get(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
        plan_id: str,
    ) -> t.PlanGetResult:
        """Gives a plan's text, and notes that it was fetched.

        - `session_id`: The session.
        - `options`: The agent's options.
        - `plan_id`: The plan.

        Raises SessionNotFound, StoreError, ConfigError, SessionBusy, PlanRefused.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
            "plan_id": plan_id,
        }
        return t.PlanGetResult._adopt(self._agent._request("plan/get", params))

    def plan_approve(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
        plan_id: str,
        permission_mode: t.PermissionMode | None = None,
        subscription: int | None = None,
    ) -> t.RunResult:
        """Leaves `plan` mode and carries the plan out.

        - `session_id`: The session.
        - `options`: The agent's options.
        - `plan_id`: The plan.
        - `permission_mode`: The mode to go on in. Default: `auto`.
        - `subscription`: An id of the client's choice, under which events are delivered until the response.

        Raises SessionNotFound, StoreError, ConfigError, SessionBusy, PlanRefused.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
            "plan_id": plan_id,
            "permission_mode": permission_mode,
            "subscription": subscription,
        }
        return t.RunResult._adopt(self._agent._request("plan/approve", params))

    def model_list(
        self,
        *,
        options: t.Options | Mapping[str, Any] | None = None,
    ) -> t.ModelListResult:
        """The model catalogue.

        - `options`: The agent's options.

        Raises ConfigError.
        """
        params: dict[str, Any] = {
            "options": self._agent._scope.wire if options is None else options,
        }
        return t.ModelListResult._adopt(self._agent._request("model/list", params))

    def login_providers(
        self,
        *,
        options: t.Options | Mapping[str, Any] | None = None,
    ) -> t.LoginProvidersResult:
        """The ways to log in.

        - `options`: The agent's options.

        Raises ConfigError.
        """
        params: dict[str, Any] = {
            "options": self._agent._scope.wire if options is None else options,
        }
        return t.LoginProvidersResult._adopt(self._agent._request("login/providers", params))

    def login_challenge(
        self,
        *,
        options: t.Options | Mapping[str, Any] | None = None,
        provider: str,
    ) -> t.LoginChallenge:
        """Starts a login.

        - `options`: The agent's options.
        - `provider`: The login's id.

        Raises LoginError, ConfigError.
        """
        params: dict[str, Any] = {
            "options": self._agent._scope.wire if options is None else options,
            "provider": provider,
        }
        return t.LoginChallenge._adopt(self._agent._request("login/challenge", params))

    def login_complete(
        self,
        *,
        options: t.Options | Mapping[str, Any] | None = None,
        challenge_id: str,
        value: str,
    ) -> t.LoginResult:
        """Finishes a login and stores its credential.

        - `options`: The agent's options.
        - `challenge_id`: The challenge's `id`.
        - `value`: The key, the code or the address that the browser ended on; empty to wait for the browser.

        Raises LoginError, ConfigError.
        """
        params: dict[str, Any] = {
            "options": self._agent._scope.wire if options is None else options,
            "challenge_id": challenge_id,
            "value": value,
        }
        return t.LoginResult._adopt(self._agent._request("login/complete", params))

    def login_logout(
        self,
        *,
        options: t.Options | Mapping[str, Any] | None = None,
        provider: str,
    ) -> t.LoginResult:
        """Revokes and removes a stored credential.

        - `options`: The agent's options.
        - `provider`: The login's id.

        Raises LoginError, ConfigError.
        """
        params: dict[str, Any] = {
            "options": self._agent._scope.wire if options is None else options,
            "provider": provider,
        }
        return t.LoginResult._adopt(self._agent._request("login/logout", params))

    def mcp_add(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
        name: str,
        server: t.McpServer | o.McpServerDict,
        persist: bool | None = None,
    ) -> t.McpStatus:
        """Connects a server to the session now, and saves it in the config file.

        - `session_id`: The session.
        - `options`: The agent's options.
        - `name`: The server's name.
        - `server`: How to reach it.
        - `persist`: Whether to save it. Default: true.

        Raises SessionNotFound, StoreError, ConfigError.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
            "name": name,
            "server": server,
            "persist": persist,
        }
        return t.McpStatus._adopt(self._agent._request("mcp/add", params))

    def mcp_persist(
        self,
        *,
        options: t.Options | Mapping[str, Any] | None = None,
        name: str,
        server: t.McpServer | o.McpServerDict,
    ) -> t.McpPersistResult:
        """Saves a server in the config file, without connecting.

        - `options`: The agent's options.
        - `name`: The server's name.
        - `server`: How to reach it.

        Raises ConfigError.
        """
        params: dict[str, Any] = {
            "options": self._agent._scope.wire if options is None else options,
            "name": name,
            "server": server,
        }
        return t.McpPersistResult._adopt(self._agent._request("mcp/persist", params))

    def mcp_status(
        self,
        *,
        session_id: str,
        options: t.Options | Mapping[str, Any] | None = None,
    ) -> t.McpStatusResult:
        """Connects to the session's servers and reports on each.

        - `session_id`: The session.
        - `options`: The agent's options.

        Raises SessionNotFound, StoreError, ConfigError.
        """
        params: dict[str, Any] = {
            "session_id": session_id,
            "options": self._agent._scope.wire if options is None else options,
        }
        return t.McpStatusResult._adopt(self._agent._request("mcp/status", params))

    def store_check(
        self,
        *,
        options: t.Options | Mapping[str, Any] | None = None,
    ) -> t.StoreCheckResult:
        """Runs the store contract against the store in `options`.

        - `options`: The agent's options.

        Raises ConfigError.
        """
        params: dict[str, Any] = {
            "options": self._agent._scope.wire if options is None else options,
        }
        return t.StoreCheckResult._adopt(self._agent._request("store/check", params))

    def event_ack(
        self,
        *,
        subscription: int,
    ) -> None:
        """Acknowledges one batch that asked for it.

        - `subscription`: The subscription.
        """
        params: dict[str, Any] = {
            "subscription": subscription,
        }
        self._agent._connect().notify("event/ack", params)

    def event_unsubscribe(
        self,
        *,
        subscription: int,
    ) -> None:
        """Ends a subscription. It never interrupts a run.

        - `subscription`: The subscription.
        """
        params: dict[str, Any] = {
            "subscription": subscription,
        }
        self._agent._connect().notify("event/unsubscribe", params)
