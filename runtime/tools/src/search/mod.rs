//! The tools that look through folders, and the walk that they share.

mod find;
mod grep;
mod ls;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

pub(crate) use find::Find;
pub(crate) use grep::Grep;
use ignore::{DirEntry, WalkBuilder, WalkState};
pub(crate) use ls::Ls;
use parking_lot::Mutex;
use snaffle_core::{CancellationToken, MAX_TOOL_TEXT, ToolError};

use crate::{Settings, blocking};

/// The most bytes of results in one answer, which leaves room for a note.
const MAX_TEXT: usize = MAX_TOOL_TEXT - 10_000;

/// Runs a search off the async threads. Its token fires if the call is dropped.
async fn cancellable<T: Send + 'static>(
    search: impl FnOnce(&CancellationToken) -> Result<T, ToolError> + Send + 'static,
) -> Result<T, ToolError> {
    let cancel = CancellationToken::new();
    let _on_drop = cancel.clone().drop_guard();
    blocking(move || search(&cancel)).await
}

/// The file or folder that a search starts from.
fn start(settings: &Settings, path: Option<&str>) -> Result<PathBuf, ToolError> {
    let path = settings.readable(path.unwrap_or("."))?;
    path.symlink_metadata().map_err(|error| settings.failed("search", &path, &error))?;
    Ok(path)
}

/// Visits, on several threads, everything below `start` that is not a folder, not ignored and not hidden by a rule.
/// Links are not followed. `visitor` makes each thread's own function.
fn walk<Visit: FnMut(&DirEntry) + Send>(
    settings: &Settings,
    start: &Path,
    cancel: &CancellationToken,
    visitor: impl Fn() -> Visit,
) {
    let in_repository = start.ancestors().any(|folder| folder.join(".git").exists());
    let mut builder = WalkBuilder::new(start);
    // The user's global ignore file belongs to the process, not the session. Without a repository to say where the
    // project ends, an ignore file above the workspace is somebody else's.
    builder.hidden(false).git_global(false).require_git(in_repository);
    builder.parents(in_repository || start != settings.workspace.root);
    builder.build_parallel().run(|| {
        let mut visit = visitor();
        Box::new(move |entry| {
            if cancel.is_cancelled() {
                return WalkState::Quit;
            }
            let Ok(entry) = entry else { return WalkState::Continue };
            if entry.depth() > 0 && entry.file_name() == ".git" || !settings.shows(entry.path()) {
                return WalkState::Skip;
            }
            if entry.file_type().is_some_and(|kind| !kind.is_dir()) {
                visit(&entry);
            }
            WalkState::Continue
        })
    });
}

/// Keeps the first results in order of path, whatever order they arrive in, and no more than it needs.
struct FirstResults<T> {
    wanted: usize,
    /// The results by file, and how many there are in all.
    kept: Mutex<(BTreeMap<PathBuf, Vec<T>>, usize)>,
}

impl<T> FirstResults<T> {
    fn new(wanted: usize) -> Self {
        Self { wanted, kept: Mutex::default() }
    }

    /// Whether a result in this file could still be among the first.
    fn has_room_for(&self, path: &Path) -> bool {
        let (files, count) = &*self.kept.lock();
        *count < self.wanted || files.last_key_value().is_some_and(|(last, _)| path < last.as_path())
    }

    fn add(&self, path: &Path, results: Vec<T>) {
        if results.is_empty() {
            return;
        }
        let (files, count) = &mut *self.kept.lock();
        *count += results.len();
        files.insert(path.to_owned(), results);
        while let Some(last) = files.last_entry()
            && *count - last.get().len() >= self.wanted
        {
            *count -= last.remove().len();
        }
    }

    fn take(&self) -> BTreeMap<PathBuf, Vec<T>> {
        std::mem::take(&mut *self.kept.lock()).0
    }
}

/// A file name on one line, so that it cannot pass for several results.
fn one_line(name: &str) -> String {
    if name.contains(char::is_control) { format!("{name:?}") } else { name.to_owned() }
}
