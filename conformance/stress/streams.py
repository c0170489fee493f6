"""A model-made reply for each wire, with reasoning, text and a call, as events and in its framing."""

from __future__ import annotations

import json
import struct
import zlib
from typing import Any


def _block(index: int, start: Any, *deltas: Any) -> list[Any]:
    return [
        {"type": "content_block_start", "index": index, "content_block": start},
        *({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas),
        {"type": "content_block_stop", "index": index},
    ]


def _item(index: int, item: Any, delta: str) -> list[Any]:
    return [
        {"type": "response.output_item.added", "output_index": index, "item": item},
        {"type": f"response.{delta}.delta", "output_index": index, "content_index": 0, "delta": "{}"},
        {"type": "response.output_item.done", "output_index": index, "item": item},
    ]


def _chunk(delta: Any, finish: str | None = None) -> Any:
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def _piece(index: int, delta: Any) -> Any:
    return ["contentBlockDelta", {"contentBlockIndex": index, "delta": delta}]


_TOKENS = {"input_tokens": 9, "output_tokens": 2}
_PART = {"type": "output_text", "text": "hi"}
_SIGNED = {"functionCall": {"name": "ls", "args": {}}, "thoughtSignature": "c2ln"}

EVENTS: dict[str, list[Any]] = {
    "anthropic/claude-opus-5": [
        {"type": "message_start", "message": {"id": "m", "usage": _TOKENS}},
        *_block(0, {"type": "thinking", "thinking": ""}, {"type": "signature_delta", "signature": "s"}),
        *_block(1, {"type": "text", "text": ""}, {"type": "text_delta", "text": "hé"}),
        *_block(2, {"type": "tool_use", "id": "t", "name": "ls"}, {"type": "input_json_delta", "partial_json": "{}"}),
        {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": _TOKENS},
        {"type": "message_stop"},
    ],
    "openai/gpt-5.6-terra": [
        *_item(0, {"type": "reasoning", "id": "r", "summary": [], "encrypted_content": "e"}, "reasoning_summary_text"),
        *_item(1, {"type": "message", "id": "m", "role": "assistant", "content": [_PART]}, "output_text"),
        *_item(
            2, {"type": "function_call", "call_id": "c", "name": "ls", "arguments": "{}"}, "function_call_arguments"
        ),
        {
            "type": "response.completed",
            "response": {"usage": {**_TOKENS, "input_tokens_details": {"cached_tokens": 1}}},
        },
    ],
    "openrouter/vendor/model": [
        _chunk({"reasoning": "hm", "reasoning_details": [{"type": "reasoning.text", "index": 0, "text": "hm"}]}),
        _chunk({"content": "hé"}),
        _chunk({"tool_calls": [{"index": 0, "id": "c", "function": {"name": "ls", "arguments": "{"}}]}),
        _chunk({"tool_calls": [{"index": 0, "function": {"arguments": "}"}}]}, "tool_calls"),
        {"choices": [], "usage": {"prompt_tokens": 9, "completion_tokens": 2, "cost": 0.1}},
    ],
    "gemini/gemini-2.5-pro": [
        {"candidates": [{"content": {"parts": [{"text": "hm", "thought": True}, {"text": "hé"}]}}]},
        {"candidates": [{"content": {"parts": [_SIGNED]}, "finishReason": "STOP"}]},
        {"usageMetadata": {"promptTokenCount": 9, "candidatesTokenCount": 2, "cachedContentTokenCount": 1}},
    ],
    "bedrock/us.anthropic.claude-opus-5": [
        _piece(0, {"reasoningContent": {"text": "hm"}}),
        _piece(0, {"reasoningContent": {"signature": "s"}}),
        _piece(1, {"text": "hé"}),
        ["contentBlockStart", {"contentBlockIndex": 2, "start": {"toolUse": {"toolUseId": "t", "name": "ls"}}}],
        _piece(2, {"toolUse": {"input": "{}"}}),
        ["messageStop", {"stopReason": "tool_use"}],
        ["metadata", {"usage": {"inputTokens": 9, "outputTokens": 2}}],
    ],
}


def frame(model: str, events: list[Any]) -> bytes:
    if not model.startswith("bedrock"):
        return b"".join(b"data: %s\n\n" % json.dumps(event).encode() for event in events)
    return b"".join(_binary(str(event[0]), event[1]) for event in events if isinstance(event, list) and len(event) > 1)


def _binary(name: str, payload: Any) -> bytes:
    pairs = [(b":message-type", b"event"), (b":event-type", name.encode(errors="replace")[:1000])]
    headers = b"".join(bytes([len(key)]) + key + struct.pack(">BH", 7, len(value)) + value for key, value in pairs)
    rest = headers + json.dumps(payload).encode()
    prelude = struct.pack(">II", len(rest) + 16, len(headers))
    message = prelude + struct.pack(">I", zlib.crc32(prelude)) + rest
    return message + struct.pack(">I", zlib.crc32(message))
