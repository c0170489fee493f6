//! Which model a name means, and how it is reached.

pub(crate) mod blocks;
pub(crate) mod ledger;
pub(crate) mod relay;
mod stream;

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use snaffle_core::{Effort, Env, Error, IndexMap, Model, ModelInfo, Options, Price, Result};
use snaffle_server::{NoHost, Runtime, Service};

use crate::{
    config::{Place, flags::Launch, library::AgentKind, settings::Settings, unsupported},
    json::Loose,
};

/// The first is the default.
pub(crate) const ALIASES: [(&str, &str); 4] = [
    ("opus", "claude-opus-5-6"),
    ("sonnet", "claude-sonnet-5-6"),
    ("haiku", "claude-haiku-5-5"),
    ("fable", "claude-fable-5-2"),
];
/// The end of a name that asks for the long context window.
const LONG: &str = "[1m]";

pub(crate) struct Models {
    pub choice: Mutex<Choice>,
    service: Arc<Service>,
    env: Env,
    cwd: String,
    /// The route of Claude models.
    provider: &'static str,
    betas: Vec<String>,
    has_budget: bool,
    made: Mutex<HashMap<String, Arc<Routed>>>,
}

/// What the host can change in mid-session.
#[derive(Clone)]
pub(crate) struct Choice {
    pub model: String,
    pub effort: Option<Effort>,
    pub thinking_budget: Option<u64>,
}

/// A model, with estimates where the catalogue is silent.
pub(crate) struct Routed {
    pub model: Arc<dyn Model>,
    pub info: ModelInfo,
}

impl Models {
    pub fn new(launch: &Launch, settings: &Settings, place: &Place, agent: Option<&AgentKind>) -> Result<Self> {
        let mut provider = "anthropic";
        for switch in ["BEDROCK", "VERTEX", "FOUNDRY", "ANTHROPIC_AWS", "MANTLE"] {
            let variable = format!("CLAUDE_CODE_USE_{switch}");
            provider = match switch {
                _ if !place.is_on(&variable) => provider,
                "BEDROCK" => "bedrock",
                "VERTEX" => "vertex",
                _ => {
                    return Err(unsupported(
                        &variable,
                        "Define that service under `providers` in snaffle's config file",
                    ));
                }
            };
        }
        let mut variables = place.env.added().clone();
        variables.extend(
            place.env.get("ANTHROPIC_BEDROCK_BASE_URL").map(|url| ("AWS_ENDPOINT_URL_BEDROCK_RUNTIME".into(), url)),
        );
        let effort = place.env.get("CLAUDE_CODE_EFFORT_LEVEL").or(settings.get("/effortLevel").given());
        let thinking_off = (settings.get("/alwaysThinkingEnabled") == false).then_some(0);
        let choice = Choice {
            model: String::new(),
            effort: launch
                .effort
                .or(agent.and_then(|agent| agent.effort))
                .or(effort.and_then(|level| level.parse().ok())),
            thinking_budget: launch.thinking_budget.or(place.number("MAX_THINKING_TOKENS")).or(thinking_off),
        };
        let models = Self {
            choice: Mutex::new(choice),
            service: Service::new(Runtime::default(), Arc::new(NoHost)),
            env: Env::new(variables),
            cwd: place.cwd.to_string_lossy().into_owned(),
            provider,
            betas: launch.betas.clone(),
            has_budget: launch.max_budget_usd.is_some(),
            made: Mutex::default(),
        };
        let named = launch.model.clone().or(agent.and_then(|agent| agent.model.clone()));
        let named = named
            .or(place.env.get("ANTHROPIC_MODEL"))
            .or(settings.get("/model").given())
            .or(place.env.get("SNAFFLE_MODEL"));
        models.choice.lock().model = models.resolve(named.as_deref().unwrap_or("default"));
        Ok(models)
    }

    /// Claude Code's name for the route of Claude models.
    pub fn api_provider(&self) -> &str {
        if self.provider == "anthropic" { "firstParty" } else { self.provider }
    }

    /// The id for an alias. Any other name is an id already.
    pub fn resolve(&self, name: &str) -> String {
        let (bare, suffix) = name.strip_suffix(LONG).map_or((name, ""), |bare| (bare, LONG));
        let wanted = if ["default", "best", "opusplan"].contains(&bare) { ALIASES[0].0 } else { bare };
        let Some((alias, id)) = ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(wanted)) else {
            return name.to_owned();
        };
        let usual = if self.provider == "bedrock" { format!("global.anthropic.{id}") } else { (*id).to_owned() };
        self.env.get(&format!("ANTHROPIC_DEFAULT_{}_MODEL", alias.to_uppercase())).unwrap_or(usual) + suffix
    }

    pub fn get(&self, name: &str) -> Result<Arc<Routed>> {
        if let Some(known) = self.made.lock().get(name) {
            return Ok(known.clone());
        }
        let (id, long) = name.strip_suffix(LONG).map_or((name, false), |id| (id, true));
        let claude = Options {
            provider: Some(self.provider.into()),
            headers: Some(self.headers(long)),
            env: Some(self.env.added().clone()),
            cwd: Some(self.cwd.clone()),
            ..Options::default()
        };
        let wanted = Options { model: Some(id.into()), ..Options::default() };
        let model = self.service.model(&[claude.clone(), wanted]).or_else(|error| {
            // Gateways serve other vendors' models in Anthropic's format, under those vendors' own ids.
            self.env.get("ANTHROPIC_BASE_URL").ok_or_else(|| error.clone())?;
            self.service.model(&[Options { model: Some(id.into()), ..claude }]).map_err(|_| error)
        })?;
        let mut info = model.info().clone();
        if info.provider == self.provider {
            info.price.get_or_insert_with(|| usual_price(id));
            info.context_window = long.then_some(1_000_000).or(info.context_window).or(Some(200_000));
        } else if self.has_budget && info.price.is_none() {
            let fix = "Give one under `models` in snaffle's config file, or use max_turns";
            return Err(Error::config(format!("max_budget_usd needs a price, and none is known for {name}. {fix}")));
        }
        let routed = Arc::new(Routed { model, info });
        self.made.lock().insert(name.to_owned(), routed.clone());
        Ok(routed)
    }

    fn headers(&self, long: bool) -> IndexMap<String, String> {
        let custom = self.env.get("ANTHROPIC_CUSTOM_HEADERS").unwrap_or_default();
        let pairs = custom.lines().filter_map(|line| line.split_once(':'));
        let mut headers: IndexMap<_, _> =
            pairs.map(|(name, value)| (name.trim().to_lowercase(), value.trim().to_owned())).collect();
        let more = [
            headers.shift_remove("anthropic-beta"),
            self.env.get("ANTHROPIC_BETAS"),
            long.then(|| "context-1m-2025-08-07".into()),
        ];
        let betas: Vec<_> = self.betas.iter().cloned().chain(more.into_iter().flatten()).collect();
        headers.extend((!betas.is_empty()).then(|| ("anthropic-beta".into(), betas.join(","))));
        headers
    }
}

/// Programs count on every Claude model having a cost, so one that the catalogue lacks gets its family's newest.
fn usual_price(id: &str) -> Price {
    let input = if id.contains("sonnet") {
        2.0
    } else if id.contains("haiku") {
        1.0
    } else {
        4.0
    };
    Price { input, output: input * 5.0, cache_read: Some(input / 10.0), cache_write: Some(input * 1.25) }
}
