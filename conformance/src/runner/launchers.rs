//! The drivers that can be run, and the command that starts each.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::Arguments;

pub const BUILT_IN: [&str; 5] = ["wire", "python-sync", "python-async", "typescript", "go"];

/// How to start one driver.
pub struct Launcher {
    pub name: String,
    pub program: OsString,
    pub args: Vec<OsString>,
}

/// The drivers that the command line asks for, built where they need it.
pub fn prepare(arguments: &Arguments, repo: &Path, python: &Path) -> Result<Vec<Arc<Launcher>>> {
    let all = arguments.drivers.is_empty() && arguments.commands.is_empty();
    let names = if all { BUILT_IN.map(String::from).to_vec() } else { arguments.drivers.clone() };
    let folder = repo.join("conformance/drivers");
    let mut launchers = Vec::new();
    for name in names {
        let (program, args): (PathBuf, Vec<OsString>) = match name.as_str() {
            "wire" => (python.into(), vec!["-S".into(), folder.join("wire/driver.py").into()]),
            "python-sync" => (python.into(), vec!["-S".into(), folder.join("python/driver.py").into(), "sync".into()]),
            "python-async" => {
                (python.into(), vec!["-S".into(), folder.join("python/driver.py").into(), "async".into()])
            }
            "typescript" => {
                let node = output(Command::new("node").args(["-p", "process.execPath"]))?;
                (node.into(), vec![folder.join("typescript/driver.mjs").into()])
            }
            "go" => {
                let built = std::env::current_exe()?.with_file_name("conformance-driver-go");
                output(
                    Command::new("go")
                        .args(["build", "-buildvcs=false", "-o"])
                        .arg(&built)
                        .current_dir(folder.join("go")),
                )?;
                (built, Vec::new())
            }
            _ => bail!("there is no driver `{name}`: choose from {BUILT_IN:?}, or give your own with --command"),
        };
        launchers.push(Arc::new(Launcher { name, program: program.into(), args }));
    }
    for given in &arguments.commands {
        let (name, command) = given.split_once('=').context("write --command as 'NAME=/path/to/program args'")?;
        let args = vec!["-c".into(), format!("exec {command}").into()];
        launchers.push(Arc::new(Launcher { name: name.into(), program: "sh".into(), args }));
    }
    Ok(launchers)
}

/// The interpreter itself: a version manager's shim is slow, and lost without the real `HOME`.
pub fn python() -> Result<PathBuf> {
    output(Command::new("python3").args(["-c", "import sys; print(sys.executable)"])).map(Into::into)
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?.trim().into())
}
