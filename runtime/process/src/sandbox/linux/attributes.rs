//! Changes of a file's mode, owner and times in the reduced tier.
//!
//! Landlock does not cover them, so `chmod -R 777 /home` would work. Seccomp hands them to the supervisor, which
//! makes the change itself if the file is writable: letting the call go on would let the path change after the check.

use std::{
    ffi::CStr,
    fs::{self, File},
    io,
    os::{
        fd::{AsRawFd, OwnedFd},
        unix::fs::FileExt,
    },
};

use libc::{c_int, c_long, seccomp_notif};
use rustix::{
    fs::{AtFlags, CWD, Mode, OFlags, Timespec, Timestamps},
    io::Errno,
};

use super::checked;
use crate::sandbox::view::{Reach, View};

const FCHMODAT2: c_long = 452;

pub(super) const CALLS: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
];

enum Change {
    Mode(u64),
    Owner(u64, u64),
    /// The address of two `timespec`s, or 0 for now.
    Times(u64),
}

/// Answers calls until the listener fails.
pub(super) fn serve(listener: &OwnedFd, view: &View) {
    loop {
        // SAFETY: all zeros is a valid `seccomp_notif`, and is what the kernel asks for.
        let mut call: seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the request takes a pointer to that struct.
        match checked(unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV as _, &mut call) }) {
            Ok(_) => {}
            Err(_) if has_callers(listener) => continue,
            Err(_) => return,
        }
        let error = perform(&call, view).map_or_else(|error| error.raw_os_error().unwrap_or(libc::EPERM), |()| 0);
        let answer = libc::seccomp_notif_resp { id: call.id, val: 0, error: -error, flags: 0 };
        // SAFETY: as above. It fails only if the caller is gone.
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND as _, &answer) };
    }
}

fn has_callers(listener: &OwnedFd) -> bool {
    use rustix::event::{PollFd, PollFlags, poll};
    let mut watched = [PollFd::new(listener, PollFlags::IN)];
    let _ = poll(&mut watched, None);
    !watched[0].revents().intersects(PollFlags::HUP | PollFlags::NVAL)
}

fn perform(call: &seccomp_notif, view: &View) -> io::Result<()> {
    let [a, b, c, d, e, _] = call.data.args;
    let cwd = libc::AT_FDCWD as u64;
    // Each as `...at(folder, path, flags)`; a path of 0 means the descriptor itself.
    let (folder, path, flags, change) = match c_long::from(call.data.nr) {
        libc::SYS_fchmod => (a, 0, 0, Change::Mode(b)),
        libc::SYS_fchmodat => (a, b, 0, Change::Mode(c)),
        FCHMODAT2 => (a, b, d, Change::Mode(c)),
        libc::SYS_fchown => (a, 0, 0, Change::Owner(b, c)),
        libc::SYS_fchownat => (a, b, e, Change::Owner(c, d)),
        libc::SYS_utimensat => (a, b, d, Change::Times(c)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_chmod => (cwd, a, 0, Change::Mode(b)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_chown => (cwd, a, 0, Change::Owner(b, c)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_lchown => (cwd, a, libc::AT_SYMLINK_NOFOLLOW as u64, Change::Owner(b, c)),
        // The older ways to set times, which C libraries no longer use.
        _ => return Err(Errno::NOSYS.into()),
    };
    let caller = Caller { process: format!("/proc/{}", call.pid) };
    let base = if folder as c_int == cwd as c_int { "cwd".into() } else { format!("fd/{}", folder as c_int) };
    let file = caller.open(&base, path, flags as c_int)?;

    let handle = format!("/proc/self/fd/{}", file.as_raw_fd());
    let location = fs::read_link(&handle)?;
    // A pipe or a socket has no path, and is the command's own.
    if location.is_absolute() && view.reach(&location) != Reach::Write {
        return Err(Errno::PERM.into());
    }
    let id = |id: u64| Some(id as u32).filter(|&id| id != u32::MAX);
    match change {
        Change::Mode(mode) => Ok(rustix::fs::chmod(&handle, Mode::from_bits_truncate(mode as u32))?),
        Change::Owner(user, group) => std::os::unix::fs::chown(&handle, id(user), id(group)),
        Change::Times(address) => Ok(rustix::fs::utimensat(CWD, &handle, &caller.times(address)?, AtFlags::empty())?),
    }
}

struct Caller {
    /// Its folder in `/proc`.
    process: String,
}

impl Caller {
    fn read(&self, address: u64, buffer: &mut [u8]) -> io::Result<usize> {
        File::open(format!("{}/mem", self.process))?.read_at(buffer, address)
    }

    /// The file that the caller means by the path at `address`.
    fn open(&self, base: &str, address: u64, flags: c_int) -> io::Result<OwnedFd> {
        let how = OFlags::PATH | OFlags::CLOEXEC;
        let mut buffer = [0; libc::PATH_MAX as usize];
        let length = if address == 0 { 1 } else { self.read(address, &mut buffer)? };
        let path = CStr::from_bytes_until_nul(&buffer[..length]).map_err(|_| Errno::NAMETOOLONG)?.to_bytes();
        let base = || rustix::fs::open(format!("{}/{base}", self.process), how, Mode::empty());
        if path.is_empty() {
            let is_meant = address == 0 || flags & libc::AT_EMPTY_PATH != 0;
            return Ok(if is_meant { base() } else { Err(Errno::NOENT) }?);
        }
        let how = if flags & libc::AT_SYMLINK_NOFOLLOW == 0 { how } else { how | OFlags::NOFOLLOW };
        Ok(match path.strip_prefix(b"/proc/self/") {
            Some(rest) => rustix::fs::open([self.process.as_bytes(), b"/", rest].concat(), how, Mode::empty()),
            None if path.starts_with(b"/") => rustix::fs::open(path, how, Mode::empty()),
            None => rustix::fs::openat(base()?, path, how, Mode::empty()),
        }?)
    }

    fn times(&self, address: u64) -> io::Result<Timestamps> {
        let mut words = [0, rustix::fs::UTIME_NOW, 0, rustix::fs::UTIME_NOW].map(i64::to_ne_bytes);
        if address != 0 && self.read(address, words.as_flattened_mut())? != size_of_val(&words) {
            return Err(Errno::FAULT.into());
        }
        let [access, access_ns, change, change_ns] = words.map(i64::from_ne_bytes);
        Ok(Timestamps {
            last_access: Timespec { tv_sec: access, tv_nsec: access_ns },
            last_modification: Timespec { tv_sec: change, tv_nsec: change_ns },
        })
    }
}
