"""The base of the generated types.

They look like dataclasses, but cost almost nothing to define or decode: an instance adopts the parsed JSON object as
its `__dict__`, which also keeps the fields that a newer runtime adds.
"""

from __future__ import annotations

from ._codec import dumps, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, ClassVar

    from typing_extensions import Self, dataclass_transform
else:

    def dataclass_transform():
        return lambda cls: cls


DECODERS: dict[str, Callable[[Any], Any]] = {}


def decode(kind: str, data: Any) -> Any:
    """Turns parsed JSON into a generated type, given as `Name`, `[Name]` for a list or `{Name}` for a map."""
    if decoder := DECODERS.get(kind):
        return decoder(data)
    inner = kind[1:-1]
    if kind[0] == "[":
        return [decode(inner, item) for item in data]
    return {key: decode(inner, item) for key, item in data.items()}


def union(members: tuple[type[Model], ...], unknown: type[Model]) -> Callable[[Any], Any]:
    """The decoder of a tagged union."""
    by_tag = {vars(member)["type"]: member._adopt for member in members}
    return lambda data: by_tag.get(data["type"], unknown._adopt)(data)


class _Empty:
    def __init__(self, make: Callable[[], object]) -> None:
        self._make = make

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type) -> object:
        return self if instance is None else vars(instance).setdefault(self._name, self._make())


def empty(make: Callable[[], object]) -> Any:
    """The default of a list or map that is left out of JSON when it is empty."""
    return _Empty(make)


@dataclass_transform()
class Model:
    """A value of the protocol. Its first field may be passed by position."""

    _nested: ClassVar[tuple[tuple[str, str], ...]] = ()
    _secret: ClassVar[tuple[str, ...]] = ()

    def __init__(self, *first: Any, **fields: Any) -> None:
        cls = type(self)
        declared = next(base for base in cls.__mro__ if base.__base__ is Model).__annotations__
        names = [name for name, hint in declared.items() if not hint.startswith(("ClassVar", "KW_ONLY"))]
        if first:
            if len(first) > 1 or not names or names[0] in fields:
                raise TypeError(f"{cls.__name__}() takes only its first field by position")
            fields = {names[0]: first[0], **fields}
        if unknown := [name for name in fields if name not in names]:
            raise TypeError(f"{cls.__name__}() has no field {unknown[0]!r}; it has {', '.join(names) or 'none'}")
        if missing := [name for name in names if name not in fields and not hasattr(cls, name)]:
            raise TypeError(f"{cls.__name__}() needs {', '.join(missing)}")
        if tag := getattr(cls, "type", None):
            vars(self)["type"] = tag
        vars(self).update(
            (name, value) for name, value in fields.items() if value is not None or not hasattr(cls, name)
        )

    @classmethod
    def _adopt(cls, data: dict[str, Any]) -> Self:
        for name, kind in cls._nested:
            if name in data:
                data[name] = decode(kind, data[name])
        self = object.__new__(cls)
        self.__dict__ = data
        return self

    def _wire(self) -> dict[str, Any]:
        cls = type(self)
        return {k: v for k, v in vars(self).items() if v or not isinstance(getattr(cls, k, None), _Empty)}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """The reverse of `to_dict`."""
        return cls._adopt(loads(dumps(data)))

    def to_dict(self) -> dict[str, Any]:
        """This value as plain data, in its form on the wire."""
        data: dict[str, Any] = loads(dumps(self))
        return data

    def to_json(self) -> str:
        """This value as one line of JSON."""
        return dumps(self).decode()

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._wire() == other._wire()

    def __repr__(self) -> str:
        tagged = getattr(type(self), "type", None)
        shown = {
            k: "<secret>" if k in self._secret else v for k, v in self._wire().items() if k != "type" or not tagged
        }
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in shown.items())})"
