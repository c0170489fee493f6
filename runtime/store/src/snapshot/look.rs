//! Reads what is at one path, never through a symbolic link: a command could plant one to lead us out of the workspace.

use std::{
    ffi::OsStr,
    fs::File,
    io::{self, Read},
    os::{fd::OwnedFd, unix::fs::MetadataExt},
    path::{Component, Path, PathBuf},
};

use rustix::{
    fs::{AtFlags, FileType, Mode, OFlags, mkdirat, open, openat, readlinkat, statat},
    io::Errno,
};
use snaffle_core::Result;

use super::{Job, ObjectId, tree::Node};
use crate::disk::failed;

pub(super) const NO_LINK: OFlags = OFlags::NOFOLLOW.union(OFlags::CLOEXEC);

/// Passing through a folder should not need the right to list it.
#[cfg(target_os = "linux")]
const PASS_THROUGH: OFlags = OFlags::PATH.union(OFlags::DIRECTORY).union(NO_LINK);
#[cfg(not(target_os = "linux"))]
const PASS_THROUGH: OFlags = OFlags::DIRECTORY.union(NO_LINK);

/// The folder that holds an absolute path, and its name there. With `create`, missing folders are made.
pub(super) fn open_parent(path: &Path, create: bool) -> rustix::io::Result<(OwnedFd, &OsStr)> {
    let mut folder = open("/", PASS_THROUGH, Mode::empty())?;
    for part in path.parent().into_iter().flat_map(Path::components) {
        let Component::Normal(name) = part else { continue };
        folder = match openat(&folder, name, PASS_THROUGH, Mode::empty()) {
            Err(Errno::NOENT) if create => {
                mkdirat(&folder, name, Mode::from_raw_mode(0o777))?;
                openat(&folder, name, PASS_THROUGH, Mode::empty())?
            }
            opened => opened?,
        };
    }
    Ok((folder, path.file_name().unwrap_or(OsStr::new("."))))
}

pub(super) fn permissions(mode: impl Into<u32>) -> u16 {
    (mode.into() & 0o777) as u16
}

pub(super) fn is_git(name: &OsStr) -> bool {
    name.eq_ignore_ascii_case(".git")
}

/// What is at a path, before its content is stored.
enum Seen {
    Plain(Node),
    File(u16, Vec<u8>),
    Link(Vec<u8>),
}

fn see(path: &Path, max_bytes: u64) -> io::Result<Seen> {
    let (folder, name) = open_parent(path, false)?;
    let found = statat(&folder, name, AtFlags::SYMLINK_NOFOLLOW)?;
    let mark = [found.st_size, found.st_mtime, found.st_mtime_nsec as i64].map(i64::to_le_bytes);
    let unrecorded = || Seen::Plain(Node::Unrecorded(ObjectId::of(mark.as_flattened())));
    Ok(match FileType::from_raw_mode(found.st_mode) {
        FileType::Directory => Seen::Plain(Node::Folder(permissions(found.st_mode))),
        FileType::Symlink => Seen::Link(readlinkat(&folder, name, [])?.into_bytes()),
        FileType::RegularFile if found.st_size as u64 > max_bytes => unrecorded(),
        FileType::RegularFile => {
            // Not blocking, in case it has just been replaced by a pipe.
            let file = match openat(&folder, name, NO_LINK | OFlags::NONBLOCK, Mode::empty()) {
                Err(Errno::ACCESS | Errno::PERM) => return Ok(unrecorded()),
                opened => File::from(opened?),
            };
            let (opened, mut bytes) = (file.metadata()?, Vec::with_capacity(found.st_size as usize + 1));
            if !opened.is_file() || file.take(max_bytes + 1).read_to_end(&mut bytes)? as u64 > max_bytes {
                return Ok(unrecorded());
            }
            Seen::File(permissions(opened.mode()), bytes)
        }
        _ => Seen::Plain(Node::Ignored),
    })
}

impl Job {
    /// What is at `path`, with its content stored.
    pub(super) fn look(&self, path: &Path) -> Result<Node> {
        match see(path, self.limits.file_bytes) {
            Ok(Seen::Plain(node)) => Ok(node),
            Ok(Seen::File(mode, bytes)) => Ok(Node::File(mode, self.put(&bytes)?)),
            Ok(Seen::Link(target)) => Ok(Node::Link(self.put(&target)?)),
            Err(error) => match Errno::from_io_error(&error) {
                Some(Errno::NOENT | Errno::NOTDIR | Errno::LOOP) => Ok(Node::Absent),
                Some(Errno::ACCESS | Errno::PERM) => Ok(Node::Ignored),
                _ => Err(failed("take a snapshot of", path)(error)),
            },
        }
    }

    /// The file that a write to `path` would reach, and the folders above it, which that write may make.
    pub(super) fn look_along(&self, path: &Path) -> Result<Vec<(PathBuf, Node)>> {
        let path = self.workspace.resolve(path).map_err(failed("take a snapshot of", path))?;
        if self.is_left_out(&path) {
            return Ok(Vec::new());
        }
        let places = path.ancestors().take_while(|place| !self.workspace.roots().any(|root| root.starts_with(place)));
        places.map(|place| Ok((place.to_owned(), self.look(place)?))).collect()
    }

    /// Whether a path is git's or ours, and so never recorded or written.
    pub(super) fn is_left_out(&self, path: &Path) -> bool {
        let inside = path.strip_prefix(&self.workspace.root).unwrap_or(path);
        inside.iter().any(is_git) || self.workspace.is_private(path)
    }
}
