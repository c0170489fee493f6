//! A reply while it arrives. Deltas are slices of its blocks, so merging them costs nothing.

use serde_json::{Value, json};
use snaffle_core::{
    Block, Delta, DeltaSink, Finish, Opaque, Reasoning, Reply, Result, Text, ToolCall, ToolSpec, Usage,
};

use super::portable::portable_name;
use crate::{failure, script::new_call_id};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    Reasoning,
    Call,
    /// Text that the service keeps apart from the answer.
    Refusal,
    /// A block that is only its `opaque`.
    Opaque,
}

pub(super) struct Slot {
    pub kind: Kind,
    /// The text, or a call's arguments.
    pub text: String,
    pub opaque: Option<Value>,
    pub id: String,
    pub name: String,
    /// Whether the service said that a call's arguments are incomplete.
    pub cut_off: bool,
    /// How much of the text has been passed on.
    sent: usize,
}

#[derive(Default)]
pub(super) struct Draft<'a> {
    pub slots: Vec<Slot>,
    pub usage: Usage,
    /// How many of the cache writes last an hour.
    pub hour_writes: u64,
    /// Set once the reply is known to be whole.
    pub finish: Option<Finish>,
    /// Whether nothing more can follow.
    pub done: bool,
    /// The bytes held so far, roughly.
    pub size: usize,
    tools: &'a [ToolSpec],
    /// No slot before this one has text to pass on.
    unsent_from: usize,
}

impl<'a> Draft<'a> {
    pub fn new(tools: &'a [ToolSpec]) -> Self {
        Self { tools, ..Self::default() }
    }

    /// Whether no event has had any effect.
    pub fn is_blank(&self) -> bool {
        self.slots.is_empty() && self.finish.is_none() && self.usage == Usage::default()
    }

    /// Starts a block, and returns its index.
    pub fn open(&mut self, kind: Kind, opaque: Option<Value>) -> usize {
        let (text, id, name) = Default::default();
        self.slots.push(Slot { kind, text, opaque, id, name, cut_off: false, sent: 0 });
        self.size += size_of::<Slot>();
        self.slots.len() - 1
    }

    /// Starts a call. It is given an id if it has none.
    pub fn open_call(&mut self, id: &str, name: &str) -> usize {
        let at = self.open(Kind::Call, None);
        self.slots[at].id = if id.is_empty() { new_call_id() } else { id.to_owned() };
        self.name_call(at, name);
        at
    }

    /// Names a call, undoing any change that was made to the tool's name on the way out.
    pub fn name_call(&mut self, at: usize, name: &str) {
        let tool = self.tools.iter().find(|tool| portable_name(&tool.name) == name);
        self.slots[at].name = tool.map_or(name, |tool| &tool.name).to_owned();
    }

    pub fn push(&mut self, at: usize, text: &str) {
        self.slots[at].text.push_str(text);
        self.size += text.len();
        self.unsent_from = self.unsent_from.min(at);
    }

    /// Adds to the last block if it is of this kind and holds no opaque data, else to a new one.
    pub fn append(&mut self, kind: Kind, text: &str) {
        if !text.is_empty() {
            let at = match self.slots.last() {
                Some(last) if last.kind == kind && last.opaque.is_none() => self.slots.len() - 1,
                _ => self.open(kind, None),
            };
            self.push(at, text);
        }
    }

    /// Sets a block's whole text, of which the deltas were a start.
    pub fn complete(&mut self, at: usize, text: &str) {
        let slot = &mut self.slots[at];
        match text.strip_prefix(slot.text.as_str()) {
            Some(rest) => self.push(at, rest),
            None if text.is_empty() => {}
            None => (slot.text, slot.sent) = (text.to_owned(), text.len()),
        }
    }

    pub fn flush(&mut self, sink: DeltaSink<'_>) {
        for (block, slot) in self.slots.iter_mut().enumerate().skip(self.unsent_from) {
            let text = &slot.text[slot.sent..];
            match slot.kind {
                _ if text.is_empty() => {}
                Kind::Text => sink(Delta::Text { block, text }),
                Kind::Reasoning => sink(Delta::Reasoning { block, text }),
                Kind::Call => sink(Delta::ToolInput { block, call_id: &slot.id, name: &slot.name, text }),
                Kind::Refusal | Kind::Opaque => {}
            }
            slot.sent = slot.text.len();
        }
        self.unsent_from = self.slots.len();
    }

    pub fn into_reply(mut self) -> Result<Reply> {
        let has = |kind| self.slots.iter().any(|slot| slot.kind == kind);
        // Services say "stop" with calls pending, and the reverse.
        let finish = match self.finish.ok_or_else(failure::cut_short)? {
            Finish::EndTurn | Finish::ToolUse if has(Kind::Call) => Finish::ToolUse,
            Finish::EndTurn if has(Kind::Refusal) => Finish::Refusal,
            Finish::ToolUse => Finish::EndTurn,
            finish => finish,
        };
        if let (Finish::MaxTokens | Finish::Refusal, Some(last)) = (finish, self.slots.last_mut()) {
            last.cut_off |= last.text.trim().is_empty(); // No arguments yet is not the same as none.
        }
        Ok(Reply { content: self.slots.into_iter().map(Slot::into_block).collect(), finish, usage: self.usage })
    }
}

impl Slot {
    fn into_block(self) -> Block {
        let Self { kind, mut text, opaque, id, name, cut_off, .. } = self;
        text.shrink_to_fit();
        match kind {
            Kind::Text => Block::Text(Text { text, opaque }),
            Kind::Reasoning => Block::Reasoning(Reasoning { text, opaque }),
            Kind::Refusal => Block::Opaque(Opaque { data: json!({"type": "refusal", "refusal": text}) }),
            Kind::Opaque => Block::Opaque(Opaque { data: opaque.unwrap_or_default() }),
            Kind::Call => {
                let input = match text.trim() {
                    _ if cut_off => None,
                    "" | "null" => Some(json!({})),
                    text => serde_json::from_str(text).ok().filter(Value::is_object),
                };
                let raw_input = input.is_none().then_some(text);
                Block::ToolCall(ToolCall { id, name, input: input.unwrap_or_else(|| json!({})), raw_input, opaque })
            }
        }
    }
}

/// Which slot each of the service's block numbers is in.
#[derive(Default)]
pub(super) struct Numbering(Vec<(u64, usize)>);

impl Numbering {
    pub fn get(&self, number: u64) -> Option<usize> {
        self.0.iter().rev().find(|(known, _)| *known == number).map(|(_, at)| *at)
    }

    pub fn set(&mut self, number: u64, at: usize) -> usize {
        self.0.push((number, at));
        at
    }

    /// The slot of this number, which is opened as `kind` if the service never announced it.
    pub fn get_or_open(&mut self, number: u64, kind: Kind, draft: &mut Draft) -> usize {
        let known = self.get(number).filter(|at| draft.slots[*at].kind == kind);
        known.unwrap_or_else(|| self.set(number, draft.open(kind, None)))
    }
}
