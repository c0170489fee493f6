//! A stored message in a form that the target accepts, whichever model made it.
//!
//! The result depends only on the message and those before it, so a request's prefix never changes.

use std::borrow::Cow;

use serde_json::Value;
use snaffle_core::{Block, Document, Image, Message, ToolResult, Wire, calls_of};

use super::Target;

pub(super) enum Turn<'a> {
    /// Never empty.
    User(Vec<Part<'a>>),
    Reply(Vec<Said<'a>>),
    Result(Outcome<'a>),
}

/// Part of a prompt or a result. Text is never blank.
pub(super) enum Part<'a> {
    Text(Cow<'a, str>),
    Image { media_type: &'static str, data: &'a str },
    Pdf { name: &'a str, data: &'a str },
}

/// Part of a reply. Reasoning and opaque data are there only if the target made them. Text is blank only if it has
/// opaque data.
pub(super) enum Said<'a> {
    Text { text: Cow<'a, str>, opaque: Option<&'a Value> },
    Reasoning { text: &'a str, opaque: Option<&'a Value> },
    Call { id: Cow<'a, str>, name: Cow<'a, str>, input: &'a Value, opaque: Option<&'a Value> },
    Opaque(&'a Value),
}

pub(super) struct Outcome<'a> {
    pub id: Cow<'a, str>,
    pub name: Cow<'a, str>,
    pub is_error: bool,
    /// Never empty, and all text in an error.
    pub parts: Vec<Part<'a>>,
    /// The opaque data of the call.
    pub opaque: Option<&'a Value>,
}

impl<'a> Outcome<'a> {
    /// For wires whose results are text: that text, and the media for a user message after the results.
    pub fn split(&mut self) -> (String, Vec<Part<'a>>) {
        let (mut lines, mut media) = (Vec::new(), Vec::new());
        for part in self.parts.drain(..) {
            match part {
                Part::Text(text) => lines.push(text),
                part => media.push(part),
            }
        }
        if !media.is_empty() {
            lines.push("[The attachments follow.]".into());
            media.insert(0, Part::Text(format!("Attachments from the {} call:", self.name).into()));
        }
        (lines.join("\n"), media)
    }
}

/// Whether the target made this message.
pub(super) fn is_own(message: &Message, target: &Target) -> bool {
    message.provider.as_ref() == Some(&target.info.provider) && message.model.as_ref() == Some(&target.info.id)
}

pub(super) fn user<'a>(message: &'a Message, target: &Target) -> Turn<'a> {
    Turn::User(parts(&message.content, target, true, "(empty message)"))
}

/// `is_stale`: the prefix that the reply was made with has changed since.
pub(super) fn reply<'a>(message: &'a Message, target: &Target, is_stale: bool) -> Turn<'a> {
    let own = is_own(message, target);
    let keeps_reasoning = own && !(is_stale && target.binds_reasoning());
    let kept = |opaque: &'a Option<Value>| opaque.as_ref().filter(|_| own);
    let mut said = Vec::new();
    for block in &message.content {
        match block {
            Block::Text(block) => match (said.last_mut(), kept(&block.opaque)) {
                (Some(Said::Text { text, opaque: None }), None) if !own => text.to_mut().push_str(&block.text),
                (_, opaque) => said.push(Said::Text { text: block.text.as_str().into(), opaque }),
            },
            Block::Reasoning(block) if keeps_reasoning => {
                said.push(Said::Reasoning { text: &block.text, opaque: block.opaque.as_ref() });
            }
            Block::ToolCall(call) => said.push(Said::Call {
                id: call_id(&call.id, own, target),
                name: portable_name(&call.name),
                input: &call.input,
                opaque: kept(&call.opaque),
            }),
            Block::Opaque(block) => match block.data["refusal"].as_str() {
                Some(text) => said.push(Said::Text { text: text.into(), opaque: None }),
                None if own => said.push(Said::Opaque(&block.data)),
                None => {}
            },
            _ => {}
        }
    }
    said.retain(|said| !matches!(said, Said::Text { text, opaque: None } if text.trim().is_empty()));
    Turn::Reply(said)
}

/// `asked_in` is the reply that holds the call.
pub(super) fn result<'a>(result: &'a ToolResult, asked_in: Option<&'a Message>, target: &Target) -> Turn<'a> {
    let own = asked_in.is_some_and(|message| is_own(message, target));
    let call = asked_in.and_then(|message| calls_of(&message.content).find(|call| call.id == result.call_id));
    let if_empty = if result.is_error { "(failed with no output)" } else { "(no output)" };
    Turn::Result(Outcome {
        id: call_id(&result.call_id, own, target),
        name: portable_name(call.map_or(&result.name, |call| &call.name)),
        is_error: result.is_error,
        parts: parts(&result.content, target, !result.is_error, if_empty),
        opaque: call.and_then(|call| call.opaque.as_ref()).filter(|_| own),
    })
}

fn parts<'a>(blocks: &'a [Block], target: &Target, with_media: bool, if_empty: &'static str) -> Vec<Part<'a>> {
    let left_out = |what: &str, why: &str| Part::Text(format!("[{what} was left out: {why}.]").into());
    let part = |block: &'a Block| match block {
        Block::Text(block) if !block.text.trim().is_empty() => Some(Part::Text(block.text.as_str().into())),
        Block::Image(_) | Block::Document(_) if !with_media => Some(left_out("An attachment", "the call failed")),
        Block::Image(it) => Some(image(it, target).unwrap_or_else(|why| left_out("An image", why))),
        Block::Document(it) => Some(pdf(it, target).unwrap_or_else(|why| left_out("A document", why))),
        _ => None,
    };
    let parts: Vec<Part> = blocks.iter().filter_map(part).collect();
    if parts.is_empty() { vec![Part::Text(if_empty.into())] } else { parts }
}

const TOO_LARGE: &str = "it is too large for this model";

fn image<'a>(image: &'a Image, target: &Target) -> Result<Part<'a>, &'static str> {
    // Services compare the type with the bytes, so the bytes decide. These are their first ones, in base64.
    const TYPES: [(&str, &str); 4] =
        [("iVBORw", "image/png"), ("/9j/", "image/jpeg"), ("R0lGOD", "image/gif"), ("UklGR", "image/webp")];
    let limit = if target.is_claude || target.wire == Wire::Bedrock { 5_000_000 } else { 20_000_000 };
    match TYPES.iter().find(|(start, _)| image.data.starts_with(start)) {
        _ if !target.takes_images => Err("this model cannot see images"),
        None => Err("it is not a PNG, JPEG, GIF or WebP file"),
        Some((_, "image/gif")) if target.wire == Wire::Gemini => Err("this model cannot see GIF images"),
        Some(_) if image.data.len() > limit => Err(TOO_LARGE),
        Some((_, media_type)) => Ok(Part::Image { media_type, data: &image.data }),
    }
}

fn pdf<'a>(document: &'a Document, target: &Target) -> Result<Part<'a>, &'static str> {
    let limit = if target.wire == Wire::Bedrock { 6_000_000 } else { 30_000_000 };
    let name = document.name.as_deref().filter(|name| !name.trim().is_empty()).unwrap_or("document.pdf");
    match document.data.len() {
        _ if !target.takes_pdfs => Err("this model cannot read PDFs"),
        length if length == 0 || document.media_type != "application/pdf" => Err("it is not a PDF"),
        length if length > limit => Err(TOO_LARGE),
        _ => Ok(Part::Pdf { name, data: &document.data }),
    }
}

/// Some open models read meaning into their own ids, so those stay as they are.
fn call_id<'a>(id: &'a str, own: bool, target: &Target) -> Cow<'a, str> {
    if own && matches!(target.wire, Wire::OpenaiChat | Wire::OpenaiResponses) { id.into() } else { fit(id, 40, true) }
}

/// A tool's name as every service accepts it.
pub(super) fn portable_name(name: &str) -> Cow<'_, str> {
    fit(name, 64, name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_'))
}

/// The text if it is a short word, else a short word that no other text gives.
fn fit(text: &str, limit: usize, starts_well: bool) -> Cow<'_, str> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    if starts_well && (1..=limit).contains(&text.len()) && text.chars().all(is_allowed) {
        return text.into();
    }
    let chars = (!starts_well).then_some('_').into_iter().chain(text.chars());
    let start: String = chars.map(|c| if is_allowed(c) { c } else { '_' }).take(limit - 11).collect();
    format!("{start}_{}", &blake3::hash(text.as_bytes()).to_hex()[..10]).into()
}
