//! The conformance runner: plays every case through every driver against the real runtime, and judges.

mod runner;

use std::process::ExitCode;

use clap::Parser;

fn main() -> anyhow::Result<ExitCode> {
    runner::tap::stand_in_if_asked()?;
    let passed = tokio::runtime::Runtime::new()?.block_on(runner::run(runner::Arguments::parse()))?;
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
