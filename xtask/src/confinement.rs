//! Plays the sandbox's conformance cases as root and as an ordinary user, with and without user namespaces.
//!
//! Each is a user namespace of our own, so it needs no rights and changes nothing on the machine.

use std::ffi::OsStr;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::project::Project;
use crate::shell::{output, run};

/// Who runs the cases, the script that becomes them, and the tier that they should get.
const USERS: &[(&str, &str, &str)] = &[
    ("root", r#"exec "$@""#, "full"),
    ("an ordinary user", r#"exec unshare --map-user=1000 --map-group=1000 "$@""#, "full"),
    (
        "root with no capabilities or user namespaces, as in Docker",
        r#"echo 0 > /proc/sys/user/max_user_namespaces && exec setpriv --bounding-set=-all --inh-caps=-all "$@""#,
        "reduced",
    ),
    (
        "an ordinary user with no user namespaces",
        r#"echo 1 > /proc/sys/user/max_user_namespaces && exec unshare --map-user=1000 --map-group=1000 "$@""#,
        "reduced",
    ),
];

pub fn check(project: &Project) -> Result<()> {
    let (runtime, runner) = (project.runtime()?, project.binary("snaffle-conformance")?);
    for (who, script, tier) in USERS {
        println!("As {who}:");
        let doctor =
            output(command(project, script, &runtime).args(["doctor", "--script", r#"["No model is needed."]"#]))?;
        ensure!(doctor.contains(&format!("Sandbox: {tier}.")), "{who} should get the {tier} tier:\n{doctor}");
        run(command(project, script, &runner).args(["sandbox: ", "guards: ", "--driver", "wire"]))?;
    }
    Ok(())
}

fn command(project: &Project, script: &str, program: impl AsRef<OsStr>) -> Command {
    let mut command = project.command("unshare");
    command.args(["--map-root-user", "sh", "-c", script, "sh"]).arg(program);
    command
}
