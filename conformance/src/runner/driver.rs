//! One driver process, and the lines that go to and from it.

use std::collections::{HashMap, HashSet};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout};
use tokio::sync::{Mutex as AsyncMutex, oneshot};

use super::journal::add_text;
use super::trial::Trial;
use super::variables::{SURROGATE, parse_line};
use super::{callbacks, tap};

pub struct Driver {
    pub name: String,
    /// The agents that it has made, and the sessions that each has opened, as `agent` and `agent/id`.
    pub handles: Mutex<HashSet<String>>,
    child: AsyncMutex<Child>,
    stdin: AsyncMutex<Option<ChildStdin>>,
    /// Who waits for each operation's answer. `None` once the driver has gone.
    waiting: Mutex<Option<HashMap<u64, oneshot::Sender<Value>>>>,
    next_id: AtomicU64,
}

/// An operation that was sent.
pub struct Pending {
    pub id: u64,
    pub answer: oneshot::Receiver<Value>,
}

impl Driver {
    pub fn start(trial: &Arc<Trial>, name: &str) -> Result<Arc<Self>> {
        let runner = std::env::current_exe()?;
        let stderr = std::fs::File::options().create(true).append(true).open(trial.root.join("stderr"))?;
        let mut child = trial
            .command(&trial.launcher.program)?
            .args(&trial.launcher.args)
            .envs([("SNAFFLE_BIN", &runner), ("SNAFFLE_CLUSTER_BIN", &runner)])
            .env(tap::VARIABLE, json!([trial.root.join("tap"), name, trial.suite.runtime]).to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr)
            .spawn()
            .context("cannot start the driver")?;
        let stdout = child.stdout.take().context("the driver has no stdout")?;
        let driver = Arc::new(Self {
            name: name.into(),
            handles: Mutex::default(),
            stdin: AsyncMutex::new(child.stdin.take()),
            child: AsyncMutex::new(child),
            waiting: Mutex::new(Some(HashMap::new())),
            next_id: AtomicU64::new(1),
        });
        trial.spawn(driver.clone().read(trial.clone(), stdout));
        Ok(driver)
    }

    async fn read(self: Arc<Self>, trial: Arc<Trial>, stdout: ChildStdout) -> Result<()> {
        let (mut stdout, mut line) = (BufReader::with_capacity(1 << 16, stdout), Vec::new());
        while stdout.read_until(b'\n', &mut line).await? > 0 && line.ends_with(b"\n") {
            let mut message =
                parse_line(&line).with_context(|| format!("the driver wrote {}", String::from_utf8_lossy(&line)))?;
            add_text(&mut message);
            if let Some(id) = message["id"].as_u64() {
                let waiter = self.waiting.lock().as_mut().and_then(|waiting| waiting.remove(&id));
                let _ = waiter.with_context(|| format!("the driver answered operation {id} twice"))?.send(message);
            } else if let Some(call) = message["call"].as_u64() {
                callbacks::receive(&trial, &self, call, message)?;
            } else if let Some(call) = message["cancelled"].as_u64() {
                callbacks::cancelled(&trial, &self, call);
            } else {
                bail!("the driver wrote {message}");
            }
            line.clear();
        }
        self.waiting.lock().take();
        Ok(())
    }

    pub async fn send(&self, message: &Value) -> Result<()> {
        let line = format!("{message}\n").replace(SURROGATE, r"\ud800");
        let mut stdin = self.stdin.lock().await;
        stdin
            .as_mut()
            .context("the driver was closed")?
            .write_all(line.as_bytes())
            .await
            .context("the driver has exited")
    }

    /// Sends an operation, to be run inside the callback `call` if one is given.
    pub async fn begin(&self, mut operation: Value, call: Option<u64>) -> Result<Pending> {
        let (id, (sender, answer)) = (self.next_id.fetch_add(1, Ordering::Relaxed), oneshot::channel());
        self.waiting.lock().as_mut().context("the driver has exited")?.insert(id, sender);
        operation["id"] = id.into();
        match call {
            Some(call) => self.send(&json!({"call": call, "do": operation})).await?,
            None => self.send(&operation).await?,
        }
        Ok(Pending { id, answer })
    }

    pub async fn kill(&self) -> Result<()> {
        Ok(self.child.lock().await.kill().await?)
    }

    /// Closes its stdin, at which it must close its agents and exit.
    pub async fn finish(&self) -> Result<()> {
        self.stdin.lock().await.take();
        let status = self.child.lock().await.wait().await?;
        ensure!(status.success(), "the driver ended with {status}");
        Ok(())
    }
}
