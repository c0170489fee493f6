//! Describing a program, and starting it under a supervisor.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    fs::File,
    io,
    os::{
        fd::{AsFd, OwnedFd},
        unix::net::UnixStream,
    },
    path::PathBuf,
    sync::Arc,
};

use snaffle_core::Env;
use tokio::net::unix::pipe;

use crate::{
    Child, command_env,
    sandbox::Sandbox,
    startup,
    wire::{self, Plan},
};

/// The number under which a program finds the descriptor given to [`Command::extra`].
pub const EXTRA_FD: i32 = 63;

/// What one of a program's standard streams is connected to.
#[derive(Debug, Default)]
pub enum Stdio {
    /// A pipe, whose other end is in the [`Child`].
    #[default]
    Piped,
    /// `/dev/null`.
    Null,
    /// The same stream of this process.
    Inherit,
    /// This descriptor.
    Fd(OwnedFd),
}

impl Stdio {
    /// The program's end, and ours if it is a pipe.
    fn open(self, inherited: impl AsFd, program_reads: bool) -> io::Result<(OwnedFd, Option<OwnedFd>)> {
        Ok(match self {
            Self::Piped => match io::pipe()? {
                (reader, writer) if program_reads => (reader.into(), Some(writer.into())),
                (reader, writer) => (writer.into(), Some(reader.into())),
            },
            Self::Null => (File::options().read(true).write(true).open("/dev/null")?.into(), None),
            Self::Inherit => (inherited.as_fd().try_clone_to_owned()?, None),
            Self::Fd(descriptor) => (descriptor, None),
        })
    }
}

/// A program to run under a supervisor.
#[derive(Default)]
#[must_use]
pub struct Command {
    plan: Plan,
    env: BTreeMap<OsString, OsString>,
    stdin: Stdio,
    stdout: Stdio,
    stderr: Stdio,
    extra: Option<OwnedFd>,
    sandbox: Option<Arc<Sandbox>>,
}

impl Command {
    /// A program, looked up in the session's `PATH`, with [`command_env`] as its environment and all streams piped.
    pub fn new(program: impl Into<OsString>, env: &Env) -> Self {
        Self { plan: Plan { program: program.into(), ..Plan::default() }, env: command_env(env), ..Self::default() }
    }

    /// Adds arguments.
    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.plan.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// Sets variables as they are given, secret or not.
    pub fn envs(mut self, variables: impl IntoIterator<Item = (impl Into<OsString>, impl Into<OsString>)>) -> Self {
        self.env.extend(variables.into_iter().map(|(name, value)| (name.into(), value.into())));
        self
    }

    /// Sets the folder that it starts in.
    pub fn current_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.plan.cwd = Some(folder.into());
        self
    }

    /// Connects its stdin.
    pub fn stdin(self, stdin: Stdio) -> Self {
        Self { stdin, ..self }
    }

    /// Connects its stdout.
    pub fn stdout(self, stdout: Stdio) -> Self {
        Self { stdout, ..self }
    }

    /// Connects its stderr.
    pub fn stderr(self, stderr: Stdio) -> Self {
        Self { stderr, ..self }
    }

    /// Gives it one more descriptor, as number [`EXTRA_FD`].
    pub fn extra(self, descriptor: OwnedFd) -> Self {
        Self { extra: Some(descriptor), ..self }
    }

    /// Runs it in a sandbox.
    pub fn sandbox(self, sandbox: impl Into<Option<Arc<Sandbox>>>) -> Self {
        Self { sandbox: sandbox.into(), ..self }
    }

    /// Starts it, and returns once it is running. An error names the program.
    pub async fn spawn(self) -> io::Result<Child> {
        let program = self.plan.program.display().to_string();
        self.start().await.map_err(|error| io::Error::new(error.kind(), format!("cannot start `{program}`: {error}")))
    }

    async fn start(self) -> io::Result<Child> {
        let Self { mut plan, mut env, stdin, stdout, stderr, extra, sandbox } = self;
        // Held until the program runs, so that two first commands do not get a network each.
        let mut namespaces = None;
        if let Some(sandbox) = &sandbox {
            namespaces = Some(sandbox.namespaces.lock().await);
            sandbox.enclose(&mut plan, &mut env)?;
        }
        plan.file_limit = startup::first_file_limit()?;
        plan.env = env.into_iter().collect();
        plan.has_extra = extra.is_some();

        let (stdin, our_stdin) = stdin.open(io::stdin(), true)?;
        let (stdout, our_stdout) = stdout.open(io::stdout(), false)?;
        let (stderr, our_stderr) = stderr.open(io::stderr(), false)?;
        let shared = namespaces.iter().flat_map(|namespaces| namespaces.iter());
        let descriptors: Vec<_> =
            [&stdin, &stdout, &stderr].into_iter().chain(&extra).chain(shared).map(AsFd::as_fd).collect();

        let (socket, their_socket) = UnixStream::pair()?;
        let supervisor = spawn_supervisor(their_socket)?;
        wire::send_descriptors(&socket, &descriptors)?;
        let pid = supervisor.id();
        let mut child = Child::start(supervisor, socket, plan, sandbox.clone()).await?;
        if let (Some(sandbox), Some(mut namespaces)) = (&sandbox, namespaces.filter(|held| held.is_empty())) {
            *namespaces = sandbox.namespaces_of(pid)?;
        }
        child.stdin = our_stdin.map(pipe::Sender::from_owned_fd).transpose()?;
        child.stdout = our_stdout.map(pipe::Receiver::from_owned_fd).transpose()?;
        child.stderr = our_stderr.map(pipe::Receiver::from_owned_fd).transpose()?;
        Ok(child)
    }
}

/// The socket is its stdin and all else travels over that, so that `posix_spawn` is enough: a fork would cost in
/// proportion to this process's memory.
fn spawn_supervisor(socket: UnixStream) -> io::Result<tokio::process::Child> {
    tokio::process::Command::new(startup::executable()?)
        .arg0("snaffle-supervisor")
        .env_clear()
        .env(startup::SUPERVISOR_VARIABLE, "1")
        .stdin(OwnedFd::from(socket))
        .stdout(std::process::Stdio::null())
        .stderr(std::process::Stdio::null())
        .spawn()
}
