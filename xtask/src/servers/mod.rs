//! `cargo xtask test servers`: tests against real servers, which each step installs and starts on loopback.

mod claude;
mod extensions;
mod llama;
mod mcp;
mod sandbox;
mod vendor_types;
mod workflows;

use std::io::{Read, Seek};
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::shell::cannot_start;
use crate::test::Part;

pub const STEPS: &[Part] = &[
    // Programs for claude-agent-sdk, on the real CLI and on snaffle.
    ("claude", &claude::run),
    // Extension programs, NATS and OpenTelemetry.
    ("extensions", &extensions::run),
    // Workers on Temporal and PostgreSQL: conformance, takeovers and faults.
    ("cluster", &crate::cluster::test),
    // A small real model, over three wires.
    ("llama", &llama::run),
    // Reference MCP servers, and the client scenarios of its conformance suite.
    ("mcp", &mcp::run),
    // pytest, npm, cargo, go, pip and git in the sandbox.
    ("sandbox", &sandbox::run),
    // Our requests, against the types in the model vendors' own SDKs.
    ("vendor-types", &vendor_types::run),
    // The GitHub workflows, under actionlint.
    ("workflows", &workflows::run),
];

pub fn free_port() -> Result<u16> {
    Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?.port())
}

/// A running server. It is killed, with its children, when dropped.
pub struct Server {
    child: Child,
    log: std::fs::File,
}

impl Server {
    /// Starts the command, and waits until it listens on the port.
    pub fn start(command: &mut Command, port: u16) -> Result<Self> {
        let log = tempfile::tempfile()?;
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?).process_group(0);
        let mut server = Self { child: command.spawn().map_err(|error| cannot_start(command, &error))?, log };
        server.wait_until(|| TcpStream::connect(("127.0.0.1", port)).is_ok())?;
        Ok(server)
    }

    /// Waits until it is ready. If it exits first, or takes two minutes, the error holds its log.
    pub fn wait_until(&mut self, mut ready: impl FnMut() -> bool) -> Result<()> {
        let start = Instant::now();
        while !ready() {
            if self.child.try_wait()?.is_some() || start.elapsed() > Duration::from_secs(120) {
                bail!("the server did not become ready:\n{}", self.log()?);
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        Ok(())
    }

    /// The last lines that it printed.
    pub fn log(&mut self) -> Result<String> {
        let mut bytes = Vec::new();
        self.log.rewind()?;
        self.log.read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        let lines: Vec<&str> = text.lines().collect();
        Ok(lines[lines.len().saturating_sub(40)..].join("\n"))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.wait();
    }
}
