//! The same programs on the real Claude Code CLI, on our binary under the upstream SDKs, and on our two modules.

use anyhow::Result;

use crate::project::Project;
use crate::shell;

const CURRENT: &[&str] = &["claude-agent-sdk==0.2.205", "pyyaml==6.0.5", "trio==0.35.0"];
/// Without the SDK that they depend on, which `snaffle.claude` stands in for.
const LIBRARIES: &[&str] =
    &["--no-deps", "agent-framework-claude==1.0.0b261112", "openinference-instrumentation-claude-agent-sdk==0.1.22"];
const THEIR_OTHER_DEPENDENCIES: &[&str] = &[
    "agent-framework-core==1.26.0",
    "openinference-instrumentation==0.1.86",
    "opentelemetry-instrumentation==0.67b2",
    "opentelemetry-sdk==1.46.2",
];
const PINNED: &[&str] = &["claude-agent-sdk==0.1.20", "mcp==1.25.0"];
/// The optional packages hold a second copy of the CLI.
const NPM_PACKAGES: &[&str] = &["--omit=optional", "@anthropic-ai/claude-agent-sdk@0.3.358", "zod@4.6.7"];

pub fn run(project: &Project) -> Result<()> {
    let python = project.venv("claude-python", CURRENT)?.join("python");
    project.venv("claude-pinned", PINNED)?;
    let libraries = project.venv("claude-libraries", THEIR_OTHER_DEPENDENCIES)?.join("python");
    shell::run(project.command(libraries).args(["-m", "pip", "install", "--quiet"]).args(LIBRARIES))?;
    // The real CLI's sandbox is made of these.
    project.conda("claude-sandbox", &["bubblewrap", "socat"])?;
    project.npm("claude-js", NPM_PACKAGES)?;
    project.typescript()?;
    let runtime = project.runtime()?;
    for check in ["exports", "libraries", "run"].map(|name| format!("conformance/claude/{name}.py")) {
        shell::run(project.command(&python).arg(check).env("SNAFFLE_BIN", &runtime))?;
    }
    Ok(())
}
