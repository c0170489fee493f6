//! Snapshots of a workspace, and putting it back.
//!
//! A snapshot is a tree of content-addressed objects, much as in git, but kept in the session store: the user's
//! repository is never written to.

mod apply;
mod cache;
mod folder;
mod look;
mod objects;
mod rules;
mod scan;
mod tree;
mod undo;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use async_trait::async_trait;
use snaffle_core::{Error, FileChange, Result, Snapshots, Workspace, resolve_path};
use tokio::sync::Semaphore;

use self::{cache::SharedCache, tree::Node};
pub use self::{
    folder::{FolderObjects, free_snapshots},
    objects::{Hold, ObjectId, Objects},
};
use crate::disk::{self, blocking, failed};

/// Bounds the threads and descriptors that snapshots take, however many sessions are active.
static JOBS: Semaphore = Semaphore::const_new(16);

/// How much a snapshot may hold.
#[derive(Debug, Clone, Copy)]
pub struct SnapshotLimits {
    /// A larger file is noted, but its content is not kept. The default is 64 MiB.
    pub file_bytes: u64,
    /// A workspace with more files and folders cannot be captured. The default is 200,000.
    pub files: u64,
    /// Nor can one with more content. The default is 1 GiB.
    pub total_bytes: u64,
}

impl Default for SnapshotLimits {
    fn default() -> Self {
        Self { file_bytes: 64 << 20, files: 200_000, total_bytes: 1 << 30 }
    }
}

/// The snapshots of one session's workspace.
pub struct WorkspaceSnapshots {
    job: Job,
    cache: OnceLock<SharedCache>,
}

/// What every step of the work needs.
#[derive(Clone)]
struct Job {
    objects: Arc<dyn Objects>,
    session_id: Arc<str>,
    workspace: Arc<Workspace>,
    limits: SnapshotLimits,
    /// Whether ignored files and git's own are recorded too.
    everything: bool,
}

impl WorkspaceSnapshots {
    /// Snapshots that are kept in a session store's folder, and share their objects with its other sessions.
    pub fn new(store_folder: &Path, session_id: &str, mut workspace: Workspace) -> Self {
        workspace.private.push(store_folder.to_owned());
        Self::with_objects(Arc::new(FolderObjects::new(store_folder)), session_id, workspace)
    }

    /// Snapshots that are kept anywhere.
    pub fn with_objects(objects: Arc<dyn Objects>, session_id: &str, workspace: Workspace) -> Self {
        let limits = SnapshotLimits::default();
        let job =
            Job { objects, session_id: session_id.into(), workspace: Arc::new(workspace), limits, everything: false };
        Self { job, cache: OnceLock::new() }
    }

    /// Replaces the default limits.
    pub fn with_limits(mut self, limits: SnapshotLimits) -> Self {
        self.job.limits = limits;
        self
    }

    /// Also records ignored files and `.git`, as moving a workspace to another machine needs.
    pub fn of_everything(mut self) -> Self {
        self.job.everything = true;
        self
    }

    /// Makes this session hold snapshots that another took, so that a fork keeps them when its original is deleted.
    pub async fn keep(&self, ids: Vec<String>) -> Result<()> {
        let ids: Vec<ObjectId> = ids.iter().filter_map(|id| id.parse().ok()).collect();
        if ids.is_empty() {
            return Ok(());
        }
        self.run(move |job, _| job.objects.keep(&job.session_id, &ids)).await
    }

    /// Writes the workspace root of a whole-workspace snapshot into `folder`, which must be empty or absent, and gives
    /// the files that were too large for it to hold. To move a workspace that is in use, `undo` from a new capture.
    pub async fn checkout(&self, id: &str, folder: &Path) -> Result<Vec<PathBuf>> {
        let (id, folder) = (id.to_owned(), folder.to_owned());
        self.run(move |job, _| {
            let root = job.manifest(&id)?.into_iter().find(|(path, _)| path.is_empty());
            let Some((_, root @ Node::Tree(..))) = root else {
                return Err(Error::invalid(format!("snapshot {id} is of single files, not of a whole workspace")));
            };
            let resolved = std::path::absolute(&folder).and_then(|folder| resolve_path(Path::new("/"), &folder));
            let folder = resolved.map_err(failed("find", &folder))?;
            let listing = disk::if_present(folder.read_dir()).map_err(failed("read", &folder))?;
            if listing.is_some_and(|mut names| names.next().is_some()) {
                return Err(Error::invalid(format!("{} is not empty: check out into a new folder", folder.display())));
            }
            let (mut plan, mut too_large) = (apply::Plan::new(), Vec::new());
            job.diff(folder, Node::Absent, root, &mut |path, _, node| match node {
                Node::Unrecorded(_) => too_large.push(path),
                node => drop(plan.insert(path, node)),
            })?;
            job.apply(&plan)?;
            Ok(too_large)
        })
        .await
    }

    /// Runs `work` off the async threads, while no object can be freed. It is given the objects' epoch.
    async fn run<T: Send + 'static>(&self, work: impl FnOnce(&Job, &str) -> Result<T> + Send + 'static) -> Result<T> {
        let (job, slot) = (self.job.clone(), JOBS.acquire().await);
        blocking(move || {
            let done = job.objects.hold().and_then(|hold| work(&job, &hold.epoch));
            if let Err(error) = job.objects.trim() {
                tracing::warn!("cannot free old snapshots: {error}");
            }
            drop(slot);
            done
        })
        .await
    }
}

#[async_trait]
impl Snapshots for WorkspaceSnapshots {
    async fn capture(&self, only: Option<&Path>) -> Result<String> {
        if let Some(path) = only.map(Path::to_owned) {
            return self.run(move |job, _| job.save(job.look_along(&path)?)).await;
        }
        let shared = self.cache.get_or_init(|| cache::shared(&self.job.workspace));
        let mut cache = shared.clone().lock_owned().await;
        self.run(move |job, epoch| {
            cache.check(job, epoch)?;
            let roots = job.workspace.roots().map(|root| Ok((root.to_owned(), job.scan(root, &mut cache)?)));
            let saved = roots.collect::<Result<Vec<_>>>().and_then(|roots| job.save(roots));
            cache.settle(job, saved.is_ok());
            saved
        })
        .await
    }

    async fn undo(&self, changes: &[FileChange]) -> Result<(Vec<PathBuf>, FileChange)> {
        let changes = changes.to_vec();
        // Sessions that share a workspace take turns, so that neither overwrites what the other has just put back.
        let turn = self.cache.get_or_init(|| cache::shared(&self.job.workspace)).clone().lock_owned().await;
        self.run(move |job, _| {
            let _turn = turn;
            job.undo(&changes)
        })
        .await
    }
}
