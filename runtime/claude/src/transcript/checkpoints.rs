//! File checkpoints: what the file tools changed since each prompt, so that `rewind_files` can put it back.
//!
//! Unlike a rollback, a rewind leaves the conversation alone, ignores commands, and overwrites later changes.

use std::{
    fs::{self, DirBuilder},
    io,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use similar::DiffTag;
use snaffle_core::{Error, IndexMap, Result, diff_lines, resolve_path};

use super::Transcript;
use crate::{
    door::Door,
    json::{Loose, uuid},
};

/// The type of the transcript lines that record them.
pub(super) const CHECKPOINT: &str = "snaffle-checkpoint";

/// Oldest first.
#[derive(Default)]
pub(crate) struct Checkpoints(Mutex<Vec<Mark>>);

enum Mark {
    Prompt(String),
    /// A file that was about to change, and the name of its copy if it existed.
    File(PathBuf, Option<String>),
}

impl Checkpoints {
    pub(super) fn restore(&self, lines: &[Value]) {
        let mark = |line: &Value| match line["path"].as_str() {
            Some(path) => Mark::File(path.into(), line["copy"].given()),
            None => Mark::Prompt(line["messageId"].text().into()),
        };
        *self.0.lock() = lines.iter().filter(|line| line["type"] == CHECKPOINT).map(mark).collect();
    }
}

impl Door {
    fn keeps_checkpoints(&self) -> bool {
        self.place.is_on("CLAUDE_CODE_ENABLE_SDK_FILE_CHECKPOINTING")
    }

    fn copies(&self) -> PathBuf {
        self.place.config_dir.join("file-history/snaffle")
    }

    pub fn checkpoint_prompt(&self, transcript: &Transcript, prompt: &str) {
        if self.keeps_checkpoints() {
            self.checkpoints.0.lock().push(Mark::Prompt(prompt.into()));
            transcript.note(json!({"type": CHECKPOINT, "messageId": prompt}));
        }
    }

    /// Keeps a copy of a file, unless it has changed since the last prompt already.
    pub fn checkpoint_file(&self, transcript: &Transcript, path: &Path) -> io::Result<()> {
        let mut marks = self.checkpoints.0.lock();
        let mut since_prompt = marks.iter().rev().take_while(|mark| matches!(mark, Mark::File(..)));
        if !self.keeps_checkpoints() || since_prompt.any(|mark| matches!(mark, Mark::File(known, _) if known == path)) {
            return Ok(());
        }
        let copy = path.is_file().then(uuid);
        if let Some(name) = &copy {
            DirBuilder::new().recursive(true).mode(0o700).create(self.copies())?;
            fs::copy(path, self.copies().join(name))?;
        }
        transcript.note(json!({"type": CHECKPOINT, "path": path.to_string_lossy(), "copy": copy}));
        marks.push(Mark::File(path.to_owned(), copy));
        Ok(())
    }

    pub fn rewind_files(&self, prompt: &str, dry_run: bool) -> Result<Value> {
        let marks = self.checkpoints.0.lock();
        let start = marks.iter().position(|mark| matches!(mark, Mark::Prompt(id) if id == prompt));
        let Some(start) = start.filter(|_| self.keeps_checkpoints()) else {
            let why = if self.keeps_checkpoints() {
                "No file checkpoint found for this message."
            } else {
                "File rewinding is not enabled."
            };
            return if dry_run { Ok(json!({"canRewind": false, "error": why})) } else { Err(Error::config(why)) };
        };
        let mut earliest = IndexMap::new();
        for mark in &marks[start..] {
            if let Mark::File(path, copy) = mark {
                earliest.entry(path).or_insert(copy.as_ref().map(|name| self.copies().join(name)));
            }
        }
        // A path that has become a link since would lead the write somewhere else.
        let all = earliest.len();
        earliest.retain(|path, _| resolve_path(Path::new("/"), path).is_ok_and(|real| real == **path));
        let skipped = all - earliest.len();

        let failed =
            |path: &Path, error: io::Error| Error::store(format!("{} cannot be rewound: {error}", path.display()));
        let mut changes = Vec::new();
        for (path, copy) in earliest {
            let then = copy.map(fs::read).transpose().map_err(|error| failed(path, error))?;
            let now = fs::read(path).ok();
            changes.extend((now != then).then_some((path, now, then)));
        }
        if dry_run {
            let (mut insertions, mut deletions) = (0, 0);
            for (_, now, then) in &changes {
                let [now, then] =
                    [now, then].map(|bytes| String::from_utf8_lossy(bytes.as_deref().unwrap_or_default()));
                let [now, then] = [&now, &then].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
                for op in diff_lines(&now, &then).iter().filter(|op| op.tag() != DiffTag::Equal) {
                    insertions += op.new_range().len();
                    deletions += op.old_range().len();
                }
            }
            let files: Vec<_> = changes.iter().map(|(path, ..)| path.to_string_lossy()).collect();
            return Ok(
                json!({"canRewind": true, "filesChanged": files, "insertions": insertions, "deletions": deletions}),
            );
        }
        for (path, _, then) in changes {
            let restored = match then {
                Some(bytes) => fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, bytes)),
                None => fs::remove_file(path),
            };
            restored.map_err(|error| failed(path, error))?;
        }
        Ok(json!({"canRewind": true, "skippedLinks": skipped}))
    }
}
