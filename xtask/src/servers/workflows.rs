//! Lints the GitHub workflows, with the shell scripts in them.

use anyhow::Result;

use crate::project::Project;
use crate::shell;

pub fn run(project: &Project) -> Result<()> {
    let tools = project.conda("actionlint", &["actionlint=1.7.12", "shellcheck"])?;
    let mut actionlint = project.command(tools.join("actionlint"));
    shell::run(actionlint.arg("-shellcheck").arg(tools.join("shellcheck")).args(project.files(&[".github/workflows"])?))
}
