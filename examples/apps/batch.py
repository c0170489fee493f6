"""A batch job: an agent writes a README.md in each folder, many at once. Run it again, and it goes on where it stopped.

Usage: batch.py [PARENT]. With no argument it makes up 200 folders.
"""

import asyncio
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from snaffle import AsyncAgent, SnaffleError

AT_ONCE = 32
PROMPT = "Look at the code here, and write a README.md of at most five lines that says what it does."


def scripted_work(folder: Path) -> list[Any] | None:
    """Stands in for the model, unless SNAFFLE_MODEL names one."""
    write = {"name": "write", "input": {"file_path": "README.md", "content": f"# {folder.name}\n"}}
    return None if os.environ.get("SNAFFLE_MODEL") else [{"name": "ls"}, write, "Written."]


async def document(agent: AsyncAgent, folder: Path, slots: asyncio.Semaphore) -> bool:
    """One folder's session, which can reach no other folder. Its failure is reported, and stops nothing else."""
    async with slots:
        try:
            await agent.with_options(cwd=folder).run(PROMPT, script=scripted_work(folder))
        except SnaffleError as error:
            print(f"{folder.name}: {error}", file=sys.stderr)
            return False
    if not (written := (folder / "README.md").exists()):
        print(f"{folder.name}: the agent wrote no README.md", file=sys.stderr)
    return written


async def main(parent: Path) -> int:
    folders = sorted(path for path in parent.iterdir() if path.is_dir() and not path.name.startswith("."))
    to_do = [folder for folder in folders if not (folder / "README.md").exists()]
    slots = asyncio.Semaphore(AT_ONCE)
    # Sessions are stored, so `snaffle sessions list` shows afterwards what happened in each folder.
    async with AsyncAgent(tools=["ls", "read", "grep", "write"], max_turns=10, max_budget_usd=0.25) as agent:
        written = sum(await asyncio.gather(*(document(agent, folder, slots) for folder in to_do)))
    print(f"{written} written, {len(folders) - len(to_do)} skipped, {len(to_do) - written} failed")
    return int(written < len(to_do))


def try_it() -> int:
    with tempfile.TemporaryDirectory() as parent:
        for number in range(200):
            folder = Path(parent, f"service-{number}")
            folder.mkdir()
            (folder / "main.py").write_text(f"print('service {number}')\n")
        return asyncio.run(main(Path(parent)))


if __name__ == "__main__":
    sys.exit(asyncio.run(main(Path(sys.argv[1]))) if sys.argv[1:] else try_it())
