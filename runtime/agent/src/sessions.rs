//! The sessions of one store that are in memory.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use parking_lot::Mutex;
use snaffle_core::{
    Ancestor, EntryBody, Error, ErrorCode, Metadata, Result, SessionCatalog, SessionInfo, check_session_id, new_id,
    now_ms,
};

use crate::Session;

/// The most sessions that can be in use at once.
const MAX_OPEN: usize = 10_000;
/// Idle sessions stay in memory, so that their next run need not read the log, up to this many and this many tokens.
const MAX_IDLE: usize = 128;
const MAX_IDLE_TOKENS: u64 = 4_000_000;

/// Opens the sessions of one store, each once.
#[derive(Clone)]
pub struct Sessions(Arc<Shared>);

struct Shared {
    catalog: Arc<dyn SessionCatalog>,
    open: Mutex<HashMap<String, Arc<Session>>>,
    admitted: AtomicUsize,
}

impl Sessions {
    /// Serves this store. Keep one for each store: two would each see the other as another process.
    pub fn new(catalog: Arc<dyn SessionCatalog>) -> Self {
        Self(Arc::new(Shared { catalog, open: Mutex::default(), admitted: AtomicUsize::new(0) }))
    }

    /// The store.
    pub fn catalog(&self) -> &Arc<dyn SessionCatalog> {
        &self.0.catalog
    }

    /// Makes a session; `None` if the id is taken.
    pub async fn create(
        &self,
        id: Option<String>,
        cwd: Option<String>,
        metadata: Metadata,
    ) -> Result<Option<Arc<Session>>> {
        let info = row(id.unwrap_or_else(new_id), cwd, metadata);
        check_session_id(&info.id)?;
        let Some(info) = self.catalog().create(info).await? else { return Ok(None) };
        let (id, admitted) = (info.id.clone(), self.admit(info));
        if admitted.is_err() {
            self.catalog().delete(&id).await?;
        }
        admitted.map(Some)
    }

    /// Opens a stored session. Its entries are read when they are first needed.
    pub async fn open(&self, id: &str) -> Result<Arc<Session>> {
        check_session_id(id)?;
        if let Some(session) = self.get(id).filter(|session| session.is_running()) {
            return Ok(session);
        }
        let info = self.catalog().get(id).await?.ok_or_else(|| {
            let fix = "Check the id, `store` and `session_dir`, or open it with create=true";
            Error::new(ErrorCode::SessionNotFound, format!("there is no session {id} in this store. {fix}"))
        })?;
        self.admit(info)
    }

    /// The session, if it is in memory.
    pub fn get(&self, id: &str) -> Option<Arc<Session>> {
        self.0.open.lock().get(id).cloned()
    }

    /// Sets a session's title, metadata or both.
    pub async fn update(&self, id: &str, title: Option<String>, metadata: Option<Metadata>) -> Result<SessionInfo> {
        self.open(id).await?;
        Ok(self.admit(self.catalog().update(id, title, metadata).await?)?.info())
    }

    /// Closes a session if it is in memory, and lets it go.
    pub async fn close(&self, id: &str) {
        if let Some(session) = self.get(id) {
            session.close().await;
            let mut open = self.0.open.lock();
            // Anyone else who holds it must keep finding the same one.
            if Arc::strong_count(&session) == 2 {
                open.remove(id);
            }
        }
    }

    /// Closes every session.
    pub async fn close_all(&self) {
        let open: Vec<_> = self.0.open.lock().drain().map(|(_, session)| session).collect();
        futures_util::future::join_all(open.iter().map(|session| session.close())).await;
    }

    /// Closes and deletes a session with its subagents' sessions.
    pub async fn delete(&self, id: &str) -> Result<()> {
        let session = self.open(id).await?;
        session.close().await;
        // A damaged log can still be deleted; a session that another process is writing cannot.
        let writer = match session.write().await {
            Err(error) if error.code == ErrorCode::SessionBusy => return Err(error),
            writer => writer,
        };
        let children: Vec<_> = (session.state().history.all())
            .filter_map(|(_, node)| match node.body()? {
                EntryBody::Decision(decision) => decision.subagent_session_id.clone(),
                _ => None,
            })
            .collect();
        for child in children {
            match Box::pin(self.delete(&child)).await {
                Err(error) if error.code != ErrorCode::SessionNotFound => return Err(error),
                _ => {}
            }
        }
        self.catalog().delete(id).await?;
        self.0.open.lock().remove(id);
        if let Ok(writer) = writer {
            writer.release().await;
        }
        Ok(())
    }

    /// Opens or makes a subagent's session. It is in memory only while its `task` call lasts.
    pub(crate) async fn child(&self, parent: &Arc<Session>, id: &str, link: Ancestor) -> Result<Arc<Session>> {
        let SessionInfo { cwd, metadata, .. } = parent.info();
        let info = SessionInfo { parent_id: Some(parent.id.clone()), ..row(id.to_owned(), cwd, metadata) };
        let info = self.catalog().create(info.clone()).await?.unwrap_or(info);
        Ok(Session::new(self.clone(), info, Some((parent.clone(), link))))
    }

    fn admit(&self, info: SessionInfo) -> Result<Arc<Session>> {
        let mut open = self.0.open.lock();
        if let Some(session) = open.get(&info.id) {
            let mut state = session.state();
            // Otherwise it was deleted and made again by another process.
            if state.info.created_at == info.created_at {
                (state.metadata, state.last_used) = (Arc::new(info.metadata.clone()), now_ms());
                state.info = info;
                return Ok(session.clone());
            }
        }
        // A sweep looks at every session, so the more there are, the rarer it is.
        if self.0.admitted.fetch_add(1, Relaxed).is_multiple_of(1 + open.len() / MAX_IDLE) || open.len() >= MAX_OPEN {
            evict(&mut open);
        }
        if open.len() >= MAX_OPEN {
            let message =
                format!("{MAX_OPEN} sessions are in use in this runtime. Let some finish, or start another agent");
            return Err(Error::new(ErrorCode::LimitExceeded, message));
        }
        let session = Session::new(self.clone(), info, None);
        session.state().last_used = now_ms();
        open.insert(session.id.clone(), session.clone());
        Ok(session)
    }
}

fn row(id: String, cwd: Option<String>, metadata: Metadata) -> SessionInfo {
    let now = now_ms();
    SessionInfo { id, created_at: now, updated_at: now, cwd, metadata, ..SessionInfo::default() }
}

/// Drops the idle sessions that were used longest ago. A running one is held by its driver, so it never looks idle.
fn evict(open: &mut HashMap<String, Arc<Session>>) {
    let mut idle: Vec<_> = (open.values())
        .filter(|session| Arc::strong_count(session) == 1 && !session.scratch.is_pinned())
        .map(|session| {
            let state = session.state();
            (std::cmp::Reverse(state.last_used), state.history.weight, session)
        })
        .collect();
    idle.sort_unstable_by_key(|(used, ..)| *used);
    let mut tokens = 0;
    let fits = |(_, weight, _): &&(_, u64, _)| {
        tokens += weight;
        tokens <= MAX_IDLE_TOKENS
    };
    let kept = idle.iter().take(MAX_IDLE).take_while(fits).count();
    let stale: Vec<_> = idle[kept..].iter().map(|(.., session)| session.id.clone()).collect();
    stale.iter().for_each(|id| drop(open.remove(id)));
}
