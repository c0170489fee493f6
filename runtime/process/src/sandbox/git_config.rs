//! The part of the user's git config that commands get. The rest may need keys and helpers that are out of reach.

use std::path::{Path, PathBuf};

use super::home::text_of;

/// The copy of the user's list of ignored files, in the private home.
pub(super) const EXCLUDES: &str = ".gitignore_global";

const SETTINGS: &[&str] =
    &["user.name", "user.email", "init.defaultbranch", "core.autocrlf", "core.eol", "pull.rebase", "safe.directory"];

/// Ends a circle of includes.
const MAX_FILES: usize = 32;

pub(super) struct GitConfig<'a> {
    /// The text of a `.gitconfig`.
    pub settings: String,
    /// The text of [`EXCLUDES`].
    pub excludes: String,
    home: &'a Path,
    workspace: &'a Path,
    files_read: usize,
}

impl<'a> GitConfig<'a> {
    /// Reads these files and those that they include, as git would in `workspace`.
    pub fn read(files: &[PathBuf], home: &'a Path, workspace: &'a Path) -> Self {
        let mut config = Self { settings: String::new(), excludes: String::new(), home, workspace, files_read: 0 };
        files.iter().for_each(|file| config.add(file));
        config
    }

    fn add(&mut self, file: &Path) {
        self.files_read += 1;
        if self.files_read > MAX_FILES {
            return;
        }
        let (text, mut section, mut condition) = (text_of(file), String::new(), "");
        for line in text.lines().map(str::trim) {
            if let Some((header, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
                let (name, quoted) = header.split_once(' ').unwrap_or((header, ""));
                (section, condition) = (name.to_lowercase(), quoted.trim_matches([' ', '"']));
                continue;
            }
            let Some((key, value)) = line.split_once('=') else { continue };
            let path = self.locate(value.split(['#', ';']).next().unwrap_or(value).trim().trim_matches('"'), file);
            match format!("{section}.{}", key.trim().to_lowercase()).as_str() {
                "include.path" => self.add(&path),
                "includeif.path" if self.holds(condition, file) => self.add(&path),
                "core.excludesfile" => {
                    self.excludes = text_of(&path);
                    self.settings += &format!("[core]\nexcludesfile = ~/{EXCLUDES}\n");
                }
                name if SETTINGS.contains(&name) && condition.is_empty() => {
                    self.settings += &format!("[{section}]\n{line}\n");
                }
                _ => {}
            }
        }
    }

    /// Whether a condition such as `gitdir:~/work/` holds. Other kinds, and wildcards within the folder, never do.
    fn holds(&self, condition: &str, file: &Path) -> bool {
        let Some(("gitdir" | "gitdir/i", pattern)) = condition.split_once(':') else { return false };
        let folder = pattern.trim_end_matches("**");
        let git_dir = self.workspace.join(".git");
        if folder.starts_with(['/', '~', '.']) {
            let is_around = |real: PathBuf| git_dir == real || folder.ends_with('/') && git_dir.starts_with(real);
            return self.locate(folder, file).canonicalize().is_ok_and(is_around);
        }
        folder.ends_with('/') && git_dir.to_string_lossy().contains(&format!("/{}", folder.trim_start_matches("**/")))
    }

    fn locate(&self, path: &str, file: &Path) -> PathBuf {
        path.strip_prefix("~/").map_or_else(|| file.with_file_name("").join(path), |rest| self.home.join(rest))
    }
}
