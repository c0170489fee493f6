//! Git's ignore rules, applied in and outside repositories.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};
use parking_lot::Mutex;

const MAX_RULES_BYTES: u64 = 1 << 20;

static USERS_RULES: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| gitconfig_excludes_path().and_then(|path| path.canonicalize().ok()));

/// The rules that hold in one folder, the nearest last.
#[derive(Clone, Default)]
pub(super) struct Rules(Vec<Arc<Gitignore>>);

impl Rules {
    pub fn ignore(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self.0.iter().rev().map(|rules| rules.matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

/// Rules by their folder and file. Compiling them costs more than walking a small workspace.
#[derive(Default)]
pub(super) struct Compiled(Mutex<HashMap<[PathBuf; 2], Version>>);

/// A file's text, and the rules in it.
type Version = (Vec<u8>, Arc<Gitignore>);

impl Compiled {
    /// The rules that reach `root` from the repository around it.
    pub fn above(&self, root: &Path) -> Rules {
        let folders: Vec<_> = root.ancestors().collect();
        let top = folders.iter().position(|folder| folder.join(".git").exists()).unwrap_or(0);
        let mut rules = Rules::default();
        for depth in (1..=top).rev() {
            rules = self.inside(folders[depth], &rules, depth == top, true);
            if rules.ignore(folders[depth - 1], true) {
                // The workspace is no part of that repository, whose rules might hide all of it.
                return Rules::default();
            }
        }
        rules
    }

    /// The rules inside `folder`. A repository takes none from outside.
    pub fn inside(&self, folder: &Path, outer: &Rules, is_repository: bool, has_rules: bool) -> Rules {
        let mut rules = if is_repository {
            let files = USERS_RULES.clone().into_iter().chain([folder.join(".git/info/exclude")]);
            Rules(files.filter_map(|file| self.load(folder, file)).collect())
        } else {
            outer.clone()
        };
        if has_rules {
            rules.0.extend(self.load(folder, folder.join(".gitignore")));
        }
        rules
    }

    fn load(&self, folder: &Path, file: PathBuf) -> Option<Arc<Gitignore>> {
        fs::symlink_metadata(&file).ok().filter(|found| found.is_file() && found.len() <= MAX_RULES_BYTES)?;
        let text = fs::read(&file).ok()?;
        let key = [folder.to_owned(), file];
        let known = self.0.lock().get(&key).filter(|(old, _)| *old == text).map(|(_, rules)| rules.clone());
        let rules = known.or_else(|| {
            let mut builder = GitignoreBuilder::new(folder);
            for line in String::from_utf8_lossy(&text).trim_start_matches('\u{feff}').lines() {
                // A bad pattern matches nothing, as in git.
                builder.add_line(None, line).ok();
            }
            let rules = Arc::new(builder.build().ok()?);
            self.0.lock().insert(key, (text, rules.clone()));
            Some(rules)
        });
        rules.filter(|rules| !rules.is_empty())
    }
}
