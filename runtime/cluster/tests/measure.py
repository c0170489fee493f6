"""`cargo xtask cluster --measure`: what a turn costs in a cluster, how long a takeover takes, and the throughput."""

import os
import signal
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from model import NAME, plan, step
from rig import Rig
from servers import Postgres, Temporal, until

from snaffle import Agent, tool

TURNS, REPEATS = 30, 5
# For throughput: the model's time for one reply, the turns of a session, and the sessions that a worker may hold.
LATENCY, LENGTH, SLOTS = 2.0, 5, 50


@tool(tier="read")
def lookup() -> str:
    """A tool in the client."""
    return "found"


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def cost(rig):
    rig.worker()
    (rig.cwd / "a.txt").write_text("hello")
    options = {"model": NAME, "cwd": rig.cwd, "tools": ["read", "write", lookup]}
    local = rig.enter_context(Agent(env=rig.model.environment(rig.folder), session_dir=rig.folder / "local", **options))
    agents = [local, rig.agent(**options)]

    def row(label, measure):
        # In turns, so that both meet the same load.
        one, other = (
            median(times) * 1000 for times in zip(*[map(measure, agents) for _ in range(REPEATS)], strict=True)
        )
        print(f"{label:34} local {one:.1f} ms, cluster {other:.1f} ms: +{other - one:.1f} ms, {other / one:.1f}x")

    def warm(agent):
        session = agent.session()
        session.run("[]")
        return session

    def turn(make):
        return lambda agent: seconds(warm(agent).run, plan(*[make() for _ in range(TURNS)])) / (TURNS + 1)

    for agent in agents:
        warm(agent)
    row("a turn that reads", turn(lambda: step("read", file_path="a.txt")))
    row("a turn that writes", turn(lambda: step("write", file_path=os.urandom(4).hex(), content=os.urandom(4).hex())))
    row("a turn with a tool in the client", turn(lambda: step("lookup")))
    row("a prompt to a held session", lambda agent: seconds(warm(agent).run, "[]"))
    row("a prompt to a new session", lambda agent: seconds(agent.run, "[]"))


def takeover(rig):
    """From SIGKILL to the next worker's model request, with the default settings."""
    times, agent, holder = [], rig.agent(), rig.worker()
    for number in range(3):
        session, asked = agent.session(), len(rig.model.requests)
        session.submit(plan(step("ls", gate=f"g{number}")))
        successor = rig.worker()
        time.sleep(3 + number)
        killed = time.monotonic()
        holder.stop()
        until(lambda: len(rig.model.requests) > asked + 1, "the takeover")  # noqa: B023
        times.append(rig.model.requests[-1]["at"] - killed)
        rig.model.gates[f"g{number}"].set()
        session.wait()
        session.close()
        holder = successor
    print("takeover:", ", ".join(f"{took:.1f} s" for took in times))


def usage(worker):
    """Its CPU seconds so far, and its peak memory in MB."""
    process = Path(f"/proc/{worker.process.pid}")
    ticks = sum(map(int, (process / "stat").read_text().split()[13:15]))
    peak = next(line for line in (process / "status").read_text().splitlines() if line.startswith("VmHWM"))
    return ticks / os.sysconf("SC_CLK_TCK"), int(peak.split()[1]) / 1024


def throughput(rig):
    agent, first = rig.agent(), None
    prompt = plan(*[step("write", file_path=f"{n}.txt", content="x", delay=LATENCY) for n in range(LENGTH)])
    for count in [1, 2, 3]:
        rig.worker(f"--sessions={SLOTS}", "--linger=0")
        sessions, before = 2 * SLOTS * count, sum(usage(worker)[0] for worker in rig.workers)
        with ThreadPoolExecutor(sessions) as pool:
            took = seconds(lambda: list(pool.map(agent.run, [prompt] * sessions)))  # noqa: B023
        rate, cpu = sessions * LENGTH / took, sum(usage(worker)[0] for worker in rig.workers) - before
        first = first or rate
        print(
            f"{count} x {SLOTS} sessions: {rate:5.1f} turns/s, {rate / first:.2f}x, "
            f"{rate * LATENCY / (SLOTS * count):.0%} of what the model allows; "
            f"worker CPU {cpu / (sessions * LENGTH) * 1000:.1f} ms a turn, peak {usage(rig.workers[-1])[1]:.0f} MB"
        )


signal.signal(signal.SIGTERM, signal.default_int_handler)
with ExitStack() as running:
    folder = Path(running.enter_context(tempfile.TemporaryDirectory()))
    os.environ["HOME"] = str(folder / "home")
    servers = Postgres(folder / "postgres"), Temporal(folder / "temporal")
    for server in servers:
        running.callback(server.stop)
        server.start().wait()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, {os.environ['SNAFFLE_CLUSTER_BIN']}")
    for part in [cost, takeover, throughput]:
        with Rig(folder / part.__name__, *servers) as rig:
            part(rig)
