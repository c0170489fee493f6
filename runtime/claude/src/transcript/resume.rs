//! Which session a launch means: a new one, or one that is resumed, continued or forked.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

use serde_json::{Value, json};
use snaffle_core::{Error, ErrorCode, Result};

use super::{
    Transcript,
    checkpoints::CHECKPOINT,
    history::{History, Tree},
};
use crate::{
    door::Door,
    json::{Loose, uuid},
    model::ledger::Ledger,
};

/// Lines that are not links of the conversation, but that a resumed or forked session needs.
const CARRIED: [&str; 4] = ["cost-state", "custom-title", "tag", CHECKPOINT];

impl Door {
    /// Opens the session's transcript, and takes over its cost and checkpoints.
    pub fn open_transcript(&'static self) -> Result<(Transcript, History)> {
        let (launch, place) = (&self.launch, &self.place);
        let source = match &launch.resume {
            Some(id) => Some(place.find_transcript(id).ok_or_else(|| not_found(id))?),
            None => launch.continue_latest.then(|| place.latest_transcript()).flatten(),
        };
        if launch.session_id.is_some() && source.is_some() && !launch.fork {
            return Err(Error::invalid(
                "Error: --session-id can go with --resume or --continue only if --fork-session does too",
            ));
        }
        let Some(source) = source else {
            return Ok((self.new_transcript(launch.session_id.clone(), None)?, History::default()));
        };

        let old_id = source.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let lines = read(&source)?;
        let tree = Tree::new(&lines);
        let mut leaf = tree.last().ok_or_else(|| not_found(&old_id))?;
        if let Some(at) = &launch.resume_at {
            let missing =
                || Error::new(ErrorCode::SessionNotFound, format!("No message found with message.uuid of: {at}"));
            let cut = tree.find(at).ok_or_else(missing)?;
            launch.resume_drops_turn.as_ref().map(|turn| tree.check_dropped(cut, leaf, turn)).transpose()?;
            leaf = cut;
        }
        let history = tree.history(leaf);
        let cost = lines.iter().rfind(|line| line["type"] == "cost-state");
        *self.ledger.lock() = cost.map(|line| Ledger::restore(&line["modelUsage"])).unwrap_or_default();
        self.checkpoints.restore(&lines);

        let last = lines[leaf]["uuid"].given();
        let transcript = if launch.fork {
            let fork = self.new_transcript(launch.session_id.clone(), last)?;
            let kept = lines.iter().enumerate().filter(|(at, line)| *at <= leaf || is_carried(line));
            kept.for_each(|(_, line)| fork.note(line.clone()));
            fork
        } else {
            self.wire.session_id.lock().clone_from(&old_id);
            Transcript::new(self, source, old_id, last)
        };
        Ok((transcript, history))
    }

    /// The transcript of a session that does not exist yet, which from now on is the one that messages name.
    pub fn new_transcript(&'static self, id: Option<String>, last: Option<String>) -> Result<Transcript> {
        let id = id.unwrap_or_else(uuid);
        if id.len() != 36 || uuid::Uuid::try_parse(&id).is_err() {
            return Err(Error::invalid("Error: Invalid session ID. Must be a valid UUID."));
        }
        let path = self.place.transcript_path(&id);
        if path.exists() {
            return Err(Error::invalid(format!("Error: Session ID {id} is already in use.")));
        }
        self.wire.session_id.lock().clone_from(&id);
        Ok(Transcript::new(self, path, id, last))
    }

    /// The line from which a later process learns what the session has cost.
    pub fn cost_line(&self) -> Value {
        let ledger = self.ledger.lock();
        json!({
            "type": "cost-state",
            "totalCostUSD": ledger.cost(),
            "modelUsage": ledger.model_usage(),
            // Claude Code skips the line without these, which we do not count.
            "totalAPIDuration": 0,
            "totalAPIDurationWithoutRetries": 0,
            "totalToolDuration": 0,
            "totalDuration": 0,
            "totalLinesAdded": 0,
            "totalLinesRemoved": 0,
            "startTime": snaffle_core::now_ms(),
        })
    }
}

fn not_found(id: &str) -> Error {
    Error::new(ErrorCode::SessionNotFound, format!("No conversation found with session ID: {id}"))
}

fn is_carried(line: &Value) -> bool {
    CARRIED.contains(&line["type"].text())
}

/// The lines that matter. One that is torn or of an unknown type is skipped.
fn read(path: &Path) -> Result<Vec<Value>> {
    let failed = |error| Error::store(format!("{} cannot be read: {error}", path.display()));
    let mut lines = Vec::new();
    for line in BufReader::new(File::open(path).map_err(failed)?).split(b'\n') {
        let mut line = line.map_err(failed)?;
        snaffle_server::rpc::replace_lone_surrogates(&mut line);
        let line: Value =
            serde_json::from_str(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}')).unwrap_or_default();
        if is_carried(&line) || (line["uuid"].is_string() && line.get("parentUuid").is_some()) {
            lines.push(line);
        }
    }
    Ok(lines)
}
