//! The five wire formats, and what they share.
//!
//! Going out, [`portable`] turns each message into a form that any service accepts, a [`Format`] encodes it, and
//! [`history`] keeps the result. Coming in, [`sse`] or [`frames`] splits the bytes into events, and the format's
//! [`Decoder`] adds them to a [`draft`] of the reply.

mod anthropic;
mod bedrock;
mod chat;
mod draft;
mod frames;
mod gemini;
mod history;
mod portable;
mod responses;
mod schema;
mod sse;
mod target;
mod tools;

use std::{borrow::Cow, fmt, io::Write, ops::Deref};

use serde::{Deserialize, Deserializer, de};
use serde_json::Value;
use snaffle_core::{DeltaSink, ModelRequest, Reply, Result, ToolSpec, Wire};
pub(crate) use target::Target;

use self::{draft::Draft, history::History, portable::Turn};
use crate::{catalogue, failure};

/// The most bytes of one event, and of the text of one reply.
const MAX_BYTES: usize = 64 << 20;

/// One wire format.
trait Format: Sync {
    /// Adds one message to the history.
    fn encode(&self, target: &Target, turn: Turn, history: &mut History);

    /// Where the messages begin that were made under the prefix that this request will have.
    fn bound_from(&self, request: &ModelRequest) -> usize {
        request.bound_from
    }

    /// One entry of the tool list.
    fn tool(&self, name: &str, description: &str, schema: Value) -> Value;

    /// The request's body.
    fn body(&self, target: &Target, request: &ModelRequest, history: &History) -> Vec<u8>;

    /// A decoder for one response.
    fn decoder(&self, target: &Target) -> Box<dyn Decoder>;
}

/// Reads the events of one response.
trait Decoder: Send {
    /// Takes one event. Only Bedrock's have a name outside their data.
    fn event(&mut self, name: &str, data: &[u8], draft: &mut Draft) -> Result<()>;

    /// Takes a response that was not streamed, as some gateways send whatever was asked.
    fn whole(&mut self, body: &Value, draft: &mut Draft) -> Result<()>;

    /// The stream is over: adds what was held back.
    fn end(&mut self, _draft: &mut Draft) {}
}

fn format_of(wire: Wire) -> &'static dyn Format {
    match wire {
        Wire::Anthropic => &anthropic::Anthropic,
        Wire::OpenaiChat => &chat::Chat,
        Wire::OpenaiResponses => &responses::Responses,
        Wire::Gemini => &gemini::Gemini,
        Wire::Bedrock => &bedrock::Bedrock,
    }
}

/// The body for a request. Only messages that are new since the session's last request are encoded.
pub(crate) fn body(target: &Target, request: &ModelRequest) -> Vec<u8> {
    let format = format_of(target.wire);
    let history = request.scratch.get::<parking_lot::Mutex<History>>();
    let mut history = history.lock();
    history.update(format, target, request);
    format.body(target, request, &history)
}

/// Turns the bytes of a response, in pieces of any size, into deltas and a reply.
pub(crate) struct Reader<'a> {
    target: &'a Target,
    framing: Framing,
    decoder: Box<dyn Decoder>,
    draft: Draft<'a>,
}

enum Framing {
    Sse(sse::Sse),
    Frames(frames::Frames),
}

impl<'a> Reader<'a> {
    pub fn new(target: &'a Target, tools: &'a [ToolSpec]) -> Self {
        let framing = match target.wire {
            Wire::Bedrock => Framing::Frames(frames::Frames::default()),
            _ => Framing::Sse(sse::Sse::default()),
        };
        Self { target, framing, decoder: format_of(target.wire).decoder(target), draft: Draft::new(tools) }
    }

    pub fn feed(&mut self, chunk: &[u8], sink: DeltaSink<'_>) -> Result<()> {
        let Self { decoder, draft, target, .. } = self;
        match &mut self.framing {
            Framing::Sse(sse) => sse.feed(chunk, &mut |data| {
                decoder.event("", data, draft)?;
                if target.wire == Wire::Anthropic {
                    sink(snaffle_core::Delta::AnthropicEvent(data));
                }
                Ok(())
            })?,
            Framing::Frames(frames) => frames.feed(chunk, &mut |name, data| decoder.event(name, data, draft))?,
        }
        if draft.size > MAX_BYTES { Err(too_large()) } else { Ok(()) }
    }

    /// Passes on all that is new since the last flush, as one delta a block.
    pub fn flush(&mut self, sink: DeltaSink<'_>) {
        self.draft.flush(sink);
    }

    /// Whether the wire's last event has come.
    pub fn is_done(&self) -> bool {
        self.draft.done
    }

    pub fn finish(self, sink: DeltaSink<'_>) -> Result<Reply> {
        let Self { target, framing, mut decoder, mut draft } = self;
        let unframed = match framing {
            Framing::Sse(sse) => {
                let (last, unframed) = sse.finish();
                // An event that lacks only its blank line is whole.
                if last.trim_ascii() == b"[DONE]" || serde_json::from_slice::<de::IgnoredAny>(&last).is_ok() {
                    decoder.event("", &last, &mut draft)?;
                } else if !last.is_empty() && !draft.done {
                    return Err(failure::cut_short());
                }
                unframed
            }
            Framing::Frames(frames) => frames.finish(),
        };
        match serde_json::from_slice::<Value>(&unframed) {
            Ok(body) if !body.get(0).unwrap_or(&body)["error"].is_null() => {
                return Err(failure::from_event(None, &body));
            }
            Ok(body) if draft.is_blank() => {
                decoder.whole(&body, &mut draft)?;
                draft.finish.ok_or_else(|| failure::malformed(format_args!("it is not a reply: {body}")))?;
            }
            Err(error) if draft.is_blank() && !error.is_eof() => {
                return Err(failure::malformed(format_args!("it is {}", String::from_utf8_lossy(&unframed).trim())));
            }
            _ => {}
        }
        decoder.end(&mut draft);
        draft.flush(sink);
        let hour_writes = draft.hour_writes;
        let mut reply = draft.into_reply()?;
        reply.usage.cost_usd =
            reply.usage.cost_usd.or_else(|| catalogue::cost(&target.info, &reply.usage, hour_writes));
        Ok(reply)
    }
}

fn too_large() -> snaffle_core::Error {
    failure::malformed(format_args!("it is larger than {} MB", MAX_BYTES >> 20))
}

/// Parses an event whose `type` field names it. One of a type outside `needed` may have any shape.
fn parse_event<'a, T: Deserialize<'a>>(data: &'a [u8], needed: &[&str]) -> Result<Option<T>> {
    // Checking the whole event once is quicker than checking each key.
    let parsed = str::from_utf8(data).map_or_else(|_| serde_json::from_slice(data), serde_json::from_str);
    parsed.map(Some).or_else(|error| {
        let event: Value = serde_json::from_slice(data).unwrap_or_default();
        let is_other = event["type"].as_str().is_some_and(|kind| !needed.iter().any(|it| kind.ends_with(it)));
        if is_other || data.trim_ascii() == b"[DONE]" { Ok(None) } else { Err(failure::malformed(error)) }
    })
}

/// A JSON string, borrowed where possible. A lone surrogate becomes U+FFFD and does not fail the reply.
#[derive(Default)]
struct Str<'a>(Cow<'a, str>);

impl Deref for Str<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Str<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Str<'de>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
                Ok(Str(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)))
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
                Ok(Str(String::from_utf8_lossy(bytes).into_owned().into()))
            }
        }
        deserializer.deserialize_bytes(Visitor)
    }
}

/// A value's text; empty if it is not a string.
fn str_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A value's items; none if it is not an array.
fn items_of(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A count of tokens; 0 if it is missing.
fn count_of(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}

/// An object with those of these fields that `value` has; absent if it has none.
fn pick(value: &Value, fields: &[&str]) -> Option<Value> {
    let present = fields.iter().filter(|field| !value[**field].is_null());
    let picked: serde_json::Map<_, _> = present.map(|field| ((*field).to_owned(), value[*field].clone())).collect();
    (!picked.is_empty()).then_some(picked.into())
}

/// A JSON object being written, so that encoded parts can be copied in as they are.
struct Body(Vec<u8>);

impl Body {
    fn new(request: &ModelRequest, history: &History) -> Self {
        let mut bytes = Vec::with_capacity(history.size() + request.system.len() * 9 / 8 + 512);
        bytes.push(b'{');
        Self(bytes)
    }

    /// Starts a field. The caller writes its value.
    fn key(&mut self, name: &str) -> &mut Vec<u8> {
        let comma = if self.0.len() > 1 { "," } else { "" };
        _ = write!(self.0, "{comma}\"{name}\":"); // Writing to memory cannot fail.
        &mut self.0
    }

    fn field(&mut self, name: &str, value: impl serde::Serialize) {
        _ = serde_json::to_writer(self.key(name), &value);
    }

    fn raw(&mut self, name: &str, parts: &[&str]) {
        let out = self.key(name);
        parts.iter().for_each(|part| out.extend_from_slice(part.as_bytes()));
    }

    /// Adds the fields of an object.
    fn extend(&mut self, fields: &Value) {
        fields.as_object().into_iter().flatten().for_each(|(name, value)| self.field(name, value));
    }

    fn end(mut self) -> Vec<u8> {
        self.0.push(b'}');
        self.0
    }
}
