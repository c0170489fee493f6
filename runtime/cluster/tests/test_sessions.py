"""What only a cluster does: moving sessions between workers, and between clients."""

import base64
import json
import os
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from model import plan, step
from servers import until

from snaffle import Allow, Park, SessionNotFound, tool

QUICK = "--takeover=3"


def results(run):
    assert run.stop_reason == "done"
    return json.loads(run.text)


def test_cwd_goes_in_without_ignored_files_and_the_result_comes_out(rig):
    rig.worker("--linger=0")
    for name, text in {"a.txt": "old", ".gitignore": ".env\nbuild\n", ".env": "private"}.items():
        (rig.cwd / name).write_text(text)
    agent = rig.agent()
    session = agent.session()
    session.run(plan(step("bash", command="echo new > a.txt; mkdir build; echo made > build/out")))
    until(lambda: not any(rig.workers[0].workspaces.iterdir()), "the worker to let go")
    assert "made" in results(session.run(plan(step("bash", command="cat build/out"))))[0]

    files = rig.files(agent, session.fork().id)
    assert (files / "a.txt").read_text() == "new\n"
    assert not (files / ".env").exists()
    assert (rig.cwd / "a.txt").read_text() == "old"


def test_a_takeover_keeps_stored_files_and_does_not_repeat_the_call_in_flight(rig):
    first, marks = rig.worker(QUICK, "--allow=yolo"), rig.folder / "marks"
    agent = rig.agent(permission_mode="yolo")
    session = agent.session()
    steps = plan(
        step("bash", command="git init -q . && echo kept > kept.txt"),
        step("bash", command=f"echo lost > lost.txt; echo ran >> {marks}; sleep 600"),
        step("bash", command="ls -A"),
    )
    with ThreadPoolExecutor() as pool:
        streamed = pool.submit(lambda: list(session.stream(steps)))
        until(marks.exists, "the second call")
        second = rig.worker(QUICK, "--allow=yolo", workspaces=first.workspaces)
        first.stop()
        events = streamed.result(90)

    _, unknown, listing = results(events[-1])
    assert "outcome unknown" in unknown
    assert listing.split() == [".git", "kept.txt"]
    assert marks.read_text() == "ran\n"
    assert second.metric("takeovers_total") == 1
    assert [event.message.id for event in events if event.type == "message"] == [m.id for m in session.messages()]
    before, after = rig.model.requests[1]["messages"], rig.model.requests[2]["messages"]
    assert after[: len(before)] == before


def test_half_a_reply_is_discarded_when_its_worker_dies(rig):
    first, events = rig.worker(QUICK), []
    session = rig.agent().session()
    with ThreadPoolExecutor() as pool:
        streamed = pool.submit(lambda: [events.append(event) for event in session.stream(plan(step("ls", gate="g")))])
        until(lambda: any(event.type == "text_delta" for event in events), "the first words")
        rig.worker(QUICK)
        first.stop()
        rig.model.gates["g"].set()
        streamed.result(90)
    kinds = [event.type for event in events]
    assert kinds[kinds.index("text_delta") + 1] == "retrying"
    assert kinds.count("run_ended") == 1


def test_a_frozen_worker_can_store_nothing_when_it_wakes(rig):
    frozen, marks = rig.worker(QUICK, "--allow=yolo"), rig.folder / "marks"
    session = rig.agent(permission_mode="yolo").session()
    session.submit(plan(step("bash", command=f"echo ran >> {marks}", gate="g")))
    until(lambda: rig.model.requests, "the request")
    frozen.send(signal.SIGSTOP)
    rig.model.gates["g"].set()
    rig.worker(QUICK, "--allow=yolo", workspaces=frozen.workspaces)
    assert session.wait().stop_reason == "done"
    messages = [message.id for message in session.messages()]

    frozen.send(signal.SIGCONT)
    until(lambda: frozen.metric("sessions") == 0, "the frozen worker to let go")
    assert marks.read_text() == "ran\n"
    assert [message.id for message in session.messages()] == messages


def test_sigterm_lets_the_call_finish_and_hands_the_run_over(rig):
    first, started, go = rig.worker("--allow=yolo"), rig.folder / "started", rig.folder / "go"
    session = rig.agent(permission_mode="yolo").session()
    command = f"touch {started}; until [ -e {go} ]; do sleep 0.05; done; echo whole > out"
    session.submit(plan(step("bash", command=command), step("read", file_path="out")))
    until(started.exists, "the call")
    first.send(signal.SIGTERM)
    until(lambda: "draining" in first.log.read_text(), "the drain")
    go.touch()
    assert first.process.wait(60) == 0
    assert len(rig.model.requests) == 1

    second = rig.worker("--allow=yolo")
    called, read = results(session.wait())
    assert "unknown" not in called
    assert "whole" in read
    assert second.metric("takeovers_total") == 0


@pytest.mark.parametrize("needs", ["tool", "permission"])
def test_a_run_that_needs_its_client_waits_for_another_and_holds_no_worker(rig, needs):
    worker, calls = rig.worker(), []

    @tool(tier="write")
    def deploy() -> str:
        """Deploys."""
        calls.append("tool")
        return "deployed"

    def gate(request):
        calls.append("permission")
        return Allow()

    options = {"tools": [deploy], **({"allow": ["deploy"]} if needs == "tool" else {"on_permission": gate})}
    with rig.agent(**options) as leaving:
        session_id = leaving.session().submit(plan(step("deploy", gate="g"))).session_id
    rig.model.gates["g"].set()
    until(lambda: worker.metric("waits_for_client_total") and not worker.metric("sessions"), "the run to wait")
    assert calls == []

    assert results(rig.agent(**options).session(session_id).wait()) == ["deployed"]
    assert calls == (["tool"] if needs == "tool" else ["permission", "tool"])


def test_a_call_that_a_killed_client_had_begun_is_not_put_to_the_next(rig):
    worker, calls = rig.worker(), []

    @tool(tier="write")
    def deploy() -> str:
        """Deploys."""
        calls.append("begun")
        rig.model.gates["end"].wait(60)
        return "deployed"

    killed = rig.agent(tools=[deploy], allow=["deploy"])
    session_id = killed.session().submit(plan(step("deploy"))).session_id
    until(lambda: calls, "the call")
    os.kill(killed.client.initialize(protocol_version=1).pid, signal.SIGKILL)
    until(lambda: worker.metric("waits_for_client_total"), "the run to wait")
    rig.model.gates["end"].set()
    assert "outcome unknown" in results(rig.agent(tools=[deploy], allow=["deploy"]).session(session_id).wait())[0]
    assert calls == ["begun"]


def test_any_client_can_attach_steer_resolve_and_interrupt(rig):
    rig.worker("--linger=0")
    with rig.agent(on_permission=lambda request: Park()) as leaving:
        session = leaving.session()
        parked = session.run(plan(step("write", file_path="a", content="x"), step("ls", gate="never")))
    assert parked.stop_reason == "parked"

    other, seen = rig.agent(allow_missing=True).session(session.id), []
    after = parked.events[1].seq

    def follow():
        for event in other.subscribe(after=after):
            seen.append(event)
            if event.type == "run_ended" and event.stop_reason == "interrupted":
                return

    follower = threading.Thread(target=follow, daemon=True)
    follower.start()
    until(lambda: seen, "the stored events")
    with ThreadPoolExecutor() as pool:
        resolved = pool.submit(other.resolve, other.pending()[0].id, Allow())
        until(lambda: any(event.type == "text_delta" for event in seen), "live events")
        steer = other.steer("Hurry.")
        assert other.interrupt()
        assert resolved.result(60).stop_reason == "interrupted"
    follower.join(60)
    stored = [event.seq for event in seen if event.seq]
    assert stored == sorted(set(stored))
    assert after < stored[0] and steer.seq in stored
    assert {event.seq for event in parked.events if event.seq and event.seq > after} < set(stored)


def test_leaving_a_queued_stream_withdraws_its_prompt_and_leaves_the_active_run(rig):
    rig.worker()
    session = rig.agent().session()
    session.submit(plan(step("ls", gate="g")))
    with closing(session.stream("Never mind.")) as stream:
        assert next(iter(stream)).type == "prompt_queued"
    rig.model.gates["g"].set()
    assert [message.role for message in session.wait().messages] == ["user", "assistant", "tool", "assistant"]


def test_temporal_sees_ids_only_and_its_history_does_not_grow_with_the_run(rig):
    rig.worker("--linger=0")
    run = rig.agent().run(plan(*[step("write", file_path="confidential", content=str(n)) for n in range(20)]))
    workflow = ["--workflow-id", f"{rig.cluster['task_queue']}/{run.session_id}"]
    events = json.loads(rig.temporal.ask("workflow", "show", "--follow", "--output=json", *workflow).stdout)["events"]
    assert len(events) < 20
    payloads = []
    json.loads(json.dumps(events), object_hook=lambda it: payloads.extend(it.get("payloads") or []) or it)
    assert {base64.b64decode(it.get("data", "")).decode() for it in payloads} <= {f'"{run.session_id}"', "true", ""}


def test_deleting_a_session_frees_only_the_files_that_no_other_has(rig):
    rig.worker()
    (rig.cwd / "shared.txt").write_text("in both sessions")
    agent = rig.agent()
    doomed, other = agent.session(), agent.session()
    doomed.run(plan(step("write", file_path="own.txt", content="in one session")))
    other.run(plan())
    count = "SELECT count(*) FROM snaffle.objects WHERE bytes = 'in one session'"
    assert rig.postgres.sql(count) == "1"
    doomed.delete()
    assert rig.postgres.sql(count) == "0"
    assert (rig.files(agent, other.id) / "shared.txt").read_text() == "in both sessions"
    with pytest.raises(SessionNotFound):
        doomed.messages()


def test_the_command_line_checks_a_session_out(rig):
    worker = rig.worker()
    run = rig.agent().run(plan(step("write", file_path="made.txt", content="hello")))
    subprocess.run([worker.command[0], "checkout", "--postgres", rig.postgres.url, run.session_id, rig.folder / "out"])
    assert (rig.folder / "out/made.txt").read_text() == "hello"
