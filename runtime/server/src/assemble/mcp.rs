//! A session's MCP servers: those in its options, and those added to it since.

use std::{path::Path, sync::Arc};

use parking_lot::Mutex;
use snaffle_agent::Session;
use snaffle_core::{McpServer, McpServers, McpState, Notice, Options, Result};
use snaffle_mcp::McpHandle;

use crate::{Runtime, options};

/// Servers from `mcp/add`. Their settings can hold secrets, so they are kept in memory and not in the log.
#[derive(Default)]
struct Added(Mutex<(McpServers, Option<Arc<()>>)>);

pub(crate) fn add(session: &Session, name: String, server: McpServer) {
    let added = session.scratch().get::<Added>();
    let (servers, pin) = &mut *added.0.lock();
    servers.insert(name, server);
    *pin = Some(session.scratch().pin());
}

/// Waits until every server has started or failed.
pub(crate) async fn connect(
    runtime: &Runtime,
    options: &Options,
    session: &Arc<Session>,
    cwd: &Path,
) -> Result<Vec<McpHandle>> {
    let mut servers = options.mcp_servers.clone().unwrap_or_default();
    servers.extend(session.root().scratch().get::<Added>().0.lock().0.clone());
    for (name, server) in &servers {
        snaffle_mcp::validate(server).map_err(|error| error.context(format!("MCP server {name}")))?;
    }
    let env = options::env_of(options);
    Ok(futures_util::future::join_all(
        servers.iter().map(|(name, server)| runtime.mcp.connect(name, server, cwd, &env)),
    )
    .await)
}

pub(super) fn notices(servers: &[McpHandle]) -> impl Iterator<Item = Notice> {
    servers.iter().map(McpHandle::status).filter(|status| status.state == McpState::Failed).map(|status| Notice {
        code: "mcp_failed".into(),
        message: format!("The MCP server {} is not available: {}", status.name, status.error.unwrap_or_default()),
        ..Notice::default()
    })
}

/// Leaves out the rules for servers that offer no tools just now: they can match nothing, but are no mistake.
pub(super) fn live_rules(rules: &Option<Vec<String>>, servers: &[McpHandle]) -> Vec<String> {
    let toolless = servers.iter().map(McpHandle::status).filter(|status| status.tools.is_empty());
    let prefixes: Vec<_> = toolless.map(|status| snaffle_mcp::tool_prefix(&status.name)).collect();
    let is_live = |rule: &&String| !prefixes.iter().any(|prefix| format!("{rule}__").starts_with(prefix));
    rules.iter().flatten().filter(is_live).cloned().collect()
}
