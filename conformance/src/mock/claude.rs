//! Claude's own rules, which hold on every route to it: what each model accepts, and thinking's binding to its prefix.

use serde_json::Value;

use super::rules::{Verdict, has, require, text};
use super::seal::{Signer, digest};

/// A Claude model's family and version, read from any provider's id for it.
pub(super) struct Model {
    family: &'static str,
    version: (u32, u32),
}

impl Model {
    pub fn of(id: &str) -> Option<Self> {
        let name = id.split_once("claude-")?.1;
        let family = ["opus", "sonnet", "haiku", "fable", "mythos"].into_iter().find(|family| name.contains(family))?;
        let mut numbers =
            name.split(['-', '.', '@']).filter(|part| part.len() < 3).filter_map(|part| part.parse().ok());
        Some(Self { family, version: (numbers.next()?, numbers.next().unwrap_or(0)) })
    }

    fn always_thinks(&self) -> bool {
        matches!(self.family, "fable" | "mythos") || (self.version >= (5, 5) && self.family != "haiku")
    }

    pub fn takes_system_messages(&self) -> bool {
        self.version >= (4, 8)
    }

    /// Checks the fields of a Messages body that depend on the model.
    pub fn check(&self, fields: &Value, forces_tool: bool, ends_with_assistant: bool) -> Verdict {
        let (thinking, effort) = (text(&fields["thinking"]["type"]), text(&fields["output_config"]["effort"]));
        let sampling = ["temperature", "top_p", "top_k"].iter().any(|field| has(fields, field));
        require!(!sampling || self.version < (4, 7), "this model does not accept sampling parameters");
        require!(
            !ends_with_assistant || self.version < (4, 6),
            "this model does not support assistant message prefill"
        );
        require!(thinking != "adaptive" || self.version >= (4, 6), "adaptive thinking is not supported on this model");
        require!(
            thinking != "enabled" || self.version < (4, 7),
            "thinking.type `enabled` is not supported on this model"
        );
        require!(thinking != "disabled" || !self.always_thinks(), "thinking cannot be disabled on this model");
        if forces_tool {
            require!(thinking != "enabled", "thinking may not be enabled when tool_choice forces tool use");
            require!(
                !self.always_thinks() || self.version == (5, 0),
                "this model does not support a forced tool_choice"
            );
        }
        if thinking == "enabled" {
            let budget = fields["thinking"]["budget_tokens"].as_u64().unwrap_or(0);
            let limit = fields["max_tokens"].as_u64().unwrap_or(u64::MAX);
            require!((1024..limit).contains(&budget), "budget_tokens must be at least 1024 and below max_tokens");
        }
        let has_effort = match effort {
            "" => true,
            "low" | "medium" | "high" => self.version >= (4, 6) || (self.family, self.version) == ("opus", (4, 5)),
            "max" => self.version >= (4, 6),
            "xhigh" => self.version >= (4, 7),
            _ => false,
        };
        require!(has_effort, "this model does not support the effort level `{effort}`");
        Ok(())
    }
}

/// Follows a request from its start, verifying each thinking block against what precedes its turn.
///
/// Only the newest real models check this. The mock holds every Claude model to it.
pub(super) struct Binding {
    signer: Signer,
    /// A digest of everything so far but thinking, and the last signature so far.
    running: (String, String),
    /// The same, as it was before the current assistant turn.
    before_turn: (String, String),
}

impl Binding {
    pub fn new(signer: Signer, system: &str, tools: &[Value]) -> Self {
        let tools: String = tools.iter().map(unmarked).collect();
        let start = (digest(&format!("{system}\0{tools}")), String::new());
        Self { signer, running: start.clone(), before_turn: start }
    }

    pub fn block(&mut self, role: &str, block: &Value) {
        self.running.0 = digest(&format!("{}{role}{}", self.running.0, unmarked(block)));
        if role != "assistant" {
            self.before_turn = self.running.clone();
        }
    }

    pub fn thinking(&mut self, thought: &str, signature: &str) -> Verdict {
        require!(self.signer.covers(signature, 0, thought), "Invalid `signature` in `thinking` block");
        let (prefix, previous) = &self.before_turn;
        // Thinking may be removed from the start of the history, but not from its middle.
        let chained = previous.is_empty() || self.signer.covers(signature, 2, previous);
        require!(
            self.signer.covers(signature, 1, prefix) && chained,
            "this `thinking` block is bound to a different conversation"
        );
        self.running.1 = signature.into();
        Ok(())
    }

    /// The signature for a thought in the reply to this request.
    pub fn sign(&self, thought: &str) -> String {
        self.signer.sign(&[thought, &self.before_turn.0, &self.before_turn.1])
    }
}

/// JSON text without cache marks, which may move freely.
fn unmarked(value: &Value) -> String {
    super::without_cache_marks(value).to_string()
}
