"""Turns a type hint into a JSON Schema, and JSON that fits it back into a value of that type.

Simple hints need no imports. For the others, the program has already paid for the module in question.
"""

from __future__ import annotations

from .errors import ConfigError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Schema = dict[str, Any]
    Adapted = tuple[Schema, Callable[[Any], Any]]
    Field = tuple[str, Any, bool]
    """A name, its hint and whether it is required."""

_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}
_KINDS = {**_SCALARS, list: "array", dict: "object"}
_SEQUENCES = {"list": list, "Sequence": list, "Iterable": list, "Collection": list, "set": set, "frozenset": frozenset}
_FORMATS = {"datetime.datetime": "date-time", "datetime.date": "date", "datetime.time": "time", "uuid.UUID": "uuid"}


def _same(value: Any) -> Any:
    return value


class Adapter:
    """Adapts the hints of one schema. `names` resolves those that are written as strings."""

    def __init__(self, names: dict[str, Any] | None = None) -> None:
        self._names = names or {}
        self._defs: dict[str, Schema] = {}
        self._open: list[type] = []
        self._converters: dict[type, Callable[[Any], Any]] = {}

    def finish(self, schema: Schema) -> Schema:
        """The root schema, with the definitions that it refers to."""
        return {**schema, "$defs": self._defs} if self._defs else schema

    def resolve(self, hint: Any) -> Any:
        while isinstance(hint := getattr(hint, "__forward_arg__", hint), str):
            try:
                hint = eval(hint, self._names)
            except NameError as error:
                raise ConfigError(f"cannot resolve the type hint {hint!r}; import or define it first") from error
        return type(None) if hint is None else hint

    def adapt(self, hint: Any) -> Adapted:
        hint = self.resolve(hint)
        if hasattr(hint, "__metadata__"):
            schema, convert = self.adapt(hint.__origin__)
            for note in hint.__metadata__:
                if isinstance(text := getattr(note, "description", note), str):
                    schema = {**schema, "description": text}
            return schema, convert
        origin, args = getattr(hint, "__origin__", hint), list(getattr(hint, "__args__", ()))
        name = getattr(origin, "__name__", None) or getattr(origin, "_name", "")
        if origin in _SCALARS:
            return {"type": _SCALARS[origin]}, origin if origin in (int, float) else _same
        if hasattr(origin, "model_json_schema"):
            schema = origin.model_json_schema()
            self._defs.update(schema.pop("$defs", {}))
            return self._defs[name] if "$ref" in schema else schema, origin.model_validate
        if hasattr(origin, "__dataclass_fields__") or hasattr(origin, "__required_keys__"):
            return self._record(origin)
        if hasattr(origin, "__members__"):
            return _choice([member.value for member in origin]), origin
        if name in ("Any", "object"):
            return {}, _same
        if name == "Literal":
            return _choice(args), _same
        if name == "Union" or type(hint).__name__ == "UnionType":
            return self._union([self.adapt(arg) for arg in args])
        if name in ("Required", "NotRequired", "ReadOnly"):
            return self.adapt(args[0])
        if name == "tuple" and args and args[-1] is not ...:
            schemas, converters = zip(*map(self.adapt, args), strict=True)
            schema = {"type": "array", "prefixItems": schemas, "minItems": len(args), "maxItems": len(args)}
            return schema, lambda items: tuple(convert(item) for convert, item in zip(converters, items, strict=True))
        if make := tuple if name == "tuple" else _SEQUENCES.get(name):
            schema, convert = self.adapt(args[0] if args else object)
            return {"type": "array", "items": schema}, lambda items: make(map(convert, items))
        if name in ("dict", "Mapping"):
            (_, key), (schema, convert) = map(self.adapt, args or (str, object))
            schema = {"type": "object", "additionalProperties": schema or True}
            return schema, lambda items: {key(k): convert(v) for k, v in items.items()}
        if form := _FORMATS.get(f"{getattr(origin, '__module__', '')}.{name}"):
            parse = getattr(origin, "fromisoformat", origin)
            return {"type": "string", "format": form}, lambda text: parse(text.replace("Z", "+00:00"))
        if name in ("Path", "Decimal"):
            return {"type": "string"}, origin
        if alias := getattr(hint, "__supertype__", None) or getattr(hint, "__value__", None):
            return self.adapt(alias)
        raise ConfigError(f"{hint!r} has no JSON Schema; use plain types, a dataclass, a TypedDict or a pydantic model")

    def fields(self, fields: list[Field]) -> Adapted:
        """An object with these fields, which converts to a dict."""
        adapted = {name: self.adapt(hint) for name, hint, _ in fields}
        schema = {
            "type": "object",
            "properties": {name: schema for name, (schema, _) in adapted.items()},
            "required": [name for name, _, required in fields if required],
            "additionalProperties": False,
        }
        return schema, lambda data: {name: adapted[name][1](value) for name, value in data.items()}

    def _record(self, cls: Any) -> Adapted:
        """A dataclass or TypedDict. It is written in place, and also in `$defs` if it contains itself."""
        import dataclasses
        import typing

        if cls in self._open:
            self._defs[cls.__name__] = {}
            return {"$ref": f"#/$defs/{cls.__name__}"}, lambda data: self._converters[cls](data)
        try:
            hints = typing.get_type_hints(cls, localns={**self._names, cls.__name__: cls}, include_extras=True)
        except NameError as error:
            raise ConfigError(f"cannot resolve the type hints of {cls.__name__}: {error}") from error
        if hasattr(cls, "__required_keys__"):
            # `__required_keys__` misses these marks when hints are written as strings.
            marks = {name: getattr(typing.get_origin(hint), "_name", "") for name, hint in hints.items()}
            required = {
                n for n, m in marks.items() if m == "Required" or (m != "NotRequired" and n in cls.__required_keys__)
            }
        else:
            declared = [field for field in dataclasses.fields(cls) if field.init]
            hints = {field.name: hints[field.name] for field in declared}
            required = {field.name for field in declared if field.default is field.default_factory}
        self._open.append(cls)
        schema, convert = self.fields([(name, hint, name in required) for name, hint in hints.items()])
        self._open.pop()
        if self._defs.get(cls.__name__) == {}:
            self._defs[cls.__name__] = schema
        self._converters[cls] = lambda data: cls(**convert(data))
        return schema, self._converters[cls]

    def _union(self, choices: list[Adapted]) -> Adapted:
        def convert(value: Any) -> Any:
            return next((convert for schema, convert in choices if self._fits(schema, value)), _same)(value)

        return {"anyOf": [schema for schema, _ in choices]}, convert

    def _fits(self, schema: Schema, value: Any) -> bool:
        """Enough of validation to tell the choices of a union apart. The runtime has done the rest."""
        if "$ref" in schema:
            return self._fits(self._defs[schema["$ref"].rpartition("/")[2]], value)
        kind = _KINDS[type(value)]
        if schema.get("type", kind) not in (kind, "number" if kind == "integer" else kind):
            return False
        if value not in schema.get("enum", [value]) or value != schema.get("const", value):
            return False
        if kind == "array":
            return all(self._fits(schema.get("items", {}), item) for item in value)
        if kind != "object":
            return True
        known, closed = schema.get("properties", {}), schema.get("additionalProperties") is False
        return all(name in value for name in schema.get("required", ())) and all(
            self._fits(known[name], item) if name in known else not closed for name, item in value.items()
        )


def _choice(values: list[Any]) -> Schema:
    kinds = {_SCALARS.get(type(value)) for value in values}
    return {"type": kinds.pop(), "enum": values} if len(kinds) == 1 and None not in kinds else {"enum": values}
