//! The `bash` tool: runs a command, or reads or stops one that runs in the background.

mod job;
mod output;
mod shell;

use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use snaffle_core::{Access, Tier, Tool, ToolContext, ToolError, ToolReply, ToolSpec};

use self::{job::Job, shell::Shell};
use crate::{Settings, input};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);
const MAX_TIMEOUT: Duration = Duration::from_secs(3600);

static SPEC: LazyLock<ToolSpec> = LazyLock::new(|| {
    input::spec::<Input>(
        "bash",
        "Run a bash command, with no stdin. `cd` persists between calls; variables do not. Long output is cut and \
         saved to a file. Prefer the file tools for reading, searching and editing.",
    )
});

#[derive(Deserialize, JsonSchema)]
struct Input {
    command: Option<String>,
    /// Milliseconds until it is killed, default 120000. With task_id: how long to wait for its end, default 0
    timeout: Option<u64>,
    /// What it does, in a few words
    #[expect(dead_code, reason = "it is for whoever approves the call")]
    description: Option<String>,
    /// Return a task_id at once, and let it run. For servers and watchers
    run_in_background: Option<bool>,
    /// In place of command: get this task's new output
    task_id: Option<String>,
    /// With task_id: kill it
    stop: Option<bool>,
}

enum Request {
    Run { command: String, timeout: Duration },
    Start { command: String },
    Check { task_id: String, wait: Duration },
    Stop { task_id: String },
}

impl Request {
    fn parse(input: &Value) -> Result<Self, ToolError> {
        let input: Input = input::parse(input)?;
        // Some models fill in every field, with empty values for those that they do not mean.
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let timeout = input.timeout.filter(|&ms| ms > 0).map(|ms| Duration::from_millis(ms).min(MAX_TIMEOUT));
        match (given(input.command), given(input.task_id)) {
            (Some(command), None) if command.contains('\0') => {
                Err(ToolError::tell("A command cannot hold a NUL character. Use printf '\\0' to make one."))
            }
            (Some(command), None) if input.run_in_background == Some(true) => Ok(Self::Start { command }),
            (Some(command), None) => Ok(Self::Run { command, timeout: timeout.unwrap_or(DEFAULT_TIMEOUT) }),
            (None, Some(task_id)) if input.stop == Some(true) => Ok(Self::Stop { task_id }),
            (None, Some(task_id)) => Ok(Self::Check { task_id, wait: timeout.unwrap_or_default() }),
            _ => Err(ToolError::tell("Invalid arguments: give either `command` or `task_id`.")),
        }
    }
}

pub(crate) struct Bash(pub Arc<Settings>);

#[async_trait]
impl Tool for Bash {
    fn spec(&self) -> &ToolSpec {
        &SPEC
    }

    fn tier(&self) -> Tier {
        Tier::Exec
    }

    fn access(&self, input: &Value, context: &ToolContext) -> Result<Access, ToolError> {
        Ok(match Request::parse(input)? {
            Request::Run { command, .. } | Request::Start { command } => Access::Command {
                text: command,
                cwd: context.scratch.get::<Shell>().cwd(&self.0.workspace),
                sandboxed: shell::is_sandboxed(&self.0),
            },
            Request::Check { .. } | Request::Stop { .. } => Access::Session(None),
        })
    }

    async fn call(&self, input: &Value, context: &ToolContext) -> Result<ToolReply, ToolError> {
        let shell = context.scratch.get::<Shell>();
        let outcome = match Request::parse(input)? {
            Request::Run { command, timeout } => self.run(&shell, &command, timeout, context).await?,
            Request::Start { command } => {
                shell.check_room()?;
                let job = shell.start(&command, &self.0, context).await?;
                let note = format!("Running in the background as task_id {}.", shell.keep(&job)?);
                Outcome { in_background: true, notes: vec![note], ..Outcome::of(job) }
            }
            Request::Check { task_id, wait } => {
                let job = shell.task(&task_id)?;
                let ended = tokio::time::timeout(wait, job.ended()).await.is_ok();
                let note = if ended { "The task has ended." } else { "The task is still running." };
                Outcome { in_background: true, has_status: ended, notes: vec![note.into()], ..Outcome::of(job) }
            }
            Request::Stop { task_id } => {
                let job = shell.task(&task_id)?;
                job.kill().await;
                Outcome { in_background: true, notes: vec!["The task is stopped.".into()], ..Outcome::of(job) }
            }
        };
        Ok(outcome.into_reply())
    }
}

impl Bash {
    async fn run(
        &self,
        shell: &Shell,
        command: &str,
        timeout: Duration,
        context: &ToolContext,
    ) -> Result<Outcome, ToolError> {
        let job = shell.start(command, &self.0, context).await?;
        if tokio::time::timeout(timeout, job.exited()).await.is_err() {
            job.kill().await;
            let note = format!(
                "Timed out after {} ms, and was killed. Give a longer `timeout`, or use `run_in_background`.",
                timeout.as_millis()
            );
            return Ok(Outcome { timed_out: true, notes: vec![note], ..Outcome::of(job) });
        }
        let mut outcome = Outcome { has_status: true, ..Outcome::of(job.clone()) };
        outcome.notes.extend(shell.follow_cd(&job, &self.0.workspace));
        if job.is_running() {
            let kept = shell.keep(&job);
            outcome.in_background = kept.is_ok();
            outcome.notes.push(match kept {
                Ok(id) => format!("Processes that it started still run, as task_id {id}."),
                Err(error) => format!("Processes that it left running were killed. {error}"),
            });
        }
        Ok(outcome)
    }
}

/// What there is to say of a job, besides its output.
struct Outcome {
    job: Arc<Job>,
    notes: Vec<String>,
    has_status: bool,
    timed_out: bool,
    in_background: bool,
}

impl Outcome {
    fn of(job: Arc<Job>) -> Self {
        Self { job, notes: Vec::new(), has_status: false, timed_out: false, in_background: false }
    }

    fn into_reply(self) -> ToolReply {
        let output = self.job.take_output();
        let exit_code = self.job.exit_code().filter(|_| self.has_status);
        let failure = exit_code.filter(|&code| code != 0);

        let mut lines = vec![output.text.trim_end_matches('\n').to_owned()];
        lines.extend(failure.map(|code| format!("Exit code {code}")));
        lines.extend(self.notes);
        lines.extend(output.notes);
        lines.retain(|line| !line.is_empty());
        let text = if lines.is_empty() { "(no output)".into() } else { lines.join("\n") };

        let stdout = output.text.trim_end_matches('\n');
        let mut value = json!({"stdout": stdout, "stderr": "", "interrupted": self.timed_out, "isImage": false});
        if let Some(code) = exit_code {
            value["exitCode"] = code.into();
        }
        if self.in_background {
            value["backgroundTaskId"] = self.job.id.as_str().into();
        }
        if let Some(path) = &output.saved_in {
            value["persistedOutputPath"] = path.to_string_lossy().into();
        }
        ToolReply {
            is_error: self.timed_out || failure.is_some(),
            full_output_path: output.saved_in,
            ..ToolReply::text(text).with_value(value)
        }
    }
}
