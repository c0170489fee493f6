//! The workspace's edges, and the files in it that are protected.

use snaffle_core::Ruling::{Plain, Refused, Run};
use snaffle_policy::Preset;

use crate::Project;

#[test]
fn no_path_leads_out_of_the_workspace() {
    let project = Project::new();
    project.link("up", "..");
    project.link("dangling", "../new");
    project.link("loop", "loop");
    let judge = project.policy(Preset::AUTO, &[]);
    for path in
        ["../secret", "out-link", "up/secret", "dangling", "missing/../up/x", "../repo2/x", "state/key", "STATE/x"]
    {
        assert_eq!((judge.read(path), judge.write(path)), (Refused, Refused), "{path}");
    }
    assert_eq!((judge.read("up/repo/a.txt"), judge.write("up/repo/new/file")), (Plain, Run));
    assert!(project.workspace.resolve("loop/x").is_err());
}

#[test]
fn files_that_would_run_later_are_protected_in_any_form() {
    let project = Project::new();
    project.put(
        ".git/config",
        "[Core]\n\thooksPath = \"my hooks\" # why\n[includeIf \"gitdir:/\"]\n path = ../shared.conf",
    );
    project.put(".git/modules/libs/one/HEAD", "");
    project.put("bare/HEAD", "");
    project.put("half/config", "");
    project.link(".git/hooks/pre-push", "../../scripts/check");
    project.link("snaffle.toml", "conf/real.toml");
    project.link("innocent", ".git/hooks");
    let judge = project.policy(Preset::AUTO, &["+write", "+bash"]);
    let protected = ".git/hooks/pre-commit|.GIT/Config|.git/config.worktree|.git/commondir|src/.git|src/.git/hooks/x|\
                     .git/modules/libs/one/config|bare/config|bare/hooks/x|half/HEAD|my hooks/x|shared.conf|\
                     scripts/check|innocent/x|conf/real.toml|src/Snaffle.TOML|src/\u{17f}naffle.toml|snaffle.config.json|\
                     .claude/settings.local.json|.mcp.json|.bashrc";
    for path in protected.split('|') {
        assert!(project.workspace.is_protected(&project.path(path)), "{path}");
        assert_eq!((judge.read(path), judge.write(path)), (Plain, Refused), "{path}");
    }
    for path in [".gitignore", ".github/ci.yml", "src/config", "src/hooks/use.ts", "scripts/other", "snaffle.toml.md"] {
        assert_eq!(judge.write(path), Run, "{path}");
    }
    assert_eq!(judge.write(".git/rebase-merge/git-rebase-todo"), Refused);
    assert!(!project.workspace.is_protected(&project.path(".git/index")), "git must be able to commit");
    judge.expect(
        true,
        Refused,
        "echo x > .git/hooks/a\ncp a.txt .git/hooks\ntee .mcp.json\nrm -rf .git\nsed -i d .git/config",
    );
}

#[test]
fn a_linked_worktree_protects_its_pointer_and_the_shared_config() {
    let mut project = Project::new();
    project.put("../linked/.git", "gitdir: ../repo/.git/worktrees/linked\n");
    project.put(".git/worktrees/linked/HEAD", "");
    project.put(".git/worktrees/linked/commondir", "../..\n");
    let expected =
        ["../linked/.git", ".git/config", ".git/hooks", ".git/worktrees/linked/commondir"].map(|p| project.path(p));
    project.workspace.root = project.top.join("linked");
    let paths = project.workspace.protected_paths();
    assert!(expected.iter().all(|path| paths.contains(path)), "{paths:?}");
}

#[test]
fn a_store_that_lies_above_the_workspace_does_not_swallow_it() {
    let mut project = Project::new();
    project.workspace.private.push(project.top.clone());
    let judge = project.policy(Preset::AUTO, &[]);
    assert_eq!([judge.write("a.txt"), judge.read("state/key"), judge.read("../secret")], [Run, Refused, Refused]);
}

#[test]
fn a_readable_folder_does_not_open_the_store_inside_it() {
    let mut project = Project::new();
    project.workspace.readable = vec![project.top.clone(), project.path("state/output")];
    let judge = project.policy(Preset::AUTO, &[]);
    assert_eq!(["../secret", "state/output/1", "state/key"].map(|path| judge.read(path)), [Plain, Plain, Refused]);
    assert_eq!(judge.write("../secret"), Refused);
}
