//! Checks the requests of the providers' property test against the model vendors' own definitions.

use anyhow::Result;

use crate::project::Project;
use crate::shell;

const SDKS: &[&str] = &["anthropic==2.25.0", "openai==3.77.0", "google-genai==3.12.0", "botocore==1.45.11"];

pub fn run(project: &Project) -> Result<()> {
    let programs = project.venv("vendor-sdks", SDKS)?;
    let requests = tempfile::NamedTempFile::new()?;
    let mut test = project.integration_test("providers");
    shell::run(test.arg("no_history_is_rejected").env("SNAFFLE_TEST_REQUESTS", requests.path()))?;
    let mut check = project.command(programs.join("python"));
    shell::run(check.arg("runtime/providers/tests/vendor_types.py").arg(requests.path()))
}
