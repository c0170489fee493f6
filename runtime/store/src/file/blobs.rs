//! Long strings, such as images, kept beside the log and named by their hash.

use std::{borrow::Cow, fs, mem};

use serde_json::Value;
use snaffle_core::{Entry, IndexMap, Result};

use super::Files;
use crate::{
    disk::{self, failed},
    record::{Record, unwritable},
};

/// Strings of this many bytes or more leave the log. It is above the usual tool result, as a blob costs a sync.
pub(super) const LONG: usize = 64 * 1024;

/// A string that was taken out of an entry.
pub(super) struct Blob {
    hash: String,
    text: String,
}

/// The line for a record, with its long strings moved to `blobs`.
pub(super) fn encode(mut record: Record, blobs: &mut Vec<Blob>) -> Result<String> {
    let line = record.encode()?;
    if line.len() < LONG {
        return Ok(line);
    }
    let mut body = serde_json::to_value(&record.body).map_err(unwritable)?;
    let mut places = IndexMap::new();
    take_long(&mut body, "", &mut |pointer, text| {
        let hash = blake3::hash(text.as_bytes()).to_string();
        places.insert(pointer.to_owned(), hash.clone());
        blobs.push(Blob { hash, text });
    });
    if places.is_empty() {
        return Ok(line);
    }
    record.body = Cow::Owned(serde_json::from_value(body).map_err(unwritable)?);
    record.blobs = Some(places);
    record.encode()
}

fn take_long(value: &mut Value, pointer: &str, found: &mut impl FnMut(&str, String)) {
    match value {
        Value::String(text) if text.len() >= LONG => found(pointer, mem::take(text)),
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                take_long(item, &format!("{pointer}/{index}"), found);
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                take_long(field, &format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")), found);
            }
        }
        _ => {}
    }
}

/// Stores blobs. They are always synced, since the line that names one may reach the disk at any time.
pub(super) fn write(files: &Files, blobs: &[Blob]) -> Result<()> {
    for blob in blobs {
        let path = files.blobs().join(&blob.hash);
        if !fs::metadata(&path).is_ok_and(|found| found.len() == blob.text.len() as u64) {
            disk::replace_durably(&path, blob.text.as_bytes(), 2).map_err(failed("write", &path))?;
        }
    }
    Ok(())
}

/// The entry with its long strings back in place, or what is wrong with them.
pub(super) fn restore(files: &Files, mut record: Record) -> Result<Entry, String> {
    let Some(places) = record.blobs.take() else { return Ok(record.into_entry()) };
    let mut body = serde_json::to_value(&record.body).map_err(|error| error.to_string())?;
    for (pointer, hash) in places {
        let hash = blake3::Hash::from_hex(&hash).map_err(|_| "a blob's name is not a hash")?;
        let path = files.blobs().join(hash.to_string());
        let text = fs::read_to_string(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        if blake3::hash(text.as_bytes()) != hash {
            return Err(format!("{} has been changed", path.display()));
        }
        *body.pointer_mut(&pointer).ok_or("a blob has no place in the entry")? = Value::String(text);
    }
    record.body = Cow::Owned(serde_json::from_value(body).map_err(|error| error.to_string())?);
    Ok(record.into_entry())
}
