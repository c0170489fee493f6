//! The commands that act on the session itself, and go to no model as a prompt.

use std::sync::Arc;

use serde_json::{Value, json};
use snaffle_core::{CancellationToken, Compacted, CompactionTrigger, Result};

use super::{
    driver::Driver,
    inbox::Prompt,
    lane::Lane,
    outcome::{failure, local, synthetic_reply},
    tasks::AGENT,
};
use crate::{json::uuid, transcript::history::History};

/// Each with its description.
pub(crate) const BUILT_IN: [(&str, &str); 4] = [
    ("compact", "Replace the conversation so far by a summary"),
    ("clear", "Start a new session"),
    ("context", "Show how much of the context window is used"),
    ("usage", "Show what the session has cost"),
];

impl Driver {
    /// The result's fields, if the prompt is one of these commands.
    pub(super) async fn built_in(
        &self,
        lane: &Arc<Lane>,
        prompt: &Prompt,
        cancel: &CancellationToken,
    ) -> Option<Value> {
        let door = self.door;
        let (name, arguments) = prompt
            .command()
            .filter(|(name, _)| !door.launch.no_commands && !door.library.commands.contains_key(name))?;
        let outcome = match name.as_str() {
            "compact" => Ok(compact(lane, arguments, cancel).await),
            "clear" | "reset" | "new" => self.clear(lane).await,
            "context" => lane.context_usage().await.map(|usage| {
                say(
                    lane,
                    &format!(
                        "Context usage: {} of {} tokens ({}%)",
                        usage["totalTokens"], usage["maxTokens"], usage["percentage"]
                    ),
                )
            }),
            "usage" | "cost" => {
                let cost = door.ledger.lock().cost();
                Ok(say(lane, &format!("Estimated cost: ${cost:.4}")))
            }
            _ => return None,
        };
        Some(outcome.unwrap_or_else(|error| failure("error_during_execution", &error.message)))
    }

    async fn clear(&self, old: &Lane) -> Result<Value> {
        let door = self.door;
        door.wire.emit(json!({"type": "conversation_reset", "new_conversation_id": uuid(), "trigger": "clear"}));
        old.fire("SessionEnd", "clear", None, json!({"reason": "clear"})).await;
        door.tasks.stop_all(AGENT);
        door.ledger.lock().clear();
        let lane = Lane::open(door, door.new_transcript(None, None)?, History::default(), None).await?;
        *self.lane.lock() = lane.clone();
        lane.start_hooks("clear").await;
        lane.announce();
        Ok(local(""))
    }
}

async fn compact(lane: &Arc<Lane>, instructions: String, cancel: &CancellationToken) -> Value {
    let instructions = Some(instructions).filter(|text| !text.is_empty());
    let done = match lane.session.compact(&lane.caller(), instructions, cancel).await {
        Ok(done) => done,
        Err(error) => return say(lane, &format!("Error: {error}")),
    };
    lane.turn.lock().summary = Some(done.summary.clone());
    lane.after_compaction("manual").await;
    lane.compacted(Compacted {
        trigger: CompactionTrigger::Manual,
        summary: done.summary,
        tokens_before: done.tokens_before,
        session_id: String::new(),
        seq: None,
        ancestry: Vec::new(),
    });
    let message = json!({"role": "user", "content": "<local-command-stdout>Compacted</local-command-stdout>"});
    lane.show(json!({"type": "user", "message": message, "isReplay": true}));
    local("")
}

fn say(lane: &Lane, text: &str) -> Value {
    lane.announce();
    lane.show(json!({"type": "assistant", "message": synthetic_reply(text)}));
    local(text)
}
