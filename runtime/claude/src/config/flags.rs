//! The command line that the SDKs pass.

use std::{iter::Peekable, path::Path, str::FromStr};

use serde_json::Value;
use snaffle_core::{Effort, Error, ErrorCode, IndexMap, Result};

use super::{parse_object, read_text, unsupported};
use crate::{host::permissions::Mode, json::Loose};

/// What the host asks for, by flags and then by its `initialize` request.
#[derive(Default)]
pub(crate) struct Launch {
    /// The one prompt of `--print`.
    pub prompt: Option<String>,
    /// Absent: the coding prompt.
    pub system_prompt: Option<String>,
    pub append_system_prompt: Option<String>,
    /// Whether a resumed session takes the new system prompt in place of its first.
    pub fresh_system_prompt: bool,
    pub plan_instructions: Option<String>,
    pub model: Option<String>,
    pub fallback_model: Option<String>,
    pub betas: Vec<String>,
    pub effort: Option<Effort>,
    /// Zero turns thinking off.
    pub thinking_budget: Option<u64>,
    pub max_turns: Option<u64>,
    pub max_budget_usd: Option<f64>,
    pub output_schema: Option<Value>,

    /// Absent: the usual set.
    pub tools: Option<Vec<String>>,
    pub tool_aliases: Value,
    pub allowed: Vec<String>,
    pub disallowed: Vec<String>,
    pub mode: Option<Mode>,
    pub may_bypass: bool,
    /// `stdio` for the host's callback, or an MCP tool's name.
    pub approver: Option<String>,
    pub never_ask: bool,
    pub add_dirs: Vec<String>,

    pub settings: Vec<Value>,
    /// Absent: all of them.
    pub setting_sources: Option<Vec<String>>,
    pub mcp_servers: IndexMap<String, Value>,
    /// The external servers of `--mcp-config`, which `mcp_set_servers` leaves alone.
    pub fixed_servers: Vec<String>,
    pub strict_mcp: bool,
    pub hooks: Value,
    pub agents: IndexMap<String, Value>,
    /// The agent whose definition the main conversation takes.
    pub agent: Option<String>,
    /// Absent: all that are found.
    pub skills: Option<Vec<String>>,
    pub no_commands: bool,

    pub session_id: Option<String>,
    pub resume: Option<String>,
    pub continue_latest: bool,
    pub fork: bool,
    pub resume_at: Option<String>,
    pub resume_drops_turn: Option<String>,
    pub no_persistence: bool,
    pub mirror: bool,
    pub title: Option<String>,

    pub partial_messages: bool,
    pub replay_prompts: bool,
    pub hook_events: bool,
    pub subagent_text: bool,
    pub debug: bool,
}

/// One flag, and the words after it.
struct Flag<'a, Rest: Iterator<Item = String>> {
    name: &'a str,
    attached: Option<&'a str>,
    rest: &'a mut Peekable<Rest>,
}

impl<Rest: Iterator<Item = String>> Flag<'_, Rest> {
    fn text(&mut self) -> Result<String> {
        let value = self.attached.map(str::to_owned).or_else(|| self.rest.next());
        value.ok_or_else(|| Error::invalid(format!("error: option '{}' needs a value", self.name)))
    }

    fn optional(&mut self) -> Option<String> {
        self.attached.map(str::to_owned).or_else(|| self.rest.next_if(|next| !next.starts_with('-')))
    }

    fn list(&mut self) -> Result<Vec<String>> {
        Ok(split_list(&self.text()?))
    }

    fn parsed<T: FromStr<Err: std::fmt::Display>>(&mut self) -> Result<T> {
        let text = self.text()?;
        text.parse().map_err(|why| Error::invalid(format!("error: option '{}' cannot be {text:?}: {why}", self.name)))
    }

    fn file(&mut self) -> Result<String> {
        let path = self.text()?;
        existing(&path, self.name)
    }

    /// JSON, given as it is or by its file's path.
    fn json(&mut self) -> Result<Value> {
        let text = self.text()?;
        let json = if text.trim_start().starts_with('{') { text } else { existing(&text, self.name)? };
        parse_object(&json, self.name)
    }
}

fn existing(path: &str, flag: &str) -> Result<String> {
    read_text(Path::new(path))?.ok_or_else(|| Error::invalid(format!("Error: {flag}: file not found: {path}")))
}

impl Launch {
    /// An `InvalidRequest` error is a command line that Claude Code would not take either.
    pub fn parse(args: Vec<String>) -> Result<Self> {
        let (mut launch, mut rest) = (Self::default(), args.into_iter().peekable());
        while let Some(word) = rest.next() {
            if word == "--" {
                launch.prompt = rest.next();
            } else if word.starts_with('-') {
                let (name, attached) = word.split_once('=').map_or((&*word, None), |(name, value)| (name, Some(value)));
                launch.take(Flag { name, attached, rest: &mut rest })?;
            } else {
                launch.prompt = Some(word);
            }
        }
        let external = launch.mcp_servers.iter().filter(|(_, config)| config["type"] != "sdk");
        launch.fixed_servers = external.map(|(name, _)| name.clone()).collect();
        if launch.max_budget_usd.is_some_and(|budget| budget <= 0.0 || budget.is_nan()) {
            return Err(Error::invalid("error: --max-budget-usd must be above 0"));
        }
        Ok(launch)
    }

    fn take(&mut self, mut flag: Flag<impl Iterator<Item = String>>) -> Result<()> {
        match flag.name {
            "--output-format" | "--input-format" => match flag.text()?.as_str() {
                "stream-json" => {}
                other => {
                    return Err(unsupported(&format!("{} {other}", flag.name), "Use stream-json, or `snaffle run`"));
                }
            },
            "--system-prompt" => self.system_prompt = Some(flag.text()?),
            "--system-prompt-file" => self.system_prompt = Some(flag.file()?),
            "--append-system-prompt" => self.append_system_prompt = Some(flag.text()?),
            "--append-system-prompt-file" => self.append_system_prompt = Some(flag.file()?),
            "--model" => self.model = Some(flag.text()?).filter(|model| !model.is_empty()),
            "--fallback-model" => self.fallback_model = flag.list()?.into_iter().next(),
            "--betas" => self.betas.extend(flag.list()?),
            "--effort" => self.effort = Some(flag.parsed()?),
            "--thinking" => self.thinking_budget = (flag.text()? == "disabled").then_some(0).or(self.thinking_budget),
            "--max-thinking-tokens" => self.thinking_budget = Some(flag.parsed()?),
            "--max-turns" => self.max_turns = Some(flag.parsed()?).filter(|turns| *turns > 0),
            "--max-budget-usd" => self.max_budget_usd = Some(flag.parsed()?),
            "--json-schema" => self.output_schema = Some(flag.json()?),

            "--tools" => self.tools = Some(flag.list()?).filter(|tools| tools != &["default"]),
            "--allowedTools" | "--allowed-tools" => self.allowed.extend(flag.list()?),
            "--disallowedTools" | "--disallowed-tools" => self.disallowed.extend(flag.list()?),
            "--permission-mode" => self.mode = Some(Mode::parse(&flag.text()?)?),
            "--dangerously-skip-permissions" => self.mode = Some(Mode::Bypass),
            "--allow-dangerously-skip-permissions" => self.may_bypass = true,
            "--permission-prompt-tool" => self.approver = Some(flag.text()?),
            "--permission-prompts" => self.never_ask = flag.text()? != "host",
            "--add-dir" => self.add_dirs.push(flag.text()?),

            "--settings" => self.settings.push(flag.json()?),
            "--setting-sources" => self.setting_sources = Some(flag.list()?),
            "--mcp-config" => match &flag.json()?["mcpServers"] {
                servers if servers.is_object() => self.mcp_servers.extend(owned(servers)),
                _ => return Err(Error::invalid("Error: Invalid MCP configuration: it has no `mcpServers` object")),
            },
            "--strict-mcp-config" => self.strict_mcp = true,
            "--agents" => self.agents.extend(owned(&flag.json()?)),
            "--agent" => self.agent = Some(flag.text()?),
            "--disable-slash-commands" => (self.no_commands, self.skills) = (true, Some(Vec::new())),

            "--session-id" => self.session_id = Some(flag.text()?),
            "--resume" | "-r" => self.resume = Some(flag.text()?),
            "--continue" | "-c" => self.continue_latest = true,
            "--fork-session" => self.fork = true,
            "--resume-session-at" => self.resume_at = Some(flag.text()?),
            "--resume-drops-turn" => self.resume_drops_turn = Some(flag.text()?),
            "--no-session-persistence" => self.no_persistence = true,
            "--session-mirror" => self.mirror = true,
            "--name" => self.title = Some(flag.text()?),

            "--include-partial-messages" => self.partial_messages = true,
            "--replay-user-messages" => self.replay_prompts = true,
            "--include-hook-events" => self.hook_events = true,
            "--debug" | "--debug-to-stderr" => {
                flag.optional();
                self.debug = true;
            }
            "--verbose" | "--print" | "-p" | "--await-initialize" | "--hard-fail" => {}
            "--debug-file" | "--thinking-display" | "--initialize-fields" => drop(flag.text()?),

            "--plugin-dir" | "--plugin-dir-no-mcp" => return Err(no_plugins()),
            "--task-budget" => {
                return Err(unsupported("task_budget (--task-budget)", "Use max_budget_usd or max_turns"));
            }
            "--managed-settings" | "--managed-settings-in-initialize" => {
                return Err(unsupported("managedSettings (--managed-settings)", "Pass them as `settings`"));
            }
            "--project-config-root" => {
                return Err(unsupported("projectConfigRoot (--project-config-root)", "Make that folder the `cwd`"));
            }
            name => return Err(Error::new(ErrorCode::InvalidRequest, format!("error: unknown option '{name}'"))),
        }
        Ok(())
    }
}

pub(super) fn no_plugins() -> Error {
    unsupported(
        "plugins (--plugin-dir)",
        "Put their commands, skills and agents in .claude, and their hooks in `settings`",
    )
}

pub(super) fn owned(object: &Value) -> impl Iterator<Item = (String, Value)> {
    object.fields().map(|(name, value)| (name.clone(), value.clone()))
}

/// Splits at commas and spaces, except inside the brackets of a rule such as `Bash(ls *)`.
pub(crate) fn split_list(list: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let items = list.split(|letter: char| {
        match letter {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && (letter == ',' || letter.is_whitespace())
    });
    items.filter(|item| !item.is_empty()).map(str::to_owned).collect()
}
