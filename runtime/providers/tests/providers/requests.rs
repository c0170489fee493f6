//! What a request holds: only parameters that the model takes, cache marks, portable schemas.

use serde_json::{Value, json};
use snaffle_core::{Document, Effort, Image, Role, text_block};

use crate::support::{PDF, PNG, Server, Session, model_at, response, tool};

async fn body(model: &str, session: &mut Session) -> Value {
    let server = Server::start([response(400, "", b"{}", 2)]).await;
    session.ask(&model_at(model, &server.url)).await.unwrap_err();
    server.last().json()
}

#[tokio::test]
async fn each_model_gets_the_nearest_reasoning_that_it_takes() {
    let thinking = "/generationConfig/thinkingConfig";
    for (model, effort, pointer, sent) in [
        ("claude-opus-5", Effort::Xhigh, "/output_config/effort", json!("xhigh")),
        ("claude-sonnet-4-6", Effort::Xhigh, "/output_config/effort", json!("high")),
        ("claude-opus-5", Effort::None, "/thinking/type", json!("disabled")),
        ("claude-opus-5-5", Effort::None, "/output_config/effort", json!("low")),
        ("claude-opus-9", Effort::High, "/thinking/type", json!("adaptive")),
        ("claude-haiku-4-5", Effort::Low, "/thinking", json!({"type": "enabled", "budget_tokens": 2048})),
        ("us.anthropic.claude-opus-5", Effort::Max, "/additionalModelRequestFields/output_config/effort", json!("max")),
        ("gpt-5.6-terra", Effort::Max, "/reasoning/effort", json!("xhigh")),
        ("gpt-6-astra", Effort::None, "/reasoning/effort", json!("low")),
        ("gpt-4o", Effort::High, "/reasoning", Value::Null),
        ("gemini-3.8-flash", Effort::Minimal, &format!("{thinking}/thinkingLevel"), json!("LOW")),
        ("gemini-2.5-flash", Effort::None, thinking, json!({"thinkingBudget": 0})),
        ("gemini-2.5-pro", Effort::None, &format!("{thinking}/thinkingBudget"), json!(512)),
        ("glm-5.3", Effort::Medium, "/reasoning_effort", json!("high")),
        ("glm-4.6", Effort::None, "/thinking/type", json!("disabled")),
        ("deepseek-v4-pro", Effort::Max, "/reasoning_effort", json!("max")),
        ("groq/openai/gpt-oss-120b", Effort::None, "/reasoning_effort", json!("low")),
    ] {
        let body = body(model, &mut Session { reasoning: Some(effort), ..Session::saying("Hello.") }).await;
        assert_eq!(body.pointer(pointer).unwrap_or(&Value::Null), &sent, "{model} at {effort}");
    }
}

#[tokio::test]
async fn the_output_limit_never_exceeds_the_models_and_is_not_guessed() {
    for (model, asked, field, sent) in [
        ("claude-opus-5", None, "max_tokens", json!(32_000)),
        ("claude-haiku-4-5", Some(1_000_000), "max_tokens", json!(64_000)),
        ("gpt-4o", None, "max_output_tokens", json!(16_384)),
        ("codex/gpt-5.5", Some(100), "max_output_tokens", Value::Null),
        ("openai-compatible/local", None, "max_tokens", Value::Null),
        ("openai-compatible/gpt-5.5", Some(100), "max_completion_tokens", json!(100)),
    ] {
        assert_eq!(body(model, &mut Session { max_tokens: asked, ..Session::saying("Hi.") }).await[field], sent);
    }
}

#[tokio::test]
async fn claude_is_marked_where_this_request_and_the_last_one_end() {
    for (model, mark) in [
        ("claude-opus-5", "cache_control"),
        ("us.anthropic.claude-opus-5", "cachePoint"),
        ("openrouter/anthropic/claude-x", "cache_control"),
    ] {
        let mut session = Session { system: "System.".into(), ..Session::saying("One.") };
        for (role, text) in
            [(Role::Assistant, "A."), (Role::User, "Two."), (Role::Assistant, "B."), (Role::User, "Three.")]
        {
            session.push(role, vec![text_block(text)]);
        }
        let body = body(model, &mut session).await;
        let parts = [&body["system"]].into_iter().chain(body["messages"].as_array().unwrap()).map(Value::to_string);
        let marked: Vec<String> = parts.filter(|part| part.contains(mark)).collect();
        assert_eq!(marked.len(), 3, "{body}");
        assert!(marked.iter().zip(["System.", "Two.", "Three."]).all(|(part, text)| part.contains(text)), "{body}");
    }
}

#[tokio::test]
async fn media_that_a_model_cannot_take_becomes_a_note() {
    for (model, image, pdf) in [("gpt-5.5", true, true), ("glm-5.4", true, false), ("glm-4.6", false, false)] {
        let mut session = Session::default();
        let picture = Image { media_type: "image/jpeg".into(), data: PNG.into() };
        let document = Document { media_type: "application/pdf".into(), data: PDF.into(), name: None };
        session.push(Role::User, vec![picture.into(), document.into()]);
        let body = body(model, &mut session).await.to_string();
        assert_eq!((body.contains(&format!("image/png;base64,{PNG}")), body.contains(PDF)), (image, pdf), "{model}");
        assert_eq!((body.contains("cannot see images"), body.contains("cannot read PDFs")), (!image, !pdf), "{model}");
    }
}

#[tokio::test]
async fn a_changed_history_or_tool_list_is_not_served_from_the_last_request() {
    let mut session = Session { tools: vec![tool("old_tool", json!({}))], ..Session::saying("Old prompt.") };
    body("claude-opus-5", &mut session).await;
    session.tools[0].name = "new_tool".into();
    assert_eq!(body("claude-opus-5", &mut session).await["tools"][0]["name"], "new_tool");
    session.messages = Session::saying("New prompt.").messages;
    assert!(!body("claude-opus-5", &mut session).await.to_string().contains("Old prompt."));
}

#[tokio::test]
async fn schemas_are_made_portable_and_their_data_is_left_alone() {
    let text = json!({"type": "string"});
    let data = json!({"type": "array", "$ref": "#/$defs/text"});
    let node = json!({"type": "object", "properties": {"child": {"$ref": "#/$defs/node"}}});
    for (given, sent) in [
        (json!(true), json!({"type": "object", "properties": {}})),
        (
            json!({"$defs": {"text": text}, "properties": {"a": {"$ref": "#/$defs/text"}, "b": {"default": data}}}),
            json!({"type": "object", "properties": {"a": text, "b": {"default": data}}}),
        ),
        (
            json!({"oneOf": [{"properties": {"a": {"const": 1}}}, {"properties": {"a": {"type": "array"}}}]}),
            json!({"type": "object", "properties": {"a": {"anyOf": [{"const": 1}, {"type": "array", "items": {}}]}}}),
        ),
        (
            json!({"$ref": "#/$defs/node", "$defs": {"node": node}}),
            json!({"type": "object", "properties": node["properties"], "$defs": {"node": node}}),
        ),
    ] {
        let mut session = Session { tools: vec![tool("t", given)], ..Session::saying("Hello.") };
        assert_eq!(body("claude-opus-5", &mut session).await["tools"][0]["input_schema"], sent);
    }
}
