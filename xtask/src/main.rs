//! Project automation: `cargo xtask <task>`.

use std::process::ExitCode;

use clap::Parser;

mod bench;
mod catalogue;
mod checks;
mod cluster;
mod codegen;
mod confinement;
mod demo;
mod dist;
mod project;
mod servers;
mod shell;
mod test;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Have an agent fix a failing test in a copy of a small project.
    Demo(demo::Arguments),
    /// Install the test tools, and run lints, type checks, tests and conformance.
    Test(test::Arguments),
    /// Measure the runtime's own cost, through every interface and beside other agent SDKs.
    Bench(bench::Arguments),
    /// Generate the wire types, the SDKs and the reference from protocol/v1.json.
    Codegen {
        /// Change nothing, and fail if a generated file is stale.
        #[arg(long)]
        check: bool,
    },
    /// Fill dist/ with the wheel, the npm tarballs and the binaries for this machine.
    Dist(dist::Arguments),
    /// Start PostgreSQL, Temporal and two workers on this machine, or measure such a cluster.
    Cluster(cluster::Arguments),
    /// Refresh the model catalogue.
    Catalogue {
        /// A downloaded copy of LiteLLM's model_prices_and_context_window.json.
        table: std::path::PathBuf,
    },
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> anyhow::Result<()> {
    let project = project::Project::locate()?;
    match Task::parse() {
        Task::Demo(arguments) => demo::demo(&project, &arguments),
        Task::Test(arguments) => test::test(&project, &arguments),
        Task::Bench(arguments) => bench::bench(&project, &arguments),
        Task::Codegen { check } => codegen::run(&project.root, check),
        Task::Dist(arguments) => dist::dist(&project, &arguments),
        Task::Cluster(arguments) => cluster::start(&project, &arguments),
        Task::Catalogue { table } => catalogue::run(&project.root, &table),
    }
}
