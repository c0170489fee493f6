//! A session's messages, encoded once and kept between requests.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    sync::Arc,
};

use serde_json::Value;
use snaffle_core::{Block, Finish, Message, ModelRequest, Role, Wire, calls_of};

use super::{
    Format, Target,
    portable::{self, Part, Turn},
    tools,
};

/// Whose turn a piece belongs in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Side {
    User,
    Assistant,
    Result,
    /// Media from a result, for wires that take it only from the user. It follows all the results of its reply.
    Aside,
}

/// How a wire writes turns.
pub(super) struct Layout {
    /// What opens a user's turn, what opens a model's, and what closes either.
    pub brackets: [&'static str; 3],
    /// Whether the user may not have two turns in a row.
    pub alternates: bool,
    /// A prompt-cache mark, and how many bytes before the end of a piece it goes.
    pub mark: Option<(&'static str, usize)>,
}

#[derive(Default)]
pub(super) struct History {
    /// What the encoding depends on, besides the messages.
    setup: u64,
    messages: Vec<Arc<Message>>,
    last_reply: Option<usize>,
    /// JSON values, joined by commas.
    pieces: Vec<(Side, String)>,
    bytes: usize,
    /// Whether any message holds a call.
    pub has_calls: bool,
    /// Images and documents since the last reply, and documents in all, for wires that limit them.
    pub media: MediaCount,
    /// The entries of the tool list, joined by commas.
    pub tools: Arc<str>,
}

#[derive(Default)]
pub(super) struct MediaCount {
    pub images: usize,
    pub documents: usize,
    pub all_documents: usize,
}

impl History {
    /// Encodes what the request has and the last one had not.
    pub fn update(&mut self, format: &dyn Format, target: &Target, request: &ModelRequest) {
        let request = &ModelRequest { bound_from: format.bound_from(request), ..*request };
        let Target { info, wire, dialect, takes_images, takes_pdfs, .. } = target;
        let setup = hash((&info.provider, &info.id, wire, dialect, takes_images, takes_pdfs, request.bound_from));
        let is_prefix = self.messages.len() <= request.messages.len()
            && self.messages.iter().zip(request.messages).all(|(known, now)| Arc::ptr_eq(known, now));
        if setup != self.setup || !is_prefix {
            *self = Self { setup, ..Self::default() };
        }
        for index in self.messages.len()..request.messages.len() {
            self.add(format, target, request, index);
            self.messages.push(request.messages[index].clone());
        }
        self.tools = tools::encode(*wire, request.tools);
    }

    fn add(&mut self, format: &dyn Format, target: &Target, request: &ModelRequest, index: usize) {
        let message = &*request.messages[index];
        let say = |text: &'static str| Turn::User(vec![Part::Text(text.into())]);
        match message.role {
            Role::User => format.encode(target, portable::user(message, target), self),
            Role::Assistant => {
                if self.pieces.is_empty() {
                    format.encode(target, say("(The conversation begins.)"), self);
                }
                format.encode(target, portable::reply(message, target, index < request.bound_from), self);
                let has_calls = calls_of(&message.content).next().is_some();
                // Only the model that paused can go on from its own turn. To others it would be a prefilled answer.
                let resumes = target.wire == Wire::Anthropic && portable::is_own(message, target);
                if message.finish == Some(Finish::Pause) && !has_calls && !resumes {
                    format.encode(target, say("Continue."), self);
                }
                self.has_calls |= has_calls;
                self.last_reply = Some(index);
            }
            Role::Tool => {
                let asked_in = self.last_reply.map(|index| &*request.messages[index]);
                for block in &message.content {
                    if let Block::ToolResult(result) = block {
                        format.encode(target, portable::result(result, asked_in, target), self);
                    }
                }
            }
        }
    }

    /// Adds values to a turn. With none, there is no turn.
    pub fn push(&mut self, side: Side, values: impl IntoIterator<Item = Value>) {
        let json = join(values);
        if json.is_empty() {
            return;
        }
        if side == Side::Assistant {
            (self.media.images, self.media.documents) = (0, 0);
        }
        let asides =
            self.pieces.iter().rev().take_while(|piece| side == Side::Result && piece.0 == Side::Aside).count();
        self.bytes += json.len() + 40;
        self.pieces.insert(self.pieces.len() - asides, (side, json));
    }

    /// About how many bytes the messages and tools take in a body.
    pub fn size(&self) -> usize {
        self.bytes + self.tools.len()
    }

    /// Writes the turns, joined by commas.
    pub fn write(&self, layout: &Layout, out: &mut Vec<u8>) {
        let [open_user, open_model, close] = layout.brackets;
        let marked = self.marked();
        let mut previous = None;
        for (index, (side, json)) in self.pieces.iter().enumerate() {
            let open = if *side == Side::Assistant { open_model } else { open_user };
            let separator = match (previous, *side) {
                (None, _) => ["", "", open],
                (Some(previous), side) if previous == side && side != Side::User => ["", ",", ""],
                (Some(Side::Assistant), _) | (_, Side::Assistant) => [close, ",", open],
                _ if layout.alternates => ["", ",", ""],
                _ => [close, ",", open],
            };
            let (mark, back) = layout.mark.filter(|_| marked.contains(&Some(index))).unwrap_or_default();
            let (start, end) = json.split_at(json.len() - back);
            for text in separator.into_iter().chain([start, mark, end]).filter(|text| !text.is_empty()) {
                out.extend_from_slice(text.as_bytes());
            }
            previous = Some(*side);
        }
        if previous.is_some() {
            out.extend_from_slice(close.as_bytes());
        }
    }

    /// Where this request ends, to be cached, and where the last one did: a service looks only a few blocks back
    /// from a mark, and one reply can have many calls.
    fn marked(&self) -> [Option<usize>; 2] {
        let last = |before: usize, of_model: bool| {
            self.pieces[..before].iter().rposition(|(side, _)| (*side == Side::Assistant) == of_model)
        };
        let now = last(self.pieces.len(), false);
        [now, now.and_then(|now| last(now, true)).and_then(|reply| last(reply, false))]
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

pub(super) fn join(values: impl IntoIterator<Item = Value>) -> String {
    let json = values.into_iter().filter_map(|value| serde_json::to_string(&value).ok());
    json.collect::<Vec<_>>().join(",")
}
