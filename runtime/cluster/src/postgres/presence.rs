//! Being a peer: reporting that this process is alive, and hearing when there is something for it.

use std::{future::poll_fn, time::Duration};

use snaffle_core::Result;
use tokio_postgres::AsyncMessage;
use tokio_util::task::AbortOnDropHandle;

use super::Database;

/// A peer counts as gone after five missed reports.
const REPORT: Duration = Duration::from_secs(2);

/// Reports and listens until it is dropped.
pub(crate) struct Presence {
    _task: AbortOnDropHandle<()>,
}

impl Database {
    /// Calls `heard` with the session that each notification is about, or with none when some may have been missed.
    pub(crate) fn be_present(&self, heard: impl Fn(Option<&str>) + Send + Sync + 'static) -> Presence {
        let database = self.clone();
        let task = tokio::spawn(async move {
            let report = async {
                loop {
                    tokio::time::sleep(REPORT).await;
                    if let Err(error) = database.report().await {
                        tracing::warn!("{error}");
                    }
                }
            };
            let listen = async {
                loop {
                    if let Err(error) = database.listen(&heard).await {
                        tracing::debug!("cannot listen to PostgreSQL: {error}");
                    }
                    tokio::time::sleep(Duration::from_millis(250)).await;
                }
            };
            tokio::join!(report, listen);
        });
        Presence { _task: AbortOnDropHandle::new(task) }
    }

    async fn listen(&self, heard: &impl Fn(Option<&str>)) -> Result<(), tokio_postgres::Error> {
        let (client, mut connection) = self.address.config.connect(self.address.tls.clone()).await?;
        let begin = async {
            client.batch_execute(&format!("LISTEN \"{}\"", self.peer)).await?;
            heard(None);
            std::future::pending().await
        };
        let receive = async {
            while let Some(message) = poll_fn(|context| connection.poll_message(context)).await {
                if let AsyncMessage::Notification(notification) = message? {
                    heard(Some(notification.payload()));
                }
            }
            Ok(())
        };
        tokio::select! {
            failed = begin => failed,
            ended = receive => ended,
        }
    }

    pub(crate) async fn report(&self) -> Result<()> {
        let sql = "INSERT INTO snaffle.peers VALUES ($1) ON CONFLICT (id) DO UPDATE SET seen_at = now()";
        self.query(sql, &[&self.peer()]).await.map(drop)
    }

    pub(crate) async fn is_alive(&self, peer: &str) -> Result<bool> {
        self.ask("SELECT snaffle.is_alive($1)", &[&peer]).await
    }

    /// Leaves the cluster. Commands that were cancelled stay, so that their worker still hears of it.
    pub(crate) async fn leave(&self) -> Result<()> {
        let sql = "WITH gone AS (DELETE FROM snaffle.commands WHERE client = $1 AND NOT cancelled)
                   DELETE FROM snaffle.peers WHERE id = $1";
        self.query(sql, &[&self.peer()]).await.map(drop)
    }

    /// Removes what peers left behind when they were killed.
    pub(crate) async fn sweep(&self) -> Result<()> {
        let sql = "WITH gone AS (DELETE FROM snaffle.peers WHERE seen_at < now() - interval '1 hour')
                   DELETE FROM snaffle.commands
                   WHERE posted_at < now() - interval '1 hour' AND client NOT IN (SELECT id FROM snaffle.peers)";
        self.query(sql, &[]).await.map(drop)
    }
}
