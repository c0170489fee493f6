//! Sessions as files in one folder.
//!
//! ```text
//! <id>.jsonl             a header line, then one entry a line; its modification time is `updated_at`
//! <id>.data/info.json    the title and metadata, once they have been changed
//! <id>.data/blobs/       long strings, by hash
//! <id>.data/output/      long tool output
//! .locks                 one locked byte for each session that has a writer
//! .sieve                 a cache that speeds up filtered listings
//! ```

mod blobs;
mod format;
mod list;
mod lock;
mod log;
mod row;
mod sieve;
mod sync;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use async_trait::async_trait;
use snaffle_core::{
    Metadata, Result, SessionCatalog, SessionInfo, SessionLog, SessionPage, SessionQuery, check_session_id,
};

use crate::disk::{self, blocking, failed};

const LOG_SUFFIX: &str = ".jsonl";
const DATA_SUFFIX: &str = ".data";

/// Keeps each session in a JSONL file. Any number of processes can share the folder.
pub struct FileStore {
    folder: Arc<Path>,
    syncer: Arc<sync::Syncer>,
}

impl FileStore {
    /// A store in `folder`, which is made with the first session.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let folder: Arc<Path> = folder.into().into();
        Self { syncer: Arc::new(sync::Syncer::new(folder.clone())), folder }
    }

    /// The store's folder, which also holds its snapshots.
    pub fn folder(&self) -> PathBuf {
        self.folder.to_path_buf()
    }

    fn files(&self, id: &str) -> Files {
        Files::new(&self.folder, id)
    }
}

/// Where one session's files are.
#[derive(Clone)]
struct Files {
    id: String,
    folder: Arc<Path>,
    log: PathBuf,
}

impl Files {
    fn new(folder: &Arc<Path>, id: &str) -> Self {
        Self { id: id.to_owned(), folder: folder.clone(), log: folder.join(disk::file_name(id) + LOG_SUFFIX) }
    }

    fn data(&self) -> PathBuf {
        self.folder.join(disk::file_name(&self.id) + DATA_SUFFIX)
    }

    fn blobs(&self) -> PathBuf {
        self.data().join("blobs")
    }

    fn changes(&self) -> PathBuf {
        self.data().join("info.json")
    }
}

#[async_trait]
impl SessionCatalog for FileStore {
    async fn create(&self, info: SessionInfo) -> Result<Option<SessionInfo>> {
        check_session_id(&info.id)?;
        self.syncer.make_folder().await?;
        row::create(&self.files(&info.id), info)
    }

    async fn get(&self, id: &str) -> Result<Option<SessionInfo>> {
        let files = self.files(id);
        match disk::if_present(fs::metadata(&files.log)).map_err(failed("read", &files.log))? {
            None => Ok(None),
            Some(found) if found.len() <= log::SHORT_READ && !files.data().exists() => row::read(&files),
            Some(_) => blocking(move || row::read(&files)).await,
        }
    }

    async fn update(&self, id: &str, title: Option<String>, metadata: Option<Metadata>) -> Result<SessionInfo> {
        let files = self.files(id);
        blocking(move || row::update(&files, title, metadata)).await
    }

    async fn list(&self, query: &SessionQuery) -> Result<SessionPage> {
        let (folder, query) = (self.folder.clone(), query.clone());
        blocking(move || list::page(&folder, &query)).await
    }

    async fn delete(&self, id: &str) -> Result<()> {
        let files = self.files(id);
        // The log goes last, so that a delete that was cut short still shows and can be repeated.
        blocking(move || {
            disk::remove_dir(&files.data())?;
            sieve::forget(&files);
            disk::if_present(fs::remove_file(&files.log)).map(drop).map_err(failed("remove", &files.log))
        })
        .await
    }

    fn log(&self, id: &str) -> Arc<dyn SessionLog> {
        Arc::new(log::FileLog::new(self.files(id), self.syncer.clone()))
    }

    fn output_dir(&self, id: &str) -> PathBuf {
        self.files(id).data().join("output")
    }
}
