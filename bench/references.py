"""Built-in work beside the program that people would otherwise run for it."""

from __future__ import annotations

import subprocess
from pathlib import Path
from statistics import median
from time import perf_counter

from .contestants import Contestant
from .features import Scene, source, turn_ms
from .results import Metrics

RIPGREP = ["rg", "--no-config", "--hidden"]
PATTERN = r"func \w+Timer\w*\("


def command_ms(command: list[str], cwd: Path, times: int) -> float:
    taken = []
    for _ in range(times):
        began = perf_counter()
        subprocess.run(command, cwd=cwd, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        taken.append(perf_counter() - began)
    return median(taken) * 1000


def count_files(tree: Path) -> int:
    return sum(path.is_file() for path in tree.rglob("*"))


def grep(contestant: Contestant, folder: Path, tree: Path, turns: int) -> Metrics:
    scene = Scene("grep", {"pattern": PATTERN, "output_mode": "content"}, "time.go", cwd=tree)
    ours = turn_ms(contestant, folder, lambda _: scene, turns)
    return {"ours": ours, "theirs": command_ms([*RIPGREP, "--line-number", PATTERN, "."], tree, turns)}


def find(contestant: Contestant, folder: Path, tree: Path, turns: int) -> Metrics:
    scene = Scene("find", {"pattern": "*_linux_arm64.*"}, "os_linux_arm64.go", cwd=tree)
    ours = turn_ms(contestant, folder, lambda _: scene, turns)
    return {"ours": ours, "theirs": command_ms([*RIPGREP, "--files", "--glob=*_linux_arm64.*"], tree, turns)}


def sandbox(contestant: Contestant, folder: Path, turns: int) -> Metrics:
    """A turn that runs a command, in the sandbox and, under `yolo`, without it."""

    def command(mode: str) -> float:
        scene = Scene("bash", {"command": "echo $((6 * 7))x"}, "42x", config={"permission_mode": mode})
        return turn_ms(contestant, folder, lambda _: scene, turns)

    return {"ours": command("auto"), "theirs": command("yolo")}


def snapshot(contestant: Contestant, folder: Path, files: int, turns: int) -> Metrics:
    """A command that edits one file is given two snapshots, so one costs half of what they add to its turn."""
    tree = folder / f"tree-{files}"
    for number in range(files):
        path = tree / f"package{number // 1000}/module{number // 25}/file{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source(number % 40 + 1))
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    for step in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--message=Start"]):
        subprocess.run([*git, *step], cwd=tree, check=True)

    def command(snapshots: bool) -> float:
        edit = {"command": "echo '# more' >> package0/module0/file0.py; echo $((6 * 7))x"}
        scene = Scene("bash", edit, "42x", config={"snapshots": snapshots}, cwd=tree)
        return turn_ms(contestant, folder, lambda _: scene, turns)

    return {"ours": (command(True) - command(False)) / 2, "theirs": command_ms([*git, "status"], tree, turns)}
