//! Tests of the stores, snapshots and export, through the crate's public API.
#![allow(clippy::unwrap_used)]

mod contract;
mod file;
mod host;
mod processes;
mod support;
