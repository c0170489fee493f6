//! The `write` tool: makes or replaces a whole file.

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
    patch, text,
};
use crate::{Settings, blocking, input};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Input {
    file_path: String,
    content: String,
}

pub(crate) struct Write(pub Arc<Settings>);

#[async_trait]
impl Tool for Write {
    fn spec(&self) -> &ToolSpec {
        static SPEC: LazyLock<ToolSpec> = LazyLock::new(|| {
            let description = "Create or overwrite a file, making its folders. To change part of a file, use edit.";
            input::spec::<Input>("write", description)
        });
        &SPEC
    }

    fn tier(&self) -> Tier {
        Tier::Write
    }

    fn access(&self, input: &Value, _: &ToolContext) -> Result<Access, ToolError> {
        self.0.locate(&input::parse::<Input>(input)?.file_path).map(Access::Write)
    }

    async fn call(&self, input: &Value, context: &ToolContext) -> Result<ToolReply, ToolError> {
        let (input, settings, seen) = (input::parse(input)?, self.0.clone(), context.scratch.get::<Seen>());
        blocking(move || write(&settings, &seen, &input)).await
    }
}

fn write(settings: &Settings, seen: &Seen, Input { file_path, content }: &Input) -> Result<ToolReply, ToolError> {
    let path = settings.writable(file_path)?;
    let failed = |error| settings.failed("write", &path, &error);
    let lock = super::lock(&path);
    let old = match Opened::at(&path).and_then(|opened| opened.bytes(MAX_FILE)) {
        Ok(bytes) => seen.check(&path, &bytes).map(|()| Some(bytes))?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(failed(error)),
    };
    disk::replace(&path, content.as_bytes()).map_err(failed)?;
    seen.record(&path, content.as_bytes());
    drop(lock);

    let old = old.as_deref().map(text::plain);
    let (kind, done) = if old.is_some() { ("update", "Replaced") } else { ("create", "Created") };
    Ok(ToolReply::text(format!("{done} {}.", settings.display(&path))).with_value(json!({
        "type": kind,
        "filePath": path.to_string_lossy(),
        "content": patch::kept(content),
        "structuredPatch": old.as_ref().map(|old| patch::hunks(old, &text::with_lf(content))).unwrap_or_default(),
        "originalFile": old.as_deref().map(patch::kept),
    })))
}
