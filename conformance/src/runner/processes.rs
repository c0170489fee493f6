//! Finds the processes of one trial, however they were started and whoever their parent is now.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal};

/// The id and command line of each live process whose working directory or environment points into `root`.
pub fn inside(root: &Path) -> Result<Vec<(i32, String)>> {
    let marker = root.as_os_str().as_bytes();
    let describe = |entry: fs::DirEntry| {
        let (pid, folder) = (entry.file_name().to_str()?.parse().ok()?, entry.path());
        let belongs = fs::read_link(folder.join("cwd")).ok()?.starts_with(root)
            || memchr::memmem::find(&fs::read(folder.join("environ")).ok()?, marker).is_some();
        let command = belongs.then(|| fs::read(folder.join("cmdline")))?.ok()?;
        Some((pid, String::from_utf8_lossy(&command).replace('\0', " ")))
    };
    Ok(fs::read_dir("/proc").context("the runner needs Linux's /proc")?.flatten().filter_map(describe).collect())
}

/// Waits until the processes inside `root` satisfy the condition. Only polling can tell of others' children.
pub async fn until(root: &Path, condition: impl Fn(&[(i32, String)]) -> bool) -> Result<()> {
    while !condition(&inside(root)?) {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    Ok(())
}

pub fn kill(pid: i32) -> Result<()> {
    Ok(rustix::process::kill_process(Pid::from_raw(pid).context("not a process id")?, Signal::KILL)?)
}
