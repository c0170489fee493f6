//! The classifier beside the real bash, on jumbles of syntax whose only possible effect is a new folder or file in
//! the test's own folder.

use std::{
    fs,
    process::{Command, Stdio},
};

use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};
use snaffle_core::Ruling;
use snaffle_policy::Preset;

use crate::Project;

/// `@` is where another piece goes.
const FRAMES: &[&str] = &[
    "echo @",
    "echo @ @",
    "echo @@",
    "@; @",
    "@\n@",
    "@ && @",
    "@ | @",
    "'@'",
    "\"@\"",
    "$(@)",
    "`@`",
    "(@)",
    "{ @; }",
    "$'@'",
    "${a:-@}",
    "cat <(@)",
    "cat <<< @",
    "cat <<E\n@\nE",
    "cat <<'E'\n@\nE",
    "cat <<-E\n\t@\n\tE",
    "cat <<E @\n@\nE",
    "# @\n@",
    "bash -c '@'",
    "sh -c \"@\"",
    "a=@",
    "for a in @; do @; done",
    "[ -n @ ]",
    "echo 2>&1 @",
    "@@",
    "@ @",
    "! @",
];
const ATOMS: &[&str] = &[
    "mkdir made",
    "mkdir made",
    "mkdir made",
    ";mkdir made;",
    "\nmkdir made\n",
    "$(mkdir made)",
    "echo",
    "echo a",
    "a",
    "E",
    "\nE\n",
    " ",
    "\n",
    "\\",
    "\\\n",
    "\\ ",
    "'",
    "\"",
    "`",
    "#",
    "$",
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    ",",
    "=",
    "\t",
    "\r",
    ">f",
];

fn jumble() -> impl Strategy<Value = String> {
    select(ATOMS).prop_map(String::from).prop_recursive(4, 12, 2, |inner| {
        let fill = |(frame, a, b): (&str, String, String)| frame.replacen('@', &a, 1).replacen('@', &b, 1);
        (select(FRAMES), inner.clone(), inner).prop_map(fill)
    })
}

#[test]
fn what_is_called_read_only_changes_nothing_and_a_denied_command_never_runs() {
    let mut project = Project::new();
    project.workspace.root = project.top.join("empty");
    let (root, judge) = (&project.workspace.root, project.policy(Preset::YOLO, &["-bash(mkdir *)"]));
    fs::create_dir(root).unwrap();
    let cases = std::env::var("PROPTEST_CASES").map_or(1500, |cases| cases.parse().unwrap());
    let config = Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    proptest!(config, |(command in jumble())| {
        let verdict = judge.command(&command, true);
        if verdict.ruling == Ruling::Run && (verdict.read_only || command.contains("mkdir")) {
            // Reading the output to its end also waits for process substitutions.
            Command::new("bash").args(["-c", &command]).current_dir(root).stdin(Stdio::null()).output().unwrap();
            let (made, changed) = (root.join("made").is_dir(), fs::read_dir(root).unwrap().next().is_some());
            if changed {
                fs::remove_dir_all(root).and_then(|()| fs::create_dir(root)).unwrap();
            }
            prop_assert!(!(made || changed && verdict.read_only), "{verdict:?}");
        }
    });
}
