//! Brings the schema up to date, safely beside other processes that do the same.

use snaffle_core::{Error, Result};
use tokio_postgres::{Client, error::SqlState};

use super::failure;

/// Version N is the first N of these. Add to the list; never edit what has been released.
const MIGRATIONS: &[&str] = &[include_str!("../../migrations/001_initial.sql")];

/// The advisory lock under which the schema changes: "snaffle" in ASCII.
const LOCK: i64 = 0x73_6e_61_66_66_6c_65;

pub(super) async fn run(client: &Client) -> Result<()> {
    let found = version(client).await?;
    if found > MIGRATIONS.len() {
        let known = MIGRATIONS.len();
        return Err(Error::config(format!(
            "the database has schema version {found}, and this snaffle-cluster knows up to {known}: upgrade it"
        )));
    }
    for (version, script) in (1..).zip(MIGRATIONS).skip(found) {
        // One message is one transaction. Whoever comes second fails at the insert, and finds the work done.
        let step = format!(
            "SELECT pg_advisory_xact_lock({LOCK});
             CREATE SCHEMA IF NOT EXISTS snaffle;
             CREATE TABLE IF NOT EXISTS snaffle.migrations (version integer PRIMARY KEY, at timestamptz DEFAULT now());
             INSERT INTO snaffle.migrations VALUES ({version});
             {script}"
        );
        if let Err(error) = client.batch_execute(&step).await
            && self::version(client).await? < version
        {
            return Err(failure(&error).context(format!("cannot migrate the database to version {version}")));
        }
    }
    Ok(())
}

async fn version(client: &Client) -> Result<usize> {
    match client.query_one("SELECT coalesce(max(version), 0) FROM snaffle.migrations", &[]).await {
        Ok(row) => Ok(row.get::<_, i32>(0) as usize),
        Err(error) if error.code() == Some(&SqlState::UNDEFINED_TABLE) => Ok(0),
        Err(error) => Err(failure(&error)),
    }
}
