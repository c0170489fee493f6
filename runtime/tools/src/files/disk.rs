//! Opens exactly the path that was checked. A resolved path has no links in it, so none is followed here: one that
//! was swapped in after the check makes the call fail.

use std::{
    ffi::OsStr,
    fs::File,
    io::{self, Read, Write},
    os::unix::fs::{MetadataExt, fchown},
    path::Path,
};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::{
    ambient_authority,
    fs::{Dir, OpenOptions},
};

/// The largest file that is read into memory.
pub(crate) const MAX_FILE: u64 = 64 << 20;

pub(crate) fn open_folder(path: &Path) -> io::Result<Dir> {
    descend(path, false)
}

fn descend(path: &Path, create: bool) -> io::Result<Dir> {
    let mut folder = Dir::open_ambient_dir("/", ambient_authority())?;
    for name in path.strip_prefix("/").map_err(io::Error::other)? {
        folder = match folder.open_dir_nofollow(name) {
            Err(error) if create && error.kind() == io::ErrorKind::NotFound => {
                // Someone else may make it first, which is as good.
                let made = folder.create_dir(name);
                folder.open_dir_nofollow(name).map_err(|error| made.err().unwrap_or(error))?
            }
            opened => opened?,
        };
    }
    Ok(folder)
}

fn split(path: &Path) -> io::Result<(&Path, &OsStr)> {
    path.parent().zip(path.file_name()).ok_or_else(|| io::Error::other("it is a folder"))
}

/// Options that neither follow a link nor wait for the other end of a FIFO.
fn careful() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.follow(FollowSymlinks::No).nonblock(true);
    options
}

/// A regular file that is open for reading.
pub(crate) struct Opened {
    pub file: File,
    pub size: u64,
}

impl Opened {
    pub fn at(path: &Path) -> io::Result<Self> {
        let (folder, name) = split(path)?;
        Self::in_folder(&open_folder(folder)?, name)
    }

    pub fn in_folder(folder: &Dir, name: &OsStr) -> io::Result<Self> {
        let file = folder.open_with(name, careful().read(true))?.into_std();
        match file.metadata()? {
            found if found.is_file() => Ok(Self { file, size: found.len() }),
            found if found.is_dir() => Err(io::Error::other("it is a folder")),
            _ => Err(io::Error::other("it is a FIFO or a device, not a regular file")),
        }
    }

    /// The whole file, unless it has more than `limit` bytes.
    pub fn bytes(self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if self.size <= limit {
            bytes.reserve_exact(self.size as usize + 1);
            self.file.take(limit + 1).read_to_end(&mut bytes)?;
        }
        let size = self.size.max(bytes.len() as u64);
        if size > limit {
            let message = format!("it has {size} bytes, over the limit of {limit}");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        Ok(bytes)
    }
}

/// Puts `bytes` at `path` in one step, making its folders. A file that was there passes on its mode and owner.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (folder, name) = split(path)?;
    let folder = descend(folder, true)?;
    // A rename would replace a read-only file without complaint, so ask for the right to write it.
    let old = match folder.open_with(name, careful().write(true)) {
        Ok(file) => Some(file.into_std().metadata()?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let temporary = format!(".snaffle-{}.tmp", snaffle_core::new_id());
    let mut file = folder.open_with(&temporary, careful().write(true).create_new(true))?.into_std();
    let mut fill = || {
        if let Some(old) = &old {
            // Only root may give a file away; for anyone else the new file is theirs, as with any editor.
            _ = fchown(&file, Some(old.uid()), Some(old.gid()));
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        // Without this, a power cut just after the rename can leave neither the old content nor the new.
        if old.is_some() {
            file.sync_data()?;
        }
        folder.rename(&temporary, &folder, name)
    };
    fill().inspect_err(|_| drop(folder.remove_file(&temporary)))
}

#[cfg(test)]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use super::*;

    #[test]
    fn a_link_swapped_in_after_the_check_is_not_followed() {
        let temp = tempfile::tempdir().unwrap();
        let root = temp.path().canonicalize().unwrap();
        fs::create_dir(root.join("real")).unwrap();
        fs::write(root.join("real/file"), "kept").unwrap();
        symlink("real", root.join("folder")).unwrap();
        symlink("real/file", root.join("file")).unwrap();
        symlink("real/new", root.join("dangling")).unwrap();

        assert!(Opened::at(&root.join("real/file")).is_ok());
        for path in ["folder/file", "file", "dangling", "folder/sub/new"] {
            assert!(Opened::at(&root.join(path)).is_err(), "{path}");
            assert!(replace(&root.join(path), b"changed").is_err(), "{path}");
        }
        assert_eq!(fs::read_to_string(root.join("real/file")).unwrap(), "kept");
        assert_eq!(fs::read_dir(root.join("real")).unwrap().count(), 1);
    }
}
