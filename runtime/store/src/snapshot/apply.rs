//! Writes recorded states to the disk, each file in one step and never through a symbolic link.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Write},
    os::{fd::OwnedFd, unix::fs::fchown},
    path::{Path, PathBuf},
};

use rustix::{
    fs::{
        AtFlags, FileType, Mode, OFlags, Stat, fchmod, fstat, mkdirat, openat, renameat, statat, symlinkat, unlinkat,
    },
    io::Errno,
};
use snaffle_core::{Error, Result, new_id};

use super::{
    Job,
    look::{NO_LINK, open_parent, permissions},
    tree::Node,
};
use crate::disk::failed;

/// What each path should hold. A folder sorts before what is in it.
pub(super) type Plan = BTreeMap<PathBuf, Node>;

impl Job {
    pub(super) fn apply(&self, plan: &Plan) -> Result<()> {
        for path in plan.keys() {
            // A read-only folder cannot be emptied or filled. If it is not ours to open up, a later step says so.
            change_folder_mode(path, |mode| mode | 0o700).ok();
        }
        for (path, node) in plan.iter().rev() {
            clear(path, *node).map_err(failed("remove", path))?;
        }
        for (path, node) in plan {
            let lost = || Error::store(format!("the snapshot of {} is gone or damaged", path.display()));
            let bytes = node.object().map(|id| self.get(id)?.ok_or_else(lost)).transpose()?;
            make(path, *node, &bytes.unwrap_or_default()).map_err(failed("restore", path))?;
        }
        for (path, node) in plan.iter().rev() {
            if let Node::Folder(mode) = *node {
                change_folder_mode(path, |_| mode).map_err(failed("set the mode of", path))?;
            }
        }
        Ok(())
    }
}

fn mode(bits: u16) -> Mode {
    Mode::from_bits_truncate(bits.into())
}

fn change_folder_mode(path: &Path, change: impl FnOnce(u16) -> u16) -> io::Result<()> {
    let (parent, name) = open_parent(path, false)?;
    let folder = openat(&parent, name, NO_LINK | OFlags::DIRECTORY, Mode::empty())?;
    let old = fstat(&folder)?.st_mode;
    // Bits that are not recorded, such as set-group-id, stay as they are.
    let unrecorded = Mode::from_raw_mode(old) - mode(0o777);
    Ok(fchmod(&folder, mode(change(permissions(old))) | unrecorded)?)
}

/// Removes what is at `path`, unless `wanted` can take its place as it is.
fn clear(path: &Path, wanted: Node) -> io::Result<()> {
    let removed = open_parent(path, false).and_then(|(parent, name)| {
        let is_folder = FileType::from_raw_mode(statat(&parent, name, AtFlags::SYMLINK_NOFOLLOW)?.st_mode).is_dir();
        if wanted != Node::Absent && wanted.is_folder() == is_folder {
            return Ok(());
        }
        unlinkat(&parent, name, if is_folder { AtFlags::REMOVEDIR } else { AtFlags::empty() })
    });
    match removed {
        Err(Errno::NOENT | Errno::NOTDIR | Errno::LOOP) => Ok(()),
        other => Ok(other?),
    }
}

fn make(path: &Path, node: Node, bytes: &[u8]) -> io::Result<()> {
    if node == Node::Absent {
        return Ok(());
    }
    let (parent, name) = open_parent(path, true)?;
    let staged = format!(".snaffle-{}", new_id());
    let made = match node {
        Node::Folder(_) => {
            return match mkdirat(&parent, name, Mode::RWXU) {
                Err(Errno::EXIST) => Ok(()),
                other => Ok(other?),
            };
        }
        Node::Link(_) => symlinkat(bytes, &parent, &staged).map_err(io::Error::from),
        Node::File(bits, _) => {
            let like = statat(&parent, name, AtFlags::SYMLINK_NOFOLLOW).or_else(|_| fstat(&parent))?;
            write(&parent, &staged, bytes, bits, &like)
        }
        _ => return Err(io::Error::other("its content was not recorded")),
    };
    made.and_then(|()| Ok(renameat(&parent, &staged, &parent, name)?)).inspect_err(|_| {
        unlinkat(&parent, &staged, AtFlags::empty()).ok();
    })
}

fn write(parent: &OwnedFd, name: &str, bytes: &[u8], bits: u16, like: &Stat) -> io::Result<()> {
    let mut file =
        File::from(openat(parent, name, NO_LINK | OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL, mode(0o600))?);
    file.write_all(bytes)?;
    // Root, in a container, must not take a user's files from them. Anyone else may not do this, and need not.
    fchown(&file, Some(like.st_uid), Some(like.st_gid)).ok();
    Ok(fchmod(&file, mode(bits))?)
}
