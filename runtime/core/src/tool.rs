//! The seam between the loop and a tool.

use std::{path::PathBuf, sync::Arc};

use async_trait::async_trait;
use serde_json::Value;

use crate::{Access, Block, CancellationToken, Error, Metadata, Scratch, Tier, ToolSpec, text_block};

/// The most bytes of one result's text that a model gets. The loop cuts the middle out of a longer one and saves
/// the whole in [`ToolContext::output_dir`].
pub const MAX_TOOL_TEXT: usize = 60_000;

/// Something that the model can call.
#[async_trait]
pub trait Tool: Send + Sync {
    /// How the model is told of it.
    fn spec(&self) -> &ToolSpec;

    /// What it can do. Calls of tier `read` run in parallel, and are run again after a crash.
    fn tier(&self) -> Tier;

    /// Checks the arguments and says what the call would touch, for the policy to judge. It changes nothing.
    fn access(&self, input: &Value, context: &ToolContext) -> Result<Access, ToolError>;

    /// Runs the call. Soon after `context.cancel` fires the future is dropped, which must end all its work.
    async fn call(&self, input: &Value, context: &ToolContext) -> Result<ToolReply, ToolError>;
}

/// Takes a running call's live output. It never blocks.
pub type Progress = Arc<dyn Fn(&str) + Send + Sync>;

/// What a call knows of its session.
#[derive(Clone)]
pub struct ToolContext {
    /// The session.
    pub session_id: String,
    /// The call.
    pub call_id: String,
    /// The session's metadata.
    pub metadata: Arc<Metadata>,
    /// Fires when the run is interrupted.
    pub cancel: CancellationToken,
    /// Where live output goes.
    pub progress: Progress,
    /// State that tools keep between calls, such as the shell's directory. Dropped when the session is closed.
    pub scratch: Arc<Scratch>,
    /// The session's private folder for output that is too long for the model. It may not exist yet.
    pub output_dir: PathBuf,
}

impl ToolContext {
    /// A context outside any session, for calling a tool directly.
    pub fn detached(output_dir: PathBuf) -> Self {
        Self {
            session_id: crate::new_id(),
            call_id: crate::new_id(),
            metadata: Arc::default(),
            cancel: CancellationToken::new(),
            progress: Arc::new(|_| {}),
            scratch: Arc::default(),
            output_dir,
        }
    }
}

/// What a call gave.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ToolReply {
    /// For the model: text, images and documents.
    pub content: Vec<Block>,
    /// For programs. It is stored, so it should be no larger than it needs to be.
    pub value: Option<Value>,
    /// Whether the work failed, as when a command exits with 1.
    pub is_error: bool,
    /// Set by a tool that has cut its own output: the file that holds all of it.
    pub full_output_path: Option<PathBuf>,
}

impl ToolReply {
    /// A success with only text.
    pub fn text(text: impl Into<String>) -> Self {
        Self { content: vec![text_block(text)], ..Self::default() }
    }

    /// A failure with only text.
    pub fn error(text: impl Into<String>) -> Self {
        Self { is_error: true, ..Self::text(text) }
    }

    /// Adds the typed value.
    pub fn with_value(self, value: Value) -> Self {
        Self { value: Some(value), ..self }
    }
}

/// Why a call gave nothing.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ToolError {
    /// The model is told, and the run goes on.
    #[error("{0}")]
    Tell(String),
    /// The run ends with this error.
    #[error(transparent)]
    Fatal(#[from] Error),
}

impl ToolError {
    /// A failure that the model can do something about.
    pub fn tell(text: impl Into<String>) -> Self {
        Self::Tell(text.into())
    }
}
