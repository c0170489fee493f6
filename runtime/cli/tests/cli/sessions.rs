use std::fs;

use predicates::str::contains;
use serde_json::json;

use crate::{User, call, json_of, stdout};

#[test]
fn a_session_can_be_continued_shown_forked_exported_and_deleted() {
    let user = User::new();
    user.scripted(json!(["x"]), &["run", "First", "--session", "job"]).code(2).stderr(contains("no session job"));
    user.scripted(json!(["One."]), &["run", "First", "--session", "job", "--create"]).success();
    user.scripted(json!(["Two."]), &["run", "Second", "--continue"]).success();
    user.snaffle(&["sessions", "list"]).stdout(contains("job")).stdout(contains("First"));
    let messages = json_of(&user.snaffle(&["sessions", "show", "job", "--json"]));
    assert_eq!(messages[3]["content"][0]["text"], "Two.");

    let fork = stdout(&user.snaffle(&["sessions", "fork", "job", "--at", messages[1]["id"].as_str().unwrap()]));
    user.snaffle(&["sessions", "delete", "job"]).success();
    user.snaffle(&["sessions", "show", "job"]).code(2);
    user.snaffle(&["sessions", "export", fork.trim(), "-o", "out.html"]).success();
    let page = fs::read_to_string(user.path("out.html")).unwrap();
    assert!(page.contains("<html") && page.contains("One.") && !page.contains("Two."));
}

#[test]
fn a_parked_call_runs_once_however_often_it_is_resolved() {
    let user = User::new();
    let script = json!([call("write", json!({"file_path": "a", "content": "x"}))]);
    let parked = user.scripted(script, &["run", "Go", "--permission-mode", "ask", "--park", "--json"]).code(4);
    let id = json_of(&parked)["session_id"].as_str().unwrap().to_owned();
    let pending = json_of(&user.snaffle(&["sessions", "pending", &id, "--json"]));
    let resolve = ["sessions", "resolve", &id, pending[0]["id"].as_str().unwrap(), "allow"];
    assert!(!user.path("a").exists());

    user.scripted(json!(["Written."]), &resolve).success().stdout("Written.\n");
    fs::remove_file(user.path("a")).unwrap();
    user.scripted(json!([]), &resolve).success().stdout("Written.\n");
    assert!(!user.path("a").exists());
}
