//! Captures a folder: walks it a level at a time, reads what the cache does not know, and builds trees from the bottom.

use std::{
    ffi::OsString,
    fs,
    io::{self, ErrorKind},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering},
    time::SystemTime,
};

use snaffle_core::{Error, ErrorCode, Result};

use super::{
    Job, ObjectId,
    cache::{Cache, Stamp},
    look::{is_git, permissions},
    rules::Rules,
    tree::{self, Node},
};
use crate::{
    disk::{failed, if_present},
    parallel,
};

/// A folder that has been listed.
struct Folder {
    rules: Rules,
    items: Vec<(OsString, Item)>,
}

enum Item {
    Ignored,
    /// A file or link, and what it holds once that is known.
    File(Stamp, Option<Node>),
    /// A folder's mode, and its place in the walk.
    Folder(u16, usize),
}

/// How much the walk has met so far.
#[derive(Default)]
struct Totals {
    files: AtomicU64,
    bytes: AtomicU64,
}

impl Job {
    pub(super) fn scan(&self, root: &Path, cache: &mut Cache) -> Result<Node> {
        let mode = match self.look(root)? {
            Node::Folder(mode) if !self.is_left_out(root) => mode,
            Node::Absent => return Ok(Node::Absent),
            _ => return Ok(Node::Ignored),
        };
        let began = SystemTime::now();
        let (paths, mut folders) = self.walk(root, cache)?;
        self.read_unknown(&paths, &mut folders, cache, began)?;

        // The walk met each folder after its parent, so going backwards finishes it before its parent.
        let mut trees: Vec<Option<ObjectId>> = vec![None; folders.len()];
        let as_node = |mode, tree: Option<ObjectId>| tree.map_or(Node::Ignored, |id| Node::Tree(mode, id));
        for (index, folder) in folders.iter().enumerate().rev() {
            let Some(folder) = folder else { continue };
            let bytes = tree::encode(folder.items.iter().filter_map(|(name, item)| match *item {
                Item::Ignored => Some((name, Node::Ignored)),
                Item::File(_, node) => Some((name, node.filter(|node| *node != Node::Absent)?)),
                Item::Folder(mode, place) => Some((name, as_node(mode, trees[place]))),
            }));
            let id = ObjectId::of(&bytes);
            if cache.trees.insert(id) {
                self.objects.put(id, &bytes)?;
            }
            trees[index] = Some(id);
        }
        Ok(as_node(mode, trees[0]))
    }

    /// Every folder's path and listing, the root's first. One that cannot be listed has none.
    fn walk(&self, root: &Path, cache: &Cache) -> Result<(Vec<PathBuf>, Vec<Option<Folder>>)> {
        let (mut paths, mut folders, totals) = (Vec::new(), Vec::new(), Totals::default());
        let mut level = vec![(root.to_owned(), cache.rules.above(root))];
        while !level.is_empty() {
            let listed = parallel::map(&level, 4, |(path, rules)| match self.list(path, rules, cache, &totals) {
                Ok(folder) => Ok(Some(folder)),
                Err(error) if is_out_of_reach(&error) => Ok(None),
                Err(error) => Err(failed("take a snapshot of", path)(error)),
            });
            self.check_limits(root, &totals)?;
            let (mut next, first_of_next) = (Vec::new(), folders.len() + level.len());
            for ((path, _), folder) in level.into_iter().zip(listed) {
                let mut folder = folder?;
                if let Some(Folder { rules, items }) = &mut folder {
                    for (name, item) in items {
                        if let Item::Folder(_, place) = item {
                            *place = first_of_next + next.len();
                            next.push((path.join(name), rules.clone()));
                        }
                    }
                }
                paths.push(path);
                folders.push(folder);
            }
            level = next;
        }
        Ok((paths, folders))
    }

    fn list(&self, path: &Path, outer: &Rules, cache: &Cache, totals: &Totals) -> io::Result<Folder> {
        let room = self.limits.files.saturating_sub(totals.files.load(Ordering::Relaxed));
        let entries = fs::read_dir(path)?.take(room as usize + 1).map(|entry| entry.map(|it| (it.file_name(), it)));
        let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
        totals.files.fetch_add(entries.len() as u64, Ordering::Relaxed);
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));

        let has = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);
        let rules = cache.rules.inside(path, outer, has(".git"), has(".gitignore"));
        let private = self.workspace.private.iter().filter(|private| private.parent() == Some(path));
        let private: Vec<_> = private.filter_map(|private| private.file_name()).collect();

        let (mut items, mut bytes, mut place) = (Vec::with_capacity(entries.len()), 0, path.to_owned());
        for (name, entry) in entries {
            if (is_git(&name) && !self.everything) || private.iter().any(|private| private.eq_ignore_ascii_case(&name))
            {
                continue;
            }
            let Some(found) = if_present(entry.metadata())? else { continue };
            place.push(&name);
            let item = if !self.everything && rules.ignore(&place, found.is_dir()) {
                Item::Ignored
            } else if found.is_dir() {
                Item::Folder(permissions(found.mode()), 0)
            } else {
                let (stamp, fits) = (Stamp::of(&found), found.len() <= self.limits.file_bytes);
                bytes += if fits { stamp.bytes } else { 0 };
                Item::File(stamp, cache.files.get(&stamp).copied().filter(|_| fits))
            };
            place.pop();
            items.push((name, item));
        }
        totals.bytes.fetch_add(bytes, Ordering::Relaxed);
        Ok(Folder { rules, items })
    }

    fn check_limits(&self, root: &Path, totals: &Totals) -> Result<()> {
        let limit = if totals.files.load(Ordering::Relaxed) > self.limits.files {
            format!("{} files", self.limits.files)
        } else if totals.bytes.load(Ordering::Relaxed) > self.limits.total_bytes {
            format!("{} MiB", self.limits.total_bytes >> 20)
        } else {
            return Ok(());
        };
        let fix = if self.everything { "keep less in it" } else { "list what need not be restored in .gitignore" };
        let message = format!("{} holds more than {limit}, the limit for a snapshot: {fix}", root.display());
        Err(Error::new(ErrorCode::LimitExceeded, message))
    }

    fn read_unknown(
        &self,
        paths: &[PathBuf],
        folders: &mut [Option<Folder>],
        cache: &mut Cache,
        began: SystemTime,
    ) -> Result<()> {
        let mut unknown = Vec::new();
        for (path, folder) in paths.iter().zip(folders) {
            for (name, item) in folder.iter_mut().flat_map(|folder| &mut folder.items) {
                let Item::File(stamp, node) = item else { continue };
                cache.met.push(*stamp);
                if node.is_none() {
                    unknown.push((path.join(name), *stamp, node));
                }
            }
        }
        let read = parallel::map(&unknown, 16, |(path, ..)| self.look(path));
        for ((_, stamp, slot), node) in unknown.into_iter().zip(read) {
            cache.learn(stamp, *slot.insert(node?), began);
        }
        Ok(())
    }
}

/// Whether a folder has just gone, is not ours to read, or lies deeper than a path can name.
fn is_out_of_reach(error: &io::Error) -> bool {
    use ErrorKind::{InvalidFilename, NotADirectory, NotFound, PermissionDenied};
    matches!(error.kind(), NotFound | NotADirectory | PermissionDenied | InvalidFilename)
}
