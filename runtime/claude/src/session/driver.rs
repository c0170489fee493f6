//! The main conversation's turns, one after another.

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};
use snaffle_core::{CancellationToken, Error, Result};

use super::{
    inbox::Prompt,
    lane::{Halt, Lane},
    outcome::{failure, local},
    tasks::{AGENT, COMMAND},
};
use crate::{door::Door, json::Loose};

pub(crate) struct Driver {
    pub door: &'static Door,
    /// `/clear` replaces it.
    pub(super) lane: Mutex<Arc<Lane>>,
    /// Interrupts the current turn.
    cancel: Mutex<CancellationToken>,
    /// Fires when the process is ending.
    ending: CancellationToken,
    /// Held for the length of a turn.
    busy: tokio::sync::Mutex<()>,
    resumed: bool,
    deferred: bool,
}

impl Driver {
    pub async fn start(door: &'static Door) -> Result<Arc<Self>> {
        let (transcript, history) = door.open_transcript()?;
        let (resumed, deferred) = (!history.messages.is_empty(), history.deferred);
        let lane = Lane::open(door, transcript, history, None).await?;
        door.start_servers()?;
        if door.launch.debug {
            eprintln!(
                "[DEBUG] snaffle {}: session {} on {}",
                env!("CARGO_PKG_VERSION"),
                door.wire.session_id.lock(),
                lane.model_id()
            );
        }
        let (cancel, ending, busy) = Default::default();
        Ok(Arc::new(Self { door, lane: Mutex::new(lane), cancel, ending, busy, resumed, deferred }))
    }

    pub fn lane(&self) -> Arc<Lane> {
        self.lane.lock().clone()
    }

    pub fn accept(&self, prompt: Prompt) {
        if self.door.wire.state() == "idle" {
            self.door.wire.set_state("running");
        }
        self.lane().tell_fate(&prompt, "queued");
        self.door.inbox.push(prompt);
    }

    /// Ends the current turn and the subagents. Background commands go on.
    pub fn interrupt(&self) {
        self.cancel.lock().cancel();
        self.door.tasks.stop_all(AGENT);
    }

    /// Takes turns until stdin has ended and no work is left. Says whether the last result was an error.
    pub async fn drive(self: Arc<Self>) -> bool {
        let (door, mut failed) = (self.door, false);
        self.lane().start_hooks(if self.resumed { "resume" } else { "startup" }).await;
        if self.deferred {
            failed = self.turn(None).await;
        }
        while !self.ending.is_cancelled() {
            if let Some(prompt) = door.inbox.pop() {
                failed = self.turn(Some(prompt)).await;
                continue;
            }
            if door.tasks.count(AGENT) == 0 {
                door.wire.set_state("idle");
                if door.inbox.is_closed() && door.tasks.count(COMMAND) == 0 {
                    self.lane().fire("SessionEnd", "other", None, json!({"reason": "other"})).await;
                    break;
                }
            }
            door.inbox.changed.notified().await;
        }
        failed
    }

    /// One turn, with its result. Without a prompt it takes up the call that an earlier process deferred.
    async fn turn(&self, prompt: Option<Prompt>) -> bool {
        let _busy = self.busy.lock().await;
        let (lane, cancel) = (self.lane(), self.ending.child_token());
        *self.cancel.lock() = cancel.clone();
        self.door.wire.set_state("running");
        if matches!(lane.turn.lock().halt, Some(Halt::Deferred(_))) {
            // A new prompt means that the deferred call will not be answered.
            drop(lane.session.interrupt(None).await);
            lane.catch_up();
        }
        lane.begin_turn();
        self.door.permissions.end_grants();
        let mut fields = match &prompt {
            Some(prompt) => {
                lane.tell_fate(prompt, "started");
                lane.turn.lock().unnamed_prompt = prompt.tracked.then(|| prompt.uuid.clone());
                self.answer(&lane, prompt, &cancel).await
            }
            None => {
                self.door.servers.connect().await;
                lane.announce();
                lane.ending(lane.run(None, &cancel).await).await
            }
        };
        let (lane, failed) = (self.lane(), fields["is_error"] == true);
        if let Some(prompt) = &prompt {
            fields = fields.with(prompt.origin.as_ref().map(|origin| json!({"origin": origin})).unwrap_or_default());
            lane.turn.lock().prompts.splice(..0, prompt.tracked.then(|| prompt.uuid.clone()));
        }
        if !self.ending.is_cancelled() {
            lane.conclude(fields);
            prompt.iter().for_each(|prompt| {
                lane.tell_fate(prompt, if cancel.is_cancelled() { "cancelled" } else { "completed" })
            });
        }
        failed
    }

    async fn answer(&self, lane: &Arc<Lane>, prompt: &Prompt, cancel: &CancellationToken) -> Value {
        if let Some(fields) = self.built_in(lane, prompt, cancel).await {
            return fields;
        }
        // Prompts that piled up behind the last turn share this one.
        let piled = if prompt.from_task || prompt.command().is_some() { 0 } else { self.door.inbox.plain_prompts() };
        let ready = async {
            self.door.servers.connect().await;
            lane.vet(prompt).await
        };
        let vetted = cancel.run_until_cancelled(ready).await;
        lane.announce();

        if let Some(Err(why)) = vetted {
            lane.warn_blocked(&why);
            return local(&why);
        }
        let admitted = async {
            let mut content = lane.admit(prompt).await?;
            for other in (0..piled).filter_map(|_| self.door.inbox.pop()) {
                content.extend(lane.join(other).await);
            }
            Ok::<_, Error>(content)
        };
        let run = match cancel.run_until_cancelled(admitted).await {
            Some(Ok(content)) => lane.run(Some(content), cancel).await,
            Some(Err(error)) => return failure("error_during_execution", &error.message),
            None => Err(Error::cancelled()),
        };
        if run.is_err() {
            // The loop took nothing in.
            lane.forget_surroundings();
        }
        lane.after_compaction("auto").await;
        lane.ending(run).await
    }

    /// Stops all work, so that open calls get their results in the transcript and no process is left.
    pub async fn shut_down(&self) {
        let door = self.door;
        self.ending.cancel();
        [AGENT, COMMAND].into_iter().for_each(|kind| door.tasks.stop_all(kind));
        let _idle = self.busy.lock().await;
        tokio::join!(door.sessions.close_all(), door.servers.pool.shutdown());
    }
}
