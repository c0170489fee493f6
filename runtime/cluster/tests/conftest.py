"""Fixtures. `cargo xtask test servers cluster` installs the servers and runs these tests."""

import os

import pytest
from rig import Rig
from servers import Postgres, Temporal


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("servers")
    postgres, temporal = Postgres(folder / "postgres", "fsync=off"), Temporal(folder / "temporal", durable=False)
    try:
        postgres.start(), temporal.start()
        yield postgres.wait(), temporal.wait()
    finally:
        postgres.stop(), temporal.stop()


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("SNAFFLE_CLUSTER_KEY", raising=False)


@pytest.fixture
def rig(servers, tmp_path):
    with Rig(tmp_path, *servers) as rig:
        yield rig
    # pytest shows this when the test has failed.
    for worker in rig.workers:
        print(worker.log.read_text()[-3000:])


@pytest.fixture(scope="session")
def real_environment():
    """From before `own_home`, for toolchains that are lost without their caches."""
    return dict(os.environ)
