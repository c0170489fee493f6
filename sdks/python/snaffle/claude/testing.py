"""Checks that a `SessionStore` of your own behaves as sessions need."""

from collections.abc import Awaitable, Callable
from inspect import isawaitable
from typing import Any

from snaffle.claude._store import SessionStore, implements
from snaffle.claude._transcript import fold_session_summary

__all__ = ["run_session_store_conformance"]

_MAIN: Any = {"project_key": "p", "session_id": "s"}
_CHILD = _MAIN | {"subpath": "subagents/agent-1"}
_SIBLING = _MAIN | {"session_id": "t"}
_ELSEWHERE = _MAIN | {"project_key": "q"}
_OPTIONAL = frozenset({"list_sessions", "list_session_summaries", "delete", "list_subkeys"})


def _expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise AssertionError(f"{what}: expected {wanted!r}, found {found!r}")


def _lines(key: Any) -> list[Any]:
    return [{"type": "custom-title", "uuid": f"{n}{key}", "customTitle": f"title {n}", "more": [n]} for n in (3, 1, 2)]


async def run_session_store_conformance(
    make_store: Callable[[], SessionStore | Awaitable[SessionStore]], *, skip_optional: frozenset[str] = frozenset()
) -> None:
    """Raises AssertionError at the first fault. Optional methods that are missing or named are left out."""
    _expect("unknown names in skip_optional", skip_optional - _OPTIONAL, frozenset())
    made = make_store()
    store = await made if isawaitable(made) else made
    has = {name for name in _OPTIONAL - skip_optional if implements(store, name)}
    keys = (_MAIN, _CHILD, _SIBLING, _ELSEWHERE)
    for key in keys:
        _expect("load of an unknown key", await store.load(key), None)
        for batch in (_lines(key)[:2], [], _lines(key)[2:]):
            await store.append(key, batch)
    for key in keys:
        _expect("load gives one key's lines, in order", await store.load(key), _lines(key))
    if "list_sessions" in has:
        listed = await store.list_sessions("p")
        _expect("list_sessions", sorted(each["session_id"] for each in listed), ["s", "t"])
        _expect("mtime is in milliseconds", all(each["mtime"] > 10**12 for each in listed), True)
    if "list_session_summaries" in has:
        found = {each["session_id"]: each["data"] for each in await store.list_session_summaries("p")}
        wanted = {key["session_id"]: fold_session_summary(None, key, _lines(key))["data"] for key in (_MAIN, _SIBLING)}
        _expect("list_session_summaries", found, wanted)
    if "list_subkeys" in has:
        _expect("list_subkeys", [await store.list_subkeys(key) for key in (_MAIN, _SIBLING)], [[_CHILD["subpath"]], []])
    if "delete" in has:
        for target, left in ((_CHILD, [True, False, True, True]), (_MAIN, [False, False, True, True])):
            await store.append(_CHILD, _lines(_SIBLING))
            await store.delete(target)
            _expect(f"what is left after deleting {target}", [bool(await store.load(key)) for key in keys], left)
