//! Odd and broken streams. The bodies here are made up, not recorded.

use serde_json::{Value, json};
use snaffle_conformance::mock::{Call, Failure, Mock, Reply, Usage};
use snaffle_core::{Finish, ProviderErrorKind as Kind, calls_of, text_of};

use crate::support::{Server, Session, WIRES, chat_text, events, model_at, ok, outcome, response};

const CHAT: &str = "openai-compatible/local";

/// The bytes that the mock streams on a wire for a reply with reasoning, text and two calls.
async fn stream_of(name: &str) -> Vec<u8> {
    let server = Server::start([ok("")]).await;
    Session::saying("Hello.").ask(&model_at(name, &server.url)).await.unwrap_err();
    let (seen, mock) = (server.last(), Mock::start().await.unwrap());
    mock.push(Reply {
        reasoning: Some("Hm…".into()),
        calls: vec![Call::new("a", json!({"é": "🐴"})), Call::new("b", json!({}))],
        usage: Usage { input: 1, output: 2, cache_read: 3, cache_write: 0 },
        ..Reply::text("Grüße 🐴")
    });
    let client = snaffle_providers::Providers::new().http(&crate::support::env(&[])).unwrap();
    let request = client.post(format!("{}{}", mock.url(), seen.head.split(' ').nth(1).unwrap()));
    let request = request.header("anthropic-version", "2023-06-01").bearer_auth("key").body(seen.body);
    request.send().await.unwrap().error_for_status().unwrap().bytes().await.unwrap().to_vec()
}

#[tokio::test]
async fn a_stream_split_inside_characters_gives_the_same_reply() {
    for name in WIRES {
        let reply = outcome(name, response(200, "", &stream_of(name).await, 1)).await.unwrap();
        assert_eq!(text_of(&reply.content), "Grüße 🐴", "{name}");
        let inputs: Vec<_> = calls_of(&reply.content).map(|call| call.input.clone()).collect();
        assert_eq!((inputs, reply.finish), (vec![json!({"é": "🐴"}), json!({})], Finish::ToolUse), "{name}");
        assert_eq!((reply.usage.input_tokens, reply.usage.output_tokens, reply.usage.cache_read_tokens), (1, 2, 3));
    }
}

#[tokio::test]
async fn half_a_reply_is_never_taken_for_a_whole() {
    for name in WIRES {
        let stream = stream_of(name).await;
        let cuts: Vec<_> = (0..stream.len()).step_by(3).map(|end| ok(&stream[..end])).collect();
        let server = Server::start(cuts.clone()).await;
        let model = model_at(name, &server.url);
        for cut in 0..cuts.len() {
            match Session::saying("Hello.").ask(&model).await {
                Ok(reply) => {
                    let calls = calls_of(&reply.content).filter(|call| call.raw_input.is_none()).count();
                    assert_eq!((text_of(&reply.content).as_str(), calls), ("Grüße 🐴", 2), "{name} at {}", cut * 3);
                }
                Err(error) => assert!(error.is_retryable(), "{name} at {}: {error}", cut * 3),
            }
        }
    }
}

#[tokio::test]
async fn each_failure_has_its_kind_before_and_after_the_status_line() {
    let failures = [
        (Failure::Auth, Kind::Auth),
        (Failure::Quota, Kind::Quota),
        (Failure::RateLimit, Kind::RateLimit),
        (Failure::ContextOverflow, Kind::ContextOverflow),
        (Failure::InvalidRequest, Kind::InvalidRequest),
        (Failure::NotFound, Kind::NotFound),
        (Failure::Overloaded, Kind::Overloaded),
        (Failure::Server, Kind::Server),
    ];
    let mut wrong = Vec::new();
    for (name, (failure, kind)) in WIRES.iter().flat_map(|name| failures.map(|failure| (name, failure))) {
        for text in [None, Some("So far".to_owned())] {
            let mock = Mock::start().await.unwrap();
            mock.push(Reply { error: Some(failure), text: text.clone(), ..Reply::default() });
            let error = Session::saying("Hello.").ask(&model_at(name, mock.url())).await.unwrap_err();
            wrong.extend((error.kind != Some(kind)).then(|| format!("{failure:?} after {text:?}: {error:?}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[tokio::test]
async fn the_body_decides_before_the_status() {
    for (status, body, kind) in [
        (429, json!({"error": {"code": "1113", "message": "No balance"}}), Kind::Quota),
        (429, json!({"error": {"code": "subscription_sharing_usage_limit_exceeded"}}), Kind::Quota),
        (429, json!({"message": "The prompt is too long for this minute's limit"}), Kind::RateLimit),
        (400, json!({"error": {"details": [{"reason": "API_KEY_INVALID"}]}}), Kind::Auth),
        (500, json!({"error": {"message": "tools param requires --jinja flag"}}), Kind::InvalidRequest),
        (400, json!({"detail": "This model's maximum context length is 8 tokens"}), Kind::ContextOverflow),
        (200, json!({"error": {"type": "overloaded_error"}}), Kind::Overloaded),
        (200, json!({"hello": "I am another API"}), Kind::BadResponse),
        (502, json!("<html>Bad gateway</html>"), Kind::Server),
    ] {
        let error = outcome(CHAT, response(status, "", body.to_string().as_bytes(), 5)).await.unwrap_err();
        assert_eq!(error.kind, Some(kind), "{body}: {error}");
    }
    let error = outcome(CHAT, ok("<html>Sign in to the network</html>")).await.unwrap_err();
    assert!(!error.is_retryable() && error.message.contains("base_url"), "{error}");
}

#[tokio::test]
async fn calls_from_careless_servers_come_out_once_each() {
    let piece = |index: Option<u64>, id: &str, name: &str, arguments: Value| {
        let call = json!({"index": index, "id": id, "function": {"name": name, "arguments": arguments}});
        json!({"choices": [{"delta": {"tool_calls": [call]}}]})
    };
    let (start, end, second) = (json!("{\"x\":"), json!("1}"), json!("{\"x\":2}"));
    let (zero, one) = (Some(0), Some(1));
    for (quirk, pieces) in [
        ("no index", [(None, "a", "f", &start), (None, "", "", &end), (None, "b", "f", &second)]),
        ("no index or id", [(None, "", "f", &start), (None, "", "", &end), (None, "", "f", &second)]),
        ("one index", [(zero, "a", "f", &start), (zero, "", "", &end), (zero, "b", "f", &second)]),
        ("a changing id", [(zero, "a", "f", &start), (zero, "z", "", &end), (one, "b", "f", &second)]),
        ("a changing id and a name", [(zero, "a", "f", &start), (zero, "z", "f", &end), (one, "b", "f", &second)]),
        ("interleaved", [(zero, "a", "f", &start), (one, "b", "f", &second), (zero, "", "", &end)]),
        ("an object", [(zero, "a", "f", &start), (zero, "", "", &end), (one, "b", "f", &json!({"x": 2}))]),
    ] {
        let mut chunks: Vec<_> = pieces.map(|(index, id, name, text)| piece(index, id, name, text.clone())).into();
        chunks.push(json!({"choices": [{"delta": {}, "finish_reason": "stop"}]}));
        let reply = outcome(CHAT, ok(events(&chunks))).await.unwrap();
        let calls: Vec<_> = calls_of(&reply.content).collect();
        let made: Value = calls.iter().map(|call| json!([call.name, call.input])).collect();
        assert_eq!(made, json!([["f", {"x": 1}], ["f", {"x": 2}]]), "{quirk}");
        assert!(calls[0].id != calls[1].id && reply.finish == Finish::ToolUse, "{quirk}");
    }
}

#[tokio::test]
async fn a_call_cut_off_before_its_arguments_is_not_a_call_with_none() {
    let call = json!({"index": 0, "id": "a", "function": {"name": "delete_all", "arguments": ""}});
    let stream = events(&[json!({"choices": [{"delta": {"tool_calls": [call]}, "finish_reason": "length"}]})]);
    let reply = outcome(CHAT, ok(stream)).await.unwrap();
    assert_eq!(calls_of(&reply.content).next().unwrap().raw_input.as_deref(), Some(""));
}

#[tokio::test]
async fn every_legal_framing_and_a_lone_surrogate_are_read() {
    let stream = "\u{feff}: hello\r\nid: 1\r\ndata:{\"choices\":\r\ndata: [{\"delta\":{\"content\":\"a\\ud83d\"}}]}\r\n\r\n\
                  data:\n\ndata: {\"choices\":[{\"delta\":{\"content\":\"b\"},\"finish_reason\":\"stop\"}]}";
    for piece in [1, usize::MAX] {
        let text = text_of(&outcome(CHAT, response(200, "", stream.as_bytes(), piece)).await.unwrap().content);
        assert_eq!(text.replace('\u{fffd}', ""), "ab");
    }
}

#[tokio::test]
async fn unknown_events_are_ignored_whatever_their_shape() {
    let unknown = events(&[json!({"type": "new_thing", "delta": [1], "index": "x", "choices": 3, "candidates": 4})]);
    for name in &WIRES[..4] {
        let reply = outcome(name, ok([unknown.as_bytes(), &stream_of(name).await].concat())).await.unwrap();
        assert_eq!(text_of(&reply.content), "Grüße 🐴");
    }
}

#[tokio::test]
async fn an_error_after_the_finish_reason_fails_the_reply() {
    let stream = events(&[json!({"candidates": [{"content": {"parts": [{"text": "a"}]}, "finishReason": "STOP"}]})]);
    let unframed = "{\n  \"error\": {\"code\": 503, \"status\": \"UNAVAILABLE\"}\n}";
    assert_eq!(outcome("gemini-3.8-flash", ok(stream + unframed)).await.unwrap_err().kind, Some(Kind::Overloaded));
}

#[tokio::test]
async fn a_damaged_bedrock_frame_is_noticed() {
    let mut stream = stream_of(WIRES[4]).await;
    let middle = stream.len() / 2;
    stream[middle] ^= 1;
    assert!(outcome(WIRES[4], ok(stream)).await.unwrap_err().message.contains("damaged"));
}

#[tokio::test]
async fn deltas_that_arrive_together_are_merged() {
    let stream = events(&vec![json!({"choices": [{"delta": {"content": "ab"}}]}); 5000]) + &chat_text("");
    let server = Server::start([response(200, "", stream.as_bytes(), 49)]).await;
    let mut session = Session::saying("Hello.");
    let reply = session.ask(&model_at(CHAT, &server.url)).await.unwrap();
    session.assert_deltas_match(&reply);
    assert!(text_of(&reply.content).len() == 10_000 && session.deltas.len() < 500, "{}", session.deltas.len());
}

#[tokio::test]
async fn an_endless_line_is_refused() {
    let error = outcome(CHAT, ok(format!("data: {}", "x".repeat(70 << 20)))).await.unwrap_err();
    assert!(error.message.contains("larger than 64 MB"), "{error}");
}

#[tokio::test]
async fn a_responses_call_with_no_index_and_no_steady_id_comes_out_once() {
    let call = json!({"type": "function_call", "call_id": "c", "name": "f", "arguments": "{}"});
    let mut announced = call.clone();
    announced["id"] = "fc".into();
    let stream = events(&[
        json!({"type": "response.output_item.added", "item": announced}),
        json!({"type": "response.function_call_arguments.delta", "item_id": "fc", "delta": "{"}),
        json!({"type": "response.output_item.done", "item": call}),
        json!({"type": "response.completed", "response": {"output": [call]}}),
    ]);
    let reply = outcome("gpt-5.5", ok(stream)).await.unwrap();
    assert_eq!(calls_of(&reply.content).map(|call| &call.input).collect::<Vec<_>>(), [&json!({})]);
}
