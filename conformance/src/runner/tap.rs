//! The tap between a client and the runtime.
//!
//! An SDK starts this program in the belief that it is the runtime. It hands its stdin and stdout to the runner and
//! then becomes the real runtime, on pipes that the runner relays. So the SDK's child is the runtime itself: its
//! process id, exit status, stderr and death are all real.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, IoSlice, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use parking_lot::Mutex;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
};
use serde_json::{Value, json};
use snaffle_conformance::pattern::brief;

use super::journal::add_text;
use super::schema::Exchange;
use super::trial::Trial;
use super::variables::parse_line;

/// Holds `[socket, driver process, runtime]` as JSON.
pub const VARIABLE: &str = "CONFORMANCE_TAP";

/// The label of an extension program, which is a client that the runtime starts.
const EXTENSION: &str = "tap-extension";

/// Becomes the runtime, or with the arguments `tap-extension SOCKET PROGRAM...` an extension. Otherwise it returns.
pub fn stand_in_if_asked() -> Result<()> {
    let args: Vec<OsString> = std::env::args_os().skip(1).collect();
    if let [first, socket, program, rest @ ..] = args.as_slice()
        && first == EXTENSION
    {
        return become_tapped(socket.as_ref(), EXTENSION, Command::new(program).args(rest));
    }
    let Ok(setting) = std::env::var(VARIABLE) else { return Ok(()) };
    let (socket, process, runtime): (String, String, String) = serde_json::from_str(&setting)?;
    let mut command = Command::new(&runtime);
    command.args(&args).env_remove(VARIABLE).env("SNAFFLE_BIN", &runtime).env_remove("SNAFFLE_CLUSTER_BIN");
    if args.first().is_some_and(|first| first == "serve") {
        become_tapped(socket.as_ref(), &process, &mut command)
    } else {
        Err(command.exec().into())
    }
}

fn become_tapped(socket: &Path, label: &str, command: &mut Command) -> Result<()> {
    let ((input, to_input), (from_output, output)) = (io::pipe()?, io::pipe()?);
    let (stdin, stdout) = (io::stdin(), io::stdout());
    let descriptors = [stdin.as_fd(), to_input.as_fd(), from_output.as_fd(), stdout.as_fd()];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&descriptors));
    rustix::net::sendmsg(
        UnixStream::connect(socket)?,
        &[IoSlice::new(label.as_bytes())],
        &mut control,
        SendFlags::empty(),
    )?;
    Err(command.stdin(input).stdout(output).exec().into())
}

/// A tapped process.
pub struct Tapped {
    /// The driver process that started it.
    pub owner: String,
    pub pid: i32,
    input: Mutex<Option<File>>,
    output: Mutex<Option<File>>,
    exchange: Mutex<Exchange>,
}

/// Relays for each process that connects, until the task is dropped.
pub async fn listen(trial: Arc<Trial>, listener: tokio::net::UnixListener) -> Result<()> {
    loop {
        let (socket, _) = listener.accept().await?;
        let pid = socket.peer_cred()?.pid().context("the tap has no process id")?;
        let (trial, socket) = (trial.clone(), socket.into_std()?);
        std::thread::spawn(move || {
            if let Err(error) = attach(&trial, &socket, pid) {
                trial.journal.fault(format!("the tap failed: {error:#}"));
            }
        });
    }
}

fn attach(trial: &Trial, socket: &UnixStream, pid: i32) -> Result<()> {
    socket.set_nonblocking(false)?;
    let (mut label, mut space) = ([0; 256], [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))]);
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let length =
        rustix::net::recvmsg(socket, &mut [IoSliceMut::new(&mut label)], &mut control, RecvFlags::CMSG_CLOEXEC)?.bytes;
    // A process that is killed before it has sent anything has nothing to relay.
    let Some(RecvAncillaryMessage::ScmRights(descriptors)) = control.drain().next() else { return Ok(()) };
    let descriptors =
        <[OwnedFd; 4]>::try_from(descriptors.collect::<Vec<_>>()).map_err(|_| anyhow!("too few descriptors"))?;
    let [from_parent, input, from_child, output] = descriptors.map(File::from);

    let owner = String::from_utf8(label[..length].into())?;
    let (parent, child) = if owner == EXTENSION { ("runtime", "client") } else { ("client", "runtime") };
    let (input, output) = (Mutex::new(Some(input)), Mutex::new(Some(output)));
    let tapped = Arc::new(Tapped { owner, pid, input, output, exchange: Mutex::default() });
    trial.tapped.lock().push(tapped.clone());
    std::thread::scope(|scope| {
        scope.spawn(|| tapped.relay(trial, parent, from_parent, &tapped.input));
        tapped.relay(trial, child, from_child, &tapped.output);
    });
    Ok(())
}

impl Tapped {
    /// Writes a line to the runtime as if its client had.
    pub fn send(&self, trial: &Trial, line: &str) -> Result<()> {
        let line = format!("{line}\n");
        self.observe(trial, "client", line.as_bytes());
        Ok(self.input.lock().as_mut().context("the runtime's stdin is closed")?.write_all(line.as_bytes())?)
    }

    fn relay(&self, trial: &Trial, from: &'static str, source: File, sink: &Mutex<Option<File>>) {
        let (mut source, mut line) = (BufReader::with_capacity(1 << 16, source), Vec::new());
        // A last line without its end comes from a process that was killed while it wrote.
        while source.read_until(b'\n', &mut line).is_ok() && line.ends_with(b"\n") {
            let changed = self.observe(trial, from, &line);
            if sink.lock().as_mut().is_none_or(|sink| sink.write_all(changed.as_ref().unwrap_or(&line)).is_err()) {
                break;
            }
            line.clear();
        }
        sink.lock().take();
    }

    /// Checks and notes a line. Gives another to pass on in its place, if the case injects an event.
    fn observe(&self, trial: &Trial, from: &'static str, line: &[u8]) -> Option<Vec<u8>> {
        let mut message = parse_line(line).unwrap_or_else(|_| String::from_utf8_lossy(line).into());
        let answers = self.exchange.lock().correlate(from, &message);
        if let Err(error) = trial.suite.schema.check(from, &message, answers.as_deref())
            && !(trial.case.invalid_wire && from == "client")
        {
            trial.journal.fault(format!("the {from} broke the protocol: {error:#}\n  {}", brief(&message)));
        }
        if !message.is_object() {
            return None;
        }

        let mut changed = None;
        if message["method"] == "event/deliver" {
            changed = trial.injected.lock().take().map(|event| with_event(message.clone(), event));
            for event in message["params"]["events"].as_array().into_iter().flatten() {
                if let Err(error) = self.exchange.lock().follow(&message["params"]["subscription"], event) {
                    trial.journal.fault(error.to_string());
                }
                let mut event = event.clone();
                add_text(&mut event);
                trial.journal.note("event", event);
            }
        }
        message["from"] = from.into();
        if let Some(method) = answers {
            message["method"] = method.into();
        }
        trial.journal.note("wire", message);
        changed
    }
}

fn with_event(mut message: Value, mut event: Value) -> Vec<u8> {
    if let Some(events) = message["params"]["events"].as_array_mut() {
        event["session_id"] = json!(events.first().map(|first| &first["session_id"]));
        events.insert(0, event);
    }
    format!("{message}\n").into()
}
