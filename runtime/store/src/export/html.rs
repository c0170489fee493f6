//! The outline as one page that needs no script and no other file.

use askama::Template;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Parser, Tag, TagEnd};

use super::{
    calls::Part,
    outline::{Item, Outline},
    text::{EXTENSIONS, is_active, is_safe_link},
};

const STYLE: &str = include_str!("../../templates/page.css");

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    outline: &'a Outline,
}

pub(super) fn render(outline: &Outline) -> String {
    Page { outline }.to_string()
}

/// A model's Markdown as HTML. Raw HTML is shown as it was written, and an image becomes a link to it.
fn prose(markdown: &str) -> String {
    // For each link or image that is open, whether it became a link.
    let mut links = Vec::new();
    let events = Parser::new_ext(markdown, EXTENSIONS).filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::CodeBlock)),
        Event::Start(Tag::Link { .. }) => links.push_mut(!is_active(&event)).then_some(event),
        Event::Start(Tag::Image { dest_url, title, id, .. }) => {
            let is_safe = *links.push_mut(is_safe_link(&dest_url));
            is_safe.then_some(Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, title, id }))
        }
        Event::End(TagEnd::Link | TagEnd::Image) => links.pop()?.then_some(Event::End(TagEnd::Link)),
        event => Some(event),
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}
