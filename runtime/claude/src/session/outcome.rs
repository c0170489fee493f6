//! The `result` message with which a turn ends.

use serde_json::{Value, json};
use snaffle_core::{Error, ErrorCode, ErrorInfo, ProviderErrorKind, Result, RunResult, StopReason, Usage};

use super::lane::{Halt, Lane};
use crate::{
    json::{Loose, uuid},
    model::ledger::usage_json,
};

/// The result for a session that cannot start.
pub(crate) fn refusal(error: &Error) -> Value {
    blank().with(failure("error_during_execution", &error.message))
}

fn blank() -> Value {
    json!({
        "type": "result",
        "subtype": "success",
        "is_error": false,
        "duration_ms": 0,
        "duration_api_ms": 0,
        "num_turns": 0,
        "stop_reason": null,
        "total_cost_usd": 0,
        "usage": usage_json(&Usage::default()),
        "modelUsage": {},
        "permission_denials": [],
    })
}

pub(super) fn failure(subtype: &str, why: &str) -> Value {
    json!({"subtype": subtype, "is_error": true, "errors": [why]})
}

/// The fields for a turn that asked no model.
pub(super) fn local(text: &str) -> Value {
    json!({"result": text})
}

/// Claude's class for a failed request.
pub(super) fn error_name(error: &ErrorInfo) -> &'static str {
    use ProviderErrorKind::*;
    match error.kind {
        Some(Auth) => "authentication_failed",
        None if error.code == ErrorCode::ConfigError && error.message.contains("credential") => "authentication_failed",
        Some(Quota) => "billing_error",
        Some(RateLimit) => "rate_limit",
        Some(Overloaded) => "overloaded",
        Some(ContextOverflow) => "invalid_request",
        Some(NotFound) => "model_not_found",
        Some(Server | Network | Timeout) => "server_error",
        _ => "unknown",
    }
}

impl Lane {
    /// The fields that say how a run ended. It writes the messages that such an ending comes with.
    pub(super) async fn ending(&self, run: Result<RunResult>) -> Value {
        let (stop_reason, output, error) = match run {
            Ok(run) => (run.stop_reason, run.output, run.error),
            Err(error) if error.code == ErrorCode::Cancelled => (StopReason::Interrupted, None, None),
            Err(error) => (StopReason::Error, None, Some(error.into())),
        };
        let (halt, text) = {
            let turn = self.turn.lock();
            (turn.halt.clone(), turn.text.clone())
        };
        let success = |text: &str| json!({"result": text, "api_error_status": null});
        let (reason, fields) = match (halt, stop_reason, error) {
            (Some(Halt::Budget), ..) => {
                let why = format!("Reached maximum budget (${})", self.door.launch.max_budget_usd.unwrap_or_default());
                ("budget_exhausted", failure("error_max_budget_usd", &why))
            }
            (Some(Halt::Deferred(call)), StopReason::Parked, _) => {
                let deferred = json!({"type": "hook_deferred_tool", "toolUseID": call["id"], "toolName": call["name"], "toolInput": call["input"]});
                self.transcript.link(json!({"type": "attachment", "attachment": deferred}));
                ("tool_deferred", json!({"result": "", "stop_reason": "tool_deferred", "deferred_tool_use": call}))
            }
            (Some(Halt::Hook(reason)), StopReason::Done, _) => (reason, success(&text)),
            (Some(Halt::Hook(reason)), ..) => (reason, success("")),
            (_, StopReason::Interrupted, _) => {
                (self.mark_interrupt(), failure("error_during_execution", "The turn was interrupted"))
            }
            (_, StopReason::MaxTurns, Some(error)) => ("max_turns", failure("error_max_turns", &error.message)),
            (.., Some(error)) if error.code == ErrorCode::OutputError => {
                ("structured_output_retry_exhausted", failure("error_max_structured_output_retries", &error.message))
            }
            (.., Some(error)) => {
                ("api_error", self.api_failure(error_name(&error), error.status, &error.message).await)
            }
            (_, StopReason::MaxTokens, _) => {
                let why = "the reply is longer than the output limit. Raise CLAUDE_CODE_MAX_OUTPUT_TOKENS";
                ("api_error", self.api_failure("max_output_tokens", None, why).await)
            }
            _ => match output {
                Some(output) => ("completed", success(&output.to_string()).with(json!({"structured_output": output}))),
                None => ("completed", success(&text)),
            },
        };
        let turn = self.turn.lock();
        json!({"terminal_reason": reason, "num_turns": turn.user_messages + 1, "stop_reason": turn.stop_reason})
            .with(fields)
    }

    /// Adds the user message that marks an interrupt, and gives the `terminal_reason`.
    pub fn mark_interrupt(&self) -> &'static str {
        let in_tools = !self.turn.lock().batch.is_empty();
        let text =
            if in_tools { "[Request interrupted by user for tool use]" } else { "[Request interrupted by user]" };
        let message = json!({"role": "user", "content": [{"type": "text", "text": text}]});
        let uuid = self.transcript.link(json!({"type": "user", "message": message}));
        self.show(json!({"type": "user", "uuid": uuid, "message": message}));
        self.turn.lock().user_messages += 1;
        self.told.lock().interrupt = Some(text);
        if in_tools { "aborted_tools" } else { "aborted_streaming" }
    }

    async fn api_failure(&self, name: &str, status: Option<u64>, why: &str) -> Value {
        // The runtime's message names the model and the status first.
        let why = why.split_once(&format!("(HTTP {}): ", status.unwrap_or_default())).map_or(why, |(_, rest)| rest);
        let text = format!("API Error: {}{why}", status.map(|status| format!("{status} ")).unwrap_or_default());
        let message = synthetic_reply(&text);
        let uuid = self
            .transcript
            .link(json!({"type": "assistant", "isApiErrorMessage": true, "error": name, "message": message}));
        self.show(
            json!({"type": "assistant", "uuid": uuid, "message": message, "error": name, "api_error_status": status}),
        );
        self.fire("StopFailure", name, None, json!({"error": name, "last_assistant_message": text})).await;
        json!({"is_error": true, "result": text, "api_error_status": status, "stop_reason": "stop_sequence"})
    }

    /// Writes the result, after the transcript lines that a host may read as soon as it has that.
    pub(super) fn conclude(&self, fields: Value) {
        let door = self.door;
        let last_prompt = self.told.lock().last_prompt.clone();
        if let Some(leaf) = self.transcript.last() {
            if !last_prompt.is_empty() {
                self.transcript.note(json!({"type": "last-prompt", "lastPrompt": last_prompt, "leafUuid": leaf}));
            }
            self.transcript.note(door.cost_line());
        }
        let (turn, ledger) = (self.turn.lock(), door.ledger.lock());
        let mut result = blank().with(json!({
            "duration_ms": turn.began.map_or(0, |began| began.elapsed().as_micros().div_ceil(1000)),
            "duration_api_ms": turn.api_time.as_micros().div_ceil(1000),
            "total_cost_usd": ledger.cost(),
            "usage": usage_json(&turn.usage),
            "modelUsage": ledger.model_usage(),
            "permission_denials": turn.denials,
        }));
        if let Some(first) = turn.prompts.first() {
            result = result.with(json!({"user_message_uuid": first, "user_message_uuids": turn.prompts}));
        }
        door.wire.emit(result.with(fields));
    }
}

/// An assistant message that no model wrote.
pub(super) fn synthetic_reply(text: &str) -> Value {
    json!({
        "id": uuid(),
        "type": "message",
        "role": "assistant",
        "model": "<synthetic>",
        "content": [{"type": "text", "text": text}],
        "stop_reason": "stop_sequence",
        "stop_sequence": "",
        "usage": usage_json(&Usage::default()),
    })
}
