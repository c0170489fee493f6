"""`tool` and what it makes: a function, with the schema of its input."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Generic, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from ._messages import camel

T = TypeVar("T")
Handler = Callable[[Any], Awaitable[dict[str, Any]]]
_HINTS = ("title", "readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint", "maxResultSizeChars")
_KINDS = {str: "string", int: "integer", float: "number", bool: "boolean", list: "array", dict: "object"}
_MARKERS = ("Required", "NotRequired", "ReadOnly")


class ToolAnnotations:
    """Hints about a tool, such as `readOnlyHint` or `read_only_hint`. The `mcp` package's class works as well."""

    def __init__(self, **data: Any) -> None:
        vars(self).update(dict.fromkeys(_HINTS))
        vars(self).update({camel(name) if camel(name) in _HINTS else name: value for name, value in data.items()})

    def __getattr__(self, name: str) -> Any:
        if camel(name) in _HINTS:
            return vars(self).get(camel(name))
        raise AttributeError(name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ToolAnnotations) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"ToolAnnotations({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"

    def model_dump(self, *, exclude_none: bool = False, **_: Any) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None or not exclude_none}


@dataclass
class SdkMcpTool(Generic[T]):
    """A tool that runs in this process."""

    name: str
    description: str
    input_schema: type[T] | dict[str, Any]
    handler: Callable[[T], Awaitable[dict[str, Any]]]
    annotations: Any = None


def tool(
    name: str, description: str, input_schema: type | dict[str, Any], annotations: Any = None
) -> Callable[[Handler], SdkMcpTool[Any]]:
    """Makes a tool of a coroutine. Its input is a JSON Schema, `{name: type}`, a TypedDict or a pydantic model."""
    return lambda handler: SdkMcpTool(name, description, input_schema, handler, annotations)


def plain(value: Any) -> Any:
    """A pydantic model as JSON. Anything else is left alone."""
    return value.model_dump(mode="json", by_alias=True, exclude_none=True) if hasattr(value, "model_dump") else value


def listing(definition: SdkMcpTool[Any]) -> dict[str, Any]:
    """The tool's entry in `tools/list`."""
    entry = {"name": definition.name, "description": definition.description}
    hints = dict(plain(definition.annotations) or {})
    limit = hints.pop("maxResultSizeChars", None)
    extras = {"annotations": hints, "_meta": limit and {"anthropic/maxResultSizeChars": limit}}
    return entry | {"inputSchema": _input_schema(definition.input_schema)} | {k: v for k, v in extras.items() if v}


def _input_schema(given: Any) -> Any:
    if hasattr(given, "model_json_schema"):
        return given.model_json_schema()
    if not isinstance(given, dict):
        return _schema(given) if hasattr(given, "__required_keys__") else {"type": "object", "properties": {}}
    if isinstance(given.get("type"), str):
        return given
    return {"type": "object", "properties": {k: _schema(hint) for k, hint in given.items()}, "required": list(given)}


def _markers(hint: Any) -> list[str]:
    """The names, such as `NotRequired`, that wrap a hint. `__required_keys__` misses those written as strings."""
    name = getattr(get_origin(hint), "_name", "")
    return [name, *_markers(get_args(hint)[0])] if name in _MARKERS or get_origin(hint) is Annotated else []


def _schema(hint: Any) -> dict[str, Any]:
    if isinstance(hint, dict):
        return hint
    origin, args = get_origin(hint), get_args(hint)
    if _markers(hint):
        notes = [note for note in args[1:] if isinstance(note, str)]
        return _schema(args[0]) | ({"description": notes[0]} if notes else {})
    if origin in (Union, UnionType):
        choices = [_schema(choice) for choice in args if choice is not NoneType]
        return choices[0] if len(choices) == 1 else {"anyOf": choices}
    if origin is Literal:
        return _schema(type(args[0])) | {"enum": list(args)}
    if origin is list and args:
        return {"type": "array", "items": _schema(args[0])}
    if not hasattr(hint, "__required_keys__"):
        return {"type": _KINDS.get(origin or hint, "string")}
    fields = get_type_hints(hint, include_extras=True)
    required = sorted(
        name
        for name, each in fields.items()
        if "Required" in _markers(each) or (name in hint.__required_keys__ and "NotRequired" not in _markers(each))
    )
    properties = {name: _schema(each) for name, each in fields.items()}
    return {"type": "object", "properties": properties} | ({"required": required} if required else {})
