//! The checkout: building its binaries and SDKs, and installing pinned tools under .tools/.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{output, run};

pub struct Project {
    pub root: PathBuf,
}

impl Project {
    pub fn locate() -> Result<Self> {
        Ok(Self { root: Path::new(env!("CARGO_MANIFEST_DIR")).join("..").canonicalize()? })
    }

    /// A command that runs in the root.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root);
        // `cargo run` describes this package in the environment. Build scripts that watch those variables would
        // otherwise run again whenever a build alternates between here and a terminal.
        let of_package = |name: &String| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
        for name in std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()).filter(of_package) {
            command.env_remove(name);
        }
        command
    }

    pub fn cargo<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Command {
        let mut command = self.command("cargo");
        command.args(args);
        command
    }

    /// Builds one of the workspace's binaries, and gives its path.
    pub fn binary(&self, name: &str) -> Result<PathBuf> {
        // With these flags cargo picks the features that `cargo test --workspace` does, so dependencies are built once.
        run(&mut self.cargo(["build", "--quiet", "--workspace", "--examples", "--bin", name]))?;
        Ok(std::env::current_exe()?.with_file_name(name))
    }

    /// `cargo test` for the integration test of that name. Unlike `--package`, this too builds dependencies only once.
    pub fn integration_test(&self, name: &str) -> Command {
        self.cargo(["test", "--workspace", "--test", name, "--"])
    }

    /// Builds `snaffle`, and gives its path.
    pub fn runtime(&self) -> Result<PathBuf> {
        self.binary("snaffle")
    }

    /// `python3`, able to import the SDK, which will start the freshly built runtime.
    pub fn python(&self) -> Result<Command> {
        let mut command = self.command("python3");
        command.env("PYTHONPATH", self.root.join("sdks/python")).env("SNAFFLE_BIN", self.runtime()?);
        Ok(command)
    }

    /// Builds the TypeScript SDK, and gives its folder.
    pub fn typescript(&self) -> Result<PathBuf> {
        let sdk = self.npm_ci("sdks/typescript")?;
        run(self.command("npm").args(["run", "--silent", "build"]).current_dir(&sdk))?;
        Ok(sdk)
    }

    /// Installs the dependencies of one of the checkout's npm packages, and gives its folder.
    pub fn npm_ci(&self, package: &str) -> Result<PathBuf> {
        let folder = self.root.join(package);
        once(&folder.join("node_modules"), &fs::read_to_string(folder.join("package-lock.json"))?, || {
            run(self.command("npm").args(["ci", "--no-audit", "--no-fund"]).current_dir(&folder))
        })?;
        Ok(folder)
    }

    /// The checkout's files that match a git pathspec, but for ignored ones.
    pub fn files(&self, pathspecs: &[&str]) -> Result<Vec<PathBuf>> {
        let listing =
            output(self.command("git").args(["ls-files", "-co", "--exclude-standard", "--"]).args(pathspecs))?;
        Ok(listing.lines().map(|name| self.root.join(name)).filter(|path| path.exists()).collect())
    }

    /// Fills .tools/`name` by calling `install`, unless it was already filled from the same `recipe`.
    pub fn tool(&self, name: &str, recipe: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let folder = self.root.join(".tools").join(name);
        fs::create_dir_all(self.root.join(".tools"))?;
        once(&folder, recipe, || install(&folder)).with_context(|| format!("cannot install {name}"))?;
        Ok(folder)
    }

    /// Installs Python packages, and gives the folder of their programs.
    pub fn venv(&self, name: &str, packages: &[&str]) -> Result<PathBuf> {
        let install = |folder: &Path| {
            run(self.command("python3").args(["-m", "venv"]).arg(folder))
                .context("on Debian, venv comes with `sudo apt-get install python3-venv`")?;
            let pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
            run(self.command(folder.join("bin/python")).args(pip).args(packages))
        };
        Ok(self.tool(name, &packages.join(" "), install)?.join("bin"))
    }

    /// Installs conda-forge packages, and gives the folder of their programs.
    pub fn conda(&self, name: &str, packages: &[&str]) -> Result<PathBuf> {
        let create = ["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"];
        let install = |folder: &Path| run(self.command("micromamba").args(create).arg(folder).args(packages));
        Ok(self.tool(name, &packages.join(" "), install)?.join("bin"))
    }

    /// Installs npm packages, and gives the folder of their programs.
    pub fn npm(&self, name: &str, packages: &[&str]) -> Result<PathBuf> {
        let flags = ["install", "--no-audit", "--no-fund", "--prefix"];
        let install = |folder: &Path| run(self.command("npm").args(flags).arg(folder).args(packages));
        Ok(self.tool(name, &packages.join(" "), install)?.join("node_modules/.bin"))
    }
}

/// The recipe is written last, so an installation that was cut short is made again.
fn once(folder: &Path, recipe: &str, install: impl FnOnce() -> Result<()>) -> Result<()> {
    let stamp = folder.join(".recipe");
    if fs::read_to_string(&stamp).is_ok_and(|installed| installed == recipe) {
        return Ok(());
    }
    eprintln!("Installing {}", folder.display());
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    install()?;
    Ok(fs::write(stamp, recipe)?)
}
