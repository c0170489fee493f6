//! The MCP client against the protocol's reference servers, its Python package and its conformance suite.

use std::env;

use anyhow::Result;

use crate::project::Project;
use crate::shell;

const NPM_PACKAGES: &[&str] = &[
    "@modelcontextprotocol/conformance@0.1.16",
    "@modelcontextprotocol/server-everything@2026.8.31",
    "@modelcontextprotocol/server-filesystem@2026.8.31",
];

pub fn run(project: &Project) -> Result<()> {
    let programs = [
        project.venv("mcp-python", &["mcp==2.4.1"])?,
        project.npm("mcp-js", NPM_PACKAGES)?,
        // The conformance suite needs a newer Node than the SDK does.
        project.conda("mcp-node", &["nodejs=24.16"])?,
    ];
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(programs.into_iter().chain(env::split_paths(&inherited)))?;
    // One of the examples is the client that the suite starts.
    shell::run(&mut project.cargo(["build", "--quiet", "--workspace", "--examples"]))?;
    shell::run(project.integration_test("mcp").arg("--ignored").env("PATH", path))
}
