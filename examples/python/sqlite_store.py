"""Keep sessions in your own database. Any number of processes can share this one."""

from __future__ import annotations

import builtins
import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sample import folder, offline

from snaffle import Agent, SessionInfo, check_store

SCHEMA = """
pragma journal_mode = wal;
create table if not exists sessions (id text primary key, updated_at integer not null, info text not null);
create index if not exists recent on sessions (updated_at, id);
create table if not exists entries (id text, number integer, entry text not null, primary key (id, number));
create table if not exists leases (id text primary key, owner text not null, until real not null);
"""


class SqliteStore:
    def __init__(self, path: Path) -> None:
        self.path = path
        with self.connect() as db:
            db.executescript(SCHEMA)

    @contextmanager
    def connect(self) -> Iterator[sqlite3.Connection]:
        """One transaction. Calls come on many threads, so each gets a connection of its own."""
        with closing(sqlite3.connect(self.path, timeout=20)) as db, db:
            yield db

    def create(self, info: SessionInfo) -> bool:
        with self.connect() as db:
            row = info.id, info.updated_at, info.to_json()
            return db.execute("insert or ignore into sessions values (?, ?, ?)", row).rowcount == 1

    def get(self, session_id: str) -> SessionInfo | None:
        with self.connect() as db:
            row = db.execute("select info from sessions where id = ?", [session_id]).fetchone()
        return SessionInfo.from_dict(json.loads(row[0])) if row else None

    def update(self, info: SessionInfo) -> None:
        with self.connect() as db:
            row = info.updated_at, info.to_json(), info.id
            db.execute("update sessions set updated_at = ?, info = ? where id = ?", row)

    def list(self, offset: int, limit: int) -> builtins.list[SessionInfo]:
        with self.connect() as db:
            query = "select info from sessions order by updated_at desc, id desc limit ? offset ?"
            return [SessionInfo.from_dict(json.loads(info)) for (info,) in db.execute(query, (limit, offset))]

    def delete(self, session_id: str) -> None:
        with self.connect() as db:
            for table in ("sessions", "entries", "leases"):
                db.execute(f"delete from {table} where id = ?", [session_id])

    def append(self, session_id: str, after: int, entries: builtins.list[str]) -> bool:
        with self.connect() as db:
            db.execute("begin immediate")  # Nobody else may write between the count and the insert.
            query = "select (select ifnull(max(number), 0) from entries where id = ?) from sessions where id = ?"
            if db.execute(query, (session_id, session_id)).fetchone() != (after,):
                return False
            rows = ((session_id, number, entry) for number, entry in enumerate(entries, after + 1))
            db.executemany("insert into entries values (?, ?, ?)", rows)
            return True

    def read(self, session_id: str, after: int) -> builtins.list[str]:
        with self.connect() as db:
            query = "select entry from entries where id = ? and number > ? order by number"
            return [entry for (entry,) in db.execute(query, (session_id, after))]

    def lease(self, session_id: str, owner: str, ttl: float) -> bool:
        now = time.time()
        with self.connect() as db:
            query = """insert into leases values (?, ?, ?)
                on conflict (id) do update set owner = excluded.owner, until = excluded.until
                where owner = excluded.owner or until <= ?"""
            return db.execute(query, (session_id, owner, now + ttl, now)).rowcount == 1


if __name__ == "__main__":
    check_store(SqliteStore(folder() / "empty.db"))
    print("the store keeps the contract")

    database = folder() / "sessions.db"
    with Agent(script=offline("Noted."), tools=[], store=SqliteStore(database)) as agent:
        session_id = agent.run("The release is on Friday.").session_id
    with Agent(store=SqliteStore(database)) as agent:
        print([message.text for message in agent.session(session_id).messages()])

# Output:
# the store keeps the contract
# ['The release is on Friday.', 'Noted.']
