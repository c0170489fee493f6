//! Methods on MCP servers.

use std::{path::PathBuf, sync::Arc};

use snaffle_core::{
    CancellationToken, Error, McpAddParams, McpPersistParams, McpPersistResult, McpServer, McpState, McpStatus,
    McpStatusParams, McpStatusResult, Result,
};
use snaffle_mcp::McpHandle;

use super::until;
use crate::{Service, assemble::mcp, options, service::Agent};

impl Service {
    /// `mcp/add`
    pub async fn mcp_add(self: &Arc<Self>, params: McpAddParams, cancel: &CancellationToken) -> Result<McpStatus> {
        let McpAddParams { session_id, options, name, server, persist } = params;
        let (agent, session) = self.open(&session_id, options).await?;
        snaffle_mcp::validate(&server)?;
        let cwd = agent.cwd(&session);
        let status = until(cancel, async { Ok(self.runtime.mcp.connect(&name, &server, &cwd, &agent.env).await) })
            .await?
            .status();
        if status.state == McpState::Failed {
            let why = status.error.unwrap_or_default();
            return Err(Error::config(format!("the MCP server {name} did not start, so it was not added: {why}")));
        }
        if persist.unwrap_or(agent.merged.isolated != Some(true)) {
            save(&agent, &name, &server)?;
        }
        mcp::add(&session, name, server);
        Ok(status)
    }

    /// `mcp/persist`
    pub async fn mcp_persist(
        self: &Arc<Self>,
        params: McpPersistParams,
        _: &CancellationToken,
    ) -> Result<McpPersistResult> {
        let path = save(&self.agent(params.options).await?, &params.name, &params.server)?;
        Ok(McpPersistResult { path: path.to_string_lossy().into_owned() })
    }

    /// `mcp/status`
    pub async fn mcp_status(
        self: &Arc<Self>,
        params: McpStatusParams,
        cancel: &CancellationToken,
    ) -> Result<McpStatusResult> {
        let (agent, session) = self.open(&params.session_id, params.options).await?;
        let servers = until(cancel, mcp::connect(&self.runtime, &agent.merged, &session, &agent.cwd(&session))).await?;
        Ok(McpStatusResult { servers: servers.iter().map(McpHandle::status).collect() })
    }
}

fn save(agent: &Agent, name: &str, server: &McpServer) -> Result<PathBuf> {
    if agent.merged.isolated == Some(true) {
        return Err(Error::config("an agent with config=false has no file to save an MCP server in"));
    }
    options::save_mcp_server(name, Some(server), &agent.env)
}
