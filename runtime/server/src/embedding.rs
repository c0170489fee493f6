//! For programs that run sessions on behalf of others: their own store, and a limit on what clients may ask for.

use std::{path::PathBuf, sync::Arc};

use snaffle_agent::Sessions;
use snaffle_core::{Options, Result};
use snaffle_store::Objects;

/// What a program decides in place of its clients. See [`crate::Runtime::embedded`].
pub struct Embedding {
    /// The only store, whatever the options say.
    pub sessions: Sessions,
    /// The store's local folder, which sessions cannot reach.
    pub folder: PathBuf,
    /// Where snapshots are kept. Default: in the folder.
    pub objects: Option<Arc<dyn Objects>>,
    /// Whether workspaces move from place to place. Their paths then stay out of the system prompt, which is cached.
    pub movable: bool,
    /// The most that a run may be allowed.
    pub ceiling: Option<Arc<dyn Ceiling>>,
}

/// Has the last word on the options of every run and subagent.
pub trait Ceiling: Send + Sync {
    /// Refuses a layer that asks for too much. It sees stored options too, but not the machine's own config.
    fn check(&self, layer: &Options) -> Result<()>;

    /// Lowers the merged options to its limits.
    fn lower(&self, merged: &mut Options) -> Result<()>;
}
