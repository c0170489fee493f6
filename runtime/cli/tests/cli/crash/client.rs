//! A bare client of `snaffle serve`, which lets a test act between any two lines.

use std::{process::Stdio, time::Duration};

use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdin, ChildStdout, Command},
};

pub const SESSION: &str = "s";
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    pub child: Child,
    stdin: ChildStdin,
    stdout: Lines<BufReader<ChildStdout>>,
    options: Value,
    last_id: u64,
}

impl Client {
    /// Starts the runtime and opens the session.
    pub async fn start(command: std::process::Command, options: &Value) -> Self {
        let mut child =
            Command::from(command).stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
        let (stdin, stdout) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
        let mut client = Self { child, stdin, stdout, options: options.clone(), last_id: 0 };
        client.result("session/open", json!({"create": true})).await;
        client
    }

    /// Sends a request about the session, and gives its id.
    pub async fn request(&mut self, method: &str, mut params: Value) -> u64 {
        self.last_id += 1;
        (params["session_id"], params["options"]) = (json!(SESSION), self.options.clone());
        self.send(json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params})).await;
        self.last_id
    }

    /// Answers a call of one of our tools.
    pub async fn reply(&mut self, call: &Value, text: &str) {
        self.send(json!({"jsonrpc": "2.0", "id": call["id"], "result": {"value": text}})).await;
    }

    pub async fn send(&mut self, message: Value) {
        self.stdin.write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }

    /// The next whole message, or nothing once the runtime is gone.
    pub async fn next(&mut self) -> Option<Value> {
        let line = tokio::time::timeout(PATIENCE, self.stdout.next_line()).await.expect("the runtime hangs");
        serde_json::from_str(&line.ok()??).ok()
    }

    /// The response to a request during which no tool is called.
    pub async fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.request(method, params).await;
        self.response(id).await
    }

    pub async fn response(&mut self, id: u64) -> Value {
        loop {
            let message = self.next().await.expect("the runtime exited");
            if answers(&message, id) {
                return message;
            }
        }
    }

    pub async fn result(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.call(method, params).await;
        assert!(response["error"].is_null(), "{method}: {response}");
        response["result"].take()
    }

    pub async fn messages(&mut self) -> Vec<Value> {
        serde_json::from_value(self.result("session/messages", json!({})).await["messages"].take()).unwrap()
    }
}

pub fn answers(message: &Value, id: u64) -> bool {
    message["id"] == id && message["method"].is_null()
}

/// Options for a model at `base_url`, with one tool of ours, `effect`.
pub fn options(model: &str, base_url: &str) -> Value {
    let schema = json!({"type": "object", "properties": {"mark": {"type": "string"}}});
    json!({
        "model": model, "base_url": base_url, "api_key": "test-key", "max_retries": 0, "max_turns": 1000,
        "permission_mode": "yolo", "tools": ["bash", "ls", "effect"], "compaction": {"window": 20_000, "keep_tokens": 100},
        "host_tools": [{"callback": "effect", "name": "effect", "description": "Acts.", "input_schema": schema, "tier": "write"}],
    })
}
