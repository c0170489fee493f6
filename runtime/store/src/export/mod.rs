//! A session as a document to read and pass on. Both formats are written from one outline.

mod calls;
mod figures;
mod html;
mod markdown;
mod outline;
mod text;

use snaffle_core::{Entry, ExportFormat, SessionInfo};

/// Renders all of a session's entries, with abandoned branches folded where they left the path.
///
/// Text from users, models and tools stays text: it cannot add markup of its own, run, or load anything.
pub fn export(info: &SessionInfo, entries: &[Entry], format: ExportFormat) -> String {
    let outline = outline::Outline::new(info, entries);
    match format {
        ExportFormat::Markdown | ExportFormat::Md => markdown::render(&outline),
        ExportFormat::Html => html::render(&outline),
    }
}
