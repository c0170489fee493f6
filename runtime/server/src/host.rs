//! The calls that the runtime makes to its client.

use std::sync::Arc;

use async_trait::async_trait;
use snaffle_core::{
    CommandExpandParams, CommandExpandResult, Error, ErrorCode, EventDeliverParams, HookAnswer, HookCallParams,
    PermissionRequestParams, PermissionRequestResult, Result, ToolCallParams, ToolCallResult,
};
use snaffle_store::HostBackend;

/// A client, as the runtime sees it. Dropping a future cancels its call. Whatever a host leaves out fails, and so
/// denies.
#[async_trait]
pub trait Host: Send + Sync {
    /// Hands over a subscription's events. It must not block.
    fn deliver(&self, _batch: EventDeliverParams) {}

    /// Waits while what was delivered is piling up on its way to the client.
    async fn drained(&self) {}

    /// Runs one of the client's tools.
    async fn call_tool(&self, _params: ToolCallParams) -> Result<ToolCallResult> {
        Err(unanswered("tools"))
    }

    /// Asks `on_permission`.
    async fn request_permission(&self, _params: PermissionRequestParams) -> Result<PermissionRequestResult> {
        Err(unanswered("on_permission"))
    }

    /// Asks a hook.
    async fn call_hook(&self, _params: HookCallParams) -> Result<HookAnswer> {
        Err(unanswered("hooks"))
    }

    /// Expands a `/command`.
    async fn expand_command(&self, _params: CommandExpandParams) -> Result<CommandExpandResult> {
        Err(unanswered("commands"))
    }

    /// The client's store of that name.
    fn store(&self, _callback: &str) -> Result<Arc<dyn HostBackend>> {
        Err(unanswered("store"))
    }
}

/// A client with no callbacks.
pub struct NoHost;

impl Host for NoHost {}

fn unanswered(what: &str) -> Error {
    Error::new(ErrorCode::CallbackError, format!("this client has no {what}"))
}
