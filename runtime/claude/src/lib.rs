//! The front door for programs written against claude-agent-sdk.
//!
//! Those SDKs start a binary with `--output-format stream-json` and speak lines of JSON to it. This crate translates
//! that conversation onto the runtime's own loop, policy, tools and MCP client. It is the loop's
//! [`Assembler`](snaffle_agent::Assembler) and [`Guards`](snaffle_agent::Guards), and decides nothing that they decide.
//!
//! | Module | Its job |
//! |---|---|
//! | `config` | flags, the `initialize` request, settings files, and what `.claude` folders define |
//! | `host` | stdin and stdout: control requests, hooks, approvals, MCP servers |
//! | `model` | aliases, cost, and any model's reply as Anthropic's stream |
//! | `session` | prompts in, messages and results out |
//! | `tools` | the built-in tools under Claude's names and result shapes |
//! | `transcript` | the files that the SDKs read and write, which are the only stored form of a session |
//!
//! Everything runs on one thread, so messages leave in the order in which things happened.

mod config;
mod door;
mod host;
mod json;
mod model;
mod serve;
mod session;
mod tools;
mod transcript;

use std::{ffi::OsString, process::ExitCode};

/// The release of Claude Code whose behaviour this follows. The SDKs refuse or warn about older ones.
const EMULATED_VERSION: &str = "2.1.358";

/// Whether these arguments, without the program's name, are what a Claude SDK passes.
pub fn is_meant(args: &[OsString]) -> bool {
    let starts = |arg: &OsString, start: &str| arg.to_str().is_some_and(|arg| arg.starts_with(start));
    match args {
        [only] if only == "-v" || only == "--args-from-env" => true,
        [first, ..] => starts(first, "-") && args.iter().any(|arg| starts(arg, "--output-format")),
        [] => false,
    }
}

/// Serves one Claude SDK on stdio. Call `snaffle_process::init` first.
pub fn run(args: &[OsString]) -> ExitCode {
    let mut args: Vec<_> = args.iter().map(|arg| arg.to_string_lossy().into_owned()).collect();
    if args == ["-v"] {
        println!("{EMULATED_VERSION} (snaffle {})", env!("CARGO_PKG_VERSION"));
        return ExitCode::SUCCESS;
    }
    if args == ["--args-from-env"] {
        let listed = std::env::var("CLAUDE_CODE_ARGS_FROM_ENV").ok().and_then(|json| serde_json::from_str(&json).ok());
        args = listed.unwrap_or(args);
    }
    match tokio::runtime::Builder::new_current_thread().enable_all().build() {
        Ok(runtime) => {
            let code = runtime.block_on(serve::serve(args));
            runtime.shutdown_background();
            code.into()
        }
        Err(error) => {
            eprintln!("snaffle cannot start: {error}");
            ExitCode::FAILURE
        }
    }
}
