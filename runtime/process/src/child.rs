//! The runtime's handle on a supervised program.

use std::{io, os::unix::process::ExitStatusExt, process::ExitStatus};

use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    net::{UnixStream, unix::pipe},
};

use crate::wire::{self, Plan, Report};

/// A running program. Dropping it kills the program and everything that it started.
#[derive(Debug)]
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
    /// Tokio reaps it after the drop.
    _supervisor: tokio::process::Child,
}

impl Child {
    /// Sends the plan, and waits until the program runs.
    pub(crate) async fn start(
        supervisor: tokio::process::Child,
        socket: std::os::unix::net::UnixStream,
        plan: &Plan,
    ) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        let mut socket = UnixStream::from_std(socket)?;
        socket.write_all(&wire::line(plan)?).await?;
        let mut child = Self {
            stdin: None,
            stdout: None,
            stderr: None,
            reports: BufReader::with_capacity(256, socket).lines(),
            status: None,
            ended: false,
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

    async fn take_report(&mut self) -> io::Result<()> {
        let line = self.reports.next_line().await?.ok_or_else(|| io::Error::other("its supervisor was killed"))?;
        match serde_json::from_str(&line)? {
            Report::Failed { errno, message } => {
                let kind = errno.map_or(io::ErrorKind::Other, |errno| io::Error::from_raw_os_error(errno).kind());
                return Err(io::Error::new(kind, message));
            }
            Report::Started => {}
            Report::Exited(status) => self.status = Some(ExitStatus::from_raw(status)),
            Report::Ended => self.ended = true,
        }
        Ok(())
    }
}
