//! A message's parts, with each tool call joined to its decision and its result.

use std::collections::{HashMap, HashSet};

use similar::ChangeTag;
use snaffle_core::{Block, DecisionEntry, Entry, EntryBody, Json, Outcome, ToolCall, ToolResult, calls_of, diff_lines};

use super::{
    figures,
    text::{brief, line, plain},
};

/// The arguments that say most about a call, the best first.
const GISTS: [&str; 8] = ["command", "pattern", "file_path", "url", "path", "description", "skill", "prompt"];

pub(super) enum Part {
    Text(String),
    Reasoning(String),
    /// A `data:` URL.
    Image(String),
    /// The name of something that is not shown.
    Attachment(String),
    Call(Box<Call>),
}

#[derive(Default)]
pub(super) struct Call {
    pub tool: String,
    pub gist: String,
    /// Empty if it ran and succeeded.
    pub status: &'static str,
    /// Why it was denied or is waiting.
    pub reason: String,
    pub took: String,
    /// The arguments that the diff does not show, by name.
    pub input: Vec<(String, String)>,
    /// Lines, each with `+`, `-` or a space.
    pub diff: Vec<(char, String)>,
    pub output: Vec<Part>,
}

impl Call {
    /// Such as `+3 −1`, for an edit that was made.
    pub fn lines_changed(&self) -> String {
        let count = |wanted| self.diff.iter().filter(|(sign, _)| *sign == wanted).count();
        if self.diff.is_empty() || !self.status.is_empty() {
            return String::new();
        }
        format!("+{} −{}", count('+'), count('-'))
    }
}

/// The last decision and result of each call, with their entries.
#[derive(Default)]
pub(super) struct Calls<'a> {
    made: HashSet<&'a str>,
    decisions: HashMap<&'a str, (&'a Entry, &'a DecisionEntry)>,
    results: HashMap<&'a str, (&'a Entry, &'a ToolResult)>,
}

impl<'a> Calls<'a> {
    pub fn new(entries: &'a [Entry]) -> Self {
        let mut calls = Self::default();
        for entry in entries {
            match &entry.body {
                EntryBody::Decision(decision) => drop(calls.decisions.insert(&decision.call_id, (entry, decision))),
                EntryBody::Message(stored) => {
                    calls.made.extend(calls_of(&stored.message.content).map(|call| call.id.as_str()));
                    for block in &stored.message.content {
                        if let Block::ToolResult(result) = block {
                            calls.results.insert(&result.call_id, (entry, result));
                        }
                    }
                }
                _ => {}
            }
        }
        calls
    }

    /// The parts of an entry's blocks. Texts that are neighbours become one, with `glue` between them.
    pub fn parts(&self, entry: &Entry, blocks: &[Block], glue: &str) -> Vec<Part> {
        let mut parts = Vec::new();
        for block in blocks {
            let part = match (block, parts.last_mut()) {
                (Block::Text(block), Some(Part::Text(text))) => {
                    text.extend([glue, &plain(&block.text)]);
                    continue;
                }
                (Block::Text(block), _) if !block.text.trim().is_empty() => Part::Text(plain(&block.text)),
                (Block::Reasoning(block), _) if !block.text.trim().is_empty() => Part::Reasoning(plain(&block.text)),
                (Block::Image(image), _) => picture(&image.media_type, &image.data),
                (Block::Document(document), _) => Part::Attachment(line(document.name.as_deref().unwrap_or("a PDF"))),
                (Block::File(file), _) => Part::Attachment(line(&file.path)),
                (Block::ToolCall(call), _) => Part::Call(Box::new(self.call(entry, call))),
                (Block::ToolResult(result), _) if !self.is_shown_with_call(entry, result) => {
                    Part::Call(Box::new(Call { gist: "result".into(), ..self.answered(entry, result) }))
                }
                _ => continue,
            };
            parts.push(part);
        }
        parts
    }

    fn is_shown_with_call(&self, entry: &Entry, result: &ToolResult) -> bool {
        let id = result.call_id.as_str();
        self.made.contains(id) && self.results.get(id).is_some_and(|(last, _)| last.seq == entry.seq)
    }

    fn answered(&self, entry: &Entry, result: &ToolResult) -> Call {
        // A result holds no calls. One that claimed to could lead back to itself.
        let output = Self::default().parts(entry, &result.content, "\n");
        Call {
            tool: brief(&result.name),
            status: if result.is_error { "failed" } else { "" },
            output,
            ..Call::default()
        }
    }

    fn call(&self, reply: &Entry, call: &ToolCall) -> Call {
        let (decision, result) = (self.decisions.get(call.id.as_str()), self.results.get(call.id.as_str()));
        let mut shown = match result {
            Some((entry, result)) => {
                let began = decision.map_or(reply.time, |(decided, _)| decided.time);
                Call { took: figures::duration(entry.time.saturating_sub(began)), ..self.answered(entry, result) }
            }
            None => Call { status: "no result", ..Call::default() },
        };
        let held_back = decision.and_then(|(_, decision)| match decision.outcome {
            Outcome::Denied => Some(("denied", decision)),
            Outcome::Parked if result.is_none() => Some(("waiting for approval", decision)),
            _ => None,
        });
        if let Some((status, decision)) = held_back {
            (shown.status, shown.reason, shown.took) = (status, line(&decision.reason), String::new());
        }

        // A guard may have changed the arguments, and what ran is what matters.
        let judged = decision.map(|(_, decision)| &decision.input);
        let input = judged.filter(|input| input.as_object().is_some_and(|fields| !fields.is_empty()));
        let input = input.unwrap_or(&call.input);
        let text_of = |key: &str| input.get(key).and_then(Json::as_str);
        let (change, in_diff): (_, &[&str]) = match call.name.to_ascii_lowercase().as_str() {
            "edit" => (text_of("old_string").zip(text_of("new_string")), &["old_string", "new_string"]),
            "write" => (Some("").zip(text_of("content")), &["content"]),
            _ => (None, &[]),
        };
        let fields = input.as_object().into_iter().flatten();
        let gist = GISTS.into_iter().find_map(text_of).or_else(|| fields.clone().find_map(|(_, value)| value.as_str()));
        let fields = fields.filter(|(key, _)| change.is_none() || !in_diff.contains(&key.as_str()));
        let value_of = |value: &Json| value.as_str().map_or_else(|| plain(&format!("{value:#}")), plain);
        shown.input = fields.map(|(key, value)| (line(key), value_of(value))).collect();
        shown.input.extend(call.raw_input.as_deref().map(|raw| ("unparsed".into(), plain(raw))));
        let subagent = decision.and_then(|(_, decision)| decision.subagent_session_id.as_deref());
        shown.input.extend(subagent.map(|id| ("subagent session".into(), line(id))));
        shown.diff = change.map(|(old, new)| diff(&plain(old), &plain(new))).unwrap_or_default();
        Call { tool: brief(&call.name), gist: brief(gist.unwrap_or_default()), ..shown }
    }
}

fn diff(old: &str, new: &str) -> Vec<(char, String)> {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let sign = |tag| match tag {
        ChangeTag::Insert => '+',
        ChangeTag::Delete => '-',
        ChangeTag::Equal => ' ',
    };
    let changes = diff_lines(&old, &new).into_iter().flat_map(|op| op.iter_changes(&old, &new));
    changes.map(|change| (sign(change.tag()), change.value().to_string())).collect()
}

fn picture(media_type: &str, data: &str) -> Part {
    let is_raster = ["image/png", "image/jpeg", "image/gif", "image/webp"].contains(&media_type);
    if is_raster && data.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte)) {
        return Part::Image(format!("data:{media_type};base64,{data}"));
    }
    Part::Attachment("an image".into())
}
