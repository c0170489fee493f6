"""Reduces a run to what a program may rely on, and says how two runs differ."""

import json
import re
from difflib import SequenceMatcher

import yaml
from isolation import HERE

KEYS = yaml.safe_load((HERE / "observed.yaml").read_text())
KEYS_OF_FAILURES = ("message", "tool_use_result", "tool_response")
"""These hold an object, or the text of a failure."""


def markers(value):
    return " ".join(sorted(set(re.findall(r"ZZ[a-zA-Z0-9]+", json.dumps(value, ensure_ascii=False)))))


def reduce(value, ids):
    if isinstance(value, list):
        return [reduce(each, ids) for each in value]
    if not isinstance(value, dict):
        return round(value, 9) if isinstance(value, float) else value
    kept = {}
    for key, each in value.items():
        if each is None or (key == "is_error" and not each):
            continue
        if key in KEYS["whole"]:
            kept[key] = each
        elif key in KEYS["numbered"]:
            kept[key] = ids.setdefault(key[0], {}).setdefault(each, len(ids[key[0]]))
        elif key in KEYS["present"] or (key == "id" and value.get("model") == "<synthetic>"):
            kept[key] = True
        elif key in ("tools", "mcp_servers", "mcpServers", "added"):
            kept[key] = sorted(reduce(each, ids), key=lambda item: item["name"] if isinstance(item, dict) else item)
        elif key == "content" and isinstance(each, list) and "tool_use_id" not in value:
            kept[key] = reduce(each, ids)
        elif key == "error" and re.fullmatch("[a-z_]+", str(each)):
            kept[key] = each
        elif key in KEYS["prose"] or (key in KEYS["kept"] and isinstance(each, str) and key in KEYS_OF_FAILURES):
            kept[key] = markers(each)
        elif key in KEYS["kept"]:
            kept[key] = reduce(each, ids)
    return kept


def request(body, headers, case):
    """What the model was given. Built-in tools count only where the case chooses them."""
    tools = {tool["name"]: tool for tool in body.get("tools", ())}
    own = {name: tool["input_schema"] for name, tool in tools.items() if name.startswith(("mcp__", "Structured"))}
    seen = {
        "model": body["model"],
        "system": markers(body.get("system")),
        "messages": markers(body["messages"]),
        "images": json.dumps(body["messages"]).count('"type": "image"'),
        "tools": sorted(tools if "tools" in case["options"] else own),
        "schemas": {name: {k: v for k, v in schema.items() if k != "$schema"} for name, schema in own.items()},
        "headers": markers(headers),
    }
    return seen | {field: body.get(field) for field in case.get("request_fields", ())}


def observe(case, output, requests, files):
    run = {"messages": [], "callbacks": [], "answers": [], "files": [files]}
    ids = {}
    for channel, value in map(json.loads, output.splitlines()):
        data = value.get("data", value)
        if data.get("subtype") == "init" and "tools" not in case["options"]:
            data["tools"] = [name for name in data["tools"] if name.startswith("mcp__")]
        run[channel].append(reduce(value, ids) | ({"why": value["why"]} if "why" in value else {}))
    # A subagent's messages have an order among themselves, but not always with its parent's.
    run["messages"].sort(key=lambda message: message.get("parent_tool_use_id", ""))
    run["requests"] = [request(body, headers, case) for _, body, headers in sorted(requests, key=lambda each: each[0])]
    return run


def label(item):
    kind = (
        item.get("call")
        or item.get("hook_event_name")
        or item.get("type")
        or item.get("class")
        or item.get("tool_name")
    )
    kind = re.sub("Message$", "", "system" if "data" in item else kind or "").lower().replace("_", "")
    return "/".join(filter(None, (kind, item.get("subtype"), item.get("event", {}).get("type"))))


def _fields(path, theirs, ours):
    if isinstance(theirs, dict) and isinstance(ours, dict):
        for key in sorted((theirs.keys() | ours.keys()) - {"why"}):
            # Python's system messages repeat the fields of their `data`.
            yield from _fields(path if key == "data" else f"{path}.{key}", theirs.get(key), ours.get(key))
    elif isinstance(theirs, list) and isinstance(ours, list) and len(theirs) == len(ours):
        for pair in zip(theirs, ours, strict=True):
            yield from _fields(path, *pair)
    elif isinstance(theirs, list) and isinstance(ours, list) and all(isinstance(each, dict) for each in theirs + ours):
        yield from _items(f"{path}:", theirs, ours)
    elif theirs != ours:
        yield f"{path}: {json.dumps(theirs, sort_keys=True)} -> {json.dumps(ours, sort_keys=True)}"


def _items(path, theirs, ours):
    matcher = SequenceMatcher(None, list(map(label, theirs)), list(map(label, ours)), autojunk=False)
    for action, a, a_end, b, b_end in matcher.get_opcodes():
        if action == "equal":
            for one, other in zip(theirs[a:a_end], ours[b:b_end], strict=True):
                yield from _fields(f"{path} {label(one)}", one, other)
        else:
            yield from (f"{path} {label(item)} is missing: {json.dumps(item)}" for item in theirs[a:a_end])
            yield from (f"{path} {label(item)} is extra: {json.dumps(item)}" for item in ours[b:b_end])


def differences(theirs, ours):
    """Lines such as `messages result/success.num_turns: 2 -> 3`, with the real CLI's value first."""
    for channel in theirs:
        yield from _items(channel, theirs[channel], ours[channel])
