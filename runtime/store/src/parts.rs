//! What a store outside this crate needs to behave like those in it: the stored form of entries, titles, page cursors
//! and errors.

use snaffle_core::{Entry, Error, Result};

pub use crate::catalog::{Place, busy, check_follows, not_found, overtaken, page, page_size, title_of};
use crate::record::{self, FORMAT, Record};

/// An entry as one line of JSON that names its format.
pub fn encode(entry: &Entry) -> Result<String> {
    Record { snaffle: Some(FORMAT), ..Record::of(entry) }.encode()
}

/// Reads what [`encode`] wrote, which should be entry `seq` of the session `id`.
pub fn decode(id: &str, text: &str, seq: u64) -> Result<Entry> {
    let record = serde_json::from_str::<Record>(text).map_err(|error| error.to_string());
    if !record.as_ref().is_ok_and(|record| record.snaffle == Some(FORMAT)) {
        record::check_format(text.as_bytes(), format_args!("session {id:?}"))?;
    }
    record.and_then(|record| record.check_place(seq).map(|()| record.into_entry())).map_err(|cause| {
        Error::store(format!(
            "session {id:?} is damaged at entry {seq}: {cause}. A store must give back what it was given, in order"
        ))
    })
}
