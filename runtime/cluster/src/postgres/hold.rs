//! A worker's hold on a session. Every write names its epoch, so a worker that was replaced can change nothing.

use snaffle_core::Result;

use super::Database;

/// The right to write a session, until someone draws a higher epoch.
#[derive(Clone)]
pub(crate) struct Hold {
    pub database: Database,
    pub session_id: String,
    pub epoch: i64,
}

/// A session as its last worker left it.
pub(crate) struct Seized {
    pub hold: Hold,
    /// Whether that worker never finished with it.
    pub taken_over: bool,
    pub driver: Option<Vec<u8>>,
}

/// A session's commands at one moment.
pub(crate) struct Inbox {
    /// How many changes there have been.
    pub posts: i64,
    pub workspace: Option<String>,
    pub commands: Vec<Posted>,
}

/// A command that has not been answered.
pub(crate) struct Posted {
    pub id: String,
    pub client: String,
    /// Absent if the worker has it already.
    pub body: Option<Vec<u8>>,
    pub cancelled: bool,
    pub client_is_alive: bool,
}

impl Database {
    /// Takes a session from whoever has it: Temporal has decided that it is this worker's. `None` if it is gone.
    pub(crate) async fn seize(&self, id: &str) -> Result<Option<Seized>> {
        let sql = "UPDATE snaffle.sessions AS taken
                   SET epoch = nextval('snaffle.epochs'), writer = $2, lock_id = NULL, attended = true
                   FROM snaffle.sessions AS was WHERE taken.id = $1 AND was.id = $1
                   RETURNING taken.epoch, was.attended AND was.writer IS NOT NULL, taken.driver";
        Ok(self.row(sql, &[&id, &self.peer()]).await?.map(|row| Seized {
            hold: Hold { database: self.clone(), session_id: id.to_owned(), epoch: row.get(0) },
            taken_over: row.get(1),
            driver: row.get(2),
        }))
    }
}

impl Hold {
    /// The commands in the order of their arrival, without the bodies of `known` ones. `None` once the hold is lost.
    pub async fn inbox(&self, known: &[&String]) -> Result<Option<Inbox>> {
        let sql = "SELECT posts, workspace, commands.id, client, CASE WHEN commands.id <> ALL ($3) THEN body END,
                          cancelled, snaffle.is_alive(client)
                   FROM snaffle.sessions LEFT JOIN snaffle.commands ON session_id = sessions.id
                   WHERE sessions.id = $1 AND epoch = $2 ORDER BY place";
        let rows = self.database.query(sql, &[&self.session_id, &self.epoch, &known]).await?;
        let commands = rows.iter().filter_map(|row| {
            let id = row.get::<_, Option<String>>(2)?;
            Some(Posted {
                id,
                client: row.get(3),
                body: row.get(4),
                cancelled: row.get(5),
                client_is_alive: row.get(6),
            })
        });
        Ok(rows.first().map(|row| Inbox { posts: row.get(0), workspace: row.get(1), commands: commands.collect() }))
    }

    /// Sends a client batch `number`, and removes the commands that it answers. False once the hold is lost.
    pub async fn send(&self, client: &str, number: i64, letters: Option<String>, answered: &[String]) -> Result<bool> {
        let sql = "SELECT snaffle.send($1, $2, $3, $4, $5, $6)";
        self.database.ask(sql, &[&self.session_id, &self.epoch, &client, &number, &letters, &answered]).await
    }

    /// Says whom unfinished work is for, or with none that it must wait for a client.
    pub async fn set_driver(&self, driver: Option<Vec<u8>>) -> Result<()> {
        let sql = "UPDATE snaffle.sessions SET driver = $3 WHERE id = $1 AND epoch = $2";
        self.database.query(sql, &[&self.session_id, &self.epoch, &driver]).await.map(drop)
    }

    /// Leaves the session unattended and forgets its driver, unless its commands have changed since `posts`.
    pub async fn finish(&self, posts: i64) -> Result<bool> {
        let sql = "UPDATE snaffle.sessions SET writer = NULL, attended = false, driver = NULL
                   WHERE id = $1 AND epoch = $2 AND posts = $3 RETURNING true";
        self.database.ask(sql, &[&self.session_id, &self.epoch, &posts]).await
    }

    /// Stops being the writer. If that cannot be recorded, the hold ends with this process.
    pub async fn let_go(&self) {
        let sql = "UPDATE snaffle.sessions SET writer = NULL, lock_id = NULL WHERE id = $1 AND epoch = $2";
        if let Err(error) = self.database.query(sql, &[&self.session_id, &self.epoch]).await {
            tracing::warn!(session = self.session_id, "cannot unlock: {error}");
        }
    }
}
