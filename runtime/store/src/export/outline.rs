//! The tree of entries as a flat list of things to show, in reading order.

use std::collections::{HashMap, HashSet};

use snaffle_core::{Entry, EntryBody, Finish, Message, Role, SessionInfo, StopReason};

use super::{
    calls::{Calls, Part},
    figures,
    text::{brief, line, plain},
};

pub(super) struct Outline {
    pub title: String,
    /// When, where and on which models.
    pub about: String,
    pub id: String,
    pub totals: Vec<(&'static str, String)>,
    pub items: Vec<Item>,
}

pub(super) enum Item {
    Turn(Turn),
    Note(Note),
    /// The items from here to the matching `BranchEnd` were abandoned. It holds the start of their first prompt.
    BranchStart(String),
    BranchEnd,
}

pub(super) struct Turn {
    pub seq: u64,
    pub from_user: bool,
    pub speaker: String,
    /// Its time, or its tokens, cost and duration.
    pub figures: String,
    pub parts: Vec<Part>,
}

/// Something that happened between turns.
pub(super) struct Note {
    pub text: String,
    pub is_trouble: bool,
    /// Long text, to be folded. It may be empty.
    pub detail: String,
}

fn note(text: String, is_trouble: bool, detail: &str) -> Option<Item> {
    Some(Item::Note(Note { text: line(&text), is_trouble, detail: plain(detail) }))
}

impl Outline {
    pub fn new(info: &SessionInfo, entries: &[Entry]) -> Self {
        let mut about = vec![figures::date(info.created_at)];
        about.extend(info.cwd.clone());
        let models: snaffle_core::IndexMap<_, ()> =
            messages(entries).filter_map(|message| Some((message.model.clone()?, ()))).collect();
        about.extend(models.into_keys());
        Self {
            title: line(info.title.as_deref().unwrap_or("Untitled session")),
            about: line(&about.join(" · ")),
            id: line(&info.id),
            totals: figures::totals(entries),
            items: Reader::new(entries).items(),
        }
    }
}

fn messages(entries: &[Entry]) -> impl Iterator<Item = &Message> {
    entries.iter().filter_map(|entry| match &entry.body {
        EntryBody::Message(stored) => Some(&stored.message),
        _ => None,
    })
}

struct Reader<'a> {
    entries: &'a [Entry],
    /// The index of each entry's parent.
    parents: Vec<Option<usize>>,
    calls: Calls<'a>,
    message_ids: HashSet<&'a str>,
}

/// What is left to do in the walk over the tree.
enum Step {
    Show(usize),
    Branch(usize),
    /// Ends the branch whose start is at this index of the items.
    EndBranch(usize),
}

impl<'a> Reader<'a> {
    fn new(entries: &'a [Entry]) -> Self {
        let (mut parents, mut earlier) = (Vec::with_capacity(entries.len()), HashMap::new());
        for (index, entry) in entries.iter().enumerate() {
            parents.push(earlier.get(&entry.parent).copied());
            earlier.insert(entry.seq, index);
        }
        let message_ids = messages(entries).map(|message| message.id.as_str()).collect();
        Self { entries, parents, calls: Calls::new(entries), message_ids }
    }

    /// Each entry's children, and last the roots. The child that leads to the latest entry comes first.
    fn children(&self) -> Vec<Vec<usize>> {
        let top = self.entries.len();
        let (mut children, mut linked) = (vec![Vec::new(); top + 1], vec![false; top]);
        for latest in (0..top).rev() {
            let mut at = Some(latest);
            while let Some(index) = at.filter(|index| !linked[*index]) {
                linked[index] = true;
                at = self.parents[index];
                children[at.unwrap_or(top)].push(index);
            }
        }
        children
    }

    fn items(&self) -> Vec<Item> {
        let (children, mut items) = (self.children(), Vec::new());
        // A stack, not recursion: a path can be a hundred thousand entries long.
        let mut steps = vec![Step::Show(self.entries.len())];
        while let Some(step) = steps.pop() {
            match step {
                Step::Show(index) => {
                    items.extend(self.entries.get(index).and_then(|entry| self.item(entry, self.parents[index])));
                    if let Some((onward, abandoned)) = children[index].split_first() {
                        steps.push(Step::Show(*onward));
                        steps.extend(abandoned.iter().copied().map(Step::Branch));
                    }
                }
                Step::Branch(index) => {
                    steps.extend([Step::EndBranch(items.len()), Step::Show(index)]);
                    items.push(Item::BranchStart(String::new()));
                }
                Step::EndBranch(start) if start + 1 == items.len() => drop(items.pop()),
                Step::EndBranch(start) => {
                    let opening = items[start..].iter().take(10).find_map(|item| match item {
                        Item::Turn(Turn { parts, .. }) if let Some(Part::Text(text)) = parts.first() => {
                            Some(brief(text))
                        }
                        _ => None,
                    });
                    items[start] = Item::BranchStart(opening.unwrap_or_default());
                    items.push(Item::BranchEnd);
                }
            }
        }
        items
    }

    fn item(&self, entry: &Entry, parent: Option<usize>) -> Option<Item> {
        match &entry.body {
            EntryBody::Message(stored) => {
                let began = parent.map_or(entry.time, |parent| self.entries[parent].time);
                self.turn(entry, &stored.message, entry.time.saturating_sub(began))
            }
            EntryBody::Prompt(prompt) if !self.message_ids.contains(prompt.message_id.as_str()) => {
                let figures = match &prompt.forked_to {
                    Some(fork) => format!("run in session {}", line(fork)),
                    None => "not run".into(),
                };
                let parts = self.calls.parts(entry, &prompt.content, "\n\n");
                Some(Item::Turn(Turn { seq: entry.seq, from_user: true, speaker: "User".into(), figures, parts }))
            }
            EntryBody::Setup(setup) => {
                let tools: Vec<_> = setup.tools.iter().map(|tool| tool.name.as_str()).collect();
                let tools = if tools.is_empty() { "none".into() } else { tools.join(", ") };
                note("System prompt and tools".into(), false, format!("{}\n\nTools: {tools}", setup.system).trim())
            }
            EntryBody::Compaction(compaction) => {
                let before = figures::count(compaction.tokens_before);
                note(format!("History of {before} tokens compacted into a summary"), false, &compaction.summary)
            }
            EntryBody::Spent(spent) => {
                let each =
                    spent.usage_by_model.iter().map(|(model, used)| format!("{model} · {}", figures::usage(used)));
                let denials = spent.denials.iter();
                let denials: Vec<_> =
                    denials.map(|it| format!("Denied {} {}: {}", it.tool, it.input, it.reason)).collect();
                let denied = if denials.is_empty() { String::new() } else { format!(" · {} denied", denials.len()) };
                note(
                    format!("Subagent or summary: {}{denied}", each.collect::<Vec<_>>().join("; ")),
                    false,
                    &denials.join("\n"),
                )
            }
            EntryBody::RunEnded(run) => match (&run.error, &run.output) {
                (Some(error), _) => note(format!("Run ended: {}", error.message), true, ""),
                _ if run.stop_reason != StopReason::Done => note(format!("Run ended: {}", run.stop_reason), true, ""),
                (None, output) => note("Structured output".into(), false, &format!("{:#}", output.as_ref()?)),
            },
            EntryBody::Files(files) => {
                note(format!("Files cannot be rolled back past this point: {}", files.unrecorded.as_ref()?), false, "")
            }
            EntryBody::Rollback(_) => note("Rolled back to this point".into(), false, ""),
            EntryBody::Forked(fork) => note(format!("Forked here from session {}", fork.session_id), false, ""),
            EntryBody::Plan(plan) => note(format!("Plan {}", plan.state), false, ""),
            _ => None,
        }
    }

    fn turn(&self, entry: &Entry, message: &Message, took: u64) -> Option<Item> {
        let from_user = message.role == Role::User;
        let parts = self.calls.parts(entry, &message.content, if from_user { "\n\n" } else { "" });
        let (speaker, figures) = match message.role {
            Role::User if message.synthetic == Some(true) => ("Runtime", figures::date(entry.time)),
            Role::User => ("User", figures::date(entry.time)),
            Role::Tool if parts.is_empty() => return None,
            Role::Tool => ("Tool", figures::date(entry.time)),
            Role::Assistant => {
                let cut = (message.finish == Some(Finish::MaxTokens)).then(|| "cut off at the token limit".into());
                let all = [message.usage.as_ref().map(figures::usage), Some(figures::duration(took)), cut];
                (
                    message.model.as_deref().unwrap_or("Assistant"),
                    all.into_iter().flatten().collect::<Vec<_>>().join(" · "),
                )
            }
        };
        Some(Item::Turn(Turn { seq: entry.seq, from_user, speaker: brief(speaker), figures, parts }))
    }
}
