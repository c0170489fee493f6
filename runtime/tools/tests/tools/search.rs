//! `ls`, `find` and `grep`.

use std::sync::Arc;

use serde_json::json;
use snaffle_core::MAX_TOOL_TEXT;

use crate::Project;

fn sample() -> Project {
    let project = Project::new();
    project.put(".gitignore", "dist/\n");
    project.put("../.gitignore", "*.py\n");
    for file in ["src/a.rs", "src/deep/b.rs", "top.py", ".github/ci.yml", "dist/out.rs", "src/.git/x.rs", ".env"] {
        project.put(file, "one\nNeedle two\nthree\n");
    }
    project
}

#[tokio::test]
async fn find_follows_gitignore_and_shows_dot_files() {
    let project = sample();
    let find = async |pattern: &str| project.text("find", json!({"pattern": pattern})).await;
    assert_eq!(find("*.rs").await, "src/a.rs\nsrc/deep/b.rs");
    assert_eq!(find("src/*.rs").await, "src/a.rs");
    assert_eq!(find("./**/*.{py,yml}").await, ".github/ci.yml\ntop.py");
    assert_eq!(find(&format!("{}/src/**/b.*", project.root.display())).await, "src/deep/b.rs");
    assert_eq!(find("dist/*").await, "dist/out.rs");
    assert_eq!(find("*.go").await, "No files match.");
    project.fails("find", json!({"pattern": "["}), "Invalid glob").await;
    project.fails("find", json!({"pattern": "*", "path": "scr"}), "Did you mean `src`?").await;
}

#[tokio::test]
async fn grep_options_mean_what_they_do_to_ripgrep() {
    let project = sample();
    for (input, expected) in [
        (json!({"pattern": "needle", "-i": true, "type": "rust"}), "src/a.rs\nsrc/deep/b.rs"),
        (json!({"pattern": "needle"}), "No matches."),
        (json!({"pattern": "Needle", "glob": "!*.{rs,yml}"}), ".env\ntop.py"),
        (json!({"pattern": "Needle", "glob": "src/*.rs"}), "src/a.rs"),
        (json!({"pattern": "e", "path": "top.py", "output_mode": "count"}), "top.py:3"),
        (
            json!({"pattern": "two", "glob": "*.py", "output_mode": "content", "-B": 1}),
            "top.py-1-one\ntop.py:2:Needle two",
        ),
        (
            json!({"pattern": "t\\w+", "glob": "*.py", "output_mode": "content", "-o": true, "-n": false}),
            "top.py:two\ntop.py:three",
        ),
        (
            json!({"pattern": "one.N", "glob": "*.py", "output_mode": "content", "multiline": true}),
            "top.py:1:one\ntop.py:2:Needle two",
        ),
    ] {
        assert_eq!(project.text("grep", input.clone()).await, expected, "{input}");
    }
    project.fails("grep", json!({"pattern": "f("}), "Invalid pattern").await;
    project.fails("grep", json!({"pattern": "f", "type": "nonesuch"}), "Use glob").await;
}

#[tokio::test]
async fn pages_of_results_are_in_order_with_no_gap_or_repeat() {
    let project = Project::new();
    let names: Vec<_> = (0..300).map(|n| format!("{}/{n:03}", n / 30)).collect();
    names.iter().for_each(|name| project.put(name, "hit\nhit\nhit\n"));
    let mut lines = Vec::new();
    for offset in (0..900).step_by(250) {
        let reply = project.call("grep", json!({"pattern": "hit", "output_mode": "content", "offset": offset})).await;
        lines.extend(reply.unwrap().value.unwrap()["content"].as_str().unwrap().lines().map(String::from));
    }
    assert_eq!(lines, names.iter().flat_map(|name| [1, 2, 3].map(|n| format!("{name}:{n}:hit"))).collect::<Vec<_>>());
    let found = project.call("find", json!({"pattern": "*"})).await.unwrap().value.unwrap();
    assert_eq!((&found["filenames"], &found["truncated"]), (&json!(names[..200]), &json!(true)));
}

#[tokio::test]
async fn a_match_deep_in_a_long_line_is_shown_and_the_answer_stays_bounded() {
    let project = Project::new();
    project.put("min.js", format!("{0}needle{0}\n", "x".repeat(5000)).repeat(300));
    let text = project.text("grep", json!({"pattern": "needle", "output_mode": "content", "head_limit": 0})).await;
    assert!(
        text.lines().next().unwrap().contains("xneedlex") && text.contains("offset=") && text.len() < MAX_TOOL_TEXT
    );
}

#[tokio::test]
async fn a_file_under_a_deny_rule_is_in_no_listing_or_result() {
    let mut project = sample();
    project.link("alias", ".env");
    project.put("two\nlines", "");
    project.settings.hidden = Some(Arc::new(|path| path.ends_with(".env") || path.ends_with("src")));
    assert_eq!(project.text("ls", json!({})).await, "\"two\\nlines\"\n.github/\n.gitignore\nalias@\ndist/\ntop.py");
    assert_eq!(project.text("grep", json!({"pattern": "Needle"})).await, ".github/ci.yml\ntop.py");
    assert_eq!(project.text("find", json!({"pattern": "*.{env,rs}"})).await, "No files match.");
    project.fails("read", json!({"file_path": "alias"}), "deny rule").await;
}
