//! The policy, tested on strings. Only `against_bash` runs anything, and only harmless commands in its own folder.
#![allow(clippy::unwrap_used)]

mod against_bash;
mod boundaries;
mod commands;
mod modes;
mod rules;

use std::{fs, path::PathBuf, sync::Arc};

use snaffle_core::{Access, Policy, Result, Ruling, Tier, Verdict, Workspace};
use snaffle_policy::{Preset, Rules};

const TOOLS: &[&str] = &[
    "read",
    "write",
    "edit",
    "bash",
    "grep",
    "find",
    "fetch",
    "skill",
    "task",
    "deploy",
    "mcp__srv__get",
    "mcp__srv2__get",
];

/// A small project, beside a home folder and a file that is outside both.
struct Project {
    _temp: tempfile::TempDir,
    top: PathBuf,
    workspace: Workspace,
}

impl Project {
    fn new() -> Self {
        let temp = tempfile::tempdir().unwrap();
        let top = temp.path().canonicalize().unwrap();
        let root = top.join("repo");
        let workspace = Workspace { private: vec![root.join("state")], root, ..Workspace::default() };
        let project = Self { _temp: temp, top, workspace };
        let files = "a.txt b.txt .env src/main.rs src/lib.rs dist/app.js build/script.sh state/key web/index.js \
                     .git/HEAD .git/config .git/hooks/sample ../secret ../home/notes";
        files.split_whitespace().for_each(|file| project.put(file, ""));
        project.put(".gitignore", "dist/\n");
        project.link("out-link", "../secret");
        project
    }

    fn put(&self, file: &str, content: &str) {
        let path = self.workspace.root.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn link(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.workspace.root.join(name)).unwrap();
    }

    fn path(&self, path: &str) -> PathBuf {
        self.workspace.resolve(path).unwrap()
    }

    /// Each rule starts with its list: `+` allow, `?` ask or `-` deny.
    fn try_policy(&self, preset: Preset, rules: &[&str]) -> Result<Rules> {
        let list =
            |mark| rules.iter().filter_map(|rule| rule.strip_prefix(mark)).map(Into::into).collect::<Vec<String>>();
        let (workspace, home) = (Arc::new(self.workspace.clone()), Some(self.top.join("home")));
        Rules::new(preset, &list('+'), &list('?'), &list('-'), workspace, home, TOOLS)
    }

    fn policy(&self, preset: Preset, rules: &[&str]) -> Judge<'_> {
        Judge { project: self, rules: self.try_policy(preset, rules).unwrap() }
    }
}

struct Judge<'a> {
    project: &'a Project,
    rules: Rules,
}

impl Judge<'_> {
    fn command(&self, text: &str, sandboxed: bool) -> Verdict {
        let access = Access::Command { text: text.into(), cwd: self.project.workspace.root.clone(), sandboxed };
        self.rules.judge("bash", Tier::Exec, &access)
    }

    fn read(&self, path: &str) -> Ruling {
        self.rules.judge("read", Tier::Read, &Access::Read(self.project.path(path))).ruling
    }

    fn write(&self, path: &str) -> Ruling {
        self.rules.judge("write", Tier::Write, &Access::Write(self.project.path(path))).ruling
    }

    /// Checks one command on each line, with `⏎` for a line end inside it, and reports every miss.
    #[track_caller]
    fn each(&self, sandboxed: bool, commands: &str, is_right: impl Fn(&Verdict) -> bool) {
        let commands = commands.lines().map(str::trim).filter(|line| !line.is_empty());
        let verdicts = commands.map(|line| (line, self.command(&line.replace('⏎', "\n"), sandboxed)));
        let wrong: Vec<_> =
            verdicts.filter(|(_, got)| !is_right(got)).map(|(c, got)| format!("{c}  => {got:?}")).collect();
        assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    }

    #[track_caller]
    fn expect(&self, sandboxed: bool, ruling: Ruling, commands: &str) {
        self.each(sandboxed, commands, |verdict| verdict.ruling == ruling);
    }
}
