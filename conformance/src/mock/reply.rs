//! What a test scripts: model replies, and plain HTTP pages.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

/// One reply of the model, in terms that fit every wire.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reply {
    /// A pattern that the request must fit. A string must be in the system prompt or a user message.
    pub when: Option<Value>,
    /// How many requests it answers; 0 is for ever. Default: 1.
    pub times: Option<usize>,
    /// Its text.
    pub text: Option<String>,
    /// Its reasoning, signed as the wire does.
    pub reasoning: Option<String>,
    /// Its tool calls.
    pub calls: Vec<Call>,
    /// Why it ends. Default: follows from `calls`.
    pub finish: Option<Finish>,
    /// The tokens to report.
    pub usage: Usage,
    /// Fail with the wire's own status and body; with `text`, in mid-stream after it.
    pub error: Option<Failure>,
    /// A body to send as it is.
    pub raw: Option<String>,
    /// The status for `raw`. Default: 200.
    pub status: Option<u16>,
    /// More response headers.
    pub headers: BTreeMap<String, String>,
    /// A gate to wait for before the first byte.
    pub hold: Option<String>,
    /// A gate to wait for between the content and the end.
    pub stall: Option<String>,
    /// Close the stream between the content and the end.
    pub cut: bool,
}

impl Reply {
    /// A reply that only says `text`.
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..Self::default() }
    }

    pub(super) fn finish(&self) -> Finish {
        self.finish.unwrap_or(if self.calls.is_empty() { Finish::EndTurn } else { Finish::ToolUse })
    }
}

/// A tool call in a reply.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    /// The tool.
    pub name: String,
    /// Its arguments. Default: none.
    #[serde(default)]
    pub input: Value,
    /// Its id. Default: a new one, or none on Gemini.
    pub id: Option<String>,
    /// Text to stream in place of `input`, for arguments that are cut off or malformed.
    pub raw: Option<String>,
}

impl Call {
    /// A call with a new id.
    pub fn new(name: impl Into<String>, input: Value) -> Self {
        Self { name: name.into(), input, ..Self::default() }
    }

    pub(super) fn id(&self, serial: usize, index: usize) -> String {
        self.id.clone().unwrap_or_else(|| format!("call_{serial}_{index}"))
    }

    pub(super) fn arguments(&self) -> String {
        self.raw.clone().unwrap_or_else(|| if self.input.is_null() { "{}".into() } else { self.input.to_string() })
    }
}

/// Why a reply ends.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Finish {
    /// The model is done.
    EndTurn,
    /// It waits for tool results.
    ToolUse,
    /// It ran out of output tokens.
    MaxTokens,
    /// It refused.
    Refusal,
    /// It wants the turn sent back. Only Anthropic has this; elsewhere it is `EndTurn`.
    Pause,
}

/// Token counts that do not overlap. Each wire reports them in its own way.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Usage {
    /// Uncached input.
    pub input: u64,
    /// Output.
    pub output: u64,
    /// Input read from the cache.
    pub cache_read: u64,
    /// Input written to the cache.
    pub cache_write: u64,
}

impl Default for Usage {
    fn default() -> Self {
        Self { input: 10, output: 5, cache_read: 0, cache_write: 0 }
    }
}

impl Usage {
    pub(super) fn all_input(self) -> u64 {
        self.input + self.cache_read + self.cache_write
    }
}

/// A way in which a service fails.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    /// The key is wrong.
    Auth,
    /// The balance is used up.
    Quota,
    /// Too many requests.
    RateLimit,
    /// The input exceeds the window.
    ContextOverflow,
    /// The request is malformed.
    InvalidRequest,
    /// No such model.
    NotFound,
    /// The service is busy.
    Overloaded,
    /// The service has a fault.
    Server,
}

/// A plain HTTP response, served for a path.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Page {
    /// The path, without a query.
    pub path: String,
    /// The method. Default: any.
    pub method: Option<String>,
    /// The status. Default: 200.
    pub status: Option<u16>,
    /// Response headers.
    pub headers: BTreeMap<String, String>,
    /// A string is sent as it is, and anything else as JSON.
    pub body: Value,
    /// A gate to wait for first.
    pub hold: Option<String>,
    /// How many requests it answers. Default: all.
    pub times: Option<usize>,
}
