//! A strict mock of the model services: it speaks all five wires, follows a script, and refuses what they refuse.

mod anthropic;
mod bedrock;
mod chat;
mod claude;
mod gemini;
mod reply;
mod request;
mod responses;
mod rules;
mod seal;
mod server;

use std::collections::BTreeMap;

use serde_json::Value;

pub use reply::{Call, Failure, Finish, Page, Reply, Usage};
pub use request::{Conversation, Message, PageRequest, Request, Wire};
pub use rules::Rejection;
pub use server::Mock;

/// One wire's side of an exchange.
trait Format: Sync {
    /// What a request says. It never fails: judging is for `check`.
    fn read(&self, path: &str, body: &Value) -> Conversation;
    fn check(&self, request: &Request) -> rules::Verdict;
    /// `serial` differs for each request, and goes into ids.
    fn stream(&self, request: &Request, reply: &Reply, serial: usize) -> Stream;
    /// The status and body of a failure, with its usual message unless one is given.
    fn error(&self, failure: Failure, message: Option<&str>) -> (u16, Value);
    fn stream_error(&self, failure: Failure) -> Vec<u8>;
}

/// A streamed body, split where it may stall, fail or be cut.
struct Stream {
    content: Vec<u8>,
    end: Vec<u8>,
}

impl Wire {
    fn format(self) -> &'static dyn Format {
        match self {
            Self::Anthropic => &anthropic::Anthropic,
            Self::OpenaiChat => &chat::Chat,
            Self::OpenaiResponses => &responses::Responses,
            Self::Gemini => &gemini::Gemini,
            Self::Bedrock => &bedrock::Bedrock,
        }
    }

    fn request(self, path: &str, headers: BTreeMap<String, String>, body: Value) -> Request {
        let conversation = self.format().read(path, &body);
        Request { wire: self, path: path.into(), headers, body, conversation, rejected: None }
    }
}

/// Judges a request body as the service behind `path` would.
pub fn check(path: &str, body: &Value) -> Result<(), Rejection> {
    let unknown = || Rejection { failure: Failure::NotFound, message: format!("no service has the path {path}") };
    let wire = Wire::of(path).ok_or_else(unknown)?;
    wire.format().check(&wire.request(path, BTreeMap::new(), body.clone()))
}

/// Part of a request without its cache marks, which move from one request to the next.
pub fn without_cache_marks(value: &Value) -> Value {
    match value {
        Value::Array(items) => {
            items.iter().filter(|item| item.get("cachePoint").is_none()).map(without_cache_marks).collect()
        }
        Value::Object(fields) => {
            let kept = fields.iter().filter(|(key, _)| *key != "cache_control");
            kept.map(|(key, value)| (key.clone(), without_cache_marks(value))).collect()
        }
        other => other.clone(),
    }
}

/// The model in a path such as `/models/{model}:streamGenerateContent`.
fn model_in(path: &str) -> &str {
    path.rsplit_once("/models/").and_then(|(_, rest)| rest.split(':').next()).unwrap_or_default()
}

/// Text in two pieces, so that every client has to join deltas.
fn halves(text: &str) -> impl Iterator<Item = &str> {
    let (first, second) = text.split_at(text.floor_char_boundary(text.len() / 2));
    [first, second].into_iter().filter(|piece| !piece.is_empty())
}

fn sse(event: Option<&str>, data: &Value) -> Vec<u8> {
    let name = event.map(|name| format!("event: {name}\n")).unwrap_or_default();
    format!("{name}data: {data}\n\n").into()
}
