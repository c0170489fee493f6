//! Content blocks in Anthropic's form, and in ours.

use serde_json::{Value, json};
use snaffle_core::{
    Block, Document, Finish, Image, Message, Opaque, Reasoning, Result, Role, ToolCall, new_id, text_block,
};

use crate::{config::unsupported, json::Loose};

pub(crate) fn message(role: Role, content: Vec<Block>) -> Message {
    Message { id: new_id(), role, content, synthetic: None, provider: None, model: None, finish: None, usage: None }
}

/// A block as programs and transcripts have it.
pub(crate) fn shown(block: &Block) -> Value {
    let source = |media_type: &str, data: &str| json!({"type": "base64", "media_type": media_type, "data": data});
    match block {
        Block::Text(block) => json!({"type": "text", "text": block.text}),
        Block::Reasoning(Reasoning { text, opaque }) => match opaque.as_ref().unwrap_or(&Value::Null) {
            opaque if opaque["data"].is_string() && text.is_empty() => {
                json!({"type": "redacted_thinking", "data": opaque["data"]})
            }
            opaque => json!({"type": "thinking", "thinking": text, "signature": opaque["signature"].text()}),
        },
        Block::ToolCall(call) => json!({"type": "tool_use", "id": call.id, "name": call.name, "input": call.input}),
        Block::Image(image) => json!({"type": "image", "source": source(&image.media_type, &image.data)}),
        Block::Document(file) => json!({"type": "document", "source": source(&file.media_type, &file.data)}),
        Block::Opaque(block) if block.data["type"] == "refusal" => {
            json!({"type": "text", "text": block.data["refusal"]})
        }
        Block::Opaque(block) => block.data.clone(),
        Block::ToolResult(_) | Block::File(_) => json!({"type": "text", "text": ""}),
    }
}

/// The content of a prompt or a tool result: a string, or blocks.
pub(crate) fn said(content: &Value) -> Result<Vec<Block>> {
    content.given().map(|text| Ok(text_block(text))).into_iter().chain(content.items().iter().map(part)).collect()
}

/// One block of a prompt or a tool result. An image may also be in MCP's form.
pub(crate) fn part(block: &Value) -> Result<Block> {
    let source = &block["source"];
    let (media_type, data) = (source["media_type"].text().to_owned(), source["data"].text().to_owned());
    Ok(match (block["type"].text(), source["type"].text()) {
        ("text", _) => text_block(block["text"].text()),
        ("image", "base64") => Block::Image(Image { media_type, data }),
        ("image", "") => {
            Block::Image(Image { media_type: block["mimeType"].text().into(), data: block["data"].text().into() })
        }
        ("document", "base64") => Block::Document(Document { media_type, data, name: block["title"].given() }),
        ("document", "text") => text_block(data),
        (kind, "") => {
            return Err(unsupported(&format!("{kind:?} blocks in a prompt"), "Send text, images and documents"));
        }
        (kind, from) => {
            return Err(unsupported(&format!("{kind} blocks with a {from:?} source"), "Send the data as base64"));
        }
    })
}

/// One block of a reply.
pub(crate) fn replied(block: &Value) -> Block {
    let reasoning = |text: &str, key: &str| {
        Block::Reasoning(Reasoning { text: text.into(), opaque: block[key].given().map(|value| json!({key: value})) })
    };
    match block["type"].text() {
        "text" => text_block(block["text"].text()),
        "thinking" => reasoning(block["thinking"].text(), "signature"),
        "redacted_thinking" => reasoning("", "data"),
        "tool_use" => Block::ToolCall(ToolCall {
            id: block["id"].text().into(),
            name: block["name"].text().into(),
            input: json!({}).with(block["input"].clone()),
            ..ToolCall::default()
        }),
        _ => Block::Opaque(Opaque { data: block.clone() }),
    }
}

/// The provider's own data on a block, which must go back to it unchanged.
pub(crate) fn opaque_of(block: &mut Block) -> Option<&mut Option<Value>> {
    match block {
        Block::Text(block) => Some(&mut block.opaque),
        Block::Reasoning(block) => Some(&mut block.opaque),
        Block::ToolCall(call) => Some(&mut call.opaque),
        _ => None,
    }
}

pub(crate) fn stop_reason(finish: Finish) -> &'static str {
    match finish {
        Finish::EndTurn => "end_turn",
        Finish::ToolUse => "tool_use",
        Finish::MaxTokens => "max_tokens",
        Finish::Refusal => "refusal",
        Finish::Pause => "pause_turn",
    }
}
