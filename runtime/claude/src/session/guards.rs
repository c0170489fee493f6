//! The loop's questions, answered by Claude's hooks and the host's callback.

use async_trait::async_trait;
use serde_json::json;
use snaffle_agent::Guards;
use snaffle_core::{
    Allow, Ask, CompactionHook, CompactionTrigger, Decision, Error, ErrorCode, HookAnswer, HookEvent, Message, Park,
    PermissionDefault, PermissionRequest, Result, Role, StopHook, ToolCallHook,
};

use super::lane::{Halt, Lane};
use crate::{
    host::{approval::deny, hooks::Verdict},
    json::Loose,
    model::blocks::message,
};

#[async_trait]
impl Guards for Lane {
    async fn permission(&self, _: &str, request: PermissionRequest) -> Result<Option<Decision>> {
        self.catch_up();
        Ok(match request.default {
            PermissionDefault::Allow => None,
            PermissionDefault::Deny => Some(self.approve(request).await),
        })
    }

    async fn hook(&self, _: &str, event: HookEvent) -> Result<HookAnswer> {
        self.catch_up();
        if self.turn.lock().halt == Some(Halt::Budget) {
            return Ok(HookAnswer { end_run: Some(true), ..HookAnswer::default() });
        }
        Ok(match event {
            HookEvent::ToolCall(call) => self.before_tool(call).await,
            HookEvent::Stop(stop) => self.before_stop(stop).await,
            HookEvent::Compaction(compaction) => self.before_compaction(compaction).await,
            _ => HookAnswer::default(),
        })
    }

    async fn interject(&self) -> Result<Vec<Message>> {
        self.catch_up();
        let batch = std::mem::take(&mut self.turn.lock().batch);
        if !batch.is_empty() {
            let verdict = self.fire("PostToolBatch", "", None, json!({"tool_calls": batch})).await;
            self.heed("PostToolBatch", &verdict);
        }
        self.after_compaction("auto").await;
        self.check_limits()?;
        let notes = std::mem::take(&mut self.turn.lock().notes);
        let mut content: Vec<_> = notes
            .iter()
            .map(|(text, shown)| if *shown { self.add_note(text, true) } else { self.attach(text, "Context") })
            .collect();
        if !batch.is_empty() {
            content.extend(self.news());
            while let Some(prompt) = self.agent.is_none().then(|| self.door.inbox.pop_joining()).flatten() {
                content.extend(self.join(prompt).await);
            }
        }
        Ok((!content.is_empty()).then(|| message(Role::User, content)).into_iter().collect())
    }
}

impl Lane {
    /// Keeps what hooks want the model to know, and their wish to end the turn.
    pub fn heed(&self, event: &str, verdict: &Verdict) {
        let mut turn = self.turn.lock();
        let said = verdict.context.iter().chain(verdict.blocked.iter().filter(|_| event != "PreToolUse"));
        turn.notes.extend(said.map(|text| (format!("A {event} hook says: {text}"), false)));
        if verdict.stop.is_some() {
            turn.halt.get_or_insert(Halt::Hook("hook_stopped"));
        }
    }

    fn check_limits(&self) -> Result<()> {
        let door = self.door;
        let mut turn = self.turn.lock();
        if door.launch.max_budget_usd.is_some_and(|budget| door.ledger.lock().spent() >= budget) {
            turn.halt = Some(Halt::Budget);
        }
        if turn.halt.is_some() {
            return Err(Error::cancelled());
        }
        let own = self.kind().and_then(|kind| kind.max_turns);
        if let Some(limit) =
            door.launch.max_turns.filter(|_| self.agent.is_none()).or(own).filter(|limit| turn.requests >= *limit)
        {
            return Err(Error::new(ErrorCode::MaxTurnsExceeded, format!("Reached maximum number of turns ({limit})")));
        }
        turn.requests += 1;
        Ok(())
    }

    async fn before_tool(&self, ToolCallHook { call_id, tool, input, .. }: ToolCallHook) -> HookAnswer {
        let input = self.shown_input(&tool, &input);
        let fields = json!({"tool_name": tool, "tool_input": input, "tool_use_id": call_id});
        let verdict = self.fire("PreToolUse", &tool, Some(&call_id), fields).await;
        self.heed("PreToolUse", &verdict);
        let refuse = |why: &str| {
            self.with_call(&call_id, |call| call.decided_by_host = true);
            Some(deny(format!("PreToolUse:{tool} hook error: {why}")))
        };
        let decision = match (verdict.blocked, verdict.stop, verdict.permission) {
            (_, _, Some(("deny", why))) => refuse(why.as_deref().unwrap_or("Blocked by hook")),
            (Some(why), ..) => refuse(&why),
            (_, Some(why), _) => refuse(format!("it stopped the turn. {why}").trim_end()),
            (.., Some(("defer", _))) if self.agent.is_some() => refuse("a subagent's call cannot be deferred"),
            (.., Some(("defer", _))) => {
                self.turn.lock().halt = Some(Halt::Deferred(json!({"id": call_id, "name": tool, "input": input})));
                Some(Park {}.into())
            }
            (.., Some(("ask", reason))) => {
                self.with_call(&call_id, |call| call.ask_reason.clone_from(&reason));
                Some(Ask { reason }.into())
            }
            (.., Some(_)) => Some(Allow::default().into()),
            (.., None) => None,
        };
        HookAnswer { decision, input: verdict.input, ..HookAnswer::default() }
    }

    async fn before_stop(&self, StopHook { text, continued, .. }: StopHook) -> HookAnswer {
        let mut fields = json!({"stop_hook_active": continued, "last_assistant_message": text, "background_tasks": self.door.tasks.in_background()});
        let (event, subject) = self.agent.as_ref().map_or(("Stop", ""), |agent| ("SubagentStop", &agent.name));
        if self.agent.is_some() {
            fields = fields.with(json!({"agent_transcript_path": self.transcript.path.to_string_lossy()}));
        }
        let verdict = self.fire(event, subject, None, fields).await;
        if verdict.stop.is_some() {
            self.turn.lock().halt = Some(Halt::Hook("stop_hook_prevented"));
            return HookAnswer::default();
        }
        let feedback = verdict.blocked.into_iter().chain(verdict.context).reduce(|all, more| all + "\n" + &more);
        HookAnswer {
            decision: feedback.map(|why| deny(format!("{event} hook feedback:\n{why}"))),
            ..HookAnswer::default()
        }
    }

    async fn before_compaction(&self, CompactionHook { trigger, instructions, .. }: CompactionHook) -> HookAnswer {
        let trigger = trigger_name(trigger);
        if self.agent.is_none() {
            self.door.wire.system("status", json!({"status": "compacting"}));
        }
        let verdict = self
            .fire("PreCompact", trigger, None, json!({"trigger": trigger, "custom_instructions": instructions}))
            .await;
        HookAnswer { decision: verdict.blocked.map(deny), ..HookAnswer::default() }
    }

    /// Tells hooks of a summary that has been made, if one has.
    pub async fn after_compaction(&self, trigger: &str) {
        let Some(summary) = self.turn.lock().summary.take() else { return };
        self.start_hooks("compact").await;
        self.fire("PostCompact", trigger, None, json!({"trigger": trigger, "compact_summary": summary})).await;
    }

    pub async fn start_hooks(&self, source: &str) {
        let verdict =
            self.fire("SessionStart", source, None, json!({"source": source, "model": self.model_id()})).await;
        self.told.lock().waiting.extend(verdict.context);
    }
}

pub(super) fn trigger_name(trigger: CompactionTrigger) -> &'static str {
    if trigger == CompactionTrigger::Manual { "manual" } else { "auto" }
}
