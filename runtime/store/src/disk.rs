//! Private files and folders, and errors that name them.

use std::{
    fs::{self, DirBuilder, File, Permissions},
    io::{self, ErrorKind, Write},
    os::unix::fs::{DirBuilderExt, PermissionsExt},
    path::{Path, PathBuf},
    sync::OnceLock,
};

use snaffle_core::{Error, Result, check_session_id, new_id};
use tempfile::{NamedTempFile, TempDir};

/// Turns an I/O error into one that says what was being done, and to which file.
pub(crate) fn failed(doing: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| {
        let full = matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded);
        let fix = if full { "; free some space and try again" } else { "" };
        Error::store(format!("cannot {doing} {}: {error}{fix}", path.display()))
    }
}

/// Gives `None` in place of the error for a missing file.
pub(crate) fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// Runs file work off the async threads.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(crashed)?
}

pub(crate) fn crashed(error: tokio::task::JoinError) -> Error {
    Error::store(format!("the store's work failed: {error}"))
}

pub(crate) fn make_private_dir(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub(crate) fn remove_dir(path: &Path) -> Result<()> {
    if_present(fs::remove_dir_all(path)).map(drop).map_err(failed("remove", path))
}

pub(crate) fn sync_dir(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}

/// Writes a private file in the folder of `path`, which is made if need be, to be renamed into place.
pub(crate) fn stage(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let mut file = match if_present(NamedTempFile::new_in(folder))? {
        Some(file) => file,
        None => make_private_dir(folder).and_then(|()| NamedTempFile::new_in(folder))?,
    };
    file.as_file_mut().write_all(bytes)?;
    Ok(file)
}

/// Replaces a file in one step that survives a power cut, as do the `folders` nearest above it, which may be new.
pub(crate) fn replace_durably(path: &Path, bytes: &[u8], folders: usize) -> io::Result<()> {
    let file = stage(path, bytes)?;
    file.as_file().sync_data()?;
    file.persist(path)?;
    path.ancestors().skip(1).take(folders + 1).try_for_each(sync_dir)
}

/// A file name for a session: its id, unless that could lead out of a folder.
pub(crate) fn file_name(id: &str) -> String {
    if check_session_id(id).is_ok() { id.to_owned() } else { blake3::hash(id.as_bytes()).to_string() }
}

/// The local folder of a store that has none of its own. It is made on first use and removed on drop.
#[derive(Default)]
pub(crate) struct TempFolder(OnceLock<Result<TempDir, PathBuf>>);

impl TempFolder {
    pub fn path(&self) -> &Path {
        let made = self.0.get_or_init(|| {
            let base = std::env::temp_dir();
            let base = base.canonicalize().unwrap_or(base);
            let made = tempfile::Builder::new()
                .prefix("snaffle-")
                .permissions(Permissions::from_mode(0o700))
                .tempdir_in(&base);
            // Most sessions never write here. Those that do meet the same error, and report it.
            made.map_err(|_| base.join(format!("snaffle-{}", new_id())))
        });
        made.as_ref().map_or_else(PathBuf::as_path, TempDir::path)
    }

    pub fn output_dir(&self, id: &str) -> PathBuf {
        self.path().join(file_name(id))
    }

    pub async fn remove_output(&self, id: &str) -> Result<()> {
        match self.0.get().map(|_| self.output_dir(id)) {
            Some(folder) if folder.exists() => blocking(move || remove_dir(&folder)).await,
            _ => Ok(()),
        }
    }
}

/// A lock on a whole file, which is waited for.
pub(crate) struct Turn(pub File);

impl Turn {
    pub fn exclusive(file: File) -> io::Result<Self> {
        file.lock().map(|()| Self(file))
    }

    pub fn shared(file: File) -> io::Result<Self> {
        file.lock_shared().map(|()| Self(file))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being started holds a copy of the descriptor.
        self.0.unlock().ok();
    }
}
