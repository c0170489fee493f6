"""A pool of daemon threads with no upper limit, so that one job never waits for another.

It uses the modules underneath `threading` and `queue`, which take milliseconds to import.
"""

from __future__ import annotations

import os
from _queue import SimpleQueue
from _thread import start_new_thread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_MOST_IDLE = 8
_idle: list[SimpleQueue[Callable[[], object]]] = []
os.register_at_fork(after_in_child=_idle.clear)


def in_thread(job: Callable[[], object]) -> None:
    """Starts a job at once."""
    try:
        jobs = _idle.pop()
    except IndexError:
        jobs = SimpleQueue()
        start_new_thread(_work, (jobs,))
    jobs.put(job)


def _work(jobs: SimpleQueue[Callable[[], object]]) -> None:
    while True:
        jobs.get()()
        if len(_idle) >= _MOST_IDLE:
            return
        _idle.append(jobs)
