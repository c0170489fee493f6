"""The conformance suite through the cluster: all of it on the wire, and some of it through each SDK."""

import json
import os
import subprocess

import pytest

SDKS = ["python-sync", "python-async", "typescript", "go"]


@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    "arguments",
    [["--driver=wire"], [*(f"--driver={name}" for name in SDKS), "host_tools: a tool gets its input"]],
    ids=["wire", "sdks"],
)
def test_conformance(servers, arguments, real_environment):
    postgres, temporal = servers
    cluster = json.dumps({"temporal": temporal.address, "postgres": postgres.url})
    runner = [os.environ["SNAFFLE_CONFORMANCE_BIN"], "--runtime", os.environ["SNAFFLE_CLUSTER_BIN"]]
    subprocess.run([*runner, "--cluster", cluster, *arguments], env=real_environment, check=True)
