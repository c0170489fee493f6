//! The options that a session remembers, and the guards that it must not lose.

use std::{
    path::Path,
    sync::{Arc, LazyLock},
};

use snaffle_core::{EntryBody, Error, Options, PermissionMode, Result, SettingsEntry, SettingsSource};

pub(crate) const ON_PERMISSION: &str = "on_permission";

/// The fold of a log's `settings` entries.
#[derive(Clone)]
pub(crate) struct Settings {
    /// The stored part of the last agent's options.
    pub given: Arc<Options>,
    /// What `set_model` and `set_permission_mode` chose. It holds until an agent says something new.
    pub set: Arc<Options>,
    /// How many times they were called.
    pub sets: u64,
    /// The guards and client tools of the last agent.
    pub requires: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        // Options are large even when empty, so sessions share these until they have some.
        static NONE: LazyLock<Arc<Options>> = LazyLock::new(Arc::default);
        Self { given: NONE.clone(), set: NONE.clone(), sets: 0, requires: Vec::new() }
    }
}

impl Settings {
    pub fn apply(&mut self, entry: &SettingsEntry) {
        let new = &entry.options;
        match entry.source {
            SettingsSource::Set => {
                overlay_choice(Arc::make_mut(&mut self.set), new);
                self.sets += 1;
            }
            SettingsSource::Agent => {
                if self.sets > 0 && (&new.model, &new.provider) != (&self.given.model, &self.given.provider) {
                    let set = Arc::make_mut(&mut self.set);
                    (set.model, set.provider) = (None, None);
                }
                if self.sets > 0 && new.permission_mode.is_some() && new.permission_mode != self.given.permission_mode {
                    Arc::make_mut(&mut self.set).permission_mode = None;
                }
                self.given = Arc::new(new.clone());
                self.requires = entry.requires.clone().unwrap_or_default();
            }
        }
    }

    /// Moves on to an agent that brings a new prompt, and gives the entry that records it, if anything changed.
    pub fn adopt(&mut self, agent: &Options) -> Option<EntryBody> {
        let mut options = inherited(&self.given);
        overlay_choice(&mut options, &agent.stored());
        let requires = guards_of(agent);
        if options == *self.given && requires == self.requires {
            return None;
        }
        let entry = SettingsEntry { source: SettingsSource::Agent, options, requires: Some(requires) };
        self.apply(&entry);
        Some(entry.into())
    }
}

/// An overlay in which model and provider are one choice.
fn overlay_choice(options: &mut Options, higher: &Options) {
    if higher.model.is_some() || higher.provider.is_some() {
        (options.model, options.provider) = (None, None);
    }
    options.overlay(higher);
}

/// What a later agent gets without asking: what the conversation is, and what restricts it. Rights and limits must be
/// given again.
fn inherited(stored: &Options) -> Options {
    Options {
        model: stored.model.clone(),
        provider: stored.provider.clone(),
        reasoning: stored.reasoning,
        cwd: stored.cwd.clone(),
        system_prompt: stored.system_prompt.clone(),
        append_system_prompt: stored.append_system_prompt.clone(),
        rules: stored.rules,
        skills: stored.skills.clone(),
        agents: stored.agents.clone(),
        tools: stored.tools.clone(),
        ask: stored.ask.clone(),
        deny: stored.deny.clone(),
        permission_mode: stored.permission_mode.filter(|mode| *mode != PermissionMode::Yolo),
        ..Options::default()
    }
}

/// Names for the guards and tools that cannot be stored.
pub(crate) fn guards_of(options: &Options) -> Vec<String> {
    // By file name, since a program can be deployed elsewhere.
    let programs = options.extensions.iter().flatten().filter_map(|one| Path::new(one.path.as_ref()?).file_name());
    let mut names: Vec<_> = (options.on_permission.iter().map(|_| ON_PERMISSION.to_owned()))
        .chain(options.hooks.iter().flatten().map(|hook| format!("a {} hook", hook.event)))
        .chain(options.host_tools.iter().flatten().map(|tool| format!("the tool {}", tool.name)))
        .chain(options.mcp_servers.iter().flatten().map(|(name, _)| format!("the MCP server {name}")))
        .chain(programs.map(|name| format!("the extension {}", name.display())))
        .collect();
    names.sort();
    names.dedup();
    names
}

/// Refuses to go on without something that the session had.
pub(crate) fn check_guards<'a>(had: impl IntoIterator<Item = &'a String>, layers: &[&Options]) -> Result<()> {
    let present: Vec<_> = layers.iter().flat_map(|options| guards_of(options)).collect();
    let missing: Vec<_> = had.into_iter().filter(|name| !present.contains(name)).map(String::as_str).collect();
    if missing.is_empty() || layers.iter().rev().find_map(|options| options.allow_missing) == Some(true) {
        return Ok(());
    }
    Err(Error::config(format!(
        "this session had {}, which this agent lacks. Pass the same again, or set allow_missing to go on without",
        missing.join(", ")
    )))
}
