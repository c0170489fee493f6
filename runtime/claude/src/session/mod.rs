//! Conversations: prompts go in, the loop runs, and messages and a result come out.

mod assemble;
pub(crate) mod commands;
pub(crate) mod driver;
mod events;
mod guards;
pub(crate) mod inbox;
pub(crate) mod lane;
pub(crate) mod outcome;
mod prompts;
pub(crate) mod tasks;
