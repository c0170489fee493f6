//! The `snaffle` binary.

mod account;
mod args;
mod chat;
mod client;
mod doctor;
mod exit;
mod flags;
mod mcp;
mod progress;
mod run;
mod sessions;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use snaffle_core::{Error, ErrorCode, Result, SCHEMA};
use snaffle_server::{Runtime, options};

use crate::args::{Cli, Command};

/// One worker carries over 100,000 deltas a second.
const MAX_WORKERS: usize = 4;

fn main() -> ExitCode {
    snaffle_process::init();
    snaffle_server::log_to_stderr();
    let arguments: Vec<_> = std::env::args_os().collect();
    if snaffle_claude::is_meant(&arguments[1..]) {
        return snaffle_claude::run(&arguments[1..]);
    }
    // Every SDK's start passes here, so it does not pay for building the parser.
    let command = if arguments[1..] == ["serve"] { Command::Serve } else { Cli::parse_from(arguments).command };
    block_on(execute(command)).unwrap_or_else(|error| exit::fail(&error))
}

fn block_on(work: impl Future<Output = Result<ExitCode>>) -> Result<ExitCode> {
    // The client needs cores too, and every idle worker is one more to wake. Blocking work has threads of its own.
    let workers = std::thread::available_parallelism().map_or(1, |cores| (cores.get() / 2).clamp(1, MAX_WORKERS));
    let tokio = tokio::runtime::Builder::new_multi_thread().worker_threads(workers).enable_all().build();
    let tokio = tokio.map_err(|error| Error::new(ErrorCode::InternalError, format!("cannot start: {error}")))?;
    let outcome = tokio.block_on(work);
    // Blocking work that nobody waits for, such as a read of the terminal, must not hold up the exit.
    tokio.shutdown_background();
    outcome
}

async fn execute(command: Command) -> Result<ExitCode> {
    let runtime = Runtime::default();
    let done = |()| ExitCode::SUCCESS;
    let outcome = match command {
        // On a worker thread, a request is handled where it was read.
        Command::Serve => {
            return Ok(tokio::spawn(snaffle_server::serve(runtime)).await.map_or(ExitCode::FAILURE, done));
        }
        Command::Run(args) => run::run(&runtime, args).await,
        Command::Chat(args) => chat::chat(&runtime, args).await.map(done),
        Command::Sessions(args) => sessions::execute(&runtime, args).await,
        Command::Login(args) => account::login(&runtime, args).await.map(done),
        Command::Logout(args) => account::logout(&runtime, args).await.map(done),
        Command::Models(args) => account::models(&runtime, args).await.map(done),
        Command::Mcp(args) => mcp::execute(&runtime, args).await.map(done),
        Command::Doctor(flags) => doctor::doctor(&runtime, flags.options).await,
        Command::Trust { folder, revoke } => doctor::trust(&folder, !revoke).map(done),
        Command::Schema { config } => {
            terminal::print(&if config { format!("{:#}", options::config_schema()) } else { SCHEMA.trim_end().into() })
                .map(done)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "snaffle", &mut script);
            terminal::print(&String::from_utf8_lossy(&script)).map(done)
        }
        Command::Manual => terminal::print(&args::manual()).map(done),
    };
    runtime.shutdown().await;
    outcome
}
