//! The `ls` tool: one folder's entries.

use std::sync::{Arc, LazyLock};

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use snaffle_core::{Access, Tier, Tool, ToolContext, ToolError, ToolReply, ToolSpec};

use super::one_line;
use crate::{Settings, blocking, files::disk, input};

const MAX_ENTRIES: usize = 500;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Input {
    /// Default: the workspace
    path: Option<String>,
}

pub(crate) struct Ls(pub Arc<Settings>);

#[async_trait]
impl Tool for Ls {
    fn spec(&self) -> &ToolSpec {
        static SPEC: LazyLock<ToolSpec> =
            LazyLock::new(|| input::spec::<Input>("ls", "List a folder. Subfolders end in /, and links in @."));
        &SPEC
    }

    fn tier(&self) -> Tier {
        Tier::Read
    }

    fn access(&self, input: &Value, _: &ToolContext) -> Result<Access, ToolError> {
        self.0.locate(input::parse::<Input>(input)?.path.as_deref().unwrap_or(".")).map(Access::Read)
    }

    async fn call(&self, input: &Value, _: &ToolContext) -> Result<ToolReply, ToolError> {
        let (input, settings) = (input::parse(input)?, self.0.clone());
        blocking(move || list(&settings, &input)).await
    }
}

fn list(settings: &Settings, input: &Input) -> Result<ToolReply, ToolError> {
    let path = super::start(settings, input.path.as_deref())?;
    let entries = disk::open_folder(&path).and_then(|folder| folder.entries());
    let mut names = Vec::new();
    for entry in entries.map_err(|error| settings.failed("list", &path, &error))?.flatten() {
        let mark = match entry.file_type() {
            Ok(kind) if kind.is_dir() => "/",
            Ok(kind) if kind.is_symlink() => "@",
            _ => "",
        };
        if settings.shows(&path.join(entry.file_name())) {
            names.push(one_line(&entry.file_name().to_string_lossy()) + mark);
        }
    }
    names.sort_unstable();
    let total = names.len();
    names.truncate(MAX_ENTRIES);
    let text = match total {
        0 => "[The folder is empty.]".into(),
        1..=MAX_ENTRIES => names.join("\n"),
        _ => format!("{}\n[The first {MAX_ENTRIES} of {total}. Use find to narrow it.]", names.join("\n")),
    };
    let value = json!({"path": path.to_string_lossy(), "entries": names, "truncated": total > MAX_ENTRIES});
    Ok(ToolReply::text(text).with_value(value))
}
