//! A workspace with a pool, and short ways to call tools.

use std::{path::PathBuf, sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde_json::Value;
use snaffle_core::{Env, McpServer, Tool, ToolContext, ToolError, ToolReply, text_of};
use snaffle_mcp::{McpHandle, McpPool};
use tempfile::TempDir;

pub struct Bench {
    pub pool: McpPool,
    pub env: Env,
    pub folder: TempDir,
}

impl Bench {
    pub fn new() -> Self {
        Self { pool: McpPool::default(), env: Env::default(), folder: TempDir::new().unwrap() }
    }

    pub async fn connect(&self, config: &McpServer) -> McpHandle {
        bounded(self.pool.connect("s", config, self.folder.path(), &self.env)).await
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn touch(&self, name: &str) {
        std::fs::write(self.file(name), "").unwrap();
    }

    pub fn remove(&self, name: &str) {
        std::fs::remove_file(self.file(name)).unwrap();
    }

    pub fn lines(&self, name: &str) -> Vec<String> {
        std::fs::read_to_string(self.file(name)).unwrap_or_default().lines().map(String::from).collect()
    }
}

pub fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub fn command(program: &str, args: &[&str]) -> McpServer {
    McpServer {
        command: Some(program.into()),
        args: args.iter().map(|&arg| arg.into()).collect(),
        ..Default::default()
    }
}

pub fn unruly() -> McpServer {
    command("python3", &[&fixture("unruly.py")])
}

pub fn at(url: String) -> McpServer {
    McpServer { url: Some(url), ..Default::default() }
}

pub fn env(pairs: &[(&str, &str)]) -> Env {
    Env::new(pairs.iter().map(|&(name, value)| (name.into(), value.into())).collect())
}

pub fn tool(server: &McpHandle, name: &str) -> Arc<dyn Tool> {
    let found = server.tools().into_iter().find(|tool| tool.spec().name == format!("mcp__s__{name}"));
    found.unwrap_or_else(|| panic!("no {name} in {:?}", server.status()))
}

/// The outcome, and the progress that came before it.
pub async fn watch(server: &McpHandle, name: &str, input: Value) -> (Result<ToolReply, ToolError>, String) {
    let seen = Arc::new(Mutex::new(String::new()));
    let sink = seen.clone();
    let progress = Arc::new(move |text: &str| sink.lock().push_str(text));
    let context = ToolContext { progress, ..ToolContext::detached(PathBuf::new()) };
    let outcome = bounded(tool(server, name).call(&input, &context)).await;
    (outcome, seen.lock().clone())
}

pub async fn call(server: &McpHandle, name: &str, input: Value) -> Result<ToolReply, ToolError> {
    watch(server, name, input).await.0
}

pub async fn text(server: &McpHandle, name: &str, input: Value) -> String {
    text_of(&call(server, name, input).await.unwrap().content)
}

/// Turns a hang into a failure.
pub async fn bounded<T>(work: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(90), work).await.expect("it hangs")
}

pub async fn until(condition: impl Fn() -> bool) {
    bounded(async {
        while !condition() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    })
    .await;
}

#[track_caller]
pub fn assert_says(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    assert!(parts.iter().all(|part| text.contains(part)), "{parts:?} not all in: {text}");
}
