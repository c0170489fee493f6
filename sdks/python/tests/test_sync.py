"""`Agent`: threads, callbacks, and the Python values that options take."""

import asyncio
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pydantic
import pytest

import snaffle
from snaffle import Allow, ConfigError, Deny, OutputError, Park, TextDelta, ToolContext, tool
from snaffle._callbacks import CALLBACKS

SLOW = {"text": "late", "delay": 600}


def results(run):
    return [message.text for message in run.messages if message.role == "tool"]


@tool(tier="write")
def save() -> str:
    return "saved"


def test_threads_share_an_agent_and_their_callbacks_run_side_by_side(agent):
    everyone = threading.Barrier(40)

    @tool(tier="read")
    def meet(context: ToolContext) -> str:
        everyone.wait()
        return context.session_id

    shared = agent(script=[{"name": "meet"}] * 40 + ["ok"] * 40, tools=[meet])
    with ThreadPoolExecutor(40) as pool:
        runs = list(pool.map(shared.run, ["hi"] * 40))
    assert [results(run) for run in runs] == [[run.session_id] for run in runs]


def test_an_async_tool_may_run_the_sync_agent_that_calls_another(agent):
    @tool(tier="read")
    async def nest(depth: int) -> str:
        await asyncio.sleep(0)
        return nested.run("deeper").text if depth else "bottom"

    calls = [{"name": "nest", "input": {"depth": depth}} for depth in (1, 0)]
    nested = agent(script=[*calls, "inner", "outer"], tools=[nest])
    assert results(nested.run("hi")) == ["inner"]


def test_an_interrupt_cancels_an_async_tool(agent):
    started, cancelled = threading.Event(), threading.Event()

    @tool(tier="read")
    async def sleep() -> None:
        try:
            started.set()
            await asyncio.sleep(600)
        finally:
            cancelled.set()

    session = agent(script=[{"name": "sleep"}], tools=[sleep]).session()
    session.submit("hi")
    started.wait()
    assert session.interrupt()
    cancelled.wait()


def test_break_interrupts_the_run_though_the_stream_is_still_referenced(agent):
    session = agent(
        script=[{"name": "bash", "input": {"command": "sleep 600"}}, "clean"], permission_mode="yolo"
    ).session()
    stream = session.stream("hi")
    for event in stream:
        if event.type == "tool_started":
            break
    assert session.run("again", strategy="reject").text == "clean"


def test_a_stream_has_its_result_at_the_end(agent):
    stream = agent(script=["hello"]).stream("hi")
    assert "".join(event.text for event in stream if isinstance(event, TextDelta)) == stream.result.text == "hello"


def test_closing_a_subscription_wakes_the_thread_that_reads_it(agent):
    session = agent(script=[SLOW]).session()
    events = session.subscribe()
    session.submit("hi")
    assert next(events).type == "prompt_queued"
    with ThreadPoolExecutor() as pool:
        rest = pool.submit(list, events)
        events.close()
        assert "run_ended" not in [event.type for event in rest.result()]
    assert session.interrupt()


def test_callbacks_of_one_call_are_dropped_after_it_and_not_before(agent):
    session = agent(script=[{"name": "save"}, "ok"] * 3).session()
    before = set(CALLBACKS)
    assert results(session.run("hi", tools=[save], on_permission=lambda request: Allow())) == ["saved"]
    assert set(CALLBACKS) <= before

    session.submit("hi", tools=[save], on_permission=lambda request: Allow())
    assert results(session.wait()) == ["saved"]
    assert set(CALLBACKS) <= before

    assert session.run("hi", tools=[save], on_permission=lambda request: Park()).stop_reason == "parked"
    assert results(session.resolve(session.pending()[0], Allow())) == ["saved"]
    assert set(CALLBACKS) <= before


@pytest.mark.parametrize("answer", [True, False, "allow", {"type": "allow"}])
def test_a_guard_that_answers_with_no_decision_denies(agent, answer):
    run = agent(script=[{"name": "save"}, "ok"], tools=[save], on_permission=lambda request: answer).run("hi")
    assert [denial.tool for denial in run.denials] == ["save"]


def test_overriding_hooks_does_not_remove_an_extensions_guard(agent):
    def register(api):
        api.tool(save)
        api.on("tool_call", lambda event: Deny(api.config["why"]))

    guarded = agent(script=[{"name": "save"}, "ok"], extensions=[(register, {"why": "frozen"})], permission_mode="yolo")
    run = guarded.with_options(hooks={}).run("hi", hooks={"stop": lambda event: None}, tools=[])
    assert "frozen" in run.denials[0].reason


def test_a_watcher_has_seen_the_run_when_it_returns(agent):
    seen = []
    agent(script=["ok"], extensions=[lambda api: api.subscribe(seen.append)]).run("hi")
    assert seen[-1].type == "run_ended"


def test_an_extension_file_runs_in_this_process(agent):
    source = "import os\r\ndef register(api):\r\n    api.command('pid', lambda args: f'{args} {os.getpid()}')\r\n"
    Path("pid.py").write_text(source, encoding="utf-8-sig")
    run = agent(script=["ok"], extensions=[Path("pid.py")]).run("/pid is")
    assert run.messages[0].text == f"is {os.getpid()}"


@pytest.mark.parametrize(
    ("outcome", "text", "is_error"),
    [
        (lambda: "a\ud800\u2028\0b", "a\ufffd\u2028\0b", False),
        (lambda: {"at": Path("/a"), "tags": {1}}, '{"at":"/a","tags":[1]}', False),
        (object, "no JSON form", True),
        (lambda: float("nan"), "not JSON compliant", True),
        (lambda: next(iter(())), "StopIteration", True),
        (lambda: sys.exit(1), "SystemExit", True),
    ],
)
def test_whatever_a_tool_does_the_run_goes_on(agent, outcome, text, is_error):
    run = agent(script=[{"name": "t"}, "ok"], tools=[tool("t", tier="read")(lambda: outcome())]).run("hi")
    assert text in run.messages[2].text
    assert (run.messages[2].content[0].is_error, run.text) == (is_error, "ok")


def test_a_path_in_a_prompt_is_a_file(agent):
    Path("notes.txt").write_text("buy milk")
    assert "buy milk" in agent(script=["ok"]).run(["Read:", Path("notes.txt")]).messages[0].text


def test_a_misspelt_option_that_holds_a_function_names_the_right_one(agent):
    with pytest.raises(ConfigError, match="on_permission"):
        agent(script=["ok"], on_permision=lambda request: None).run("hi")


def test_output_comes_as_the_callers_type(agent):
    @dataclass
    class Verdict:
        score: int

    class Even(pydantic.BaseModel):
        score: int

        @pydantic.field_validator("score")
        def check(cls, score):
            raise ValueError("it is odd")

    judge = agent(script=['{"score": 3}'] * 2)
    assert judge.run("hi", output_schema=Verdict).output == Verdict(3)
    with pytest.raises(OutputError, match="it is odd") as raised:
        judge.run("hi", output_schema=Even)
    assert raised.value.result.output == {"score": 3}


def test_messages_and_receipts_stand_for_their_ids(agent):
    session = agent(script=["one", "two"]).session()
    first = session.run("a").messages[-1]
    receipt = session.submit("b", "enqueue")
    session.wait()
    assert [message.text for message in session.fork(receipt).messages()] == ["a", "one", "b"]
    session.rollback(first)
    assert [message.text for message in session.messages()] == ["a", "one"]


def test_a_script_takes_tool_call_blocks_alone_or_inside_a_reply(agent):
    call = snaffle.ToolCall(name="ls", input={})
    result = agent(script=[call, {"text": "Again.", "tool_calls": [call]}, "Done."]).run("Look.")
    assert [message.role for message in result.messages].count("tool") == 2


def test_an_extension_can_watch_one_type_of_event(agent):
    seen = []
    agent(script=["x"], extensions=[lambda api: api.subscribe("run_ended", seen.append)]).run("a")
    assert [event.type for event in seen] == ["run_ended"]


def test_a_dropped_copy_does_not_silence_the_watcher_of_a_kept_one(agent):
    base, seen = agent(script=["x"] * 4), []
    kept = base.with_options(extensions=[lambda api: api.subscribe("run_ended", seen.append)])
    for _ in range(2):
        kept.run("a")
        base.with_options(extensions=[lambda api: api.subscribe(lambda event: None)]).run("b")
    assert len(seen) == 2


@pytest.mark.parametrize(
    ("mistake", "fix"),
    [
        (lambda make: make(extensions=[lambda api: api.submit("s", "x")]), "submit from a tool, hook or command"),
        (lambda make: make(extensions=[lambda api: api.subscribe("tool_call", print)]), "use on"),
        (lambda make: make(store=object()), "lacks create, get"),
        (lambda make: make(script=["x"]).run(None), "not NoneType"),
        (lambda make: snaffle.tool(print, tier="read"), "gives a decorator"),
        (lambda make: snaffle.AsyncAgent().__enter__(), "async with AsyncAgent"),
    ],
)
def test_a_mistake_is_answered_with_its_fix(agent, mistake, fix):
    with pytest.raises((snaffle.SnaffleError, TypeError), match=fix):
        mistake(agent)


def test_a_star_import_brings_the_lazy_names_too():
    names = {}
    exec("from snaffle import *", names)
    assert {"Agent", "AsyncAgent", "tool", "Deny", "ConfigError"} <= names.keys()
