"""The surroundings of every program: loopback as the only network, an empty HOME and a dummy key."""

import ctypes
import fcntl
import os
import signal
import socket
import struct
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
TOOLS = ROOT / ".tools"
BINARY = os.environ.get("SNAFFLE_BIN", str(ROOT / "target/debug/snaffle"))
DEADLINE = 60


def enter():
    """Starts this script again in a network namespace of its own."""
    if "--isolated" not in sys.argv:
        user = ["--map-current-user", "--keep-caps"] if os.geteuid() else []
        os.execvp("unshare", ["unshare", "--net", *user, sys.executable, *sys.argv, "--isolated"])
    sys.argv = [word for word in sys.argv if word != "--isolated"]
    set_flags, up = 0x8914, 1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH22x", b"lo", up))
    # Programs must not inherit the capabilities that this took.
    ambient, clear_all = 47, 4
    ctypes.CDLL(None).prctl(ambient, clear_all, 0, 0, 0)


def execute(command, folder, model, stdin="", **variables):
    """Runs a program in `folder`/work. Whatever it leaves running is ended."""
    for name in ("home", "work", "tmp"):
        (folder / name).mkdir(exist_ok=True)
    env = {
        "PATH": f"{os.environ['PATH']}:{TOOLS}/claude-sandbox/bin",
        "LANG": "C.UTF-8",
        "HOME": str(folder / "home"),
        "TMPDIR": str(folder / "tmp"),
        "ANTHROPIC_API_KEY": "dummy-ZZkey",
        "ANTHROPIC_BASE_URL": model.url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
        "ENABLE_TOOL_SEARCH": "false",
        "SNAFFLE_BIN": BINARY,
    }
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        command, cwd=folder / "work", env=env | variables, text=True, process_group=0, **pipes
    ) as child:
        try:
            output, errors = child.communicate(stdin, DEADLINE)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            output, errors = child.communicate()
            errors += f"\nstill running after {DEADLINE} s"
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
    return subprocess.CompletedProcess(command, child.returncode, output, errors)
