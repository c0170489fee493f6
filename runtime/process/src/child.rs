//! The runtime's handle on a supervised program.

use std::{fmt, io, os::unix::process::ExitStatusExt, process::ExitStatus, sync::Arc};

use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    net::{UnixStream, unix::pipe},
};

use crate::{
    sandbox::{Sandbox, guard::Baseline},
    wire::{self, Plan, Report},
};

/// A running program. Dropping it kills the program and everything that it started.
pub struct Child {
    /// Its stdin, if piped.
    pub stdin: Option<pipe::Sender>,
    /// Its stdout, if piped.
    pub stdout: Option<pipe::Receiver>,
    /// Its stderr, if piped.
    pub stderr: Option<pipe::Receiver>,
    reports: Lines<BufReader<UnixStream>>,
    status: Option<ExitStatus>,
    ended: bool,
    undone: Vec<String>,
    /// Both must last as long as the program may run.
    _sandbox: Option<Arc<Sandbox>>,
    baseline: Option<Arc<Baseline>>,
    /// Tokio reaps it after the drop.
    _supervisor: tokio::process::Child,
}

impl fmt::Debug for Child {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Child").field("status", &self.status).field("ended", &self.ended).finish_non_exhaustive()
    }
}

impl Child {
    /// Sends the plan, and waits until the program runs.
    pub(crate) async fn start(
        supervisor: tokio::process::Child,
        socket: std::os::unix::net::UnixStream,
        plan: Plan,
        sandbox: Option<Arc<Sandbox>>,
    ) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        let mut socket = UnixStream::from_std(socket)?;
        socket.write_all(&wire::line(&plan)?).await?;
        let mut child = Self {
            stdin: None,
            stdout: None,
            stderr: None,
            reports: BufReader::with_capacity(256, socket).lines(),
            status: None,
            ended: false,
            undone: Vec::new(),
            _sandbox: sandbox,
            baseline: plan.jail.map(|jail| jail.baseline),
            _supervisor: supervisor,
        };
        child.take_report().await?;
        Ok(child)
    }

    /// Waits for the program itself to exit. What it started may still run. Cancel safe.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        loop {
            match self.status {
                Some(status) => return Ok(status),
                None => self.take_report().await?,
            }
        }
    }

    /// Waits until no process of its tree is left. Cancel safe.
    pub async fn wait_for_tree(&mut self) {
        while !self.ended && self.take_report().await.is_ok() {}
    }

    /// Kills the whole tree, and waits until it is gone.
    pub async fn kill(&mut self) {
        // This fails only if the supervisor is gone already.
        let _ = self.reports.get_mut().get_mut().shutdown().await;
        self.wait_for_tree().await;
    }

    /// A sentence on each change to a protected file that the sandbox has undone since the last call.
    pub fn take_undone(&mut self) -> Vec<String> {
        std::mem::take(&mut self.undone)
    }

    async fn take_report(&mut self) -> io::Result<()> {
        let line = self.reports.next_line().await?.ok_or_else(|| io::Error::other("its supervisor was killed"))?;
        match serde_json::from_str(&line)? {
            Report::Failed { errno, message } => {
                let kind = errno.map_or(io::ErrorKind::Other, |errno| io::Error::from_raw_os_error(errno).kind());
                return Err(io::Error::new(kind, message));
            }
            Report::Started => {}
            Report::Undone(sentence) if self.undone.contains(&sentence) => {}
            Report::Undone(sentence) => self.undone.push(sentence),
            Report::Exited(status) => self.status = Some(ExitStatus::from_raw(status)),
            Report::Ended => (self.ended, self.baseline) = (true, None),
        }
        Ok(())
    }
}
