//! The `edit` tool: replaces exact text, and keeps every other byte.

use std::{
    io,
    sync::{Arc, LazyLock},
};

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use snaffle_core::{Access, Tier, Tool, ToolContext, ToolError, ToolReply, ToolSpec};

use super::{
    Seen,
    disk::{self, MAX_FILE, Opened},
    patch,
    text::{Decoded, clip, with_lf},
};
use crate::{Settings, blocking, input};

/// The most changes that one call makes.
const MAX_CHANGES: usize = 100_000;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Input {
    file_path: String,
    old_string: String,
    new_string: String,
    replace_all: Option<bool>,
}

pub(crate) struct Edit(pub Arc<Settings>);

#[async_trait]
impl Tool for Edit {
    fn spec(&self) -> &ToolSpec {
        static SPEC: LazyLock<ToolSpec> = LazyLock::new(|| {
            let description = "Replace text in a file. old_string must match exactly, with its indentation and \
                               without line numbers, and only once unless replace_all is set. The file keeps its \
                               line ends and encoding.";
            input::spec::<Input>("edit", description)
        });
        &SPEC
    }

    fn tier(&self) -> Tier {
        Tier::Write
    }

    fn access(&self, input: &Value, _: &ToolContext) -> Result<Access, ToolError> {
        let input: Input = input::parse(input)?;
        let path = self.0.locate(&input.file_path)?;
        // Nobody should be asked to approve an edit that cannot work.
        if self.0.shows(&path) && self.0.workspace.contains(&path) && !path.exists() {
            return Err(self.0.failed("edit", &path, &io::ErrorKind::NotFound.into()));
        }
        Ok(Access::Write(path))
    }

    async fn call(&self, input: &Value, context: &ToolContext) -> Result<ToolReply, ToolError> {
        let (input, settings, seen) = (input::parse(input)?, self.0.clone(), context.scratch.get::<Seen>());
        blocking(move || edit(&settings, &seen, &input)).await
    }
}

fn edit(settings: &Settings, seen: &Seen, input: &Input) -> Result<ToolReply, ToolError> {
    let (old, new, all) = (with_lf(&input.old_string), with_lf(&input.new_string), input.replace_all == Some(true));
    if old == new {
        return Err(ToolError::tell("old_string and new_string are the same."));
    }
    let path = settings.writable(&input.file_path)?;
    let failed = |error| settings.failed("edit", &path, &error);
    let lock = super::lock(&path);
    let bytes = Opened::at(&path).and_then(|opened| opened.bytes(MAX_FILE)).map_err(failed)?;
    seen.check(&path, &bytes)?;
    let decoded = Decoded::new(&bytes);
    if decoded.is_binary() {
        return Err(ToolError::tell(format!("{} is a binary file, not text.", input.file_path)));
    }

    let text = with_lf(&decoded.text);
    let places = places(&text, &old, all).map_err(ToolError::Tell)?;
    let parts = patch::changes(&old, &new);
    if places.len() * parts.len() > MAX_CHANGES || places.len() * new.len() > MAX_FILE as usize {
        return Err(ToolError::tell("That changes too much at once. Use a longer old_string, or sed in bash."));
    }
    if decoded.lossy && parts.iter().any(|(_, part)| !part.is_ascii()) {
        return Err(ToolError::tell(
            "The file is not UTF-8, so only ASCII can safely be put in it. Change the text on each side of a \
             \u{fffd} in separate edits, or convert the file with iconv first.",
        ));
    }
    let changes_at = |at: usize| parts.iter().map(move |(range, part)| (at + range.start..at + range.end, *part));
    let edited = decoded.splice(&places.iter().copied().flat_map(changes_at).collect::<Vec<_>>());
    disk::replace(&path, &edited).map_err(failed)?;
    seen.record(&path, &edited);
    drop(lock);

    let place = match places[..] {
        [only] => format!("at line {}", line_of(&text, only)),
        _ => format!("in {} places", places.len()),
    };
    Ok(ToolReply::text(format!("Edited {} {place}.", settings.display(&path))).with_value(json!({
        "filePath": path.to_string_lossy(),
        "oldString": patch::kept(&input.old_string),
        "newString": patch::kept(&input.new_string),
        "originalFile": patch::kept(&text),
        "structuredPatch": patch::hunks(&text, &text.replace(&*old, &new)),
        "replaceAll": all,
        "userModified": false,
    })))
}

/// Where `old` is to be replaced, or how the model can do better.
fn places(text: &str, old: &str, all: bool) -> Result<Vec<usize>, String> {
    if old.is_empty() && !text.is_empty() {
        return Err("old_string is empty. Give the text to replace, or use write for the whole file.".into());
    }
    let mut places: Vec<usize> = text.match_indices(old).map(|(at, _)| at).take(MAX_CHANGES + 1).collect();
    // A second match that overlaps the first is just as ambiguous.
    if !all
        && let [first] = places[..]
        && !old.is_empty()
    {
        let next = text.ceil_char_boundary(first + 1);
        places.extend(text[next..].find(old).map(|at| next + at));
    }
    match places.len() {
        0 => Err(format!("old_string is not in the file. {}", nearest(text, old))),
        count if count > 1 && !all => {
            let lines: Vec<_> = places.iter().take(10).map(|at| line_of(text, *at).to_string()).collect();
            Err(format!(
                "old_string is in the file {count} times (lines {}). Add neighbouring text to pick one, or set \
                 replace_all.",
                lines.join(", ")
            ))
        }
        _ => Ok(places),
    }
}

/// Shows the lines that the model probably meant: those around the longest line of `old` that is in the file.
fn nearest(text: &str, old: &str) -> String {
    let mut wanted: Vec<_> = old.lines().map(str::trim).enumerate().filter(|(_, line)| !line.is_empty()).collect();
    wanted.sort_by_key(|(_, line)| std::cmp::Reverse(line.len()));
    let found = wanted.iter().take(20).find_map(|(index, line)| Some((line_of(text, text.find(line)?), *index)));
    let Some((line, index)) = found else { return "Read the file, and copy the text exactly.".into() };
    let first = line.saturating_sub(index).max(1);
    let lines = text.lines().skip(first - 1).take(old.lines().count().min(30)).zip(first..);
    let shown: Vec<_> = lines.map(|(line, number)| format!("{number}\t{}", clip(line, 300))).collect();
    format!("Compare it, whitespace too, with the closest text:\n{}", shown.join("\n"))
}

fn line_of(text: &str, at: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..at]).count() + 1
}
