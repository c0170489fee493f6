//! What all the sessions of a process share. Nothing here does any work until it is used.

use std::{
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use snaffle_agent::Sessions;
use snaffle_core::{Env, Error, Options, Result, StoreKind, Workspace};
use snaffle_credentials::Logins;
use snaffle_mcp::McpPool;
use snaffle_providers::Providers;
use snaffle_store::{FileStore, HostStore, MemoryStore, WorkspaceSnapshots};

use tokio_util::task::TaskTracker;

use crate::{Ceiling, Embedding, Host, extension::Programs};

/// How long extensions and collectors get to take the last events.
const LAST_CALL: Duration = Duration::from_secs(2);

/// Connections, stores and open sessions. Make one for each process.
#[derive(Clone)]
pub struct Runtime {
    pub(crate) providers: Providers,
    pub(crate) logins: Arc<Logins>,
    pub(crate) mcp: Arc<McpPool>,
    pub(crate) programs: Arc<Programs>,
    /// Spans on their way to a collector.
    pub(crate) exports: TaskTracker,
    stores: Arc<Mutex<HashMap<StoreKey, Store>>>,
    embedding: Option<Arc<Embedding>>,
}

#[derive(PartialEq, Eq, Hash)]
enum StoreKey {
    File(PathBuf),
    Memory,
    Host(String),
}

/// A store and its open sessions.
#[derive(Clone)]
pub(crate) struct Store {
    pub sessions: Sessions,
    /// Where its snapshots and long output are kept.
    pub folder: PathBuf,
    pub host: Option<Arc<HostStore>>,
}

impl Default for Runtime {
    fn default() -> Self {
        Self {
            providers: Providers::new(),
            logins: Arc::default(),
            mcp: Arc::default(),
            programs: Arc::default(),
            exports: TaskTracker::new(),
            stores: Arc::default(),
            embedding: None,
        }
    }
}

impl Runtime {
    /// A runtime with this one's connections to providers, and with its own store and MCP servers.
    pub fn embedded(&self, embedding: Embedding) -> Self {
        Self {
            mcp: Arc::default(),
            programs: Arc::default(),
            exports: TaskTracker::new(),
            stores: Arc::default(),
            embedding: Some(Arc::new(embedding)),
            ..self.clone()
        }
    }

    /// Interrupts every run, and lets go of every session.
    pub async fn close_sessions(&self) {
        let stores: Vec<_> = self.stores.lock().values().cloned().chain(self.embedded_store()).collect();
        futures_util::future::join_all(stores.iter().map(|store| store.sessions.close_all())).await;
    }

    /// Closes every session, MCP server and extension, and removes temporary files.
    pub async fn shutdown(&self) {
        self.close_sessions().await;
        self.stores.lock().clear();
        self.exports.close();
        let rest = async { tokio::join!(self.mcp.shutdown(), self.programs.shutdown(), self.exports.wait()) };
        if tokio::time::timeout(LAST_CALL, rest).await.is_err() {
            tracing::warn!("an extension, an MCP server or a collector did not finish in time");
        }
    }

    pub(crate) fn ceiling(&self) -> Option<&dyn Ceiling> {
        self.embedding.as_ref()?.ceiling.as_deref()
    }

    pub(crate) fn moves_workspaces(&self) -> bool {
        self.embedding.as_ref().is_some_and(|embedding| embedding.movable)
    }

    pub(crate) fn snapshots(&self, store_folder: &Path, session_id: &str, workspace: Workspace) -> WorkspaceSnapshots {
        match self.embedding.as_ref().and_then(|embedding| embedding.objects.clone()) {
            Some(objects) => WorkspaceSnapshots::with_objects(objects, session_id, workspace),
            None => WorkspaceSnapshots::new(store_folder, session_id, workspace),
        }
    }

    fn embedded_store(&self) -> Option<Store> {
        let Embedding { sessions, folder, .. } = self.embedding.as_deref()?;
        Some(Store { sessions: sessions.clone(), folder: folder.clone(), host: None })
    }

    pub(crate) fn store(&self, options: &Options, env: &Env, host: &dyn Host) -> Result<Store> {
        if let Some(store) = self.embedded_store() {
            return Ok(store);
        }
        let key = match (options.store, &options.store_callback) {
            (None | Some(StoreKind::File), _) => StoreKey::File(session_dir(options, env)?),
            (Some(StoreKind::Memory), _) => StoreKey::Memory,
            (Some(StoreKind::Host), Some(callback)) => StoreKey::Host(callback.clone()),
            (Some(StoreKind::Host), None) => {
                return Err(Error::config("store is \"host\", but no store object was given"));
            }
        };
        match self.stores.lock().entry(key) {
            Entry::Occupied(known) => Ok(known.get().clone()),
            Entry::Vacant(new) => {
                let store = open(new.key(), host)?;
                Ok(new.insert(store).clone())
            }
        }
    }
}

fn open(key: &StoreKey, host: &dyn Host) -> Result<Store> {
    Ok(match key {
        StoreKey::File(dir) => {
            Store { sessions: Sessions::new(Arc::new(FileStore::new(dir))), folder: dir.clone(), host: None }
        }
        StoreKey::Memory => {
            let store = MemoryStore::new();
            Store { folder: store.folder(), sessions: Sessions::new(Arc::new(store)), host: None }
        }
        StoreKey::Host(callback) => {
            let store = Arc::new(HostStore::new(host.store(callback)?));
            Store { folder: store.folder(), sessions: Sessions::new(store.clone()), host: Some(store) }
        }
    })
}

fn session_dir(options: &Options, env: &Env) -> Result<PathBuf> {
    (options.session_dir.as_ref().map(PathBuf::from)).or_else(|| Some(env.state_dir()?.join("sessions"))).ok_or_else(
        || Error::config("there is no home folder to keep sessions in. Set session_dir, HOME, or store=\"memory\""),
    )
}
