//! One handler for each method that a client can call, and the table that finds it.

mod catalog;
mod events;
mod history;
mod login;
mod mcp;
mod plans;
mod runs;

use std::sync::Arc;

use futures_util::{FutureExt, future::BoxFuture};
use serde_json::value::RawValue;
use snaffle_core::{
    CancellationToken, Error, ErrorCode, InitializeParams, InitializeResult, Method, Result, VERSION, did_you_mean,
    methods,
};

use crate::{Service, rpc};

macro_rules! handlers {
    ($($method:ident => $handler:ident,)*) => {
        const NAMES: &[&str] = &[$(methods::$method::NAME),*];

        impl Service {
            /// Starts the method of that name on JSON parameters. The future gives its result as JSON.
            pub fn dispatch(self: &Arc<Self>, method: &str, params: &RawValue, cancel: CancellationToken) -> Result<BoxFuture<'static, Result<Box<RawValue>>>> {
                let service = self.clone();
                match method {
                    $(methods::$method::NAME => {
                        let params: <methods::$method as Method>::Params = rpc::decode(params)?;
                        Ok(async move {
                            let result: <methods::$method as Method>::Result = service.$handler(params, &cancel).await?;
                            rpc::encode(&result)
                        }.boxed())
                    })*
                    _ => Err(unknown(method)),
                }
            }
        }
    };
}

handlers! {
    Initialize => initialize,
    SessionOpen => session_open,
    SessionRun => session_run,
    SessionSubmit => session_submit,
    SessionWait => session_wait,
    SessionInterrupt => session_interrupt,
    SessionSubscribe => session_subscribe,
    SessionMessages => session_messages,
    SessionTree => session_tree,
    SessionFork => session_fork,
    SessionRollback => session_rollback,
    SessionCompact => session_compact,
    SessionSet => session_set,
    SessionUpdate => session_update,
    SessionUsage => session_usage,
    SessionExport => session_export,
    SessionCheckout => session_checkout,
    SessionPending => session_pending,
    SessionResolve => session_resolve,
    SessionList => session_list,
    SessionClose => session_close,
    SessionDelete => session_delete,
    PlanPropose => plan_propose,
    PlanGet => plan_get,
    PlanApprove => plan_approve,
    ModelList => model_list,
    LoginProviders => login_providers,
    LoginChallenge => login_challenge,
    LoginComplete => login_complete,
    LoginLogout => login_logout,
    McpAdd => mcp_add,
    McpPersist => mcp_persist,
    McpStatus => mcp_status,
    StoreCheck => store_check,
    EventAck => event_ack,
    EventUnsubscribe => event_unsubscribe,
}

fn unknown(method: &str) -> Error {
    let (shown, nearest) = (method.chars().take(100).collect::<String>(), did_you_mean(method, NAMES.iter().copied()));
    let version = env!("CARGO_PKG_VERSION");
    Error::new(
        ErrorCode::MethodNotFound,
        format!("snaffle {version} has no method {shown:?}; a newer one may.{nearest}"),
    )
}

/// Does work that changes nothing, or nothing by halves, unless the request is cancelled first.
async fn until<T>(cancel: &CancellationToken, work: impl Future<Output = Result<T>>) -> Result<T> {
    cancel.run_until_cancelled(work).await.unwrap_or_else(|| Err(Error::cancelled()))
}

impl Service {
    /// `initialize`
    pub async fn initialize(&self, params: InitializeParams, _: &CancellationToken) -> Result<InitializeResult> {
        if params.protocol_version == 0 {
            return Err(Error::invalid(format!(
                "there is no protocol version 0; this runtime speaks version {VERSION}"
            )));
        }
        Ok(InitializeResult {
            protocol_version: params.protocol_version.min(VERSION),
            version: env!("CARGO_PKG_VERSION").into(),
            pid: std::process::id().into(),
            capabilities: NAMES.iter().chain([&methods::RequestCancel::NAME]).map(|&name| name.to_owned()).collect(),
        })
    }
}
