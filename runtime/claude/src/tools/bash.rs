//! The Bash tool: the runtime's own shell, with commands that can become background tasks.

use std::{path::Path, sync::Arc, time::Duration};

use async_trait::async_trait;
use futures_util::{FutureExt, future::BoxFuture};
use serde_json::{Value, json};
use snaffle_core::{
    Access, CancellationToken, Result, Tier, Tool, ToolContext, ToolError, ToolReply, ToolSpec, Workspace, text_of,
};
use snaffle_tools::Settings;

use super::{native, spec};
use crate::{
    door::Door,
    json::{Loose, uuid},
    session::{
        lane::Lane,
        tasks::{COMMAND, Task},
    },
};

/// The longest that the runtime's shell waits for anything, in milliseconds.
const LONGEST: u64 = 3_600_000;
/// Programs for which exit status 1 is an answer, not a failure.
const ANSWERS_WITH_1: [&str; 6] = ["grep", "rg", "diff", "find", "test", "["];

type Running = BoxFuture<'static, Result<ToolReply, ToolError>>;

pub(crate) struct Bash {
    door: &'static Door,
    spec: ToolSpec,
    plain: Arc<dyn Tool>,
    sandboxed: Arc<dyn Tool>,
}

impl Bash {
    pub fn new(lane: &Lane) -> Result<Self> {
        let door = lane.door;
        let mut properties = json!({
            "command": {"type": "string"},
            "timeout": {"type": "number", "description": "Milliseconds until it moves to the background. Default: 120000"},
            "description": {"type": "string", "description": "What it does, in a few words"},
            "run_in_background": {"type": "boolean", "description": "Return at once. You are told when it ends"},
        });
        // With a boundary, a `cd` out of the workspace does not last.
        let plain =
            Settings { workspace: door.permissions.workspace(), env: door.place.env.clone(), ..Settings::default() };
        let mut held = plain.clone();
        if let Some(sandbox) = &door.sandbox {
            properties["dangerouslyDisableSandbox"] =
                json!({"type": "boolean", "description": "Ask to run outside the sandbox"});
            Arc::<Workspace>::make_mut(&mut held.workspace).private.extend(sandbox.closed.iter().cloned());
            held.sandbox = Some(sandbox.options.clone());
        }
        let description = "Run a bash command, with no stdin. `cd` persists between calls; variables do not. Long output is cut and saved to a file.";
        Ok(Self {
            door,
            spec: spec("Bash", description, properties, &["command"]),
            plain: native("bash", &Arc::new(plain))?,
            sandboxed: native("bash", &Arc::new(held))?,
        })
    }

    fn shell(&self, input: &Value) -> &Arc<dyn Tool> {
        let asks_to_leave = input["dangerouslyDisableSandbox"] == true;
        let held =
            self.door.sandbox.as_ref().is_some_and(|sandbox| sandbox.holds(input["command"].text(), asks_to_leave));
        if held { &self.sandboxed } else { &self.plain }
    }

    /// Lets a command go on as a task. `stop` ends it, where dropping `running` would not.
    fn detach(
        &self,
        id: String,
        input: &Value,
        context: &ToolContext,
        running: Running,
        stop: Option<Running>,
    ) -> ToolReply {
        let task = Task {
            output_file: context.output_dir.join(format!("bash-{id}.txt")),
            id,
            kind: COMMAND,
            call_id: context.call_id.clone(),
            description: input["description"].given().unwrap_or_else(|| input["command"].text().to_owned()),
            in_background: true,
            stop: CancellationToken::new(),
            ended: CancellationToken::new(),
        };
        let (door, file) = (self.door, task.output_file.to_string_lossy().into_owned());
        let text = format!(
            "Command running in background with ID: {}. Its output goes to {file}. You will be told when it ends.",
            task.id
        );
        let value = shaped("").with(json!({"backgroundTaskId": task.id, "backgroundOutputPath": file}));
        door.begin_task(&task, Value::Null);
        tokio::spawn(async move {
            let ended = task
                .stop
                .run_until_cancelled(running)
                .await
                .and_then(Result::ok)
                .and_then(|reply| reply.value)
                .unwrap_or_default();
            match stop {
                Some(stop) => drop(stop.await),
                None => save(&task.output_file, ended["stdout"].text()),
            }
            let (code, outcome) = (&ended["exitCode"], if ended["exitCode"] == 0 { "completed" } else { "failed" });
            door.end_task(
                &task,
                *code == 0,
                &format!("Background command \"{}\" {outcome} (exit code {code})", task.description),
                Value::Null,
            );
        });
        ToolReply::text(text).with_value(value)
    }
}

#[async_trait]
impl Tool for Bash {
    fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    fn tier(&self) -> Tier {
        Tier::Exec
    }

    fn access(&self, input: &Value, context: &ToolContext) -> Result<Access, ToolError> {
        if input["command"].text().trim().is_empty() {
            return Err(ToolError::tell("InputValidationError: `command` is missing."));
        }
        self.shell(input).access(&json!({"command": input["command"]}), context)
    }

    async fn call(&self, input: &Value, context: &ToolContext) -> Result<ToolReply, ToolError> {
        let (place, command) = (&self.door.place, input["command"].text());
        let start = |request: Value| -> Running {
            let (shell, context) = (self.shell(input).clone(), context.clone());
            async move { shell.call(&request, &context).await }.boxed()
        };
        let may_detach = !place.is_on("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS");
        if input["run_in_background"] == true && may_detach {
            let started = start(json!({"command": command, "run_in_background": true})).await?;
            let id = started.value.unwrap_or_default()["backgroundTaskId"].text().to_owned();
            let (running, stop) =
                (start(json!({"task_id": id, "timeout": LONGEST})), start(json!({"task_id": id, "stop": true})));
            return Ok(self.detach(id, input, context, running, Some(stop)));
        }
        let asked = input["timeout"].as_f64().map(|ms| ms as u64).filter(|ms| *ms > 0);
        let limit =
            Duration::from_millis(asked.or(place.number("BASH_DEFAULT_TIMEOUT_MS")).unwrap_or(120_000).min(LONGEST));
        let mut running = start(json!({"command": command, "timeout": LONGEST}));
        match tokio::time::timeout(limit, &mut running).await {
            Ok(reply) => Ok(finished(command, reply?)),
            Err(_) if may_detach => Ok(self.detach(format!("b{}", &uuid()[..8]), input, context, running, None)),
            Err(_) => Err(ToolError::tell(format!("The command timed out after {limit:?}, and was killed."))),
        }
    }
}

fn shaped(stdout: &str) -> Value {
    json!({"stdout": stdout, "stderr": "", "interrupted": false, "isImage": false, "noOutputExpected": false})
}

fn finished(command: &str, reply: ToolReply) -> ToolReply {
    let (ours, text) = (reply.value.clone().unwrap_or_default(), text_of(&reply.content));
    let (stdout, code) = (ours["stdout"].text(), ours["exitCode"].as_i64().unwrap_or_default());
    let status = format!("Exit code {code}");
    let notes =
        text.strip_prefix(stdout).unwrap_or_default().lines().filter(|line| *line != status && *line != "(no output)");
    let program =
        command.rsplit(['|', ';', '&']).next().and_then(|last| last.split_whitespace().next()).unwrap_or_default();
    let is_error = code != 0 && !(code == 1 && ANSWERS_WITH_1.contains(&program));
    let lines: Vec<_> =
        is_error.then_some(&*status).into_iter().chain([stdout]).chain(notes).filter(|line| !line.is_empty()).collect();
    let text = if lines.is_empty() { "(Bash completed with no output)".into() } else { lines.join("\n") };
    let saved = ours.get("persistedOutputPath").map(|path| json!({"persistedOutputPath": path}));
    ToolReply {
        is_error,
        full_output_path: reply.full_output_path,
        ..ToolReply::text(text).with_value(shaped(stdout).with(saved.unwrap_or_default()))
    }
}

/// Keeps a task's output for the model and the host to read.
pub(super) fn save(file: &Path, text: &str) {
    if let Err(error) = file.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(file, text))
    {
        eprintln!("snaffle: {} cannot be written: {error}", file.display());
    }
}
