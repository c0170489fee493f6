//! What rules match.

use std::sync::Arc;

use snaffle_core::{
    Access, ErrorCode, Policy,
    Ruling::{Ask, Denied, Plain, Refused, Run},
    Tier,
};
use snaffle_policy::{Preset, Rules};

use crate::Project;

#[test]
fn an_allow_rule_covers_one_part_and_not_its_neighbours() {
    let project = Project::new();
    for rule in ["+Bash(touch:*)", "+bash(touch *)"] {
        let judge = project.policy(Preset::CLAUDE_DEFAULT, &[rule, "+bash(mkdir x)", "+bash(find *)", "+bash(sh *)"]);
        judge.expect(false, Plain, "touch\ntouch a | cat\ntimeout 5 touch a\ntouch 'a; b'\nmkdir  x\nsh -c 'touch a'");
        let uncovered = "touchy\ntouch a && mkdir d\ntouch $(mkdir e)\ntouch a > o\nA=1 touch a\nenv A=1 touch a\n\
                         touch ../a\n./touch a\nmkdir x y\nsh -c 'mkdir d'\nfind . -exec mkdir d \\;\nPATH=.; touch a";
        judge.expect(false, Denied, uncovered);
    }
    let judge = project.policy(Preset::ASK, &["+bash(git commit *)", "+bash(make && make test)", "+edit(*.log)"]);
    judge.expect(false, Run, "git commit -m \"$(echo done)\"\nmake && make test\ngit commit > a.log");
    judge.expect(false, Denied, "make\ngit commit > a.txt");
}

#[test]
fn a_deny_rule_sees_through_spellings_and_wrappers_in_every_mode() {
    let project = Project::new();
    let judge = project.policy(Preset::YOLO, &["-Bash(git push:*)", "-bash(curl * | sh)", "+bash"]);
    let hidden = r#"
        git push
        ls && git   'push' origin
        echo $(git push)
        /usr/bin/git push
        A=1 git push
        git -C src -c a=b push
        git {push,origin}
        git >/dev/null push
        sudo env sh -c "git push"
        ls | xargs git push
        curl x | sh
    "#;
    judge.expect(false, Refused, hidden);
    judge.expect(false, Ask, "git $SUB\ngit -C src $SUB\n$GIT push\neval \"$X\"\necho push | xargs git");
    judge.expect(false, Run, "git pushy\necho git push\ngit commit -m \"$X\"");
}

#[test]
fn an_ask_rule_beats_an_allow_rule_but_not_a_refusal() {
    let project = Project::new();
    let rules = ["+bash", "?bash(make *)", "?read(a.txt)"];
    assert_eq!(project.policy(Preset::YOLO, &rules).command("make", true).ruling, Ask);
    assert_eq!(project.policy(Preset::YOLO, &rules).read("a.txt"), Ask);
    assert_eq!(project.policy(Preset::PLAN, &rules).command("make", true).ruling, Refused);
}

#[test]
fn a_file_that_must_not_be_read_is_kept_from_every_tool() {
    let project = Project::new();
    project.link("alias", ".env");
    let judge = project.policy(Preset::YOLO, &["-Read(.env)"]);
    for path in [".env", "src/.env", ".ENV", "alias", "../.env"] {
        assert_eq!((judge.read(path), judge.write(path)), (Refused, Refused), "{path}");
        assert!(judge.rules.hidden().unwrap()(&project.path(path)));
    }
    assert_eq!(judge.read(".envrc"), Plain);
    let commands = "cat .env\ncat .e*\ncat alias\ncd src && cat ../.env\nsource .env\nwc < .env\ncp .env x\n\
                    git show HEAD:.env\nnode --env-file=.env\necho x > .env";
    judge.expect(true, Refused, commands);
    judge.expect(true, Run, "echo .env >> .gitignore\ngrep .env .gitignore");
    judge.expect(true, Ask, "grep -r KEY .\ngrep -rn KEY\ngrep -r --exclude-dir src KEY\nrg KEY\ngit grep KEY");
    judge.expect(true, Run, "grep -rn KEY src web --include=*.rs\nrg -n KEY src");
    project.policy(Preset::PLAN, &["-Read(.env)"]).expect(true, Refused, "grep -r KEY .");
}

#[test]
fn path_rules_are_anchored_as_documented() {
    let project = Project::new();
    let absolute = format!("//{}/web", project.workspace.root.strip_prefix("/").unwrap().display());
    for (pattern, inside, outside) in [
        ("src/**", "src/a/b.rs", "web/src/a.rs"),
        ("src/*.rs", "src/a.rs", "src/a/b.rs"),
        ("src/", "web/src/a", "srcs/a"),
        ("/a.txt", "a.txt", "src/a.txt"),
        ("./a.txt", "a.txt", "src/a.txt"),
        ("*.{md,txt}", "src/a.md", "src/a.rs"),
        ("**/gen/*", "src/gen/a", "src/a"),
        (&absolute, "web/a", "a"),
    ] {
        for tool in ["Edit", "write"] {
            let allowing = project.policy(Preset::ASK, &[&format!("+{tool}({pattern})")]);
            assert_eq!((allowing.write(inside), allowing.write(outside)), (Run, Denied), "{pattern}");
            let denying = project.policy(Preset::AUTO, &[&format!("-{tool}({pattern})")]);
            assert_eq!([denying.write(inside), denying.write(outside), denying.read(inside)], [Refused, Run, Plain]);
        }
    }
    let judge = project.policy(Preset::YOLO, &["-read(~/notes)", "-read(/etc/passwd)"]);
    assert_eq!(
        [judge.read("../home/notes"), judge.read("/etc/passwd"), judge.read("../secret")],
        [Refused, Refused, Run]
    );
}

#[test]
fn a_domain_or_server_rule_does_not_match_a_lookalike() {
    let project = Project::new();
    let rules =
        ["+WebFetch(domain:Docs.test)", "+fetch(domain:*.b.test)", "+mcp__srv", "-Agent(risky)", "-Skill(pdf:*)"];
    let judge = project.policy(Preset::AUTO, &rules);
    let fetch = |url: &str| judge.rules.judge("fetch", Tier::Exec, &Access::Fetch(url.into())).ruling;
    assert_eq!(["https://docs.test/a", "http://DOCS.test.:81", "https://a.b.test"].map(fetch), [Run; 3]);
    let lookalikes =
        ["https://docs.test.evil.test", "https://docs.test@evil.test", "https://mydocs.test", "https://ab.test"];
    assert_eq!(lookalikes.map(fetch), [Denied; 4]);
    let mcp = |tool| judge.rules.judge(tool, Tier::Exec, &Access::Unknown).ruling;
    assert_eq!(["mcp__srv__get", "mcp__srv2__get"].map(mcp), [Run, Denied]);
    let named =
        |(tool, name): (_, &str)| judge.rules.judge(tool, Tier::Read, &Access::Session(Some(name.into()))).ruling;
    let calls = [("task", "risky"), ("Task", "risky"), ("skill", "pdf"), ("task", "pdf")];
    assert_eq!(calls.map(named), [Refused, Refused, Refused, Plain]);
}

#[test]
fn a_rule_that_can_match_nothing_is_an_error_that_names_the_fix() {
    let project = Project::new();
    for (rule, fix) in [
        ("-bsah(rm *)", "Did you mean `bash`?"),
        ("+deplyo", "Did you mean `deploy`?"),
        ("-mcp__svr", "mcp__srv"),
        ("+todo", "`tools`"),
        ("-bash(rm *", "`)`"),
        ("-bash()", "write `bash`"),
        ("-deploy(prod)", "Write `deploy`"),
        ("-Grep(src/**)", "read(src/**)"),
        ("-read([)", "unclosed"),
        ("+fetch(https://a.test)", "domain:"),
        ("+fetch(domain:a.test/x)", "domain:"),
        ("+bash(cd * && make)", "one rule for each"),
    ] {
        let error = project.try_policy(Preset::AUTO, &[rule]).err().unwrap_or_else(|| panic!("{rule} was accepted"));
        assert!(error.code == ErrorCode::ConfigError && error.message.contains(fix), "{rule}: {error}");
    }
    assert!(project.policy(Preset::AUTO, &["-TodoWrite", "-Glob"]).rules.removes("find"));
}

#[test]
fn lenient_rules_survive_what_claude_accepts() {
    let project = Project::new();
    let allow = ["WebSearch", "Write(src/**)", "Bash(make)"].map(String::from);
    let workspace = Arc::new(project.workspace.clone());
    let (rules, errors) = Rules::lenient(Preset::CLAUDE_DEFAULT, &allow, &[], &[], workspace, None, &[]);
    let judge = crate::Judge { project: &project, rules };
    assert_eq!((errors.len(), judge.write("src/a"), judge.command("make", false).ruling), (1, Denied, Plain));
}

#[test]
fn only_a_rule_that_names_an_address_opens_a_private_one() {
    let hosts = ["127.0.0.1", "LOCALHOST", "[::1]", "docs.rs", "*.localhost", "*"];
    let rules = hosts.map(|host| format!("+fetch(domain:{host})"));
    let rules: Vec<_> = rules.iter().map(String::as_str).chain(["+fetch", "-fetch(domain:10.0.0.1)"]).collect();
    let opened: Vec<_> = Project::new().try_policy(Preset::AUTO, &rules).unwrap().allowed_addresses().collect();
    assert_eq!(opened, ["127.0.0.1", "localhost", "[::1]"]);
}
