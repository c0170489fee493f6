//! Skills in the Agent Skills format: finding them, listing them, and the `skill` tool that loads one.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use snaffle_core::{
    Access, Error, Result, Tier, Tool, ToolContext, ToolError, ToolReply, ToolSpec, Workspace, did_you_mean,
    resolve_path,
};

use crate::{
    Settings,
    files::{disk::Opened, text},
    input,
};

const FOLDERS: [&str; 2] = [".agents/skills", ".claude/skills"];
const MAX_FILE: u64 = 1 << 20;
const MAX_FRONT_MATTER: usize = 16 << 10;
const MAX_DESCRIPTION: usize = 1536;

/// A folder of instructions that the model loads when a task calls for them.
#[derive(Debug, Clone, PartialEq)]
pub struct Skill {
    /// The name in its front matter, or else its folder's.
    pub name: String,
    /// When to use it, on one line.
    pub description: String,
    /// Its folder, which the model must be able to read.
    pub dir: PathBuf,
    /// SKILL.md after the front matter.
    pub body: Arc<str>,
    /// Whether its author asks that a model not pick it by itself. `*` leaves such skills out.
    pub manual: bool,
}

/// The skills that the `skills` option asks for. Each entry is a name, `*` for all that are found, or the path of a
/// SKILL.md, of its folder, or of a folder of skills. Names are looked up in the workspace, then in `home`.
pub fn load(wanted: &[String], workspace: &Workspace, home: Option<&Path>) -> Result<Vec<Skill>> {
    let found = LazyLock::new(|| {
        let bases = std::iter::once((workspace.root.as_path(), Some(workspace))).chain(home.map(|home| (home, None)));
        let in_base = |(base, fence)| FOLDERS.into_iter().flat_map(move |name| scan(&Path::join(base, name), fence));
        bases.flat_map(in_base).collect::<Vec<_>>()
    });
    let mut skills: Vec<Skill> = Vec::new();
    for entry in wanted {
        let more = if entry == "*" {
            let usable =
                found.iter().filter_map(|(_, skill)| skill.as_ref().inspect_err(|e| tracing::warn!("{e}")).ok());
            usable.filter(|skill| !skill.manual).cloned().collect()
        } else if entry.contains('/') || entry.starts_with('.') || entry.to_lowercase() == "skill.md" {
            at_path(entry, workspace, home)?
        } else {
            vec![by_name(entry, &found)?]
        };
        for skill in more {
            if skills.iter().all(|known| known.name != skill.name) {
                skills.push(skill);
            }
        }
    }
    Ok(skills)
}

/// The skills' names and descriptions, for the system prompt; empty if there are none.
pub fn listing(skills: &[Skill]) -> String {
    if skills.is_empty() {
        return String::new();
    }
    let lines: String = skills.iter().map(|skill| format!("\n- {}: {}", skill.name, skill.description)).collect();
    format!("When one of these skills fits the task, load it with the skill tool first:{lines}")
}

/// A skill's folder name, and the skill or what is wrong with it.
type Candidate = (String, Result<Skill>);

fn by_name(name: &str, found: &[Candidate]) -> Result<Skill> {
    let named = |(folder, skill): &&Candidate| folder == name || skill.as_ref().is_ok_and(|skill| skill.name == name);
    found.iter().find(named).map(|(_, skill)| skill.clone()).unwrap_or_else(|| {
        let hint = did_you_mean(name, found.iter().map(|(folder, _)| folder.as_str()));
        Err(Error::config(format!(
            "there is no skill `{name}` in .agents/skills or .claude/skills, of the workspace or the user. Add it \
             there, or give its path.{hint}"
        )))
    })
}

fn at_path(entry: &str, workspace: &Workspace, home: Option<&Path>) -> Result<Vec<Skill>> {
    let in_home = entry.strip_prefix("~/").zip(home).map(|(rest, home)| home.join(rest));
    let mut path = workspace.root.join(in_home.unwrap_or_else(|| entry.into()));
    if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("SKILL.md")) {
        path.pop();
    }
    // The program chose the path, but not the links that it passes in the workspace.
    let fence = (workspace.contains(&path) && path.iter().all(|part| part != "..")).then_some(workspace);
    let skills = match skill_file(&path) {
        Some(file) => vec![read(&path, &file, fence)?],
        None => scan(&path, fence).into_iter().map(|(_, skill)| skill).collect::<Result<_>>()?,
    };
    if skills.is_empty() {
        return Err(Error::config(format!("there is no SKILL.md in {} or its subfolders", path.display())));
    }
    Ok(skills)
}

fn scan(folder: &Path, fence: Option<&Workspace>) -> Vec<Candidate> {
    let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries.iter().filter_map(|dir| Some((folder_name(dir), read(dir, &skill_file(dir)?, fence)))).collect()
}

fn skill_file(dir: &Path) -> Option<PathBuf> {
    let files = fs::read_dir(dir).ok()?.flatten().filter(|entry| entry.file_name().eq_ignore_ascii_case("SKILL.md"));
    files.map(|entry| entry.path()).min()
}

fn folder_name(dir: &Path) -> String {
    dir.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Reads one skill. With a `fence` it may be a stranger's, and must lie inside that workspace.
fn read(dir: &Path, file: &Path, fence: Option<&Workspace>) -> Result<Skill> {
    let failed = |why: String| Error::config(format!("cannot load the skill {}: {why}", file.display()));
    let resolve = |path| match resolve_path(Path::new("/"), path) {
        Ok(path) if fence.is_none_or(|workspace| workspace.contains(&path)) => Ok(path),
        Ok(_) => Err(failed("it links to a place outside the workspace; give that place's path in `skills`".into())),
        Err(error) => Err(failed(error.to_string())),
    };
    let (real_dir, real_file) = (resolve(dir)?, resolve(file)?);
    let bytes = Opened::at(&real_file).and_then(|file| file.bytes(MAX_FILE)).map_err(|e| failed(e.to_string()))?;
    let content = text::plain(&bytes).replace('\r', "\n");
    let (front, body) = front_matter(&content).map_err(failed)?;
    let field = |key: &str| Some(one_line(front.get(key)?.as_str()?)).filter(|value| !value.is_empty());
    let description = field("description").or_else(|| body.lines().next().map(|line| one_line(line.trim_matches('#'))));
    Ok(Skill {
        name: field("name").filter(|name| name.len() <= 128).unwrap_or_else(|| one_line(&folder_name(dir))),
        description: text::clip(&description.ok_or_else(|| failed("it is empty".into()))?, MAX_DESCRIPTION).into(),
        dir: real_dir,
        body: body.into(),
        manual: front.get("disable-model-invocation") == Some(&Value::Bool(true)),
    })
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Splits Markdown into the YAML between its leading `---` lines, which is null if there is none, and the rest.
pub fn front_matter(markdown: &str) -> Result<(Value, &str), String> {
    let markdown = markdown.trim();
    let mut lines = markdown.split_inclusive('\n');
    let Some(opening) = lines.next().filter(|line| line.trim_end() == "---") else {
        return Ok((Value::Null, markdown));
    };
    let length: usize = lines.take_while(|line| line.trim_end() != "---").map(str::len).sum();
    let (yaml, rest) = markdown[opening.len()..].split_at(length);
    let body = rest.strip_prefix("---").ok_or("its front matter has no closing `---` line")?.trim_start();
    if yaml.len() > MAX_FRONT_MATTER {
        return Err(format!("its front matter is over the limit of {MAX_FRONT_MATTER} bytes"));
    }
    // The leading newline makes an error's line number the file's.
    let parse = |yaml: &str| serde_yaml_ng::from_str::<Value>(&format!("\n{yaml}"));
    let front = parse(yaml).or_else(|error| parse(&quote_values(yaml)).map_err(|_| error));
    Ok((front.map_err(|error| format!("its front matter is not valid YAML: {error}"))?, body))
}

/// Published skills often have prose such as `description: Use when: ...`, which other agents accept though YAML
/// does not.
fn quote_values(yaml: &str) -> String {
    let quote = |line: &str| match line.split_once(": ") {
        Some((key, value)) if !key.starts_with([' ', '-', '#']) && serde_yaml_ng::from_str::<Value>(line).is_err() => {
            format!("{key}: {}\n", Value::from(value.trim()))
        }
        _ => format!("{line}\n"),
    };
    yaml.lines().map(quote).collect()
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Input {
    skill: String,
    args: Option<String>,
}

pub(crate) struct LoadSkill(pub Arc<Settings>);

impl LoadSkill {
    fn find(&self, input: &Input) -> Result<&Skill, ToolError> {
        let name = input.skill.trim().trim_start_matches('/');
        self.0.skills.iter().find(|skill| skill.name == name).ok_or_else(|| {
            let hint = did_you_mean(name, self.0.skills.iter().map(|skill| skill.name.as_str()));
            ToolError::tell(format!("There is no skill `{name}`.{hint}"))
        })
    }
}

#[async_trait]
impl Tool for LoadSkill {
    fn spec(&self) -> &ToolSpec {
        static SPEC: LazyLock<ToolSpec> =
            LazyLock::new(|| input::spec::<Input>("skill", "Load the instructions of a listed skill, by its name."));
        &SPEC
    }

    fn tier(&self) -> Tier {
        Tier::Read
    }

    fn access(&self, input: &Value, _: &ToolContext) -> Result<Access, ToolError> {
        Ok(Access::Session(Some(self.find(&input::parse(input)?)?.name.clone())))
    }

    async fn call(&self, input: &Value, _: &ToolContext) -> Result<ToolReply, ToolError> {
        let input: Input = input::parse(input)?;
        let (skill, args) = (self.find(&input)?, input.args.as_deref().unwrap_or_default());
        let mut text = format!("This skill's files are in {}.\n\n", skill.dir.display());
        text += &skill.body.replacen("$ARGUMENTS", args, 100);
        if !args.is_empty() && !skill.body.contains("$ARGUMENTS") {
            text += &format!("\n\nArguments: {args}");
        }
        Ok(ToolReply::text(text).with_value(json!({"success": true, "commandName": skill.name})))
    }
}
