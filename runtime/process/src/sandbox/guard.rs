//! Protected files that the system cannot keep from changing: noted before a command, and put back after it.
//!
//! The runtime takes the [`Baseline`]. The supervisor restores it, so that happens even if the runtime is killed.

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    fs,
    io::{self, Read, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    sync::{Arc, Weak},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use cap_std::fs::{Dir, MetadataExt, OpenOptions, OpenOptionsExt, Permissions};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::view::View;

/// Where, in the workspace, a version that is taken out goes. It may be the user's own edit, so it is not deleted.
pub const REJECTED_FOLDER: &str = ".snaffle-rejected";

/// The most bytes of protected files that are held for one command.
const MAX_BYTES: u64 = 16 << 20;

/// What `git init`, `git clone` and naming an author write. A new git config may hold these, since none runs anything.
const HARMLESS_IN_GIT: &str = "core.repositoryformatversion core.filemode core.bare core.logallrefupdates \
                               core.ignorecase core.precomposeunicode core.symlinks extensions.objectformat \
                               extensions.refstorage user.name user.email remote.url remote.fetch branch.remote \
                               branch.merge";

/// The baselines of running commands. A later command takes theirs, or it would adopt what they have changed.
static IN_USE: Mutex<Vec<Weak<Baseline>>> = Mutex::new(Vec::new());

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Node {
    Absent,
    File {
        mode: u32,
        base64: String,
    },
    Link(PathBuf),
    Folder(BTreeMap<PathBuf, Node>),
    /// A socket or the like, which is left alone.
    Special,
}

/// How protected paths were, by the writable place that holds them and their path in it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Baseline(BTreeMap<PathBuf, BTreeMap<PathBuf, Node>>);

impl Baseline {
    /// Notes the paths. If the system `can_freeze` what exists, those are given back instead.
    pub(super) fn capture(paths: &[PathBuf], view: &View, can_freeze: bool) -> io::Result<(Arc<Self>, Vec<PathBuf>)> {
        let mut in_use = IN_USE.lock();
        in_use.retain(|baseline| baseline.strong_count() > 0);
        let running: Vec<_> = in_use.iter().filter_map(Weak::upgrade).collect();
        let (mut baseline, mut frozen, mut room) = (Self::default(), Vec::new(), MAX_BYTES);
        for path in paths {
            let Some((place, _)) = path.parent().and_then(|parent| view.place_of(parent)) else { continue };
            // Behind a link it is the link that must stay; its target is listed too.
            let links = path.ancestors().take_while(|part| *part != place).filter(|part| part.is_symlink());
            let path = links.last().unwrap_or(path);
            let name = path.strip_prefix(place).unwrap_or(path);
            let node = match running.iter().find_map(|other| other.0.get(place)?.get(name)) {
                Some(node) => node.clone(),
                None if can_freeze && path.symlink_metadata().is_ok_and(|found| !found.is_symlink()) => {
                    frozen.push(path.to_owned());
                    continue;
                }
                None => Node::of(path, &mut room).map_err(|error| {
                    io::Error::other(format!("cannot keep a copy of the protected {}: {error}", path.display()))
                })?,
            };
            baseline.0.entry(place.to_owned()).or_default().insert(name.to_owned(), node);
        }
        let baseline = Arc::new(baseline);
        in_use.push(Arc::downgrade(&baseline));
        Ok((baseline, frozen))
    }
}

impl Node {
    fn of(path: &Path, room: &mut u64) -> io::Result<Self> {
        let Ok(found) = path.symlink_metadata() else { return Ok(Self::Absent) };
        Ok(if found.is_symlink() {
            Self::Link(fs::read_link(path)?)
        } else if found.is_dir() {
            let mut entries = BTreeMap::new();
            for entry in fs::read_dir(path)? {
                let entry = entry?.path();
                if let Some(name) = entry.file_name().filter(|_| !is_sample_hook(&entry)) {
                    entries.insert(name.into(), Self::of(&entry, room)?);
                }
            }
            Self::Folder(entries)
        } else if found.is_file() {
            *room = room.checked_sub(found.len()).ok_or_else(|| io::Error::other("protected files pass 16 MiB"))?;
            Self::File { mode: found.permissions().mode() & 0o777, base64: BASE64_STANDARD.encode(fs::read(path)?) }
        } else {
            Self::Special
        })
    }
}

/// Git never runs these.
fn is_sample_hook(path: &Path) -> bool {
    path.extension() == Some(OsStr::new("sample")) && path.parent().is_some_and(|folder| folder.ends_with("hooks"))
}

/// Restores a baseline. It works through handles on the places, so no link that a command makes leads it outside.
#[derive(Default)]
pub(crate) struct Guard {
    baseline: Arc<Baseline>,
    places: Vec<Dir>,
}

impl Guard {
    pub fn new(baseline: Arc<Baseline>) -> io::Result<Self> {
        let places = baseline.0.keys().map(|place| Dir::open_ambient_dir(place, cap_std::ambient_authority()));
        Ok(Self { places: places.collect::<io::Result<_>>()?, baseline })
    }

    pub fn is_needed(&self) -> bool {
        !self.places.is_empty()
    }

    /// Undoes changes, and gives a sentence on each.
    pub fn restore(&self) -> Vec<String> {
        let mut said = Vec::new();
        for (place, nodes) in self.places.iter().zip(self.baseline.0.values()) {
            for (name, node) in nodes {
                let mut restorer = Restorer { place, changed: false };
                let result = restorer.restore_path(name, node).or_else(|_| {
                    restorer.unlock(name);
                    restorer.restore_path(name, node)
                });
                let name = name.display();
                match result {
                    Ok(()) if restorer.changed => said.push(format!(
                        "{name} is protected from commands, so the change was undone and moved to {REJECTED_FOLDER}/."
                    )),
                    Ok(()) => {}
                    Err(error) => {
                        said.push(format!("The protected {name} could not be checked: {error}. Tell the user."))
                    }
                }
            }
        }
        said
    }
}

struct Restorer<'a> {
    place: &'a Dir,
    changed: bool,
}

impl Restorer<'_> {
    fn restore_path(&mut self, name: &Path, node: &Node) -> io::Result<()> {
        let mut folder = PathBuf::new();
        for part in name.parent().into_iter().flatten() {
            folder.push(part);
            match self.find(&folder)? {
                Some(found) if found.is_dir() => continue,
                // A link, or a `.git` file, would have the name looked up somewhere else.
                Some(found) if found.is_symlink() || part == ".git" || *node != Node::Absent => self.reject(&folder)?,
                _ => {}
            }
            if *node == Node::Absent {
                return Ok(());
            }
            self.place.create_dir(&folder)?;
        }
        self.restore(name, node)
    }

    fn restore(&mut self, name: &Path, node: &Node) -> io::Result<()> {
        let found = self.find(name)?;
        let is_same = match (node, &found) {
            (Node::Special, _) | (Node::Absent, None) => true,
            (_, None) => false,
            (Node::Folder(entries), Some(found)) if found.is_dir() => return self.restore_entries(name, entries),
            (Node::Absent, Some(found)) if found.is_dir() && name.ends_with(".git/hooks") => {
                return self.restore_entries(name, &BTreeMap::new());
            }
            (Node::Absent, Some(found)) => {
                let is_config = found.is_file() && name.ends_with(".git/config");
                is_config && self.read(name).is_ok_and(|bytes| is_harmless_git_config(&String::from_utf8_lossy(&bytes)))
            }
            (Node::Link(target), Some(_)) => self.place.read_link_contents(name).is_ok_and(|now| now == *target),
            (Node::File { mode, base64 }, Some(found)) => {
                let is_alike = found.is_file() && found.mode() & 0o777 == *mode;
                is_alike && self.read(name).is_ok_and(|bytes| BASE64_STANDARD.encode(bytes) == *base64)
            }
            (Node::Folder(_), Some(_)) => false,
        };
        if is_same {
            return Ok(());
        }
        self.changed = true;
        if found.is_some() {
            self.reject(name)?;
        }
        match node {
            Node::Absent | Node::Special => Ok(()),
            Node::Link(target) => self.place.symlink_contents(target, name),
            Node::Folder(entries) => self.place.create_dir(name).and_then(|()| self.restore_entries(name, entries)),
            Node::File { mode, base64 } => {
                self.create(name, *mode, &BASE64_STANDARD.decode(base64).map_err(io::Error::other)?)
            }
        }
    }

    fn restore_entries(&mut self, folder: &Path, entries: &BTreeMap<PathBuf, Node>) -> io::Result<()> {
        for entry in self.place.read_dir(folder)? {
            let name = entry?.file_name();
            if !entries.contains_key(Path::new(&name)) && !is_sample_hook(&folder.join(&name)) {
                self.reject(&folder.join(name))?;
            }
        }
        entries.iter().try_for_each(|(name, node)| self.restore(&folder.join(name), node))
    }

    fn reject(&mut self, name: &Path) -> io::Result<()> {
        self.changed = true;
        let kept = Path::new(REJECTED_FOLDER);
        if self.place.create_dir(kept).is_ok() {
            let _ = self.create(&kept.join(".gitignore"), 0o644, b"*\n");
        }
        let new_name = format!("{}-{}", name.to_string_lossy().replace('/', "-"), snaffle_core::new_id());
        let has_folder = self.find(kept)?.is_some_and(|found| found.is_dir());
        if has_folder && self.place.rename(name, self.place, kept.join(new_name)).is_ok() {
            return Ok(());
        }
        self.place.remove_file(name).or_else(|_| self.place.remove_dir_all(name))
    }

    /// A command may have taken away the permissions that restoring needs.
    fn unlock(&self, name: &Path) {
        let mut folders: Vec<_> = name.ancestors().map(|folder| Path::new(".").join(folder)).collect();
        while let Some(folder) = folders.pop() {
            if let Ok(found) = self.place.symlink_metadata(&folder)
                && found.is_dir()
            {
                let _ = self.place.set_permissions(folder, permissions(found.mode() | 0o700));
            }
        }
    }

    fn find(&self, name: &Path) -> io::Result<Option<cap_std::fs::Metadata>> {
        match self.place.symlink_metadata(name) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            found => found.map(Some),
        }
    }

    /// It neither blocks on a FIFO nor reads without end.
    fn read(&self, name: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let file = self.place.open_with(name, OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK))?;
        if file.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(bytes)
    }

    fn create(&self, name: &Path, mode: u32, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.place.open_with(name, OpenOptions::new().write(true).create_new(true))?;
        file.set_permissions(permissions(mode))?;
        file.write_all(bytes)
    }
}

fn permissions(mode: u32) -> Permissions {
    Permissions::from_std(fs::Permissions::from_mode(mode))
}

/// Accepts only the plain form that git itself writes, so that git cannot read it differently.
fn is_harmless_git_config(config: &str) -> bool {
    let mut section = "";
    config.lines().map(str::trim).filter(|line| !line.is_empty()).all(|line| {
        if let Some(header) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
            section = header.split(' ').next().unwrap_or_default();
            return !header.contains([']', '\\']);
        }
        let is_listed =
            |key| HARMLESS_IN_GIT.split_whitespace().any(|name| name.split_once('.') == Some((section, key)));
        // A URL with `::` names a program.
        line.split_once(" = ")
            .is_some_and(|(key, value)| is_listed(key) && !value.contains(['\\', '"']) && !value.contains("::"))
    })
}
