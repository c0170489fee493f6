//! OpenAI Responses, with the further rules for a ChatGPT plan's token.

use serde_json::{Value, json};

use super::chat::Chat;
use super::rules::{self, Rejection, Verdict, data_url, has, joined, list, require, text};
use super::seal::Signer;
use super::{Conversation, Failure, Finish, Format, Message, Reply, Request, Stream, halves, sse};

pub(super) struct Responses;

const NOT_ON_A_PLAN: &str = "max_output_tokens temperature top_p top_logprobs metadata user safety_identifier truncation \
    previous_response_id prompt_cache_retention max_tool_calls background conversation moderation multi_agent prompt";

fn media(part: &Value) -> Option<(&str, &str)> {
    data_url(&part["image_url"]).or_else(|| data_url(&part["file_data"]))
}

fn read_parts(message: &mut Message, parts: &Value) {
    message.text += &joined(parts);
    message.media.extend(list(parts).iter().filter_map(media).map(|(kind, _)| kind.into()));
}

/// The function tools, those inside a namespace included.
fn functions(body: &Value) -> impl Iterator<Item = &Value> {
    let tools = list(&body["tools"]).iter().flat_map(|tool| list(&tool["tools"]).iter().chain([tool]));
    tools.filter(|tool| tool["type"] == "function")
}

fn check_reasoning(item: &Value, next: &Value, stored: bool) -> Verdict {
    let sealed = text(&item["encrypted_content"]);
    if has(item, "id") {
        let follows = has(next, "id") && (sealed.is_empty() || Signer::OPENAI.covers(sealed, 1, text(&next["id"])));
        require!(follows, "Item {} of type 'reasoning' was provided without its required following item", item["id"]);
    }
    require!(
        !next.is_null() && next["role"] != "user",
        "A 'reasoning' item was provided without its required following item"
    );
    if sealed.is_empty() && !stored {
        let message = "Items are not persisted when `store` is set to false".into();
        return Err(Rejection { failure: Failure::NotFound, message });
    }
    require!(item["summary"].is_array(), "Missing required parameter: 'summary'");
    require!(sealed.is_empty() || Signer::OPENAI.covers(sealed, 0, ""), "The encrypted content could not be verified");
    Ok(())
}

fn check_plan(body: &Value) -> Verdict {
    require!(body["store"] == false && body["stream"] == true, "`store` must be false and `stream` true");
    require!(body["input"].is_array(), "`input` must be a list");
    require!(list(&body["input"]).iter().all(|item| item["role"] != "system"), "System messages are not allowed");
    require!(
        list(&body["tools"]).iter().all(|tool| tool["type"] != "function"),
        "Function tools must be in a namespace"
    );
    for field in NOT_ON_A_PLAN.split_whitespace() {
        require!(!has(body, field), "Unsupported parameter: {field}");
    }
    Ok(())
}

fn event(data: Value) -> Vec<u8> {
    sse(Some(text(&data["type"])), &data)
}

impl Format for Responses {
    fn read(&self, _path: &str, body: &Value) -> Conversation {
        let mut conversation = Conversation {
            model: text(&body["model"]).into(),
            system: text(&body["instructions"]).into(),
            tools: functions(body).map(|tool| text(&tool["name"]).into()).collect(),
            messages: Vec::new(),
        };
        if let Some(prompt) = body["input"].as_str() {
            conversation.push("user").text = prompt.into();
        }
        for item in list(&body["input"]) {
            match (text(&item["type"]), text(&item["role"])) {
                ("reasoning", _) => conversation.continued(0, "assistant").reasoning.push(joined(&item["summary"])),
                ("function_call", _) => {
                    let input: Value = serde_json::from_str(text(&item["arguments"])).unwrap_or_default();
                    let call = json!({"id": item["call_id"], "name": item["name"], "input": input});
                    conversation.continued(0, "assistant").calls.push(call);
                }
                ("function_call_output", _) => {
                    let result = conversation.push("tool");
                    result.call_id = Some(text(&item["call_id"]).into());
                    read_parts(result, &item["output"]);
                }
                (_, "") => {}
                (_, "assistant") => read_parts(conversation.continued(0, "assistant"), &item["content"]),
                (_, role) => read_parts(conversation.push(role), &item["content"]),
            }
        }
        conversation
    }

    fn check(&self, request: &Request) -> Verdict {
        let (body, items) = (&request.body, list(&request.body["input"]));
        require!(!request.conversation.model.is_empty(), "Missing required parameter: 'model'");
        require!(!request.conversation.messages.is_empty(), "Missing required parameter: 'input'");
        require!(
            body["max_output_tokens"].as_u64().is_none_or(|limit| limit >= 16),
            "max_output_tokens must be at least 16"
        );
        let (model, effort) = (&request.conversation.model, text(&body["reasoning"]["effort"]));
        let sampling = has(body, "temperature") || has(body, "top_p");
        require!(!sampling || matches!(effort, "" | "none"), "Unsupported parameter: 'temperature' while reasoning");
        require!(effort.is_empty() || !model.starts_with("gpt-4"), "Unsupported parameter: 'reasoning.effort'");
        if request.headers.get("authorization").is_some_and(|token| token.starts_with("Bearer chatgpt")) {
            check_plan(body)?;
        }
        rules::unique(request.conversation.tools.iter().map(String::as_str), "tool names")?;
        for function in functions(body) {
            rules::identifier(text(&function["name"]), "_-", 64, "the function name")?;
            rules::openai_schema(&function["parameters"], function["strict"] == true)?;
        }
        let format = &body["text"]["format"];
        rules::openai_schema(&format["schema"], format["strict"] == true)?;
        rules::unique(items.iter().filter_map(|item| item["id"].as_str()), "item ids")?;

        let mut open = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let id = text(&item["call_id"]);
            match text(&item["type"]) {
                "reasoning" => {
                    let next = items[index..].iter().find(|next| next["type"] != "reasoning");
                    check_reasoning(item, next.unwrap_or(&Value::Null), body["store"] != false)?;
                }
                "function_call" => {
                    require!((1..=64).contains(&id.len()), "call_id must have 1 to 64 characters");
                    require!(
                        item["arguments"].is_string() && !open.contains(&id),
                        "the call {id} is malformed or repeated"
                    );
                    open.push(id);
                }
                "function_call_output" => {
                    require!(open.contains(&id), "No tool call found for function call output with call_id {id}");
                    open.retain(|other| *other != id);
                }
                _ => {}
            }
            for part in list(&item["content"]).iter().chain(list(&item["output"])) {
                let is_input = text(&part["type"]).starts_with("input_");
                require!(
                    !has(item, "role") || is_input != (item["role"] == "assistant"),
                    "Invalid value: {}",
                    part["type"]
                );
                media(part).map_or(Ok(()), |(kind, data)| rules::media(kind, data))?;
            }
        }
        require!(open.is_empty(), "No tool output found for function call {open:?}");
        Ok(())
    }

    fn stream(&self, request: &Request, reply: &Reply, serial: usize) -> Stream {
        // Each item, with the name of its delta event and the text that those carry.
        let mut items: Vec<(Value, &str, String)> = Vec::new();
        if let Some(said) = &reply.text {
            let content = json!([{"type": "output_text", "text": said, "annotations": []}]);
            let item = json!({"type": "message", "id": format!("msg_{serial}"), "role": "assistant", "status": "completed", "content": content});
            items.push((item, "output_text", said.clone()));
        }
        let namespace = list(&request.body["tools"]).iter().find(|tool| tool["type"] == "namespace");
        for (index, call) in reply.calls.iter().enumerate() {
            let mut item = json!({"type": "function_call", "id": format!("fc_{serial}_{index}"), "status": "completed",
                                  "call_id": call.id(serial, index), "name": call.name, "arguments": call.arguments()});
            if let Some(namespace) = namespace {
                item["namespace"] = namespace["name"].clone();
            }
            items.push((item, "function_call_arguments", call.arguments()));
        }
        if let Some(thought) = &reply.reasoning {
            let mut item = json!({"type": "reasoning", "id": format!("rs_{serial}"), "summary": [{"type": "summary_text", "text": thought}]});
            if list(&request.body["include"]).contains(&json!("reasoning.encrypted_content")) {
                let next = items.first().map_or("", |(next, ..)| text(&next["id"]));
                item["encrypted_content"] = Signer::OPENAI.sign(&["", next]).into();
            }
            items.insert(0, (item, "reasoning_summary_text", thought.clone()));
        }

        let id = format!("resp_{serial}");
        let mut content =
            event(json!({"type": "response.created", "response": {"id": id, "status": "in_progress", "output": []}}));
        for (index, (item, delta, whole)) in items.iter().enumerate() {
            let mut begun = item.clone();
            for (field, empty) in [
                ("content", json!([])),
                ("summary", json!([])),
                ("arguments", json!("")),
                ("encrypted_content", json!("mock")),
            ] {
                if has(item, field) {
                    begun[field] = empty;
                }
            }
            content.extend(event(json!({"type": "response.output_item.added", "output_index": index, "item": begun})));
            for piece in halves(whole) {
                content.extend(event(
                    json!({"type": format!("response.{delta}.delta"), "output_index": index, "item_id": item["id"],
                                            "content_index": 0, "summary_index": 0, "delta": piece}),
                ));
            }
            content.extend(event(json!({"type": "response.output_item.done", "output_index": index, "item": item})));
        }
        let (status, details) = match reply.finish() {
            Finish::MaxTokens => ("incomplete", json!({"reason": "max_output_tokens"})),
            Finish::Refusal => ("incomplete", json!({"reason": "content_filter"})),
            _ => ("completed", Value::Null),
        };
        let cache = json!({"cached_tokens": reply.usage.cache_read, "cache_write_tokens": reply.usage.cache_write});
        let usage = json!({"input_tokens": reply.usage.all_input(), "output_tokens": reply.usage.output, "input_tokens_details": cache});
        let output: Vec<Value> = items.into_iter().map(|(item, ..)| item).collect();
        let response =
            json!({"id": id, "status": status, "incomplete_details": details, "output": output, "usage": usage});
        Stream { content, end: event(json!({"type": format!("response.{status}"), "response": response})) }
    }

    fn error(&self, failure: Failure, message: Option<&str>) -> (u16, Value) {
        Chat.error(failure, message)
    }

    fn stream_error(&self, failure: Failure) -> Vec<u8> {
        let error = self.error(failure, None).1["error"].take();
        let failed = json!({"type": "response.failed", "response": {"status": "failed", "error": error}});
        [event(json!({"type": "error", "error": error})), event(failed)].concat()
    }
}
