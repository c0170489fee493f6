//! The full tier's file system: an empty root, with only the view's places mounted in it.

use std::{
    collections::BTreeMap,
    io,
    os::fd::{AsRawFd, OwnedFd},
    path::{Path, PathBuf},
};

use rustix::{
    fs::{CWD, FileType, Mode},
    io::Errno,
    mount::{
        FsMountFlags, FsOpenFlags, MountAttrFlags, MountPropagationFlags, MoveMountFlags, OpenTreeFlags, UnmountFlags,
    },
};

use super::{checked, context, is_folder, open_resolved};
use crate::sandbox::{Jail, view::Reach};

pub(super) const DEVICES: [&str; 6] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"];

const DEVICE_LINKS: [(&str, &str); 5] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
    ("/dev/ptmx", "pts/ptmx"),
];

const READ_ONLY: MountAttrFlags = MountAttrFlags::MOUNT_ATTR_RDONLY;

struct Mount {
    handle: OwnedFd,
    /// An empty folder of ours: it takes mount points, and is then made read-only.
    is_scaffold: bool,
}

/// The mounts by where they go. A folder sorts before what is in it.
type Mounts = BTreeMap<PathBuf, Mount>;

pub(super) fn build_root(jail: &Jail) -> io::Result<()> {
    rustix::mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    let mounts = prepare(jail)?;
    for (path, mount) in &mounts {
        attach(&mounts, path, &mount.handle).map_err(context(path.display()))?;
    }
    let links = jail.view.links.iter().map(|(path, target)| (path.as_path(), target.as_path()));
    for (path, target) in links.chain(DEVICE_LINKS.map(|(path, target)| (Path::new(path), Path::new(target)))) {
        if let (folder, name, true) = folder_for(&mounts, path)? {
            made(rustix::fs::symlinkat(target, folder, name))?;
        }
    }
    for mount in mounts.values().filter(|mount| mount.is_scaffold) {
        restrict(&mount.handle, READ_ONLY, 0)?;
    }
    rustix::process::fchdir(&mounts[Path::new("/")].handle)?;
    rustix::process::pivot_root(".", ".")?;
    Ok(rustix::mount::unmount(".", UnmountFlags::DETACH)?)
}

/// Makes every mount, attached nowhere yet.
fn prepare(jail: &Jail) -> io::Result<Mounts> {
    let mut mounts = Mounts::new();
    let mut add = |path: &Path, mount| drop(mounts.insert(path.to_owned(), mount));
    let (root, tmp) = (Path::new("/"), Path::new("/tmp"));
    add(root, scaffold()?);
    add("/dev".as_ref(), scaffold()?);
    add("/dev/pts".as_ref(), fresh("devpts", &[("ptmxmode", "0666")], MountAttrFlags::empty())?);
    add("/dev/shm".as_ref(), fresh("tmpfs", &[], MountAttrFlags::empty())?);
    add("/proc".as_ref(), fresh("proc", &[], READ_ONLY)?);
    for device in DEVICES.map(Path::new) {
        if let Ok(source) = open_resolved(CWD, device) {
            add(device, copy(&source, READ_ONLY)?);
        }
    }
    if jail.view.reach(tmp) != Reach::Write {
        add(tmp, copy(&open_resolved(CWD, &jail.tmp)?, MountAttrFlags::empty())?);
        // Else a write beside a workspace in /tmp would seem to work, and land in the private folder.
        let above = jail.view.places.keys().chain(jail.view.links.keys()).flat_map(|path| path.ancestors().skip(1));
        let tops: std::collections::BTreeSet<_> = above.filter(|folder| folder.parent() == Some(tmp)).collect();
        for folder in tops {
            add(folder, scaffold()?);
        }
    }
    let places = jail.view.places.iter().map(|(path, reach)| (path.as_path(), *reach));
    let pinned = jail.pinned().into_iter().map(|folder| (folder, Reach::Write));
    for (path, reach) in places.chain(pinned).chain(jail.frozen.iter().map(|path| (path.as_path(), Reach::Read))) {
        let source = match open_resolved(CWD, path) {
            Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS) => continue,
            source => source.map_err(io::Error::from).map_err(context(path.display()))?,
        };
        let mount = match reach {
            Reach::Write => copy(&source, MountAttrFlags::empty()),
            Reach::Read => copy(&source, READ_ONLY),
            Reach::Hidden if is_folder(&source)? => scaffold(),
            // A device that may not be opened.
            Reach::Hidden => {
                copy(&open_resolved(CWD, "/dev/null".as_ref())?, READ_ONLY | MountAttrFlags::MOUNT_ATTR_NODEV)
            }
        };
        add(path, mount?);
    }
    Ok(mounts)
}

fn attach(mounts: &Mounts, path: &Path, handle: &OwnedFd) -> io::Result<()> {
    let point = if path == Path::new("/") {
        open_resolved(CWD, path)?
    } else {
        let (folder, name, _) = folder_for(mounts, path)?;
        match open_resolved(&folder, name) {
            Err(Errno::NOENT) if is_folder(handle)? => made(rustix::fs::mkdirat(&folder, name, Mode::from(0o755)))?,
            Err(Errno::NOENT) => made(rustix::fs::mknodat(&folder, name, FileType::RegularFile, Mode::from(0o644), 0))?,
            _ => {}
        }
        open_resolved(&folder, name)?
    };
    let by_handles = MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH | MoveMountFlags::MOVE_MOUNT_T_EMPTY_PATH;
    Ok(rustix::mount::move_mount(handle, "", point, "", by_handles)?)
}

/// The folder that holds `path` in the new root, the name in it, and whether it is scaffold. The walk starts at the
/// nearest mount's handle, so that no running command can send it elsewhere.
fn folder_for<'a>(mounts: &Mounts, path: &'a Path) -> io::Result<(OwnedFd, &'a Path, bool)> {
    let around =
        path.ancestors().skip(1).find_map(|folder| Some((mounts.get(folder)?, path.strip_prefix(folder).ok()?)));
    let (mount, below) = around.ok_or(Errno::INVAL)?;
    let mut parts = below.iter().map(Path::new);
    let name = parts.next_back().ok_or(Errno::INVAL)?;
    let mut folder = mount.handle.try_clone()?;
    for part in parts {
        if mount.is_scaffold {
            made(rustix::fs::mkdirat(&folder, part, Mode::from(0o755)))?;
        }
        folder = open_resolved(&folder, part)?;
    }
    Ok((folder, name, mount.is_scaffold))
}

fn made(result: rustix::io::Result<()>) -> io::Result<()> {
    if result == Err(Errno::EXIST) { Ok(()) } else { Ok(result?) }
}

fn scaffold() -> io::Result<Mount> {
    Ok(Mount { is_scaffold: true, ..fresh("tmpfs", &[("mode", "0755")], MountAttrFlags::empty())? })
}

/// A new file system.
fn fresh(kind: &str, options: &[(&str, &str)], flags: MountAttrFlags) -> io::Result<Mount> {
    let setup = rustix::mount::fsopen(kind, FsOpenFlags::FSOPEN_CLOEXEC)?;
    for (name, value) in options {
        rustix::mount::fsconfig_set_string(&setup, *name, *value)?;
    }
    rustix::mount::fsconfig_create(&setup)?;
    let handle =
        rustix::mount::fsmount(setup, FsMountFlags::FSMOUNT_CLOEXEC, flags | MountAttrFlags::MOUNT_ATTR_NOSUID)?;
    Ok(Mount { handle, is_scaffold: false })
}

/// A host's file or folder, with all that is mounted in it.
fn copy(source: &OwnedFd, flags: MountAttrFlags) -> io::Result<Mount> {
    let how = OpenTreeFlags::OPEN_TREE_CLONE | OpenTreeFlags::OPEN_TREE_CLOEXEC | OpenTreeFlags::AT_RECURSIVE;
    let handle = rustix::mount::open_tree(source, "", how | OpenTreeFlags::AT_EMPTY_PATH)?;
    if !flags.is_empty() {
        restrict(&handle, flags, libc::AT_RECURSIVE)?;
    }
    Ok(Mount { handle, is_scaffold: false })
}

fn restrict(mount: &OwnedFd, flags: MountAttrFlags, how: libc::c_int) -> io::Result<()> {
    let change = libc::mount_attr { attr_set: flags.bits().into(), attr_clr: 0, propagation: 0, userns_fd: 0 };
    let (mount, how) = (mount.as_raw_fd(), how | libc::AT_EMPTY_PATH);
    // SAFETY: the pointers are valid for the call, and the size is the struct's.
    checked(unsafe { libc::syscall(libc::SYS_mount_setattr, mount, c"".as_ptr(), how, &change, size_of_val(&change)) })
        .map(drop)
}
