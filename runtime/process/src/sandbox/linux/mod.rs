//! Enforcing a jail on Linux. All of this runs in the supervisor.

mod attributes;
mod landlock;
mod mounts;
mod namespaces;
mod seccomp;

use std::{
    io,
    os::{
        fd::{AsFd, OwnedFd},
        unix::{net::UnixStream, process::CommandExt},
    },
    path::Path,
    process::{Child, Command},
};

use rustix::{
    fs::{Mode, OFlags, ResolveFlags},
    thread::{CapabilitySet, CapabilitySets},
};

use super::{Jail, SandboxTier};
use crate::wire;

/// In the full tier, moves on to a new process that is the first of its namespaces and sees only the jail's view.
pub(crate) fn enter(jail: &Jail, shared: &[OwnedFd]) -> io::Result<()> {
    if jail.tier == SandboxTier::Full {
        namespaces::enter(jail.network, shared).map_err(context("cannot make namespaces"))?;
        mounts::build_root(jail).map_err(context("cannot mount the sandbox's files"))?;
    }
    Ok(())
}

/// Starts the program with no privileges, under Landlock and seccomp.
pub(crate) fn spawn(mut command: Command, jail: Jail) -> io::Result<Child> {
    let ruleset = landlock::ruleset(&jail).map_err(context("cannot set up Landlock"))?;
    let filter = seccomp::Filter::new(&jail, landlock::abi());
    let kept = match jail.foreign_owner {
        true => CapabilitySet::DAC_OVERRIDE | CapabilitySet::FOWNER,
        false => CapabilitySet::empty(),
    };
    let (ours, theirs) = UnixStream::pair()?;
    let confine = move || {
        drop_privileges(kept)?;
        ruleset.as_ref().map(landlock::enforce).transpose()?;
        match filter.install()? {
            Some(listener) => wire::send_descriptors(&theirs, &[listener.as_fd()]),
            None => Ok(()),
        }
    };
    // SAFETY: this process has one thread, so the forked child may do anything.
    let child = unsafe { command.pre_exec(confine) }.spawn()?;
    drop(command);
    if let Some(listener) = wire::receive_descriptors(&ours)?.pop() {
        // Capabilities belong to a thread, and this one acts for the command.
        let serve = move || drop_privileges(kept).map(|()| attributes::serve(&listener, &jail.view));
        std::thread::Builder::new().spawn(serve)?;
    }
    Ok(child)
}

/// With `no_new_privs`, not even root gets a capability back by `exec`.
fn drop_privileges(kept: CapabilitySet) -> io::Result<()> {
    let kept = kept & rustix::thread::capabilities(None)?.permitted;
    let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    rustix::thread::set_capabilities(None, sets)?;
    Ok(rustix::thread::set_no_new_privs(true)?)
}

/// A handle on a path that was resolved earlier. A link on the way means that something has been swapped since.
fn open_resolved(from: impl AsFd, path: &Path) -> rustix::io::Result<OwnedFd> {
    rustix::fs::openat2(from, path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty(), ResolveFlags::NO_SYMLINKS)
}

fn is_folder(handle: impl AsFd) -> io::Result<bool> {
    Ok(rustix::fs::FileType::from_raw_mode(rustix::fs::fstat(handle)?.st_mode).is_dir())
}

/// The result of a raw system call.
fn checked(result: impl Into<i64>) -> io::Result<i64> {
    Some(result.into()).filter(|&result| result >= 0).ok_or_else(io::Error::last_os_error)
}

fn context(what: impl std::fmt::Display) -> impl FnOnce(io::Error) -> io::Error {
    move |error| io::Error::other(format!("{what}: {error}"))
}
