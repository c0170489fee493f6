//! The models, tools and policy of a conversation's runs.

use std::{path::Path, sync::Arc};

use async_trait::async_trait;
use snaffle_agent::{Assembler, Blueprint, Config, SystemPrompt};
use snaffle_core::{
    Access, CompactionOptions, Effort, Hook, HookName, Model, Options, Policy, Result, Ruling, Tier, Verdict,
};
use snaffle_policy::Rules;

use super::lane::Lane;
use crate::{
    door::Door,
    host::{approval::DIALOGS, permissions::Mode},
    model::relay::Relay,
};

pub(super) struct Wiring(pub Arc<Lane>);

#[async_trait]
impl Assembler for Wiring {
    async fn assemble(&self, _: Blueprint<'_>) -> Result<Config> {
        let (lane, door) = (&self.0, self.0.door);
        let relay = |name: String, quiet| -> Result<Arc<dyn Model>> {
            Ok(Arc::new(Relay { lane: lane.clone(), routed: door.models.get(&name)?, name, quiet }))
        };
        let model = relay(lane.model_id(), false)?;
        let fallback = door.launch.fallback_model.as_ref().map(|name| relay(door.models.resolve(name), false));
        let (tools, system) = (lane.tools()?, lane.system_prompt.clone());
        let fingerprint = tools.iter().map(|tool| &*tool.spec().name).collect::<Vec<_>>().join(" ");
        Ok(Config {
            options: lane.options(model.info().id.contains("claude")),
            fallback_model: fallback.transpose()?,
            summary_model: relay(lane.model_id(), true)?,
            system: SystemPrompt { fingerprint, render: Box::new(move || system.clone()) },
            task: None,
            policy: lane.clone(),
            guards: lane.clone(),
            snapshots: None,
            notices: Vec::new(),
            watchers: vec![lane.feed.clone()],
            model,
            tools,
        })
    }
}

impl Door {
    pub fn max_retries(&self) -> u64 {
        self.place.number("CLAUDE_CODE_MAX_RETRIES").unwrap_or(10)
    }

    pub fn compacts_by_itself(&self) -> bool {
        !self.place.is_on("DISABLE_AUTO_COMPACT")
            && !self.place.is_on("DISABLE_COMPACT")
            && self.settings.get("/autoCompactEnabled") != false
    }
}

impl Lane {
    fn options(&self, is_claude: bool) -> Options {
        let (door, choice) = (self.door, self.door.models.choice.lock().clone());
        let max_tokens = door.place.number("CLAUDE_CODE_MAX_OUTPUT_TOKENS").filter(|tokens| *tokens > 0);
        let effort = self.agent.as_ref().and_then(|agent| agent.kind.effort).or(choice.effort);
        // Claude models think unless they are told not to. Others keep their provider's default.
        let (reasoning, reasoning_budget) = match choice.thinking_budget {
            Some(0) => (Some(Effort::None), None),
            budget if is_claude => (effort.or(Some(Effort::Medium)), budget.or(Some(u64::from(u32::MAX)))),
            budget => (effort, budget),
        };
        let hook = |event| Hook { callback: String::new(), event };
        Options {
            // A turn can span several runs, so `interject` counts its requests.
            max_turns: Some(u64::MAX),
            max_retries: Some(door.max_retries()),
            timeout: door.place.number("API_TIMEOUT_MS").map(|ms| ms as f64 / 1000.0),
            // A person may take any time to approve, and each hook has its own limit.
            guard_timeout: Some(f64::MAX),
            on_permission: Some(String::new()),
            hooks: Some([HookName::ToolCall, HookName::Stop, HookName::Compaction].map(hook).into()),
            output_schema: door.launch.output_schema.clone().filter(|_| self.agent.is_none()),
            compaction: Some(CompactionOptions {
                auto: Some(door.compacts_by_itself()),
                threshold: door
                    .place
                    .number("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE")
                    .map(|percent| percent.clamp(1, 100) as f64 / 100.0),
                keep_tokens: Some(0),
                ..CompactionOptions::default()
            }),
            max_tokens,
            reasoning,
            reasoning_budget,
            ..Options::default()
        }
    }

    fn skill_needs_approval(&self, name: &str) -> bool {
        let grants = self.door.library.commands.get(name).is_some_and(|skill| !skill.allowed_tools.is_empty());
        grants && !self.door.permissions.allows_skill(name)
    }

    /// The policy of this moment, with the deny rules of every definition down to this conversation's.
    pub fn rules(&self) -> Arc<Rules> {
        let denied: Vec<_> = self.lineage().filter_map(Lane::kind).flat_map(|kind| kind.disallowed.clone()).collect();
        self.door.permissions.policy(self.mode(), &denied)
    }
}

impl Policy for Lane {
    fn judge(&self, tool: &str, tier: Tier, access: &Access) -> Verdict {
        let mut verdict = self.rules().judge(tool, tier, access);
        let is_plan = |path: &Path| self.mode() == Mode::Plan && self.is_plan_file(path);
        match access {
            _ if verdict.ruling == Ruling::Refused => {}
            _ if DIALOGS.contains(&tool) => {
                (verdict.ruling, verdict.reason) = (Ruling::Ask, "it needs the user's answer".into())
            }
            Access::Write(path) if verdict.ruling == Ruling::Denied && is_plan(path) => verdict.ruling = Ruling::Plain,
            _ if self.mode() == Mode::Bypass => {}
            Access::Write(path) if configures_a_tool(path, &self.door.place.cwd) => {
                (verdict.ruling, verdict.reason) =
                    (Ruling::Ask, format!("{} configures an agent or an editor", path.display()));
            }
            Access::Session(Some(name))
                if tool == "Skill" && verdict.ruling == Ruling::Plain && self.skill_needs_approval(name) =>
            {
                (verdict.ruling, verdict.reason) = (Ruling::Denied, format!("the skill {name} would allow tools"));
            }
            _ => {}
        }
        verdict
    }

    fn can_ever_run(&self, tool: &str, tier: Tier) -> bool {
        self.rules().can_ever_run(tool, tier)
    }
}

/// Whether a file is in one of the folders that Claude Code always asks about. The workspace itself may lie in one.
fn configures_a_tool(path: &Path, cwd: &Path) -> bool {
    let mut parts = path.strip_prefix(cwd).unwrap_or(path).iter();
    parts.any(|part| [".claude", ".vscode", ".idea"].iter().any(|name| part.eq_ignore_ascii_case(name)))
}
