//! The conformance runner and the strict mock model.
