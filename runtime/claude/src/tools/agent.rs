//! The Agent tool. A subagent is another session on the same loop, which here can outlive the turn that started it.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};
use snaffle_core::{Access, Result, StopReason, Tier, Tool, ToolContext, ToolError, ToolReply, ToolSpec};

use super::{bash::save, check, spec};
use crate::{
    config::{flags::split_list, library::GENERAL_AGENT},
    json::{Loose, uuid},
    model::ledger::usage_json,
    session::{
        inbox::Prompt,
        lane::{Lane, Subagent},
        tasks::{AGENT, Task},
    },
    transcript::history::History,
};

/// The most subagents that run at once.
const MAX_RUNNING: usize = 64;

pub(super) struct Agent {
    lane: Arc<Lane>,
    spec: ToolSpec,
}

impl Agent {
    pub fn new(lane: &Arc<Lane>) -> Self {
        let kinds: String =
            lane.door.library.agents.iter().map(|(name, kind)| format!("\n- {name}: {}", kind.description)).collect();
        let description = format!(
            "Hands a self-contained job to a subagent. It sees nothing of this conversation, so say all that it needs. Types:{kinds}"
        );
        let properties = json!({
            "description": {"type": "string", "description": "The job in a few words"},
            "prompt": {"type": "string"},
            "subagent_type": {"type": "string"},
            "model": {"type": "string", "description": "Only if the user asks for one"},
            "run_in_background": {"type": "boolean", "description": "Default: true, and its report comes later as a message. Give false to wait for it"},
        });
        Self { lane: lane.clone(), spec: spec("Agent", &description, properties, &["description", "prompt"]) }
    }

    fn subagent(&self, input: &Value, context: &ToolContext) -> Result<Subagent, ToolError> {
        let (parent, door, name) = (&self.lane, self.lane.door, kind_name(input));
        let Some(kind) = door.library.agents.get(name).cloned() else {
            let known: Vec<_> = door.library.agents.keys().map(String::as_str).collect();
            return Err(ToolError::tell(format!(
                "Agent type '{name}' not found. Available agents: {}",
                known.join(", ")
            )));
        };
        if let Some(field) = kind.refused.or(input["isolation"].is_string().then_some("isolation")) {
            return Err(ToolError::tell(format!(
                "The subagent was not started, because snaffle does not support `{field}` for one."
            )));
        }
        // `Agent(a, b)` among an agent's tools limits whom it can start.
        let entries = parent.lineage().filter_map(|lane| lane.kind()?.tools.as_ref()).flatten();
        let mut limits = entries
            .filter_map(|entry| entry.strip_prefix("Agent(").or(entry.strip_prefix("Task("))?.strip_suffix(')'))
            .peekable();
        if limits.peek().is_some() && !limits.flat_map(split_list).any(|allowed| allowed == name) {
            return Err(ToolError::tell(format!("This agent may not start one of the type '{name}'.")));
        }
        if door.tasks.count(AGENT) >= MAX_RUNNING {
            return Err(ToolError::tell(format!("{MAX_RUNNING} subagents are running already. Wait for a report.")));
        }
        // Only the main conversation can be told of a task's end.
        let in_background = (kind.background || input["run_in_background"] != false)
            && parent.agent.is_none()
            && !door.place.is_on("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS");
        let id = format!("a{}", &uuid().replace('-', "")[16..]);
        let task = Task {
            id: id.clone(),
            kind: AGENT,
            call_id: context.call_id.clone(),
            description: input["description"].text().to_owned(),
            in_background,
            ended: Default::default(),
            output_file: context.output_dir.join(format!("{id}.output")),
            stop: if in_background { Default::default() } else { context.cancel.child_token() },
        };
        let named = input["model"].given().or(kind.model.clone()).or(door.place.env.get("CLAUDE_CODE_SUBAGENT_MODEL"));
        let model =
            named.filter(|name| name != "inherit").map_or_else(|| parent.model_id(), |name| door.models.resolve(&name));
        Ok(Subagent { id, name: name.to_owned(), kind, model, task, parent: parent.clone() })
    }
}

fn kind_name(input: &Value) -> &str {
    input["subagent_type"].as_str().filter(|name| !name.is_empty()).unwrap_or(GENERAL_AGENT)
}

#[async_trait]
impl Tool for Agent {
    fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    fn tier(&self) -> Tier {
        Tier::Read
    }

    fn access(&self, input: &Value, _: &ToolContext) -> Result<Access, ToolError> {
        check(&self.spec, input).map(|()| Access::Session(Some(kind_name(input).to_owned())))
    }

    async fn call(&self, input: &Value, context: &ToolContext) -> Result<ToolReply, ToolError> {
        let (door, agent, prompt) = (self.lane.door, self.subagent(input, context)?, input["prompt"].text());
        let (task, name) = (agent.task.clone(), agent.name.clone());
        let about = json!({"agentId": task.id, "prompt": prompt, "resolvedModel": agent.model});
        let meta = json!({"agentType": name, "description": task.description, "toolUseId": task.call_id});
        let transcript = self.lane.root().transcript.for_subagent(&task.id, meta);
        let lane = Lane::open(door, transcript, History::default(), Some(agent)).await?;
        door.begin_task(
            &task,
            json!({"subagent_type": name, "prompt": prompt, "spawn_depth": lane.lineage().count() - 1}),
        );
        // Spawned in either case, so that an interrupt stops it in good order and does not drop it half-way.
        let working = tokio::spawn(work(lane.clone(), prompt.to_owned()));
        if task.in_background {
            let text =
                format!("Async agent launched successfully. agentId: {}. Its report will come as a message.", task.id);
            let launched = json!({"status": "async_launched", "isAsync": true, "description": task.description, "outputFile": task.output_file.to_string_lossy()});
            return Ok(ToolReply::text(text).with_value(about.with(launched)));
        }
        let report = working.await.map_err(|error| error.to_string()).flatten().map_err(ToolError::Tell)?;
        let (figures, usage) = (lane.task_usage(), usage_json(&lane.turn.lock().last_usage));
        Ok(ToolReply::text(&report).with_value(about.with(json!({
            "status": "completed",
            "agentType": name,
            "content": [{"type": "text", "text": report}],
            "totalDurationMs": figures["duration_ms"],
            "totalTokens": figures["total_tokens"],
            "totalToolUseCount": figures["tool_uses"],
            "usage": usage,
        }))))
    }
}

/// A subagent's one turn. Gives its report, or why it has none.
async fn work(lane: Arc<Lane>, prompt: String) -> Result<String, String> {
    let (door, agent) = (lane.door, lane.agent.as_ref().ok_or("it is not a subagent")?);
    let (task, prompt) =
        (&agent.task, Prompt { uuid: uuid(), content: prompt.into(), verbatim: true, ..Prompt::default() });
    lane.begin_turn();
    let started = task.stop.run_until_cancelled(lane.fire("SubagentStart", &agent.name, None, Value::Null)).await;
    let skills =
        agent.kind.skills.iter().filter_map(|name| door.library.commands.get(name)).map(|skill| skill.expand(""));
    lane.told.lock().waiting.extend(skills.chain(started.unwrap_or_default().context));
    if !task.in_background {
        let message = json!({"role": "user", "content": [{"type": "text", "text": prompt.content}]});
        lane.show(json!({"type": "user", "uuid": prompt.uuid, "message": message}));
    }
    let run = async { lane.run(Some(lane.admit(&prompt).await?), &task.stop).await }.await;
    let report = match run.map(|run| (run.stop_reason, run.text, run.error)) {
        _ if task.stop.is_cancelled() => Err("The subagent was stopped.".to_owned()),
        Ok((StopReason::Error, _, Some(error))) => Err(format!("The subagent failed: {}", error.message)),
        Err(error) => Err(format!("The subagent failed: {error}")),
        Ok((StopReason::Done, text, _)) if text.is_empty() => Ok("The subagent finished without a word.".to_owned()),
        Ok((StopReason::Done, text, _)) => Ok(text),
        Ok((reason, text, _)) => {
            Ok(format!("{text}\n\nThe subagent stopped before it had finished ({reason}).").trim().to_owned())
        }
    };
    let (Ok(summary) | Err(summary)) = &report;
    save(&task.output_file, summary);
    door.end_task(task, report.is_ok(), summary, json!({"usage": lane.task_usage()}));
    door.sessions.close(lane.session.id()).await;
    report
}
