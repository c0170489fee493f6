//! A client's side of the exchange with workers: posting commands, and collecting mail.

use snaffle_core::Result;
use snaffle_store::parts;

use super::Database;

/// What one worker sent at once.
pub(crate) struct Batch {
    pub session_id: String,
    /// The worker's epoch, and the batch's number in it. A batch can arrive twice.
    pub stamp: (i64, i64),
    pub letters: String,
}

impl Database {
    /// Stores a command, and says whether a worker is attending to the session.
    pub(crate) async fn post(&self, session_id: &str, id: &str, body: &[u8]) -> Result<bool> {
        let sql = "WITH session AS MATERIALIZED (SELECT snaffle.knock($1) AS attended), posted AS (
                       INSERT INTO snaffle.commands (id, session_id, client, body)
                       SELECT $2, $1, $3, $4 FROM session WHERE attended IS NOT NULL ON CONFLICT DO NOTHING
                   )
                   SELECT attended FROM session";
        let row = self.row(sql, &[&session_id, &id, &self.peer(), &body]).await?;
        row.and_then(|row| row.get(0)).ok_or_else(|| parts::not_found(session_id))
    }

    /// Asks the worker to give a command up. With no worker it removes the command, and says false.
    pub(crate) async fn cancel(&self, session_id: &str, id: &str) -> Result<bool> {
        let sql = "WITH session AS MATERIALIZED (SELECT coalesce(snaffle.knock($1), false) AS attended),
                   marked AS (UPDATE snaffle.commands SET cancelled = true FROM session WHERE id = $2 AND attended),
                   removed AS (DELETE FROM snaffle.commands USING session WHERE id = $2 AND NOT attended)
                   SELECT attended FROM session";
        self.ask(sql, &[&session_id, &id]).await
    }

    pub(crate) async fn withdraw(&self, id: &str) -> Result<()> {
        self.query("DELETE FROM snaffle.commands WHERE id = $1", &[&id]).await.map(drop)
    }

    /// Those of these commands that are still stored, each with whether a live worker holds its session.
    pub(crate) async fn outstanding(&self, ids: &[String]) -> Result<Vec<(String, bool)>> {
        let sql = "SELECT commands.id, snaffle.is_alive(writer)
                   FROM snaffle.commands JOIN snaffle.sessions ON sessions.id = session_id WHERE commands.id = ANY ($1)";
        Ok(self.query(sql, &[&ids]).await?.iter().map(|row| (row.get(0), row.get(1))).collect())
    }

    /// This client's mail, oldest first. It removes the rows in `read`, and leaves the new ones' places there.
    pub(crate) async fn collect(&self, read: &mut Vec<i64>) -> Result<Vec<Batch>> {
        // Mail that comes back after a crash of the server is recognised, so this need not wait for the disk.
        let sql = "WITH done AS (
                       DELETE FROM snaffle.mail
                       WHERE client = $1 AND place = ANY ($2) AND set_config('synchronous_commit', 'off', true) = 'off'
                   )
                   SELECT place, session_id, epoch, number, body FROM snaffle.mail
                   WHERE client = $1 AND place <> ALL ($2) ORDER BY place";
        let rows = self.query(sql, &[&self.peer(), &&**read]).await?;
        *read = rows.iter().map(|row| row.get(0)).collect();
        let batch = |row: &tokio_postgres::Row| Batch {
            session_id: row.get(1),
            stamp: (row.get(2), row.get(3)),
            letters: row.get(4),
        };
        Ok(rows.iter().map(batch).collect())
    }

    pub(crate) async fn is_attended(&self, session_id: &str) -> Result<bool> {
        self.ask("SELECT attended FROM snaffle.sessions WHERE id = $1", &[&session_id]).await
    }
}
