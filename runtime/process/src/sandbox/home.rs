//! The folders that stand in for the user's: a temporary folder and a home for the session, and caches for the
//! workspace. Programs can write their dot files as usual, and find none of the user's logins.

use std::{
    ffi::OsString,
    fs::{self, DirBuilder, Permissions},
    io,
    os::unix::{
        ffi::OsStrExt,
        fs::{DirBuilderExt, PermissionsExt, symlink},
    },
    path::{Path, PathBuf},
};

use snaffle_core::Env;

use super::{
    git_config::GitConfig,
    toolchains::folder_of,
    view::{Reach, View},
};
use crate::looks_secret;

/// Settings of package managers, which are copied without the lines that hold a secret.
const SETTINGS: &[&str] = &[".npmrc", ".config/pip/pip.conf", ".pip/pip.conf", ".config/go/env", ".config/uv/uv.toml"];

/// Variables that move a cache, and its folder among the workspace's caches.
const CACHES: &[(&str, &str)] = &[
    ("GOCACHE", "go-build"),
    ("GOPATH", "go"),
    ("GRADLE_USER_HOME", "gradle"),
    ("npm_config_cache", "npm"),
    ("PIP_CACHE_DIR", "pip"),
    ("UV_CACHE_DIR", "uv"),
    ("YARN_CACHE_FOLDER", "yarn"),
];

pub(super) struct Home {
    /// Holds `tmp` and `home`.
    session: PathBuf,
    cache: PathBuf,
    /// Where every workspace's caches are.
    pub all_caches: Option<PathBuf>,
}

impl Home {
    pub fn new(workspace: &Path, env: &Env) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        let session = builder.prefix("snaffle-").permissions(Permissions::from_mode(0o700)).tempdir()?;
        let session = session.keep().canonicalize()?;
        // With no cache folder to write to, as in a read-only container, caches last for the session.
        let all_caches = env.cache_dir().and_then(|folder| make_private_folder(&folder.join("sandbox")).ok());
        let cache = all_caches.as_ref().and_then(|all| cache_for(workspace, all).ok());
        let home = Self { cache: cache.unwrap_or_else(|| session.join("cache")), session, all_caches };
        for folder in home.folders() {
            make_private_folder(&folder)?;
        }
        Ok(home)
    }

    pub fn tmp(&self) -> PathBuf {
        self.session.join("tmp")
    }

    pub fn path(&self) -> PathBuf {
        self.session.join("home")
    }

    /// Deletes the session's folders. The caches stay.
    pub fn delete(&self) {
        remove_folder(&self.session);
    }

    /// What commands may write to.
    pub fn folders(&self) -> [PathBuf; 3] {
        [self.tmp(), self.path(), self.cache.clone()]
    }

    /// Fills the home, and gives the variables that lead programs to these folders. Call it before any command runs.
    pub fn furnish(
        &self,
        view: &View,
        root: &Path,
        env: &Env,
        network: bool,
    ) -> io::Result<Vec<(&'static str, OsString)>> {
        let mut variables = vec![("TMPDIR", self.tmp()), ("XDG_RUNTIME_DIR", self.tmp())];
        let real = env.home().unwrap_or_default();
        let reach = real.canonicalize().map_or(Reach::Hidden, |real| view.reach(&real));
        if reach != Reach::Write {
            self.link_allowed(view, &real, reach)?;
            self.copy_settings(env, &real, root)?;
            variables.extend([
                ("HOME", self.path()),
                ("GIT_CONFIG_GLOBAL", self.path().join(".gitconfig")),
                ("XDG_CACHE_HOME", self.cache.clone()),
                ("XDG_CONFIG_HOME", self.path().join(".config")),
                ("XDG_DATA_HOME", self.path().join(".local/share")),
                ("XDG_STATE_HOME", self.path().join(".local/state")),
            ]);
        }
        let mut caches = self.toolchain_variables(env, network);
        caches.extend(CACHES.iter().map(|(variable, folder)| (*variable, self.cache.join(folder))));
        // The program's own choice stands if commands can use it.
        let is_usable = |value: &String| view.reach(Path::new(value)) == Reach::Write;
        variables.extend(caches.into_iter().filter(|(variable, _)| !env.added().get(*variable).is_some_and(is_usable)));
        Ok(variables.into_iter().map(|(name, path)| (name, path.into())).collect())
    }

    /// Without the network, cargo and go build from the user's downloads, read-only. With it they need their own.
    fn toolchain_variables(&self, env: &Env, network: bool) -> Vec<(&'static str, PathBuf)> {
        let users_cargo = folder_of("CARGO_HOME", env).unwrap_or_default();
        let cargo = if network || !users_cargo.join("registry").is_dir() {
            // Earlier commands may have left links here, which `cap_std` does not follow out of the folder.
            let _ = cap_std::fs::Dir::open_ambient_dir(&self.cache, cap_std::ambient_authority()).and_then(|cache| {
                cache.create_dir_all("cargo")?;
                let _ = cache.remove_file("cargo/config.toml");
                let mut file = cache
                    .open_with("cargo/config.toml", cap_std::fs::OpenOptions::new().write(true).create_new(true))?;
                io::Write::write_all(&mut file, without_secrets(&text_of(&users_cargo.join("config.toml"))).as_bytes())
            });
            self.cache.join("cargo")
        } else {
            users_cargo
        };
        let users_modules =
            env.get("GOMODCACHE").map(PathBuf::from).or_else(|| Some(folder_of("GOPATH", env)?.join("pkg/mod")));
        let modules = users_modules.filter(|folder| !network && folder.is_dir());
        let mut variables =
            vec![("CARGO_HOME", cargo), ("GOMODCACHE", modules.unwrap_or(self.cache.join("go/pkg/mod")))];
        // These must not be reached through the private home, whose path would end up in what is built.
        for variable in
            ["RUSTUP_HOME", "PYENV_ROOT", "COREPACK_HOME", "PLAYWRIGHT_BROWSERS_PATH", "UV_PYTHON_INSTALL_DIR"]
        {
            variables
                .extend(folder_of(variable, env).filter(|folder| folder.is_dir()).map(|folder| (variable, folder)));
        }
        variables
    }

    /// Makes `~/x` lead to the user's own, wherever that is allowed.
    fn link_allowed(&self, view: &View, real: &Path, reach: Reach) -> io::Result<()> {
        let mut allowed = view.named.clone();
        if reach == Reach::Read {
            allowed.extend(fs::read_dir(real)?.flatten().map(|entry| entry.path()));
        }
        for target in &allowed {
            if let Some(link) = target.strip_prefix(real).ok().and_then(|name| self.vacancy(name)) {
                symlink(target, link)?;
            }
        }
        Ok(())
    }

    fn copy_settings(&self, env: &Env, real: &Path, root: &Path) -> io::Result<()> {
        let config = env.get("XDG_CONFIG_HOME").map_or_else(|| real.join(".config"), PathBuf::from);
        let source =
            |name: &str| name.strip_prefix(".config/").map_or_else(|| real.join(name), |name| config.join(name));
        let git_configs = match env.get("GIT_CONFIG_GLOBAL") {
            Some(path) => vec![path.into()],
            None => vec![source(".config/git/config"), source(".gitconfig")],
        };
        let git = GitConfig::read(&git_configs, real, root);
        let mut files = vec![
            (".gitconfig", git.settings),
            (super::git_config::EXCLUDES, git.excludes),
            // Else each session's first `go` starts an uploader that outlives it.
            (".config/go/telemetry/mode", "off".to_owned()),
        ];
        files.extend(SETTINGS.iter().map(|name| (*name, without_secrets(&text_of(&source(name))))));
        for (name, text) in files.iter().filter(|(_, text)| !text.is_empty()) {
            if let Some(path) = self.vacancy(Path::new(name)) {
                fs::write(path, text)?;
            }
        }
        Ok(())
    }

    /// Makes room for a new entry of the home. `None` if it is there already, or would lie behind a link.
    fn vacancy(&self, name: &Path) -> Option<PathBuf> {
        let path = self.path().join(name);
        let leaves = name.iter().any(|part| part == "..") || path.ancestors().any(Path::is_symlink);
        (!leaves && !path.exists() && fs::create_dir_all(path.parent()?).is_ok()).then_some(path)
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        self.delete();
    }
}

/// Makes a folder that only this user can enter, and gives its resolved path.
pub(super) fn make_private_folder(path: &Path) -> io::Result<PathBuf> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    path.canonicalize()
}

/// A workspace's cache folder. A link beside it names the workspace, so that it can be deleted once that is gone.
fn cache_for(workspace: &Path, all: &Path) -> io::Result<PathBuf> {
    let folder = make_private_folder(&all.join(&blake3::hash(workspace.as_os_str().as_bytes()).to_hex()[..24]))?;
    if symlink(workspace, folder.join("workspace")).is_ok() {
        for other in fs::read_dir(all)?.flatten().map(|entry| entry.path()) {
            let link = other.join("workspace");
            if other != folder && link.is_symlink() && link.try_exists().is_ok_and(|exists| !exists) {
                remove_folder(&other);
            }
        }
    }
    make_private_folder(&folder.join("cache"))
}

/// Deletes a folder, even if it holds read-only ones as go's module cache does.
fn remove_folder(path: &Path) {
    fn unlock(folder: &cap_std::fs::Dir) {
        let entries = folder.entries().into_iter().flatten().flatten();
        for entry in entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())) {
            let _ = folder
                .set_permissions(entry.file_name(), cap_std::fs::Permissions::from_std(Permissions::from_mode(0o700)));
            let _ = entry.open_dir().map(|inner| unlock(&inner));
        }
    }
    if fs::remove_dir_all(path).is_err() {
        let _ = cap_std::fs::Dir::open_ambient_dir(path, cap_std::ambient_authority()).map(|folder| unlock(&folder));
        let _ = fs::remove_dir_all(path);
    }
}

/// A regular file's text; empty for anything else.
pub(super) fn text_of(path: &Path) -> String {
    let bytes = if path.is_file() { fs::read(path).unwrap_or_default() } else { Vec::new() };
    String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned()
}

fn is_secret_line(line: &str) -> bool {
    // Every side of every `=` may be a name, as in `registry = { token = "..." }`.
    line.rsplit_once('=').is_some_and(|(names, value)| looks_secret(names, value.trim())) || looks_secret("", line)
}

pub(super) fn holds_no_secret(path: &Path) -> bool {
    !text_of(path).lines().any(is_secret_line)
}

fn without_secrets(text: &str) -> String {
    text.lines().filter(|line| !is_secret_line(line)).flat_map(|line| [line, "\n"]).collect()
}
