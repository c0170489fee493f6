"""Plays each case on the real CLI and on snaffle, and fails on any difference that differences.yaml does not list."""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import compare
import isolation
import yaml
from isolation import BINARY, HERE, ROOT, TOOLS
from model import Model

REAL_CLI = str(next(TOOLS.glob("claude-python/lib/*/site-packages/claude_agent_sdk/_bundled/claude")))
PACKAGES = TOOLS / "claude-js/node_modules"
PYTHON = [TOOLS / "claude-python/bin/python", HERE / "program.py"]
NODE = [shutil.which("node"), HERE / "program.mjs"]
# For each SDK: its program, its environment, and what is added to use our module in its place.
SDKS = {
    "python": (PYTHON, {}, {"USE_MODULE": "1", "PYTHONPATH": str(ROOT / "sdks/python")}),
    "pinned": ([TOOLS / "claude-pinned/bin/python", PYTHON[1]], {}, None),
    "typescript": (
        NODE,
        {"SDK": str(PACKAGES / "@anthropic-ai/claude-agent-sdk/sdk.mjs"), "PACKAGES": str(PACKAGES)},
        {"SDK": str(ROOT / "sdks/typescript/dist/claude/index.js")},
    ),
}
BOTH = ["python", "typescript"]


def load_cases():
    for file in sorted((HERE / "cases").glob("*.yaml")):
        for case in yaml.safe_load(file.read_text()):
            options = {"model": "claude-sonnet-4-5"} | case.get("options", {})
            steps = case.get("steps", [{"query": "ZZgo"}])
            yield case | {"name": f"{file.stem}: {case['name']}", "options": options, "steps": steps}


def play(case, command, variables):
    """What the program saw, and whether the script was used up."""
    with tempfile.TemporaryDirectory(prefix="claude", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        text = json.dumps(case)
        for key, value in {"root": folder, "cwd": folder / "work", "here": HERE, "python": sys.executable}.items():
            text = text.replace(f"<{key}>", str(value))
        local = json.loads(text)
        for path, content in local.get("files", {}).items():
            file = Path(os.path.normpath(folder / "work" / path))
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(content if isinstance(content, str) else json.dumps(content))
        with Model(local.get("replies", ()), lambda _: local.get("then", {"status": 400})) as model:
            done = isolation.execute(command, folder, model, text, REAL_CLI=REAL_CLI, **variables)
        found = (file for file in folder.glob("work/**/*") if file.is_file() and ".claude" not in file.parts)
        files = {str(file.relative_to(folder / "work")): file.read_text() for file in found}
        run = compare.observe(case, done.stdout, model.requests, files)
        run["exit"] = [{"status": done.returncode and f"{done.returncode}: {done.stderr[-300:]}"}]
        return json.loads(json.dumps(run).replace(str(folder), "<root>")), not model.unused


def reference(case, sdk, cache):
    command, variables, _ = SDKS[sdk]
    file = cache and cache / re.sub(r"\W", "-", f"{sdk} {case['name']}")
    if file and file.exists() and (saved := json.loads(file.read_text()))[0] == case:
        return saved[1]
    run, used_up = play(case, command, variables | {"CLI_PATH": REAL_CLI})
    if run["exit"][0]["status"] or not used_up:
        raise AssertionError(f"the case does not play to its end on the real CLI: {run['answers']} {run['exit']}")
    if file:
        file.write_text(json.dumps([case, run]))
    return run


def judge(case, sdk, arguments):
    """Each difference from the real CLI, with the paths on which it shows."""
    command, variables, module = SDKS[sdk]
    paths = {"binary": {"CLI_PATH": BINARY}, "module": module}
    if arguments.modules_only:
        paths = {"module": module and module | {"CLI_PATH": REAL_CLI}}
    try:
        theirs = reference(case, sdk, arguments.cache)
    except AssertionError as error:
        return [(str(error), f"{sdk}/real")]
    runs = {path: play(case, command, variables | added)[0] for path, added in paths.items() if added}
    return [(line, f"{sdk}/{path}") for path, ours in runs.items() for line in compare.differences(theirs, ours)]


def main():
    isolation.enter()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filters", nargs="*", help="run only the cases whose name holds one of these")
    parser.add_argument("--sdk", choices=SDKS, action="append")
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the real CLI's runs")
    parser.add_argument("--modules-only", action="store_true", help="run our modules on the real CLI, to place a fault")
    arguments = parser.parse_args()
    known = yaml.safe_load((HERE / "differences.yaml").read_text())
    cases = [case for case in load_cases() if any(word in case["name"] for word in arguments.filters or [""])]
    if not cases:
        sys.exit("no case has such a name")
    unseen, failed, played = {each["why"] for each in known}, 0, 0
    with ThreadPoolExecutor((os.cpu_count() or 2) + 1) as pool:
        sdks = lambda case: [sdk for sdk in case.get("sdks", BOTH) if sdk in (arguments.sdk or SDKS)]  # noqa: E731
        playable = [case for case in cases if os.geteuid() or not case.get("not_as_root")]
        jobs = [(case, [pool.submit(judge, case, sdk, arguments) for sdk in sdks(case)]) for case in playable]
        for case, futures in jobs:
            unknown = {}
            for line, path in (each for future in futures for each in future.result()):
                reasons = {
                    e["why"] for e in known if re.search(e.get("case", ""), case["name"]) and re.search(e["line"], line)
                }
                unseen -= reasons
                if not reasons:
                    unknown.setdefault(line[:400], {})[path] = None
            played, failed = played + len(futures), failed + bool(unknown)
            if unknown:
                lines = (f"  {line}  [{' '.join(paths)}]" for line, paths in unknown.items())
                print(f"FAILED {case['name']}", *lines, sep="\n", flush=True)
    for case in cases:
        if case not in playable:
            print(f"NOT RUN, because the real CLI refuses it to root: {case['name']}")
    stale = [] if arguments.filters or arguments.sdk or arguments.modules_only else sorted(unseen)
    for why in stale:
        print(f"FAILED: no longer a difference, so remove it from differences.yaml: {why}")
    print(f"{len(playable)} cases, {played} runs on the real CLI, {failed} failed, {len(known)} known differences")
    sys.exit(bool(failed or stale))


if __name__ == "__main__":
    main()
