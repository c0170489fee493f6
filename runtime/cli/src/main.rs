//! The `snaffle` binary.

use clap::{Parser, Subcommand};
use snaffle_server::Runtime;

/// Run a tool-using agent on any model.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Speak the protocol on stdio. This is what the SDKs start.
    Serve,
}

fn main() -> std::io::Result<()> {
    snaffle_process::init();
    let Command::Serve = Cli::parse().command;
    let tokio = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
    tokio.block_on(async { tokio::spawn(snaffle_server::serve(Runtime::default())).await })?;
    // Blocking work that nobody waits for, such as a read of a terminal, must not hold up the exit.
    tokio.shutdown_background();
    Ok(())
}
