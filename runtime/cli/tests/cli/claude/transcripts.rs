//! Transcripts as they are found: edited, torn, compacted, or left by a process that was stopped.

use std::path::PathBuf;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use snaffle_conformance::mock::Reply;

use super::{BYPASS, Scene, bash, call, done, resume};

fn transcript_of(scene: &Scene, result: &Value) -> PathBuf {
    let project = std::fs::read_dir(scene.user.path("../home/.claude/projects")).unwrap().next().unwrap().unwrap();
    project.path().join(format!("{}.jsonl", result["session_id"].as_str().unwrap()))
}

#[tokio::test]
async fn an_edited_and_torn_transcript_resumes_as_it_now_reads() {
    let scene = Scene::new([Reply::text("secret answer"), done(), done()]).await;
    let result = scene.query(&[], "first").await;
    let path = transcript_of(&scene, &result);
    let edited =
        std::fs::read_to_string(&path).unwrap().replace("secret answer", r"redacted \ud83d").replace('\n', "\r\n");
    std::fs::write(&path, format!("\u{feff}{edited}{{\"type\":\"us")).unwrap();
    scene.query(&[&resume(&result)], "second").await;
    scene.query(&[&resume(&result)], "third").await;
    let request = scene.last_request();
    assert!(["first", "redacted", "second"].iter().all(|text| request.contains(text)) && !request.contains("secret"));
}

#[tokio::test]
async fn results_of_parallel_calls_that_branch_off_are_all_found() {
    let scene = Scene::new([done()]).await;
    let line = |uuid: &str, parent: Option<&str>, kind: &str, content: Value| {
        format!(
            "{}\n",
            json!({"uuid": uuid, "parentUuid": parent, "type": kind, "message": {"id": "m", "content": content}})
        )
    };
    let used = |id: &str| json!([{"type": "tool_use", "id": id, "name": "Read", "input": {}}]);
    let gave = |id: &str| json!([{"type": "tool_result", "tool_use_id": id, "content": format!("result of {id}")}]);
    let lines = [
        line("u", None, "user", "hi".into()),
        line("a1", Some("u"), "assistant", used("one")),
        line("a2", Some("a1"), "assistant", used("two")),
        line("a3", Some("a2"), "assistant", used("never")),
        line("r2", Some("a2"), "user", gave("two")),
        line("r1", Some("a1"), "user", gave("one")),
        // An SDK's fork ends with a title that has a uuid, and is no link of the chain.
        json!({"type": "custom-title", "customTitle": "fork", "uuid": "t"}).to_string(),
    ];
    scene.user.write("../home/.claude/projects/elsewhere/old.jsonl", lines.concat());
    assert_eq!(scene.query(&["--resume=old"], "go on").await["result"], "done");
    let request = scene.last_request();
    assert!(["result of one", "result of two", "outcome unknown"].iter().all(|text| request.contains(text)));
}

#[tokio::test]
async fn a_prompt_that_an_automatic_compaction_kept_is_still_there_on_resume() {
    let mut scene = Scene::new([Reply::text("old ".repeat(9_000)), Reply::text("THE SUMMARY"), done(), done()]).await;
    let result = scene.query(&[], "first").await;
    scene.env.push(("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", "2".into()));
    let mut host = scene.start(&[&resume(&result)], json!({})).await;
    host.say("the kept prompt").await;
    assert_eq!(host.first("compact_boundary")["compact_metadata"]["trigger"], "auto");
    scene.env.pop();
    scene.query(&[&resume(&result)], "third").await;
    let request = scene.last_request();
    assert!(request.contains("THE SUMMARY") && request.contains("the kept prompt") && !request.contains("old old"));
}

#[tokio::test]
async fn a_session_that_was_terminated_in_a_call_resumes() {
    let scene = Scene::new([bash("sleep 600"), done()]).await;
    let mut host = scene.start(&[BYPASS], json!({"hooks": {"PreToolUse": [{"hookCallbackIds": ["h"]}]}})).await;
    host.answer = json!({});
    host.prompt("go").await;
    host.until(|message| message["type"] == "control_request").await;
    kill_process(Pid::from_raw(host.child.id().unwrap() as i32).unwrap(), Signal::TERM).unwrap();
    let _stdin = host.child.stdin.take();
    assert_eq!(host.child.wait().await.unwrap().code(), Some(143));
    assert_eq!(scene.query(&[&resume(host.first("init"))], "again").await["result"], "done");
    assert!(scene.last_request().contains("sleep 600"));
}

#[tokio::test]
async fn files_rewind_in_a_later_process() {
    let write = |path: &str| call("Write", json!({"file_path": path, "content": "new"}));
    let mut scene = Scene::new([write("old"), write("made"), done()]).await;
    scene.env.push(("CLAUDE_CODE_ENABLE_SDK_FILE_CHECKPOINTING", "true".into()));
    scene.user.write("old", "before");
    let mut host = scene.start(&[BYPASS, "--replay-user-messages"], json!({})).await;
    let result = host.say("go").await;
    let prompt = &host.seen.iter().find(|message| message["isReplay"] == true).unwrap()["uuid"];
    let mut later = scene.start(&[&resume(&result)], json!({})).await;
    assert_eq!(
        later.control(json!({"subtype": "rewind_files", "user_message_id": prompt})).await["subtype"],
        "success"
    );
    assert_eq!(std::fs::read_to_string(scene.user.path("old")).unwrap(), "before");
    assert!(!scene.user.path("made").exists());
}
