//! The built-in tools, on folders and a loopback server that each test makes.
#![allow(clippy::unwrap_used)]

mod bash;
mod fetch;
mod files;
mod media;
mod search;
mod skills;

use std::{fs, path::PathBuf, sync::Arc};

use serde_json::{Value, json};
use snaffle_core::{Env, ToolContext, ToolError, ToolReply, Workspace, text_of};
use snaffle_tools::{NAMES, Settings, builtin};

/// A workspace with a secret beside it, and one session's tools.
struct Project {
    _temp: tempfile::TempDir,
    root: PathBuf,
    settings: Settings,
    context: ToolContext,
}

impl Project {
    fn new() -> Self {
        let temp = tempfile::tempdir().unwrap();
        let root = temp.path().canonicalize().unwrap().join("repo");
        fs::create_dir(&root).unwrap();
        fs::write(root.join("../secret.md"), "SECRET").unwrap();
        let workspace =
            Arc::new(Workspace { root: root.clone(), private: vec![root.join("state")], ..Default::default() });
        let context = ToolContext::detached(root.join("../output"));
        let env = Env::new(["http_proxy", "all_proxy"].map(|name| (name.into(), String::new())).into());
        Self { _temp: temp, root, settings: Settings { workspace, env, ..Settings::default() }, context }
    }

    fn put(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.root.join(file).parent().unwrap()).unwrap();
        fs::write(self.root.join(file), content).unwrap();
    }

    fn bytes(&self, file: &str) -> Vec<u8> {
        fs::read(self.root.join(file)).unwrap()
    }

    fn link(&self, name: &str, target: &str) {
        fs::create_dir_all(self.root.join(name).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.root.join(name)).unwrap();
    }

    async fn call(&self, tool: &str, input: Value) -> Result<ToolReply, ToolError> {
        let tool = builtin(tool, &Arc::new(self.settings.clone())).unwrap();
        tool.access(&input, &self.context)?;
        tool.call(&input, &self.context).await
    }

    async fn text(&self, tool: &str, input: Value) -> String {
        text_of(&self.call(tool, input).await.unwrap().content)
    }

    /// Checks that a call fails with a message for the model that holds `expected`.
    async fn fails(&self, tool: &str, input: Value, expected: &str) {
        match self.call(tool, input.clone()).await {
            Err(ToolError::Tell(message)) => assert!(message.contains(expected), "{tool} {input}: {message}"),
            other => panic!("{tool} {input}: {other:?}"),
        }
    }
}

/// The ways in which people save one text.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let utf16 = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect();
    vec![text.into(), crlf.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), marked.into()]
}

#[test]
fn the_specs_stay_small_and_portable() {
    let specs: Vec<_> = NAMES.iter().map(|name| builtin(name, &Arc::default()).unwrap().spec().clone()).collect();
    assert!(specs.iter().map(|spec| &spec.name).eq(NAMES));
    let sent = serde_json::to_string(&specs).unwrap();
    assert!(sent.len() < 5200, "{} bytes", sent.len());
    for unportable in ["$ref", "$schema", "anyOf", "oneOf", "null", "\"type\":["] {
        assert!(!sent.contains(unportable), "{unportable} in {sent}");
    }
}

#[tokio::test]
async fn a_wrong_argument_is_named_and_not_ignored() {
    let project = Project::new();
    project.fails("read", json!({"path": "a"}), "file_path").await;
    project.fails("read", json!({"file_path": "a", "offset": -1}), "offset").await;
    project.fails("read", json!({"file_path": "a\0b"}), "NUL").await;
    project.fails("todo", json!({"todos": [{"content": "a", "status": "done"}]}), "todos[0].status").await;
}

#[tokio::test]
async fn todo_gives_programs_the_list_before_and_after() {
    let project = Project::new();
    let list = |status| json!([{"content": "Test", "status": status, "activeForm": "Testing"}]);
    assert_eq!(project.text("todo", json!({"todos": list("pending")})).await, "0 of 1 done.");
    let reply = project.call("todo", json!({"todos": list("completed")})).await.unwrap();
    assert_eq!(reply.value, Some(json!({"oldTodos": list("pending"), "newTodos": list("completed")})));
}
