//! The options that arrive in the host's `initialize` request.

use serde_json::{Value, json};
use snaffle_core::Result;

use super::{
    flags::{Launch, no_plugins, owned},
    unsupported,
};
use crate::json::Loose;

/// The TypeScript SDK's marker for where a prompt's cacheable part ends.
const BOUNDARY: &str = "__SYSTEM_PROMPT_DYNAMIC_BOUNDARY__";

impl Launch {
    pub fn initialize(&mut self, request: &Value) -> Result<()> {
        for (field, value) in request.fields().filter(|(_, value)| !value.is_null()) {
            match field.as_str() {
                "systemPrompt" => {
                    let parts = value.given().into_iter().chain(value.strings()).filter(|part| part != BOUNDARY);
                    self.system_prompt = Some(parts.collect::<Vec<_>>().join("\n\n"));
                }
                "appendSystemPrompt" => self.append_system_prompt = value.given(),
                "systemPromptSnapshot" => self.fresh_system_prompt = value == false,
                "planModeInstructions" => self.plan_instructions = value.given(),
                "jsonSchema" => self.output_schema = Some(value.clone()),
                "toolAliases" => self.tool_aliases = value.clone(),
                "disallowedTools" => self.disallowed.extend(value.strings()),
                "additionalDirectories" => self.add_dirs.extend(value.strings()),
                "settings" => self.settings.push(value.clone()),
                "mcpServers" => self.mcp_servers.extend(owned(value)),
                "sdkMcpServers" => {
                    let entry = |name: String| (name.clone(), json!({"type": "sdk", "name": name}));
                    self.mcp_servers.extend(value.strings().into_iter().map(entry));
                }
                "hooks" => self.hooks = value.clone(),
                "agents" => self.agents.extend(owned(value)),
                "skills" if value.is_array() => self.skills = Some(value.strings()),
                "title" => self.title = value.given(),
                "forwardSubagentText" => self.subagent_text = value == true,
                "plugins" if !value.items().is_empty() => return Err(no_plugins()),
                "managedSettings" => return Err(unsupported("managedSettings", "Pass them as `settings`")),
                _ => {}
            }
        }
        Ok(())
    }
}
