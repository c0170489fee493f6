//! Methods that read a session's history or move about in it.

use std::sync::Arc;

use snaffle_core::{
    CancellationToken, Error, ErrorCode, Result, SessionCheckoutParams, SessionCheckoutResult, SessionCompactParams,
    SessionCompactResult, SessionExportParams, SessionExportResult, SessionForkParams, SessionInfo,
    SessionMessagesParams, SessionMessagesResult, SessionRollbackParams, SessionRollbackResult, SessionTreeParams,
    SessionTreeResult, SessionUsage, SessionUsageParams, Snapshots,
};

use crate::Service;

impl Service {
    /// `session/messages`
    pub async fn session_messages(
        self: &Arc<Self>,
        params: SessionMessagesParams,
        _: &CancellationToken,
    ) -> Result<SessionMessagesResult> {
        let (_, session) = self.open(&params.session_id, params.options).await?;
        Ok(SessionMessagesResult { messages: session.messages().await? })
    }

    /// `session/tree`
    pub async fn session_tree(
        self: &Arc<Self>,
        params: SessionTreeParams,
        _: &CancellationToken,
    ) -> Result<SessionTreeResult> {
        let (_, session) = self.open(&params.session_id, params.options).await?;
        Ok(SessionTreeResult { nodes: session.tree().await? })
    }

    /// `session/usage`
    pub async fn session_usage(
        self: &Arc<Self>,
        params: SessionUsageParams,
        _: &CancellationToken,
    ) -> Result<SessionUsage> {
        self.open(&params.session_id, params.options).await?.1.usage().await
    }

    /// `session/export`
    pub async fn session_export(
        self: &Arc<Self>,
        params: SessionExportParams,
        _: &CancellationToken,
    ) -> Result<SessionExportResult> {
        let (_, session) = self.open(&params.session_id, params.options).await?;
        let (info, entries) = (session.info(), session.entries().await?);
        let text = tokio::task::spawn_blocking(move || snaffle_store::export(&info, &entries, params.format)).await;
        Ok(SessionExportResult { text: text.map_err(|error| Error::new(ErrorCode::InternalError, error.to_string()))? })
    }

    /// `session/checkout`, which only a cluster has a use for.
    pub async fn session_checkout(
        self: &Arc<Self>,
        params: SessionCheckoutParams,
        _: &CancellationToken,
    ) -> Result<SessionCheckoutResult> {
        let (agent, session) = self.open(&params.session_id, params.options).await?;
        let cwd = agent.cwd(&session);
        Err(Error::config(format!("only a session in a cluster is checked out. This one works in {}", cwd.display())))
    }

    /// `session/fork`
    pub async fn session_fork(
        self: &Arc<Self>,
        params: SessionForkParams,
        _: &CancellationToken,
    ) -> Result<SessionInfo> {
        let (_, session) = self.open(&params.session_id, params.options).await?;
        Ok(session.fork(params.at.as_deref(), params.before == Some(true), params.new_id).await?.info())
    }

    /// `session/rollback`
    pub async fn session_rollback(
        self: &Arc<Self>,
        params: SessionRollbackParams,
        _: &CancellationToken,
    ) -> Result<SessionRollbackResult> {
        let (agent, session) = self.open(&params.session_id, params.options).await?;
        let files = params.files == Some(true);
        let snapshots = match agent.snapshots(&session).await {
            Err(error) if files => return Err(error),
            snapshots => snapshots.ok(),
        };
        let snapshots = snapshots.as_ref().map(|snapshots| snapshots as &dyn Snapshots);
        let restored = session.rollback(&params.to, params.before == Some(true), files, snapshots).await?;
        Ok(SessionRollbackResult { files: restored.iter().map(|path| path.to_string_lossy().into_owned()).collect() })
    }

    /// `session/compact`
    pub async fn session_compact(
        self: &Arc<Self>,
        params: SessionCompactParams,
        cancel: &CancellationToken,
    ) -> Result<SessionCompactResult> {
        let (agent, session) = self.open(&params.session_id, params.options).await?;
        session.compact(&agent.caller, params.instructions, cancel).await
    }
}
