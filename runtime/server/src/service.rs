//! One client's view of the runtime, and the agent that each of its requests describes.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use parking_lot::Mutex;
use snaffle_agent::{Caller, Session};
use snaffle_core::{Env, Error, Options, Result};
use snaffle_store::WorkspaceSnapshots;

use crate::{
    Host, Runtime,
    assemble::{Wiring, workspace},
    options::{self, Defaults},
    outlet::Outlet,
    runtime::Store,
};

/// Answers one client's requests: each protocol method is a method here.
///
/// Run each call to its end, and stop it through its `CancellationToken`.
pub struct Service {
    pub(crate) runtime: Runtime,
    pub(crate) host: Arc<dyn Host>,
    pub(crate) outlets: Mutex<HashMap<u64, Arc<Outlet>>>,
}

/// A request's `options`, resolved. The protocol keeps no agents: each request carries its own.
pub(crate) struct Agent {
    pub caller: Caller,
    /// The agent's options over its config files and the environment.
    pub merged: Options,
    pub env: Env,
    pub store: Store,
    pub defaults: Arc<Defaults>,
}

impl Service {
    /// A service for this client.
    pub fn new(runtime: Runtime, host: Arc<dyn Host>) -> Arc<Self> {
        Arc::new(Self { runtime, host, outlets: Mutex::default() })
    }

    pub(crate) async fn agent(self: &Arc<Self>, options: Option<Options>) -> Result<Agent> {
        let mut options = options.unwrap_or_default();
        let base = options::caller_dir(&options)?;
        options::make_absolute(&mut options, &base);
        let defaults = Arc::new(Defaults::load(&options, &base)?);
        let merged = options::merge(defaults.layers.iter().chain([&options]));
        let env = options::env_of(&merged);
        let store = self.runtime.store(&merged, &env, &*self.host)?;
        let wiring = Wiring { service: self.clone(), defaults: defaults.clone(), store_folder: store.folder.clone() };
        let caller = Caller { options: Arc::new(options), assembler: Arc::new(wiring) };
        Ok(Agent { caller, merged, env, store, defaults })
    }

    pub(crate) async fn open(self: &Arc<Self>, id: &str, options: Option<Options>) -> Result<(Agent, Arc<Session>)> {
        let agent = self.agent(options).await?;
        let session = agent.store.sessions.open(id).await?;
        Ok((agent, session))
    }
}

impl Agent {
    /// Makes a session; `None` if the id is taken.
    pub async fn create(&self, id: Option<String>) -> Result<Option<Arc<Session>>> {
        let cwd = workspace::root(self.merged.cwd.as_ref().map_or(self.defaults.base.clone(), PathBuf::from))?;
        let metadata = self.merged.metadata.clone().unwrap_or_default();
        self.store.sessions.create(id, Some(cwd.to_string_lossy().into_owned()), metadata).await
    }

    pub async fn new_session(&self) -> Result<Arc<Session>> {
        self.create(None).await?.ok_or_else(|| Error::store("the store says that a new session's id is taken"))
    }

    /// The folder that a session works in.
    pub fn cwd(&self, session: &Session) -> PathBuf {
        self.merged.cwd.clone().or(session.info().cwd).map_or(self.defaults.base.clone(), PathBuf::from)
    }

    /// A session's snapshots, for work outside a run.
    pub async fn snapshots(&self, session: &Arc<Session>) -> Result<WorkspaceSnapshots> {
        let options = options::merge([&*session.stored_options().await?, &self.merged]);
        let workspace = workspace::build(&options, &self.env, session, &self.store.folder)?;
        Ok(WorkspaceSnapshots::new(&self.store.folder, session.id(), workspace))
    }
}
