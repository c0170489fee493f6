//! The file system as a command may see it: one description, from which every tier is built.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Component, Path, PathBuf},
};

use serde::{Deserialize, Serialize};

/// The kernel's own limit on the links in one path.
const MAX_LINKS: usize = 40;

/// What a command may do with a file, or with a folder and all that is in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Reach {
    Hidden,
    Read,
    Write,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct View {
    /// Resolved paths. The deepest one around a file decides, and a file with none around it is hidden.
    pub places: BTreeMap<PathBuf, Reach>,
    /// The symbolic links on the way to the places, such as `/bin`, and their targets.
    pub links: BTreeMap<PathBuf, PathBuf>,
    /// The allowed paths as they were named.
    #[serde(skip)]
    pub named: BTreeSet<PathBuf>,
}

impl View {
    /// The place that decides for a resolved path.
    pub fn place_of<'a>(&self, path: &'a Path) -> Option<(&'a Path, Reach)> {
        path.ancestors().find_map(|place| Some((place, *self.places.get(place)?)))
    }

    pub fn reach(&self, path: &Path) -> Reach {
        self.place_of(path).map_or(Reach::Hidden, |(_, reach)| reach)
    }

    /// The reach of the folder that holds a path.
    pub fn reach_around(&self, path: &Path) -> Reach {
        path.parent().map_or(Reach::Hidden, |parent| self.reach(parent))
    }

    pub fn hidden_in_writable(&self) -> impl Iterator<Item = &Path> {
        let hidden = self.places.iter().filter(|(_, reach)| **reach == Reach::Hidden).map(|(path, _)| path.as_path());
        hidden.filter(|path| self.reach_around(path) == Reach::Write)
    }

    /// Decides for a resolved path, whatever is around it.
    pub fn set(&mut self, path: &Path, reach: Reach) {
        self.places.insert(path.to_owned(), reach);
    }

    /// Widens the view by a path, unless that lies in something hidden.
    pub fn allow(&mut self, path: &Path, reach: Reach) {
        let mut links = Vec::new();
        let Some(resolved) = self.resolve(path, &mut links) else { return };
        match self.place_of(&resolved) {
            Some((_, Reach::Hidden)) => return,
            Some((_, present)) if present >= reach => {}
            _ => self.set(&resolved, reach),
        }
        self.links.extend(links);
        self.named.insert(path.to_owned());
    }

    /// Where a path leads. `None` if it is relative, or leads through a link that a command could have made: an
    /// earlier session's `node_modules/.bin -> ~/.ssh` must not become readable by being on `PATH`.
    pub fn resolve(&self, path: &Path, links: &mut Vec<(PathBuf, PathBuf)>) -> Option<PathBuf> {
        let mut resolved = PathBuf::new();
        for part in path.is_absolute().then(|| path.components())? {
            if part == Component::ParentDir {
                resolved.pop();
                continue;
            }
            resolved.push(part);
            if let Ok(target) = fs::read_link(&resolved) {
                if links.len() == MAX_LINKS || self.reach(&resolved) == Reach::Write {
                    return None;
                }
                links.push((resolved.clone(), target.clone()));
                resolved = self.resolve(&resolved.parent()?.join(target), links)?;
            }
        }
        // Such a path cannot be sent to the supervisor.
        resolved.to_str().is_some().then_some(resolved)
    }

    /// Drops what makes no difference, since each place costs time in every command.
    pub fn simplify(&mut self) {
        let whole = self.clone();
        self.places.retain(|path, reach| *reach != whole.reach_around(path));
        self.links.retain(|path, _| whole.reach(path) == Reach::Hidden);
    }
}
