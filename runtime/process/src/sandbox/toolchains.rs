//! What commands may read so that programs run: the system, and toolchains wherever they are installed.

use std::{
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use snaffle_core::Env;

use super::view::{Reach, View};

#[cfg(not(target_os = "macos"))]
const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /opt /sys /etc/resolv.conf /etc/localtime /nix \
                      /gnu/store /run/current-system /snap /home/linuxbrew/.linuxbrew /var/cache/fontconfig";
#[cfg(target_os = "macos")]
const SYSTEM: &str = "/usr /bin /sbin /etc /opt /nix /System/Library /System/Cryptexes /Applications /Library/Apple \
                      /System/Volumes/Preboot/Cryptexes /Library/Developer /Library/Frameworks /Library/Java \
                      /var/db/timezone /var/db/dyld /var/select /var/db/xcode_select_link /etc/resolv.conf";

/// Each toolchain manager: the variable that names its folder, the folder's usual place in the home folder, and the
/// parts of it that hold no login (`.` for all of it).
const MANAGERS: &[(&str, &str, &str)] = &[
    ("ASDF_DATA_DIR", ".asdf", "."),
    ("BUN_INSTALL", ".bun", "bin install"),
    ("CARGO_HOME", ".cargo", "bin registry git"),
    ("COREPACK_HOME", ".cache/node/corepack", "."),
    ("FNM_DIR", ".local/share/fnm", "node-versions aliases"),
    ("GOPATH", "go", "bin pkg/mod"),
    ("MISE_DATA_DIR", ".local/share/mise", "."),
    ("NVM_DIR", ".nvm", "versions alias nvm.sh nvm-exec"),
    ("PIPX_HOME", ".local/share/pipx", "venvs shared"),
    ("PLAYWRIGHT_BROWSERS_PATH", ".cache/ms-playwright", "."),
    ("PYENV_ROOT", ".pyenv", "."),
    ("PYTHONUSERBASE", ".local", "lib"),
    ("RBENV_ROOT", ".rbenv", "."),
    ("RUSTUP_HOME", ".rustup", "."),
    ("SDKMAN_DIR", ".sdkman", "candidates"),
    ("UV_PYTHON_INSTALL_DIR", ".local/share/uv/python", "."),
    ("VOLTA_HOME", ".volta", "."),
];

/// More in the home folder that toolchains read.
const IN_HOME: &str = ".m2/repository .tool-versions .python-version .config/git/ignore .config/git/attributes";

/// Variables that name a toolchain, a package cache or certificates.
const VARIABLES: &str = "GOROOT GOMODCACHE JAVA_HOME DOTNET_ROOT SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE \
                         REQUESTS_CA_BUNDLE NODE_EXTRA_CA_CERTS GIT_SSL_CAINFO PIP_CERT CARGO_HTTP_CAINFO";

/// What an installation keeps beside its `bin`. The rest of that folder may be anything.
const BESIDE_BIN: &str = "lib lib64 libexec include share conda-meta ssl pyvenv.cfg";

/// Where the manager with this variable is installed.
pub(super) fn folder_of(variable: &str, env: &Env) -> Option<PathBuf> {
    let usual = || Some(env.home()?.join(MANAGERS.iter().find(|manager| manager.0 == variable)?.1));
    env.get(variable).and_then(|value| std::env::split_paths(&value).next()).or_else(usual)
}

/// Adds the system and the toolchains to a view that already has all its writable places.
pub(super) fn allow(view: &mut View, env: &Env) {
    let mut finder = Finder { view, home: env.home().and_then(|home| home.canonicalize().ok()) };
    finder.allow_in(Path::new("/"), SYSTEM);
    for (variable, _, parts) in MANAGERS {
        if let Some(folder) = folder_of(variable, env) {
            finder.allow_in(&folder, parts);
        }
    }
    if let Some(home) = env.home() {
        finder.allow_in(&home, IN_HOME);
    }
    for value in VARIABLES.split_whitespace().filter_map(|variable| env.get(variable)) {
        finder.allow(Path::new(&value));
    }
    let cargo_config = folder_of("CARGO_HOME", env).map(|folder| folder.join("config.toml"));
    if let Some(path) = cargo_config.filter(|path| super::home::holds_no_secret(path)) {
        finder.allow(&path);
    }
    let environments = ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(|variable| env.get(variable));
    let search_path = env.get("PATH").unwrap_or_default();
    for folder in std::env::split_paths(&search_path).chain(environments.map(|prefix| Path::new(&prefix).join("bin"))) {
        finder.allow_programs(&folder);
    }
    // The virtual environment that we are installed in is the program's own, also when it is not activated.
    let own = std::env::current_exe().ok().and_then(|binary| Some(binary.parent()?.to_owned()));
    if let Some(bin) = own.filter(|bin| bin.with_file_name("pyvenv.cfg").is_file()) {
        finder.allow_programs(&bin);
    }
}

struct Finder<'a> {
    view: &'a mut View,
    home: Option<PathBuf>,
}

impl Finder<'_> {
    fn allow_in(&mut self, folder: &Path, parts: &str) {
        for part in parts.split_whitespace() {
            self.allow(&folder.join(part).components().collect::<PathBuf>());
        }
    }

    fn allow(&mut self, path: &Path) {
        if path.canonicalize().is_ok_and(|resolved| !self.is_too_wide(&resolved)) {
            self.view.allow(path, Reach::Read);
        }
    }

    /// Whether it holds the user's files in general, as a careless `PATH=~:/tmp` would give away.
    fn is_too_wide(&self, path: &Path) -> bool {
        let is_personal = |home: &PathBuf| {
            [".config", ".local/share", ".cache"].iter().any(|folder| home.join(folder).starts_with(path))
        };
        self.home.as_ref().is_some_and(is_personal)
            || ["/tmp", "/var/tmp"].iter().any(|tmp| Path::new(tmp).starts_with(path))
    }

    /// A folder on `PATH`, and the installations that the links in it lead to.
    fn allow_programs(&mut self, folder: &Path) {
        let Some(resolved) = self.view.resolve(folder, &mut Vec::new()) else { return };
        let was_hidden = self.view.reach(&resolved) == Reach::Hidden;
        self.allow_installation(folder);
        if !was_hidden || self.view.reach(&resolved) != Reach::Read {
            return;
        }
        for entry in fs::read_dir(&resolved).into_iter().flatten().flatten() {
            if !entry.file_type().is_ok_and(|kind| kind.is_symlink()) {
                continue;
            }
            let Some(target) = self.view.resolve(&entry.path(), &mut Vec::new()).filter(|path| path.is_file()) else {
                continue;
            };
            let bin = target.parent().filter(|bin| bin.ends_with("bin") && self.view.reach(bin) == Reach::Hidden);
            if let Some(bin) = bin {
                self.allow_installation(bin);
            }
            self.allow(&entry.path());
        }
    }

    fn allow_installation(&mut self, bin: &Path) {
        self.allow(bin);
        let is_prefix = |prefix: &&Path| bin.ends_with("bin") && prefix.canonicalize().ok() != self.home;
        if let Some(prefix) = bin.parent().filter(is_prefix) {
            self.allow_in(prefix, BESIDE_BIN);
        }
    }
}

/// What in `/etc` not everyone may read: password hashes and keys. Only root needs to be kept from it.
pub(super) fn system_secrets() -> &'static [PathBuf] {
    static SECRETS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let mut found = Vec::new();
        if let (true, Ok(etc)) = (rustix::process::geteuid().is_root(), fs::canonicalize("/etc")) {
            find_unreadable(&etc, &mut found);
        }
        found
    });
    &SECRETS
}

fn find_unreadable(folder: &Path, found: &mut Vec<PathBuf>) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink())) {
        match entry.metadata() {
            Ok(metadata) if metadata.mode() & 0o004 == 0 && metadata.len() > 0 => found.push(entry.path()),
            Ok(metadata) if metadata.is_dir() => find_unreadable(&entry.path(), found),
            _ => {}
        }
    }
}
