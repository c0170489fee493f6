//! What a stranger's config file may do: restrict the agent and talk to its model, and nothing else.

use std::path::Path;

use serde_json::{Map, Value, json};
use snaffle_core::{Notice, OPTIONS, Options, PermissionMode, Result};
use snaffle_providers::Providers;

use super::{env_of, merge, text};

/// Each limit that may be lowered, and its default.
const LIMITS: [(&str, f64); 8] = [
    ("max_turns", 40.0),
    ("max_retries", 3.0),
    ("max_tokens", 32_000.0),
    ("max_budget_usd", f64::INFINITY),
    ("timeout", 600.0),
    ("idle_timeout", 300.0),
    ("guard_timeout", 60.0),
    ("tool_timeout", 600.0),
];

/// The harmless part of a file's options, given those `below` it, and the names of the rest.
pub(super) fn sift(
    file: &Options,
    below: &Options,
    agent: &Options,
    providers: &Providers,
) -> Result<(Options, Vec<&'static str>)> {
    let (given, in_force) = (json!(file), json!(below));
    let is_harmless = |name: &str| match name {
        "model" => file.model.as_deref().is_some_and(|model| may_choose(model, below, agent, providers)),
        "tools" => below.tools.as_ref().is_none_or(|had| file.tools.iter().flatten().all(|tool| had.contains(tool))),
        "permission_mode" => strictness(file.permission_mode) >= strictness(below.permission_mode),
        _ => (LIMITS.iter().find(|(limit, _)| *limit == name))
            .is_none_or(|&(_, default)| given[name].as_f64() <= Some(in_force[name].as_f64().unwrap_or(default))),
    };
    let (mut kept, mut left_out) = (Map::new(), Vec::new());
    for option in OPTIONS.iter().filter(|option| given.get(option.name).is_some()) {
        if option.harmless && is_harmless(option.name) {
            kept.insert(option.name.to_owned(), given[option.name].clone());
        } else {
            left_out.push(option.name);
        }
    }
    Ok((text::options_of(Value::Object(kept))?, left_out))
}

/// A key that was given without a model goes to whichever is chosen, so then the choice is not harmless.
fn may_choose(model: &str, below: &Options, agent: &Options, providers: &Providers) -> bool {
    let all = merge([below, agent]);
    let loose_key = agent.provider.is_none() && (agent.api_key.is_some() || agent.headers.is_some());
    let loose_key = loose_key || (all.model.is_none() && all.provider.is_none() && all.api_key.is_some());
    agent.model.is_some() || (!loose_key && providers.has_credentials(model, &all, &env_of(&all)))
}

fn strictness(mode: Option<PermissionMode>) -> u8 {
    match mode {
        Some(PermissionMode::Yolo) => 0,
        Some(PermissionMode::Auto) | None => 1,
        Some(PermissionMode::Ask | PermissionMode::Manual) => 2,
        Some(PermissionMode::Plan) => 3,
    }
}

pub(super) fn notice(path: &Path, left_out: &[&str]) -> Notice {
    let message = format!(
        "{} is not trusted, so this was left out: {}. Run `snaffle trust` in that folder, or pass the file as `config`.",
        path.display(),
        left_out.join(", ")
    );
    Notice { code: "config_untrusted".into(), message, ..Notice::default() }
}
