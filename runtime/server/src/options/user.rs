//! The files that we write in the user's config folder: trusted workspaces, and saved MCP servers.

use std::{
    fs::{DirBuilder, File},
    io::{self, Write},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use snaffle_core::{Env, Error, McpServer, Result};

use super::file::read_text;

pub(super) const SERVERS: &str = "mcp.json";
const TRUSTED: &str = "trusted.json";

/// Whether `snaffle trust` was run for exactly this folder. Folders inside it may be other people's clones.
pub fn is_trusted(workspace: &Path, env: &Env) -> bool {
    let listed = || {
        let list: Vec<PathBuf> = serde_json::from_str(&read_text(&env.config_dir()?.join(TRUSTED)).ok()??).ok()?;
        Some(list.contains(&workspace.canonicalize().ok()?))
    };
    listed().unwrap_or(false)
}

/// Trusts a workspace's config files, or stops doing so. Gives the file that holds the list.
pub fn set_trusted(workspace: &Path, trusted: bool, env: &Env) -> Result<PathBuf> {
    let real = workspace.canonicalize().map_err(|error| Error::config(format!("{}: {error}", workspace.display())))?;
    let real = Value::from(real.to_string_lossy());
    edit(env, TRUSTED, json!([]), |list| {
        let list = list.as_array_mut()?;
        list.retain(|path| *path != real);
        list.extend(trusted.then_some(real));
        Some(())
    })
}

/// Saves an MCP server for all the user's agents, or with `None` removes it. Gives the file.
pub fn save_mcp_server(name: &str, server: Option<&McpServer>, env: &Env) -> Result<PathBuf> {
    server.map(snaffle_mcp::validate).transpose()?;
    let mut found = true;
    let path = edit(env, SERVERS, json!({"mcpServers": {}}), |file| {
        let servers = file.get_mut("mcpServers")?.as_object_mut()?;
        match server {
            Some(server) => drop(servers.insert(name.to_owned(), json!(server))),
            None => found = servers.shift_remove(name).is_some(),
        }
        Some(())
    })?;
    if found { Ok(path) } else { Err(Error::config(format!("{} has no MCP server named {name:?}", path.display()))) }
}

/// Changes a private JSON file atomically, with other processes locked out. One that is not as we write it is left alone.
fn edit(env: &Env, name: &str, empty: Value, change: impl FnOnce(&mut Value) -> Option<()>) -> Result<PathBuf> {
    let dir = env.config_dir().ok_or_else(|| Error::config("there is no home folder to save settings in. Set HOME"))?;
    let path = dir.join(name);
    let failed = |error: io::Error| Error::config(format!("{} cannot be written: {error}", path.display()));
    DirBuilder::new().recursive(true).mode(0o700).create(&dir).map_err(failed)?;
    let lock = File::open(&dir).map_err(failed)?;
    lock.lock().map_err(failed)?;

    let text = read_text(&path)?.filter(|text| !text.trim().is_empty());
    let mut value = text.map_or(Some(empty), |text| serde_json::from_str(&text).ok());
    value.as_mut().and_then(change).ok_or_else(|| {
        Error::config(format!(
            "{} has comments or a shape that rewriting it would lose. Edit it yourself",
            path.display()
        ))
    })?;
    // A link, as dotfile managers make, stays a link.
    let target = path.canonicalize().unwrap_or(path.clone());
    let mut draft = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&dir)).map_err(failed)?;
    writeln!(draft, "{:#}", value.unwrap_or_default()).and_then(|()| draft.as_file().sync_all()).map_err(failed)?;
    draft.persist(&target).map_err(|error| failed(error.error))?;
    Ok(path)
}
