//! Kills the runtime at random points of runs with tools and compaction.
//!
//! `SNAFFLE_CRASH_KILLS` (50) says how often, and `SNAFFLE_CRASH_SEED` (1) chooses the replies, prompts and points.

use std::{collections::HashSet, fs, time::Duration};

use fastrand::Rng;
use serde_json::{Value, json};
use snaffle_conformance::mock::{Call, Mock, Reply, Usage};

use super::client::{Client, SESSION, answers, options};
use crate::User;

const MODELS: [(&str, &str); 4] = [
    ("claude-opus-5", ""),
    ("gpt-5.6-terra", "/v1"),
    ("gemini-3-flash-preview", ""),
    ("deepseek/deepseek-chat", "/deepseek"),
];
const LIVES: usize = 6;

#[tokio::test(flavor = "multi_thread")]
async fn no_kill_loses_a_message_repeats_a_side_effect_or_spoils_a_history() {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (wanted, first_seed) = (setting("SNAFFLE_CRASH_KILLS", 50), setting("SNAFFLE_CRASH_SEED", 1));
    let (mut kills, mut effects, mut unknown, mut compactions) = (0, 0, 0, 0);
    for seed in first_seed.. {
        if kills >= wanted {
            break;
        }
        println!("seed {seed}");
        let mut trial = Trial::new(seed).await;
        for _ in 0..LIVES {
            let lines = trial.rng.usize(1..25);
            kills += u64::from(trial.live(Some(lines)).await);
        }
        trial.live(None).await;
        let log = trial.check().await;
        effects += trial.effects.len();
        unknown += log.matches("outcome unknown").count();
        compactions += log.matches(r#""type":"compaction""#).count();
    }
    println!("{kills} kills, {effects} side effects, {unknown} unknown outcomes, {compactions} compactions");
    assert!(effects > 0 && unknown > 0 && compactions > 0, "the kills missed what they are meant to hit");
}

/// One session, through several lives of the runtime.
struct Trial {
    rng: Rng,
    user: User,
    mock: Mock,
    options: Value,
    /// The parameters of every prompt that was sent, and the message id of its receipt if one came.
    prompts: Vec<(Value, Option<Value>)>,
    /// The ids of the messages that were delivered as events.
    delivered: Vec<Value>,
    /// The mark of each side effect. No two calls have the same.
    effects: Vec<String>,
}

impl Trial {
    async fn new(seed: u64) -> Self {
        let (mut rng, mock) = (Rng::with_seed(seed), Mock::start().await.unwrap());
        mock.push(Reply { when: Some(json!("You write the summary")), times: Some(0), ..Reply::text("So far.") });
        (0..60).for_each(|number| mock.push(reply(&mut rng, number)));
        mock.push(Reply { times: Some(0), ..Reply::text("Done.") });
        let (model, path) = MODELS[seed as usize % MODELS.len()];
        let options = options(model, &format!("{}{path}", mock.url()));
        Self { rng, user: User::new(), mock, options, prompts: Vec::new(), delivered: Vec::new(), effects: Vec::new() }
    }

    async fn start(&self) -> Client {
        let mut command = self.user.process(&["serve"]);
        command.env("TMPDIR", self.user.path("../home"));
        Client::start(command, &self.options).await
    }

    /// Runs one process, and kills it shortly after it has sent that many lines. Says whether it had work left.
    async fn live(&mut self, lines: Option<usize>) -> bool {
        let mut client = self.start().await;
        client.result("session/subscribe", json!({"subscription": 1})).await;
        for _ in 0..self.rng.usize(0..3) {
            let (text, strategy) =
                (format!("Prompt {}.", self.prompts.len()), ["enqueue", "steer"][self.rng.usize(0..2)]);
            self.prompts.push((json!({"prompt": text, "idempotency_key": text, "strategy": strategy}), None));
        }
        // As a careful program does, send again whatever got no receipt.
        let mut submits = Vec::new();
        for (index, (params, _)) in self.prompts.iter().enumerate().filter(|(_, (_, receipt))| receipt.is_none()) {
            submits.push((client.request("session/submit", params.clone()).await, index));
        }
        let (mut wait, mut count) = (None, 0);
        while Some(count) != lines {
            if submits.is_empty() && wait.is_none() {
                wait = Some(client.request("session/wait", json!({})).await);
            }
            let message = client.next().await.expect("the runtime exited by itself");
            self.note(&message, &mut submits);
            if wait.is_some_and(|id| answers(&message, id)) {
                assert_eq!(message["result"]["stop_reason"], "done", "{message}");
                client.child.kill().await.unwrap();
                return false;
            }
            count += 1;
            if message["method"] == "tool/call" && (Some(count) != lines || self.rng.bool()) {
                client.reply(&message, "ok").await;
            } else if message["params"]["ack"] == true {
                client.send(json!({"jsonrpc": "2.0", "method": "event/ack", "params": {"subscription": 1}})).await;
            }
        }
        std::thread::sleep(Duration::from_micros(self.rng.u64(0..3_000)));
        client.child.kill().await.unwrap();
        let mut finished = false;
        while let Some(message) = client.next().await {
            self.note(&message, &mut submits);
            finished |= wait.is_some_and(|id| answers(&message, id));
        }
        !finished
    }

    fn note(&mut self, message: &Value, submits: &mut Vec<(u64, usize)>) {
        assert!(message["error"].is_null(), "{message}");
        for (_, index) in submits.extract_if(.., |(id, _)| answers(message, *id)) {
            self.prompts[index].1 = Some(message["result"]["message_id"].clone());
        }
        if message["method"] == "tool/call" {
            self.effects.push(message["params"]["input"]["mark"].as_str().unwrap().into());
        }
        for event in message["params"]["events"].as_array().into_iter().flatten() {
            assert!(event["type"] != "run_ended" || event["error"].is_null(), "{event}");
            self.delivered.extend(event.pointer("/message/id").cloned());
        }
    }

    /// Checks the session in a new process, and gives its log.
    async fn check(&mut self) -> String {
        let messages = self.start().await.messages().await;
        for (params, receipt) in &self.prompts {
            let copies = messages.iter().filter(|message| message["content"][0]["text"] == params["prompt"]);
            assert_eq!(
                copies.map(|message| &message["id"]).collect::<Vec<_>>(),
                [receipt.as_ref().unwrap()],
                "{params}"
            );
        }
        for id in &self.delivered {
            assert!(messages.iter().any(|message| message["id"] == *id), "the delivered message {id} is lost");
        }

        let of_commands = fs::read_to_string(self.user.path("effects")).unwrap_or_default();
        self.effects.extend(of_commands.lines().map(str::to_owned));
        let (history, mut seen) = (json!(messages).to_string(), HashSet::new());
        for mark in &self.effects {
            assert!(seen.insert(mark), "the side effect {mark} was repeated");
            assert!(history.contains(mark), "the side effect {mark} has no call in the history");
        }
        assert_eq!(self.mock.requests().into_iter().find_map(|request| request.rejected), None);

        let path = self.user.path(&format!("../home/.local/state/snaffle/sessions/{SESSION}.jsonl"));
        let log = fs::read_to_string(path).unwrap();
        let runs = |kind: &str| -> Vec<Value> {
            let entries = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
            entries.filter(|entry| entry["body"]["type"] == kind).map(|entry| entry["body"]["run_id"].clone()).collect()
        };
        assert_eq!(runs("run_started"), runs("run_ended"), "each run ends once");
        log
    }
}

/// A reply that thinks, mostly calls tools, and now and then reports a window that is nearly full.
fn reply(rng: &mut Rng, number: usize) -> Reply {
    let usage = Usage { input: if rng.u8(0..4) == 0 { 19_000 } else { 10 }, ..Usage::default() };
    let calls = (0..rng.usize(0..4)).map(|index| {
        let mark = format!("mark-{number}-{index}.");
        match rng.u8(0..5) {
            0 => Call::new("ls", json!({})),
            1 | 2 => Call::new("bash", json!({"command": format!("echo {mark} >> effects")})),
            _ => Call::new("effect", json!({"mark": mark})),
        }
    });
    Reply { reasoning: Some("Hm.".into()), calls: calls.collect(), usage, ..Reply::text(format!("Reply {number}.")) }
}
