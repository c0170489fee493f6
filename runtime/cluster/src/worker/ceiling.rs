//! The most that a client may ask of this worker. What is not known to be safe is refused, new options included.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use snaffle_core::{Env, Error, OPTIONS, Options, PermissionMode, Result, did_you_mean, methods, resolve_path};
use snaffle_process::sandbox::{self, SandboxTier};
use snaffle_server::Ceiling;

use crate::message::{Request, fields};

/// Options that name nothing on the worker, and give no right beyond the workspace and the sandbox. So are those that
/// the schema marks harmless.
const SAFE: &[&str] = &[
    "agents",
    "allow",
    "allow_missing",
    "caller_dir",
    "commands",
    "compaction",
    "durability",
    "fallback_model",
    "hooks",
    "host_tools",
    "metadata",
    "on_permission",
    "output_schema",
    "provider",
    "reasoning_budget",
    "script",
    "snapshots",
    "watchers",
];
/// What `--allow` takes besides the names of options.
const RIGHTS: &[&str] = &["all", "yolo", "network", "unsandboxed"];
const DEFAULT_MAX_TURNS: u64 = 40;

static HAS_SANDBOX: LazyLock<bool> = LazyLock::new(|| sandbox::support(&Env::default()).tier != SandboxTier::None);

#[derive(Clone, clap::Args)]
pub(super) struct Limits {
    /// Give clients more rights: network, yolo, unsandboxed, env:NAME, env:PREFIX*, an option's name, or all.
    #[arg(long, value_name = "RIGHT", value_delimiter = ',')]
    allow: Vec<String>,
    /// The most model requests in any run.
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    max_turns: Option<u64>,
    /// The most that any run may cost.
    #[arg(long)]
    max_budget_usd: Option<f64>,
}

impl Limits {
    pub fn validated(self) -> Result<Self> {
        let known = || RIGHTS.iter().copied().chain(OPTIONS.iter().map(|option| option.name));
        if let Some(right) = self.allow.iter().find(|it| !it.starts_with("env:") && !known().any(|name| name == *it)) {
            return Err(Error::config(format!("--allow has no right {right:?}.{}", did_you_mean(right, known()))));
        }
        if self.max_budget_usd.is_some_and(|budget| budget <= 0.0 || budget.is_nan()) {
            return Err(Error::config("--max-budget-usd must be above 0"));
        }
        if !self.can_run_commands() {
            let reason = sandbox::support(&Env::default()).reason;
            tracing::warn!("sessions get no bash tool, since there is no sandbox: {reason}");
        }
        Ok(self)
    }

    fn allows(&self, right: &str) -> bool {
        self.allow.iter().any(|given| given == right || given == "all")
    }

    fn demand(&self, right: &str, what: &str) -> Result<()> {
        let refusal =
            || Error::config(format!("this cluster's workers do not allow {what}. They need --allow {right}"));
        self.allows(right).then_some(()).ok_or_else(refusal)
    }

    fn allows_variable(&self, name: &str) -> bool {
        let fits = |pattern: &str| pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start));
        self.allows("env") || self.allow.iter().filter_map(|right| right.strip_prefix("env:")).any(fits)
    }

    fn can_run_commands(&self) -> bool {
        self.allows("unsandboxed") || self.allows("yolo") || *HAS_SANDBOX
    }
}

/// The limits, for the session in one workspace.
pub(super) struct SessionLimits {
    pub limits: Arc<Limits>,
    pub workspace: PathBuf,
}

impl SessionLimits {
    /// Places a request in this worker's workspace, and refuses it before any handler acts on its options.
    pub fn admit(&self, request: &mut Request, client: &str) -> Result<()> {
        self.admit_agent(&mut request.options, client)?;
        if let Some(overrides) = &mut request.overrides {
            mark_script(overrides, client);
            self.check(overrides)?;
        }
        if request.is::<methods::McpAdd>() {
            self.limits.demand("mcp_servers", "adding MCP servers")?;
            request.rest.insert("persist".into(), false.into());
        }
        let mut blocks = request.rest.get("content").and_then(|content| content.as_array()).into_iter().flatten();
        if blocks.any(|block| block["type"] == "file") {
            return Err(Error::invalid("a prompt cannot name a file on a worker"));
        }
        if request.rest.get("strategy").is_some_and(|strategy| strategy == "fork") {
            return Err(Error::config("a cluster has no strategy \"fork\". Call fork(), and prompt the new session"));
        }
        Ok(())
    }

    pub fn admit_agent(&self, options: &mut Options, client: &str) -> Result<()> {
        (options.cwd, options.caller_dir) = (None, Some(self.workspace.to_string_lossy().into_owned()));
        // `config=false` is about the client's machine. It must not shed this worker's deny rules.
        if !self.limits.allows("isolated") && options.isolated.take() == Some(true) {
            options.rules.get_or_insert(false);
        }
        mark_script(options, client);
        self.check(options)
    }

    fn is_in_workspace(&self, skill: &str) -> bool {
        let leads_inside = |path: PathBuf| path.starts_with(&self.workspace);
        !skill.starts_with('~') && resolve_path(&self.workspace, Path::new(skill)).is_ok_and(leads_inside)
    }
}

impl Ceiling for SessionLimits {
    fn check(&self, layer: &Options) -> Result<()> {
        let limits = &self.limits;
        if layer.permission_mode == Some(PermissionMode::Yolo) {
            limits.demand("yolo", "permission_mode \"yolo\"")?;
        }
        if let Some((name, _)) = layer.env.iter().flatten().find(|(name, _)| !limits.allows_variable(name)) {
            limits.demand(&format!("env:{name}"), &format!("the variable {name}"))?;
        }
        if layer.base_url.is_some() && layer.api_key.is_none() && !limits.allows("all") {
            return Err(Error::config(
                "in a cluster, base_url needs an api_key beside it: workers keep their own keys",
            ));
        }
        if layer.sandbox.as_ref().is_some_and(|sandbox| sandbox.network == Some(true)) {
            limits.demand("network", "commands to use the network")?;
        }
        for name in fields(layer).keys().map(String::as_str) {
            let is_safe = match name {
                "env" => true,
                "sandbox" => layer.sandbox.iter().all(|sandbox| sandbox.read.is_empty() && sandbox.write.is_empty()),
                "skills" => layer.skills.iter().flatten().all(|skill| self.is_in_workspace(skill)),
                // A price of the client's own could defeat the budget.
                "models" => limits.max_budget_usd.is_none(),
                _ => SAFE.contains(&name) || OPTIONS.iter().any(|option| option.name == name && option.harmless),
            };
            if !is_safe {
                limits.demand(name, &format!("the option {name}"))?;
            }
        }
        Ok(())
    }

    fn lower(&self, merged: &mut Options) -> Result<()> {
        if let Some(most) = self.limits.max_turns {
            merged.max_turns = Some(merged.max_turns.unwrap_or(DEFAULT_MAX_TURNS).min(most));
        }
        if let Some(most) = self.limits.max_budget_usd {
            merged.max_budget_usd = Some(merged.max_budget_usd.map_or(most, |asked| asked.min(most)));
        }
        if !self.limits.can_run_commands() {
            let all = snaffle_tools::NAMES.iter().chain([&snaffle_agent::TASK_TOOL]).filter(|name| **name != "bash");
            let tools = merged.tools.get_or_insert_with(|| all.map(|name| (*name).to_owned()).collect());
            if tools.iter().any(|name| name == "bash") {
                self.limits.demand("unsandboxed", "bash, since they have no sandbox")?;
            }
        }
        Ok(())
    }
}

/// A process keeps one place for each distinct script. This harmless expectation gives each client a place of its own.
fn mark_script(options: &mut Options, client: &str) {
    if let Some(first) = options.script.iter_mut().flatten().next() {
        let excludes = &mut first.expect.get_or_insert_default().excludes;
        if !excludes.iter().any(|text| text == client) {
            excludes.push(client.to_owned());
        }
    }
}
