"""200 sessions on three workers, while workers are killed and frozen, and PostgreSQL and Temporal crash.

SNAFFLE_SEED chooses the plans, the order of the faults and their victims.
"""

import json
import os
import random
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from model import plan, step
from rig import Rig
from servers import Postgres, Temporal, until

from snaffle import tool

SESSIONS = 200
FAULTS = ["kill", "kill", "freeze", "postgres", "temporal"]
FLAGS = ["--takeover=5", "--allow=yolo", "--linger=1"]


@pytest.fixture
def rig(tmp_path):
    postgres, temporal = Postgres(tmp_path / "postgres"), Temporal(tmp_path / "temporal")
    with Rig(tmp_path, postgres, temporal) as rig:
        for server in [postgres, temporal]:
            rig.callback(server.stop)
            server.start()
        postgres.wait(), temporal.wait()
        yield rig


def strike(rig, fault, victim):
    if fault == "kill":
        victim.stop()
        victim.start().wait()
    elif fault == "freeze":
        others = [worker for worker in rig.workers if worker is not victim]
        taken = sum(worker.metric("takeovers_total") for worker in others)
        victim.send(signal.SIGSTOP)
        until(lambda: sum(worker.metric("takeovers_total") for worker in others) > taken, "a takeover")
        victim.send(signal.SIGCONT)
    else:
        server = getattr(rig, fault)
        server.stop()
        time.sleep(1)
        server.start().wait()


@pytest.mark.timeout(600)
def test_nothing_is_lost_and_nothing_happens_twice(rig):
    seed = int(os.environ.get("SNAFFLE_SEED", "1"))
    chance, outside = random.Random(seed), rig.folder / "effects.txt"
    outside.touch()
    for _ in range(3):
        rig.worker(*FLAGS)

    @tool(tier="write")
    def charge(name: str) -> str:
        """A side effect in the client."""
        with outside.open("a") as file:
            file.write(f"{name}\n")
        return "charged"

    def make_step(name):
        timing = {"delay": chance.uniform(0, 1.5)}
        return chance.choice(
            [
                step("write", file_path=name, content=f"{name}\n", **timing),
                step("bash", command=f"echo {name} >> {outside}; sleep 0.3; echo {name} > {name}", **timing),
                step("charge", name=name, **timing),
            ]
        )

    # Each session has two prompts of three calls. Every call has a name of its own.
    names = [[[f"{s}-{p}-{c}" for c in range(3)] for p in range(2)] for s in range(SESSIONS)]
    steps = {name: make_step(name) for session in names for prompt in session for name in prompt}
    agents = [rig.agent(permission_mode="yolo", tools=["write", "bash", charge]) for _ in range(4)]
    # Sessions start in waves, one for each fault, so that every fault meets sessions at every stage.
    waves = [threading.Event() for _ in FAULTS]

    def converse(number):
        waves[number % len(waves)].wait()
        session = agents[number % len(agents)].session()
        first, second = (plan(*map(steps.get, prompt)) for prompt in names[number])
        receipt = session.submit(first)
        events = list(session.stream(second))
        return session, receipt, events

    with ThreadPoolExecutor(SESSIONS) as pool:
        conversations = [pool.submit(converse, number) for number in range(SESSIONS)]
        try:
            for wave, fault in zip(waves, chance.sample(FAULTS, len(FAULTS)), strict=True):
                wave.set()
                victim, asked = chance.choice(rig.workers), len(rig.model.requests)
                until(lambda: len(rig.model.requests) > asked + 60, "the wave to be under way")  # noqa: B023
                victim = (
                    victim if victim.metric("sessions") > 3 else max(rig.workers, key=lambda w: w.metric("sessions"))
                )
                strike(rig, fault, victim)
            finished = [conversation.result(400) for conversation in conversations]
        finally:
            for wave in waves:
                wave.set()
            if not all(conversation.done() for conversation in conversations):
                for agent in agents:
                    agent.close()

    effects, unknown = Counter(outside.read_text().split()), 0
    assert [name for name, count in effects.items() if count > 1] == []
    for (session, receipt, events), prompts in zip(finished, names, strict=True):
        messages = session.messages()
        assert [message.role for message in messages] == ["user", *["assistant", "tool"] * 3, "assistant"] * 2
        assert messages[0].id == receipt.message_id
        assert [event.message.id for event in events if event.type == "message"] == [m.id for m in messages[8:]]
        assert events[-1].stop_reason == "done"

        kept = {}
        for name, result in zip(
            sum(prompts, []), json.loads(messages[7].text) + json.loads(messages[15].text), strict=True
        ):
            kind = steps[name]["tool"]
            if "outcome unknown" in result:
                unknown += 1
                continue
            assert effects[name] == (kind != "write"), (name, result)
            if kind != "charge":
                kept[name] = f"{name}\n"
        assert {file.name: file.read_text() for file in rig.files(agents[0], session.id).iterdir()} == kept

    takeovers = sum(worker.log.read_text().count("taking over") for worker in rig.workers)
    print(f"seed {seed}: {len(steps)} calls, {takeovers} takeovers, {unknown} with an unknown outcome")
    assert takeovers >= 3
    assert unknown <= takeovers
