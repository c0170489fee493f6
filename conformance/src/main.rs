//! The conformance runner: plays every case through every driver against the real runtime, and judges.

mod runner;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let passed = run().inspect_err(|error| eprintln!("error: {error:#}")).unwrap_or(false);
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run() -> anyhow::Result<bool> {
    runner::tap::stand_in_if_asked()?;
    tokio::runtime::Runtime::new()?.block_on(runner::run(runner::Arguments::parse()))
}
