//! Asking whether a call may run, when the policy says that someone must be asked.

use std::path::Path;

use serde_json::{Value, json};
use snaffle_core::{Allow, Decision, Deny, PermissionRequest, ToolContext, text_of};

use super::{permissions::Mode, wire::Wire};
use crate::{json::Loose, session::lane::Lane};

/// Tools whose whole point is the user's answer.
pub(crate) const DIALOGS: [&str; 2] = ["AskUserQuestion", "ExitPlanMode"];

impl Lane {
    /// Asks PermissionRequest hooks and the host together. The first to decide wins.
    pub async fn approve(&self, request: PermissionRequest) -> Decision {
        let (door, tool) = (self.door, request.tool.as_str());
        let input = self.shown_input(tool, &request.input);
        let suggestions = self.suggestions(tool, &input);
        if self.mode() == Mode::DontAsk {
            return deny(format!(
                "Permission to use {tool} has been denied: {}, and nobody is asked in dontAsk mode.",
                request.reason
            ));
        }
        let fields = json!({"tool_name": tool, "tool_input": input, "permission_suggestions": suggestions});
        let hooks = async { self.fire("PermissionRequest", tool, Some(&request.id), fields).await.approval };
        let approver = door.launch.approver.as_deref().filter(|_| !door.launch.never_ask);
        let answer = match approver {
            None => match hooks.await {
                Some(answer) => Ok(answer),
                None => {
                    return deny(format!(
                        "Permission to use {tool} was requested, but you haven't granted it yet: {}.",
                        request.reason
                    ));
                }
            },
            Some(approver) => {
                self.with_call(&request.id, |call| call.awaits_approval = true);
                let _waiting = Waiting::begin(door.wire);
                let question = self.question(&request, &input, &suggestions);
                tokio::select! {
                    biased;
                    answer = self.ask(approver, question) => answer,
                    Some(answer) = hooks => Ok(answer),
                }
            }
        };
        self.with_call(&request.id, |call| (call.awaits_approval, call.decided_by_host) = (false, true));
        match answer {
            Ok(answer) if answer["behavior"] == "allow" => self.allow(&request, &input, &answer).await,
            Ok(answer) if answer["behavior"] == "deny" => {
                let reason = answer["message"].given().unwrap_or_else(|| "The user denied it.".into());
                Deny { reason: Some(reason), interrupt: answer["interrupt"].as_bool() }.into()
            }
            Ok(_) => deny("Tool permission request failed: the answer's behavior is neither allow nor deny".into()),
            Err(why) => deny(format!("Tool permission request failed: {why}")),
        }
    }

    async fn ask(&self, approver: &str, question: Value) -> Result<Value, String> {
        if approver == "stdio" {
            return self.door.wire.request(question).await;
        }
        let tools = self.door.servers.tools();
        let tool =
            tools.iter().find(|tool| tool.spec().name == approver).ok_or(format!("there is no MCP tool {approver}"))?;
        let input = json!({"tool_name": question["tool_name"], "input": question["input"], "tool_use_id": question["tool_use_id"]});
        let reply = tool
            .call(&input, &ToolContext::detached(self.door.temporary.clone()))
            .await
            .map_err(|error| error.to_string())?;
        serde_json::from_str(&text_of(&reply.content))
            .map_err(|error| format!("{approver} did not answer with JSON: {error}"))
    }

    async fn allow(&self, request: &PermissionRequest, shown: &Value, answer: &Value) -> Decision {
        let updates = answer["updatedPermissions"].items();
        for error in updates.iter().filter_map(|update| self.door.update_permissions(update).err()) {
            eprintln!("snaffle: a permission update was not applied: {error}");
        }
        if !updates.is_empty() {
            self.reassemble().await;
        }
        let changed = Some(&answer["updatedInput"]).filter(|input| input.fields().next().is_some() && *input != shown);
        self.with_call(&request.id, |call| call.modified = changed.is_some());
        Allow { input: changed.cloned() }.into()
    }

    fn question(&self, request: &PermissionRequest, input: &Value, suggestions: &Value) -> Value {
        let tool = request.tool.as_str();
        let mut question = json!({
            "subtype": "can_use_tool",
            "tool_name": tool,
            "display_name": display_name(tool),
            "input": input,
            "tool_use_id": request.id,
        });
        if DIALOGS.contains(&tool) {
            question["requires_user_interaction"] = true.into();
        } else if self.mode() != Mode::Plan && self.with_call(&request.id, |call| call.ask_reason.is_none()) {
            question["permission_suggestions"] = suggestions.clone();
        }
        let path = file_of(input).map(Path::new);
        let outside = path.is_some_and(|path| !self.door.permissions.workspace().contains(path));
        let short =
            path.map(|path| path.strip_prefix(&self.door.place.cwd).unwrap_or(path).to_string_lossy().into_owned());
        let built_in = !tool.starts_with("mcp__");
        let subject = ["description", "command", "url"].iter().find_map(|key| input[key].given());
        let hook_reason = self.with_call(&request.id, |call| call.ask_reason.clone());
        let absolute = |path| self.door.place.absolute(path).to_string_lossy().into_owned();
        let optional = [
            ("description", short.or(subject).filter(|_| built_in)),
            (
                "decision_reason",
                hook_reason.or((built_in && (outside || tool == "Bash")).then(|| request.reason.clone())),
            ),
            ("blocked_path", written_by(input["command"].text()).filter(|_| tool == "Bash").map(absolute)),
            ("agent_id", self.agent.as_ref().map(|agent| agent.id.clone())),
        ];
        for (key, value) in optional {
            value.into_iter().for_each(|value| question[key] = value.into());
        }
        question
    }

    /// Updates that would spare the user this question next time.
    fn suggestions(&self, tool: &str, input: &Value) -> Value {
        let rule = |tool: &str, content: Option<String>, destination: &str| {
            let rule = json!({"toolName": tool})
                .with(content.map(|content| json!({"ruleContent": content})).unwrap_or_default());
            json!({"type": "addRules", "rules": [rule], "behavior": "allow", "destination": destination})
        };
        let path = Path::new(file_of(input).unwrap_or_default());
        let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        let accept_edits = json!({"type": "setMode", "mode": "acceptEdits", "destination": "session"});
        match tool {
            "Write" | "Edit" | "NotebookEdit" if self.door.permissions.workspace().contains(path) => {
                json!([accept_edits])
            }
            "Write" | "Edit" | "NotebookEdit" => {
                json!([accept_edits, {"type": "addDirectories", "directories": [folder.to_string_lossy()], "destination": "session"}])
            }
            "Read" | "Glob" | "Grep" => json!([rule("Read", Some(format!("/{}/**", folder.display())), "session")]),
            "Bash" => json!([rule(tool, input["command"].given(), "localSettings")]),
            "WebFetch" => {
                let host = url::Url::parse(input["url"].text())
                    .ok()
                    .and_then(|url| Some(format!("domain:{}", url.host_str()?)));
                host.map(|host| rule(tool, Some(host), "localSettings")).into_iter().collect()
            }
            _ => json!([rule(tool, None, "localSettings")]),
        }
    }
}

fn file_of(input: &Value) -> Option<&str> {
    ["file_path", "notebook_path", "path"].iter().find_map(|key| input[key].as_str())
}

/// The file that a simple command plainly writes. It is only shown: the policy has its own parser.
fn written_by(command: &str) -> Option<&str> {
    let (program, rest) =
        command.split_once(' ').filter(|_| !command.contains([';', '&', '|', '$', '`', '"', '\'', '\n']))?;
    let operands = rest
        .rsplit_once('>')
        .map(|(_, target)| target)
        .or(["touch", "mkdir", "rm", "rmdir"].contains(&program).then_some(rest))?;
    operands.split_whitespace().find(|word| !word.starts_with('-'))
}

/// `mcp__calc__add_up` is `Add Up`.
fn display_name(tool: &str) -> String {
    let capital =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect::<String>();
    tool.rsplit("__").next().unwrap_or(tool).split('_').map(capital).collect::<Vec<_>>().join(" ")
}

pub(crate) fn deny(reason: String) -> Decision {
    Deny { reason: Some(reason), interrupt: None }.into()
}

/// Holds the state `requires_action`, also until a question is given up.
struct Waiting(&'static Wire);

impl Waiting {
    fn begin(wire: &'static Wire) -> Self {
        wire.set_state("requires_action");
        Self(wire)
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.set_state("running");
    }
}
