//! The tools that change only the session. Each is a schema and a function.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};
use snaffle_core::{Access, Result, Tier, Tool, ToolContext, ToolError, ToolReply, ToolSpec};

use super::{check, checklist, dialog, no_tool, spec};
use crate::{host::permissions::Mode, json::Loose, session::lane::Lane};

pub(super) type Action = fn(&Lane, &Value) -> Result<ToolReply, ToolError>;

pub(super) struct Simple {
    lane: Arc<Lane>,
    spec: ToolSpec,
    action: Action,
}

impl Simple {
    pub fn new(lane: &Arc<Lane>, name: &str) -> Result<Self> {
        let text = json!({"type": "string"});
        let (spec, action): (_, Action) = match name {
            "TaskStop" => {
                (spec(name, "Stop a background command or subagent.", json!({"task_id": text}), &[]), stop_task)
            }
            _ => checklist::tool(name).or_else(|| dialog::tool(name)).ok_or_else(|| no_tool(name))?,
        };
        Ok(Self { lane: lane.clone(), spec, action })
    }
}

#[async_trait]
impl Tool for Simple {
    fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    fn tier(&self) -> Tier {
        // What comes after a change of mode must be judged under the new one, so these do not run beside other calls.
        if self.spec.name.ends_with("PlanMode") { Tier::Exec } else { Tier::Read }
    }

    fn access(&self, input: &Value, _: &ToolContext) -> Result<Access, ToolError> {
        check(&self.spec, input)?;
        match self.spec.name.as_str() {
            "ExitPlanMode" if self.lane.mode() != Mode::Plan => Err(ToolError::tell("You are not in plan mode.")),
            _ => Ok(Access::Session(None)),
        }
    }

    async fn call(&self, input: &Value, _: &ToolContext) -> Result<ToolReply, ToolError> {
        (self.action)(&self.lane, input)
    }
}

fn stop_task(lane: &Lane, input: &Value) -> Result<ToolReply, ToolError> {
    let id = input["task_id"].as_str().unwrap_or(input["shell_id"].text());
    let task = lane.door.tasks.stop(id).ok_or_else(|| ToolError::tell(format!("No task found with ID: {id}")))?;
    let message = format!("Successfully stopped task: {id} ({})", task.description);
    Ok(ToolReply::text(&message)
        .with_value(json!({"message": message, "task_id": id, "task_type": task.kind, "command": task.description})))
}
