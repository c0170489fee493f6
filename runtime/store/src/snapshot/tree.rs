//! The objects that describe folders and snapshots, and the differences between them.
//!
//! A tree lists a folder's names. A manifest has the same form, but lists paths: relative to the workspace root where
//! they are inside it, so that a snapshot means the same on another machine. A snapshot's id is its manifest's.

use std::{
    collections::{BTreeMap, HashSet},
    ffi::{OsStr, OsString},
    os::unix::ffi::OsStrExt,
    path::{Component, Path, PathBuf},
};

use snaffle_core::{Error, ErrorCode, Result};

use super::{Job, ObjectId, Objects};

/// The first byte of a tree or manifest.
const FORMAT: u8 = 1;

/// What is at a path. Modes are permission bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Absent,
    /// Something that is not tracked. It is listed so that it is not taken for a new file when ignore rules change.
    Ignored,
    /// A file that is too large or cannot be read, with a hash of its size and time.
    Unrecorded(ObjectId),
    File(u16, ObjectId),
    Link(ObjectId),
    /// A folder, with nothing said of its content.
    Folder(u16),
    /// A folder and its content.
    Tree(u16, ObjectId),
}

impl Node {
    pub const BYTES: usize = 35;

    /// The object that it needs.
    pub fn object(self) -> Option<ObjectId> {
        match self {
            Self::File(_, id) | Self::Link(id) | Self::Tree(_, id) => Some(id),
            _ => None,
        }
    }

    pub fn is_folder(self) -> bool {
        matches!(self, Self::Folder(_) | Self::Tree(..))
    }

    fn without_content(self) -> Self {
        if let Self::Tree(mode, _) = self { Self::Folder(mode) } else { self }
    }

    pub fn write(self, out: &mut Vec<u8>) {
        let none = ObjectId([0; 32]);
        let (kind, mode, id) = match self {
            Self::Absent => (b'-', 0, none),
            Self::Ignored => (b'i', 0, none),
            Self::Unrecorded(id) => (b'u', 0, id),
            Self::File(mode, id) => (b'f', mode, id),
            Self::Link(id) => (b'l', 0, id),
            Self::Folder(mode) => (b'd', mode, none),
            Self::Tree(mode, id) => (b't', mode, id),
        };
        out.push(kind);
        out.extend(mode.to_le_bytes());
        out.extend(id.0);
    }

    pub fn read(bytes: &[u8; Self::BYTES]) -> Option<Self> {
        let [kind, low, high, id @ ..] = *bytes;
        let (mode, id) = (u16::from_le_bytes([low, high]), ObjectId(id));
        Some(match kind {
            b'-' => Self::Absent,
            b'i' => Self::Ignored,
            b'u' => Self::Unrecorded(id),
            b'f' => Self::File(mode, id),
            b'l' => Self::Link(id),
            b'd' => Self::Folder(mode),
            b't' => Self::Tree(mode, id),
            _ => return None,
        })
    }
}

pub(super) fn encode<N: AsRef<OsStr>>(items: impl Iterator<Item = (N, Node)>) -> Vec<u8> {
    let mut bytes = vec![FORMAT];
    for (name, node) in items {
        node.write(&mut bytes);
        bytes.extend(name.as_ref().as_bytes());
        bytes.push(0);
    }
    bytes
}

fn decode(bytes: &[u8]) -> Option<Vec<(OsString, Node)>> {
    let (mut items, mut rest) = (Vec::new(), bytes.strip_prefix(&[FORMAT])?);
    while !rest.is_empty() {
        let (node, tail) = rest.split_first_chunk()?;
        let end = memchr::memchr(0, tail)?;
        items.push((OsStr::from_bytes(&tail[..end]).to_owned(), Node::read(node)?));
        rest = &tail[end + 1..];
    }
    Some(items)
}

impl ObjectId {
    /// The objects of this snapshot, leaving out the `known` ones and all below them. For finding what to free.
    pub fn reachable(self, objects: &dyn Objects, known: &HashSet<Self>) -> Result<HashSet<Self>> {
        let (mut found, mut trees) = (HashSet::new(), vec![self]);
        while let Some(tree) = trees.pop() {
            if known.contains(&tree) || !found.insert(tree) {
                continue;
            }
            for (_, node) in objects.get(tree)?.and_then(|bytes| decode(&bytes)).unwrap_or_default() {
                match node {
                    Node::Tree(_, id) => trees.push(id),
                    node => found.extend(node.object().filter(|id| !known.contains(id))),
                }
            }
        }
        Ok(found)
    }
}

fn gone() -> Error {
    Error::new(
        ErrorCode::RollbackRefused,
        "the files cannot be restored: their snapshot is gone (the oldest are dropped when snapshots reach their size \
         cap). Roll back to a later point, or without files",
    )
}

impl Job {
    pub(super) fn put(&self, bytes: &[u8]) -> Result<ObjectId> {
        let id = ObjectId::of(bytes);
        self.objects.put(id, bytes).map(|()| id)
    }

    pub(super) fn get(&self, id: ObjectId) -> Result<Option<Vec<u8>>> {
        Ok(self.objects.get(id)?.filter(|bytes| ObjectId::of(bytes) == id))
    }

    /// Stores a snapshot of these paths, and gives its id.
    pub(super) fn save(&self, items: impl IntoIterator<Item = (PathBuf, Node)>) -> Result<String> {
        let portable = |path: PathBuf| path.strip_prefix(&self.workspace.root).map(Path::to_owned).unwrap_or(path);
        let id = self.put(&encode(items.into_iter().map(|(path, node)| (portable(path), node))))?;
        self.objects.keep(&self.session_id, &[id])?;
        Ok(id.to_string())
    }

    pub(super) fn manifest(&self, id: &str) -> Result<Vec<(OsString, Node)>> {
        self.listing(id.parse().map_err(|_| gone())?)
    }

    fn listing(&self, id: ObjectId) -> Result<Vec<(OsString, Node)>> {
        let items = self.get(id)?.and_then(|bytes| decode(&bytes)).ok_or_else(gone)?;
        let climbs = |name: &OsString| Path::new(name).components().any(|part| part == Component::ParentDir);
        if items.iter().any(|(name, _)| climbs(name)) { Err(gone()) } else { Ok(items) }
    }

    /// Reports each path at or below `path` that differs, with what was there and what came to be.
    pub(super) fn diff(
        &self,
        path: PathBuf,
        before: Node,
        after: Node,
        report: &mut impl FnMut(PathBuf, Node, Node),
    ) -> Result<()> {
        let mut todo = vec![(path, before, after)];
        while let Some((path, before, after)) = todo.pop() {
            if before == after || before == Node::Ignored || after == Node::Ignored {
                continue;
            }
            if !matches!((before, after), (Node::Folder(_), _) | (_, Node::Folder(_))) {
                let mut names: BTreeMap<OsString, [Node; 2]> = BTreeMap::new();
                for (side, node) in [before, after].into_iter().enumerate() {
                    let Node::Tree(_, id) = node else { continue };
                    for (name, node) in self.listing(id)? {
                        if name.is_empty() || name.as_bytes().contains(&b'/') {
                            return Err(gone());
                        }
                        names.entry(name).or_insert([Node::Absent; 2])[side] = node;
                    }
                }
                let changed = names.into_iter().filter(|(_, [before, after])| before != after);
                todo.extend(changed.map(|(name, [before, after])| (path.join(name), before, after)));
            }
            if before.without_content() != after.without_content() {
                report(path, before.without_content(), after.without_content());
            }
        }
        Ok(())
    }
}
