//! Reads and appends to one session's log.
//!
//! A handle keeps its place in the file but no descriptor: opening costs microseconds, lets any number of sessions
//! be active, and shows at once when the file has been removed or replaced.

use std::{
    fs::{self, File, Metadata, OpenOptions},
    io::{self, ErrorKind, Read, Seek, SeekFrom, Write},
    os::unix::fs::MetadataExt,
    sync::Arc,
    time::SystemTime,
};

use async_trait::async_trait;
use snaffle_core::{Entry, Error, Result, SessionInfo, SessionLog, now_ms};
use tokio::{sync::Mutex, task::JoinHandle};

use super::{
    Files, blobs,
    format::{self, Header, Position},
    lock::Lock,
    sync::Syncer,
};
use crate::{
    catalog,
    disk::{blocking, crashed, failed},
    record::Record,
};

/// Reading this many bytes costs less than handing the work to another thread.
pub(super) const SHORT_READ: u64 = 16 * 1024;

pub(super) struct FileLog {
    files: Files,
    syncer: Arc<Syncer>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    lock: Option<Lock>,
    /// The file that `position` is a place in.
    file: Option<FileId>,
    position: Position,
    /// Whether that file's name survives a power cut, once `syncing` has succeeded.
    name_synced: bool,
    /// A sync that nobody has waited for yet.
    syncing: Option<JoinHandle<Result<()>>>,
}

/// An inode, and when it was made, since inodes are reused.
type FileId = (u64, Option<SystemTime>);

impl State {
    /// Forgets the place if the file is no longer the one that was read.
    fn notice(&mut self, found: &Metadata) {
        let file = Some((found.ino(), found.created().ok()));
        if self.file != file || found.len() < self.position.bytes {
            (self.file, self.position, self.name_synced) = (file, Position::default(), false);
        }
    }
}

impl FileLog {
    pub fn new(files: Files, syncer: Arc<Syncer>) -> Self {
        Self { files, syncer, state: Mutex::default() }
    }

    fn stat(&self) -> Result<Metadata> {
        fs::metadata(&self.files.log).map_err(|error| trouble(&self.files, "read", error))
    }

    fn open_to_append(&self) -> Result<(File, Metadata)> {
        let file = OpenOptions::new().append(true).open(&self.files.log);
        let opened = file.and_then(|file| file.metadata().map(|found| (file, found)));
        opened.map_err(|error| trouble(&self.files, "write", error))
    }

    async fn scan(&self, size: u64, from: Position, after: u64) -> Result<(Vec<Entry>, Position)> {
        if size - from.bytes <= SHORT_READ && !self.files.blobs().exists() {
            return scan(&self.files, from, after);
        }
        let files = self.files.clone();
        let _slot = self.syncer.slots.acquire().await;
        blocking(move || scan(&files, from, after)).await
    }

    /// Opens the log with `position` at its end, dropping a torn tail, if `entries` are what comes next.
    async fn open_at_end(&self, state: &mut State, entries: &[Entry]) -> Result<File> {
        let (file, found) = self.open_to_append()?;
        state.notice(&found);
        if found.len() == state.position.bytes {
            return catalog::check_follows(&self.files.id, state.position.seq, entries).map(|()| file);
        }
        drop(file);
        // From the start: after an edit our place may be in mid-line, and what follows it must not be taken for torn.
        state.position = self.scan(found.len(), Position::default(), u64::MAX).await?.1;
        catalog::check_follows(&self.files.id, state.position.seq, entries)?;
        let (file, now) = self.open_to_append()?;
        if now.len() != found.len() {
            return Err(catalog::overtaken(&self.files.id));
        }
        if now.len() > state.position.bytes {
            file.set_len(state.position.bytes).map_err(failed("drop the torn end of", &self.files.log))?;
        }
        Ok(file)
    }

    /// Syncs all that is written. An earlier sync's failure counts, because the kernel reports each only once.
    async fn sync(&self, state: &mut State) -> Result<()> {
        let mut synced = self.syncer.sync(self.files.log.clone(), !state.name_synced).await;
        if let Some(earlier) = state.syncing.take() {
            synced = earlier.await.map_err(crashed).flatten().and(synced);
        }
        state.name_synced = synced.is_ok();
        synced
    }

    /// Takes back a failed append, so that a later one does not make it count.
    fn cut(&self, length: u64) {
        if let Err(error) = OpenOptions::new().write(true).open(&self.files.log).and_then(|file| file.set_len(length)) {
            tracing::warn!("cannot take a failed write back from {}: {error}", self.files.log.display());
        }
    }
}

#[async_trait]
impl SessionLog for FileLog {
    async fn read(&self, after: u64) -> Result<Vec<Entry>> {
        let mut state = self.state.lock().await;
        let found = self.stat()?;
        state.notice(&found);
        let from = if after >= state.position.seq { state.position } else { Position::default() };
        if found.len() == from.bytes {
            return Ok(Vec::new());
        }
        let entries;
        (entries, state.position) = self.scan(found.len(), from, after).await?;
        Ok(entries)
    }

    async fn lock(&self) -> Result<()> {
        let mut state = self.state.lock().await;
        self.stat()?;
        if state.lock.is_none() {
            let Files { id, folder, .. } = &self.files;
            let lock = Lock::take(folder, id).map_err(failed("lock a session in", folder))?;
            state.lock = Some(lock.ok_or_else(|| catalog::busy(id))?);
        }
        Ok(())
    }

    async fn unlock(&self) {
        self.state.lock().await.lock = None;
    }

    async fn append(&self, entries: &[Entry], sync: bool) -> Result<()> {
        let mut state = self.state.lock().await;
        let held = state.lock.as_ref().map_or(Ok(false), Lock::confirm);
        if !held.map_err(failed("lock a session in", &self.files.folder))? {
            return self.stat().and(Err(catalog::not_locked(&self.files.id)));
        }
        let (mut text, mut long) = (String::new(), Vec::new());
        for (index, entry) in entries.iter().enumerate() {
            text += &blobs::encode(Record { more: index + 1 < entries.len(), ..Record::of(entry) }, &mut long)?;
            text.push('\n');
        }
        if !long.is_empty() {
            self.stat()?;
            let files = self.files.clone();
            let _slot = self.syncer.slots.acquire().await;
            blocking(move || blobs::write(&files, &long)).await?;
        }

        let mut file = self.open_at_end(&mut state, entries).await?;
        let start = state.position;
        if !start.has_header {
            // A power cut can leave a new log empty.
            text.insert_str(0, &Header::of(SessionInfo { created_at: now_ms(), ..Default::default() }).encode()?);
        }
        if start.open_line {
            text.insert(0, '\n');
        }
        let mut written = file.write_all(text.as_bytes()).map_err(failed("write", &self.files.log));
        drop(file);
        if sync && written.is_ok() {
            written = self.sync(&mut state).await;
        }
        written.inspect_err(|_| self.cut(start.bytes))?;

        state.position = Position {
            bytes: start.bytes + text.len() as u64,
            lines: start.lines + u64::from(!start.has_header) + entries.len() as u64,
            seq: start.seq + entries.len() as u64,
            has_header: true,
            open_line: false,
        };
        Ok(())
    }

    async fn append_while_syncing(&self, entries: &[Entry]) -> Result<()> {
        let busy = self.state.lock().await.syncing.is_some();
        self.append(entries, busy).await?;
        if !busy {
            let mut state = self.state.lock().await;
            let name_too = !std::mem::replace(&mut state.name_synced, true);
            let (syncer, log) = (self.syncer.clone(), self.files.log.clone());
            state.syncing = Some(tokio::spawn(async move { syncer.sync(log, name_too).await }));
        }
        Ok(())
    }
}

fn scan(files: &Files, from: Position, after: u64) -> Result<(Vec<Entry>, Position)> {
    let scan_from = |from: Position| {
        let mut bytes = Vec::new();
        File::open(&files.log)
            .and_then(|mut file| file.seek(SeekFrom::Start(from.bytes)).and_then(|_| file.read_to_end(&mut bytes)))
            .map_err(|error| trouble(files, "read", error))?;
        format::scan(files, &bytes, from, after)
    };
    // What looks like damage may be an edit that moved our place, or a writer replacing a torn tail as we read.
    scan_from(from).or_else(|_| scan_from(Position::default()))
}

fn trouble(files: &Files, doing: &'static str, error: io::Error) -> Error {
    if error.kind() == ErrorKind::NotFound { catalog::not_found(&files.id) } else { failed(doing, &files.log)(error) }
}
