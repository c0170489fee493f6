"""`AsyncAgent`: tasks, cancellation and event loops."""

import asyncio
import functools
import os
import signal
import threading

import pytest
from conftest import gone

import snaffle
from snaffle import AsyncAgent, RuntimeExited, tool

SLOW = {"text": "late", "delay": 600}


def in_loop(test):
    return functools.wraps(test)(lambda **fixtures: asyncio.run(test(**fixtures)))


async def runtime_pid(agent):
    return (await agent.client.initialize(protocol_version=1)).pid


@in_loop
async def test_cancelling_a_run_interrupts_it_and_its_tool():
    started, cancelled = asyncio.Event(), asyncio.Event()

    @tool(tier="read")
    async def sleep() -> None:
        try:
            started.set()
            await asyncio.sleep(600)
        finally:
            cancelled.set()

    async with AsyncAgent(script=[{"name": "sleep"}, "clean"], tools=[sleep]) as agent:
        session = await agent.session()
        run = asyncio.create_task(session.run("hi"))
        await started.wait()
        run.cancel()
        with pytest.raises(asyncio.CancelledError):
            await run
        assert (await session.run("again", strategy="reject")).text == "clean"
        await cancelled.wait()


@in_loop
async def test_a_bare_break_interrupts_the_run():
    async with AsyncAgent(script=[SLOW]) as agent:
        session = await agent.session()
        async for event in session.stream("hi"):
            if event.type == "reply_started":
                break
        assert (await session.wait()).stop_reason == "interrupted"


@in_loop
async def test_sync_tools_block_neither_the_loop_nor_each_other():
    everyone = threading.Barrier(40)

    @tool(tier="read")
    def meet() -> int:
        return everyone.wait()

    async with AsyncAgent(script=[{"name": "meet"}] * 40 + ["ok"] * 40, tools=[meet]) as agent:
        runs = await asyncio.gather(*(agent.run("hi") for _ in range(40)))
    assert {run.messages[2].content[0].value for run in runs} == set(range(40))


@in_loop
async def test_close_from_another_task_interrupts_the_run():
    started = asyncio.Event()
    agent = AsyncAgent(script=[SLOW])
    pid = await runtime_pid(agent)
    run = asyncio.create_task(agent.run("hi", on_notification=lambda event: started.set()))
    await started.wait()
    await agent.close()
    assert (await run).stop_reason == "interrupted"
    assert gone(pid)


@in_loop
async def test_a_crash_ends_a_subscription_and_the_next_call_starts_anew():
    async with AsyncAgent(script=["ok"]) as agent:
        events = await (await agent.session()).subscribe()
        os.kill(await runtime_pid(agent), signal.SIGKILL)
        with pytest.raises(RuntimeExited, match="signal 9"):
            await anext(events)
        assert (await agent.run("hi")).text == "ok"


def test_an_agent_outlives_its_first_event_loop():
    agent = AsyncAgent(script=["one", "two"])
    assert [asyncio.run(agent.run("hi")).text for _ in range(2)] == ["one", "two"]
    asyncio.run(agent.close())


@in_loop
async def test_a_message_larger_than_the_pipe_does_not_jam_the_others():
    async with AsyncAgent(script=["ok"] * 2, compaction={"auto": False}) as agent:
        prompts = ["é" * 1_000_000, "small"]
        runs = await asyncio.gather(*map(agent.run, prompts))
    assert [run.messages[0].text for run in runs] == prompts


@in_loop
async def test_query_yields_the_events_of_one_run():
    events = [event async for event in snaffle.query("hi", script=["ok"])]
    assert (events[-1].type, events[-1].text) == ("run_ended", "ok")
