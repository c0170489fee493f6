//! The file store between real processes, and at the limits that the system sets on one.

use std::{
    env,
    os::unix::process::CommandExt,
    path::Path,
    process::{Command, Stdio},
    sync::Arc,
    time::Duration,
};

use rustix::process::{Resource, Rlimit, setrlimit};
use snaffle_core::{ErrorCode, SessionCatalog};
use snaffle_store::FileStore;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    task::JoinSet,
    time::timeout,
};

use crate::support::{prompts, writer};

const DEADLINE: Duration = Duration::from_secs(120);

/// In a copy of this program that `again` started, the store to work on.
fn as_child() -> Option<FileStore> {
    env::var_os("STORE_TEST_FOLDER").map(FileStore::new)
}

/// Runs the calling test again, in a process of its own.
fn again(folder: &Path) -> tokio::process::Command {
    let mut command = tokio::process::Command::new(env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap(), "--nocapture"]);
    command.env("STORE_TEST_FOLDER", folder).kill_on_drop(true);
    command
}

async fn passes_in_a_child(folder: &Path) {
    let output = timeout(DEADLINE, again(folder).output()).await.unwrap().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
}

fn limit(resource: Resource, to: Option<u64>) {
    setrlimit(resource, Rlimit { current: to, ..rustix::process::getrlimit(resource) }).unwrap();
}

#[tokio::test]
async fn a_killed_writer_frees_its_lock_and_loses_nothing_acknowledged() {
    if let Some(store) = as_child() {
        let log = writer(&store, "s").await;
        for seq in (log.read(0).await.unwrap().len() as u64 + 1..).step_by(3) {
            log.append(&prompts(seq..seq + 3), seq % 2 == 0).await.unwrap();
            println!("\nstored {}", seq + 2);
        }
    }
    let dir = tempfile::tempdir().unwrap();
    let log = FileStore::new(dir.path()).log("s");
    for round in 1..=10 {
        let mut child = again(dir.path()).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut acknowledged = Vec::new();
        while let Some(line) = timeout(DEADLINE, lines.next_line()).await.unwrap().unwrap() {
            acknowledged.extend(line.strip_prefix("stored ").map(|seq| seq.parse::<u64>().unwrap()));
            if acknowledged.len() == round && child.id().is_some() {
                assert_eq!(log.lock().await.unwrap_err().code, ErrorCode::SessionBusy);
                assert_eq!(log.read(0).await.unwrap().len() % 3, 0);
                child.kill().await.unwrap();
            }
        }
        log.lock().await.unwrap();
        let entries = log.read(0).await.unwrap();
        assert!(entries.len() % 3 == 0 && entries.len() as u64 >= *acknowledged.last().unwrap());
        assert_eq!(entries, prompts(1..=entries.len() as u64));
        log.unlock().await;
    }
}

#[tokio::test]
async fn a_child_that_outlives_the_writer_does_not_keep_its_lock() {
    if let Some(store) = as_child() {
        let _log = writer(&store, "s").await;
        let mut command = Command::new("cat");
        // SAFETY: `fcntl` is safe to call after a fork. It makes `cat` keep every descriptor, as a bare fork would.
        unsafe {
            command.pre_exec(|| {
                for descriptor in 3..64 {
                    let mut found: libc::stat = std::mem::zeroed();
                    if libc::fstat(descriptor, &mut found) == 0 && found.st_mode & libc::S_IFMT == libc::S_IFREG {
                        libc::fcntl(descriptor, libc::F_SETFD, 0);
                    }
                }
                Ok(())
            })
        };
        std::mem::forget(command.spawn().unwrap());
        std::process::exit(7);
    }
    let dir = tempfile::tempdir().unwrap();
    let mut child = again(dir.path()).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let _keeps_cat_alive = child.stdin.take();
    assert_eq!(timeout(DEADLINE, child.wait()).await.unwrap().unwrap().code(), Some(7));
    FileStore::new(dir.path()).log("s").lock().await.unwrap();
}

#[tokio::test]
async fn giving_up_one_lock_keeps_the_others() {
    if let Some(store) = as_child() {
        assert_eq!(store.log("held").lock().await.unwrap_err().code, ErrorCode::SessionBusy);
        return store.log("freed").lock().await.unwrap();
    }
    let dir = tempfile::tempdir().unwrap();
    let store = FileStore::new(dir.path());
    let _held = writer(&store, "held").await;
    writer(&FileStore::new(dir.path()), "freed").await.unlock().await;
    passes_in_a_child(dir.path()).await;
}

#[tokio::test]
async fn a_lock_that_was_lost_to_another_process_stops_the_append() {
    if let Some(store) = as_child() {
        let _log = writer(&store, "s").await;
        println!("\nlocked");
        return std::future::pending().await;
    }
    let dir = tempfile::tempdir().unwrap();
    let log = writer(&FileStore::new(dir.path()), "s").await;
    std::fs::read(dir.path().join(".locks")).unwrap();
    let mut child = again(dir.path()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    while timeout(DEADLINE, lines.next_line()).await.unwrap().unwrap().unwrap() != "locked" {}
    assert_eq!(log.append(&prompts(1..=1), true).await.unwrap_err().code, ErrorCode::SessionBusy);
}

#[tokio::test]
async fn a_write_that_runs_out_of_room_is_taken_back_and_can_be_repeated() {
    let Some(store) = as_child() else { return passes_in_a_child(tempfile::tempdir().unwrap().path()).await };
    let log = writer(&store, "s").await;
    log.append(&prompts(1..=2), true).await.unwrap();
    let path = store.folder().join("s.jsonl");
    let before = std::fs::read(&path).unwrap();
    // A limit on file size cuts a write short just as a full disk does.
    // SAFETY: ignoring a signal runs no code of ours.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    limit(Resource::Fsize, Some(before.len() as u64 + 200));
    let error = log.append(&prompts(3..=9), true).await.unwrap_err();
    assert!(error.code == ErrorCode::StoreError && error.message.contains("s.jsonl"), "{error}");
    assert_eq!(std::fs::read(&path).unwrap(), before);
    limit(Resource::Fsize, None);
    log.append(&prompts(3..=9), true).await.unwrap();
    assert_eq!(store.log("s").read(0).await.unwrap(), prompts(1..=9));
}

#[tokio::test]
async fn a_thousand_active_sessions_fit_in_a_hundred_descriptors() {
    let Some(store) = as_child() else { return passes_in_a_child(tempfile::tempdir().unwrap().path()).await };
    limit(Resource::Nofile, Some(100));
    let (store, mut runs) = (Arc::new(store), JoinSet::new());
    for number in 0..1000 {
        let store = store.clone();
        runs.spawn(async move {
            let log = writer(&*store, &format!("s{number}")).await;
            log.append(&prompts(1..=2), true).await.unwrap();
            log
        });
    }
    for log in runs.join_all().await {
        assert_eq!(log.read(0).await.unwrap().len(), 2);
    }
}
