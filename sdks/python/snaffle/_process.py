"""Finds and starts the runtime, and writes to it without ever blocking."""

from __future__ import annotations

import os
import time
from _thread import RLock, allocate_lock
from sys import is_finalizing

from ._threads import in_thread
from .errors import RuntimeNotFound

GRACE = 2.0
"""Seconds that the runtime gets to end a run, or itself, once it is asked to."""
_STDERR_KEPT = 4096
_SIGKILL = 9

# A forked child closes its copies of our pipes. Otherwise the runtime would not see its owner die.
_descriptors: set[int] = set()
fork_lock = RLock()


def _after_fork() -> None:
    while _descriptors:
        os.close(_descriptors.pop())
    fork_lock._at_fork_reinit()  # type: ignore[attr-defined]


os.register_at_fork(before=fork_lock.acquire, after_in_parent=fork_lock.release, after_in_child=_after_fork)


def _close(descriptor: int) -> None:
    _descriptors.discard(descriptor)
    os.close(descriptor)


def find_binary(executable: str | os.PathLike[str] | None, *, cluster: bool = False) -> str:
    """The absolute path of the runtime. One that the caller named is never replaced by another."""
    name = "snaffle-cluster" if cluster else "snaffle"
    variable = "SNAFFLE_CLUSTER_BIN" if cluster and os.environ.get("SNAFFLE_CLUSTER_BIN") else "SNAFFLE_BIN"
    named = os.fspath(executable or os.environ.get(variable, ""))
    folder, file = os.path.split(named)
    if file in ("", "snaffle"):
        file = name
    folders = [folder] if folder else [entry for entry in os.get_exec_path() if entry]
    if not named:
        # Where an installer puts a wheel's programs: under its prefix, or under `pip install --target`.
        packages = os.path.dirname(os.path.dirname(__file__))
        prefix = "../../.." if packages.endswith(("/site-packages", "/dist-packages")) else "."
        folders.insert(0, os.path.join(packages, prefix, "bin"))
    for folder in folders:
        path = os.path.abspath(os.path.join(folder, file))
        if os.path.isfile(path) and os.access(path, os.X_OK):
            return path
    source = "executable=" if executable else variable
    cause = f"{source} is {named!r}, which leads to no {name} program" if named else f"cannot find the {name} binary"
    raise RuntimeNotFound(
        f"{cause}. Pass its path as executable=, set SNAFFLE_BIN, "
        "install the snaffle wheel, which holds it, or put it on PATH."
    )


class Pipes:
    """The two descriptors that lead to the runtime."""

    def __init__(self, reader: int, writer: int) -> None:
        self.reader = reader
        self._writer = writer
        self._owner = os.getpid()
        self._lock = RLock()
        self._backlog: list[memoryview] = []
        self._closing = False
        os.set_blocking(writer, False)

    def disowned(self) -> bool:
        """Whether our threads are gone, perhaps with the lock held: in a forked child, or as the interpreter exits."""
        return is_finalizing() or os.getpid() != self._owner

    def usable(self) -> bool:
        return not self._closing and not self.disowned()

    def send(self, data: bytes) -> None:
        """Writes what fits now, and leaves the rest to a thread. So Ctrl-C cannot leave half a message behind."""
        if self.disowned():
            return
        with self._lock:
            if self._closing:
                return
            if self._backlog:
                self._backlog.append(memoryview(data))
            elif (written := self._write(data)) < len(data):
                self._backlog.append(memoryview(data)[written:])
                in_thread(self._flush)

    def _write(self, data: bytes | memoryview) -> int:
        try:
            return os.write(self._writer, data)
        except BlockingIOError:
            return 0
        except BrokenPipeError:
            return len(data)  # The reader is about to see the end, and reports it.

    def _flush(self) -> None:
        import select

        writable = select.poll()
        writable.register(self._writer, select.POLLOUT)
        while True:
            writable.poll()
            with self._lock:
                self._backlog[0] = self._backlog[0][self._write(self._backlog[0]) :]
                if not self._backlog[0]:
                    del self._backlog[0]
                if not self._backlog:
                    if self._closing:
                        _close(self._writer)
                    return

    def hang_up(self) -> None:
        """Ends the runtime's input after what was sent, which tells it to exit."""
        if self.disowned():
            return
        with self._lock:
            if not self._closing:
                self._closing = True
                if not self._backlog:
                    _close(self._writer)

    def stop(self) -> str:
        """Ends the other side, and says how it ended."""
        self.hang_up()
        return "closed the connection"

    def close_reader(self) -> None:
        reader, self.reader = self.reader, -1
        if reader >= 0 and not self.disowned():
            _close(reader)


class Process(Pipes):
    """A running `snaffle serve`."""

    def __init__(self, binary: str) -> None:
        (stdin, writer), (reader, stdout), (errors, stderr) = os.pipe(), os.pipe(), os.pipe()
        actions = [(os.POSIX_SPAWN_DUP2, source, target) for target, source in enumerate((stdin, stdout, stderr))]
        try:
            # In a process group of its own, Ctrl-C at the terminal reaches only us, and we interrupt the run.
            self._pid = os.posix_spawn(binary, [binary, "serve"], os.environ, file_actions=actions, setpgroup=0)
        except OSError as error:
            for descriptor in (writer, reader, errors):
                os.close(descriptor)
            raise RuntimeNotFound(f"cannot start {binary}: {error.strerror}") from error
        finally:
            for descriptor in (stdin, stdout, stderr):
                os.close(descriptor)
        _descriptors.update((writer, reader, errors))
        super().__init__(reader, writer)
        self._ending = ""
        self._stderr = b""
        self._stderr_open = allocate_lock()
        self._stderr_open.acquire()
        in_thread(lambda: self._read_stderr(errors))

    def _read_stderr(self, errors: int) -> None:
        forward = bool(os.environ.get("SNAFFLE_LOG"))
        while chunk := os.read(errors, _STDERR_KEPT):
            self._stderr = (self._stderr + chunk)[-_STDERR_KEPT:]
            try:
                if forward:
                    os.write(2, chunk)
            except OSError:
                forward = False
        _close(errors)
        self._stderr_open.release()
        self._wait(GRACE)

    def _ended(self) -> bool:
        with self._lock:
            if not self._ending:
                try:
                    pid, status = os.waitpid(self._pid, os.WNOHANG)
                except ChildProcessError:  # The program reaps its children itself.
                    self._ending = "exited"
                else:
                    if pid:
                        code = os.waitstatus_to_exitcode(status)
                        self._ending = f"was killed by signal {-code}" if code < 0 else f"exited with status {code}"
            return bool(self._ending)

    def _wait(self, seconds: float) -> None:
        deadline, pause = time.monotonic() + seconds, 0.0002
        while not self._ended() and time.monotonic() < deadline:
            time.sleep(pause := min(pause * 1.5, 0.05))

    def usable(self) -> bool:
        return super().usable() and not self._ended()

    def stop(self) -> str:
        self.hang_up()
        self._wait(GRACE)
        with self._lock:
            if not self._ended():
                os.kill(self._pid, _SIGKILL)
        self._wait(GRACE)
        if self._stderr_open.acquire(timeout=0.2):
            self._stderr_open.release()
        last_lines = self._stderr.decode(errors="replace").strip()
        return f"{self._ending}. Its last output:\n{last_lines}" if last_lines else self._ending
