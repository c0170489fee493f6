//! One end of a connection: it makes calls, and answers the other end's. Its reader never waits on either.

use std::{
    collections::HashMap,
    panic::AssertUnwindSafe,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use futures_util::{FutureExt, future::BoxFuture};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json, value::RawValue};
use snaffle_core::{CancellationToken, Error, ErrorCode, ErrorInfo, Method, RequestCancelParams, Result, methods};
use tokio::{
    io::{AsyncRead, AsyncWrite, AsyncWriteExt},
    sync::{mpsc, oneshot, watch},
};
use tokio_util::task::TaskTracker;

use super::{Line, Lines, MAX_MESSAGE, decode};

type Answer = Result<Box<RawValue>>;

/// The sending half.
#[derive(Clone)]
pub struct Peer(Arc<Shared>);

struct Shared {
    outbox: mpsc::UnboundedSender<Outgoing>,
    /// Whether a write is waiting for the other end to read.
    stalled: watch::Receiver<bool>,
    next_id: AtomicU64,
    /// Our calls that wait for an answer. `None` once the other end is gone.
    calls: Mutex<Option<HashMap<u64, oneshot::Sender<Answer>>>>,
    /// The other end's calls that are being answered, by the JSON text of their ids.
    serving: Mutex<HashMap<String, CancellationToken>>,
}

enum Outgoing {
    Line(Vec<u8>),
    Flush(oneshot::Sender<()>),
}

/// The receiving half.
pub struct Inbound {
    peer: Peer,
    lines: Lines<Box<dyn AsyncRead + Send + Unpin>>,
    handlers: TaskTracker,
}

#[derive(Deserialize)]
struct Incoming<'a> {
    id: Option<Value>,
    method: Option<String>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    error: Option<Value>,
}

#[derive(Serialize)]
struct Request<'a, T> {
    jsonrpc: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<u64>,
    method: &'a str,
    params: &'a T,
}

#[derive(Serialize)]
struct Success<'a> {
    jsonrpc: &'a str,
    id: &'a Value,
    result: &'a RawValue,
}

impl Peer {
    /// Starts a connection. Nothing is read until [`Inbound::run`].
    pub fn new(
        reader: Box<dyn AsyncRead + Send + Unpin>,
        writer: Box<dyn AsyncWrite + Send + Unpin>,
    ) -> (Self, Inbound) {
        let (outbox, outgoing) = mpsc::unbounded_channel();
        let (stall, stalled) = watch::channel(false);
        tokio::spawn(write_all(outgoing, writer, stall));
        let calls = Mutex::new(Some(HashMap::new()));
        let peer =
            Self(Arc::new(Shared { outbox, stalled, next_id: AtomicU64::new(1), calls, serving: Mutex::default() }));
        (peer.clone(), Inbound { peer, lines: Lines::new(reader, MAX_MESSAGE), handlers: TaskTracker::new() })
    }

    /// Calls the other end. Dropping the future cancels the call there.
    pub async fn call<M: Method>(&self, params: &M::Params) -> Result<M::Result> {
        let gone = || Error::new(ErrorCode::CallbackError, "the client has gone away");
        let (id, (answer, answered)) = (self.0.next_id.fetch_add(1, Relaxed), oneshot::channel());
        self.0.calls.lock().as_mut().ok_or_else(gone)?.insert(id, answer);
        let _cancel = CancelOnDrop(self, id);
        self.send(&Request { jsonrpc: "2.0", id: Some(id), method: M::NAME, params });
        let result = answered.await.map_err(|_| gone())??;
        decode(&result)
            .map_err(|error| Error::new(ErrorCode::CallbackError, format!("its answer is malformed: {error}")))
    }

    /// Sends a notification.
    pub fn notify<M: Method<Result = ()>>(&self, params: &M::Params) {
        self.send(&Request { jsonrpc: "2.0", id: None, method: M::NAME, params });
    }

    /// Waits while the other end is not reading what is sent, unless it has gone.
    pub async fn writable(&self) {
        drop(self.0.stalled.clone().wait_for(|stalled| !stalled).await);
    }

    /// Fails every call that waits, and every later one.
    pub fn disconnect(&self) {
        self.0.calls.lock().take();
    }

    /// Whether [`Peer::disconnect`] has been called.
    pub fn is_disconnected(&self) -> bool {
        self.0.calls.lock().is_none()
    }

    fn send(&self, message: &impl Serialize) {
        match serde_json::to_vec(message) {
            Ok(line) => drop(self.0.outbox.send(Outgoing::Line(line))),
            Err(error) => tracing::error!(%error, "a message could not be written"),
        }
    }

    fn respond(&self, id: &Value, answer: Answer) {
        match answer {
            Ok(result) => self.send(&Success { jsonrpc: "2.0", id, result: &result }),
            Err(error) => {
                let error = json!({"code": error.code.code(), "message": error.message, "data": *error});
                self.send(&json!({"jsonrpc": "2.0", "id": id, "error": error}));
            }
        }
    }

    fn take_call(&self, id: u64) -> Option<oneshot::Sender<Answer>> {
        self.0.calls.lock().as_mut()?.remove(&id)
    }

    fn settle(&self, id: &Value, answer: Answer) {
        if let Some(call) = id.as_u64().and_then(|id| self.take_call(id)) {
            drop(call.send(answer));
        }
    }
}

struct CancelOnDrop<'a>(&'a Peer, u64);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        if self.0.take_call(self.1).is_some() {
            self.0.notify::<methods::RequestCancel>(&RequestCancelParams { id: self.1 });
        }
    }
}

impl Inbound {
    /// Reads until the input ends. `dispatch` starts each request, which then runs as a task of its own.
    pub async fn run(
        &mut self,
        dispatch: impl Fn(&str, &RawValue, CancellationToken) -> Result<BoxFuture<'static, Answer>>,
    ) {
        while let Ok(Some(line)) = self.lines.next().await {
            match line {
                Line::Text(text) => match serde_json::from_str(&text) {
                    Ok(message) => self.take(message, &dispatch),
                    Err(error) => {
                        self.refuse(&text, Error::invalid(format!("this line is not a JSON-RPC message: {error}")))
                    }
                },
                Line::TooLong(head) => {
                    let message = format!("a message can have at most {} MB", MAX_MESSAGE >> 20);
                    self.refuse(&head, Error::new(ErrorCode::LimitExceeded, message));
                }
            }
        }
    }

    /// Cancels the requests in progress, and waits until their responses are written.
    pub async fn finish(self) {
        self.peer.0.serving.lock().values().for_each(CancellationToken::cancel);
        self.handlers.close();
        self.handlers.wait().await;
        let (flush, flushed) = oneshot::channel();
        drop(self.peer.0.outbox.send(Outgoing::Flush(flush)));
        drop(flushed.await);
    }

    fn take(
        &self,
        message: Incoming<'_>,
        dispatch: &impl Fn(&str, &RawValue, CancellationToken) -> Result<BoxFuture<'static, Answer>>,
    ) {
        let Incoming { id, method, params, result, error } = message;
        let empty = || RawValue::from_string("{}".into()).unwrap_or_default();
        let Some(method) = method else {
            let answer =
                error.map_or_else(|| Ok(result.map_or_else(empty, RawValue::to_owned)), |error| Err(error_of(error)));
            return self.peer.settle(&id.unwrap_or_default(), answer);
        };
        let params = params.map_or_else(|| std::borrow::Cow::Owned(empty()), std::borrow::Cow::Borrowed);
        if method == methods::RequestCancel::NAME {
            if let Ok(RequestCancelParams { id }) = decode(&params) {
                self.peer.0.serving.lock().get(&id.to_string()).inspect(|request| request.cancel());
            }
            return;
        }
        // The token is in place before the next line is read, so a cancel cannot overtake its request.
        let (cancel, peer) = (CancellationToken::new(), self.peer.clone());
        id.iter().for_each(|id| drop(peer.0.serving.lock().insert(id.to_string(), cancel.clone())));
        let work = dispatch(&method, &params, cancel);
        self.handlers.spawn(async move {
            let panicked = |_| {
                Err(Error::new(
                    ErrorCode::InternalError,
                    format!("the runtime panicked in {method}; its stderr has the details"),
                ))
            };
            let answer = AssertUnwindSafe(async { work?.await }).catch_unwind().await.unwrap_or_else(panicked);
            if let Some(id) = id {
                peer.0.serving.lock().remove(&id.to_string());
                peer.respond(&id, answer);
            }
        });
    }

    /// Fails whichever call an unreadable line belongs to, going by how it starts, so that nobody waits for ever.
    fn refuse(&self, line: &str, error: Error) {
        let head = &line[..line.floor_char_boundary(256)];
        let after_key = head.split_once("\"id\"").map(|(_, rest)| rest.trim_start_matches([':', ' ']));
        let id = after_key.and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u64>().ok());
        let at = |key| head.find(key).unwrap_or(usize::MAX);
        if at("\"result\"").min(at("\"error\"")) < at("\"method\"") {
            self.peer.settle(&id.into(), Err(error));
        } else {
            self.peer.respond(&id.into(), Err(error));
        }
    }
}

fn error_of(error: Value) -> Error {
    ErrorInfo::deserialize(&error["data"]).map(Error::from).unwrap_or_else(|_| {
        Error::new(ErrorCode::CallbackError, error["message"].as_str().unwrap_or("the client gave no reason"))
    })
}

/// Writes whatever is waiting in one go.
async fn write_all(
    mut outgoing: mpsc::UnboundedReceiver<Outgoing>,
    mut writer: Box<dyn AsyncWrite + Send + Unpin>,
    stall: watch::Sender<bool>,
) {
    let mut batch = Vec::new();
    while outgoing.recv_many(&mut batch, 256).await > 0 {
        let (mut bytes, mut flushes) = (Vec::new(), Vec::new());
        for item in batch.drain(..) {
            match item {
                Outgoing::Flush(flush) => flushes.push(flush),
                Outgoing::Line(mut line) => {
                    line.push(b'\n');
                    if bytes.is_empty() { bytes = line } else { bytes.append(&mut line) }
                }
            }
        }
        let mut write = std::pin::pin!(async { writer.write_all(&bytes).await.and(writer.flush().await) });
        let written = match write.as_mut().now_or_never() {
            Some(written) => written,
            None => {
                stall.send_replace(true);
                write.await
            }
        };
        if written.is_err() {
            return;
        }
        stall.send_if_modified(std::mem::take);
        // Dropping them says that all before them is written.
        drop(flushes);
    }
}
