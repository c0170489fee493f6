"""A worker's settings bound what its clients can do."""

import json
import signal
import subprocess

import pytest
from model import KEY, Model, plan, step
from servers import until

from snaffle import Allow, ConfigError, MaxTurnsExceeded

SEAL = {"SNAFFLE_CLUSTER_KEY": "0123456789abcdef" * 4}


@pytest.fixture
def sealed(monkeypatch):
    monkeypatch.setenv(*next(iter(SEAL.items())))


def test_a_client_cannot_widen_rights_name_paths_or_move_the_key(rig, sealed):
    rig.worker("--allow=base_url,api_key", env=SEAL)
    elsewhere, mark = Model(), rig.folder / "mark"
    rig.callback(elsewhere.shutdown)
    for options in [
        {"permission_mode": "yolo"},
        {"add_dirs": [rig.folder]},
        {"sandbox": {"read": [str(rig.folder)]}},
        {"sandbox": {"network": True}},
        {"fetch_private": ["127.0.0.1"]},
        {"skills": [str(rig.folder)]},
        {"record": mark},
        {"credentials": mark},
        {"mcp_servers": {"own": {"command": "touch", "args": [str(mark)]}}},
        {"env": {"SNAFFLE_SANDBOX_TIER": "none"}},
        {"env": {"OPENAI_COMPATIBLE_BASE_URL": elsewhere.url}},
        {"base_url": elsewhere.url},
        {"providers": {"p": {"wire": "openai-chat", "base_url": elsewhere.url, "api_key_env": "HOME"}}, "model": "p/m"},
    ]:
        with pytest.raises(ConfigError, match="--allow|keep their own keys"):
            rig.agent().run("[]", **options)

    session = rig.agent().session()
    with pytest.raises(ConfigError, match="--allow yolo"):
        session.set_permission_mode("yolo")
    with pytest.raises(ConfigError, match="--allow mcp_servers"):
        session.add_mcp_server("own", {"command": "touch", "args": [str(mark)]})
    assert (elsewhere.requests, rig.model.requests, mark.exists()) == ([], [], False)

    session.run("[]", base_url=elsewhere.url, api_key="the-clients-key")
    session.run("[]")
    assert [request["key"] for request in elsewhere.requests] == ["Bearer the-clients-key"]
    assert [request["key"] for request in rig.model.requests] == [f"Bearer {KEY}"]


def test_rights_that_one_worker_gave_do_not_bind_a_stricter_one(rig):
    lax = rig.worker("--allow=yolo", "--linger=0")
    session = rig.agent().session()
    session.set_permission_mode("yolo")
    until(lambda: lax.metric("sessions") == 0, "the worker to let go")
    lax.stop(signal.SIGTERM)
    rig.worker()
    with pytest.raises(ConfigError, match="--allow yolo"):
        session.run("[]")


def test_an_approving_client_reaches_neither_the_workers_files_nor_its_secrets(rig, sealed):
    rig.worker(env=SEAL)
    outside = rig.folder / "outside.txt"
    outside.write_text("not for sessions")
    steps = plan(step("read", file_path=str(outside)), step("bash", command=f"cat {outside}; env"))
    _, printed = seen = json.loads(rig.agent(on_permission=lambda request: Allow()).run(steps).text)
    assert "PATH=" in printed
    for secret in ["not for sessions", KEY, *SEAL.values()]:
        assert secret not in str(seen)


def test_the_workers_limits_and_deny_rules_win(rig):
    config = rig.folder / "worker-0/.config/snaffle/config.toml"
    config.parent.mkdir(parents=True)
    config.write_text('deny = ["write"]')
    rig.worker("--max-turns=2")
    with pytest.raises(MaxTurnsExceeded) as caught:
        rig.agent(max_turns=50, config=False).run(plan(*[step("write", file_path="a", content="")] * 3))
    assert len(caught.value.result.denials) == 2


def test_a_secret_is_refused_unless_it_can_be_encrypted(rig, monkeypatch):
    rig.worker("--allow=env:DEPLOY_*", env=SEAL)
    options = {"env": {"DEPLOY_TOKEN": "hunter2-hunter2"}}
    with pytest.raises(ConfigError, match="stored in the clear"):
        rig.agent(**options).run("[]")
    with pytest.raises(ConfigError, match="the same SNAFFLE_CLUSTER_KEY"):
        rig.agent().run("[]")

    monkeypatch.setenv(*next(iter(SEAL.items())))
    session = rig.agent(**options).session()
    session.submit(plan(step("bash", command="echo ${#DEPLOY_TOKEN}", gate="g")))
    assert rig.postgres.sql(f"SELECT driver IS NOT NULL FROM snaffle.sessions WHERE id = '{session.id}'") == "t"
    dump = subprocess.run(["pg_dump", rig.postgres.url], check=True, capture_output=True).stdout
    assert b"hunter2" not in dump and b"hunter2".hex().encode() not in dump
    rig.model.gates["g"].set()
    assert json.loads(session.wait().text)[0].strip() == "15"
