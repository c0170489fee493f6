//! Which files of the workspace commands must not change, and what git needs from outside it.

use std::path::{Path, PathBuf};

use snaffle_core::Workspace;

use super::home::text_of;

/// Each one adds to the time that every command takes to start.
const MAX_REPOSITORIES: usize = 64;
const MAX_FILES: usize = 256;

/// What needs protecting in the workspace's subfolders.
#[derive(Default)]
pub(super) struct Nested {
    repositories: Vec<PathBuf>,
    files: Vec<PathBuf>,
}

impl Nested {
    pub fn find(workspace: &Workspace) -> Self {
        let mut nested = Self::default();
        for (path, _) in Workspace::survey(workspace.roots()) {
            let name = path.file_name().unwrap_or_default();
            if name != ".git" && !Workspace::may_protect(name) {
                continue;
            }
            // The supervisor can be told only of paths that are text.
            let is_nested = |folder: &&Path| folder.to_str().is_some() && workspace.roots().all(|root| root != *folder);
            let Some(folder) = path.parent().filter(is_nested) else { continue };
            if name == ".git" {
                nested.repositories.push(folder.to_owned());
            } else if nested.files.len() < MAX_FILES {
                nested.files.extend(protected_in(folder, &path).filter(|file| file.symlink_metadata().is_ok()));
            }
        }
        nested.repositories.truncate(MAX_REPOSITORIES);
        nested
    }
}

/// What would be protected at or below `entry` if `folder` were the workspace.
fn protected_in(folder: &Path, entry: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = Workspace { root: folder.to_owned(), ..Workspace::default() }.protected_paths();
    paths.into_iter().filter(move |path| path.starts_with(entry))
}

/// The protected paths as they are now, whether or not they exist.
pub(super) fn paths(workspace: &Workspace, nested: &Nested) -> Vec<PathBuf> {
    let mut paths = workspace.protected_paths();
    for root in workspace.roots() {
        // A command may be about to make the repository.
        paths.extend(["config", "config.worktree", "hooks", "commondir"].map(|name| root.join(".git").join(name)));
    }
    for root in &nested.repositories {
        paths.extend(protected_in(root, &root.join(".git")));
    }
    paths.extend_from_slice(&nested.files);
    paths.sort();
    paths.dedup_by(|later, earlier| later.starts_with(earlier));
    paths
}

/// The git directories that roots which are linked worktrees commit to. A `.git` file may be a stranger's, so it
/// counts only if the directory that it names points back at it.
pub(super) fn shared_git_dirs(workspace: &Workspace) -> Vec<PathBuf> {
    let shared = |root: &Path| {
        let dot_git = root.join(".git");
        let own = root.join(text_of(&dot_git).strip_prefix("gitdir:")?.trim()).canonicalize().ok()?;
        let points_back = own.join(text_of(&own.join("gitdir")).trim()).canonicalize().ok()? == dot_git;
        let common = own.parent().filter(|folder| folder.ends_with("worktrees"))?.parent()?;
        (points_back && !workspace.contains(&own) && common.join("HEAD").is_file()).then(|| common.to_owned())
    };
    workspace.roots().filter_map(shared).collect()
}
