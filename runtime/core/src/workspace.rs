//! Where a session may read and write: one description, shared by the policy, the file tools and the sandbox.

use std::path::{Path, PathBuf};

/// A session's boundaries on disk. All paths are absolute, with symbolic links resolved.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Workspace {
    /// The `cwd` option.
    pub root: PathBuf,
    /// The `add_dirs` option.
    pub more_roots: Vec<PathBuf>,
    /// Other places that file tools may read: the session's long output, and its skills.
    pub readable: Vec<PathBuf>,
    /// Our session store, credentials and user config. Out of reach even when they lie inside a root, except for
    /// what is in `readable`. They need not exist.
    pub private: Vec<PathBuf>,
    /// Whether the boundaries are lifted, as in `yolo` mode.
    pub unbounded: bool,
}

impl Workspace {
    /// The root and the added folders.
    pub fn roots(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.root).chain(&self.more_roots).map(PathBuf::as_path)
    }
}
