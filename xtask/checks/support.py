"""Running programs, and reading what an example says that it prints."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
TSC = EXAMPLES / "typescript/node_modules/.bin/tsc"


def run(*command, status=0, timeout=120, **options):
    """Gives what the command printed. It must end with this status; None takes any."""
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=timeout, **options)
    assert status in (None, done.returncode), f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def stated_output(source):
    """The comment after `Output:`, with which each example ends."""
    _, comment = re.split(r"^(?:#|//) Output:\n", source.read_text(), flags=re.MULTILINE)
    return re.sub(r"^(#|//) ?", "", comment, flags=re.MULTILINE)


def commit(folder):
    """Commits all of a folder. The same files and history give the same commit."""
    who = {"NAME": "test", "EMAIL": "test@example.com", "DATE": "2020-01-01T00:00:00Z"}
    env = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in who.items()}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "PATH": os.environ["PATH"]}
    for arguments in (["init"], ["add", "--all", "--force"], ["commit", "--message=Snapshot"]):
        run("git", *arguments, cwd=folder, env=env)
