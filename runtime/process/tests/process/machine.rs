//! A made-up user's machine for the sandbox tests, and a way to run a test in each tier and as each kind of user.

use std::{
    fs,
    io::Write,
    path::PathBuf,
    sync::{Arc, LazyLock},
};

use snaffle_core::{Env, IndexMap, SandboxOptions, Workspace};
use snaffle_process::{
    Child, Command, Stdio,
    sandbox::{Sandbox, SandboxTier, TIER_VARIABLE, support},
};
use tempfile::TempDir;

use crate::{read_all, soon, this_binary};

const NOBODY: u32 = 65534;

/// The tiers that this machine has. One that it lacks is reported past the capture of output, so that it is seen, and
/// is a failure if `SNAFFLE_TEST_ALL_TIERS` is set.
pub fn tiers() -> &'static [SandboxTier] {
    static TIERS: LazyLock<Vec<SandboxTier>> = LazyLock::new(|| {
        let has = |tier: &SandboxTier| {
            let found = support(&Env::new([(TIER_VARIABLE.into(), tier.to_string())].into()));
            if found.tier != *tier {
                let note = format!("NOT TESTED: the sandbox's {tier} tier. {}", found.reason);
                assert!(std::env::var_os("SNAFFLE_TEST_ALL_TIERS").is_none(), "{note}");
                std::io::stderr().write_all(format!("{note}\n").as_bytes()).unwrap();
            }
            found.tier == *tier
        };
        [SandboxTier::Full, SandboxTier::Reduced].into_iter().filter(has).collect()
    });
    &TIERS
}

/// Makes each function a test that runs in each tier. Under root `$again` runs it as an ordinary user too.
macro_rules! everywhere {
    ($again:ident; $($(#[$attribute:meta])* async fn $name:ident($machine:ident) $body:block)*) => {$(
        #[tokio::test]
        $(#[$attribute])*
        async fn $name() {
            async fn test($machine: &mut $crate::machine::Machine) $body
            for &tier in $crate::machine::tiers() {
                println!("tier {tier}");
                test(&mut $crate::machine::Machine::new(tier)).await;
            }
            if rustix::process::geteuid().is_root() {
                $again(concat!(module_path!(), "::", stringify!($name)).split_once("::").unwrap().1).await;
            }
        }
    )*};
}
pub(crate) use everywhere;

pub async fn again_as_nobody(test: &str) {
    passes_alone(this_binary(test).uid(NOBODY).gid(NOBODY).current_dir("/")).await;
}

/// As a user with no privileges who owns root's files, and so its toolchains.
pub async fn again_as_owner(test: &str) {
    if !tiers().contains(&SandboxTier::Full) {
        return;
    }
    let mut unshare = tokio::process::Command::new("unshare");
    unshare.args(["--map-user=1000", "--map-group=1000"]).arg(std::env::current_exe().unwrap());
    passes_alone(unshare.args(["--exact", "--include-ignored", test])).await;
}

/// Checks that a run of this binary passes its one test.
pub async fn passes_alone(binary: &mut tokio::process::Command) {
    let output = binary.output().await.unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(said.contains("1 passed"), "in a process of its own: {said}");
}

/// A folder that holds `home`, and in that the workspace `home/work`.
pub struct Machine {
    pub tier: SandboxTier,
    pub workspace: Workspace,
    pub options: SandboxOptions,
    variables: IndexMap<String, String>,
    folder: TempDir,
}

impl Machine {
    pub fn new(tier: SandboxTier) -> Self {
        let folder = TempDir::new().unwrap();
        let mut machine = Self {
            tier,
            workspace: Workspace::default(),
            options: SandboxOptions::default(),
            variables: IndexMap::new(),
            folder,
        };
        machine.workspace.root = machine.path("home/work");
        fs::create_dir_all(&machine.workspace.root).unwrap();
        machine.write(
            "home/.gitconfig",
            "[user]\n\tname = User\n\temail = user@example.test\n[github]\n\ttoken = classified\n",
        );
        machine.set("HOME", &machine.path("home").display().to_string());
        machine.set(TIER_VARIABLE, &tier.to_string());
        machine.set("PATH", "/usr/bin:/bin");
        machine.set("LC_ALL", "C");
        for name in [
            "XDG_CACHE_HOME",
            "XDG_CONFIG_HOME",
            "XDG_STATE_HOME",
            "CARGO_HOME",
            "CARGO_TARGET_DIR",
            "GIT_CONFIG_GLOBAL",
        ] {
            machine.set(name, "");
        }
        machine
    }

    pub fn set(&mut self, variable: &str, value: &str) {
        self.variables.insert(variable.into(), value.into());
    }

    pub fn env(&self) -> Env {
        Env::new(self.variables.clone())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs a script as the user would, with no sandbox.
    pub fn outside(&self, script: &str) {
        let mut bash = std::process::Command::new("timeout");
        bash.args(["300", "bash", "-ec", script]).env_clear().envs(snaffle_process::command_env(&self.env()));
        let output = bash.current_dir(&self.workspace.root).output().unwrap();
        assert!(output.status.success(), "{script}: {output:?}");
    }

    /// The sandbox of a new session.
    pub fn sandbox(&self) -> Session {
        let sandbox = Sandbox::new(Arc::new(self.workspace.clone()), &self.options, &self.env());
        Session(Arc::new(sandbox.unwrap().unwrap()), self.env())
    }
}

pub struct Session(pub Arc<Sandbox>, Env);

impl Session {
    pub async fn start(&self, script: &str) -> Child {
        let bash = Command::new("bash", &self.1).args(["-c", &format!("exec 2>&1; {script}")]);
        bash.stdin(Stdio::Null).sandbox(self.0.clone()).spawn().await.unwrap()
    }

    /// Whether the script succeeded, and what a model would be told.
    pub async fn run(&self, script: &str) -> (bool, String) {
        let mut child = self.start(script).await;
        let mut said = read_all(child.stdout.take().unwrap()).await;
        let passed = soon(child.wait()).await.unwrap().success();
        said.extend(self.0.explain(&said).into_iter().chain(child.take_undone()));
        (passed, said)
    }

    pub async fn passes(&self, script: &str) -> String {
        let (passed, said) = self.run(script).await;
        assert!(passed, "`{script}` failed: {said}");
        said
    }

    pub async fn fails(&self, script: &str) -> String {
        let (passed, said) = self.run(script).await;
        assert!(!passed, "`{script}` was not stopped");
        said
    }
}
