//! A supervisor's view of its program's processes, and what each system offers for keeping hold of them.

use std::io;

use rustix::{
    io::Errno,
    process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, wait},
};

/// A program and all that it started.
pub(crate) struct Tree {
    /// Also the id of its process group.
    program: Pid,
    exited: bool,
    childless: bool,
}

impl Tree {
    pub fn new(program: Pid) -> Self {
        Self { program, exited: false, childless: false }
    }

    /// Collects the dead. Gives the program's raw wait status if it is among them.
    pub fn reap(&mut self) -> Option<i32> {
        let mut program_status = None;
        loop {
            match wait(WaitOptions::NOHANG) {
                Ok(Some((pid, status))) if pid == self.program && !self.exited => {
                    self.exited = true;
                    program_status = Some(status.as_raw());
                }
                Ok(Some(_)) | Err(Errno::INTR) => {}
                Ok(None) => return program_status,
                Err(_) => {
                    self.childless = true;
                    return program_status;
                }
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        // Without a subreaper, orphans can be found only by their group.
        self.childless && (cfg!(target_os = "linux") || rustix::process::test_kill_process_group(self.program).is_err())
    }

    /// One round of killing. The children of the killed become ours, and are found in the next.
    pub fn kill(&self) {
        if rustix::process::getpid().is_init() {
            // SAFETY: it takes only numbers. A supervisor is process 1 only in a namespace that holds just its tree.
            unsafe { libc::kill(-1, libc::SIGKILL) };
            return;
        }
        let victims = victims();
        // Once the program is reaped, its id could name a stranger's group.
        if !self.exited || !cfg!(target_os = "linux") {
            let _ = kill_process_group(self.program, Signal::KILL);
        }
        for pid in victims {
            // A group that it leads goes in one step, which a process that keeps forking cannot outrun.
            let _ = kill_process_group(pid, Signal::KILL);
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}

/// This process's children. Their ids cannot be reused before it reaps them.
#[cfg(target_os = "linux")]
fn victims() -> Vec<Pid> {
    let this = std::process::id().to_string();
    let child = |entry: io::Result<std::fs::DirEntry>| {
        let pid = entry.ok()?.file_name().to_str()?.parse().ok()?;
        let stat = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
        // The line is `pid (name) state parent ...`, and the name may hold anything.
        let parent = stat.rsplit(|&byte| byte == b')').next()?.split(|&byte| byte == b' ').nth(2)?;
        Pid::from_raw(pid).filter(|_| parent == this.as_bytes())
    };
    std::fs::read_dir("/proc").into_iter().flatten().filter_map(child).collect()
}

/// All descendants, since macOS gives orphans to launchd.
#[cfg(target_os = "macos")]
fn victims() -> Vec<Pid> {
    let (mut found, mut parents) = (Vec::new(), vec![std::process::id() as libc::pid_t]);
    while let Some(parent) = parents.pop() {
        let mut children: [libc::pid_t; 1024] = [0; 1024];
        // SAFETY: the size given is the buffer's.
        unsafe { libc::proc_listchildpids(parent, children.as_mut_ptr().cast(), size_of_val(&children) as i32) };
        for child in children.into_iter().take_while(|&child| child > 0) {
            parents.push(child);
            found.extend(Pid::from_raw(child));
        }
    }
    found
}

/// Makes this process the parent of every orphan among its descendants.
pub(crate) fn adopt_orphans() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        rustix::thread::set_name(c"supervisor")?;
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    }
    Ok(())
}

/// Has this process killed if its parent is.
pub(crate) fn die_with_parent() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    Ok(())
}

/// Closes what the host program left open across `exec`, which would otherwise reach into the sandbox.
pub(crate) fn close_inherited_descriptors() {
    let folder = if cfg!(target_os = "linux") { "/proc/self/fd" } else { "/dev/fd" };
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let open: Vec<i32> = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: the supervisor has opened nothing yet, so no value owns these.
        unsafe { libc::close(descriptor) };
    }
}
