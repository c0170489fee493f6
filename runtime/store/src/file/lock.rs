//! One writer a session, across processes, on one descriptor a folder.
//!
//! A session's lock is a POSIX record lock on one byte of `.locks`. The kernel frees it when the process dies, and
//! children never inherit it. It does not keep threads apart, and closing any descriptor of the file drops all of a
//! process's locks on it. So one table for the whole process owns those descriptors and knows which bytes are taken.

use std::{
    collections::{BTreeMap, HashSet, btree_map::Entry},
    fs::{self, File, OpenOptions},
    io,
    os::{
        fd::AsRawFd,
        unix::fs::{MetadataExt, OpenOptionsExt},
    },
    path::Path,
};

use parking_lot::Mutex;

/// A folder's device and inode, which are the same by every path.
type FolderId = (u64, u64);

static FOLDERS: Mutex<BTreeMap<FolderId, LockFile>> = Mutex::new(BTreeMap::new());

struct LockFile {
    file: File,
    taken: HashSet<libc::off_t>,
}

/// Holds a session's lock until it is dropped.
pub(super) struct Lock {
    folder: FolderId,
    byte: libc::off_t,
}

impl Lock {
    /// Takes the lock, or gives `None` if another writer has it.
    pub fn take(folder: &Path, id: &str) -> io::Result<Option<Self>> {
        let found = fs::metadata(folder)?;
        let (key, byte) = ((found.dev(), found.ino()), byte_of(id));
        let mut folders = FOLDERS.lock();
        let locks = match folders.entry(key) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(slot) => {
                let file = OpenOptions::new().append(true).create(true).mode(0o600).open(folder.join(".locks"))?;
                slot.insert(LockFile { file, taken: HashSet::new() })
            }
        };
        if locks.taken.contains(&byte) {
            return Ok(None);
        }
        let Err(error) = set(&locks.file, byte, libc::F_WRLCK as _) else {
            locks.taken.insert(byte);
            return Ok(Some(Self { folder: key, byte }));
        };
        if locks.taken.is_empty() {
            folders.remove(&key);
        }
        if is_taken(&error) { Ok(None) } else { Err(error) }
    }

    /// Whether the lock is still ours. Other code in this process, such as a search through the folder, drops it by
    /// opening and closing the file. It is then taken again, unless another process has been quicker.
    pub fn confirm(&self) -> io::Result<bool> {
        let folders = FOLDERS.lock();
        let Some(locks) = folders.get(&self.folder) else { return Ok(false) };
        match set(&locks.file, self.byte, libc::F_WRLCK as _) {
            Err(error) if is_taken(&error) => Ok(false),
            other => other.map(|()| true),
        }
    }
}

fn is_taken(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(libc::EAGAIN | libc::EACCES))
}

impl Drop for Lock {
    fn drop(&mut self) {
        let mut folders = FOLDERS.lock();
        let Some(locks) = folders.get_mut(&self.folder) else { return };
        locks.taken.remove(&self.byte);
        if locks.taken.is_empty() {
            folders.remove(&self.folder);
        } else if let Err(error) = set(&locks.file, self.byte, libc::F_UNLCK as _) {
            tracing::warn!("cannot give up a session's lock: {error}");
        }
    }
}

fn byte_of(id: &str) -> libc::off_t {
    // On macOS, ids that differ only in case usually name the same file.
    let id = if cfg!(target_os = "macos") { &id.to_ascii_lowercase() } else { id };
    let hash = blake3::hash(id.as_bytes());
    let number =
        hash.as_bytes()[..8].iter().fold(0, |number: libc::off_t, byte| number << 8 | libc::off_t::from(*byte));
    number & (libc::off_t::MAX >> 1)
}

fn set(file: &File, byte: libc::off_t, kind: libc::c_short) -> io::Result<()> {
    // SAFETY: `flock` is plain data, for which all zeros is a valid value.
    let mut range: libc::flock = unsafe { std::mem::zeroed() };
    (range.l_type, range.l_whence, range.l_start, range.l_len) = (kind, libc::SEEK_SET as _, byte, 1);
    // SAFETY: the descriptor is open, and `F_SETLK` only reads the `flock` that it is given.
    if unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETLK, &range) } == 0 {
        return Ok(());
    }
    Err(io::Error::last_os_error())
}
