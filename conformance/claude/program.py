"""Plays the case on stdin through `claude_agent_sdk`, and prints what it saw. It never judges."""

import asyncio
import dataclasses
import json
import os
import sys
import warnings
from pathlib import Path
from typing import Annotated

if os.environ.get("USE_MODULE"):
    import snaffle.claude

    snaffle.claude.install()

import claude_agent_sdk as sdk

warnings.simplefilter("ignore")
case = json.load(sys.stdin)
known = {}
store = sdk.InMemorySessionStore() if hasattr(sdk, "InMemorySessionStore") else None


def plain(value):
    if dataclasses.is_dataclass(value):
        return {"class": type(value).__name__, **vars(value)}
    return repr(value)


def note(channel, value):
    print(json.dumps([channel, value], default=plain), flush=True)


def filled(value):
    if isinstance(value, dict):
        return {key: filled(each) for key, each in value.items()}
    if isinstance(value, list):
        return [filled(each) for each in value]
    return known.get(value, value) if isinstance(value, str) else value


def saw(message):
    note("messages", message)
    data = vars(message) | getattr(message, "data", {})
    if isinstance(message, sdk.ResultMessage):
        known["$session"] = message.session_id
        known.setdefault("$first_session", message.session_id)
    elif isinstance(message, sdk.UserMessage | sdk.AssistantMessage):
        known.setdefault("$first_prompt" if isinstance(message, sdk.UserMessage) else "$first_reply", data.get("uuid"))
    elif data.get("subtype") == "task_started":
        known["$task"] = data["task_id"]


async def act(answer):
    if answer == "raise":
        raise RuntimeError("ZZraised")
    if answer == "hang":
        await asyncio.Event().wait()
    return answer


def hook(answers):
    async def callback(data, call_id, context):
        note("callbacks", data)
        answer = await act(answers.pop(0) if answers else {})
        return {key + "_" * (key in ("continue", "async")): value for key, value in answer.items()}

    return callback


def permission(answers):
    async def callback(name, data, context):
        about = {field: getattr(context, field, None) for field in ("tool_use_id", "blocked_path")}
        note("callbacks", {"tool_name": name, "input": data, "suggests": bool(context.suggestions), **about})
        answer = await act(answers.pop(0))
        if answer["behavior"] == "deny":
            return sdk.PermissionResultDeny(**answer)
        updates = [sdk.PermissionUpdate.from_dict(each) for each in answer.get("updatedPermissions", ())]
        return sdk.PermissionResultAllow(updated_input=answer.get("updatedInput"), updated_permissions=updates or None)

    return callback


def own_server():
    @sdk.tool("add", "Adds.", {"a": Annotated[float, "First."], "b": float})
    async def add(data):
        note("callbacks", {"tool_name": "add", "input": data})
        return {"content": [{"type": "text", "text": f"ZZsum{data['a'] + data['b']:g}"}]}

    hints = {"annotations": sdk.ToolAnnotations(readOnlyHint=True)} if store else {}

    @sdk.tool("echo", "Answers with its input.", {"answer": str}, **hints)
    async def echo(data):
        answer = await act(json.loads(data["answer"]))
        return answer | {"is_error": answer.get("isError", False)}

    return sdk.create_sdk_mcp_server("own", "2.0.0", [add, echo])


def library_server():
    from mcp.server.mcpserver import MCPServer

    server = MCPServer("library")

    @server.tool(structured_output=False)
    def greet(who: str) -> str:
        return f"ZZhello{who}"

    return {"type": "sdk", "name": "library", "instance": server._lowlevel_server}


def options(step):
    given = json.loads(json.dumps(filled(case["options"] | step.get("options", {}))))
    given["cli_path"] = os.environ.get("REAL_CLI" if step.get("on_real_cli") else "CLI_PATH")
    if "can_use_tool" in given:
        given["can_use_tool"] = permission(given["can_use_tool"])
    for matchers in given.get("hooks", {}).values():
        matchers[:] = [sdk.HookMatcher(hooks=[hook(each.pop("answers", []))], **each) for each in matchers]
    for name, agent in given.get("agents", {}).items():
        given["agents"][name] = sdk.AgentDefinition(**agent)
    for name, server in given["mcp_servers"].items() if isinstance(given.get("mcp_servers"), dict) else ():
        given["mcp_servers"][name] = server if isinstance(server, dict) else globals()[f"{server}_server"]()
    if isinstance(given.get("settings"), dict):
        given["settings"] = json.dumps(given["settings"])
    if given.get("session_store"):
        given["session_store"] = store
    return sdk.ClaudeAgentOptions(**given)


async def stream(contents):
    for content in contents:
        yield {"type": "user", "message": {"role": "user", "content": content}, "parent_tool_use_id": None}


async def session_function(step):
    name, *args = filled(step["function"])
    if name == "import_session_to_store":
        return await sdk.import_session_to_store(*args, store)
    if step.get("store"):
        function = getattr(sdk, f"{name}_from_store", None) or getattr(sdk, f"{name}_via_store")
        result = await function(store, *args, **filled(step.get("with", {})))
    else:
        result = getattr(sdk, name)(*args, **filled(step.get("with", {})))
    if name == "fork_session":
        known["$fork"] = result.session_id
    return result


async def play(step, client):
    verb, value = next(iter(step.items()))
    if verb == "query":
        async for message in sdk.query(
            prompt=value if isinstance(value, str) else stream(value), options=options(step)
        ):
            saw(message)
    if verb in ("send", "ask"):
        await client.query(value)
    if verb in ("receive", "ask"):
        async for message in client.receive_response():
            saw(message)
    if verb == "call":
        note("answers", {"call": value[0], "value": await getattr(client, value[0])(*filled(value[1:]))})
    if verb == "function":
        note("answers", {"call": value[0], "value": await session_function(step)})
    if verb == "read":
        note("answers", {"call": "read", "input": Path(value).read_text() if Path(value).exists() else None})
    if verb == "model":
        from urllib.request import urlopen

        await asyncio.to_thread(urlopen, os.environ["ANTHROPIC_BASE_URL"] + value)
    if verb == "session":
        async with sdk.ClaudeSDKClient(options(step)) as client:
            await play_all(value, client)


async def play_all(steps, client=None):
    for step in steps:
        try:
            await play(step, client)
        except Exception as error:
            classes = ("ResultError", "ProcessError", "CLIConnectionError", "ValueError", "FileNotFoundError")
            kind = next((each.__name__ for each in type(error).__mro__ if each.__name__ in classes), "Exception")
            fields = {name: getattr(error, name, None) for name in ("exit_code", "subtype", "api_error_status")}
            note("answers", {"call": "raised", "class": kind, "why": repr(error), **fields})


asyncio.run(play_all(case["steps"]))
