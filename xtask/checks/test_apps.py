"""The three whole applications, used as their users would."""

import json
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from support import EXAMPLES, commit, run

APPS = EXAMPLES / "apps"
REAL = {"SNAFFLE_MODEL": "claude-opus-5", "ANTHROPIC_API_KEY": "dummy"}


@pytest.fixture
def change(tmp_path):
    """A repository whose last commit adds the sample project."""
    (tmp_path / "README.md").touch()
    commit(tmp_path)
    shutil.copytree(EXAMPLES / "project", tmp_path, dirs_exist_ok=True)
    commit(tmp_path)
    return tmp_path


def test_review_blocks_a_bug_with_one_line_for_each_finding(change, env):
    assert run(sys.executable, APPS / "review.py", "HEAD~", cwd=change, env=env, status=1).splitlines() == [
        "::error file=invoice.py,line=6::The remainder is lost.%0AUse divmod.",
        "::notice title=Review::One bug.",
    ]
    assert run(sys.executable, APPS / "review.py", "HEAD", cwd=change, env=env) == "Nothing changed.\n"


def test_review_does_not_pass_when_the_model_fails(change, env, provider):
    printed = run(sys.executable, APPS / "review.py", "HEAD~", cwd=change, env=env | REAL, status=2)
    assert printed.startswith("::error title=The review did not finish::")
    assert provider.paths == ["/v1/messages"]


def test_batch_does_200_folders_of_its_own(env):
    assert run(sys.executable, APPS / "batch.py", env=env) == "200 written, 0 skipped, 0 failed\n"


def test_batch_reports_failures_and_then_does_only_what_is_left(tmp_path, env):
    for name in ("done", "one", "two"):
        (tmp_path / name).mkdir()
    (tmp_path / "done/README.md").write_text("kept")
    batch = sys.executable, APPS / "batch.py", tmp_path
    assert run(*batch, env=env | REAL, status=1) == "0 written, 1 skipped, 2 failed\n"
    assert run(*batch, env=env) == "2 written, 1 skipped, 0 failed\n"
    assert [path.read_text() for path in sorted(tmp_path.glob("*/README.md"))] == ["kept", "# one\n", "# two\n"]


@contextmanager
def support_desk(env):
    """Starts the service, and gives a function that makes a request as some user."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-m", "uvicorn", "support_desk:app", "--fd", str(listener.fileno())]
        server = subprocess.Popen(command, cwd=APPS, env=env, pass_fds=[listener.fileno()])
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"

    def request(user, method, path, body=None, headers=()):
        sent = Request(url + path, body, {"X-User": user, **dict(headers)}, method=method)
        return build_opener(ProxyHandler({})).open(sent, timeout=60)

    try:
        yield request
    finally:
        server.kill()
        server.wait()


def until_a_run_ends(response):
    with response:
        events = []
        for line in response:
            if line.startswith(b"data: "):
                events.append(json.loads(line.removeprefix(b"data: ")))
                if events[-1]["type"] == "run_ended":
                    return events
    raise AssertionError(f"the stream ended early: {events}")


def ask_for_a_refund(request, user):
    """Gives the session's path, and the event that ends the run."""
    session = "/sessions/" + json.load(request(user, "POST", "/sessions"))["id"]
    stream = request(user, "GET", f"{session}/events")
    request(user, "POST", f"{session}/messages", b"Refund order 17.").close()
    return session, until_a_run_ends(stream)[-1]


def test_support_desk_streams_many_users_and_waits_for_each_approval(env):
    def visit(number):
        user, confirms = f"user-{number}", number % 2
        session, parked = ask_for_a_refund(request, user)
        assert parked["stop_reason"] == "parked"
        [call] = json.load(request(user, "GET", f"{session}/approvals"))
        with pytest.raises(HTTPError, match="404"):
            request("stranger", "PUT", f"{session}/approvals/{call['id']}")

        answer = json.load(request(user, "PUT" if confirms else "DELETE", f"{session}/approvals/{call['id']}"))
        assert answer == {"stop_reason": "done", "text": "That is settled."}
        missed = until_a_run_ends(request(user, "GET", f"{session}/events", None, {"Last-Event-ID": parked["seq"]}))
        assert (f"Refunded order 17 to {user}." in str(missed)) == confirms
        assert missed[-1]["stop_reason"] == "done"

    with support_desk(env) as request, ThreadPoolExecutor(40) as users:
        list(users.map(visit, range(40)))


def test_support_desk_keeps_a_parked_refund_when_it_is_killed(env):
    with support_desk(env) as request:
        session, _ = ask_for_a_refund(request, "u1")
    with support_desk(env) as request:
        [call] = json.load(request("u1", "GET", f"{session}/approvals"))
        assert request("u1", "PUT", f"{session}/approvals/{call['id']}").status == 200
    [log] = Path(env["HOME"]).glob("**/*.jsonl")
    assert "Refunded order 17 to u1." in log.read_text()


def test_support_desk_asks_the_model_that_is_named(env, provider):
    with support_desk(env | REAL) as request:
        assert ask_for_a_refund(request, "u1")[1]["error"]["kind"] == "auth"
