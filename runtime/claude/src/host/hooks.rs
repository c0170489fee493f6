//! The host's callbacks and the settings' commands: which to call, and what their answers add up to.

use std::time::Duration;

use futures_util::future::join_all;
use regex::Regex;
use serde_json::{Value, json};
use snaffle_core::{Error, Result, seconds};

use super::command_hook;
use crate::{
    config::{flags::Launch, settings::Settings, unsupported},
    json::{Loose, uuid},
    session::lane::Lane,
};

const DEFAULT_TIMEOUT: f64 = 600.0;
/// From the weakest to the strongest.
const DECISIONS: [&str; 4] = ["allow", "ask", "defer", "deny"];

pub(crate) struct Hooks(Vec<Hook>);

struct Hook {
    event: String,
    matcher: Matcher,
    action: Action,
    timeout: Duration,
    /// Whether a failure blocks, if the host said.
    blocks_on_failure: Option<bool>,
}

enum Action {
    Callback(String),
    Command { line: String, detached: bool },
}

#[derive(Clone)]
enum Matcher {
    All,
    Names(Vec<String>),
    Pattern(Regex),
}

/// What an event's hooks said, together.
#[derive(Default)]
pub(crate) struct Verdict {
    /// Why they block.
    pub blocked: Option<String>,
    /// Set by `continue: false`, with its reason.
    pub stop: Option<String>,
    /// The strongest `permissionDecision`, with its reason.
    pub permission: Option<(&'static str, Option<String>)>,
    /// A PermissionRequest hook's answer.
    pub approval: Option<Value>,
    pub input: Option<Value>,
    pub output: Option<Value>,
    pub context: Vec<String>,
}

impl Matcher {
    fn parse(text: &str) -> Result<Self> {
        Ok(match text.trim() {
            "" | "*" => Self::All,
            names if names.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-|, ".contains(letter)) => {
                Self::Names(names.split(['|', ',']).map(|name| name.trim().to_owned()).collect())
            }
            pattern => Self::Pattern(Regex::new(pattern).map_err(|error| {
                Error::config(format!(
                    "the hook matcher {pattern:?} cannot be used, so its hook would never run: {error}"
                ))
            })?),
        })
    }

    fn matches(&self, subject: &str) -> bool {
        let is = |subject: &str| match self {
            Self::All => true,
            Self::Names(names) => names.iter().any(|name| name == subject),
            Self::Pattern(pattern) => pattern.is_match(subject),
        };
        subject.is_empty() || is(subject) || (subject == "Agent" && is("Task"))
    }
}

impl Hooks {
    pub fn new(launch: &Launch, settings: &Settings) -> Result<Self> {
        let from_files = settings.all("/hooks").filter(|_| settings.get("/disableAllHooks") != true);
        let mut hooks = Vec::new();
        for (event, groups) in from_files.chain([&launch.hooks]).flat_map(Loose::fields) {
            for group in groups.items() {
                let matcher = Matcher::parse(group["matcher"].text())?;
                let hook = |action, options: &Value| Hook {
                    event: event.clone(),
                    matcher: matcher.clone(),
                    action,
                    timeout: seconds(options["timeout"].as_f64().unwrap_or(DEFAULT_TIMEOUT)),
                    blocks_on_failure: options["onFailure"].as_str().map(|choice| choice == "block"),
                };
                hooks
                    .extend(group["hookCallbackIds"].strings().into_iter().map(|id| hook(Action::Callback(id), group)));
                for entry in group["hooks"].items() {
                    let Some(line) = entry["command"].given().filter(|_| entry["type"] == "command") else {
                        return Err(unsupported(
                            &format!("{event} hooks of type {}", entry["type"]),
                            "Use a command or a callback",
                        ));
                    };
                    hooks.push(hook(Action::Command { line, detached: entry["async"] == true }, entry));
                }
            }
        }
        Ok(Self(hooks))
    }

    pub fn has(&self, event: &str) -> bool {
        self.0.iter().any(|hook| hook.event == event)
    }
}

impl Lane {
    /// Calls the event's hooks whose matcher takes `subject`, all at once. An empty subject is taken by all.
    pub async fn fire(&self, event: &str, subject: &str, call_id: Option<&str>, fields: Value) -> Verdict {
        // Claude Code starts and ends a session while the host's callbacks are not there to hear of it.
        let commands_only =
            event == "SessionEnd" || (event == "SessionStart" && ["startup", "resume"].contains(&subject));
        let wanted = |hook: &&Hook| {
            hook.event == event
                && hook.matcher.matches(subject)
                && !(commands_only && matches!(hook.action, Action::Callback(_)))
        };
        let (hooks, mut verdict): (Vec<_>, _) = (self.door.hooks.0.iter().filter(wanted).collect(), Verdict::default());
        if hooks.is_empty() {
            return verdict;
        }
        self.catch_up();
        let mut input = json!({
            "hook_event_name": event,
            "session_id": *self.door.wire.session_id.lock(),
            "transcript_path": self.root().transcript.path.to_string_lossy(),
            "cwd": self.door.place.cwd.to_string_lossy(),
            "permission_mode": self.mode().name(),
            "model": self.model_id(),
        });
        if let Some(agent) = &self.agent {
            input = input.with(json!({"agent_id": agent.id, "agent_type": agent.name}));
        }
        let input = input.with(fields);
        let name = if subject.is_empty() { event.to_owned() } else { format!("{event}:{subject}") };
        for output in join_all(hooks.iter().map(|hook| self.call(hook, &name, call_id, &input))).await {
            if let Some(message) = output["systemMessage"].given() {
                self.door
                    .wire
                    .system("informational", json!({"level": "notice", "content": format!("{name} says: {message}")}));
            }
            verdict.add(&output);
        }
        verdict
    }

    /// One hook's output. A failure becomes a block, or nothing.
    async fn call(&self, hook: &Hook, name: &str, call_id: Option<&str>, input: &Value) -> Value {
        let door = self.door;
        let answer = async {
            match &hook.action {
                Action::Callback(id) => {
                    let call_id = call_id.map_or_else(uuid, str::to_owned);
                    let request =
                        json!({"subtype": "hook_callback", "callback_id": id, "input": input, "tool_use_id": call_id});
                    door.wire.request(request).await
                }
                Action::Command { line, detached: true } => {
                    tokio::spawn(tokio::time::timeout(
                        hook.timeout,
                        command_hook::run(door, line.clone(), name.to_owned(), input.clone()),
                    ));
                    Ok(Value::Null)
                }
                Action::Command { line, .. } => {
                    command_hook::run(door, line.clone(), name.to_owned(), input.clone()).await
                }
            }
        };
        let late = |_| Err(format!("it gave no answer within {:?}", hook.timeout));
        tokio::time::timeout(hook.timeout, answer).await.unwrap_or_else(late).unwrap_or_else(|why| {
            eprintln!("snaffle: a {name} hook failed: {why}");
            if hook.event == "PreToolUse" {
                door.wire.system(
                    "informational",
                    json!({"level": "warning", "content": format!("A {name} hook failed: {why}")}),
                );
            }
            match hook.blocks_on_failure.unwrap_or(hook.event == "PreToolUse") {
                true if hook.event == "PermissionRequest" => {
                    json!({"hookSpecificOutput": {"decision": {"behavior": "deny", "message": why}}})
                }
                true => json!({"decision": "block", "reason": format!("the hook failed: {why}")}),
                false => Value::Null,
            }
        })
    }
}

impl Verdict {
    fn add(&mut self, output: &Value) {
        let specific = &output["hookSpecificOutput"];
        let present = |key: &str| specific.get(key).filter(|value| !value.is_null()).cloned();
        if output["continue"] == false {
            self.stop = Some(output["stopReason"].text().to_owned());
        }
        if output["decision"] == "block" {
            let reason = output["reason"].given().unwrap_or_else(|| "Blocked by hook".into());
            self.blocked = Some(self.blocked.take().map_or(reason.clone(), |earlier| format!("{earlier}\n{reason}")));
        }
        let decision = specific["permissionDecision"].as_str().or((output["decision"] == "approve").then_some("allow"));
        // A decision that is misspelt must not let the call through.
        let rank = |name: &str| DECISIONS.iter().position(|known| *known == name).unwrap_or(DECISIONS.len() - 1);
        if let Some(new) =
            decision.map(rank).filter(|new| self.permission.as_ref().is_none_or(|(old, _)| *new > rank(old)))
        {
            self.permission = Some((DECISIONS[new], specific["permissionDecisionReason"].given()));
        }
        if self.approval.as_ref().is_none_or(|earlier| earlier["behavior"] == "allow") {
            self.approval = present("decision").or(self.approval.take());
        }
        self.input = present("updatedInput").or(self.input.take());
        self.output = present("updatedToolOutput").or(present("updatedMCPToolOutput")).or(self.output.take());
        self.context.extend(specific["additionalContext"].given());
    }
}
