//! OpenAI-compatible Chat Completions. A vendor's quirks apply when the path names it.

use serde_json::{Value, json};

use super::rules::{self, Verdict, data_url, has, joined, list, require, text};
use super::seal::Signer;
use super::{Conversation, Failure, Finish, Format, Reply, Request, Stream, halves, sse};

pub(super) struct Chat;

fn media(part: &Value) -> Option<(&str, &str)> {
    data_url(&part["image_url"]["url"]).or_else(|| data_url(&part["file"]["file_data"]))
}

fn check_vendor(request: &Request, message: &Value) -> Verdict {
    let body = &request.body;
    if request.path.contains("deepseek") && body["thinking"]["type"] != "disabled" {
        let passed_back = !has(message, "tool_calls") || message["reasoning_content"].is_string();
        require!(passed_back, "The `reasoning_content` in the thinking mode must be passed back to the API");
        let forced = body["tool_choice"] == "required" || body["tool_choice"].is_object();
        require!(!forced, "Thinking mode does not support this tool_choice");
    }
    if request.path.contains("groq") {
        rules::only_fields(message, "role content name tool_calls tool_call_id reasoning", "messages")?;
    }
    for detail in list(&message["reasoning_details"]).iter().filter(|detail| has(detail, "signature")) {
        let valid = Signer::OPENROUTER.covers(text(&detail["signature"]), 0, text(&detail["text"]));
        require!(valid, "Invalid `signature` in `thinking` block");
    }
    Ok(())
}

impl Format for Chat {
    fn read(&self, _path: &str, body: &Value) -> Conversation {
        let mut conversation = Conversation {
            model: text(&body["model"]).into(),
            tools: list(&body["tools"]).iter().map(|tool| text(&tool["function"]["name"]).into()).collect(),
            ..Conversation::default()
        };
        for sent in list(&body["messages"]) {
            let role = text(&sent["role"]);
            if matches!(role, "system" | "developer") && conversation.messages.is_empty() {
                conversation.system += &joined(&sent["content"]);
                continue;
            }
            let message = conversation.push(role);
            message.text = joined(&sent["content"]);
            message.call_id = sent["tool_call_id"].as_str().map(Into::into);
            message.media = list(&sent["content"]).iter().filter_map(media).map(|(kind, _)| kind.into()).collect();
            let thoughts = [&sent["reasoning_content"], &sent["reasoning_details"], &sent["reasoning"]].map(joined);
            message.reasoning.extend(thoughts.into_iter().find(|thought| !thought.is_empty()));
            for call in list(&sent["tool_calls"]) {
                let input: Value = serde_json::from_str(text(&call["function"]["arguments"])).unwrap_or_default();
                message.calls.push(json!({"id": call["id"], "name": call["function"]["name"], "input": input}));
            }
        }
        conversation
    }

    fn check(&self, request: &Request) -> Verdict {
        let (body, messages) = (&request.body, list(&request.body["messages"]));
        require!(!request.conversation.model.is_empty(), "you must provide a model parameter");
        require!(!messages.is_empty(), "`messages` must not be empty");
        require!(body["tools"] != json!([]), "`tools` must not be empty");
        require!(has(body, "tools") || !has(body, "tool_choice"), "`tool_choice` is only allowed with `tools`");
        if rules::openai_reasons(&request.conversation.model) {
            require!(!has(body, "max_tokens"), "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'");
        }
        rules::unique(request.conversation.tools.iter().map(String::as_str), "tool names")?;
        for function in list(&body["tools"]).iter().map(|tool| &tool["function"]) {
            rules::identifier(text(&function["name"]), "_-", 64, "the function name")?;
            rules::openai_schema(&function["parameters"], function["strict"] == true)?;
        }
        let mut open: Vec<&str> = Vec::new();
        for message in messages {
            let role = text(&message["role"]);
            check_vendor(request, message)?;
            for (kind, data) in list(&message["content"]).iter().filter_map(media) {
                require!(role == "user", "only user messages may hold images and files");
                rules::media(kind, data)?;
            }
            if role == "tool" {
                let id = text(&message["tool_call_id"]);
                require!(open.contains(&id), "the tool message for `{id}` must follow a message with that call");
                open.retain(|other| *other != id);
                continue;
            }
            require!(matches!(role, "system" | "developer" | "user" | "assistant"), "unknown role `{role}`");
            require!(open.is_empty(), "these tool_call_ids did not have response messages: {open:?}");
            require!(message["tool_calls"] != json!([]), "`tool_calls` must not be empty");
            let says_something = has(message, "content") && message["content"] != "" && message["content"] != json!([]);
            require!(
                role != "assistant" || says_something || has(message, "tool_calls"),
                "content or tool_calls must be set"
            );
            for call in list(&message["tool_calls"]) {
                let arguments = serde_json::from_str::<Value>(text(&call["function"]["arguments"]));
                require!(arguments.is_ok() && !text(&call["id"]).is_empty(), "a call needs an id and JSON arguments");
                open.push(text(&call["id"]));
            }
            rules::unique(open.iter().copied(), "tool call ids")?;
        }
        require!(open.is_empty(), "these tool_call_ids did not have response messages: {open:?}");
        Ok(())
    }

    fn stream(&self, request: &Request, reply: &Reply, serial: usize) -> Stream {
        let chunk = |choices: Value, usage: Value| {
            let data = json!({"id": format!("chatcmpl-{serial}"), "object": "chat.completion.chunk",
                              "model": request.conversation.model, "choices": choices, "usage": usage});
            sse(None, &data)
        };
        let mut deltas = vec![json!({"role": "assistant", "content": ""})];
        match &reply.reasoning {
            Some(thought) if request.path.contains("openrouter") => {
                let detail = |field: &str, value: &str| json!([{"type": "reasoning.text", "index": 0, field: value}]);
                deltas.extend(
                    halves(thought)
                        .map(|piece| json!({"reasoning": piece, "reasoning_details": detail("text", piece)})),
                );
                deltas.push(json!({"reasoning_details": detail("signature", &Signer::OPENROUTER.sign(&[thought]))}));
            }
            Some(thought) => deltas.extend(halves(thought).map(|piece| json!({"reasoning_content": piece}))),
            None => {}
        }
        deltas.extend(halves(reply.text.as_deref().unwrap_or_default()).map(|piece| json!({"content": piece})));
        for (index, call) in reply.calls.iter().enumerate() {
            let function = json!({"name": call.name, "arguments": ""});
            deltas.push(json!({"tool_calls": [{"index": index, "id": call.id(serial, index), "type": "function", "function": function}]}));
            for piece in halves(&call.arguments()) {
                deltas.push(json!({"tool_calls": [{"index": index, "function": {"arguments": piece}}]}));
            }
        }
        let choice = |delta: Value, finish: Value| {
            chunk(json!([{"index": 0, "delta": delta, "finish_reason": finish}]), Value::Null)
        };
        let finish = match reply.finish() {
            Finish::EndTurn | Finish::Pause => "stop",
            Finish::ToolUse => "tool_calls",
            Finish::MaxTokens => "length",
            Finish::Refusal => "content_filter",
        };
        let mut end = choice(json!({}), finish.into());
        if request.body["stream_options"]["include_usage"] == true {
            let details =
                json!({"cached_tokens": reply.usage.cache_read, "cache_write_tokens": reply.usage.cache_write});
            let usage = json!({"prompt_tokens": reply.usage.all_input(), "completion_tokens": reply.usage.output, "prompt_tokens_details": details});
            end.extend(chunk(json!([]), usage));
        }
        end.extend(b"data: [DONE]\n\n");
        Stream { content: deltas.into_iter().flat_map(|delta| choice(delta, Value::Null)).collect(), end }
    }

    fn error(&self, failure: Failure, message: Option<&str>) -> (u16, Value) {
        let invalid = "invalid_request_error";
        let (status, kind, code, usual) = match failure {
            Failure::Auth => (401, invalid, Some("invalid_api_key"), "Incorrect API key provided"),
            Failure::Quota => {
                (429, "insufficient_quota", Some("insufficient_quota"), "You exceeded your current quota")
            }
            Failure::RateLimit => (429, "requests", Some("rate_limit_exceeded"), "Rate limit reached"),
            Failure::ContextOverflow => {
                (400, invalid, Some("context_length_exceeded"), "Your input exceeds the context window")
            }
            Failure::InvalidRequest => (400, invalid, None, "The request is invalid"),
            Failure::NotFound => (404, invalid, Some("model_not_found"), "The model does not exist"),
            Failure::Overloaded => {
                (503, "server_error", Some("server_is_overloaded"), "The engine is currently overloaded")
            }
            Failure::Server => (500, "server_error", Some("server_error"), "The server had an error"),
        };
        (status, json!({"error": {"message": message.unwrap_or(usual), "type": kind, "param": null, "code": code}}))
    }

    fn stream_error(&self, failure: Failure) -> Vec<u8> {
        sse(None, &self.error(failure, None).1)
    }
}
