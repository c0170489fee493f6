//! The parts of `cargo xtask test` that use the product as its users do. The tests themselves are in xtask/checks.

use std::process::Command;

use anyhow::Result;

use crate::project::Project;
use crate::shell::run;
use crate::test::PYTHON_TOOLS;

/// What the examples import.
const LIBRARIES: &[&str] = &["mcp==2.4.1", "starlette==1.11.2", "uvicorn==0.58.0"];

/// Runs the examples, and checks the code in the manual.
pub fn examples(project: &Project) -> Result<()> {
    let mut pytest = pytest(project)?;
    pytest.env("SNAFFLE_BIN", project.runtime()?).env("SNAFFLE_EXAMPLE", project.binary("snaffle-example")?);
    run(pytest.args(["test_examples.py", "test_apps.py", "test_docs.py"]))
}

/// Installs each package outside the checkout, and runs a job with it.
pub fn packages(project: &Project) -> Result<()> {
    run(pytest(project)?.env("SNAFFLE_XTASK", std::env::current_exe()?).args(["--verbose", "test_packages.py"]))
}

fn pytest(project: &Project) -> Result<Command> {
    project.typescript()?;
    project.npm_ci("examples/typescript")?;
    let mut command = project.command(project.venv("examples", &[PYTHON_TOOLS, LIBRARIES].concat())?.join("pytest"));
    command.args(["--quiet", "--timeout=300"]).current_dir(project.root.join("xtask/checks"));
    Ok(command)
}
