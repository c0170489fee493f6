//! What a session is to be: from flags, the `initialize` request, and files.

pub(crate) mod flags;
mod initialize;
pub(crate) mod library;
pub(crate) mod memory;
pub(crate) mod sandbox;
pub(crate) mod settings;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use serde_json::Value;
use snaffle_core::{Env, Error, Result};

/// The most bytes in a settings, memory or command file.
const MAX_FILE: u64 = 16 << 20;

/// Where a session runs.
pub(crate) struct Place {
    pub cwd: PathBuf,
    /// `$CLAUDE_CONFIG_DIR`, or `~/.claude`.
    pub config_dir: PathBuf,
    pub env: Env,
}

impl Place {
    pub fn here() -> Result<Self> {
        let cwd = std::env::current_dir().and_then(fs::canonicalize);
        let cwd = cwd.map_err(|error| Error::config(format!("the working directory cannot be used: {error}")))?;
        // The SDKs pass a program's `env` as our own, so all of it counts as given on purpose.
        let inherited =
            std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let project = cwd.to_string_lossy().into_owned();
        let ours = [("CLAUDECODE".into(), "1".into()), ("CLAUDE_PROJECT_DIR".into(), project)];
        let env = Env::new(inherited.chain(ours).collect());
        let config_dir =
            env.get("CLAUDE_CONFIG_DIR").map(|dir| cwd.join(dir)).or_else(|| Some(env.home()?.join(".claude")));
        let config_dir =
            config_dir.ok_or_else(|| Error::config("there is no home folder. Set HOME or CLAUDE_CONFIG_DIR"))?;
        Ok(Self { cwd, config_dir, env })
    }

    /// Whether a variable is set to a word for yes.
    pub fn is_on(&self, variable: &str) -> bool {
        self.env.get(variable).is_some_and(|value| ["1", "true", "yes", "on"].contains(&value.to_lowercase().as_str()))
    }

    pub fn number(&self, variable: &str) -> Option<u64> {
        self.env.get(variable)?.trim().parse().ok()
    }

    /// A path as the user wrote it, made absolute.
    pub fn absolute(&self, path: &str) -> PathBuf {
        let in_home = Path::new(path).strip_prefix("~").ok().and_then(|rest| Some(self.env.home()?.join(rest)));
        in_home.unwrap_or_else(|| self.cwd.join(path)).components().collect()
    }
}

/// A file's text without its byte order mark; `None` if there is no such file.
pub(crate) fn read_text(path: &Path) -> Result<Option<String>> {
    let failed = |why: String| Error::config(format!("{} cannot be read: {why}", path.display()));
    match fs::metadata(path) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
        Ok(found) if !found.is_file() || found.len() > MAX_FILE => {
            Err(failed(format!("it is not a plain file of at most {} MB", MAX_FILE >> 20)))
        }
        _ => {
            let bytes = fs::read(path).map_err(|error| failed(error.to_string()))?;
            Ok(Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned()))
        }
    }
}

/// A file's JSON object. One that is broken is an error, since it may hold deny rules.
pub(crate) fn read_json(path: &Path) -> Result<Option<Value>> {
    let text = read_text(path)?.filter(|text| !text.trim().is_empty());
    text.map(|text| parse_object(&text, &path.to_string_lossy())).transpose()
}

pub(crate) fn parse_object(text: &str, origin: &str) -> Result<Value> {
    let object = serde_json::from_str::<serde_json::Map<_, _>>(text).map(Value::Object);
    object.map_err(|error| Error::config(format!("{origin} is not a JSON object: {error}")))
}

/// The error for something that Claude Code has and we do not.
pub(crate) fn unsupported(what: &str, fix: &str) -> Error {
    Error::config(format!("snaffle does not support {what}. {fix}"))
}
