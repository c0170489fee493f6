//! Writes and reads the files that a case names.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Content {
    text: String,
    base64: Option<String>,
    json: Option<Value>,
    symlink: Option<PathBuf>,
    mode: Option<u32>,
}

/// A name is relative to the workspace, or with `~/` to the trial's home.
pub fn locate(root: &Path, name: &str) -> PathBuf {
    name.strip_prefix("~/").map_or_else(|| root.join("workspace").join(name), |rest| root.join("home").join(rest))
}

pub fn is_in_workspace(name: &str) -> bool {
    !["~/", "/", "../"].iter().any(|start| name.starts_with(start))
}

/// Makes the file, with its folders. Null deletes it.
pub fn write(path: &Path, content: Value) -> Result<()> {
    let content = match content {
        Value::Null => return Ok(fs::remove_file(path)?),
        Value::String(text) => Content { text, ..Content::default() },
        other => serde_json::from_value(other)?,
    };
    fs::create_dir_all(path.parent().context("a file needs a folder")?)?;
    match (content.symlink, content.base64, content.json) {
        (Some(target), ..) => std::os::unix::fs::symlink(target, path)?,
        (_, Some(encoded), _) => fs::write(path, STANDARD.decode(encoded)?)?,
        (.., Some(json)) => fs::write(path, json.to_string())?,
        _ => fs::write(path, content.text)?,
    }
    content.mode.map_or(Ok(()), |mode| Ok(fs::set_permissions(path, fs::Permissions::from_mode(mode))?))
}

/// The file in the form that `pattern` asks about: `{text, base64, mode}` if it names one of those, else its text.
pub fn read(path: &Path, pattern: &Value) -> Result<Value> {
    if path.symlink_metadata().is_err() {
        return Ok(Value::Null);
    }
    let bytes = fs::read(path)?;
    let text = String::from_utf8_lossy(&bytes);
    if ["text", "base64", "mode"].iter().any(|field| pattern.get(field).is_some()) {
        let mode = path.metadata()?.permissions().mode() & 0o7777;
        return Ok(json!({"text": text, "base64": STANDARD.encode(&bytes), "mode": mode}));
    }
    Ok(text.into())
}
