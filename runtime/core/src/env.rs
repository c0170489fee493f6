//! A session's view of the environment.

use std::path::PathBuf;

use crate::IndexMap;

/// The process's environment with the session's `env` option on top. Code that serves a session reads this and
/// never `std::env`, so that tenants can share a process.
#[derive(Clone, Default, PartialEq)]
pub struct Env {
    added: IndexMap<String, String>,
}

impl Env {
    /// The process's environment plus `added`.
    pub fn new(added: IndexMap<String, String>) -> Self {
        Self { added }
    }

    /// A variable's value. Empty counts as absent, so a session can unset an inherited one.
    pub fn get(&self, name: &str) -> Option<String> {
        self.added.get(name).cloned().or_else(|| std::env::var(name).ok()).filter(|value| !value.is_empty())
    }

    /// The variables that the program passed on purpose.
    pub fn added(&self) -> &IndexMap<String, String> {
        &self.added
    }

    /// The user's home folder.
    pub fn home(&self) -> Option<PathBuf> {
        self.get("HOME").map(PathBuf::from).or_else(std::env::home_dir)
    }

    /// Our folder for the user's config file, credentials and trusted workspaces.
    pub fn config_dir(&self) -> Option<PathBuf> {
        self.our_dir("XDG_CONFIG_HOME", ".config")
    }

    /// Our folder for sessions and snapshots.
    pub fn state_dir(&self) -> Option<PathBuf> {
        self.our_dir("XDG_STATE_HOME", ".local/state")
    }

    /// Our folder for what can be made again.
    pub fn cache_dir(&self) -> Option<PathBuf> {
        self.our_dir("XDG_CACHE_HOME", ".cache")
    }

    fn our_dir(&self, variable: &str, in_home: &str) -> Option<PathBuf> {
        let base = self.get(variable).map(PathBuf::from).filter(|path| path.is_absolute());
        Some(base.or_else(|| Some(self.home()?.join(in_home)))?.join("snaffle"))
    }
}

impl std::fmt::Debug for Env {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.added.keys()).finish()
    }
}
