//! The inbox and the agent loop.
//!
//! A [`Session`] is an append-only log. What happens next always follows from its entries alone, so resuming after a
//! crash, continuing a parked call and taking over on another machine are the ordinary loop (`run.rs`).
//!
//! This crate knows nothing of HTTP, stdio or file formats. An [`Assembler`] turns options into the models, tools and
//! policy of a run.

mod calls;
mod compaction;
mod config;
mod control;
mod conversation;
mod driver;
mod events;
mod feed;
mod files;
mod history;
mod hooks;
mod inbox;
mod judge;
mod output;
mod overflow;
mod plan;
mod request;
mod run;
mod schema;
mod scope;
mod session;
mod sessions;
mod settings;
mod setup;
mod subagent;
mod subscription;
mod tree;
mod waiting;

pub use config::{Assembler, Blueprint, Caller, Config, Guards, SystemPrompt};
pub use feed::Feed;
pub use inbox::Submission;
pub use output::{OUTPUT_TOOL, OutputTool};
pub use schema::Schema;
pub use session::Session;
pub use sessions::Sessions;
pub use subagent::{GENERAL_AGENT, TASK_TOOL, task_spec};
pub use subscription::Subscription;
