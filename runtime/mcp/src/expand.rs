//! The `${...}` variables of saved server entries.

use std::path::Path;

use snaffle_core::{Env, Error, McpServer, Result};

/// Fills in `${VAR}`, `${VAR:-default}`, `${env:VAR}`, `${workspaceFolder}` and `${userHome}`.
///
/// Use it only on entries from a trusted file, since it lets an entry read the environment. An unset variable is an
/// error, except in `args`, where it may be meant for a shell and stays as written.
pub fn expand(server: &McpServer, cwd: &Path, env: &Env) -> Result<McpServer> {
    let mut server = server.clone();
    if server.disabled == Some(true) {
        return Ok(server);
    }
    let value_of = |name: &str| match name {
        "workspaceFolder" => Some(cwd.display().to_string()),
        "userHome" => env.home().map(|home| home.display().to_string()),
        name => env.get(name.strip_prefix("env:").unwrap_or(name)),
    };
    for arg in &mut server.args {
        fill(arg, value_of);
    }
    let single = [&mut server.command, &mut server.cwd, &mut server.url].into_iter().flatten();
    for text in single.chain(server.env.values_mut()).chain(server.headers.values_mut()) {
        if let Some(name) = fill(text, value_of) {
            let name = name.escape_debug();
            return Err(Error::config(format!("`${{{name}}}` has no value. Set it, or write `${{{name}:-default}}`.")));
        }
    }
    Ok(server)
}

/// Gives the first name that has no value. What a value holds is not expanded again.
fn fill(text: &mut String, value_of: impl Fn(&str) -> Option<String>) -> Option<String> {
    let (mut filled, mut unset, mut rest) = (String::new(), None, text.as_str());
    while let Some((before, open)) = rest.split_once("${")
        && let Some((inside, after)) = open.split_once('}')
    {
        let (name, default) = inside.split_once(":-").map_or((inside, None), |(name, default)| (name, Some(default)));
        filled += before;
        match value_of(name).as_deref().or(default) {
            Some(value) => filled += value,
            None => {
                unset.get_or_insert_with(|| name.to_owned());
                filled += &format!("${{{inside}}}");
            }
        }
        rest = after;
    }
    *text = filled + rest;
    unset
}
