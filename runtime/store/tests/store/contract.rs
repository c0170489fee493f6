//! Our stores keep the contract, and broken ones do not.

use std::{sync::Arc, time::Duration};

use snaffle_core::{SessionCatalog, SessionQuery, StoreCheck};
use snaffle_store::{FileStore, HostStore, HostTiming, MemoryStore, check};

use crate::support::{Backend, Bug, row};

fn failures(checks: &[StoreCheck]) -> Vec<&StoreCheck> {
    assert!(checks.len() >= 16);
    checks.iter().filter(|check| check.failure.is_some()).collect()
}

async fn passes_and_leaves_only_other_sessions(store: &dyn SessionCatalog) {
    store.create(row("theirs")).await.unwrap();
    assert_eq!(failures(&check(store).await), [] as [&StoreCheck; 0]);
    let left = store.list(&SessionQuery::default()).await.unwrap().sessions;
    assert_eq!(left.iter().map(|info| &info.id).collect::<Vec<_>>(), ["theirs"]);
}

#[tokio::test]
async fn the_memory_store_keeps_the_contract() {
    passes_and_leaves_only_other_sessions(&MemoryStore::new()).await;
}

#[tokio::test]
async fn the_file_store_keeps_the_contract() {
    let dir = tempfile::tempdir().unwrap();
    passes_and_leaves_only_other_sessions(&FileStore::new(dir.path())).await;
    let mut left: Vec<_> = std::fs::read_dir(dir.path()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    left.retain(|name| !name.to_string_lossy().starts_with('.'));
    assert_eq!(left, ["theirs.jsonl"]);
}

#[tokio::test]
async fn a_right_host_store_keeps_the_contract() {
    let backend = Arc::new(Backend::default());
    let store = Arc::new(HostStore::new(backend.clone()));
    passes_and_leaves_only_other_sessions(&*store).await;
    let checks = tokio::spawn(async move { store.check().await }).await.unwrap();
    assert_eq!(failures(&checks), [] as [&StoreCheck; 0]);
    let tables = backend.0.lock();
    assert_eq!((tables.rows.len(), tables.entries.len(), tables.leases.len()), (1, 0, 0));
}

#[tokio::test]
async fn each_broken_store_fails_the_case_for_its_bug() {
    let mut trials = tokio::task::JoinSet::new();
    for (bug, case) in [
        (Bug::CreateOverwrites, "a taken id"),
        (Bug::DropsMetadata, "a row comes back"),
        (Bug::UpdateDoesNothing, "an update"),
        (Bug::UpdateInserts, "stays deleted"),
        (Bug::ListsOldestFirst, "latest change first"),
        (Bug::ListIgnoresOffset, "offset and limit"),
        (Bug::ListLeavesTiesUnordered, "pages give"),
        (Bug::DeleteKeepsEntries, "delete removes"),
        (Bug::DeleteKeepsLease, "leaves no lease"),
        (Bug::DeleteByPrefix, "delete removes"),
        (Bug::AppendDoesNotCount, "does not follow"),
        (Bug::AppendCountsThenAdds, "two appends at once"),
        (Bug::AppendNeedsNoSession, "stays deleted"),
        (Bug::CutsLongEntries, "however long"),
        (Bug::RewritesJson, "two appends at once"),
        (Bug::ReadIgnoresAfter, "from any point"),
        (Bug::ReadsOnePage, "a long log"),
        (Bug::ReadsInTextOrder, "in order"),
        (Bug::LeaseAlwaysGranted, "one writer"),
        (Bug::LeaseNeverExpires, "runs out"),
        (Bug::LeaseNotExtended, "only its owner"),
        (Bug::AnyoneEndsLease, "only its owner"),
        (Bug::Raises, "a row comes back"),
        (Bug::Hangs, "a row comes back"),
    ] {
        let backend = Backend::default();
        backend.0.lock().bug = Some(bug);
        let deadline = Duration::from_millis(if bug == Bug::Hangs { 50 } else { 60_000 });
        let store = HostStore::with_timing(Arc::new(backend), HostTiming { deadline, ..Default::default() });
        trials.spawn(async move { (bug, case, store.check().await) });
    }
    for (bug, case, checks) in trials.join_all().await {
        assert!(failures(&checks).iter().any(|check| check.name.contains(case)), "{bug:?}: {checks:#?}");
    }
}
