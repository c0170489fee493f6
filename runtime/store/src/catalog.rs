//! What all stores share: titles, filters, page cursors and errors.

use std::fmt;

use snaffle_core::{Block, Entry, EntryBody, Error, ErrorCode, Result, SessionInfo, SessionPage, SessionQuery};

const DEFAULT_PAGE: usize = 50;
const TITLE_CHARS: usize = 80;

/// How many entries are searched for a first prompt, so that a row costs the same however long its log is.
pub(crate) const TITLE_SEARCH: usize = 100;

/// The start of a prompt's text, on one line and free of control characters.
pub fn title_of(entry: &Entry) -> Option<String> {
    let EntryBody::Prompt(prompt) = &entry.body else { return None };
    let texts = prompt.content.iter().filter_map(|block| match block {
        Block::Text(block) => Some(&block.text),
        _ => None,
    });
    let words = texts.flat_map(|text| text.split(|c: char| c.is_whitespace() || c.is_control()));
    let mut chars = words.filter(|word| !word.is_empty()).flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let mut title: String = chars.by_ref().take(TITLE_CHARS).collect();
    if chars.next().is_some() {
        title.truncate(title.trim_end().len());
        title.push('…');
    }
    (!title.is_empty()).then_some(title)
}

/// Whether a listing shows this session.
pub(crate) fn matches(query: &SessionQuery, info: &SessionInfo) -> bool {
    info.parent_id.is_none()
        && (query.cwd.is_none() || query.cwd == info.cwd)
        && query.metadata.iter().all(|(key, value)| info.metadata.get(key) == Some(value))
}

/// How many rows a page has.
pub fn page_size(query: &SessionQuery) -> usize {
    if query.limit == 0 { DEFAULT_PAGE } else { query.limit }
}

/// A session's place in a listing, which runs from the greatest to the least. A cursor is the place of a page's
/// last row, so rows that come or go between pages move no other row.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// When it last changed, by the store's own clock.
    pub changed: u64,
    /// The session.
    pub id: String,
}

impl Place {
    /// Reads a cursor.
    pub fn parse(cursor: &str) -> Result<Self> {
        let parts = cursor.split_once(':').and_then(|(changed, id)| Some((changed.parse().ok()?, id.to_owned())));
        parts.map(|(changed, id)| Self { changed, id }).ok_or_else(bad_cursor)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.changed, self.id)
    }
}

/// Makes a page of sorted rows, each with its cursor. Only rows beyond the page's size show that there is another.
pub fn page(mut rows: Vec<(impl ToString, SessionInfo)>, size: usize) -> SessionPage {
    let more = rows.len() > size;
    rows.truncate(size);
    let next_cursor = rows.last().filter(|_| more).map(|(cursor, _)| cursor.to_string());
    SessionPage { sessions: rows.into_iter().map(|(_, info)| info).collect(), next_cursor }
}

/// Refuses entries that do not carry on from the `stored` ones.
pub fn check_follows(id: &str, stored: u64, entries: &[Entry]) -> Result<()> {
    if entries.iter().zip(stored + 1..).all(|(entry, seq)| entry.seq == seq) { Ok(()) } else { Err(overtaken(id)) }
}

pub(crate) fn bad_cursor() -> Error {
    Error::invalid("this cursor is not from this store: pass a page's `next_cursor` unchanged")
}

/// The error for a session that does not exist.
pub fn not_found(id: &str) -> Error {
    Error::new(ErrorCode::SessionNotFound, format!("there is no session {id:?} in this store"))
}

/// The error for a lock that another writer holds.
pub fn busy(id: &str) -> Error {
    Error::new(ErrorCode::SessionBusy, format!("session {id:?} is in use by another writer: wait for it, or fork it"))
}

pub(crate) fn not_locked(id: &str) -> Error {
    Error::new(ErrorCode::SessionBusy, format!("this writer does not hold the lock on session {id:?}: open it again"))
}

/// The error for a writer that was fenced off.
pub fn overtaken(id: &str) -> Error {
    Error::new(ErrorCode::SessionBusy, format!("another writer has changed session {id:?}: open it again"))
}
