//! The tools that a conversation has, under Claude's names.

mod agent;
pub(crate) mod bash;
pub(crate) mod checklist;
mod dialog;
mod files;
mod hooked;
mod notebook;
mod simple;
mod skill;

use std::sync::Arc;

use serde_json::Value;
use snaffle_agent::{OUTPUT_TOOL, OutputTool};
use snaffle_core::{Error, Result, Tool, ToolSpec, Workspace};
use snaffle_tools::Settings;

use self::hooked::Hooked;
use crate::session::lane::Lane;

/// In the order in which they are offered.
const BUILT_IN: [&str; 19] = [
    "Agent",
    "AskUserQuestion",
    "Bash",
    "Edit",
    "EnterPlanMode",
    "ExitPlanMode",
    "Glob",
    "Grep",
    "NotebookEdit",
    "Read",
    "Skill",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskStop",
    "TaskUpdate",
    "TodoWrite",
    "WebFetch",
    "Write",
];
/// How deep subagents can nest.
const MAX_DEPTH: usize = 3;

impl Lane {
    pub fn tool_names(&self) -> Vec<String> {
        let (door, rules) = (self.door, self.rules());
        let built_in = BUILT_IN.into_iter().filter(|name| self.has_built_in(name)).map(String::from);
        let is_approver = |name: &String| door.launch.approver.as_ref() == Some(name);
        let served =
            door.servers.tools().into_iter().map(|tool| tool.spec().name.clone()).filter(|name| !is_approver(name));
        let lists = || self.lineage().filter_map(|lane| lane.kind()?.tools.as_ref());
        let mut names: Vec<_> = built_in
            .chain(served)
            .filter(|name| !rules.removes(name) && lists().all(|list| names(list, name)))
            .collect();
        if door.launch.output_schema.is_some() && self.agent.is_none() {
            names.push(OUTPUT_TOOL.into());
        }
        // Two servers can yield one name. The first has it.
        let mut seen = std::collections::HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        names
    }

    fn has_built_in(&self, name: &str) -> bool {
        let launch = &self.door.launch;
        let is_named = |name| {
            let of_agent = self.kind().and_then(|kind| kind.tools.as_ref());
            [launch.tools.as_ref(), Some(&launch.allowed), of_agent].into_iter().flatten().any(|list| names(list, name))
        };
        let old_checklist =
            self.door.place.env.get("CLAUDE_CODE_ENABLE_TASKS").is_some_and(|value| value == "0" || value == "false");
        launch.tools.as_ref().is_none_or(|list| names(list, name))
            && match name {
                "Agent" => self.lineage().count() <= MAX_DEPTH,
                "AskUserQuestion" | "EnterPlanMode" | "ExitPlanMode" => {
                    launch.approver.is_some() && self.agent.is_none()
                }
                "Glob" | "Grep" => {
                    is_named("Glob") || is_named("Grep") || !self.has_built_in("Bash") || self.rules().removes("Bash")
                }
                "TodoWrite" => old_checklist,
                "TaskCreate" | "TaskGet" | "TaskList" | "TaskUpdate" => !old_checklist,
                _ => true,
            }
    }

    pub fn tools(self: &Arc<Self>) -> Result<Vec<Arc<dyn Tool>>> {
        let (settings, served) = (self.file_settings(), self.door.servers.tools());
        let make = |name: String| -> Result<Arc<dyn Tool>> {
            let tool: Arc<dyn Tool> = match (name.as_str(), &self.door.launch.output_schema) {
                (OUTPUT_TOOL, Some(schema)) => Arc::new(OutputTool::new(schema)?),
                ("Agent", _) => Arc::new(agent::Agent::new(self)),
                ("Skill", _) => Arc::new(skill::Skill::new(self)),
                ("Bash", _) => Arc::new(bash::Bash::new(self)?),
                ("NotebookEdit", _) => Arc::new(notebook::NotebookEdit::new(&settings)?),
                ("Read" | "Write" | "Edit" | "Glob" | "Grep" | "WebFetch" | "TodoWrite", _) => {
                    Arc::new(files::Renamed::new(&name, &settings)?)
                }
                _ => match served.iter().find(|tool| tool.spec().name == name) {
                    Some(tool) => tool.clone(),
                    None => Arc::new(simple::Simple::new(self, &name)?),
                },
            };
            Ok(Arc::new(Hooked { lane: self.clone(), tool }))
        };
        self.tool_names().into_iter().map(make).collect()
    }

    /// The tools have no boundary of their own here, because the host can approve a call past one.
    pub fn file_settings(&self) -> Arc<Settings> {
        let permissions = &self.door.permissions;
        Arc::new(Settings {
            workspace: Arc::new(Workspace { unbounded: true, ..Workspace::clone(&permissions.workspace()) }),
            env: self.door.place.env.clone(),
            hidden: Some(permissions.hidden()),
            ..Settings::default()
        })
    }
}

/// Whether a list of tools or rules names this tool, or its server.
fn names(list: &[String], tool: &str) -> bool {
    list.iter().map(|entry| entry.split('(').next().unwrap_or(entry).trim_end_matches("__*")).any(|entry| {
        let of_server =
            entry.starts_with("mcp__") && tool.strip_prefix(entry).is_some_and(|rest| rest.starts_with("__"));
        entry == tool || of_server || (entry == "Task" && tool == "Agent")
    })
}

/// One of the runtime's own tools.
fn native(name: &str, settings: &Arc<Settings>) -> Result<Arc<dyn Tool>> {
    snaffle_tools::builtin(name, settings).ok_or_else(|| no_tool(name))
}

fn no_tool(name: &str) -> Error {
    Error::config(format!("there is no built-in tool {name}"))
}

fn spec(name: &str, description: &str, properties: Value, required: &[&str]) -> ToolSpec {
    let input_schema = serde_json::json!({"type": "object", "properties": properties, "required": required});
    ToolSpec { name: name.into(), description: description.into(), input_schema }
}

/// Checks arguments against a tool's own schema.
fn check(spec: &ToolSpec, input: &Value) -> Result<(), snaffle_core::ToolError> {
    let checked = snaffle_agent::Schema::new(&spec.input_schema).and_then(|schema| schema.check(input));
    checked.map_err(|faults| snaffle_core::ToolError::tell(format!("InputValidationError: {faults}")))
}
