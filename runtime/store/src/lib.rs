//! Session stores, workspace snapshots and export.
//!
//! [`FileStore`], [`MemoryStore`] and [`HostStore`] implement [`snaffle_core::SessionCatalog`], and [`check`] holds
//! any implementation to the same contract.

mod catalog;
mod contract;
mod disk;
mod file;
mod host;
mod memory;
mod parallel;
mod record;

pub use contract::check;
pub use file::FileStore;
pub use host::{HostBackend, HostStore, HostTiming};
pub use memory::MemoryStore;
