//! stdout, and the requests that wait for the host's answer.

use std::collections::HashMap;

use parking_lot::Mutex;
use serde_json::{Value, json};
use snaffle_server::rpc;
use tokio::{
    io::AsyncWriteExt,
    sync::{mpsc, oneshot},
};

use crate::json::{Loose, uuid};

type Answer = Result<Value, String>;

enum Outgoing {
    Line(Value),
    Flush(oneshot::Sender<()>),
}

/// Sending never waits, so a host that is busy in a callback cannot block the reader of stdin.
pub(crate) struct Wire {
    outgoing: mpsc::UnboundedSender<Outgoing>,
    /// `None` once stdin has ended, when no answer can come.
    pending: Mutex<Option<HashMap<String, oneshot::Sender<Answer>>>>,
    pub session_id: Mutex<String>,
    state: Mutex<&'static str>,
    tells_state: bool,
}

impl Wire {
    pub fn open() -> &'static Self {
        let (outgoing, queue) = mpsc::unbounded_channel();
        tokio::spawn(write(queue));
        Box::leak(Box::new(Self {
            outgoing,
            pending: Mutex::new(Some(HashMap::new())),
            session_id: Mutex::new(uuid()),
            state: Mutex::new("idle"),
            tells_state: is_set("CLAUDE_CODE_SDK_READS_SESSION_STATE")
                || is_set("CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS"),
        }))
    }

    /// Writes a line as it is.
    pub fn send(&self, line: Value) {
        drop(self.outgoing.send(Outgoing::Line(line)));
    }

    /// Writes a message of the session, with a new `uuid` unless it has one.
    pub fn emit(&self, mut message: Value) {
        message["session_id"] = self.session_id.lock().as_str().into();
        if message["uuid"].is_null() {
            message["uuid"] = uuid().into();
        }
        self.send(message);
    }

    pub fn system(&self, subtype: &str, fields: Value) {
        self.emit(json!({"type": "system", "subtype": subtype}).with(fields));
    }

    /// Says `running`, `requires_action` or `idle`, if that is news to a host that listens.
    pub fn set_state(&self, state: &'static str) {
        if std::mem::replace(&mut *self.state.lock(), state) != state && self.tells_state {
            let hidden = (!is_set("CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS")).then(|| json!({"sdk_host_only": true}));
            self.system("session_state_changed", json!({"state": state}).with(hidden.unwrap_or_default()));
        }
    }

    pub fn state(&self) -> &'static str {
        *self.state.lock()
    }

    /// Asks the host. Dropping the future tells the host to stop.
    pub async fn request(&self, request: Value) -> Answer {
        const GONE: &str = "the host closed its end before it answered";
        let (id, (sender, answer)) = (uuid(), oneshot::channel());
        self.pending.lock().as_mut().ok_or(GONE)?.insert(id.clone(), sender);
        self.send(json!({"type": "control_request", "request_id": id, "request": request}));
        let _withdraw = Withdraw { wire: self, id };
        answer.await.map_err(|_| GONE)?
    }

    /// Takes the host's answer to a request.
    pub fn settle(&self, mut response: Value) {
        let Some(waiting) = self.take(response["request_id"].text()) else { return };
        let failed = response["subtype"] != "success";
        drop(waiting.send(if failed {
            Err(response["error"].text().to_owned())
        } else {
            Ok(response["response"].take())
        }));
    }

    fn take(&self, id: &str) -> Option<oneshot::Sender<Answer>> {
        self.pending.lock().as_mut()?.remove(id)
    }

    /// Fails every request, now and later.
    pub fn hang_up(&self) {
        self.pending.lock().take();
    }

    /// Waits until all that was sent is written.
    pub async fn flush(&self) {
        let (done, written) = oneshot::channel();
        drop(self.outgoing.send(Outgoing::Flush(done)));
        let _ = written.await;
    }
}

fn is_set(variable: &str) -> bool {
    std::env::var(variable).is_ok_and(|value| value == "1" || value == "true")
}

struct Withdraw<'a> {
    wire: &'a Wire,
    id: String,
}

impl Drop for Withdraw<'_> {
    fn drop(&mut self) {
        if self.wire.take(&self.id).is_some() {
            self.wire.send(json!({"type": "control_cancel_request", "request_id": self.id}));
        }
    }
}

async fn write(mut queue: mpsc::UnboundedReceiver<Outgoing>) -> std::io::Result<()> {
    let (mut stdout, mut batch) = (rpc::stdout(), Vec::new());
    while queue.recv_many(&mut batch, 256).await > 0 {
        let (mut bytes, mut waiting) = (Vec::new(), Vec::new());
        for item in batch.drain(..) {
            match item {
                Outgoing::Line(line) => {
                    serde_json::to_writer(&mut bytes, &line)?;
                    bytes.push(b'\n');
                }
                Outgoing::Flush(done) => waiting.push(done),
            }
        }
        stdout.write_all(&bytes).await?;
        stdout.flush().await?;
        drop(waiting);
    }
    Ok(())
}
