//! The tools that work on one file, and how a model's path becomes a file that may be used.

pub(crate) mod disk;
mod edit;
mod patch;
mod read;
pub(crate) mod text;
mod write;

use std::{
    collections::HashMap,
    io,
    path::{Path, PathBuf},
};

pub(crate) use edit::Edit;
use parking_lot::{Mutex, MutexGuard};
pub(crate) use read::Read;
use snaffle_core::{ToolError, did_you_mean};
pub(crate) use write::Write;

use crate::Settings;

impl Settings {
    /// Where a model's path really leads.
    pub(crate) fn locate(&self, path: &str) -> Result<PathBuf, ToolError> {
        if path.contains('\0') {
            return Err(ToolError::tell("A path cannot hold a NUL character."));
        }
        let in_home = Path::new(path).strip_prefix("~").ok().and_then(|rest| Some(self.env.home()?.join(rest)));
        let resolved = self.workspace.resolve(in_home.as_deref().unwrap_or(path.as_ref()));
        resolved.map_err(|error| ToolError::tell(format!("Cannot use {}: {error}.", text::clip(path, 200))))
    }

    /// [`Self::locate`], for a path that is about to be read.
    pub(crate) fn readable(&self, path: &str) -> Result<PathBuf, ToolError> {
        let resolved = self.locate(path)?;
        let why = match () {
            () if self.shows(&resolved) => return Ok(resolved),
            () if self.workspace.can_read(&resolved) => "is covered by a deny rule",
            () => "is outside the workspace",
        };
        Err(ToolError::tell(format!("{path} {why}.")))
    }

    /// [`Self::locate`], for a path that is about to be written.
    fn writable(&self, path: &str) -> Result<PathBuf, ToolError> {
        let resolved = self.readable(path)?;
        let why = match () {
            () if path.ends_with('/') => "names a folder, not a file",
            () if self.workspace.can_write(&resolved) => return Ok(resolved),
            () if self.workspace.contains(&resolved) => "is protected: it could run later or widen permissions",
            () => "is outside the workspace",
        };
        Err(ToolError::tell(format!("{path} {why}.")))
    }

    /// A path as the model should see it: relative to the root when it is inside.
    pub(crate) fn display(&self, path: &Path) -> String {
        let short = path.strip_prefix(&self.workspace.root).unwrap_or(path).to_string_lossy();
        if short.is_empty() { ".".into() } else { short.into_owned() }
    }

    /// Tells the model why the disk refused, with the nearest name when a file is missing.
    pub(crate) fn failed(&self, doing: &str, path: &Path, error: &io::Error) -> ToolError {
        let shown = self.display(path);
        if error.kind() != io::ErrorKind::NotFound {
            return ToolError::tell(format!("Cannot {doing} {shown}: {error}."));
        }
        let entries = path.parent().and_then(|folder| disk::open_folder(folder).ok()?.entries().ok());
        let names: Vec<String> = (entries.into_iter().flatten().take(1000).flatten())
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| self.shows(&path.with_file_name(name)))
            .collect();
        let wanted = path.file_name().unwrap_or_default().to_string_lossy();
        let hint = did_you_mean(&wanted, names.iter().map(String::as_str));
        ToolError::tell(format!("{shown} does not exist.{hint}"))
    }
}

/// What each file held when the model last read or wrote it.
#[derive(Default)]
struct Seen(Mutex<HashMap<PathBuf, (usize, u32)>>);

impl Seen {
    fn record(&self, path: &Path, bytes: &[u8]) {
        self.0.lock().insert(path.to_owned(), (bytes.len(), crc32fast::hash(bytes)));
    }

    /// Refuses to go on from an old view of the file, which would undo someone's work.
    fn check(&self, path: &Path, bytes: &[u8]) -> Result<(), ToolError> {
        let seen = self.0.lock().get(path).copied();
        if seen.is_some_and(|seen| seen != (bytes.len(), crc32fast::hash(bytes))) {
            return Err(ToolError::tell("The file has changed since you read it. Read it again first."));
        }
        Ok(())
    }
}

/// Held from reading a file to replacing it, since subagents and other sessions may edit it at the same time.
fn lock(path: &Path) -> MutexGuard<'static, ()> {
    static LOCKS: [Mutex<()>; 64] = [const { Mutex::new(()) }; 64];
    LOCKS[crc32fast::hash(path.as_os_str().as_encoded_bytes()) as usize % LOCKS.len()].lock()
}
