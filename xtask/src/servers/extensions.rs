//! Extension programs, a real NATS server, and OpenTelemetry's own definitions.

use anyhow::Result;

use super::{Server, free_port};
use crate::project::Project;
use crate::shell;

const PACKAGES: &[&str] = &[
    "mypy==2.5.0",
    "nats-py==2.17.0",
    "opentelemetry-proto==1.46.2",
    "opentelemetry-semantic-conventions==0.67b2",
    "pytest==9.2.0",
    "pytest-timeout==2.4.0",
];

pub fn run(project: &Project) -> Result<()> {
    let python = project.venv("extensions", PACKAGES)?;
    shell::run(project.command(python.join("mypy")).arg("extensions/nats_events.py"))?;
    project.typescript()?;
    let port = free_port()?;
    let _server =
        Server::start(project.command("nats-server").args(["-a", "127.0.0.1", "-p", &port.to_string()]), port)?;
    let mut tests = project.command(python.join("pytest"));
    tests.args(["--quiet", "extensions/tests"]).env("NATS_URL", format!("nats://127.0.0.1:{port}"));
    shell::run(tests.env("SNAFFLE_BIN", project.runtime()?))
}
