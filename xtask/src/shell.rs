//! Runs other programs, with errors that say what failed and how to install what is missing.

use std::io::ErrorKind;
use std::process::{Command, Stdio};

use anyhow::{Result, anyhow, ensure};

/// Runs the command, and fails unless it succeeds.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().map_err(|error| cannot_start(command, &error))?;
    ensure!(status.success(), "`{}` ended with {status}", describe(command));
    Ok(())
}

/// Like [`run`], and gives what it printed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output().map_err(|error| cannot_start(command, &error))?;
    let text = String::from_utf8_lossy(&output.stdout).trim_end().to_owned();
    ensure!(output.status.success(), "`{}` ended with {}\n{text}", describe(command), output.status);
    Ok(text)
}

pub fn cannot_start(command: &Command, error: &std::io::Error) -> anyhow::Error {
    let program = command.get_program().to_string_lossy();
    let install = match &*program {
        _ if error.kind() != ErrorKind::NotFound => None,
        "python3" => Some("sudo apt-get install python3 python3-venv` or `brew install python"),
        "node" | "npm" => Some("sudo apt-get install nodejs npm` or `brew install node"),
        "nats-server" => Some("sudo apt-get install nats-server` or `brew install nats-server"),
        "go" | "gofmt" => Some("sudo apt-get install golang-go` or `brew install go"),
        "git" => Some("sudo apt-get install git` or `brew install git"),
        "micromamba" => Some("bash <(curl -L micro.mamba.pm/install.sh)` or `brew install micromamba"),
        _ => None,
    };
    match install {
        Some(install) => anyhow!("{program} is not installed. Install it with `{install}`."),
        None => anyhow!("cannot start {program}: {error}"),
    }
}

fn describe(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}
