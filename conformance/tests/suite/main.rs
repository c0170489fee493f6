//! Tests of the suite's own parts: a judge that cannot fail would make every case worthless.

mod mock;
mod pattern;
