//! Which tools a run has.

use std::{collections::HashSet, sync::Arc};

use snaffle_agent::{OutputTool, TASK_TOOL, task_spec};
use snaffle_core::{
    AgentDefinition, Error, HookName, Notice, Options, Policy, Result, Tool, ToolSpec, did_you_mean, seconds,
};
use snaffle_mcp::McpHandle;
use snaffle_tools::Settings;

use super::external::{Bounded, ClientTool};
use crate::Host;

/// How deep subagents can nest. At this depth `task` is not offered.
const MAX_DEPTH: usize = 3;
const SKILL_TOOL: &str = "skill";

pub(super) struct Toolset {
    pub builtins: Vec<&'static str>,
    /// The client's tools, MCP tools, and the one for structured output.
    pub others: Vec<Arc<dyn Tool>>,
    pub task: Option<ToolSpec>,
}

impl Toolset {
    pub fn choose(host: &Arc<dyn Host>, options: &Options, servers: &[McpHandle], has_skills: bool) -> Result<Self> {
        let limit = seconds(options.tool_timeout.unwrap_or(600.0));
        let mut others: Vec<Arc<dyn Tool>> = Vec::new();
        for tool in options.host_tools.iter().flatten() {
            others.push(Arc::new(Bounded { tool: Arc::new(ClientTool::new(host, tool)?), limit }));
        }
        others.extend(servers.iter().flat_map(McpHandle::tools).map(|tool| Arc::new(Bounded { tool, limit }) as _));
        if let Some(schema) = &options.output_schema {
            others.push(Arc::new(OutputTool::new(schema)?));
        }

        let all = || snaffle_tools::NAMES.iter().copied().chain([TASK_TOOL]);
        let is_other = |name: &str| name.starts_with("mcp__") || others.iter().any(|tool| tool.spec().name == name);
        let named = options.agents.iter().flatten().flat_map(|(_, agent)| agent.tools.iter().flatten());
        if let Some(name) = options
            .tools
            .iter()
            .flatten()
            .chain(named)
            .find(|name| !all().any(|known| known == *name) && !is_other(name))
        {
            let (nearest, known) = (did_you_mean(name, all()), all().collect::<Vec<_>>().join(", "));
            return Err(Error::config(format!(
                "there is no tool named {name:?}.{nearest} The built-in tools are {known}"
            )));
        }
        let wanted = |name: &str| options.tools.as_ref().is_none_or(|tools| tools.iter().any(|tool| tool == name));
        // Skills and subagent definitions are of no use without their tools.
        let offered = |name: &&str| if *name == SKILL_TOOL { has_skills } else { wanted(name) };
        let has_agents = options.agents.as_ref().is_some_and(|agents| !agents.is_empty());
        let toolset = Self {
            builtins: snaffle_tools::NAMES.iter().copied().filter(offered).collect(),
            task: (wanted(TASK_TOOL) || has_agents).then(|| task_spec(options.agents.as_ref())),
            others,
        };
        let mut seen = HashSet::new();
        if let Some(name) = toolset.names().find(|name| !seen.insert(*name)) {
            return Err(Error::config(format!(
                "two tools are named {name:?}. Rename one, or leave the built-in one out of `tools`"
            )));
        }
        Ok(toolset)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let specs = self.others.iter().map(|tool| tool.spec()).chain(&self.task);
        self.builtins.iter().copied().chain(specs.map(|spec| spec.name.as_str()))
    }

    /// Keeps what every definition down to a subagent allows.
    pub fn narrow(&mut self, subagents: &[AgentDefinition]) {
        let covers = |given: &String, name: &str| {
            let server = given.trim_end_matches("__*");
            given == name
                || (server.starts_with("mcp__") && name.strip_prefix(server).is_some_and(|rest| rest.starts_with("__")))
        };
        let lists = || subagents.iter().filter_map(|definition| definition.tools.as_ref());
        let allowed = |name: &str| lists().all(|list| list.iter().any(|given| covers(given, name)));
        self.builtins.retain(|name| allowed(name));
        self.others.retain(|tool| allowed(&tool.spec().name));
        self.task.take_if(|_| !allowed(TASK_TOOL) || subagents.len() >= MAX_DEPTH);
    }

    /// Whether any tool works on files. An agent with none has no workspace and no coding prompt.
    pub fn has_workspace(&self) -> bool {
        self.builtins.iter().any(|name| !["fetch", "todo", SKILL_TOOL].contains(name))
    }

    pub fn build(&self, settings: &Arc<Settings>) -> Vec<Arc<dyn Tool>> {
        let builtins = self.builtins.iter().filter_map(|name| snaffle_tools::builtin(name, settings));
        builtins.chain(self.others.iter().cloned()).collect()
    }

    /// A notice for the program's tools whose every call will be denied.
    pub fn never_approved(&self, options: &Options, policy: &dyn Policy) -> Option<Notice> {
        let guarded = options.on_permission.is_some()
            || options.hooks.iter().flatten().any(|hook| hook.event == HookName::ToolCall);
        let stuck = self.others.iter().filter(|tool| !guarded && !policy.can_ever_run(&tool.spec().name, tool.tier()));
        let names: Vec<_> = stuck.map(|tool| tool.spec().name.as_str()).collect();
        // One rule covers all of a server's tools.
        let mut rules: Vec<_> = names
            .iter()
            .map(|name| {
                name.match_indices("__")
                    .nth(1)
                    .filter(|_| name.starts_with("mcp__"))
                    .map_or(*name, |(at, _)| &name[..at])
            })
            .collect();
        rules.dedup();
        let message = format!(
            "Every call to {} will be denied, because nothing can approve it. Pass on_permission, or allow={rules:?}.",
            names.join(", "),
        );
        (!names.is_empty()).then(|| Notice { code: "tool_never_approved".into(), message, ..Notice::default() })
    }
}
