//! Refusing options that cannot mean what their author intended.

use serde_json::{Map, Value};
use snaffle_core::{Error, OPTIONS, OptionScope, Options, Result};

pub(crate) fn check_values(options: &Options) -> Result<()> {
    let compaction = options.compaction.clone().unwrap_or_default();
    let count = |count: Option<u64>| count.map(|count| count as f64);
    let positive = [
        ("max_turns", count(options.max_turns)),
        ("max_tokens", count(options.max_tokens)),
        ("max_budget_usd", options.max_budget_usd),
        ("timeout", options.timeout),
        ("idle_timeout", options.idle_timeout),
        ("guard_timeout", options.guard_timeout),
        ("tool_timeout", options.tool_timeout),
        ("compaction.threshold", compaction.threshold),
        ("compaction.window", count(compaction.window)),
        ("compaction.max_tokens", count(compaction.max_tokens)),
    ];
    if let Some((name, _)) =
        positive.iter().find(|(_, value)| value.is_some_and(|value| value <= 0.0 || value.is_nan()))
    {
        return Err(Error::config(format!("{name} must be above 0. Leave it out for the default")));
    }
    if compaction.threshold.is_some_and(|threshold| threshold > 1.0) {
        return Err(Error::config("compaction.threshold is a share of the window, so it cannot be above 1"));
    }
    let unusable =
        |(name, value): &(&String, &String)| name.is_empty() || name.contains(['=', '\0']) || value.contains('\0');
    match options.env.iter().flatten().find(unusable) {
        Some((name, _)) => Err(Error::config(format!(
            "env {name:?}: a name cannot be empty or hold '=', and neither it nor its value NUL"
        ))),
        None => Ok(()),
    }
}

/// A call that starts a new session may choose that session's options, so those move from `overrides` to `agent`.
/// Any other call may not.
pub fn lift_session_options(overrides: &mut Options, agent: &mut Options, new_session: bool) -> Result<()> {
    if *overrides == Options::default() {
        return Ok(());
    }
    let convert = |error| Error::invalid(format!("the options cannot be read: {error}"));
    let mut given: Map<String, Value> =
        serde_json::to_value(&*overrides).and_then(serde_json::from_value).map_err(convert)?;
    let mut lifted = Map::new();
    for option in OPTIONS.iter().filter(|option| option.scope != OptionScope::Call) {
        let Some(value) = given.remove(option.name) else { continue };
        if option.scope == OptionScope::Process || !new_session {
            let name = option.name;
            return Err(Error::config(format!(
                "{name} cannot be changed for one call. Give it to the agent, or to with_options"
            )));
        }
        lifted.insert(option.name.to_owned(), value);
    }
    if !lifted.is_empty() {
        *agent = super::merge([&*agent, &serde_json::from_value(lifted.into()).map_err(convert)?]);
        *overrides = serde_json::from_value(given.into()).map_err(convert)?;
    }
    Ok(())
}
