"""What only `snaffle.claude` can get wrong. Its behaviour in sessions is compared in conformance/claude."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal, TypedDict

import pydantic
import pytest

from snaffle import claude
from snaffle.claude.testing import run_session_store_conformance

SESSION = "11111111-2222-4333-8444-555555555555"


def python(source):
    env = os.environ | {"PYTHONPATH": str(Path(claude.__file__).parents[2])}
    return subprocess.run([sys.executable, "-S", "-c", source], env=env, capture_output=True, text=True, timeout=30)


def stand_in(tmp_path, body):
    """A program that answers `initialize`, and then does as told."""
    path = tmp_path / "runtime"
    path.write_text(f"""#!{sys.executable}
import json, os, sys, time
send = lambda **message: print(json.dumps(message), flush=True)
hello = json.loads(input())
send(type="control_response", response=dict(subtype="success", request_id=hello["request_id"]))
{body}
""")
    path.chmod(0o755)
    return path


def collect(**options):
    async def main():
        return [each async for each in claude.query(prompt="hi", options=claude.ClaudeAgentOptions(**options))]

    return asyncio.run(main())


def test_install_gives_the_same_classes_under_every_name():
    done = python("""
import snaffle.claude as ours
ours.install(); ours.install()
import claude_agent_sdk.types, claude_agent_sdk.testing, importlib.metadata
import claude_agent_sdk._internal.transport.subprocess_cli as transport
from claude_agent_sdk._internal.message_parser import parse_message
from claude_agent_sdk._errors import MessageParseError
assert claude_agent_sdk.types.TextBlock is ours.TextBlock
assert issubclass(transport.SubprocessCLITransport, ours.Transport)
assert importlib.metadata.version("claude-agent-sdk") == claude_agent_sdk.__version__
""")
    assert done.returncode == 0, done.stderr


def test_install_refuses_to_leave_two_packages_in_use():
    done = python("import sys, snaffle.claude; sys.modules['claude_agent_sdk'] = sys; snaffle.claude.install()")
    assert "already imported" in done.stderr


def test_secrets_and_large_prompts_stay_out_of_argv(tmp_path):
    path = stand_in(tmp_path, "send(type='system', subtype='echo', argv=sys.argv, hello=hello['request'])")
    servers = {"s": {"command": "x", "env": {"K": "hidden"}}}
    [echo] = collect(
        cli_path=path, system_prompt="hidden" * 400_000, mcp_servers=servers, settings='{"model": "hidden"}'
    )
    assert "hidden" not in str(echo.data["argv"])
    assert json.dumps(echo.data["hello"]).count("hidden") == 400_002


def test_a_settings_file_keeps_its_restrictions_when_a_sandbox_is_added(tmp_path):
    path = stand_in(tmp_path, "send(type='system', subtype='echo', **hello['request']['settings'])")
    settings = {"permissions": {"deny": ["Read(/keys/**)"]}, "sandbox": {"filesystem": {"denyRead": ["keys"]}}}
    (tmp_path / "s.json").write_text(json.dumps(settings), encoding="utf-8-sig")
    [echo] = collect(cli_path=path, cwd=tmp_path, settings="s.json", sandbox={"filesystem": {"denyRead": ["/x"]}})
    assert echo.data["permissions"]["deny"] == [f"Read(/{tmp_path}/keys/**)"]
    assert echo.data["sandbox"]["filesystem"]["denyRead"] == [f"{tmp_path}/keys", "/x"]


def test_unknown_messages_are_skipped_and_a_crash_is_raised(tmp_path):
    lines = []
    with pytest.raises(claude.ProcessError) as raised:
        collect(cli_path=stand_in(tmp_path, "send(type='novel'); print('noise'); sys.exit('why')"), stderr=lines.append)
    assert (raised.value.exit_code, lines) == (1, ["why"])


def test_a_missing_binary_names_the_option():
    with pytest.raises(claude.CLINotFoundError, match="cli_path="):
        collect(cli_path="/nowhere/snaffle")


def test_a_runtime_that_ignores_its_input_is_ended(tmp_path, monkeypatch):
    monkeypatch.setattr(claude._transport, "GRACE", 0.05)
    path = stand_in(tmp_path, "send(type='system', subtype='pid', pid=os.getpid()); time.sleep(600)")

    async def main():
        async with claude.ClaudeSDKClient(claude.ClaudeAgentOptions(cli_path=path)) as client:
            return (await anext(client.receive_messages())).data["pid"]

    with pytest.raises(ProcessLookupError):
        os.kill(asyncio.run(main()), 0)


def test_a_store_that_fails_is_reported_and_the_run_goes_on(tmp_path, monkeypatch):
    class Full(claude.InMemorySessionStore):
        async def append(self, key, entries):
            raise OSError("full")

    monkeypatch.setattr(claude._mirror, "RETRY_PAUSES", (0, None))
    body = f"""
send(type='transcript_mirror', filePath='{tmp_path}/projects/p/{SESSION}.jsonl', entries=[dict(type='user')])
send(type='result', subtype='success', duration_ms=0, duration_api_ms=0, is_error=False, num_turns=1, session_id='')"""
    error, result = collect(
        cli_path=stand_in(tmp_path, body), session_store=Full(), env={"CLAUDE_CONFIG_DIR": str(tmp_path)}
    )
    assert (error.error, error.key["session_id"], result.subtype) == ("full", SESSION, "success")


def test_schemas_come_from_hints_and_pydantic_models():
    class Typed(TypedDict, total=False):
        sizes: Annotated[list[int] | None, "In mm."]
        kind: Literal["a", "b"]

    class Model(pydantic.BaseModel):
        count: int

    hints = claude.ToolAnnotations(read_only_hint=True)
    tools = [claude.tool("t", "d", schema, hints)(None) for schema in (Typed, Model)]
    typed, model = claude.create_sdk_mcp_server("s", tools=tools)["instance"].listing
    assert typed["inputSchema"]["properties"] == {
        "sizes": {"type": "array", "items": {"type": "integer"}, "description": "In mm."},
        "kind": {"type": "string", "enum": ["a", "b"]},
    }
    assert (model["inputSchema"]["required"], model["annotations"]) == (["count"], {"readOnlyHint": True})


@pytest.mark.parametrize(
    "given, fault",
    [
        ({"count": 1.0, "parts": [{"name": "ab"}], "note": None}, None),
        ({}, "required"),
        ({"count": True}, "type"),
        ({"count": 0}, "minimum"),
        ({"count": 1, "note": 2}, "anyOf"),
        ({"count": 1, "other": 1}, "not allowed"),
        ({"count": 1, "parts": [{"name": "abc"}]}, r"\[0\]\['name'\] does not meet maxLength"),
    ],
)
def test_a_handler_never_sees_input_that_breaks_its_schema(given, fault):
    class Part(pydantic.BaseModel):
        name: str = pydantic.Field(max_length=2)

    class Order(pydantic.BaseModel, extra="forbid"):
        count: int = pydantic.Field(ge=1)
        parts: list[Part] = []
        note: str | None = None

    @claude.tool("t", "d", Order)
    async def handler(data):
        return {"content": []}

    call = claude.create_sdk_mcp_server("s", tools=[handler])["instance"].call("t", given)
    with pytest.raises(ValueError, match=fault) if fault else nullcontext():
        assert asyncio.run(call) == {"content": [], "isError": False}


def test_a_torn_transcript_with_parallel_calls_is_read_whole(tmp_path, monkeypatch):
    def line(kind, uuid, parent, block):
        message = {"id": "m" if kind == "assistant" else None, "content": [block]}
        return json.dumps({"type": kind, "uuid": uuid, "parentUuid": parent, "message": message})

    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path))
    (tmp_path / "projects/p").mkdir(parents=True)
    lines = [
        line("user", "ask", None, {"type": "text", "text": "long " * 30_000}),
        line("assistant", "one", "ask", {"type": "tool_use", "id": "1"}),
        line("assistant", "two", "one", {"type": "tool_use", "id": "2"}),
        line("user", "second", "two", {"type": "tool_result", "tool_use_id": "2"}),
        line("user", "first", "one", {"type": "tool_result", "tool_use_id": "1"}),
        '{"type": "assis',
    ]
    (tmp_path / f"projects/p/{SESSION}.jsonl").write_text("\n".join(lines))
    claude.rename_session(SESSION, "Title")
    assert [each.uuid for each in claude.get_session_messages(SESSION)] == ["ask", "one", "two", "second", "first"]
    assert [(each.summary, len(each.first_prompt)) for each in claude.list_sessions()] == [("Title", 200)]


def test_the_store_check_passes_ours_and_fails_one_that_reorders():
    class Reordering(claude.InMemorySessionStore):
        async def append(self, key, entries):
            await super().append(key, entries[::-1])

    asyncio.run(run_session_store_conformance(claude.InMemorySessionStore))
    with pytest.raises(AssertionError, match="in order"):
        asyncio.run(run_session_store_conformance(Reordering))
