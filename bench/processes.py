"""What a process and its descendants use, from /proc."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path


def tree(pid: int) -> list[int]:
    """A process and its descendants, parents first."""
    children: dict[int, list[int]] = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            children.setdefault(int(stat.read_text().rpartition(")")[2].split()[1]), []).append(int(stat.parent.name))
    pids = [pid]
    for each in pids:
        pids += children.get(each, [])
    return pids


def total(measure: Callable[[int], float], pids: list[int]) -> float:
    """The sum over the processes that still run."""
    found = 0.0
    for pid in pids:
        with suppress(OSError):
            found += measure(pid)
    return found


def cpu_ms(pid: int) -> float:
    # The id that clock_getcpuclockid(3) gives.
    return time.clock_gettime(~pid << 3 | 2) * 1000


def pss_mb(pid: int) -> float:
    return _megabytes(pid, "smaps_rollup", "Pss")


def peak_rss_mb(pid: int) -> float:
    return _megabytes(pid, "status", "VmHWM")


def _megabytes(pid: int, file: str, name: str) -> float:
    text = Path("/proc", str(pid), file).read_text()
    return sum(map(int, re.findall(rf"^{name}:\s+(\d+)", text, re.M))) / 1024
