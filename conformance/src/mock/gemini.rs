//! The Gemini API, also on Vertex.

use serde_json::{Value, json};

use super::rules::{self, Verdict, descendants, has, joined, list, only_fields, require, text};
use super::seal::Signer;
use super::{Conversation, Failure, Finish, Format, Reply, Request, Stream, halves};

pub(super) struct Gemini;

const FIELDS: &str = "contents systemInstruction tools toolConfig generationConfig safetySettings cachedContent labels";
const PART_FIELDS: &str = "text thought thoughtSignature inlineData fileData functionCall functionResponse \
                           executableCode codeExecutionResult";

fn declarations(body: &Value) -> impl Iterator<Item = &Value> {
    list(&body["tools"]).iter().flat_map(|tool| list(&tool["functionDeclarations"]))
}

/// The inline data of a part, or of the parts inside its function response.
fn media(part: &Value) -> impl Iterator<Item = &Value> {
    let holders = list(&part["functionResponse"]["parts"]).iter().chain([part]);
    holders.map(|holder| &holder["inlineData"]).filter(|data| data.is_object())
}

/// From Gemini 3 on, calls are signed and their signatures demanded back.
fn demands_signatures(model: &str) -> bool {
    model.strip_prefix("gemini-").and_then(|rest| rest.chars().next()).is_some_and(|major| ('3'..='9').contains(&major))
}

fn check_declaration(declaration: &Value) -> Verdict {
    only_fields(
        declaration,
        "name description parameters parametersJsonSchema parameters_json_schema",
        "functionDeclarations",
    )?;
    let name = text(&declaration["name"]);
    rules::identifier(name, "_.:-", 128, "the function name")?;
    require!(
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'),
        "`{name}` must start with a letter or an underscore"
    );
    require!(
        !has(declaration, "parameters") || !has(declaration, "parametersJsonSchema"),
        "give only one form of parameters"
    );
    for node in descendants(&declaration["parameters"]).into_iter().filter(|node| has(node, "type")) {
        let unknown =
            ["const", "oneOf", "allOf", "$schema"].iter().any(|key| has(node, key)) || node["type"].is_array();
        require!(!unknown, "`parameters` takes only the OpenAPI subset of JSON Schema");
    }
    Ok(())
}

fn check_part(part: &Value) -> Verdict {
    only_fields(part, PART_FIELDS, "parts")?;
    require!(part != &json!({}) && part != &json!({"text": ""}), "a part must have data");
    let response = &part["functionResponse"];
    require!(response.is_null() || response["response"].is_object(), "functionResponse.response must be an object");
    if let Some(signature) = part["thoughtSignature"].as_str() {
        require!(
            Signer::GEMINI.covers(signature, 0, text(&part["functionCall"]["name"])),
            "Corrupted thought signature"
        );
    }
    media(part).try_for_each(|data| rules::media(text(&data["mimeType"]), text(&data["data"])))
}

fn event(data: &Value) -> Vec<u8> {
    format!("data: {data}\r\n\r\n").into()
}

impl Format for Gemini {
    fn read(&self, path: &str, body: &Value) -> Conversation {
        let mut conversation = Conversation {
            model: super::model_in(path).into(),
            system: joined(&body["systemInstruction"]["parts"]),
            tools: declarations(body).map(|declaration| text(&declaration["name"]).into()).collect(),
            messages: Vec::new(),
        };
        for content in list(&body["contents"]) {
            let start = conversation.messages.len();
            for part in list(&content["parts"]) {
                let (call, response) = (&part["functionCall"], &part["functionResponse"]);
                let message = if response.is_object() {
                    let result = conversation.push("tool");
                    result.call_id = response["id"].as_str().map(Into::into);
                    result.is_error = has(&response["response"], "error");
                    result.text = descendants(&response["response"]).into_iter().map(text).collect();
                    result
                } else {
                    conversation.continued(start, if content["role"] == "model" { "assistant" } else { "user" })
                };
                message.media.extend(media(part).map(|data| text(&data["mimeType"]).into()));
                if call.is_object() {
                    message.calls.push(json!({"id": call["id"], "name": call["name"], "input": call["args"]}));
                } else if part["thought"] == true {
                    message.reasoning.push(text(&part["text"]).into());
                } else {
                    message.text += text(&part["text"]);
                }
            }
        }
        conversation
    }

    fn check(&self, request: &Request) -> Verdict {
        let (body, contents) = (&request.body, list(&request.body["contents"]));
        only_fields(body, FIELDS, "body")?;
        require!(!contents.is_empty(), "contents is not specified");
        rules::unique(request.conversation.tools.iter().map(String::as_str), "function names")?;
        declarations(body).try_for_each(check_declaration)?;
        for content in contents {
            require!(matches!(text(&content["role"]), "user" | "model"), "Please use a valid role: user, model");
            require!(!list(&content["parts"]).is_empty(), "contents.parts must not be empty");
            list(&content["parts"]).iter().try_for_each(check_part)?;
        }
        let turns = rules::turns(contents, |content| list(&content["parts"]).to_vec());
        let names = |parts: &[Value], kind: &str| -> Vec<String> {
            parts.iter().filter_map(|part| part[kind]["name"].as_str()).map(Into::into).collect()
        };
        let unpaired = "the number of function response parts must equal that of the function call parts before them";
        let mut open = Vec::new();
        for (index, (_, parts)) in turns.iter().enumerate() {
            require!(names(parts, "functionResponse") == open, "{unpaired}");
            open = names(parts, "functionCall");
            require!(
                index > 0 || open.is_empty(),
                "a function call turn must follow a user or a function response turn"
            );
        }
        require!(open.is_empty(), "{unpaired}");

        if demands_signatures(&request.conversation.model) {
            let is_prompt = |role: &str, parts: &[Value]| role == "user" && names(parts, "functionResponse").is_empty();
            for (_, parts) in turns.iter().rev().take_while(|(role, parts)| !is_prompt(role, parts)) {
                let first_call = parts.iter().find(|part| has(part, "functionCall"));
                require!(
                    first_call.is_none_or(|part| has(part, "thoughtSignature")),
                    "Function call is missing a thought_signature"
                );
            }
        }
        Ok(())
    }

    fn stream(&self, request: &Request, reply: &Reply, serial: usize) -> Stream {
        let chunk = |parts: Value, finish: Option<&str>, output: u64| {
            let mut candidate = json!({"content": {"role": "model", "parts": parts}, "index": 0});
            if let Some(finish) = finish {
                candidate["finishReason"] = finish.into();
            }
            let usage = json!({"promptTokenCount": reply.usage.all_input(), "candidatesTokenCount": output,
                               "cachedContentTokenCount": reply.usage.cache_read});
            event(
                &json!({"candidates": [candidate], "usageMetadata": usage, "responseId": format!("response-{serial}")}),
            )
        };
        let signs = reply.reasoning.is_some() || demands_signatures(&request.conversation.model);
        let mut parts: Vec<Value> = Vec::new();
        parts.extend(
            halves(reply.reasoning.as_deref().unwrap_or_default()).map(|piece| json!({"text": piece, "thought": true})),
        );
        parts.extend(halves(reply.text.as_deref().unwrap_or_default()).map(|piece| json!({"text": piece})));
        for (index, call) in reply.calls.iter().enumerate() {
            // Calls arrive whole here, so one that is cut off never arrives.
            let Ok(args) = serde_json::from_str::<Value>(&call.arguments()) else { continue };
            let part = parts.push_mut(json!({"functionCall": {"name": call.name, "args": args}}));
            if let Some(id) = &call.id {
                part["functionCall"]["id"] = json!(id);
            }
            if signs && index == 0 {
                part["thoughtSignature"] = Signer::GEMINI.sign(&[&call.name]).into();
            }
        }
        let mut last = json!({"text": ""});
        if signs && reply.calls.is_empty() {
            last["thoughtSignature"] = Signer::GEMINI.sign(&[""]).into();
        }
        let finish = match reply.finish() {
            Finish::MaxTokens => "MAX_TOKENS",
            Finish::Refusal => "SAFETY",
            _ => "STOP",
        };
        Stream {
            content: parts.into_iter().flat_map(|part| chunk(json!([part]), None, 1)).collect(),
            end: chunk(json!([last]), Some(finish), reply.usage.output),
        }
    }

    fn error(&self, failure: Failure, message: Option<&str>) -> (u16, Value) {
        let (code, status, usual) = match failure {
            Failure::Auth => (400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key."),
            Failure::Quota => (403, "PERMISSION_DENIED", "This API method requires billing to be enabled."),
            Failure::RateLimit => (429, "RESOURCE_EXHAUSTED", "Resource has been exhausted."),
            Failure::ContextOverflow => (
                400,
                "INVALID_ARGUMENT",
                "The input token count (1048577) exceeds the maximum number of tokens allowed (1048576).",
            ),
            Failure::InvalidRequest => (400, "INVALID_ARGUMENT", "Request contains an invalid argument."),
            Failure::NotFound => (404, "NOT_FOUND", "The model is not found."),
            Failure::Overloaded => (503, "UNAVAILABLE", "The model is overloaded."),
            Failure::Server => (500, "INTERNAL", "An internal error has occurred."),
        };
        let mut error = json!({"code": code, "message": message.unwrap_or(usual), "status": status});
        if failure == Failure::Auth {
            error["details"] =
                json!([{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}]);
        }
        (code, json!({"error": error}))
    }

    fn stream_error(&self, failure: Failure) -> Vec<u8> {
        event(&self.error(failure, None).1)
    }
}
