//! One worker's spell on one session, and the ways in which it ends.
//!
//! To put a run aside, a worker does on purpose what a crash does: it stops writing, and the log keeps the run open.
//! It picks a moment when no write or exec call is under way, so that nothing becomes "outcome unknown".

use std::{collections::HashSet, sync::Arc};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use snaffle_core::{CancellationToken, Error, HookName, OPTIONS, Options, Result};
use snaffle_server::options;

use super::Site;
use crate::{
    message::{Request, fields},
    postgres::Hold,
};

/// Why a shift ended.
#[derive(Debug, Clone)]
pub(super) enum End {
    /// There was nothing more to do.
    Idle,
    /// The run needs a client that has gone.
    Stalled,
    /// The worker is shutting down.
    Drained,
    /// The hold was lost, or the database was away for too long.
    Lost(Error),
}

pub(super) struct Shift {
    pub site: Arc<Site>,
    pub hold: Hold,
    /// Once this fires, nothing more is stored or sent.
    pub ended: CancellationToken,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    end: Option<End>,
    /// The sessions, of the root and its subagents, in which a write or exec call has begun and has no stored result.
    acting: HashSet<String>,
    driver: Option<Arc<Driver>>,
}

impl Shift {
    pub fn new(site: Arc<Site>, hold: Hold) -> Arc<Self> {
        Arc::new(Self { site, hold, ended: CancellationToken::new(), state: Mutex::default() })
    }

    /// Ends the shift now, unless it has ended already. Gives the reason that counts.
    pub fn end(&self, end: End) -> End {
        let mut state = self.state.lock();
        self.ended.cancel();
        state.end.get_or_insert(end).clone()
    }

    /// Ends the shift if no call would be cut short.
    pub fn end_if_quiet(&self, end: End) {
        let mut state = self.state.lock();
        if state.acting.is_empty() {
            self.ended.cancel();
            state.end.get_or_insert(end);
        }
    }

    /// Fails once the shift has ended.
    pub fn check(&self) -> Result<()> {
        if self.ended.is_cancelled() { Err(Error::store("this worker has put the session aside")) } else { Ok(()) }
    }

    pub fn begin_acting(&self, session_id: &str) -> Result<()> {
        let mut state = self.state.lock();
        self.check().map(|()| _ = state.acting.insert(session_id.to_owned()))
    }

    pub fn stop_acting(&self, session_id: &str) {
        self.state.lock().acting.remove(session_id);
    }

    pub fn is_acting(&self, session_id: &str) -> bool {
        self.state.lock().acting.contains(session_id)
    }

    pub fn driver(&self) -> Option<Arc<Driver>> {
        self.state.lock().driver.clone()
    }

    pub fn drive_with(&self, driver: Arc<Driver>) {
        self.state.lock().driver = Some(driver);
    }
}

/// The client that last gave the session work, with the options that the log does not keep. It is stored, sealed,
/// until the session is idle, so that another worker can go on without that client.
#[derive(Serialize, Deserialize)]
pub(super) struct Driver {
    pub client: String,
    /// The command that gave the work.
    pub command: String,
    pub options: Options,
}

impl Driver {
    pub fn of(client: &str, command: &str, request: &Request) -> Self {
        let mut unstored = request.overrides.as_ref().map(fields).unwrap_or_default();
        unstored.retain(|name, _| OPTIONS.iter().any(|option| option.name == name && !option.stored));
        let unstored = serde_json::from_value(unstored.into()).unwrap_or_default();
        let options = options::merge([&request.options, &unstored]);
        Self { client: client.to_owned(), command: command.to_owned(), options }
    }

    /// Whether a call to this tool cannot reach its result without the client.
    pub fn is_needed_for(&self, tool: &str) -> bool {
        self.options.host_tools.iter().flatten().any(|own| own.name == tool)
            || self.options.hooks.iter().flatten().any(|hook| hook.event == HookName::ToolResult)
    }
}
