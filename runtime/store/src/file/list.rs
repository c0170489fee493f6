//! Pages of sessions, straight from the folder: there is no index to fall out of step with it.

use std::{collections::HashSet, fs, path::Path, sync::Arc, time::UNIX_EPOCH};

use snaffle_core::{Result, SessionPage, SessionQuery, check_session_id};

use super::{DATA_SUFFIX, Files, LOG_SUFFIX, row};
use crate::{
    catalog::{self, Place},
    disk::{failed, if_present},
    parallel,
};

/// How many files a thread takes at a time.
const SHARE: usize = 128;

pub(super) fn page(folder: &Arc<Path>, query: &SessionQuery) -> Result<SessionPage> {
    let cursor = query.cursor.as_deref().map(Place::parse).transpose()?;
    let (mut places, with_data) = survey(folder).map_err(failed("list the sessions in", folder))?;
    places.retain(|place| cursor.as_ref().is_none_or(|cursor| place < cursor));
    places.sort_unstable_by(|a, b| b.cmp(a));

    // Headers are read newest first, in rounds that double, until the page is full.
    let size = catalog::page_size(query);
    let (mut rows, mut rest, mut round) = (Vec::new(), places.as_slice(), size.saturating_add(1));
    while rows.len() <= size && !rest.is_empty() {
        let now;
        (now, rest) = rest.split_at(round.min(rest.len()));
        round = round.saturating_mul(2);
        let found = parallel::map(now, SHARE, |place| {
            let files = Files::new(folder, &place.id);
            let row = row::read_if(&files, with_data.contains(&place.id), |info| catalog::matches(query, info));
            // One file that is damaged, or not ours, must not hide all the others.
            row.inspect_err(|error| tracing::warn!("left out of the list: {error}")).ok().flatten().map(Box::new)
        });
        rows.extend(now.iter().zip(found).filter_map(|(place, info)| Some((place, *info?))));
    }
    Ok(catalog::page(rows, size))
}

/// The place of every log, and the ids of the sessions that have a data folder.
fn survey(folder: &Path) -> std::io::Result<(Vec<Place>, HashSet<String>)> {
    let (mut logs, mut with_data) = (Vec::new(), HashSet::new());
    for entry in if_present(fs::read_dir(folder))?.into_iter().flatten() {
        let entry = entry?;
        let Ok(name) = entry.file_name().into_string() else { continue };
        if let Some(id) = name.strip_suffix(LOG_SUFFIX).filter(|id| check_session_id(id).is_ok()) {
            logs.push((id.to_owned(), entry));
        } else if let Some(id) = name.strip_suffix(DATA_SUFFIX) {
            with_data.insert(id.to_owned());
        }
    }
    let times = parallel::map(&logs, SHARE, |(_, entry)| {
        let found = entry.metadata().ok()?;
        let found = if found.is_symlink() { fs::metadata(entry.path()).ok()? } else { found };
        let since = found.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        found.is_file().then_some(since.as_nanos() as u64)
    });
    let places = logs.into_iter().zip(times).filter_map(|((id, _), changed)| Some(Place { changed: changed?, id }));
    Ok((places.collect(), with_data))
}
