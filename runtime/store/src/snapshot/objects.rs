//! The seam between snapshots and wherever their objects are kept.

use std::{fmt, path::PathBuf, str::FromStr};

use snaffle_core::Result;

/// The BLAKE3 hash of an object's bytes. As text it is 64 hexadecimal digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(pub [u8; 32]);

impl ObjectId {
    /// The id of these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        blake3::Hash::from_bytes(self.0).fmt(f)
    }
}

impl FromStr for ObjectId {
    type Err = blake3::HexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        blake3::Hash::from_hex(text).map(|hash| Self(hash.into()))
    }
}

/// Keeps objects from being freed until it is dropped.
pub struct Hold {
    /// Names this store, and changes whenever objects may have left it.
    pub epoch: String,
    /// Whatever must live for the hold to last.
    pub guard: Box<dyn Send>,
}

/// Bytes by their hash. The methods may block, and are called from several threads, none of them async.
pub trait Objects: Send + Sync {
    /// Begins a piece of work. All other methods but `trim` are called under a hold.
    fn hold(&self) -> Result<Hold>;

    /// Stores an object, unless it is there already. The write may wait until `keep`, to be sent with others.
    fn put(&self, id: ObjectId, bytes: &[u8]) -> Result<()>;

    /// An object's bytes.
    fn get(&self, id: ObjectId) -> Result<Option<Vec<u8>>>;

    /// Those of `ids` that are not stored.
    fn missing(&self, ids: &[ObjectId]) -> Result<Vec<ObjectId>>;

    /// Records that a session needs these snapshots, and so all that [`ObjectId::reachable`] finds from them.
    fn keep(&self, session_id: &str, snapshots: &[ObjectId]) -> Result<()>;

    /// Frees space, if there is a cap and it has been passed. Called after each hold has ended.
    fn trim(&self) -> Result<()> {
        Ok(())
    }

    /// A local folder in which to remember the hashes of unchanged files from one process to the next.
    fn cache_folder(&self) -> Option<PathBuf> {
        None
    }
}
