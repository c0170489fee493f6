//! The scripted model, for users' own tests.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::json;
use snaffle_core::{
    Block, Delta, DeltaSink, Error, Finish, Message, Model, ModelInfo, ModelRequest, Options, Price, ProviderErrorKind,
    Reasoning, Reply, Result, Role, Script, ScriptExpectation, ScriptReply, ToolCall, new_id, seconds, text_block,
};

use crate::catalogue;

/// Every script that the process has seen, each with its place.
#[derive(Default)]
pub(crate) struct Scripts(Mutex<Vec<Arc<Cursor>>>);

struct Cursor {
    replies: Script,
    next: AtomicUsize,
}

impl Scripts {
    pub fn model(&self, script: &Script, options: &Options) -> Scripted {
        let mut cursors = self.0.lock();
        let cursor = cursors.iter().find(|cursor| cursor.replies == *script).cloned().unwrap_or_else(|| {
            let cursor = Arc::new(Cursor { replies: script.clone(), next: AtomicUsize::new(0) });
            cursors.push(cursor.clone());
            cursor
        });
        let mut info = catalogue::describe("script", "script", options);
        info.price.get_or_insert_with(Price::default);
        Scripted { info, cursor }
    }
}

pub(crate) struct Scripted {
    info: ModelInfo,
    cursor: Arc<Cursor>,
}

#[async_trait]
impl Model for Scripted {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    async fn reply(&self, request: ModelRequest<'_>, sink: DeltaSink<'_>) -> Result<Reply> {
        let number = self.cursor.next.fetch_add(1, Ordering::Relaxed) + 1;
        let Some(step) = self.cursor.replies.get(number - 1) else {
            return Err(mismatch(format!(
                "the script is used up: it has {} replies, and this is request {number}. Add a reply to {}",
                self.cursor.replies.len(),
                excerpt(&transcript(since_last_reply(request.messages)))
            )));
        };
        if let Some(problem) = step.expect.as_ref().and_then(|expect| unmet(expect, &request)) {
            return Err(mismatch(format!("reply {number} of the script expected {problem}")));
        }
        if let Some(delay) = step.delay {
            tokio::time::sleep(seconds(delay)).await;
        }
        if let Some(kind) = step.error {
            return Err(Error::provider(kind, step.text.as_deref().unwrap_or("the script asked for this failure")));
        }
        let content = content(step);
        stream(&content, sink);
        let mut usage = step.usage.clone().unwrap_or_default();
        usage.cost_usd = usage.cost_usd.or_else(|| catalogue::cost(&self.info, &usage, 0)).or(Some(0.0));
        let finish = step.finish.unwrap_or(if step.tool_calls.is_empty() { Finish::EndTurn } else { Finish::ToolUse });
        Ok(Reply { content, finish, usage })
    }
}

fn content(step: &ScriptReply) -> Vec<Block> {
    let reasoning = step.reasoning.clone().map(|text| Block::Reasoning(Reasoning { text, opaque: None }));
    let calls = step.tool_calls.iter().map(|call| {
        let (input, raw_input) = match &call.input {
            Some(input) if input.is_object() => (input.clone(), None),
            Some(input) if !input.is_null() => (json!({}), Some(input.as_str().map_or(input.to_string(), Into::into))),
            _ => (json!({}), None),
        };
        let id = call.id.clone().unwrap_or_else(new_call_id);
        Block::ToolCall(ToolCall { id, name: call.name.clone(), input, raw_input, opaque: None })
    });
    reasoning.into_iter().chain(step.text.as_deref().map(text_block)).chain(calls).collect()
}

/// What the request lacks, to follow the word "expected".
fn unmet(expect: &ScriptExpectation, request: &ModelRequest) -> Option<String> {
    let latest = transcript(since_last_reply(request.messages));
    if let Some(text) = expect.contains.iter().find(|text| !latest.contains(*text)) {
        return Some(format!("the new messages to contain {text:?}, but they are {}", excerpt(&latest)));
    }
    if let Some(text) = expect.system_contains.iter().find(|text| !request.system.contains(*text)) {
        return Some(format!("the system prompt to contain {text:?}, but it is {}", excerpt(request.system)));
    }
    if !expect.excludes.is_empty() {
        let tools = request.tools.iter().map(|it| format!("{} {} {}\n", it.name, it.description, it.input_schema));
        let (tools, messages) = (tools.collect::<String>(), transcript(request.messages));
        for (place, sent) in [("system prompt", request.system), ("tool list", &tools), ("conversation", &messages)] {
            if let Some(text) = expect.excludes.iter().find(|text| sent.contains(*text)) {
                return Some(format!("the request not to contain {text:?}, but the {place} does"));
            }
        }
    }
    let mut wanted: Vec<&str> = expect.tools.as_ref()?.iter().map(String::as_str).collect();
    wanted.sort_unstable();
    let offered = tool_names(request);
    (wanted != offered).then(|| format!("the tools {wanted:?}, but the model was offered {offered:?}"))
}

/// An id that every wire accepts.
pub(crate) fn new_call_id() -> String {
    format!("call_{}", new_id().replace('-', ""))
}

/// An error that neither a retry nor another model would mend.
pub(crate) fn mismatch(message: String) -> Error {
    Error::provider(ProviderErrorKind::InvalidRequest, message)
}

/// The names of the tools on offer, sorted.
pub(crate) fn tool_names<'a>(request: &ModelRequest<'a>) -> Vec<&'a str> {
    let mut names: Vec<&str> = request.tools.iter().map(|tool| tool.name.as_str()).collect();
    names.sort_unstable();
    names
}

pub(crate) fn since_last_reply(messages: &[Arc<Message>]) -> &[Arc<Message>] {
    &messages[messages.iter().rposition(|message| message.role == Role::Assistant).map_or(0, |last| last + 1)..]
}

/// All that a model could read in these messages, a block a line.
pub(crate) fn transcript(messages: &[Arc<Message>]) -> String {
    fn add<'a>(blocks: &'a [Block], lines: &mut Vec<std::borrow::Cow<'a, str>>) {
        for block in blocks {
            match block {
                Block::Text(block) => lines.push(block.text.as_str().into()),
                Block::Reasoning(block) => lines.push(block.text.as_str().into()),
                Block::ToolCall(call) => lines.push(format!("{} {}", call.name, call.input).into()),
                Block::ToolResult(result) => add(&result.content, lines),
                Block::Image(_) => lines.push("[image]".into()),
                Block::Document(_) => lines.push("[document]".into()),
                Block::File(_) | Block::Opaque(_) => {}
            }
        }
    }
    let mut lines = Vec::new();
    messages.iter().for_each(|message| add(&message.content, &mut lines));
    lines.join("\n")
}

/// The start of a text, quoted.
pub(crate) fn excerpt(text: &str) -> String {
    let end = text.floor_char_boundary(400);
    format!("{:?}{}", &text[..end], if end < text.len() { "..." } else { "" })
}

/// Passes finished blocks to the sink a word at a time, as a model would.
pub(crate) fn stream(content: &[Block], sink: DeltaSink<'_>) {
    for (block, content) in content.iter().enumerate() {
        match content {
            Block::Text(it) => it.text.split_inclusive(' ').for_each(|text| sink(Delta::Text { block, text })),
            Block::Reasoning(it) => {
                it.text.split_inclusive(' ').for_each(|text| sink(Delta::Reasoning { block, text }));
            }
            Block::ToolCall(call) => {
                let text = call.raw_input.clone().unwrap_or_else(|| call.input.to_string());
                sink(Delta::ToolInput { block, call_id: &call.id, name: &call.name, text: &text });
            }
            _ => {}
        }
    }
}
