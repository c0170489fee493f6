//! Methods on the store's list of sessions.

use std::sync::Arc;

use snaffle_core::{
    CancellationToken, Empty, Error, ErrorCode, Result, SessionCloseParams, SessionDeleteParams, SessionInfo,
    SessionListParams, SessionOpenParams, SessionPage, SessionQuery, SessionUpdateParams, StoreCheckParams,
    StoreCheckResult,
};

use crate::{Service, options};

const MAX_PAGE: u64 = 1_000;

impl Service {
    /// `session/open`
    pub async fn session_open(
        self: &Arc<Self>,
        params: SessionOpenParams,
        _: &CancellationToken,
    ) -> Result<SessionInfo> {
        let agent = self.agent(params.options).await?;
        let Some(id) = params.session_id else { return Ok(agent.new_session().await?.info()) };
        let sessions = &agent.store.sessions;
        let session = match sessions.open(&id).await {
            Err(error) if error.code == ErrorCode::SessionNotFound && params.create == Some(true) => {
                match agent.create(Some(id.clone())).await? {
                    Some(session) => session,
                    None => sessions.open(&id).await?,
                }
            }
            session => session?,
        };
        // A damaged log is reported here, not at some later call.
        session.stored_options().await?;
        Ok(session.info())
    }

    /// `session/list`
    pub async fn session_list(
        self: &Arc<Self>,
        params: SessionListParams,
        _: &CancellationToken,
    ) -> Result<SessionPage> {
        let agent = self.agent(params.options).await?;
        let limit = params.limit.unwrap_or(100);
        if !(1..=MAX_PAGE).contains(&limit) {
            return Err(Error::invalid(format!("a page holds 1 to {MAX_PAGE} sessions, not {limit}")));
        }
        let cwd = params.cwd.map(|cwd| options::absolute(&cwd, &agent.defaults.base));
        let query = SessionQuery {
            cwd: cwd.map(|cwd| cwd.canonicalize().unwrap_or(cwd).to_string_lossy().into_owned()),
            metadata: params.metadata.unwrap_or_default(),
            limit: limit as usize,
            cursor: params.cursor,
        };
        agent.store.sessions.catalog().list(&query).await
    }

    /// `session/update`
    pub async fn session_update(
        self: &Arc<Self>,
        params: SessionUpdateParams,
        _: &CancellationToken,
    ) -> Result<SessionInfo> {
        self.agent(params.options).await?.store.sessions.update(&params.session_id, params.title, params.metadata).await
    }

    /// `session/close`
    pub async fn session_close(self: &Arc<Self>, params: SessionCloseParams, _: &CancellationToken) -> Result<Empty> {
        self.agent(params.options).await?.store.sessions.close(&params.session_id).await;
        Ok(Empty {})
    }

    /// `session/delete`
    pub async fn session_delete(self: &Arc<Self>, params: SessionDeleteParams, _: &CancellationToken) -> Result<Empty> {
        let store = self.agent(params.options).await?.store;
        store.sessions.delete(&params.session_id).await?;
        snaffle_store::free_snapshots(&store.folder, &params.session_id).await?;
        Ok(Empty {})
    }

    /// `store/check`
    pub async fn store_check(
        self: &Arc<Self>,
        params: StoreCheckParams,
        _: &CancellationToken,
    ) -> Result<StoreCheckResult> {
        let store = self.agent(params.options).await?.store;
        let checks = match &store.host {
            Some(host) => host.check().await,
            None => snaffle_store::check(&**store.sessions.catalog()).await,
        };
        Ok(StoreCheckResult { checks })
    }
}
