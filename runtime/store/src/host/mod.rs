//! Sessions in a store that the user wrote.
//!
//! A backend only keeps rows, strings and leases. Formats, titles, filters, pages and locks are all done here, so
//! that they are the same in every language.

mod list;
mod log;

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use async_trait::async_trait;
use snaffle_core::{
    Error, Metadata, Result, SessionCatalog, SessionInfo, SessionLog, SessionPage, SessionQuery, StoreCheck,
    check_session_id, now_ms,
};
use tokio::sync::Mutex;

use crate::{catalog, contract, disk::TempFolder};

/// How long a [`HostStore`] waits.
#[derive(Debug, Clone, Copy)]
pub struct HostTiming {
    /// How long a backend has to answer one call. The default is 30 s.
    pub deadline: Duration,
    /// How long a dead process keeps a session from others. The default is 15 s; renewals come three times as often.
    pub lease: Duration,
}

impl Default for HostTiming {
    fn default() -> Self {
        Self { deadline: Duration::from_secs(30), lease: Duration::from_secs(15) }
    }
}

/// The methods of a user's store: one for each `store/*` method of the protocol.
#[async_trait]
pub trait HostBackend: Send + Sync {
    /// Adds a session with no entries. False if its id is taken.
    async fn create(&self, info: SessionInfo) -> Result<bool>;

    /// A session's row.
    async fn get(&self, id: &str) -> Result<Option<SessionInfo>>;

    /// Replaces the row of a session that exists.
    async fn update(&self, info: SessionInfo) -> Result<()>;

    /// Rows by `updated_at` and then `id`, both descending.
    async fn list(&self, offset: u64, limit: u64) -> Result<Vec<SessionInfo>>;

    /// Removes a session's row, entries and lease, if it has any.
    async fn delete(&self, id: &str) -> Result<()>;

    /// Durably adds entries, all or none, if the session exists and holds exactly `after`. False if it does not.
    async fn append(&self, id: &str, after: u64, entries: Vec<String>) -> Result<bool>;

    /// The entries that follow the first `after`.
    async fn read(&self, id: &str, after: u64) -> Result<Vec<String>>;

    /// Gives the lease to `owner` for `ttl`, or ends it if that is zero. False if another owner's has not run out.
    async fn lease(&self, id: &str, owner: &str, ttl: Duration) -> Result<bool>;
}

/// Keeps sessions in a [`HostBackend`].
pub struct HostStore {
    host: Arc<Host>,
    folder: TempFolder,
}

/// What a store shares with its logs.
struct Host {
    backend: Arc<dyn HostBackend>,
    timing: HostTiming,
    /// Rows are replaced whole, so changes to one take turns. A row's id picks its turnstile.
    turnstiles: [Mutex<()>; 64],
}

impl HostStore {
    /// A store on top of `backend`.
    pub fn new(backend: Arc<dyn HostBackend>) -> Self {
        Self::with_timing(backend, HostTiming::default())
    }

    /// The same, with other waits.
    pub fn with_timing(backend: Arc<dyn HostBackend>, timing: HostTiming) -> Self {
        let turnstiles = std::array::from_fn(|_| Mutex::new(()));
        Self { host: Arc::new(Host { backend, timing, turnstiles }), folder: TempFolder::default() }
    }

    /// A private temporary folder, for snapshots and long output. It is removed when the store is dropped.
    pub fn folder(&self) -> PathBuf {
        self.folder.path().to_owned()
    }

    /// Runs [`check`](crate::check), and then the cases that only a backend's own methods can show.
    pub async fn check(&self) -> Vec<StoreCheck> {
        contract::check_host(self, &*self.host.backend, self.host.timing.deadline).await
    }
}

impl Host {
    /// Waits for a backend's answer, but not for ever.
    async fn ask<T>(&self, method: &str, call: impl Future<Output = Result<T>>) -> Result<T> {
        let deadline = self.timing.deadline;
        match tokio::time::timeout(deadline, call).await {
            Ok(answer) => answer.map_err(|error| Error::store(format!("the store's `{method}` failed: {error}"))),
            Err(_) => Err(Error::store(format!("the store's `{method}` did not answer in {deadline:?}"))),
        }
    }

    async fn get(&self, id: &str) -> Result<Option<SessionInfo>> {
        self.ask("get", self.backend.get(id)).await
    }

    async fn require(&self, id: &str) -> Result<SessionInfo> {
        self.get(id).await?.ok_or_else(|| catalog::not_found(id))
    }

    /// Changes a row, and moves its `updated_at`.
    async fn change(&self, id: &str, edit: impl FnOnce(&mut SessionInfo)) -> Result<SessionInfo> {
        let mut hasher = DefaultHasher::new();
        id.hash(&mut hasher);
        let _turn = self.turnstiles[hasher.finish() as usize % self.turnstiles.len()].lock().await;
        let mut info = self.require(id).await?;
        edit(&mut info);
        info.updated_at = now_ms().max(info.updated_at);
        self.ask("update", self.backend.update(info.clone())).await?;
        Ok(info)
    }
}

#[async_trait]
impl SessionCatalog for HostStore {
    async fn create(&self, info: SessionInfo) -> Result<Option<SessionInfo>> {
        check_session_id(&info.id)?;
        let info = SessionInfo { path: None, ..info };
        Ok(self.host.ask("create", self.host.backend.create(info.clone())).await?.then_some(info))
    }

    async fn get(&self, id: &str) -> Result<Option<SessionInfo>> {
        self.host.get(id).await
    }

    async fn update(&self, id: &str, title: Option<String>, metadata: Option<Metadata>) -> Result<SessionInfo> {
        let edit = |info: &mut SessionInfo| {
            info.title = title.or(info.title.take());
            if let Some(metadata) = metadata {
                info.metadata = metadata;
            }
        };
        self.host.change(id, edit).await
    }

    async fn list(&self, query: &SessionQuery) -> Result<SessionPage> {
        list::page(&self.host, query).await
    }

    async fn delete(&self, id: &str) -> Result<()> {
        self.host.ask("delete", self.host.backend.delete(id)).await?;
        self.folder.remove_output(id).await
    }

    fn log(&self, id: &str) -> Arc<dyn SessionLog> {
        Arc::new(log::HostLog::new(self.host.clone(), id))
    }

    fn output_dir(&self, id: &str) -> PathBuf {
        self.folder.output_dir(id)
    }
}
