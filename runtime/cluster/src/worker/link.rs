//! A worker's way to its clients: events, results and callbacks leave as mail, and answers come back as commands.

use std::{collections::HashMap, sync::Arc, time::Duration};

use async_trait::async_trait;
use parking_lot::Mutex;
use snaffle_core::{
    CommandExpandParams, CommandExpandResult, Error, EventDeliverParams, HookAnswer, HookCallParams, IndexMap, Method,
    PermissionRequestParams, PermissionRequestResult, Result, ToolCallParams, ToolCallResult, methods, new_id,
};
use snaffle_server::{Host, rpc};
use tokio::sync::{Notify, oneshot};

use super::shift::{End, Shift};
use crate::message::{Letter, Outcome};

/// Events wait this long for company, so that a streamed reply is not one commit for each token.
const EVENT_PACE: Duration = Duration::from_millis(40);
/// How often a call that waits makes sure that its client is still there.
const WATCH: Duration = Duration::from_millis(500);

/// The mail of one shift.
pub(super) struct Outbox {
    shift: Arc<Shift>,
    waiting: Mutex<IndexMap<String, Bundle>>,
    /// The number of the last batch. Its lock keeps batches in order.
    sent: tokio::sync::Mutex<i64>,
    filled: Notify,
    urgent: Notify,
    calls: Mutex<HashMap<String, oneshot::Sender<Outcome>>>,
}

/// What waits for one client.
#[derive(Default)]
struct Bundle {
    letters: Vec<Letter>,
    /// Commands that are done with. They are removed in the transaction that sends the letters.
    answered: Vec<String>,
}

impl Outbox {
    pub fn start(shift: Arc<Shift>) -> Arc<Self> {
        let (waiting, sent, filled, urgent, calls) = Default::default();
        let outbox = Arc::new(Self { shift, waiting, sent, filled, urgent, calls });
        let pump = outbox.clone();
        tokio::spawn(async move {
            while pump.shift.ended.run_until_cancelled(pump.filled.notified()).await.is_some() {
                drop(tokio::time::timeout(EVENT_PACE, pump.urgent.notified()).await);
                pump.flush().await;
            }
        });
        outbox
    }

    /// Queues a letter, the removal of a command, or both. After the shift has ended, the next worker speaks for it.
    pub fn push(&self, client: &str, letter: Option<Letter>, answered: Option<String>) {
        if !self.shift.ended.is_cancelled() {
            self.push_last(client, letter, answered);
        }
    }

    /// The same, even after the shift has ended.
    pub fn push_last(&self, client: &str, letter: Option<Letter>, answered: Option<String>) {
        let is_awaited = matches!(letter, Some(Letter::Response { .. } | Letter::Call { .. }));
        let mut waiting = self.waiting.lock();
        let bundle = waiting.entry(client.to_owned()).or_default();
        bundle.letters.extend(letter);
        bundle.answered.extend(answered);
        self.filled.notify_one();
        if is_awaited {
            self.urgent.notify_one();
        }
    }

    pub async fn flush(&self) {
        let mut number = self.sent.lock().await;
        let waiting = std::mem::take(&mut *self.waiting.lock());
        for (client, Bundle { letters, answered }) in waiting {
            *number += 1;
            let sent = async {
                let letters = (!letters.is_empty()).then(|| rpc::encode(&letters)).transpose()?;
                let letters = letters.map(|json| Box::<str>::from(json).into());
                let held = self.shift.hold.send(&client, *number, letters, &answered).await?;
                held.then_some(()).ok_or_else(|| snaffle_store::parts::overtaken(&self.shift.hold.session_id))
            };
            if let Err(error) = sent.await {
                self.shift.end(End::Lost(error));
                return;
            }
        }
    }

    /// Takes a client's answer. One for an earlier worker's call is dropped.
    pub fn answer(&self, call: &str, outcome: Outcome) {
        if let Some(waiting) = self.calls.lock().remove(call) {
            drop(waiting.send(outcome));
        }
    }
}

/// One client, as the handlers see it.
pub(super) struct RemoteClient {
    pub outbox: Arc<Outbox>,
    pub id: String,
}

impl RemoteClient {
    async fn call<M: Method>(&self, params: &M::Params) -> Result<M::Result> {
        let (id, params, (answer, answered)) = (new_id(), rpc::encode(params)?, oneshot::channel());
        self.outbox.calls.lock().insert(id.clone(), answer);
        let _cancel = CancelOnDrop(self, id.clone());
        self.outbox.push(&self.id, Some(Letter::Call { id, method: M::NAME.into(), params }), None);
        rpc::decode(&answered.await.map_err(|_| Error::cancelled())??)
    }

    /// Calls on behalf of a run. If the client has gone, this ends the shift instead of failing the call, and the step
    /// is taken again when another client comes.
    async fn call_in_run<M: Method>(&self, session_id: &str, params: &M::Params) -> Result<M::Result> {
        let shift = &self.outbox.shift;
        let watch = async {
            while !shift.ended.is_cancelled() {
                tokio::time::sleep(WATCH).await;
                if shift.hold.database.is_alive(&self.id).await == Ok(false) {
                    // If this is itself a write or exec call, its outcome is unknown already.
                    shift.stop_acting(session_id);
                    shift.end_if_quiet(End::Stalled);
                }
            }
        };
        tokio::select! {
            answer = self.call::<M>(params) => answer,
            () = watch => Err(Error::cancelled()),
        }
    }
}

struct CancelOnDrop<'a>(&'a RemoteClient, String);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        let Self(client, id) = self;
        if client.outbox.calls.lock().remove(id).is_some() {
            client.outbox.push(&client.id, Some(Letter::CancelCall { id: id.clone() }), None);
        }
    }
}

#[async_trait]
impl Host for RemoteClient {
    fn deliver(&self, batch: EventDeliverParams) {
        self.outbox.push(&self.id, Some(Letter::Events(batch)), None);
    }

    async fn call_tool(&self, params: ToolCallParams) -> Result<ToolCallResult> {
        self.call_in_run::<methods::ToolCall>(&params.session_id, &params).await
    }

    async fn request_permission(&self, params: PermissionRequestParams) -> Result<PermissionRequestResult> {
        self.call_in_run::<methods::PermissionRequest>(&params.request.session_id, &params).await
    }

    async fn call_hook(&self, params: HookCallParams) -> Result<HookAnswer> {
        self.call_in_run::<methods::HookCall>(params.event.session_id(), &params).await
    }

    async fn expand_command(&self, params: CommandExpandParams) -> Result<CommandExpandResult> {
        self.call::<methods::CommandExpand>(&params).await
    }
}
