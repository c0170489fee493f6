//! A session's catalogue row, put together from its header, its later changes and its first prompt.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, ErrorKind},
    os::unix::fs::MetadataExt,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use serde::{Deserialize, Serialize};
use snaffle_core::{EntryBody, Error, Metadata, Result, SessionInfo};

use super::{
    Files, blobs,
    format::{self, Header},
    sieve,
};
use crate::{
    catalog::{self, TITLE_SEARCH},
    disk::{self, failed, if_present},
    record::{self, Record},
};

/// What `update` has set. It is kept apart from the log so that it needs no turn as the writer.
#[derive(Default, Serialize, Deserialize)]
struct Changes {
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    metadata: Option<Metadata>,
}

impl Changes {
    fn read(files: &Files) -> Result<Self> {
        let path = files.changes();
        let Some(text) = if_present(fs::read(&path)).map_err(failed("read", &path))? else {
            return Ok(Self::default());
        };
        serde_json::from_slice(format::content(&text))
            .map_err(|error| Error::store(format!("{} is damaged: {error}. Mend it or remove it", path.display())))
    }
}

/// Makes the log, whole or not at all.
pub(super) fn create(files: &Files, info: SessionInfo) -> Result<Option<SessionInfo>> {
    let header = Header::of(info.clone()).encode()?;
    let made = disk::stage(&files.log, header.as_bytes()).and_then(|file| {
        file.as_file().set_modified(UNIX_EPOCH + Duration::from_millis(info.updated_at)).ok();
        sieve::add(&files.folder, &[(sieve::key(&files.id, file.as_file().metadata()?.ino()), sieve::facts_of(&info))]);
        Ok(file.persist_noclobber(&files.log)?)
    });
    match made {
        Ok(_) => Ok(Some(SessionInfo { path: Some(files.log.to_string_lossy().into_owned()), ..info })),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(None),
        Err(error) => Err(failed("make", &files.log)(error)),
    }
}

pub(super) fn read(files: &Files) -> Result<Option<SessionInfo>> {
    read_if(files, true, |_| true)
}

/// The row, if the session exists and is `wanted`. Only then is its log searched for a title.
pub(super) fn read_if(
    files: &Files,
    may_have_changes: bool,
    wanted: impl Fn(&SessionInfo) -> bool,
) -> Result<Option<SessionInfo>> {
    let Some(file) = if_present(File::open(&files.log)).map_err(failed("read", &files.log))? else { return Ok(None) };
    let mut lines = (1..).zip(BufReader::with_capacity(1024, &file).split(b'\n'));
    let header = match lines.find(|(_, line)| !line.as_ref().is_ok_and(|line| format::content(line).is_empty())) {
        Some((number, line)) => {
            Header::decode(files, format::content(&line.map_err(failed("read", &files.log))?), number)?
        }
        None => Header::default(),
    };
    let changes = if may_have_changes { Changes::read(files)? } else { Changes::default() };
    let mut info = SessionInfo {
        id: files.id.clone(),
        created_at: header.created_at,
        updated_at: 0,
        title: changes.title.or(header.title),
        cwd: header.cwd,
        metadata: changes.metadata.unwrap_or(header.metadata),
        parent_id: header.parent_id,
        path: None,
    };
    if !wanted(&info) {
        return Ok(None);
    }
    let modified = file.metadata().and_then(|found| found.modified()).map_err(failed("read", &files.log))?;
    info.updated_at = (modified.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64).max(info.created_at);
    info.path = Some(files.log.to_string_lossy().into_owned());
    if info.title.is_none() {
        let lines = lines.map_while(|(_, line)| line.ok()).filter(|line| !format::content(line).is_empty());
        info.title = lines.take(TITLE_SEARCH).find_map(|line| title_in(files, &line));
    }
    Ok(Some(info))
}

fn title_in(files: &Files, line: &[u8]) -> Option<String> {
    memchr::memmem::find(line, b"\"prompt\"")?;
    let mut record: Record = serde_json::from_slice(format::content(line)).ok()?;
    matches!(*record.body, EntryBody::Prompt(_)).then_some(())?;
    if let Some(blobs) = &mut record.blobs {
        blobs.retain(|pointer, _| pointer.ends_with("/text"));
    }
    catalog::title_of(&blobs::restore(files, record).ok()?)
}

pub(super) fn update(files: &Files, title: Option<String>, metadata: Option<Metadata>) -> Result<SessionInfo> {
    let missing = || catalog::not_found(&files.id);
    let log = if_present(File::open(&files.log)).map_err(failed("read", &files.log))?.ok_or_else(missing)?;
    // Updates take turns, so that one of the title does not undo one of the metadata.
    let log = disk::Turn::exclusive(log).map_err(failed("lock", &files.log))?;
    read(files)?.ok_or_else(missing)?;
    let old = Changes::read(files)?;
    let changes = Changes { title: title.or(old.title), metadata: metadata.or(old.metadata) };
    let text = serde_json::to_string(&changes).map_err(record::unwritable)?;
    record::check_depth(&text)?;
    disk::replace_durably(&files.changes(), text.as_bytes(), 1).map_err(failed("write", &files.changes()))?;
    log.0.set_modified(SystemTime::now()).ok();
    read(files)?.ok_or_else(missing)
}
