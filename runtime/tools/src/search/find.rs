//! The `find` tool: files by glob.

use std::{
    path::Path,
    sync::{Arc, LazyLock},
    time::Instant,
};

use async_trait::async_trait;
use globset::{GlobBuilder, GlobMatcher};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use snaffle_core::{Access, CancellationToken, Tier, Tool, ToolContext, ToolError, ToolReply, ToolSpec};

use super::{FirstResults, one_line};
use crate::{Settings, input};

const MAX_FILES: usize = 200;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Input {
    /// Such as *.rs (at any depth) or src/**/*.{ts,tsx}
    pattern: String,
    /// Default: the workspace
    path: Option<String>,
}

impl Input {
    /// The folder to walk and the glob to match in it. The pattern's leading plain names belong to the folder, so
    /// they are judged like any other path, and the walk is shorter.
    fn split(&self) -> (String, String) {
        let plain = &self.pattern[..self.pattern.find(['*', '?', '[', '{', '\\']).unwrap_or(self.pattern.len())];
        let base = self.path.as_deref().unwrap_or(".");
        let Some(slash) = plain.rfind('/') else { return (base.into(), self.pattern.clone()) };
        let (folder, glob) = self.pattern.split_at(slash + 1);
        let folder = if folder.starts_with("~/") { folder.into() } else { Path::new(base).join(folder) };
        (folder.to_string_lossy().into_owned(), format!("/{}", if glob.is_empty() { "**" } else { glob }))
    }
}

pub(crate) struct Find(pub Arc<Settings>);

#[async_trait]
impl Tool for Find {
    fn spec(&self) -> &ToolSpec {
        static SPEC: LazyLock<ToolSpec> =
            LazyLock::new(|| input::spec::<Input>("find", "Find files by glob, sorted by path. Follows .gitignore."));
        &SPEC
    }

    fn tier(&self) -> Tier {
        Tier::Read
    }

    fn access(&self, input: &Value, _: &ToolContext) -> Result<Access, ToolError> {
        self.0.locate(&input::parse::<Input>(input)?.split().0).map(Access::Read)
    }

    async fn call(&self, input: &Value, _: &ToolContext) -> Result<ToolReply, ToolError> {
        let (input, settings) = (input::parse(input)?, self.0.clone());
        super::cancellable(move |cancel| find(&settings, &input, cancel)).await
    }
}

fn find(settings: &Settings, input: &Input, cancel: &CancellationToken) -> Result<ToolReply, ToolError> {
    let began = Instant::now();
    let (folder, pattern) = input.split();
    let (start, glob) = (super::start(settings, Some(&folder))?, Glob::new(&pattern)?);
    let found = FirstResults::new(MAX_FILES + 1);
    super::walk(settings, &start, cancel, || {
        |entry: &ignore::DirEntry| {
            if glob.matches(entry.path(), &start) && found.has_room_for(entry.path()) {
                found.add(entry.path(), vec![()]);
            }
        }
    });

    let found = found.take();
    let names: Vec<_> = found.keys().take(MAX_FILES).map(|path| settings.display(path)).collect();
    let truncated = found.len() > MAX_FILES;
    let mut lines: Vec<_> = names.iter().map(|name| one_line(name)).collect();
    if truncated {
        lines.push(format!("[The first {MAX_FILES} files. Narrow the pattern or the path for the rest.]"));
    } else if lines.is_empty() {
        lines.push("No files match.".into());
    }
    Ok(ToolReply::text(lines.join("\n")).with_value(json!({
        "numFiles": names.len(),
        "filenames": names,
        "truncated": truncated,
        "durationMs": began.elapsed().as_millis() as u64,
    })))
}

/// A glob as in .gitignore: with a slash it matches the path below a folder, and without one the file's name.
pub(super) struct Glob {
    matcher: GlobMatcher,
    by_name: bool,
}

impl Glob {
    pub fn new(pattern: &str) -> Result<Self, ToolError> {
        // Groups are compiled by recursion, so their number bounds the stack.
        if pattern.len() > 4096 || pattern.matches('{').count() > 32 {
            return Err(ToolError::tell("The glob is too large: the limits are 4096 bytes and 32 groups."));
        }
        let trimmed = pattern.trim_start_matches("./").trim_start_matches('/');
        let glob = GlobBuilder::new(trimmed).literal_separator(true).empty_alternates(true).build();
        let matcher = glob.map_err(|error| ToolError::tell(format!("Invalid glob: {error}")))?.compile_matcher();
        Ok(Self { matcher, by_name: !pattern.contains('/') })
    }

    pub fn matches(&self, path: &Path, folder: &Path) -> bool {
        let part = if self.by_name { path.file_name().map(Path::new) } else { path.strip_prefix(folder).ok() };
        part.is_some_and(|part| self.matcher.is_match(part))
    }
}
