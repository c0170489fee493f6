//! Playing cases through a cluster. Each trial has a database, a task queue and a worker of its own, so that the
//! case's environment is the worker's.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::process::{Child, Command};

use super::case::Case;
use super::trial::Trial;

/// The variable that lets cases pass secrets, and a value for it.
pub const KEY: (&str, &str) = ("SNAFFLE_CLUSTER_KEY", "conformance-conformance-conformance");

/// Servers that are running. The PostgreSQL URL ends with the name of a database.
#[derive(Clone, Deserialize)]
pub struct Cluster {
    temporal: String,
    postgres: String,
}

/// Cases that cannot apply to a cluster, for one reason.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Exclusion {
    why: String,
    /// Each is a case's `file: name`, in which one `*` can stand for any text.
    cases: Vec<String>,
}

/// The names of the cases that conformance/cluster.yaml leaves out.
pub fn excluded<'a>(repo: &Path, cases: impl Iterator<Item = &'a Case> + Clone) -> Result<Vec<String>> {
    let text = std::fs::read_to_string(repo.join("conformance/cluster.yaml"))?;
    let mut names = Vec::new();
    for Exclusion { why, cases: patterns } in serde_yaml_ng::from_str::<Vec<_>>(&text).context("in cluster.yaml")? {
        for pattern in patterns {
            let fits = |name: &&String| match pattern.split_once('*') {
                Some((start, end)) => name.starts_with(start) && name.ends_with(end),
                None => **name == pattern,
            };
            let before = names.len();
            names.extend(cases.clone().map(|case| &case.name).filter(fits).cloned());
            ensure!(names.len() > before, "cluster.yaml names `{pattern}` ({why}), but there is no such case");
        }
    }
    Ok(names)
}

impl Cluster {
    /// The `cluster` option of a trial.
    pub fn option(&self, trial: &Trial) -> Value {
        json!({"temporal": self.temporal, "postgres": self.database(trial), "task_queue": trial.unique()})
    }

    fn database(&self, trial: &Trial) -> String {
        format!("{}/{}", self.postgres.rsplit_once('/').unwrap_or_default().0, trial.unique())
    }

    /// Starts the trial's worker, which is killed when dropped.
    pub async fn start_worker(&self, trial: &Trial) -> Result<Child> {
        self.administer(Command::new("createdb").arg(trial.unique())).await?;
        let mut worker = trial.command(&trial.suite.runtime)?;
        worker.args(["worker", "--allow=all", "--linger=600", "--connections=4", "--workspaces=../workers"]);
        worker.args(["--temporal", &self.temporal, "--postgres", &self.database(trial)]);
        worker.args(["--task-queue", &trial.unique()]).env("SNAFFLE_LOG", "warn");
        let log = std::fs::File::options().create(true).append(true).open(trial.root.join("stderr"))?;
        Ok(worker.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log).spawn()?)
    }

    /// Drops the trial's database: hundreds of them would take gigabytes.
    pub async fn clean_up(&self, trial: &Trial) -> Result<()> {
        self.administer(Command::new("dropdb").args(["--force", "--if-exists", &trial.unique()])).await
    }

    async fn administer(&self, command: &mut Command) -> Result<()> {
        let status = command.args(["--maintenance-db", &self.postgres]).status().await;
        ensure!(status.context("PostgreSQL's programs must be on PATH")?.success(), "{command:?} failed");
        Ok(())
    }

    /// A root whose workspace holds the stored files of the latest session, if that has any.
    pub async fn checkout(&self, trial: &Trial) -> Result<Option<tempfile::TempDir>> {
        let Some(session) = latest_session(trial) else { return Ok(None) };
        let (root, mut checkout) = (tempfile::tempdir_in(&trial.root)?, trial.command(&trial.suite.runtime)?);
        checkout.args(["checkout", "--postgres", &self.database(trial), &session]).arg(root.path().join("workspace"));
        let output = checkout.output().await?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success() || complaint.contains("has no files"), "{complaint}");
        Ok(output.status.success().then_some(root))
    }
}

/// The root whose workspace the latest session works in: the worker's copy, once there is one.
pub fn working_root(trial: &Trial) -> PathBuf {
    let copy = trial.suite.arguments.cluster.as_ref().and_then(|_| latest_session(trial));
    let copy = copy.map(|session| trial.root.join("workers").join(session)).filter(|copy| copy.exists());
    copy.unwrap_or_else(|| trial.root.clone())
}

/// The root session that the runtime last reported on, or else the one that the worker holds.
fn latest_session(trial: &Trial) -> Option<String> {
    let held = || trial.root.join("workers").read_dir().ok()?.flatten().next()?.file_name().into_string().ok();
    let reported = trial.journal.entries("wire", 0).iter().rev().find_map(|message| {
        let event = Some(&message["params"]["events"][0]).filter(|event| event["ancestry"][0].is_null());
        let places = [&message["result"], &message["error"]["data"]].into_iter().chain(event);
        places.filter_map(|place| place["session_id"].as_str()).next().map(str::to_owned)
    });
    reported.or_else(held)
}
