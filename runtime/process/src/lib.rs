//! Supervised and sandboxed child processes.
