//! One reply on its way to the host: Anthropic's stream events, and an `assistant` message for each block.
//!
//! Anthropic's own events pass through as they came. Any other wire's deltas are made into such events first.

use serde_json::{Value, json};
use snaffle_core::{Block, Delta, ModelInfo, Reply, Usage};

use super::{
    blocks::{opaque_of, shown, stop_reason},
    ledger::usage_json,
};
use crate::{
    json::{Loose, uuid},
    session::lane::Lane,
};

pub(super) struct Stream<'a> {
    lane: &'a Lane,
    info: &'a ModelInfo,
    /// The `message` of `message_start`. Null until then.
    head: Value,
    passes_through: bool,
    open: Option<Open>,
    done: Vec<Done>,
}

/// The block that is arriving.
struct Open {
    /// Its place in the finished reply.
    at: usize,
    block: Value,
    text: String,
}

/// A block that the host has.
struct Done {
    at: usize,
    uuid: String,
    block: Value,
}

impl<'a> Stream<'a> {
    pub fn new(lane: &'a Lane, info: &'a ModelInfo) -> Self {
        Self { lane, info, head: Value::Null, passes_through: false, open: None, done: Vec::new() }
    }

    pub fn take(&mut self, delta: Delta<'_>) {
        match delta {
            Delta::AnthropicEvent(data) => {
                self.passes_through = true;
                self.event(serde_json::from_slice(data).unwrap_or_default(), self.done.len());
            }
            _ if self.passes_through => {}
            Delta::Text { block, text } => self.add(block, json!({"type": "text"}), text),
            Delta::Reasoning { block, text } => self.add(block, json!({"type": "thinking"}), text),
            // Calls can arrive interleaved, so they are shown when the reply is whole.
            Delta::ToolInput { .. } => {}
        }
    }

    /// Shows what has not been shown, writes the reply to the transcript, and gives its calls the ids that the host saw.
    pub fn finish(mut self, reply: &mut Reply) {
        self.begin();
        self.close();
        for (at, block) in reply.content.iter().enumerate() {
            // Such a block only carries the provider's own data.
            let is_hidden = matches!(block, Block::Reasoning(reasoning) if reasoning.text.is_empty())
                || matches!(block, Block::Text(said) if said.text.is_empty());
            if !is_hidden && self.done.iter().all(|done| done.at != at) {
                let block = shown(block);
                let text =
                    block["text"].given().or(block["thinking"].given()).unwrap_or_else(|| block["input"].to_string());
                self.add(at, block, &text);
                self.close();
            }
        }
        let ending = json!({"stop_reason": stop_reason(reply.finish), "stop_sequence": null});
        if !self.passes_through {
            self.event(json!({"type": "message_delta", "delta": ending, "usage": usage_json(&reply.usage)}), 0);
            self.event(json!({"type": "message_stop"}), 0);
        }
        let whole = self.head.clone().with(ending).with(json!({"usage": usage_json(&reply.usage)}));
        for (at, block) in reply.content.iter_mut().enumerate() {
            let done = self.done.iter().find(|done| done.at == at);
            if let (Block::ToolCall(call), Some(done)) = (&mut *block, done) {
                call.id = done.block["id"].text().to_owned();
                self.lane.adopt_call(call);
            }
            let mut content = shown(block);
            if let Some(done) = done.filter(|done| done.block["type"] == "tool_use") {
                content = content.with(json!({"name": done.block["name"]}));
            }
            let origin = json!({"provider": self.info.provider, "model": self.info.id});
            let opaque = opaque_of(block).and_then(|opaque| opaque.clone()).filter(|_| !self.passes_through);
            self.lane.transcript.link(json!({
                "type": "assistant",
                "uuid": done.map_or_else(uuid, |done| done.uuid.clone()),
                "message": whole.clone().with(json!({"content": [content]})),
                "snaffle": origin.with(opaque.map(|opaque| json!({"opaque": opaque})).unwrap_or_default()),
            }));
        }
    }

    fn begin(&mut self) {
        if self.head.is_null() {
            let message = json!({
                "id": format!("msg_{}", uuid().replace('-', "")),
                "type": "message",
                "role": "assistant",
                "model": self.info.id,
                "content": [],
                "stop_reason": null,
                "stop_sequence": null,
                "usage": usage_json(&Usage::default()),
            });
            self.event(json!({"type": "message_start", "message": message}), 0);
        }
    }

    /// Makes the events for more of a block's text.
    fn add(&mut self, at: usize, block: Value, text: &str) {
        self.begin();
        let (empty, delta) = match block["type"].text() {
            "text" => (json!({"text": ""}), Some(json!({"type": "text_delta", "text": text}))),
            "thinking" => {
                (json!({"thinking": "", "signature": ""}), Some(json!({"type": "thinking_delta", "thinking": text})))
            }
            "tool_use" => (json!({"input": {}}), Some(json!({"type": "input_json_delta", "partial_json": text}))),
            _ => (Value::Null, None),
        };
        if self.open.as_ref().is_none_or(|open| open.at != at) {
            self.close();
            self.event(
                json!({"type": "content_block_start", "index": self.done.len(), "content_block": block.with(empty)}),
                at,
            );
        }
        if let Some(delta) = delta {
            self.event(json!({"type": "content_block_delta", "index": self.done.len(), "delta": delta}), at);
        }
    }

    fn close(&mut self) {
        if self.open.is_some() {
            self.event(json!({"type": "content_block_stop", "index": self.done.len()}), 0);
        }
    }

    /// `at` is the place of the block that the event starts, if it starts one.
    fn event(&mut self, mut event: Value, at: usize) {
        match event["type"].text() {
            "message_start" if event["message"].is_object() => self.head = event["message"].clone(),
            "content_block_start" if event["content_block"].is_object() => {
                self.begin();
                let block = &mut event["content_block"];
                if block["type"] == "tool_use" {
                    block["id"] = self.lane.unique_id(block["id"].text()).into();
                }
                let text = block["text"].given().or(block["thinking"].given()).unwrap_or_default();
                self.open = Some(Open { at, block: block.clone(), text });
            }
            "content_block_delta" => {
                let (Some(open), delta) = (&mut self.open, &event["delta"]) else { return };
                open.text.extend(["text", "thinking", "partial_json"].map(|key| delta[key].text()));
                if delta["signature"].is_string() {
                    open.block["signature"] = delta["signature"].clone();
                }
            }
            "content_block_stop" => self.open.take().into_iter().for_each(|open| self.complete(open)),
            "message_delta" | "message_stop" => {}
            _ => return,
        }
        let lane = self.lane;
        if lane.door.launch.partial_messages && lane.agent.is_none() {
            lane.show(json!({"type": "stream_event", "event": event}));
        }
    }

    fn complete(&mut self, Open { at, mut block, text }: Open) {
        match block["type"].text() {
            "text" if text.is_empty() => return,
            "text" => block["text"] = text.into(),
            "thinking" => (block["signature"], block["thinking"]) = (block["signature"].text().into(), text.into()),
            _ if text.is_empty() => {}
            _ => block["input"] = json!({}).with(serde_json::from_str(&text).unwrap_or_default()),
        }
        if block["name"] == "Edit" && block["input"].get("replace_all").is_none() {
            block["input"] = block["input"].take().with(json!({"replace_all": false}));
        }
        let uuid = uuid();
        self.lane.show_block(&uuid, self.head.clone().with(json!({"content": [block]})));
        self.done.push(Done { at, uuid, block });
    }
}
