//! MCP content as conversation blocks. What no model can take becomes a note that says so.

use base64::{Engine, prelude::BASE64_STANDARD};
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use snaffle_core::{Block, Document, Image, ToolReply, text_block};

pub(crate) fn reply(result: CallToolResult) -> ToolReply {
    let mut content: Vec<_> = result.content.into_iter().map(block).collect();
    let value = result.structured_content.filter(|value| !value.is_null());
    if !content.iter().any(|block| matches!(block, Block::Text(_))) {
        content.extend(value.iter().map(|value| text_block(value.to_string())));
    }
    ToolReply { content, value, is_error: result.is_error == Some(true), full_output_path: None }
}

pub(crate) fn block(content: ContentBlock) -> Block {
    match content {
        ContentBlock::Text(text) => text_block(text.text),
        ContentBlock::Image(image) => binary(&image.mime_type, image.data, "An image"),
        ContentBlock::Audio(audio) => binary(&audio.mime_type, audio.data, "Audio"),
        ContentBlock::Resource(embedded) => resource(embedded.resource),
        ContentBlock::ResourceLink(link) => {
            let about = link.description.map(|text| format!(": {text}")).unwrap_or_default();
            text_block(format!("[Resource {} at {}{about}]", link.name, link.uri))
        }
        _ => text_block("[Content of an unknown kind was left out.]"),
    }
}

pub(crate) fn resource(contents: ResourceContents) -> Block {
    match contents {
        ResourceContents::TextResourceContents { text, .. } => text_block(text),
        ResourceContents::BlobResourceContents { uri, mime_type, blob, .. } => {
            binary(mime_type.as_deref().unwrap_or("application/octet-stream"), blob, &format!("The resource {uri}"))
        }
        _ => text_block("[A resource of an unknown kind was left out.]"),
    }
}

fn binary(mime_type: &str, data: String, what: &str) -> Block {
    let media_type = mime_type.split(';').next().unwrap_or_default().trim().to_lowercase();
    match media_type.as_str() {
        "image/png" | "image/jpeg" | "image/gif" | "image/webp" => Block::Image(Image { media_type, data }),
        "image/jpg" => Block::Image(Image { media_type: "image/jpeg".into(), data }),
        "application/pdf" => Block::Document(Document { media_type, data, name: None }),
        kind if (kind.starts_with("text/") || kind.ends_with("json") || kind.ends_with("xml"))
            && let Ok(bytes) = BASE64_STANDARD.decode(&data) =>
        {
            text_block(String::from_utf8_lossy(&bytes))
        }
        kind => text_block(format!("[{what} of type {kind} was left out: it cannot be shown.]")),
    }
}
