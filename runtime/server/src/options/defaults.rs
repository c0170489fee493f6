//! The options that lie below an agent's own.

use std::path::{Path, PathBuf};

use snaffle_core::{Notice, Options, Result};

use super::{env_of, make_absolute};

/// What the machine says, for an agent that does not.
pub struct Defaults {
    /// The folder from which the agent's relative paths start.
    pub base: PathBuf,
    /// Lowest first.
    pub layers: Vec<Options>,
    /// What was left out, and why.
    pub notices: Vec<Notice>,
}

impl Defaults {
    /// Reads the `SNAFFLE_*` variables.
    pub fn load(agent: &Options, base: &Path) -> Result<Self> {
        let env = env_of(agent);
        let mut variables = Options {
            model: env.get("SNAFFLE_MODEL"),
            provider: env.get("SNAFFLE_PROVIDER"),
            session_dir: env.get("SNAFFLE_SESSION_DIR"),
            ..Options::default()
        };
        make_absolute(&mut variables, base);
        Ok(Self { base: base.to_owned(), layers: vec![variables], notices: Vec::new() })
    }
}
