//! The `sandbox` setting, as our sandbox can enforce it.

use std::path::{Path, PathBuf};

use snaffle_core::{Error, Result, SandboxOptions, resolve_path};
use snaffle_process::sandbox::{SandboxTier, support};

use super::{Place, settings::Settings, unsupported};
use crate::json::Loose;

/// How commands are held.
pub(crate) struct Sandbox {
    pub options: SandboxOptions,
    /// Paths that commands can neither read nor write.
    pub closed: Vec<PathBuf>,
    /// Whether a sandboxed command needs no approval.
    pub approves: bool,
    excluded: Vec<String>,
    may_leave: bool,
}

impl Sandbox {
    /// `None` unless the settings enable it.
    pub fn from(settings: &Settings, place: &Place) -> Result<Option<Self>> {
        if settings.get("/sandbox/enabled") != true {
            return Ok(None);
        }
        let paths = |key: &str| -> Result<Vec<PathBuf>> {
            let path = |text: &String| match text.trim_end_matches("/**") {
                plain if plain.contains(['*', '?', '[']) => Err(unsupported(
                    &format!("the pattern {text:?} in sandbox.filesystem.{key}"),
                    "Name files or folders",
                )),
                plain => {
                    Ok(resolve_path(Path::new("/"), &place.absolute(plain)).unwrap_or_else(|_| place.absolute(plain)))
                }
            };
            settings.list(&format!("/sandbox/filesystem/{key}")).iter().map(path).collect()
        };
        let texts = |paths: Vec<PathBuf>| paths.iter().map(|path| path.to_string_lossy().into_owned()).collect();
        let closed = [paths("denyRead")?, paths("denyWrite")?].concat();
        if settings.all("/sandbox/credentials").flat_map(Loose::fields).next().is_some() {
            return Err(unsupported(
                "sandbox.credentials",
                "Leave them out of `env`, and name their files in denyRead",
            ));
        }
        let found = support(&place.env);
        if found.tier == SandboxTier::None || (found.tier == SandboxTier::Reduced && !closed.is_empty()) {
            if settings.get("/sandbox/failIfUnavailable") == false {
                eprintln!("snaffle: commands run without the sandbox, as failIfUnavailable permits: {}", found.reason);
                return Ok(None);
            }
            return Err(Error::config(format!("sandbox is enabled, but cannot be enforced here: {}", found.reason)));
        }
        let domains = settings.list("/sandbox/network/allowedDomains");
        let network =
            domains.iter().any(|domain| domain == "*") && settings.list("/sandbox/network/deniedDomains").is_empty();
        if !network && !domains.is_empty() {
            eprintln!(
                "snaffle: the sandbox cannot filter by domain, so commands get no network despite sandbox.network.allowedDomains."
            );
        }
        Ok(Some(Self {
            options: SandboxOptions {
                read: texts(paths("allowRead")?),
                write: texts(paths("allowWrite")?),
                network: Some(network),
            },
            closed,
            approves: settings.get("/sandbox/autoAllowBashIfSandboxed") != false,
            excluded: settings.list("/sandbox/excludedCommands"),
            may_leave: settings.get("/sandbox/allowUnsandboxedCommands") != false,
        }))
    }

    /// Whether this command runs inside. Only a simple command can be excluded, or `git status; x` would free `x`.
    pub fn holds(&self, command: &str, asks_to_leave: bool) -> bool {
        let simple = !command.contains([';', '&', '|', '`', '$', '(', '<', '>', '\n']);
        let starts = |start: &String| {
            format!("{} ", command.trim()).starts_with(&format!("{} ", start.trim_end_matches([':', '*', ' '])))
        };
        !((asks_to_leave && self.may_leave) || (simple && self.excluded.iter().any(starts)))
    }
}
