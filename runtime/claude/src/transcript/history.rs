//! From a transcript's tree of lines to a conversation that every provider accepts.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use snaffle_core::{Block, Error, Finish, Message, Result, Role, ToolCall, ToolResult, text_block};

use crate::{
    json::{Loose, reminder, uuid},
    model::blocks::{self, message, opaque_of},
};

/// The name of the attachment that tells the model where it works.
pub(crate) const SURROUNDINGS: &str = "Surroundings";

/// What a session goes on from.
#[derive(Default)]
pub(crate) struct History {
    pub messages: Vec<Message>,
    pub system_prompt: Option<String>,
    /// What the model was last told of its surroundings.
    pub surroundings: Option<String>,
    /// Whether it ends on a call that a hook deferred, which is still to run.
    pub deferred: bool,
}

/// Lines are named by their place in the file.
pub(super) struct Tree<'a> {
    lines: &'a [Value],
    by_uuid: HashMap<&'a str, usize>,
    /// The assistant line that goes on with the same reply.
    next_block: HashMap<usize, usize>,
    /// By call id: the lines that hold a result, with that block.
    results: HashMap<&'a str, Vec<(usize, &'a Value)>>,
}

impl<'a> Tree<'a> {
    pub fn new(lines: &'a [Value]) -> Self {
        let by_uuid = lines.iter().enumerate().filter_map(|(at, line)| Some((line["uuid"].as_str()?, at))).collect();
        let mut tree = Self { lines, by_uuid, next_block: HashMap::new(), results: HashMap::new() };
        for (at, line) in lines.iter().enumerate() {
            let same_reply = |parent: &usize| {
                lines[*parent]["type"] == "assistant" && lines[*parent]["message"]["id"] == line["message"]["id"]
            };
            if let Some(parent) =
                tree.parent(at).filter(|parent| line["type"] == "assistant" && *parent < at).filter(same_reply)
            {
                tree.next_block.insert(parent, at);
            }
            for block in line["message"]["content"].items().iter().filter(|block| block["type"] == "tool_result") {
                tree.results.entry(block["tool_use_id"].text()).or_default().push((at, block));
            }
        }
        tree
    }

    pub fn find(&self, uuid: &str) -> Option<usize> {
        self.by_uuid.get(uuid).copied()
    }

    /// The end of the main conversation.
    pub fn last(&self) -> Option<usize> {
        self.lines.iter().rposition(|line| {
            line.get("parentUuid").is_some()
                && line["uuid"].is_string()
                && line["isSidechain"] != true
                && line["type"] != "progress"
        })
    }

    fn parent(&self, at: usize) -> Option<usize> {
        self.find(self.lines[at]["parentUuid"].as_str()?)
    }

    /// From the root, or from the last compaction with what it kept, to `leaf`.
    fn chain(&self, leaf: usize) -> Vec<usize> {
        let mut seen = HashSet::new();
        let mut chain: Vec<_> =
            std::iter::successors(Some(leaf), |at| self.parent(*at)).take_while(|at| seen.insert(*at)).collect();
        chain.reverse();
        let kept = &self.lines[chain[0]]["compactMetadata"]["preservedMessages"];
        if let Some(anchor) = chain.iter().position(|at| Some(*at) == self.find(kept["anchorUuid"].text())) {
            let kept =
                kept["uuids"].items().iter().filter_map(|uuid| self.find(uuid.text())).filter(|at| seen.insert(*at));
            chain.splice(anchor + 1..anchor + 1, kept);
        }
        chain
    }

    /// Refuses to cut at `cut` unless all that follows belongs to the turn of that one prompt.
    pub fn check_dropped(&self, cut: usize, leaf: usize, turn: &str) -> Result<()> {
        let is_message =
            |line: &&Value| (line["type"] == "user" || line["type"] == "assistant") && line["isMeta"] != true;
        let mut dropped =
            self.chain(leaf).into_iter().filter(|at| *at > cut).map(|at| &self.lines[at]).filter(is_message);
        let is_prompt = |line: &&Value| {
            let first = &line["message"]["content"][0];
            line["type"] == "user"
                && first["type"] != "tool_result"
                && !first["text"].text().starts_with("[Request interrupted")
        };
        match dropped.next().filter(|first| first["uuid"] != turn).or_else(|| dropped.find(is_prompt)) {
            Some(line) => Err(Error::config(format!(
                "Resume rejected by --resume-drops-turn: the entry {} would be dropped, and is not part of the turn {turn}",
                line["uuid"].text()
            ))),
            None => Ok(()),
        }
    }

    pub fn history(&self, leaf: usize) -> History {
        let snapshot = |line: &&Value| line["attachment"]["type"] == "prompt_snapshot" && line["isSidechain"] != true;
        let mut history = History {
            system_prompt: self
                .lines
                .iter()
                .rfind(snapshot)
                .map(|line| line["attachment"]["systemPrompt"].strings().join("\n\n")),
            ..History::default()
        };
        let chain = self.chain(leaf);
        let mut tail = chain.iter().rev().map(|at| &self.lines[*at]).take_while(|line| line["message"].is_null());
        history.deferred = tail.any(|line| line["attachment"]["type"] == "hook_deferred_tool");
        let last_reply = chain.iter().copied().rfind(|at| self.lines[*at]["type"] == "assistant");
        let (mut taken, mut call_ids) = (HashSet::new(), HashSet::new());
        for at in chain {
            let line = &self.lines[at];
            match line["type"].text() {
                "assistant" if line["isApiErrorMessage"] != true && !taken.contains(&at) => {
                    // The results of parallel calls branch off, so the chain can leave a reply before its last block.
                    let blocks = std::iter::successors(Some(at), |at| self.next_block.get(at).copied());
                    let blocks: Vec<_> = blocks.take_while(|next| *next == at || *next <= leaf).collect();
                    let stays_open = history.deferred && last_reply.is_some_and(|last| blocks.contains(&last));
                    history.messages.extend(self.reply(&blocks, leaf, stays_open, &mut call_ids));
                    taken.extend(blocks);
                }
                "user" | "attachment" => {
                    let content = said(line);
                    if line["attachment"]["hookName"] == SURROUNDINGS {
                        history.surroundings = line["attachment"]["content"][0].given();
                    }
                    history.messages.extend((!content.is_empty()).then(|| message(Role::User, content)));
                }
                _ => {}
            }
        }
        history
    }

    /// A reply, then one result for each of its calls.
    fn reply(&self, lines: &[usize], leaf: usize, stays_open: bool, call_ids: &mut HashSet<String>) -> Vec<Message> {
        let (mut content, mut results) = (Vec::new(), Vec::new());
        for &at in lines {
            let line = &self.lines[at];
            content.extend(line["message"]["content"].given().map(text_block));
            for mut block in line["message"]["content"].items().iter().map(blocks::replied) {
                if let (Some(slot), Some(opaque)) = (opaque_of(&mut block), line["snaffle"].get("opaque")) {
                    *slot = Some(opaque.clone());
                }
                if let Block::ToolCall(call) = &mut block {
                    let found = self
                        .results
                        .get(&*call.id)
                        .and_then(|all| all.iter().find(|(line, _)| (at..=leaf).contains(line)));
                    if !call_ids.insert(call.id.clone()) {
                        call.id = format!("toolu_{}", uuid().replace('-', ""));
                    }
                    results
                        .extend((found.is_some() || !stays_open).then(|| result(call, found.map(|(_, block)| *block))));
                }
                content.push(block);
            }
        }
        let first = &self.lines[lines[0]];
        let reply = Message {
            provider: first["snaffle"]["provider"].given().or(Some("anthropic".into())),
            model: first["snaffle"]["model"].given().or(first["message"]["model"].given()),
            finish: Some(if snaffle_core::calls_of(&content).next().is_some() {
                Finish::ToolUse
            } else {
                Finish::EndTurn
            }),
            ..message(Role::Assistant, content)
        };
        std::iter::once(reply).chain(results).collect()
    }
}

/// What a user or attachment line tells the model, apart from tool results.
fn said(line: &Value) -> Vec<Block> {
    let attachment = &line["attachment"];
    match attachment["type"].text() {
        "queued_command" => usable(&attachment["prompt"]),
        "hook_additional_context" => {
            attachment["content"].strings().iter().map(|text| text_block(reminder(text))).collect()
        }
        _ => usable(&line["message"]["content"]),
    }
}

fn usable(content: &Value) -> Vec<Block> {
    let parts = content.items().iter().filter_map(|block| blocks::part(block).ok());
    content.given().map(text_block).into_iter().chain(parts).collect()
}

fn result(call: &ToolCall, block: Option<&Value>) -> Message {
    let unknown = || vec![text_block("The session ended before this call had a result: outcome unknown.")];
    let result = ToolResult {
        call_id: call.id.clone(),
        name: call.name.clone(),
        content: block.map_or_else(unknown, |block| usable(&block["content"])),
        is_error: block.is_none_or(|block| block["is_error"] == true),
        ..ToolResult::default()
    };
    message(Role::Tool, vec![Block::ToolResult(result)])
}
