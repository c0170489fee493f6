//! Anthropic Messages.

use serde_json::{Value, json};

use super::claude::{Binding, Model};
use super::rules::{self, Rejection, Verdict, descendants, has, joined, list, only_fields, require, text};
use super::seal::Signer;
use super::{Conversation, Failure, Finish, Format, Message, Reply, Request, Stream, halves, sse};

pub(super) struct Anthropic;

const FIELDS: &str = "model max_tokens messages stream system tools tool_choice stop_sequences temperature top_p top_k \
                      thinking output_config cache_control metadata service_tier anthropic_version anthropic_beta";

fn blocks(message: &Value) -> Vec<Value> {
    match &message["content"] {
        Value::String(text) => vec![json!({"type": "text", "text": text})],
        content => list(content).to_vec(),
    }
}

fn read_part(message: &mut Message, block: &Value) {
    match text(&block["type"]) {
        "text" => message.text += text(&block["text"]),
        "thinking" => message.reasoning.push(text(&block["thinking"]).into()),
        "image" | "document" => message.media.push(text(&block["source"]["media_type"]).into()),
        "tool_use" => message.calls.push(json!({"id": block["id"], "name": block["name"], "input": block["input"]})),
        _ => {}
    }
}

fn check_block(block: &Value, role: &str) -> Verdict {
    let known = match text(&block["type"]) {
        "text" => {
            require!(!text(&block["text"]).trim().is_empty(), "text content blocks must be non-empty");
            "type text cache_control citations"
        }
        "image" | "document" => {
            require!(role == "user", "only user messages may hold images and documents");
            if block["source"]["type"] == "base64" {
                rules::media(text(&block["source"]["media_type"]), text(&block["source"]["data"]))?;
            }
            "type source title context citations cache_control"
        }
        "tool_use" => {
            rules::identifier(text(&block["id"]), "_-", 256, "tool_use.id")?;
            require!(
                role == "assistant" && block["input"].is_object(),
                "tool_use.input must be the assistant's object"
            );
            "type id name input cache_control caller"
        }
        "tool_result" => {
            let parts = if block["content"] == "" { Vec::new() } else { blocks(block) };
            let all_text = !parts.is_empty() && parts.iter().all(|part| part["type"] == "text");
            require!(
                block["is_error"] != true || all_text,
                "content must be text, and not empty, if `is_error` is true"
            );
            list(&block["content"]).iter().try_for_each(|part| check_block(part, role))?;
            "type tool_use_id content is_error cache_control"
        }
        "thinking" => "type thinking signature",
        "redacted_thinking" => "type data",
        other => {
            let servers = other.ends_with("_tool_use") || other.ends_with("_tool_result") || other == "compaction";
            require!(servers, "unknown block type `{other}`");
            return Ok(());
        }
    };
    only_fields(block, known, text(&block["type"]))
}

fn check_tools(tools: &[Value]) -> Verdict {
    rules::unique(tools.iter().map(|tool| text(&tool["name"])), "tool names")?;
    for tool in tools.iter().filter(|tool| matches!(text(&tool["type"]), "" | "custom")) {
        only_fields(tool, "type name description input_schema strict cache_control eager_input_streaming", "tools")?;
        rules::identifier(text(&tool["name"]), "_-", 128, "the tool name")?;
        let schema = &tool["input_schema"];
        require!(schema["type"] == "object", "input_schema.type: Input should be 'object'");
        let combined = ["anyOf", "oneOf", "allOf"].iter().any(|key| has(schema, key));
        require!(!combined, "input_schema does not support oneOf, allOf, or anyOf at the top level");
    }
    let strict: Vec<&Value> = tools.iter().filter(|tool| tool["strict"] == true).collect();
    let (mut optional, mut unions) = (0, 0);
    for node in strict.iter().flat_map(|tool| descendants(&tool["input_schema"])) {
        for (name, property) in node["properties"].as_object().into_iter().flatten() {
            optional += usize::from(!list(&node["required"]).iter().any(|required| required == name));
            unions += usize::from(has(property, "anyOf") || property["type"].is_array());
        }
        let refers_to_itself = |(name, definition): (&String, &Value)| {
            descendants(definition).iter().any(|inner| inner["$ref"] == format!("#/$defs/{name}"))
        };
        let recursive = node["$ref"] == "#" || node["$defs"].as_object().into_iter().flatten().any(refers_to_itself);
        require!(!recursive, "strict tools do not support recursive schemas");
    }
    require!(strict.len() <= 20 && optional <= 24 && unions <= 16, "the strict tools' schemas are too complex");
    Ok(())
}

fn check_cache_marks(body: &Value) -> Verdict {
    let content = list(&body["messages"]).iter().flat_map(|message| list(&message["content"]));
    let content = content.flat_map(|block| list(&block["content"]).iter().chain([block]));
    let holders = list(&body["tools"]).iter().chain(list(&body["system"])).chain(content).chain([body]);
    let marks = holders.filter(|holder| has(holder, "cache_control"));
    let short: Vec<bool> = marks.map(|holder| holder["cache_control"]["ttl"] != "1h").collect();
    require!(short.len() <= 4, "A maximum of 4 blocks with cache_control may be provided");
    require!(short.is_sorted(), "a ttl='1h' cache_control block must not come after a ttl='5m' one");
    Ok(())
}

fn binding(request: &Request) -> Result<Binding, Rejection> {
    let mut binding = Binding::new(Signer::ANTHROPIC, &request.conversation.system, list(&request.body["tools"]));
    for message in list(&request.body["messages"]) {
        for block in blocks(message) {
            match text(&block["type"]) {
                "thinking" => binding.thinking(text(&block["thinking"]), text(&block["signature"]))?,
                "redacted_thinking" => {}
                _ => binding.block(text(&message["role"]), &block),
            }
        }
    }
    Ok(binding)
}

fn event(data: Value) -> Vec<u8> {
    sse(Some(text(&data["type"])), &data)
}

impl Format for Anthropic {
    fn read(&self, path: &str, body: &Value) -> Conversation {
        let mut conversation = Conversation {
            model: body["model"].as_str().unwrap_or_else(|| super::model_in(path)).into(),
            system: joined(&body["system"]),
            tools: list(&body["tools"]).iter().map(|tool| text(&tool["name"]).into()).collect(),
            messages: Vec::new(),
        };
        for message in list(&body["messages"]) {
            let start = conversation.messages.len();
            for block in blocks(message) {
                if block["type"] == "tool_result" {
                    let result = conversation.push("tool");
                    result.call_id = Some(text(&block["tool_use_id"]).into());
                    result.is_error = block["is_error"] == true;
                    blocks(&block).iter().for_each(|part| read_part(result, part));
                } else {
                    read_part(conversation.continued(start, text(&message["role"])), &block);
                }
            }
        }
        conversation
    }

    fn check(&self, request: &Request) -> Verdict {
        let (body, messages) = (&request.body, list(&request.body["messages"]));
        let model = Model::of(&request.conversation.model);
        only_fields(body, FIELDS, "body")?;
        let on_vertex = request.path.contains(":streamRawPredict");
        require!(has(body, "model") != on_vertex, "`model` belongs in the body, except on Vertex");
        require!(has(body, "anthropic_version") == on_vertex, "`anthropic_version` belongs in the body only on Vertex");
        let versioned = on_vertex || request.headers.is_empty() || request.headers.contains_key("anthropic-version");
        require!(versioned, "anthropic-version: header is required");
        require!(body["max_tokens"].as_u64() > Some(0), "max_tokens: Field required");
        require!(!messages.is_empty(), "messages: at least one message is required");
        list(&body["system"]).iter().try_for_each(|block| check_block(block, "system"))?;
        for (index, message) in messages.iter().enumerate() {
            let (role, content) = (text(&message["role"]), blocks(message));
            only_fields(message, "role content", "messages")?;
            let system = role == "system" && model.as_ref().is_none_or(Model::takes_system_messages);
            require!(system || matches!(role, "user" | "assistant"), "messages.{index}: unexpected role `{role}`");
            require!(!content.is_empty(), "messages.{index}: all messages must have non-empty content");
            content.iter().try_for_each(|block| check_block(block, role))?;
            let ends_in_thinking = content.last().is_some_and(|block| text(&block["type"]).ends_with("thinking"));
            require!(
                !ends_in_thinking,
                "messages.{index}: The final block in an assistant message cannot be `thinking`"
            );
        }
        let turns = rules::turns(messages, blocks);
        for (_, content) in &turns {
            let results_first = content.is_sorted_by_key(|block| block["type"] != "tool_result");
            require!(results_first, "`tool_result` blocks must come first in their message");
        }
        rules::paired(
            &turns,
            |block| block["id"].as_str().filter(|_| block["type"] == "tool_use"),
            |block| block["tool_use_id"].as_str().filter(|_| block["type"] == "tool_result"),
        )?;
        check_tools(list(&body["tools"]))?;
        check_cache_marks(body)?;
        if let Some(model) = model {
            // A paused turn, which holds the server's own tool use, may be sent back last.
            let prefill = turns.last().is_some_and(|(role, content)| {
                *role == "assistant" && !content.iter().any(|block| block["type"] == "server_tool_use")
            });
            model.check(body, matches!(text(&body["tool_choice"]["type"]), "any" | "tool"), prefill)?;
        }
        binding(request).map(drop)
    }

    fn stream(&self, request: &Request, reply: &Reply, serial: usize) -> Stream {
        let usage = |output: u64| {
            json!({"input_tokens": reply.usage.input, "output_tokens": output,
                   "cache_read_input_tokens": reply.usage.cache_read, "cache_creation_input_tokens": reply.usage.cache_write})
        };
        let deltas = |kind: &str, field: &str, whole: &str| -> Vec<Value> {
            halves(whole).map(|piece| json!({"type": kind, field: piece})).collect()
        };
        let mut parts = Vec::new();
        if let Some(thought) = &reply.reasoning {
            let mut pieces = deltas("thinking_delta", "thinking", thought);
            let signature = binding(request).map(|binding| binding.sign(thought)).unwrap_or_default();
            pieces.push(json!({"type": "signature_delta", "signature": signature}));
            parts.push((json!({"type": "thinking", "thinking": "", "signature": ""}), pieces));
        }
        if let Some(said) = &reply.text {
            parts.push((json!({"type": "text", "text": ""}), deltas("text_delta", "text", said)));
        }
        for (index, call) in reply.calls.iter().enumerate() {
            let start = json!({"type": "tool_use", "id": call.id(serial, index), "name": call.name, "input": {}});
            parts.push((start, deltas("input_json_delta", "partial_json", &call.arguments())));
        }
        if reply.finish() == Finish::Pause {
            let start = json!({"type": "server_tool_use", "id": format!("srvtoolu_{serial}"), "name": "web_search", "input": {}});
            parts.push((start, deltas("input_json_delta", "partial_json", r#"{"query":"weather"}"#)));
        }

        let message = json!({"id": format!("msg_{serial}"), "type": "message", "role": "assistant",
                             "model": request.conversation.model, "content": [], "usage": usage(1)});
        let mut content = event(json!({"type": "message_start", "message": message}));
        content.extend(event(json!({"type": "ping"})));
        for (index, (start, pieces)) in parts.into_iter().enumerate() {
            content.extend(event(json!({"type": "content_block_start", "index": index, "content_block": start})));
            for delta in pieces {
                content.extend(event(json!({"type": "content_block_delta", "index": index, "delta": delta})));
            }
            content.extend(event(json!({"type": "content_block_stop", "index": index})));
        }
        let stop = match reply.finish() {
            Finish::EndTurn => "end_turn",
            Finish::ToolUse => "tool_use",
            Finish::MaxTokens => "max_tokens",
            Finish::Refusal => "refusal",
            Finish::Pause => "pause_turn",
        };
        let last = json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage(reply.usage.output)});
        Stream { content, end: [event(last), event(json!({"type": "message_stop"}))].concat() }
    }

    fn error(&self, failure: Failure, message: Option<&str>) -> (u16, Value) {
        let (status, kind, usual) = match failure {
            Failure::Auth => (401, "authentication_error", "invalid x-api-key"),
            Failure::Quota => (402, "billing_error", "Your credit balance is too low"),
            Failure::RateLimit => (429, "rate_limit_error", "This request would exceed your rate limit"),
            Failure::ContextOverflow => {
                (400, "invalid_request_error", "prompt is too long: 200001 tokens > 200000 maximum")
            }
            Failure::InvalidRequest => (400, "invalid_request_error", "The request is invalid"),
            Failure::NotFound => (404, "not_found_error", "model: unknown"),
            Failure::Overloaded => (529, "overloaded_error", "Overloaded"),
            Failure::Server => (500, "api_error", "Internal server error"),
        };
        (status, json!({"type": "error", "error": {"type": kind, "message": message.unwrap_or(usual)}}))
    }

    fn stream_error(&self, failure: Failure) -> Vec<u8> {
        event(self.error(failure, None).1)
    }
}
