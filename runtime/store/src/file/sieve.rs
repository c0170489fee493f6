//! Lets a filtered listing pass over most logs without opening them.
//!
//! `.sieve` holds a small Bloom filter of each log's header, which never changes. It is only a cache: it can rule a
//! session out, never in, and a log that it does not know is read and then added.

use std::{
    collections::HashMap,
    fs::{self, OpenOptions},
    io::Write,
    os::unix::fs::{MetadataExt, OpenOptionsExt},
    path::Path,
};

use snaffle_core::{Json, Metadata, SessionInfo, SessionQuery};

use super::Files;
use crate::disk;

const FILE: &str = ".sieve";

/// Names one log. The inode is part of it, so that a log that was replaced is a new one.
pub(super) type Key = u128;

/// A set of facts, as a Bloom filter.
pub(super) type Facts = u128;

const HAS_NO_PARENT: Facts = 1;

pub(super) fn key(id: &str, inode: u64) -> Key {
    hash(id) ^ Key::from(inode)
}

pub(super) fn facts_of(info: &SessionInfo) -> Facts {
    if info.parent_id.is_some() { 0 } else { facts(info.cwd.as_deref(), &info.metadata) }
}

/// The facts that a session must have to be listed.
pub(super) fn wanted_by(query: &SessionQuery) -> Facts {
    facts(query.cwd.as_deref(), &query.metadata)
}

fn facts(cwd: Option<&str>, metadata: &Metadata) -> Facts {
    let pairs = metadata.iter().map(|(key, value)| match value {
        // These can be equal without being spelt alike.
        Json::Array(_) | Json::Object(_) => key.clone(),
        Json::Number(number) if number.is_f64() => key.clone(),
        value => format!("{key}={value}"),
    });
    let bits = |fact: String| hash(&fact).to_le_bytes().into_iter().take(3).map(|byte| 1 << (byte % 128));
    pairs.chain(cwd.map(str::to_owned)).flat_map(bits).fold(HAS_NO_PARENT, |all, bit: Facts| all | bit)
}

fn hash(text: &str) -> u128 {
    u128::from_le_bytes(blake3::hash(text.as_bytes()).as_bytes().as_chunks().0[0])
}

fn encode(records: &[(Key, Facts)]) -> Vec<u8> {
    records.iter().flat_map(|(key, facts)| [facts.to_le_bytes(), key.to_le_bytes()]).flatten().collect()
}

/// Adds records. Failing costs only time.
pub(super) fn add(folder: &Path, records: &[(Key, Facts)]) {
    if !records.is_empty() {
        let file = OpenOptions::new().append(true).create(true).mode(0o600).open(folder.join(FILE));
        file.and_then(|mut file| file.write_all(&encode(records))).ok();
    }
}

/// Makes a log that is being deleted pass every filter, in case its key is used again and that record is lost.
pub(super) fn forget(files: &Files) {
    if let Ok(found) = fs::symlink_metadata(&files.log) {
        add(&files.folder, &[(key(&files.id, found.ino()), Facts::MAX)]);
    }
}

/// What is known of each of these logs. The file is written afresh once it is torn, or mostly of logs that are gone.
pub(super) fn read(folder: &Path, keys: &[Key]) -> Vec<Option<Facts>> {
    let path = folder.join(FILE);
    let bytes = fs::read(&path).unwrap_or_default();
    // What follows a torn record is lost, and may have added to what comes before it.
    let is_torn = !bytes.len().is_multiple_of(32);
    let records = if is_torn { &[] } else { bytes.as_chunks::<16>().0.as_chunks::<2>().0 };
    let mut known = HashMap::with_capacity(records.len());
    for [facts, key] in records {
        // An id and an inode can both be used again. Joining their facts never rules out too much.
        *known.entry(Key::from_le_bytes(*key)).or_default() |= Facts::from_le_bytes(*facts);
    }
    let found: Vec<Option<Facts>> = keys.iter().map(|key| known.get(key).copied()).collect();
    if records.len() > 2 * keys.len() + 1000 || is_torn {
        let live: Vec<_> = keys.iter().zip(&found).filter_map(|(key, facts)| Some((*key, (*facts)?))).collect();
        disk::stage(&path, &encode(&live)).and_then(|file| Ok(file.persist(&path)?)).ok();
    }
    found
}
