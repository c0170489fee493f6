//! Bedrock ConverseStream.

use serde_json::{Value, json};

use super::claude::{Binding, Model};
use super::rules::{self, Rejection, Verdict, has, joined, list, only_fields, require, text};
use super::seal::Signer;
use super::{Conversation, Failure, Finish, Format, Message, Reply, Request, Stream, halves};

pub(super) struct Bedrock;

const FIELDS: &str = "messages system inferenceConfig toolConfig guardrailConfig additionalModelRequestFields outputConfig \
                      additionalModelResponseFieldPaths requestMetadata performanceConfig serviceTier";

fn specs(body: &Value) -> Vec<Value> {
    list(&body["toolConfig"]["tools"]).iter().filter_map(|tool| tool.get("toolSpec")).cloned().collect()
}

/// A block's media type and base64 bytes, if it is an image or a document.
fn media(block: &Value) -> Option<(String, &str)> {
    let (kind, media) = [("image", &block["image"]), ("application", &block["document"])]
        .into_iter()
        .find(|(_, media)| media.is_object())?;
    Some((format!("{kind}/{}", text(&media["format"])), text(&media["source"]["bytes"])))
}

fn read_part(message: &mut Message, block: &Value) {
    message.text += text(&block["text"]);
    message.media.extend(media(block).map(|(kind, _)| kind));
    message.reasoning.extend(block["reasoningContent"]["reasoningText"]["text"].as_str().map(Into::into));
    if let Some(call) = block.get("toolUse") {
        message.calls.push(json!({"id": call["toolUseId"], "name": call["name"], "input": call["input"]}));
    }
}

fn check_block(block: &Value, role: &str) -> Verdict {
    only_fields(
        block,
        "text json image document toolUse toolResult reasoningContent cachePoint citationsContent",
        "content",
    )?;
    require!(block.as_object().is_some_and(|fields| fields.len() == 1), "a content block must have exactly one field");
    require!(block["text"] != "", "The text field in the ContentBlock object is blank");
    if let Some(call) = block.get("toolUse") {
        rules::identifier(text(&call["toolUseId"]), "_.:-", 64, "toolUseId")?;
        rules::identifier(text(&call["name"]), "_-", 64, "toolUse.name")?;
    }
    if let Some((kind, data)) = media(block) {
        require!(role == "user", "only user messages may hold images and documents");
        let limit = if has(block, "image") { 3_750_000 } else { 4_500_000 };
        require!(data.len() / 4 * 3 <= limit, "the {kind} exceeds {limit} bytes");
        rules::media(&kind, data)?;
    }
    if let Some(document) = block.get("document") {
        let name = text(&document["name"]);
        rules::identifier(name, " ()[]-", 200, "the document name")?;
        require!(!name.contains("  "), "the document name `{name}` must not hold consecutive spaces");
    }
    list(&block["toolResult"]["content"]).iter().try_for_each(|part| check_block(part, role))
}

fn binding(request: &Request) -> Result<Binding, Rejection> {
    let mut binding = Binding::new(Signer::BEDROCK, &request.conversation.system, &specs(&request.body));
    for message in list(&request.body["messages"]) {
        for block in list(&message["content"]).iter().filter(|block| !has(block, "cachePoint")) {
            match block.get("reasoningContent").map(|reasoning| &reasoning["reasoningText"]) {
                Some(Value::Null) => {}
                Some(thought) => binding.thinking(text(&thought["text"]), text(&thought["signature"]))?,
                None => binding.block(text(&message["role"]), block),
            }
        }
    }
    Ok(binding)
}

/// One frame of an AWS event stream.
fn frame(kind: &str, name: &str, payload: &Value) -> Vec<u8> {
    let mut headers = Vec::new();
    for (key, value) in
        [(format!(":{kind}-type"), name), (":content-type".into(), "application/json"), (":message-type".into(), kind)]
    {
        headers.push(key.len() as u8);
        headers.extend(key.bytes());
        headers.push(7);
        headers.extend((value.len() as u16).to_be_bytes());
        headers.extend(value.bytes());
    }
    let payload = payload.to_string();
    let mut frame = [(headers.len() + payload.len() + 16) as u32, headers.len() as u32].map(u32::to_be_bytes).concat();
    frame.extend(crc32fast::hash(&frame).to_be_bytes());
    frame.extend(headers);
    frame.extend(payload.bytes());
    frame.extend(crc32fast::hash(&frame).to_be_bytes());
    frame
}

/// A failure's status, exception name and usual message.
pub(super) fn exception(failure: Failure) -> (u16, &'static str, &'static str) {
    match failure {
        Failure::Auth => (403, "UnrecognizedClientException", "The security token included in the request is invalid."),
        Failure::Quota => {
            (400, "ServiceQuotaExceededException", "Your request exceeds the service quota for your account.")
        }
        Failure::RateLimit => (429, "ThrottlingException", "Too many tokens, please wait before trying again."),
        Failure::ContextOverflow => (400, "ValidationException", "Input is too long for requested model."),
        Failure::InvalidRequest => (400, "ValidationException", "The request is invalid."),
        Failure::NotFound => (404, "ResourceNotFoundException", "The model was not found."),
        Failure::Overloaded => (503, "ServiceUnavailableException", "Bedrock is unable to process your request."),
        Failure::Server => (500, "InternalServerException", "An internal server error occurred."),
    }
}

impl Format for Bedrock {
    fn read(&self, path: &str, body: &Value) -> Conversation {
        let mut conversation = Conversation {
            model: path.rsplit('/').nth(1).unwrap_or_default().replace("%3A", ":").replace("%2F", "/"),
            system: joined(&body["system"]),
            tools: specs(body).iter().map(|spec| text(&spec["name"]).into()).collect(),
            messages: Vec::new(),
        };
        for message in list(&body["messages"]) {
            let start = conversation.messages.len();
            for block in list(&message["content"]).iter().filter(|block| !has(block, "cachePoint")) {
                if let Some(sent) = block.get("toolResult") {
                    let result = conversation.push("tool");
                    result.call_id = Some(text(&sent["toolUseId"]).into());
                    result.is_error = sent["status"] == "error";
                    list(&sent["content"]).iter().for_each(|part| read_part(result, part));
                } else {
                    read_part(conversation.continued(start, text(&message["role"])), block);
                }
            }
        }
        conversation
    }

    fn check(&self, request: &Request) -> Verdict {
        let (body, messages, id) = (&request.body, list(&request.body["messages"]), &request.conversation.model);
        let model = Model::of(id);
        only_fields(body, FIELDS, "body")?;
        let needs_profile = id.starts_with("anthropic.") && !id.contains("claude-3");
        require!(!needs_profile, "Invocation of model ID {id} with on-demand throughput isn't supported");
        require!(!messages.is_empty(), "messages must not be empty");
        require!(
            !has(body, "toolConfig") || !list(&body["toolConfig"]["tools"]).is_empty(),
            "toolConfig.tools must not be empty"
        );
        rules::unique(request.conversation.tools.iter().map(String::as_str), "tool names")?;
        for spec in specs(body) {
            rules::identifier(text(&spec["name"]), "_-", 64, "the tool name")?;
            require!(spec["description"] != "", "toolSpec.description must not be empty");
        }
        list(&body["system"]).iter().try_for_each(|block| check_block(block, "system"))?;
        for message in messages {
            let (role, content) = (text(&message["role"]), list(&message["content"]));
            let count = |kind: &str| content.iter().filter(|block| has(block, kind)).count();
            require!(matches!(role, "user" | "assistant") && !content.is_empty(), "a message needs a role and content");
            content.iter().try_for_each(|block| check_block(block, role))?;
            let uses_tools = count("toolUse") + count("toolResult") > 0;
            require!(
                !uses_tools || has(body, "toolConfig"),
                "The toolConfig field must be defined when using toolUse and toolResult"
            );
            require!(count("document") == 0 || count("text") > 0, "A text block must be included when using documents");
            require!(count("image") <= 20 && count("document") <= 5, "too many images or documents in one message");
            let ends_in_thinking =
                model.is_some() && content.last().is_some_and(|block| has(block, "reasoningContent"));
            require!(!ends_in_thinking, "The final block in an assistant message cannot be `thinking`");
        }
        let turns = rules::turns(messages, |message| list(&message["content"]).to_vec());
        rules::paired(
            &turns,
            |block| block["toolUse"]["toolUseId"].as_str(),
            |block| block["toolResult"]["toolUseId"].as_str(),
        )?;

        let Some(model) = model else { return Ok(()) };
        let mut fields = body["additionalModelRequestFields"].as_object().cloned().unwrap_or_default();
        for (ours, theirs) in [("max_tokens", "maxTokens"), ("temperature", "temperature"), ("top_p", "topP")] {
            fields.insert(ours.into(), body["inferenceConfig"][theirs].clone());
        }
        let choice = &body["toolConfig"]["toolChoice"];
        let prefill = turns.last().is_some_and(|(role, _)| *role == "assistant");
        model.check(&fields.into(), has(choice, "any") || has(choice, "tool"), prefill)?;
        binding(request).map(drop)
    }

    fn stream(&self, request: &Request, reply: &Reply, serial: usize) -> Stream {
        let mut parts: Vec<(Option<Value>, Vec<Value>)> = Vec::new();
        if let Some(thought) = &reply.reasoning {
            let mut deltas: Vec<Value> =
                halves(thought).map(|piece| json!({"reasoningContent": {"text": piece}})).collect();
            if let (Some(_), Ok(binding)) = (Model::of(&request.conversation.model), binding(request)) {
                deltas.push(json!({"reasoningContent": {"signature": binding.sign(thought)}}));
            }
            parts.push((None, deltas));
        }
        if let Some(said) = &reply.text {
            parts.push((None, halves(said).map(|piece| json!({"text": piece})).collect()));
        }
        for (index, call) in reply.calls.iter().enumerate() {
            let start = json!({"toolUse": {"toolUseId": call.id(serial, index), "name": call.name}});
            parts.push((
                Some(start),
                halves(&call.arguments()).map(|piece| json!({"toolUse": {"input": piece}})).collect(),
            ));
        }

        let event = |name: &str, payload: Value| frame("event", name, &payload);
        let mut content = event("messageStart", json!({"role": "assistant", "p": "abcd"}));
        for (index, (start, deltas)) in parts.into_iter().enumerate() {
            if let Some(start) = start {
                content.extend(event("contentBlockStart", json!({"contentBlockIndex": index, "start": start})));
            }
            for delta in deltas {
                content.extend(event("contentBlockDelta", json!({"contentBlockIndex": index, "delta": delta})));
            }
            content.extend(event("contentBlockStop", json!({"contentBlockIndex": index})));
        }
        let stop = match reply.finish() {
            Finish::EndTurn | Finish::Pause => "end_turn",
            Finish::ToolUse => "tool_use",
            Finish::MaxTokens => "max_tokens",
            Finish::Refusal => "guardrail_intervened",
        };
        let usage = json!({"inputTokens": reply.usage.input, "outputTokens": reply.usage.output,
                           "cacheReadInputTokens": reply.usage.cache_read, "cacheWriteInputTokens": reply.usage.cache_write});
        let end =
            [event("messageStop", json!({"stopReason": stop})), event("metadata", json!({"usage": usage}))].concat();
        Stream { content, end }
    }

    fn error(&self, failure: Failure, message: Option<&str>) -> (u16, Value) {
        let (status, _, usual) = exception(failure);
        (status, json!({"message": message.unwrap_or(usual)}))
    }

    fn stream_error(&self, failure: Failure) -> Vec<u8> {
        let (_, name, message) = exception(failure);
        frame("exception", &(name[..1].to_lowercase() + &name[1..]), &json!({"message": message}))
    }
}
