"""`cargo xtask cluster`: PostgreSQL, Temporal and workers on this machine, until Ctrl-C."""

import argparse
import os
import signal
from contextlib import ExitStack, suppress
from pathlib import Path

from servers import Postgres, Temporal, Worker

parser = argparse.ArgumentParser(prog="cargo xtask cluster", epilog="Other arguments go to the workers.")
parser.add_argument("--data", type=Path, default=Path("target/cluster"), help="where everything is kept")
parser.add_argument("--workers", type=int, default=2)
parser.add_argument("--postgres-port", type=int, default=5433)
parser.add_argument("--temporal-port", type=int, default=7233)
settings, flags = parser.parse_known_args()
data = settings.data.resolve()

signal.signal(signal.SIGTERM, signal.default_int_handler)
with ExitStack() as running, suppress(KeyboardInterrupt):

    def start(server, stop_with):
        running.callback(server.stop, stop_with)
        return server.start().wait()

    postgres = start(Postgres(data / "postgres", port=settings.postgres_port), signal.SIGINT)
    temporal = start(Temporal(data / "temporal", port=settings.temporal_port), signal.SIGINT)
    cluster = {"temporal": temporal.address, "postgres": postgres.url}
    for number in range(1, settings.workers + 1):
        worker = Worker(data / f"worker-{number}", cluster, *flags, env=None, workspaces=data / "workspaces")
        start(worker, signal.SIGTERM)
        print(f"worker {number}: pid {worker.process.pid}, http://{worker.address}/metrics, {worker.log}")
    print(f"\nexport SNAFFLE_CLUSTER_BIN={os.environ['SNAFFLE_CLUSTER_BIN']}\nAgent(cluster={cluster})\n")
    print("The workers have this shell's model keys. Ctrl-C stops everything.", flush=True)
    signal.pause()
