//! Amazon Bedrock's ConverseStream.

use serde::Deserialize;
use serde_json::{Value, json};
use snaffle_core::{Finish, ModelRequest, Result, Role, Usage};

use super::{
    Body, Decoder, Format, Str, Target, anthropic, count_of,
    draft::{Draft, Kind, Numbering},
    history::{History, Layout, MediaCount, Side},
    items_of, pick,
    portable::{Part, Said, Turn},
    str_of,
};
use crate::failure;

const CACHE_POINT: &str = r#",{"cachePoint":{"type":"default"}}"#;
/// The most in one message.
const MAX_IMAGES: usize = 20;
const MAX_DOCUMENTS: usize = 5;

pub(super) struct Bedrock;

impl Format for Bedrock {
    fn encode(&self, target: &Target, turn: Turn, history: &mut History) {
        match turn {
            Turn::User(parts) => {
                let blocks = blocks(&parts, &mut history.media);
                history.push(Side::User, blocks);
            }
            Turn::Reply(said) => {
                let mut blocks: Vec<Value> = said.iter().filter_map(model_block).collect();
                while blocks.pop_if(|block| block.get("reasoningContent").is_some()).is_some() {}
                history.push(Side::Assistant, blocks);
            }
            Turn::Result(mut outcome) => {
                // Only Claude and Nova take a status, and images inside a result.
                let is_rich = target.is_claude || is_nova(target);
                let has_pdf = outcome.parts.iter().any(|part| matches!(part, Part::Pdf { .. }));
                let mut media = Vec::new();
                if has_pdf || !is_rich {
                    let (text, rest) = outcome.split();
                    (outcome.parts, media) = (vec![Part::Text(text.into())], rest);
                }
                let mut result =
                    json!({"toolUseId": outcome.id, "content": blocks(&outcome.parts, &mut history.media)});
                if is_rich && outcome.is_error {
                    result["status"] = "error".into();
                }
                history.push(Side::Result, [json!({"toolResult": result})]);
                let media = blocks(&media, &mut history.media);
                history.push(Side::Aside, media);
            }
        }
    }

    /// With no tools on offer, the first call brings a stand-in tool into the prefix.
    fn bound_from(&self, request: &ModelRequest) -> usize {
        let first_result = || request.messages.iter().position(|message| message.role == Role::Tool);
        request.tools.is_empty().then(first_result).flatten().unwrap_or(0).max(request.bound_from)
    }

    fn tool(&self, name: &str, description: &str, schema: Value) -> Value {
        json!({"toolSpec": {"name": name, "description": description, "inputSchema": {"json": schema}}})
    }

    fn body(&self, target: &Target, request: &ModelRequest, history: &History) -> Vec<u8> {
        let mut body = Body::new(request, history);
        let claude_limit = target.is_claude.then(|| anthropic::max_tokens(target, request));
        if let Some(limit) = claude_limit.or(target.max_tokens(request)) {
            body.field("inferenceConfig", json!({"maxTokens": limit}));
        }
        if let Some(fields @ Value::Object(_)) = claude_limit.map(|limit| anthropic::thinking(target, request, limit)) {
            body.field("additionalModelRequestFields", fields);
        }
        if !history.tools.is_empty() {
            body.raw("toolConfig", &[r#"{"tools":["#, &history.tools, "]}"]);
        } else if history.has_calls {
            // A history with calls is refused unless some tool is defined.
            let schema = json!({"type": "object", "properties": {}});
            let tool = self.tool("no_tool", "No tool is available now. Never call this one.", schema);
            body.field("toolConfig", json!({"tools": [tool]}));
        }
        let caches = target.is_claude && !target.info.id.contains("claude-3");
        if !request.system.trim().is_empty() {
            let mark = if caches || is_nova(target) { CACHE_POINT } else { "" };
            body.raw("system", &["[", &json!({"text": request.system}).to_string(), mark, "]"]);
        }
        let brackets = [r#"{"role":"user","content":["#, r#"{"role":"assistant","content":["#, "]}"];
        let out = body.key("messages");
        out.push(b'[');
        history.write(&Layout { brackets, alternates: true, mark: caches.then_some((CACHE_POINT, 0)) }, out);
        out.push(b']');
        body.end()
    }

    fn decoder(&self, _: &Target) -> Box<dyn Decoder> {
        Box::<Stream>::default()
    }
}

fn is_nova(target: &Target) -> bool {
    target.info.id.contains("amazon.nova")
}

fn blocks(parts: &[Part], count: &mut MediaCount) -> Vec<Value> {
    let mut blocks = Vec::new();
    for part in parts {
        match part {
            Part::Text(text) => blocks.push(json!({"text": text})),
            Part::Image { media_type, data } if count.images < MAX_IMAGES => {
                count.images += 1;
                let format = media_type.trim_start_matches("image/");
                blocks.push(json!({"image": {"format": format, "source": {"bytes": data}}}));
            }
            // A document needs text beside it, and a plain name that no other has.
            Part::Pdf { name, data } if count.documents < MAX_DOCUMENTS => {
                count.documents += 1;
                count.all_documents += 1;
                let label = format!("Document {}", count.all_documents);
                blocks.push(json!({"document": {"format": "pdf", "name": label, "source": {"bytes": data}}}));
                blocks.push(json!({"text": format!("({label} is {name})")}));
            }
            _ => blocks.push(json!({"text": "[An attachment was left out: this model takes no more at once.]"})),
        }
    }
    blocks
}

fn model_block(said: &Said) -> Option<Value> {
    match said {
        Said::Text { text, .. } => (!text.trim().is_empty()).then(|| json!({"text": text})),
        // Models that do not sign their reasoning do not take it back.
        Said::Reasoning { text, opaque } => Some(match opaque.as_ref()?.get("signature") {
            Some(signature) => json!({"reasoningContent": {"reasoningText": {"text": text, "signature": signature}}}),
            None => json!({"reasoningContent": pick(opaque.as_ref()?, &["redactedContent"])?}),
        }),
        Said::Call { id, name, input, .. } => Some(json!({"toolUse": {"toolUseId": id, "name": name, "input": input}})),
        // The use of a server-side tool is kept for the record. No request offers that tool, so it does not go back.
        Said::Opaque(_) => None,
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BlockDelta<'a> {
    #[serde(default)]
    content_block_index: u64,
    #[serde(borrow)]
    delta: Option<Change<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Change<'a> {
    #[serde(borrow)]
    text: Option<Str<'a>>,
    #[serde(borrow)]
    tool_use: Option<Piece<'a>>,
    #[serde(borrow)]
    reasoning_content: Option<Piece<'a>>,
    tool_result: Option<Vec<Value>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Piece<'a> {
    #[serde(borrow, alias = "input")]
    text: Option<Str<'a>>,
    signature: Option<Box<str>>,
    redacted_content: Option<Box<str>>,
}

#[derive(Default)]
struct Stream {
    blocks: Numbering,
    /// Usage follows the stop reason, and the reply is whole only with both.
    stop: Option<Finish>,
}

impl Decoder for Stream {
    fn event(&mut self, name: &str, data: &[u8], draft: &mut Draft) -> Result<()> {
        let value = || serde_json::from_slice::<Value>(data).map_err(failure::malformed);
        match name {
            "contentBlockDelta" => {
                let event: BlockDelta = serde_json::from_slice(data).map_err(failure::malformed)?;
                if let Some(change) = event.delta {
                    self.change(event.content_block_index, change, draft);
                }
            }
            "contentBlockStart" => {
                let event = value()?;
                if let Some(at) = start(&event["start"], draft) {
                    self.blocks.set(count_of(&event["contentBlockIndex"]), at);
                }
            }
            "messageStop" => self.stop = Some(finish(str_of(&value()?["stopReason"]))?),
            "metadata" => {
                draft.usage = usage(&value()?["usage"]);
                (draft.finish, draft.done) = (self.stop, self.stop.is_some());
            }
            _ if name.ends_with("Exception") => return Err(failure::from_event(Some(name), &value()?)),
            _ => {}
        }
        Ok(())
    }

    fn whole(&mut self, body: &Value, draft: &mut Draft) -> Result<()> {
        for block in items_of(&body["output"]["message"]["content"]) {
            if let Some(text) = block["text"].as_str() {
                draft.append(Kind::Text, text);
            } else if let Some(reasoning) = block.get("reasoningContent") {
                let reasoning = reasoning.get("reasoningText").unwrap_or(reasoning);
                let at = draft.open(Kind::Reasoning, pick(reasoning, &["signature", "redactedContent"]));
                draft.push(at, str_of(&reasoning["text"]));
            } else if let Some(at) = start(block, draft) {
                draft.push(at, &block["toolUse"]["input"].to_string());
            }
        }
        draft.usage = usage(&body["usage"]);
        draft.finish = body["stopReason"].as_str().map(finish).transpose()?;
        Ok(())
    }

    fn end(&mut self, draft: &mut Draft) {
        for slot in draft.slots.iter_mut().filter(|slot| slot.kind == Kind::Opaque) {
            if let Some(Value::Object(call)) = slot.opaque.as_mut().and_then(|block| block.get_mut("toolUse")) {
                call.insert("input".into(), serde_json::from_str(&slot.text).unwrap_or_else(|_| json!({})));
            }
        }
    }
}

/// Text and reasoning have no start.
fn start(block: &Value, draft: &mut Draft) -> Option<usize> {
    match block.get("toolUse") {
        Some(call) if call["type"] != "server_tool_use" => {
            Some(draft.open_call(str_of(&call["toolUseId"]), str_of(&call["name"])))
        }
        _ => pick(block, &["toolUse", "toolResult"]).map(|block| draft.open(Kind::Opaque, Some(block))),
    }
}

impl Stream {
    fn change(&mut self, index: u64, change: Change, draft: &mut Draft) {
        if let Some(text) = change.text.filter(|text| !text.is_empty()) {
            let at = self.blocks.get_or_open(index, Kind::Text, draft);
            draft.push(at, &text);
        } else if let Some(piece) = change.reasoning_content {
            if let Some(data) = piece.redacted_content {
                // Each is base64 on its own, so two cannot be joined.
                draft.open(Kind::Reasoning, Some(json!({"redactedContent": data})));
                return;
            }
            let at = self.blocks.get_or_open(index, Kind::Reasoning, draft);
            draft.push(at, &piece.text.unwrap_or_default());
            if let Some(signature) = piece.signature.filter(|signature| !signature.is_empty()) {
                let opaque = &mut draft.slots[at].opaque;
                let so_far = opaque.as_ref().map_or("", |opaque| str_of(&opaque["signature"]));
                *opaque = Some(json!({"signature": format!("{so_far}{signature}")}));
            }
        } else if let Some(at) = self.blocks.get(index) {
            draft.push(at, &change.tool_use.and_then(|piece| piece.text).unwrap_or_default());
            let result = draft.slots[at].opaque.as_mut().and_then(|block| block.get_mut("toolResult"));
            if let (Some(Value::Object(result)), Some(more)) = (result, change.tool_result)
                && let Value::Array(content) = result.entry("content").or_insert_with(|| json!([]))
            {
                content.extend(more);
            }
        }
    }
}

fn usage(usage: &Value) -> Usage {
    Usage {
        input_tokens: count_of(&usage["inputTokens"]),
        output_tokens: count_of(&usage["outputTokens"]),
        cache_read_tokens: count_of(&usage["cacheReadInputTokens"]),
        cache_write_tokens: count_of(&usage["cacheWriteInputTokens"]),
        cost_usd: None,
    }
}

fn finish(reason: &str) -> Result<Finish> {
    Ok(match reason {
        "max_tokens" => Finish::MaxTokens,
        "guardrail_intervened" | "content_filtered" | "refusal" => Finish::Refusal,
        "malformed_model_output" | "malformed_tool_use" | "model_context_window_exceeded" => {
            return Err(failure::abandoned(reason));
        }
        _ => Finish::EndTurn,
    })
}
