//! Entries as programs see them: one by one as events, or a stretch of them as a result.

use std::ops::RangeInclusive;

use snaffle_core::{
    Compacted, DecisionEntry, Denial, EntryBody, Event, Message, MessageAdded, Outcome, PromptQueued, RolledBack,
    RunEnded, RunEndedEntry, RunResult, RunStarted, StopReason, Tally, ToolDenied, ToolParked, ToolStarted, Usage,
};

use crate::history::{History, Record, usage_of};

/// Builds an event without the fields that the session fills in.
macro_rules! event {
    ($kind:ident { $($fields:tt)* }) => {
        snaffle_core::Event::from($kind { session_id: String::new(), seq: None, ancestry: Vec::new(), $($fields)* })
    };
}
pub(crate) use event;

pub(crate) fn run_ended(entry: RunEndedEntry) -> Event {
    let RunEndedEntry { run_id, stop_reason, text, output, usage, error } = entry;
    event!(RunEnded { run_id, stop_reason, text, output, usage, error })
}

impl History {
    /// The event that an entry stands for, if it stands for one.
    pub fn event(&self, seq: u64) -> Option<Event> {
        let node = self.node(seq);
        let mut event = match &node.record {
            Record::Message(message) => event!(MessageAdded { message: Message::clone(message) }),
            Record::Setup(_) => return None,
            Record::Other(body) => match &**body {
                EntryBody::Prompt(prompt) if prompt.forked_to.is_none() && prompt.synthetic.is_none() => {
                    event!(PromptQueued { message_id: prompt.message_id.clone() })
                }
                EntryBody::RunStarted(entry) => event!(RunStarted { run_id: entry.run_id.clone() }),
                EntryBody::RunEnded(entry) => run_ended(entry.clone()),
                EntryBody::Decision(entry) => decided(entry.clone())?,
                EntryBody::Compaction(entry) => event!(Compacted {
                    trigger: entry.trigger,
                    summary: entry.summary.clone(),
                    tokens_before: entry.tokens_before,
                }),
                EntryBody::Rollback(_) => {
                    let last = self.path(seq).into_iter().rev().find_map(|seq| self.node(seq).message());
                    event!(RolledBack { message_id: last.map(|message| message.id.clone()) })
                }
                _ => return None,
            },
        };
        *event.seq_mut() = Some(seq);
        Some(event)
    }

    /// What these entries used.
    pub fn tally_of(&self, seqs: RangeInclusive<u64>) -> Tally {
        let mut tally = Tally::default();
        for (_, node) in self.nodes(seqs) {
            if let Some((model, usage)) = node.message().and_then(|message| usage_of(message)) {
                tally.add(&model, usage);
            } else if let Some(EntryBody::Spent(spent)) = node.body() {
                tally.extend(&spent.usage_by_model);
            }
        }
        tally
    }

    /// What these entries came to, without `session_id` and `notifications`.
    pub fn result(&self, seqs: RangeInclusive<u64>) -> RunResult {
        let tally = self.tally_of(seqs.clone());
        let mut result = RunResult {
            session_id: String::new(),
            stop_reason: StopReason::Done,
            text: String::new(),
            output: None,
            error: None,
            usage: if tally.0.is_empty() { Usage::default() } else { tally.total() },
            usage_by_model: tally.0,
            denials: Vec::new(),
            messages: Vec::new(),
            notifications: Vec::new(),
        };
        for (_, node) in self.nodes(seqs) {
            result.messages.extend(node.message().map(|message| Message::clone(message)));
            match node.body() {
                Some(EntryBody::Decision(decision)) => result.denials.extend(denial(decision)),
                Some(EntryBody::Spent(spent)) => result.denials.extend_from_slice(&spent.denials),
                Some(EntryBody::RunEnded(end)) => conclude(&mut result, end),
                _ => {}
            }
        }
        result
    }
}

/// Gives a result the ending of a run. Where there are several, a failure is not hidden by a later success.
pub(crate) fn conclude(result: &mut RunResult, end: &RunEndedEntry) {
    if !end.text.is_empty() {
        result.text.clone_from(&end.text);
    }
    result.output.clone_from(&end.output);
    if result.error.is_none() || end.error.is_some() {
        (result.stop_reason, result.error) = (end.stop_reason, end.error.clone());
    }
}

pub(crate) fn denial(entry: &DecisionEntry) -> Option<Denial> {
    (entry.outcome == Outcome::Denied).then(|| Denial {
        call_id: entry.call_id.clone(),
        tool: entry.tool.clone(),
        input: entry.input.clone(),
        reason: entry.reason.clone(),
    })
}

fn decided(entry: DecisionEntry) -> Option<Event> {
    let DecisionEntry { call_id, tool, input, reason, .. } = entry;
    Some(match entry.outcome {
        Outcome::Allowed => event!(ToolStarted { call_id, tool, input, reason }),
        Outcome::Denied => event!(ToolDenied { call_id, tool, input, reason }),
        Outcome::Parked => event!(ToolParked { request: entry.request? }),
    })
}
