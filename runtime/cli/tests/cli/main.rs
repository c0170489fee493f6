//! The command line, through the real binary and the scripted model.
#![allow(clippy::unwrap_used)]

mod claude;
mod config;
mod crash;
mod run;
mod sessions;

use std::{fs, path::PathBuf, time::Duration};

use assert_cmd::{Command, assert::Assert};
use serde_json::Value;

/// A user with an empty home and workspace.
struct User {
    root: tempfile::TempDir,
}

impl User {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        ["home", "work"].iter().for_each(|name| fs::create_dir(root.path().join(name)).unwrap());
        Self { root }
    }

    /// A path from the workspace; `../home` is the home.
    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn process(&self, args: &[&str]) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_snaffle"));
        command.args(args).current_dir(self.path("")).env_clear().env("HOME", self.root.path().join("home"));
        command
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("AWS_EC2_METADATA_DISABLED", "true")
            .env("NO_GCE_CHECK", "true");
        command
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::from_std(self.process(args));
        command.timeout(Duration::from_secs(60));
        command
    }

    fn snaffle(&self, args: &[&str]) -> Assert {
        self.command(args).assert()
    }

    fn scripted(&self, script: Value, args: &[&str]) -> Assert {
        self.command(args).args(["--script", &script.to_string()]).assert()
    }
}

fn stdout(assert: &Assert) -> String {
    String::from_utf8(assert.get_output().stdout.clone()).unwrap()
}

fn json_of(assert: &Assert) -> Value {
    serde_json::from_str(&stdout(assert)).unwrap()
}

fn call(name: &str, input: Value) -> Value {
    serde_json::json!({"tool_calls": [{"name": name, "input": input}]})
}
