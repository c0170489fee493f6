//! The content of snapshots. Sessions share equal objects, and an object goes with the last session that uses it.

use std::collections::{BTreeMap, HashSet};

use parking_lot::Mutex;
use snaffle_core::{Result, new_id};
use snaffle_store::{Hold, ObjectId, Objects, parts};
use tokio::runtime::Handle;

use super::Database;

/// Objects are sent once this many bytes of them wait.
const BATCH_BYTES: usize = 8 << 20;
/// Below this, sending objects is cheaper than asking whether the server has them.
const WORTH_ASKING: usize = 64 << 10;

/// One session's snapshot objects.
pub struct PostgresObjects {
    database: Database,
    session_id: String,
    runtime: Handle,
    epoch: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// In order, so that two sessions that send the same objects cannot deadlock.
    waiting: BTreeMap<ObjectId, Vec<u8>>,
    waiting_bytes: usize,
    stored: HashSet<ObjectId>,
}

impl PostgresObjects {
    /// The objects of this session. Call it on a multi-threaded tokio runtime.
    pub fn new(database: Database, session_id: &str) -> Self {
        let (session_id, runtime) = (session_id.to_owned(), Handle::current());
        Self { database, session_id, runtime, epoch: new_id(), state: Mutex::default() }
    }

    /// Makes the session a user of those objects that are stored, and gives the others.
    fn claim(&self, ids: impl Iterator<Item = ObjectId>) -> Result<HashSet<ObjectId>> {
        let sql = "WITH found AS (SELECT id FROM snaffle.objects WHERE id = ANY ($2)), used AS (
                       INSERT INTO snaffle.object_uses SELECT sessions.id, found.id FROM snaffle.sessions, found
                       WHERE sessions.id = $1 ON CONFLICT DO NOTHING
                   )
                   SELECT id FROM found";
        let mut absent: HashSet<_> = ids.collect();
        if !absent.is_empty() {
            let keys: Vec<_> = absent.iter().map(|id| id.0.to_vec()).collect();
            let rows = self.runtime.block_on(self.database.query(sql, &[&self.session_id, &keys]))?;
            rows.iter()
                .flat_map(|row| row.get::<_, &[u8]>(0).try_into())
                .for_each(|id| _ = absent.remove(&ObjectId(id)));
        }
        Ok(absent)
    }

    fn flush(&self, state: &mut State) -> Result<()> {
        let absent = (state.waiting_bytes > WORTH_ASKING).then(|| self.claim(state.waiting.keys().copied()));
        let absent = absent.transpose()?;
        let wanted = state.waiting.iter().filter(|(id, _)| absent.as_ref().is_none_or(|absent| absent.contains(id)));
        let (ids, contents): (Vec<&[u8]>, Vec<&[u8]>) = wanted.map(|(id, bytes)| (&id.0[..], &bytes[..])).unzip();
        if !ids.is_empty() {
            let sql = "WITH given AS (
                           SELECT sessions.id AS session_id, object.*
                           FROM snaffle.sessions, unnest($2::bytea[], $3::bytea[]) AS object (id, bytes)
                           WHERE sessions.id = $1
                       ), added AS (INSERT INTO snaffle.objects SELECT id, bytes FROM given ON CONFLICT DO NOTHING)
                       INSERT INTO snaffle.object_uses SELECT session_id, id FROM given ON CONFLICT DO NOTHING";
            self.runtime.block_on(self.database.query(sql, &[&self.session_id, &ids, &contents]))?;
        }
        state.stored.extend(std::mem::take(&mut state.waiting).into_keys());
        state.waiting_bytes = 0;
        Ok(())
    }
}

impl Objects for PostgresObjects {
    fn hold(&self) -> Result<Hold> {
        // Nothing that a session uses is freed before the session is.
        Ok(Hold { epoch: self.epoch.clone(), guard: Box::new(()) })
    }

    fn put(&self, id: ObjectId, bytes: &[u8]) -> Result<()> {
        let mut state = self.state.lock();
        if !state.stored.contains(&id) && state.waiting.insert(id, bytes.to_vec()).is_none() {
            state.waiting_bytes += bytes.len();
        }
        if state.waiting_bytes > BATCH_BYTES { self.flush(&mut state) } else { Ok(()) }
    }

    fn get(&self, id: ObjectId) -> Result<Option<Vec<u8>>> {
        if let Some(bytes) = self.state.lock().waiting.get(&id) {
            return Ok(Some(bytes.clone()));
        }
        let sql = "SELECT bytes FROM snaffle.objects JOIN snaffle.object_uses ON object_id = id
                   WHERE session_id = $1 AND id = $2";
        let row = self.runtime.block_on(self.database.row(sql, &[&self.session_id, &&id.0[..]]))?;
        self.state.lock().stored.extend(row.as_ref().map(|_| id));
        Ok(row.map(|row| row.get(0)))
    }

    fn missing(&self, ids: &[ObjectId]) -> Result<Vec<ObjectId>> {
        Ok(self.claim(ids.iter().copied())?.into_iter().collect())
    }

    /// Every object that was put is kept for this session already, once it has been sent.
    fn keep(&self, _session_id: &str, _snapshots: &[ObjectId]) -> Result<()> {
        self.flush(&mut self.state.lock())
    }
}

impl Database {
    /// The snapshot of a session's files, if it has any yet.
    pub(crate) async fn workspace(&self, id: &str) -> Result<Option<String>> {
        let row = self.row("SELECT workspace FROM snaffle.sessions WHERE id = $1", &[&id]).await?;
        Ok(row.ok_or_else(|| parts::not_found(id))?.get(0))
    }

    /// Gives a session its first files, unless it has some.
    pub(crate) async fn set_first_workspace(&self, id: &str, snapshot: &str) -> Result<()> {
        let sql = "UPDATE snaffle.sessions SET workspace = $2 WHERE id = $1 AND workspace IS NULL";
        self.query(sql, &[&id, &snapshot]).await.map(drop)
    }

    /// Gives a fork the files that its original has now.
    pub(crate) async fn copy_workspace(&self, from: &str, to: &str) -> Result<()> {
        let sql = "WITH used AS (
                       INSERT INTO snaffle.object_uses SELECT sessions.id, object_id
                       FROM snaffle.sessions, snaffle.object_uses WHERE sessions.id = $2 AND session_id = $1
                       ON CONFLICT DO NOTHING
                   )
                   UPDATE snaffle.sessions SET workspace = (SELECT workspace FROM snaffle.sessions WHERE id = $1)
                   WHERE id = $2";
        self.query(sql, &[&from, &to]).await.map(drop)
    }
}
