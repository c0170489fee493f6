//! Sessions that last as long as the process.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use async_trait::async_trait;
use parking_lot::Mutex;
use snaffle_core::{
    Entry, Metadata, Result, SessionCatalog, SessionInfo, SessionLog, SessionPage, SessionQuery, check_session_id,
    now_ms,
};

use crate::{
    catalog::{self, Place},
    disk::TempFolder,
};

/// Keeps sessions in memory.
#[derive(Default)]
pub struct MemoryStore {
    shared: Arc<Shared>,
    folder: TempFolder,
}

#[derive(Default)]
struct Shared {
    sessions: Mutex<HashMap<String, Session>>,
    counter: AtomicU64,
}

struct Session {
    info: SessionInfo,
    entries: Vec<Entry>,
    /// Orders changes that fall in the same millisecond.
    changed: u64,
    /// The number of the handle that holds the lock.
    writer: Option<u64>,
}

impl MemoryStore {
    /// An empty store.
    pub fn new() -> Self {
        Self::default()
    }

    /// A private temporary folder, for snapshots and long output. It is removed when the store is dropped.
    pub fn folder(&self) -> PathBuf {
        self.folder.path().to_owned()
    }
}

impl Shared {
    fn next(&self) -> u64 {
        self.counter.fetch_add(1, Ordering::Relaxed)
    }

    fn with<T>(&self, id: &str, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        work(self.sessions.lock().get_mut(id).ok_or_else(|| catalog::not_found(id))?)
    }

    fn touch(&self, session: &mut Session) {
        session.changed = self.next();
        session.info.updated_at = now_ms();
    }
}

#[async_trait]
impl SessionCatalog for MemoryStore {
    async fn create(&self, info: SessionInfo) -> Result<Option<SessionInfo>> {
        check_session_id(&info.id)?;
        let mut sessions = self.shared.sessions.lock();
        if sessions.contains_key(&info.id) {
            return Ok(None);
        }
        let info = SessionInfo { path: None, ..info };
        let session = Session { info: info.clone(), entries: Vec::new(), changed: self.shared.next(), writer: None };
        sessions.insert(info.id.clone(), session);
        Ok(Some(info))
    }

    async fn get(&self, id: &str) -> Result<Option<SessionInfo>> {
        Ok(self.shared.sessions.lock().get(id).map(|session| session.info.clone()))
    }

    async fn update(&self, id: &str, title: Option<String>, metadata: Option<Metadata>) -> Result<SessionInfo> {
        self.shared.with(id, |session| {
            session.info.title = title.or(session.info.title.take());
            if let Some(metadata) = metadata {
                session.info.metadata = metadata;
            }
            self.shared.touch(session);
            Ok(session.info.clone())
        })
    }

    async fn list(&self, query: &SessionQuery) -> Result<SessionPage> {
        let before = query.cursor.as_deref().map(Place::parse).transpose()?.map_or(u64::MAX, |place| place.changed);
        let size = catalog::page_size(query);
        let sessions = self.shared.sessions.lock();
        let mut found: Vec<_> =
            sessions.values().filter(|row| row.changed < before && catalog::matches(query, &row.info)).collect();
        found.sort_unstable_by_key(|row| std::cmp::Reverse(row.changed));
        let rows = found.into_iter().take(size.saturating_add(1));
        let rows = rows.map(|row| (Place { changed: row.changed, id: row.info.id.clone() }, row.info.clone()));
        Ok(catalog::page(rows.collect(), size))
    }

    async fn delete(&self, id: &str) -> Result<()> {
        self.shared.sessions.lock().remove(id);
        self.folder.remove_output(id).await
    }

    fn log(&self, id: &str) -> Arc<dyn SessionLog> {
        Arc::new(MemoryLog { shared: self.shared.clone(), id: id.to_owned(), number: self.shared.next() })
    }

    fn output_dir(&self, id: &str) -> PathBuf {
        self.folder.output_dir(id)
    }
}

struct MemoryLog {
    shared: Arc<Shared>,
    id: String,
    number: u64,
}

impl MemoryLog {
    fn release(&self) {
        if let Some(session) = self.shared.sessions.lock().get_mut(&self.id) {
            session.writer.take_if(|writer| *writer == self.number);
        }
    }
}

#[async_trait]
impl SessionLog for MemoryLog {
    async fn read(&self, after: u64) -> Result<Vec<Entry>> {
        self.shared.with(&self.id, |session| Ok(session.entries.get(after as usize..).unwrap_or_default().to_vec()))
    }

    async fn lock(&self) -> Result<()> {
        self.shared.with(&self.id, |session| {
            let ours = *session.writer.get_or_insert(self.number) == self.number;
            if ours { Ok(()) } else { Err(catalog::busy(&self.id)) }
        })
    }

    async fn unlock(&self) {
        self.release();
    }

    async fn append(&self, entries: &[Entry], _sync: bool) -> Result<()> {
        self.shared.with(&self.id, |session| {
            if session.writer != Some(self.number) {
                return Err(catalog::not_locked(&self.id));
            }
            catalog::check_follows(&self.id, session.entries.len() as u64, entries)?;
            if session.info.title.is_none() {
                session.info.title = entries.iter().find_map(catalog::title_of);
            }
            session.entries.extend_from_slice(entries);
            self.shared.touch(session);
            Ok(())
        })
    }
}

impl Drop for MemoryLog {
    fn drop(&mut self) {
        self.release();
    }
}
