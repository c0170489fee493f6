use std::{
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
};

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::{User, call, json_of, stdout};

#[test]
fn stdout_holds_the_answer_and_nothing_else() {
    let user = User::new();
    user.write("a.py", "x = 1\n");
    let edit = json!({"text": "Fixing.", "tool_calls": [{"name": "edit", "input": {"file_path": "a.py", "old_string": "1", "new_string": "2"}}]});
    let run = user.scripted(json!([edit, "Fixed."]), &["run", "Fix it"]).success().stdout("Fixed.\n");
    run.stderr(contains("Fixing.\n● edit a.py").and(contains("session ")));
    assert_eq!(fs::read_to_string(user.path("a.py")).unwrap(), "x = 2\n");
}

#[test]
fn a_prompt_from_stdin_loses_its_bom() {
    let user = User::new();
    let run =
        user.command(&["run", "-", "--json", "--script", r#"["ok"]"#]).write_stdin("\u{feff}Hello").assert().success();
    assert_eq!(json_of(&run)["messages"][0]["content"][0]["text"], "Hello");
}

#[test]
fn many_events_do_not_stall_on_the_window() {
    let script: Vec<_> = (0..100).map(|_| call("ls", json!({}))).chain([json!("done")]).collect();
    let run = User::new().scripted(json!(script), &["run", "Go", "--events", "--max-turns", "101"]).success();
    let events: Vec<Value> = stdout(&run).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(events.iter().filter(|event| event["type"] == "tool_started").count(), 100);
    assert_eq!(events.last().unwrap()["type"], "run_ended");
}

#[test]
fn each_kind_of_ending_has_its_exit_code() {
    let user = User::new();
    user.scripted(json!([{"error": "auth", "text": "bad key"}]), &["run", "Go"]).code(1).stderr(contains("bad key"));
    user.scripted(json!(["x"]), &["run", "Go", "--tools", "raed"]).code(2).stderr(contains("Did you mean `read`?"));
    user.snaffle(&["run", "Go", "--model", "claude-opus-5"]).code(2).stderr(contains("ANTHROPIC_API_KEY"));
    user.snaffle(&["run", "Go", "--max-turns", "many"]).code(2).stderr(contains("max_turns must be a whole number"));
    user.scripted(json!([call("ls", json!({}))]), &["run", "Go", "--max-turns", "1"]).code(3);
    user.scripted(json!([{"finish": "refusal"}]), &["run", "Go"]).code(5);
}

#[test]
fn a_run_that_never_started_leaves_no_session() {
    let user = User::new();
    user.scripted(json!(["x"]), &["run", "Go", "--tools", "raed"]).code(2);
    user.snaffle(&["sessions", "list", "--json"]).stdout("[]\n");
}

#[test]
fn control_codes_from_the_model_do_not_reach_the_terminal() {
    let remark = json!({"text": "a\u{1b}[2Jb", "tool_calls": [{"name": "ls", "input": {"path": "\u{1b}]0;x\u{7}"}}]});
    let run = User::new().scripted(json!([remark, "done"]), &["run", "Go"]).success();
    run.stderr(contains("a\\u{1b}[2Jb").and(contains("\u{1b}").not()));
}

#[test]
fn structured_output_is_printed_as_json() {
    let user = User::new();
    user.write("schema.json", r#"{"type": "array", "items": {"type": "integer"}}"#);
    let script = json!([call("StructuredOutput", json!({"value": [1, 2]}))]);
    user.scripted(script, &["run", "Go", "--output-schema", "@schema.json"]).success().stdout("[1,2]\n");
}

#[test]
fn ctrl_c_ends_the_run_as_interrupted() {
    let user = User::new();
    let script = json!([{"text": "late", "delay": 60}]).to_string();
    let mut child =
        user.process(&["run", "Go", "--events", "--script", &script]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    lines.find(|line| line.contains("reply_started")).unwrap();
    let pid = rustix::process::Pid::from_child(&child);
    rustix::process::kill_process(pid, rustix::process::Signal::INT).unwrap();
    assert!(lines.last().unwrap().contains(r#""stop_reason":"interrupted""#));
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn serve_answers_what_it_cannot_read_and_goes_on() {
    let input =
        "not json\n{\"jsonrpc\":\"2.0\",\"id\":7,\"method\":\"initialize\",\"params\":{\"protocol_version\":9}}\r\n";
    let served = User::new().command(&["serve"]).write_stdin(input).assert().success();
    let answers: Vec<Value> = stdout(&served).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(answers[0]["error"]["data"]["code"], "InvalidRequest");
    assert_eq!((&answers[1]["id"], &answers[1]["result"]["protocol_version"]), (&json!(7), &json!(1)));
}

#[test]
fn chat_asks_before_a_write_and_can_undo_it() {
    let user = User::new();
    let write = |name| call("write", json!({"file_path": name, "content": "x"}));
    let refused = json!({"text": "Fine.", "expect": {"contains": ["the user said: not that one"]}});
    let script = json!([write("kept"), "One.", write("never"), refused, write("undone"), "Three."]).to_string();
    let chat = user
        .command(&["chat", "--permission-mode", "ask", "--script", &script])
        .write_stdin("a\ny\nb\nnot that one\nc\ny\n/undo\n")
        .assert();
    chat.success().stdout(contains("Allow it?").count(3).and(contains("Fine.")).and(contains("restored")));
    assert_eq!(["kept", "never", "undone"].map(|name| user.path(name).exists()), [true, false, false]);
}

#[test]
fn a_key_is_stored_from_stdin_and_removed() {
    let user = User::new();
    user.command(&["login", "anthropic"])
        .write_stdin("sk-ant-secret\n")
        .assert()
        .success()
        .stderr(contains("sk-ant").not());
    user.snaffle(&["doctor"]).success().stdout(contains("Model: anthropic/"));
    user.snaffle(&["logout", "anthropic"]).success();
    user.snaffle(&["doctor"]).failure().stdout(contains("snaffle login"));
}

#[test]
fn the_catalogue_has_models_that_programs_still_pin() {
    let models = User::new().snaffle(&["models", "anthropic/claude-sonnet-4-5", "--json"]).success();
    assert_eq!(json_of(&models)[0]["price"]["output"], 15.0);
}

#[test]
fn the_reference_page_is_current() {
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/cli.md");
    let manual = stdout(&User::new().snaffle(&["manual"]).success());
    assert!(fs::read_to_string(page).unwrap() == manual, "run: cargo run -q -- manual > docs/cli.md");
}

#[test]
fn completions_know_the_generated_flags() {
    User::new().snaffle(&["completions", "bash"]).success().stdout(contains("--max-budget-usd"));
}
