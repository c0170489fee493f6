"""The PostgreSQL store: its contract, its migrations and TLS."""

import subprocess

import pytest
from rig import Rig
from servers import Postgres

from snaffle import ConfigError


def test_it_passes_the_store_contract(rig):
    checks = rig.agent().client.store_check().checks
    assert len(checks) > 10
    assert [(check.name, check.failure) for check in checks if check.failure] == []


def test_workers_that_start_together_migrate_once_and_refuse_a_newer_schema(rig):
    rig.postgres.sql("CREATE DATABASE fresh")
    url = rig.cluster["postgres"] = rig.postgres.url.removesuffix("postgres") + "fresh"
    for worker in [rig.worker(wait=False) for _ in range(4)]:
        worker.wait()
    assert rig.postgres.sql("SELECT version FROM snaffle.migrations", url) == "1"

    rig.postgres.sql("INSERT INTO snaffle.migrations VALUES (99)", url)
    with pytest.raises(RuntimeError, match="schema version 99"):
        rig.worker()


def test_tls_is_verified(servers, tmp_path):
    def certificate(name):
        key, public = tmp_path / f"{name}.key", tmp_path / f"{name}.pem"
        request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test".split()
        extensions = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:false"]
        subprocess.run(["openssl", *request, *extensions, "-keyout", key, "-out", public], check=True)
        return key, public

    (key, ours), (_, strangers) = certificate("ours"), certificate("strangers")
    postgres = Postgres(tmp_path / "postgres", "ssl=on", f"ssl_cert_file={ours}", f"ssl_key_file={key}", "fsync=off")
    (postgres.data / "pg_hba.conf").write_text("hostssl all all 127.0.0.1/32 trust\n")
    with Rig(tmp_path, postgres, servers[1]) as rig:
        rig.callback(postgres.stop)
        postgres.start().wait()
        for query, why in [("sslmode=disable", "no encryption"), (f"sslmode=require&sslrootcert={strangers}", "cert")]:
            with pytest.raises(ConfigError, match=why):
                rig.agent(cluster={**rig.cluster, "postgres": f"{postgres.url}?{query}"}).session()
        rig.cluster["postgres"] += f"?sslmode=verify-full&sslrootcert={ours}"
        rig.worker()
        assert rig.agent().run("[]").stop_reason == "done"
