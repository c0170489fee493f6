"""Feeds damaged input to each parser of ours, through the real binary. Any answer is fine; a panic or a hang is not.

Usage: fuzz.py ROUNDS [--seed N] [TARGET ...]. A failure names the target and the seed that repeats it alone.
"""

from __future__ import annotations

import argparse
import copy
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

from harness import DEADLINE, Fault, Model, Runtime, environment
from streams import EVENTS, frame

ODD: list[Any] = [
    None,
    True,
    0,
    1,
    3,
    -1,
    2**32,
    2**63,
    2**64 - 1,
    1e308,
    0.5,
    "",
    " ",
    "é\ud800\0",
    "x" * 5000,
    [],
    {},
]
Round = Callable[[Random], None]


def damage_json(random: Random, value: Any) -> Any:
    """A copy with a few values replaced, swapped, repeated or removed."""
    root = [copy.deepcopy(value)]
    for _ in range(random.randint(1, 3)):
        places: list[tuple[Any, Any]] = []
        containers = [root[0]]
        for container in containers:
            for key in container if isinstance(container, dict) else range(len(container)):
                places.append((container, key))
                if isinstance(container[key], (dict, list)):
                    containers.append(container[key])
        if not places:
            break
        (container, key), (other, other_key) = random.choice(places), random.choice(places)
        action = random.random()
        if action < 0.25:
            del container[key]
        elif action < 0.45 and isinstance(container, list):
            container.insert(random.randrange(len(container)), copy.deepcopy(container[key]))
        else:
            container[key] = copy.deepcopy(other[other_key] if action < 0.65 else random.choice(ODD))
    return root[0]


def damage_bytes(random: Random, data: bytes) -> bytes:
    damaged = bytearray(data)
    for _ in range(random.randint(1, 3)):
        start = random.randrange(len(damaged) + 1)
        piece = random.choice([b"", random.randbytes(2), bytes(random.choices(b"\\\"'{}[]()*$`|&;<>:,\r\n ", k=2))])
        damaged[start : start + random.choice([0, 1, 1, 8, len(data)])] = piece * random.choice([1, 1, 1, 200])
    return bytes(damaged)


def damage(random: Random, value: Any, encode: Callable[[Any], bytes]) -> bytes:
    return damage_bytes(random, encode(value)) if random.random() < 0.3 else encode(damage_json(random, value))


def lines(values: list[Any]) -> bytes:
    return b"".join(json.dumps(value, separators=(",", ":")).encode() + b"\n" for value in values)


def framing(runtime: Runtime, _: Model) -> Round:
    agent = {"store": "memory", "script": [{"text": "hi"}], "max_turns": 2, "timeout": 1, "compaction": {"window": 50}}
    runtime.call("session/open", session_id="s", create=True, options=agent)
    image = {"type": "image", "media_type": "image/png", "data": "iVBORw0KGgo="}
    requests: dict[str, Any] = {
        "session/run": {"prompt": "/x y", "overrides": {"output_schema": {"type": "object"}}, "subscription": 1},
        "session/submit": {"content": [{"type": "text", "text": "é"}, image], "strategy": "steer"},
        "session/subscribe": {"subscription": 2, "after": 1},
        "session/list": {"limit": 2, "cursor": "1:s", "metadata": {"a": 1}},
        "plan/propose": {"expires_in": 1},
        "request/cancel": {"id": 1},
    }

    def one(random: Random) -> None:
        method, params = random.choice(list(requests.items()))
        request = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": method,
            "params": {"session_id": "s", "options": agent, **params},
        }
        runtime.send(damage(random, [request], lines))
        runtime.call("initialize", protocol_version=1)

    return one


def wires(runtime: Runtime, server: Model) -> Round:
    def run(model: str) -> Any:
        options = {"model": model, "base_url": server.url, "api_key": "k", "store": "memory", "tools": ["ls"]}
        # The second turn sends the damaged reply back.
        result = runtime.call("session/run", prompt="Go", options={**options, "max_turns": 2, "max_retries": 0})[
            "result"
        ]
        runtime.call("session/delete", session_id=result["session_id"], options=options)
        return result

    for model, events in EVENTS.items():
        server.body = frame(model, events)
        if (result := run(model))["stop_reason"] != "max_turns":
            raise Fault(f"the undamaged stream of {model} gave {result.get('error')}")

    def one(random: Random) -> None:
        model = random.choice(list(EVENTS))
        server.body = damage(random, EVENTS[model], lambda events: frame(model, events))
        run(model)

    return one


def log(runtime: Runtime, _: Model) -> Round:
    folder = runtime.workspace.parent / "sessions"
    options: dict[str, Any] = {"session_dir": str(folder), "tools": ["write", "task"], "durability": "none"}
    calls = [{"name": "write", "input": {"file_path": "a", "content": "x"}}, {"name": "task", "input": {"prompt": "p"}}]
    script = [{"tool_calls": calls}, *({"text": text} for text in ["child", "done", "summary", "more"])]
    first = {"options": {**options, "script": script}}
    result = runtime.call("session/run", prompt="Go", idempotency_key="k", **first)["result"]
    first["session_id"], message = result["session_id"], result["messages"][1]["id"]
    runtime.call("session/compact", **first)
    runtime.call("session/rollback", to=message, files=True, **first)
    runtime.call("session/run", prompt="Again", **first)
    entries = [json.loads(line) for line in (folder / f"{result['session_id']}.jsonl").read_text().splitlines()]

    def one(random: Random) -> None:
        name = f"damaged-{random.getrandbits(64)}"
        (folder / f"{name}.jsonl").write_bytes(damage(random, entries[: random.randint(2, len(entries))], lines))
        session = {"session_id": name, "options": {**options, "script": [{"text": name}] * 3}}
        for method, params in [
            ("tree", {}),
            ("export", {"format": random.choice(["html", "markdown"])}),
            ("wait", {}),
            ("run", {"prompt": "Go", "idempotency_key": random.choice("kl")}),
            ("rollback", {"to": message}),
            ("compact", {}),
            ("usage", {}),
            ("close", {}),
        ]:
            runtime.call(f"session/{method}", **session, **params)
        (folder / f"{name}.jsonl").unlink()

    return one


def rules(runtime: Runtime, _: Model) -> Round:
    texts = [
        "Bash(echo *)",
        "bash(ls:*)",
        "Edit(src/**/{a,b}.[ch])",
        "Read(~/é)",
        "WebFetch(domain:*.test)",
        "mcp__a__*",
    ]
    commands = [
        "A=1 env -i sh -c 'echo $(ls) `pwd`' | xargs -n1 echo >a",
        "for é in {1..3}; do cat <<E\n${é:-x}\nE\ndone",
    ]

    def one(random: Random) -> None:
        rule, command = (
            damage_bytes(random, random.choice(seeds).encode()).decode(errors="replace") for seeds in (texts, commands)
        )
        script = [{"tool_calls": [{"name": "bash", "input": {"command": command}}]}, {"text": str(random.random())}]
        # The ask rule means that no command runs.
        options = {"store": "memory", "script": script, "ask": ["bash"], "deny": [rule] * (random.random() < 0.5)}
        if result := runtime.call("session/run", prompt="Go", options=options).get("result"):
            if any(event["type"] == "tool_started" for event in result["notifications"]):
                raise Fault(f"an ask rule let {command!r} run")
            runtime.call("session/delete", session_id=result["session_id"], options=options)

    return one


def claude(runtime: Runtime, server: Model) -> Round:
    agents = {"a": {"description": "d", "prompt": "p", "tools": ["Read"], "maxTurns": 1}}
    hooks = {"Notification": [{"matcher": "a|b", "hookCallbackIds": ["h"], "timeout": 1}]}
    requests = [
        {"subtype": "initialize", "hooks": hooks, "agents": agents, "systemPrompt": ["s"], "skills": []},
        {"subtype": "set_permission_mode", "mode": "plan"},
        {"subtype": "set_max_thinking_tokens", "max_thinking_tokens": 2000},
        {"subtype": "rewind_files", "user_message_id": "u", "dry_run": True},
        {"subtype": "get_context_usage"},
    ]
    messages: list[Any] = [{"type": "control_request", "request_id": "r", "request": request} for request in requests]
    content = [{"type": "text", "text": "/é @a"}, {"type": "image", "source": {"type": "base64", "data": "AA=="}}]
    messages += [{"type": "user", "uuid": "u", "message": {"role": "user", "content": c}} for c in (content, "Go")]
    flags = ["--output-format=stream-json", "--input-format=stream-json", "--include-partial-messages", "--max-turns=2"]
    model = {"ANTHROPIC_BASE_URL": server.url, "ANTHROPIC_API_KEY": "k", "CLAUDE_CODE_MAX_RETRIES": "0"}

    def one(random: Random) -> None:
        events = EVENTS["anthropic/claude-opus-5"]
        server.body = frame("anthropic", damage_json(random, events) if random.random() < 0.5 else events)
        command, env = [os.environ["SNAFFLE_BIN"], *flags], {**environment(runtime.workspace.parent), **model}
        given = damage(random, messages, lines)
        done = subprocess.run(
            command, input=given, capture_output=True, cwd=runtime.workspace, env=env, timeout=DEADLINE
        )
        if done.returncode not in (0, 1) or b"panicked" in done.stderr:
            raise Fault(f"exit {done.returncode}: {done.stderr[-500:]!r}")

    return one


TARGETS = {target.__name__: target for target in (framing, wires, log, rules, claude)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", type=int)
    parser.add_argument("targets", nargs="*", default=list(TARGETS))
    parser.add_argument("--seed", type=int, default=0, help="the first round's")
    arguments, server, failed = parser.parse_args(), Model(), 0
    for name in arguments.targets:
        with tempfile.TemporaryDirectory() as folder:
            runtime, seed = Runtime(Path(folder)), arguments.seed
            try:
                one = TARGETS[name](runtime, server)
                for seed in range(arguments.seed, arguments.seed + arguments.rounds):
                    one(Random(seed))
            except (Fault, subprocess.TimeoutExpired) as fault:
                print(f"FAILED: fuzz.py 1 {name} --seed {seed}: {fault}", flush=True)
                failed += 1
            finally:
                runtime.close()
    print(f"{len(arguments.targets) - failed} passed, {failed} failed")
    return failed


if __name__ == "__main__":
    sys.exit(main())
