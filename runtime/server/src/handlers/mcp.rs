//! Methods on MCP servers.

use std::sync::Arc;

use snaffle_core::{CancellationToken, McpAddParams, McpState, McpStatus, McpStatusParams, McpStatusResult, Result};
use snaffle_mcp::McpHandle;

use super::until;
use crate::{Service, assemble::mcp};

impl Service {
    /// `mcp/add`
    pub async fn mcp_add(self: &Arc<Self>, params: McpAddParams, cancel: &CancellationToken) -> Result<McpStatus> {
        let McpAddParams { session_id, options, name, server, .. } = params;
        let (agent, session) = self.open(&session_id, options).await?;
        snaffle_mcp::validate(&server)?;
        let cwd = agent.cwd(&session);
        let status = until(cancel, async { Ok(self.runtime.mcp.connect(&name, &server, &cwd, &agent.env).await) })
            .await?
            .status();
        if status.state == McpState::Failed {
            let why = status.error.unwrap_or_default();
            return Err(snaffle_core::Error::config(format!(
                "the MCP server {name} did not start, so it was not added: {why}"
            )));
        }
        mcp::add(&session, name, server);
        Ok(status)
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
