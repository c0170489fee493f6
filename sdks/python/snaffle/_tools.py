"""The `@tool` decorator."""

from __future__ import annotations

import sys

from ._callbacks import ToolContext
from ._hints import Adapter
from .errors import ConfigError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Generic, ParamSpec, TypeVar

    from ._hints import Field
    from .types import Tier

    P = ParamSpec("P")
    R = TypeVar("R")
else:
    # Stand-ins that spare the import of `typing`. `Tool[...]` still works in annotations.
    P = R = None
    Generic = {(P, R): type("Generic", (), {"__class_getitem__": classmethod(type(list[int]))})}


class Tool(Generic[P, R]):
    """A function that a model can call. The program can still call it too."""

    def __init__(
        self,
        function: Callable[P, R],
        name: str | None,
        description: str | None,
        schema: Any,
        tier: Tier,
        names: dict[str, Any],
    ) -> None:
        self.function = self.__wrapped__ = function
        self.name: str = name or getattr(function, "__name__", "")
        self.description = self.__doc__ = _dedent(function.__doc__ or "") if description is None else description
        self.tier = tier
        if not self.name:
            raise ConfigError(f'{function!r} has no name; write tool("name", tier=...)')

        parameters, module = _parameters(function)
        adapter = Adapter({**module, **names})
        contexts = (ToolContext, ToolContext | None)
        # Beside a schema, hints are not needed, and may name types that only a type checker knows.
        self._contexts = [n for n, h, _ in parameters if "ToolContext" in str(h) and adapter.resolve(h) in contexts]
        parameters = [parameter for parameter in parameters if parameter[0] not in self._contexts]
        self._convert: Callable[[Any], Any]
        if schema is None:
            adapted, self._convert = adapter.fields(parameters)
        elif not isinstance(schema, dict):
            adapted, self._convert = adapter.adapt(schema)
        elif schema.get("type") == "object" or isinstance(schema.get("properties"), dict):
            adapted, self._convert = schema, dict
        else:
            adapted, self._convert = adapter.fields([(key, hint, True) for key, hint in schema.items()])
        self.input_schema = adapter.finish(adapted)
        whole = len(parameters) == 1 and parameters[0][0] not in adapted.get("properties", ())
        self._whole = parameters[0][0] if whole else None

    def arguments(self, data: dict[str, Any], context: ToolContext) -> dict[str, Any]:
        """The keyword arguments for a call with this input."""
        value = self._convert(data)
        arguments = {self._whole: value} if self._whole else value if isinstance(value, dict) else vars(value)
        return {**arguments, **dict.fromkeys(self._contexts, context)}

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.function(*args, **kwargs)

    def __get__(self, instance: object, owner: type | None = None) -> Tool[..., R]:
        """Makes a decorated method a tool of its instance."""
        if instance is None or not hasattr(self.function, "__get__") or not _is_method(self.function):
            return self
        bound: Tool[..., R] = object.__new__(Tool)
        vars(bound).update(vars(self), function=self.function.__get__(instance, owner))
        return bound

    def __repr__(self) -> str:
        return f"<tool {self.name}>"


def tool(
    name: str | None = None, description: str | None = None, schema: Any = None, *, tier: Tier
) -> Callable[[Callable[P, R]], Tool[P, R]]:
    """Makes a function, sync or async, a tool.

    Args:
        name: Default: the function's.
        description: What the model is told. Default: the docstring.
        schema: A JSON Schema, a type, or a dict of field names to types. Default: from the function's type hints.
            The function takes the fields as keywords, or the whole input as its one parameter.
        tier: `read` if it only looks, `write` if it changes things, `exec` if it can run anything.
    """
    if tier not in ("read", "write", "exec"):
        raise ConfigError(f"{tier!r} is not a tier; use read, write or exec")
    if callable(name):
        raise ConfigError("tool() gives a decorator; write tool(tier=...)(function)")
    # Hints that are written as strings may name the caller's local types.
    return lambda function: Tool(function, name, description, schema, tier, dict(sys._getframe(1).f_locals))


def _is_method(function: Any) -> bool:
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    return hasattr(function, "__code__") and function.__code__.co_varnames[:1] == ("self",)


def _parameters(function: Any) -> tuple[list[Field], dict[str, Any]]:
    """A function's named parameters, and the globals in which their hints were written."""
    if type(function) is type(_parameters) and not hasattr(function, "__wrapped__"):
        # Most tools are plain functions, and importing `inspect` takes longer than all the rest of the SDK.
        code = function.__code__
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        first_default = code.co_argcount - len(function.__defaults__ or ())
        optional = {*names[first_default : code.co_argcount], *(function.__kwdefaults__ or ())}
        fields = [(name, function.__annotations__.get(name, object), name not in optional) for name in names]
        by_position = code.co_posonlyargcount > 0
        module = function.__globals__
    else:
        import inspect

        named = [
            p
            for p in inspect.signature(function).parameters.values()
            if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        ]
        fields = [(p.name, object if p.annotation is p.empty else p.annotation, p.default is p.empty) for p in named]
        by_position = any(p.kind is p.POSITIONAL_ONLY for p in named)
        home = inspect.getmodule(getattr(function, "func", function))
        module = vars(home) if home else {}
    if by_position:
        raise ConfigError(f"{function!r} has positional-only parameters; a tool takes its input as keywords")
    return [field for field in fields if field[0] != "self"], module


def _dedent(doc: str) -> str:
    first, *rest = doc.strip().splitlines() or [""]
    indent = min((len(line) - len(line.lstrip()) for line in rest if line.strip()), default=0)
    return "\n".join([first, *(line[indent:] for line in rest)])
