"""What the examples share: the choice of model, and a project to work on."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

FIX = {
    "name": "edit",
    "input": {
        "file_path": "invoice.py",
        "old_string": "    share = cents // people\n    return [share] * people",
        "new_string": "    return [(cents + i) // people for i in reversed(range(people))]",
    },
}
"""The scripted call that fixes the project's bug."""


def offline(*replies: Any) -> list[Any] | None:
    """Replies for `script=`, or no script if SNAFFLE_MODEL names a real model."""
    return None if os.environ.get("SNAFFLE_MODEL") else list(replies)


def call(name: str, /, **arguments: object) -> dict[str, Any]:
    """A scripted tool call."""
    return {"name": name, "input": arguments}


def folder() -> Path:
    """An empty folder that is removed at exit."""
    path = tempfile.mkdtemp(prefix="snaffle-example-")
    atexit.register(shutil.rmtree, path)
    return Path(path)


def project() -> Path:
    """A copy of a small project, in which one test fails."""
    return Path(shutil.copytree(Path(__file__).parent.parent / "project", folder() / "project"))
