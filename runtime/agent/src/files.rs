//! Recording what a call did to the workspace, so that a rollback can undo it.

use std::path::Path;

use snaffle_core::{Access, DecisionEntry, FilesEntry, Notice, Snapshots};

use crate::scope::Scope;

/// Notes the state of the files in a call's decision. If it cannot, it says why.
pub(crate) async fn before(scope: &Scope, access: &Access, entry: &mut DecisionEntry) -> Option<String> {
    let Some(snapshots) = &scope.config.snapshots else {
        let touches_files = matches!(access, Access::Write(_) | Access::Command { .. });
        return touches_files.then(|| "snapshots were switched off".into());
    };
    if let Access::Write(path) = access {
        entry.snapshot_of = path.to_str().map(str::to_owned);
    }
    match snapshots.capture(entry.snapshot_of.as_deref().map(Path::new)).await {
        Ok(id) => entry.snapshot = Some(id),
        Err(error) => {
            let message = format!("Changes to files are not being recorded, so rollback cannot undo them: {error}");
            scope.session.notice(Notice { code: "snapshots_unavailable".into(), message, ..Notice::default() });
            return Some(error.to_string());
        }
    }
    None
}

/// What has changed since a call's decision, if anything has.
pub(crate) async fn after(snapshots: Option<&dyn Snapshots>, entry: &DecisionEntry) -> Option<FilesEntry> {
    let before = entry.snapshot.as_ref()?;
    let Some(snapshots) = snapshots else { return Some(unrecorded("the run was cut short during a call")) };
    match snapshots.capture(entry.snapshot_of.as_deref().map(Path::new)).await {
        Ok(after) => (after != *before).then(|| FilesEntry {
            before: Some(before.clone()),
            after: Some(after),
            unrecorded: None,
        }),
        Err(error) => Some(unrecorded(error.to_string())),
    }
}

pub(crate) fn unrecorded(why: impl Into<String>) -> FilesEntry {
    FilesEntry { unrecorded: Some(why.into()), ..FilesEntry::default() }
}
