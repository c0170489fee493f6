//! What the model sees: the fold of the entries on one path through the tree.

use std::{collections::VecDeque, sync::Arc};

use snaffle_core::{
    Block, CompactionEntry, Decision, DecisionEntry, Message, PermissionRequest, Role, ToolCall, calls_of, new_id,
    text_block,
};

use crate::setup::Setup;

#[derive(Default)]
pub(crate) struct Conversation {
    pub setup: Option<Arc<Setup>>,
    /// Shared with the request in flight, so that a turn copies nothing.
    pub messages: Arc<Vec<Arc<Message>>>,
    /// See `ModelRequest::bound_from`.
    pub bound_from: usize,
    /// Whether the first message is a summary.
    pub summarised: bool,
    /// The last reply's calls that have no result yet, in order.
    pub calls: VecDeque<OpenCall>,
    /// The size that the provider last reported, plus an estimate of what came since.
    reported: u64,
    estimated: u64,
}

/// A call without a result, and how far it has come.
#[derive(Clone)]
pub(crate) struct OpenCall {
    pub call: ToolCall,
    pub decision: Option<DecisionEntry>,
    /// The answer to a parked `decision`.
    pub answer: Option<Decision>,
}

impl OpenCall {
    /// The request that it is parked on, unless that has been answered.
    pub fn waiting_on(&self) -> Option<&PermissionRequest> {
        self.decision.as_ref()?.request.as_ref().filter(|_| self.answer.is_none())
    }
}

impl Conversation {
    pub fn set_up(&mut self, setup: &Arc<Setup>) {
        self.setup = Some(setup.clone());
        self.start_over();
    }

    pub fn add(&mut self, message: &Arc<Message>) {
        let size = estimate(message);
        self.estimated += size;
        let usage = message.usage.iter();
        let counts = usage.flat_map(|u| [u.input_tokens, u.output_tokens, u.cache_read_tokens, u.cache_write_tokens]);
        self.reported = match counts.fold(0, u64::saturating_add) {
            0 => self.reported.saturating_add(size),
            total => total,
        };
        match message.role {
            Role::Assistant => {
                let open = |call: &ToolCall| OpenCall { call: call.clone(), decision: None, answer: None };
                self.calls = calls_of(&message.content).map(open).collect();
            }
            Role::Tool => drop(self.calls.pop_front()),
            Role::User => {}
        }
        Arc::make_mut(&mut self.messages).push(message.clone());
    }

    pub fn decide(&mut self, decision: &DecisionEntry) {
        if let Some(open) = self.calls.iter_mut().find(|open| open.call.id == decision.call_id) {
            (open.decision, open.answer) = (Some(decision.clone()), None);
        }
    }

    pub fn resolve(&mut self, id: &str, answer: &Decision) {
        if let Some(open) = self.calls.iter_mut().find(|open| open.waiting_on().is_some_and(|asked| asked.id == id)) {
            open.answer = Some(answer.clone());
        }
    }

    pub fn compact(&mut self, entry: &CompactionEntry) {
        let kept = self.messages.iter().skip_while(|message| Some(&message.id) != entry.keep_from.as_ref()).cloned();
        let text = format!(
            "The conversation so far was summarised to save space.\n\n<summary>\n{}\n</summary>",
            entry.summary
        );
        self.messages = Arc::new(std::iter::once(Arc::new(note(text))).chain(kept).collect());
        self.summarised = true;
        self.start_over();
    }

    /// The prefix has changed, so what was bound to it or measured with it no longer holds.
    fn start_over(&mut self) {
        let setup = self.setup.as_deref().map_or(0, |setup| {
            let tools = setup.tools.iter().map(|tool| tool.description.len() + json_len(&tool.input_schema));
            (setup.system.len() + tools.sum::<usize>()) as u64 / BYTES_PER_TOKEN
        });
        self.estimated = setup + self.messages.iter().map(|message| estimate(message)).sum::<u64>();
        self.reported = self.estimated;
        self.bound_from = self.messages.len();
    }

    /// About how many tokens the next request has. Servers that cut a prompt silently report too few, hence the floor.
    pub fn tokens(&self) -> u64 {
        self.reported.max(self.estimated * 2 / 3)
    }

    pub fn last(&self) -> Option<&Arc<Message>> {
        self.messages.last()
    }

    pub fn pending(&self) -> impl Iterator<Item = &PermissionRequest> {
        self.calls.iter().filter_map(OpenCall::waiting_on)
    }
}

pub(crate) fn message(id: String, role: Role, content: Vec<Block>) -> Message {
    Message { id, role, content, synthetic: None, provider: None, model: None, finish: None, usage: None }
}

/// A user message that the runtime or a hook wrote.
pub(crate) fn note(text: impl Into<String>) -> Message {
    Message { synthetic: Some(true), ..message(new_id(), Role::User, vec![text_block(text)]) }
}

pub(crate) const BYTES_PER_TOKEN: u64 = 4;

/// About how many tokens a message has.
pub(crate) fn estimate(message: &Message) -> u64 {
    4 + message.content.iter().map(estimate_block).sum::<u64>()
}

fn estimate_block(block: &Block) -> u64 {
    let bytes = match block {
        Block::Text(block) => block.text.len(),
        Block::Reasoning(block) => block.text.len(),
        Block::ToolCall(call) => call.name.len() + json_len(&call.input),
        Block::Opaque(block) => json_len(&block.data),
        Block::ToolResult(result) => return result.content.iter().map(estimate_block).sum(),
        Block::Image(_) => return 1_500,
        Block::Document(_) | Block::File(_) => return 5_000,
    };
    bytes as u64 / BYTES_PER_TOKEN
}

fn json_len(value: &serde_json::Value) -> usize {
    use serde_json::Value::{Array, Object, String};
    match value {
        String(text) => text.len() + 2,
        Array(items) => items.iter().map(json_len).sum(),
        Object(fields) => fields.iter().map(|(key, value)| key.len() + 4 + json_len(value)).sum(),
        _ => 4,
    }
}
