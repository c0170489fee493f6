//! Differences between texts, by line.

use std::time::{Duration, Instant};

use similar::{
    DiffOp,
    algorithms::{Capture, Compact, Replace, myers},
};

/// Past this the result is still right, only coarser.
const TIME_LIMIT: Duration = Duration::from_millis(200);

/// The steps that turn the `old` lines into the `new`.
///
/// Use this and not `similar::TextDiff`, each use of which puts every algorithm in the binary, at 700 kB.
pub fn diff_lines(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let mut steps = Compact::new(Replace::new(Capture::new()), old, new);
    let deadline = Some(Instant::now() + TIME_LIMIT);
    let Ok(()) = myers::diff_deadline(&mut steps, old, 0..old.len(), new, 0..new.len(), deadline);
    steps.into_inner().into_inner().into_ops()
}
