"""Stores that are Python objects."""

import threading
import time

import pytest

from snaffle import StoreError, check_store


class DictStore:
    def __init__(self):
        self.rows, self.logs, self.leases = {}, {}, {}
        self.lock = threading.Lock()

    def create(self, info):
        with self.lock:
            self.logs.setdefault(info.id, [])
            return self.rows.setdefault(info.id, info) is info

    def get(self, session_id):
        return self.rows.get(session_id)

    def update(self, info):
        if info.id in self.rows:
            self.rows[info.id] = info

    def list(self, offset, limit):
        return sorted(self.rows.values(), key=lambda row: (row.updated_at, row.id), reverse=True)[offset:][:limit]

    def delete(self, session_id):
        for table in (self.rows, self.logs, self.leases):
            table.pop(session_id, None)

    def append(self, session_id, after, entries):
        with self.lock:
            if session_id not in self.logs or len(self.logs[session_id]) != after:
                return False
            self.logs[session_id] += entries
            return True

    async def read(self, session_id, after):
        return self.logs.get(session_id, [])[after:]

    def lease(self, session_id, owner, ttl):
        with self.lock:
            holder, end = self.leases.get(session_id, (owner, 0))
            if holder != owner and end > time.time():
                return False
            self.leases[session_id] = owner, time.time() + ttl
            return True


def test_a_sound_store_passes_the_contract():
    assert check_store(DictStore())


def test_a_store_that_does_not_fence_appends_fails_the_contract():
    class Careless(DictStore):
        def append(self, session_id, after, entries):
            self.logs.setdefault(session_id, []).extend(entries)
            return True

    with pytest.raises(StoreError, match="breaks the contract"):
        check_store(Careless())


def test_a_session_moves_between_agents_through_the_store(agent):
    store = DictStore()
    with agent(script=["first"], store=store).session() as session:
        session.run("hi")
    assert [message.text for message in agent(store=store).session(session.id).messages()] == ["hi", "first"]
