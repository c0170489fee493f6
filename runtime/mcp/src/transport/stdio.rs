//! A server that is a child process.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    time::Duration,
};

use rmcp::transport::async_rw::AsyncRwTransport;
use snaffle_core::{CancellationToken, Env, McpServer};
use snaffle_process::{Child, Command};
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    sync::watch,
    time::timeout,
};

use super::{Carrier, MAX_MESSAGE_BYTES, Rmcp};

/// How long a server gets to exit by itself once its input is closed.
const GRACE: Duration = Duration::from_secs(2);

/// How much of the end of its stderr explains a server's exit.
const TAIL_BYTES: usize = 2000;

/// The running process. Dropping this stops it, with all its children.
pub(crate) struct Process {
    stop: CancellationToken,
    /// How it ended, once it has.
    ending: watch::Receiver<Option<String>>,
}

impl Process {
    /// Stops the process if it still runs, and says how it ended.
    pub async fn finish(&self) -> Option<String> {
        self.stop.cancel();
        self.ending.clone().wait_for(Option::is_some).await.ok()?.clone()
    }

    pub fn ending(&self) -> Option<String> {
        self.ending.borrow().clone()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}

pub(crate) async fn start(
    program: &str,
    config: &McpServer,
    workspace: &Path,
    env: &Env,
) -> Result<(Box<dyn Carrier>, Process), String> {
    let folder = config.cwd.as_deref().map_or_else(|| workspace.to_owned(), |cwd| workspace.join(in_home(cwd, env)));
    if !folder.is_dir() {
        return Err(format!("its working directory {} does not exist", folder.display()));
    }
    let command = Command::new(in_home(program, env), env).args(&config.args).envs(&config.env).current_dir(folder);
    let mut child = command.spawn().await.map_err(|error| {
        let fix =
            if program.contains(' ') { "Put its arguments in `args`" } else { "Install it, or give its full path" };
        format!("{error}. {fix}")
    })?;
    let (Some(input), Some(output), Some(errors)) = (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        return Err("its pipes could not be opened".into());
    };
    let (ended, ending) = watch::channel(None);
    let process = Process { stop: CancellationToken::new(), ending };
    let stop = process.stop.clone();
    tokio::spawn(async move {
        let (exit, tail) = tokio::join!(supervise(child, stop), tail_of(errors));
        ended.send_replace(Some(if tail.is_empty() { exit } else { format!("{exit}. It wrote: {tail}") }));
    });
    let transport = AsyncRwTransport::new_client(output, input).with_max_line_length(MAX_MESSAGE_BYTES);
    Ok((Box::new(Rmcp(transport, ToString::to_string)), process))
}

fn in_home(path: &str, env: &Env) -> PathBuf {
    path.strip_prefix("~/").and_then(|rest| Some(env.home()?.join(rest))).unwrap_or_else(|| path.into())
}

async fn supervise(mut child: Child, stop: CancellationToken) -> String {
    let status = match stop.run_until_cancelled(child.wait()).await {
        Some(status) => status.ok(),
        None => timeout(GRACE, child.wait()).await.ok().and_then(Result::ok),
    };
    // Also after an exit: a child that it left behind would hold the pipes open, and calls would wait for ever.
    let _ = child.kill().await;
    status.map_or_else(|| "it stopped answering".into(), |status| format!("it ended ({status})"))
}

/// Reads to the end, since a server blocks once the pipe is full.
async fn tail_of(mut stream: impl AsyncRead + Unpin) -> String {
    let (mut tail, mut chunk, mut was_cut) = (VecDeque::new(), vec![0; 8192], false);
    while let Ok(count @ 1..) = stream.read(&mut chunk).await {
        tail.extend(&chunk[..count]);
        was_cut |= tail.drain(..tail.len().saturating_sub(TAIL_BYTES)).len() > 0;
    }
    let tail = String::from_utf8_lossy(tail.make_contiguous());
    // Half a secret would get past redaction, so the word that was cut goes too.
    tail.trim_start_matches(|c: char| was_cut && !c.is_whitespace()).trim().to_owned()
}
