//! Which files of the workspace commands must not change, and what git needs from outside it.

use std::{
    collections::VecDeque,
    fs,
    path::{Path, PathBuf},
};

use snaffle_core::Workspace;

use super::home::text_of;

/// Bounds on the search for repositories in subfolders, which delays a session's first command.
const MAX_DEPTH: usize = 3;
const MAX_ENTRIES: usize = 20_000;
const MAX_REPOSITORIES: usize = 64;

/// The protected paths as they are now, whether or not they exist.
pub(super) fn paths(workspace: &Workspace, nested_repositories: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = workspace.protected_paths();
    for root in workspace.roots() {
        // A command may be about to make the repository.
        paths.extend(["config", "config.worktree", "hooks", "commondir"].map(|name| root.join(".git").join(name)));
    }
    for root in nested_repositories {
        let of_nested = Workspace { root: root.clone(), ..Workspace::default() }.protected_paths();
        paths.extend(of_nested.into_iter().filter(|path| path.starts_with(root.join(".git"))));
    }
    paths.sort();
    paths.dedup_by(|later, earlier| later.starts_with(earlier));
    paths
}

/// The repositories and submodules near the top of the workspace.
pub(super) fn nested_repositories(workspace: &Workspace) -> Vec<PathBuf> {
    let mut queue: VecDeque<_> = workspace.roots().map(|root| (root.to_owned(), 0)).collect();
    let (mut found, mut seen) = (Vec::new(), 0);
    while let Some((folder, depth)) = queue.pop_front().filter(|_| found.len() < MAX_REPOSITORIES) {
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten().take(MAX_ENTRIES - seen) {
            seen += 1;
            let Ok(name) = entry.file_name().into_string() else { continue };
            let is_searched = !name.starts_with('.') && !["node_modules", "target"].contains(&name.as_str());
            if name == ".git" && depth > 0 {
                found.push(folder.clone());
            } else if depth < MAX_DEPTH && is_searched && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                queue.push_back((entry.path(), depth + 1));
            }
        }
        if seen == MAX_ENTRIES {
            break;
        }
    }
    found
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
