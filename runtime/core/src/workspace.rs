//! Where a session may read and write: one description, shared by the policy, the file tools and the sandbox.

use std::{
    collections::VecDeque,
    ffi::OsStr,
    fs,
    io::{self, Read},
    path::{Component, Path, PathBuf},
};

/// Files and folders that another program runs unasked, or that grant permissions. They count at any depth.
const PROTECTED: &[&str] = &[
    "snaffle.toml",
    "snaffle.config.json",
    ".snaffle",
    ".mcp.json",
    ".claude.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".claude/hooks",
    ".claude/agents",
    ".vscode/tasks.json",
    ".gitconfig",
    ".githooks",
    ".husky",
    ".config/git",
    ".config/snaffle",
    ".config/fish",
    ".config/autostart",
    ".config/systemd",
    ".ssh",
    ".profile",
    ".bashrc",
    ".bash_profile",
    ".bash_login",
    ".bash_logout",
    ".zshrc",
    ".zshenv",
    ".zprofile",
    ".zlogin",
];

/// What, in a git directory, runs code or says where the config and hooks are.
const PROTECTED_IN_GIT: &[&str] = &["config", "config.worktree", "hooks", "commondir"];

/// The kernel's own limit on the links in one path.
const MAX_LINKS: usize = 40;
/// How far submodules and config includes are followed.
const MAX_DEPTH: usize = 8;
const MAX_GIT_FILE: u64 = 1 << 20;

/// The most entries that [`Workspace::survey`] looks at, since a command waits for it.
const MAX_SURVEYED: usize = 20_000;
/// Large folders that a tool fills.
const NOT_SURVEYED: &[&str] = &[".git", ".venv", "__pycache__", "node_modules", "target", "venv"];

/// A session's boundaries on disk. All paths are absolute, with symbolic links resolved.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Workspace {
    /// The `cwd` option.
    pub root: PathBuf,
    /// The `add_dirs` option.
    pub more_roots: Vec<PathBuf>,
    /// Other places that file tools may read: the session's long output, and its skills.
    pub readable: Vec<PathBuf>,
    /// Our session store, credentials and user config. Out of reach even when they lie inside a root, except for
    /// what is in `readable`. They need not exist.
    pub private: Vec<PathBuf>,
    /// More files that may be read but not changed: the config files and extensions that the options name.
    pub protected: Vec<PathBuf>,
    /// Whether the boundaries are lifted, as in `yolo` mode.
    pub unbounded: bool,
}

impl Workspace {
    /// The root and the added folders.
    pub fn roots(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.root).chain(&self.more_roots).map(PathBuf::as_path)
    }

    /// Where a path, absolute or relative to the root, really leads. The other methods take its result.
    pub fn resolve(&self, path: impl AsRef<Path>) -> io::Result<PathBuf> {
        resolve_path(&self.root, path.as_ref())
    }

    /// Whether the path is in a root, and not private.
    pub fn contains(&self, path: &Path) -> bool {
        self.roots().any(|root| root.is_absolute() && path.starts_with(root)) && !self.is_private(path)
    }

    /// Whether the path is in our store, credentials or user config, and not in a root that lies deeper still.
    pub fn is_private(&self, path: &Path) -> bool {
        let in_a_root_below = |private: &Path| {
            self.roots().any(|root| root != private && root.starts_with(private) && path.starts_with(root))
        };
        self.private.iter().any(|private| starts_with(path, private) && !in_a_root_below(private))
    }

    /// Whether a file tool may read the path.
    pub fn can_read(&self, path: &Path) -> bool {
        // A readable place opens its own part of what is private, but nothing private that lies within it.
        let private_within = |place: &Path| {
            self.private
                .iter()
                .any(|private| private != place && private.starts_with(place) && starts_with(path, private))
        };
        self.unbounded
            || self.contains(path)
            || self.readable.iter().any(|place| path.starts_with(place) && !private_within(place))
    }

    /// Whether a file tool may write the path. Only git itself has business in `.git`.
    pub fn can_write(&self, path: &Path) -> bool {
        self.unbounded
            || self.contains(path) && !self.names_in_root(path).contains("/.git/") && !self.is_protected(path)
    }

    /// Whether changing the path could make something run later, or widen permissions.
    pub fn is_protected(&self, path: &Path) -> bool {
        let names = self.names_in_root(path);
        names.ends_with("/.git/")
            || PROTECTED.iter().any(|name| names.contains(&format!("/{name}/")))
            || self.controls_a_repository(path)
            || self.protected_paths().iter().any(|protected| starts_with(path, protected))
    }

    /// The protected files and folders of each root, whether or not they exist, and the targets of those that are
    /// links. It walks no tree, so it leaves out what [`Self::is_protected`] finds in subfolders.
    pub fn protected_paths(&self) -> Vec<PathBuf> {
        let mut paths = self.protected.clone();
        for root in self.roots() {
            paths.extend(PROTECTED.iter().map(|name| root.join(name)));
            let dot_git = root.join(".git");
            if dot_git.symlink_metadata().is_ok_and(|found| !found.is_dir()) {
                paths.push(dot_git);
            }
            for git_dir in git_dirs_of(root) {
                paths.extend(PROTECTED_IN_GIT.iter().map(|name| git_dir.join(name)));
                paths.extend(children(&git_dir.join("hooks"), fs::FileType::is_symlink));
                for config in ["config", "config.worktree"] {
                    named_in_config(&git_dir.join(config), top_of(root), 0, &mut paths);
                }
            }
        }
        // The target of a linked `.git` is a git directory, of which only some parts are protected.
        let targets = paths.iter().filter(|path| !path.ends_with(".git")).filter_map(|path| {
            let base = self.roots().find(|root| path.starts_with(root)).unwrap_or(Path::new("/"));
            resolve_path(base, path.strip_prefix(base).ok()?).ok()
        });
        paths.extend(targets.collect::<Vec<_>>());
        // A hooks path of `.` would otherwise freeze the whole workspace.
        paths.retain(|path| !self.root.starts_with(path));
        paths.sort();
        paths.dedup();
        paths
    }

    /// Whether a folder's entry of this name is protected, or holds something that may be.
    pub fn may_protect(name: &OsStr) -> bool {
        PROTECTED.iter().any(|protected| Path::new(protected).iter().next() == Some(name))
    }

    /// The first 20,000 entries below these folders, the nearest first. It follows no links, and stays out of `.git`,
    /// installed packages and build output.
    pub fn survey<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Vec<(PathBuf, fs::FileType)> {
        let mut queue: VecDeque<_> = folders.into_iter().map(Path::to_owned).collect();
        let mut found = Vec::new();
        while let Some(folder) = queue.pop_front().filter(|_| found.len() < MAX_SURVEYED) {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_SURVEYED - found.len()) {
                let Ok(kind) = entry.file_type() else { continue };
                if kind.is_dir() && !NOT_SURVEYED.iter().any(|name| entry.file_name() == *name) {
                    queue.push_back(entry.path());
                }
                found.push((entry.path(), kind));
            }
        }
        found
    }

    /// The git directories of the roots' repositories, with those of their submodules and worktrees.
    pub fn git_dirs(&self) -> Vec<PathBuf> {
        self.roots().flat_map(git_dirs_of).collect()
    }

    /// The path below its root as `/a/b/`, in lower case, since many file systems ignore case.
    fn names_in_root(&self, path: &Path) -> String {
        let below = self.roots().find_map(|root| path.strip_prefix(root).ok()).unwrap_or(path);
        format!("/{}/", fold(below))
    }

    /// Whether the path is the config or a hook of any repository, or would turn a folder with those into one.
    fn controls_a_repository(&self, path: &Path) -> bool {
        path.ancestors().take_while(|part| *part != self.root).any(|part| {
            let (Some(folder), Some(name)) = (part.parent(), part.file_name()) else { return false };
            let name = fold(name.as_ref());
            let is_git_dir = || folder.join("HEAD").is_file();
            let in_dot_git = || self.names_in_root(folder).ends_with("/.git/");
            if PROTECTED_IN_GIT.contains(&name.as_str()) {
                return in_dot_git() || is_git_dir();
            }
            let has_controls = || PROTECTED_IN_GIT.iter().any(|name| folder.join(name).exists());
            name == "head" && part == path && !is_git_dir() && has_controls()
        })
    }
}

/// Where `path` really leads when followed from `base`, which is itself resolved. Every symbolic link is followed,
/// dangling ones too, and names that do not exist yet are kept.
pub fn resolve_path(base: &Path, path: &Path) -> io::Result<PathBuf> {
    let mut resolved = base.to_owned();
    follow(&mut resolved, path, &mut 0)?;
    Ok(resolved)
}

fn follow(resolved: &mut PathBuf, path: &Path, links: &mut usize) -> io::Result<()> {
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(resolved.pop()),
            Component::RootDir | Component::Prefix(_) => resolved.push(part),
            Component::Normal(name) => {
                resolved.push(name);
                match fs::read_link(&resolved) {
                    Ok(_) if *links == MAX_LINKS => return Err(io::Error::other("its symbolic links form a loop")),
                    Ok(target) => {
                        *links += 1;
                        resolved.pop();
                        follow(resolved, &target, links)?;
                    }
                    // Past the system's limit on a path's length, a link could go unseen.
                    Err(error) if error.kind() == io::ErrorKind::InvalidFilename => return Err(error),
                    Err(_) => {}
                }
            }
        }
    }
    Ok(())
}

/// A path as a file system that ignores case sees it. Going through upper case folds `ſ` and `K` too.
fn fold(path: &Path) -> String {
    path.to_string_lossy().to_uppercase().to_lowercase()
}

fn starts_with(path: &Path, prefix: &Path) -> bool {
    let mut parts = path.iter();
    prefix.iter().all(|want| {
        parts.next().is_some_and(|got| {
            got.eq_ignore_ascii_case(want) || !got.is_ascii() && fold(got.as_ref()) == fold(want.as_ref())
        })
    })
}

/// The top of the working tree that holds `root`.
fn top_of(root: &Path) -> &Path {
    root.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(root)
}

fn git_dirs_of(root: &Path) -> Vec<PathBuf> {
    let top = top_of(root);
    let Ok(mut own) = resolve_path(top, Path::new(".git")) else { return Vec::new() };
    if let Some(target) = read_git_file(&own).strip_prefix("gitdir:") {
        own = resolve_path(top, Path::new(target.trim())).unwrap_or(own);
    }
    let common = resolve_path(&own, Path::new(read_git_file(&own.join("commondir")).trim())).unwrap_or(own.clone());
    let mut found = Vec::new();
    collect_git_dirs(common, 0, &mut found);
    if own.join("HEAD").is_file() && !found.contains(&own) {
        found.push(own);
    }
    found
}

fn collect_git_dirs(folder: PathBuf, depth: usize, found: &mut Vec<PathBuf>) {
    let is_git_dir = folder.join("HEAD").is_file();
    if depth == MAX_DEPTH || depth == 0 && !is_git_dir {
        return;
    }
    // A submodule's name can have slashes, so there may be plain folders on the way to it.
    let places = if is_git_dir { vec![folder.join("modules"), folder.join("worktrees")] } else { vec![folder.clone()] };
    if is_git_dir {
        found.push(folder);
    }
    for child in places.iter().flat_map(|place| children(place, fs::FileType::is_dir)) {
        collect_git_dirs(child, depth + 1, found);
    }
}

/// Adds the hooks folder and the included files that a git config names.
fn named_in_config(config: &Path, top: &Path, depth: usize, paths: &mut Vec<PathBuf>) {
    let mut section = String::new();
    for mut line in read_git_file(config).lines().map(str::trim) {
        if let Some((header, rest)) = line.strip_prefix('[').and_then(|line| line.rsplit_once(']')) {
            (section, line) = (header.to_lowercase(), rest);
        }
        let Some((key, value)) = line.split_once('=') else { continue };
        let value = match value.trim().strip_prefix('"') {
            Some(quoted) => quoted.split('"').next(),
            None => value.split(['#', ';']).next().map(str::trim),
        };
        let (key, value) = (key.trim().to_lowercase(), Path::new(value.unwrap_or_default()));
        if section == "core" && key == "hookspath" {
            paths.extend(resolve_path(top, value));
        } else if section.starts_with("include") && key == "path" && depth < MAX_DEPTH {
            let Ok(included) = resolve_path(config.parent().unwrap_or(top), value) else { continue };
            if !paths.contains(&included) {
                paths.push(included.clone());
                named_in_config(&included, top, depth + 1, paths);
            }
        }
    }
}

/// A small file's text; empty for anything else, such as a FIFO that would block.
fn read_git_file(path: &Path) -> String {
    let mut bytes = Vec::new();
    if path.is_file() {
        _ = fs::File::open(path).and_then(|file| file.take(MAX_GIT_FILE).read_to_end(&mut bytes));
    }
    String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned()
}

fn children(folder: &Path, wanted: fn(&fs::FileType) -> bool) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(move |entry| entry.file_type().is_ok_and(|kind| wanted(&kind))).map(|entry| entry.path())
}
