//! Server entries as people save them.

use std::path::Path;

use serde_json::json;
use snaffle_core::McpServer;
use snaffle_mcp::{expand, parse_servers, server_from_json, validate};

use crate::support::*;

#[test]
fn every_clients_file_gives_the_same_server() {
    let mut expected = McpServer { timeout: Some(60.0), ..command("npx", &["-y", "https://x//y", "80"]) };
    expected.env.insert("PORT".into(), "80".into());
    let entry = r#"{"command": "npx", "args": ["-y", "https://x//y", "80"], "env": {"PORT": "80"}, "timeout": 60}"#;
    for file in [
        format!(r#"{{"mcpServers": {{"s": {entry}}}, "theme": "dark"}}"#),
        format!("\u{feff}\r\n// VS Code\r\n{{\"inputs\": [], \"servers\": {{\"s\": {entry}, /* off */ }},\r\n}}\r\n"),
        format!(r#"{{"mcp": {{"servers": {{"s": {entry}}}}}}}"#),
        format!(r#"{{"s": {entry}}}"#),
        r#"{"s": {"command": ["npx", "-y"], "args": ["https://x//y", 80], "environment": {"PORT": 80, "X": null},
            "timeout": 60000, "autoApprove": [], "url": null}}"#
            .into(),
    ] {
        assert_eq!(parse_servers(&file).unwrap().into_iter().collect::<Vec<_>>(), [("s".into(), expected.clone())]);
    }
    assert!(parse_servers(" \n").unwrap().is_empty());
    assert_eq!(server_from_json(&json!({"serverUrl": "http://a", "enabled": false})).unwrap().disabled, Some(true));
}

#[test]
fn a_bad_file_is_refused_with_the_place_and_without_the_value() {
    assert_says(parse_servers("{\n\"a\": }").unwrap_err(), &["not JSON", "line 2"]);
    assert_says(parse_servers(&"[".repeat(100_000)).unwrap_err(), &["not JSON"]);
    assert_says(parse_servers(r#"{"mcpServers": [1]}"#).unwrap_err(), &["must be an object"]);
    let error = parse_servers(r#"{"mcpServers": {"db": {"env": "TOKEN=hunter2"}}}"#).unwrap_err();
    assert_eq!(error.message, "MCP server `db`: `env` must be an object of strings");
}

#[test]
fn an_entry_that_can_never_connect_is_refused_before_it_is_saved() {
    let check = |entry| validate(&server_from_json(&entry).unwrap());
    for kind in ["http", "Streamable-HTTP", "streamableHttp", "streamable_http", "sse"] {
        check(json!({"type": kind, "url": "${BASE}/mcp"})).unwrap();
    }
    assert_says(check(json!({"command": "a", "url": "http://a"})).unwrap_err(), &["both"]);
    assert_says(check(json!({"type": "http", "command": "a"})).unwrap_err(), &["`type`"]);
    assert_says(check(json!({"url": "localhost:80"})).unwrap_err(), &["http://"]);
    assert_says(check(json!({"url": "http://a", "headers": {"A": "b\r\nC: d"}})).unwrap_err(), &["header `A`"]);
}

#[test]
fn variables_come_from_the_session_once_and_an_unset_token_is_not_sent_as_text() {
    let env = env(&[("TOKEN", "${HOME}"), ("HOME", "/home/u"), ("UNSET", "")]);
    let fill = |entry| expand(&server_from_json(&entry).unwrap(), Path::new("/repo"), &env);
    let args = ["${workspaceFolder}/a", "${UNSET:-x}${env:TOKEN}", "${UNSET} $HOME ${"];
    let server = fill(json!({"command": "${userHome}/bin", "args": args})).unwrap();
    assert_eq!(server, command("/home/u/bin", &["/repo/a", "x${HOME}", "${UNSET} $HOME ${"]));
    assert_says(fill(json!({"headers": {"A": "Bearer ${UNSET}"}})).unwrap_err(), &["`${UNSET}` has no value"]);
    fill(json!({"url": "${UNSET}", "disabled": true})).unwrap();
}
