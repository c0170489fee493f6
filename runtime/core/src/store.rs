//! The seam between the loop and wherever sessions are kept.

use std::{path::PathBuf, sync::Arc};

use async_trait::async_trait;

use crate::{Entry, Error, Metadata, Result, SessionInfo, SessionPage};

/// A store's sessions.
#[async_trait]
pub trait SessionCatalog: Send + Sync {
    /// Adds a session with no entries, and gives its row with `path` filled in; `None` if the id is taken.
    /// It need not be durable until the first synced append.
    async fn create(&self, info: SessionInfo) -> Result<Option<SessionInfo>>;

    /// A session's row.
    async fn get(&self, id: &str) -> Result<Option<SessionInfo>>;

    /// Sets a session's title, metadata or both. Appends move `updated_at` by themselves.
    async fn update(&self, id: &str, title: Option<String>, metadata: Option<Metadata>) -> Result<SessionInfo>;

    /// A page of sessions that have no parent, the most recently changed first.
    async fn list(&self, query: &SessionQuery) -> Result<SessionPage>;

    /// Removes a session with its entries, blobs and output folder. One that does not exist is no error.
    async fn delete(&self, id: &str) -> Result<()>;

    /// A handle on a session's entries. Making it does no I/O; its methods fail with `SessionNotFound`.
    fn log(&self, id: &str) -> Arc<dyn SessionLog>;

    /// The session's private local folder for long tool output. It is not made until it is needed.
    fn output_dir(&self, id: &str) -> PathBuf;
}

/// One session's append-only entries.
#[async_trait]
pub trait SessionLog: Send + Sync {
    /// The entries whose `seq` is above `after`. It needs no lock, and is cheap when there are none.
    async fn read(&self, after: u64) -> Result<Vec<Entry>>;

    /// Makes this handle the only writer, or fails with `SessionBusy`. The lock dies with its process.
    async fn lock(&self) -> Result<()>;

    /// Gives the lock up. Dropping the handle does so too.
    async fn unlock(&self);

    /// Adds entries, all or none, even across a crash. It fails with `SessionBusy` unless this handle still holds
    /// the lock and the first `seq` follows the last stored one. With `sync`, this and all earlier appends survive
    /// a power cut. The future is always run to its end.
    async fn append(&self, entries: &[Entry], sync: bool) -> Result<()>;

    /// Like `append` with `sync`, but it may return while the sync is under way. The next append with `sync` then
    /// waits for it, and fails if it failed.
    async fn append_while_syncing(&self, entries: &[Entry]) -> Result<()> {
        self.append(entries, true).await
    }
}

/// Which sessions to list.
#[derive(Debug, Clone, Default)]
pub struct SessionQuery {
    /// Only those of this workspace.
    pub cwd: Option<String>,
    /// Only those with all these values.
    pub metadata: Metadata,
    /// The page's size.
    pub limit: usize,
    /// The cursor that the page before gave.
    pub cursor: Option<String>,
}

/// Refuses an id that could not safely be a file name.
pub fn check_session_id(id: &str) -> Result<()> {
    let plain = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    if plain && (1..=128).contains(&id.len()) && !id.starts_with('.') {
        return Ok(());
    }
    let shown: String = id.chars().take(140).collect();
    Err(Error::config(format!(
        "{shown:?} cannot be a session id: use 1 to 128 letters, digits, '-', '_' and '.', and do not start with '.'"
    )))
}
