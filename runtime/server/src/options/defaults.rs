//! The options that lie below an agent's own: the environment, the user's files, and the workspace's.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use snaffle_core::{Env, Error, Notice, OPTIONS, OptionKind, Options, Result};
use snaffle_process::looks_secret;
use snaffle_providers::Providers;

use super::{env_of, file, is_trusted, make_absolute, merge, text, untrusted, user};

/// What the machine says, for an agent that does not.
pub struct Defaults {
    /// The folder from which the agent's relative paths start.
    pub base: PathBuf,
    /// Lowest first.
    pub layers: Vec<Options>,
    /// Where each layer came from.
    pub sources: Vec<String>,
    /// The config files that were read.
    pub files: Vec<ConfigFile>,
    /// What was left out, and why.
    pub notices: Vec<Notice>,
}

/// A config file that is in force.
pub struct ConfigFile {
    /// Where it is.
    pub path: PathBuf,
    /// Whether a key or the like is written in it, so that the model must not read it.
    pub has_secret: bool,
}

impl Defaults {
    /// Finds the layers for an agent. `workspace` is where to look for a config file if no option names a `cwd`.
    pub fn load(agent: &Options, base: &Path, workspace: &Path, providers: &Providers) -> Result<Self> {
        let env = env_of(agent);
        let mut defaults = Self {
            base: base.to_owned(),
            layers: Vec::new(),
            sources: Vec::new(),
            files: Vec::new(),
            notices: Vec::new(),
        };
        let mut variables = from_variables(&env)?;
        make_absolute(&mut variables, base);
        let named = agent.config.clone().or(variables.config.take()).map(PathBuf::from);
        defaults.push("the environment".into(), variables);
        if agent.isolated == Some(true) {
            return Ok(defaults);
        }

        let mut files = Vec::new();
        if let Some(dir) = env.config_dir() {
            files.extend(file::read_servers(&dir.join(user::SERVERS))?);
            files.extend(file::read_one_of(&dir, &["config.toml", "config.json"])?);
        }
        let cwd_of = |files: &[(PathBuf, Options)], defaults: &Self| {
            let layers = defaults.layers.iter().chain(files.iter().map(|(_, options)| options)).chain([agent]);
            layers.filter_map(|options| options.cwd.as_ref()).next_back().map_or(workspace.to_owned(), PathBuf::from)
        };
        let mut strangers = Vec::new();
        if let Some(path) = named {
            let missing = || Error::config(format!("the config file {} does not exist", path.display()));
            files.push(file::read(&path)?.ok_or_else(missing)?);
        } else {
            let cwd = cwd_of(&files, &defaults);
            let (servers, config) =
                (cwd.join(".mcp.json"), file::read_one_of(&cwd, &["snaffle.toml", "snaffle.config.json"])?);
            let has_servers = servers.exists();
            if (has_servers || config.is_some()) && is_trusted(&cwd, &env) {
                files.extend(file::read_servers(&servers)?.into_iter().chain(config));
            } else {
                defaults.notices.extend(has_servers.then(|| untrusted::notice(&servers, &["its MCP servers"])));
                strangers.extend(config);
            }
        }

        let cwd = cwd_of(&files, &defaults);
        for (path, mut options) in files {
            defaults.files.push(ConfigFile { path: path.clone(), has_secret: has_secret(&options) });
            for (name, server) in options.mcp_servers.iter_mut().flatten() {
                let in_file = |error: Error| error.context(format!("{}: MCP server {name}", path.display()));
                *server = snaffle_mcp::expand(server, &cwd, &env).map_err(in_file)?;
            }
            defaults.push(path.display().to_string(), options);
        }
        for (path, options) in strangers {
            let (harmless, left_out) = untrusted::sift(&options, &merge(&defaults.layers), agent, providers)?;
            defaults.notices.extend((!left_out.is_empty()).then(|| untrusted::notice(&path, &left_out)));
            defaults.push(format!("{} (not trusted)", path.display()), harmless);
        }
        Ok(defaults)
    }

    fn push(&mut self, source: String, options: Options) {
        self.sources.push(source);
        self.layers.push(options);
    }
}

/// A header or a variable that only refers to one, as `Bearer ${TOKEN}` does, is no secret.
fn has_secret(file: &Options) -> bool {
    let (routes, servers) = (file.providers.iter().flatten(), file.mcp_servers.iter().flatten());
    let mut maps = (file.headers.iter().chain(&file.env))
        .chain(routes.clone().map(|(_, route)| &route.headers))
        .chain(servers.flat_map(|(_, server)| [&server.headers, &server.env]));
    let is_secret = |(name, value): (&String, &String)| !value.contains("${") && looks_secret(name, value);
    file.api_key.is_some()
        || routes.clone().any(|(_, route)| route.api_key.is_some())
        || maps.any(|map| map.iter().any(is_secret))
        || has_secret_text(&json!(file))
}

/// Finds a well-known kind of token, or a URL with a password, wherever it is.
fn has_secret_text(value: &Value) -> bool {
    match value {
        Value::String(text) => !text.contains("${") && looks_secret("", text),
        Value::Array(items) => items.iter().any(has_secret_text),
        Value::Object(fields) => fields.values().any(has_secret_text),
        _ => false,
    }
}

/// `SNAFFLE_MAX_TURNS` and the like, for every option that is a plain value or a list.
fn from_variables(env: &Env) -> Result<Options> {
    let mut options = Options::default();
    let is_plain = |kind| !matches!(kind, OptionKind::Json | OptionKind::StringMap);
    for option in OPTIONS.iter().filter(|o| is_plain(o.kind) && (file::can_be_written(o) || o.name == "config")) {
        let variable = format!("SNAFFLE_{}", option.name.to_ascii_uppercase());
        let Some(given) = env.get(&variable) else { continue };
        let value = text::value_of(option, &[given]).map_err(|error| error.context(&variable))?;
        let one = Map::from_iter([(option.name.to_owned(), value)]);
        options.overlay(&text::options_of(Value::Object(one)).map_err(|error| error.context(&variable))?);
    }
    Ok(options)
}
