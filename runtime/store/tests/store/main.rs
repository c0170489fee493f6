//! Tests of the stores, snapshots and export, through the crate's public API.
#![allow(clippy::unwrap_used)]

mod contract;
mod export;
mod file;
mod host;
mod processes;
mod snapshot;
mod snapshot_space;
mod support;
