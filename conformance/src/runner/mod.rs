//! Turns the command line into a matrix of cases by drivers, and runs it.

mod callbacks;
mod case;
mod cluster;
mod driver;
mod files;
mod journal;
mod launchers;
mod operations;
mod processes;
mod report;
mod schema;
mod steps;
mod store;
pub mod tap;
mod trial;
mod variables;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};
use tokio::sync::Semaphore;

use report::{Outcome, Report};

/// Plays conformance cases through SDK drivers against the snaffle runtime.
#[derive(clap::Parser)]
pub struct Arguments {
    /// Run only the cases whose `file: name` holds one of these.
    filters: Vec<String>,
    /// Run only this driver: wire, python-sync, python-async, typescript or go. May be repeated.
    #[arg(long = "driver", value_name = "NAME")]
    drivers: Vec<String>,
    /// Run your own driver, as 'NAME=/path/to/program args'. May be repeated.
    #[arg(long = "command", value_name = "NAME=COMMAND")]
    commands: Vec<String>,
    /// Options for every agent, as a JSON object.
    #[arg(long, value_name = "JSON", default_value = "{}", value_parser = |text: &str| serde_json::from_str::<Map<String, Value>>(text))]
    options: Map<String, Value>,
    /// Play through a cluster, given as {"temporal": .., "postgres": ..}. The runtime must be `snaffle-cluster`.
    #[arg(long, value_name = "JSON", requires = "runtime", value_parser = |text: &str| serde_json::from_str::<cluster::Cluster>(text))]
    cluster: Option<cluster::Cluster>,
    /// The runtime. Default: the `snaffle` that was built beside this program.
    #[arg(long, value_name = "FILE")]
    runtime: Option<PathBuf>,
    /// The folder of cases. Default: conformance/cases.
    #[arg(long, value_name = "FOLDER")]
    cases: Option<PathBuf>,
    /// How many trials to run at once. Default: three for each core.
    #[arg(long, short)]
    jobs: Option<std::num::NonZeroUsize>,
    /// Show the whole wire of each failure.
    #[arg(long, short)]
    verbose: bool,
    /// Keep the folder of each failure.
    #[arg(long)]
    keep: bool,
}

/// What all trials share.
pub struct Suite {
    arguments: Arguments,
    repo: PathBuf,
    runtime: PathBuf,
    /// The `PATH` of every trial.
    path: std::ffi::OsString,
    schema: schema::Schema,
}

/// Runs the matrix, prints its report, and says whether all was well.
pub async fn run(arguments: Arguments) -> Result<bool> {
    let repo = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").canonicalize()?;
    let runtime = arguments.runtime.clone().unwrap_or(std::env::current_exe()?.with_file_name("snaffle"));
    let runtime =
        runtime.canonicalize().with_context(|| format!("no runtime at {}: run `cargo build`", runtime.display()))?;

    let mut cases = case::load(&arguments.cases.clone().unwrap_or(repo.join("conformance/cases")))?;
    let whole = arguments.filters.is_empty() && arguments.cases.is_none() && arguments.cluster.is_none();
    let excluded = arguments.cluster.as_ref().map(|_| cluster::excluded(&repo, cases.iter().map(|case| &**case)));
    let excluded = excluded.transpose()?.unwrap_or_default();
    cases.retain(|case| arguments.filters.is_empty() || arguments.filters.iter().any(|part| case.name.contains(part)));
    ensure!(!cases.is_empty(), "no case matches {:?}", arguments.filters);

    let python = launchers::python()?;
    let launchers = launchers::prepare(&arguments, &repo, &python)?;
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let path =
        std::env::join_paths(python.parent().map(Path::to_owned).into_iter().chain(std::env::split_paths(&inherited)))?;
    let jobs = arguments.jobs.map_or(3 * std::thread::available_parallelism()?.get(), usize::from);
    let suite = Arc::new(Suite { arguments, repo, runtime, path, schema: schema::Schema::load()? });

    let slots = Arc::new(Semaphore::new(jobs));
    let start = |case: &Arc<case::Case>, launcher: &Arc<launchers::Launcher>| {
        let (suite, slots, case, launcher) = (suite.clone(), slots.clone(), case.clone(), launcher.clone());
        let applies = case.runs_on(&launcher.name) && !excluded.contains(&case.name);
        tokio::spawn(async move {
            if !applies {
                return Outcome::Skipped;
            }
            let _slot = slots.acquire().await;
            let known = case.known_failure.get(&launcher.name).or(case.known_failure.get("all")).cloned();
            Outcome::of(trial::run(suite, case, launcher).await, known)
        })
    };
    let rows: Vec<Vec<_>> =
        cases.iter().map(|case| launchers.iter().map(|launcher| start(case, launcher)).collect()).collect();

    let mut report = Report::new(launchers.iter().map(|launcher| launcher.name.clone()).collect());
    for (case, row) in cases.iter().zip(rows) {
        report.row(&case.name, futures_util::future::try_join_all(row).await?);
    }
    Ok(report.finish(if whole { suite.schema.unseen() } else { Vec::new() }))
}
