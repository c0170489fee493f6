//! Temporal's part: one workflow for each session, which sees to it that exactly one worker attends to it.
//!
//! The history holds the session's id and nothing of its content. A workflow ends when its session is idle.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use snaffle_core::{Error, Result};
use temporalio_client::{Client, ClientOptions, Connection, ConnectionOptions, TlsOptions, WorkflowStartOptions};
use temporalio_common::RetryPolicy;
use temporalio_macros::{activities, workflow, workflow_methods};
use temporalio_sdk::{
    ActivityOptions, ContinueAsNewOptions, SyncWorkflowContext, WorkflowContext, WorkflowResult,
    activities::{ActivityContext, ActivityError},
};

use crate::worker::Site;

pub(crate) const DEFAULT_NAMESPACE: &str = "default";
pub(crate) const DEFAULT_QUEUE: &str = "snaffle";
/// A workflow starts afresh once its history has this many events.
const MAX_HISTORY: u32 = 200;
/// Temporal demands a limit on an activity. Heartbeats are the real one.
const YEAR: Duration = Duration::from_secs(365 * 86_400);

/// How long a worker may be silent before its sessions go to others. Workflows cannot be given settings any other way.
pub(crate) static SILENCE: OnceLock<Duration> = OnceLock::new();

/// Connects to `host:port`, or with TLS to `https://host:port`.
pub(crate) async fn connect(address: &str, namespace: &str) -> Result<Client> {
    let failed = |error: &dyn std::fmt::Display| {
        Error::config(format!("cannot connect to Temporal at {address}: {error}. Check the `temporal` address"))
    };
    let full = if address.contains("://") { address.to_owned() } else { format!("http://{address}") };
    let url = url::Url::parse(&full).map_err(|error| failed(&error))?;
    let tls = (url.scheme() == "https").then(|| {
        // It is an error only if a provider is installed already.
        drop(crate::postgres::crypto().install_default());
        TlsOptions::builder().build()
    });
    let options = ConnectionOptions::new(url)
        .identity(format!("snaffle-cluster-{}", std::process::id()))
        .maybe_tls_options(tls)
        .maybe_api_key(std::env::var("TEMPORAL_API_KEY").ok().filter(|key| !key.is_empty()))
        .connect_timeout(Duration::from_secs(5))
        .build();
    let connection = Connection::connect(options).await.map_err(|error| failed(&error))?;
    Client::new(connection, ClientOptions::new(namespace).build()).map_err(|error| failed(&error))
}

/// Asks for workers on behalf of a client.
#[derive(Clone)]
pub(crate) struct Dispatcher {
    pub client: Client,
    pub queue: String,
}

impl Dispatcher {
    /// Has a worker look at the session, even if its workflow is just about to end.
    pub async fn wake(&self, session_id: &str) {
        let (id, options) = (session_id.to_owned(), self.options(session_id));
        let sent = self.client.signal_with_start_workflow(SessionWorkflow::run, id, SessionWorkflow::wake, (), options);
        if let Err(error) = sent.await {
            tracing::warn!("Temporal did not take session {session_id}; trying again: {error}");
        }
    }

    /// Starts the session's workflow if there is none. Unlike a signal, repeating this adds nothing to a history.
    pub async fn remind(&self, session_id: &str) {
        let started = self.client.start_workflow(SessionWorkflow::run, session_id.to_owned(), self.options(session_id));
        if let Err(error) = started.await {
            tracing::debug!("session {session_id} needs no new workflow, or cannot have one: {error}");
        }
    }

    fn options(&self, session_id: &str) -> WorkflowStartOptions {
        WorkflowStartOptions::new(self.queue.clone(), format!("{}/{session_id}", self.queue)).build()
    }
}

#[workflow]
#[derive(Default)]
pub(crate) struct SessionWorkflow {
    woken: bool,
}

#[workflow_methods]
impl SessionWorkflow {
    #[run(name = "snaffle-session")]
    pub(crate) async fn run(context: &mut WorkflowContext<Self>, session_id: String) -> WorkflowResult<()> {
        loop {
            context.state_mut(|workflow| workflow.woken = false);
            let retry = RetryPolicy::builder()
                .initial_interval(Duration::from_millis(200))
                .maximum_interval(Duration::from_secs(5))
                .build();
            let options = ActivityOptions::with_start_to_close_timeout(YEAR)
                .maybe_heartbeat_timeout(SILENCE.get().copied())
                .retry_policy(retry)
                .build();
            let finished = context.execute_activity(Activities::attend, session_id.clone(), options).await?;
            if finished && !context.state(|workflow| workflow.woken) {
                return Ok(());
            }
            if context.history_length() > MAX_HISTORY {
                context.continue_as_new(session_id.clone(), ContinueAsNewOptions::default())?;
            }
        }
    }

    #[signal]
    pub(crate) fn wake(&mut self, _context: &mut SyncWorkflowContext<Self>, _input: ()) {
        self.woken = true;
    }
}

pub(crate) struct Activities(pub Arc<Site>);

#[activities]
impl Activities {
    /// Does a session's work, and says whether it is finished. If not, another worker must go on.
    #[activity]
    pub(crate) async fn attend(self: Arc<Self>, context: ActivityContext, id: String) -> Result<bool, ActivityError> {
        let replaced = snaffle_core::CancellationToken::new();
        let beat = async {
            // The SDK sends these no more often than the worker's settings say.
            while !context.is_cancelled() {
                drop(context.record_heartbeat(()).await);
                tokio::time::sleep(Duration::from_millis(250)).await;
            }
            replaced.cancel();
            std::future::pending().await
        };
        let outcome = tokio::select! {
            outcome = self.0.attend(&id, &replaced) => outcome,
            never = beat => never,
        };
        outcome.map_err(|error| {
            tracing::warn!(session = id, "{error}");
            // The message could name a file of the session, which has no place in Temporal's history.
            std::io::Error::other(format!("{}; the worker's log has the details", error.code)).into()
        })
    }
}
