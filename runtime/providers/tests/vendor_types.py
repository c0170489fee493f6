"""Checks a file of requests against the types in the vendors' SDKs: `cargo xtask test servers vendor-types`."""

import collections
import collections.abc
import functools
import json
import re
import sys
import types
import typing
import warnings

import botocore.session
import botocore.validate
import typing_extensions
from anthropic.types.message_create_params import MessageCreateParamsStreaming
from google.genai import types as genai
from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

# Fields that a compatible service documents and OpenAI's types lack, by the route in the request's path.
CHAT_EXTENSIONS = {
    "deepseek": {"thinking", "reasoning_content"},
    "zai": {"thinking", "tool_stream", "reasoning_content"},
    "openrouter": {"reasoning", "reasoning_content", "reasoning_details", "cache_control"},
    "openai-compatible": {"reasoning", "reasoning_content"},
}
CONVERSE = botocore.session.get_session().get_service_model("bedrock-runtime").operation_model("ConverseStream")


def require(holds, message):
    if not holds:
        raise ValueError(message)


@functools.cache
def fields_of(kind):
    return typing_extensions.get_type_hints(kind, include_extras=True)


def check(value, kind, place, extra=frozenset()):
    """Holds a JSON value to a type made of TypedDicts. Unlike the SDKs themselves, it refuses unknown fields."""
    origin, arguments = typing_extensions.get_origin(kind), typing_extensions.get_args(kind)
    if origin in (typing_extensions.Required, typing_extensions.NotRequired, typing.Annotated):
        check(value, arguments[0], place, extra)
    elif isinstance(kind, typing_extensions.TypeAliasType):
        check(value, kind.__value__, place, extra)
    elif origin in (typing.Union, types.UnionType):
        problems = []
        for member in arguments:
            try:
                return check(value, member, place, extra)
            except ValueError as problem:
                problems.append(str(problem))
        raise ValueError(max(problems, key=lambda problem: len(problem.split(":")[0])))
    elif origin in (typing.Literal, typing_extensions.Literal):
        require(value in arguments, f"{place}: {value!r} is not one of {arguments}")
    elif typing_extensions.is_typeddict(kind):
        require(isinstance(value, dict), f"{place}: not an object")
        fields = fields_of(kind)
        for name, field in fields.items():
            if name in value:
                check(value[name], field, f"{place}.{name}", extra)
            else:
                require(typing_extensions.get_origin(field) is not typing_extensions.Required, f"{place}: no {name}")
        unknown = value.keys() - fields.keys() - extra
        require(not unknown, f"{place}: unknown fields {unknown}")
    elif origin in (dict, collections.abc.Mapping):
        require(isinstance(value, dict), f"{place}: not an object")
    elif origin is not None:
        require(isinstance(value, list), f"{place}: not a list")
        for index, item in enumerate(value):
            check(item, arguments[0], f"{place}[{index}]", extra)
    elif kind not in (object, typing.Any):
        require(isinstance(value, kind), f"{place}: not {kind}")


def anthropic(path, body):
    if "streamRawPredict" in path:
        body = {"model": "in the path", **body}
    check(body, MessageCreateParamsStreaming, "body", {"anthropic_version"})


def chat(path, body):
    check(body, CompletionCreateParamsStreaming, "body", CHAT_EXTENSIONS.get(path.split("/")[1], set()))


def responses(_path, body):
    check(body, ResponseCreateParamsStreaming, "body")


def gemini(_path, body):
    kinds = {
        "contents": genai.Content,
        "systemInstruction": genai.Content,
        "tools": genai.Tool,
        "generationConfig": genai.GenerationConfig,
    }
    for name, value in body.items():
        require(name in kinds, f"unknown field {name}")
        for item in value if isinstance(value, list) else [value]:
            # The SDK takes a signature as bytes, and the mock's are not base64.
            text = re.sub(r'"thoughtSignature": "[^"]*"', '"thoughtSignature": "AAAA"', json.dumps(item))
            with warnings.catch_warnings():
                warnings.simplefilter("error")  # An unknown enum value is only a warning.
                kinds[name].model_validate_json(text)


def check_strings(value, shape):
    """Enums, patterns and upper limits, which botocore's validator leaves to the service."""
    if shape.type_name == "structure" and not shape.is_document_type:
        for name, member in value.items():
            check_strings(member, shape.members[name])
    elif shape.type_name == "list":
        for item in value:
            check_strings(item, shape.member)
    elif shape.type_name == "string":
        rules = shape.metadata
        require(value in rules.get("enum", [value]), f"{value!r} is not a {shape.name}")
        require(re.fullmatch(rules.get("pattern", "(?s).*"), value), f"{value!r} does not match {shape.name}")
        require(len(value) <= rules.get("max", len(value)), f"{value!r} is too long for {shape.name}")


def bedrock(_path, body):
    body = {"modelId": "us.anthropic.claude-opus-5", **body}
    report = botocore.validate.ParamValidator().validate(body, CONVERSE.input_shape)
    require(not report.has_errors(), report.generate_report())
    check_strings(body, CONVERSE.input_shape)
    claude = body.get("additionalModelRequestFields", {})
    anthropic("", {"model": "", "max_tokens": 1, "messages": [], "stream": True, **claude})


WIRES = {
    "anthropic": anthropic,
    "openai-chat": chat,
    "openai-responses": responses,
    "gemini": gemini,
    "bedrock": bedrock,
}


def refuses_a_stray_field(wire, path, body):
    messages = next(name for name in ("messages", "input", "contents") if name in body)
    try:
        WIRES[wire](path, {**body, messages: [{**body[messages][0], "stray": 1}]})
    except ValueError:
        return True
    return False


def main():
    checked, problems = collections.Counter(), collections.Counter()
    with open(sys.argv[1], encoding="utf-8") as lines:
        for request in map(json.loads, lines):
            wire, path, body = request["wire"], request["path"], request["body"]
            if wire not in checked and not refuses_a_stray_field(wire, path, body):
                problems[f"the check for {wire} accepts anything"] += 1
            checked[wire] += 1
            try:
                WIRES[wire](path, body)
            except (ValueError, UserWarning) as problem:
                problems[f"{path}: {problem}"] += 1
    problems.update(f"no request on {wire}" for wire in WIRES.keys() - checked.keys())
    print(f"checked {dict(checked)}")
    if problems:
        sys.exit("\n".join(f"{count} x {problem}" for problem, count in problems.most_common(20)))


if __name__ == "__main__":
    main()
