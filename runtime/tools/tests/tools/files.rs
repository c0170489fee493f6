//! `read`, `write` and `edit`.

use std::{fs, os::unix::fs::PermissionsExt, process::Command, sync::Arc};

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use serde_json::{Value, json};
use snaffle_core::MAX_TOOL_TEXT;

use crate::{Project, saved_forms};

fn edit(old: &str, new: &str) -> Value {
    json!({"file_path": "f", "old_string": old, "new_string": new})
}

#[tokio::test]
async fn every_saved_form_reads_searches_and_edits_alike() {
    let project = Project::new();
    let (before, after) = ("café 😀\ntwo\nthree", "café 😀\n2\nnew é\nthree");
    for (before, after) in saved_forms(before).into_iter().zip(saved_forms(after)) {
        project.put("f", before);
        assert_eq!(project.text("read", json!({"file_path": "f"})).await, "1\tcafé 😀\n2\ttwo\n3\tthree");
        let found = project.text("grep", json!({"pattern": "^(café .|two)$", "output_mode": "content"})).await;
        assert_eq!(found, "f:1:café 😀\nf:2:two");
        assert_eq!(project.text("edit", edit("😀\ntwo\n", "😀\n2\nnew é\n")).await, "Edited f at line 1.");
        assert_eq!(project.bytes("f"), after);
    }
}

#[tokio::test]
async fn an_edit_keeps_mixed_line_ends_foreign_bytes_and_the_mode() {
    let project = Project::new();
    project.put("f", b"a\r\ncaf\xe9 = 1\nb\r\n\x93c\x94\n");
    fs::set_permissions(project.root.join("f"), fs::Permissions::from_mode(0o750)).unwrap();
    assert!(project.text("read", json!({"file_path": "f"})).await.contains("2\tcaf\u{fffd} = 1\n"));
    assert_eq!(project.text("grep", json!({"pattern": "= 1", "output_mode": "count"})).await, "f:1");
    project.text("edit", edit("a\ncaf\u{fffd} = 1\nb\n\u{fffd}c", "a\ncaf\u{fffd} = 2\nb\n\u{fffd}C")).await;
    project.fails("edit", edit("b", "é"), "not UTF-8").await;
    assert_eq!(project.bytes("f"), b"a\r\ncaf\xe9 = 2\nb\r\n\x93C\x94\n");
    assert_eq!(fs::metadata(project.root.join("f")).unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(fs::read_dir(&project.root).unwrap().count(), 1, "a temporary file was left");
}

#[test]
fn an_edit_of_any_text_in_any_form_is_a_plain_replacement() {
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let config = Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    proptest!(config, |(head in "[aé😀\n]{0,8}\n", old in "[aé😀\n]{1,4}", new in "[aéb\n]{0,5}", tail in "[a\n]{0,6}")| {
        prop_assume!(old != new);
        let (project, text) = (Project::new(), format!("{head}{old}{tail}"));
        for (before, after) in saved_forms(&text).into_iter().zip(saved_forms(&text.replace(&old, &new))) {
            project.context.scratch.clear();
            project.put("f", before);
            let input = json!({"file_path": "f", "old_string": old, "new_string": new, "replace_all": true});
            runtime.block_on(project.text("edit", input));
            prop_assert_eq!(project.bytes("f"), after);
        }
    });
}

#[tokio::test]
async fn a_failed_edit_says_how_to_do_better_and_changes_nothing() {
    let project = Project::new();
    let text = "fn one() {\n\treturn 1;\n}\naaa\nreturn 1;\n";
    project.put("f", text);
    project.fails("edit", edit("return 1;", "x"), "2 times (lines 2, 5)").await;
    project.fails("edit", edit("aa", "x"), "2 times").await;
    project.fails("edit", edit("fn one() {\n    return 1;", "x"), "1\tfn one() {\n2\t\treturn 1;").await;
    project.fails("edit", edit("", "x"), "empty").await;
    project.fails("edit", edit("x", "x"), "the same").await;
    project.fails("edit", json!({"file_path": "ff", "old_string": "a", "new_string": "b"}), "Did you mean `f`?").await;
    assert_eq!(project.bytes("f"), text.as_bytes());
}

#[tokio::test]
async fn a_change_made_since_the_read_is_not_overwritten() {
    let project = Project::new();
    project.put("f", "one two");
    project.text("read", json!({"file_path": "f"})).await;
    project.put("f", "one 222");
    project.fails("edit", edit("one", "1"), "changed since").await;
    project.fails("write", json!({"file_path": "f", "content": ""}), "changed since").await;
    project.text("read", json!({"file_path": "./f"})).await;
    project.text("edit", edit("one", "1")).await;
    project.text("edit", edit("222", "2")).await;
    assert_eq!(project.bytes("f"), b"1 2");
}

#[tokio::test(flavor = "multi_thread")]
async fn edits_at_the_same_time_are_all_kept() {
    let project = Arc::new(Project::new());
    project.put("f", (0..30).map(|n| format!("<{n}>\n")).collect::<String>());
    let mut edits = tokio::task::JoinSet::new();
    for (n, project) in std::iter::repeat_n(project.clone(), 30).enumerate() {
        edits.spawn(async move { project.text("edit", edit(&format!("<{n}>"), "done")).await });
    }
    edits.join_all().await;
    assert_eq!(project.bytes("f"), "done\n".repeat(30).as_bytes());
}

#[tokio::test]
async fn typed_values_have_claudes_shapes_and_stay_small() {
    let project = Project::new();
    let (name, path) = ("new dir/é ü.txt", project.root.join("new dir/é ü.txt"));
    let value = async |tool, input| project.call(tool, input).await.unwrap().value.unwrap();
    assert_eq!(
        value("write", json!({"file_path": name, "content": "a\nb\n"})).await,
        json!({"type": "create", "filePath": path, "content": "a\nb\n", "structuredPatch": [], "originalFile": null})
    );
    assert_eq!(
        value("read", json!({"file_path": path, "offset": 2})).await["file"],
        json!({"filePath": path, "content": "b", "numLines": 1, "startLine": 2, "totalLines": 2})
    );
    assert_eq!(
        value("edit", json!({"file_path": name, "old_string": "b", "new_string": "c"})).await["structuredPatch"],
        json!([{"oldStart": 1, "oldLines": 2, "newStart": 1, "newLines": 2, "lines": [" a", "-b", "+c"]}])
    );
    project.put("f", "line\n".repeat(100_000) + "last");
    assert!(value("edit", edit("last", "end")).await.to_string().len() < 500);
}

#[tokio::test]
async fn all_of_a_long_file_or_line_can_be_reached_by_paging() {
    let project = Project::new();
    project.put("f", "x\n".repeat(2001));
    assert!(project.text("read", json!({"file_path": "f"})).await.ends_with("Go on with offset=2001.]"));
    assert_eq!(project.text("read", json!({"file_path": "f", "offset": 2001, "limit": u64::MAX})).await, "2001\tx");
    project.fails("read", json!({"file_path": "f", "offset": u64::MAX}), "the file has 2001").await;

    project.put("f", ("😀".repeat(2000) + "END\n").repeat(100));
    let page = project.text("read", json!({"file_path": "f"})).await;
    assert!(page.len() < MAX_TOOL_TEXT && page.contains("offset=1 limit=1 column=2001]"));
    assert!(project.text("read", json!({"file_path": "f", "limit": 1, "column": 2001})).await.starts_with("1\tEND\n"));
    project.put("f", "");
    assert_eq!(project.text("read", json!({"file_path": "f"})).await, "[The file is empty.]");
}

#[tokio::test]
async fn what_is_not_a_text_file_gets_a_clear_answer_without_blocking() {
    let mut project = Project::new();
    project.put("binary", b"\x7fELF\0\0");
    assert!(Command::new("mkfifo").arg(project.root.join("fifo")).status().unwrap().success());
    fs::File::create(project.root.join("huge")).unwrap().set_len(10 << 30).unwrap();
    Arc::make_mut(&mut project.settings.workspace).unbounded = true;
    for (path, why) in [("binary", "binary"), ("fifo", "FIFO"), ("/dev/zero", "device"), (".", "folder")] {
        project.fails("read", json!({"file_path": path}), why).await;
        project.fails("edit", json!({"file_path": path, "old_string": "E", "new_string": "e"}), why).await;
    }
    project.fails("read", json!({"file_path": "huge"}), "Use grep").await;
    project.fails("write", json!({"file_path": "fifo", "content": ""}), "FIFO").await;
    project.fails("grep", json!({"pattern": "x", "path": "fifo"}), "FIFO").await;
    project.fails("grep", json!({"pattern": "x", "path": "binary"}), "binary").await;
    assert_eq!(project.text("grep", json!({"pattern": "x"})).await, "No matches.");
}

#[tokio::test]
async fn the_tools_hold_the_boundaries_even_with_no_policy() {
    let project = Project::new();
    project.put("state/key", "SECRET");
    project.put("real", "old");
    for (name, target) in [("out", "../secret.md"), ("up", ".."), ("dangling", "../new"), ("alias", "real")] {
        project.link(name, target);
    }
    for path in ["../secret.md", "out", "up/secret.md", "dangling", "state/key", "~/x"] {
        project.fails("read", json!({"file_path": path}), "outside").await;
        project.fails("write", json!({"file_path": path, "content": "x"}), "outside").await;
        project.fails("edit", json!({"file_path": path, "old_string": "S", "new_string": "x"}), "outside").await;
        project.fails("grep", json!({"pattern": "S", "path": path}), "outside").await;
        project.fails("ls", json!({"path": path}), "outside").await;
    }
    project.fails("find", json!({"pattern": "../*"}), "outside").await;
    project.fails("write", json!({"file_path": ".git/hooks/pre-commit", "content": "x"}), "protected").await;
    assert_eq!(project.text("grep", json!({"pattern": "SECRET"})).await, "No matches.");
    assert!(!project.root.join("../new").exists());

    project.text("write", json!({"file_path": "alias", "content": "new"})).await;
    assert!(project.root.join("alias").is_symlink() && project.bytes("real") == b"new");
}
