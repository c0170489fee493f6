//! Remembers the hashes of files, so that a capture reads only those that changed.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs::{self, Metadata},
    os::unix::{ffi::OsStrExt, fs::MetadataExt},
    path::PathBuf,
    sync::{Arc, Weak},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use parking_lot::Mutex;
use snaffle_core::{Result, Workspace};

use super::{Job, ObjectId, rules::Compiled, tree::Node};
use crate::disk;

/// The cache goes to disk once it would save the next process from reading this many bytes.
const WORTH_SAVING: u64 = 4 << 20;
/// What opening a file costs, in bytes read.
const COST_OF_OPENING: u64 = 16 << 10;

pub(super) type SharedCache = Arc<tokio::sync::Mutex<Cache>>;

/// The cache of a workspace, shared by all its sessions in this process.
pub(super) fn shared(workspace: &Workspace) -> SharedCache {
    static ALL: Mutex<BTreeMap<PathBuf, Weak<tokio::sync::Mutex<Cache>>>> = Mutex::new(BTreeMap::new());
    let mut all = ALL.lock();
    all.get(&workspace.root).and_then(Weak::upgrade).unwrap_or_else(|| {
        let cache = SharedCache::default();
        all.retain(|_, cache| cache.strong_count() > 0);
        all.insert(workspace.root.clone(), Arc::downgrade(&cache));
        cache
    })
}

/// One state of one file. The change time is part of it because, unlike the modification time, no program can set it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Stamp {
    device: u64,
    inode: u64,
    pub bytes: u64,
    modified: u64,
    changed: u64,
}

impl Stamp {
    const BYTES: usize = 40;

    pub fn of(found: &Metadata) -> Self {
        let nanos = |seconds: i64, nanos: i64| seconds.wrapping_mul(1_000_000_000).wrapping_add(nanos) as u64;
        let (modified, changed) = (nanos(found.mtime(), found.mtime_nsec()), nanos(found.ctime(), found.ctime_nsec()));
        Self { device: found.dev(), inode: found.ino(), bytes: found.len(), modified, changed }
    }

    /// Whether any write after `now` must change the stamp. File times move in steps, of up to 2 s on some systems.
    fn is_settled(&self, now: SystemTime) -> bool {
        let step = Duration::from_millis(if self.changed.is_multiple_of(1_000_000_000) { 2100 } else { 50 });
        UNIX_EPOCH + Duration::from_nanos(self.changed) + step < now
    }
}

/// What is known to be stored, for one workspace.
#[derive(Default)]
pub(super) struct Cache {
    /// The epoch in which the objects named here were last seen.
    epoch: Option<String>,
    pub files: HashMap<Stamp, Node>,
    pub trees: HashSet<ObjectId>,
    pub rules: Compiled,
    /// The files that the last capture met.
    pub met: Vec<Stamp>,
    unsaved: u64,
}

impl Cache {
    /// Loads the cache on first use, and forgets whatever has been freed since.
    pub fn check(&mut self, job: &Job, epoch: &str) -> Result<()> {
        if self.epoch.is_none() && self.files.is_empty() {
            self.load(job);
        }
        if self.epoch.as_deref() != Some(epoch) {
            let ids: Vec<_> = self.files.values().filter_map(|node| node.object()).collect();
            let missing: HashSet<_> = job.objects.missing(&ids)?.into_iter().collect();
            self.files.retain(|_, node| node.object().is_some_and(|id| !missing.contains(&id)));
            self.trees.clear();
            self.epoch = Some(epoch.to_owned());
            self.unsaved += self.files.len() as u64 * 1024;
        }
        Ok(())
    }

    /// Notes what was read from a file whose stamp was taken after `began`.
    pub fn learn(&mut self, stamp: Stamp, node: Node, began: SystemTime) {
        if node.object().is_some() && stamp.is_settled(began) {
            self.files.insert(stamp, node);
            self.unsaved += stamp.bytes + COST_OF_OPENING;
        }
    }

    /// Ends a capture.
    pub fn settle(&mut self, job: &Job, succeeded: bool) {
        let met = std::mem::take(&mut self.met);
        if !succeeded {
            // Objects that were waiting to be written may never be.
            self.epoch = None;
            return;
        }
        if self.files.len() + self.trees.len() > 3 * met.len() + 10_000 {
            self.files = met.iter().filter_map(|stamp| self.files.remove_entry(stamp)).collect();
            self.trees.clear();
        }
        if self.unsaved >= WORTH_SAVING {
            self.unsaved = 0;
            self.save(job);
        }
    }

    fn file(job: &Job) -> Option<PathBuf> {
        Some(job.objects.cache_folder()?.join(ObjectId::of(job.workspace.root.as_os_str().as_bytes()).to_string()))
    }

    /// The file is the epoch, a line end, the records, and a hash of all that. Losing it costs only time.
    fn save(&self, job: &Job) -> Option<()> {
        let path = Self::file(job)?;
        let mut bytes = format!("{}\n", self.epoch.as_ref()?).into_bytes();
        for (Stamp { device, inode, bytes: size, modified, changed }, node) in &self.files {
            bytes.extend([device, inode, size, modified, changed].map(|number| number.to_le_bytes()).as_flattened());
            node.write(&mut bytes);
        }
        bytes.extend(ObjectId::of(&bytes).0);
        disk::stage(&path, &bytes).ok()?.persist(&path).ok().map(drop)
    }

    fn load(&mut self, job: &Job) -> Option<()> {
        let bytes = fs::read(Self::file(job)?).ok()?;
        let (bytes, _) = bytes.split_last_chunk().filter(|(bytes, hash)| ObjectId::of(bytes).0 == **hash)?;
        let (epoch, records) = bytes.split_at(memchr::memchr(b'\n', bytes)?);
        let records = records[1..].chunks_exact(Stamp::BYTES + Node::BYTES);
        self.files.reserve(records.len());
        for record in records {
            let (stamp, node) = record.split_last_chunk()?;
            let numbers: [[u8; 8]; 5] = stamp.as_chunks().0.try_into().ok()?;
            let [device, inode, bytes, modified, changed] = numbers.map(u64::from_le_bytes);
            self.files.insert(Stamp { device, inode, bytes, modified, changed }, Node::read(node)?);
        }
        self.epoch = String::from_utf8(epoch.to_vec()).ok();
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_could_change_again_under_the_same_stamp_is_not_remembered() {
        let remembered = |changed_ms: u64, now_ms| {
            let stamp = Stamp { device: 1, inode: 1, bytes: 1, modified: 0, changed: changed_ms * 1_000_000 };
            let mut cache = Cache::default();
            cache.learn(stamp, Node::File(0o644, ObjectId::of(b"x")), UNIX_EPOCH + Duration::from_millis(now_ms));
            cache.files.contains_key(&stamp)
        };
        assert!(!remembered(5_001, 5_011) && remembered(5_001, 5_101));
        assert!(!remembered(5_000, 6_900) && remembered(5_000, 7_200), "whole seconds mean a coarse clock");
    }
}
