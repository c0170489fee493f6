"""A scripted reply, as the bytes of each wire format."""

from __future__ import annotations

import json
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any
from zlib import crc32

MODEL = "claude-sonnet-4-5"
_ids = count(1)


@dataclass
class Call:
    name: str
    input: dict[str, Any]
    id: str = field(default_factory=lambda: f"toolu_{next(_ids):08d}")


@dataclass
class Reply:
    text: str = ""
    calls: list[Call] = field(default_factory=list)
    repeat: int = 1
    """The text is sent as this many deltas, each the whole text."""


def _event(data: dict[str, Any]) -> bytes:
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data, separators=(',', ':'))}\n\n".encode()


def anthropic(reply: Reply) -> Iterator[bytes]:
    usage = {"input_tokens": 100, "output_tokens": 1}
    head = {"id": f"msg_{next(_ids)}", "type": "message", "role": "assistant", "model": MODEL}
    yield _event({"type": "message_start", "message": {**head, "content": [], "stop_reason": None, "usage": usage}})
    blocks: list[tuple[dict[str, Any], dict[str, Any], int]] = []
    if reply.text:
        blocks.append(({"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text}, reply.repeat))
    for call in reply.calls:
        start = {"type": "tool_use", "id": call.id, "name": call.name, "input": {}}
        blocks.append((start, {"type": "input_json_delta", "partial_json": json.dumps(call.input)}, 1))
    for index, (start, delta, repeat) in enumerate(blocks):
        yield _event({"type": "content_block_start", "index": index, "content_block": start})
        yield _event({"type": "content_block_delta", "index": index, "delta": delta}) * repeat
        yield _event({"type": "content_block_stop", "index": index})
    stop = {"stop_reason": "tool_use" if reply.calls else "end_turn", "stop_sequence": None}
    yield _event({"type": "message_delta", "delta": stop, "usage": {"output_tokens": 20}})
    yield _event({"type": "message_stop"})


def chat(reply: Reply) -> Iterator[bytes]:
    head = {"id": f"chatcmpl-{next(_ids)}", "object": "chat.completion.chunk", "created": 1, "model": MODEL}

    def chunk(delta: dict[str, Any], finish: str | None = None) -> bytes:
        return _event({**head, "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]})

    yield chunk({"role": "assistant", "content": ""})
    if reply.text:
        yield chunk({"content": reply.text}) * reply.repeat
    for index, call in enumerate(reply.calls):
        function = {"name": call.name, "arguments": json.dumps(call.input)}
        yield chunk({"tool_calls": [{"index": index, "id": call.id, "type": "function", "function": function}]})
    yield chunk({}, "tool_calls" if reply.calls else "stop")
    yield _event({**head, "choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}})
    yield b"data: [DONE]\n\n"


def responses(reply: Reply) -> Iterator[bytes]:
    head = {"id": f"resp_{next(_ids)}", "object": "response", "model": MODEL}
    yield _event({"type": "response.created", "response": {**head, "status": "in_progress", "output": []}})
    output: list[dict[str, Any]] = []
    if reply.text:
        item = {"type": "message", "id": f"msg_{next(_ids)}", "role": "assistant", "content": []}
        where = {"item_id": item["id"], "output_index": 0, "content_index": 0}
        yield _event({"type": "response.output_item.added", "output_index": 0, "item": item})
        yield _event({"type": "response.content_part.added", **where, "part": {"type": "output_text", "text": ""}})
        yield _event({"type": "response.output_text.delta", **where, "delta": reply.text}) * reply.repeat
        part = {"type": "output_text", "text": reply.text * reply.repeat, "annotations": []}
        output.append({**item, "status": "completed", "content": [part]})
        yield _event({"type": "response.output_item.done", "output_index": 0, "item": output[-1]})
    for call in reply.calls:
        index, arguments = len(output), json.dumps(call.input)
        item = {"type": "function_call", "id": f"fc_{next(_ids)}", "call_id": call.id, "name": call.name}
        yield _event({"type": "response.output_item.added", "output_index": index, "item": {**item, "arguments": ""}})
        where = {"item_id": item["id"], "output_index": index}
        yield _event({"type": "response.function_call_arguments.delta", **where, "delta": arguments})
        output.append({**item, "status": "completed", "arguments": arguments})
        yield _event({"type": "response.output_item.done", "output_index": index, "item": output[-1]})
    usage = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
    whole = {**head, "status": "completed", "output": output, "usage": usage}
    yield _event({"type": "response.completed", "response": whole})


def gemini(reply: Reply) -> Iterator[bytes]:
    def chunk(parts: list[dict[str, Any]], **rest: str) -> bytes:
        candidate = {"content": {"role": "model", "parts": parts}, "index": 0, **rest}
        return _event({"candidates": [candidate], "usageMetadata": {"promptTokenCount": 100, "totalTokenCount": 120}})

    if reply.text:
        yield chunk([{"text": reply.text}]) * reply.repeat
    yield chunk([{"functionCall": {"name": c.name, "args": c.input}} for c in reply.calls], finishReason="STOP")


def _frame(name: str, data: dict[str, Any]) -> bytes:
    fields = {b":event-type": name.encode(), b":content-type": b"application/json", b":message-type": b"event"}
    headers = b"".join(bytes([len(k)]) + k + struct.pack(">BH", 7, len(v)) + v for k, v in fields.items())
    payload = json.dumps(data, separators=(",", ":")).encode()
    prelude = struct.pack(">II", len(headers) + len(payload) + 16, len(headers))
    frame = prelude + struct.pack(">I", crc32(prelude)) + headers + payload
    return frame + struct.pack(">I", crc32(frame))


def bedrock(reply: Reply) -> Iterator[bytes]:
    yield _frame("messageStart", {"role": "assistant"})
    if reply.text:
        yield _frame("contentBlockDelta", {"contentBlockIndex": 0, "delta": {"text": reply.text}}) * reply.repeat
        yield _frame("contentBlockStop", {"contentBlockIndex": 0})
    for index, call in enumerate(reply.calls, bool(reply.text)):
        where = {"contentBlockIndex": index}
        yield _frame("contentBlockStart", {**where, "start": {"toolUse": {"toolUseId": call.id, "name": call.name}}})
        yield _frame("contentBlockDelta", {**where, "delta": {"toolUse": {"input": json.dumps(call.input)}}})
        yield _frame("contentBlockStop", where)
    yield _frame("messageStop", {"stopReason": "tool_use" if reply.calls else "end_turn"})
    yield _frame("metadata", {"usage": {"inputTokens": 100, "outputTokens": 20, "totalTokens": 120}})


BY_ENDPOINT: dict[str, Callable[[Reply], Iterator[bytes]]] = {
    "messages": anthropic,
    "completions": chat,
    "responses": responses,
    "streamGenerateContent": gemini,
    "converse-stream": bedrock,
}
"""By the last word of the request's path."""
