//! Session stores, workspace snapshots and export.
//!
//! - [`FileStore`], [`MemoryStore`] and [`HostStore`] implement [`snaffle_core::SessionCatalog`], and [`check`] holds
//!   any implementation to the same contract.
//! - [`WorkspaceSnapshots`] implements [`snaffle_core::Snapshots`], on [`FolderObjects`] or any other [`Objects`].
//! - [`export`] renders a session as Markdown or as one HTML page.

mod catalog;
mod contract;
mod disk;
mod export;
mod file;
mod host;
mod memory;
mod parallel;
pub mod parts;
mod record;
mod snapshot;

pub use contract::check;
pub use export::export;
pub use file::FileStore;
pub use host::{HostBackend, HostStore, HostTiming};
pub use memory::MemoryStore;
pub use snapshot::{FolderObjects, Hold, ObjectId, Objects, SnapshotLimits, WorkspaceSnapshots, free_snapshots};
