"""What the lines of a transcript mean, wherever they are kept."""

import os
import re
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any, Literal, TypeVar

from ._shapes_by_hand import SessionKey, SessionStoreEntry, SessionSummaryEntry

Entry = Any
T = TypeVar("T")
_LINKED = ("user", "assistant", "system", "attachment", "progress")
_LATEST = {
    "customTitle": "custom_title",
    "aiTitle": "ai_title",
    "lastPrompt": "last_prompt",
    "summary": "summary_hint",
    "gitBranch": "git_branch",
}
_NOT_A_PROMPT = r"<(local-command-stdout|session-start-hook|tick|goal)>|\[Request interrupted|<(ide_\w+)>.*</\2>$"


@dataclass
class SDKSessionInfo:
    """A stored session. Times are milliseconds since 1970."""

    session_id: str
    summary: str
    last_modified: int
    file_size: int | None = None
    custom_title: str | None = None
    first_prompt: str | None = None
    git_branch: str | None = None
    cwd: str | None = None
    tag: str | None = None
    created_at: int | None = None


@dataclass
class SessionMessage:
    """A stored message, in the form of Anthropic's API."""

    type: Literal["user", "assistant"]
    uuid: str
    session_id: str
    message: Any
    parent_tool_use_id: str | None = None
    parent_agent_id: str | None = None


@dataclass
class ForkSessionResult:
    """The copy that a fork made."""

    session_id: str


def new_id() -> str:
    from uuid import uuid4

    return str(uuid4())


def is_id(text: str) -> bool:
    return bool(re.fullmatch(r"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", text))


def checked_id(text: str, name: str = "session_id") -> str:
    if not is_id(text):
        raise ValueError(f"Invalid {name}: {text!r} is not a UUID")
    return text


def page(items: list[T], limit: int | None, offset: int) -> list[T]:
    return items[max(offset, 0) :][: limit if limit and limit > 0 else None]


def project_key_for_directory(directory: str | os.PathLike[str] | None = None) -> str:
    """The name under which the sessions of a working directory are kept."""
    from unicodedata import normalize

    path = normalize("NFC", os.path.realpath(directory or "."))
    key = re.sub("[^A-Za-z0-9]", "-", path)
    if len(key) <= 200:
        return key
    number = 0
    for character in path:
        number = (31 * number + ord(character)) % 2**32
    number, digits = min(number, 2**32 - number), ""
    while number or not digits:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{key[:200]}-{digits}"


def _blocks(entry: Entry) -> list[dict[str, Any]]:
    message = entry.get("message")
    content = message.get("content") if isinstance(message, dict) else None
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content or () if isinstance(block, dict)]


def _answers(entry: Entry) -> set[str]:
    return {block.get("tool_use_id", "") for block in _blocks(entry) if block.get("type") == "tool_result"}


def _note_prompt(data: dict[str, Any], entry: Entry) -> None:
    if entry.get("type") != "user" or entry.get("isMeta") or entry.get("isCompactSummary") or _answers(entry):
        return
    for block in _blocks(entry):
        text = str(block.get("text", "")).replace("\n", " ").strip()
        if command := re.search("<command-name>([^<]*)</command-name>", text):
            data.setdefault("command_fallback", command[1])
        elif text and not re.match(_NOT_A_PROMPT, text):
            data.update(first_prompt=text[:200].rstrip() + "…" * (len(text) > 200), first_prompt_locked=True)
            return


def fold_session_summary(
    prev: SessionSummaryEntry | None, key: SessionKey, entries: list[SessionStoreEntry]
) -> SessionSummaryEntry:
    """A session's summary after more lines. A store keeps it to list sessions without loading them."""
    data = dict(prev["data"]) if prev else {}
    lines: list[Entry] = entries
    for entry in lines:
        data.setdefault("is_sidechain", entry.get("isSidechain") is True)
        data |= {name: entry[field] for field, name in _LATEST.items() if isinstance(entry.get(field), str)}
        if entry.get("cwd"):
            data.setdefault("cwd", entry["cwd"])
        if "created_at" not in data and (time := milliseconds(entry.get("timestamp"))):
            data["created_at"] = time
        if "first_prompt" not in data:
            _note_prompt(data, entry)
        if entry.get("type") == "tag":
            data.pop("tag", None)
            data |= {"tag": entry["tag"]} if entry.get("tag") else {}
    return {"session_id": key["session_id"], "mtime": prev["mtime"] if prev else 0, "data": data}


def milliseconds(timestamp: object) -> int | None:
    try:
        return round(datetime.fromisoformat(str(timestamp).replace("Z", "+00:00")).timestamp() * 1000)
    except ValueError:
        return None


def summarise(entries: list[Entry]) -> dict[str, Any]:
    return fold_session_summary(None, {"project_key": "", "session_id": ""}, entries)["data"]


def info(session_id: str, data: dict[str, Any], mtime: int, size: int | None, cwd: str | None) -> SDKSessionInfo | None:
    """What a summary says, or None for a session that listings hide."""
    title = data.get("custom_title") or data.get("ai_title") or None
    prompt = data.get("first_prompt") or data.get("command_fallback")
    summary = title or data.get("last_prompt") or data.get("summary_hint") or prompt
    if data.get("is_sidechain") or not summary:
        return None
    branch, cwd = data.get("git_branch") or None, data.get("cwd") or cwd
    return SDKSessionInfo(
        session_id, summary, mtime, size, title, prompt, branch, cwd, data.get("tag"), data.get("created_at")
    )


def _reply_id(entry: Entry) -> object:
    message = entry.get("message")
    return message.get("id") if entry["type"] == "assistant" and isinstance(message, dict) else None


def _branch(entries: list[Entry], sidechain: bool) -> list[Entry]:
    """The lines from the root to the latest message, with the parallel calls and results that hang beside them."""
    linked = {entry["uuid"]: entry for entry in entries if entry.get("type") in _LINKED and entry.get("uuid")}
    spoken = [entry for entry in linked.values() if entry["type"] in ("user", "assistant")]
    main = [entry for entry in spoken if sidechain or not (entry.get("isSidechain") or entry.get("teamName"))]
    kept: dict[str, Entry] = {}
    entry = main[-1] if main else None
    while entry and entry["uuid"] not in kept:
        kept[entry["uuid"]] = entry
        entry = linked.get(entry.get("parentUuid"))
    replies = set(map(_reply_id, kept.values())) - {None}
    answered = set().union(*map(_answers, kept.values()))
    for entry in main:
        if _reply_id(entry) in replies or (entry.get("parentUuid") in kept and _answers(entry) - answered):
            kept[entry["uuid"]] = entry
            answered |= _answers(entry)
    return [entry for entry in main if entry["uuid"] in kept]


def messages(entries: list[Entry], sidechain: bool = False) -> list[SessionMessage]:
    about: Entry = next((entry for entry in reversed(entries) if entry.get("type") == "agent_metadata"), {})
    parents = about.get("toolUseId"), about.get("parentAgentId")
    return [
        SessionMessage(entry["type"], entry["uuid"], entry.get("sessionId", ""), entry.get("message"), *parents)
        for entry in _branch(entries, sidechain)
        if not entry.get("isMeta")
    ]


def title_entry(session_id: str, title: str) -> Entry:
    if not title.strip():
        raise ValueError("title must be non-empty")
    return {"type": "custom-title", "customTitle": title.strip(), "sessionId": checked_id(session_id)}


def tag_entry(session_id: str, tag: str | None) -> Entry:
    from unicodedata import category, normalize

    # Invisible characters would make two tags look the same.
    shown = "".join(c for c in normalize("NFKC", tag or "") if category(c) not in ("Cf", "Co", "Cn")).strip()
    if tag is not None and not shown:
        raise ValueError("tag must be non-empty; None removes it")
    return {"type": "tag", "tag": shown, "sessionId": checked_id(session_id)}


def stamped(entry: Entry) -> Entry:
    """With an id and the time, so that a store can tell a repeated append from a new one."""
    now = datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return entry | {"uuid": new_id(), "timestamp": now}


def fork(entries: list[Entry], session_id: str, up_to: str | None, title: str | None) -> tuple[str, list[Entry]]:
    """A new session's id, and its copy of the lines under new ids."""
    lines = [e for e in entries if e.get("type") in _LINKED and e.get("uuid") and not e.get("isSidechain")]
    if not lines:
        raise ValueError(f"session {session_id} has no messages to fork")
    if up_to:
        order = [line["uuid"] for line in lines]
        if checked_id(up_to, "up_to_message_id") not in order:
            raise ValueError(f"message {up_to} not found in session {session_id}")
        del lines[order.index(up_to) + 1 :]
    copy_id, ids = new_id(), {line["uuid"]: new_id() for line in lines}

    def renamed(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: renamed(each) for name, each in value.items()}
        return [renamed(each) for each in value] if isinstance(value, list) else ids.get(value, value)

    links = ("uuid", "parentUuid", "logicalParentUuid", "sourceToolAssistantUUID", "compactMetadata")
    copies = [
        line
        | {name: renamed(line[name]) for name in links if name in line}
        | {"sessionId": copy_id, "forkedFrom": {"sessionId": session_id, "messageUuid": line["uuid"]}}
        for line in lines
    ]
    copies += [entry | {"sessionId": copy_id} for entry in entries if entry.get("type") == "content-replacement"]
    data = summarise(entries)
    old_title = data.get("custom_title") or data.get("ai_title") or data.get("first_prompt") or "Session"
    return copy_id, [*copies, stamped(title_entry(copy_id, (title or "").strip() or f"{old_title} (fork)"))]
