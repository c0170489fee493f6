//! A web page as Markdown.

use std::collections::HashMap;

use htmd::{
    HtmlToMarkdown,
    options::{NestingDepthLimit, Options},
};

/// Elements deeper than this are left out, since conversion recurses.
const MAX_DEPTH: usize = 100;
/// Parsing takes time in proportion to the square of the elements left open.
const MAX_OPEN: usize = 5000;
const NEVER_NEST: &[&str] = &[
    "area", "br", "circle", "col", "dd", "dt", "hr", "img", "input", "li", "line", "link", "meta", "option", "p",
    "path", "rect", "source", "td", "th", "tr", "use", "wbr",
];

pub(super) fn to_markdown(html: &str) -> Result<String, String> {
    if leaves_too_many_open(html) {
        return Err(format!("its HTML nests more than {MAX_OPEN} elements"));
    }
    let converter = HtmlToMarkdown::builder()
        .options(Options { nesting_depth_limit: NestingDepthLimit::Omit(MAX_DEPTH), ..Options::default() })
        .skip_tags(vec!["script", "style", "noscript", "svg", "template", "iframe"]);
    converter.build().convert(html).map_err(|error| error.to_string())
}

fn leaves_too_many_open(html: &str) -> bool {
    let (mut open, mut total) = (HashMap::<String, usize>::new(), 0);
    html.split('<').skip(1).any(|tag| {
        let name = tag.trim_start_matches('/').split([' ', '\t', '\r', '\n', '>', '/']).next().unwrap_or_default();
        let name = name.to_ascii_lowercase();
        if name.starts_with(char::is_alphabetic) && tag.contains('>') && !NEVER_NEST.contains(&name.as_str()) {
            match (open.entry(name).or_default(), tag.starts_with('/')) {
                (0, true) => {}
                (count, true) => (*count, total) = (*count - 1, total - 1),
                (count, false) => (*count, total) = (*count + 1, total + 1),
            }
        }
        total > MAX_OPEN
    })
}
