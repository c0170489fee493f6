"""Compares our modules' exports, signatures and fields with the installed upstream packages'."""

import dataclasses
import inspect
import json
import subprocess
import sys
import typing

import yaml
from isolation import HERE, ROOT, TOOLS

sys.path.insert(0, str(ROOT / "sdks/python"))


def parameters(function):
    found = inspect.signature(function).parameters.values()
    style = inspect.iscoroutinefunction(function), inspect.isasyncgenfunction(function)
    return [style, *((each.name, each.kind, repr(each.default)) for each in found if each.name != "message")]


def choices(hint):
    """The values of a literal, or the members of a union."""
    if typing.get_origin(hint) is typing.Literal:
        return set(typing.get_args(hint))
    return set().union(
        *(
            choices(each) if typing.get_origin(each) else {getattr(each, "__name__", "")}
            for each in typing.get_args(hint)
            if not isinstance(each, list)
        )
    )


def mismatches(name, theirs, ours):
    """Ours may have more keys and choices. Everything else must be equal."""
    if typing.is_typeddict(theirs):
        if theirs.__required_keys__ != ours.__required_keys__ or theirs.__optional_keys__ - ours.__optional_keys__:
            yield name
    elif typing.get_origin(theirs):
        if choices(theirs) - choices(ours):
            yield name
    elif inspect.isfunction(theirs):
        if parameters(theirs) != parameters(ours):
            yield name
    elif inspect.isclass(theirs):
        if [base.__name__ for base in theirs.__bases__] != [base.__name__ for base in ours.__bases__]:
            yield f"{name} (bases)"
        if dataclasses.is_dataclass(theirs) != dataclasses.is_dataclass(ours):
            yield name
        for member, value in vars(theirs).items():
            if member.startswith("_") and member not in ("__init__", "__aenter__", "__aexit__"):
                continue
            if not hasattr(ours, member):
                yield f"{name}.{member}"
            elif inspect.isfunction(value):
                yield from mismatches(f"{name}.{member}", value, getattr(ours, member))
    elif theirs != ours:
        yield name


def python():
    from importlib import import_module

    for suffix in ("", ".types", ".testing"):
        theirs, ours = import_module(f"claude_agent_sdk{suffix}"), import_module(f"snaffle.claude{suffix}")
        defined = [name for name in vars(theirs) if name[0].isupper() and not hasattr(typing, name) and name != "Path"]
        for name in getattr(theirs, "__all__", defined):
            yield from mismatches(name, getattr(theirs, name), getattr(ours, name)) if hasattr(ours, name) else [name]


def typescript():
    command = ["node", HERE / "exports.mjs", TOOLS / "claude-js/node_modules", ROOT / "sdks/typescript"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=120).stdout)


def main():
    listed = yaml.safe_load((HERE / "not_exported.yaml").read_text())
    faults = []
    for language, found in (("python", set(python())), ("typescript", set(typescript()))):
        known = {name for names in listed[language].values() for name in names}
        faults += [f"{language}: missing or different: {name}" for name in sorted(found - known)]
        faults += [
            f"{language}: now matches, so remove it from not_exported.yaml: {name}" for name in sorted(known - found)
        ]
        print(f"{language}: {len(known)} known gaps")
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
