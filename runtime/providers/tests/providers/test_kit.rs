//! `script`, `record` and `replay`.

use serde_json::{Value, json};
use snaffle_conformance::mock::{Call, Failure, Mock, Reply};
use snaffle_core::{ErrorCode, Finish, ProviderErrorKind, calls_of, text_of};
use snaffle_providers::Providers;

use crate::support::{KEY, Session, env, resolve, tool};

#[tokio::test]
async fn sessions_with_an_equal_script_share_its_place_until_it_is_used_up() {
    let providers = Providers::new();
    let script = json!({"script": [{"text": "One two.", "tool_calls": [{"name": "add"}]}, {"text": "Three."}]});
    let model = |options: &Value| resolve(&providers, options.clone(), &env(&[])).unwrap();
    let mut session = Session::saying("Go.");
    let reply = session.ask(&model(&script)).await.unwrap();
    session.assert_deltas_match(&reply);
    assert_eq!((reply.finish, reply.usage.cost_usd, session.deltas.len()), (Finish::ToolUse, Some(0.0), 3));

    let other = model(&json!({"script": [{"error": "overloaded"}]}));
    assert_eq!(Session::saying("Go.").ask(&other).await.unwrap_err().kind, Some(ProviderErrorKind::Overloaded));
    assert_eq!(text_of(&Session::saying("Go.").ask(&model(&script)).await.unwrap().content), "Three.");
    let error = Session::saying("More?").ask(&model(&script)).await.unwrap_err();
    assert!(!error.is_retryable() && error.message.contains("used up") && error.message.contains("More?"), "{error}");
}

#[tokio::test]
async fn a_failed_expectation_says_what_was_sent() {
    for (expect, said) in [
        (json!({"contains": ["New"], "excludes": ["x!"], "system_contains": ["brief"], "tools": ["add"]}), None),
        (json!({"contains": ["Old"]}), Some("\"Old\", but they are \"New.\"")),
        (json!({"excludes": ["Old"]}), Some("the conversation does")),
        (json!({"system_contains": ["long"]}), Some("but it is \"Be brief.\"")),
        (json!({"tools": []}), Some("was offered [\"add\"]")),
    ] {
        let script = json!({"script": [{"text": "a"}, {"text": "b", "expect": expect}]});
        let model = resolve(&Providers::new(), script, &env(&[])).unwrap();
        let tools = vec![tool("add", json!({}))];
        let mut session = Session { system: "Be brief.".into(), tools, ..Session::saying("Old.") };
        let reply = session.ask(&model).await.unwrap();
        session.go_on(&reply, "New.");
        match (session.ask(&model).await, said) {
            (Err(error), Some(said)) => assert!(!error.is_retryable() && error.message.contains(said), "{error}"),
            (outcome, said) => assert!(outcome.is_ok() && said.is_none(), "{expect}: {outcome:?}"),
        }
    }
}

/// What differs between two runs of one test.
struct Run {
    cwd: &'static str,
    id: &'static str,
    rest: &'static str,
}

const THEN: Run = Run {
    cwd: "/home/a/project",
    id: "0b7e4c1e-58a3-4f0e-9d3c-6f1f0a9e2b11",
    rest: "/tmp/x1/out.txt on 2027-01-02T10:00:00Z (Saturday, January 2, 2027) in 0.52s, 1798884000, Sat Jan  2 10:00:00 UTC 2027",
};
const NOW: Run = Run {
    cwd: "/tmp/pytest-7/test_\"b0",
    id: "9f0d2a77-1c1b-4a55-8e02-77aa3c5d4e90",
    rest: "/tmp/y22/out.txt on 2028-11-30T23:59:01+01:00 (Thursday, November 30, 2028) in 11.3s, 1859241541, Thu Nov 30 23:59:01 CET 2028",
};

impl Run {
    fn session(&self) -> Session {
        let prompt = format!("Fix {}/a.py, ticket {}.", self.cwd, self.id);
        Session { system: self.rest.into(), tools: vec![tool("read", json!({}))], ..Session::saying(&prompt) }
    }

    fn input(&self) -> Value {
        json!({"path": format!("{}/b.py", self.cwd), "ticket": self.id})
    }
}

#[tokio::test]
async fn a_recording_has_no_key_and_replays_on_another_day_in_another_folder() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mock) = (folder.path().join("new/run.jsonl"), Mock::start().await.unwrap());
    mock.push(Reply { error: Some(Failure::Overloaded), ..Reply::default() });
    mock.push(Reply { calls: vec![Call::new("read", THEN.input())], ..Reply::default() });
    mock.push(Reply::text(format!("Fixed. The key is {KEY}")));
    let options =
        json!({"model": "claude-opus-5", "base_url": mock.url(), "api_key": KEY, "record": path, "cwd": THEN.cwd});
    let (model, mut session) = (resolve(&Providers::new(), options, &env(&[])).unwrap(), THEN.session());
    session.ask(&model).await.unwrap_err();
    let first = session.ask(&model).await.unwrap();
    session.go_on(&first, THEN.rest);
    session.ask(&model).await.unwrap();
    let recorded = std::fs::read_to_string(&path).unwrap();
    assert!(!recorded.contains(KEY), "{recorded}");
    std::fs::write(&path, format!("\u{feff}{}", recorded.replace('\n', "\r\n\r\n"))).unwrap();

    let options = json!({"model": "claude-opus-5", "replay": path, "cwd": NOW.cwd});
    let (model, mut session) = (resolve(&Providers::new(), options, &env(&[])).unwrap(), NOW.session());
    let reply = session.ask(&model).await.unwrap();
    assert_eq!((calls_of(&reply.content).next().unwrap().input.clone(), &reply.usage), (NOW.input(), &first.usage));
    session.go_on(&reply, NOW.rest);
    let reply = session.ask(&model).await.unwrap();
    session.assert_deltas_match(&reply);
    assert_eq!((text_of(&reply.content).as_str(), mock.requests().len()), ("Fixed. The key is ***", 3));

    session.go_on(&reply, "One more.");
    assert!(session.ask(&model).await.unwrap_err().message.contains("no recorded conversation goes on"));
    let mut session = NOW.session();
    let reply = session.ask(&model).await.unwrap();
    session.go_on(&reply, "No such file.");
    let error = session.ask(&model).await.unwrap_err();
    assert!(error.message.contains("request 2: it had \"<path> on") && error.message.contains("No such"), "{error}");
    let error = Session { tools: Vec::new(), ..NOW.session() }.ask(&model).await.unwrap_err();
    assert!(!error.is_retryable() && error.message.contains("the tools were [\"read\"]"), "{error}");
}

#[test]
fn a_missing_or_damaged_recording_is_a_config_error() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "\n{}\n").unwrap();
    for (path, said) in [(file.path().to_owned(), "line 2 of"), (file.path().with_extension("x"), "cannot read")] {
        let error = resolve(&Providers::new(), json!({"replay": path}), &env(&[])).err().unwrap();
        assert!(error.code == ErrorCode::ConfigError && error.message.contains(said), "{error}");
    }
}
