//! From one run's events to spans, in OpenTelemetry's conventions for generative AI.

use std::{
    collections::HashMap,
    time::{SystemTime, UNIX_EPOCH},
};

use serde_json::{Value, json};
use snaffle_core::{Block, Event, Message, Role, Usage, text_of};

const INTERNAL: u8 = 1;
const CLIENT: u8 = 3;
const STATUS_ERROR: u8 = 2;

/// The caller's span, from a W3C `traceparent`.
pub(super) struct Parent {
    trace_id: String,
    span_id: String,
    pub sampled: bool,
}

impl Parent {
    pub fn parse(header: &str) -> Option<Self> {
        let header = header.trim().to_ascii_lowercase();
        let mut parts = header.split('-');
        let mut hex =
            |digits| parts.next().filter(|part| part.len() == digits && part.bytes().all(|b| b.is_ascii_hexdigit()));
        let (_version, trace_id, span_id, flags) = (hex(2)?, hex(32)?, hex(16)?, hex(2)?);
        let sampled = u8::from_str_radix(flags, 16).ok()? & 1 == 1;
        Some(Self { trace_id: trace_id.into(), span_id: span_id.into(), sampled })
    }
}

/// What a span stands for, within a session.
#[derive(PartialEq, Eq, Hash, Clone)]
enum Work {
    Run,
    Request,
    Call(String),
}

struct Open {
    id: String,
    parent_id: String,
    name: String,
    start: String,
    attributes: Value,
}

pub(super) struct Spans {
    trace_id: String,
    callers_span: String,
    content: bool,
    open: HashMap<(String, Work), Open>,
    /// Each `task` call's span outlives the call, since a background subagent may start later.
    task_spans: HashMap<(String, String), String>,
    pub finished: Vec<Value>,
}

impl Spans {
    pub fn new(parent: Option<Parent>, content: bool) -> Self {
        let new_trace = || (format!("{:032x}", fastrand::u128(1..)), String::new());
        let (trace_id, callers_span) = parent.map_or_else(new_trace, |parent| (parent.trace_id, parent.span_id));
        Self { trace_id, callers_span, content, open: HashMap::new(), task_spans: HashMap::new(), finished: Vec::new() }
    }

    pub fn see(&mut self, event: &Event) {
        let session = event.session_id();
        match event {
            Event::RunStarted(run) => {
                let link = run.ancestry.last();
                let call =
                    link.and_then(|link| self.task_spans.remove(&(link.session_id.clone(), link.call_id.clone())));
                let name = link.map_or("snaffle", |link| &link.agent);
                let parent_id = call.unwrap_or_else(|| self.callers_span.clone());
                self.start(
                    session,
                    Work::Run,
                    Some(parent_id),
                    ("invoke_agent", name),
                    json!({"gen_ai.agent.name": name}),
                );
            }
            Event::ReplyStarted(reply) => {
                let (provider, model) = reply.model.split_once('/').unwrap_or(("", &reply.model));
                let known = json!({"gen_ai.provider.name": provider_name(provider), "gen_ai.request.model": model});
                self.start(session, Work::Request, None, ("chat", model), known);
            }
            Event::ToolStarted(call) => {
                let arguments = self.content.then(|| call.input.to_string());
                let known = json!({"gen_ai.tool.name": call.tool, "gen_ai.tool.call.id": call.call_id, "gen_ai.tool.call.arguments": arguments});
                let id =
                    self.start(session, Work::Call(call.call_id.clone()), None, ("execute_tool", &call.tool), known);
                self.task_spans.insert((session.clone(), call.call_id.clone()), id);
            }
            Event::Retrying(retry) => {
                self.end(session, Work::Request, retry.error.kind.map(|kind| kind.as_str()), json!({}))
            }
            Event::Message(added) => self.message(session, &added.message),
            Event::RunEnded(run) => {
                let error =
                    run.error.as_ref().map(|error| error.kind.map_or(error.code.as_str(), |kind| kind.as_str()));
                let left: Vec<_> =
                    self.open.keys().filter(|(id, work)| id == session && *work != Work::Run).cloned().collect();
                left.into_iter().for_each(|(_, work)| self.end(session, work, error, json!({})));
                let mut learnt = usage(&run.usage);
                learnt["snaffle.stop_reason"] = run.stop_reason.as_str().into();
                self.end(session, Work::Run, error, learnt);
            }
            _ => {}
        }
    }

    fn message(&mut self, session: &str, message: &Message) {
        let content = self.content;
        let as_messages = || {
            let parts = message.content.iter().filter_map(|block| match block {
                Block::Text(block) => Some(json!({"type": "text", "content": block.text})),
                Block::ToolCall(call) => {
                    Some(json!({"type": "tool_call", "id": call.id, "name": call.name, "arguments": call.input}))
                }
                _ => None,
            });
            let mut one = json!({"role": message.role, "parts": parts.collect::<Vec<_>>()});
            message.finish.iter().for_each(|finish| one["finish_reason"] = finish.as_str().into());
            json!([one]).to_string()
        };
        match (message.role, message.content.first()) {
            (Role::User, _) => {
                let run = self.open.get_mut(&(session.to_owned(), Work::Run));
                if let Some(run) = run.filter(|run| content && run.attributes["gen_ai.input.messages"].is_null()) {
                    run.attributes["gen_ai.input.messages"] = as_messages().into();
                }
            }
            (Role::Assistant, _) => {
                let mut learnt = usage(&message.usage.clone().unwrap_or_default());
                learnt["gen_ai.response.finish_reasons"] = json!(Vec::from_iter(message.finish));
                learnt["gen_ai.output.messages"] = content.then(as_messages).into();
                self.end(session, Work::Request, None, learnt);
            }
            (Role::Tool, Some(Block::ToolResult(result))) => {
                let learnt = json!({"gen_ai.tool.call.result": content.then(|| text_of(&result.content))});
                self.end(session, Work::Call(result.call_id.clone()), result.is_error.then_some("tool_error"), learnt);
            }
            (Role::Tool, _) => {}
        }
    }

    /// Opens a span, under the session's run unless it has another parent, and gives its id.
    fn start(
        &mut self,
        session: &str,
        work: Work,
        parent_id: Option<String>,
        (operation, target): (&str, &str),
        mut attributes: Value,
    ) -> String {
        let run = || self.open.get(&(session.to_owned(), Work::Run)).map(|run| run.id.clone());
        let parent_id = parent_id.or_else(run).unwrap_or_else(|| self.callers_span.clone());
        attributes["gen_ai.operation.name"] = operation.into();
        attributes["gen_ai.conversation.id"] = session.into();
        let id = format!("{:016x}", fastrand::u64(1..));
        let span = Open { id: id.clone(), parent_id, name: format!("{operation} {target}"), start: now(), attributes };
        self.open.insert((session.to_owned(), work), span);
        id
    }

    fn end(&mut self, session: &str, work: Work, error: Option<&str>, mut learnt: Value) {
        let kind = if work == Work::Request { CLIENT } else { INTERNAL };
        let Some(span) = self.open.remove(&(session.to_owned(), work)) else { return };
        learnt["error.type"] = error.into();
        self.finished.push(json!({
            "traceId": self.trace_id,
            "spanId": span.id,
            "parentSpanId": span.parent_id,
            "name": span.name,
            "kind": kind,
            "startTimeUnixNano": span.start,
            "endTimeUnixNano": now(),
            "attributes": ([attributes(span.attributes), attributes(learnt)].concat()),
            "status": {"code": error.map_or(0, |_| STATUS_ERROR)},
        }));
    }
}

/// The conventions count cached tokens as input too.
fn usage(usage: &Usage) -> Value {
    let input = usage.input_tokens.saturating_add(usage.cache_read_tokens).saturating_add(usage.cache_write_tokens);
    json!({
        "gen_ai.usage.input_tokens": input,
        "gen_ai.usage.output_tokens": usage.output_tokens,
        "gen_ai.usage.cache_read.input_tokens": usage.cache_read_tokens,
        "gen_ai.usage.cache_creation.input_tokens": usage.cache_write_tokens,
        "snaffle.cost_usd": usage.cost_usd,
    })
}

fn provider_name(route: &str) -> &str {
    match route {
        "bedrock" => "aws.bedrock",
        "gemini" => "gcp.gemini",
        "vertex" => "gcp.vertex_ai",
        "codex" => "openai",
        other => other,
    }
}

/// An object's fields in OTLP's form, without those that are null.
pub(super) fn attributes(fields: Value) -> Vec<Value> {
    fn typed(value: &Value) -> Value {
        match value {
            Value::Number(number) if number.is_f64() => json!({"doubleValue": number}),
            Value::Number(number) => json!({"intValue": number.to_string()}),
            Value::Array(items) => json!({"arrayValue": {"values": items.iter().map(typed).collect::<Vec<_>>()}}),
            text => json!({"stringValue": text}),
        }
    }
    let present = fields.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    present.map(|(key, value)| json!({"key": key, "value": typed(value)})).collect()
}

fn now() -> String {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos().to_string()
}
