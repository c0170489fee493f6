//! The file store against crashes, damage and editors.

use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf};

use serde_json::json;
use snaffle_core::{
    Block, Entry, ErrorCode, Image, Metadata, Opaque, PromptEntry, SessionCatalog, SessionInfo, SessionQuery,
};
use snaffle_store::FileStore;
use tempfile::TempDir;

use crate::support::{prompt, prompts, row, writer};

/// A store with the session `s`, whose batches are 1, 2 to 4, and 5.
async fn five_entries() -> (TempDir, FileStore, PathBuf) {
    let dir = tempfile::tempdir().unwrap();
    let store = FileStore::new(dir.path());
    let log = writer(&store, "s").await;
    for batch in [1..=1, 2..=4, 5..=5] {
        log.append(&prompts(batch), false).await.unwrap();
    }
    let path = store.get("s").await.unwrap().unwrap().path.unwrap().into();
    (dir, store, path)
}

fn holding(seq: u64, block: Block) -> Entry {
    Entry { body: PromptEntry { content: vec![block], ..Default::default() }.into(), ..prompt(seq, "") }
}

#[tokio::test]
async fn a_crash_at_any_byte_leaves_whole_batches_and_a_log_that_goes_on() {
    let (_dir, store, path) = five_entries().await;
    let bytes = fs::read(&path).unwrap();
    let ends: Vec<_> = (0..bytes.len()).filter(|at| bytes[*at] == b'\n').collect();
    for (cut, zeros) in (ends[0]..=bytes.len()).chain([0]).flat_map(|cut| [(cut, 0), (cut, 9)]) {
        let torn = [&bytes[..cut], &vec![0; zeros]].concat();
        fs::write(&path, &torn).unwrap();
        let kept = [5, 4, 1].into_iter().find(|seq| cut >= ends[*seq]).unwrap_or(0) as u64;
        let log = store.log("s");
        assert_eq!(log.read(0).await.unwrap(), prompts(1..=kept), "cut at {cut}");
        assert_eq!(fs::read(&path).unwrap(), torn, "a reader must change nothing");
        log.lock().await.unwrap();
        log.append(&prompts(kept + 1..=kept + 1), false).await.unwrap();
        assert_eq!(store.log("s").read(0).await.unwrap(), prompts(1..=kept + 1), "cut at {cut}");
    }
}

#[tokio::test]
async fn a_reader_that_follows_a_write_byte_by_byte_gets_each_entry_once() {
    let (_dir, store, path) = five_entries().await;
    let bytes = fs::read(&path).unwrap();
    let (reader, mut seen) = (store.log("s"), Vec::new());
    for cut in bytes.iter().position(|byte| *byte == b'\n').unwrap()..=bytes.len() {
        fs::write(&path, &bytes[..cut]).unwrap();
        seen.extend(reader.read(seen.len() as u64).await.unwrap());
    }
    assert_eq!(seen, prompts(1..=5));
}

#[tokio::test]
async fn damage_names_its_line_and_changes_nothing() {
    let (_dir, store, path) = five_entries().await;
    let text = fs::read_to_string(&path).unwrap();
    let lines: Vec<_> = text.lines().collect();
    for (number, replacement) in [(1, "hello"), (3, &lines[2][..40]), (3, lines[3]), (4, "\0\0{}"), (6, r#"{"seq":5}"#)]
    {
        let mut lines = lines.clone();
        lines[number - 1] = replacement;
        let damaged = lines.join("\n") + "\n";
        fs::write(&path, &damaged).unwrap();
        let log = store.log("s");
        log.lock().await.unwrap();
        for error in [log.read(0).await.unwrap_err(), log.append(&prompts(6..=6), true).await.unwrap_err()] {
            assert_eq!(error.code, ErrorCode::StoreError);
            assert!(error.message.contains(&format!("s.jsonl is damaged at line {number}:")), "{error}");
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), damaged);
    }
}

#[tokio::test]
async fn a_log_saved_by_an_editor_reads_the_same_even_for_a_handle_that_was_open() {
    let (_dir, store, path) = five_entries().await;
    let (text, title) = (fs::read_to_string(&path).unwrap(), store.get("s").await.unwrap().unwrap().title);
    let spaced = format!("\u{feff}\r\n{}", text.replace('\n', "\r\n \r\n"));
    for saved in [text.replace('\n', "\r\n"), format!("\u{feff}{text}"), text.trim_end().to_owned(), spaced] {
        fs::write(&path, &text).unwrap();
        let log = store.log("s");
        log.read(0).await.unwrap();
        fs::write(&path, &saved).unwrap();
        assert_eq!(log.read(5).await.unwrap(), []);
        assert_eq!(store.get("s").await.unwrap().unwrap().title, title);
        log.lock().await.unwrap();
        log.append(&prompts(6..=6), false).await.unwrap();
        assert_eq!(store.log("s").read(0).await.unwrap(), prompts(1..=6));
    }
}

#[tokio::test]
async fn format_1_stays_readable_and_is_what_is_written() {
    let (dir, sample) = (tempfile::tempdir().unwrap(), include_str!("../samples/format-1.jsonl"));
    fs::write(dir.path().join("old.jsonl"), sample).unwrap();
    let store = FileStore::new(dir.path());
    let mut info = store.get("old").await.unwrap().unwrap();
    assert_eq!(info.title.take().unwrap(), "Why does checkout charge one cent too little?");
    let entries = store.log("old").read(0).await.unwrap();

    info.id = "new".into();
    let path = store.create(info).await.unwrap().unwrap().path.unwrap();
    let log = store.log("new");
    log.lock().await.unwrap();
    let more: Vec<_> = sample.lines().map(|line| line.ends_with(r#""more":true}"#)).collect();
    for batch in entries.split_inclusive(|entry| !more[entry.seq as usize]) {
        log.append(batch, false).await.unwrap();
    }
    assert_eq!(fs::read_to_string(path).unwrap(), sample);
}

#[tokio::test]
async fn a_newer_format_is_refused_and_hides_no_other_session() {
    let (dir, store, _) = five_entries().await;
    let newer = "{\"snaffle\":2,\"all\":\"new\"}\nnot even json";
    fs::write(dir.path().join("newer.jsonl"), newer).unwrap();
    let log = store.log("newer");
    log.lock().await.unwrap();
    let appended = log.append(&prompts(1..=1), true).await;
    for error in [store.get("newer").await.unwrap_err(), log.read(0).await.unwrap_err(), appended.unwrap_err()] {
        assert!(error.message.ends_with("format 2, and this snaffle reads up to format 1: upgrade snaffle to open it"));
    }
    assert_eq!(fs::read_to_string(dir.path().join("newer.jsonl")).unwrap(), newer);
    assert_eq!(store.list(&SessionQuery::default()).await.unwrap().sessions.len(), 1);
}

#[tokio::test]
async fn a_long_string_is_stored_once_beside_the_log_and_checked() {
    let (dir, store, path) = five_entries().await;
    let data = "QUJD".repeat(50_000);
    let image = Block::Image(Image { media_type: "image/png".into(), data: data.clone() });
    let entries = [holding(6, image), holding(7, Block::Opaque(Opaque { data: json!({"a/b~": [data]}) }))];
    let log = writer(&store, "s").await;
    log.append(&entries, false).await.unwrap();
    assert_eq!(store.log("s").read(5).await.unwrap(), entries);
    assert!(path.metadata().unwrap().len() < 2000);

    let blobs: Vec<_> =
        fs::read_dir(dir.path().join("s.data/blobs")).unwrap().map(|blob| blob.unwrap().path()).collect();
    assert_eq!(blobs.len(), 1);
    fs::write(&blobs[0], "other").unwrap();
    let error = store.log("s").read(0).await.unwrap_err();
    assert!(error.message.contains("line 7") && error.message.contains("has been changed"), "{error}");
}

#[tokio::test]
async fn an_entry_too_deep_to_read_back_is_refused() {
    let (_dir, store, _) = five_entries().await;
    let nested = |seq, depth| {
        holding(
            seq,
            Block::Opaque(Opaque { data: (0..depth).fold(json!("[{\"\\".repeat(200)), |inner, _| json!([inner])) }),
        )
    };
    let log = writer(&store, "s").await;
    log.append(&[nested(6, 116)], false).await.unwrap();
    assert!(log.append(&[nested(7, 117)], false).await.unwrap_err().message.contains("120 levels"));
    assert_eq!(store.log("s").read(5).await.unwrap(), [nested(6, 116)]);
}

#[tokio::test]
async fn a_long_first_prompt_gives_a_short_plain_title() {
    let (_dir, store, _) = five_entries().await;
    let text = format!("\u{1b}a\r\n{}", "é".repeat(100_000));
    writer(&store, "long").await.append(&[prompt(1, &text)], false).await.unwrap();
    assert_eq!(store.get("long").await.unwrap().unwrap().title.unwrap(), format!("a {}…", "é".repeat(78)));
}

#[tokio::test]
async fn nothing_is_made_until_needed_and_then_only_for_the_user() {
    let dir = tempfile::tempdir().unwrap();
    let store = FileStore::new(dir.path().join("state/sessions"));
    assert_eq!(store.list(&SessionQuery::default()).await.unwrap().sessions, []);
    assert!(!dir.path().join("state").exists());
    writer(&store, "s").await.append(&[prompt(1, &"x".repeat(100_000))], true).await.unwrap();
    store.update("s", Some("title".into()), None).await.unwrap();
    let all: Vec<_> = ignore::WalkBuilder::new(dir.path().join("state")).standard_filters(false).build().collect();
    assert!(all.len() >= 8);
    for entry in all.into_iter().map(Result::unwrap) {
        assert_eq!(entry.metadata().unwrap().permissions().mode() & 0o077, 0, "{entry:?}");
    }
}

#[tokio::test]
async fn an_id_cannot_lead_out_of_the_folder() {
    let (dir, _, path) = five_entries().await;
    let store = FileStore::new(dir.path().join("inner"));
    store.create(row("other")).await.unwrap();
    assert_eq!(store.create(row("../s")).await.unwrap_err().code, ErrorCode::ConfigError);
    assert_eq!(store.log("../s").read(0).await.unwrap_err().code, ErrorCode::SessionNotFound);
    store.delete("../s").await.unwrap();
    assert!(path.exists());
}

#[tokio::test]
async fn two_stores_on_one_folder_share_its_locks() {
    let (dir, store, _) = five_entries().await;
    let _log = writer(&store, "s").await;
    let other = FileStore::new(dir.path().join("."));
    assert_eq!(other.log("s").lock().await.unwrap_err().code, ErrorCode::SessionBusy);
}

#[tokio::test]
async fn the_listing_cache_never_hides_a_session() {
    let dir = tempfile::tempdir().unwrap();
    let (store, sieve) = (FileStore::new(dir.path()), dir.path().join(".sieve"));
    let tagged = |value| Metadata::from_iter([("tag".to_owned(), value)]);
    let listed = async |value| {
        let page = store.list(&SessionQuery { metadata: tagged(value), ..Default::default() }).await.unwrap();
        page.sessions.into_iter().map(|info| info.id).collect::<Vec<_>>()
    };
    for (id, value) in [("reused", json!("old")), ("object", json!({"a": 1, "b": 2})), ("edited", json!("before"))] {
        store.create(SessionInfo { metadata: tagged(value), ..row(id) }).await.unwrap();
    }
    store.delete("reused").await.unwrap();
    store.create(SessionInfo { metadata: tagged(json!("new")), ..row("reused") }).await.unwrap();
    let (edited, saved) = (dir.path().join("edited.jsonl"), dir.path().join("saved"));
    fs::write(&saved, fs::read_to_string(&edited).unwrap().replace("before", "after")).unwrap();
    fs::rename(saved, edited).unwrap();

    let whole = fs::read(&sieve).unwrap();
    let torn = (1..32).map(|cut| [&whole[..32 + cut], &whole[64..]].concat());
    for bytes in torn.chain([whole.clone(), whole[..whole.len() - 32].to_vec(), Vec::new(), vec![0; 64_000]]) {
        fs::write(&sieve, bytes).unwrap();
        assert_eq!(listed(json!("new")).await, ["reused"]);
        assert_eq!(listed(json!({"b": 2, "a": 1})).await, ["object"]);
        assert_eq!(listed(json!("after")).await, ["edited"]);
        assert_eq!(listed(json!("old")).await, [""; 0]);
    }
    assert_eq!(sieve.metadata().unwrap().len(), 3 * 32, "it is rebuilt, with one record a session");
}
