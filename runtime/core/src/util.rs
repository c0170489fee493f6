//! Ids, time, and help with misspelt names.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// A new id: a UUID that sorts by time.
pub fn new_id() -> String {
    uuid::Uuid::now_v7().to_string()
}

/// The time in Unix milliseconds.
pub fn now_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as u64)
}

/// A duration from the wire. It is capped at ten years, so that adding it to a time cannot overflow.
pub fn seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.clamp(0.0, 315_360_000.0)).unwrap_or_default()
}

/// A sentence, with a leading space, that names the known word nearest to `word`; empty if none is known.
pub fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let word: String = word.chars().take(100).flat_map(char::to_lowercase).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&word, &name.to_lowercase());
    let nearest = known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    nearest.map(|name| format!(" Did you mean `{name}`?")).unwrap_or_default()
}
