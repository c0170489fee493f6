//! The protocol's own reference servers and conformance suite. `cargo xtask test servers mcp` installs them and
//! puts them on the PATH.

use std::{
    net::{TcpListener, TcpStream},
    process::Stdio,
};

use serde_json::json;
use snaffle_core::{Block, McpServer, McpState, Tier, text_of};
use snaffle_mcp::McpHandle;
use tokio::process::{Child, Command};

use crate::support::*;

#[tokio::test]
#[ignore = "needs servers"]
async fn server_everything_gives_images_values_progress_resources_and_prompts() {
    let bench = Bench::new();
    let server = bench.connect(&command("mcp-server-everything", &[])).await;
    assert_says(text(&server, "echo", json!({"message": "a\u{2028}b"})).await, &["a\u{2028}b"]);
    let image = call(&server, "get-tiny-image", json!({})).await.unwrap();
    assert!(image.content.iter().any(|block| matches!(block, Block::Image(_))));
    let weather = call(&server, "get-structured-content", json!({"location": "Chicago"})).await.unwrap();
    assert!(weather.value.unwrap()["temperature"].is_number());
    assert!(call(&server, "get-sum", json!({"a": "one"})).await.unwrap().is_error);
    let (_, progress) = watch(&server, "trigger-long-running-operation", json!({"duration": 0.1, "steps": 2})).await;
    assert_eq!(progress, "1/2\n2/2\n");

    let resources = text(&server, "list_resources", json!({})).await;
    let uri = resources.split('\t').next().unwrap();
    assert!(text(&server, "read_resource", json!({"uri": uri})).await.len() > 100);
    let prompt = server.expand_prompt("mcp__s__args-prompt", r#""New York" NY"#).await.unwrap();
    assert_says(text_of(&prompt), &["New York, NY"]);
}

#[tokio::test]
#[ignore = "needs servers"]
async fn server_filesystem_works_in_the_workspace_and_its_hints_give_tiers() {
    let bench = Bench::new();
    let config = McpServer { trust_read_only_hints: Some(true), ..command("mcp-server-filesystem", &["."]) };
    let server = bench.connect(&config).await;
    assert_eq!(["read_text_file", "write_file"].map(|name| tool(&server, name).tier()), [Tier::Read, Tier::Exec]);
    text(&server, "write_file", json!({"path": "a.txt", "content": "hi"})).await;
    assert_eq!(bench.lines("a.txt"), ["hi"]);
    assert!(call(&server, "read_text_file", json!({"path": "missing.txt"})).await.unwrap().is_error);
}

async fn use_and_kill(server: &McpHandle) {
    let (sum, progress) = watch(server, "add", json!({"a": 17, "b": 25})).await;
    assert_eq!((sum.unwrap().value, progress.as_str()), (Some(json!({"result": 42})), "halfway\n"));
    assert_eq!(text(server, "read_resource", json!({"uri": "note://bits"})).await, "Note on bits");
    assert_eq!(text_of(&server.expand_prompt("mcp__s__greet", "whole world").await.unwrap()), "Greet whole world.");
    assert_eq!(server.instructions().as_deref(), Some("Add with care."));
    assert_says(call(server, "die", json!({})).await.unwrap_err(), &["may or may not"]);
    assert_eq!(server.status().state, McpState::Failed);
}

#[tokio::test]
#[ignore = "needs servers"]
async fn a_python_server_on_stdio_comes_back_after_dying() {
    let bench = Bench::new();
    let server = bench.connect(&command("python", &[&fixture("official.py"), "stdio"])).await;
    use_and_kill(&server).await;
    use_and_kill(&server).await;
}

async fn serve(transport: &str, port: u16) -> Child {
    let mut command = Command::new("python");
    command.args([&fixture("official.py"), transport, &port.to_string()]).stdout(Stdio::null()).stderr(Stdio::null());
    let child = command.kill_on_drop(true).spawn().unwrap();
    until(|| TcpStream::connect(("127.0.0.1", port)).is_ok()).await;
    child
}

#[tokio::test]
#[ignore = "needs servers"]
async fn a_python_server_at_a_url_is_found_again_after_dying_in_a_call_or_between_calls() {
    // The server redirects `/mcp/` to `/mcp`.
    for (transport, path) in [("streamable-http", "mcp/"), ("sse", "sse")] {
        let bench = Bench::new();
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut process = serve(transport, port).await;
        let server = bench.connect(&at(format!("http://127.0.0.1:{port}/{path}"))).await;
        use_and_kill(&server).await;
        process.wait().await.unwrap();
        assert_says(call(&server, "add", json!({})).await.unwrap_err(), &["refused"]);
        for _ in 0..2 {
            let mut process = serve(transport, port).await;
            assert_eq!(text(&server, "add", json!({"a": 1, "b": 2})).await, "3");
            process.kill().await.unwrap();
        }
    }
}

/// Left out: `elicitation-sep1034-client-defaults` and `auth/*`. This client offers neither elicitation nor OAuth.
#[tokio::test]
#[ignore = "needs servers"]
async fn the_conformance_suites_client_scenarios_pass() {
    let client = std::env::current_exe().unwrap().parent().unwrap().with_file_name("examples").join("call_tool");
    for (scenario, call) in
        [("initialize", ""), ("tools_call", r#"add_numbers '{"a":1,"b":2}'"#), ("sse-retry", "test_reconnection {}")]
    {
        let bench = Bench::new();
        let mut suite = Command::new("conformance");
        suite.args(["client", "--scenario", scenario, "--command", format!("'{}' {call}", client.display()).trim()]);
        let output = bounded(suite.current_dir(bench.folder.path()).kill_on_drop(true).output()).await.unwrap();
        assert!(output.status.success(), "{scenario}: {}", String::from_utf8_lossy(&output.stderr));
    }
}
