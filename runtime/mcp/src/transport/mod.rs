//! The ways to reach a server, behind one rmcp transport that also watches what passes.
//!
//! rmcp hands each notification to a task of its own, so a result could overtake the progress or the change of tools
//! that came before it. Here they are seen in the order of the wire.

pub(crate) mod http;
pub(crate) mod stdio;

use std::{
    collections::HashMap,
    error::Error,
    io,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering},
    },
};

use futures_util::{FutureExt, TryFutureExt, future::BoxFuture};
use rmcp::{
    RoleClient,
    model::{
        ClientJsonRpcMessage, ErrorData, GetExtensions, GetMeta, JsonRpcMessage, ProgressNotificationParam,
        ProgressToken, ServerJsonRpcMessage, ServerNotification,
    },
    transport::Transport,
};
use serde_json::Value;
use snaffle_core::Progress;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

/// The largest message taken from a server.
const MAX_MESSAGE_BYTES: usize = 64 * 1024 * 1024;

/// A connection whose JSON-RPC messages the caller carries. Dropping the other end of `from_server` closes it.
#[derive(Debug)]
pub struct McpChannel {
    /// Takes each message for the server.
    pub to_server: UnboundedSender<Value>,
    /// Gives each message from the server.
    pub from_server: UnboundedReceiver<Value>,
}

/// Put in a request's extensions to get its progress, for as long as the `Arc` lives.
pub(crate) type ProgressSink = Weak<Progress>;

/// What the wire has seen.
#[derive(Default)]
pub(crate) struct Signals {
    /// A list of tools, prompts or resources has changed since it was read.
    pub stale: AtomicBool,
    pub closed: AtomicBool,
}

/// A transport of any kind. Its type is erased so that rmcp's service loop is compiled once.
pub(crate) trait Carrier: Send {
    fn put(&mut self, message: ClientJsonRpcMessage) -> BoxFuture<'static, io::Result<()>>;
    fn take(&mut self) -> BoxFuture<'_, Option<ServerJsonRpcMessage>>;
    fn end(&mut self) -> BoxFuture<'_, io::Result<()>>;
}

/// One of rmcp's own transports.
pub(crate) struct Rmcp<T>(pub T, pub fn(&(dyn Error + 'static)) -> String);

impl<T: Transport<RoleClient>> Carrier for Rmcp<T> {
    fn put(&mut self, message: ClientJsonRpcMessage) -> BoxFuture<'static, io::Result<()>> {
        let explain = self.1;
        let sent = self.0.send(message);
        sent.map_err(move |error| io::Error::other(explain(&error))).boxed()
    }

    fn take(&mut self) -> BoxFuture<'_, Option<ServerJsonRpcMessage>> {
        self.0.receive().boxed()
    }

    fn end(&mut self) -> BoxFuture<'_, io::Result<()>> {
        self.0.close().map_err(io::Error::other).boxed()
    }
}

impl Carrier for McpChannel {
    fn put(&mut self, message: ClientJsonRpcMessage) -> BoxFuture<'static, io::Result<()>> {
        let sent = self.to_server.send(serde_json::json!(message));
        std::future::ready(sent.map_err(|_| io::Error::other("its channel is closed"))).boxed()
    }

    fn take(&mut self) -> BoxFuture<'_, Option<ServerJsonRpcMessage>> {
        Box::pin(async {
            loop {
                if let Some(message) = decode(self.from_server.recv().await?) {
                    return Some(message);
                }
            }
        })
    }

    fn end(&mut self) -> BoxFuture<'_, io::Result<()>> {
        std::future::ready(Ok(())).boxed()
    }
}

/// An answer that cannot be read still ends its request. Anything else that cannot be read is dropped.
fn decode(message: Value) -> Option<ServerJsonRpcMessage> {
    let answers = message.get("id").filter(|_| message.get("method").is_none()).cloned();
    serde_json::from_value(message).ok().or_else(|| {
        let error = ErrorData::parse_error("the answer is not valid JSON-RPC", None);
        Some(JsonRpcMessage::error(error, Some(serde_json::from_value(answers?).ok()?)))
    })
}

pub(crate) struct Wire {
    carrier: Box<dyn Carrier>,
    signals: Arc<Signals>,
    sinks: HashMap<ProgressToken, ProgressSink>,
}

impl Wire {
    pub fn new(carrier: Box<dyn Carrier>, signals: Arc<Signals>) -> Self {
        Self { carrier, signals, sinks: HashMap::new() }
    }

    fn notice(&self, notification: &ServerNotification) {
        match notification {
            ServerNotification::ProgressNotification(progress) => {
                if let Some(sink) = self.sinks.get(&progress.params.progress_token).and_then(Weak::upgrade) {
                    sink(&progress_line(&progress.params));
                }
            }
            ServerNotification::ToolListChangedNotification(_)
            | ServerNotification::PromptListChangedNotification(_)
            | ServerNotification::ResourceListChangedNotification(_) => {
                self.signals.stale.store(true, Ordering::SeqCst)
            }
            _ => {}
        }
    }
}

impl Transport<RoleClient> for Wire {
    type Error = io::Error;

    fn send(&mut self, message: ClientJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        if let JsonRpcMessage::Request(sent) = &message
            && let Some(sink) = sent.request.extensions().get::<ProgressSink>()
            && let Some(token) = sent.request.get_meta().get_progress_token()
        {
            self.sinks.retain(|_, sink| sink.strong_count() > 0);
            self.sinks.insert(token, sink.clone());
        }
        self.carrier.put(message)
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        let message = self.carrier.take().await;
        match &message {
            Some(JsonRpcMessage::Notification(received)) => self.notice(&received.notification),
            None => self.signals.closed.store(true, Ordering::SeqCst),
            _ => {}
        }
        message
    }

    async fn close(&mut self) -> io::Result<()> {
        self.signals.closed.store(true, Ordering::SeqCst);
        self.carrier.end().await
    }
}

fn progress_line(progress: &ProgressNotificationParam) -> String {
    match (&progress.message, progress.total) {
        (Some(message), _) => format!("{message}\n"),
        (None, Some(total)) => format!("{}/{total}\n", progress.progress),
        (None, None) => format!("{}\n", progress.progress),
    }
}
