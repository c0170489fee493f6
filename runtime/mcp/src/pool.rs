//! The servers of a process, shared between sessions and shut down when idle.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
    sync::{Arc, Once, Weak},
    time::Duration,
};

use parking_lot::Mutex;
use snaffle_core::{Env, McpServer};

use crate::{McpHandle, link::Source, server::Server};

/// A server that a session still holds may have state that the session counts on, so it waits this many times longer.
const HELD_FACTOR: u32 = 12;

/// The workspace, and the rest of what makes two servers the same as JSON.
type Key = (PathBuf, String);
type Servers = Mutex<HashMap<Key, Arc<Server>>>;

/// The servers of a process. Making it starts nothing.
pub struct McpPool {
    servers: Arc<Servers>,
    idle: Duration,
    sweeper: Once,
}

impl Default for McpPool {
    fn default() -> Self {
        Self::with_idle_timeout(Duration::from_secs(300))
    }
}

impl McpPool {
    /// A pool that shuts a server down after `idle` without use, or twelve times that while a session holds it.
    pub fn with_idle_timeout(idle: Duration) -> Self {
        Self { servers: Arc::default(), idle, sweeper: Once::new() }
    }

    /// The server, started and with current lists. If it could not be started, its status says why.
    pub async fn connect(&self, name: &str, config: &McpServer, cwd: &Path, env: &Env) -> McpHandle {
        let handle = self.handle(name, config, cwd, env);
        handle.refresh().await;
        handle
    }

    /// The server as it is now. Equal arguments give the same server.
    ///
    /// # Panics
    /// Outside a tokio runtime.
    pub fn handle(&self, name: &str, config: &McpServer, cwd: &Path, env: &Env) -> McpHandle {
        self.sweeper.call_once(|| drop(tokio::spawn(sweep(Arc::downgrade(&self.servers), self.idle))));
        // Sorted, since some languages give their maps in a new order each time.
        let mut sorted = config.clone();
        sorted.env.sort_keys();
        sorted.headers.sort_keys();
        let added: BTreeMap<_, _> = env.added().iter().collect();
        let key = (cwd.to_owned(), serde_json::json!([name, sorted, added]).to_string());
        let new = || Server::new(name, config, Source::Config { cwd: cwd.to_owned(), env: env.clone() });
        McpHandle(self.servers.lock().entry(key).or_insert_with(new).clone())
    }

    /// Closes every connection, and gives each process two seconds to exit before it is killed.
    pub async fn shutdown(&self) {
        let servers: Vec<_> = self.servers.lock().values().cloned().collect();
        futures_util::future::join_all(servers.iter().map(|server| server.close())).await;
    }
}

async fn sweep(servers: Weak<Servers>, idle: Duration) {
    loop {
        tokio::time::sleep((idle / 4).max(Duration::from_millis(10))).await;
        let Some(servers) = servers.upgrade() else { return };
        servers.lock().retain(|_, server| {
            let held = Arc::strong_count(server) > 1;
            let asleep = server.sleep_if_idle(if held { idle.saturating_mul(HELD_FACTOR) } else { idle });
            held || !asleep
        });
    }
}
