"""Session stores: the interface, one in memory, and the session functions that work on any."""

import os
import time
from typing import Any, Protocol

from . import _sessions, _transcript
from ._shapes_by_hand import (
    SessionKey,
    SessionListSubkeysKey,
    SessionStoreEntry,
    SessionStoreListEntry,
    SessionSummaryEntry,
)
from ._transcript import ForkSessionResult, SDKSessionInfo, SessionMessage, page, project_key_for_directory


class SessionStore(Protocol):
    """Keeps a copy of transcripts elsewhere. Only `append` and `load` are needed."""

    async def append(self, key: SessionKey, entries: list[SessionStoreEntry]) -> None:
        """Adds lines, in order."""

    async def load(self, key: SessionKey) -> list[SessionStoreEntry] | None:
        """All the lines, or None for an unknown key."""

    async def list_sessions(self, project_key: str) -> list[SessionStoreListEntry]:
        """The project's sessions, without subagents."""
        raise NotImplementedError

    async def list_session_summaries(self, project_key: str) -> list[SessionSummaryEntry]:
        """What `fold_session_summary` gave for each of the project's sessions."""
        raise NotImplementedError

    async def delete(self, key: SessionKey) -> None:
        """Deletes a transcript. A session's takes its subagents' with it."""
        raise NotImplementedError

    async def list_subkeys(self, key: SessionListSubkeysKey) -> list[str]:
        """The `subpath` of each transcript under a session."""
        raise NotImplementedError


def implements(store: SessionStore, method: str) -> bool:
    found = getattr(store, method, None)
    return found is not None and getattr(found, "__func__", None) is not getattr(SessionStore, method)


def _place(key: SessionKey) -> tuple[str, str, str]:
    return key["project_key"], key["session_id"], key.get("subpath") or ""


class InMemorySessionStore(SessionStore):
    """A store for tests."""

    def __init__(self) -> None:
        self._lines: dict[tuple[str, str, str], list[SessionStoreEntry]] = {}
        self._summaries: dict[tuple[str, str, str], SessionSummaryEntry] = {}
        self._clock = 0

    async def append(self, key: SessionKey, entries: list[SessionStoreEntry]) -> None:
        self._lines.setdefault(place := _place(key), []).extend(entries)
        if not key.get("subpath"):
            # Two appends in one millisecond still have an order.
            self._clock = max(self._clock + 1, time.time_ns() // 10**6)
            self._summaries[place] = _transcript.fold_session_summary(self._summaries.get(place), key, entries)
            self._summaries[place]["mtime"] = self._clock

    async def load(self, key: SessionKey) -> list[SessionStoreEntry] | None:
        return self.get_entries(key) if _place(key) in self._lines else None

    async def list_sessions(self, project_key: str) -> list[SessionStoreListEntry]:
        found = [summary for place, summary in self._summaries.items() if place[0] == project_key]
        return [{"session_id": summary["session_id"], "mtime": summary["mtime"]} for summary in found]

    async def list_session_summaries(self, project_key: str) -> list[SessionSummaryEntry]:
        return [summary for place, summary in self._summaries.items() if place[0] == project_key]

    async def delete(self, key: SessionKey) -> None:
        place = _place(key)
        self._summaries.pop(place, None)
        for each in [each for each in self._lines if each == place or (*each[:2], "") == place]:
            del self._lines[each]

    async def list_subkeys(self, key: SessionListSubkeysKey) -> list[str]:
        return [each[2] for each in self._lines if each[2] and each[:2] == (key["project_key"], key["session_id"])]

    def get_entries(self, key: SessionKey) -> list[SessionStoreEntry]:
        """The lines under a key, without waiting."""
        return list(self._lines.get(_place(key), ()))

    @property
    def size(self) -> int:
        """The number of sessions."""
        return len(self._summaries)

    def clear(self) -> None:
        """Forgets everything."""
        self._lines.clear()
        self._summaries.clear()


def _key(session_id: str, directory: str | None) -> Any:
    return {"project_key": project_key_for_directory(directory), "session_id": _transcript.checked_id(session_id)}


async def _load(store: SessionStore, session_id: str, directory: str | None) -> list[SessionStoreEntry]:
    return (await store.load(_key(session_id, directory)) if _transcript.is_id(session_id) else None) or []


async def list_sessions_from_store(
    session_store: SessionStore, directory: str | None = None, limit: int | None = None, offset: int = 0
) -> list[SDKSessionInfo]:
    """`list_sessions` for a store. A session is loaded only if it has no current summary."""
    project, cwd = project_key_for_directory(directory), os.path.realpath(directory or ".")
    summarises, lists = (implements(session_store, name) for name in ("list_session_summaries", "list_sessions"))
    if not (summarises or lists):
        raise ValueError("to list sessions, the store needs list_sessions() or list_session_summaries()")
    summaries = {s["session_id"]: s for s in await session_store.list_session_summaries(project)} if summarises else {}
    listed: Any = await session_store.list_sessions(project) if lists else summaries.values()
    found: list[SDKSessionInfo] = []
    for each in sorted(listed, key=lambda each: -each["mtime"]):
        session_id, summary = each["session_id"], summaries.get(each["session_id"])
        if summary and summary["mtime"] >= each["mtime"]:
            data = summary["data"]
        else:
            data = _transcript.summarise(await _load(session_store, session_id, directory))
        if info := _transcript.info(session_id, data, each["mtime"], None, cwd):
            found.append(info)
        if limit and len(found) == offset + limit:
            break
    return page(found, limit, offset)


async def get_session_info_from_store(
    session_store: SessionStore, session_id: str, directory: str | None = None
) -> SDKSessionInfo | None:
    """`get_session_info` for a store."""
    entries = await _load(session_store, session_id, directory)
    times = (_transcript.milliseconds(entry.get("timestamp")) for entry in reversed(entries))
    mtime = next(filter(None, times), time.time_ns() // 10**6)
    return _transcript.info(session_id, _transcript.summarise(entries), mtime, None, os.path.realpath(directory or "."))


async def get_session_messages_from_store(
    session_store: SessionStore,
    session_id: str,
    directory: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> list[SessionMessage]:
    """`get_session_messages` for a store."""
    return page(_transcript.messages(await _load(session_store, session_id, directory)), limit, offset)


async def _subagents(store: SessionStore, session_id: str, directory: str | None) -> dict[str, str]:
    if not _transcript.is_id(session_id):
        return {}
    paths = [path for path in await store.list_subkeys(_key(session_id, directory)) if path.startswith("subagents/")]
    return {name[6:]: path for path in paths if (name := path.rpartition("/")[2]).startswith("agent-")}


async def list_subagents_from_store(
    session_store: SessionStore, session_id: str, directory: str | None = None
) -> list[str]:
    """`list_subagents` for a store."""
    if not implements(session_store, "list_subkeys"):
        raise ValueError("to list subagents, the store needs list_subkeys()")
    return list(await _subagents(session_store, session_id, directory))


async def get_subagent_messages_from_store(
    session_store: SessionStore,
    session_id: str,
    agent_id: str,
    directory: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> list[SessionMessage]:
    """`get_subagent_messages` for a store."""
    if not _transcript.is_id(session_id):
        return []
    known = await _subagents(session_store, session_id, directory) if implements(session_store, "list_subkeys") else {}
    key = _key(session_id, directory) | {"subpath": known.get(agent_id, f"subagents/agent-{agent_id}")}
    return page(_transcript.messages(await session_store.load(key) or [], sidechain=True), limit, offset)


async def rename_session_via_store(
    session_store: SessionStore, session_id: str, title: str, directory: str | None = None
) -> None:
    """`rename_session` for a store."""
    entry = _transcript.stamped(_transcript.title_entry(session_id, title))
    await session_store.append(_key(session_id, directory), [entry])


async def tag_session_via_store(
    session_store: SessionStore, session_id: str, tag: str | None, directory: str | None = None
) -> None:
    """`tag_session` for a store."""
    entry = _transcript.stamped(_transcript.tag_entry(session_id, tag))
    await session_store.append(_key(session_id, directory), [entry])


async def delete_session_via_store(session_store: SessionStore, session_id: str, directory: str | None = None) -> None:
    """`delete_session` for a store. One that only appends keeps the session."""
    key = _key(session_id, directory)
    if implements(session_store, "delete"):
        await session_store.delete(key)


async def fork_session_via_store(
    session_store: SessionStore,
    session_id: str,
    directory: str | None = None,
    up_to_message_id: str | None = None,
    title: str | None = None,
) -> ForkSessionResult:
    """`fork_session` for a store."""
    if not (entries := await session_store.load(_key(session_id, directory))):
        raise FileNotFoundError(f"session {session_id} not found in the store")
    copy_id, copies = _transcript.fork(entries, session_id, up_to_message_id, title)
    await session_store.append(_key(copy_id, directory), copies)
    return ForkSessionResult(copy_id)


async def import_session_to_store(
    session_id: str,
    store: SessionStore,
    *,
    directory: str | None = None,
    include_subagents: bool = True,
    batch_size: int = 500,
) -> None:
    """Copies a session from disk into a store."""
    main = _sessions.require(session_id, directory)
    size = batch_size if batch_size > 0 else 500
    for file in [main, *(_sessions.subagent_files(main).values() if include_subagents else ())]:
        key: SessionKey = {"project_key": main.parent.name, "session_id": session_id}
        if file != main:
            key["subpath"] = file.relative_to(main.with_suffix("")).with_suffix("").as_posix()
        entries = _sessions.read(file)
        for start in range(0, len(entries), size):
            await store.append(key, entries[start : start + size])
