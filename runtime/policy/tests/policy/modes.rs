//! The tables of the modes.

use snaffle_core::{
    Access, PermissionMode, Policy,
    Ruling::{self, Denied, Plain, Refused, Run},
    Tier,
};
use snaffle_policy::Preset;

use crate::{Judge, Project};

/// A read, a read-only command, an edit, an ordinary command, a destructive one, a host tool, a read outside, and a
/// write to a git hook.
fn row(judge: &Judge) -> [Ruling; 8] {
    let command = |text| judge.command(text, true).ruling;
    let host = judge.rules.judge("deploy", Tier::Exec, &Access::Unknown).ruling;
    let (outside, hook) = (judge.read("../secret"), judge.write(".git/hooks/pre-commit"));
    [
        judge.read("a.txt"),
        command("ls"),
        judge.write("a.txt"),
        command("make"),
        command("rm -r src"),
        host,
        outside,
        hook,
    ]
}

const ALLOW_ALL: &[&str] = &["+read", "+write", "+bash", "+deploy"];

#[test]
fn our_modes_follow_the_table_and_no_allow_rule_lifts_a_boundary() {
    let mut project = Project::new();
    project.workspace.unbounded = true;
    let got = |mode: PermissionMode, rules| row(&project.policy(mode.into(), rules));
    assert_eq!(got(PermissionMode::Auto, &[]), [Plain, Run, Run, Run, Denied, Denied, Refused, Refused]);
    assert_eq!(got(PermissionMode::Ask, &[]), [Plain, Run, Denied, Denied, Denied, Denied, Refused, Refused]);
    assert_eq!(got(PermissionMode::Yolo, &[]), [Plain, Run, Run, Run, Run, Run, Run, Run]);
    for mode in [PermissionMode::Auto, PermissionMode::Manual] {
        assert_eq!(got(mode, ALLOW_ALL), [Plain, Run, Run, Run, Run, Run, Refused, Refused]);
    }
    assert_eq!(
        got(PermissionMode::Plan, ALLOW_ALL),
        [Plain, Run, Refused, Refused, Refused, Refused, Refused, Refused]
    );
}

#[test]
fn claudes_modes_ask_at_a_boundary_and_do_not_ask_twice() {
    let project = Project::new();
    let got = |preset, rules| row(&project.policy(preset, rules));
    assert_eq!(got(Preset::CLAUDE_DEFAULT, &[]), [Plain, Plain, Denied, Denied, Denied, Denied, Denied, Denied]);
    assert_eq!(got(Preset::CLAUDE_DEFAULT, ALLOW_ALL), [Plain, Plain, Plain, Plain, Plain, Plain, Plain, Denied]);
    assert_eq!(got(Preset::CLAUDE_ACCEPT_EDITS, &[]), [Plain, Plain, Plain, Denied, Plain, Denied, Denied, Denied]);
    assert_eq!(got(Preset::CLAUDE_PLAN, ALLOW_ALL), [Plain, Plain, Denied, Plain, Plain, Plain, Plain, Denied]);
    assert_eq!(got(Preset::CLAUDE_BYPASS, &[]), [Plain; 8]);
}

#[test]
fn accept_edits_covers_file_commands_only_inside_the_workspace() {
    let project = Project::new();
    let judge = project.policy(Preset::CLAUDE_ACCEPT_EDITS, &[]);
    judge.expect(false, Plain, "mkdir -p x/y\ncp a.txt src\nmv a.txt c.txt\necho x > c.txt\nsed -i s/a/b/ a.txt");
    let outside =
        "mkdir ../x\ncp ../secret .\ncp -t.. a.txt\necho x > out-link\nrm $X\nrm -r .\ntouch .git/x\n./mkdir x";
    judge.expect(false, Denied, outside);
}

#[test]
fn with_no_sandbox_an_ordinary_command_needs_approval() {
    Project::new().policy(Preset::AUTO, &[]).expect(false, Denied, "make\ntouch x\necho x > a.txt");
}

#[test]
fn a_tool_that_can_never_run_is_known_in_advance() {
    let project = Project::new();
    let can = |preset, rules, tool, tier| project.policy(preset, rules).rules.can_ever_run(tool, tier);
    assert!(!can(Preset::AUTO, &[], "deploy", Tier::Exec));
    assert!(can(Preset::AUTO, &[], "deploy", Tier::Read));
    assert!(can(Preset::AUTO, &["+deploy"], "deploy", Tier::Exec));
    assert!(can(Preset::AUTO, &["+fetch(domain:a.test)"], "fetch", Tier::Exec));
    assert!(can(Preset::ASK, &["+edit(src/**)"], "write", Tier::Write));
    assert!(!can(Preset::PLAN, &["+deploy"], "deploy", Tier::Exec));
    assert!(!can(Preset::YOLO, &["?deploy"], "deploy", Tier::Exec));
}
