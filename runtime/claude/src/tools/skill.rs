//! The Skill tool. A skill's text follows the result as a message of its own.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};
use snaffle_core::{Access, Tier, Tool, ToolContext, ToolError, ToolReply, ToolSpec};

use super::spec;
use crate::{config::library::Command, json::Loose, session::lane::Lane};

pub(super) struct Skill {
    lane: Arc<Lane>,
    spec: ToolSpec,
}

impl Skill {
    pub fn new(lane: &Arc<Lane>) -> Self {
        let properties = json!({"skill": {"type": "string"}, "args": {"type": "string"}});
        Self { lane: lane.clone(), spec: spec("Skill", "Load a listed skill, by its name.", properties, &["skill"]) }
    }

    fn find<'a>(&self, input: &'a Value) -> Result<(&'a str, &Command), ToolError> {
        let name = input["skill"].text().trim().trim_start_matches('/');
        let skill = self.lane.door.library.commands.get(name).filter(|skill| skill.for_model);
        Ok((name, skill.ok_or_else(|| ToolError::tell(format!("Unknown skill: {name}")))?))
    }
}

#[async_trait]
impl Tool for Skill {
    fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    fn tier(&self) -> Tier {
        // It can allow the calls that come after it, so it does not run beside them.
        Tier::Exec
    }

    fn access(&self, input: &Value, _: &ToolContext) -> Result<Access, ToolError> {
        Ok(Access::Session(Some(self.find(input)?.0.to_owned())))
    }

    async fn call(&self, input: &Value, _: &ToolContext) -> Result<ToolReply, ToolError> {
        let (name, skill) = self.find(input)?;
        let text =
            self.lane.invoke(skill, input["args"].text()).await.map_err(|error| ToolError::tell(error.to_string()))?;
        self.lane.turn.lock().notes.push((text, true));
        Ok(ToolReply::text(format!("Launching skill: {name}"))
            .with_value(json!({"success": true, "commandName": name})))
    }
}
