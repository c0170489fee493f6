"""Checks a tool's input against its JSON Schema, since its handler relies on that. Unknown keywords pass."""

import operator
import re
from collections.abc import Iterator
from typing import Any

_KINDS = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}
_NUMBER = {
    "minimum": operator.ge,
    "maximum": operator.le,
    "exclusiveMinimum": operator.gt,
    "exclusiveMaximum": operator.lt,
}
_SIZES = {"string": "Length", "array": "Items", "object": "Properties"}


def _kinds(value: Any) -> set[str]:
    kind = _KINDS[type(value)]
    return {"integer", "number"} if kind == "integer" or (kind == "number" and value.is_integer()) else {kind}


def _resolve(root: Any, pointer: str) -> Any:
    for step in pointer.split("/")[1:]:
        root = root[int(step) if isinstance(root, list) else step.replace("~1", "/").replace("~0", "~")]
    return root


def _broken(value: Any, schema: dict[str, Any], root: Any) -> Iterator[str]:
    """The keywords that the value itself breaks."""

    def fits(part: Any) -> bool:
        return not any(faults(value, part, root))

    kinds, size = _kinds(value), _SIZES.get(_KINDS[type(value)])
    checks = {
        "type": lambda wanted: kinds & ({wanted} if isinstance(wanted, str) else set(wanted)),
        "enum": lambda choices: value in choices,
        "const": lambda only: value == only,
        "anyOf": lambda parts: any(map(fits, parts)),
        "oneOf": lambda parts: sum(map(fits, parts)) == 1,
        "not": lambda part: not fits(part),
        "pattern": lambda pattern: "string" not in kinds or re.search(pattern, value),
        "required": lambda names: "object" not in kinds or set(names) <= set(value),
        f"min{size}": lambda least: len(value) >= least,
        f"max{size}": lambda most: len(value) <= most,
    }
    for keyword, given in schema.items():
        if keyword in checks and not checks[keyword](given):  # type: ignore[no-untyped-call]
            yield keyword
        elif keyword in _NUMBER and "number" in kinds and not _NUMBER[keyword](value, given):
            yield keyword


def faults(value: Any, schema: Any, root: Any, at: str = "the input") -> Iterator[str]:
    """What is wrong with a value, in words for the model."""
    if not isinstance(schema, dict):
        yield from [f"{at} is not allowed"] if schema is False else []
        return
    yield from (f"{at} does not meet {keyword}: {schema[keyword]!r}" for keyword in _broken(value, schema, root))
    referred = [_resolve(root, schema["$ref"])] if schema.get("$ref", "").startswith("#") else []
    for part in [*referred, *schema.get("allOf", ())]:
        yield from faults(value, part, root, at)
    if isinstance(value, dict):
        others = "patternProperties" in schema or schema.get("additionalProperties")
        for name, each in value.items():
            yield from faults(each, schema.get("properties", {}).get(name, others), root, f"{at}[{name!r}]")
    elif isinstance(value, list):
        for index, each in enumerate(value):
            first = schema.get("prefixItems", ())
            yield from faults(each, first[index] if index < len(first) else schema.get("items"), root, f"{at}[{index}]")
