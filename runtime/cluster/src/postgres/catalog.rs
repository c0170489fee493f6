//! The list of sessions.

use std::{path::PathBuf, sync::Arc};

use async_trait::async_trait;
use serde_json::json;
use snaffle_core::{
    Error, Metadata, Result, SessionCatalog, SessionInfo, SessionLog, SessionPage, SessionQuery, check_session_id,
};
use snaffle_store::parts::{self, Place};
use tokio_postgres::Row;

use super::{Database, log::LockedLog};

/// Keeps sessions in PostgreSQL.
#[derive(Clone)]
pub struct PostgresStore {
    database: Database,
    folder: PathBuf,
}

impl PostgresStore {
    /// A store whose long tool output goes into a local `folder`.
    pub fn new(database: Database, folder: PathBuf) -> Self {
        Self { database, folder }
    }
}

macro_rules! columns {
    () => {
        "id, created_at, updated_at, title, cwd, metadata, parent_id"
    };
}

#[async_trait]
impl SessionCatalog for PostgresStore {
    async fn create(&self, info: SessionInfo) -> Result<Option<SessionInfo>> {
        check_session_id(&info.id)?;
        // The lock id tells this call's own row, from a try whose answer was lost, from another's.
        let sql = concat!(
            "INSERT INTO snaffle.sessions AS old (",
            columns!(),
            ", tags, lock_id) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
             ON CONFLICT (id) DO UPDATE SET lock_id = $9 WHERE old.lock_id = $9 RETURNING true"
        );
        let SessionInfo { id, title, cwd, metadata, parent_id, .. } = &info;
        let (created, updated, text) = (info.created_at as i64, info.updated_at as i64, json!(metadata).to_string());
        let (tags, attempt) = (tags(metadata), snaffle_core::new_id());
        let is_new =
            self.database.ask(sql, &[id, &created, &updated, title, cwd, &text, parent_id, &tags, &attempt]).await?;
        Ok(is_new.then_some(SessionInfo { path: None, ..info }))
    }

    async fn get(&self, id: &str) -> Result<Option<SessionInfo>> {
        let sql = concat!("SELECT ", columns!(), " FROM snaffle.sessions WHERE id = $1");
        self.database.row(sql, &[&id]).await?.as_ref().map(info).transpose()
    }

    async fn update(&self, id: &str, title: Option<String>, metadata: Option<Metadata>) -> Result<SessionInfo> {
        let sql = concat!(
            "UPDATE snaffle.sessions
             SET title = coalesce($2, title), metadata = coalesce($3, metadata), tags = coalesce($4, tags)
             WHERE id = $1 RETURNING ",
            columns!()
        );
        let (text, tags) = metadata.map(|metadata| (json!(metadata).to_string(), tags(&metadata))).unzip();
        info(&self.database.row(sql, &[&id, &title, &text, &tags]).await?.ok_or_else(|| parts::not_found(id))?)
    }

    async fn list(&self, query: &SessionQuery) -> Result<SessionPage> {
        let sql = concat!(
            "SELECT ",
            columns!(),
            " FROM snaffle.sessions
             WHERE parent_id IS NULL AND (updated_at, id) < ($1, $2) AND ($3::text IS NULL OR cwd = $3) AND tags @> $4
             ORDER BY updated_at DESC, id DESC LIMIT $5"
        );
        let cursor = query.cursor.as_deref().map(Place::parse).transpose()?;
        let (changed, id) = cursor.map_or((i64::MAX, String::new()), |place| (place.changed as i64, place.id));
        let size = parts::page_size(query);
        let (tags, limit) = (tags(&query.metadata), size as i64 + 1);
        let rows = self.database.query(sql, &[&changed, &id, &query.cwd, &tags, &limit]).await?;
        let placed = |row| info(row).map(|info| (Place { changed: info.updated_at, id: info.id.clone() }, info));
        Ok(parts::page(rows.iter().map(placed).collect::<Result<_>>()?, size))
    }

    async fn delete(&self, id: &str) -> Result<()> {
        check_session_id(id)?;
        self.database.query("SELECT snaffle.remove($1)", &[&id]).await?;
        // Most sessions have no such folder.
        drop(tokio::fs::remove_dir_all(self.output_dir(id)).await);
        Ok(())
    }

    fn log(&self, id: &str) -> Arc<dyn SessionLog> {
        Arc::new(LockedLog::new(self.database.clone(), id))
    }

    fn output_dir(&self, id: &str) -> PathBuf {
        self.folder.join(id)
    }
}

/// One text for each key and value, the same for equal values.
fn tags(metadata: &Metadata) -> Vec<String> {
    let tag = |pair| {
        let mut pair = json!(pair);
        pair.sort_all_objects();
        pair.to_string()
    };
    metadata.iter().map(tag).collect()
}

fn info(row: &Row) -> Result<SessionInfo> {
    let id: String = row.get("id");
    let damaged = |error| Error::store(format!("the metadata of session {id} is damaged: {error}"));
    Ok(SessionInfo {
        metadata: serde_json::from_str(row.get("metadata")).map_err(damaged)?,
        created_at: row.get::<_, i64>("created_at") as u64,
        updated_at: row.get::<_, i64>("updated_at") as u64,
        title: row.get("title"),
        cwd: row.get("cwd"),
        parent_id: row.get("parent_id"),
        path: None,
        id,
    })
}
