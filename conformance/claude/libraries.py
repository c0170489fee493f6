"""Runs published libraries, unmodified, on our modules. Each calls a tool of its own and prints the model's answer."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import isolation
from compare import markers
from isolation import HERE, ROOT, TOOLS
from model import Model

PROGRAMS = HERE / "libraries"
ALIASED = TOOLS / "claude-aliased"
COMMANDS = [
    [TOOLS / "claude-libraries/bin/python", PROGRAMS / "with_agent_framework.py"],
    [TOOLS / "claude-libraries/bin/python", PROGRAMS / "with_openinference.py"],
    [TOOLS / "claude-python/bin/python", PROGRAMS / "with_trio.py"],
    ["node", ALIASED / "with_ai_sdk.mjs"],
]


def install_alias():
    """Installs our tarball under the upstream package's name, as docs/claude-modules.md says to."""
    shutil.rmtree(ALIASED, ignore_errors=True)
    shutil.copytree(PROGRAMS, ALIASED)
    # SNAFFLE_BIN names the binary, so any file can stand for it in the tarballs.
    subprocess.run(
        ["node", ROOT / "sdks/typescript/scripts/pack.js", __file__, ALIASED], check=True, capture_output=True
    )
    next(ALIASED.glob("snaffle-claude-*.tgz")).rename(ALIASED / "snaffle-claude.tgz")
    subprocess.run(
        ["npm", "install", "--no-audit", "--no-fund", "--omit=optional", "--loglevel=error"], cwd=ALIASED, check=True
    )
    copies = ALIASED.glob("**/@anthropic-ai/claude-agent-sdk/package.json")
    names = [json.loads(copy.read_text())["name"] for copy in copies]
    if names != ["snaffle-claude"]:
        sys.exit(f"the alias does not replace the package: found {names}")


def reply(body):
    if "ZZsum" in (seen := markers(body["messages"])):
        return {"text": seen}
    return {tool["name"]: {"a": 17, "b": 25} for tool in body["tools"] if tool["name"].endswith("__add")}


def main():
    if "--isolated" not in sys.argv:
        install_alias()
    isolation.enter()
    failed = False
    for command in COMMANDS:
        with tempfile.TemporaryDirectory() as folder, Model([], reply) as model:
            done = isolation.execute(command, Path(folder), model, PYTHONPATH=str(ROOT / "sdks/python"))
        passed = done.returncode == 0 and done.stdout.strip() == "ZZsum42"
        print(command[1].name, "works" if passed else f"FAILED\n{done.stdout}{done.stderr[-2000:]}")
        failed |= not passed
    sys.exit(failed)


if __name__ == "__main__":
    main()
