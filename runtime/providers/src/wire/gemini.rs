//! Gemini's `streamGenerateContent`, on the Gemini API and on Vertex AI.

use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};
use snaffle_core::{Finish, ModelRequest, Result, Usage};

use super::{
    Body, Decoder, Format, Str, Target,
    draft::{Draft, Kind},
    history::{History, Layout, Side},
    parse_event, pick,
    portable::{Part, Said, Turn, portable_name},
    str_of,
    target::{USUAL_EFFORTS, budget_of},
};
use crate::failure;

const SIGNATURE: &str = "thoughtSignature";
/// What Google accepts in place of a signature, on a call that another model made.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";
const LAYOUT: Layout = Layout {
    brackets: [r#"{"role":"user","parts":["#, r#"{"role":"model","parts":["#, "]}"],
    alternates: false,
    mark: None,
};

pub(super) struct Gemini;

impl Format for Gemini {
    fn encode(&self, target: &Target, turn: Turn, history: &mut History) {
        match turn {
            Turn::User(parts) => history.push(Side::User, parts.iter().map(part)),
            Turn::Reply(said) => {
                let mut parts: Vec<Value> = said.iter().filter_map(model_part).collect();
                let first_call = parts.iter_mut().find(|part| part.get("functionCall").is_some());
                if let Some(call) = first_call.filter(|call| call.get(SIGNATURE).is_none() && !is_before_3(target)) {
                    call[SIGNATURE] = NO_SIGNATURE.into();
                }
                history.push(Side::Assistant, parts);
            }
            Turn::Result(mut outcome) => {
                let (text, media) = outcome.split();
                let field = if outcome.is_error { "error" } else { "output" };
                let mut response = json!({"name": outcome.name, "response": {field: text}});
                as_issued(&mut response, outcome.opaque);
                history.push(Side::Result, [json!({"functionResponse": response})]);
                history.push(Side::Aside, media.iter().map(part));
            }
        }
    }

    fn tool(&self, name: &str, description: &str, schema: Value) -> Value {
        json!({"name": name, "description": description, "parametersJsonSchema": schema})
    }

    fn body(&self, target: &Target, request: &ModelRequest, history: &History) -> Vec<u8> {
        let mut body = Body::new(request, history);
        let config =
            json!({"maxOutputTokens": target.max_tokens(request), "thinkingConfig": thinking(target, request)});
        if let Some(config) = pick(&config, &["maxOutputTokens", "thinkingConfig"]) {
            body.field("generationConfig", config);
        }
        if !history.tools.is_empty() {
            body.raw("tools", &[r#"[{"functionDeclarations":["#, &history.tools, "]}]"]);
        }
        if !request.system.trim().is_empty() {
            body.field("systemInstruction", json!({"parts": [{"text": request.system}]}));
        }
        let out = body.key("contents");
        out.push(b'[');
        history.write(&LAYOUT, out);
        out.push(b']');
        body.end()
    }

    fn decoder(&self, _: &Target) -> Box<dyn Decoder> {
        Box::new(Stream)
    }
}

/// These take a thinking budget in place of a level, and do not check signatures.
fn is_before_3(target: &Target) -> bool {
    ["gemini-1", "gemini-2"].iter().any(|name| target.info.id.contains(name))
}

fn thinking(target: &Target, request: &ModelRequest) -> Option<Value> {
    let Some(wanted) = target.wanted_effort(request) else {
        // The Lite models before 3 think only when given a budget, and refuse `includeThoughts` without one.
        let is_off = is_before_3(target) && target.info.id.contains("lite");
        return (target.can("reasoning") == Some(true) && !is_off).then(|| json!({"includeThoughts": true}));
    };
    if !is_before_3(target) {
        let level = target.nearest_effort(wanted, USUAL_EFFORTS).to_string().to_uppercase();
        return Some(json!({"includeThoughts": true, "thinkingLevel": level}));
    }
    Some(match request.reasoning_budget.unwrap_or(budget_of(wanted)) {
        0 if !target.info.id.contains("pro") => json!({"thinkingBudget": 0}),
        budget => json!({"includeThoughts": true, "thinkingBudget": budget.clamp(512, 24_576)}),
    })
}

fn part(part: &Part) -> Value {
    match part {
        Part::Text(text) => json!({"text": text}),
        Part::Image { media_type, data } => json!({"inlineData": {"mimeType": media_type, "data": data}}),
        Part::Pdf { data, .. } => json!({"inlineData": {"mimeType": "application/pdf", "data": data}}),
    }
}

fn model_part(said: &Said) -> Option<Value> {
    let (mut part, opaque) = match said {
        Said::Text { text, opaque } => (json!({"text": text}), *opaque),
        Said::Reasoning { text, opaque } => (json!({"text": text, "thought": true}), Some((*opaque)?)),
        Said::Call { name, input, opaque, .. } => {
            let mut call = json!({"name": name, "args": input});
            as_issued(&mut call, *opaque);
            (json!({"functionCall": call}), *opaque)
        }
        Said::Opaque(part) => return Some((*part).clone()),
    };
    if let Some(signature) = opaque.and_then(|opaque| opaque.get(SIGNATURE)) {
        part[SIGNATURE] = signature.clone();
    }
    Some(part)
}

/// Gives a call or its response the id and name that the model issued. Other ids are never sent.
fn as_issued(call: &mut Value, opaque: Option<&Value>) {
    for field in ["id", "name"] {
        if let Some(value) = opaque.and_then(|opaque| opaque.get(field)) {
            call[field] = value.clone();
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Chunk<'a> {
    #[serde(borrow)]
    candidates: Option<Vec<Candidate<'a>>>,
    usage_metadata: Option<Counts>,
    prompt_feedback: Option<Box<Value>>,
    error: Option<Box<Value>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Candidate<'a> {
    #[serde(borrow)]
    content: Option<Content<'a>>,
    finish_reason: Option<Box<str>>,
}

#[derive(Deserialize)]
struct Content<'a> {
    /// Raw, because a part of an unknown kind is kept whole.
    #[serde(borrow)]
    parts: Option<Vec<&'a RawValue>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NewPart<'a> {
    #[serde(borrow)]
    text: Option<Str<'a>>,
    thought: Option<bool>,
    thought_signature: Option<Box<str>>,
    function_call: Option<Box<Value>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Counts {
    prompt_token_count: Option<u64>,
    cached_content_token_count: Option<u64>,
    tool_use_prompt_token_count: Option<u64>,
    candidates_token_count: Option<u64>,
    thoughts_token_count: Option<u64>,
}

struct Stream;

impl Decoder for Stream {
    fn event(&mut self, _: &str, data: &[u8], draft: &mut Draft) -> Result<()> {
        let Some(chunk) = parse_event::<Chunk>(data, &[])? else { return Ok(()) };
        if let Some(error) = chunk.error {
            return Err(failure::from_event(None, &error));
        }
        if let Some(candidate) = chunk.candidates.into_iter().flatten().next() {
            let parts = candidate.content.and_then(|content| content.parts);
            parts.into_iter().flatten().try_for_each(|part| add_part(part.get(), draft)).map_err(failure::malformed)?;
            if let Some(reason) = candidate.finish_reason {
                draft.finish = finish(&reason)?.or(draft.finish);
            }
        }
        if chunk.prompt_feedback.is_some_and(|feedback| feedback["blockReason"].is_string()) {
            draft.finish = Some(Finish::Refusal);
        }
        if let Some(counts) = chunk.usage_metadata.filter(|counts| counts.prompt_token_count.is_some()) {
            let sum = |a: Option<u64>, b: Option<u64>| a.unwrap_or(0).saturating_add(b.unwrap_or(0));
            let cached = counts.cached_content_token_count.unwrap_or(0);
            draft.usage = Usage {
                input_tokens: sum(counts.prompt_token_count, counts.tool_use_prompt_token_count).saturating_sub(cached),
                output_tokens: sum(counts.candidates_token_count, counts.thoughts_token_count),
                cache_read_tokens: cached,
                ..Usage::default()
            };
        }
        Ok(())
    }

    fn whole(&mut self, body: &Value, draft: &mut Draft) -> Result<()> {
        let chunks = body.as_array().map_or(std::slice::from_ref(body), Vec::as_slice);
        chunks.iter().try_for_each(|chunk| self.event("", chunk.to_string().as_bytes(), draft))
    }
}

fn add_part(json: &str, draft: &mut Draft) -> serde_json::Result<()> {
    let part: NewPart = serde_json::from_str(json)?;
    let kind = if part.thought == Some(true) { Kind::Reasoning } else { Kind::Text };
    match (part.function_call, part.text, part.thought_signature) {
        (Some(call), _, signature) => {
            let at = draft.open_call(str_of(&call["id"]), str_of(&call["name"]));
            draft.push(at, &call.get("args").map_or("{}".into(), Value::to_string));
            // A signed call must go back unchanged, even with a name that no tool could have.
            let odd_name = call["name"].as_str().filter(|name| portable_name(name) != *name);
            let issued = json!({"id": call["id"], "name": odd_name, SIGNATURE: signature});
            draft.slots[at].opaque = pick(&issued, &["id", "name", SIGNATURE]);
        }
        (_, Some(text), None) => draft.append(kind, &text),
        // A signed part must go back as it came, so it is a block of its own.
        (_, Some(text), Some(signature)) => {
            let at = draft.open(kind, Some(json!({SIGNATURE: signature})));
            draft.push(at, &text);
        }
        (_, None, _) => {
            let part: Value = serde_json::from_str(json)?;
            if part.as_object().is_some_and(|fields| fields.keys().any(|name| name != "thought")) {
                draft.open(Kind::Opaque, Some(part));
            }
        }
    }
    Ok(())
}

fn finish(reason: &str) -> Result<Option<Finish>> {
    const BLOCKED: [&str; 7] = ["SAFETY", "RECITATION", "PROHIBITED", "BLOCKLIST", "SPII", "ARMOR", "LANGUAGE"];
    const FAILED: [&str; 5] = ["MALFORMED", "UNEXPECTED", "MISSING", "TOO_MANY", "OTHER"];
    let is_any = |words: &[&str]| words.iter().any(|word| reason.contains(word));
    Ok(match reason {
        "" | "FINISH_REASON_UNSPECIFIED" => None,
        "MAX_TOKENS" | "CONTINUATION" => Some(Finish::MaxTokens),
        _ if is_any(&BLOCKED) => Some(Finish::Refusal),
        _ if is_any(&FAILED) => return Err(failure::abandoned(reason)),
        _ => Some(Finish::EndTurn),
    })
}
