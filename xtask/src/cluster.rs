//! `cargo xtask cluster`, and the cluster's step of `cargo xtask test servers`. The work is done by the Python in
//! runtime/cluster/tests, which drives the cluster through the SDK.

use std::env;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::project::Project;
use crate::shell::{cannot_start, run};
use crate::test::PYTHON_TOOLS;

const SCRIPTS: &str = "runtime/cluster/tests";

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Arguments {
    /// Measure the cost of a turn, a takeover and the throughput, with an optimised build.
    #[arg(long)]
    measure: bool,
    /// With --measure: use the debug build.
    #[arg(long, requires = "measure")]
    debug: bool,
    /// For the local cluster: see --help.
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    rest: Vec<String>,
}

pub fn start(project: &Project, arguments: &Arguments) -> Result<()> {
    let binary = if arguments.measure && !arguments.debug {
        run(&mut project.cargo(["build", "--release", "--package", "snaffle", "--package", "snaffle-cluster"]))?;
        env::current_exe()?.with_file_name("../release/snaffle-cluster").canonicalize()?
    } else {
        project.runtime()?;
        project.binary("snaffle-cluster")?
    };
    let mut python = with_servers(project, project.command("python3"), &binary)?;
    python.arg(Path::new(SCRIPTS).join(if arguments.measure { "measure.py" } else { "local.py" }));
    // In this process's place, so that Ctrl-C and SIGTERM reach it.
    let error = python.args(&arguments.rest).exec();
    Err(cannot_start(&python, &error))
}

pub fn test(project: &Project) -> Result<()> {
    project.typescript()?;
    let pytest = project.command(project.venv("python", PYTHON_TOOLS)?.join("pytest"));
    let mut pytest = with_servers(project, pytest, &project.binary("snaffle-cluster")?)?;
    pytest.env("SNAFFLE_CONFORMANCE_BIN", project.binary("snaffle-conformance")?);
    run(pytest.args([SCRIPTS, "--quiet", "--timeout=120"]))
}

/// Gives the command the servers' programs, the SDK and our binaries.
fn with_servers(project: &Project, mut command: Command, binary: &Path) -> Result<Command> {
    let programs =
        [project.conda("postgres", &["postgresql=18.6"])?, project.conda("temporal", &["temporalio-cli=1.7.0"])?];
    let inherited = env::var_os("PATH").unwrap_or_default();
    command.env("PATH", env::join_paths(programs.into_iter().chain(env::split_paths(&inherited)))?);
    command.env("PYTHONPATH", project.root.join("sdks/python"));
    command.env("SNAFFLE_CLUSTER_BIN", binary).env("SNAFFLE_BIN", binary.with_file_name("snaffle"));
    Ok(command)
}
