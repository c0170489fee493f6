//! Real services' recorded responses give their expected values, however the network splits them.

use std::{fs, path::Path};

use serde_json::{Value, json};
use snaffle_conformance::mock::check;
use snaffle_core::{Block, Reply, calls_of, text_of};

use crate::support::{Server, Session, model_at, response, shared};

fn route(wire: &str, vendor: &str) -> &'static str {
    match (wire, vendor) {
        ("anthropic", _) => "anthropic",
        ("bedrock", _) => "bedrock",
        ("gemini", "vertex") => "vertex",
        ("gemini", _) => "gemini",
        ("openai-responses", "chatgpt-codex-backend") => "codex",
        ("openai-responses", _) => "openai",
        _ => ["deepseek", "groq", "openrouter", "zai", "ollama"]
            .into_iter()
            .find(|route| vendor.starts_with(route))
            .unwrap_or("openai-compatible"),
    }
}

/// A reply in the form of a case's `expected`.
fn summary(reply: &Reply, expected: &Value) -> Value {
    let reasoning = reply.content.iter().filter_map(|block| match block {
        Block::Reasoning(block) => Some(block.text.as_str()),
        _ => None,
    });
    let calls = calls_of(&reply.content).enumerate().map(|(index, call)| {
        let was_given = !expected["tool_calls"][index]["id"].is_null();
        let id = was_given.then_some(&call.id);
        match &call.raw_input {
            Some(raw) => json!({"id": id, "name": call.name, "input": null, "raw_input": raw}),
            None => json!({"id": id, "name": call.name, "input": call.input}),
        }
    });
    let refusal = reply.content.iter().find_map(|block| match block {
        Block::Opaque(block) => block.data.get("refusal"),
        _ => None,
    });
    let usage = &reply.usage;
    json!({
        "text": text_of(&reply.content),
        "reasoning": reasoning.collect::<String>(),
        "tool_calls": calls.collect::<Value>(),
        "stop": reply.finish,
        "refusal": refusal,
        "usage": {
            "input": usage.input_tokens,
            "output": usage.output_tokens,
            "cache_read": usage.cache_read_tokens,
            "cache_write": usage.cache_write_tokens,
        },
    })
}

async fn replay(wire: &str, folder: &Path, piece: usize) {
    let case: Value = serde_json::from_slice(&fs::read(folder.join("case.json")).unwrap()).unwrap();
    let (expected, status) = (&case["expected"], case["status"].as_u64().unwrap() as u16);
    let body = fs::read(folder.join("response.body")).unwrap();
    let server = Server::start([response(status, "", &body, piece), response(400, "", b"{}", 2)]).await;
    let name = format!("{}/{}", route(wire, case["vendor"].as_str().unwrap()), case["model"].as_str().unwrap());
    let model = model_at(&name, &server.url);
    let mut session = Session::saying("Hello.");
    let outcome = session.ask(&model).await;
    let place = format!("{} in pieces of {piece}", folder.display());

    if let Some(expected) = expected.get("error") {
        let error = outcome.expect_err(&place);
        assert_eq!(json!(error.kind), expected["kind"], "{place}: {error}");
        assert_eq!(json!(error.status), expected["status"], "{place}");
        assert_eq!(error.is_retryable(), expected["retryable"], "{place}");
        assert_eq!(error.retry_after, expected["retry_after_s"].as_f64(), "{place}");
        return;
    }
    let reply = outcome.expect(&place);
    for (field, value) in summary(&reply, expected).as_object().unwrap() {
        assert_eq!(*value, expected[field], "{field} of {place}");
    }
    session.assert_deltas_match(&reply);

    session.go_on(&reply, "Go on.");
    session.ask(&model).await.unwrap_err();
    let next = server.last();
    let mut rest = next.body.as_str();
    for opaque in expected["opaque"].as_array().into_iter().flatten() {
        rest = rest.split_once(&opaque.to_string()).unwrap_or_else(|| panic!("{place} lost {opaque}")).1;
    }
    // The mock knows only its own signatures.
    if expected.get("opaque").is_none() {
        check(next.head.split(' ').nth(1).unwrap(), &next.json()).expect(&place);
    }
}

#[tokio::test]
#[ignore = "needs ../shared"]
async fn every_recording_gives_its_values_and_gets_its_opaque_data_back() {
    for wire in ["anthropic", "openai-chat", "openai-responses", "gemini", "bedrock"] {
        let cases: Vec<_> = fs::read_dir(shared().join("recordings").join(wire)).unwrap().collect();
        assert!(!cases.is_empty());
        for case in cases.into_iter().map(Result::unwrap) {
            for piece in [usize::MAX, 1000, 61, 7, 1] {
                replay(wire, &case.path(), piece).await;
            }
        }
    }
}
