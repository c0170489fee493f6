//! The loop's events as Claude's messages, on stdout and in the transcript.

use serde_json::{Value, json};
use snaffle_core::{
    Block, Compacted, Event, ProviderErrorKind, Retrying, Role, ToolDenied, ToolResult, text_block, text_of,
};

use super::{
    guards::trigger_name,
    lane::{Call, Halt, Lane},
    outcome::error_name,
};
use crate::{
    json::{Loose, reminder, timestamp, uuid},
    model::blocks::shown,
};

impl Lane {
    /// Translates the events that wait. Whatever is about to write to the host calls this first, to keep the order.
    pub fn catch_up(&self) {
        self.translate(self.feed.take());
    }

    pub(super) fn translate(&self, events: Vec<Event>) {
        for event in events {
            match event {
                Event::Message(added) => match (added.message.role, added.message.content.first()) {
                    (Role::Tool, Some(Block::ToolResult(result))) => self.tool_result(result),
                    (Role::User, _) if added.message.synthetic == Some(true) => {
                        self.add_note(&text_of(&added.message.content), true);
                    }
                    _ => {}
                },
                Event::ToolStarted(started) => self.with_call(&started.call_id, |call| call.started = true),
                Event::ToolDenied(denied) => self.denied(denied),
                Event::Retrying(retry) => self.retrying(retry),
                Event::Compacted(compacted) => self.compacted(compacted),
                _ => {}
            }
        }
    }

    /// Writes a message that belongs to this conversation.
    pub fn show(&self, message: Value) {
        self.door.wire.emit(message.with(match &self.agent {
            None => json!({"parent_tool_use_id": null}),
            Some(agent) => json!({
                "parent_tool_use_id": agent.task.call_id,
                "agent_id": agent.id,
                "subagent_type": agent.name,
                "task_description": agent.task.description,
            }),
        }));
    }

    /// Shows one block of a reply. Of a subagent that is waited for, the host sees only the calls unless it asks.
    pub fn show_block(&self, uuid: &str, message: Value) {
        let tool =
            Some(&message["content"][0]).filter(|block| block["type"] == "tool_use").map(|block| block["name"].clone());
        let input_tokens = message["usage"]["input_tokens"].as_u64();
        if tool.is_some()
            || self.door.launch.subagent_text
            || self.agent.as_ref().is_none_or(|agent| agent.task.in_background)
        {
            let first = self.turn.lock().unnamed_prompt.take();
            let answers = first.map(|prompt| json!({"user_message_uuid": prompt})).unwrap_or_default();
            self.show(
                json!({"type": "assistant", "uuid": uuid, "message": message, "timestamp": timestamp()}).with(answers),
            );
        }
        if let (Some(tool), Some(agent)) = (tool, &self.agent) {
            let mut turn = self.turn.lock();
            turn.tool_uses += 1;
            turn.last_usage.input_tokens = turn.last_usage.input_tokens.max(input_tokens.unwrap_or_default());
            drop(turn);
            let progress = json!({
                "task_id": agent.id,
                "tool_use_id": agent.task.call_id,
                "description": format!("Running {}", tool.text()),
                "subagent_type": agent.name,
                "usage": self.task_usage(),
                "last_tool_name": tool,
            });
            self.door.wire.system("task_progress", progress);
        }
    }

    pub fn task_usage(&self) -> Value {
        let turn = self.turn.lock();
        let usage = &turn.last_usage;
        let tokens = usage.input_tokens + usage.output_tokens + usage.cache_read_tokens + usage.cache_write_tokens;
        json!({"total_tokens": tokens, "tool_uses": turn.tool_uses, "duration_ms": turn.began.map_or(0, |began| began.elapsed().as_millis())})
    }

    /// Records a reminder, which the SDKs' readers do not count as a message, and gives it as a block.
    pub fn attach(&self, text: &str, about: &str) -> Block {
        let attachment =
            json!({"type": "hook_additional_context", "content": [text], "hookName": about, "hookEvent": about});
        self.transcript.link(json!({"type": "attachment", "attachment": attachment}));
        text_block(reminder(text))
    }

    /// Records text that the runtime tells the model, and gives it as a block.
    pub fn add_note(&self, text: &str, show: bool) -> Block {
        let message = json!({"role": "user", "content": [{"type": "text", "text": text}]});
        let uuid = self.transcript.link(json!({"type": "user", "isMeta": true, "message": message}));
        if show {
            self.turn.lock().user_messages += 1;
            self.show(json!({"type": "user", "uuid": uuid, "message": message, "isSynthetic": true}));
        }
        text_block(text)
    }

    fn denied(&self, ToolDenied { call_id, tool, input, reason, .. }: ToolDenied) {
        if self.turn.lock().halt == Some(Halt::Budget) {
            return;
        }
        let by_host = self.with_call(&call_id, |call| call.decided_by_host);
        let message = if by_host || reason.starts_with("Permission") {
            reason
        } else {
            format!("Permission to use {tool} has been denied: {reason}.")
        };
        if !by_host {
            let agent = self.agent.as_ref().map(|agent| json!({"agent_id": agent.id}));
            let about = json!({"tool_name": tool, "tool_use_id": call_id, "message": message});
            self.door.wire.system("permission_denied", about.with(agent.unwrap_or_default()));
        }
        self.with_call(&call_id, |call| call.denial = Some(message));
        self.count_denial(&tool, &call_id, &self.shown_input(&tool, &input));
    }

    fn count_denial(&self, tool: &str, call_id: &str, input: &Value) {
        let tool = if tool == "Agent" { "Task" } else { tool };
        self.root().turn.lock().denials.push(json!({"tool_name": tool, "tool_use_id": call_id, "tool_input": input}));
    }

    fn tool_result(&self, result: &ToolResult) {
        let Call { input, awaits_approval, denial, started, .. } =
            self.turn.lock().calls.remove(&result.call_id).unwrap_or_default();
        if awaits_approval {
            self.count_denial(&result.name, &result.call_id, &input);
        }
        let is_invalid = denial.is_none() && !started && !awaits_approval && result.name != snaffle_agent::OUTPUT_TOOL;
        let text = denial.unwrap_or_else(|| text_of(&result.content));
        let text = if is_invalid { as_claude_says(text, &result.name) } else { text };
        let as_blocks = result.name == "Agent"
            || (result.name.starts_with("mcp__") && !result.value.as_ref().is_some_and(Value::is_object));
        let content = match &result.content[..] {
            _ if is_invalid => format!("<tool_use_error>{text}</tool_use_error>").into(),
            _ if result.is_error => text.as_str().into(),
            [Block::Text(_)] if !as_blocks => text.as_str().into(),
            blocks => blocks.iter().map(shown).collect::<Value>(),
        };
        let mut block = json!({"type": "tool_result", "tool_use_id": result.call_id, "content": content});
        if result.is_error || result.name == "Bash" {
            block["is_error"] = result.is_error.into();
        }
        let value = match &result.value {
            _ if result.is_error => format!("Error: {}", text.strip_prefix("Error: ").unwrap_or(&text)).into(),
            Some(value) if result.name != snaffle_agent::OUTPUT_TOOL => value.clone(),
            _ => content.clone(),
        };
        let message = json!({"role": "user", "content": [block]});
        let uuid = self.transcript.link(
            json!({"type": "user", "sourceToolUseID": result.call_id, "message": message, "toolUseResult": value}),
        );
        let mut turn = self.turn.lock();
        // These results only close calls that the host was told would not run.
        if !started && matches!(turn.halt, Some(Halt::Budget | Halt::Deferred(_))) {
            return;
        }
        turn.user_messages += 1;
        turn.batch.push(match self.door.hooks.has("PostToolBatch") {
            true => json!({"tool_name": result.name, "tool_input": input, "tool_use_id": result.call_id, "tool_response": content}),
            false => Value::Null,
        });
        let typed = self.agent.is_none().then(|| json!({"tool_use_result": value}));
        self.show(
            json!({"type": "user", "uuid": uuid, "message": message, "timestamp": timestamp()})
                .with(typed.unwrap_or_default()),
        );
    }

    fn retrying(&self, Retrying { attempt, delay, error, fallback_model, .. }: Retrying) {
        let door = self.door;
        if let Some(fallback) =
            fallback_model.and(door.launch.fallback_model.as_ref()).map(|name| door.models.resolve(name))
        {
            let trigger =
                if error.kind == Some(ProviderErrorKind::NotFound) { "model_not_found" } else { "overloaded" };
            let content = format!("Switched to {fallback}: {}", error.message);
            let about = json!({"trigger": trigger, "original_model": self.model_id(), "fallback_model": fallback, "content": content});
            return door.wire.system("model_fallback", about);
        }
        let retry = json!({
            "attempt": attempt,
            "max_retries": door.max_retries(),
            "retry_delay_ms": (delay * 1000.0) as u64,
            "error_status": error.status,
            "error": error_name(&error),
        });
        door.wire.system("api_retry", retry);
    }

    pub(super) fn compacted(&self, Compacted { trigger, summary, tokens_before, .. }: Compacted) {
        let (trigger, anchor) = (trigger_name(trigger), uuid());
        let kept = json!({"anchorUuid": anchor, "uuids": self.transcript.unanswered()});
        let boundary = self.transcript.link(json!({
            "type": "system",
            "subtype": "compact_boundary",
            "content": "Conversation compacted",
            "parentUuid": null,
            "logicalParentUuid": self.transcript.last(),
            "compactMetadata": {"trigger": trigger, "preTokens": tokens_before, "preservedMessages": kept},
        }));
        let content =
            format!("This session is being continued from a summary of the conversation so far.\n\n{summary}");
        let message = json!({"role": "user", "content": content});
        self.transcript.link(json!({"type": "user", "uuid": anchor, "isCompactSummary": true, "message": message}));
        self.turn.lock().summary.get_or_insert(summary);
        self.forget_surroundings();
        if self.agent.is_none() {
            let (wire, metadata) = (self.door.wire, json!({"trigger": trigger, "pre_tokens": tokens_before}));
            wire.system("status", json!({"status": null, "compact_result": "success"}));
            if trigger == "manual" {
                self.announce();
            }
            wire.system("compact_boundary", json!({"uuid": boundary, "compact_metadata": metadata}));
            self.show(
                json!({"type": "user", "uuid": anchor, "message": message, "isSynthetic": true, "isReplay": false}),
            );
        }
    }
}

/// Programs tell the two kinds of invalid call apart by these words.
fn as_claude_says(text: String, tool: &str) -> String {
    match text.strip_prefix("Invalid arguments") {
        Some(rest) => format!("InputValidationError{rest}"),
        None if text.starts_with("There is no tool named") => format!("Error: No such tool available: {tool}"),
        None => text,
    }
}
