//! Permission rules and the shell command classifier.
//!
//! A policy is data: deny, ask and allow rules, in that order, over a [`Preset`] that says what happens to each kind
//! of call. A shell command is parsed, and each of its parts is judged as a call of its own; the strictest answer wins.

mod command;
mod paths;
mod preset;
mod rule;
mod rules;
mod shell;

pub use preset::{Cell, Preset};
pub use rules::{Hidden, Rules};
pub use shell::{MAX_COMMAND_BYTES, MAX_DEPTH};
