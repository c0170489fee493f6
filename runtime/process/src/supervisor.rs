//! The supervisor process: starts one program, reports on it, and kills its tree when the runtime lets go.
//!
//! It has one thread, so code between `fork` and `exec` may allocate.

use std::{
    io::{self, BufRead, BufReader, PipeReader, Read, Write},
    os::{
        fd::{AsRawFd, FromRawFd, IntoRawFd, OwnedFd},
        unix::{net::UnixStream, process::CommandExt},
    },
    sync::atomic::{AtomicBool, AtomicI32, Ordering},
    time::Instant,
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    process::Pid,
};

use crate::{
    EXTRA_FD,
    sandbox::guard::Guard,
    startup,
    tree::{self, Tree},
    wire::{self, Plan, Report},
};

/// How long to wait between rounds of killing, when no child's death ends the wait sooner.
const KILL_ROUND: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

/// How often protected files are checked while a program runs.
const GUARD_ROUND: Timespec = Timespec { tv_sec: 1, tv_nsec: 0 };

/// The pipe by which a signal wakes the loop.
static WAKE: AtomicI32 = AtomicI32::new(-1);
/// Whether a signal has asked this process to end.
static TERMINATED: AtomicBool = AtomicBool::new(false);

pub(crate) fn main() -> ! {
    // SAFETY: the runtime gave this process the socket as its stdin, which nothing else here uses.
    let socket = unsafe { UnixStream::from_raw_fd(0) };
    match start(&socket) {
        Ok((tree, guard, signals)) => supervise(&socket, tree, &guard, &signals),
        Err(error) => report(&socket, &Report::Failed { errno: error.raw_os_error(), message: error.to_string() }),
    }
    // SAFETY: `_exit` is always safe to call. It skips the exit handlers of a program whose `main` never ran.
    unsafe { libc::_exit(0) }
}

fn start(socket: &UnixStream) -> io::Result<(Tree, Guard, PipeReader)> {
    // A session of its own: a signal to the runtime's group misses it, and the program has no terminal to type into.
    rustix::process::setsid()?;
    tree::close_inherited_descriptors();
    let mut descriptors = wire::receive_descriptors(socket)?.into_iter();
    let mut line = String::new();
    BufReader::new(socket).read_line(&mut line)?;
    let plan: Plan = serde_json::from_str(&line)?;

    let mut next = || descriptors.next().ok_or_else(|| io::Error::other("too many files are open"));
    let mut command = std::process::Command::new(&plan.program);
    command.args(&plan.args).env_clear().envs(plan.env).process_group(0);
    command.stdin(next()?).stdout(next()?).stderr(next()?);
    let extra = plan.has_extra.then(next).transpose()?;

    let guard = plan.jail.as_ref().map(|jail| Guard::new(jail.baseline.clone())).transpose()?.unwrap_or_default();
    #[cfg(target_os = "linux")]
    if let Some(jail) = &plan.jail {
        crate::sandbox::linux::enter(jail, &descriptors.collect::<Vec<_>>())?;
    }
    if let Some(cwd) = &plan.cwd {
        std::env::set_current_dir(cwd)
            .map_err(|error| io::Error::other(format!("cannot enter {}: {error}", cwd.display())))?;
    }
    let signals = catch_signals()?;
    tree::adopt_orphans()?;
    // SAFETY: this process has one thread, so the forked child may do anything.
    unsafe { command.pre_exec(move || prepare_program(extra.as_ref(), plan.file_limit)) };
    let program = match plan.jail {
        #[cfg(target_os = "linux")]
        Some(jail) => crate::sandbox::linux::spawn(command, jail)?,
        _ => command.spawn()?,
    };
    Ok((Tree::new(Pid::from_child(&program)), guard, signals))
}

fn prepare_program(extra: Option<&OwnedFd>, file_limit: Option<u64>) -> io::Result<()> {
    // SAFETY: `dup2` takes only numbers, and the descriptor that it may replace is not used before `exec`.
    if extra.is_some_and(|extra| unsafe { libc::dup2(extra.as_raw_fd(), EXTRA_FD) } < 0) {
        return Err(io::Error::last_os_error());
    }
    startup::set_file_limit(file_limit);
    tree::die_with_parent()
}

fn supervise(mut socket: &UnixStream, mut tree: Tree, guard: &Guard, mut signals: &PipeReader) {
    report(socket, &Report::Started);
    let (mut killing, mut checked) = (false, Instant::now());
    loop {
        let status = tree.reap();
        if status.is_some() || tree.is_empty() || checked.elapsed().as_secs() >= GUARD_ROUND.tv_sec.unsigned_abs() {
            checked = Instant::now();
            guard.restore().into_iter().for_each(|sentence| report(socket, &Report::Undone(sentence)));
        }
        if let Some(status) = status {
            report(socket, &Report::Exited(status));
        }
        if tree.is_empty() {
            break;
        }
        killing |= TERMINATED.load(Ordering::Relaxed);
        if killing {
            tree.kill();
        }
        let mut watched = [PollFd::new(signals, PollFlags::IN), PollFd::new(socket, PollFlags::IN)];
        // An error is an interruption by a signal, which the next round deals with.
        let _ = if killing {
            poll(&mut watched[..1], Some(&KILL_ROUND))
        } else {
            poll(&mut watched, guard.is_needed().then_some(&GUARD_ROUND))
        };
        killing |= !watched[1].revents().is_empty();
        let _ = signals.read(&mut [0; 256]);
    }
    report(socket, &Report::Ended);
    // The runtime may still want this process's namespaces, so stay until it lets go.
    let _ = socket.read(&mut [0]);
}

/// A runtime that is gone needs no report.
fn report(mut socket: &UnixStream, report: &Report) {
    let _ = wire::line(report).and_then(|line| socket.write_all(&line));
}

/// Turns signals into bytes on a pipe. Catching SIGPIPE keeps a report to a dead runtime from being fatal.
fn catch_signals() -> io::Result<PipeReader> {
    extern "C" fn wake(signal: libc::c_int) {
        TERMINATED.fetch_or(signal != libc::SIGCHLD, Ordering::Relaxed);
        // SAFETY: `write` may be called in a signal handler, and the pipe is never closed.
        unsafe { libc::write(WAKE.load(Ordering::Relaxed), [0u8].as_ptr().cast(), 1) };
    }
    let (reader, writer) = io::pipe()?;
    rustix::io::ioctl_fionbio(&reader, true)?;
    rustix::io::ioctl_fionbio(&writer, true)?;
    WAKE.store(writer.into_raw_fd(), Ordering::Relaxed);
    for signal in [libc::SIGCHLD, libc::SIGHUP, libc::SIGINT, libc::SIGPIPE, libc::SIGTERM] {
        // SAFETY: the handler does only what a signal handler may.
        unsafe { libc::signal(signal, wake as *const () as libc::sighandler_t) };
    }
    Ok(reader)
}
