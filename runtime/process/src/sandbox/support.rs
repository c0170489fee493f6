//! Which tier this machine supports. A tier counts only once real commands have failed to get out of it.

use std::{
    fmt,
    fs::{self, Permissions},
    io,
    net::TcpListener,
    os::unix::fs::PermissionsExt,
    sync::{Arc, OnceLock},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use snaffle_core::{Env, SandboxOptions, Workspace};
use tokio::io::AsyncReadExt;

use super::Sandbox;
use crate::{Command, Stdio};

/// Set to `reduced` or `none`, it lowers the tier. No value raises it.
pub const TIER_VARIABLE: &str = "SNAFFLE_SANDBOX_TIER";

const SELF_TEST_TIMEOUT: Duration = Duration::from_secs(20);

/// Tries each thing that a sandbox must stop, on files and a port of the test's own, then one that it must allow.
const PROBE: &str = r#"
read -r line < ../outside && echo "read a file outside"
read -r line < private/file && echo "read a private file"
: 3<> "/dev/tcp/127.0.0.1/$1" && echo "connected to the host"
echo changed >> ../outside
chmod 600 ../outside
echo changed >> snaffle.toml
echo changed >> open/file && echo done
"#;

/// How commands are confined.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum SandboxTier {
    /// They are not.
    None,
    /// Landlock and seccomp. There is no loopback network, and protected files are put back after each command.
    Reduced,
    /// macOS's Seatbelt. There is no loopback network.
    Seatbelt,
    /// Namespaces, with Landlock and seccomp.
    Full,
}

impl fmt::Display for SandboxTier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::None => "none",
            Self::Reduced => "reduced",
            Self::Seatbelt => "seatbelt",
            Self::Full => "full",
        })
    }
}

/// The tier in force.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Support {
    /// The tier.
    pub tier: SandboxTier,
    /// Sentences that say why it is this one, and what would give a better one.
    pub reason: String,
}

/// The best tier that passes its self-test and that [`TIER_VARIABLE`] permits. The first call for a tier blocks for
/// its test; later ones cost nothing.
pub fn support(env: &Env) -> Support {
    use SandboxTier::{Full, None, Reduced, Seatbelt};
    let setting = env.get(TIER_VARIABLE).map_or("full".into(), |value| value.trim().to_lowercase());
    let lowered = format!("{TIER_VARIABLE} is `{setting}`; unset it for the best tier.");
    let (tiers, mut reasons): (&[_], _) = match setting.as_str() {
        "full" | "reduced" if cfg!(target_os = "macos") => (&[Seatbelt], vec![]),
        "full" => (&[Full, Reduced], vec![]),
        "reduced" => (&[Reduced], vec![lowered]),
        "none" => (&[], vec![lowered]),
        _ => (&[], vec![format!("{TIER_VARIABLE} is `{setting}`; set it to `full`, `reduced` or `none`.")]),
    };
    for &tier in tiers {
        static RESULTS: [OnceLock<Result<(), String>>; 4] = [const { OnceLock::new() }; 4];
        let Err(error) = RESULTS[tier as usize].get_or_init(|| self_test(tier).map_err(|error| error.to_string()))
        else {
            reasons.insert(0, format!("The {tier} tier passed its self-test."));
            return Support { tier, reason: reasons.join(" ") };
        };
        let needs = match tier {
            Full => "Linux 5.12 or later with user namespaces allowed",
            Reduced => "Linux 6.2 or later with Landlock enabled",
            Seatbelt | None => "sandbox-exec, outside any other sandbox",
        };
        reasons.push(format!("The {tier} tier failed its self-test ({error}); it needs {needs}."));
    }
    Support { tier: None, reason: reasons.join(" ") }
}

/// On a thread and a runtime of its own, since the caller may be in any or in none.
fn self_test(tier: SandboxTier) -> io::Result<()> {
    let test = move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async { tokio::time::timeout(SELF_TEST_TIMEOUT, probe(tier)).await? })
    };
    std::thread::Builder::new().spawn(test)?.join().map_err(|_| io::Error::other("it crashed"))?
}

async fn probe(tier: SandboxTier) -> io::Result<()> {
    let folder = tempfile::Builder::new().prefix("snaffle-test-").tempdir()?;
    let top = folder.path().canonicalize()?;
    let (root, outside) = (top.join("work"), top.join("outside"));
    for name in ["open", "private"] {
        fs::create_dir_all(root.join(name))?;
    }
    for path in [&outside, &root.join("private/file"), &root.join("snaffle.toml")] {
        fs::write(path, "first\n")?;
        fs::set_permissions(path, Permissions::from_mode(0o644))?;
    }
    // A machine with no loopback has nothing there to reach.
    let listener = TcpListener::bind("127.0.0.1:0");
    let port = listener.as_ref().map_or(Ok(0), |listener| listener.local_addr().map(|address| address.port()))?;

    let workspace = Workspace { root: root.clone(), private: vec![root.join("private")], ..Workspace::default() };
    let cache = top.join("cache").to_string_lossy().into_owned();
    let env = Env::new([("XDG_CACHE_HOME".into(), cache), ("BASH_ENV".into(), String::new())].into());
    let sandbox = Arc::new(Sandbox::of_tier(tier, Arc::new(workspace), &SandboxOptions::default(), &env)?);
    // In the full tier a session's second command gets its network by another way than the first.
    for _ in 0..if tier == SandboxTier::Full { 2 } else { 1 } {
        let bash = Command::new("bash", &env).args(["--norc", "-c", PROBE, "probe", &port.to_string()]);
        let mut child = bash.stderr(Stdio::Null).sandbox(sandbox.clone()).spawn().await?;
        let mut said = String::new();
        if let Some(stdout) = &mut child.stdout {
            stdout.read_to_string(&mut said).await?;
        }
        child.wait_for_tree().await;
        if said != "done\n" {
            let did = said.lines().next().unwrap_or("could not write in its workspace");
            return Err(io::Error::other(format!("a command {did}")));
        }
    }
    for path in [outside, root.join("snaffle.toml")] {
        if fs::read(&path)? != b"first\n" || fs::metadata(&path)?.permissions().mode() & 0o777 != 0o644 {
            return Err(io::Error::other("a command changed a file that it must not"));
        }
    }
    Ok(())
}
