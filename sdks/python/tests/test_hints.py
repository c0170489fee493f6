"""Schemas from type hints, and the values that a tool is then given."""

from __future__ import annotations

import datetime
import enum
import functools
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Optional

import pydantic
import pytest
from typing_extensions import NotRequired, TypedDict

from snaffle import ConfigError, ToolContext, tool


class Colour(enum.Enum):
    RED = "red"


@dataclass
class Node:
    name: str
    children: list[Node] = field(default_factory=list)


@dataclass
class Circle:
    kind: Literal["circle"]
    size: float


@dataclass
class Square:
    kind: Literal["square"]
    size: float


class Filter(TypedDict):
    colour: Colour
    limit: NotRequired[int]


class Owner(pydantic.BaseModel):
    name: str


class Pet(pydantic.BaseModel):
    owner: Owner


def given(function, data):
    """What the function returns for this input."""
    return function(**function.arguments(data, "the context"))


def test_the_schema_holds_the_signature_and_not_the_context():
    @tool(tier="read")
    def search(text: Annotated[str, "What to find."], context: ToolContext, *, order: Literal["a", "z"] = "a"):
        """Finds text.

        Quickly.
        """
        return text, context, order

    assert (search.name, search.description) == ("search", "Finds text.\n\nQuickly.")
    assert search.input_schema == {
        "type": "object",
        "properties": {
            "text": {"type": "string", "description": "What to find."},
            "order": {"type": "string", "enum": ["a", "z"]},
        },
        "required": ["text"],
        "additionalProperties": False,
    }
    assert given(search, {"text": "x"}) == ("x", "the context", "a")


@pytest.mark.parametrize(
    ("hint", "data", "value"),
    [
        (int, 3.0, 3),
        (Any, {"a": [1]}, {"a": [1]}),
        (Optional[Colour], "red", Colour.RED),  # noqa: UP045
        (Colour | None, None, None),
        (set[int], [1, 1], {1}),
        (tuple[int, Colour], [1, "red"], (1, Colour.RED)),
        (dict[str, list[Colour]], {"a": ["red"]}, {"a": [Colour.RED]}),
        (datetime.date, "2027-01-02", datetime.date(2027, 1, 2)),
        (Circle | Square, {"kind": "square", "size": 1}, Square("square", 1.0)),
        (Node, {"name": "a", "children": [{"name": "b"}]}, Node("a", [Node("b")])),
        (Filter, {"colour": "red"}, {"colour": Colour.RED}),
        (list[Pet], [{"owner": {"name": "n"}}], [Pet(owner=Owner(name="n"))]),
    ],
)
def test_input_arrives_as_the_hinted_type(hint, data, value):
    echo = tool("echo", "", {"x": hint}, tier="read")(lambda x: x)
    assert given(echo, {"x": data}) == value
    assert type(given(echo, {"x": data})) is type(value)


def test_references_resolve_from_the_root_of_the_schema():
    @tool(tier="read")
    def both(tree: Node, pet: Pet, only: Filter): ...

    schema = both.input_schema
    assert set(schema["$defs"]) == {"Node", "Owner"}
    assert schema["$defs"]["Node"]["properties"]["children"]["items"] == {"$ref": "#/$defs/Node"}
    assert schema["properties"]["tree"]["required"] == ["name"]
    assert schema["properties"]["only"]["required"] == ["colour"]


def test_a_local_type_resolves_though_hints_are_strings():
    @dataclass
    class Point:
        x: int

    @tool(tier="read")
    def move(to: Point):
        return to

    assert given(move, {"to": {"x": 1}}) == Point(1)


def test_beside_a_schema_the_input_comes_whole_or_as_keywords():
    decorate = tool("t", "", {"type": "object", "properties": {"a": {}}}, tier="read")
    assert given(decorate(lambda args: args), {"a": 1}) == {"a": 1}
    assert given(decorate(lambda a: a), {"a": 1}) == 1
    assert given(tool("t", "", Owner, tier="read")(lambda owner: owner), {"name": "n"}) == Owner(name="n")


def test_methods_and_wrapped_functions_are_tools():
    class Shop:
        price = 2

        @tool(tier="read")
        def cost(self, count: int):
            return self.price * count

        def paint(self, colour: Colour):
            return colour

    assert given(Shop().cost, {"count": 3}) == 6
    assert given(tool(tier="read")(Shop().paint), {"colour": "red"}) is Colour.RED
    assert given(tool(tier="read")(functools.cache(Shop().paint)), {"colour": "red"}) is Colour.RED


def test_what_cannot_be_a_tool_is_refused_at_once():
    def odd(x: complex): ...

    def undefined(x: Missing): ...  # noqa: F821

    with pytest.raises(ConfigError, match="has no JSON Schema"):
        tool(tier="read")(odd)
    with pytest.raises(ConfigError, match="'Missing'"):
        tool(tier="read")(undefined)
    with pytest.raises(ConfigError, match="read, write or exec"):
        tool(tier="safe")
