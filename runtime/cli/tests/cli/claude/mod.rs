//! The Claude front door, where it cannot be compared with Claude Code: its safety differences, refusals and routes.

mod routes;
mod safety;
mod transcripts;

use std::{process::Stdio, time::Duration};

use serde_json::{Value, json};
use snaffle_conformance::mock::{Call, Mock, Reply};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdout},
};

use crate::User;

const BYPASS: &str = "--permission-mode=bypassPermissions";

/// A user and a strict model.
struct Scene {
    user: User,
    mock: Mock,
    env: Vec<(&'static str, String)>,
}

/// What an SDK is to the binary.
struct Host {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    seen: Vec<Value>,
    /// The `response` to every request of the binary's. Null is answered with an error.
    answer: Value,
}

impl Scene {
    async fn new(replies: impl IntoIterator<Item = Reply>) -> Self {
        let mock = Mock::start().await.unwrap();
        replies.into_iter().for_each(|reply| mock.push(reply));
        let env = vec![("ANTHROPIC_BASE_URL", mock.url().into()), ("ANTHROPIC_API_KEY", "the-key".into())];
        Self { user: User::new(), mock, env }
    }

    async fn start(&self, args: &[&str], mut initialize: Value) -> Host {
        let usual = ["--output-format", "stream-json", "--input-format", "stream-json", "--model=claude-sonnet-4-5"];
        let mut command = tokio::process::Command::from(self.user.process(&[&usual, args].concat()));
        command.envs(self.env.clone()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.kill_on_drop(true).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut host = Host { child, lines, seen: Vec::new(), answer: Value::Null };
        initialize["subtype"] = "initialize".into();
        host.send(json!({"type": "control_request", "request_id": "start", "request": initialize})).await;
        host
    }

    /// One prompt in a process of its own. Gives the result.
    async fn query(&self, args: &[&str], prompt: &str) -> Value {
        self.start(args, json!({})).await.say(prompt).await
    }

    /// The body of the last request, once the model has accepted them all.
    fn last_request(&self) -> String {
        let requests = self.mock.requests();
        assert_eq!(requests.iter().find_map(|request| request.rejected.clone()), None);
        requests.last().unwrap().body.to_string()
    }
}

impl Host {
    async fn send(&mut self, message: Value) {
        // A binary that has refused to start is gone, and what it said is still to be read.
        drop(self.child.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).await);
    }

    async fn until(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let line = tokio::time::timeout(Duration::from_secs(60), self.lines.next_line()).await.unwrap().unwrap();
            let message: Value = serde_json::from_str(&line.expect("stdout ended early")).unwrap();
            if message["type"] == "control_request" {
                let subtype = if self.answer.is_null() { "error" } else { "success" };
                let response = json!({"subtype": subtype, "request_id": message["request_id"], "response": self.answer, "error": "raised"});
                self.send(json!({"type": "control_response", "response": response})).await;
            }
            self.seen.push(message.clone());
            if wanted(&message) {
                return message;
            }
        }
    }

    async fn prompt(&mut self, text: &str) {
        self.send(json!({"type": "user", "message": {"role": "user", "content": text}})).await;
    }

    async fn say(&mut self, text: &str) -> Value {
        self.prompt(text).await;
        self.until(|message| message["type"] == "result").await
    }

    async fn control(&mut self, request: Value) -> Value {
        self.send(json!({"type": "control_request", "request_id": "next", "request": request})).await;
        self.until(|message| message["response"]["request_id"] == "next").await["response"].clone()
    }

    fn first(&self, subtype: &str) -> &Value {
        self.seen.iter().find(|message| message["subtype"] == subtype).unwrap()
    }
}

fn call(name: &str, input: Value) -> Reply {
    Reply { calls: vec![Call::new(name, input)], ..Reply::default() }
}

fn bash(command: &str) -> Reply {
    call("Bash", json!({"command": command}))
}

fn done() -> Reply {
    Reply::text("done")
}

fn resume(result: &Value) -> String {
    format!("--resume={}", result["session_id"].as_str().unwrap())
}
