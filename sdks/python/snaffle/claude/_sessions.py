"""Reads and edits the transcripts on disk. No runtime is started."""

import json
import os
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from . import _transcript
from ._transcript import Entry, ForkSessionResult, SDKSessionInfo, SessionMessage, page, project_key_for_directory

_GLANCE = 1 << 16
"""A listing reads this many bytes at each end of a transcript."""


def config_dir(env: dict[str, str] | None = None) -> Path:
    variables = os.environ | (env or {})
    return Path(variables.get("CLAUDE_CONFIG_DIR") or Path(variables.get("HOME") or Path.home(), ".claude"))


def _worktrees(directory: str) -> list[str]:
    try:
        command = ["git", "worktree", "list", "--porcelain"]
        lines = subprocess.run(command, cwd=directory, capture_output=True, timeout=5).stdout.splitlines()
    except (OSError, subprocess.TimeoutExpired):
        return []
    return [os.fsdecode(line.removeprefix(b"worktree ")) for line in lines if line.startswith(b"worktree ")]


def _folders(directory: str | None, worktrees: bool = True) -> Iterable[Path]:
    projects = config_dir() / "projects"
    if not directory:
        yield from projects.glob("*")
        return
    yield projects / project_key_for_directory(directory)
    if worktrees:
        yield from (projects / project_key_for_directory(each) for each in _worktrees(directory))


def find(session_id: str, directory: str | None) -> Path | None:
    files = (folder / f"{session_id}.jsonl" for folder in _folders(directory) if _transcript.is_id(session_id))
    return next((file for file in files if file.is_file() and file.stat().st_size), None)


def require(session_id: str, directory: str | None) -> Path:
    if file := find(_transcript.checked_id(session_id), directory):
        return file
    raise FileNotFoundError(f"session {session_id} not found in {directory or 'any project'}")


def _parse(lines: Iterable[bytes]) -> list[Entry]:
    entries = []
    for line in lines:
        with suppress(ValueError):  # A crash can leave half a line.
            entries.append(json.loads(line))
    return [entry for entry in entries if isinstance(entry, dict)]


def read(file: Path) -> list[Entry]:
    """A transcript's lines. What is kept beside a subagent's comes last, as a store holds it."""
    about = file.with_suffix(".meta.json")
    extra = _parse([about.read_bytes()]) if about.is_file() else []
    return _parse(file.read_bytes().split(b"\n")) + [entry | {"type": "agent_metadata"} for entry in extra]


def append(file: Path, entries: list[Entry]) -> None:
    text = "".join(json.dumps(entry, separators=(",", ":")) + "\n" for entry in entries)
    with open(file, "a+b", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
        size = stream.tell()
        torn = size > 0 and os.pread(stream.fileno(), 1, size - 1) != b"\n"
        stream.write(b"\n" * torn + text.encode())


def _glance(file: Path, directory: str | None) -> SDKSessionInfo | None:
    try:
        with file.open("rb") as stream:
            status = os.fstat(stream.fileno())
            lines = stream.readlines(_GLANCE)
            stream.seek(max(stream.tell(), status.st_size - _GLANCE))
            lines += stream.readlines()
    except OSError:
        return None
    data, cwd = _transcript.summarise(_parse(lines)), directory and os.path.realpath(directory)
    return _transcript.info(file.stem, data, status.st_mtime_ns // 10**6, status.st_size, cwd)


def list_sessions(
    directory: str | None = None, limit: int | None = None, offset: int = 0, include_worktrees: bool = True
) -> list[SDKSessionInfo]:
    """The sessions of a directory, or of all, latest first."""
    files = {file for folder in _folders(directory, include_worktrees) for file in folder.glob("*.jsonl")}
    found = filter(None, (_glance(file, directory) for file in files if _transcript.is_id(file.stem)))
    latest = {each.session_id: each for each in sorted(found, key=lambda each: each.last_modified)}
    return page(sorted(latest.values(), key=lambda each: -each.last_modified), limit, offset)


def get_session_info(session_id: str, directory: str | None = None) -> SDKSessionInfo | None:
    """One session's entry in the listing."""
    return _glance(file, directory) if (file := find(session_id, directory)) else None


def get_session_messages(
    session_id: str, directory: str | None = None, limit: int | None = None, offset: int = 0
) -> list[SessionMessage]:
    """The conversation that resuming would continue. Empty for an unknown session."""
    return page(_transcript.messages(read(file)), limit, offset) if (file := find(session_id, directory)) else []


def subagent_files(file: Path | None) -> dict[str, Path]:
    found = sorted((file.with_suffix("") / "subagents").rglob("agent-*.jsonl")) if file else []
    return {each.stem.removeprefix("agent-"): each for each in found}


def list_subagents(session_id: str, directory: str | None = None) -> list[str]:
    """The ids of the subagents that a session ran."""
    return list(subagent_files(find(session_id, directory)))


def get_subagent_messages(
    session_id: str, agent_id: str, directory: str | None = None, limit: int | None = None, offset: int = 0
) -> list[SessionMessage]:
    """A subagent's conversation."""
    file = subagent_files(find(session_id, directory)).get(agent_id)
    return page(_transcript.messages(read(file), sidechain=True), limit, offset) if file else []


def rename_session(session_id: str, title: str, directory: str | None = None) -> None:
    """Gives a session a title."""
    entry = _transcript.title_entry(session_id, title)
    append(require(session_id, directory), [entry])


def tag_session(session_id: str, tag: str | None, directory: str | None = None) -> None:
    """Sets a session's tag, or with None removes it."""
    entry = _transcript.tag_entry(session_id, tag)
    append(require(session_id, directory), [entry])


def delete_session(session_id: str, directory: str | None = None) -> None:
    """Deletes a session's transcript, and its subagents'."""
    from shutil import rmtree

    file = require(session_id, directory)
    file.unlink()
    rmtree(file.with_suffix(""), ignore_errors=True)


def fork_session(
    session_id: str, directory: str | None = None, up_to_message_id: str | None = None, title: str | None = None
) -> ForkSessionResult:
    """Copies a session, whole or up to and including one message."""
    _transcript.checked_id(up_to_message_id or session_id, "up_to_message_id" if up_to_message_id else "session_id")
    file = require(session_id, directory)
    copy_id, entries = _transcript.fork(read(file), session_id, up_to_message_id, title)
    append(file.with_stem(copy_id), entries)
    return ForkSessionResult(copy_id)
