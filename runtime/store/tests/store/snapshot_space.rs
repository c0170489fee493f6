//! What snapshots read, store and free.

use std::{
    fs,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use snaffle_core::{FileChange, Result, Snapshots};
use snaffle_store::{FolderObjects, Hold, ObjectId, Objects, WorkspaceSnapshots, free_snapshots};

use crate::snapshot::{Site, picture, settle};

fn objects(site: &Site) -> Vec<PathBuf> {
    let all = ignore::WalkBuilder::new(site.base.join("store/.snapshots/objects")).standard_filters(false).build();
    all.flatten().map(ignore::DirEntry::into_path).filter(|path| path.is_file()).collect()
}

fn stored(site: &Site, content: &str) -> Option<PathBuf> {
    objects(site).into_iter().find(|path| fs::read(path).unwrap() == content.as_bytes())
}

/// Counts the objects that are offered, and fails to give one of them from its second reading on.
struct Watched {
    inner: FolderObjects,
    puts: AtomicUsize,
    fleeting: (ObjectId, AtomicUsize),
}

impl Objects for Watched {
    fn hold(&self) -> Result<Hold> {
        self.inner.hold()
    }

    fn put(&self, id: ObjectId, bytes: &[u8]) -> Result<()> {
        self.puts.fetch_add(1, Ordering::Relaxed);
        self.inner.put(id, bytes)
    }

    fn get(&self, id: ObjectId) -> Result<Option<Vec<u8>>> {
        let gone = id == self.fleeting.0 && self.fleeting.1.fetch_add(1, Ordering::Relaxed) > 0;
        if gone { Ok(None) } else { self.inner.get(id) }
    }

    fn missing(&self, ids: &[ObjectId]) -> Result<Vec<ObjectId>> {
        self.inner.missing(ids)
    }

    fn keep(&self, session_id: &str, snapshots: &[ObjectId]) -> Result<()> {
        self.inner.keep(session_id, snapshots)
    }

    fn cache_folder(&self) -> Option<PathBuf> {
        self.inner.cache_folder()
    }
}

/// Replaces the site's snapshots, and so all that is remembered in memory.
fn watch(site: &mut Site) -> Arc<Watched> {
    let inner = FolderObjects::new(&site.base.join("store"));
    let watched = Arc::new(Watched { inner, puts: 0.into(), fleeting: (ObjectId::of(b"fleeting\n"), 0.into()) });
    site.snapshots = WorkspaceSnapshots::with_objects(watched.clone(), "s", site.workspace());
    watched
}

#[tokio::test]
async fn only_what_changed_is_read_again_even_after_a_restart() {
    let mut site = Site::new("mkdir a b; for n in $(seq 200); do echo $n > a/$n; echo b$n > b/$n; done");
    settle().await;
    let watched = watch(&mut site);
    site.capture().await;
    assert_eq!(watched.puts.swap(0, Ordering::Relaxed), 404);
    site.sh("echo new > a/1");
    let id = site.capture().await;
    assert_eq!(watched.puts.load(Ordering::Relaxed), 4, "the file, its folder, the root and the snapshot");

    let watched = watch(&mut site);
    assert_eq!(site.capture().await, id);
    assert_eq!(watched.puts.load(Ordering::Relaxed), 5, "those and the other folder");
}

#[tokio::test]
async fn a_rollback_that_fails_half_way_puts_back_what_it_found() {
    let mut site = Site::new("echo 0 > a; echo fleeting > z");
    watch(&mut site);
    let change = site.run("echo 1 | tee a new z > /dev/null").await;
    let found = picture(&site.root);
    let error = site.snapshots.undo(&[change]).await.unwrap_err();
    assert!(error.message.contains("the files are as they were"), "{error}");
    assert_eq!(picture(&site.root), found);
}

#[tokio::test]
async fn deleting_a_session_frees_what_only_it_needed() {
    let site = Site::new("echo shared > a; echo own > b");
    let store = site.base.join("store");
    site.capture().await;
    site.sh("rm b");
    settle().await;
    let change = site.run("rm a").await;
    let fork = site.session("fork");
    fork.keep(vec![change.before.clone(), change.after.clone()]).await.unwrap();

    free_snapshots(&store, "s").await.unwrap();
    assert_eq!(stored(&site, "own\n"), None);
    fork.undo(std::slice::from_ref(&change)).await.unwrap();
    assert_eq!(site.read("a"), "shared");

    settle().await;
    fork.capture(None).await.unwrap();
    free_snapshots(&store, "fork").await.unwrap();
    assert_eq!(objects(&site), [] as [PathBuf; 0]);
    assert!(site.refusal(&[change]).await.contains("snapshot is gone"));
    // The hash of `a` is still remembered, but its content must be stored again.
    assert_eq!(site.undo(&[site.run("rm a").await]).await, ["a"]);
}

#[tokio::test]
async fn past_the_cap_the_oldest_snapshots_go_first() {
    let mut site = Site::new("echo constant > a");
    let capped = FolderObjects::new(&site.base.join("store")).with_cap(200_000);
    site.snapshots = WorkspaceSnapshots::with_objects(Arc::new(capped), "s", site.workspace());
    let mut changes = Vec::new();
    for round in 0..20 {
        changes.push(site.run(&format!("echo {round} > b; head -c 20000 /dev/zero >> b")).await);
        assert!(objects(&site).iter().map(|path| path.metadata().unwrap().len()).sum::<u64>() <= 200_000);
    }
    assert!(site.refusal(&changes).await.contains("size cap"));
    site.undo(&changes[18..]).await;
    assert!(site.read("b").starts_with("17\n") && stored(&site, "constant\n").is_some());
}

#[tokio::test]
async fn a_damaged_object_is_never_restored_and_is_stored_afresh() {
    let site = Site::new("echo precious | tee a twin > /dev/null; echo 0 > b");
    settle().await;
    let changes = [site.run("echo 1 | tee a b > /dev/null").await];
    fs::write(stored(&site, "precious\n").unwrap(), "previous\n").unwrap();
    assert!(site.refusal(&changes).await.ends_with(r#": "a""#));
    site.capture().await;
    site.undo(&changes).await;
    assert_eq!(site.read("a"), "precious");
}

#[tokio::test(flavor = "multi_thread")]
async fn freeing_never_takes_an_object_from_a_capture_in_progress() {
    let site = Arc::new(Site::new("for n in $(seq 40); do echo $n > $n; done"));
    let mut sessions = tokio::task::JoinSet::new();
    for number in 0..4 {
        let site = site.clone();
        sessions.spawn(async move {
            let id = format!("s{number}");
            for round in 0..5 {
                let (session, copy) = (site.session(&id), site.base.join(format!("{id}-{round}")));
                let snapshot = session.capture(None).await.unwrap();
                session.checkout(&snapshot, &copy).await.unwrap();
                assert_eq!(picture(&copy), picture(&site.root));
                free_snapshots(&site.base.join("store"), &id).await.unwrap();
            }
        });
    }
    tokio::time::timeout(std::time::Duration::from_secs(120), sessions.join_all()).await.unwrap();
    assert!(site.refusal(&[FileChange { before: "nonsense".into(), after: String::new() }]).await.contains("gone"));
}
