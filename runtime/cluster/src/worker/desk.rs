//! A session's folder on this worker. It is a working copy: the snapshots in the database are the truth.

use std::{
    fs::{self, DirBuilder, File},
    io,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::Duration,
};

use snaffle_core::{Error, Result, Snapshots, Workspace};
use snaffle_store::WorkspaceSnapshots;

use crate::{PostgresObjects, postgres::Hold};

/// Marks a folder as ours to remove, and is locked while it is in use.
const MARK: &str = ".snaffle-session";

pub(super) struct Desk {
    pub workspace: PathBuf,
    pub objects: Arc<PostgresObjects>,
    folder: PathBuf,
    snapshots: WorkspaceSnapshots,
    /// Whether the session's files are here, or were made here.
    has_files: AtomicBool,
    _lock: File,
}

/// Makes the folder of all workspaces, and clears it of what a killed worker left.
pub(super) fn prepare(workspaces: &Path) -> Result<PathBuf> {
    let prepared = make(workspaces).and_then(|()| {
        for entry in fs::read_dir(workspaces)?.flatten() {
            if let Some(_lock) = File::open(entry.path().join(MARK)).ok().filter(|mark| mark.try_lock().is_ok()) {
                remove(&entry.path());
            }
        }
        workspaces.canonicalize()
    });
    prepared.map_err(|error| Error::config(format!("cannot use --workspaces {}: {error}", workspaces.display())))
}

impl Desk {
    /// Takes an empty folder. The model may have seen its path, so that is the same each time if it can be.
    pub async fn take(workspaces: &Path, hold: &Hold) -> Result<Self> {
        let (workspaces, id, epoch) = (workspaces.to_owned(), hold.session_id.clone(), hold.epoch);
        let taken = tokio::task::spawn_blocking(move || {
            // The last shift may still be clearing up, or belong to a frozen worker that shares this disk.
            for _ in 0..40 {
                match claim(workspaces.join(&id)) {
                    Err(_) => std::thread::sleep(Duration::from_millis(25)),
                    claimed => return claimed,
                }
            }
            claim(workspaces.join(format!("{id}~{epoch}")))
        });
        let failed = |error: io::Error| Error::store(format!("cannot make the session's folder: {error}"));
        let (folder, lock) = taken.await.unwrap_or_else(|error| Err(error.into())).map_err(failed)?;
        let workspace = folder.join("workspace");
        let objects = Arc::new(PostgresObjects::new(hold.database.clone(), &hold.session_id));
        let whole = Workspace { root: workspace.clone(), ..Workspace::default() };
        let snapshots = WorkspaceSnapshots::with_objects(objects.clone(), &hold.session_id, whole).of_everything();
        Ok(Self { workspace, objects, folder, snapshots, has_files: AtomicBool::new(false), _lock: lock })
    }

    /// A folder that the session cannot reach.
    pub fn private(&self) -> PathBuf {
        self.folder.join("private")
    }

    /// Fills the workspace from the session's snapshot, unless that has been done.
    pub async fn restore(&self, snapshot: Option<&str>) -> Result<()> {
        if let Some(snapshot) = snapshot.filter(|_| !self.has_files.swap(true, SeqCst)) {
            for path in self.snapshots.checkout(snapshot, &self.workspace).await? {
                tracing::warn!(?path, "this file was too large to be kept, and is missing");
            }
        }
        Ok(())
    }

    /// Stores every file. A session that has never had any stays without, so that a client can still give it some.
    pub async fn capture(&self) -> Result<Option<String>> {
        if !self.has_files.load(SeqCst) && fs::read_dir(&self.workspace).is_ok_and(|mut all| all.next().is_none()) {
            return Ok(None);
        }
        self.has_files.store(true, SeqCst);
        self.snapshots.capture(None).await.map(Some)
    }

    pub async fn clear(&self) {
        let folder = self.folder.clone();
        drop(tokio::task::spawn_blocking(move || remove(&folder)).await);
    }
}

fn claim(folder: PathBuf) -> io::Result<(PathBuf, File)> {
    let is_anothers = !folder.join(MARK).exists() && fs::read_dir(&folder).is_ok_and(|mut all| all.next().is_some());
    if is_anothers {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    make(&folder)?;
    let lock = File::create(folder.join(MARK))?;
    lock.try_lock()?;
    for part in ["workspace", "private"].map(|name| folder.join(name)) {
        remove(&part);
        fs::create_dir(part)?;
    }
    Ok((folder, lock))
}

fn make(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

fn remove(folder: &Path) {
    if let Err(error) = fs::remove_dir_all(folder)
        && error.kind() != io::ErrorKind::NotFound
    {
        tracing::warn!(?folder, "cannot remove this folder: {error}");
    }
}
