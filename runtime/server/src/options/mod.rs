//! From the layers in which options are given to the one set that is in force.

mod check;
mod defaults;
mod file;
mod text;
mod untrusted;
mod user;

use std::path::{Path, PathBuf};

pub(crate) use check::check_values;
pub use check::lift_session_options;
pub use defaults::{ConfigFile, Defaults};
pub use file::{can_be_written, config_schema, read_text};
use snaffle_core::{Env, Error, IndexMap, Options, Result};
pub use text::{options_of, split_list, value_of};
pub use user::{is_trusted, save_mcp_server, set_trusted};

/// Merges layers, lowest first. A higher layer replaces a value, except that it adds to restrictions and to named
/// things: no layer can shed another's deny rule or hook.
pub fn merge<'a>(layers: impl IntoIterator<Item = &'a Options>) -> Options {
    let mut merged = Options::default();
    for layer in layers {
        let sum = Options {
            deny: join(merged.deny.take(), &layer.deny),
            ask: join(merged.ask.take(), &layer.ask),
            hooks: join(merged.hooks.take(), &layer.hooks),
            commands: join(merged.commands.take(), &layer.commands),
            watchers: join(merged.watchers.take(), &layer.watchers),
            extensions: join(merged.extensions.take(), &layer.extensions),
            models: join(merged.models.take(), &layer.models),
            env: unite(merged.env.take(), &layer.env),
            mcp_servers: unite(merged.mcp_servers.take(), &layer.mcp_servers),
            agents: unite(merged.agents.take(), &layer.agents),
            providers: unite(merged.providers.take(), &layer.providers),
            ..Options::default()
        };
        merged.overlay(layer);
        merged.overlay(&sum);
    }
    merged
}

fn join<T: Clone + PartialEq>(lower: Option<Vec<T>>, higher: &Option<Vec<T>>) -> Option<Vec<T>> {
    let mut all = lower?;
    let new: Vec<_> = higher.iter().flatten().filter(|item| !all.contains(item)).cloned().collect();
    all.extend(new);
    Some(all)
}

fn unite<T: Clone>(
    lower: Option<IndexMap<String, T>>,
    higher: &Option<IndexMap<String, T>>,
) -> Option<IndexMap<String, T>> {
    let mut all = lower?;
    all.extend(higher.clone().unwrap_or_default());
    Some(all)
}

/// The environment that these options give a session.
pub fn env_of(options: &Options) -> Env {
    Env::new(options.env.clone().unwrap_or_default())
}

/// The folder from which the client's relative paths start.
pub fn caller_dir(options: &Options) -> Result<PathBuf> {
    std::path::absolute(options.caller_dir.as_deref().unwrap_or(".")).map_err(|error| {
        Error::config(format!("the current directory cannot be found ({error}). Pass an absolute cwd"))
    })
}

/// Makes every path in the options absolute, expanding a leading `~`.
pub fn make_absolute(options: &mut Options, base: &Path) {
    let Options {
        cwd, session_dir, credentials, record, replay, config, add_dirs, sandbox, skills, extensions, ..
    } = options;
    let single = [cwd, session_dir, credentials, record, replay, config].into_iter().flatten();
    let paths = single
        .chain(add_dirs.iter_mut().flatten())
        .chain(sandbox.iter_mut().flat_map(|sandbox| sandbox.read.iter_mut().chain(&mut sandbox.write)))
        .chain(skills.iter_mut().flatten().filter(|skill| skill.contains('/')))
        .chain(extensions.iter_mut().flatten().filter_map(|extension| extension.path.as_mut()));
    for path in paths {
        *path = absolute(path, base).to_string_lossy().into_owned();
    }
}

pub(crate) fn absolute(path: &str, base: &Path) -> PathBuf {
    let in_home = Path::new(path).strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| base.join(path)).components().collect()
}
