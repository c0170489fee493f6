//! The full tier's namespaces: its own users where needed, network, processes, IPC and mounts.

use std::{
    fs, io,
    os::fd::{AsFd, AsRawFd, OwnedFd},
};

use rustix::{
    io::Errno,
    net::{AddressFamily, SocketType},
    process::{DumpableBehavior, WaitOptions, getegid, geteuid},
    thread::{LinkNameSpaceType, UnshareFlags, move_into_link_name_space},
};

use super::checked;

/// Returns in a child that is process 1 of the new namespaces. The caller stays behind until that has ended.
pub(super) fn enter(network: bool, shared: &[OwnedFd]) -> io::Result<()> {
    if let [user, net] = shared {
        // This is refused if it is already ours, as for root. If that matters, the next call fails too.
        let _ = move_into_link_name_space(user.as_fd(), Some(LinkNameSpaceType::User));
        move_into_link_name_space(net.as_fd(), Some(LinkNameSpaceType::Network))?;
    }
    // Root does without a user namespace, in which other users' files would belong to nobody.
    if unshare(UnshareFlags::NEWPID).is_err() {
        become_owner()?;
        unshare(UnshareFlags::NEWPID)?;
    }
    if !network && shared.is_empty() {
        unshare(UnshareFlags::NEWNET)?;
        raise_loopback()?;
    }
    // SAFETY: this process has one thread.
    if checked(unsafe { libc::fork() })? > 0 {
        wait_and_exit();
    }
    crate::tree::die_with_parent()?;
    // Commands can see this process, which holds handles on the host's folders.
    rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    unshare(UnshareFlags::NEWNS | UnshareFlags::NEWIPC)
}

fn wait_and_exit() -> ! {
    // The program's pipes must end when it does.
    // SAFETY: nothing uses a descriptor after this.
    unsafe { libc::syscall(libc::SYS_close_range, 0, u32::MAX, 0) };
    while matches!(rustix::process::wait(WaitOptions::empty()), Err(Errno::INTR)) {}
    // SAFETY: `_exit` is always safe to call.
    unsafe { libc::_exit(0) }
}

fn unshare(flags: UnshareFlags) -> io::Result<()> {
    // SAFETY: the flags that are used here leave the descriptor table shared.
    Ok(unsafe { rustix::thread::unshare_unsafe(flags) }?)
}

/// Enters a user namespace, as the same user.
fn become_owner() -> io::Result<()> {
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    unshare(UnshareFlags::NEWUSER)?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))
}

fn raise_loopback() -> io::Result<()> {
    let socket = rustix::net::socket(AddressFamily::INET, SocketType::DGRAM, None)?;
    // SAFETY: all zeros is a valid `ifreq`, and the call only reads it.
    unsafe {
        let mut request: libc::ifreq = std::mem::zeroed();
        request.ifr_name[..2].copy_from_slice(&[b'l' as _, b'o' as _]);
        request.ifr_ifru.ifru_flags = (libc::IFF_UP | libc::IFF_LOOPBACK | libc::IFF_RUNNING) as _;
        checked(libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request)).map(drop)
    }
}
