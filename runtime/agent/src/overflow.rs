//! Keeps what tools and models produce within limits. A result that is too long is cut, with the whole saved in a file.

use std::{
    fs::{DirBuilder, OpenOptions},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::Value;
use snaffle_core::{Block, MAX_TOOL_TEXT, ToolReply, new_id, text_block};

use crate::Session;

/// Room for the line that says what was cut.
const NOTE_ROOM: usize = 1_000;
/// The deepest JSON in a call's arguments or value. With what is wrapped around it, it can still be stored and sent.
const MAX_DEPTH: usize = 100;

/// Makes arguments that are nested too deep count as malformed, so that their reply can be stored.
pub(crate) fn flatten_deep_calls(content: &mut [Block]) {
    for block in content {
        if let Block::ToolCall(call) = block
            && is_deeper(&call.input, MAX_DEPTH)
        {
            call.raw_input = Some(std::mem::replace(&mut call.input, serde_json::json!({})).to_string());
        }
    }
}

fn is_deeper(value: &Value, levels: usize) -> bool {
    match value {
        Value::Array(items) => levels == 0 || items.iter().any(|item| is_deeper(item, levels - 1)),
        Value::Object(fields) => levels == 0 || fields.values().any(|field| is_deeper(field, levels - 1)),
        _ => false,
    }
}

pub(crate) async fn fit(mut reply: ToolReply, session: &Arc<Session>) -> ToolReply {
    if reply.value.as_ref().is_some_and(|value| is_deeper(value, MAX_DEPTH)) {
        return ToolReply::error(format!("The tool ran, but its value is nested more than {MAX_DEPTH} levels deep."));
    }
    let texts = reply.content.iter().filter_map(|block| match block {
        Block::Text(block) => Some(block.text.as_str()),
        _ => None,
    });
    if texts.clone().map(str::len).sum::<usize>() <= MAX_TOOL_TEXT {
        return reply;
    }
    let whole = texts.collect::<Vec<_>>().join("\n");
    let half = (MAX_TOOL_TEXT - NOTE_ROOM) / 2;
    let head = whole[..whole.floor_char_boundary(half)].to_owned();
    let tail = whole[whole.ceil_char_boundary(whole.len() - half)..].to_owned();
    let cut = whole.len() - head.len() - tail.len();
    let dir = session.output_dir();
    let saved = tokio::task::spawn_blocking(move || save(&dir, &whole)).await.unwrap_or_else(|error| Err(error.into()));
    let rest = match &saved {
        Ok(path) => format!("The whole output is in {}", path.display()),
        Err(error) => format!("The whole output could not be saved: {error}"),
    };
    reply.content.retain(|block| !matches!(block, Block::Text(_)));
    reply.content.insert(0, text_block(format!("{head}\n[{cut} bytes cut. {rest}]\n{tail}")));
    reply.full_output_path = saved.ok();
    reply
}

fn save(dir: &Path, text: &str) -> io::Result<PathBuf> {
    DirBuilder::new().recursive(true).mode(0o700).create(dir)?;
    let path = dir.join(format!("{}.txt", new_id()));
    OpenOptions::new().write(true).create_new(true).mode(0o600).open(&path)?.write_all(text.as_bytes())?;
    Ok(path)
}
