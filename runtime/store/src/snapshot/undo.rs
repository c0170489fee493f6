//! Works out what to put back, and refuses if that would lose anyone else's work.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
};

use snaffle_core::{Error, ErrorCode, FileChange, Result};

use super::{Job, apply::Plan, tree::Node};
use crate::parallel;

/// How many files an error names.
const NAMED: usize = 20;

/// What the changes did to one path.
struct History {
    origin: Node,
    /// What the path may hold now. There are several when changes that overlapped saw it at different moments.
    ends: Vec<Node>,
    seen: HashSet<Node>,
    /// Some change began from content that no earlier one accounts for.
    meddled: bool,
}

impl History {
    fn new(origin: Node) -> Self {
        Self { origin, ends: vec![origin], seen: HashSet::from([origin]), meddled: false }
    }

    fn add(&mut self, before: Node, after: Node) {
        // A change that overlapped an earlier one begins from an older state, and may repeat its work.
        if self.ends.contains(&before) {
            self.ends.clear();
        }
        self.meddled |= !self.seen.contains(&before);
        self.ends.push(after);
        self.seen.insert(after);
    }
}

impl Job {
    pub(super) fn undo(&self, changes: &[FileChange]) -> Result<(Vec<PathBuf>, FileChange)> {
        let histories: Vec<_> = self.histories(changes)?.into_iter().collect();
        let current = parallel::map(&histories, 16, |(path, _)| self.look(path));

        let (mut plan, mut found, mut foreign) = (Plan::new(), Plan::new(), BTreeSet::new());
        for ((path, history), now) in histories.into_iter().zip(current) {
            let now = now?;
            if now == history.origin || (history.ends == [history.origin] && !history.meddled) {
                continue;
            }
            if history.meddled || !history.ends.contains(&now) {
                foreign.insert(path.clone());
            }
            found.insert(path.clone(), now);
            plan.insert(path, history.origin);
        }
        spare_used_folders(&mut plan, &mut found, &mut foreign);
        foreign.extend(obstacles(&plan));
        self.refuse(
            &foreign,
            "were changed by someone else, and rolling back would overwrite that. Put them back as the session left \
             them, or roll back without files",
        )?;
        self.refuse(
            &self.unrestorable(&plan)?,
            &format!(
                "cannot be restored: they were over {} MiB or unreadable, or their snapshot is gone. Roll back to a \
                 later point, or without files",
                self.limits.file_bytes >> 20
            ),
        )?;

        let change = FileChange { before: self.save(found.clone())?, after: self.save(plan.clone())? };
        self.apply(&plan).map_err(|error| self.recover(found.clone(), error))?;
        let is_file = |node: &Node| !node.is_folder() && *node != Node::Absent;
        let files = plan.into_iter().filter(|(path, node)| is_file(node) || is_file(&found[path]));
        Ok((files.map(|(path, _)| path).collect(), change))
    }

    fn histories(&self, changes: &[FileChange]) -> Result<BTreeMap<PathBuf, History>> {
        let mut histories = BTreeMap::new();
        for change in changes {
            let mut afters: HashMap<_, _> = self.manifest(&change.after)?.into_iter().collect();
            for (name, before) in self.manifest(&change.before)? {
                let Some(after) = afters.remove(&name) else { continue };
                let path = self.workspace.root.join(name).components().collect();
                self.diff(path, before, after, &mut |path, before, after| {
                    histories.entry(path).or_insert_with(|| History::new(before)).add(before, after);
                })?;
            }
        }
        histories.retain(|path, _| !self.is_left_out(path));
        Ok(histories)
    }

    /// Each object is read and checked here, so that a damaged one is found before any file is touched.
    fn unrestorable(&self, plan: &Plan) -> Result<BTreeSet<PathBuf>> {
        let mut lost = BTreeSet::new();
        for (path, node) in plan {
            let missing = node.object().map(|id| self.get(id)).transpose()?.is_some_and(|bytes| bytes.is_none());
            if missing || matches!(node, Node::Unrecorded(_)) {
                lost.insert(path.clone());
            }
        }
        Ok(lost)
    }

    fn refuse(&self, paths: &BTreeSet<PathBuf>, why: &str) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        // Quoted, since a file's name can hold control characters.
        let shown = |path: &PathBuf| format!("{:?}", path.strip_prefix(&self.workspace.root).unwrap_or(path));
        let mut names = paths.iter().take(NAMED).map(shown).collect::<Vec<_>>().join(", ");
        if paths.len() > NAMED {
            names += &format!(" and {} more", paths.len() - NAMED);
        }
        Err(Error::new(ErrorCode::RollbackRefused, format!("these files {why}: {names}")))
    }

    /// After a rollback has failed half way, goes back to what it `found`.
    fn recover(&self, mut found: Plan, error: Error) -> Error {
        found.retain(|path, node| !self.look(path).is_ok_and(|now| now == *node));
        match self.apply(&found) {
            Ok(()) => error.context("the rollback failed, and the files are as they were"),
            Err(_) => error.context("the rollback failed half way; remove the cause and roll back again"),
        }
    }
}

/// A folder that holds anything else, such as an ignored file, stays. That is a conflict only if a file needs its place.
fn spare_used_folders(plan: &mut Plan, found: &mut Plan, foreign: &mut BTreeSet<PathBuf>) {
    let leaving = plan.iter().rev().filter(|(path, node)| !node.is_folder() && found[*path].is_folder());
    for folder in leaving.map(|(path, _)| path.clone()).collect::<Vec<_>>() {
        let is_leaving = |path: PathBuf| plan.get(&path) == Some(&Node::Absent);
        if fs::read_dir(&folder).is_ok_and(|mut all| all.all(|entry| entry.is_ok_and(|it| is_leaving(it.path())))) {
            continue;
        }
        if plan[&folder] == Node::Absent {
            plan.remove(&folder);
            found.remove(&folder);
        } else {
            foreign.insert(folder);
        }
    }
}

/// Files and links that stand where something to be restored needs a folder.
fn obstacles(plan: &Plan) -> Vec<PathBuf> {
    let needed: BTreeSet<&Path> =
        plan.iter().filter(|(_, node)| **node != Node::Absent).flat_map(|(path, _)| path.ancestors().skip(1)).collect();
    let in_the_way = |folder: &&Path| match plan.get(*folder) {
        Some(node) => !node.is_folder(),
        None => fs::symlink_metadata(folder).is_ok_and(|found| !found.is_dir()),
    };
    needed.into_iter().filter(in_the_way).map(Path::to_owned).collect()
}
