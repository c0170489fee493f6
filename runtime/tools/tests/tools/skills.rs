//! Skills and rules files.

use std::sync::Arc;

use serde_json::json;
use snaffle_core::Result;
use snaffle_tools::{Hidden, Skill, rules, skills};

use crate::{Project, saved_forms};

fn load(project: &Project, wanted: &[&str]) -> Result<Vec<Skill>> {
    let wanted: Vec<_> = wanted.iter().map(ToString::to_string).collect();
    skills::load(&wanted, &project.settings.workspace, Some(&project.root.with_file_name("home")))
}

fn names(project: &Project, wanted: &[&str]) -> Vec<String> {
    load(project, wanted).unwrap().into_iter().map(|skill| format!("{}: {}", skill.name, skill.description)).collect()
}

#[tokio::test]
async fn a_skill_loads_alike_in_every_saved_form_and_its_body_only_on_demand() {
    let mut project = Project::new();
    for description in ["Use when: it's a PDF", "\"Use when: it's a PDF\"", ">\n  Use when:\n  it's a PDF"] {
        for form in saved_forms(&format!("\n---\nname: pdf\ndescription: {description}\n--- \n\nDo $ARGUMENTS.\n---\n"))
        {
            project.put(".claude/skills/pdf/skill.md", form);
            project.settings.skills = load(&project, &["pdf"]).unwrap();
            assert!(skills::listing(&project.settings.skills).ends_with(":\n- pdf: Use when: it's a PDF"));
            let text = project.text("skill", json!({"skill": "pdf", "args": "this"})).await;
            assert!(text.ends_with(".claude/skills/pdf.\n\nDo this.\n---"), "{text}");
        }
    }
    project.fails("skill", json!({"skill": "pfd"}), "Did you mean `pdf`?").await;
}

#[test]
fn skills_are_found_by_name_or_path_and_a_broken_one_is_reported_when_asked_for() {
    let project = Project::new();
    project.put(".agents/skills/a/SKILL.md", "# Ours");
    project.put("../home/.claude/skills/a/SKILL.md", "# Shadowed");
    project.put("../home/.claude/skills/b/SKILL.md", "---\rdescription: The user's\r---\rOld line ends");
    project.put(".claude/skills/manual/SKILL.md", "---\ndisable-model-invocation: true\n---\nDeploy");
    project.put(".claude/skills/broken/SKILL.md", "---\nname: x\n  - [\n'\n---\n");
    assert_eq!(names(&project, &["*"]), ["a: Ours", "b: The user's"]);
    assert_eq!(names(&project, &["manual", "~/.claude/skills"]), ["manual: Deploy", "a: Shadowed", "b: The user's"]);
    assert_eq!(names(&project, &[".agents/skills/a/SKILL.md", "./.agents/skills/a"]), ["a: Ours"]);
    for (wanted, why) in [("broken", "line 4"), ("manul", "Did you mean `manual`?"), ("./nowhere", "no SKILL.md")] {
        let error = load(&project, &[wanted]).unwrap_err();
        assert!(error.message.contains(why), "{error}");
    }
}

#[test]
fn a_strangers_skill_cannot_link_outside_the_workspace() {
    let project = Project::new();
    project.put("../elsewhere/SKILL.md", "SECRET");
    project.link(".claude/skills/file/SKILL.md", "../../../../secret.md");
    project.link(".claude/skills/folder", "../../../elsewhere");
    assert!(names(&project, &["*"]).is_empty());
    for wanted in ["file", "folder", ".claude/skills/folder", ".claude/skills"] {
        assert!(load(&project, &[wanted]).unwrap_err().message.contains("outside the workspace"), "{wanted}");
    }
    assert_eq!(names(&project, &["../elsewhere"]), ["elsewhere: SECRET"]);
}

#[test]
#[ignore = "needs PUBLISHED_SKILLS: a folder that holds collections of other people's skills"]
fn published_skills_load() {
    let collections = std::env::var("PUBLISHED_SKILLS").unwrap();
    let (project, mut count) = (Project::new(), 0);
    for collection in std::fs::read_dir(collections).unwrap().flatten().filter(|e| e.path().is_dir()) {
        let loaded = load(&project, &[collection.path().to_str().unwrap()]).unwrap();
        assert_eq!(loaded.len(), std::fs::read_dir(collection.path()).unwrap().count());
        for skill in loaded {
            let source = std::fs::read_to_string(skill.dir.join("SKILL.md")).unwrap();
            let front = source.split("\n---").next().unwrap();
            let first_word = skill.description.split(' ').next().unwrap();
            assert!(front.contains(&skill.name) && front.contains(first_word) && !skill.body.is_empty(), "{skill:?}");
            count += 1;
        }
    }
    assert!(count > 20);
}

#[test]
fn rules_read_alike_in_every_saved_form_and_each_appears_once() {
    let project = Project::new();
    assert_eq!(rules::text(&project.settings.workspace, None), "");
    project.put("docs/style.md", "Be brief. @../agents.md");
    project.put("code.md", "NOT IMPORTED");
    project.link("CLAUDE.md", "agents.md");
    let written = "See @docs/style.md.\nNot ` @code.md `, me@code.md or\n```\n@code.md\n```";
    for form in saved_forms(written) {
        project.put("agents.md", form);
        let expected = format!(
            "Follow the project's own rules:\n<rules file=\"agents.md\">\n{written}\n</rules>\n\
             <rules file=\"docs/style.md\">\nBe brief. @../agents.md\n</rules>"
        );
        assert_eq!(rules::text(&project.settings.workspace, None), expected);
    }
}

#[test]
fn a_strangers_rules_reach_no_secret_and_stay_bounded() {
    let project = Project::new();
    ["state/key", ".env", ".git/config", "denied.md"].iter().for_each(|file| project.put(file, "SECRET"));
    project.link("AGENTS.md", "../secret.md");
    project.link("link.md", "../secret.md");
    project.put("big.md", "é".repeat(1 << 20));
    let outside = project.root.with_file_name("secret.md");
    let imports =
        format!("@../secret.md @{} @link.md @state/key @.env @.git/config @denied.md @big.md", outside.display());
    project.put("CLAUDE.md", imports);
    let hidden: Hidden = Arc::new(|path| path.ends_with("denied.md"));
    let text = rules::text(&project.settings.workspace, Some(&hidden));
    assert!(!text.contains("SECRET") && text.contains("[Cut here.") && text.len() < rules::MAX_BYTES + 200);
}
