//! Gets appends to the disk, off the async threads.

use std::{
    fs::OpenOptions,
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Instant, SystemTime},
};

use parking_lot::Mutex;
use snaffle_core::Result;
use tokio::sync::Semaphore;

use crate::disk::{self, blocking, failed};

/// How many syncs wait on the disk together, which bounds threads and descriptors. The file system serves those
/// that overlap with one journal commit.
const AT_ONCE: usize = 32;

/// Syncs the logs of one folder.
pub(super) struct Syncer {
    folder: Arc<Path>,
    pub slots: Semaphore,
    /// When the last sync of the folder itself began.
    folder_synced: Mutex<Option<Instant>>,
}

impl Syncer {
    pub fn new(folder: Arc<Path>) -> Self {
        Self { folder, slots: Semaphore::new(AT_ONCE), folder_synced: Mutex::default() }
    }

    /// Makes the store's folder, if it is missing, so that it survives a power cut.
    pub async fn make_folder(&self) -> Result<()> {
        if self.folder.is_dir() {
            return Ok(());
        }
        let folder = self.folder.clone();
        blocking(move || {
            let new: Vec<_> = folder.ancestors().take_while(|path| !path.exists()).collect();
            disk::make_private_dir(&folder).map_err(failed("make the session folder", &folder))?;
            let mut changed = new.iter().filter_map(|path| path.parent()).filter(|path| path.is_dir());
            changed.try_for_each(|path| disk::sync_dir(path).map_err(failed("sync", path)))
        })
        .await
    }

    /// Syncs a log's content and, with `name_too`, its place in the folder.
    pub async fn sync(self: &Arc<Self>, log: PathBuf, name_too: bool) -> Result<()> {
        let (this, asked) = (self.clone(), Instant::now());
        let _slot = self.slots.acquire().await;
        blocking(move || {
            let file = OpenOptions::new().append(true).open(&log).map_err(failed("sync", &log))?;
            // The kernel's own stamp can be too coarse to order sessions by. It will do where we may not set one.
            file.set_modified(SystemTime::now()).ok();
            file.sync_data().map_err(failed("sync", &log))?;
            if name_too { this.sync_folder(asked).map_err(failed("sync", &this.folder)) } else { Ok(()) }
        })
        .await
    }

    /// One sync of the folder serves everyone who asked before it began.
    fn sync_folder(&self, asked: Instant) -> io::Result<()> {
        let mut synced = self.folder_synced.lock();
        if synced.is_none_or(|began| began <= asked) {
            let began = Instant::now();
            disk::sync_dir(&self.folder)?;
            *synced = Some(began);
        }
        Ok(())
    }
}
