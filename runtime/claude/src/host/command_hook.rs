//! A hook from a settings file: a shell command that reads its input on stdin.

use serde_json::{Value, json};
use snaffle_process::Command;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, copy, sink},
    net::unix::pipe,
};

use crate::{
    door::Door,
    json::{Loose, uuid},
};

/// The most that is kept of each of a hook's output streams.
const MAX_OUTPUT: u64 = 1 << 20;

/// Gives its output in the form of a callback's. Exit status 2 blocks, and any other failing status does not.
pub(super) async fn run(door: &'static Door, line: String, name: String, input: Value) -> Result<Value, String> {
    let event = input["hook_event_name"].text();
    let tell = |subtype, fields| {
        if door.launch.hook_events || event == "SessionStart" {
            door.wire.system(subtype, fields);
        }
    };
    let about = json!({"hook_id": uuid(), "hook_name": name, "hook_event": event});
    tell("hook_started", about.clone());
    let command = Command::new("sh", &door.place.env).args(["-c", &line]).current_dir(&door.place.cwd);
    let mut child = command.spawn().await.map_err(|error| error.to_string())?;
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let feed = async {
        // A hook need not read its input.
        stdin?.write_all(format!("{input}\n").as_bytes()).await.ok()
    };
    let (_, stdout, stderr, status) = tokio::join!(feed, read(stdout), read(stderr), child.wait());
    let code = status.map_err(|error| error.to_string())?.code().ok_or("a signal killed it")?;
    // What it left running in the background may go on, for as long as we do.
    tokio::spawn(async move { child.wait_for_tree().await });
    let outcome = if code == 0 { "success" } else { "error" };
    let output = format!("{stdout}{stderr}");
    tell(
        "hook_response",
        about
            .with(json!({"output": output, "stdout": stdout, "stderr": stderr, "exit_code": code, "outcome": outcome})),
    );
    Ok(match (code, serde_json::from_str::<Value>(&stdout)) {
        (2, _) => json!({"decision": "block", "reason": format!("[{line}]: {stderr}")}),
        (0, Ok(output)) if output.is_object() => output,
        (0, _) if ["UserPromptSubmit", "SessionStart"].contains(&event) => {
            json!({"hookSpecificOutput": {"additionalContext": stdout.trim()}})
        }
        _ => Value::Null,
    })
}

async fn read(pipe: Option<pipe::Receiver>) -> String {
    let mut bytes = Vec::new();
    if let Some(mut pipe) = pipe {
        drop((&mut pipe).take(MAX_OUTPUT).read_to_end(&mut bytes).await);
        drop(copy(&mut pipe, &mut sink()).await);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
