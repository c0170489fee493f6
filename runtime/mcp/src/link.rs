//! One connection to a server, from its handshake to its end.

use std::{
    path::PathBuf,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use parking_lot::Mutex;
use rmcp::{
    Peer, RoleClient, ServiceError,
    model::{
        CancelledNotificationParam, ClientConfig, ClientRequest, GetExtensions, Implementation, ProtocolVersion,
        RequestId, ServerResult, SubscriptionFilter,
    },
    service::{
        ClientCacheConfig, ClientInitializeError, ClientLifecycleMode, PeerRequestOptions, RunningService,
        serve_client_with_lifecycle,
    },
};
use snaffle_core::{Env, McpServer, Progress};
use tokio::time::timeout;

use crate::{
    McpChannel,
    config::Address,
    transport::{Carrier, ProgressSink, Signals, Wire, http, stdio},
};

/// A request is given up after this long with neither an answer nor progress.
pub(crate) const SILENCE_LIMIT: Duration = Duration::from_secs(600);

/// Where connections come from.
pub(crate) enum Source {
    /// The config's command or URL.
    Config { cwd: PathBuf, env: Env },
    /// The caller's channel, which is good for one connection.
    Channel(Mutex<Option<McpChannel>>),
}

pub(crate) struct Link {
    pub peer: Peer<RoleClient>,
    pub signals: Arc<Signals>,
    service: Mutex<Option<RunningService<RoleClient, ClientConfig>>>,
    process: Option<stdio::Process>,
}

enum Refusal {
    /// The server answered the handshake with an error.
    Handshake(String),
    Other(String),
}

impl Link {
    /// Tries `initialize`, which nearly all servers take, then the discovery of protocol 2026-07-28. The other order
    /// would cost ten seconds with each server that ignores methods it does not know.
    pub async fn open(source: &Source, config: &McpServer) -> Result<Self, String> {
        match Self::open_with(source, config, ClientLifecycleMode::Initialize).await {
            Ok(link) => Ok(link),
            Err(Refusal::Other(why)) => Err(why),
            Err(Refusal::Handshake(why)) => {
                let discover =
                    ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] };
                let link = Self::open_with(source, config, discover).await.map_err(|_| why)?;
                link.listen_for_changes().await;
                Ok(link)
            }
        }
    }

    async fn open_with(source: &Source, config: &McpServer, mode: ClientLifecycleMode) -> Result<Self, Refusal> {
        let (carrier, process) = dial(source, config).await.map_err(Refusal::Other)?;
        let signals = Arc::<Signals>::default();
        let client = ClientConfig::new(Default::default(), Implementation::new("snaffle", env!("CARGO_PKG_VERSION")))
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE);
        let error = match serve_client_with_lifecycle(client, Wire::new(carrier, signals.clone()), mode).await {
            Ok(service) => {
                let peer = service.peer().clone();
                peer.set_response_cache_config(ClientCacheConfig::disabled()).await;
                return Ok(Self { peer, signals, service: Mutex::new(Some(service)), process });
            }
            Err(error) => error,
        };
        let ending = match &process {
            Some(process) => process.finish().await,
            None => None,
        };
        Err(match error {
            ClientInitializeError::JsonRpcError(error) => Refusal::Handshake(format!("it refused: {}", error.message)),
            ClientInitializeError::TransportError { error, .. } => {
                Refusal::Other(ending.unwrap_or_else(|| error.error.to_string()))
            }
            ClientInitializeError::ConnectionClosed(_) => {
                Refusal::Other(ending.unwrap_or_else(|| "it closed the connection".into()))
            }
            _ => Refusal::Other("its answer to the handshake is not MCP".into()),
        })
    }

    /// From protocol 2026-07-28 on, a server announces changes only when asked to. The wire acts on them.
    async fn listen_for_changes(&self) {
        let mut changes = SubscriptionFilter::new();
        changes.tools_list_changed = Some(true);
        changes.prompts_list_changed = Some(true);
        changes.resources_list_changed = Some(true);
        let Some(changes) = self.peer.peer_info().map(|info| changes.supported_by(&info.capabilities)) else { return };
        if changes != SubscriptionFilter::new()
            && let Ok(Ok(mut subscription)) = timeout(Duration::from_secs(5), self.peer.listen(changes)).await
        {
            tokio::spawn(async move { while let Ok(Some(_)) = subscription.next().await {} });
        }
    }

    pub fn is_open(&self) -> bool {
        !self.signals.closed.load(Ordering::SeqCst) && !self.peer.is_transport_closed()
    }

    pub fn has_process(&self) -> bool {
        self.process.is_some()
    }

    /// Keeps new requests off this link. Those in flight go on.
    pub fn retire(&self) {
        self.signals.closed.store(true, Ordering::SeqCst);
    }

    /// Stops the server's process, if it has one, and waits until that is gone.
    pub async fn wait_for_exit(&self) {
        if let Some(process) = &self.process {
            process.finish().await;
        }
    }

    /// How it ended, as far as is known now.
    pub fn ending(&self) -> String {
        self.process.as_ref().and_then(stdio::Process::ending).unwrap_or_else(|| "the connection was lost".into())
    }

    /// Sends a request. Dropping the future tells the server to cancel it.
    pub async fn request(
        &self,
        mut request: ClientRequest,
        progress: Option<&Progress>,
    ) -> Result<ServerResult, ServiceError> {
        let sink = progress.cloned().map(Arc::new);
        if let Some(sink) = &sink {
            request.extensions_mut().insert::<ProgressSink>(Arc::downgrade(sink));
        }
        let options = PeerRequestOptions::with_timeout(SILENCE_LIMIT).reset_timeout_on_progress();
        let sent = self.peer.send_request_with_option(request, options).await?;
        let mut unanswered = CancelOnDrop(Some((self.peer.clone(), sent.id.clone())));
        let answer = sent.await_response().await;
        unanswered.0 = None;
        answer
    }

    /// Ends the connection as the protocol asks, and waits until the server's process is gone.
    pub async fn close(&self) {
        self.retire();
        let service = self.service.lock().take();
        let disconnect = async {
            if let Some(mut service) = service {
                let _ = service.close_with_timeout(Duration::from_secs(2)).await;
            }
        };
        tokio::join!(disconnect, self.wait_for_exit());
    }
}

async fn dial(source: &Source, config: &McpServer) -> Result<(Box<dyn Carrier>, Option<stdio::Process>), String> {
    match source {
        Source::Channel(channel) => Ok((Box::new(channel.lock().take().ok_or("its channel is closed")?), None)),
        Source::Config { cwd, env } => match Address::of(config).map_err(|error| error.to_string())? {
            Address::Command(program) => {
                stdio::start(program, config, cwd, env).await.map(|(carrier, process)| (carrier, Some(process)))
            }
            Address::Http(url, headers) => Ok((http::streamable(&url, headers)?, None)),
            Address::Sse(url, headers) => Ok((http::sse(&url, headers).await?, None)),
        },
    }
}

struct CancelOnDrop(Option<(Peer<RoleClient>, RequestId)>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        if let Some((peer, id)) = self.0.take()
            && let Ok(runtime) = tokio::runtime::Handle::try_current()
        {
            let notice = CancelledNotificationParam::new(Some(id), Some("The run was interrupted.".into()));
            runtime.spawn(async move { peer.notify_cancelled(notice).await });
        }
    }
}
