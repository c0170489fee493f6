//! Servers behind a caller's channel or a URL.

use serde_json::{Value, json};
use snaffle_core::{McpServer, McpState};
use snaffle_mcp::{McpChannel, McpHandle};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpListener,
    sync::mpsc::unbounded_channel,
};

use crate::support::*;

#[tokio::test]
async fn a_tunnelled_server_works_and_a_broken_tunnel_ends_its_call() {
    let (to_server, mut requests) = unbounded_channel::<Value>();
    let (answers, from_server) = unbounded_channel();
    tokio::spawn(async move {
        while let Some(request) = requests.recv().await {
            let result = match (request["method"].as_str().unwrap(), request["params"]["arguments"]["do"].as_str()) {
                ("initialize", _) => json!({
                    "protocolVersion": "2024-11-05", "capabilities": {}, "serverInfo": {"name": "calc", "version": "1"},
                }),
                ("tools/list", _) => json!({"tools": [{"name": "add", "inputSchema": {}}]}),
                (_, Some("garble")) => {
                    answers.send(json!({"id": request["id"], "error": "oops"})).unwrap();
                    continue;
                }
                (_, Some("close")) => return,
                // claude-agent-sdk answers notifications too.
                _ => json!({"content": [{"type": "text", "text": "3"}]}),
            };
            answers.send(json!({"jsonrpc": "2.0", "id": request["id"], "result": result})).unwrap();
        }
    });
    let server = McpHandle::over_channel("s", &McpServer::default(), McpChannel { to_server, from_server });
    bounded(server.refresh()).await;
    assert_says(call(&server, "add", json!({"do": "garble"})).await.unwrap_err(), &["not valid JSON-RPC"]);
    assert_eq!(text(&server, "add", json!({})).await, "3");
    assert_says(call(&server, "add", json!({"do": "close"})).await.unwrap_err(), &["gave no answer"]);
    assert_says(call(&server, "add", json!({})).await.unwrap_err(), &["channel is closed"]);
    assert_eq!((server.status().state, server.status().tools.len()), (McpState::Failed, 1));
}

/// Answers every request with this status line, headers and body.
async fn always(head: String, body: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let response = format!("HTTP/1.1 {head}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len());
    tokio::spawn(async move {
        while let Ok((mut stream, _)) = listener.accept().await {
            if stream.read(&mut [0; 4096]).await.is_ok_and(|count| count > 0) {
                let _ = stream.write_all(response.as_bytes()).await;
                let _ = stream.read_to_end(&mut Vec::new()).await;
            }
        }
    });
    url
}

#[tokio::test]
async fn headers_reach_no_other_host_and_errors_show_no_token() {
    let bench = Bench::new();
    let stranger = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    stranger.set_nonblocking(true).unwrap();
    let elsewhere = format!("http://{}/", stranger.local_addr().unwrap());
    for (kind, head, body, cause) in [
        ("http", format!("307 Moved\r\nlocation: {elsewhere}"), String::new(), "redirects to another host"),
        ("sse", format!("307 Moved\r\nlocation: {elsewhere}"), String::new(), "redirects to another host"),
        ("sse", "200 OK".into(), format!("event: endpoint\ndata: {elsewhere}\n\n"), "another host"),
        ("http", "401 No\r\nwww-authenticate: Bearer".into(), String::new(), "`headers`"),
        ("sse", "401 No".into(), String::new(), "`headers`"),
        ("http", "500 Oops".into(), "bad header-secret at /mcp?key=query-secret".into(), "500"),
    ] {
        let mut config = at(format!("{}/mcp?key=query-secret", always(head, body).await));
        config.type_ = Some(kind.into());
        config.headers.insert("X-Key".into(), "header-secret".into());
        let error = bench.connect(&config).await.status().error.unwrap();
        assert_says(&error, &[cause]);
        assert!(!error.contains("-secret"), "{error}");
    }
    assert!(stranger.accept().is_err());
}
