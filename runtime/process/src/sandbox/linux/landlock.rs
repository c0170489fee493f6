//! The view as Landlock rules. They are the reduced tier's wall, and a second one behind the full tier's mounts.

use std::{
    fs, io,
    os::fd::{AsRawFd, OwnedFd},
    path::Path,
};

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, Scope,
};
use rustix::fs::CWD;

use super::{checked, is_folder, mounts::DEVICES, open_resolved};
use crate::sandbox::{
    Jail, SandboxTier,
    view::{Reach, View},
};

/// The newest rights that are used. A kernel leaves out those that it lacks.
const RIGHTS: ABI = ABI::V9;

/// The kernel's Landlock version; 0 if it has none.
pub(super) fn abi() -> i64 {
    const ASK_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the call reads no memory.
    checked(unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) }).unwrap_or(0)
}

pub(super) fn ruleset(jail: &Jail) -> io::Result<Option<OwnedFd>> {
    match (jail.tier, abi()) {
        // The first version forbids moving files between folders, and the mounts hold without it.
        (SandboxTier::Full, ..2) => return Ok(None),
        (SandboxTier::Reduced, 0) => return Err(io::Error::other("this system does not offer it")),
        (SandboxTier::Reduced, ..3) => return Err(io::Error::other("this kernel's cannot stop truncation")),
        _ => {}
    }
    let ruleset = Ruleset::default().handle_access(AccessFs::from_all(RIGHTS));
    let ruleset = ruleset.and_then(|ruleset| ruleset.scope(Scope::from_all(RIGHTS))?.create());
    let mut rules = Rules(ruleset.map_err(io::Error::other)?);
    if jail.tier == SandboxTier::Full {
        rules.add(Path::new("/"), rights(Reach::Read))?;
        let writable = jail.view.places.iter().filter(|(_, reach)| **reach == Reach::Write);
        for path in writable.map(|(path, _)| path.as_path()).chain(["/tmp", "/dev"].map(Path::new)) {
            rules.add(path, rights(Reach::Write))?;
        }
    } else {
        rules.add(Path::new("/proc"), rights(Reach::Read))?;
        for device in DEVICES {
            rules.add(Path::new(device), rights(Reach::Write))?;
        }
        for (path, reach) in jail.view.places.iter().filter(|(_, reach)| **reach != Reach::Hidden) {
            rules.add_around_hidden(path, *reach, &jail.view)?;
        }
    }
    Option::<OwnedFd>::from(rules.0).map(Some).ok_or_else(|| io::Error::other("no rules were made"))
}

pub(super) fn enforce(ruleset: &OwnedFd) -> io::Result<()> {
    // SAFETY: the call takes only numbers.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) }).map(drop)
}

fn rights(reach: Reach) -> BitFlags<AccessFs> {
    match reach {
        Reach::Hidden => BitFlags::empty(),
        Reach::Read => AccessFs::Execute | AccessFs::ReadFile | AccessFs::ReadDir,
        Reach::Write => AccessFs::from_all(RIGHTS),
    }
}

struct Rules(RulesetCreated);

impl Rules {
    /// What is missing, or is a link, gets no rule and so stays out of reach.
    fn add(&mut self, path: &Path, mut rights: BitFlags<AccessFs>) -> io::Result<()> {
        let Ok(handle) = open_resolved(CWD, path) else { return Ok(()) };
        if !is_folder(&handle)? {
            rights &= AccessFs::from_file(RIGHTS);
        }
        if !rights.is_empty() {
            (&mut self.0).add_rule(PathBeneath::new(handle, rights)).map_err(io::Error::other)?;
        }
        Ok(())
    }

    /// A rule covers all that is below it. So a folder with something hidden in it can only be listed, and each of
    /// its other entries gets a rule of its own.
    fn add_around_hidden(&mut self, path: &Path, reach: Reach, view: &View) -> io::Result<()> {
        let mut inside = view.places.range(path.to_owned()..).take_while(|(place, _)| place.starts_with(path));
        if !inside.any(|(_, reach)| *reach == Reach::Hidden) {
            return self.add(path, rights(reach));
        }
        self.add(path, AccessFs::ReadDir.into())?;
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            let path = entry.path();
            if !view.places.contains_key(&path) && entry.file_type().is_ok_and(|kind| !kind.is_symlink()) {
                self.add_around_hidden(&path, reach, view)?;
            }
        }
        Ok(())
    }
}
