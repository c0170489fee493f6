//! The parts of the conformance suite that other tests reuse: the strict mock model, and the patterns that cases match with.

pub mod mock;
pub mod pattern;
