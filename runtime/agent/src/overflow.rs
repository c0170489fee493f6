//! Keeps a tool's result to a size that a model can take, with the whole saved in a file.

use std::{
    fs::{DirBuilder, OpenOptions},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Path, PathBuf},
    sync::Arc,
};

use snaffle_core::{Block, MAX_TOOL_TEXT, ToolReply, new_id, text_block};

use crate::Session;

/// Room for the line that says what was cut.
const NOTE_ROOM: usize = 1_000;

pub(crate) async fn fit(mut reply: ToolReply, session: &Arc<Session>) -> ToolReply {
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
