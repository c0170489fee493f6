//! A session's state: the fold of its log. Nothing here does I/O, and only `apply` changes anything.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    ops::RangeInclusive,
    sync::Arc,
};

use snaffle_core::{
    Block, Entry, EntryBody, Message, MessageEntry, Options, PlanEntry, PromptEntry, Receipt, Role, StopReason, Tally,
    Usage, calls_of, text_of,
};

use crate::{OUTPUT_TOOL, conversation::Conversation, conversation::estimate, settings::Settings, setup::Setup};

#[derive(Default)]
pub(crate) struct History {
    nodes: Vec<Node>,
    /// The active path.
    pub conversation: Conversation,
    pub settings: Settings,
    /// Prompts that no run has taken.
    pub inbox: VecDeque<Arc<PromptEntry>>,
    /// The run that has started and not ended. It stays here while it is parked.
    pub run: Option<OpenRun>,
    /// The settings when each unfinished prompt was stored. A later agent's rights must not reach an earlier one's work.
    submitted_under: HashMap<String, Settings>,
    /// The prompt of the last run that started.
    pub last_prompt: Option<Arc<PromptEntry>>,
    /// Where the last stretch of work without a pause began.
    pub interval_start: u64,
    /// The run that took each prompt.
    pub run_of: HashMap<String, String>,
    /// Each ended run's entries; for one that was parked, those since it last went on.
    pub ended: HashMap<String, RangeInclusive<u64>>,
    /// The run of each parked request that has been answered.
    pub resolved: HashMap<String, String>,
    /// By idempotency key. `session_id` is empty unless the prompt went to a fork.
    pub receipts: HashMap<String, Receipt>,
    pub message_seqs: HashMap<String, u64>,
    pub call_ids: HashSet<String>,
    pub plans: HashMap<String, PlanEntry>,
    pub tally: Tally,
    /// About how many tokens all the messages hold, as a measure of memory.
    pub weight: u64,
}

pub(crate) struct Node {
    pub parent: u64,
    time: u64,
    pub record: Record,
}

/// An entry's body. Messages and setups are shared with the conversation.
pub(crate) enum Record {
    Message(Arc<Message>),
    Setup(Arc<Setup>),
    Other(Box<EntryBody>),
}

pub(crate) struct OpenRun {
    pub prompt: Arc<PromptEntry>,
    /// The entry before the run.
    pub base: u64,
    /// Where it started or last went on.
    pub since: u64,
    pub parked: bool,
    /// What was set on the session since it started; this beats the run's own overrides.
    pub changes: Options,
    pub turns: u64,
    /// Its known cost so far, with its subagents'.
    pub cost: f64,
    /// Its last assistant text.
    pub text: String,
    pub output: Option<serde_json::Value>,
    pub bad_outputs: u64,
}

impl History {
    pub fn len(&self) -> u64 {
        self.nodes.len() as u64
    }

    pub fn node(&self, seq: u64) -> &Node {
        &self.nodes[seq as usize - 1]
    }

    pub fn nodes(&self, seqs: RangeInclusive<u64>) -> impl DoubleEndedIterator<Item = (u64, &Node)> {
        seqs.map(|seq| (seq, self.node(seq)))
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = (u64, &Node)> {
        self.nodes(1..=self.len())
    }

    pub fn entry(&self, seq: u64) -> Entry {
        let node = self.node(seq);
        let body = match &node.record {
            Record::Message(message) => MessageEntry { message: Message::clone(message) }.into(),
            Record::Setup(setup) => setup.entry().into(),
            Record::Other(body) => EntryBody::clone(body),
        };
        Entry { seq, parent: node.parent, time: node.time, body }
    }

    /// The `seq`s from the root to `leaf`.
    pub fn path(&self, leaf: u64) -> Vec<u64> {
        let up = std::iter::successors(Some(leaf), |&seq| (seq > 0).then(|| self.node(seq).parent));
        let mut path: Vec<_> = up.filter(|&seq| seq > 0).collect();
        path.reverse();
        path
    }

    /// The conversation as it stood at `leaf`.
    pub fn conversation_at(&self, leaf: u64) -> Conversation {
        let mut conversation = Conversation::default();
        self.path(leaf).into_iter().for_each(|seq| extend(&mut conversation, &self.node(seq).record));
        conversation
    }

    /// The id of the run that can make progress now, if any can.
    pub fn next_run(&self) -> Option<&str> {
        let next = self.inbox.front();
        let prompt = match &self.run {
            Some(run) if !run.parked || self.conversation.pending().next().is_none() => Some(&run.prompt),
            Some(_) => next.filter(|prompt| prompt.rewind_to.is_some()),
            None => next,
        };
        prompt.map(|prompt| prompt.message_id.as_str())
    }

    /// The last entry before the open run, or with none the last of all.
    pub fn before_run(&self) -> u64 {
        self.run.as_ref().map_or(self.len(), |run| run.base)
    }

    /// The prompt of the open run or in the inbox that has this id.
    pub fn prompt(&self, id: &str) -> Option<&Arc<PromptEntry>> {
        self.run.iter().map(|run| &run.prompt).chain(&self.inbox).find(|prompt| prompt.message_id == id)
    }

    /// The settings that this prompt was submitted under.
    pub fn settings_of(&self, prompt: &PromptEntry) -> &Settings {
        self.submitted_under.get(&prompt.message_id).unwrap_or(&self.settings)
    }

    /// The guards and client tools that this prompt's agent and call had.
    pub fn required_by<'a>(&'a self, prompt: &'a PromptEntry) -> impl Iterator<Item = &'a String> {
        self.settings_of(prompt).requires.iter().chain(&prompt.requires)
    }

    /// Takes in the next entry. Its `seq` and `parent` have been checked.
    pub fn apply(&mut self, Entry { seq, parent, time, body }: Entry) {
        if parent != seq - 1 {
            self.conversation = self.conversation_at(parent);
        }
        let record = match body {
            EntryBody::Message(entry) => {
                self.apply_message(seq, &entry.message);
                Record::Message(Arc::new(entry.message))
            }
            EntryBody::Setup(entry) => Record::Setup(Arc::new(Setup::of(entry))),
            body => {
                self.apply_other(seq, &body);
                Record::Other(Box::new(body))
            }
        };
        extend(&mut self.conversation, &record);
        self.nodes.push(Node { parent, time, record });
    }

    fn apply_message(&mut self, seq: u64, message: &Message) {
        self.message_seqs.insert(message.id.clone(), seq);
        self.call_ids.extend(calls_of(&message.content).map(|call| call.id.clone()));
        self.weight += estimate(message);
        if let Some((model, usage)) = usage_of(message) {
            self.spend(&model, usage);
        }
        let Some(run) = &mut self.run else { return };
        match (message.role, message.content.first()) {
            (Role::User, _) => {
                run.output = None;
                if take(&mut self.inbox, &message.id).is_some() {
                    self.run_of.insert(message.id.clone(), run.prompt.message_id.clone());
                }
            }
            (Role::Assistant, _) => {
                run.turns += 1;
                run.text = Some(text_of(&message.content))
                    .filter(|text| !text.is_empty())
                    .unwrap_or(std::mem::take(&mut run.text));
            }
            (Role::Tool, Some(Block::ToolResult(result))) if result.name == OUTPUT_TOOL => {
                if result.is_error {
                    run.bad_outputs += 1;
                } else {
                    run.output.clone_from(&result.value);
                }
            }
            (Role::Tool, _) => {}
        }
    }

    fn apply_other(&mut self, seq: u64, body: &EntryBody) {
        match body {
            EntryBody::Settings(entry) => {
                let sets = self.settings.sets;
                self.settings.apply(entry);
                if let Some(run) = self.run.as_mut().filter(|_| self.settings.sets > sets) {
                    run.changes.overlay(&entry.options);
                }
            }
            EntryBody::Prompt(prompt) => self.queue(seq, prompt),
            EntryBody::RunStarted(entry) => self.start(seq, &entry.run_id),
            EntryBody::RunEnded(entry) => self.end(seq, &entry.run_id, entry.stop_reason),
            EntryBody::Resolved(entry) => {
                if let Some(run) = &self.run {
                    self.resolved.insert(entry.call_id.clone(), run.prompt.message_id.clone());
                    self.interval_start = seq;
                }
            }
            EntryBody::Spent(entry) => entry.usage_by_model.iter().for_each(|(model, usage)| self.spend(model, usage)),
            EntryBody::Rollback(_) => self.run = None,
            EntryBody::Forked(_) => self.tally = Tally::default(),
            EntryBody::Plan(plan) => drop(self.plans.insert(plan.plan_id.clone(), plan.clone())),
            _ => {}
        }
    }

    fn spend(&mut self, model: &str, usage: &Usage) {
        self.tally.add(model, usage);
        if let Some(run) = &mut self.run {
            run.cost += usage.cost_usd.unwrap_or_default();
        }
    }

    fn queue(&mut self, seq: u64, prompt: &PromptEntry) {
        if let Some(key) = &prompt.idempotency_key {
            let session_id = prompt.forked_to.clone().unwrap_or_default();
            self.receipts.insert(key.clone(), Receipt { session_id, message_id: prompt.message_id.clone(), seq });
        }
        if prompt.forked_to.is_some() {
            return;
        }
        if self.run.is_none() && self.inbox.is_empty() {
            self.interval_start = seq;
        }
        self.submitted_under.insert(prompt.message_id.clone(), self.settings.clone());
        // A rollback jumps the queue, but not an earlier rollback, which would then undo it.
        let goes_first = |queued: &&Arc<PromptEntry>| prompt.rewind_to.is_none() || queued.rewind_to.is_some();
        let place = self.inbox.iter().take_while(goes_first).count();
        self.inbox.insert(place, Arc::new(prompt.clone()));
    }

    fn start(&mut self, seq: u64, id: &str) {
        self.ended.remove(id);
        if let Some(prompt) = take(&mut self.inbox, id) {
            self.run_of.insert(id.to_owned(), id.to_owned());
            self.last_prompt = Some(prompt.clone());
            self.run = Some(OpenRun {
                prompt,
                base: seq - 1,
                since: seq,
                parked: false,
                changes: Options::default(),
                turns: 0,
                cost: 0.0,
                text: String::new(),
                output: None,
                bad_outputs: 0,
            });
        } else if let Some(run) = &mut self.run {
            (run.since, run.parked) = (seq, false);
        }
    }

    fn end(&mut self, seq: u64, id: &str, reason: StopReason) {
        let mut since = seq;
        match &mut self.run {
            Some(run) if run.prompt.message_id == id => {
                since = if run.parked { seq } else { run.since };
                run.parked = true;
                if reason != StopReason::Parked {
                    self.run = None;
                    // A background subagent's report means nothing outside its run.
                    self.inbox.retain(|prompt| prompt.synthetic != Some(true));
                }
            }
            _ => {
                take(&mut self.inbox, id);
                self.run_of.insert(id.to_owned(), id.to_owned());
            }
        }
        if reason != StopReason::Parked {
            self.submitted_under.remove(id);
        }
        self.ended.insert(id.to_owned(), since..=seq);
    }
}

fn extend(conversation: &mut Conversation, record: &Record) {
    match record {
        Record::Message(message) => conversation.add(message),
        Record::Setup(setup) => conversation.set_up(setup),
        Record::Other(body) => match &**body {
            EntryBody::Decision(decision) => conversation.decide(decision),
            EntryBody::Resolved(entry) => conversation.resolve(&entry.call_id, &entry.decision),
            EntryBody::Compaction(entry) => conversation.compact(entry),
            _ => {}
        },
    }
}

fn take(inbox: &mut VecDeque<Arc<PromptEntry>>, id: &str) -> Option<Arc<PromptEntry>> {
    inbox.remove(inbox.iter().position(|prompt| prompt.message_id == id)?)
}

/// A reply's `provider/id` and usage.
pub(crate) fn usage_of(message: &Message) -> Option<(String, &Usage)> {
    Some((format!("{}/{}", message.provider.as_ref()?, message.model.as_ref()?), message.usage.as_ref()?))
}

impl Node {
    pub fn message(&self) -> Option<&Arc<Message>> {
        match &self.record {
            Record::Message(message) => Some(message),
            Record::Setup(_) | Record::Other(_) => None,
        }
    }

    pub fn body(&self) -> Option<&EntryBody> {
        match &self.record {
            Record::Message(_) | Record::Setup(_) => None,
            Record::Other(body) => Some(body),
        }
    }
}
