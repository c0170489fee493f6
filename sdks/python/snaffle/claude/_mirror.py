"""Keeps `session_store` up to date during a session, and gives the runtime a stored session to resume."""

import json
import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, TypeVar

from . import _loop, _sessions
from ._options import ClaudeAgentOptions
from ._store import implements
from ._transcript import Entry, is_id, new_id, project_key_for_directory

T = TypeVar("T")
APPEND_TIMEOUT = 60.0
RETRY_PAUSES = (0.2, 0.8, None)
BATCH = 500


class Mirror:
    """`report` is given a `mirror_error` message for lines that the store would not take."""

    def __init__(self, options: ClaudeAgentOptions, report: Callable[[dict[str, Any]], None]) -> None:
        self._options = options
        self._store: Any = options.session_store
        self._report = report
        self.config_dir = os.path.join(options.cwd or "", _sessions.config_dir(options.env))
        self._temporary = False
        self._unsent: dict[str, list[Entry]] = {}
        self._sending = _loop.lock()

    def add(self, path: str, entries: list[Entry]) -> None:
        self._unsent.setdefault(path, []).extend(entries)
        if self._options.session_store_flush == "eager" or len(self._unsent[path]) >= BATCH:
            _loop.spawn(self.flush())

    async def flush(self) -> None:
        async with self._sending:
            unsent, self._unsent = self._unsent, {}
            for path, entries in unsent.items():
                await self._append(path, entries)

    async def _append(self, path: str, entries: list[Entry]) -> None:
        key = None
        for pause in RETRY_PAUSES:
            try:
                inside = Path(path).resolve().relative_to(Path(self.config_dir, "projects").resolve())
                project, session, *below = inside.with_suffix("").parts
                key = {"project_key": project, "session_id": session} | ({"subpath": "/".join(below)} if below else {})
                await _loop.within(APPEND_TIMEOUT, self._store.append(key, entries), "session_store.append")
                return
            except Exception as error:
                # An append that timed out may still land, so it is not repeated.
                if pause is None or isinstance(error, TimeoutError):
                    ids = {"uuid": new_id(), "session_id": key["session_id"] if key else ""}
                    return self._report(
                        {"type": "system", "subtype": "mirror_error", "error": str(error), "key": key} | ids
                    )
                await _loop.sleep(pause)

    async def _ask(self, call: Awaitable[T]) -> T:
        try:
            return await _loop.within(self._options.load_timeout_ms / 1000, call, "the call (see load_timeout_ms)")
        except Exception as error:
            raise RuntimeError(f"cannot resume from session_store: {error}") from error

    async def restore(self) -> str | None:
        """Writes the session to resume into a temporary `config_dir`, and gives its id. None if the store lacks it."""
        project = project_key_for_directory(self._options.cwd)
        candidates = [self._options.resume] if self._options.resume else []
        if not candidates and self._options.continue_conversation:
            listed = await self._ask(self._store.list_sessions(project))
            candidates = [each["session_id"] for each in sorted(listed, key=lambda each: -each["mtime"])]
        for session in filter(is_id, candidates):
            key = {"project_key": project, "session_id": session}
            entries = await self._ask(self._store.load(key))
            if entries and not entries[0].get("isSidechain"):
                folder = self._borrow_config() / "projects" / project / session
                _write(folder, entries)
                for path in (
                    await self._ask(self._store.list_subkeys(key)) if implements(self._store, "list_subkeys") else ()
                ):
                    if folder in Path(os.path.normpath(folder / path)).parents:
                        _write(folder / path, await self._ask(self._store.load(key | {"subpath": path})) or [])
                return session
        return None

    def _borrow_config(self) -> Path:
        """A config directory with no sessions, whose settings, skills and memory are links to the user's."""
        from tempfile import mkdtemp

        real = Path(self.config_dir).absolute()
        self.config_dir, self._temporary = mkdtemp(prefix="snaffle-resume-"), True
        shared = {each.name: each for each in [*real.parent.glob(".claude.json"), *real.glob("*")]}
        for name in shared.keys() - {"projects"}:
            Path(self.config_dir, name).symlink_to(shared[name])
        return Path(self.config_dir)

    def clean_up(self) -> None:
        if self._temporary:
            from shutil import rmtree

            rmtree(self.config_dir, ignore_errors=True)


def _write(stem: Path, entries: list[Entry]) -> None:
    stem.parent.mkdir(parents=True, exist_ok=True)
    _sessions.append(Path(f"{stem}.jsonl"), [entry for entry in entries if entry.get("type") != "agent_metadata"])
    for entry in entries:
        if entry.get("type") == "agent_metadata":
            Path(f"{stem}.meta.json").write_text(json.dumps({k: v for k, v in entry.items() if k != "type"}))
