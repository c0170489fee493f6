//! A client's traffic with workers: it posts commands, and acts on the mail that comes back.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, OnceLock},
    time::Duration,
};

use futures_util::StreamExt;
use parking_lot::Mutex;
use serde_json::value::RawValue;
use snaffle_agent::Sessions;
use snaffle_core::{
    CancellationToken, Error, ErrorCode, Method, Result, SessionSubscribeParams, SessionSubscribeResult, methods,
    new_id,
};
use snaffle_server::rpc::{self, Peer};
use tokio::{
    sync::{Notify, oneshot},
    time::{Instant, timeout},
};

use super::streams::{Kind, Streams};
use crate::{
    Database, Seal,
    message::{Command, Letter, Request},
    postgres::{Batch, Presence},
    temporal::Dispatcher,
};

/// How often to make sure that each request that waits still has a worker coming.
const REVIEW: Duration = Duration::from_secs(5);
/// How long a cancelled request waits for a worker to say how it ended. This outlasts a takeover.
const CANCEL_PATIENCE: Duration = Duration::from_secs(20);

pub(super) struct Exchange {
    pub seal: Seal,
    database: Database,
    dispatcher: Dispatcher,
    peer: Peer,
    streams: Streams,
    closing: CancellationToken,
    pending: Mutex<HashMap<String, Pending>>,
    /// The workers' calls that the client is answering, each with its session.
    calls: Mutex<HashMap<String, (String, CancellationToken)>>,
    presence: OnceLock<Presence>,
}

/// A request that has no response yet.
struct Pending {
    session_id: String,
    subscription: Option<u64>,
    /// Absent until its command is stored.
    posted_at: Option<Instant>,
    answer: oneshot::Sender<Result<Box<RawValue>>>,
}

impl Exchange {
    pub fn start(
        database: Database,
        dispatcher: Dispatcher,
        sessions: Sessions,
        peer: Peer,
        seal: Seal,
        closing: CancellationToken,
    ) -> Arc<Self> {
        let (streams, (pending, calls, presence)) = (Streams::new(peer.clone(), sessions), Default::default());
        let exchange = Arc::new(Self { seal, database, dispatcher, peer, streams, closing, pending, calls, presence });
        let bell = Arc::new(Notify::new());
        tokio::spawn(exchange.clone().read_mail(bell.clone()));
        exchange.presence.get_or_init(|| exchange.database.be_present(move |_| bell.notify_one()));
        exchange
    }

    /// Has a worker answer the request, whichever worker that turns out to be.
    pub async fn request(&self, request: Request, cancel: &CancellationToken) -> Result<Box<RawValue>> {
        let (id, session_id, subscription) = (new_id(), request.session()?.to_owned(), request.subscription);
        let kind = if request.is::<methods::SessionRun>() { Kind::Run } else { Kind::Wait };
        subscription.map(|number| self.streams.add(number, &session_id, kind, None)).transpose()?;
        let (answer, mut answered) = oneshot::channel();
        let pending = Pending { session_id: session_id.clone(), subscription, posted_at: None, answer };
        self.pending.lock().insert(id.clone(), pending);

        let exchange = async {
            let command = Command::Request { params: request.params()?, method: request.method };
            if !self.post(&session_id, &id, &command).await? {
                let (dispatcher, session_id) = (self.dispatcher.clone(), session_id.clone());
                tokio::spawn(async move { dispatcher.wake(&session_id).await });
            }
            self.pending.lock().entry(id.clone()).and_modify(|pending| pending.posted_at = Some(Instant::now()));
            tokio::select! {
                biased;
                Ok(result) = &mut answered => return result,
                () = cancel.cancelled() => {}
                () = self.closing.cancelled() => {
                    let message = format!("the client has left. Session {session_id} goes on; wait() attaches again");
                    return Err(Error::new(ErrorCode::Cancelled, message));
                }
            }
            let patience = if self.database.cancel(&session_id, &id).await? { CANCEL_PATIENCE } else { Duration::ZERO };
            timeout(patience, answered).await.ok().and_then(Result::ok).unwrap_or_else(|| Err(Error::cancelled()))
        };
        let result = exchange.await;
        self.pending.lock().remove(&id);
        subscription.map(|number| self.streams.remove(number));
        result
    }

    /// Delivers what is stored, and leaves a command for every worker that holds the session from now on.
    pub async fn subscribe(&self, request: Request) -> Result<Box<RawValue>> {
        let SessionSubscribeParams { session_id, subscription, after, .. } = rpc::decode(&request.params()?)?;
        let id = new_id();
        self.streams.add(subscription, &session_id, Kind::Standing(id.clone()), Some(after.unwrap_or(u64::MAX)))?;
        let attached = async {
            let seq = self.streams.replay(subscription).await?;
            self.stand(&session_id, &id, subscription).await?;
            rpc::encode(&SessionSubscribeResult { seq })
        };
        attached.await.inspect_err(|_| drop(self.streams.remove(subscription)))
    }

    async fn stand(&self, session_id: &str, id: &str, subscription: u64) -> Result<()> {
        let request = Request::bare::<methods::SessionSubscribe>(session_id, Some(subscription));
        if self.post(session_id, id, &Command::Request { params: request.params()?, method: request.method }).await? {
            return Ok(());
        }
        // A worker may have come and gone in the meantime.
        self.streams.catch_up(subscription, u64::MAX).await
    }

    /// Passes `event/ack` or `event/unsubscribe` on to the worker that it concerns.
    pub async fn notify(&self, request: Request) -> Result<Box<RawValue>> {
        let subscription = request.subscription.ok_or_else(|| Error::invalid("`subscription` is missing"))?;
        let mut session_id = self.streams.acknowledge(subscription);
        if request.is::<methods::EventUnsubscribe>()
            && let Some((session, kind)) = self.streams.remove(subscription)
        {
            session_id = Some(session);
            if let Kind::Standing(command) = kind {
                self.database.withdraw(&command).await?;
            }
        }
        if let Some(session_id) = session_id {
            self.tell(&session_id, Command::Notification { params: request.params()?, method: request.method }).await?;
        }
        rpc::encode(&())
    }

    /// Ends this client's subscriptions to a session that is being closed.
    pub async fn end_subscriptions(&self, session_id: &str) -> Result<()> {
        for command in self.streams.end_standing(session_id).await {
            self.database.withdraw(&command).await?;
        }
        Ok(())
    }

    async fn post(&self, session_id: &str, id: &str, command: &Command) -> Result<bool> {
        self.database.post(session_id, id, &self.seal.close(session_id, command)?).await
    }

    /// Sends what only the present worker has a use for.
    async fn tell(&self, session_id: &str, command: Command) -> Result<()> {
        let id = new_id();
        if self.post(session_id, &id, &command).await? { Ok(()) } else { self.database.withdraw(&id).await }
    }

    async fn read_mail(self: Arc<Self>, bell: Arc<Notify>) {
        let (mut read, mut stamps, mut reviewed_at) = (Vec::new(), HashMap::new(), Instant::now());
        let mut standing = Vec::new();
        loop {
            let round = async {
                // A command goes in the transaction that sends its response, so look for it before collecting.
                let mut vanished = Vec::new();
                if reviewed_at.elapsed() >= REVIEW {
                    (vanished, reviewed_at) = (self.review(&standing).await?, Instant::now());
                    // By the next review, these will have been stored.
                    standing = self.streams.standing();
                }
                for batch in self.database.collect(&mut read).await? {
                    self.open(batch, &mut stamps).await;
                }
                for id in vanished {
                    let message = "the session was deleted, or this client was silent for an hour";
                    let error = Error::new(ErrorCode::SessionNotFound, message);
                    match self.pending.lock().remove(&id) {
                        Some(pending) => drop(pending.answer.send(Err(error))),
                        None => self.streams.fail_standing(&id, Some(error.into())),
                    }
                }
                Ok::<_, Error>(())
            };
            if let Err(error) = round.await {
                tracing::warn!("{error}");
            }
            drop(timeout(REVIEW, bell.notified()).await);
        }
    }

    /// Asks again for workers that have not come, and gives the commands that are no longer stored.
    async fn review(&self, standing: &[String]) -> Result<Vec<String>> {
        let is_old = |pending: &Pending| pending.posted_at.is_some_and(|time| time.elapsed() >= REVIEW);
        let mut sessions: HashMap<_, _> = (self.pending.lock().iter().filter(|(_, pending)| is_old(pending)))
            .map(|(id, pending)| (id.clone(), pending.session_id.clone()))
            .collect();
        let mut gone: HashSet<_> = sessions.keys().chain(standing).cloned().collect();
        if gone.is_empty() {
            return Ok(Vec::new());
        }
        let mut unheld = Vec::new();
        for (id, is_held) in self.database.outstanding(&Vec::from_iter(gone.clone())).await? {
            gone.remove(&id);
            unheld.extend(sessions.remove(&id).filter(|_| !is_held));
        }
        if !unheld.is_empty() {
            let dispatcher = self.dispatcher.clone();
            tracing::warn!("{} requests wait for a worker on the task queue {:?}", unheld.len(), dispatcher.queue);
            tokio::spawn(timeout(REVIEW, async move {
                futures_util::stream::iter(&unheld).for_each_concurrent(8, |id| dispatcher.remind(id)).await;
            }));
        }
        Ok(gone.into_iter().collect())
    }

    async fn open(self: &Arc<Self>, batch: Batch, stamps: &mut HashMap<String, (i64, i64)>) {
        let Batch { session_id, stamp, letters } = batch;
        let last = stamps.entry(session_id.clone()).or_default();
        if stamp <= *last {
            return;
        }
        if stamp.0 > std::mem::replace(last, stamp).0 {
            // The worker that made these calls has been replaced.
            self.calls.lock().values().filter(|(of, _)| *of == session_id).for_each(|(_, call)| call.cancel());
        }
        let letters = serde_json::from_str::<Vec<&RawValue>>(&letters).unwrap_or_default();
        for letter in letters {
            if let Err(error) = async { self.act(&session_id, rpc::decode(letter)?).await }.await {
                tracing::warn!("a worker's message about session {session_id} was lost: {error}");
            }
        }
    }

    async fn act(self: &Arc<Self>, session_id: &str, letter: Letter) -> Result<()> {
        match letter {
            // Whichever client has closed the session ends its own subscriptions. Those of others go on.
            Letter::Events(batch) if batch.done == Some(true) => {
                let id = new_id();
                if let Some(old) = self.streams.renew(batch.subscription, &id) {
                    self.database.withdraw(&old).await?;
                    if let Err(error) = self.stand(session_id, &id, batch.subscription).await {
                        self.streams.fail_standing(&id, Some(error.into()));
                    }
                }
            }
            Letter::Events(batch) => self.streams.deliver(session_id, batch).await?,
            Letter::CatchUp { subscription, seq } => self.streams.catch_up(subscription, seq).await?,
            Letter::Response { command, outcome } => {
                let Some(pending) = self.pending.lock().remove(&command) else {
                    self.streams.fail_standing(&command, outcome.err());
                    return Ok(());
                };
                let delivered = self.streams.complete(pending.subscription).await;
                drop(pending.answer.send(outcome.map_err(Into::into)));
                delivered?;
            }
            Letter::Call { id, method, params } => self.call(session_id, id, method, params),
            Letter::CancelCall { id } => self.calls.lock().get(&id).into_iter().for_each(|(_, call)| call.cancel()),
        }
        Ok(())
    }

    fn call(self: &Arc<Self>, session_id: &str, id: String, method: String, params: Box<RawValue>) {
        // A client that is leaving gives no answer, not even a failure: the call is then put to the next one.
        let (exchange, session_id, cancel) = (self.clone(), session_id.to_owned(), self.closing.child_token());
        self.calls.lock().insert(id.clone(), (session_id.clone(), cancel.clone()));
        tokio::spawn(async move {
            let outcome = cancel.run_until_cancelled(ask(&exchange.peer, &method, &params)).await;
            exchange.calls.lock().remove(&id);
            let Some(outcome) = outcome else { return };
            let answer = Command::Answer { call: id, outcome: outcome.map_err(Into::into) };
            if let Err(error) = exchange.tell(&session_id, answer).await {
                tracing::warn!("the answer to {method} could not be stored: {error}");
            }
        });
    }
}

async fn ask(peer: &Peer, method: &str, params: &RawValue) -> Result<Box<RawValue>> {
    async fn typed<M: Method>(peer: &Peer, params: &RawValue) -> Result<Box<RawValue>> {
        rpc::encode(&peer.call::<M>(&rpc::decode(params)?).await?)
    }
    match method {
        methods::ToolCall::NAME => typed::<methods::ToolCall>(peer, params).await,
        methods::PermissionRequest::NAME => typed::<methods::PermissionRequest>(peer, params).await,
        methods::HookCall::NAME => typed::<methods::HookCall>(peer, params).await,
        methods::CommandExpand::NAME => typed::<methods::CommandExpand>(peer, params).await,
        _ => Err(Error::new(ErrorCode::CallbackError, format!("this client is too old for {method}"))),
    }
}
