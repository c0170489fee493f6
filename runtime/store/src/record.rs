//! An entry as stored text, and the version of that format.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use snaffle_core::{Entry, EntryBody, Error, IndexMap, Result};

/// The newest format that this build reads, and the one that it writes.
pub(crate) const FORMAT: u64 = 1;

/// The JSON parser stops at 128 levels. A deeper entry could be written, but never read.
const MAX_DEPTH: usize = 120;

/// An entry, with what its store must know about it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Record<'a> {
    /// The format, in stores that have no header to hold it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snaffle: Option<u64>,
    pub seq: u64,
    pub parent: u64,
    pub time: u64,
    pub body: Cow<'a, EntryBody>,
    /// Set on all but the last entry of a batch, so that half a batch can be told from a whole one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub more: bool,
    /// The hashes of the strings that were moved out, by JSON pointer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blobs: Option<IndexMap<String, String>>,
}

impl<'a> Record<'a> {
    pub fn of(entry: &'a Entry) -> Self {
        let Entry { seq, parent, time, ref body } = *entry;
        Self { snaffle: None, seq, parent, time, body: Cow::Borrowed(body), more: false, blobs: None }
    }

    pub fn into_entry(self) -> Entry {
        Entry { seq: self.seq, parent: self.parent, time: self.time, body: self.body.into_owned() }
    }

    /// One line of JSON, with no line end.
    pub fn encode(&self) -> Result<String> {
        let text = serde_json::to_string(self).map_err(unwritable)?;
        check_depth(&text)?;
        Ok(text)
    }

    /// Says what is wrong with a record that should be number `seq`.
    pub fn check_place(&self, seq: u64) -> Result<(), String> {
        if self.seq != seq {
            return Err(format!("it holds entry {} where entry {seq} should be", self.seq));
        }
        if self.parent >= seq {
            return Err(format!("entry {seq} follows entry {}, which does not come before it", self.parent));
        }
        Ok(())
    }
}

pub(crate) fn unwritable(error: serde_json::Error) -> Error {
    Error::store(format!("cannot write a value as JSON: {error}"))
}

/// Refuses text that says it is of a newer format, whatever else has changed in it.
pub(crate) fn check_format(text: &[u8], place: impl std::fmt::Display) -> Result<()> {
    #[derive(Deserialize)]
    struct Versioned {
        snaffle: u64,
    }
    match serde_json::from_slice(text) {
        Ok(Versioned { snaffle }) if snaffle > FORMAT => Err(Error::store(format!(
            "{place} is in format {snaffle}, and this snaffle reads up to format {FORMAT}: upgrade snaffle to open it"
        ))),
        _ => Ok(()),
    }
}

/// Refuses JSON that is nested too deeply to be read back.
pub(crate) fn check_depth(json: &str) -> Result<()> {
    if memchr::memchr2_iter(b'{', b'[', json.as_bytes()).nth(MAX_DEPTH).is_none() {
        return Ok(());
    }
    let (mut depth, mut quoted, mut bytes) = (0, false, json.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => quoted = !quoted,
            b'{' | b'[' if !quoted => depth += 1,
            b'}' | b']' if !quoted => depth -= 1,
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err(Error::store(format!("cannot store JSON that is nested more than {MAX_DEPTH} levels deep")));
        }
    }
    Ok(())
}
