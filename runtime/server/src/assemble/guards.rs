//! The loop's guards, answered by the client.

use std::sync::Arc;

use async_trait::async_trait;
use snaffle_agent::Guards;
use snaffle_core::{
    Decision, HookAnswer, HookCallParams, HookEvent, PermissionRequest, PermissionRequestParams, Result,
};

use crate::Host;

pub(super) struct HostGuards(pub Arc<dyn Host>);

#[async_trait]
impl Guards for HostGuards {
    async fn permission(&self, callback: &str, request: PermissionRequest) -> Result<Option<Decision>> {
        Ok(self
            .0
            .request_permission(PermissionRequestParams { callback: callback.to_owned(), request })
            .await?
            .decision)
    }

    async fn hook(&self, callback: &str, event: HookEvent) -> Result<HookAnswer> {
        self.0.call_hook(HookCallParams { callback: callback.to_owned(), event }).await
    }
}
