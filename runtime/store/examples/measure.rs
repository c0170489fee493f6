//! Times the file store, snapshots and export, and prints the median of each.
//!
//! `cargo run --release -p snaffle-store --example measure`. It works in a temporary folder, and needs `git`.

use std::{
    error::Error,
    fs,
    path::Path,
    process::Command,
    sync::Arc,
    time::{Duration, Instant},
};

use snaffle_core::{
    Entry, ExportFormat, Metadata, SessionCatalog, SessionInfo, SessionQuery, Snapshots, Workspace, new_id, now_ms,
};
use snaffle_store::{FileStore, WorkspaceSnapshots, export, free_snapshots};

type Result<T = ()> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

#[tokio::main]
async fn main() -> Result {
    let dir = tempfile::tempdir()?;
    let base = dir.path().canonicalize()?;
    writing(&base.join("writing")).await?;
    for size in [10_000, 100_000] {
        reading(&base.join("reading"), size).await?;
    }
    listing(&base.join("listing")).await?;
    snapshots(&base).await
}

async fn time<T>(what: &str, times: usize, mut work: impl AsyncFnMut() -> Result<T>) -> Result {
    let mut taken = Vec::new();
    for _ in 0..times {
        let start = Instant::now();
        let _kept = work().await?;
        taken.push(start.elapsed());
    }
    taken.sort();
    println!("{what:<55} {:>10.3?}", taken[times / 2]);
    Ok(())
}

/// A path of entries that repeats the sample session.
fn entries(count: u64) -> Result<Vec<Entry>> {
    let lines = include_str!("../tests/samples/format-1.jsonl").lines().skip(1);
    let sample: Vec<Entry> = lines.map(serde_json::from_str).collect::<serde_json::Result<_>>()?;
    Ok((1..=count)
        .zip(sample.into_iter().cycle())
        .map(|(seq, entry)| Entry { seq, parent: seq - 1, ..entry })
        .collect())
}

fn row(tenant: u64) -> SessionInfo {
    let (metadata, cwd) = (Metadata::from_iter([("tenant".into(), tenant.into())]), Some("/srv/shop".into()));
    SessionInfo { id: new_id(), created_at: now_ms(), updated_at: now_ms(), cwd, metadata, ..Default::default() }
}

async fn short_session(store: &FileStore, info: SessionInfo, entries: &[Entry], sync: bool) -> Result {
    let log = store.log(&info.id);
    store.create(info).await?;
    log.lock().await?;
    for (range, synced) in [(0..2, sync), (2..5, false), (5..6, false), (6..8, false), (8..10, sync)] {
        log.append(&entries[range], synced).await?;
    }
    log.unlock().await;
    Ok(())
}

async fn writing(folder: &Path) -> Result {
    let (store, entries) = (Arc::new(FileStore::new(folder)), Arc::new(entries(5000)?));
    time("a new session: two synced appends, three unsynced", 500, async || {
        short_session(&store, row(0), &entries, true).await
    })
    .await?;
    time("the same with no sync", 500, async || short_session(&store, row(0), &entries, false).await).await?;
    time("1,000 new sessions at once", 3, async || {
        let mut all = tokio::task::JoinSet::new();
        for _ in 0..1000 {
            let (store, entries) = (store.clone(), entries.clone());
            all.spawn(async move { short_session(&store, row(0), &entries, true).await });
        }
        all.join_all().await.into_iter().collect::<Result>()
    })
    .await?;

    let info = row(0);
    let log = store.log(&info.id);
    store.create(info).await?;
    log.lock().await?;
    let mut rest = entries.chunks(1);
    for (what, times, sync) in [("an unsynced append", 4000, false), ("a synced append", 500, true)] {
        time(what, times, async || Ok(log.append(rest.next().unwrap_or_default(), sync).await?)).await?;
    }
    Ok(())
}

async fn reading(folder: &Path, size: u64) -> Result {
    let (store, info, entries) = (FileStore::new(folder), row(0), entries(size)?);
    store.create(info.clone()).await?;
    let log = store.log(&info.id);
    log.lock().await?;
    log.append(&entries, true).await?;
    time(&format!("read {size} entries"), 7, async || Ok(store.log(&info.id).read(0).await?)).await?;
    time(&format!("export {size} entries as HTML"), 3, async || Ok(export(&info, &entries, ExportFormat::Html))).await
}

async fn listing(folder: &Path) -> Result {
    let (store, entries) = (FileStore::new(folder), entries(10)?);
    for tenant in 0..10_000 {
        short_session(&store, row(tenant), &entries, false).await?;
    }
    for (what, metadata) in
        [("a page of 50 from 10,000 sessions", Metadata::new()), ("the one that matches a filter", row(0).metadata)]
    {
        let query = SessionQuery { metadata, ..Default::default() };
        time(what, 15, async || Ok(FileStore::new(folder).list(&query).await?)).await?;
    }
    Ok(())
}

async fn snapshots(base: &Path) -> Result {
    let (root, store) = (base.join("work"), base.join("store"));
    for folder in 0..5000 {
        let path = root.join(format!("{}/{}/{folder}", folder / 500, folder / 25));
        fs::create_dir_all(&path)?;
        (0..10).try_for_each(|file| {
            fs::write(path.join(format!("{file}.rs")), format!("{folder} {file}\n").repeat(300))
        })?;
    }
    fs::write(root.join(".gitignore"), "target/\nnode_modules/\n*.log\n*.py[cod]\n/dist\n.env*\n**/gen/*.tmp\n")?;
    tokio::time::sleep(Duration::from_secs(2)).await;
    let git = |command: &str| -> Result {
        let output = Command::new("git").args(command.split(' ')).current_dir(&root).output()?;
        if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
    };
    git("init")?;
    time("50,000 files: git add", 1, async || git("add .")).await?;
    git("-c user.name=a -c user.email=a@example.com -c gc.auto=0 -c maintenance.auto=false commit -qm all")?;

    let open = || WorkspaceSnapshots::new(&store, "s", Workspace { root: root.clone(), ..Default::default() });
    let (file, session) = (root.join("0/0/0/0.rs"), open());
    let edit_and_capture = async |session: &WorkspaceSnapshots, only| {
        fs::write(&file, new_id())?;
        Ok(session.capture(only).await?)
    };
    time("50,000 files: the first snapshot", 1, async || edit_and_capture(&session, None).await).await?;
    time("50,000 files: git status after an edit", 15, async || {
        fs::write(&file, new_id())?;
        git("status --porcelain")
    })
    .await?;
    time("50,000 files: a snapshot after an edit", 15, async || edit_and_capture(&session, None).await).await?;
    time("a snapshot of one file", 101, async || edit_and_capture(&session, Some(&file)).await).await?;
    drop(session);
    time("50,000 files: the same with the cache on disk only", 7, async || edit_and_capture(&open(), None).await)
        .await?;
    time("50,000 files: freeing them", 1, async || Ok(free_snapshots(&store, "s").await?)).await
}
