//! The worker: it takes sessions from Temporal, and runs them in local copies of their workspaces.

mod attendance;
mod ceiling;
mod desk;
mod link;
mod log;
mod monitor;
mod shift;

use std::{collections::HashMap, net::SocketAddr, path::PathBuf, sync::Arc, time::Duration};

use parking_lot::Mutex;
use snaffle_core::{CancellationToken, Error, Result, seconds};
use snaffle_server::{Runtime, rpc};
use temporalio_common::worker::WorkerDeploymentOptions;
use temporalio_sdk::{
    WorkerOptions,
    runtime::{
        PollerBehavior,
        worker_tuner::{FixedSizeSlotSupplier, TunerHolder, WorkerTuner},
    },
};
use tokio::sync::Notify;

use self::{ceiling::Limits, monitor::Counters, shift::End};
use crate::{
    Database, Seal,
    temporal::{self, Activities, DEFAULT_NAMESPACE, DEFAULT_QUEUE, SessionWorkflow},
};

/// A worker's settings.
#[derive(clap::Args)]
pub struct Worker {
    /// Temporal's HOST:PORT, or https://HOST:PORT for TLS.
    #[arg(long, value_name = "ADDRESS", env = "SNAFFLE_TEMPORAL")]
    temporal: String,
    /// PostgreSQL's URL. Pass one with a password in the variable: other users can see arguments.
    #[arg(long, value_name = "URL", env = "SNAFFLE_POSTGRES", hide_env_values = true)]
    postgres: String,
    /// A folder for the sessions' files. Use the same path on every worker.
    #[arg(long, value_name = "DIR")]
    workspaces: PathBuf,
    /// The Temporal namespace.
    #[arg(long, default_value = DEFAULT_NAMESPACE)]
    namespace: String,
    /// The task queue.
    #[arg(long, default_value = DEFAULT_QUEUE)]
    task_queue: String,
    /// Serve /health and /metrics at this address.
    #[arg(long, value_name = "IP:PORT")]
    listen: Option<SocketAddr>,
    /// The most sessions to hold at once.
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u16).range(1..))]
    sessions: u16,
    /// The most connections to PostgreSQL, besides one that listens.
    #[arg(long, default_value_t = 16, value_parser = clap::value_parser!(u16).range(1..))]
    connections: u16,
    /// How long a worker may be silent before others take its sessions over.
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u16).range(2..))]
    takeover: u16,
    /// How long to hold an idle session, so that its next prompt needs no restore.
    #[arg(long, value_name = "SECONDS", default_value_t = 10.0)]
    linger: f64,
    /// How long after SIGTERM a step may take to end.
    #[arg(long, value_name = "SECONDS", default_value_t = 25.0)]
    drain: f64,
    #[command(flatten)]
    limits: Limits,
}

/// What all the sessions of a worker share.
pub(crate) struct Site {
    database: Database,
    seal: Seal,
    runtime: Runtime,
    limits: Arc<Limits>,
    workspaces: PathBuf,
    linger: Duration,
    /// Fires at SIGTERM: stop at the next point where nothing is lost.
    draining: CancellationToken,
    /// Fires when the time to drain is over.
    closing: CancellationToken,
    bells: Arc<Bells>,
    counters: Counters,
}

/// For each session that is held here, what rings when its commands change.
type Bells = Mutex<HashMap<String, Arc<Notify>>>;

impl Worker {
    /// Works until SIGTERM or SIGINT, and then until its sessions are handed over.
    pub async fn run(self, seal: Seal) -> Result<()> {
        let site = Arc::new(Site {
            limits: Arc::new(self.limits.clone().validated()?),
            workspaces: desk::prepare(&self.workspaces)?,
            database: Database::connect(&self.postgres, self.connections.into()).await?,
            seal,
            runtime: Runtime::default(),
            linger: seconds(self.linger),
            draining: CancellationToken::new(),
            closing: CancellationToken::new(),
            bells: Arc::default(),
            counters: Counters::default(),
        });
        let bells = site.bells.clone();
        let _presence = site.database.be_present(move |session| match session {
            Some(id) => bells.lock().get(id).into_iter().for_each(|bell| bell.notify_one()),
            None => bells.lock().values().for_each(|bell| bell.notify_one()),
        });

        let failed = |error: &dyn std::fmt::Display| Error::config(format!("the Temporal worker failed: {error}"));
        let client = temporal::connect(&self.temporal, &self.namespace).await?;
        let runtime =
            temporalio_sdk::Runtime::from_current_tokio(Default::default()).map_err(|error| failed(&error))?;
        let mut worker = temporalio_sdk::Worker::new(&runtime, client, self.options(&site).map_err(|e| failed(&e))?)
            .map_err(|error| failed(&error))?;
        if let Some(address) = self.listen {
            monitor::start(address, site.clone()).await?;
        }
        tracing::info!(queue = self.task_queue, "waiting for sessions");

        let stop_polling = worker.shutdown_handle();
        let drain = async {
            rpc::termination().await;
            tracing::info!("draining");
            stop_polling();
            site.draining.cancel();
            tokio::time::sleep(seconds(self.drain)).await;
            site.closing.cancel();
            // Temporal may be away, and then nobody hears that the sessions are free until they time out.
            tokio::time::sleep(Duration::from_secs(4)).await;
        };
        tokio::select! {
            ended = worker.run() => ended.map_err(|error| failed(&error))?,
            () = drain => {}
            never = site.sweep() => never,
        }
        drop(tokio::time::timeout(Duration::from_secs(1), site.database.leave()).await);
        Ok(())
    }

    fn options(&self, site: &Arc<Site>) -> Result<WorkerOptions, temporalio_sdk::WorkflowRegistrationError> {
        let silence = *temporal::SILENCE.get_or_init(|| Duration::from_secs(self.takeover.into()));
        let slots = FixedSizeSlotSupplier::new;
        let tuner = TunerHolder::builder()
            .activity_task_slot_supplier(slots(self.sessions.into()))
            .workflow_task_slot_supplier(slots(32))
            .local_activity_task_slot_supplier(slots(1))
            .nexus_task_slot_supplier(slots(1))
            .build();
        Ok(WorkerOptions::new(&self.task_queue)
            // Without one, the SDK hashes the whole executable at start.
            .deployment_options(WorkerDeploymentOptions::from_build_id(env!("CARGO_PKG_VERSION").into()))
            .tuner(WorkerTuner::TunerHolder(tuner))
            // Histories are short, and a cached workflow would wait for a worker that has died.
            .max_cached_workflows(0)
            // Each open poll of a machine that has lost power swallows a task, which then has to time out.
            .workflow_task_poller_behavior(PollerBehavior::SimpleMaximum(2))
            .activity_task_poller_behavior(PollerBehavior::SimpleMaximum(1))
            .max_heartbeat_throttle_interval(silence / 4)
            .register_activities(Activities(site.clone()))
            .register_workflow::<SessionWorkflow>()?
            .build())
    }
}

impl Site {
    /// Does a session's work, and says whether it is finished. `replaced` fires if Temporal has given up on us.
    pub async fn attend(self: &Arc<Self>, id: &str, replaced: &CancellationToken) -> Result<bool> {
        while !self.draining.is_cancelled() {
            let Some(seized) = self.database.seize(id).await? else { return Ok(true) };
            match attendance::run(self, seized, replaced).await? {
                End::Idle => return Ok(true),
                End::Drained => break,
                End::Lost(error) => return Err(error),
                // Another client may be waiting to go on with it.
                End::Stalled => {}
            }
        }
        Ok(false)
    }

    async fn sweep(&self) {
        loop {
            if let Err(error) = self.database.sweep().await {
                tracing::warn!("{error}");
            }
            tokio::time::sleep(Duration::from_secs(600)).await;
        }
    }
}
