//! One run of bash, from its start until the last process that it started is gone.

use std::{
    ffi::OsStr,
    fs::File,
    io::{self, PipeReader},
    os::unix::{ffi::OsStrExt, fs::FileExt, process::ExitStatusExt},
    path::PathBuf,
    sync::{Arc, Weak},
    time::Duration,
};

use parking_lot::Mutex;
use snaffle_core::{CancellationToken, Env, ToolContext};
use snaffle_process::{Child, Command, EXTRA_FD, Stdio, sandbox::Sandbox};
use tokio::{io::AsyncReadExt, net::unix::pipe, sync::watch, time::timeout};

use super::output::{Excerpt, Output};

/// How long processes that outlive the shell get to finish, as `tee` in `> >(tee log)` needs.
const GRACE: Duration = Duration::from_millis(50);
/// How long to wait for the end of the output once the tree is gone. Only a stranger could still hold the pipe.
const LAST_OUTPUT: Duration = Duration::from_secs(1);
/// All that a pipe holds.
const READ_SIZE: usize = 64 * 1024;

#[derive(Clone, Copy, Default)]
struct State {
    /// Set once the shell has exited and its output is in.
    exit_code: Option<i32>,
    ended: bool,
}

/// Dropping it kills its processes.
pub(super) struct Job {
    pub id: String,
    output: Arc<Mutex<Output>>,
    state: watch::Receiver<State>,
    kill: CancellationToken,
    /// A nameless file that holds the command, after which the shell writes the folder that it ends in.
    exchange: File,
    command_length: u64,
    pub sandbox: Weak<Sandbox>,
}

impl Job {
    pub async fn start(
        text: &str,
        cwd: PathBuf,
        env: &Env,
        sandbox: Option<Arc<Sandbox>>,
        context: &ToolContext,
    ) -> io::Result<Self> {
        // In argv the command would be limited in size, shown to other users, and matched by its own `pkill -f`.
        let command = [text.as_bytes(), b"\0"].concat();
        let exchange = tempfile::tempfile()?;
        exchange.write_all_at(&command, 0)?;
        let script = format!(
            "IFS= read -r -d '' __command <&{EXTRA_FD}; \
             trap '{{ builtin pwd -P >&{EXTRA_FD} || :; }} 2>/dev/null' EXIT; eval \"$__command\""
        );
        let (reader, writer) = io::pipe()?;
        let child = Command::new("bash", env)
            .args(["--norc", "-c", &script])
            // Nobody is there to close an editor.
            .envs([("GIT_EDITOR", OsStr::new("true")), ("PWD", cwd.as_os_str())])
            .current_dir(cwd)
            .stdin(Stdio::Null)
            .stdout(Stdio::Fd(writer.try_clone()?.into()))
            .stderr(Stdio::Fd(writer.into()))
            .extra(exchange.try_clone()?.into())
            .sandbox(sandbox.clone())
            .spawn()
            .await?;

        let random = snaffle_core::new_id();
        let id = format!("b{}", &random[random.len() - 8..]);
        let output = Output::new(context.output_dir.join(format!("bash-{id}.txt")), context.progress.clone());
        let (output, kill) = (Arc::new(Mutex::new(output)), CancellationToken::new());
        let (sender, state) = watch::channel(State::default());
        let pump = Pump::new(reader, output.clone())?;
        tokio::spawn(attend(child, pump, sender, kill.clone(), context.scratch.pin()));
        let sandbox = sandbox.as_ref().map(Arc::downgrade).unwrap_or_default();
        Ok(Self { id, output, state, kill, exchange, sandbox, command_length: command.len() as u64 })
    }

    /// Waits for the shell to exit.
    pub async fn exited(&self) {
        let _ = self.state.clone().wait_for(|state| state.exit_code.is_some()).await;
    }

    /// Waits for all its processes to be gone.
    pub async fn ended(&self) {
        // Unconstrained, so that a wait of no time still sees an end that has come.
        let _ = tokio::task::unconstrained(self.state.clone().wait_for(|state| state.ended)).await;
    }

    pub async fn kill(&self) {
        self.kill.cancel();
        // A process that is stuck in the kernel, as on a dead network disk, must not hold up the session.
        let _ = timeout(Duration::from_secs(5), self.ended()).await;
    }

    pub fn is_running(&self) -> bool {
        !self.state.borrow().ended
    }

    pub fn exit_code(&self) -> Option<i32> {
        self.state.borrow().exit_code
    }

    pub fn move_to_background(&self) {
        self.output.lock().move_to_background();
    }

    /// The output since the last call.
    pub fn take_output(&self) -> Excerpt {
        let mut excerpt = self.output.lock().take();
        excerpt.notes.extend(self.sandbox.upgrade().and_then(|sandbox| sandbox.explain(&excerpt.text)));
        excerpt
    }

    /// The folder that the shell ended in, unless `exec`, a signal or another trap kept it from saying.
    pub fn last_folder(&self) -> Option<PathBuf> {
        let mut line = [0; 4097];
        let length = self.exchange.read_at(&mut line, self.command_length).ok()?;
        Some(OsStr::from_bytes(line[..length].strip_suffix(b"\n")?).into())
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.kill.cancel();
    }
}

/// Follows the processes to their end. The pin keeps the session in memory until then.
async fn attend(mut child: Child, mut pump: Pump, state: watch::Sender<State>, kill: CancellationToken, pin: Arc<()>) {
    let run = async {
        let exit_code = pump.during(exit_code_of(&mut child)).await;
        if pump.during(timeout(GRACE, child.wait_for_tree())).await.is_err() {
            pump.take_waiting();
            pump.output.lock().add_notes(child.take_undone());
            state.send_replace(State { exit_code: Some(exit_code), ended: false });
            pump.during(child.wait_for_tree()).await;
        }
    };
    if kill.run_until_cancelled(run).await.is_none() {
        child.kill().await;
    }
    let _ = timeout(LAST_OUTPUT, pump.drain()).await;
    let exit_code = exit_code_of(&mut child).await;
    pump.output.lock().add_notes(child.take_undone());
    pump.output.lock().finish();
    drop((child, pin));
    state.send_replace(State { exit_code: Some(exit_code), ended: true });
}

/// The status as a shell gives it. If the supervisor was killed, so was the shell.
async fn exit_code_of(child: &mut Child) -> i32 {
    let status = child.wait().await.ok();
    status.and_then(|status| status.code()).unwrap_or(128 + status.and_then(|status| status.signal()).unwrap_or(9))
}

/// Moves bytes from the pipe to the output.
struct Pump {
    pipe: pipe::Receiver,
    buffer: Vec<u8>,
    output: Arc<Mutex<Output>>,
}

impl Pump {
    fn new(pipe: PipeReader, output: Arc<Mutex<Output>>) -> io::Result<Self> {
        Ok(Self { pipe: pipe::Receiver::from_owned_fd(pipe.into())?, buffer: Vec::with_capacity(READ_SIZE), output })
    }

    async fn drain(&mut self) {
        while self.pipe.read_buf(&mut self.buffer).await.is_ok_and(|length| length > 0) {
            self.pass_on();
        }
    }

    /// Pumps until `work` is done.
    async fn during<T>(&mut self, work: impl Future<Output = T>) -> T {
        let mut work = std::pin::pin!(work);
        tokio::select! {
            biased;
            result = &mut work => result,
            () = self.drain() => work.await,
        }
    }

    fn take_waiting(&mut self) {
        if self.pipe.try_read_buf(&mut self.buffer).is_ok() {
            self.pass_on();
        }
    }

    fn pass_on(&mut self) {
        self.output.lock().push(&self.buffer);
        self.buffer.clear();
    }
}
