//! The built-in tools, and what else the runtime reads from a workspace: skills, rules files and attachments.
//!
//! The policy decides whether a call may run. The tools hold to the [`Workspace`] again as they touch the disk, so
//! that nothing which changes between the decision and the call can lead them outside it.

mod bash;
mod fetch;
mod files;
mod input;
pub mod media;
pub mod rules;
mod search;
pub mod skills;
mod todo;

use std::{path::Path, sync::Arc};

pub use skills::Skill;
use snaffle_core::{Env, SandboxOptions, Tool, Workspace};

/// The tools that [`builtin`] makes, in the order in which they are offered.
pub const NAMES: &[&str] = &["read", "write", "edit", "bash", "ls", "grep", "find", "fetch", "todo", "skill"];

/// Says whether a deny rule forbids reading a resolved path.
pub type Hidden = Arc<dyn Fn(&Path) -> bool + Send + Sync>;

/// What one session's tools work with.
#[derive(Clone, Default)]
pub struct Settings {
    /// Where they may read and write.
    pub workspace: Arc<Workspace>,
    /// The session's environment.
    pub env: Env,
    /// What the sandbox allows beyond the workspace; `None` runs commands without one.
    pub sandbox: Option<SandboxOptions>,
    /// The private hosts, addresses and CIDR ranges that `fetch` may reach.
    pub fetch_private: Vec<String>,
    /// What `skill` can load.
    pub skills: Vec<Skill>,
    /// Files that are left out of listings and searches.
    pub hidden: Option<Hidden>,
}

impl Settings {
    /// Whether the model may learn of a resolved path.
    fn shows(&self, path: &Path) -> bool {
        self.workspace.can_read(path) && !self.hidden.as_ref().is_some_and(|hidden| hidden(path))
    }
}

/// The built-in tool with this name. Making one is cheap and does no I/O.
pub fn builtin(name: &str, settings: &Arc<Settings>) -> Option<Arc<dyn Tool>> {
    let settings = settings.clone();
    Some(match name {
        "read" => Arc::new(files::Read(settings)),
        "write" => Arc::new(files::Write(settings)),
        "edit" => Arc::new(files::Edit(settings)),
        "bash" => Arc::new(bash::Bash(settings)),
        "ls" => Arc::new(search::Ls(settings)),
        "grep" => Arc::new(search::Grep(settings)),
        "find" => Arc::new(search::Find(settings)),
        "fetch" => Arc::new(fetch::Fetch(settings)),
        "todo" => Arc::new(todo::Todo),
        "skill" => Arc::new(skills::LoadSkill(settings)),
        _ => return None,
    })
}

/// Runs work that blocks, off the async threads.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, snaffle_core::ToolError> + Send + 'static,
) -> Result<T, snaffle_core::ToolError> {
    let crashed = |error| snaffle_core::ToolError::tell(format!("The tool failed: {error}"));
    tokio::task::spawn_blocking(work).await.map_err(crashed)?
}
