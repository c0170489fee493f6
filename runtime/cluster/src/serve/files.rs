//! A session's files on their way into the cluster and out again.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::value::RawValue;
use snaffle_core::{Env, Error, Result, SessionCheckoutParams, SessionCheckoutResult, Snapshots, Workspace};
use snaffle_server::{options, rpc};
use snaffle_store::WorkspaceSnapshots;

use super::Cluster;
use crate::{Database, PostgresObjects, message::Request};

/// Writes a session's files, as of its last stored result, into an empty or absent folder. Gives those that were too
/// large to be kept.
pub async fn checkout(database: &Database, session_id: &str, folder: &Path) -> Result<Vec<PathBuf>> {
    let none = || Error::config(format!("session {session_id} has no files: it has never run with file tools"));
    let snapshot = database.workspace(session_id).await?.ok_or_else(none)?;
    snapshots(database, session_id, Workspace::default()).checkout(&snapshot, folder).await
}

fn snapshots(database: &Database, session_id: &str, workspace: Workspace) -> WorkspaceSnapshots {
    WorkspaceSnapshots::with_objects(
        Arc::new(PostgresObjects::new(database.clone(), session_id)),
        session_id,
        workspace,
    )
}

impl Cluster {
    /// Makes `cwd` the session's first snapshot, unless it has one. Ignored files and `.git` stay on this machine.
    pub(super) async fn upload_once(&self, id: &str, cwd: &Path) -> Result<()> {
        if self.has_files.lock().contains(id) {
            return Ok(());
        }
        if self.database.workspace(id).await?.is_none() {
            let root = cwd.canonicalize().ok().filter(|root| root.is_dir()).ok_or_else(|| {
                Error::config(format!("cwd must be a folder that exists, and {} is not", cwd.display()))
            })?;
            let env = Env::default();
            let private = [env.config_dir(), env.state_dir()].into_iter().flatten().flat_map(|it| it.canonicalize());
            let private = private.filter(|folder| !root.starts_with(folder)).collect();
            let workspace = Workspace { root, private, ..Workspace::default() };
            let snapshot = snapshots(&self.database, id, workspace).capture(None).await?;
            self.database.set_first_workspace(id, &snapshot).await?;
        }
        self.has_files.lock().insert(id.to_owned());
        Ok(())
    }

    pub(super) async fn checkout(&self, request: Request) -> Result<Box<RawValue>> {
        let SessionCheckoutParams { session_id, folder, .. } = rpc::decode(&request.params()?)?;
        let folder = options::caller_dir(&request.options)?.join(folder);
        let too_large = checkout(&self.database, &session_id, &folder).await?;
        rpc::encode(&SessionCheckoutResult {
            too_large: too_large.iter().map(|it| it.to_string_lossy().into()).collect(),
        })
    }
}
