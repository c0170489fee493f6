//! What the adapter for users' stores adds to their methods.

use std::{sync::Arc, time::Duration};

use snaffle_core::{ErrorCode, SessionCatalog, SessionInfo, SessionQuery};
use snaffle_store::{HostStore, HostTiming, MemoryStore};
use tokio::time::{Instant, sleep, timeout};

use crate::support::{Backend, Bug, prompts, row, writer};

const BRIEF: Duration = Duration::from_millis(30);

fn store_with(timing: HostTiming) -> (Arc<Backend>, HostStore) {
    let backend = Arc::new(Backend::default());
    (backend.clone(), HostStore::with_timing(backend, timing))
}

fn store() -> (Arc<Backend>, HostStore) {
    store_with(HostTiming { lease: Duration::from_secs(3600), ..Default::default() })
}

async fn three_renewals(backend: &Backend) {
    backend.0.lock().calls.clear();
    let wait = async {
        while backend.0.lock().calls.iter().filter(|call| **call == "lease").count() < 3 {
            sleep(BRIEF).await;
        }
    };
    timeout(Duration::from_secs(60), wait).await.unwrap();
}

#[tokio::test]
async fn a_long_run_keeps_its_lease() {
    let (backend, store) = store_with(HostTiming { lease: BRIEF, ..Default::default() });
    let _log = writer(&store, "s").await;
    let (owner, until) = backend.0.lock().leases["s"].clone();
    three_renewals(&backend).await;
    let renewed = backend.0.lock().leases["s"].clone();
    assert!(renewed.0 == owner && renewed.1 > until);
}

#[tokio::test]
async fn a_writer_that_lost_its_lease_cannot_append_or_end_the_new_one() {
    let (backend, store) = store_with(HostTiming { lease: BRIEF, ..Default::default() });
    let log = writer(&store, "s").await;
    backend.0.lock().leases.insert("s".into(), ("other".into(), Instant::now() + Duration::from_secs(600)));
    three_renewals(&backend).await;
    assert_eq!(log.append(&prompts(1..=1), true).await.unwrap_err().code, ErrorCode::SessionBusy);
    log.unlock().await;
    assert_eq!(backend.0.lock().leases["s"].0, "other");
}

#[tokio::test]
async fn an_append_is_one_call_and_updated_at_catches_up_at_unlock() {
    let (backend, store) = store();
    let log = writer(&store, "s").await;
    log.append(&prompts(1..=1), true).await.unwrap();
    backend.0.lock().calls.clear();
    backend.0.lock().rows.get_mut("s").unwrap().updated_at = 1;
    for seq in 2..=4 {
        log.append(&prompts(seq..=seq), false).await.unwrap();
    }
    assert_eq!(backend.0.lock().calls, ["append"; 3]);
    log.unlock().await;
    assert!(backend.0.lock().rows["s"].updated_at > 1);
}

#[tokio::test]
async fn a_store_that_never_answers_is_an_error() {
    let (backend, store) = store_with(HostTiming { deadline: BRIEF, ..Default::default() });
    backend.0.lock().bug = Some(Bug::Hangs);
    assert_eq!(store.get("s").await.unwrap_err().message, "the store's `get` did not answer in 30ms");
}

#[tokio::test]
async fn a_newer_format_and_damage_are_told_apart() {
    let (backend, store) = store();
    writer(&store, "s").await.append(&prompts(1..=1), true).await.unwrap();
    assert!(backend.0.lock().entries["s"][0].starts_with(r#"{"snaffle":1,"#));
    for (text, wanted) in [(r#"{"snaffle":2,"new":[]}"#, "upgrade snaffle"), ("{", "damaged at entry 2")] {
        backend.0.lock().entries.get_mut("s").unwrap().splice(1.., [text.to_owned()]);
        let error = store.log("s").read(0).await.unwrap_err();
        assert!(error.message.contains(wanted), "{error}");
    }
}

#[tokio::test]
async fn a_rare_match_is_found_far_down_the_list() {
    let (_, store) = store();
    for number in 0..3000 {
        let cwd = (number % 1000 == 0).then(|| "/rare".to_owned());
        store.create(SessionInfo { cwd, updated_at: number, ..row(&format!("s{number}")) }).await.unwrap();
    }
    let mut query = SessionQuery { cwd: Some("/rare".into()), limit: 1, ..Default::default() };
    for wanted in ["s2000", "s1000", "s0"] {
        let page = store.list(&query).await.unwrap();
        assert_eq!(page.sessions[0].id, wanted);
        query.cursor = page.next_cursor;
    }
    assert_eq!(query.cursor, None);
}

#[test]
fn the_temporary_folder_is_private_and_goes_with_its_store() {
    use std::os::unix::fs::PermissionsExt;
    let (memory, host) = (MemoryStore::new(), store().1);
    let folders = [memory.folder(), host.folder()];
    assert!(memory.output_dir("../out").starts_with(&folders[0]) && !memory.output_dir("../out").ends_with("out"));
    assert!(folders.iter().all(|folder| folder.metadata().unwrap().permissions().mode() & 0o777 == 0o700));
    drop((memory, host));
    assert!(folders.iter().all(|folder| !folder.exists()));
}
