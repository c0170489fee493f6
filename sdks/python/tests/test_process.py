"""The runtime process: finding it, losing it, and never leaving it behind."""

import gc
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import BINARY, gone, runtime_pid, until

import snaffle
from snaffle import Agent, RuntimeExited, RuntimeNotFound, tool


def program(name, body):
    path = Path(name).absolute()
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def test_a_run_imports_no_slow_module(python):
    source = """
        import sys
        from snaffle import Agent, tool
        def ping(n: int, tags: list[str] | None = None) -> str: return "pong"
        with Agent(script=[{"name": "ping", "input": {"n": 1}}, "ok"], tools=[tool(tier="read")(ping)]) as agent:
            print(agent.session().run("hi").text, *sys.modules)
    """
    answer, *modules = python(source, "-S").stdout.read().split()
    assert answer == "ok"
    assert not {"asyncio", "dataclasses", "inspect", "json", "re", "subprocess", "threading", "typing"} & {*modules}


def test_runtime_info_names_the_binary_and_the_versions_agree():
    info = snaffle.runtime_info()
    assert (info.path, info.version, info.protocol_version) == (BINARY, snaffle.__version__, 1)


def test_a_named_binary_that_is_missing_is_not_replaced(agent):
    with pytest.raises(RuntimeNotFound, match=r"'/no/such'.*executable=.*SNAFFLE_BIN.*wheel.*PATH"):
        agent(executable="/no/such").run("hi")


def test_the_binary_is_found_on_the_path(monkeypatch):
    monkeypatch.delenv("SNAFFLE_BIN")
    monkeypatch.setenv("PATH", os.getcwd())
    with pytest.raises(RuntimeNotFound, match="cannot find"):
        snaffle.runtime_info()
    os.symlink(BINARY, "snaffle")
    assert snaffle.runtime_info().path == os.path.abspath("snaffle")


def test_a_cluster_starts_the_binary_beside_the_usual_one(agent):
    program("snaffle-cluster", 'echo "cluster $1" >&2')
    with pytest.raises(RuntimeExited, match="cluster serve"):
        agent(executable="./snaffle", cluster={"temporal": "t", "postgres": "p"}).run("hi")


def test_an_early_exit_is_reported_with_its_last_words(agent):
    with pytest.raises(RuntimeExited, match=r"(?s)status 3.*out of cheese"):
        agent(executable=program("broken", "echo out of cheese >&2; exit 3")).run("x" * 1_000_000)


def test_a_program_that_does_not_speak_the_protocol_is_ended(agent):
    with pytest.raises(RuntimeExited, match=r"hello.*not the protocol.*signal 9"):
        agent(executable=program("chatty", "echo hello; exec sleep 600")).run("hi")


def test_a_crash_fails_the_waiting_call_and_the_next_starts_anew(agent):
    @tool(tier="read")
    def crash() -> None:
        os.kill(first, signal.SIGKILL)

    crashing = agent(script=[{"name": "crash"}], tools=[crash])
    first = runtime_pid(crashing)
    with pytest.raises(RuntimeExited, match="signal 9"):
        crashing.run("hi")
    assert runtime_pid(crashing) != first


def test_close_from_another_thread_interrupts_the_run(agent):
    started = threading.Event()
    slow = agent(script=[{"text": "late", "delay": 600}])
    pid = runtime_pid(slow)
    with ThreadPoolExecutor() as pool:
        run = pool.submit(slow.run, "hi", on_notification=lambda event: started.set())
        started.wait()
        slow.close()
        assert run.result().stop_reason == "interrupted"
    assert gone(pid)
    with pytest.raises(RuntimeExited, match="closed"):
        slow.run("again")


def test_a_forgotten_agent_takes_its_runtime_with_it():
    class Service:
        def __init__(self):
            self.agent = Agent(on_permission=self.gate)

        def gate(self, request): ...

    pid = runtime_pid(Service().agent)
    gc.collect()
    until(lambda: gone(pid))


def test_exit_does_not_wait_for_a_thread_that_it_has_frozen(python):
    host = python("""
        import threading
        from snaffle import Agent

        agent = Agent(script=[{"delay": 600}])
        stream = agent.stream("hi")
        next(stream)
        holder = threading.Thread(target=agent._connect().pipes._lock.acquire)
        holder.start()
        holder.join()
    """)
    assert host.wait() == 0


def test_ctrl_c_interrupts_the_run_and_spares_the_runtime(python):
    host = python("""
        import signal
        from snaffle import Agent, ToolContext, tool

        # A shell's background job inherits SIGINT as ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)

        @tool(tier="read")
        def block(context: ToolContext):
            print("blocked", flush=True)
            context.wait()

        with Agent(script=[{"name": "block"}, "clean"], tools=[block]) as agent:
            session = agent.session()
            try:
                session.run("hi")
            except KeyboardInterrupt:
                print(session.run("again", strategy="reject").text)
    """)
    assert host.stdout.readline() == "blocked\n"
    os.killpg(host.pid, signal.SIGINT)
    assert host.stdout.read() == "clean\n"


def test_a_forked_child_gets_its_own_runtime_and_does_not_keep_its_parents(python):
    source = """
        import os, sys
        from snaffle import Agent

        agent = Agent(script=["ok"])
        pid = lambda: agent.client.initialize(protocol_version=1).pid
        parents = pid()
        if os.fork() == 0:
            print(parents, pid(), agent.run("hi").text, flush=True)
        sys.stdin.read()
    """
    host = python(source, "-Wignore")
    parents, childs, answer = host.stdout.readline().split()
    assert (answer, gone(parents), parents == childs) == ("ok", False, False)
    host.kill()
    until(lambda: gone(parents))
    assert not gone(childs)
