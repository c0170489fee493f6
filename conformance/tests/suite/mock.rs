//! The mock refuses what the services refuse, and accepts what they accepted.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};
use snaffle_conformance::mock::{Mock, Reply, check};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

/// An accepted body, and changes to it that must each be refused.
#[derive(Deserialize)]
struct Rules {
    path: String,
    body: Value,
    refused: Vec<(String, Value, String)>,
}

#[test]
fn each_listed_fault_is_refused_for_its_own_reason() {
    for rules in serde_yaml_ng::from_str::<Vec<Rules>>(include_str!("refusals.yaml")).unwrap() {
        check(&rules.path, &rules.body).unwrap_or_else(|error| panic!("{}: {error}", rules.path));
        for (pointer, value, reason) in rules.refused {
            let mut body = rules.body.clone();
            let (parent, key) = pointer.rsplit_once('/').unwrap();
            match body.pointer_mut(parent).unwrap() {
                Value::Array(items) if value.is_null() => drop(items.remove(key.parse().unwrap())),
                Value::Array(items) => items.insert(key.parse().unwrap(), value),
                map => map[key] = value,
            }
            let refusal = check(&rules.path, &body).expect_err(&format!("{} {pointer} was accepted", rules.path));
            assert!(refusal.message.contains(&reason), "{} {pointer}: {refusal}", rules.path);
        }
    }
}

/// Asks the mock for a thought, and gives the assistant message that holds it.
async fn think(mock: &Mock, messages: &[Value]) -> std::io::Result<Value> {
    mock.push(Reply { reasoning: Some("hm".into()), ..Reply::text("ok") });
    let body = claude(messages).to_string();
    let mut socket = tokio::net::TcpStream::connect(&mock.url()["http://".len()..]).await?;
    let head = format!("POST /v1/messages HTTP/1.0\r\nanthropic-version: 2023-06-01\r\ncontent-length: {}", body.len());
    socket.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).await?;
    let mut response = String::new();
    socket.read_to_string(&mut response).await?;
    let signature = response.rsplit("\"signature\":\"").next().and_then(|rest| rest.split('"').next());
    let thinking = json!({"type": "thinking", "thinking": "hm", "signature": signature});
    Ok(json!({"role": "assistant", "content": [thinking, {"type": "text", "text": "ok"}]}))
}

fn claude(messages: &[Value]) -> Value {
    json!({"model": "claude-opus-5-5", "max_tokens": 100, "system": "Be brief.", "messages": messages})
}

#[tokio::test]
async fn thinking_is_bound_to_what_came_before_it() {
    let mock = Mock::start().await.unwrap();
    let mut messages = vec![json!({"role": "user", "content": "go"})];
    for _ in 0..3 {
        messages.push(think(&mock, &messages).await.unwrap());
        messages.push(json!({"role": "user", "content": "more"}));
    }
    let after = |pointer: &str, value: Value| {
        let mut body = claude(&messages);
        *body.pointer_mut(pointer).unwrap() = value;
        check("/v1/messages", &body).map_err(|refusal| refusal.message)
    };
    let marked = json!([{"type": "text", "text": "go", "cache_control": {"type": "ephemeral"}}]);
    assert_eq!(after("/messages/0/content", marked), Ok(()));
    assert_eq!(after("/messages/1/content", json!("ok")), Ok(()));
    for (pointer, value) in [("/system", "Be long."), ("/messages/0/content", "stop"), ("/messages/3/content", "ok")] {
        assert!(after(pointer, json!(value)).unwrap_err().contains("bound to a different conversation"), "{pointer}");
    }
    assert!(after("/messages/5/content/0/thinking", json!("hmm")).unwrap_err().contains("Invalid `signature`"));
}

#[test]
#[ignore = "needs ../shared"]
fn recorded_requests_get_the_verdict_that_the_real_service_gave() {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared");
    let recordings = std::env::var_os("SNAFFLE_SHARED").map_or_else(beside, PathBuf::from).join("recordings");
    let entries = |folder: PathBuf| folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| std::fs::read(path).ok().map(|bytes| serde_json::from_slice::<Value>(&bytes).unwrap());
    let (mut judged, mut wrong) = (0, Vec::new());
    for folder in entries(recordings).flat_map(entries) {
        let case = read(folder.join("case.json")).unwrap();
        for (file, accepted) in [("request.json", true), ("request.rejected.json", false)] {
            let Some(body) = read(folder.join(file)) else { continue };
            // The mock knows a vendor's quirks by the path.
            let verdict =
                check(&format!("/{}{}", case["vendor"].as_str().unwrap(), case["path"].as_str().unwrap()), &body);
            judged += 1;
            if verdict.is_ok() != accepted {
                wrong.push(format!("{}: {verdict:?}", folder.display()));
            }
        }
    }
    assert!(judged > 50 && wrong.is_empty(), "{judged} judged; wrong: {wrong:#?}");
}
