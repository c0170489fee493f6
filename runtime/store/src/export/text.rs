//! Keeps other people's text from acting as anything but text.

use pulldown_cmark::{Event, Options};

/// The Markdown extensions that models use.
pub(super) const EXTENSIONS: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_TASKLISTS);

/// Text without colour codes, and with any other character that would steer a terminal or reorder a line spelt out.
pub(super) fn plain(text: &str) -> String {
    let (mut out, mut chars) = (String::with_capacity(text.len()), text.chars());
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        match c {
            '\r' if rest.starts_with('\n') => {}
            '\r' | '\n' => out.push('\n'),
            '\t' => out.push(c),
            '\u{1b}' if let Some(after) = after_colour(rest) => chars = after.chars(),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => out.extend(c.escape_unicode()),
            c if c.is_control() => out.extend(c.escape_unicode()),
            c => out.push(c),
        }
    }
    out
}

fn after_colour(text: &str) -> Option<&str> {
    text.strip_prefix('[')?.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix(['m', 'K'])
}

/// Plain text on one line.
pub(super) fn line(text: &str) -> String {
    plain(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The start of a text, on one line.
pub(super) fn brief(text: &str) -> String {
    match text.char_indices().nth(120) {
        Some((end, _)) => line(&text[..end]) + "…",
        None => line(text),
    }
}

/// Whether a link only leads somewhere.
pub(super) fn is_safe_link(url: &str) -> bool {
    let scheme = url.split_once(':').map_or("", |(scheme, _)| scheme);
    ["http", "https", "mailto"].iter().any(|safe| scheme.eq_ignore_ascii_case(safe))
}

/// Whether a piece of Markdown is raw HTML, loads something, or links to something that could run.
pub(super) fn is_active(event: &Event) -> bool {
    use pulldown_cmark::{LinkType, Tag};
    match event {
        Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }) => true,
        Event::Start(Tag::Link { link_type, dest_url, .. }) => *link_type != LinkType::Email && !is_safe_link(dest_url),
        _ => false,
    }
}
