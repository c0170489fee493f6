//! Session stores, workspace snapshots and export.
//!
//! [`FileStore`] and [`MemoryStore`] implement [`snaffle_core::SessionCatalog`].

mod catalog;
mod disk;
mod file;
mod memory;
mod parallel;
mod record;

pub use file::FileStore;
pub use memory::MemoryStore;
