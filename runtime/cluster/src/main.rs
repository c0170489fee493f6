//! The `snaffle-cluster` binary.

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, Subcommand};
use snaffle_cluster::{Database, Seal, Worker};
use snaffle_core::{Error, Result};
use tracing::Level;
use tracing_subscriber::{filter::Targets, prelude::*};

/// Run snaffle sessions on Temporal workers and PostgreSQL.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run sessions until SIGTERM, then hand them to other workers.
    Worker(Box<Worker>),
    /// Speak the protocol on stdio. This is what the SDKs start when given `cluster`.
    Serve,
    /// Write a session's files into an empty folder.
    Checkout {
        /// PostgreSQL's URL.
        #[arg(long, value_name = "URL", env = "SNAFFLE_POSTGRES", hide_env_values = true)]
        postgres: String,
        /// The session's id.
        session: String,
        /// Where to write.
        folder: PathBuf,
    },
}

fn main() -> ExitCode {
    snaffle_process::init();
    let command = Cli::parse().command;
    let key = std::env::var(Seal::VARIABLE).ok();
    for name in [Seal::VARIABLE, "SNAFFLE_POSTGRES"] {
        // SAFETY: no other thread has been started. The commands that sessions run must not inherit these.
        unsafe { std::env::remove_var(name) };
    }
    let usual = if matches!(command, Command::Worker(_)) { Level::INFO } else { Level::WARN };
    let level = std::env::var("SNAFFLE_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(usual);
    let filter = Targets::new().with_target("snaffle", level).with_default(Level::ERROR);
    let stderr = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_ansi(false);
    tracing_subscriber::registry().with(stderr).with(filter).init();

    match run(command, key.as_deref()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("snaffle-cluster: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command, key: Option<&str>) -> Result<()> {
    let seal = Seal::new(key)?;
    let tokio = tokio::runtime::Runtime::new().map_err(|error| Error::config(format!("cannot start: {error}")))?;
    let outcome = tokio.block_on(async {
        match command {
            Command::Worker(worker) => worker.run(seal).await?,
            Command::Serve => snaffle_cluster::serve(seal).await,
            Command::Checkout { postgres, session, folder } => {
                let database = Database::connect(&postgres, 8).await?;
                for path in snaffle_cluster::checkout(&database, &session, &folder).await? {
                    eprintln!("{path:?} was too large to be kept");
                }
            }
        }
        Ok(())
    });
    // Blocking work that nobody waits for, such as a read of a terminal, must not hold up the exit.
    tokio.shutdown_background();
    outcome
}
