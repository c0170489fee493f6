//! The classifier: a command line becomes a list of [`Part`]s, each with what it does and the files it names.
//!
//! `syntax` walks the parse tree, `words` expands each word as bash would, `wrappers` finds the commands inside
//! commands, and `programs`, `git` and `removal` know what programs do. Nothing is run.

mod git;
mod programs;
mod redirects;
mod removal;
mod syntax;
mod words;
mod wrappers;

use std::path::{Path, PathBuf};

use snaffle_core::{Workspace, resolve_path};
use words::Word;

/// The longest command that is judged. A longer one is refused.
pub const MAX_COMMAND_BYTES: usize = 256 << 10;
/// How deep a command may nest; each `&&` of a chain counts too. A deeper one is refused.
pub const MAX_DEPTH: usize = 200;
/// The most words, paths and folder entries that are looked at for one command.
const BUDGET: usize = 200_000;

/// What a part does, from the least to the most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    #[default]
    ReadOnly,
    Ordinary,
    /// It runs something that cannot be seen from here.
    Unclear,
    /// Too large to check.
    OverLimit,
    Destructive,
    RedLine,
}

/// How a part uses a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    /// It is an argument of a program that we know nothing of.
    Mention,
    Read,
    Write,
}

/// One simple command, redirection or other construct.
#[derive(Debug, Default)]
pub(crate) struct Part {
    /// What allow rules match: its assignments and words. `None` if it is not a command.
    pub command: Option<String>,
    /// What deny and ask rules match: also without assignments, the program's folder, or git's own options.
    pub spellings: Vec<String>,
    /// If some word is only known when it runs: the command up to there.
    pub known_start: Option<String>,
    /// How a reason quotes what is not a command.
    source: String,
    pub effect: Effect,
    /// Completes "it ...", for an effect past `Ordinary`.
    pub why: &'static str,
    /// Resolved, once for each folder that the shell may be in.
    pub paths: Vec<(PathBuf, Use)>,
    /// Whether it may use files beyond `paths`, or reveal the environment.
    pub may_stray: bool,
    /// Whether it reads all that is inside the folders in `paths`.
    pub searches: bool,
    /// Whether it only makes, moves or removes the files in `paths`.
    pub is_file_command: bool,
}

impl Part {
    fn construct(source: &str, effect: Effect, why: &'static str) -> Self {
        Self { source: source.chars().take(200).collect(), effect, why, ..Self::default() }
    }

    fn raise(&mut self, effect: Effect, why: &'static str) {
        if effect > self.effect {
            (self.effect, self.why) = (effect, why);
        }
    }

    /// Whether `paths` is meant to be all that it uses.
    pub fn names_its_files(&self) -> bool {
        // Whatever the variables in `echo $X` hold, it opens no file.
        let prints = self.command.as_ref().is_some_and(|text| text.starts_with("echo ") || text.starts_with("printf "));
        self.is_file_command || (self.effect == Effect::ReadOnly && !prints)
    }

    /// Its start, quoted, on one line.
    pub fn shown(&self) -> String {
        let text = self.command.as_ref().unwrap_or(&self.source);
        let start: String = text.chars().take(100).map(|c| if c.is_control() { ' ' } else { c }).collect();
        format!("`{start}{}`", if text.chars().nth(100).is_some() { "…" } else { "" })
    }
}

/// What a command is judged against.
pub(crate) struct Scene<'a> {
    pub workspace: &'a Workspace,
    pub home: Option<&'a Path>,
    pub sandboxed: bool,
}

/// The parts of a command that starts in `cwd`. There is at least one.
pub(crate) fn parts(command: &str, cwd: &Path, scene: &Scene) -> Vec<Part> {
    let start = vec![resolve_path(Path::new("/"), cwd).unwrap_or_else(|_| cwd.to_owned())];
    let mut shell = Shell {
        scene,
        parts: Vec::new(),
        here: start.clone(),
        visited: start,
        lost: false,
        depth: 0,
        loops: 0,
        spent: 0,
    };
    shell.script(command);
    if shell.spent > BUDGET {
        shell.parts.push(Part::construct(command, Effect::OverLimit, "has too many words to check; split it up"));
    }
    if shell.parts.is_empty() {
        shell.parts.push(Part::default());
    }
    shell.parts
}

/// The state of the analysis.
struct Shell<'a> {
    scene: &'a Scene<'a>,
    parts: Vec<Part>,
    /// The folders that the shell may be in now.
    here: Vec<PathBuf>,
    /// All that it may have been in. Only `&&` shows that a `cd` worked, so anything else falls back to these.
    visited: Vec<PathBuf>,
    /// Whether it may also be in a folder that we cannot name.
    lost: bool,
    depth: usize,
    /// How many loops and functions enclose this point.
    loops: usize,
    spent: usize,
}

impl Shell<'_> {
    /// Where a path may lead, and whether that list is complete.
    fn locate(&mut self, path: &str) -> (Vec<PathBuf>, bool) {
        let (path, relative) = (Path::new(path), !path.starts_with('/'));
        let bases = &self.here[..if relative { self.here.len() } else { 1 }];
        self.spent += bases.len() * path.components().count();
        if self.spent > BUDGET {
            return (Vec::new(), false);
        }
        let found: Vec<_> = bases.iter().filter_map(|base| resolve_path(base, path).ok()).collect();
        // What is in /proc depends on who looks.
        let complete = found.len() == bases.len() && !(relative && self.lost) && path.iter().all(|name| name != "proc");
        (found, complete)
    }

    /// Notes that `part` uses the file that a word names.
    fn uses(&mut self, part: &mut Part, word: &Word, how: Use) {
        if word.known && matches!(word.text.as_str(), "/dev/null" | "/dev/stdin" | "/dev/stdout" | "/dev/stderr") {
            return;
        }
        let (paths, complete) = if word.text.len() < 4096 { self.locate(&word.text) } else { (Vec::new(), false) };
        part.may_stray |= !word.known || !complete;
        if how == Use::Write && paths.iter().any(|path| removal::is_disk(path)) {
            part.raise(Effect::RedLine, "overwrites a disk");
        }
        part.paths.extend(paths.into_iter().map(|path| (path, how)));
    }

    fn change_folder(&mut self, target: Option<&Word>) {
        let Some(target) = target.filter(|word| word.known && word.text != "-" && self.visited.len() < 32) else {
            self.lost = true;
            return;
        };
        let (mut next, complete) = self.locate(&target.text);
        // bash takes `..` off the path as it was typed, which after a link is not where the disk's `..` leads.
        if target.text.contains("..") {
            let as_typed = |base: &PathBuf| resolve_path(Path::new("/"), &words::tidy(&base.join(&target.text))).ok();
            next.extend(self.here.iter().filter_map(as_typed));
        }
        let through_link = self.here.iter().any(|base| !next.contains(&words::tidy(&base.join(&target.text))));
        self.lost |= !complete || self.loops > 0 || through_link && !self.scene.sandboxed;
        next.sort();
        next.dedup();
        self.visited.extend(next.iter().filter(|path| !self.visited.contains(path)).cloned().collect::<Vec<_>>());
        if !next.is_empty() {
            self.here = next;
        }
    }

    fn forget_cd(&mut self) {
        if self.visited.len() > 1 {
            self.here.clone_from(&self.visited);
        }
    }
}
