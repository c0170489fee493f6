//! Pages of sessions. The folder itself says which there are and when they changed.

use std::{
    cell::Cell,
    collections::HashSet,
    fs::{self, DirEntry},
    os::unix::fs::DirEntryExt,
    path::Path,
    sync::Arc,
    time::UNIX_EPOCH,
};

use snaffle_core::{Result, SessionInfo, SessionPage, SessionQuery, check_session_id};

use super::{
    DATA_SUFFIX, Files, LOG_SUFFIX, row,
    sieve::{self, Facts, Key},
};
use crate::{
    catalog::{self, Place},
    disk::{failed, if_present},
    parallel,
};

/// How many files a thread takes at a time.
const SHARE: usize = 128;

/// A session that may belong on the page.
struct Candidate {
    place: Place,
    /// Whether it has a data folder, and so perhaps newer metadata than its header's.
    has_data: bool,
    /// Set if the sieve has yet to learn of it.
    unknown: Option<Key>,
}

pub(super) fn page(folder: &Arc<Path>, query: &SessionQuery) -> Result<SessionPage> {
    let cursor = query.cursor.as_deref().map(Place::parse).transpose()?;
    let mut candidates = survey(folder, sieve::wanted_by(query)).map_err(failed("list the sessions in", folder))?;
    candidates.retain(|candidate| cursor.as_ref().is_none_or(|cursor| candidate.place < *cursor));
    candidates.sort_unstable_by(|a, b| b.place.cmp(&a.place));

    // Headers are read newest first, in rounds that double, until the page is full.
    let size = catalog::page_size(query);
    let (mut rows, mut learnt) = (Vec::new(), Vec::new());
    let (mut rest, mut round) = (candidates.as_slice(), size.saturating_add(1));
    while rows.len() <= size && !rest.is_empty() {
        let now;
        (now, rest) = rest.split_at(round.min(rest.len()));
        round = round.saturating_mul(2);
        for (candidate, (info, facts)) in now.iter().zip(parallel::map(now, SHARE, |it| read(folder, it, query))) {
            rows.extend(info.map(|info| (&candidate.place, info)));
            learnt.extend(candidate.unknown.zip(facts));
        }
    }
    sieve::add(folder, &learnt);
    Ok(catalog::page(rows, size))
}

/// The row, if it matches, and the facts for a sieve that lacks them.
fn read(folder: &Arc<Path>, candidate: &Candidate, query: &SessionQuery) -> (Option<SessionInfo>, Option<Facts>) {
    let facts = Cell::new(None);
    let row = row::read_if(&Files::new(folder, &candidate.place.id), candidate.has_data, |info| {
        facts.set(candidate.unknown.map(|_| sieve::facts_of(info)));
        catalog::matches(query, info)
    });
    // One file that is damaged, or not ours, must not hide all the others.
    (row.inspect_err(|error| tracing::warn!("left out of the list: {error}")).ok().flatten(), facts.get())
}

/// Every log that the sieve does not rule out.
fn survey(folder: &Path, wanted: Facts) -> std::io::Result<Vec<Candidate>> {
    let (mut logs, mut keys, mut with_data) = (Vec::new(), Vec::new(), HashSet::new());
    for entry in if_present(fs::read_dir(folder))?.into_iter().flatten() {
        let entry = entry?;
        let Ok(name) = entry.file_name().into_string() else { continue };
        if let Some(id) = name.strip_suffix(LOG_SUFFIX) {
            keys.push(sieve::key(id, entry.ino()));
            logs.push((id.to_owned(), entry));
        } else if let Some(id) = name.strip_suffix(DATA_SUFFIX) {
            with_data.insert(id.to_owned());
        }
    }
    let known = sieve::read(folder, &keys);
    let mut passed: Vec<_> = logs.iter().zip(keys.into_iter().zip(known)).collect();
    passed.retain(|((id, _), (_, facts))| facts.is_none_or(|facts| facts & wanted == wanted) || with_data.contains(id));
    let candidates = parallel::map(&passed, SHARE, |((id, entry), (key, facts))| {
        check_session_id(id).ok()?;
        let (place, has_data) = (Place { changed: modified(entry)?, id: id.clone() }, with_data.contains(id));
        Some(Candidate { place, has_data, unknown: (facts.is_none() && !has_data).then_some(*key) })
    });
    Ok(candidates.into_iter().flatten().collect())
}

/// When a file last changed, in Unix nanoseconds.
fn modified(entry: &DirEntry) -> Option<u64> {
    let found = entry.metadata().ok()?;
    let found = if found.is_symlink() { fs::metadata(entry.path()).ok()? } else { found };
    let since = found.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    found.is_file().then_some(since.as_nanos() as u64)
}
