//! One rule, such as `bash(npm test *)`: its syntax, and what it matches.

use std::path::Path;

use globset::GlobSet;
use snaffle_core::{Access, did_you_mean};
use url::{Host, Url};

use crate::paths;

/// Our built-in tools, each with Claude's names for it.
const BUILT_IN: &[(&str, &[&str])] = &[
    ("read", &["Read"]),
    ("write", &["Write"]),
    ("edit", &["Edit", "MultiEdit"]),
    ("bash", &["Bash"]),
    ("ls", &["LS"]),
    ("grep", &["Grep"]),
    ("find", &["Glob"]),
    ("fetch", &["WebFetch"]),
    ("todo", &["TodoWrite"]),
    ("skill", &["Skill"]),
    ("task", &["Agent", "Task"]),
];

pub(crate) fn our_name(tool: &str) -> &str {
    BUILT_IN.iter().find(|(_, claude)| claude.contains(&tool)).map_or(tool, |(ours, _)| ours)
}

/// What a rule is parsed against.
pub(crate) struct Setting<'a> {
    pub root: &'a Path,
    pub home: Option<&'a Path>,
    /// The tools on offer; `None` takes any name, as Claude does.
    pub tools: Option<&'a [&'a str]>,
}

pub(crate) struct Rule {
    /// As it was written.
    pub text: String,
    /// Our name for its tool. It may have `*` in it.
    tool: String,
    scope: Scope,
    /// Whether it is a deny or an ask rule.
    restricts: bool,
}

enum Scope {
    Everything,
    Command(String),
    Reads(GlobSet),
    Writes(GlobSet),
    Domain(String),
    Name(String),
}

impl Rule {
    pub fn parse(text: &str, restricts: bool, setting: &Setting) -> Result<Self, String> {
        let text = text.trim();
        let (name, content) = match text.split_once('(') {
            Some((name, rest)) => (name.trim(), rest.strip_suffix(')').ok_or("it does not end with `)`.")?.trim()),
            None => (text, "*"),
        };
        if content.is_empty() {
            return Err(format!("its brackets are empty. For every call, write `{name}`."));
        }
        let tool = our_name(name);
        let paths = || paths::compile(content, setting.root, setting.home, restricts).map_err(|why| why + ".");
        let scope = match tool {
            _ if content == "*" => Scope::Everything,
            "bash" => Scope::Command(command_pattern(content, restricts)?),
            "read" => Scope::Reads(paths()?),
            "edit" => Scope::Writes(paths()?),
            "write" if setting.tools.is_some() => Scope::Writes(paths()?),
            "write" => return Err(format!("paths go in `Edit({content})`, which covers every tool that writes.")),
            "ls" | "grep" | "find" => return Err(format!("paths go in `read({content})`, which covers `{name}`.")),
            "fetch" => Scope::Domain(domain_pattern(content)?),
            "skill" | "task" => Scope::Name(content.replace(":*", "*").trim_end_matches(" *").into()),
            _ => {
                let bare = Self::parse(name, restricts, setting)?;
                return Err(format!("`{0}` takes nothing in brackets. Write `{0}`.", bare.text));
            }
        };
        let rule = Self { text: text.into(), tool: tool.into(), scope, restricts };
        setting.tools.map_or(Ok(()), |tools| rule.check_tool(name, tools))?;
        Ok(rule)
    }

    fn check_tool(&self, name: &str, tools: &[&str]) -> Result<(), String> {
        let built_in = || BUILT_IN.iter().map(|(ours, _)| *ours);
        let is_built_in = built_in().any(|ours| ours == self.tool);
        if tools.iter().any(|tool| self.concerns(tool)) || is_built_in && self.restricts {
            return Ok(());
        }
        if is_built_in {
            return Err(format!("`{name}` is not among the session's tools. Add it to `tools`, or drop the rule."));
        }
        Err(format!("there is no tool `{name}`.{}", did_you_mean(name, built_in().chain(tools.iter().copied()))))
    }

    /// Whether some call of the tool could match.
    pub fn concerns(&self, tool: &str) -> bool {
        let tool = our_name(tool);
        match self.scope {
            Scope::Reads(_) => matches!(tool, "read" | "ls" | "grep" | "find" | "bash"),
            Scope::Writes(_) => matches!(tool, "write" | "edit" | "bash"),
            _ => {
                let server = self.tool.strip_prefix("mcp__").filter(|rest| !rest.contains("__"));
                wildcard(&self.tool, tool) || server.is_some_and(|name| wildcard(&format!("mcp__{name}__*"), tool))
            }
        }
    }

    /// Whether every call of the tool matches.
    pub fn covers_tool(&self, tool: &str) -> bool {
        matches!(self.scope, Scope::Everything) && self.concerns(tool)
    }

    /// Whether a call matches as a whole. The parts of a command are matched one by one, with the methods below.
    pub fn matches(&self, tool: &str, access: &Access) -> bool {
        match (&self.scope, access) {
            (Scope::Everything, _) => self.concerns(tool),
            (_, Access::Read(path)) => self.covers_path(path, false),
            (_, Access::Write(path)) => self.covers_path(path, true),
            (Scope::Command(pattern), Access::Command { text, .. }) => {
                pattern == text.trim() || self.restricts && is_compound(pattern) && wildcard(pattern, text.trim())
            }
            (Scope::Domain(pattern), Access::Fetch(url)) => match Url::parse(url).as_ref().map(Url::host_str) {
                Ok(Some(host)) => wildcard(pattern, host.trim_end_matches('.')),
                _ => self.restricts,
            },
            (Scope::Name(pattern), Access::Session(Some(name))) => self.concerns(tool) && wildcard(pattern, name),
            _ => false,
        }
    }

    /// What must not be read must not be written either.
    pub fn covers_path(&self, path: &Path, writes: bool) -> bool {
        match &self.scope {
            Scope::Reads(paths) => (!writes || self.restricts) && paths.is_match(path),
            Scope::Writes(paths) => writes && paths.is_match(path),
            _ => false,
        }
    }

    /// The host of a `fetch` rule that is an address or `localhost`, and so cannot lead anywhere else.
    pub fn address(&self) -> Option<&str> {
        let Scope::Domain(host) = &self.scope else { return None };
        let is_fixed = host == "localhost" || matches!(Host::parse(host), Ok(Host::Ipv4(_) | Host::Ipv6(_)));
        is_fixed.then_some(host.as_str())
    }

    pub fn is_about_reads(&self) -> bool {
        matches!(self.scope, Scope::Reads(_))
    }

    /// Whether one simple command, its words joined by spaces, matches. A final ` *` also matches nothing.
    pub fn covers_command(&self, command: &str) -> bool {
        let Scope::Command(pattern) = &self.scope else { return false };
        let matches = |pattern: &str| {
            wildcard(pattern, command) || pattern.strip_suffix(" *").is_some_and(|bare| wildcard(bare, command))
        };
        // Words have lost their quotes by now.
        matches(pattern) || pattern.contains(['"', '\'']) && matches(&pattern.replace(['"', '\''], ""))
    }

    /// Whether a command of which only the start is known could turn out to match.
    pub fn might_cover_command(&self, start: &str) -> bool {
        let Scope::Command(pattern) = &self.scope else { return false };
        match pattern.strip_suffix(" *").unwrap_or(pattern).split_once('*') {
            Some((fixed, _)) => fixed.starts_with(start) || !fixed.is_empty() && start.starts_with(fixed),
            None => pattern.starts_with(start),
        }
    }
}

fn command_pattern(content: &str, restricts: bool) -> Result<String, String> {
    let mut pattern = content.strip_suffix(":*").map_or(content.into(), |prefix| format!("{} *", prefix.trim_end()));
    if !pattern.contains(['"', '\'', '\n']) {
        pattern = pattern.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    if !restricts && pattern.contains('*') && is_compound(&pattern) {
        return Err("each part of a command is matched by itself. Write one rule for each.".into());
    }
    Ok(pattern)
}

fn is_compound(pattern: &str) -> bool {
    pattern.split(['"', '\'']).step_by(2).any(|unquoted| unquoted.contains(['|', ';']) || unquoted.contains("&&"))
}

fn domain_pattern(content: &str) -> Result<String, String> {
    let wrong = || "write a host name with no scheme, port or path, as in `fetch(domain:example.com)`.".to_owned();
    let domain = content.strip_prefix("domain:").ok_or_else(wrong)?.trim().trim_end_matches('.');
    Host::parse(domain).map(|host| host.to_string()).map_err(|_| wrong())
}

/// Matches text against a pattern in which `*` stands for anything.
fn wildcard(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(head).and_then(|text| text.strip_suffix(tail));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}
