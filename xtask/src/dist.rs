//! `cargo xtask dist`: the wheel, the npm tarballs and the binaries for this machine's system and processor.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::project::Project;
use crate::shell::{output, run};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const MATURIN: &str = "maturin==1.17.3";
/// Zig is the C compiler and linker for musl, since it installs without root.
const ZIG: &[&str] = &["cargo-zigbuild==0.24.1", "ziglang==0.17.1"];

#[derive(clap::Args)]
pub struct Arguments {
    /// Package unoptimised builds, which run only on systems like this one.
    #[arg(long)]
    dev: bool,
    /// Leave out snaffle-cluster, which takes minutes to build.
    #[arg(long)]
    no_cluster: bool,
    /// The folder to fill. Default: dist/, which is emptied first.
    #[arg(long)]
    out: Option<PathBuf>,
}

pub fn dist(project: &Project, arguments: &Arguments) -> Result<()> {
    let out = arguments.out.as_ref().map_or_else(|| Ok(project.root.join("dist")), std::path::absolute)?;
    if arguments.out.is_none() && out.exists() {
        fs::remove_dir_all(&out)?;
    }
    fs::create_dir_all(&out)?;

    let builder = Builder::new(project, arguments.dev)?;
    let wheel = builder.wheel(&out)?;
    let runtime = out.join("snaffle");
    unpack_runtime(project, &wheel, &runtime)?;
    run(project.command("node").arg(project.typescript()?.join("scripts/pack.js")).arg(&runtime).arg(&out))?;
    ensure!(out.join(format!("snaffle-{VERSION}.tgz")).exists(), "sdks/typescript/package.json is not at {VERSION}");
    check_version(&runtime)?;
    if !arguments.no_cluster {
        let cluster = out.join("snaffle-cluster");
        fs::copy(builder.cluster()?, &cluster)?;
        check_version(&cluster)?;
    }

    for entry in fs::read_dir(&out)? {
        let entry = entry?;
        println!("{:6.1} MB  {}", entry.metadata()?.len() as f64 / 1e6, entry.path().display());
    }
    Ok(())
}

struct Builder<'a> {
    project: &'a Project,
    /// The folder of maturin and zig.
    tools: PathBuf,
    dev: bool,
    /// The target of a Linux release. Linked statically to musl, one binary runs on every distribution.
    musl: Option<String>,
}

impl<'a> Builder<'a> {
    fn new(project: &'a Project, dev: bool) -> Result<Self> {
        let musl = (OS == "linux" && !dev).then(|| format!("{ARCH}-unknown-linux-musl"));
        let tools = match &musl {
            Some(target) => {
                run(project.command("rustup").args(["target", "add", target]))?;
                project.venv("maturin-zig", &[&[MATURIN], ZIG].concat())?
            }
            None => project.venv("maturin", &[MATURIN])?,
        };
        Ok(Self { project, tools, dev, musl })
    }

    /// A build, by a program that takes cargo's arguments.
    fn build(&self, program: PathBuf, verb: &str) -> Command {
        let mut command = self.project.command(program);
        command.args([verb, "--locked", "--profile", if self.dev { "dev" } else { "release" }]);
        if let Some(target) = &self.musl {
            command.args(["--target", target]).env("CARGO_ZIGBUILD_PYTHON_PATH", self.tools.join("python"));
        }
        command
    }

    fn wheel(&self, out: &Path) -> Result<PathBuf> {
        let folder = tempfile::tempdir()?;
        let mut maturin = self.build(self.tools.join("maturin"), "build");
        if self.musl.is_some() {
            maturin.args(["--zig", "--compatibility", "manylinux2014", "musllinux_1_1"]);
        }
        run(maturin.arg("--out").arg(folder.path()))?;
        let wheel = fs::read_dir(&folder)?.next().context("maturin made no wheel")??;
        let path = out.join(wheel.file_name());
        fs::copy(wheel.path(), &path)?;
        Ok(path)
    }

    /// It is built apart from `snaffle`, whose dependencies would otherwise get the features that it asks for.
    fn cluster(&self) -> Result<PathBuf> {
        let mut cargo = match self.musl {
            Some(_) => self.build(self.tools.join("cargo-zigbuild"), "zigbuild"),
            None => self.build("cargo".into(), "build"),
        };
        let messages = output(cargo.args(["--package=snaffle-cluster", "--message-format=json-render-diagnostics"]))?;
        let built = messages.lines().rev().find_map(|line| {
            Some(PathBuf::from(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?))
        });
        built.context("cargo named no executable")
    }
}

/// Takes the binary from the wheel, so that every package holds the same one.
fn unpack_runtime(project: &Project, wheel: &Path, to: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    run(project.command("python3").args(["-m", "zipfile", "--extract"]).arg(wheel).arg(folder.path()))?;
    fs::copy(folder.path().join(format!("snaffle-{VERSION}.data/scripts/snaffle")), to)?;
    Ok(fs::set_permissions(to, fs::Permissions::from_mode(0o755))?)
}

fn check_version(binary: &Path) -> Result<()> {
    let says = output(Command::new(binary).arg("--version"))?;
    ensure!(says.split_whitespace().any(|word| word == VERSION), "{} is {says}, not {VERSION}", binary.display());
    Ok(())
}
