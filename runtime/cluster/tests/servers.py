"""Starts PostgreSQL, Temporal and workers on loopback. Their programs must be on PATH, or in SNAFFLE_CLUSTER_BIN."""

import os
import signal
import socket
import subprocess
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

# PostgreSQL refuses to run as root. In a user namespace it is someone else, with the same access to files.
AS_USER = ["unshare", "--user", "--map-user=65534", "--map-group=65534"] if os.geteuid() == 0 else []


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition, what, seconds=90):
    """Waits until the condition gives something true, and gives that."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting for {what}")
        time.sleep(0.02)
    return value


class Server:
    """A process that can be stopped and started again."""

    def __init__(self, folder, command, env=None):
        self.folder, self.command, self.env, self.process = Path(folder), command, env, None
        self.folder.mkdir(parents=True, exist_ok=True)
        self.log = self.folder / "log.txt"

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, env=self.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )
        return self

    def wait(self):
        def ready():
            if self.process.poll() is not None:
                raise RuntimeError(f"{self.command[0]} has exited:\n{self.log.read_text()[-3000:]}")
            return self.is_ready()

        until(ready, self.folder.name)
        return self

    def send(self, number):
        self.process.send_signal(number)

    def stop(self, number=signal.SIGKILL):
        if self.process:
            self.send(number)
            return self.process.wait(60)


class Postgres(Server):
    def __init__(self, folder, *settings, port=None):
        self.port, self.data = port or free_port(), Path(folder) / "data"
        self.url = f"postgres://snaffle@127.0.0.1:{self.port}/postgres"
        settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "max_connections=300", *settings]
        flags = [f"--{setting}" for setting in settings]
        super().__init__(folder, [*AS_USER, "postgres", "-D", self.data, "-p", str(self.port), *flags])
        if not self.data.exists():
            initdb = ["initdb", "--no-sync", "--auth=trust", "--username=snaffle", "--encoding=UTF8", "--locale=C"]
            subprocess.run([*AS_USER, *initdb, self.data], check=True, stdout=subprocess.DEVNULL)

    def is_ready(self):
        return subprocess.run(["pg_isready", "--quiet", "--dbname", self.url]).returncode == 0

    def stop(self, number=signal.SIGQUIT):
        """By default as in a crash: no checkpoint, and no word to clients."""
        return super().stop(number)

    def sql(self, statement, url=None):
        command = ["psql", "--no-psqlrc", "--quiet", "--tuples-only", "--no-align", url or self.url, "-c", statement]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


class Temporal(Server):
    def __init__(self, folder, *, durable=True, port=None):
        port = port or free_port()
        self.address = f"127.0.0.1:{port}"
        command = ["temporal", "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", str(port)]
        command += ["--disable-config-file", "--dynamic-config-value", "frontend.enableServerVersionCheck=false"]
        if durable:
            command += ["--db-filename", Path(folder) / "temporal.db", "--sqlite-pragma", "journal_mode=wal"]
            command += ["--sqlite-pragma", "synchronous=normal"]
        env = {"PATH": os.environ["PATH"], "HOME": str(folder), "TEMPORAL_VERSION_CHECK_DISABLED": "1"}
        super().__init__(folder, command, env)

    def ask(self, *words):
        command = ["temporal", *words, "--address", self.address, "--disable-config-file"]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=60)

    def is_ready(self):
        return self.ask("workflow", "count").returncode == 0


class Worker(Server):
    def __init__(self, folder, cluster, *flags, env, workspaces=None):
        self.address = f"127.0.0.1:{free_port()}"
        self.workspaces = workspaces or Path(folder) / "workspaces"
        command = [os.environ["SNAFFLE_CLUSTER_BIN"], "worker", f"--listen={self.address}", *flags]
        command += [f"--{name.replace('_', '-')}={value}" for name, value in cluster.items()]
        super().__init__(folder, [*command, f"--workspaces={self.workspaces}"], env)

    def get(self, path):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://{self.address}{path}", timeout=10) as response:
            return response.read().decode()

    def is_ready(self):
        with suppress(OSError):
            return self.get("/health") == "ok\n"

    def metric(self, name):
        lines = self.get("/metrics").splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(f"snaffle_{name} "))
