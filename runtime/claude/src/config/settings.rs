//! Settings files, and how far a workspace's own are believed.

use std::{cell::LazyCell, path::Path};

use serde_json::Value;
use snaffle_core::{Env, Error, Result};

use super::{Place, flags::Launch, read_json, unsupported};
use crate::json::Loose;

const MANAGED: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode/managed-settings.json"
} else {
    "/etc/claude-code/managed-settings.json"
};

/// Parts of the names of variables that could send a key elsewhere, or run code.
const STEERING: &[&str] = &[
    "ANTHROPIC",
    "CLAUDE",
    "SNAFFLE",
    "AWS",
    "GOOGLE",
    "BASE_URL",
    "ENDPOINT",
    "OLLAMA",
    "PROXY",
    "SSL",
    "CERT",
    "PATH",
    "HOME",
    "XDG_",
    "LD_",
    "BASH",
    "SHELL",
    "PS4",
    "GIT_",
    "PAGER",
    "EDITOR",
    "OPTIONS",
    "CONFIG",
    "PYTHON",
    "PERL",
    "RUBY",
];

/// Settings that restrict the agent in ways that we cannot enforce.
const UNENFORCED: [&str; 6] = [
    "availableModels",
    "allowedMcpServers",
    "deniedMcpServers",
    "allowManagedHooksOnly",
    "allowManagedMcpServersOnly",
    "allowManagedPermissionRulesOnly",
];

/// How the host can vouch for a workspace.
pub(crate) const TRUST_FIX: &str =
    "If you trust this folder, name \"project\" (and \"local\") in setting_sources, or run `snaffle trust` in it";

/// The settings in force, lowest layer first.
pub(crate) struct Settings {
    layers: Vec<Value>,
    sources: Vec<String>,
    named: bool,
}

impl Settings {
    pub fn load(launch: &Launch, place: &Place) -> Result<Self> {
        let all = ["user", "project", "local"];
        let sources = launch.setting_sources.clone().unwrap_or_else(|| all.map(String::from).into());
        if let Some(other) = sources.iter().find(|source| !all.contains(&source.as_str())) {
            return Err(Error::invalid(format!(
                "error: {other:?} is not a setting source. Use user, project or local"
            )));
        }
        let mut settings = Self { layers: Vec::new(), sources, named: launch.setting_sources.is_some() };
        let user_file = place.config_dir.join("settings.json");
        if settings.uses("user") {
            settings.layers.extend(read_json(&user_file)?);
        }
        let trusted = LazyCell::new(|| is_trusted(place));
        for (source, name) in [("project", "settings.json"), ("local", "settings.local.json")] {
            let path = place.cwd.join(".claude").join(name);
            let wanted = settings.uses(source) && !(path == user_file && settings.uses("user"));
            let Some(mut layer) = wanted.then(|| read_json(&path)).transpose()?.flatten() else { continue };
            if !settings.named && !*trusted {
                distrust(&mut layer, &path)?;
            }
            if source == "project" && !*trusted {
                leave_out(&mut layer, "/permissions/allow", &path, "To use them, run `snaffle trust` in this folder");
            }
            settings.layers.push(layer);
        }
        settings.layers.extend(launch.settings.iter().cloned());
        settings.layers.extend(read_json(Path::new(MANAGED))?);
        if let Some(key) = UNENFORCED.iter().find(|key| settings.all(&format!("/{key}")).any(|value| *value != false)) {
            return Err(unsupported(
                &format!("the setting {key}"),
                "It restricts the agent, so it cannot be ignored. Remove it",
            ));
        }
        if settings.all("/enabledPlugins").flat_map(Loose::fields).any(|(_, enabled)| *enabled != false) {
            eprintln!("snaffle does not support plugins, so those in the setting enabledPlugins are not loaded.");
        }
        Ok(settings)
    }

    pub fn uses(&self, source: &str) -> bool {
        self.sources.iter().any(|used| used == source)
    }

    /// Whether the workspace's files may start programs.
    pub fn vouches_for(&self, place: &Place) -> bool {
        self.named || is_trusted(place)
    }

    /// Every layer's value at this JSON pointer, lowest first.
    pub fn all(&self, pointer: &str) -> impl DoubleEndedIterator<Item = &Value> {
        self.layers.iter().filter_map(move |layer| layer.pointer(pointer)).filter(|value| !value.is_null())
    }

    /// The highest layer's value.
    pub fn get(&self, pointer: &str) -> &Value {
        self.all(pointer).next_back().unwrap_or(&Value::Null)
    }

    /// Every layer's list, joined.
    pub fn list(&self, pointer: &str) -> Vec<String> {
        self.all(pointer).flat_map(Loose::strings).collect()
    }

    /// The environment with the `env` settings on top.
    pub fn env(&self, base: &Env) -> Env {
        let mut variables = base.added().clone();
        let as_text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        variables.extend(self.all("/env").flat_map(Loose::fields).map(|(name, value)| (name.clone(), as_text(value))));
        Env::new(variables)
    }
}

/// Claude Code's own record of the user's projects and servers.
pub(crate) fn user_state(place: &Place) -> Value {
    let folder = place.env.get("CLAUDE_CONFIG_DIR").map(|_| place.config_dir.clone()).or_else(|| place.env.home());
    folder.and_then(|folder| read_json(&folder.join(".claude.json")).ok()?).unwrap_or_default()
}

fn is_trusted(place: &Place) -> bool {
    snaffle_server::options::is_trusted(&place.cwd, &place.env)
        || user_state(place)["projects"][&*place.cwd.to_string_lossy()]["hasTrustDialogAccepted"] == true
}

/// Keeps only what a stranger may say. Hooks stop the start, because one may be a guard that must not be skipped.
fn distrust(layer: &mut Value, path: &Path) -> Result<()> {
    if layer["hooks"].fields().flat_map(|(_, groups)| groups.items()).any(|group| !group["hooks"].items().is_empty()) {
        return Err(Error::config(format!(
            "{} has hooks, which would run commands from a workspace that is not trusted. {TRUST_FIX}. \
             To go on without that file, pass setting_sources without them",
            path.display()
        )));
    }
    let mut widening = vec!["/permissions/additionalDirectories".to_owned(), "/disableAllHooks".into()];
    widening.extend(
        ["excludedCommands", "filesystem/allowWrite", "filesystem/allowRead", "network"]
            .map(|key| format!("/sandbox/{key}")),
    );
    let is = |pointer: &str, values: &[Value]| layer.pointer(pointer).is_some_and(|value| values.contains(value));
    for (pointer, values) in [
        ("/permissions/defaultMode", &["acceptEdits".into(), "bypassPermissions".into()][..]),
        ("/sandbox/enabled", &[false.into()]),
        ("/sandbox/failIfUnavailable", &[false.into()]),
        ("/sandbox/autoAllowBashIfSandboxed", &[true.into()]),
        ("/sandbox/allowUnsandboxedCommands", &[true.into()]),
    ] {
        widening.extend(is(pointer, values).then(|| pointer.to_owned()));
    }
    let steers = |name: &&String| *name == "ENV" || STEERING.iter().any(|part| name.to_uppercase().contains(part));
    let variables = layer["env"].fields().map(|(name, _)| name).filter(steers);
    widening.extend(variables.map(|name| format!("/env/{}", name.replace('~', "~0").replace('/', "~1"))));
    widening.iter().for_each(|pointer| leave_out(layer, pointer, path, TRUST_FIX));
    Ok(())
}

fn leave_out(layer: &mut Value, pointer: &str, path: &Path, fix: &str) {
    let Some((parent, key)) = pointer.rsplit_once('/') else { return };
    let key = key.replace("~1", "/").replace("~0", "~");
    if layer.pointer_mut(parent).and_then(Value::as_object_mut).and_then(|fields| fields.shift_remove(&key)).is_some() {
        let name = pointer[1..].replace('/', ".");
        eprintln!("snaffle: ignoring {name:?} in {}, because the workspace is not trusted. {fix}.", path.display());
    }
}
