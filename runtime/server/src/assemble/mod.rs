//! Wires the other crates together: from options to the models, tools and policy of a run.

mod command_env;
mod external;
mod guards;
pub(crate) mod mcp;
mod system_prompt;
mod toolset;
pub(crate) mod workspace;

use std::{path::PathBuf, sync::Arc};

use async_trait::async_trait;
use snaffle_agent::{Assembler, Blueprint, Config};
use snaffle_core::{AgentDefinition, Env, Error, Model, Notice, Options, PermissionMode, Result, Snapshots};
use snaffle_policy::{Preset, Rules};
use snaffle_tools::{Settings, skills};

use self::{guards::HostGuards, toolset::Toolset};
use crate::{
    Service,
    options::{self, Defaults},
    telemetry,
};

/// Assembles the runs of one agent.
pub(crate) struct Wiring {
    pub service: Arc<Service>,
    pub agent: Arc<Options>,
    pub defaults: Arc<Defaults>,
    pub store_folder: PathBuf,
}

#[async_trait]
impl Assembler for Wiring {
    async fn assemble(&self, Blueprint { session, layers, subagents }: Blueprint<'_>) -> Result<Config> {
        let ceiling = self.service.runtime.ceiling();
        ceiling.map(|ceiling| layers.iter().try_for_each(|layer| ceiling.check(layer))).transpose()?;
        let narrowed: Vec<_> = subagents.iter().map(layer_of).collect();
        let layers: Vec<_> = self.defaults.layers.iter().chain(layers).chain(&narrowed).collect();
        let mut options = options::merge(layers.iter().copied());
        options::check_values(&options)?;
        ceiling.map(|ceiling| ceiling.lower(&mut options)).transpose()?;
        if !subagents.is_empty() {
            options.output_schema = None;
        }
        let env = options::env_of(&options);
        let mut workspace = workspace::build(&options, &self.defaults, &env, session, &self.store_folder)?;
        options.cwd = Some(workspace.root.to_string_lossy().into_owned());

        let model = self.model(&layers, None, &options, &env)?;
        let other = |id: Option<&String>| id.map(|id| self.model(&layers, Some(id), &options, &env)).transpose();
        let fallback_model = other(options.fallback_model.as_ref())?;
        let summary_model =
            other(options.compaction.as_ref().and_then(|c| c.model.as_ref()))?.unwrap_or_else(|| model.clone());

        let home = env.home().filter(|_| options.isolated != Some(true));
        let skills = skills::load(options.skills.as_deref().unwrap_or_default(), &workspace, home.as_deref())?;
        workspace.readable.extend(skills.iter().map(|skill| skill.dir.clone()));
        let workspace = Arc::new(workspace);

        let (host, mut watchers) = self.service.extend(&mut options, &self.agent, session).await?;
        watchers.extend(options.watchers.iter().flatten().filter_map(|&id| self.service.watcher(id)));
        watchers.extend(telemetry::tracer(&self.service.runtime, &options, &env)?);
        let servers = mcp::connect(&self.service.runtime, &options, session, &workspace.root).await?;
        let mut toolset = Toolset::choose(&host, &options, &servers, !skills.is_empty())?;
        let preset = Preset::from(options.permission_mode.unwrap_or(PermissionMode::Auto));
        let [allow, ask, deny] =
            [&options.allow, &options.ask, &options.deny].map(|rules| mcp::live_rules(rules, &servers));
        let names: Vec<_> = toolset.names().collect();
        let rules = Rules::new(preset, &allow, &ask, &deny, workspace.clone(), env.home(), &names)?;
        toolset.narrow(subagents);

        let settings = Arc::new(Settings {
            workspace: workspace.clone(),
            sandbox: (!workspace.unbounded).then(|| options.sandbox.clone().unwrap_or_default()),
            fetch_private: options.fetch_private.iter().flatten().cloned().chain(rules.allowed_addresses()).collect(),
            hidden: rules.hidden(),
            skills,
            env: command_env::without_route_keys(&env, &options),
        });
        let movable = self.service.runtime.moves_workspaces();
        let system = system_prompt::build(&options, &toolset, &settings, &servers, !subagents.is_empty(), movable);
        let tools = toolset.build(&settings);
        let mut notices: Vec<Notice> = self.defaults.notices.iter().cloned().chain(mcp::notices(&servers)).collect();
        notices.extend(toolset.never_approved(&options, &rules));
        // Undoing changes to a workspace that is also the store would undo the log.
        let recordable = toolset.has_workspace() && workspace.root != self.store_folder;
        let snapshots = (options.snapshots != Some(false) && recordable).then(|| {
            let snapshots =
                self.service.runtime.snapshots(&self.store_folder, session.root().id(), (*workspace).clone());
            Arc::new(snapshots) as Arc<dyn Snapshots>
        });
        Ok(Config {
            watchers,
            policy: Arc::new(rules),
            guards: Arc::new(HostGuards(host)),
            options,
            model,
            fallback_model,
            summary_model,
            system,
            tools,
            task: toolset.task,
            snapshots,
            notices,
        })
    }
}

impl Wiring {
    /// The model that the layers choose, or another by its id under the same credentials.
    fn model(&self, layers: &[&Options], id: Option<&String>, options: &Options, env: &Env) -> Result<Arc<dyn Model>> {
        let other = id.map(|id| Options { model: Some(id.clone()), ..Options::default() });
        let layers: Vec<_> = layers.iter().copied().chain(&other).collect();
        let model = self.service.runtime.providers.model(&layers, options, env)?;
        if options.max_budget_usd.is_some() && model.info().price.is_none() {
            return Err(Error::config(format!(
                "max_budget_usd needs a price, and none is known for {}. Give one in `models`, or use max_turns and max_tokens",
                model.name()
            )));
        }
        Ok(model)
    }
}

/// What a subagent's definition changes. Nothing here can widen its rights.
fn layer_of(definition: &AgentDefinition) -> Options {
    Options {
        model: definition.model.clone().filter(|model| model != "inherit"),
        system_prompt: definition.prompt.clone(),
        deny: Some(definition.deny.clone()),
        reasoning: definition.reasoning,
        max_turns: definition.max_turns,
        ..Options::default()
    }
}
