//! Which deletions are routine, which are destructive, and which cross a red line.

use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;

use super::{
    Effect, Part, Shell, Use,
    words::{Word, has_flag, operands},
};

pub(super) const WIPES: &str = "would wreck the system or the home folder";

/// The most files that one command may name and still not be deleting in bulk.
const FEW: usize = 10;
/// Folders that only ever hold what a tool can make again.
const CACHES: &str = "__pycache__ node_modules .pytest_cache .mypy_cache .ruff_cache .tox .nox .next .nuxt .turbo \
                      .parcel-cache .gradle htmlcov .DS_Store .coverage";
/// Folders that usually hold build output, but hold sources in some projects.
const OUTPUTS: &str = "build _build dist out target bin obj coverage .cache .venv venv tmp";
const SCRATCH_EXTENSIONS: &str = "pyc pyo o class tmp orig rej egg-info tsbuildinfo";
const SYSTEM: &str = "/bin /boot /dev /etc /home /lib /lib64 /opt /root /sbin /srv /sys /usr /usr/bin /usr/lib /var \
                      /Applications /Library /System /Users /private /private/etc /private/var";

fn is_in(list: &str, name: Option<&std::ffi::OsStr>) -> bool {
    list.split_whitespace().any(|listed| name.is_some_and(|name| name == listed))
}

fn is_scratch(path: &Path) -> bool {
    is_in(CACHES, path.file_name()) || is_in(SCRATCH_EXTENSIONS, path.extension())
}

pub(super) fn is_disk(path: &Path) -> bool {
    let disks = ["sd", "hd", "vd", "xvd", "nvme", "mmcblk", "md", "dm-", "mapper/", "disk", "rdisk"];
    let device = path.to_str().and_then(|path| path.strip_prefix("/dev/"));
    device.is_some_and(|device| disks.iter().any(|disk| device.starts_with(disk)))
}

/// What `{}` stands for after these tests of `find`. It counts as known only if they pick out caches by name.
pub(super) fn found_by(tests: &[&str]) -> Word {
    let name = match tests {
        ["-name", name, rest @ ..] | ["-type", _, "-name", name, rest @ ..] => {
            matches!(rest, [] | ["-prune"] | ["-type", _] | ["-type", _, "-prune"]).then_some(*name)
        }
        _ => None,
    };
    name.filter(|name| is_scratch(Path::new(name))).map_or(Word::unknown("{}"), Word::plain)
}

impl Shell<'_> {
    pub(super) fn remove(&mut self, part: &mut Part, args: &[Word]) {
        part.raise(Effect::Ordinary, "");
        part.is_file_command = true;
        let recursive = has_flag(args, "-r -R --recursive");
        let mut valuable = 0;
        for target in operands(args) {
            if recursive && self.is_vital(target) {
                part.raise(Effect::RedLine, WIPES);
            }
            let (paths, complete) = self.entries(&target.text);
            if !target.known || !complete {
                part.may_stray = true;
                if !target.text.starts_with("$TMPDIR/") || target.text.contains("..") || !self.scene.sandboxed {
                    part.raise(Effect::Destructive, "deletes files that are only known when it runs");
                }
            } else if !paths.iter().all(|path| self.is_disposable(path)) {
                valuable += 1;
                if recursive {
                    part.raise(Effect::Destructive, "recursively deletes what is not known to be build output");
                } else if target.glob.is_some() || valuable > FEW {
                    part.raise(Effect::Destructive, "deletes files in bulk");
                }
            }
            part.paths.extend(paths.into_iter().map(|path| (path, Use::Write)));
        }
    }

    /// As `locate`, except that a link stands for itself, as it does to `rm`.
    fn entries(&mut self, path: &str) -> (Vec<PathBuf>, bool) {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
        if matches!(name, "" | "." | "..") {
            return self.locate(path);
        }
        let (folders, complete) = self.locate(folder);
        (folders.into_iter().map(|folder| folder.join(name)).collect(), complete)
    }

    /// Whether a word is the root, a system folder or the home folder, or everything in one.
    pub(super) fn is_vital(&mut self, word: &Word) -> bool {
        let everything = word.glob.as_ref().or(Some(&word.text).filter(|_| !word.known));
        let everything =
            everything.and_then(|glob| glob.strip_suffix('*')).filter(|g| g.is_empty() || g.ends_with('/'));
        let text = everything.unwrap_or(&word.text);
        if !word.known && matches!(text.trim_end_matches(['/', '.']), "$HOME" | "${HOME}" | "~") {
            return true;
        }
        let (paths, complete) = self.entries(text);
        let is_home = |path: &Path| self.scene.home.is_some_and(|home| home.starts_with(path));
        let is_vital =
            |path: &PathBuf| path.parent().is_none() || is_in(SYSTEM, Some(path.as_os_str())) || is_home(path);
        complete && !word.text.is_empty() && paths.iter().any(is_vital)
    }

    fn is_disposable(&self, path: &Path) -> bool {
        let workspace = self.scene.workspace;
        let Some(root) = workspace.roots().find(|root| path.starts_with(root)) else {
            // The sandbox has a temporary folder of its own, so what is not there now was made by its commands.
            let in_tmp = path.ancestors().find(|folder| folder.parent() == Some(Path::new("/tmp")));
            return self.scene.sandboxed && in_tmp.is_some_and(|folder| folder.symlink_metadata().is_err());
        };
        let is_output = |folder: &Path| {
            let marked = || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|mark| folder.join(mark).exists());
            is_in(OUTPUTS, folder.file_name()) && (!folder.exists() || marked() || is_ignored(folder, root))
        };
        path.ancestors().take_while(|folder| *folder != root).any(|folder| is_scratch(folder) || is_output(folder))
    }
}

/// Whether a .gitignore between the root and the folder covers it.
fn is_ignored(folder: &Path, root: &Path) -> bool {
    let files =
        folder.ancestors().skip(1).take_while(|above| above.starts_with(root)).map(|above| above.join(".gitignore"));
    let verdict = |file: PathBuf| {
        let ignore = Gitignore::new(file).0;
        let found = ignore.matched(folder, true);
        (!found.is_none()).then(|| found.is_ignore())
    };
    files.filter(|file| file.is_file()).find_map(verdict).unwrap_or(false)
}
