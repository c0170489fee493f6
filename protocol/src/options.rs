// Code generated from protocol/v1.json by `cargo xtask codegen`. DO NOT EDIT.
//! What the schema says about each option.

use crate::{OptionInfo, OptionKind, OptionScope, Options};

/// Every option, in the schema's order.
pub const OPTIONS: &[OptionInfo] = &[
    OptionInfo {
        name: "model",
        description: "A model id, which finds its provider, or `provider/id`.",
        scope: OptionScope::Call,
        stored: true,
        harmless: true,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::String,
    },
    OptionInfo {
        name: "provider",
        description: "The route. Alone, it picks that provider's recommended model; with `model`, that id is sent as written.",
        scope: OptionScope::Call,
        stored: true,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::String,
    },
    OptionInfo {
        name: "fallback_model",
        description: "The model to use for the rest of a run once the first is missing, overloaded or out of retries.",
        scope: OptionScope::Call,
        stored: true,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::String,
    },
    OptionInfo {
        name: "api_key",
        description: "The key. Default: the provider's usual variables, then the credential store. It never follows a change of provider.",
        scope: OptionScope::Call,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: true,
        kind: OptionKind::String,
    },
    OptionInfo {
        name: "base_url",
        description: "The provider's address, as in that vendor's own SDK. It never follows a change of provider.",
        scope: OptionScope::Call,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::String,
    },
    OptionInfo {
        name: "headers",
        description: "More headers for model requests. They never follow a change of provider.",
        scope: OptionScope::Call,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: true,
        kind: OptionKind::StringMap,
    },
    OptionInfo {
        name: "credentials",
        description: "The credential store's path.",
        scope: OptionScope::Session,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::String,
    },
    OptionInfo {
        name: "inherit_credentials",
        description: "Keep using the caller's credential store when `env` changes `HOME`. Default: true.",
        scope: OptionScope::Session,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Bool,
    },
    OptionInfo {
        name: "providers",
        description: "Your own routes.",
        scope: OptionScope::Session,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Json,
    },
    OptionInfo {
        name: "models",
        description: "More entries for the model catalogue.",
        scope: OptionScope::Session,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Json,
    },
    OptionInfo {
        name: "cwd",
        description: "The workspace. Default: the stored session's, else the current directory.",
        scope: OptionScope::Session,
        stored: true,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::String,
    },
    OptionInfo {
        name: "add_dirs",
        description: "More folders that count as the workspace.",
        scope: OptionScope::Call,
        stored: true,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::StringList,
    },
    OptionInfo {
        name: "caller_dir",
        description: "The client's current directory, against which relative paths are resolved.",
        scope: OptionScope::Session,
        stored: false,
        harmless: false,
        internal: true,
        native: false,
        secret: false,
        kind: OptionKind::String,
    },
    OptionInfo {
        name: "tools",
        description: "Built-in tools by name, and your own. Default: all the built-in ones.",
        scope: OptionScope::Call,
        stored: true,
        harmless: true,
        internal: false,
        native: true,
        secret: false,
        kind: OptionKind::StringList,
    },
    OptionInfo {
        name: "host_tools",
        description: "The client's tools.",
        scope: OptionScope::Call,
        stored: false,
        harmless: false,
        internal: true,
        native: false,
        secret: false,
        kind: OptionKind::Json,
    },
    OptionInfo {
        name: "permission_mode",
        description: "What runs without approval. Default: `auto`.",
        scope: OptionScope::Call,
        stored: true,
        harmless: true,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Enum(&["auto", "ask", "manual", "plan", "yolo"]),
    },
    OptionInfo {
        name: "on_permission",
        description: "Asked about every call that is not a plain read and not refused outright.",
        scope: OptionScope::Call,
        stored: false,
        harmless: false,
        internal: false,
        native: true,
        secret: false,
        kind: OptionKind::String,
    },
    OptionInfo {
        name: "allow",
        description: "Rules, such as `bash(npm test *)`, for calls that may run without approval.",
        scope: OptionScope::Call,
        stored: true,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::StringList,
    },
    OptionInfo {
        name: "ask",
        description: "Rules for calls that always need approval.",
        scope: OptionScope::Call,
        stored: true,
        harmless: true,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::StringList,
    },
    OptionInfo {
        name: "deny",
        description: "Rules for calls that never run.",
        scope: OptionScope::Call,
        stored: true,
        harmless: true,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::StringList,
    },
    OptionInfo {
        name: "sandbox",
        description: "More paths, and the network, for commands.",
        scope: OptionScope::Call,
        stored: true,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Json,
    },
    OptionInfo {
        name: "fetch_private",
        description: "Private hosts or addresses that `fetch` may reach.",
        scope: OptionScope::Call,
        stored: true,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::StringList,
    },
    OptionInfo {
        name: "system_prompt",
        description: "Replaces the built-in system prompt.",
        scope: OptionScope::Call,
        stored: true,
        harmless: true,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::String,
    },
    OptionInfo {
        name: "append_system_prompt",
        description: "Added to the end of the system prompt.",
        scope: OptionScope::Call,
        stored: true,
        harmless: true,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::String,
    },
    OptionInfo {
        name: "rules",
        description: "Read AGENTS.md and CLAUDE.md in the workspace. Default: true.",
        scope: OptionScope::Call,
        stored: true,
        harmless: true,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Bool,
    },
    OptionInfo {
        name: "max_turns",
        description: "The most model requests in a run. Default: 40.",
        scope: OptionScope::Call,
        stored: true,
        harmless: true,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Integer,
    },
    OptionInfo {
        name: "max_retries",
        description: "The most retries of one request. Default: 3.",
        scope: OptionScope::Call,
        stored: true,
        harmless: true,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Integer,
    },
    OptionInfo {
        name: "timeout",
        description: "The limit for one model request. Default: 600 s.",
        scope: OptionScope::Call,
        stored: true,
        harmless: true,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Number,
    },
    OptionInfo {
        name: "idle_timeout",
        description: "How long a model's stream may be silent. Default: 300 s.",
        scope: OptionScope::Call,
        stored: true,
        harmless: true,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Number,
    },
    OptionInfo {
        name: "guard_timeout",
        description: "How long a hook or `on_permission` may take before it counts as a denial. Default: 60 s.",
        scope: OptionScope::Call,
        stored: true,
        harmless: true,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Number,
    },
    OptionInfo {
        name: "tool_timeout",
        description: "The limit for one call to your own or an MCP tool. Default: 600 s.",
        scope: OptionScope::Call,
        stored: true,
        harmless: true,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Number,
    },
    OptionInfo {
        name: "max_tokens",
        description: "The most output tokens of one request, for subagents too. Default: the model's limit, up to 32,000.",
        scope: OptionScope::Call,
        stored: true,
        harmless: true,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Integer,
    },
    OptionInfo {
        name: "max_budget_usd",
        description: "The most that a run may cost, with its subagents. It is passed by at most the requests in flight.",
        scope: OptionScope::Call,
        stored: true,
        harmless: true,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Number,
    },
    OptionInfo {
        name: "reasoning",
        description: "How hard the model should think. Default: the provider's.",
        scope: OptionScope::Call,
        stored: true,
        harmless: true,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Enum(&["none", "minimal", "low", "medium", "high", "xhigh", "max"]),
    },
    OptionInfo {
        name: "reasoning_budget",
        description: "Thinking tokens, for models that take a budget. Default: follows from `reasoning`.",
        scope: OptionScope::Call,
        stored: true,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Integer,
    },
    OptionInfo {
        name: "output_schema",
        description: "A JSON Schema or a type. The run gives a checked `output`, or fails.",
        scope: OptionScope::Call,
        stored: true,
        harmless: false,
        internal: false,
        native: true,
        secret: false,
        kind: OptionKind::Json,
    },
    OptionInfo {
        name: "mcp_servers",
        description: "MCP servers by name. Their tools are `mcp__name__tool`.",
        scope: OptionScope::Call,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Json,
    },
    OptionInfo {
        name: "skills",
        description: "Skills by name or path. Default: none.",
        scope: OptionScope::Call,
        stored: true,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::StringList,
    },
    OptionInfo {
        name: "agents",
        description: "Subagent definitions by name.",
        scope: OptionScope::Call,
        stored: true,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Json,
    },
    OptionInfo {
        name: "hooks",
        description: "Callbacks by event name.",
        scope: OptionScope::Call,
        stored: false,
        harmless: false,
        internal: false,
        native: true,
        secret: false,
        kind: OptionKind::Json,
    },
    OptionInfo {
        name: "commands",
        description: "The client's `/commands`.",
        scope: OptionScope::Call,
        stored: false,
        harmless: false,
        internal: true,
        native: false,
        secret: false,
        kind: OptionKind::Json,
    },
    OptionInfo {
        name: "watchers",
        description: "Subscriptions that get every event of the run.",
        scope: OptionScope::Call,
        stored: false,
        harmless: false,
        internal: true,
        native: false,
        secret: false,
        kind: OptionKind::Json,
    },
    OptionInfo {
        name: "extensions",
        description: "`register(api)` functions, or their files.",
        scope: OptionScope::Session,
        stored: false,
        harmless: false,
        internal: false,
        native: true,
        secret: false,
        kind: OptionKind::Json,
    },
    OptionInfo {
        name: "compaction",
        description: "When and how history is summarised.",
        scope: OptionScope::Call,
        stored: true,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Json,
    },
    OptionInfo {
        name: "snapshots",
        description: "Record what tools change, so that `rollback` can put files back. Default: true.",
        scope: OptionScope::Call,
        stored: true,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Bool,
    },
    OptionInfo {
        name: "store",
        description: "`file`, `memory` or your own store. Default: `file`.",
        scope: OptionScope::Session,
        stored: false,
        harmless: false,
        internal: false,
        native: true,
        secret: false,
        kind: OptionKind::Enum(&["file", "memory", "host"]),
    },
    OptionInfo {
        name: "store_callback",
        description: "The client's name for its store.",
        scope: OptionScope::Session,
        stored: false,
        harmless: false,
        internal: true,
        native: false,
        secret: false,
        kind: OptionKind::String,
    },
    OptionInfo {
        name: "session_dir",
        description: "The file store's folder. Default: `snaffle/sessions` in the user's state directory.",
        scope: OptionScope::Session,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::String,
    },
    OptionInfo {
        name: "durability",
        description: "When the log is synced. Default: `checkpoints`.",
        scope: OptionScope::Call,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Enum(&["none", "checkpoints", "always"]),
    },
    OptionInfo {
        name: "allow_missing",
        description: "Continue a stored session without a guard or tool that it had. Default: false.",
        scope: OptionScope::Call,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Bool,
    },
    OptionInfo {
        name: "script",
        description: "Replies to use in place of a model, for tests.",
        scope: OptionScope::Call,
        stored: false,
        harmless: false,
        internal: false,
        native: true,
        secret: false,
        kind: OptionKind::Json,
    },
    OptionInfo {
        name: "record",
        description: "A file to which real exchanges are written, without keys.",
        scope: OptionScope::Call,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::String,
    },
    OptionInfo {
        name: "replay",
        description: "A recorded file to answer from, with no network.",
        scope: OptionScope::Call,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::String,
    },
    OptionInfo {
        name: "env",
        description: "Added to the session's environment, which every command sees.",
        scope: OptionScope::Call,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: true,
        kind: OptionKind::StringMap,
    },
    OptionInfo {
        name: "telemetry",
        description: "Send OpenTelemetry spans. Default: none are sent.",
        scope: OptionScope::Call,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Json,
    },
    OptionInfo {
        name: "traceparent",
        description: "The W3C trace context under which a run's spans go. Default: the variable `TRACEPARENT`.",
        scope: OptionScope::Call,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::String,
    },
    OptionInfo {
        name: "metadata",
        description: "Your own keys and values, stored on a new session.",
        scope: OptionScope::Session,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Json,
    },
    OptionInfo {
        name: "config",
        description: "A config file to trust, or false for no config, credentials or rules from the machine.",
        scope: OptionScope::Session,
        stored: false,
        harmless: false,
        internal: false,
        native: true,
        secret: false,
        kind: OptionKind::String,
    },
    OptionInfo {
        name: "isolated",
        description: "Set by `config=false`.",
        scope: OptionScope::Session,
        stored: false,
        harmless: false,
        internal: true,
        native: false,
        secret: false,
        kind: OptionKind::Bool,
    },
    OptionInfo {
        name: "copied_from",
        description: "When `with_options` changes the model or provider of an agent that has `api_key`, `base_url` or `headers`, those five move to a layer here, so that they stay with their provider.",
        scope: OptionScope::Session,
        stored: false,
        harmless: false,
        internal: true,
        native: false,
        secret: true,
        kind: OptionKind::Json,
    },
    OptionInfo {
        name: "cluster",
        description: "Run the sessions on workers, through the `snaffle-cluster` binary.",
        scope: OptionScope::Process,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::Json,
    },
    OptionInfo {
        name: "executable",
        description: "The binary. Default: `SNAFFLE_BIN`, the package's own copy, then `PATH`.",
        scope: OptionScope::Process,
        stored: false,
        harmless: false,
        internal: false,
        native: false,
        secret: false,
        kind: OptionKind::String,
    },
];

impl Options {
    /// Replaces each option that `higher` sets.
    pub fn overlay(&mut self, higher: &Options) {
        if higher.model.is_some() {
            self.model.clone_from(&higher.model);
        }
        if higher.provider.is_some() {
            self.provider.clone_from(&higher.provider);
        }
        if higher.fallback_model.is_some() {
            self.fallback_model.clone_from(&higher.fallback_model);
        }
        if higher.api_key.is_some() {
            self.api_key.clone_from(&higher.api_key);
        }
        if higher.base_url.is_some() {
            self.base_url.clone_from(&higher.base_url);
        }
        if higher.headers.is_some() {
            self.headers.clone_from(&higher.headers);
        }
        if higher.credentials.is_some() {
            self.credentials.clone_from(&higher.credentials);
        }
        if higher.inherit_credentials.is_some() {
            self.inherit_credentials.clone_from(&higher.inherit_credentials);
        }
        if higher.providers.is_some() {
            self.providers.clone_from(&higher.providers);
        }
        if higher.models.is_some() {
            self.models.clone_from(&higher.models);
        }
        if higher.cwd.is_some() {
            self.cwd.clone_from(&higher.cwd);
        }
        if higher.add_dirs.is_some() {
            self.add_dirs.clone_from(&higher.add_dirs);
        }
        if higher.caller_dir.is_some() {
            self.caller_dir.clone_from(&higher.caller_dir);
        }
        if higher.tools.is_some() {
            self.tools.clone_from(&higher.tools);
        }
        if higher.host_tools.is_some() {
            self.host_tools.clone_from(&higher.host_tools);
        }
        if higher.permission_mode.is_some() {
            self.permission_mode.clone_from(&higher.permission_mode);
        }
        if higher.on_permission.is_some() {
            self.on_permission.clone_from(&higher.on_permission);
        }
        if higher.allow.is_some() {
            self.allow.clone_from(&higher.allow);
        }
        if higher.ask.is_some() {
            self.ask.clone_from(&higher.ask);
        }
        if higher.deny.is_some() {
            self.deny.clone_from(&higher.deny);
        }
        if higher.sandbox.is_some() {
            self.sandbox.clone_from(&higher.sandbox);
        }
        if higher.fetch_private.is_some() {
            self.fetch_private.clone_from(&higher.fetch_private);
        }
        if higher.system_prompt.is_some() {
            self.system_prompt.clone_from(&higher.system_prompt);
        }
        if higher.append_system_prompt.is_some() {
            self.append_system_prompt.clone_from(&higher.append_system_prompt);
        }
        if higher.rules.is_some() {
            self.rules.clone_from(&higher.rules);
        }
        if higher.max_turns.is_some() {
            self.max_turns.clone_from(&higher.max_turns);
        }
        if higher.max_retries.is_some() {
            self.max_retries.clone_from(&higher.max_retries);
        }
        if higher.timeout.is_some() {
            self.timeout.clone_from(&higher.timeout);
        }
        if higher.idle_timeout.is_some() {
            self.idle_timeout.clone_from(&higher.idle_timeout);
        }
        if higher.guard_timeout.is_some() {
            self.guard_timeout.clone_from(&higher.guard_timeout);
        }
        if higher.tool_timeout.is_some() {
            self.tool_timeout.clone_from(&higher.tool_timeout);
        }
        if higher.max_tokens.is_some() {
            self.max_tokens.clone_from(&higher.max_tokens);
        }
        if higher.max_budget_usd.is_some() {
            self.max_budget_usd.clone_from(&higher.max_budget_usd);
        }
        if higher.reasoning.is_some() {
            self.reasoning.clone_from(&higher.reasoning);
        }
        if higher.reasoning_budget.is_some() {
            self.reasoning_budget.clone_from(&higher.reasoning_budget);
        }
        if higher.output_schema.is_some() {
            self.output_schema.clone_from(&higher.output_schema);
        }
        if higher.mcp_servers.is_some() {
            self.mcp_servers.clone_from(&higher.mcp_servers);
        }
        if higher.skills.is_some() {
            self.skills.clone_from(&higher.skills);
        }
        if higher.agents.is_some() {
            self.agents.clone_from(&higher.agents);
        }
        if higher.hooks.is_some() {
            self.hooks.clone_from(&higher.hooks);
        }
        if higher.commands.is_some() {
            self.commands.clone_from(&higher.commands);
        }
        if higher.watchers.is_some() {
            self.watchers.clone_from(&higher.watchers);
        }
        if higher.extensions.is_some() {
            self.extensions.clone_from(&higher.extensions);
        }
        if higher.compaction.is_some() {
            self.compaction.clone_from(&higher.compaction);
        }
        if higher.snapshots.is_some() {
            self.snapshots.clone_from(&higher.snapshots);
        }
        if higher.store.is_some() {
            self.store.clone_from(&higher.store);
        }
        if higher.store_callback.is_some() {
            self.store_callback.clone_from(&higher.store_callback);
        }
        if higher.session_dir.is_some() {
            self.session_dir.clone_from(&higher.session_dir);
        }
        if higher.durability.is_some() {
            self.durability.clone_from(&higher.durability);
        }
        if higher.allow_missing.is_some() {
            self.allow_missing.clone_from(&higher.allow_missing);
        }
        if higher.script.is_some() {
            self.script.clone_from(&higher.script);
        }
        if higher.record.is_some() {
            self.record.clone_from(&higher.record);
        }
        if higher.replay.is_some() {
            self.replay.clone_from(&higher.replay);
        }
        if higher.env.is_some() {
            self.env.clone_from(&higher.env);
        }
        if higher.telemetry.is_some() {
            self.telemetry.clone_from(&higher.telemetry);
        }
        if higher.traceparent.is_some() {
            self.traceparent.clone_from(&higher.traceparent);
        }
        if higher.metadata.is_some() {
            self.metadata.clone_from(&higher.metadata);
        }
        if higher.config.is_some() {
            self.config.clone_from(&higher.config);
        }
        if higher.isolated.is_some() {
            self.isolated.clone_from(&higher.isolated);
        }
        if higher.copied_from.is_some() {
            self.copied_from.clone_from(&higher.copied_from);
        }
        if higher.cluster.is_some() {
            self.cluster.clone_from(&higher.cluster);
        }
        if higher.executable.is_some() {
            self.executable.clone_from(&higher.executable);
        }
    }

    /// Only the options that are kept with a session.
    pub fn stored(&self) -> Options {
        let mut stored = Options::default();
        stored.model.clone_from(&self.model);
        stored.provider.clone_from(&self.provider);
        stored.fallback_model.clone_from(&self.fallback_model);
        stored.cwd.clone_from(&self.cwd);
        stored.add_dirs.clone_from(&self.add_dirs);
        stored.tools.clone_from(&self.tools);
        stored.permission_mode.clone_from(&self.permission_mode);
        stored.allow.clone_from(&self.allow);
        stored.ask.clone_from(&self.ask);
        stored.deny.clone_from(&self.deny);
        stored.sandbox.clone_from(&self.sandbox);
        stored.fetch_private.clone_from(&self.fetch_private);
        stored.system_prompt.clone_from(&self.system_prompt);
        stored.append_system_prompt.clone_from(&self.append_system_prompt);
        stored.rules.clone_from(&self.rules);
        stored.max_turns.clone_from(&self.max_turns);
        stored.max_retries.clone_from(&self.max_retries);
        stored.timeout.clone_from(&self.timeout);
        stored.idle_timeout.clone_from(&self.idle_timeout);
        stored.guard_timeout.clone_from(&self.guard_timeout);
        stored.tool_timeout.clone_from(&self.tool_timeout);
        stored.max_tokens.clone_from(&self.max_tokens);
        stored.max_budget_usd.clone_from(&self.max_budget_usd);
        stored.reasoning.clone_from(&self.reasoning);
        stored.reasoning_budget.clone_from(&self.reasoning_budget);
        stored.output_schema.clone_from(&self.output_schema);
        stored.skills.clone_from(&self.skills);
        stored.agents.clone_from(&self.agents);
        stored.compaction.clone_from(&self.compaction);
        stored.snapshots.clone_from(&self.snapshots);
        stored
    }
}
