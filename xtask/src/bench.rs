//! `cargo xtask bench`: installs what is to be measured under .tools/, and runs the harness in bench/ on it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::project::Project;
use crate::shell::{output, run};

/// conda-forge's Python is an optimised build, as users' are. One compiled by pyenv is up to twice as slow.
const TOOLS: &[&str] = &["python=3.12", "ripgrep", "uv"];
const PYTHON_PEERS: &[(&str, &[&str])] = &[
    ("claude", &["claude-agent-sdk==0.2.205"]),
    ("codex", &["openai-codex==0.163.0", "openai-codex-cli-bin==0.163.0"]),
    ("deepseek", &["deepseek-harness-sdk==0.2.1rc2", "deepseek-harness-runtime-bin==0.2.1rc2"]),
    ("tau", &["ffwf-tau-agent-core==0.15.0", "ffwf-tau-coding-agent==0.15.0"]),
];
const NPM_PEERS: &[(&str, &str)] =
    &[("claude-ts", "@anthropic-ai/claude-agent-sdk@0.3.358"), ("pi", "@mariozechner/pi-coding-agent@0.73.1")];

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// The sections to run: race, load, wires, features, history, references. Default: all.
    sections: Vec<String>,
    /// Also race five other agent SDKs (a download of 1.5 GB), and write the results to docs/performance.md.
    #[arg(long)]
    peers: bool,
    /// Only check that every workload works: a debug build, tiny sizes and no figures.
    #[arg(long, conflicts_with = "peers")]
    smoke: bool,
    /// Measure this build of the runtime, and make none.
    #[arg(long)]
    binary: Option<PathBuf>,
}

pub fn smoke(project: &Project) -> Result<()> {
    bench(project, &Arguments { smoke: true, ..Arguments::default() })
}

pub fn bench(project: &Project, arguments: &Arguments) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the benchmarks read /proc, so they need Linux");
    let binary = match &arguments.binary {
        Some(binary) => binary.clone(),
        None if arguments.smoke => project.runtime()?,
        None => release(project)?,
    };
    let (lab, tools) = (project.root.join(".tools/bench"), project.conda("bench-tools", TOOLS)?);
    fs::create_dir_all(&lab)?;
    install_snaffle(project, &tools, &lab.join("snaffle"), &binary)?;
    project.typescript()?;
    let go_driver = project.root.join("bench/drivers/go");
    run(project.command("go").args(["build", "-o"]).arg(lab.join("go-driver")).current_dir(go_driver))?;

    let mut harness = project.command("env");
    if arguments.peers {
        install_peers(project, &tools)?;
        // The peers are other vendors' programs, so they get loopback as their only network.
        harness.args(["unshare", "--net"]).args((!rustix::process::geteuid().is_root()).then_some("--map-root-user"));
        harness.args(["sh", "-c", r#"ip link set lo up && exec "$@""#, "sh"]);
    }
    let path = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([tools.clone()].into_iter().chain(std::env::split_paths(&path)))?;
    harness.env("PATH", path).arg(tools.join("python")).args(["-m", "bench"]).arg(lab).args(&arguments.sections);
    run(harness.args(arguments.peers.then_some("--peers")).args(arguments.smoke.then_some("--smoke")))
}

fn release(project: &Project) -> Result<PathBuf> {
    run(&mut project.cargo(["build", "--release", "--package", "snaffle"]))?;
    let profile = std::env::current_exe()?.with_file_name("");
    Ok(profile.with_file_name("release").join("snaffle"))
}

fn venv(project: &Project, tools: &Path, folder: &Path) -> Result<()> {
    let python = tools.join("python");
    run(project.command(tools.join("uv")).args(["venv", "--quiet", "--clear", "--python"]).arg(python).arg(folder))
}

/// Lays out the SDK and the binary as installing the wheel does.
fn install_snaffle(project: &Project, tools: &Path, folder: &Path, binary: &Path) -> Result<()> {
    venv(project, tools, folder)?;
    fs::copy(binary, folder.join("bin/snaffle"))?;
    let python = || project.command(folder.join("bin/python"));
    let packages = PathBuf::from(output(python().args(["-c", "import site; print(site.getsitepackages()[0])"]))?);
    for file in project.files(&["sdks/python/snaffle"])? {
        let copy = packages.join(file.strip_prefix(project.root.join("sdks/python"))?);
        fs::create_dir_all(copy.with_file_name(""))?;
        fs::copy(file, copy)?;
    }
    run(python().args(["-m", "compileall", "-q"]).arg(packages))
}

fn install_peers(project: &Project, tools: &Path) -> Result<()> {
    for (name, packages) in PYTHON_PEERS {
        project.tool(&format!("bench/{name}"), &packages.join(" "), |folder| {
            venv(project, tools, folder)?;
            // As pip would: bytecode is compiled now, and files are copied, so that no memory is shared with a cache.
            let install = ["pip", "install", "--quiet", "--compile-bytecode", "--link-mode=copy", "--python"];
            run(project.command(tools.join("uv")).args(install).arg(folder).args(*packages))
        })?;
    }
    let install = ["install", "--silent", "--no-audit", "--no-fund", "--ignore-scripts", "--prefix"];
    for (name, package) in NPM_PEERS {
        project.tool(&format!("bench/{name}"), package, |folder| {
            run(project.command("npm").args(install).arg(folder).arg(package))
        })?;
    }
    Ok(())
}
