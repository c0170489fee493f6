//! Snapshot objects in a session store's folder, and freeing those that no session needs.
//!
//! ```text
//! .snapshots/objects/ab/cd...   one file an object
//! .snapshots/sessions/<id>      a line for each snapshot that the session needs: its time and id
//! .snapshots/caches/            the hashes of unchanged files, by workspace
//! .snapshots/usage              the bytes in use; its lock is the gate in front of `lock`
//! .snapshots/lock               shared by those at work, exclusive for freeing
//! .snapshots/epoch              removed before anything is freed
//! ```

use std::{
    collections::{HashMap, HashSet},
    fs::{self, DirEntry, File, OpenOptions},
    io::{self, Write},
    os::unix::fs::{FileExt, OpenOptionsExt},
    path::{Path, PathBuf},
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering},
    },
    time::{SystemTime, UNIX_EPOCH},
};

use snaffle_core::{Result, new_id};

use super::{Hold, ObjectId, Objects};
use crate::{
    disk::{self, Turn, blocking, failed, if_present},
    parallel,
};

const DEFAULT_CAP: u64 = 4 << 30;
const BLOCK: u64 = 4096;

/// Objects are not synced, so after a restart of the machine it must be checked that they are there.
static BOOT: LazyLock<String> =
    LazyLock::new(|| fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default().trim().to_owned());

/// Lets go of a deleted session's snapshots, and frees what no other session needs.
pub async fn free_snapshots(store_folder: &Path, session_id: &str) -> Result<()> {
    let objects = FolderObjects::new(store_folder);
    let list = objects.list_of(session_id);
    if !list.exists() {
        return Ok(());
    }
    blocking(move || {
        let gate = objects.gate()?;
        if_present(fs::remove_file(&list)).map_err(failed("remove", &list))?;
        objects.collect(&gate, u64::MAX)
    })
    .await
}

/// Keeps objects as files, shared by all the sessions and processes that use one store folder.
pub struct FolderObjects {
    folder: PathBuf,
    cap: u64,
    /// Bytes written that `usage` does not count yet.
    added: AtomicU64,
}

impl FolderObjects {
    /// The objects in `store_folder`, with a cap of 4 GiB.
    pub fn new(store_folder: &Path) -> Self {
        Self { folder: store_folder.join(".snapshots"), cap: DEFAULT_CAP, added: AtomicU64::new(0) }
    }

    /// Sets the size at which the oldest snapshots are dropped, until three quarters of it are in use.
    pub fn with_cap(self, cap: u64) -> Self {
        Self { cap, ..self }
    }

    fn path_of(&self, id: ObjectId) -> PathBuf {
        let name = id.to_string();
        self.folder.join(format!("objects/{}/{}", &name[..2], &name[2..]))
    }

    fn list_of(&self, session_id: &str) -> PathBuf {
        self.folder.join("sessions").join(disk::file_name(session_id))
    }

    fn open(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
        let options = options.read(true).write(true).create(true).mode(0o600);
        match if_present(options.open(path))? {
            Some(file) => Ok(file),
            None => disk::make_private_dir(path.parent().unwrap_or(path)).and_then(|()| options.open(path)),
        }
    }

    fn turn(&self, name: &str, take: fn(File) -> io::Result<Turn>) -> Result<Turn> {
        let path = self.folder.join(name);
        Self::open(&path, &mut OpenOptions::new()).and_then(take).map_err(failed("lock", &path))
    }

    /// While it is held no new work begins, so that freeing gets its turn however busy the sessions are.
    fn gate(&self) -> Result<Turn> {
        self.turn("usage", Turn::exclusive)
    }

    fn new_epoch(&self) -> Result<()> {
        let path = self.folder.join("epoch");
        if_present(fs::remove_file(&path)).map(drop).map_err(failed("remove", &path))
    }

    fn set_usage(&self, gate: &Turn, bytes: u64) -> Result<()> {
        gate.0.write_all_at(&bytes.to_le_bytes(), 0).map_err(failed("count the space in", &self.folder))
    }

    /// Keeps the newest snapshots that fit in `budget`, and always the very newest. Frees all other objects.
    fn collect(&self, gate: &Turn, budget: u64) -> Result<()> {
        let _alone = self.turn("lock", Turn::exclusive)?;
        let trouble = || failed("free space in", &self.folder);
        let (stored, lists) = (self.stored().map_err(trouble())?, self.lists().map_err(trouble())?);
        let sizes: HashMap<_, _> = stored.iter().filter_map(|(_, id, size)| Some(((*id)?, *size))).collect();
        let mut snapshots: Vec<_> = lists.iter().flat_map(|(_, kept)| kept).collect();
        snapshots.sort_unstable_by(|a, b| b.cmp(a));

        let (mut needed, mut used) = (HashSet::new(), 0);
        for (_, id) in snapshots {
            let more = id.reachable(self, &needed)?;
            let size: u64 = more.iter().filter_map(|id| sizes.get(id)).sum();
            if used + size > budget && used > 0 {
                break;
            }
            used += size;
            needed.extend(more);
        }

        self.new_epoch()?;
        let unused: Vec<_> = stored.iter().filter(|(_, id, _)| !id.is_some_and(|id| needed.contains(&id))).collect();
        let removed = parallel::map(&unused, 256, |(path, ..)| if_present(fs::remove_file(path)).map(drop));
        removed.into_iter().collect::<io::Result<()>>().map_err(trouble())?;
        for (path, kept) in lists.iter().filter(|(_, kept)| kept.iter().any(|(_, id)| !needed.contains(id))) {
            let text: String = kept.iter().filter(|(_, id)| needed.contains(id)).map(line).collect();
            disk::replace_durably(path, text.as_bytes(), 0).map_err(trouble())?;
        }
        if needed.is_empty() {
            ["objects", "caches"].iter().try_for_each(|name| disk::remove_dir(&self.folder.join(name)))?;
        }
        self.set_usage(gate, used)
    }

    /// Every file among the objects, with its id unless it is left from a crash, and the space that it takes.
    fn stored(&self) -> io::Result<Vec<(PathBuf, Option<ObjectId>, u64)>> {
        let shelves = parallel::map(&children(&self.folder.join("objects"))?, 16, |shelf| {
            let prefix = shelf.file_name();
            let describe = |entry: DirEntry| {
                let id = format!("{}{}", prefix.display(), entry.file_name().display()).parse().ok();
                Ok((entry.path(), id, entry.metadata()?.len().next_multiple_of(BLOCK)))
            };
            children(&shelf.path())?.into_iter().map(describe).collect::<io::Result<Vec<_>>>()
        });
        Ok(shelves.into_iter().collect::<io::Result<Vec<_>>>()?.concat())
    }

    /// Each session's list, and the snapshots in it.
    fn lists(&self) -> io::Result<Vec<(PathBuf, Vec<Kept>)>> {
        let parse = |line: &str| line.split_once(' ').and_then(|(time, id)| time.parse().ok().zip(id.parse().ok()));
        let read = |path: PathBuf| {
            let kept = String::from_utf8_lossy(&fs::read(&path)?).lines().filter_map(parse).collect();
            Ok((path, kept))
        };
        children(&self.folder.join("sessions"))?.iter().map(DirEntry::path).map(read).collect()
    }
}

/// When a snapshot was kept, in Unix microseconds, and its id.
type Kept = (u128, ObjectId);

/// The line end comes first, so that a torn line does not spoil the next.
fn line((time, id): &Kept) -> String {
    format!("\n{time} {id}")
}

fn children(folder: &Path) -> io::Result<Vec<DirEntry>> {
    if_present(fs::read_dir(folder))?.into_iter().flatten().collect()
}

impl Objects for FolderObjects {
    fn hold(&self) -> Result<Hold> {
        let _gate = self.gate()?;
        let guard = Box::new(self.turn("lock", Turn::shared)?);
        let path = self.folder.join("epoch");
        let mut epoch = if_present(fs::read_to_string(&path)).map_err(failed("read", &path))?.unwrap_or_default();
        if epoch.is_empty() {
            epoch = new_id();
            let file = Self::open(&path, &mut OpenOptions::new());
            file.and_then(|mut file| file.write_all(epoch.as_bytes())).map_err(failed("write", &path))?;
        }
        Ok(Hold { epoch: epoch + &BOOT, guard })
    }

    fn put(&self, id: ObjectId, bytes: &[u8]) -> Result<()> {
        let (path, size) = (self.path_of(id), bytes.len() as u64);
        if !fs::metadata(&path).is_ok_and(|found| found.len() == size) {
            disk::stage(&path, bytes).and_then(|file| Ok(file.persist(&path)?)).map_err(failed("write", &path))?;
            self.added.fetch_add(size.next_multiple_of(BLOCK), Ordering::Relaxed);
        }
        Ok(())
    }

    fn get(&self, id: ObjectId) -> Result<Option<Vec<u8>>> {
        let path = self.path_of(id);
        let bytes = if_present(fs::read(&path)).map_err(failed("read", &path))?;
        if bytes.as_ref().is_some_and(|bytes| ObjectId::of(bytes) != id) {
            // Later captures must store it afresh.
            if_present(fs::remove_file(&path)).map_err(failed("remove", &path))?;
            return self.new_epoch().map(|()| None);
        }
        Ok(bytes)
    }

    fn missing(&self, ids: &[ObjectId]) -> Result<Vec<ObjectId>> {
        let empty = ObjectId::of(&[]);
        let is_whole = |id: ObjectId| fs::metadata(self.path_of(id)).is_ok_and(|found| found.len() > 0 || id == empty);
        Ok(parallel::map(ids, 256, |id| (!is_whole(*id)).then_some(*id)).into_iter().flatten().collect())
    }

    fn keep(&self, session_id: &str, snapshots: &[ObjectId]) -> Result<()> {
        let (path, now) = (self.list_of(session_id), SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default());
        let text: String = snapshots.iter().map(|id| line(&(now.as_micros(), *id))).collect();
        let file = Self::open(&path, OpenOptions::new().append(true));
        file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(failed("write", &path))
    }

    fn trim(&self) -> Result<()> {
        let added = self.added.swap(0, Ordering::Relaxed);
        if added == 0 {
            return Ok(());
        }
        let (gate, mut number) = (self.gate()?, [0; 8]);
        let used =
            gate.0.read_exact_at(&mut number, 0).map_or(0, |()| u64::from_le_bytes(number)).saturating_add(added);
        if used > self.cap { self.collect(&gate, self.cap / 4 * 3) } else { self.set_usage(&gate, used) }
    }

    fn cache_folder(&self) -> Option<PathBuf> {
        Some(self.folder.join("caches"))
    }
}
