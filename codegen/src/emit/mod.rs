//! One emitter per language, and the little that they share.

use askama::Template;

use crate::model::Protocol;
use crate::{Error, File};

pub mod claude;
pub mod docs;
pub mod go;
pub mod python;
pub mod rust;
mod shortcuts;
mod store;
pub mod typescript;

/// Turns the model into the files of one language.
pub type Emitter = fn(&Protocol) -> Result<Vec<File>, Error>;

/// Every emitter.
pub const ALL: &[Emitter] = &[rust::emit, python::emit, typescript::emit, go::emit, docs::emit];

/// What the first line of every generated file says, in a comment.
pub const NOTICE: &str = "Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.";

/// The width of generated source.
const WIDTH: usize = 120;

/// Renders a template into a file with no trailing spaces and one final newline.
fn render(path: &str, template: &impl Template) -> Result<File, Error> {
    let text = template.render()?.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    Ok(File { path: path.into(), text })
}

/// Wraps text into lines that start with `prefix`, such as `"    /// "`. There is no final newline.
fn comment(text: &str, prefix: &str) -> String {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        for word in paragraph.split_whitespace() {
            if !line.is_empty() && prefix.len() + line.len() + word.len() > WIDTH {
                lines.push(std::mem::take(&mut line));
            }
            line.extend([word, " "]);
        }
        lines.push(line);
    }
    lines.iter().map(|line| format!("{prefix}{line}").trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

/// A string literal in JSON's syntax, which Python, TypeScript and Go all read.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
