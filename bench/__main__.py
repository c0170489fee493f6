"""Runs the chosen sections on what `cargo xtask bench` has installed, and prints their tables."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from . import features, load, race, references, report, stored
from .contestants import Lab
from .results import Results


@dataclass
class Bench:
    lab: Lab
    peers: bool
    smoke: bool
    results: Results

    def size(self, real: int, smoke: int) -> int:
        return smoke if self.smoke else real

    @property
    def usual(self) -> race.Race:
        return race.Race(turns=3, deltas=50, pause=0) if self.smoke else race.Race()

    @property
    def scales(self) -> dict[str, int]:
        return {"": 1} if self.smoke else {"": 1, " x10": 10}

    def race(self, folder: Path) -> None:
        contestants = [self.lab.floor(), *self.lab.interfaces(), *self.lab.claude_paths(self.peers)]
        self.usual.run(contestants + (self.lab.peers() if self.peers else []), self.size(5, 1), folder, self.results)

    def load(self, folder: Path) -> None:
        for contestant in self.lab.interfaces()[1:4] * self.size(3, 1):
            sessions, seconds = (20, 0.1) if self.smoke else (1000, 3)
            self.results.record("load", contestant.name, load.load, contestant, folder, sessions, seconds)

    def wires(self, folder: Path) -> None:
        race.wires(self.lab.interfaces()[0], self.usual, self.size(3, 1), folder, self.results)

    def features(self, folder: Path) -> None:
        for suffix, scale in self.scales.items():
            for name in features.FEATURES:
                for contestant in self.lab.interfaces():
                    work = (name, contestant, folder, scale, self.size(9, 1))
                    self.results.record(f"features{suffix}", name, features.feature, *work)

    def history(self, folder: Path) -> None:
        for name, metrics in stored.growth(self.lab.interfaces()[0], folder, self.size(100, 2)).items():
            self.results.record("history", name, metrics.copy)
        for suffix, scale in self.scales.items():
            long, many, entries = folder / f"long{scale}", folder / f"many{scale}", self.size(10_000, 30) * scale
            subject = f"A run of {entries // stored.ENTRIES_PER_TURN:,} turns, with `script`"
            self.results.record("history", subject, stored.write_session, self.lab.binary, long, "long", entries)
            stored.fill_catalogue(self.lab.binary, long, 1)
            stored.fill_catalogue(self.lab.binary, many, self.size(1000, 3) * scale)
            for name, line in stored.OPERATIONS.items():
                for contestant in self.lab.interfaces() * (self.size(3, 1) if scale == 1 else 1):
                    home = many if line == "list" else long
                    self.results.record(f"stored{suffix}", name, stored.operation, line, contestant, home)

    def references(self, folder: Path) -> None:
        python, turns, record = self.lab.interfaces()[0], self.size(7, 1), self.results.record
        go = Path(subprocess.check_output(["go", "env", "GOROOT"], text=True).strip(), "src").resolve()
        for tree in [go / "runtime", go][: len(self.scales)]:
            files = f"{references.count_files(tree):,} files of Go's source"
            record("references", f"`grep` in {files}|`rg`", references.grep, python, folder, tree, turns)
            record("references", f"`find` in {files}|`rg --files`", references.find, python, folder, tree, turns)
        for scale in self.scales.values():
            count = self.size(5000, 30) * scale
            subject = f"A snapshot of {count:,} files, after one edit|`git status`"
            record("references", subject, references.snapshot, python, folder, count, turns)
        for _ in range(self.size(3, 1)):
            subject = "A turn with a sandboxed command|the same with no sandbox"
            record("references", subject, references.sandbox, python, folder, turns * 3)


SECTIONS = ["race", "load", "wires", "features", "history", "references"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="cargo xtask bench", description=__doc__)
    parser.add_argument("lab", type=Path)
    parser.add_argument("sections", nargs="*")
    parser.add_argument("--peers", action="store_true")
    parser.add_argument("--smoke", action="store_true")
    args = parser.parse_intermixed_args()
    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()!r}; choose from {', '.join(SECTIONS)}")

    results, loads = Results(), [os.getloadavg()[0]]
    for section in args.sections or SECTIONS:
        began = monotonic()
        # Not the system's temporary folder, which is often in memory, where a sync costs nothing.
        with TemporaryDirectory(dir=os.environ.get("BENCH_DIR", "/var/tmp"), ignore_cleanup_errors=True) as folder:
            getattr(Bench(Lab(args.lab), args.peers, args.smoke, results), section)(Path(folder))
            os.sync()
        loads.append(os.getloadavg()[0])
        print(f"{section}: {monotonic() - began:.0f} s", file=sys.stderr)

    parts = report.parts(results, loads)
    if not args.smoke:
        (args.lab / "samples.json").write_text(json.dumps(results.samples))
        print("\n\n".join(parts.values()))
        if args.peers and not results.failures:
            report.publish(parts, results)
    return 1 if results.failures else 0


sys.exit(main())
