//! What the mock was sent, in one form for all wires.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

/// A provider's request and stream format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Wire {
    /// Anthropic Messages, also on Vertex.
    Anthropic,
    /// OpenAI-compatible Chat Completions.
    OpenaiChat,
    /// OpenAI Responses.
    OpenaiResponses,
    /// The Gemini API, also on Vertex.
    Gemini,
    /// Bedrock Converse.
    Bedrock,
}

impl Wire {
    /// The wire that a path belongs to, going by its end.
    pub fn of(path: &str) -> Option<Self> {
        let path = path.split('?').next()?;
        [
            ("/messages", Self::Anthropic),
            (":streamRawPredict", Self::Anthropic),
            ("/chat/completions", Self::OpenaiChat),
            ("/responses", Self::OpenaiResponses),
            (":streamGenerateContent", Self::Gemini),
            (":generateContent", Self::Gemini),
            ("/converse-stream", Self::Bedrock),
            ("/converse", Self::Bedrock),
        ]
        .into_iter()
        .find_map(|(end, wire)| path.ends_with(end).then_some(wire))
    }
}

/// A model request.
#[derive(Clone, Debug, Serialize)]
pub struct Request {
    /// Its format.
    pub wire: Wire,
    /// Its path and query.
    pub path: String,
    /// Its headers, with names in lower case.
    pub headers: BTreeMap<String, String>,
    /// Its body.
    pub body: Value,
    /// What the body says.
    #[serde(flatten)]
    pub conversation: Conversation,
    /// Why it was refused, if it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rejected: Option<String>,
}

impl Request {
    /// The request as patterns see it, with `last` for its last message.
    pub fn to_json(&self) -> Value {
        let mut json = serde_json::json!(self);
        json["last"] = serde_json::json!(self.conversation.messages.last());
        json
    }
}

/// What a request says, whatever its wire.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Conversation {
    /// The model's id.
    pub model: String,
    /// The system prompt.
    pub system: String,
    /// The names of the tools on offer.
    pub tools: Vec<String>,
    /// The messages. Each tool result is one of its own.
    pub messages: Vec<Message>,
}

impl Conversation {
    /// Starts a message, and gives it to be filled in.
    pub(super) fn push(&mut self, role: &str) -> &mut Message {
        self.messages.push_mut(Message { role: role.into(), ..Message::default() })
    }

    /// The message that the next block of a turn belongs to, given where that turn began.
    pub(super) fn continued(&mut self, turn_start: usize, role: &str) -> &mut Message {
        if self.messages[turn_start..].last().is_none_or(|last| last.role != role) {
            self.push(role);
        }
        let last = self.messages.len() - 1;
        &mut self.messages[last]
    }
}

/// One message of a request.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Message {
    /// `user`, `assistant` or `tool`; or `system` for one in mid-conversation.
    pub role: String,
    /// Its text blocks, joined.
    pub text: String,
    /// The text of each reasoning block.
    pub reasoning: Vec<String>,
    /// Its calls, each `{id, name, input}`.
    pub calls: Vec<Value>,
    /// The media type of each image and document.
    pub media: Vec<String>,
    /// For a result, its call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_id: Option<String>,
    /// Whether it is a result that is marked as failed. The OpenAI wires have no such mark.
    pub is_error: bool,
}

/// A request to some other path.
#[derive(Clone, Debug, Serialize)]
pub struct PageRequest {
    /// Its method.
    pub method: String,
    /// Its path.
    pub path: String,
    /// Its query, decoded.
    pub query: BTreeMap<String, String>,
    /// Its headers, with names in lower case.
    pub headers: BTreeMap<String, String>,
    /// Its body as text.
    pub body: String,
    /// Its body, decoded as a form.
    pub form: BTreeMap<String, String>,
    /// The other host that it was meant for, when the mock was asked as a proxy. It is refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proxied: Option<String>,
}
