//! The seam between the loop and the rules that say what may run.

use std::path::PathBuf;

use crate::Tier;

/// What a call would touch. Paths are absolute, with symbolic links resolved.
#[derive(Debug, Clone, PartialEq)]
pub enum Access {
    /// Nothing is known beyond the tool's tier: the client's tools and MCP tools.
    Unknown,
    /// It only changes the session itself. The name, such as a skill's or a subagent's, is what rules match.
    Session(Option<String>),
    /// It reads this file or folder.
    Read(PathBuf),
    /// It makes or changes this file.
    Write(PathBuf),
    /// It runs a shell command.
    Command {
        /// The command line.
        text: String,
        /// Where it starts.
        cwd: PathBuf,
        /// Whether a sandbox that passed its self-test will hold it.
        sandboxed: bool,
    },
    /// It requests this URL.
    Fetch(String),
}

/// Judges calls. It asks nobody and changes nothing.
pub trait Policy: Send + Sync {
    /// What happens to this call by default.
    fn judge(&self, tool: &str, tier: Tier, access: &Access) -> Verdict;

    /// Whether any call of the tool could run without a guard's approval.
    fn can_ever_run(&self, tool: &str, tier: Tier) -> bool;
}

/// A policy's answer.
#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    /// What happens.
    pub ruling: Ruling,
    /// Why, for the log and the program; unless the call runs, also for the model.
    pub reason: String,
    /// Whether it is a destructive command.
    pub destructive: bool,
    /// Whether it provably changes nothing, so that no snapshot is needed.
    pub read_only: bool,
}

/// What happens to a call, from the most to the least free.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ruling {
    /// It runs, and `on_permission` is not asked: a plain read.
    Plain,
    /// It runs unless a guard objects.
    Run,
    /// It does not run unless a guard allows it.
    Denied,
    /// An `ask` rule: as `Denied`, but only `on_permission` can allow it, not a hook.
    Ask,
    /// It never runs: a deny rule, a red line, a boundary, or `plan` mode.
    Refused,
}
