//! A real full disk: a small tmpfs in a mount namespace that only the runtime is in.
#![cfg(target_os = "linux")]

use std::{fs, io::ErrorKind, path::PathBuf, process::Command};

use serde_json::{Value, json};
use snaffle_conformance::mock::{Call, Mock, Reply};

use super::client::{Client, options};
use crate::User;

const DISK: usize = 512 << 10;

struct Machine {
    client: Client,
    mock: Mock,
    /// A file on the small disk, as seen from outside its namespace.
    filler: PathBuf,
    _user: User,
}

impl Machine {
    async fn new() -> Self {
        let (user, mock) = (User::new(), Mock::start().await.unwrap());
        let home = user.path("../home").canonicalize().unwrap();
        let script = format!(r#"mount -t tmpfs -o size={DISK} tmpfs "$HOME" && exec "$0" serve"#);
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--mount", "sh", "-c", &script, env!("CARGO_BIN_EXE_snaffle")]);
        command.current_dir(user.path("")).env_clear().env("HOME", &home).env("PATH", "/usr/bin:/bin");
        let mut options = options("claude-opus-5", mock.url());
        options["compaction"] = json!({"auto": false});
        let client = Client::start(command, &options).await;
        let filler = format!("/proc/{}/root{}/filler", client.child.id().unwrap(), home.display()).into();
        Self { client, mock, filler, _user: user }
    }

    fn fill(&self) {
        assert_eq!(fs::write(&self.filler, vec![1; DISK]).unwrap_err().kind(), ErrorKind::StorageFull);
    }

    async fn tool_call(&mut self) -> Value {
        loop {
            let message = self.client.next().await.unwrap();
            if message["method"] == "tool/call" {
                return message;
            }
        }
    }

    /// Makes room, and checks that the session goes on with all these prompts.
    async fn recovers(mut self, prompts: &[&str]) -> String {
        fs::remove_file(&self.filler).unwrap();
        self.mock.push(Reply { times: Some(0), ..Reply::text("Fine.") });
        let result = self.client.result("session/run", json!({"prompt": "Again."})).await;
        assert_eq!(result["text"], "Fine.", "{result}");
        // Closing drops the session from memory, so that this reads the disk.
        self.client.result("session/close", json!({})).await;
        let messages = self.client.messages().await;
        let said = messages.iter().filter(|message| message["role"] == "user");
        assert_eq!(said.map(|message| message["content"][0]["text"].as_str().unwrap()).collect::<Vec<_>>(), prompts);
        assert_eq!(self.mock.requests().into_iter().find_map(|request| request.rejected), None);
        json!(messages).to_string()
    }
}

fn effect() -> Reply {
    Reply { calls: vec![Call::new("effect", json!({}))], ..Reply::default() }
}

#[tokio::test]
async fn a_disk_that_fills_in_a_call_ends_the_run_and_does_not_repeat_the_call() {
    let mut machine = Machine::new().await;
    machine.mock.push(effect());
    let run = machine.client.request("session/run", json!({"prompt": "First."})).await;
    let call = machine.tool_call().await;
    machine.fill();
    machine.client.reply(&call, &"result ".repeat(2_000)).await;
    let ended = machine.client.response(run).await;
    assert_eq!(ended["result"]["error"]["code"], "StoreError", "{ended}");

    let refused = machine.client.call("session/submit", json!({"prompt": "long ".repeat(2_000)})).await;
    assert_eq!(refused["error"]["data"]["code"], "StoreError", "{refused}");
    assert!(machine.recovers(&["First.", "Again."]).await.contains("outcome unknown"));
}

#[tokio::test]
async fn a_queued_prompt_outlives_a_disk_with_no_room_to_start_it() {
    let (mut machine, long) = (Machine::new().await, "long ".repeat(2_000));
    machine.mock.push(effect());
    machine.mock.push(Reply::text("Done."));
    machine.client.request("session/submit", json!({"prompt": "First."})).await;
    let call = machine.tool_call().await;
    machine.client.result("session/submit", json!({"prompt": long})).await;
    machine.fill();
    let wait = machine.client.request("session/wait", json!({})).await;
    machine.client.reply(&call, "ok").await;
    let ended = machine.client.response(wait).await;
    assert!(ended.to_string().contains("StoreError"), "{ended}");
    machine.recovers(&["First.", &long, "Again."]).await;
}
