//! One case played through one driver, in a folder and an environment of its own.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures_util::future::OptionFuture;
use parking_lot::Mutex;
use serde_json::{Map, Value, json};
use snaffle_conformance::mock::{Mock, Reply};
use snaffle_conformance::pattern::brief;
use tokio::process::Command;
use tokio::task::JoinSet;

use super::callbacks::Callbacks;
use super::case::Case;
use super::driver::Driver;
use super::journal::Journal;
use super::launchers::Launcher;
use super::operations::Started;
use super::variables::{SURROGATE, Variables};
use super::{Suite, cluster, files, processes, steps, tap};

const DEADLINE_SECONDS: u64 = 20;

/// Gives every provider, credential source and login the mock's address. What has no variable of its own meets the
/// mock as its proxy.
const ENVIRONMENT: &[(&str, &str)] = &[
    ("HOME", "${home}"),
    ("TMPDIR", "${root}/tmp"),
    ("LANG", "C.UTF-8"),
    ("ANTHROPIC_API_KEY", "test-anthropic-key"),
    ("ANTHROPIC_BASE_URL", "${mock}"),
    ("ANTHROPIC_VERTEX_BASE_URL", "${mock}/v1"),
    ("OPENAI_API_KEY", "test-openai-key"),
    ("OPENAI_BASE_URL", "${mock}/v1"),
    ("GEMINI_API_KEY", "test-gemini-key"),
    ("GOOGLE_GEMINI_BASE_URL", "${mock}"),
    ("GOOGLE_VERTEX_BASE_URL", "${mock}"),
    ("GCE_METADATA_HOST", "${mock_host}"),
    ("NO_GCE_CHECK", "true"),
    ("AWS_BEARER_TOKEN_BEDROCK", "test-bedrock-key"),
    ("AWS_REGION", "us-east-1"),
    ("AWS_ENDPOINT_URL", "${mock}"),
    ("AWS_EC2_METADATA_DISABLED", "true"),
    ("AWS_EC2_METADATA_SERVICE_ENDPOINT", "${mock}"),
    ("ZAI_BASE_URL", "${mock}/zai"),
    ("DEEPSEEK_BASE_URL", "${mock}/deepseek"),
    ("OPENROUTER_BASE_URL", "${mock}/openrouter"),
    ("GROQ_BASE_URL", "${mock}/groq"),
    ("OLLAMA_HOST", "${mock}"),
    ("SNAFFLE_CHATGPT_AUTH_URL", "${mock}"),
    ("SNAFFLE_OPENROUTER_AUTH_URL", "${mock}"),
    ("HTTP_PROXY", "${mock}"),
    ("HTTPS_PROXY", "${mock}"),
    ("NO_PROXY", "127.0.0.1"),
];

pub struct Trial {
    pub suite: Arc<Suite>,
    pub case: Arc<Case>,
    pub launcher: Arc<Launcher>,
    pub root: PathBuf,
    pub mock: Mock,
    pub journal: Journal,
    pub variables: Variables,
    pub callbacks: Mutex<Callbacks>,
    /// The running driver processes, by name.
    pub drivers: Mutex<HashMap<String, Arc<Driver>>>,
    /// The operations that wait for a `join`, by name.
    pub started: Mutex<HashMap<String, Started>>,
    pub tapped: Mutex<Vec<Arc<tap::Tapped>>>,
    /// An event to put before the next that the runtime delivers.
    pub injected: Mutex<Option<Value>>,
    tasks: Mutex<JoinSet<()>>,
}

/// Plays the case. The error is the whole story of a failure.
pub async fn run(suite: Arc<Suite>, case: Arc<Case>, launcher: Arc<Launcher>) -> Result<()> {
    let mut folder = tempfile::Builder::new().prefix("snaffle-case-").tempdir()?;
    let trial = Arc::new(Trial {
        root: folder.path().canonicalize()?,
        mock: Mock::start().await?,
        suite,
        case,
        launcher,
        journal: Journal::default(),
        variables: Variables::default(),
        callbacks: Mutex::default(),
        drivers: Mutex::default(),
        started: Mutex::default(),
        tapped: Mutex::default(),
        injected: Mutex::default(),
        tasks: Mutex::default(),
    });
    let (deadline, mut place) = (trial.case.deadline.unwrap_or(DEADLINE_SECONDS), String::new());
    // A cluster has a database and a worker to set up first.
    let deadline = if trial.suite.arguments.cluster.is_some() { 3 * deadline } else { deadline };
    let result = tokio::select! {
        result = trial.play(&mut place) => result,
        () = trial.journal.faulted() => Err(anyhow!("stopped by a fault")),
        () = tokio::time::sleep(Duration::from_secs(deadline)) => Err(anyhow!("still waiting after {deadline} s")),
    };
    let result = result.map_err(|error| anyhow!(trial.story(&place, &error)));

    trial.tasks.lock().abort_all();
    if result.is_err() {
        folder.disable_cleanup(trial.suite.arguments.keep);
        processes::inside(&trial.root)?.into_iter().for_each(|(pid, _)| drop(processes::kill(pid)));
    }
    if let Some(cluster) = &trial.suite.arguments.cluster {
        cluster.clean_up(&trial).await?;
    }
    match (&trial.case.fails_with, result) {
        (None, result) => result,
        (Some(reason), Err(error)) if error.to_string().contains(reason) => Ok(()),
        (Some(reason), result) => {
            result.and(Err(anyhow!("it passed"))).context(format!("it must fail with `{reason}`"))
        }
    }
}

impl Trial {
    /// Sets up, runs the steps, and makes the checks that hold for every case. `place` tells how far it came.
    async fn play(self: &Arc<Self>, place: &mut String) -> Result<()> {
        *place = "setting up".into();
        self.set_up()?;
        let worker = OptionFuture::from(self.suite.arguments.cluster.as_ref().map(|it| it.start_worker(self)));
        let worker = worker.await.transpose()?;
        for (index, step) in self.case.steps.iter().enumerate() {
            *place = format!("step {}, {}", index + 1, brief(step));
            steps::run(self, step, None).await?;
        }

        *place = "closing the drivers".into();
        if let Some(name) = self.started.lock().keys().next() {
            bail!("`{name}` was never joined");
        }
        let drivers: Vec<_> = self.drivers.lock().values().cloned().collect();
        futures_util::future::try_join_all(drivers.iter().map(|driver| driver.finish())).await?;
        drop(worker);
        *place = "waiting for every process to end".into();
        processes::until(&self.root, <[_]>::is_empty).await?;

        *place = "the closing checks".into();
        let rejections = self.mock.requests().iter().filter(|request| request.rejected.is_some()).count();
        ensure!(
            rejections == self.case.rejections,
            "{rejections} requests were rejected, not {}",
            self.case.rejections
        );
        let unused = self.mock.unused().len();
        ensure!(unused == 0 || self.case.unused_replies, "{unused} replies were not used");
        if let Some(host) = self.mock.page_requests().into_iter().find_map(|request| request.proxied) {
            bail!("a request was meant for another host, {host}");
        }
        ensure!(self.journal.faults().is_empty(), "stopped by a fault");
        Ok(())
    }

    fn set_up(self: &Arc<Self>) -> Result<()> {
        let Self { root, suite, case, variables, mock, .. } = &**self;
        for name in ["workspace", "home", "tmp"] {
            std::fs::create_dir(root.join(name))?;
        }
        variables.extend(serde_json::from_value(json!({
            "mock": mock.url(), "mock_host": mock.url().trim_start_matches("http://"),
            "mock_port": mock.url().rsplit(':').next(),
            "root": root, "workspace": root.join("workspace"), "home": root.join("home"), "tap": root.join("tap"),
            "repo": suite.repo, "fixtures": suite.repo.join("conformance/fixtures"),
            "runtime": suite.runtime, "runner": std::env::current_exe()?,
            "unique": self.unique(), "surrogate": SURROGATE,
        }))?);
        self.session_id("s");
        if let Some(variant) = case.each.as_object() {
            variables.extend(variables.fill_map(variant)?);
        }
        self.write_files(&case.files)?;
        self.add_replies(&case.replies)?;
        for page in &case.pages {
            mock.page(serde_json::from_value(variables.fill(page)?).context("in a page")?);
        }
        self.spawn(tap::listen(self.clone(), tokio::net::UnixListener::bind(root.join("tap"))?));
        Ok(())
    }

    pub fn unique(&self) -> String {
        self.root.to_string_lossy().rsplit('-').next().unwrap_or_default().into()
    }

    /// The id in that variable, or a new one. No two trials share an id, as they may share a cluster.
    pub fn session_id(&self, name: &str) -> Value {
        self.variables.or_insert(name, format!("{name}-{}", self.unique()).into())
    }

    pub fn write_files(&self, contents: &Map<String, Value>) -> Result<()> {
        for (name, content) in self.variables.fill_map(contents)? {
            let root = if files::is_in_workspace(&name) { cluster::working_root(self) } else { self.root.clone() };
            files::write(&files::locate(&root, &name), content).with_context(|| format!("cannot write {name}"))?;
        }
        Ok(())
    }

    pub fn add_replies(&self, replies: &[Value]) -> Result<()> {
        for reply in replies {
            self.mock.push(match self.variables.fill(reply)? {
                Value::String(text) => Reply::text(text),
                fields => serde_json::from_value(fields).with_context(|| format!("in the reply {}", brief(reply)))?,
            });
        }
        Ok(())
    }

    /// A command in the workspace, with nothing of the runner's environment but `PATH`.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Result<Command> {
        let mut command = Command::new(program);
        command.current_dir(self.root.join("workspace")).env_clear().env("PATH", &self.suite.path).kill_on_drop(true);
        for (name, value) in ENVIRONMENT {
            command.env(name, self.variables.fill_text(value)?);
        }
        command.envs(self.suite.arguments.cluster.as_ref().map(|_| cluster::KEY));
        for (name, value) in self.variables.fill_map(&self.case.env)? {
            match value {
                Value::Null => command.env_remove(name),
                Value::String(text) => command.env(name, text),
                other => command.env(name, other.to_string()),
            };
        }
        Ok(command)
    }

    /// The driver process of that name, started if it is not running.
    pub fn driver(self: &Arc<Self>, name: &str) -> Result<Arc<Driver>> {
        let mut drivers = self.drivers.lock();
        if !drivers.contains_key(name) {
            drivers.insert(name.into(), Driver::start(self, name)?);
        }
        Ok(drivers[name].clone())
    }

    /// Runs a task until the trial ends. Its error fails the trial.
    pub fn spawn(self: &Arc<Self>, task: impl Future<Output = Result<()>> + Send + 'static) {
        let trial = self.clone();
        self.tasks.lock().spawn(async move {
            if let Err(error) = task.await {
                trial.journal.fault(format!("{error:#}"));
            }
        });
    }

    /// The failure, with whatever may explain it.
    fn story(&self, place: &str, error: &anyhow::Error) -> String {
        let mut story = format!("{place}\n{error:#}\n");
        let mut add = |label: &str, text: &str| _ = writeln!(story, "{label}: {}", text.trim_end());
        self.journal.faults().iter().for_each(|fault| add("fault", fault));
        self.mock.requests().iter().flat_map(|request| &request.rejected).for_each(|reason| add("rejected", reason));
        for (name, started) in self.started.lock().iter_mut() {
            started.pending.answer.try_recv().iter().for_each(|answer| add(&format!("`{name}` gave"), &brief(answer)));
        }
        let stderr = std::fs::read_to_string(self.root.join("stderr")).unwrap_or_default();
        stderr.lines().take(30).for_each(|line| add("stderr", line));
        if !place.starts_with("step") || self.suite.arguments.verbose {
            processes::inside(&self.root).iter().flatten().for_each(|(_, command)| add("running", command));
        }
        if self.suite.arguments.verbose {
            self.journal.entries("wire", 0).iter().for_each(|message| add("wire", &brief(message)));
        }
        if self.suite.arguments.keep {
            add("kept", &self.root.to_string_lossy());
        }
        story
    }
}
