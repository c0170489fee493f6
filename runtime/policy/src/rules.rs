//! The policy: rules over a preset.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use snaffle_core::{Access, Error, Policy, Result, Ruling, Tier, Verdict, Workspace, resolve_path};

use crate::{
    Cell, Preset,
    rule::{Rule, Setting},
};

/// Says whether a deny rule forbids reading a resolved path.
pub type Hidden = Arc<dyn Fn(&Path) -> bool + Send + Sync>;

/// A session's policy.
pub struct Rules {
    pub(crate) preset: Preset,
    pub(crate) allow: Vec<Rule>,
    pub(crate) ask: Arc<[Rule]>,
    pub(crate) deny: Arc<[Rule]>,
    pub(crate) workspace: Arc<Workspace>,
    pub(crate) home: Option<PathBuf>,
}

impl Rules {
    /// Fails with a `ConfigError` on a rule that could never match a call of `tools`, the tools on offer.
    ///
    /// The workspace's `unbounded` is ignored: the preset says what happens past a boundary.
    pub fn new(
        preset: Preset,
        allow: &[String],
        ask: &[String],
        deny: &[String],
        workspace: Arc<Workspace>,
        home: Option<PathBuf>,
        tools: &[&str],
    ) -> Result<Self> {
        let (rules, errors) = Self::build(preset, [allow, ask, deny], workspace, home, Some(tools));
        errors.into_iter().next().map_or(Ok(rules), Err)
    }

    /// As Claude treats rules: any tool name is taken, and a malformed rule is left out and returned.
    pub fn lenient(
        preset: Preset,
        allow: &[String],
        ask: &[String],
        deny: &[String],
        workspace: Arc<Workspace>,
        home: Option<PathBuf>,
        _tools: &[&str],
    ) -> (Self, Vec<Error>) {
        Self::build(preset, [allow, ask, deny], workspace, home, None)
    }

    fn build(
        preset: Preset,
        [allow, ask, deny]: [&[String]; 3],
        mut workspace: Arc<Workspace>,
        home: Option<PathBuf>,
        tools: Option<&[&str]>,
    ) -> (Self, Vec<Error>) {
        if workspace.unbounded {
            Arc::make_mut(&mut workspace).unbounded = false;
        }
        let setting = Setting { root: &workspace.root, home: home.as_deref(), tools };
        let mut errors = Vec::new();
        let mut parse = |list: &str, texts: &[String]| -> Vec<Rule> {
            let parse_one = |text: &String| {
                let wrong =
                    |why| errors.push(Error::config(format!("the {list} rule `{text}` can match nothing: {why}")));
                Rule::parse(text, list != "allow", &setting).map_err(wrong).ok()
            };
            texts.iter().filter_map(parse_one).collect()
        };
        let (allow, ask, deny) = (parse("allow", allow), parse("ask", ask).into(), parse("deny", deny).into());
        (Self { preset, allow, ask, deny, workspace, home }, errors)
    }

    /// For the tools that list and search: the files that a deny rule covers. `None` if there can be none.
    pub fn hidden(&self) -> Option<Hidden> {
        let deny = self.deny.clone();
        let hides = deny.iter().any(Rule::is_about_reads);
        hides.then(|| Arc::new(move |path: &Path| deny.iter().any(|rule| rule.covers_path(path, false))) as Hidden)
    }

    /// The addresses that allow rules name outright, as `fetch(domain:127.0.0.1)` does. They may be private ones.
    pub fn allowed_addresses(&self) -> impl Iterator<Item = String> {
        self.allow.iter().filter_map(Rule::address).map(str::to_owned)
    }

    /// Whether a deny rule names the whole tool, so that there is no point in offering it.
    pub fn removes(&self, tool: &str) -> bool {
        self.deny.iter().any(|rule| rule.covers_tool(tool))
    }

    pub(crate) fn resolved_home(&self) -> Option<PathBuf> {
        resolve_path(Path::new("/"), self.home.as_ref()?).ok()
    }

    /// The ruling on one thing: deny rules, then ask rules, then the preset's cell with or without an allow rule.
    pub(crate) fn rule_on(
        &self,
        what: &str,
        cell: Cell,
        restricted_by: impl Fn(&Rule) -> bool,
        allowed_by: impl Fn(&Rule) -> bool,
    ) -> (Ruling, String) {
        if let Some(rule) = self.deny.iter().find(|rule| restricted_by(rule)) {
            return (Ruling::Refused, format!("the deny rule `{}` forbids this call", rule.text));
        }
        let allow = self.allow.iter().find(|rule| cell.if_allowed != cell.by_default && allowed_by(rule));
        let ruling = if allow.is_some() { cell.if_allowed } else { cell.by_default };
        let ask = self.ask.iter().find(|rule| restricted_by(rule));
        let mode = self.preset.name;
        match (ruling, ask, allow) {
            (Ruling::Refused, ..) => (ruling, format!("{what} is refused in {mode} mode")),
            (_, Some(rule), _) => (Ruling::Ask, format!("the ask rule `{}` requires approval", rule.text)),
            (Ruling::Denied | Ruling::Ask, ..) => (ruling, format!("{what} needs approval in {mode} mode")),
            (_, _, Some(rule)) => (ruling, format!("the allow rule `{}` permits this call", rule.text)),
            _ => (ruling, format!("{what} runs in {mode} mode")),
        }
    }

    /// What kind of call this is, in words and as a cell of the preset.
    fn kind(&self, tool: &str, tier: Tier, access: &Access) -> (String, Cell) {
        const PLAIN: Cell = Cell { by_default: Ruling::Plain, if_allowed: Ruling::Plain };
        let (preset, workspace) = (&self.preset, &self.workspace);
        let outside = |doing: &str, path: &Path| {
            let (path, root) = (path.display(), workspace.root.display());
            format!("{doing} {path}, which is outside the workspace ({root} and `add_dirs`),")
        };
        match access {
            Access::Session(_) => ("a call that changes only the session".into(), PLAIN),
            Access::Read(path) if workspace.can_read(path) => ("reading in the workspace".into(), PLAIN),
            Access::Read(path) => (outside("reading", path), preset.outside),
            Access::Write(path) if workspace.can_write(path) => ("editing a file".into(), preset.edit),
            Access::Write(path) if workspace.contains(path) => (protected(path), preset.protected),
            Access::Write(path) => {
                let inside = if workspace.is_protected(path) { preset.protected } else { preset.edit };
                let cell = Cell {
                    by_default: preset.outside.by_default.max(inside.by_default),
                    if_allowed: preset.outside.if_allowed.max(inside.if_allowed),
                };
                (outside("writing", path), cell)
            }
            Access::Unknown if tier == Tier::Read => (format!("`{tool}`, of tier read,"), preset.read_tool),
            Access::Unknown => (format!("`{tool}`, of tier {tier},"), preset.other),
            Access::Fetch(_) => ("fetching a URL".into(), preset.other),
            Access::Command { .. } => ("a command".into(), preset.other),
        }
    }
}

pub(crate) fn protected(path: &Path) -> String {
    format!("writing {}, which is protected because it could run later or widen permissions,", path.display())
}

impl Policy for Rules {
    fn judge(&self, tool: &str, tier: Tier, access: &Access) -> Verdict {
        let matches = |rule: &Rule| rule.matches(tool, access);
        if let Access::Command { text, cwd, sandboxed } = access {
            return self.judge_command(text, cwd, *sandboxed, &matches);
        }
        let (what, cell) = self.kind(tool, tier, access);
        let (ruling, reason) = self.rule_on(&what, cell, matches, matches);
        let read_only = matches!(access, Access::Read(_) | Access::Fetch(_))
            || tier == Tier::Read && !matches!(access, Access::Write(_));
        Verdict { ruling, reason, destructive: false, read_only }
    }

    fn can_ever_run(&self, tool: &str, tier: Tier) -> bool {
        let cell = match crate::rule::our_name(tool) {
            "read" | "ls" | "grep" | "find" | "todo" | "skill" | "task" | "bash" => None,
            "write" | "edit" => Some(self.preset.edit),
            _ if tier == Tier::Read => Some(self.preset.read_tool),
            _ => Some(self.preset.other),
        };
        let allowed = self.allow.iter().any(|rule| rule.concerns(tool));
        !self.deny.iter().chain(self.ask.iter()).any(|rule| rule.covers_tool(tool))
            && cell.is_none_or(|cell| (if allowed { cell.if_allowed } else { cell.by_default }) <= Ruling::Run)
    }
}
