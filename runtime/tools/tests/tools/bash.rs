//! The `bash` tool, on real processes.

use std::{fs, path::PathBuf, sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde_json::{Value, json};
use snaffle_core::{Access, MAX_TOOL_TEXT, Tool, ToolContext, ToolReply, Workspace, text_of};
use snaffle_process::sandbox;
use snaffle_tools::{Settings, builtin};
use tempfile::TempDir;

snaffle_process::init_before_main!();

/// Leaves a process that has left the shell's session, and that holds a lock for as long as it lives.
const DAEMON: &str = "exec 9>lock; flock 9; (setsid sleep 600 &); exec 9>&-; echo started";

struct Session {
    bash: Arc<dyn Tool>,
    context: ToolContext,
    root: PathBuf,
    _folder: TempDir,
}

impl Session {
    fn new() -> Self {
        Self::with(|_| {})
    }

    fn with(change: impl FnOnce(&mut Settings)) -> Self {
        let folder = TempDir::new().unwrap();
        let root = folder.path().canonicalize().unwrap().join("work");
        fs::create_dir(&root).unwrap();
        let workspace = Arc::new(Workspace { root: root.clone(), ..Workspace::default() });
        let mut settings = Settings { workspace, ..Settings::default() };
        change(&mut settings);
        let context = ToolContext::detached(folder.path().join("output"));
        Self { bash: builtin("bash", &Arc::new(settings)).unwrap(), context, root, _folder: folder }
    }

    async fn call(&self, input: Value) -> ToolReply {
        soon(self.bash.call(&input, &self.context)).await.unwrap()
    }

    async fn run(&self, command: &str) -> String {
        text_of(&self.call(json!({"command": command})).await.content)
    }

    fn daemon_lives(&self) -> bool {
        fs::File::open(self.root.join("lock")).is_ok_and(|file| file.try_lock().is_err())
    }
}

async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(60), future).await.expect("it never finished")
}

async fn until(condition: impl Fn() -> bool) {
    soon(async {
        while !condition() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    })
    .await;
}

#[tokio::test]
async fn a_failure_has_both_streams_in_order_and_the_code() {
    let reply = Session::new().call(json!({"command": "echo a; echo b >&2; cat; echo c; exit 3"})).await;
    assert!(reply.is_error);
    assert_eq!(text_of(&reply.content), "a\nb\nc\nExit code 3");
    let value = json!({"stdout": "a\nb\nc", "stderr": "", "interrupted": false, "isImage": false, "exitCode": 3});
    assert_eq!(reply.value, Some(value));
}

#[tokio::test]
async fn cd_persists_inside_the_workspace_and_variables_do_not() {
    let session = Session::new();
    let (root, inner) = (session.root.display(), session.root.join("a é"));
    session.run("mkdir 'a é'; cd 'a é'; export KEPT=1; exit 1").await;
    assert_eq!(session.run("echo $PWD $KEPT").await, inner.to_str().unwrap());
    let access = session.bash.access(&json!({"command": "ls"}), &session.context).unwrap();
    assert_eq!(access, Access::Command { text: "ls".into(), cwd: inner.clone(), sandboxed: false });

    fs::remove_dir(inner).unwrap();
    assert_eq!(session.run("pwd").await, root.to_string());
    assert_eq!(session.run("cd /").await, format!("The next command starts in {root}."));
}

#[tokio::test]
async fn the_wrapper_does_not_show_through() {
    let session = Session::new();
    assert_eq!(session.run("set -eu; cat <<'END'\n$a \\ 'b'\nEND\necho $# # comment").await, "$a \\ 'b'\n0");
    assert_eq!(session.run(&format!("wc -c <<END\n{}\nEND", "x".repeat(999_999))).await.trim(), "1000000");
    assert_eq!(session.run("kill -9 $$").await, "Exit code 137");
}

#[tokio::test]
async fn output_is_live_and_a_split_character_stays_whole() {
    let mut session = Session::new();
    let (seen, gate) = (Arc::new(Mutex::new(String::new())), session.root.join("gate"));
    let live = seen.clone();
    session.context.progress = Arc::new(move |text| {
        live.lock().push_str(text);
        fs::write(&gate, "").unwrap();
    });
    let text = session.run(r"printf 'caf\303'; until [ -e gate ]; do sleep 0.01; done; printf '\251 \377\0\303'").await;
    assert_eq!(text, "café \u{fffd}\0\u{fffd}");
    assert_eq!(*seen.lock(), text);
}

#[tokio::test]
async fn a_timeout_kills_the_whole_tree_and_keeps_the_output() {
    let session = Session::new();
    let reply = session.call(json!({"command": format!("{DAEMON}; sleep 600"), "timeout": 2000})).await;
    assert!(reply.is_error && text_of(&reply.content).starts_with("started\nTimed out"), "{reply:?}");
    assert!(!session.daemon_lives());
}

#[tokio::test]
async fn an_interrupted_call_kills_the_whole_tree() {
    let session = Session::new();
    let command = format!("{DAEMON}; sleep 600");
    tokio::select! {
        text = session.run(&command) => panic!("it ended: {text}"),
        () = until(|| session.daemon_lives()) => {}
    }
    until(|| !session.daemon_lives() && !session.context.scratch.is_pinned()).await;
}

#[tokio::test]
async fn a_child_that_holds_stdout_becomes_a_task_and_dies_with_the_session() {
    let session = Session::new();
    assert!(session.run(DAEMON).await.starts_with("started\nProcesses that it started still run"));
    assert!(session.daemon_lives() && session.context.scratch.is_pinned());
    session.context.scratch.clear();
    until(|| !session.daemon_lives()).await;
}

#[tokio::test]
async fn a_background_task_gives_each_line_once() {
    let session = Session::new();
    let command = "until [ -e gate ]; do sleep 0.01; done; echo done; exit 2";
    let started = session.call(json!({"command": command, "run_in_background": true})).await.value.unwrap();
    let check = async |timeout| session.call(json!({"task_id": started["backgroundTaskId"], "timeout": timeout})).await;
    assert_eq!(text_of(&check(0).await.content), "The task is still running.");
    session.run("touch gate").await;
    assert_eq!(text_of(&check(60_000).await.content), "done\nExit code 2\nThe task has ended.");
    assert_eq!(text_of(&check(0).await.content), "Exit code 2\nThe task has ended.");
    assert!(!session.context.scratch.is_pinned());
}

#[tokio::test]
async fn a_task_can_be_stopped_only_by_its_own_session() {
    let (session, other) = (Session::new(), Session::new());
    let started = session.call(json!({"command": DAEMON, "run_in_background": true})).await.value.unwrap();
    until(|| session.daemon_lives()).await;
    let stop = json!({"task_id": started["backgroundTaskId"], "stop": true});
    assert!(session.bash.call(&stop, &other.context).await.unwrap_err().to_string().contains("no such task"));
    assert!(!session.call(stop).await.is_error);
    assert!(!session.daemon_lives());
}

#[tokio::test]
async fn long_output_is_cut_and_saved_whole() {
    let reply = Session::new().call(json!({"command": "seq 5000"})).await;
    assert_eq!((text_of(&reply.content).lines().count(), reply.full_output_path), (5000, None));

    let session = Session::new();
    let reply = session.call(json!({"command": "seq -f 'é%.0f' 200000"})).await;
    let (text, path) = (text_of(&reply.content), reply.full_output_path.unwrap());
    assert!(text.len() < MAX_TOOL_TEXT && text.starts_with("é1\n") && text.ends_with("é200000"));
    assert!(text.contains(path.to_str().unwrap()) && path.starts_with(&session.context.output_dir));
    assert!(fs::read_to_string(path).unwrap() == (1..=200_000).map(|n| format!("é{n}\n")).collect::<String>());
}

#[tokio::test]
async fn a_flood_does_not_fill_the_disk() {
    let session = Session::new();
    let reply = session.call(json!({"command": "head -c 80000000 /dev/zero; echo end"})).await;
    let text = text_of(&reply.content);
    assert!(text.contains("The first 64 MiB") && text.ends_with("end"));
    assert_eq!(fs::metadata(reply.full_output_path.unwrap()).unwrap().len(), 64 << 20);
}

#[tokio::test]
async fn sandboxed_is_true_only_if_a_sandbox_holds_the_command() {
    for tier in ["full", "reduced", "none"] {
        let env = snaffle_core::Env::new([("SNAFFLE_SANDBOX_TIER".into(), tier.into())].into());
        let expected = sandbox::support(&env).tier != sandbox::SandboxTier::None;
        let cache = TempDir::new().unwrap();
        let session = Session::with(|settings| {
            let variables = [("SNAFFLE_SANDBOX_TIER", tier), ("XDG_CACHE_HOME", cache.path().to_str().unwrap())];
            settings.env = snaffle_core::Env::new(variables.map(|(name, value)| (name.into(), value.into())).into());
            settings.sandbox = Some(Default::default());
        });
        let access = session.bash.access(&json!({"command": "ls"}), &session.context).unwrap();
        assert!(matches!(access, Access::Command { sandboxed, .. } if sandboxed == expected));
        let text = session.run("touch ../outside snaffle.toml; mkdir inner; cd inner").await;
        for name in ["../outside", "snaffle.toml"] {
            assert_eq!(session.root.join(name).exists(), !expected, "{tier}");
        }
        assert_eq!(text.contains("`sandbox.write`") && text.contains("snaffle.toml is protected"), expected, "{text}");
        assert!(session.run("pwd").await.ends_with("/inner"));
        if expected {
            let text = session.run("echo $TMPDIR; sleep 600 &").await;
            let tmp = text.lines().next().unwrap();
            assert!(fs::exists(tmp).unwrap());
            session.context.scratch.clear();
            assert!(!fs::exists(tmp).unwrap(), "a running task kept the folder");
        }
    }
}

#[test]
fn bad_arguments_go_back_to_the_model() {
    let session = Session::new();
    for input in
        [json!({}), json!({"command": 1}), json!({"command": "a\0b"}), json!({"command": "ls", "task_id": "b"})]
    {
        assert!(session.bash.access(&input, &session.context).is_err(), "{input}");
    }
}
