//! The vocabulary and the seams of the snaffle runtime.
//!
//! Every other runtime crate implements or calls one of the traits here: [`Model`], [`Tool`], [`Policy`],
//! [`SessionCatalog`], [`SessionLog`] and [`Snapshots`]. The wire types of `snaffle-protocol` are re-exported, since
//! conversations are stored and sent in the same form.

mod content;
mod diff;
mod env;
mod error;
mod model;
mod policy;
mod scratch;
mod snapshot;
mod store;
mod tool;
mod util;
mod workspace;

pub use content::{Tally, add_usage, calls_of, text_block, text_of};
pub use diff::diff_lines;
pub use env::Env;
pub use error::{Error, Result};
pub use indexmap::IndexMap;
pub use model::{Delta, DeltaSink, JoinedTurns, Model, ModelRequest, Reply};
pub use policy::{Access, Policy, Ruling, Verdict};
pub use scratch::Scratch;
pub use snaffle_protocol::*;
pub use snapshot::{FileChange, Snapshots};
pub use store::{SessionCatalog, SessionLog, SessionQuery, check_session_id};
pub use tokio_util::sync::CancellationToken;
pub use tool::{MAX_TOOL_TEXT, Progress, Tool, ToolContext, ToolError, ToolReply};
pub use util::{did_you_mean, new_id, now_ms, seconds};
pub use workspace::{Workspace, resolve_path};
