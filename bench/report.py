"""The results as Markdown tables, and their place in docs/performance.md."""

from __future__ import annotations

import os
import platform
import re
import subprocess
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import NamedTuple

from . import chart
from .contestants import HERE, Lab
from .results import Metrics, Results

PEERS = [peer.name for peer in Lab(HERE).peers()]
INTERFACES = [interface.name for interface in Lab(HERE).interfaces()]
CLAUDE_PATHS = [path.name for path in Lab(HERE).claude_paths(upstream=True)]
OURS = INTERFACES[0]

RACE = {
    "cold": "New process to first answer, ms",
    "first": "... with an empty HOME, ms",
    "session": "One more session and its answer, ms",
    "turn": "One turn of a 100-turn tool loop, ms",
    "deltas": "Streamed model deltas a second",
    "events": "... events that carry 50,000 deltas",
    "memory": "Memory with 20 sessions, MB",
    "extra": "... for each extra session, MB",
    "size": "Installed size, MB",
    "prompt": "First request, kB",
}
LOAD = {
    "rate": "Deltas a second",
    "events": "Events a second",
    "p50": "Median delay, ms",
    "p99": "p99 delay, ms",
    "memory": "Runtime's peak memory, MB",
    "cpu": "Runtime's CPU a delta, µs",
}
HISTORY = {"cpu": "Runtime's CPU a turn, ms", "turn": "Time a turn, ms", "request": "Request, kB"}


class Target(NamedTuple):
    """`subject` should be `times` better at `metric` than the best of `rivals`."""

    metric: str
    times: float
    subject: str = OURS
    rivals: list[str] = PEERS


TARGETS = [Target("cold", 8), Target("session", 2), Target("turn", 6), Target("deltas", 8), Target("memory", 3)]
TARGETS += [Target("size", 1)]
CLAUDE_TARGETS = [Target("session", 10, "cli_path", ["claude"]), Target("extra", 8, "cli_path", ["claude"])]
CLAUDE_TARGETS += [Target("cold", 5, "snaffle.claude", ["claude"])]


def number(value: float | None) -> str:
    """About three digits, which is more than the noise allows."""
    if value is None:
        return "-"
    digits = 0 if value >= 100 or value == int(value) else 1 if value >= 10 else 2
    return f"{float(f'{value:.3g}'):,.{digits}f}"


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    body = [row for row in rows if set(row[1:]) - {"-"}]
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *body]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if body else ""


def by_subject(found: dict[str, Metrics], subjects: list[str], metrics: dict[str, str]) -> str:
    """A column for each subject."""
    subjects = [subject for subject in subjects if subject in found]
    rows = ([label, *(number(found[subject].get(name)) for subject in subjects)] for name, label in metrics.items())
    return table(["", *subjects], rows)


def by_metric(results: Results, section: str, metrics: dict[str, str]) -> str:
    """A row for each subject. A cell also has the figure at ten times the size, if there is one."""
    large = results.medians(f"{section} x10")

    def cell(*values: float | None) -> str:
        return " / ".join(number(value) for value in values if value is not None) or "-"

    rows = (
        [subject, *(cell(found.get(name), large.get(subject, {}).get(name)) for name in metrics)]
        for subject, found in results.medians(section).items()
    )
    return table(["", *metrics.values()], rows)


def verdicts(race: dict[str, Metrics], targets: list[Target]) -> str:
    rows = []
    for metric, times, subject, rivals in targets:
        ours = race.get(subject, {}).get(metric)
        theirs = {name: race[name][metric] for name in rivals if metric in race.get(name, {})}
        if ours and theirs:
            leads = {name: ours / value if metric == "deltas" else value / ours for name, value in theirs.items()}
            best = min(leads, key=leads.__getitem__)
            label = RACE[metric].replace("... for", "Memory for") + ("" if subject == OURS else f", by `{subject}`")
            verdict = f"{times}x: {'met' if leads[best] >= times else '**missed**'}"
            rows.append([label, number(ours), f"{number(theirs[best])} ({best})", f"{leads[best]:.1f}x", verdict])
    return table(["", "snaffle", "Best peer", "Lead", "Target"], rows)


def machine(loads: list[float]) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    node, go = (subprocess.check_output(ask, text=True).strip() for ask in (["node", "-v"], ["go", "env", "GOVERSION"]))
    return (
        f"Measured on {date.today()}, on {os.cpu_count()} cores ({model[1] if model else platform.machine()}) with a "
        f"load average of {min(loads):.1f} to {max(loads):.1f}.\n"
        f"CPython {platform.python_version()}, Node {node.removeprefix('v')}, Go {go.removeprefix('go')}."
    )


def parts(results: Results, loads: list[float]) -> dict[str, str]:
    """The text for each marked place in the page."""
    race, interfaces = results.medians("race"), dict(zip(INTERFACES, INTERFACES, strict=True))
    references = []
    for subject, found in results.medians("references").items():
        ours, theirs = subject.split("|")
        references.append([ours, number(found["ours"]), f"{number(found['theirs'])} ({theirs})"])
    ranked = {"snaffle": race.get(OURS, {}), **race}
    found_parts = {
        "machine": machine(loads),
        "targets": verdicts(race, TARGETS),
        "race": by_subject(ranked, ["snaffle", *PEERS, "floor"], RACE),
        "interfaces": by_subject(race, INTERFACES, {k: v for k, v in RACE.items() if k not in ("size", "prompt")}),
        "claude": by_subject(race, ["claude", *CLAUDE_PATHS], {k: v for k, v in RACE.items() if k != "size"}),
        "claude-targets": verdicts(race, CLAUDE_TARGETS),
        "load": by_subject(results.medians("load"), INTERFACES, LOAD),
        "wires": by_metric(results, "wires", {"turn": "A turn, ms", "deltas": "Deltas a second"}),
        "features": by_metric(results, "features", interfaces),
        "stored": by_metric(results, "stored", interfaces),
        "history": by_metric(results, "history", HISTORY),
        "references": table(["", "snaffle, ms", "Beside, ms"], references),
    }
    return {name: text for name, text in found_parts.items() if text}


def publish(parts: dict[str, str], results: Results) -> None:
    """Replaces what is between `<!-- bench:NAME -->` and `<!-- /bench -->` in the docs, and redraws the chart."""

    def fill(place: re.Match[str]) -> str:
        return f"<!-- bench:{place[1]} -->\n{parts[place[1]]}\n<!-- /bench -->" if place[1] in parts else place[0]

    for page in filter(Path.exists, [HERE.parent / "docs/performance.md", HERE.parent / "README.md"]):
        page.write_text(re.sub(r"<!-- bench:([\w-]+) -->.*?<!-- /bench -->", fill, page.read_text(), flags=re.S))
    if race := results.medians("race"):
        names = {OURS: "snaffle", **dict(zip(PEERS, PEERS, strict=True))}
        panels = {
            RACE[metric]: {shown: race[name][metric] for name, shown in names.items() if metric in race.get(name, {})}
            for metric, *_ in TARGETS
        }
        (HERE.parent / "docs/performance.svg").write_text(chart.draw(panels, "snaffle", number))
