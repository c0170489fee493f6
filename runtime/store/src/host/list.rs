//! Filtered pages over a backend that only knows offsets.

use snaffle_core::{Error, Result, SessionInfo, SessionPage, SessionQuery};

use super::Host;
use crate::catalog::{self, Place};

/// The most rows that one call asks for.
const MAX_BATCH: u64 = 1000;

/// How many batches in a row may bring no new row, as when many sessions change between two pages.
const MAX_STALLS: u32 = 100;

/// A cursor is `<offset>:<place>`. Offsets shift as sessions change, so the offset is only where to begin looking.
fn parse(cursor: &str) -> Result<(u64, Option<Place>)> {
    let (offset, place) = cursor.split_once(':').ok_or_else(catalog::bad_cursor)?;
    Ok((offset.parse::<u32>().map_err(|_| catalog::bad_cursor())?.into(), Some(Place::parse(place)?)))
}

fn place_of(info: &SessionInfo) -> Place {
    Place { changed: info.updated_at, id: info.id.clone() }
}

pub(super) async fn page(host: &Host, query: &SessionQuery) -> Result<SessionPage> {
    // Each batch begins with the last row that was seen, which proves that none was passed over.
    let (mut offset, mut last) = query.cursor.as_deref().map_or(Ok((0, None)), parse)?;
    let size = catalog::page_size(query);
    let mut limit = (size as u64).saturating_add(2).min(MAX_BATCH);
    let (mut rows, mut stalls) = (Vec::new(), 0);
    while rows.len() <= size {
        let batch = host.ask("list", host.backend.list(offset, limit)).await?;
        let (count, before) = (batch.len() as u64, last.clone());
        if offset > 0 && batch.first().is_none_or(|first| Some(place_of(first)) < last) {
            // Earlier rows were deleted, and ours have moved up.
            offset = offset.saturating_sub(limit.max(offset / 2));
        } else {
            for (index, info) in (offset..).zip(batch) {
                let place = place_of(&info);
                if last.as_ref().is_none_or(|last| place < *last) {
                    if catalog::matches(query, &info) {
                        rows.push((format!("{index}:{place}"), info));
                    }
                    last = Some(place);
                }
            }
            if count < limit {
                break;
            }
            offset += count - 1;
        }
        limit = (limit * 2).min(MAX_BATCH);
        stalls = if last == before { stalls + 1 } else { 0 };
        if stalls > MAX_STALLS {
            return Err(Error::store("the store's `list` does not move on: it must honour `offset` and the order"));
        }
    }
    Ok(catalog::page(rows, size))
}
