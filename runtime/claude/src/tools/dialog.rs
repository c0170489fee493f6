//! Questions to the user, and plan mode. The user's answer arrives as the approval of the call.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use snaffle_core::{ToolError, ToolReply, ToolSpec, resolve_path};

use super::{simple::Action, spec};
use crate::{config::read_text, host::permissions::Mode, json::Loose, session::lane::Lane};

pub(super) fn tool(name: &str) -> Option<(ToolSpec, Action)> {
    Some(match name {
        "AskUserQuestion" => {
            let text = json!({"type": "string"});
            let option =
                json!({"type": "object", "properties": {"label": text, "description": text}, "required": ["label"]});
            let question = json!({
                "type": "object",
                "properties": {
                    "question": text,
                    "header": {"type": "string", "description": "A label of up to 12 characters"},
                    "options": {"type": "array", "items": option, "description": "Two to four"},
                    "multiSelect": {"type": "boolean"},
                },
                "required": ["question", "header", "options"],
            });
            let properties = json!({"questions": {"type": "array", "items": question}});
            (spec(name, "Ask the user up to four multiple-choice questions.", properties, &["questions"]), ask)
        }
        "EnterPlanMode" => {
            (spec(name, "Plan a large change, and have the plan approved before you make it.", json!({}), &[]), enter)
        }
        "ExitPlanMode" => {
            (spec(name, "Ask the user to approve the plan that you wrote to the plan file.", json!({}), &[]), exit)
        }
        _ => return None,
    })
}

fn ask(_: &Lane, input: &Value) -> Result<ToolReply, ToolError> {
    let answers: Vec<_> =
        input["answers"].fields().map(|(question, answer)| format!("{question:?}={answer}")).collect();
    let text = if answers.is_empty() {
        "The user did not answer the questions.".into()
    } else {
        format!("The user answered: {}", answers.join(", "))
    };
    Ok(ToolReply::text(text)
        .with_value(json!({"questions": input["questions"], "answers": json!({}).with(input["answers"].clone())})))
}

fn enter(lane: &Lane, _: &Value) -> Result<ToolReply, ToolError> {
    lane.door.set_mode(Mode::Plan)?;
    Ok(ToolReply::text("Entered plan mode.").with_value(json!({"message": "Entered plan mode."})))
}

fn exit(lane: &Lane, input: &Value) -> Result<ToolReply, ToolError> {
    // The approval may have chosen another mode already.
    if lane.mode() == Mode::Plan {
        lane.door.set_mode(Mode::Default)?;
    }
    let plan = input["plan"].given().or(lane.written_plan()["plan"].given());
    let text =
        format!("The user has approved the plan. You can now proceed.\n\n{}", plan.as_deref().unwrap_or_default());
    Ok(ToolReply::text(text.trim_end())
        .with_value(json!({"plan": plan, "isAgent": false, "filePath": lane.plan_file().to_string_lossy()})))
}

impl Lane {
    fn plan_file(&self) -> PathBuf {
        self.door.place.config_dir.join(format!("plans/{}.md", self.door.wire.session_id.lock()))
    }

    pub fn is_plan_file(&self, path: &Path) -> bool {
        resolve_path(Path::new("/"), &self.plan_file()).is_ok_and(|file| file == path)
    }

    /// The fields that the host sees in ExitPlanMode's input, if a plan has been written.
    pub fn written_plan(&self) -> Value {
        let file = self.plan_file();
        read_text(&file)
            .ok()
            .flatten()
            .map(|plan| json!({"plan": plan, "planFilePath": file.to_string_lossy()}))
            .unwrap_or_default()
    }

    pub fn plan_instructions(&self) -> String {
        let how = self.door.launch.plan_instructions.as_deref().unwrap_or("Investigate, and work out a plan.");
        let end = match self.tool_names().iter().any(|name| name == "ExitPlanMode") {
            true => format!(
                "Write the plan to {}, the one file that you may change. Then call ExitPlanMode.",
                self.plan_file().display()
            ),
            false => "Reply with the plan.".into(),
        };
        format!("Plan mode is active: do not edit files or run commands that change anything. {how} {end}")
    }
}
