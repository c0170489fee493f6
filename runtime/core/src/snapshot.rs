//! The seam between the loop and the record of what tools did to the workspace.

use std::path::{Path, PathBuf};

use async_trait::async_trait;

use crate::Result;

/// Content-addressed pictures of one session's workspace.
#[async_trait]
pub trait Snapshots: Send + Sync {
    /// Records the workspace, or only one file, and gives the snapshot's id. Equal content gives an equal id.
    /// Fails, naming the limit, when there is too much to record.
    async fn capture(&self, only: Option<&Path>) -> Result<String>;

    /// Undoes `changes`, given oldest first, and touches no other file. If that would overwrite what someone else
    /// did meanwhile, or a snapshot is gone, it fails with `RollbackRefused`, naming the files, and changes nothing.
    ///
    /// Gives the files that it changed, and its own work as a change, which can be undone in turn.
    async fn undo(&self, changes: &[FileChange]) -> Result<(Vec<PathBuf>, FileChange)>;
}

/// Snapshots of the same files from just before and just after a call.
#[derive(Debug, Clone, PartialEq)]
pub struct FileChange {
    /// The id of the earlier one.
    pub before: String,
    /// The id of the later one.
    pub after: String,
}
