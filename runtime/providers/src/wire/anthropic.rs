//! Anthropic Messages, also as Vertex AI serves it.

use std::sync::atomic::Ordering::Relaxed;

use serde::Deserialize;
use serde_json::{Value, json};
use snaffle_core::{Effort, Finish, JoinedTurns, ModelRequest, Result};

use super::{
    Body, Decoder, Format, Str, Target, count_of,
    draft::{Draft, Kind, Numbering},
    history::{History, Layout, Side},
    items_of, parse_event, pick,
    portable::{Part, Said, Turn},
    str_of,
    target::{USUAL_EFFORTS, budget_of},
};
use crate::{failure, route::Dialect};

pub(super) const CACHE_MARK: &str = r#","cache_control":{"type":"ephemeral"}"#;
const MIN_BUDGET: u64 = 1024;
const LAYOUT: Layout = Layout {
    brackets: [r#"{"role":"user","content":["#, r#"{"role":"assistant","content":["#, "]}"],
    alternates: false,
    mark: Some((CACHE_MARK, 1)),
};

pub(super) struct Anthropic;

impl Format for Anthropic {
    fn encode(&self, _: &Target, turn: Turn, history: &mut History) {
        match turn {
            Turn::User(parts) => history.push(Side::User, parts.iter().map(part)),
            Turn::Reply(said) => {
                let mut blocks: Vec<Value> = said.iter().filter_map(block).collect();
                while blocks.pop_if(|block| str_of(&block["type"]).ends_with("thinking")).is_some() {}
                history.push(Side::Assistant, blocks);
            }
            Turn::Result(outcome) => {
                let mut result = json!({"type": "tool_result", "tool_use_id": outcome.id});
                result["content"] = match outcome.parts.as_slice() {
                    [Part::Text(text)] => json!(text),
                    parts => parts.iter().map(part).collect(),
                };
                if outcome.is_error {
                    result["is_error"] = true.into();
                }
                history.push(Side::Result, [result]);
            }
        }
    }

    fn tool(&self, name: &str, description: &str, schema: Value) -> Value {
        json!({"name": name, "description": description, "input_schema": schema})
    }

    fn body(&self, target: &Target, request: &ModelRequest, history: &History) -> Vec<u8> {
        let mut body = Body::new(request, history);
        match target.dialect {
            Dialect::Vertex => body.field("anthropic_version", "vertex-2023-10-16"),
            _ => body.field("model", &target.info.id),
        }
        let max_tokens = max_tokens(target, request);
        body.field("max_tokens", max_tokens);
        body.field("stream", true);
        body.extend(&thinking(target, request, max_tokens));
        // Tools come first in the cached prefix, so a mark on the system prompt covers them.
        let has_system = !request.system.trim().is_empty();
        if let Some(tools) = history.tools.strip_suffix('}') {
            body.raw("tools", &["[", tools, if has_system { "" } else { CACHE_MARK }, "}]"]);
        }
        if has_system {
            body.raw("system", &[r#"[{"type":"text","text":"#, &json!(request.system).to_string(), CACHE_MARK, "}]"]);
        }
        let out = body.key("messages");
        out.push(b'[');
        let alternates = request.scratch.get::<JoinedTurns>().0.load(Relaxed);
        history.write(&Layout { alternates, ..LAYOUT }, out);
        out.push(b']');
        body.end()
    }

    fn decoder(&self, _: &Target) -> Box<dyn Decoder> {
        Box::<Stream>::default()
    }
}

/// The field is required, so an unknown model gets a guess.
pub(super) fn max_tokens(target: &Target, request: &ModelRequest) -> u64 {
    target.max_tokens(request).unwrap_or(if target.is_claude { 32_000 } else { 8192 })
}

/// The fields that set reasoning. Bedrock takes the same ones for Claude.
pub(super) fn thinking(target: &Target, request: &ModelRequest, max_tokens: u64) -> Value {
    let adaptive = json!({"type": "adaptive", "display": "summarized"});
    let always_on = target.can("thinking_always_on");
    let Some(wanted) = target.wanted_effort(request) else {
        // Such a model puts its remarks between calls in thinking blocks, which are empty unless asked for.
        return if always_on == Some(true) { json!({"thinking": adaptive}) } else { Value::Null };
    };
    // A Claude that the catalogue lacks is taken to be newer than those it has, unless its id says otherwise.
    let is_unknown = target.can("reasoning").is_none();
    let is_old = ["claude-3", "-4-0", "-4-1", "-4-5", "-4-2025", "-4@"].iter().any(|it| target.info.id.contains(it));
    if !target.can("adaptive_thinking").unwrap_or(is_unknown && target.is_claude && !is_old) {
        let budget = request.reasoning_budget.unwrap_or(budget_of(wanted).min(max_tokens / 4 * 3));
        if wanted == Effort::None || max_tokens <= MIN_BUDGET {
            return Value::Null;
        }
        return json!({"thinking": {"type": "enabled", "budget_tokens": budget.clamp(MIN_BUDGET, max_tokens - 1)}});
    }
    if wanted == Effort::None && !always_on.unwrap_or(is_unknown) {
        return json!({"thinking": {"type": "disabled"}});
    }
    let effort = match wanted {
        Effort::None | Effort::Minimal => Effort::Low,
        wanted => target.nearest_effort(wanted, USUAL_EFFORTS),
    };
    json!({"thinking": adaptive, "output_config": {"effort": effort}})
}

fn part(part: &Part) -> Value {
    let source = |media_type: &str, data: &str| json!({"type": "base64", "media_type": media_type, "data": data});
    match part {
        Part::Text(text) => json!({"type": "text", "text": text}),
        Part::Image { media_type, data } => json!({"type": "image", "source": source(media_type, data)}),
        Part::Pdf { name, data } => {
            json!({"type": "document", "source": source("application/pdf", data), "title": name})
        }
    }
}

fn block(said: &Said) -> Option<Value> {
    match said {
        Said::Text { text, .. } => (!text.trim().is_empty()).then(|| json!({"type": "text", "text": text})),
        Said::Reasoning { text, opaque } => match (opaque.as_ref()?.get("signature"), opaque.as_ref()?.get("data")) {
            (Some(signature), _) => Some(json!({"type": "thinking", "thinking": text, "signature": signature})),
            (_, data) => Some(json!({"type": "redacted_thinking", "data": data?})),
        },
        Said::Call { id, name, input, .. } => Some(json!({"type": "tool_use", "id": id, "name": name, "input": input})),
        Said::Opaque(block) => Some((*block).clone()),
    }
}

#[derive(Deserialize)]
struct Event<'a> {
    #[serde(rename = "type", borrow, default)]
    kind: Str<'a>,
    #[serde(default)]
    index: u64,
    #[serde(borrow)]
    delta: Option<Change<'a>>,
    #[serde(alias = "content_block")]
    message: Option<Box<Value>>,
    usage: Option<Box<Value>>,
    error: Option<Box<Value>>,
}

#[derive(Deserialize)]
struct Change<'a> {
    #[serde(borrow)]
    text: Option<Str<'a>>,
    #[serde(borrow)]
    thinking: Option<Str<'a>>,
    #[serde(borrow)]
    partial_json: Option<Str<'a>>,
    signature: Option<Box<str>>,
    /// Of a server's block, such as a compaction.
    content: Option<Box<Value>>,
    stop_reason: Option<Box<str>>,
}

#[derive(Default)]
struct Stream {
    blocks: Numbering,
    /// Calls whose input came with their start, as some compatible servers send it.
    whole_inputs: Vec<(usize, String)>,
    stop_reason: String,
}

impl Decoder for Stream {
    fn event(&mut self, _: &str, data: &[u8], draft: &mut Draft) -> Result<()> {
        const NEEDED: &[&str] = &["content_block_delta", "content_block_start", "message_delta", "error"];
        let Some(event) = parse_event::<Event>(data, NEEDED)? else { return Ok(()) };
        match (&*event.kind, event.delta, event.message) {
            ("content_block_delta", Some(change), _) => self.change(event.index, change, draft),
            ("content_block_start", _, Some(block)) => self.start(event.index, &block, draft),
            ("message_start", _, Some(message)) => usage(&message["usage"], draft),
            ("message_delta", change, _) => {
                if let Some(reason) = change.and_then(|change| change.stop_reason) {
                    self.stop_reason = reason.into();
                }
                usage(&event.usage.unwrap_or_default(), draft);
            }
            ("message_stop", ..) => (draft.finish, draft.done) = (Some(finish(&self.stop_reason)?), true),
            ("error" | "", _, message) => {
                return Err(failure::from_event(None, &event.error.or(message).unwrap_or_default()));
            }
            _ => {}
        }
        Ok(())
    }

    fn whole(&mut self, body: &Value, draft: &mut Draft) -> Result<()> {
        (0..).zip(items_of(&body["content"])).for_each(|(index, block)| self.start(index, block, draft));
        usage(&body["usage"], draft);
        draft.finish = body["stop_reason"].as_str().map(finish).transpose()?;
        Ok(())
    }

    fn end(&mut self, draft: &mut Draft) {
        for (at, input) in &self.whole_inputs {
            if draft.slots[*at].text.is_empty() {
                draft.push(*at, input);
            }
        }
        for slot in draft.slots.iter_mut().filter(|slot| slot.kind == Kind::Opaque) {
            if let (Some(Value::Object(block)), Ok(input)) = (&mut slot.opaque, serde_json::from_str(&slot.text)) {
                block.insert("input".into(), input);
            }
        }
    }
}

impl Stream {
    fn start(&mut self, index: u64, block: &Value, draft: &mut Draft) {
        let (at, text) = match str_of(&block["type"]) {
            "text" if str_of(&block["text"]).is_empty() => return, // It is opened by its first delta, if it has one.
            "text" => (draft.open(Kind::Text, None), str_of(&block["text"])),
            "thinking" => {
                let signature = pick(block, &["signature"]).filter(|_| block["signature"] != "");
                (draft.open(Kind::Reasoning, signature), str_of(&block["thinking"]))
            }
            "redacted_thinking" => (draft.open(Kind::Reasoning, pick(block, &["data"])), ""),
            "tool_use" => {
                let at = draft.open_call(str_of(&block["id"]), str_of(&block["name"]));
                if block["input"].as_object().is_some_and(|input| !input.is_empty()) {
                    self.whole_inputs.push((at, block["input"].to_string()));
                }
                (at, "")
            }
            _ => (draft.open(Kind::Opaque, Some(block.clone())), ""),
        };
        draft.push(self.blocks.set(index, at), text);
    }

    fn change(&mut self, index: u64, change: Change, draft: &mut Draft) {
        if let Some(text) = change.text {
            let at = self.blocks.get_or_open(index, Kind::Text, draft);
            draft.push(at, &text);
        } else if let Some(text) = change.thinking {
            let at = self.blocks.get_or_open(index, Kind::Reasoning, draft);
            draft.push(at, &text);
        } else if let Some(at) = self.blocks.get(index) {
            draft.push(at, &change.partial_json.unwrap_or_default());
            let opaque = &mut draft.slots[at].opaque;
            if let Some(signature) = change.signature.filter(|signature| !signature.is_empty()) {
                *opaque = Some(json!({"signature": signature}));
            } else if let (Some(content), Some(Value::Object(block))) = (change.content, opaque) {
                block.insert("content".into(), *content);
            }
        }
    }
}

/// Each number replaces the one before it, and one that is absent leaves it.
fn usage(usage: &Value, draft: &mut Draft) {
    for (name, count) in [
        ("input_tokens", &mut draft.usage.input_tokens),
        ("output_tokens", &mut draft.usage.output_tokens),
        ("cache_read_input_tokens", &mut draft.usage.cache_read_tokens),
        ("cache_creation_input_tokens", &mut draft.usage.cache_write_tokens),
    ] {
        *count = usage[name].as_u64().unwrap_or(*count);
    }
    draft.hour_writes = draft.hour_writes.max(count_of(&usage["cache_creation"]["ephemeral_1h_input_tokens"]));
}

fn finish(reason: &str) -> Result<Finish> {
    Ok(match reason {
        "max_tokens" => Finish::MaxTokens,
        "refusal" => Finish::Refusal,
        "pause_turn" => Finish::Pause,
        "model_context_window_exceeded" | "schema_enforcement_failed" => return Err(failure::abandoned(reason)),
        _ => Finish::EndTurn,
    })
}
