//! Real toolchains and package managers at work in each tier of the sandbox.

use std::env;

use anyhow::Result;

use crate::project::Project;
use crate::shell;

pub fn run(project: &Project) -> Result<()> {
    let pytest = project.venv("sandbox", &["pytest>=8,<10"])?;
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([pytest].into_iter().chain(env::split_paths(&path)))?;
    shell::run(project.integration_test("process").args(["--ignored", "projects::"]).env("PATH", path))
}
