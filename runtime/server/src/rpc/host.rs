//! A client at the other end of a connection.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use snaffle_core::{
    CommandExpandParams, CommandExpandResult, EventDeliverParams, HookAnswer, HookCallParams, PermissionRequestParams,
    PermissionRequestResult, Result, SessionInfo, StoreAppendParams, StoreCreateParams, StoreDeleteParams,
    StoreGetParams, StoreLeaseParams, StoreListParams, StoreReadParams, StoreUpdateParams, ToolCallParams,
    ToolCallResult, methods,
};
use snaffle_store::HostBackend;

use super::Peer;
use crate::Host;

#[async_trait]
impl Host for Peer {
    fn deliver(&self, batch: EventDeliverParams) {
        self.notify::<methods::EventDeliver>(&batch);
    }

    async fn drained(&self) {
        self.writable().await;
    }

    async fn call_tool(&self, params: ToolCallParams) -> Result<ToolCallResult> {
        self.call::<methods::ToolCall>(&params).await
    }

    async fn request_permission(&self, params: PermissionRequestParams) -> Result<PermissionRequestResult> {
        self.call::<methods::PermissionRequest>(&params).await
    }

    async fn call_hook(&self, params: HookCallParams) -> Result<HookAnswer> {
        self.call::<methods::HookCall>(&params).await
    }

    async fn expand_command(&self, params: CommandExpandParams) -> Result<CommandExpandResult> {
        self.call::<methods::CommandExpand>(&params).await
    }

    fn store(&self, callback: &str) -> Result<Arc<dyn HostBackend>> {
        Ok(Arc::new(PeerStore { peer: self.clone(), callback: callback.to_owned() }))
    }
}

struct PeerStore {
    peer: Peer,
    callback: String,
}

#[async_trait]
impl HostBackend for PeerStore {
    async fn create(&self, info: SessionInfo) -> Result<bool> {
        let params = StoreCreateParams { callback: self.callback.clone(), info };
        Ok(self.peer.call::<methods::StoreCreate>(&params).await?.created)
    }

    async fn get(&self, id: &str) -> Result<Option<SessionInfo>> {
        let params = StoreGetParams { callback: self.callback.clone(), session_id: id.into() };
        Ok(self.peer.call::<methods::StoreGet>(&params).await?.info)
    }

    async fn update(&self, info: SessionInfo) -> Result<()> {
        self.peer
            .call::<methods::StoreUpdate>(&StoreUpdateParams { callback: self.callback.clone(), info })
            .await
            .map(drop)
    }

    async fn list(&self, offset: u64, limit: u64) -> Result<Vec<SessionInfo>> {
        let params = StoreListParams { callback: self.callback.clone(), offset, limit };
        Ok(self.peer.call::<methods::StoreList>(&params).await?.sessions)
    }

    async fn delete(&self, id: &str) -> Result<()> {
        let params = StoreDeleteParams { callback: self.callback.clone(), session_id: id.into() };
        self.peer.call::<methods::StoreDelete>(&params).await.map(drop)
    }

    async fn append(&self, id: &str, after: u64, entries: Vec<String>) -> Result<bool> {
        let params = StoreAppendParams { callback: self.callback.clone(), session_id: id.into(), after, entries };
        Ok(self.peer.call::<methods::StoreAppend>(&params).await?.appended)
    }

    async fn read(&self, id: &str, after: u64) -> Result<Vec<String>> {
        let params = StoreReadParams { callback: self.callback.clone(), session_id: id.into(), after };
        Ok(self.peer.call::<methods::StoreRead>(&params).await?.entries)
    }

    async fn lease(&self, id: &str, owner: &str, ttl: Duration) -> Result<bool> {
        let (callback, ttl) = (self.callback.clone(), ttl.as_secs_f64());
        let params = StoreLeaseParams { callback, session_id: id.into(), owner: owner.into(), ttl };
        Ok(self.peer.call::<methods::StoreLease>(&params).await?.held)
    }
}
