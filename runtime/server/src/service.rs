//! One client's view of the runtime, and the agent that each of its requests describes.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Weak},
};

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
    /// The outlets that are extensions' watchers.
    pub(crate) watchers: Mutex<Vec<Arc<Outlet>>>,
    /// For an extension program, the service of the client that loaded it, whose callbacks its options name.
    principal: Weak<Service>,
}

/// A request's `options`, resolved. The protocol keeps no agents: each request carries its own.
pub(crate) struct Agent {
    pub caller: Caller,
    /// The agent's options over its config files and the environment.
    pub merged: Options,
    pub env: Env,
    pub store: Store,
    pub defaults: Arc<Defaults>,
    runtime: Runtime,
}

impl Service {
    /// A service for this client.
    pub fn new(runtime: Runtime, host: Arc<dyn Host>) -> Arc<Self> {
        Arc::new(Self { runtime, host, outlets: Mutex::default(), watchers: Mutex::default(), principal: Weak::new() })
    }

    /// A service for an extension program of this one's client.
    pub(crate) fn deputy(self: &Arc<Self>, host: Arc<dyn Host>) -> Arc<Self> {
        let (runtime, principal) = (self.runtime.clone(), Arc::downgrade(self));
        Arc::new(Self { runtime, host, outlets: Mutex::default(), watchers: Mutex::default(), principal })
    }

    pub(crate) fn principal(self: &Arc<Self>) -> Arc<Self> {
        self.principal.upgrade().unwrap_or_else(|| self.clone())
    }

    pub(crate) async fn agent(self: &Arc<Self>, options: Option<Options>) -> Result<Agent> {
        let mut options = options.unwrap_or_default();
        let base = options::caller_dir(&options)?;
        options::make_absolute(&mut options, &base);
        self.resolve(Arc::new(options), &base, &base, None)
    }

    /// The agent as it is in a stored session, whose workspace may have other config files than the current directory.
    pub(crate) async fn open_as(self: &Arc<Self>, agent: Agent, id: &str) -> Result<(Agent, Arc<Session>)> {
        let session = agent.store.sessions.open(id).await?;
        let (cwd, base) = (agent.cwd(&session), &agent.defaults.base);
        if agent.merged.cwd.is_some() || cwd == *base {
            return Ok((agent, session));
        }
        Ok((self.resolve(agent.caller.options, base, &cwd, Some(agent.store))?, session))
    }

    pub(crate) async fn open(self: &Arc<Self>, id: &str, options: Option<Options>) -> Result<(Agent, Arc<Session>)> {
        self.open_as(self.agent(options).await?, id).await
    }

    /// Starts a session's unfinished work with these options, as [`Session::resume`] does.
    pub async fn resume(self: &Arc<Self>, id: &str, options: Options, may_park: bool) -> Result<()> {
        let (agent, session) = self.open(id, Some(options)).await?;
        session.resume(&agent.caller, may_park).await
    }

    /// The layers below these options, with where each came from.
    pub fn defaults(&self, options: &Options) -> Result<Defaults> {
        let (mut options, base) = (options.clone(), options::caller_dir(options)?);
        options::make_absolute(&mut options, &base);
        Defaults::load(&options, &base, &base, &self.runtime.providers)
    }

    /// The `provider/id` that these options choose, or why they choose none that could be used.
    pub fn model_name(&self, options: &Options) -> Result<String> {
        let defaults = self.defaults(options)?;
        let layers: Vec<_> = defaults.layers.iter().chain([options]).collect();
        let merged = options::merge(layers.iter().copied());
        Ok(self.runtime.providers.model(&layers, &merged, &options::env_of(&merged))?.name())
    }

    fn resolve(
        self: &Arc<Self>,
        options: Arc<Options>,
        base: &Path,
        workspace: &Path,
        store: Option<Store>,
    ) -> Result<Agent> {
        let defaults = Arc::new(Defaults::load(&options, base, workspace, &self.runtime.providers)?);
        let merged = options::merge(defaults.layers.iter().chain([&*options]));
        let env = options::env_of(&merged);
        let service = self.principal();
        let store = store.map_or_else(|| self.runtime.store(&merged, &env, &*service.host), Ok)?;
        let wiring =
            Wiring { service, agent: options.clone(), defaults: defaults.clone(), store_folder: store.folder.clone() };
        Ok(Agent {
            caller: Caller { options, assembler: Arc::new(wiring) },
            merged,
            env,
            store,
            defaults,
            runtime: self.runtime.clone(),
        })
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
        let workspace = workspace::build(&options, &self.defaults, &self.env, session, &self.store.folder)?;
        Ok(self.runtime.snapshots(&self.store.folder, session.id(), workspace))
    }
}
