//! The runtime's own file, search, fetch and checklist tools, with Claude's names and result shapes.

use std::{path::Path, sync::Arc};

use async_trait::async_trait;
use serde_json::{Value, json};
use snaffle_core::{
    Access, Block, Result, Tier, Tool, ToolContext, ToolError, ToolReply, ToolSpec, text_block, text_of,
};
use snaffle_tools::Settings;

use super::{native, notebook};
use crate::{config::read_text, json::Loose};

pub(super) struct Renamed {
    spec: ToolSpec,
    tool: Arc<dyn Tool>,
    settings: Arc<Settings>,
}

impl Renamed {
    pub fn new(name: &str, settings: &Arc<Settings>) -> Result<Self> {
        let ours = match name {
            "Glob" => "find".into(),
            "WebFetch" => "fetch".into(),
            "TodoWrite" => "todo".into(),
            same => same.to_lowercase(),
        };
        let tool = native(&ours, settings)?;
        Ok(Self { spec: ToolSpec { name: name.into(), ..tool.spec().clone() }, tool, settings: settings.clone() })
    }

    /// An Edit that makes a file, as the Write that it is.
    fn as_write(&self, input: &Value) -> Option<(Arc<dyn Tool>, Value)> {
        let is_new =
            || self.settings.workspace.resolve(Path::new(input["file_path"].text())).is_ok_and(|path| !path.exists());
        let write = (self.spec.name == "Edit" && input["old_string"] == "" && is_new())
            .then(|| native("write", &self.settings))?;
        Some((write.ok()?, json!({"file_path": input["file_path"], "content": input["new_string"]})))
    }

    /// Nobody should be asked about an edit that cannot work. Only a file that the model could read is looked at.
    fn check_edit(&self, path: &Path, input: &Value) -> Result<(), ToolError> {
        let readable =
            self.settings.workspace.contains(path) && !self.settings.hidden.as_ref().is_some_and(|hidden| hidden(path));
        let Some(text) =
            readable.then(|| read_text(path).ok()?).flatten().filter(|text| !text.contains(['\0', '\u{fffd}']))
        else {
            return Ok(());
        };
        let old = input["old_string"].text().replace("\r\n", "\n");
        match text.replace("\r\n", "\n").matches(&old).count() {
            0 => Err(ToolError::tell("String to replace not found in file. Read the file, and copy the text exactly.")),
            count if count > 1 && !old.is_empty() && input["replace_all"] != true => Err(ToolError::tell(format!(
                "Found {count} matches of the string to replace. Add neighbouring text to pick one, or set replace_all."
            ))),
            _ => Ok(()),
        }
    }
}

#[async_trait]
impl Tool for Renamed {
    fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    fn tier(&self) -> Tier {
        self.tool.tier()
    }

    fn access(&self, input: &Value, context: &ToolContext) -> Result<Access, ToolError> {
        if let Some((write, input)) = self.as_write(input) {
            return write.access(&input, context);
        }
        let access = self.tool.access(input, context)?;
        if let ("Edit", Access::Write(path)) = (self.spec.name.as_str(), &access) {
            self.check_edit(path, input)?;
        }
        Ok(access)
    }

    async fn call(&self, input: &Value, context: &ToolContext) -> Result<ToolReply, ToolError> {
        let path = &input["file_path"];
        if let Some((write, as_write)) = self.as_write(input) {
            let value = json!({
                "filePath": path,
                "oldString": "",
                "newString": input["new_string"],
                "originalFile": "",
                "structuredPatch": [],
                "replaceAll": false,
                "userModified": false,
            });
            return Ok(write.call(&as_write, context).await?.with_value(value));
        }
        let mut reply = match self.tool.call(input, context).await {
            Err(ToolError::Tell(why)) if self.spec.name == "Read" => return unread(input, why),
            reply => reply?,
        };
        let mut value = reply.value.take().unwrap_or_default();
        let text = match self.spec.name.as_str() {
            "Read" => read(input, &mut value, &reply.content),
            "Write" | "Edit" => {
                value = value.with(json!({"filePath": path, "userModified": false}));
                mark_open_ends(&mut value);
                Some(match value["type"].text() {
                    "create" => format!("File created successfully at: {}", path.text()),
                    _ => format!("The file {} has been updated successfully.", path.text()),
                })
            }
            "Glob" | "Grep" => found(&mut value, &text_of(&reply.content)),
            _ => None,
        };
        Ok(ToolReply {
            content: text.map_or(reply.content, |text| vec![text_block(text)]),
            value: Some(value),
            ..reply
        })
    }
}

/// A Read that gave no lines. One that starts past the end is no failure to Claude Code.
fn unread(input: &Value, why: String) -> Result<ToolReply, ToolError> {
    let total = why
        .strip_prefix("There is no line ")
        .and_then(|rest| rest.trim_end_matches('.').rsplit(' ').next()?.parse::<u64>().ok());
    let Some(total) = total else {
        let missing =
            why.split_once(" does not exist.").map(|(name, hint)| format!("File does not exist: {name}.{hint}"));
        return Err(ToolError::Tell(missing.unwrap_or(why)));
    };
    let file = json!({"filePath": input["file_path"], "content": "", "numLines": 0, "startLine": input["offset"], "totalLines": total});
    Ok(ToolReply::text(why).with_value(json!({"type": "text", "file": file})))
}

/// Adds the lines with which a unified diff says that a file does not end in a line end.
fn mark_open_ends(value: &mut Value) {
    let old = value["originalFile"].text().to_owned();
    let new = value["content"]
        .as_str()
        .map_or_else(|| old.replace(value["oldString"].text(), value["newString"].text()), str::to_owned);
    let Some(hunk) = value["structuredPatch"].as_array_mut().and_then(|hunks| hunks.last_mut()) else { return };
    let end = hunk["oldStart"].as_u64().unwrap_or_default() + hunk["oldLines"].as_u64().unwrap_or_default();
    let Some(lines) = hunk["lines"].as_array_mut().filter(|_| end > old.lines().count() as u64) else { return };
    let last_of = |text: &str, other_side: char| {
        let is_open = !text.is_empty() && !text.ends_with('\n');
        lines.iter().rposition(|line| !line.text().starts_with(other_side)).filter(|_| is_open)
    };
    let places: std::collections::BTreeSet<_> = last_of(&old, '+').into_iter().chain(last_of(&new, '-')).collect();
    places.iter().rev().for_each(|at| lines.insert(at + 1, "\\ No newline at end of file".into()));
}

/// Reshapes a Read's value. Gives its text, if that changes too.
fn read(input: &Value, value: &mut Value, content: &[Block]) -> Option<String> {
    let text = read_text(Path::new(value["file"]["filePath"].text()))
        .ok()
        .flatten()
        .filter(|_| value["type"] == "text")
        .unwrap_or_default();
    let file = &mut value["file"];
    file["filePath"] = input["file_path"].clone();
    match content.first()? {
        Block::Image(image) => file["base64"] = image.data.as_str().into(),
        Block::Document(document) => file["base64"] = document.data.as_str().into(),
        _ => {
            if let Some((cells, shown)) =
                input["file_path"].text().ends_with(".ipynb").then(|| notebook::cells(&text)).flatten()
            {
                *value = json!({"type": "notebook", "file": {"filePath": input["file_path"], "cells": cells}});
                return Some(shown);
            }
            let asked_for = input["limit"].as_u64().filter(|limit| file["numLines"] == *limit);
            let page = asked_for.and_then(|_| Some(text_of(content).rsplit_once("\n[Lines ")?.0.to_owned()));
            // Claude Code counts the nothing after a last line end as a line.
            if text.is_empty() || text.ends_with('\n') {
                let [start, shown, total] =
                    ["startLine", "numLines", "totalLines"].map(|key| file[key].as_u64().unwrap_or_default());
                file["totalLines"] = (total + 1).into();
                if start + shown > total && input["limit"].as_u64().is_none_or(|limit| shown < limit) {
                    file["numLines"] = (shown + 1).into();
                    if total > 0 {
                        file["content"] = format!("{}\n", file["content"].text()).into();
                        return Some(format!("{}\n{}\t", text_of(content), total + 1));
                    }
                }
            }
            return page;
        }
    }
    None
}

fn found(value: &mut Value, text: &str) -> Option<String> {
    let files = value["numFiles"].as_u64().unwrap_or_default();
    match value["mode"].text() {
        "content" => {
            (value["filenames"], value["numFiles"], value["totalLines"]) =
                (json!([]), 0.into(), value["numLines"].clone())
        }
        "count" => value["filenames"] = json!([]),
        _ if files == 0 => return Some("No files found".into()),
        "files_with_matches" => {
            return Some(format!("Found {files} file{}\n{text}", if files == 1 { "" } else { "s" }));
        }
        _ => {}
    }
    (files == 0).then(|| "No matches found".into())
}

/// The `file` of a Read's value, with line numbers.
pub(super) fn numbered(file: &Value) -> String {
    let lines = file["content"].text().split('\n').zip(file["startLine"].as_u64().unwrap_or(1)..);
    lines.map(|(line, number)| format!("{number}\t{line}")).collect::<Vec<_>>().join("\n")
}
