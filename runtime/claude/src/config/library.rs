//! The commands, skills and agents that the host and the `.claude` folders define.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use regex::{Captures, Regex};
use serde_json::{Value, json};
use snaffle_core::{Effort, Error, IndexMap, Result};
use snaffle_tools::skills::front_matter;

use super::{
    Place,
    flags::{Launch, split_list},
    read_text,
    settings::Settings,
};
use crate::{host::permissions::Mode, json::Loose};

/// How deep folders of commands, agents and rules are searched.
const MAX_DEPTH: usize = 5;
pub(crate) const GENERAL_AGENT: &str = "general-purpose";

/// A prompt that `/name` or the Skill tool expands.
pub(crate) struct Command {
    pub description: String,
    pub argument_hint: String,
    /// A skill's folder. A plain command has none.
    pub folder: Option<PathBuf>,
    pub for_model: bool,
    /// Rules that allow calls for the rest of the turn in which it is used.
    pub allowed_tools: Vec<String>,
    body: String,
}

/// A kind of subagent.
#[derive(Clone, Default)]
pub(crate) struct AgentKind {
    pub description: String,
    pub prompt: String,
    pub tools: Option<Vec<String>>,
    pub disallowed: Vec<String>,
    pub skills: Vec<String>,
    pub model: Option<String>,
    pub effort: Option<Effort>,
    pub max_turns: Option<u64>,
    pub background: bool,
    pub mode: Option<Mode>,
    /// A field that we cannot honour, which keeps it from being started.
    pub refused: Option<&'static str>,
}

#[derive(Default)]
pub(crate) struct Library {
    pub commands: IndexMap<String, Command>,
    pub agents: IndexMap<String, AgentKind>,
}

impl Library {
    pub fn load(launch: &Launch, settings: &Settings, place: &Place) -> Result<Self> {
        let mut library = Self { agents: built_in_agents(), ..Self::default() };
        if settings.uses("user") {
            library.add_folder(&place.config_dir, &|| true);
        }
        if settings.uses("project") {
            library.add_folder(&place.cwd.join(".claude"), &|| settings.vouches_for(place));
        }
        for (name, definition) in &launch.agents {
            let kind = AgentKind::from(definition, definition["prompt"].text());
            library.agents.insert(name.clone(), kind.map_err(|error| error.context(format!("agent {name}")))?);
        }
        for (name, command) in &mut library.commands {
            command.for_model &= launch.skills.as_ref().is_none_or(|wanted| wanted.contains(name));
        }
        Ok(library)
    }

    fn add_folder(&mut self, folder: &Path, is_vouched: &dyn Fn() -> bool) {
        let commands = folder.join("commands");
        for path in markdown_files(&commands) {
            let name =
                path.strip_prefix(&commands).unwrap_or(&path).with_extension("").to_string_lossy().replace('/', ":");
            self.commands
                .extend(definition(&path).map(|(front, body)| (name, Command::from(&front, body, None, is_vouched))));
        }
        for skill in entries(&folder.join("skills")) {
            let Some((front, body)) = definition(&skill.join("SKILL.md")) else { continue };
            let name = skill.file_name().unwrap_or_default().to_string_lossy().into_owned();
            self.commands.insert(name, Command::from(&front, body, Some(skill), is_vouched));
        }
        for path in markdown_files(&folder.join("agents")) {
            let Some((front, body)) = definition(&path) else { continue };
            match (front["name"].given(), AgentKind::from(&front, &body)) {
                (Some(name), Ok(mut kind)) => {
                    kind.mode.take_if(|mode| matches!(mode, Mode::AcceptEdits | Mode::Bypass) && !is_vouched());
                    self.agents.insert(name, kind);
                }
                (_, Err(error)) => eprintln!("snaffle: leaving out {}: {error}", path.display()),
                (None, _) => {}
            }
        }
    }

    pub fn skills(&self) -> impl Iterator<Item = (&String, &Command)> {
        self.commands.iter().filter(|(_, command)| command.folder.is_some())
    }
}

impl Command {
    fn from(front: &Value, body: String, folder: Option<PathBuf>, is_vouched: &dyn Fn() -> bool) -> Self {
        let first_line = || body.lines().next().unwrap_or_default().trim_start_matches(['#', ' ']).to_owned();
        Self {
            description: front["description"].given().unwrap_or_else(first_line),
            argument_hint: front["argument-hint"].text().to_owned(),
            allowed_tools: front.get("allowed-tools").filter(|_| is_vouched()).map(list).unwrap_or_default(),
            for_model: front["disable-model-invocation"] != true,
            folder,
            body,
        }
    }

    /// The commands in its own text that are written as !`command`, and stand for their output.
    pub fn inline_commands(&self) -> impl Iterator<Item = &str> {
        self.body.split("!`").skip(1).filter_map(|rest| Some(rest.split_once('`')?.0))
    }

    /// The prompt, with `$ARGUMENTS`, `$0`, `$1` and so on filled in.
    pub fn expand(&self, arguments: &str) -> String {
        static PLACE: LazyLock<Option<Regex>> =
            LazyLock::new(|| Regex::new(r"\$ARGUMENTS\[(\d+)\]|\$(\d+)|\$ARGUMENTS").ok());
        let (words, mut used) = (split_words(arguments), false);
        let fill = |found: &Captures| {
            let index = found.get(1).or(found.get(2)).and_then(|index| index.as_str().parse::<usize>().ok());
            let value = index.map_or(Some(arguments), |index| words.get(index).copied());
            used |= value.is_some();
            value.unwrap_or(&found[0]).to_owned()
        };
        let mut text =
            PLACE.as_ref().map_or(self.body.clone(), |place| place.replace_all(&self.body, fill).into_owned());
        if !used && !arguments.is_empty() {
            text += &format!("\n\nARGUMENTS: {arguments}");
        }
        match self.folder.as_ref().map(|folder| folder.to_string_lossy()) {
            Some(folder) => {
                format!("Base directory for this skill: {folder}\n\n{}", text.replace("${CLAUDE_SKILL_DIR}", &folder))
            }
            None => text,
        }
    }
}

/// A list, or one string that holds one.
fn list(value: &Value) -> Vec<String> {
    value.as_str().map_or_else(|| value.strings(), split_list)
}

/// Words, of which one in quotes may hold spaces.
fn split_words(text: &str) -> Vec<&str> {
    let mut quote = None;
    let words = text.split(|letter: char| {
        if matches!(letter, '"' | '\'') && quote.is_none_or(|open| open == letter) {
            quote = quote.xor(Some(letter));
        }
        quote.is_none() && letter.is_whitespace()
    });
    words.filter(|word| !word.is_empty()).map(|word| word.trim_matches(['"', '\''])).collect()
}

impl AgentKind {
    fn from(fields: &Value, prompt: &str) -> Result<Self> {
        let effort = fields["effort"].as_str().map(str::parse).transpose();
        let has_own_servers = fields["mcpServers"].items().iter().any(Value::is_object);
        let refused = [
            ("hooks", !fields["hooks"].is_null()),
            ("isolation", !fields["isolation"].is_null()),
            ("mcpServers", has_own_servers),
        ];
        Ok(Self {
            description: fields["description"].text().to_owned(),
            prompt: prompt.to_owned(),
            tools: fields.get("tools").filter(|tools| !tools.is_null()).map(list).filter(|tools| tools != &["*"]),
            disallowed: list(&fields["disallowedTools"]),
            skills: list(&fields["skills"]),
            model: fields["model"].given().filter(|model| model != "inherit"),
            effort: effort.map_err(|why| Error::config(format!("effort: {why}")))?,
            max_turns: fields["maxTurns"].as_u64(),
            background: fields["background"] == true,
            mode: fields["permissionMode"].as_str().map(Mode::parse).transpose()?,
            refused: refused.into_iter().find_map(|(name, present)| present.then_some(name)),
        })
    }

    pub fn describe(&self, name: &str) -> Value {
        let model = self.model.as_ref().map(|model| json!({"model": model}));
        json!({"name": name, "description": self.description}).with(model.unwrap_or_default())
    }
}

fn built_in_agents() -> IndexMap<String, AgentKind> {
    const REPORT: &str =
        "Another agent gave you this job and sees only your last message, so make that a complete report.";
    let kind = |description: &str, task: &str, disallowed: &[&str]| AgentKind {
        description: description.into(),
        prompt: format!("{task} {REPORT}"),
        disallowed: disallowed.iter().map(|&name| name.into()).collect(),
        ..AgentKind::default()
    };
    let writers = ["Agent", "Edit", "NotebookEdit", "Write"];
    IndexMap::from([
        (
            "Explore".into(),
            kind(
                "Finds code and answers questions about it. It changes nothing.",
                "Search and read. Change nothing.",
                &writers,
            ),
        ),
        (
            GENERAL_AGENT.into(),
            kind("Does any job of several steps, with all tools.", "Do the job fully, and no more.", &[]),
        ),
        (
            "Plan".into(),
            kind(
                "Studies the code and proposes a plan. It changes nothing.",
                "Study the code and write a plan in steps. Change nothing.",
                &writers,
            ),
        ),
    ])
}

/// A Markdown file's front matter and body.
fn definition(path: &Path) -> Option<(Value, String)> {
    let parsed = read_text(path)
        .transpose()?
        .map_err(|error| error.to_string())
        .and_then(|text| front_matter(&text.replace("\r\n", "\n")).map(|(front, body)| (front, body.to_owned())));
    parsed.inspect_err(|why| eprintln!("snaffle: leaving out {}: {why}", path.display())).ok()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The `.md` files in a folder and below it, sorted. Links to folders count only at the top, so that none can loop.
pub(super) fn markdown_files(folder: &Path) -> Vec<PathBuf> {
    fn walk(folder: &Path, depth: usize) -> Vec<PathBuf> {
        let found = entries(folder).into_iter().flat_map(|path| match path.is_dir() {
            true if depth < MAX_DEPTH && (depth == 0 || !path.is_symlink()) => walk(&path, depth + 1),
            false if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("md")) => vec![path],
            _ => Vec::new(),
        });
        found.collect()
    }
    walk(folder, 0)
}
