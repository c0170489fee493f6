//! How the session describes itself: the answer to `initialize`, the `init` message, and its use of the context.

use serde_json::{Value, json};
use snaffle_core::Result;

use crate::{
    EMULATED_VERSION,
    door::Door,
    json::Loose,
    model::ALIASES,
    session::{commands::BUILT_IN, lane::Lane},
};

const BYTES_PER_TOKEN: usize = 4;

impl Door {
    pub fn greeting(&self) -> Value {
        let model = |alias: &str| {
            let id = self.models.resolve(alias);
            json!({"value": alias, "resolvedModel": id, "displayName": alias, "description": id})
        };
        let models: Vec<_> = ["default"].into_iter().chain(ALIASES.map(|(alias, _)| alias)).map(model).collect();
        json!({
            "commands": self.commands(),
            "agents": self.library.agents.iter().map(|(name, kind)| kind.describe(name)).collect::<Vec<_>>(),
            "models": models,
            "output_style": "default",
            "available_output_styles": ["default"],
            "account": {"apiKeySource": self.key_source(), "tokenSource": "none", "apiProvider": self.models.api_provider()},
            "pid": std::process::id(),
            "current_permission_mode": self.permissions.mode().name(),
            "session_state": "idle",
            "hook_on_failure_supported": true,
            // The TypeScript SDK ends the query unless it hears that what it sent was taken. What is not, is refused.
            "hooks_applied": true,
            "mcp_servers_applied": true,
            "settings_applied": true,
            "plugins_applied": true,
            "disallowed_tools_applied": true,
            "additional_directories_applied": true,
            "claude_code_version": EMULATED_VERSION,
            "snaffle_version": env!("CARGO_PKG_VERSION"),
        })
    }

    fn commands(&self) -> Vec<Value> {
        let describe = |name: &str, description: &str, hint: &str| json!({"name": name, "description": description, "argumentHint": hint});
        let mut all: Vec<_> = BUILT_IN.iter().map(|(name, description)| describe(name, description, "")).collect();
        all.extend(
            self.library
                .commands
                .iter()
                .map(|(name, command)| describe(name, &command.description, &command.argument_hint)),
        );
        let prompts = self.servers.handles().into_iter().flat_map(|handle| handle.prompts());
        all.extend(
            prompts.map(|prompt| describe(&prompt.command, "A prompt of an MCP server", &prompt.arguments.join(" "))),
        );
        all.retain(|_| !self.launch.no_commands);
        all
    }

    fn key_source(&self) -> &'static str {
        self.place.env.get("ANTHROPIC_API_KEY").map_or("none", |_| "ANTHROPIC_API_KEY")
    }
}

impl Lane {
    /// Writes the `init` message with which each turn begins.
    pub fn announce(&self) {
        let door = self.door;
        let tools = self.tool_names().into_iter().map(|name| if name == "Agent" { "Task".into() } else { name });
        let server =
            |status: Value| json!({"name": status["name"], "status": status["status"], "source": status["source"]});
        let init = json!({
            "cwd": door.place.cwd.to_string_lossy(),
            "tools": tools.collect::<Vec<_>>(),
            "mcp_servers": door.servers.statuses().into_iter().map(server).collect::<Vec<_>>(),
            "model": self.model_id(),
            "permissionMode": self.mode().name(),
            "slash_commands": door.commands().iter().map(|command| command["name"].text()).collect::<Vec<_>>(),
            "apiKeySource": door.key_source(),
            "betas": door.launch.betas,
            "claude_code_version": EMULATED_VERSION,
            "snaffle_version": env!("CARGO_PKG_VERSION"),
            "output_style": "default",
            "agents": door.library.agents.keys().collect::<Vec<_>>(),
            "skills": door.library.skills().map(|(name, _)| name).collect::<Vec<_>>(),
            "plugins": [],
            "capabilities": [],
            "sandbox_enabled": door.sandbox.is_some(),
        });
        door.wire.system("init", init);
    }

    /// The parts are estimates. Their sum is the provider's count once there has been a reply.
    pub async fn context_usage(self: &std::sync::Arc<Self>) -> Result<Value> {
        let door = self.door;
        door.servers.connect().await;
        let tokens = |bytes: usize| (bytes / BYTES_PER_TOKEN) as u64;
        let (mut built_in, mut mcp_tools) = (0, Vec::new());
        for tool in self.tools()? {
            let spec = tool.spec();
            let size = tokens(spec.description.len() + spec.input_schema.to_string().len());
            match spec.name.strip_prefix("mcp__").and_then(|rest| rest.split_once("__")) {
                Some((server, _)) => {
                    mcp_tools.push(json!({"name": spec.name, "serverName": server, "tokens": size, "isLoaded": true}))
                }
                None => built_in += size,
            }
        }
        let file = |path: std::path::PathBuf| {
            let kind = if path.starts_with(&door.place.config_dir) { "User" } else { "Project" };
            json!({"path": path.to_string_lossy(), "type": kind, "tokens": tokens(path.metadata().map_or(0, |file| file.len() as usize))})
        };
        let memory: Vec<_> = door.memory_files().into_iter().flat_map(|(_, files)| files).map(file).collect();
        let sum = |items: &[Value]| items.iter().filter_map(|item| item["tokens"].as_u64()).sum::<u64>();
        let mut parts = vec![
            ("System prompt", tokens(self.system_prompt.len())),
            ("System tools", built_in),
            ("MCP tools", sum(&mcp_tools)),
            ("Memory files", sum(&memory)),
        ];
        let fixed: u64 = parts.iter().map(|(_, size)| size).sum();
        let total = self.session.usage().await?.context_tokens.max(fixed);
        let window =
            door.models.get(&self.model_id()).ok().and_then(|model| model.info.context_window).unwrap_or(200_000);
        parts.extend([("Messages", total - fixed), ("Free space", window.saturating_sub(total))]);
        let category = |(name, size): &(&str, u64)| json!({"name": name, "tokens": size, "color": "inactive"});
        Ok(json!({
            "categories": parts.iter().filter(|(_, size)| *size > 0).map(category).collect::<Vec<_>>(),
            "totalTokens": total,
            "maxTokens": window,
            "rawMaxTokens": window,
            "percentage": total * 100 / window.max(1),
            "model": self.model_id(),
            "isAutoCompactEnabled": door.compacts_by_itself(),
            "memoryFiles": memory,
            "mcpTools": mcp_tools,
            "agents": [],
            "gridRows": [],
        }))
    }
}
