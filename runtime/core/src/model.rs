//! The seam between the loop and a language model.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;

use crate::{Block, Effort, Finish, Message, ModelInfo, Result, Scratch, ToolSpec, Usage};

/// A model, with its route and credentials.
#[async_trait]
pub trait Model: Send + Sync {
    /// Its provider and id, and whatever else is known of it.
    fn info(&self) -> &ModelInfo;

    /// `provider/id`.
    fn name(&self) -> String {
        format!("{}/{}", self.info().provider, self.info().id)
    }

    /// Makes one attempt. The caller retries, applies the overall timeout, and cancels by dropping the future.
    /// A stream that ends before its finish signal is an error, never a reply.
    async fn reply(&self, request: ModelRequest<'_>, sink: DeltaSink<'_>) -> Result<Reply>;
}

/// Takes the pieces of a reply as they arrive. It never blocks. Deltas that arrived together should be merged first.
pub type DeltaSink<'a> = &'a mut (dyn FnMut(Delta<'_>) + Send);

/// What a model is asked.
#[derive(Clone, Copy)]
pub struct ModelRequest<'a> {
    /// Stable for the session; serves as a cache key.
    pub session_id: &'a str,
    /// The system prompt, possibly empty.
    pub system: &'a str,
    /// The tools on offer. It can be empty even though `messages` holds calls. Requests that pass the same
    /// `Arc` share one encoding of it.
    pub tools: &'a Arc<[ToolSpec]>,
    /// The conversation. It ends with a user or tool message, or with a reply whose finish is `pause`.
    ///
    /// Each reply with calls is followed at once by one tool message per call, in the calls' order. Call ids are
    /// unique. Roles can repeat, and replies can be empty, hold only reasoning, or come from any other model.
    pub messages: &'a [Arc<Message>],
    /// Messages before this index were made under another system prompt, tool list or history, so reasoning that
    /// is bound to its prefix must be left out of them.
    pub bound_from: usize,
    /// The output limit. Absent: the model's own, up to 32,000.
    pub max_tokens: Option<u64>,
    /// How hard to think. Absent: the provider's default.
    pub reasoning: Option<Effort>,
    /// Thinking tokens, for models that take a budget.
    pub reasoning_budget: Option<u64>,
    /// How long the stream may be silent.
    pub idle_timeout: Duration,
    /// Lives as long as the session is in memory. A wire keeps encoded messages here: between requests the same
    /// message is the same `Arc`.
    pub scratch: &'a Scratch,
}

/// Set in a session's [`Scratch`] to have the Anthropic wire send neighbouring user messages as one. The service reads
/// both forms alike, but gateways written against Claude Code have seen only this one.
#[derive(Default)]
pub struct JoinedTurns(pub std::sync::atomic::AtomicBool);

/// A piece of a reply. `block` is its index in the finished [`Reply::content`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub enum Delta<'a> {
    Text { block: usize, text: &'a str },
    Reasoning { block: usize, text: &'a str },
    ToolInput { block: usize, call_id: &'a str, name: &'a str, text: &'a str },
    // One event of an Anthropic Messages stream as it came, ahead of the pieces that it holds. Most sinks ignore it.
    AnthropicEvent(&'a [u8]),
}

/// A whole reply.
#[derive(Debug, Clone, PartialEq)]
pub struct Reply {
    /// Its blocks in order, with their opaque data.
    pub content: Vec<Block>,
    /// Why it ended.
    pub finish: Finish,
    /// What it used, with the cost if the price is known.
    pub usage: Usage,
}
