"""Every sample of a run, and what failed."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import median
from typing import ParamSpec

from .driver import Failed

Metrics = dict[str, float]
P = ParamSpec("P")


@dataclass
class Results:
    samples: dict[str, dict[str, dict[str, list[float]]]] = field(default_factory=dict)
    """By section, subject and metric."""
    failures: list[str] = field(default_factory=list)

    def record(self, section: str, subject: str, work: Callable[P, Metrics], *args: P.args, **kw: P.kwargs) -> None:
        try:
            metrics = work(*args, **kw)
        except (Failed, OSError, subprocess.SubprocessError) as error:
            self.failures.append(f"{section}, {subject}, {work.__name__}: {error}")
            print("FAILED", self.failures[-1], file=sys.stderr)
            return
        known = self.samples.setdefault(section, {}).setdefault(subject, {})
        for metric, value in metrics.items():
            known.setdefault(metric, []).append(value)

    def medians(self, section: str) -> dict[str, Metrics]:
        subjects = self.samples.get(section, {}).items()
        return {subject: {name: median(values) for name, values in found.items()} for subject, found in subjects}
