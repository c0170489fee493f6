"""JSON, without the cost of importing `json`: that package pulls in `re`, and doubles the time to import the SDK."""

from __future__ import annotations

import _json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _plain(value: Any) -> Any:
    """What stands in JSON for an object that has no JSON form of its own."""
    if hasattr(value, "_wire"):
        return value._wire()
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, (bytes, bytearray)):
        import binascii

        return binascii.b2a_base64(value, newline=False).decode()
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")

    import dataclasses
    import datetime
    import decimal
    import enum
    import uuid
    from collections.abc import Collection, Mapping

    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if isinstance(value, (decimal.Decimal, uuid.UUID)):
        return str(value)
    if isinstance(value, Collection):
        return dict(value) if isinstance(value, Mapping) else list(value)
    raise TypeError(
        f"the type {type(value).__name__} has no JSON form; use plain data, a dataclass or a pydantic model"
    )


class _Settings:
    """The defaults of `json.JSONDecoder`, which the scanner reads from an object."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


_accelerator: Any = _json
_scan = _accelerator.make_scanner(_Settings)
# In order: cycle markers, default, string encoder, indent, the separators, sort_keys, skipkeys, allow_nan.
_chunks = _accelerator.make_encoder(None, _plain, _accelerator.encode_basestring, None, ":", ",", False, False, False)


def loads(line: bytes) -> Any:
    """The value on one line."""
    return _scan(line.decode(), 0)[0]


def dumps(value: object) -> bytes:
    """A value as UTF-8 JSON on one line. Lone surrogates, which UTF-8 cannot hold, become U+FFFD."""
    text = "".join(_chunks(value, 0))
    try:
        return text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()
