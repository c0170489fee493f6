//! Claude Code's transcript files, which the SDKs list, read, fork and edit themselves.

pub(crate) mod checkpoints;
pub(crate) mod history;
pub(crate) mod locate;
pub(crate) mod resume;

use std::{
    fs::{DirBuilder, File, OpenOptions},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, FileExt, OpenOptionsExt},
    path::{Path, PathBuf},
};

use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::{
    EMULATED_VERSION,
    door::Door,
    json::{Loose, timestamp, uuid},
};

/// The writer of one conversation's file. The file is made with its first line.
pub(crate) struct Transcript {
    door: &'static Door,
    pub path: PathBuf,
    session_id: String,
    agent_id: Option<String>,
    branch: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The line that the next one follows.
    last: Option<String>,
    /// The prompts and notes since the last reply or tool result.
    unanswered: Vec<String>,
    file: Option<File>,
    has_failed: bool,
}

impl Transcript {
    pub fn new(door: &'static Door, path: PathBuf, session_id: String, last: Option<String>) -> Self {
        let head = door.place.cwd.ancestors().find_map(|folder| std::fs::read_to_string(folder.join(".git/HEAD")).ok());
        let branch =
            head.as_deref().and_then(|head| head.trim().strip_prefix("ref: refs/heads/")).unwrap_or("HEAD").to_owned();
        Self { door, path, session_id, agent_id: None, branch, state: Mutex::new(State { last, ..State::default() }) }
    }

    /// The transcript of one of this session's subagents. `about` goes in a file beside it.
    pub fn for_subagent(&self, agent_id: &str, about: Value) -> Self {
        let path = self.path.with_extension("").join(format!("subagents/agent-{agent_id}.jsonl"));
        let transcript =
            Self { agent_id: Some(agent_id.into()), ..Self::new(self.door, path, self.session_id.clone(), None) };
        if !self.door.launch.no_persistence {
            let written =
                open(&transcript.path.with_extension("meta.json")).and_then(|mut file| write!(file, "{about}"));
            transcript.check(written);
            transcript.mirror(json!({"type": "agent_metadata"}).with(about));
        }
        transcript
    }

    /// Adds a line to the chain of the conversation, and gives its uuid.
    pub fn link(&self, fields: Value) -> String {
        let id = fields["uuid"].given().unwrap_or_else(uuid);
        let parent = {
            let mut state = self.state.lock();
            match fields["type"].text() {
                "user" if fields.get("sourceToolUseID").is_none() => state.unanswered.push(id.clone()),
                "user" | "assistant" => state.unanswered.clear(),
                _ => {}
            }
            state.last.replace(id.clone())
        };
        // The SDKs search only the ends of a file, so what they look for comes before the message.
        let head = json!({
            "parentUuid": parent,
            "isSidechain": self.agent_id.is_some(),
            "type": fields["type"],
            "uuid": id,
            "timestamp": timestamp(),
            "cwd": self.door.place.cwd.to_string_lossy(),
            "gitBranch": self.branch,
            "version": EMULATED_VERSION,
            "userType": "external",
            "entrypoint": self.door.place.env.get("CLAUDE_CODE_ENTRYPOINT").unwrap_or("sdk-cli".into()),
        });
        let agent = self.agent_id.as_ref().map(|id| json!({"agentId": id}));
        self.note(head.with(agent.unwrap_or_default()).with(fields));
        id
    }

    /// Adds a line as it is, apart from its session id.
    pub fn note(&self, line: Value) {
        if self.door.launch.no_persistence {
            return;
        }
        let line = line.with(json!({"sessionId": self.session_id}));
        self.check(self.append(&line));
        self.mirror(line);
    }

    pub fn last(&self) -> Option<String> {
        self.state.lock().last.clone()
    }

    /// The lines that a compaction keeps as they are.
    pub fn unanswered(&self) -> Vec<String> {
        self.state.lock().unanswered.clone()
    }

    fn append(&self, line: &Value) -> io::Result<()> {
        let mut state = self.state.lock();
        let file = match &mut state.file {
            Some(file) => file,
            none => none.insert(open(&self.path)?),
        };
        // One write, so that a line which an SDK appends meanwhile cannot land inside it.
        file.write_all(format!("{line}\n").as_bytes())
    }

    fn mirror(&self, line: Value) {
        if self.door.launch.mirror {
            self.door
                .wire
                .send(json!({"type": "transcript_mirror", "filePath": self.path.to_string_lossy(), "entries": [line]}));
        }
    }

    fn check(&self, written: io::Result<()>) {
        if let Err(error) = written
            && !std::mem::replace(&mut self.state.lock().has_failed, true)
        {
            let content = format!("{} cannot be written, so this session may not resume: {error}", self.path.display());
            eprintln!("snaffle: {content}");
            self.door.wire.system("informational", json!({"level": "warning", "content": content}));
        }
    }
}

/// Opens a private file for appending, and ends a last line that a crash or an editor left open.
fn open(path: &Path) -> io::Result<File> {
    DirBuilder::new().recursive(true).mode(0o700).create(path.parent().unwrap_or(path))?;
    let mut file = OpenOptions::new().read(true).append(true).create(true).mode(0o600).open(path)?;
    let mut last = [b'\n'];
    if let Some(at) = file.metadata()?.len().checked_sub(1) {
        file.read_exact_at(&mut last, at)?;
    }
    if last != [b'\n'] {
        file.write_all(b"\n")?;
    }
    Ok(file)
}
