//! A session's entries, and the epoch that lets only the latest writer add to them.

use async_trait::async_trait;
use parking_lot::Mutex;
use snaffle_core::{Entry, Result, SessionLog, new_id, now_ms};
use snaffle_store::parts;

use super::{Database, Hold};

/// What changes together with an append, or not at all.
#[derive(Default)]
pub(crate) struct Alongside {
    /// The snapshot of the files.
    pub workspace: Option<String>,
    /// Whom the work is for.
    pub driver: Option<Vec<u8>>,
}

impl Database {
    pub(crate) async fn entries(&self, id: &str, after: u64) -> Result<Vec<Entry>> {
        let sql = "SELECT body FROM snaffle.sessions LEFT JOIN snaffle.entries ON session_id = id AND seq > $2
                   WHERE id = $1 ORDER BY seq";
        let rows = self.query(sql, &[&id, &i64::try_from(after).unwrap_or(i64::MAX)]).await?;
        if rows.is_empty() {
            return Err(parts::not_found(id));
        }
        let bodies = rows.iter().filter_map(|row| row.get::<_, Option<&str>>(0));
        bodies.zip(after.saturating_add(1)..).map(|(body, seq)| parts::decode(id, body, seq)).collect()
    }
}

impl Hold {
    /// Adds entries to the held session, or to one of its subagents'. The outer error is about the entries; the inner
    /// one means that this writer cannot go on.
    pub async fn append(&self, id: &str, entries: &[Entry], alongside: Alongside) -> Result<Result<()>> {
        let Some(first) = entries.first() else { return Ok(Ok(())) };
        let after = first.seq.saturating_sub(1);
        parts::check_follows(id, after, entries)?;
        let bodies = entries.iter().map(parts::encode).collect::<Result<Vec<_>>>()?;
        let (after, now, title) = (after as i64, now_ms() as i64, entries.iter().find_map(parts::title_of));
        let Alongside { workspace, driver } = alongside;
        let sql = "SELECT snaffle.append($1, $2, $3, $4, $5, $6, $7, $8, $9)";
        let (root, epoch) = (&self.session_id, &self.epoch);
        let row = self.database.row(sql, &[root, epoch, &id, &after, &bodies, &now, &title, &workspace, &driver]).await;
        Ok(row.and_then(|row| match row.as_ref().map(|row| row.get(0)) {
            Some("stored") => Ok(()),
            Some("missing") => Err(parts::not_found(id)),
            _ => Err(parts::overtaken(id)),
        }))
    }
}

/// A handle that takes the lock only when it is free. Workers seize it instead.
pub(super) struct LockedLog {
    database: Database,
    id: String,
    lock_id: String,
    epoch: Mutex<Option<i64>>,
}

impl LockedLog {
    pub fn new(database: Database, id: &str) -> Self {
        Self { database, id: id.to_owned(), lock_id: new_id(), epoch: Mutex::default() }
    }

    fn hold(&self, epoch: i64) -> Hold {
        Hold { database: self.database.clone(), session_id: self.id.clone(), epoch }
    }
}

#[async_trait]
impl SessionLog for LockedLog {
    async fn read(&self, after: u64) -> Result<Vec<Entry>> {
        self.database.entries(&self.id, after).await
    }

    async fn lock(&self) -> Result<()> {
        let sql = "WITH taken AS (
                       UPDATE snaffle.sessions SET epoch = nextval('snaffle.epochs'), writer = $2, lock_id = $3
                       WHERE id = $1 AND NOT attended AND (lock_id = $3 OR NOT snaffle.is_alive(writer))
                       RETURNING epoch
                   )
                   SELECT (SELECT epoch FROM taken) FROM snaffle.sessions WHERE id = $1";
        let row = self.database.row(sql, &[&self.id, &self.database.peer(), &self.lock_id]).await?;
        let epoch: Option<i64> = row.ok_or_else(|| parts::not_found(&self.id))?.get(0);
        *self.epoch.lock() = Some(epoch.ok_or_else(|| parts::busy(&self.id))?);
        Ok(())
    }

    async fn unlock(&self) {
        let epoch = self.epoch.lock().take();
        if let Some(epoch) = epoch {
            self.hold(epoch).let_go().await;
        }
    }

    async fn append(&self, entries: &[Entry], _sync: bool) -> Result<()> {
        // No writer ever has epoch 0.
        let hold = self.hold(self.epoch.lock().unwrap_or(0));
        hold.append(&self.id, entries, Alongside::default()).await?
    }
}

impl Drop for LockedLog {
    fn drop(&mut self) {
        if let (Some(epoch), Ok(runtime)) = (self.epoch.get_mut().take(), tokio::runtime::Handle::try_current()) {
            let hold = self.hold(epoch);
            runtime.spawn(async move { hold.let_go().await });
        }
    }
}
