//! Everything that is kept in PostgreSQL: sessions, snapshots, and the messages between clients and workers.

mod address;
mod catalog;
mod hold;
mod log;
mod mailbox;
mod migrate;
mod objects;
mod presence;

use std::{error::Error as _, sync::Arc, time::Duration};

use deadpool_postgres::{Manager, Pool, PoolError};
use snaffle_core::{Error, Result, new_id};
use tokio::time::Instant;
use tokio_postgres::{Row, error::SqlState, types::ToSql};

use self::address::Address;
pub(crate) use self::{
    address::crypto,
    hold::{Hold, Inbox, Posted, Seized},
    log::Alongside,
    mailbox::Batch,
    presence::Presence,
};
pub use self::{catalog::PostgresStore, objects::PostgresObjects};

/// How long a statement is tried again while the server is away.
const PATIENCE: Duration = Duration::from_secs(60);

/// A pool of connections, and this process's name among the cluster's peers.
#[derive(Clone)]
pub struct Database {
    pool: Pool,
    address: Arc<Address>,
    peer: Arc<str>,
}

impl Database {
    /// Connects, and brings the schema up to date.
    pub async fn connect(url: &str, connections: usize) -> Result<Self> {
        let address = Address::parse(url)?;
        let manager = Manager::new(address.config.clone(), address.tls.clone());
        let pool = Pool::builder(manager).max_size(connections).build().map_err(|error| failure(&error))?;
        let unreachable = |error| {
            let fix = "Check the `postgres` URL; a server without TLS needs sslmode=disable";
            Error::config(format!("cannot connect to PostgreSQL: {}. {fix}", cause(&error)))
        };
        migrate::run(&*pool.get().await.map_err(unreachable)?).await?;
        let database = Self { pool, address: Arc::new(address), peer: format!("snaffle-{}", new_id()).into() };
        database.report().await?;
        Ok(database)
    }

    /// This process's name, which is also the channel that it listens on.
    pub(crate) fn peer(&self) -> &str {
        &self.peer
    }

    /// Runs one statement, and waits out a restart of the server. The statement must be safe to run twice.
    async fn query(&self, sql: &str, params: &[&(dyn ToSql + Sync)]) -> Result<Vec<Row>> {
        let (start, mut pause) = (Instant::now(), Duration::from_millis(10));
        loop {
            let attempt = async {
                let connection = self.pool.get().await?;
                let statement = connection.prepare_cached(sql).await?;
                Ok::<_, PoolError>(connection.query(&statement, params).await?)
            };
            match attempt.await {
                Ok(rows) => return Ok(rows),
                Err(error) if is_passing(&error) && start.elapsed() < PATIENCE => tokio::time::sleep(pause).await,
                Err(error) => return Err(failure(&error)),
            }
            pause = (pause * 2).min(Duration::from_millis(500));
        }
    }

    /// The same, for a statement that gives at most one row.
    async fn row(&self, sql: &str, params: &[&(dyn ToSql + Sync)]) -> Result<Option<Row>> {
        Ok(self.query(sql, params).await?.pop())
    }

    /// The same, for a statement that gives one truth value. No row, or null, is false.
    async fn ask(&self, sql: &str, params: &[&(dyn ToSql + Sync)]) -> Result<bool> {
        Ok(self.row(sql, params).await?.and_then(|row| row.get(0)) == Some(true))
    }
}

/// Whether the server was away or busy, or the statement lost a race with a deletion.
fn is_passing(error: &PoolError) -> bool {
    let PoolError::Backend(error) = error else { return false };
    error.code().is_none_or(|state| {
        let lost_race = [SqlState::FOREIGN_KEY_VIOLATION, SqlState::T_R_DEADLOCK_DETECTED].contains(state);
        lost_race || ["08", "53300", "57P"].iter().any(|class| state.code().starts_with(class))
    })
}

/// The innermost error, which is the one that says what happened.
fn cause(error: &PoolError) -> String {
    let innermost = std::iter::successors(error.source(), |error| (*error).source()).last();
    innermost.map_or_else(|| error.to_string(), ToString::to_string)
}

fn failure(error: &(dyn std::error::Error + 'static)) -> Error {
    let innermost = std::iter::successors(Some(error), |error| (*error).source()).last().unwrap_or(error);
    Error::store(format!("PostgreSQL failed: {innermost}"))
}
