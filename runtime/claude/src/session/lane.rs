//! One conversation, the main one or a subagent's: its session in the loop, its transcript, and its current turn.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Weak},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use snaffle_agent::{Caller, Feed, Session, Submission};
use snaffle_core::{
    Block, CancellationToken, Entry, EntryBody, Error, MessageEntry, Metadata, Options, PromptEntry, Result, RunResult,
    RunStartedEntry, StopReason, ToolCall, Usage, calls_of, new_id, now_ms,
};

use super::{assemble::Wiring, tasks::Task};
use crate::{
    config::library::AgentKind,
    door::Door,
    host::permissions::Mode,
    json::{Loose, uuid},
    transcript::{Transcript, history::History},
};

/// How often a reply that hit the output limit is asked to go on.
const MAX_CONTINUATIONS: usize = 3;
const GO_ON: &str = "Your reply reached the output limit. Go on from where it stopped, in smaller pieces.";

const SPEAK_UP: &str = "Your reply was empty. Go on, and end with words for the user.";

pub(crate) struct Lane {
    pub door: &'static Door,
    pub session: Arc<Session>,
    pub transcript: Transcript,
    /// Absent in the main conversation.
    pub agent: Option<Subagent>,
    pub system_prompt: String,
    pub turn: Mutex<Turn>,
    pub told: Mutex<Told>,
    pub(super) feed: Arc<Feed>,
    me: Weak<Self>,
    call_ids: Mutex<HashSet<String>>,
}

pub(crate) struct Subagent {
    pub id: String,
    /// Its `subagent_type`.
    pub name: String,
    pub kind: AgentKind,
    pub model: String,
    pub task: Task,
    pub parent: Arc<Lane>,
}

/// What the model and the transcript have been told, and need not be told again.
#[derive(Default)]
pub(crate) struct Told {
    pub surroundings: Option<String>,
    /// Whether this process has compared those with how things are.
    pub is_current: bool,
    pub system_prompt: Option<String>,
    pub plan_mode: bool,
    /// The marker of an interrupt, which the transcript has and the model has not.
    pub interrupt: Option<&'static str>,
    /// What hooks want said with the next prompt.
    pub waiting: Vec<String>,
    /// How the SDKs sum the session up when it has no title.
    pub last_prompt: String,
}

/// All that happens between a prompt and its result.
#[derive(Default)]
pub(crate) struct Turn {
    pub began: Option<Instant>,
    pub api_time: Duration,
    pub requests: u64,
    /// The tool results and notes that were added.
    pub user_messages: u64,
    pub usage: Usage,
    pub last_usage: Usage,
    pub stop_reason: Option<&'static str>,
    /// The last reply's last text.
    pub text: String,
    pub denials: Vec<Value>,
    /// The tracked prompts that it answers.
    pub prompts: Vec<String>,
    /// The tracked prompt that began it, until an assistant message has named that.
    pub unnamed_prompt: Option<String>,
    pub halt: Option<Halt>,
    /// The calls that have no result yet.
    pub calls: HashMap<String, Call>,
    pub tool_uses: u64,
    /// The last reply's calls with their results, for PostToolBatch.
    pub batch: Vec<Value>,
    /// What to tell the model before its next request, and whether the host sees it too.
    pub notes: Vec<(String, bool)>,
    /// A summary that PostCompact hooks have not heard of.
    pub summary: Option<String>,
}

/// Why we end a turn that the loop would go on with.
#[derive(Clone, PartialEq)]
pub(crate) enum Halt {
    Budget,
    /// A hook said `continue: false`. The value is the `terminal_reason`.
    Hook(&'static str),
    /// A hook deferred this call.
    Deferred(Value),
}

#[derive(Default)]
pub(crate) struct Call {
    pub input: Value,
    /// What a hook that asked for approval gave as its reason.
    pub ask_reason: Option<String>,
    pub awaits_approval: bool,
    /// Whether a hook or the host decided, who then need not be told of a denial.
    pub decided_by_host: bool,
    /// Whether the approver changed the input.
    pub modified: bool,
    pub denial: Option<String>,
    pub started: bool,
}

impl Lane {
    pub async fn open(
        door: &'static Door,
        transcript: Transcript,
        history: History,
        agent: Option<Subagent>,
    ) -> Result<Arc<Self>> {
        let History { messages, system_prompt: first, surroundings, deferred } = history;
        let session = door.sessions.create(None, None, Metadata::new()).await?;
        let session = session.ok_or_else(|| Error::store("a new session's id is taken"))?;
        let call_ids =
            messages.iter().flat_map(|message| calls_of(&message.content)).map(|call| call.id.clone()).collect();

        let mut bodies = Vec::<EntryBody>::new();
        if deferred {
            // An open run, which the loop takes up as it would after a crash.
            let run_id = new_id();
            bodies.push(PromptEntry { message_id: run_id.clone(), ..PromptEntry::default() }.into());
            bodies.push(RunStartedEntry { run_id }.into());
        }
        bodies.extend(messages.into_iter().map(|message| MessageEntry { message }.into()));
        if !bodies.is_empty() {
            let entries: Vec<_> =
                (1..).zip(bodies).map(|(seq, body)| Entry { seq, parent: seq - 1, time: now_ms(), body }).collect();
            let log = door.sessions.catalog().log(session.id());
            log.lock().await?;
            log.append(&entries, false).await?;
            log.unlock().await;
        }

        let kept = first.clone().filter(|_| !door.launch.fresh_system_prompt);
        let system_prompt =
            agent.as_ref().map(|agent| agent.kind.prompt.clone()).or(kept).unwrap_or_else(|| door.system_prompt());
        Ok(Arc::new_cyclic(|me| Self {
            me: me.clone(),
            door,
            session,
            transcript,
            agent,
            system_prompt,
            turn: Mutex::default(),
            told: Mutex::new(Told { surroundings, system_prompt: first, ..Told::default() }),
            feed: Arc::default(),
            call_ids: Mutex::new(call_ids),
        }))
    }

    /// This conversation, then each one above it.
    pub fn lineage(&self) -> impl Iterator<Item = &Lane> {
        std::iter::successors(Some(self), |lane| lane.agent.as_ref().map(|agent| &*agent.parent))
    }

    pub fn root(&self) -> &Lane {
        self.lineage().last().unwrap_or(self)
    }

    /// The definition that it runs under, if any.
    pub fn kind(&self) -> Option<&AgentKind> {
        self.agent.as_ref().map_or(self.door.main_agent(), |agent| Some(&agent.kind))
    }

    /// A subagent's own mode counts only under `default`, and cannot be a bypass that the host did not permit.
    pub fn mode(&self) -> Mode {
        let permissions = &self.door.permissions;
        let Some(agent) = &self.agent else { return permissions.mode() };
        match (agent.parent.mode(), agent.kind.mode) {
            (_, Some(strict @ (Mode::Plan | Mode::DontAsk))) => strict,
            (Mode::Default, Some(own)) if own != Mode::Bypass || permissions.may_bypass() => own,
            (inherited, _) => inherited,
        }
    }

    pub fn model_id(&self) -> String {
        self.agent.as_ref().map_or_else(|| self.door.models.choice.lock().model.clone(), |agent| agent.model.clone())
    }

    pub fn with_call<T>(&self, id: &str, change: impl FnOnce(&mut Call) -> T) -> T {
        change(self.turn.lock().calls.entry(id.to_owned()).or_default())
    }

    /// The id itself, unless a server that numbers its calls from zero has used it before.
    pub fn unique_id(&self, id: &str) -> String {
        let is_new = !id.is_empty() && self.call_ids.lock().insert(id.to_owned());
        if is_new { id.to_owned() } else { format!("toolu_{}", uuid().replace('-', "")) }
    }

    /// Takes a reply's call, under the name of the tool that it means.
    pub fn adopt_call(&self, call: &mut ToolCall) {
        if let Some(meant) = self.door.launch.tool_aliases[&call.name].given() {
            call.name = meant;
        } else if call.name == "Task" {
            call.name = "Agent".into();
        }
        let input = self.shown_input(&call.name, &call.input);
        self.with_call(&call.id, |known| known.input = input);
    }

    /// A call's input as hooks and approvers see it, with paths absolute so that they can judge them.
    pub fn shown_input(&self, tool: &str, input: &Value) -> Value {
        let mut input = input.clone();
        if let Some(path) = input["file_path"].given().filter(|_| ["Read", "Write", "Edit"].contains(&tool)) {
            input["file_path"] = self.door.place.absolute(&path).to_string_lossy().into();
        }
        match tool {
            "Edit" if input.get("replace_all").is_none() => input.with(json!({"replace_all": false})),
            "ExitPlanMode" => input.with(self.written_plan()),
            _ => input,
        }
    }

    pub fn caller(self: &Arc<Self>) -> Caller {
        Caller { options: Arc::default(), assembler: Arc::new(Wiring(self.clone())) }
    }

    /// Has a run that is under way take up a new model, new tools or new folders.
    pub async fn reassemble(&self) {
        if let Some(caller) = self.me.upgrade().filter(|_| self.session.is_running()).map(|lane| lane.caller()) {
            // A model that cannot be used fails the next turn, and this one keeps its own.
            drop(self.session.set(&caller, Options::default()).await);
        }
    }

    pub fn begin_turn(&self) {
        *self.turn.lock() = Turn { began: Some(Instant::now()), ..Turn::default() };
    }

    /// Runs a prompt to the end of its turn. With none, it goes on with the call that was deferred.
    pub async fn run(self: &Arc<Self>, content: Option<Vec<Block>>, cancel: &CancellationToken) -> Result<RunResult> {
        let caller = self.caller();
        let mut result = self.run_once(&caller, content, cancel).await?;
        for _ in 0..MAX_CONTINUATIONS {
            if result.stop_reason != StopReason::MaxTokens {
                break;
            }
            let more = vec![self.add_note(GO_ON, true)];
            result = self.run_once(&caller, Some(more), cancel).await?;
        }
        let was_silent = {
            let turn = self.turn.lock();
            turn.text.trim().is_empty() && turn.stop_reason == Some("end_turn") && turn.halt.is_none()
        };
        if was_silent && result.stop_reason == StopReason::Done && result.output.is_none() && self.agent.is_none() {
            result = self.run_once(&caller, Some(vec![self.add_note(SPEAK_UP, true)]), cancel).await?;
        }
        Ok(result)
    }

    async fn run_once(
        &self,
        caller: &Caller,
        content: Option<Vec<Block>>,
        cancel: &CancellationToken,
    ) -> Result<RunResult> {
        let run = async {
            let Some(content) = content else {
                return match self.session.wait(caller, None, cancel).await {
                    Err(_) if cancel.is_cancelled() => self.session.interrupt(None).await.and(Err(Error::cancelled())),
                    result => result,
                };
            };
            let submission = Submission { content, overrides: Arc::new(Options::default()), ..Submission::default() };
            self.session.run(caller, submission, None, cancel).await
        };
        let mut run = std::pin::pin!(run);
        loop {
            tokio::select! {
                result = &mut run => {
                    self.catch_up();
                    return result;
                }
                Some(events) = self.feed.next() => self.translate(events),
            }
        }
    }
}
