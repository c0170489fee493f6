//! Exit codes.

use std::process::ExitCode;

use snaffle_core::{Error, ErrorCode, RunResult, StopReason};

use crate::terminal;

pub const HELP: &str = "\
Exit codes:
  0    done
  1    the run failed
  2    wrong usage, configuration or session id
  3    max_turns, max_tokens or the budget ran out
  4    a call is parked
  5    the model refused
  130  interrupted";

/// Reports an error, and gives its code.
pub fn fail(error: &Error) -> ExitCode {
    terminal::say(&format!("snaffle: {error}"));
    ExitCode::from(match error.code {
        ErrorCode::ConfigError | ErrorCode::InvalidRequest | ErrorCode::SessionNotFound => 2,
        ErrorCode::MaxTurnsExceeded | ErrorCode::BudgetExceeded => 3,
        ErrorCode::Cancelled => 130,
        _ => 1,
    })
}

/// The code for a run's end, with its error reported.
pub fn of(result: RunResult) -> ExitCode {
    ExitCode::from(match (result.error, result.stop_reason) {
        (Some(error), _) => return fail(&error.into()),
        (None, StopReason::MaxTokens) => 3,
        (None, StopReason::Parked) => 4,
        (None, StopReason::Refusal) => 5,
        (None, StopReason::Interrupted) => 130,
        (None, _) => 0,
    })
}
