//! Names, tiers, results, progress, cancelling and prompts.

use serde_json::json;
use snaffle_core::{Block, McpServer, Tier, text_of};
use snaffle_mcp::tool_prefix;

use crate::support::*;

#[tokio::test]
async fn odd_names_become_portable_stay_apart_and_reach_the_right_tool() {
    let bench = Bench::new();
    let server = bench.connect(&unruly()).await;
    let names = server.status().tools;
    assert_eq!(names.len(), 11, "every page is read, and a server with no resources gets no tools for them");
    let portable =
        |name: &str| name.len() <= 64 && name.bytes().all(|c| c.is_ascii_alphanumeric() || b"_-".contains(&c));
    assert!(names.iter().all(|name| portable(name)), "{names:?}");
    assert!(portable(&(tool_prefix(&"é.".repeat(50)) + "tool")));

    let starting =
        |start: &str| names.iter().find_map(|name| name[8..].starts_with(start).then(|| &name[8..])).unwrap();
    for (ours, theirs) in [
        ("a_b", "a_b"),
        (starting("a_b_"), "a.b"),
        ("dotted_name", "dotted.name"),
        (starting("long"), &"long".repeat(30)),
    ] {
        assert_eq!(text(&server, ours, json!({})).await, theirs);
    }
    assert_eq!(tool(&server, "pid").spec().input_schema, json!({"type": "object"}));
}

#[tokio::test]
async fn a_read_only_hint_counts_only_when_trusted() {
    let bench = Bench::new();
    for (tier, trust_read_only_hints, expected) in [
        (None, None, [Tier::Exec, Tier::Exec]),
        (None, Some(true), [Tier::Read, Tier::Exec]),
        (Some(Tier::Write), None, [Tier::Write, Tier::Write]),
        (Some(Tier::Write), Some(true), [Tier::Read, Tier::Write]),
    ] {
        let server = bench.connect(&McpServer { tier, trust_read_only_hints, ..unruly() }).await;
        assert_eq!(["pid", "die"].map(|name| tool(&server, name).tier()), expected);
    }
}

#[tokio::test]
async fn progress_and_a_changed_list_are_not_overtaken_by_the_result() {
    for era in ["classic", "modern"] {
        let bench = Bench::new();
        let server = bench.connect(&command("python3", &[&fixture("unruly.py"), era])).await;
        assert_eq!(watch(&server, "grow", json!({})).await.1, "1/2\n2/2\n");
        assert_eq!(text(&server, "grown", json!({})).await, "grown");
    }
}

#[tokio::test]
async fn dropping_a_call_cancels_it_and_leaves_the_server_to_others() {
    let bench = Bench::new();
    let server = bench.connect(&unruly()).await;
    tokio::select! {
        _ = call(&server, "hang", json!({})) => panic!("it answered"),
        () = until(|| bench.lines("calls") == ["hang"]) => {}
    }
    until(|| !bench.lines("cancelled").is_empty()).await;
    assert_eq!(text(&server, "pid", json!({})).await, bench.lines("starts")[0]);
    assert_eq!(bench.lines("cancelled").len(), 1);
}

#[tokio::test]
async fn no_kind_of_result_is_lost_silently() {
    let bench = Bench::new();
    let server = bench.connect(&unruly()).await;
    let blob = |kind| json!({"type": "resource", "resource": {"uri": "x://1", "mimeType": kind, "blob": "aGk="}});
    let content = json!([
        {"type": "image", "mimeType": "IMAGE/PNG", "data": "aGk="},
        blob("application/pdf"),
        blob("text/plain; charset=utf-8"),
        {"type": "audio", "mimeType": "audio/wav", "data": "aGk="},
        {"type": "resource_link", "uri": "x://2", "name": "two"},
    ]);
    let reply = call(&server, "reply", json!({"content": content, "isError": true})).await.unwrap();
    assert!(reply.is_error);
    assert!(
        matches!(&reply.content[..2], [Block::Image(image), Block::Document(_)] if image.media_type == "image/png")
    );
    assert_says(text_of(&reply.content), &["hi[Audio of type audio/wav was left out", "x://2"]);

    let reply = call(&server, "reply", json!({"content": [], "structuredContent": {"n": 1}})).await.unwrap();
    assert_eq!((text_of(&reply.content).as_str(), reply.value), (r#"{"n":1}"#, Some(json!({"n": 1}))));

    assert_says(text(&server, "reply", json!({"content": [{"type": "hologram"}]})).await, &["hologram"]);
    assert_says(call(&server, "reply", json!([1])).await.unwrap_err(), &["JSON object"]);
}

#[tokio::test]
async fn a_20_mb_result_arrives_and_one_past_the_limit_spares_the_server() {
    let bench = Bench::new();
    let server = bench.connect(&unruly()).await;
    assert_eq!(text(&server, "big", json!({"bytes": 20_000_000})).await.len(), 20_000_000);
    assert_says(call(&server, "big", json!({"bytes": 70_000_000})).await.unwrap_err(), &["over 67108864 bytes"]);
    assert_eq!(text(&server, "pid", json!({})).await, bench.lines("starts")[0]);
}

#[tokio::test]
async fn a_prompt_takes_words_phrases_and_the_rest_of_the_line() {
    let bench = Bench::new();
    let server = bench.connect(&unruly()).await;
    assert_eq!(server.prompts()[0].arguments, ["file", "focus"]);
    for (line, expected) in [
        ("a.rs", r#"{"file": "a.rs"}"#),
        (" a.rs  don't miss bugs ", r#"{"file": "a.rs", "focus": "don't miss bugs"}"#),
        (r#""my file" "speed""#, r#"{"file": "my file", "focus": "speed"}"#),
    ] {
        assert_eq!(text_of(&server.expand_prompt("mcp__s__review", line).await.unwrap()), expected);
    }
    assert_says(server.expand_prompt("mcp__s__review", "").await.unwrap_err(), &["/mcp__s__review <file> <focus>"]);
    assert_says(server.expand_prompt("mcp__s__reveiw", "").await.unwrap_err(), &["Did you mean `mcp__s__review`"]);
}
