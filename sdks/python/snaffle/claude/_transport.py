"""The `Transport` interface, and the one that runs our binary."""

import atexit
import json
import os
import subprocess
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any

from .._process import Pipes, _close, _descriptors, find_binary, fork_lock
from .._threads import in_thread
from ..errors import RuntimeNotFound
from . import _launch, _loop
from ._errors import CLIConnectionError, CLIJSONDecodeError, CLINotFoundError, ProcessError
from ._options import ClaudeAgentOptions

GRACE = 5.0
"""Seconds that the runtime gets to exit after its input ends, and again after SIGTERM."""
_running: "set[subprocess.Popen[bytes]]" = set()
os.register_at_fork(after_in_child=_running.clear)


@atexit.register
def _terminate_all() -> None:
    for process in list(_running):
        process.terminate()


class Transport(ABC):
    """Carries lines of JSON to a runtime, and its messages back."""

    @abstractmethod
    async def connect(self) -> None: ...

    @abstractmethod
    async def write(self, data: str) -> None: ...

    @abstractmethod
    def read_messages(self) -> AsyncIterator[dict[str, Any]]: ...

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    def is_ready(self) -> bool: ...

    @abstractmethod
    async def end_input(self) -> None: ...


class SubprocessCLITransport(Transport):
    """A child process. Prompts are written to it like any other message, so `prompt` is not used."""

    def __init__(self, prompt: Any, options: ClaudeAgentOptions) -> None:
        self._options = options
        self._process: subprocess.Popen[bytes] | None = None
        self._reading = False
        self._stop_stderr: Callable[[], object] | None = None

    def launch_fields(self) -> dict[str, Any]:
        return _launch.launch_fields(self._options)

    async def connect(self) -> None:
        if self._process:
            return
        options = self._options
        try:
            command = [find_binary(options.cli_path), *_launch.arguments(options)]
        except RuntimeNotFound as error:
            raise CLINotFoundError(str(error).replace("executable=", "cli_path=")) from None
        if options.cwd and not os.path.isdir(options.cwd):
            raise CLIConnectionError(f"cwd is {str(options.cwd)!r}, and that directory does not exist")
        env = _launch.environment(options)
        with fork_lock:
            (stdin, writer), (reader, stdout) = os.pipe(), os.pipe()
            errors, stderr = os.pipe() if options.stderr else (None, None)
            ours = [end for end in (writer, reader, errors) if end is not None]
            try:
                self._process = subprocess.Popen(
                    command, stdin=stdin, stdout=stdout, stderr=stderr, cwd=options.cwd, env=env, user=options.user
                )
            except (OSError, KeyError, ValueError, TypeError) as error:
                for end in ours:
                    os.close(end)
                raise CLIConnectionError(f"cannot start {command[0]}: {error}") from error
            finally:
                for theirs in (stdin, stdout, stderr):
                    if theirs is not None:
                        os.close(theirs)
            _descriptors.update(ours)
        _running.add(self._process)
        self._pipes = Pipes(reader, writer)
        self._stderr_ended = _loop.event()
        if errors is not None and options.stderr:
            self._stop_stderr = _loop.spawn(self._forward_stderr(errors, options.stderr))

    async def _forward_stderr(self, descriptor: int, callback: Callable[[str], None]) -> None:
        try:
            async for lines in _lines(descriptor, None):
                for line in filter(None, map(bytes.rstrip, lines)):
                    with suppress(Exception):  # The pipe must be drained, or the runtime would block.
                        callback(line.decode(errors="replace"))
        finally:
            _close(descriptor)
            self._stderr_ended.set()

    def is_ready(self) -> bool:
        return self._process is not None and self._pipes.usable()

    async def write(self, data: str) -> None:
        if not self.is_ready():
            raise CLIConnectionError("the runtime's input is closed")
        self._pipes.send(data.encode())

    async def end_input(self) -> None:
        if self._process:
            self._pipes.hang_up()

    async def read_messages(self) -> AsyncIterator[dict[str, Any]]:
        if not self._process:
            raise CLIConnectionError("not connected; call connect() first")
        self._reading = True
        try:
            async for lines in _lines(self._pipes.reader, self._options.max_buffer_size):
                for line in lines:
                    if line.startswith(b"{"):
                        yield _decode(line)
        finally:
            self._pipes.close_reader()
            self._pipes.hang_up()
        if code := await self._exit_code(self._process):
            raise ProcessError("the runtime failed, and says why on stderr", code)

    async def _exit_code(self, process: "subprocess.Popen[bytes]") -> int:
        pause = 0.0005
        while (code := process.poll()) is None:
            await _loop.sleep(pause := min(pause * 1.3, 0.05))
        _running.discard(process)
        if self._stop_stderr:
            # A child of the runtime may be holding the pipe.
            with suppress(TimeoutError):
                await _loop.within(0.25, self._stderr_ended.wait(), "stderr")
            self._stop_stderr()
        return code

    async def close(self) -> None:
        if process := self._process:
            self._pipes.hang_up()
            if not self._reading:
                self._pipes.close_reader()
            if process.poll() is None:
                # On a thread, so that the process ends even if this task is cancelled.
                in_thread(lambda: _end(process))
            await self._exit_code(process)


def _end(process: "subprocess.Popen[bytes]") -> None:
    for insist in (process.terminate, process.kill):
        try:
            process.wait(GRACE)
        except subprocess.TimeoutExpired:
            insist()
    process.wait()
    _running.discard(process)


def _decode(line: bytes) -> dict[str, Any]:
    try:
        return json.loads(line)  # type: ignore[no-any-return]
    except ValueError as error:
        raise CLIJSONDecodeError(line.decode(errors="replace"), error) from error


async def _lines(descriptor: int, limit: int | None) -> AsyncIterator[list[bytes]]:
    """The lines that each read completes."""
    unfinished = bytearray()
    while True:
        await _loop.readable(descriptor)
        chunk = os.read(descriptor, 1 << 16)
        *lines, rest = chunk.split(b"\n") if chunk else (b"", b"")
        if lines:
            lines[0] = bytes(unfinished) + lines[0]
            unfinished.clear()
        unfinished += rest
        if limit and len(longest := max([*lines, unfinished], key=len)) > limit:
            start = bytes(longest[:100]).decode(errors="replace")
            raise CLIJSONDecodeError(start, ValueError(f"it is longer than max_buffer_size, {limit} bytes"))
        yield lines
        if not chunk:
            return
