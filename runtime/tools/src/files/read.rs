//! The `read` tool: a page of numbered lines, an image or a PDF.

use std::{
    fmt::Write as _,
    path::Path,
    sync::{Arc, LazyLock},
};

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use snaffle_core::{Access, Block, MAX_TOOL_TEXT, Tier, Tool, ToolContext, ToolError, ToolReply, ToolSpec};

use super::{
    Seen,
    disk::{MAX_FILE, Opened},
    text::Decoded,
};
use crate::{Settings, blocking, input, media};

const DEFAULT_LINES: usize = 2000;
/// Characters shown of each line, unless a single line is asked for.
const LINE_WIDTH: usize = 2000;
const SINGLE_LINE_WIDTH: usize = 12_000;
/// Leaves room for one more line and the notes, so that the loop never has to cut a page.
const PAGE_BYTES: usize = MAX_TOOL_TEXT - 4 * LINE_WIDTH - 1000;
/// Reading a file this small takes less time than moving to another thread.
const TINY: u64 = 32 << 10;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Input {
    file_path: String,
    /// First line, from 1
    offset: Option<usize>,
    /// Number of lines
    limit: Option<usize>,
    /// For a cut line: first character, from 1
    column: Option<usize>,
    /// Accepted from programs written for Claude's tool. A PDF is always given whole.
    #[schemars(skip)]
    #[serde(rename = "pages")]
    _pages: Option<String>,
}

pub(crate) struct Read(pub Arc<Settings>);

#[async_trait]
impl Tool for Read {
    fn spec(&self) -> &ToolSpec {
        static SPEC: LazyLock<ToolSpec> = LazyLock::new(|| {
            let description = "Read a text file (up to 2000 lines, each after its number and a tab), an image or a \
                               PDF. Paths may be relative to the workspace.";
            input::spec::<Input>("read", description)
        });
        &SPEC
    }

    fn tier(&self) -> Tier {
        Tier::Read
    }

    fn access(&self, input: &Value, _: &ToolContext) -> Result<Access, ToolError> {
        self.0.locate(&input::parse::<Input>(input)?.file_path).map(Access::Read)
    }

    async fn call(&self, input: &Value, context: &ToolContext) -> Result<ToolReply, ToolError> {
        let input: Input = input::parse(input)?;
        let (settings, seen) = (self.0.clone(), context.scratch.get::<Seen>());
        let path = settings.readable(&input.file_path)?;
        let opened = Opened::at(&path).map_err(|error| settings.failed("read", &path, &error))?;
        if opened.size > MAX_FILE {
            let (name, size, limit) = (&input.file_path, opened.size >> 20, MAX_FILE >> 20);
            let message = format!("{name} has {size} MB, and read stops at {limit}. Use grep, or sed -n in bash.");
            return Err(ToolError::tell(message));
        }
        let tiny = opened.size <= TINY;
        let work = move || {
            let bytes = opened.bytes(MAX_FILE).map_err(|error| settings.failed("read", &path, &error))?;
            seen.record(&path, &bytes);
            show(&input, &path, &bytes)
        };
        if tiny { work() } else { blocking(work).await }
    }
}

fn show(input: &Input, path: &Path, bytes: &[u8]) -> Result<ToolReply, ToolError> {
    let name = &input.file_path;
    if let Some(block) = media::block_of(path, bytes) {
        let block = block.map_err(|why| ToolError::tell(format!("Cannot read {name}: {why}.")))?;
        let (kind, media_type) = match &block {
            Block::Image(image) => ("image", image.media_type.as_str()),
            _ => ("pdf", media::PDF),
        };
        let file = json!({"filePath": path.to_string_lossy(), "type": media_type, "originalSize": bytes.len()});
        let value = json!({"type": kind, "file": file});
        return Ok(ToolReply { content: vec![block], ..ToolReply::default() }.with_value(value));
    }
    let decoded = Decoded::new(bytes);
    if decoded.is_binary() {
        return Err(ToolError::tell(format!("{name} is a binary file of {} bytes, not text.", bytes.len())));
    }
    page(input, path, &decoded)
}

fn page(input: &Input, path: &Path, decoded: &Decoded) -> Result<ToolReply, ToolError> {
    let first = input.offset.unwrap_or(1).max(1);
    let limit = input.limit.filter(|limit| *limit > 0).unwrap_or(DEFAULT_LINES);
    let total = decoded.text.lines().count();
    if first > total.max(1) {
        return Err(ToolError::tell(format!("There is no line {first}: the file has {total}.")));
    }

    let width = if limit == 1 { SINGLE_LINE_WIDTH } else { LINE_WIDTH };
    let mut skipped = input.column.unwrap_or(1).saturating_sub(1);
    let (mut text, mut lines) = (String::new(), Vec::new());
    for (line, number) in decoded.text.lines().skip(first - 1).take(limit).zip(first..) {
        if text.len() > PAGE_BYTES {
            break;
        }
        let (shown, rest) = split_after(split_after(line, skipped).1, width);
        _ = write!(text, "{number}\t{shown}");
        if !rest.is_empty() {
            _ = write!(text, "… [cut; go on with offset={number} limit=1 column={}]", skipped + width + 1);
        }
        text.push('\n');
        lines.push(shown);
        skipped = 0;
    }
    text.pop();

    let next = first + lines.len();
    if total == 0 {
        text.push_str("[The file is empty.]");
    } else if next <= total {
        _ = write!(text, "\n[Lines {first}-{} of {total}. Go on with offset={next}.]", next - 1);
    }
    if decoded.lossy {
        text.push_str("\n[\u{fffd} stands for bytes that are not UTF-8. edit keeps them.]");
    }
    let file = json!({
        "filePath": path.to_string_lossy(),
        "content": lines.join("\n"),
        "numLines": lines.len(),
        "startLine": first,
        "totalLines": total,
    });
    Ok(ToolReply::text(text).with_value(json!({"type": "text", "file": file})))
}

fn split_after(line: &str, characters: usize) -> (&str, &str) {
    if line.len() <= characters {
        return (line, "");
    }
    line.split_at(line.char_indices().nth(characters).map_or(line.len(), |(at, _)| at))
}
