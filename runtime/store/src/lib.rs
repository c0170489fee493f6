//! Session stores, workspace snapshots and export.
