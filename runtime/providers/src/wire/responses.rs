//! OpenAI Responses, stateless: nothing is stored at the service, and reasoning travels encrypted.

use serde::Deserialize;
use serde_json::{Value, json};
use snaffle_core::{Effort, Finish, ModelRequest, Result, Usage};

use super::{
    Body, Decoder, Format, Str, Target,
    chat::data_url,
    count_of,
    draft::{Draft, Kind, Numbering},
    history::{History, Layout, Side},
    items_of, parse_event, pick,
    portable::{Part, Said, Turn},
    str_of,
    target::USUAL_EFFORTS,
};
use crate::{failure, route::Dialect};

/// A ChatGPT plan takes function tools only inside a namespace.
const NAMESPACE: &str = "agent";
const MIN_OUTPUT_TOKENS: u64 = 16;
const LAYOUT: Layout = Layout { brackets: [""; 3], alternates: false, mark: None };

pub(super) struct Responses;

impl Format for Responses {
    fn encode(&self, target: &Target, turn: Turn, history: &mut History) {
        match turn {
            Turn::User(parts) => {
                let content: Value = parts.iter().map(part).collect();
                history.push(Side::User, [json!({"type": "message", "role": "user", "content": content})]);
            }
            Turn::Reply(mut said) => {
                while said.pop_if(|said| matches!(said, Said::Reasoning { .. })).is_some() {}
                // The service ties reasoning to the items after it by their ids: send all of that, or none.
                let is_linked = said.iter().all(can_link);
                history.push(Side::Assistant, said.iter().filter_map(|said| item(target, said, is_linked)));
            }
            Turn::Result(outcome) => {
                let texts = outcome.parts.iter().map(|it| if let Part::Text(text) = it { Some(&**text) } else { None });
                let output: Value = match texts.collect::<Option<Vec<_>>>() {
                    Some(texts) => texts.join("\n").into(),
                    None => outcome.parts.iter().map(part).collect(),
                };
                let result = json!({"type": "function_call_output", "call_id": outcome.id, "output": output});
                history.push(Side::Result, [result]);
            }
        }
    }

    fn tool(&self, name: &str, description: &str, schema: Value) -> Value {
        json!({"type": "function", "name": name, "description": description, "parameters": schema, "strict": false})
    }

    fn body(&self, target: &Target, request: &ModelRequest, history: &History) -> Vec<u8> {
        let is_plan = target.dialect == Dialect::ChatGpt;
        let mut body = Body::new(request, history);
        body.field("model", &target.info.id);
        body.field("stream", true);
        body.field("store", false);
        body.field("prompt_cache_key", &request.session_id[..request.session_id.floor_char_boundary(64)]);
        if let Some(limit) = target.max_tokens(request).filter(|_| !is_plan) {
            body.field("max_output_tokens", limit.max(MIN_OUTPUT_TOKENS));
        }
        if target.can("reasoning").unwrap_or(!target.info.id.starts_with("gpt-4")) {
            body.field("include", ["reasoning.encrypted_content"]);
            // Summaries need a verified organisation, so they are asked for only along with a level.
            match target.wanted_effort(request).map(|wanted| target.nearest_effort(wanted, USUAL_EFFORTS)) {
                Some(Effort::None) => body.field("reasoning", json!({"effort": "none"})),
                Some(effort) => body.field("reasoning", json!({"effort": effort, "summary": "auto"})),
                None => {}
            }
        }
        match &*history.tools {
            "" => {}
            tools if is_plan => {
                let rest = r#"","description":"The tools of this agent.","tools":["#;
                body.raw("tools", &[r#"[{"type":"namespace","name":""#, NAMESPACE, rest, tools, "]}]"]);
            }
            tools => body.raw("tools", &["[", tools, "]"]),
        }
        if is_plan || !request.system.trim().is_empty() {
            body.field("instructions", request.system);
        }
        let out = body.key("input");
        out.push(b'[');
        history.write(&LAYOUT, out);
        out.push(b']');
        body.end()
    }

    fn decoder(&self, _: &Target) -> Box<dyn Decoder> {
        Box::<Stream>::default()
    }
}

fn part(part: &Part) -> Value {
    match part {
        Part::Text(text) => json!({"type": "input_text", "text": text}),
        Part::Image { media_type, data } => {
            json!({"type": "input_image", "image_url": data_url(media_type, data), "detail": "auto"})
        }
        Part::Pdf { name, data } => {
            json!({"type": "input_file", "filename": name, "file_data": data_url("application/pdf", data)})
        }
    }
}

/// Whether this can go back under its id. Reasoning must bring its content, since the service has kept none.
fn can_link(said: &Said) -> bool {
    match said {
        Said::Text { opaque, .. } | Said::Call { opaque, .. } => opaque.is_some_and(|it| it["id"].is_string()),
        Said::Reasoning { opaque, .. } => opaque
            .is_some_and(|it| !str_of(&it["encrypted_content"]).is_empty() || !items_of(&it["content"]).is_empty()),
        Said::Opaque(_) => true,
    }
}

fn item(target: &Target, said: &Said, is_linked: bool) -> Option<Value> {
    let (mut item, opaque) = match said {
        Said::Reasoning { opaque, .. } => return opaque.filter(|_| is_linked).cloned(),
        Said::Opaque(item) => return is_linked.then(|| (*item).clone()),
        Said::Text { text, opaque } if is_linked => {
            let content = json!([{"type": "output_text", "text": text, "annotations": []}]);
            (json!({"type": "message", "role": "assistant", "status": "completed", "content": content}), opaque)
        }
        Said::Text { text, .. } if text.trim().is_empty() => return None,
        Said::Text { text, opaque } => (json!({"type": "message", "role": "assistant", "content": text}), opaque),
        Said::Call { id, name, input, opaque } => {
            let mut call =
                json!({"type": "function_call", "call_id": id, "name": name, "arguments": input.to_string()});
            if target.dialect == Dialect::ChatGpt && opaque.is_none() {
                call["namespace"] = NAMESPACE.into();
            }
            (call, opaque)
        }
    };
    let fields = opaque.and_then(Value::as_object).into_iter().flatten();
    fields.filter(|(name, _)| is_linked || *name != "id").for_each(|(name, value)| item[name] = value.clone());
    Some(item)
}

#[derive(Deserialize)]
struct Event<'a> {
    #[serde(rename = "type", borrow, default)]
    kind: Str<'a>,
    output_index: Option<u64>,
    #[serde(borrow)]
    item_id: Option<Str<'a>>,
    #[serde(borrow)]
    delta: Option<Str<'a>>,
    item: Option<Box<Value>>,
    #[serde(borrow)]
    response: Option<&'a serde_json::value::RawValue>,
}

/// The fields of a response that matter. It also repeats the instructions and the tools, which are skipped.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Outcome {
    status: Value,
    output: Value,
    usage: Value,
    error: Value,
    incomplete_details: Value,
}

#[derive(Default)]
struct Stream {
    items: Numbering,
    /// The ids of the items, for servers that give no `output_index`.
    ids: Vec<String>,
    has_finished_item: bool,
}

impl Decoder for Stream {
    fn event(&mut self, _: &str, data: &[u8], draft: &mut Draft) -> Result<()> {
        const NEEDED: &[&str] = &["_text.delta", "arguments.delta", "item.done", "completed", "failed", "error"];
        let Some(event) = parse_event::<Event>(data, NEEDED)? else { return Ok(()) };
        let id = event.item.as_ref().map_or(event.item_id.as_deref().unwrap_or_default(), |item| {
            item["id"].as_str().unwrap_or(str_of(&item["call_id"]))
        });
        let mut number = || event.output_index.unwrap_or_else(|| number_of(&mut self.ids, id));
        let kind = match (event.kind.strip_prefix("response.").unwrap_or(&event.kind), &event.item) {
            ("output_text.delta", _) => Kind::Text,
            ("reasoning_summary_text.delta" | "reasoning_text.delta", _) => Kind::Reasoning,
            ("function_call_arguments.delta", _) => Kind::Call,
            ("output_item.added", Some(item)) if item["type"] == "function_call" => {
                self.items.set(number(), draft.open_call(str_of(&item["call_id"]), str_of(&item["name"])));
                return Ok(());
            }
            ("output_item.done", Some(item)) => {
                let number = number();
                self.finish_item(number, item, draft);
                return Ok(());
            }
            (status @ ("completed" | "incomplete" | "failed" | "done"), _) => {
                let outcome = event.response.map(|response| serde_json::from_str(response.get()));
                return self.conclude(
                    status,
                    outcome.transpose().map_err(failure::malformed)?.unwrap_or_default(),
                    draft,
                );
            }
            ("error" | "", _) => {
                return Err(failure::from_event(None, &serde_json::from_slice(data).unwrap_or_default()));
            }
            _ => return Ok(()),
        };
        let number = number();
        let at = self.items.get_or_open(number, kind, draft);
        draft.push(at, &event.delta.unwrap_or_default());
        Ok(())
    }

    fn whole(&mut self, body: &Value, draft: &mut Draft) -> Result<()> {
        match (body["status"].as_str(), Outcome::deserialize(body)) {
            (Some(status @ ("completed" | "incomplete" | "failed")), Ok(outcome)) => {
                self.conclude(status, outcome, draft)
            }
            _ => Ok(()),
        }
    }
}

fn number_of(ids: &mut Vec<String>, id: &str) -> u64 {
    let known = ids.iter().rposition(|known| known == id);
    known.unwrap_or_else(|| {
        ids.push(id.to_owned());
        ids.len() - 1
    }) as u64
}

impl Stream {
    /// The finished item is the truth: deltas only preview it.
    fn finish_item(&mut self, number: u64, item: &Value, draft: &mut Draft) {
        self.has_finished_item = true;
        let joined = |list: &str, field: &str| items_of(&item[list]).iter().map(|it| str_of(&it[field])).collect();
        let (kind, text, opaque): (_, String, _) = match str_of(&item["type"]) {
            "message" => {
                let (text, refusal): (String, String) = (joined("content", "text"), joined("content", "refusal"));
                draft.append(Kind::Refusal, &refusal);
                if text.is_empty() && !refusal.is_empty() {
                    return;
                }
                (Kind::Text, text, pick(item, &["id", "phase"]))
            }
            "reasoning" => {
                let mut kept = pick(item, &["type", "id", "encrypted_content"]).unwrap_or_default();
                kept["summary"] = items_of(&item["summary"]).into();
                if !items_of(&item["content"]).is_empty() {
                    kept["content"] = item["content"].clone();
                }
                let summary: String = joined("summary", "text");
                (Kind::Reasoning, if summary.is_empty() { joined("content", "text") } else { summary }, Some(kept))
            }
            "function_call" => (Kind::Call, str_of(&item["arguments"]).into(), pick(item, &["id", "namespace"])),
            _ => (Kind::Opaque, String::new(), Some(item.clone())),
        };
        let at = match self.items.get(number) {
            None if kind == Kind::Call => {
                let announced = draft.slots.iter().rposition(|slot| !slot.id.is_empty() && item["call_id"] == slot.id);
                announced.unwrap_or_else(|| draft.open_call(str_of(&item["call_id"]), ""))
            }
            _ => self.items.get_or_open(number, kind, draft),
        };
        if kind == Kind::Call {
            draft.name_call(at, str_of(&item["name"]));
            draft.slots[at].cut_off = item["status"] == "incomplete";
            if let Some(id) = item["call_id"].as_str().filter(|id| !id.is_empty()) {
                draft.slots[at].id = id.to_owned();
            }
        }
        draft.complete(at, &text);
        draft.slots[at].opaque = opaque;
    }

    fn conclude(&mut self, status: &str, outcome: Outcome, draft: &mut Draft) -> Result<()> {
        let status = outcome.status.as_str().filter(|_| status == "done").unwrap_or(status);
        if status == "failed" {
            return Err(failure::from_event(None, &outcome.error));
        }
        if !self.has_finished_item {
            (0..).zip(items_of(&outcome.output)).for_each(|(number, item)| self.finish_item(number, item, draft));
        }
        let details = &outcome.usage["input_tokens_details"];
        let (read, written) = (count_of(&details["cached_tokens"]), count_of(&details["cache_write_tokens"]));
        draft.usage = Usage {
            input_tokens: count_of(&outcome.usage["input_tokens"]).saturating_sub(read).saturating_sub(written),
            output_tokens: count_of(&outcome.usage["output_tokens"]),
            cache_read_tokens: read,
            cache_write_tokens: written,
            cost_usd: None,
        };
        draft.finish = Some(match (status, str_of(&outcome.incomplete_details["reason"])) {
            (_, "content_filter") => Finish::Refusal,
            ("incomplete", _) | (_, "max_output_tokens") => Finish::MaxTokens,
            _ => Finish::EndTurn,
        });
        draft.done = true;
        Ok(())
    }
}
