//! The sandbox for commands: what they may reach, and the means by which this system can hold them to it.
//!
//! A [`Sandbox`] belongs to one session. For each command it draws up a `Jail`, which the supervisor enforces.

mod explain;
mod git_config;
pub(crate) mod guard;
mod home;
#[cfg(target_os = "linux")]
pub(crate) mod linux;
mod protected;
mod seatbelt;
mod support;
mod toolchains;
mod view;

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsString,
    fs::{self, File},
    io,
    os::{fd::OwnedFd, unix::fs::MetadataExt},
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use snaffle_core::{Env, SandboxOptions, Workspace};
pub use support::{SandboxTier, Support, TIER_VARIABLE, support};

use self::{
    guard::Baseline,
    home::Home,
    view::{Reach, View},
};
use crate::wire::Plan;

/// What one command is held to.
#[derive(Serialize, Deserialize)]
pub(crate) struct Jail {
    pub tier: SandboxTier,
    pub view: View,
    pub network: bool,
    /// The session's temporary folder.
    pub tmp: PathBuf,
    /// Protected paths that the system keeps from changing.
    pub frozen: Vec<PathBuf>,
    /// The other protected paths, which the supervisor puts back.
    pub baseline: Arc<Baseline>,
    /// Whether the workspace is another user's, so that root needs its power over files to work there.
    pub foreign_owner: bool,
}

impl Jail {
    /// The writable folders above what is frozen or hidden. Renaming one would take that out from under its rule.
    fn pinned(&self) -> BTreeSet<&Path> {
        let held = self.frozen.iter().map(PathBuf::as_path).chain(self.view.hidden_in_writable());
        let is_inner =
            |folder: &&Path| self.view.reach(folder) == Reach::Write && !self.view.places.contains_key(*folder);
        held.flat_map(|path| path.ancestors().skip(1).take_while(is_inner)).collect()
    }
}

/// One session's sandbox. Dropping it deletes its temporary folder and private home.
pub struct Sandbox {
    tier: SandboxTier,
    workspace: Arc<Workspace>,
    network: bool,
    view: View,
    home: Home,
    variables: Vec<(&'static str, OsString)>,
    nested: protected::Nested,
    /// The namespaces of the first command. Later ones join them, and so reach the servers that it started.
    pub(crate) namespaces: tokio::sync::Mutex<Vec<OwnedFd>>,
}

impl Sandbox {
    /// A sandbox of the tier that [`support`] gives, or `None` if there is none. It blocks for some milliseconds.
    pub fn new(workspace: Arc<Workspace>, options: &SandboxOptions, env: &Env) -> io::Result<Option<Self>> {
        match support(env).tier {
            SandboxTier::None => Ok(None),
            tier => Self::of_tier(tier, workspace, options, env).map(Some),
        }
    }

    fn of_tier(tier: SandboxTier, workspace: Arc<Workspace>, options: &SandboxOptions, env: &Env) -> io::Result<Self> {
        let network = options.network == Some(true);
        let home = Home::new(&workspace.root, env)?;
        let view = draw_view(&workspace, options, env, &home);
        let variables = home.furnish(&view, &workspace.root, env, network)?;
        let nested = protected::Nested::find(&workspace);
        Ok(Self { tier, workspace, network, view, home, variables, nested, namespaces: Default::default() })
    }

    /// If a command's output looks as if the sandbox stopped it, says what the limit is and what lifts it.
    pub fn explain(&self, output: &str) -> Option<String> {
        explain::explain(self, output)
    }

    /// Hides these files of the workspace too. The reduced tier leaves them, since it could hide a file only by closing
    /// its folder to new ones.
    pub fn hide(&mut self, files: &[PathBuf]) {
        for file in files.iter().filter(|file| self.tier != SandboxTier::Reduced && file.to_str().is_some()) {
            if self.view.reach(file) != Reach::Hidden {
                self.view.set(file, Reach::Hidden);
            }
        }
    }

    /// Deletes its temporary folder and private home now, though commands that are being killed still hold it.
    pub fn close(&self) {
        self.home.delete();
    }

    /// The Seatbelt profile that would hold a command on macOS.
    pub fn seatbelt_profile(&self) -> io::Result<String> {
        self.jail(SandboxTier::Seatbelt).map(|jail| seatbelt::profile(&jail))
    }

    /// Changes a plan so that it runs inside.
    pub(crate) fn enclose(&self, plan: &mut Plan, env: &mut BTreeMap<OsString, OsString>) -> io::Result<()> {
        env.extend(self.variables.iter().map(|(name, value)| (name.into(), value.clone())));
        plan.cwd.get_or_insert_with(|| self.workspace.root.clone());
        let jail = self.jail(self.tier)?;
        if self.tier == SandboxTier::Seatbelt {
            let program = std::mem::replace(&mut plan.program, seatbelt::PROGRAM.into());
            plan.args.splice(..0, ["-p".into(), seatbelt::profile(&jail).into(), "--".into(), program]);
        }
        plan.jail = Some(jail);
        Ok(())
    }

    /// The namespaces of a supervisor that later commands are to share: its user, then its network.
    pub(crate) fn namespaces_of(&self, supervisor: Option<u32>) -> io::Result<Vec<OwnedFd>> {
        let Some(pid) = supervisor.filter(|_| self.tier == SandboxTier::Full && !self.network) else {
            return Ok(Vec::new());
        };
        ["user", "net"].iter().map(|kind| Ok(File::open(format!("/proc/{pid}/ns/{kind}"))?.into())).collect()
    }

    fn jail(&self, tier: SandboxTier) -> io::Result<Jail> {
        let mut paths = protected::paths(&self.workspace, &self.nested);
        paths.retain(|path| self.view.reach(path) == Reach::Write);
        // What does not exist cannot be hidden, but a command must not be the one to make it.
        paths.extend(self.view.hidden_in_writable().filter(|path| !path.exists()).map(Path::to_owned));
        let (baseline, frozen) = Baseline::capture(&paths, &self.view, tier != SandboxTier::Reduced)?;
        let user = rustix::process::geteuid();
        let is_foreign = |root| fs::metadata(root).is_ok_and(|found| found.uid() != user.as_raw());
        Ok(Jail {
            tier,
            view: self.view.clone(),
            network: self.network,
            tmp: self.home.tmp(),
            frozen,
            baseline,
            foreign_owner: user.is_root() && self.workspace.roots().any(is_foreign),
        })
    }
}

/// Each step can only add to what the earlier ones allow, and nothing is added inside what is hidden.
fn draw_view(workspace: &Workspace, options: &SandboxOptions, env: &Env, home: &Home) -> View {
    let named = |path: &String| match (Path::new(path).strip_prefix("~"), env.home()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => workspace.root.join(path),
    };
    let mut view = View::default();
    for path in workspace.private.iter().chain(&home.all_caches) {
        view.set(path, Reach::Hidden);
    }
    for path in workspace.roots().map(Path::to_owned).chain(options.write.iter().map(named)) {
        view.allow(&path, Reach::Write);
    }
    for path in protected::shared_git_dirs(workspace) {
        view.allow(&path, Reach::Write);
    }
    for path in options.read.iter().map(named) {
        view.allow(&path, Reach::Read);
    }
    for path in toolchains::system_secrets() {
        if view.reach(path) == Reach::Hidden {
            view.set(path, Reach::Hidden);
        }
    }
    toolchains::allow(&mut view, env);
    for path in &workspace.readable {
        if view.reach(path) == Reach::Hidden {
            view.set(path, Reach::Read);
        }
    }
    for path in home.folders() {
        view.set(&path, Reach::Write);
    }
    view.simplify();
    // Our own folders are made now if a command could make them, so that they can be hidden.
    let ours = [env.config_dir(), env.state_dir()].map(|folder| workspace.resolve(folder?).ok());
    for folder in view.hidden_in_writable().filter(|path| ours.iter().flatten().any(|folder| folder == path)) {
        let _ = home::make_private_folder(folder);
    }
    view
}
