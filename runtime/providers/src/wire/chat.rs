//! OpenAI's Chat Completions, and the many servers that speak something like it.

use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};
use snaffle_core::{Effort, Finish, ModelRequest, Result, Usage};

use super::{
    Body, Decoder, Format, Str, Target,
    anthropic::CACHE_MARK,
    count_of,
    draft::{Draft, Kind, Numbering},
    history::{History, Layout, Side},
    items_of, parse_event,
    portable::{Part, Said, Turn},
    str_of,
    target::USUAL_EFFORTS,
};
use crate::{failure, route::Dialect};

pub(super) struct Chat;

impl Format for Chat {
    fn encode(&self, target: &Target, turn: Turn, history: &mut History) {
        match turn {
            Turn::User(parts) => {
                history.push(Side::User, [json!({"role": "user", "content": content(target, &parts)})])
            }
            Turn::Reply(said) => history.push(Side::Assistant, reply(target, &said)),
            Turn::Result(mut outcome) => {
                let (text, media) = outcome.split();
                let text = content(target, &[Part::Text(text.into())]);
                history.push(Side::Result, [json!({"role": "tool", "tool_call_id": outcome.id, "content": text})]);
                if !media.is_empty() {
                    history.push(Side::Aside, [json!({"role": "user", "content": content(target, &media)})]);
                }
            }
        }
    }

    fn tool(&self, name: &str, description: &str, schema: Value) -> Value {
        json!({"type": "function", "function": {"name": name, "description": description, "parameters": schema}})
    }

    fn body(&self, target: &Target, request: &ModelRequest, history: &History) -> Vec<u8> {
        let mut body = Body::new(request, history);
        let id = &target.info.id;
        body.field("model", id);
        body.raw("stream", &[r#"true,"stream_options":{"include_usage":true}"#]);
        if let Some(limit) = target.max_tokens(request) {
            let is_openai_reasoner = ["gpt-5", "gpt-6", "o1", "o3", "o4"].iter().any(|start| id.starts_with(start));
            body.field(if is_openai_reasoner { "max_completion_tokens" } else { "max_tokens" }, limit);
        }
        body.extend(&reasoning(target, request));
        if !history.tools.is_empty() {
            body.raw("tools", &["[", &history.tools, "]"]);
            if target.dialect == Dialect::Zai && target.can("reasoning") == Some(true) {
                body.field("tool_stream", true);
            }
        }
        let out = body.key("messages");
        out.push(b'[');
        if !request.system.trim().is_empty() {
            let mut system =
                json!({"role": "system", "content": content(target, &[Part::Text(request.system.into())])});
            if needs_marks(target) {
                system["content"][0]["cache_control"] = json!({"type": "ephemeral"});
            }
            _ = serde_json::to_writer(&mut *out, &system);
            out.push(b',');
        }
        // A marked message ends with its last part: `}]}`.
        let mark = needs_marks(target).then_some((CACHE_MARK, 3));
        history.write(&Layout { brackets: [""; 3], alternates: false, mark }, out);
        out.push(b']');
        body.end()
    }

    fn decoder(&self, target: &Target) -> Box<dyn Decoder> {
        Box::new(Stream { reports_cost: target.dialect == Dialect::OpenRouter, ..Stream::default() })
    }
}

/// Other models on this wire cache without being asked.
fn needs_marks(target: &Target) -> bool {
    target.dialect == Dialect::OpenRouter && target.is_claude
}

fn reasoning(target: &Target, request: &ModelRequest) -> Value {
    let wanted = target.wanted_effort(request);
    let nearest = |wanted, usual| target.nearest_effort(wanted, usual);
    let thinks = json!({"type": "enabled", "clear_thinking": false});
    match (target.dialect, wanted) {
        // The models with levels cannot stop thinking.
        (Dialect::Zai, Some(wanted)) if target.can("effort_high").is_some() => {
            json!({"thinking": thinks, "reasoning_effort": nearest(wanted, &[])})
        }
        (Dialect::Zai | Dialect::DeepSeek, Some(Effort::None)) => json!({"thinking": {"type": "disabled"}}),
        (Dialect::Zai, _) if wanted.is_some() || target.can("reasoning") == Some(true) => json!({"thinking": thinks}),
        (_, None) => Value::Null,
        (Dialect::DeepSeek, Some(wanted)) => {
            let effort = nearest(wanted, &[Effort::Low, Effort::High, Effort::Max]);
            json!({"thinking": {"type": "enabled"}, "reasoning_effort": effort})
        }
        // OpenRouter finds each model's nearest level itself.
        (Dialect::OpenRouter, Some(wanted)) => match request.reasoning_budget {
            Some(budget) if wanted != Effort::None => json!({"reasoning": {"max_tokens": budget}}),
            _ => json!({"reasoning": {"effort": if wanted == Effort::Max { Effort::Xhigh } else { wanted }}}),
        },
        (Dialect::Plain | Dialect::Ollama, Some(Effort::None)) if target.can("effort_none") != Some(false) => {
            json!({"reasoning_effort": "none"})
        }
        (_, Some(wanted)) => json!({"reasoning_effort": nearest(wanted, USUAL_EFFORTS)}),
    }
}

/// A plain string where one will do, since some servers take nothing else.
fn content(target: &Target, parts: &[Part]) -> Value {
    let texts = parts.iter().map(|part| if let Part::Text(text) = part { Some(&**text) } else { None });
    if let Some(texts) = texts.collect::<Option<Vec<_>>>().filter(|_| !needs_marks(target)) {
        return texts.join("\n\n").into();
    }
    let part = |part: &Part| match part {
        Part::Text(text) => json!({"type": "text", "text": text}),
        Part::Image { media_type, data } => {
            json!({"type": "image_url", "image_url": {"url": data_url(media_type, data)}})
        }
        Part::Pdf { name, data } => {
            json!({"type": "file", "file": {"filename": name, "file_data": data_url("application/pdf", data)}})
        }
    };
    parts.iter().map(part).collect()
}

pub(super) fn data_url(media_type: &str, data: &str) -> String {
    format!("data:{media_type};base64,{data}")
}

fn reply(target: &Target, said: &[Said]) -> Option<Value> {
    let (mut content, mut reasoning, mut calls) = (String::new(), String::new(), Vec::new());
    let mut came_with = &Value::Null;
    for said in said {
        match said {
            Said::Text { text, .. } => content.push_str(text),
            Said::Reasoning { text, opaque } => {
                reasoning.push_str(text);
                came_with = opaque.unwrap_or(came_with);
            }
            Said::Call { id, name, input, opaque } => {
                let mut call = json!({"id": id, "type": "function"});
                call["function"] = json!({"name": name, "arguments": input.to_string()});
                if let Some(extra) = opaque.and_then(|opaque| opaque.get("extra_content")) {
                    call["extra_content"] = extra.clone();
                }
                calls.push(call);
            }
            Said::Opaque(_) => {}
        }
    }
    if content.trim().is_empty() && calls.is_empty() {
        return None;
    }
    let mut message = json!({"role": "assistant", "content": content});
    if !calls.is_empty() {
        message["tool_calls"] = calls.into();
    }
    match (target.dialect, came_with.get("reasoning_details"), came_with["field"].as_str()) {
        // DeepSeek demands the field even when it is empty, and Groq refuses it.
        (Dialect::DeepSeek, ..) => message["reasoning_content"] = reasoning.into(),
        (Dialect::Groq, ..) => {}
        (_, Some(details), _) => message["reasoning_details"] = details.clone(),
        (_, _, Some(field @ ("reasoning" | "reasoning_content"))) => message[field] = reasoning.into(),
        _ => {}
    }
    Some(message)
}

#[derive(Deserialize)]
struct Chunk<'a> {
    #[serde(borrow)]
    choices: Option<Vec<Choice<'a>>>,
    usage: Option<Box<Value>>,
    error: Option<Box<Value>>,
    /// With no choices, this too is an error.
    message: Option<Box<Value>>,
}

#[derive(Deserialize)]
struct Choice<'a> {
    #[serde(borrow)]
    delta: Option<Change<'a>>,
    finish_reason: Option<Box<str>>,
    error: Option<Box<Value>>,
}

#[derive(Deserialize)]
struct Change<'a> {
    /// A string, or from Mistral a list of parts.
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    #[serde(borrow)]
    reasoning_content: Option<Str<'a>>,
    #[serde(borrow)]
    reasoning: Option<Str<'a>>,
    refusal: Option<Box<str>>,
    reasoning_details: Option<Vec<Value>>,
    #[serde(borrow)]
    tool_calls: Option<Vec<Call<'a>>>,
}

#[derive(Deserialize)]
struct Call<'a> {
    index: Option<u64>,
    #[serde(borrow)]
    id: Option<Str<'a>>,
    #[serde(borrow)]
    function: Option<Function<'a>>,
    /// Where Gemini puts a signature.
    extra_content: Option<Value>,
}

#[derive(Default, Deserialize)]
struct Function<'a> {
    #[serde(borrow)]
    name: Option<Str<'a>>,
    /// A piece of JSON in a string, or from some servers the object itself.
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
}

#[derive(Default)]
struct Stream {
    reports_cost: bool,
    calls: Numbering,
    last_call: Option<usize>,
    /// The field that reasoning came in, which is the one that this server takes it back in.
    reasoning_field: Option<&'static str>,
    details: Vec<Value>,
}

impl Decoder for Stream {
    fn event(&mut self, _: &str, data: &[u8], draft: &mut Draft) -> Result<()> {
        let Some(chunk) = parse_event::<Chunk>(data, &["error"])? else {
            draft.done |= data.trim_ascii() == b"[DONE]";
            return Ok(());
        };
        if chunk.error.is_some() || (chunk.message.is_some() && chunk.choices.is_none()) {
            return Err(failure::from_event(None, &serde_json::from_slice(data).unwrap_or_default()));
        }
        if let Some(choice) = chunk.choices.into_iter().flatten().next() {
            if let Some(error) = choice.error {
                return Err(failure::from_event(None, &error));
            }
            if let Some(change) = choice.delta {
                self.change(change, draft)?;
            }
            if let Some(reason) = choice.finish_reason.filter(|reason| !reason.is_empty()) {
                draft.finish = Some(finish(&reason)?);
            }
        }
        if let Some(usage) = chunk.usage.filter(|usage| usage.get("prompt_tokens").is_some()) {
            draft.usage = self.usage(&usage);
        }
        Ok(())
    }

    fn whole(&mut self, body: &Value, draft: &mut Draft) -> Result<()> {
        let choice = &body["choices"][0];
        let choice = json!({"delta": choice["message"], "finish_reason": choice["finish_reason"]});
        self.event("", json!({"choices": [choice], "usage": body["usage"]}).to_string().as_bytes(), draft)
    }

    fn end(&mut self, draft: &mut Draft) {
        let opaque = match (std::mem::take(&mut self.details), self.reasoning_field) {
            (details, _) if !details.is_empty() => json!({"reasoning_details": details}),
            (_, Some(field)) => json!({"field": field}),
            _ => return,
        };
        let at = self.reasoning_slot(draft);
        draft.slots[at].opaque = Some(opaque);
    }
}

impl Stream {
    fn reasoning_slot(&self, draft: &mut Draft) -> usize {
        let first = draft.slots.iter().position(|slot| slot.kind == Kind::Reasoning);
        first.unwrap_or_else(|| draft.open(Kind::Reasoning, None))
    }

    fn change(&mut self, change: Change, draft: &mut Draft) -> Result<()> {
        let fields = [("reasoning_content", change.reasoning_content), ("reasoning", change.reasoning)];
        let reasoning =
            fields.iter().find_map(|(field, text)| Some((*field, text.as_deref().filter(|it| !it.is_empty())?)));
        if let Some((field, text)) = reasoning {
            self.reasoning_field = Some(field);
            draft.append(Kind::Reasoning, text);
        }
        for detail in change.reasoning_details.into_iter().flatten() {
            // Details repeat the text of the plain field, where there is one.
            if self.reasoning_field.is_none() {
                draft.append(Kind::Reasoning, detail["text"].as_str().unwrap_or(str_of(&detail["summary"])));
            }
            self.add_detail(detail);
        }
        match change.content.map(RawValue::get) {
            Some(json) if json.starts_with('"') => draft.append(Kind::Text, &parse::<Str>(json)?),
            Some(json) => {
                for part in items_of(&parse(json)?) {
                    items_of(&part["thinking"])
                        .iter()
                        .for_each(|it| draft.append(Kind::Reasoning, str_of(&it["text"])));
                    draft.append(Kind::Text, str_of(&part["text"]));
                }
            }
            None => {}
        }
        draft.append(Kind::Refusal, &change.refusal.unwrap_or_default());
        change.tool_calls.into_iter().flatten().try_for_each(|call| self.call(call, draft))
    }

    /// Pieces of one index and type are one detail, until a signature closes it. Encrypted ones come whole.
    fn add_detail(&mut self, piece: Value) {
        let continues = |last: &&mut Value| {
            (&last["type"], &last["index"]) == (&piece["type"], &piece["index"])
                && piece["data"].is_null()
                && (str_of(&last["signature"]).is_empty() || str_of(&piece["text"]).is_empty())
        };
        let Some(Value::Object(detail)) = self.details.last_mut().filter(continues) else {
            return self.details.push(piece);
        };
        for (name, value) in piece.as_object().into_iter().flatten().filter(|(_, it)| !it.is_null() && *it != "") {
            match detail.get_mut(name) {
                Some(Value::String(text)) if name == "text" || name == "summary" => text.push_str(str_of(value)),
                _ => _ = detail.insert(name.clone(), value.clone()),
            }
        }
    }

    /// Servers leave out the index, reuse it, leave out the id, or change it in mid-call. So a piece starts a new
    /// call if its index is new, or if it has a name and cannot be part of the call that it would otherwise join.
    fn call(&mut self, call: Call, draft: &mut Draft) -> Result<()> {
        let (id, function) = (call.id.unwrap_or_default(), call.function.unwrap_or_default());
        let name = function.name.unwrap_or_default();
        let arguments = match function.arguments.map(RawValue::get) {
            Some(json) if json.starts_with('"') => parse(json)?,
            json => Str(json.unwrap_or_default().into()),
        };
        let by_id = || draft.slots.iter().rposition(|slot| !id.is_empty() && slot.id == *id);
        let open = match call.index {
            Some(index) => self.calls.get(index),
            None => by_id().or(self.last_call),
        };
        let continues = |at: &usize| {
            let slot = &draft.slots[*at];
            if name.is_empty() || slot.name.is_empty() || slot.id == *id {
                return true;
            }
            let is_whole = slot.text.trim_end().ends_with(['}', 'l']) && parse::<&RawValue>(&slot.text).is_ok();
            match slot.text.is_empty() {
                true => slot.name == *name && (id.is_empty() || !arguments.is_empty()),
                false => slot.name == *name && (!is_whole || (id.is_empty() && arguments.is_empty())),
            }
        };
        let at = match open.filter(continues) {
            Some(at) => at,
            None if name.is_empty() && id.is_empty() && arguments.is_empty() => return Ok(()),
            None => self.calls.set(call.index.unwrap_or_default(), draft.open_call(&id, &name)),
        };
        if draft.slots[at].name.is_empty() {
            draft.name_call(at, &name);
        }
        if let Some(extra) = call.extra_content {
            draft.slots[at].opaque = Some(json!({"extra_content": extra}));
        }
        draft.push(at, &arguments);
        self.last_call = Some(at);
        Ok(())
    }

    fn usage(&self, usage: &Value) -> Usage {
        let details = &usage["prompt_tokens_details"];
        let read = count_of(&details["cached_tokens"]).max(count_of(&usage["prompt_cache_hit_tokens"]));
        let written = count_of(&details["cache_write_tokens"]);
        // With the user's own upstream key, `cost` is only OpenRouter's fee.
        let upstream = usage["cost_details"]["upstream_inference_cost"].as_f64().filter(|_| usage["is_byok"] == true);
        Usage {
            input_tokens: count_of(&usage["prompt_tokens"]).saturating_sub(read).saturating_sub(written),
            output_tokens: count_of(&usage["completion_tokens"]),
            cache_read_tokens: read,
            cache_write_tokens: written,
            cost_usd: usage["cost"].as_f64().filter(|_| self.reports_cost).map(|cost| cost + upstream.unwrap_or(0.0)),
        }
    }
}

fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T> {
    serde_json::from_str(json).map_err(failure::malformed)
}

fn finish(reason: &str) -> Result<Finish> {
    Ok(match reason {
        "length" | "max_tokens" | "model_length" => Finish::MaxTokens,
        "content_filter" | "sensitive" => Finish::Refusal,
        "error" | "network_error" | "abort" | "insufficient_system_resource" | "model_context_window_exceeded" => {
            return Err(failure::abandoned(reason));
        }
        _ => Finish::EndTurn,
    })
}
