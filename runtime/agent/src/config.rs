//! What a run is made of, and the seam through which it is made.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use snaffle_core::{
    AgentDefinition, Decision, Durability, HookAnswer, HookEvent, Message, Model, Notice, Options, PermissionRequest,
    Policy, Result, Snapshots, Tool, ToolSpec, seconds,
};

use crate::{Feed, Session};

/// Whoever asks a session to work.
#[derive(Clone)]
pub struct Caller {
    /// The agent's options, with paths absolute.
    pub options: Arc<Options>,
    /// Makes runs out of them.
    pub assembler: Arc<dyn Assembler>,
}

/// Turns options into a [`Config`].
#[async_trait]
pub trait Assembler: Send + Sync {
    /// Called before a prompt is stored, and again when the model or mode changes in mid-run.
    async fn assemble(&self, blueprint: Blueprint<'_>) -> Result<Config>;
}

/// What to assemble.
pub struct Blueprint<'a> {
    /// The session that will run.
    pub session: &'a Arc<Session>,
    /// Options, lowest first: stored, the agent's, those set on the session, the call's.
    pub layers: Vec<&'a Options>,
    /// For a subagent, the definitions that lead to it, outermost first. Each can only narrow the one before.
    pub subagents: &'a [AgentDefinition],
}

/// The client's side of `on_permission` and hooks. Dropping a future cancels its call.
#[async_trait]
pub trait Guards: Send + Sync {
    /// Asks the `on_permission` of that name.
    async fn permission(&self, callback: &str, request: PermissionRequest) -> Result<Option<Decision>>;

    /// Asks the hook of that name.
    async fn hook(&self, callback: &str, event: HookEvent) -> Result<HookAnswer>;

    /// Messages to store ahead of the next model request. Unlike a `model_request` hook, it is not given the history.
    /// An error ends the run.
    async fn interject(&self) -> Result<Vec<Message>> {
        Ok(Vec::new())
    }
}

/// A system prompt, rendered only when the session has none from the same inputs.
pub struct SystemPrompt {
    /// A hash of the explicit inputs to the prompt and the tool list. While it stays the same, the stored prompt and
    /// tools are sent, whatever has happened to the date, the rules files or the binary.
    pub fingerprint: String,
    /// Renders it.
    pub render: Box<dyn Fn() -> String + Send + Sync>,
}

/// Everything that a run needs.
pub struct Config {
    /// All the layers, merged.
    pub options: Options,
    /// The model.
    pub model: Arc<dyn Model>,
    /// The one that takes over when it fails.
    pub fallback_model: Option<Arc<dyn Model>>,
    /// The one that writes summaries.
    pub summary_model: Arc<dyn Model>,
    /// The system prompt.
    pub system: SystemPrompt,
    /// The tools, other than `task`.
    pub tools: Vec<Arc<dyn Tool>>,
    /// How `task` is offered, if it is.
    pub task: Option<ToolSpec>,
    /// What may run.
    pub policy: Arc<dyn Policy>,
    /// Who is asked.
    pub guards: Arc<dyn Guards>,
    /// Where changes to files are recorded, if they are.
    pub snapshots: Option<Arc<dyn Snapshots>>,
    /// What the program's author should know. Each is sent once while the session is in memory.
    pub notices: Vec<Notice>,
    /// Feeds that get every event of the run.
    pub watchers: Vec<Arc<Feed>>,
}

impl Config {
    pub(crate) fn max_turns(&self) -> u64 {
        self.options.max_turns.unwrap_or(40)
    }

    pub(crate) fn max_retries(&self) -> u64 {
        self.options.max_retries.unwrap_or(3)
    }

    pub(crate) fn timeout(&self) -> Duration {
        seconds(self.options.timeout.unwrap_or(600.0))
    }

    pub(crate) fn idle_timeout(&self) -> Duration {
        seconds(self.options.idle_timeout.unwrap_or(300.0))
    }

    pub(crate) fn guard_timeout(&self) -> Duration {
        seconds(self.options.guard_timeout.unwrap_or(60.0))
    }

    /// Whether an append is synced. A checkpoint is a receipt, the start of a side effect, or the end of a run.
    pub(crate) fn syncs(&self, checkpoint: bool) -> bool {
        match self.options.durability {
            Some(Durability::None) => false,
            Some(Durability::Always) => true,
            Some(Durability::Checkpoints) | None => checkpoint,
        }
    }

    pub(crate) fn tool(&self, name: &str) -> Option<&Arc<dyn Tool>> {
        self.tools.iter().find(|tool| tool.spec().name == name)
    }

    pub(crate) fn is_task(&self, name: &str) -> bool {
        self.task.as_ref().is_some_and(|spec| spec.name == name)
    }

    pub(crate) fn specs(&self) -> impl Iterator<Item = &ToolSpec> {
        self.tools.iter().map(|tool| tool.spec()).chain(&self.task)
    }
}
