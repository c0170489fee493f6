//! The text of a log file: its header, its batches of entries, and what a crash can leave at its end.

use serde::{Deserialize, Serialize};
use snaffle_core::{Entry, Error, Metadata, Result, SessionInfo};

use super::{Files, blobs};
use crate::record::{self, FORMAT, Record};

/// The first line. The id is the file's name, so a copy under another name is a session of its own.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Header {
    pub snaffle: u64,
    pub created_at: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    #[serde(default)]
    pub metadata: Metadata,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_id: Option<String>,
}

impl Header {
    pub fn of(info: SessionInfo) -> Self {
        let SessionInfo { created_at, title, cwd, metadata, parent_id, .. } = info;
        Self { snaffle: FORMAT, created_at, title, cwd, metadata, parent_id }
    }

    pub fn encode(&self) -> Result<String> {
        let text = serde_json::to_string(self).map_err(record::unwritable)?;
        record::check_depth(&text)?;
        Ok(text + "\n")
    }

    pub fn decode(files: &Files, text: &[u8], line: u64) -> Result<Self> {
        match serde_json::from_slice::<Self>(text) {
            Ok(header) if header.snaffle == FORMAT => Ok(header),
            _ => {
                record::check_format(text, files.log.display())?;
                Err(damaged(files, line, "it is not the header of a snaffle session"))
            }
        }
    }
}

/// How much of a log has been read: always a whole number of batches.
#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Position {
    pub bytes: u64,
    pub lines: u64,
    pub seq: u64,
    pub has_header: bool,
    /// The last line is whole but has no line end, as some editors leave it.
    pub open_line: bool,
}

/// A line without what editors add to it, and without the zeros of blocks that a power cut kept from the disk.
pub(super) fn content(line: &[u8]) -> &[u8] {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let end = line.iter().rposition(|byte| *byte != 0 && !byte.is_ascii_whitespace()).map_or(0, |last| last + 1);
    &line[..end]
}

/// Reads the whole batches in `bytes`, which begin at `from`, and gives the entries past `after`.
pub(super) fn scan(files: &Files, bytes: &[u8], from: Position, after: u64) -> Result<(Vec<Entry>, Position)> {
    let (mut entries, mut whole, mut at) = (Vec::new(), from, from);
    let mut rest = bytes;
    while !rest.is_empty() {
        let line;
        (line, rest) = rest.split_at(memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1));
        at.bytes += line.len() as u64;
        at.lines += u64::from(!at.open_line);
        at.open_line = !line.ends_with(b"\n");
        let text = content(line);
        if text.is_empty() {
            // Unended blank space is not passed, so that the next append replaces it.
            if !at.open_line && at.seq == whole.seq {
                whole = at;
            }
            continue;
        }
        if !at.has_header {
            Header::decode(files, text, at.lines)?;
            at.has_header = true;
            whole = at;
            continue;
        }
        let record = match serde_json::from_slice::<Record>(text) {
            Ok(record) => record,
            Err(error) if is_torn(&error, line) && content(rest).is_empty() => break,
            Err(error) => return Err(damaged(files, at.lines, &describe(&error))),
        };
        at.seq += 1;
        record.check_place(at.seq).map_err(|cause| damaged(files, at.lines, &cause))?;
        if !record.more {
            whole = at;
        }
        if at.seq > after {
            entries.push(blobs::restore(files, record).map_err(|cause| damaged(files, at.lines, &cause))?);
        }
    }
    entries.truncate(whole.seq.saturating_sub(after.max(from.seq)) as usize);
    Ok((entries, whole))
}

/// Whether a last line looks like a write that was cut short, and not like an edit that went wrong.
fn is_torn(error: &serde_json::Error, line: &[u8]) -> bool {
    error.is_eof() || line.contains(&0) || (error.is_syntax() && !line.ends_with(b"\n"))
}

/// The parser's message, whose own line number is always 1.
fn describe(error: &serde_json::Error) -> String {
    error.to_string().replace(" at line 1 column ", " at column ")
}

fn damaged(files: &Files, line: u64, cause: &str) -> Error {
    Error::store(format!(
        "{} is damaged at line {line}: {cause}. Nothing was changed; mend that line, or cut the file off before it",
        files.log.display()
    ))
}
