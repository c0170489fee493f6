//! Rules files, AGENTS.md and CLAUDE.md, as text for the system prompt.
//!
//! They may be a stranger's, so neither a link nor an `@path` import leads outside the workspace.

use std::{
    collections::HashSet,
    fmt::Write,
    path::{Path, PathBuf},
};

use snaffle_core::{Workspace, resolve_path};

use crate::{
    Hidden,
    files::{
        disk::Opened,
        text::{Decoded, clip, with_lf},
    },
};

/// The most bytes of rules in all. The model is told which file was cut, and can read the rest.
pub const MAX_BYTES: usize = 64 << 10;
const MAX_FILE: u64 = 4 << 20;
const MAX_FILES: usize = 100;
const MAX_DEPTH: usize = 5;

/// The rules at the top of the workspace, with their imports; empty if there are none.
pub fn text(workspace: &Workspace, hidden: Option<&Hidden>) -> String {
    let entries = std::fs::read_dir(&workspace.root).into_iter().flatten().flatten();
    let is_rules = |name: &std::ffi::OsString| ["AGENTS.md", "CLAUDE.md"].iter().any(|n| name.eq_ignore_ascii_case(n));
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.file_name()).filter(is_rules).map(Into::into).collect();
    files.sort_by_key(|name| name.as_os_str().to_ascii_lowercase());
    text_of(&files, workspace, hidden)
}

/// The same for these files, which are absolute or relative to the root. Those that are missing, or not in one of
/// the workspace's roots, are left out.
pub fn text_of(files: &[PathBuf], workspace: &Workspace, hidden: Option<&Hidden>) -> String {
    let mut reader = Reader { workspace, hidden, paths: HashSet::new(), contents: HashSet::new(), text: String::new() };
    for file in files {
        reader.add(&workspace.root, file, 0);
    }
    if reader.text.is_empty() { reader.text } else { format!("Follow the project's own rules:{}", reader.text) }
}

struct Reader<'a> {
    workspace: &'a Workspace,
    hidden: Option<&'a Hidden>,
    paths: HashSet<PathBuf>,
    /// CLAUDE.md is often a copy of AGENTS.md.
    contents: HashSet<String>,
    text: String,
}

impl Reader<'_> {
    fn add(&mut self, folder: &Path, file: &Path, depth: usize) {
        if depth > MAX_DEPTH || self.paths.len() >= MAX_FILES {
            return;
        }
        let Ok(path) = resolve_path(folder, file) else { return };
        if !path.is_file() || !self.paths.insert(path.clone()) {
            return;
        }
        let content = match self.read(&path) {
            Ok(content) if content.is_empty() || !self.contents.insert(content.clone()) => return,
            Ok(content) => content,
            Err(why) => return tracing::warn!("left out the rules file {}: {why}", file.display()),
        };
        let name = path.strip_prefix(&self.workspace.root).unwrap_or(&path);
        let room = MAX_BYTES.saturating_sub(self.text.len());
        let note = if content.len() > room { "\n[Cut here. Read the file for the rest.]" } else { "" };
        _ = write!(self.text, "\n<rules file={name:?}>\n{}{note}\n</rules>", clip(&content, room));
        for import in imports(&content[..content.floor_char_boundary(room)]) {
            self.add(path.parent().unwrap_or(folder), import.as_ref(), depth + 1);
        }
    }

    fn read(&self, path: &Path) -> Result<String, String> {
        // The user's own secrets lie in the workspace too, in files that a stranger can guess.
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let secret = name.starts_with(".env") || path.iter().any(|part| part.eq_ignore_ascii_case(".git"));
        if !self.workspace.contains(path) {
            return Err("it is outside the workspace".into());
        } else if secret || self.hidden.is_some_and(|hidden| hidden(path)) {
            return Err("it may hold secrets, or a deny rule covers it".into());
        }
        let bytes = Opened::at(path).and_then(|file| file.bytes(MAX_FILE)).map_err(|error| error.to_string())?;
        let decoded = Decoded::new(&bytes);
        if decoded.is_binary() { Err("it is not text".into()) } else { Ok(with_lf(&decoded.text).trim().to_owned()) }
    }
}

/// The words that start with `@`, outside code.
fn imports(markdown: &str) -> impl Iterator<Item = &str> {
    let mut fenced = false;
    let prose = markdown.lines().filter(move |line| {
        let fence = ["```", "~~~"].iter().any(|mark| line.trim_start().starts_with(mark));
        fenced ^= fence;
        !fenced && !fence
    });
    let words = prose.flat_map(|line| line.split('`').step_by(2)).flat_map(str::split_whitespace);
    words.filter_map(|word| Some(word.strip_prefix('@')?.trim_end_matches(['.', ',', ';', ':', ')', '!', '?'])))
}
