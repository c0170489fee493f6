"""How to test a store of your own, and what the contract says of a broken one. Run it with pytest."""

import pytest
from sqlite_store import SqliteStore

from snaffle import StoreError, check_store


def test_the_store_keeps_the_contract(tmp_path):
    assert check_store(SqliteStore(tmp_path / "sessions.db"))


def test_a_store_that_lets_a_stale_writer_append_is_caught(tmp_path):
    class Unfenced(SqliteStore):
        def append(self, session_id, after, entries):
            return super().append(session_id, len(self.read(session_id, 0)), entries)

    with pytest.raises(StoreError, match="append"):
        check_store(Unfenced(tmp_path / "sessions.db"))
