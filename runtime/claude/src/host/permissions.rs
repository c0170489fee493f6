//! The mode and the rules as they stand, handed to the policy engine. The host can change them at any time.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use snaffle_core::{Error, Result, Ruling, Workspace, resolve_path};
use snaffle_policy::{Cell, Preset, Rules};
use snaffle_tools::Hidden;

use crate::{
    config::{Place, flags::Launch, library::AgentKind, read_json, sandbox::Sandbox, settings::Settings, unsupported},
    door::Door,
    json::Loose,
};

/// The source of the rules that last for one turn.
const GRANTED: &str = "command";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Default,
    AcceptEdits,
    Plan,
    DontAsk,
    Bypass,
}

impl Mode {
    const ALL: [Self; 5] = [Self::Default, Self::AcceptEdits, Self::Plan, Self::DontAsk, Self::Bypass];

    pub fn name(self) -> &'static str {
        ["default", "acceptEdits", "plan", "dontAsk", "bypassPermissions"][self as usize]
    }

    pub fn parse(name: &str) -> Result<Self> {
        let known = Self::ALL.map(Self::name).join(", ");
        match Self::ALL.into_iter().find(|mode| mode.name() == name) {
            Some(mode) => Ok(mode),
            None if name == "manual" => Ok(Self::Default),
            None if name == "auto" => Err(unsupported("the permission mode `auto`", &format!("Use one of {known}"))),
            None => Err(Error::invalid(format!("{name:?} is not a permission mode. It must be one of {known}"))),
        }
    }

    fn preset(self) -> Preset {
        match self {
            Self::Default | Self::DontAsk => Preset::CLAUDE_DEFAULT,
            Self::AcceptEdits => Preset::CLAUDE_ACCEPT_EDITS,
            Self::Plan => Preset::CLAUDE_PLAN,
            Self::Bypass => Preset::CLAUDE_BYPASS,
        }
    }
}

pub(crate) struct Permissions {
    state: Arc<Mutex<State>>,
    may_bypass: bool,
}

#[derive(Clone)]
struct State {
    mode: Mode,
    rules: Vec<Rule>,
    workspace: Arc<Workspace>,
    home: Option<PathBuf>,
    sandbox_approves: bool,
    /// The policies made from the above, by mode and further deny rules.
    made: Vec<(Mode, Vec<String>, Arc<Rules>)>,
    hidden: Option<Hidden>,
}

#[derive(Clone, PartialEq)]
struct Rule {
    /// `allow`, `ask` or `deny`.
    behavior: String,
    text: String,
    /// Where it came from. An update replaces only the rules of its own destination.
    source: String,
}

impl Permissions {
    pub fn new(
        launch: &Launch,
        settings: &Settings,
        place: &Place,
        agent: Option<&AgentKind>,
        sandbox: Option<&Sandbox>,
        readable: Vec<PathBuf>,
    ) -> Result<Self> {
        let by_default = || match settings.get("/permissions/defaultMode").as_str() {
            // It would approve some calls unasked, so `default` is the stricter.
            Some("auto") => {
                eprintln!("snaffle does not support the defaultMode `auto`, and uses `default`.");
                Ok(Mode::Default)
            }
            name => name.map_or(Ok(Mode::Default), Mode::parse),
        };
        let mode = launch.mode.or(agent.and_then(|agent| agent.mode)).map_or_else(by_default, Ok)?;
        let forbidden = settings.all("/permissions/disableBypassPermissionsMode").any(|value| value == "disable");
        if forbidden && mode == Mode::Bypass {
            return Err(Error::config(
                "the settings forbid bypassPermissions (disableBypassPermissionsMode). Use another mode",
            ));
        }
        let mut rules = Vec::new();
        let mut add = |behavior: &str, source: &str, texts: &[String]| {
            rules.extend(texts.iter().map(|text| Rule {
                behavior: behavior.into(),
                text: text.clone(),
                source: source.into(),
            }));
        };
        add("allow", "cliArg", &launch.allowed);
        add("deny", "cliArg", &launch.disallowed);
        for behavior in ["allow", "ask", "deny"] {
            add(behavior, "settings", &settings.list(&format!("/permissions/{behavior}")));
        }
        let added = [launch.add_dirs.clone(), settings.list("/permissions/additionalDirectories")].concat();
        let private = [place.env.config_dir(), place.env.state_dir()].into_iter().flatten().map(|path| real(&path));
        let workspace = Workspace {
            root: place.cwd.clone(),
            more_roots: added.iter().filter_map(|dir| place.absolute(dir).canonicalize().ok()).collect(),
            readable: readable.iter().chain([&place.config_dir.join("plans")]).map(|path| real(path)).collect(),
            private: private.filter(|path| !place.cwd.starts_with(path)).collect(),
            ..Workspace::default()
        };
        let mut state = State {
            mode,
            rules,
            workspace: Arc::new(workspace),
            home: place.env.home(),
            sandbox_approves: sandbox.is_some_and(|sandbox| sandbox.approves),
            made: Vec::new(),
            hidden: None,
        };
        state.rebuild()?;
        Ok(Self {
            state: Arc::new(Mutex::new(state)),
            may_bypass: !forbidden && (launch.may_bypass || mode == Mode::Bypass),
        })
    }

    pub fn mode(&self) -> Mode {
        self.state.lock().mode
    }

    pub fn may_bypass(&self) -> bool {
        self.may_bypass
    }

    pub fn workspace(&self) -> Arc<Workspace> {
        self.state.lock().workspace.clone()
    }

    /// The policy for this mode, with an agent's own deny rules.
    pub fn policy(&self, mode: Mode, denied: &[String]) -> Arc<Rules> {
        let mut state = self.state.lock();
        if let Some((.., rules)) = state.made.iter().find(|made| made.0 == mode && made.1 == denied) {
            return rules.clone();
        }
        let rules = Arc::new(state.build(mode, denied, true).0);
        state.made.push((mode, denied.to_vec(), rules.clone()));
        rules
    }

    /// Whether an allow rule names this skill.
    pub fn allows_skill(&self, name: &str) -> bool {
        let covers = |text: &str| match text.strip_prefix("Skill(").and_then(|rest| rest.strip_suffix(')')) {
            Some(content) => {
                content == name
                    || content
                        .strip_suffix('*')
                        .is_some_and(|start| name.starts_with(start.trim_end_matches([':', ' '])))
            }
            None => text == "Skill",
        };
        self.state.lock().rules.iter().any(|rule| rule.behavior == "allow" && covers(&rule.text))
    }

    /// Allows what a command or skill lists in `allowed-tools`, until [`Self::end_grants`].
    pub fn grant(&self, texts: &[String]) {
        let mut state = self.state.lock();
        state.rules.extend(texts.iter().map(|text| Rule {
            behavior: "allow".into(),
            text: text.clone(),
            source: GRANTED.into(),
        }));
        state.made.retain(|_| texts.is_empty());
    }

    pub fn end_grants(&self) {
        let mut state = self.state.lock();
        if state.rules.extract_if(.., |rule| rule.source == GRANTED).count() > 0 {
            state.made.clear();
        }
    }

    /// Says whether the deny rules of the moment keep a file from the model.
    pub fn hidden(&self) -> Hidden {
        let state = self.state.clone();
        Arc::new(move |path| state.lock().hidden.clone().is_some_and(|hidden| hidden(path)))
    }
}

impl State {
    fn build(&self, mode: Mode, denied: &[String], with_allow: bool) -> (Rules, Vec<Error>) {
        let list = |behavior: &str| -> Vec<String> {
            self.rules.iter().filter(|rule| rule.behavior == behavior).map(|rule| rule.text.clone()).collect()
        };
        let restricting = |texts: Vec<String>| texts.iter().map(|text| by_path_rule(text)).collect::<Vec<_>>();
        let allow = if with_allow { list("allow") } else { Vec::new() };
        let (ask, deny) = (restricting(list("ask")), restricting([&list("deny"), denied].concat()));
        let mut preset = mode.preset();
        if mode != Mode::Bypass {
            // A hook's `allow` does not reach these files.
            preset.protected = Cell { by_default: Ruling::Ask, if_allowed: Ruling::Ask };
        }
        if self.sandbox_approves && mode != Mode::Plan {
            preset.sandboxed_command.by_default = Ruling::Plain;
        }
        Rules::lenient(preset, &allow, &ask, &deny, self.workspace.clone(), self.home.clone(), &[])
    }

    /// An allow rule that can match nothing is harmless. A deny or ask rule of that kind is an error.
    fn rebuild(&mut self) -> Result<()> {
        let (rules, errors) = self.build(self.mode, &[], false);
        (self.made, self.hidden) = (Vec::new(), rules.hidden());
        errors.into_iter().next().map_or(Ok(()), Err)
    }
}

/// Claude Code takes `Write(path)` and the like, and matches nothing with them. Their author meant to restrict.
fn by_path_rule(text: &str) -> String {
    match text.split_once('(') {
        Some(("Write" | "NotebookEdit", path)) if path != "*)" => format!("Edit({path}"),
        Some(("Glob" | "Grep" | "LS", path)) if path != "*)" => format!("Read({path}"),
        _ => text.to_owned(),
    }
}

fn real(path: &Path) -> PathBuf {
    resolve_path(Path::new("/"), path).unwrap_or_else(|_| path.to_owned())
}

impl Door {
    /// Changes the mode, and tells the host.
    pub fn set_mode(&self, mode: Mode) -> Result<()> {
        if mode == Mode::Bypass && !self.permissions.may_bypass {
            return Err(Error::config(
                "Cannot set permission mode to bypassPermissions because the session was not launched with \
                 --dangerously-skip-permissions (allowDangerouslySkipPermissions)",
            ));
        }
        if std::mem::replace(&mut self.permissions.state.lock().mode, mode) != mode {
            self.wire.system("status", json!({"status": null, "permissionMode": mode.name()}));
        }
        Ok(())
    }

    /// Applies one of the host's `updatedPermissions`, and saves it if its destination is a file.
    pub fn update_permissions(&self, update: &Value) -> Result<()> {
        let (kind, behavior, source) = (update["type"].text(), update["behavior"].text(), update["destination"].text());
        let text_of = |rule: &Value| match rule["ruleContent"].given() {
            Some(content) => format!("{}({content})", rule["toolName"].text()),
            None => rule["toolName"].text().to_owned(),
        };
        let (texts, folders): (Vec<_>, _) =
            (update["rules"].items().iter().map(text_of).collect(), update["directories"].strings());
        let mut state = self.permissions.state.lock().clone();
        match kind {
            "setMode" => {
                self.set_mode(Mode::parse(update["mode"].text())?)?;
                return self.save_permission(source, "defaultMode", |mode| *mode = update["mode"].clone());
            }
            "addRules" | "addDirectories" => {}
            "replaceRules" => state.rules.retain(|rule| rule.behavior != behavior || rule.source != source),
            "removeRules" => {
                let same_place =
                    |rule: &Rule| rule.source == source || (rule.source == "settings" && source.ends_with("Settings"));
                state
                    .rules
                    .retain(|rule| !(rule.behavior == behavior && same_place(rule) && texts.contains(&rule.text)));
            }
            "removeDirectories" => {}
            other => return Err(unsupported(&format!("the permission update {other:?}"), "Leave it out")),
        }
        let removes = kind.starts_with("remove");
        let rule = |text: &String| Rule { behavior: behavior.into(), text: text.clone(), source: source.into() };
        state.rules.extend(texts.iter().filter(|_| !removes).map(rule));
        for folder in folders.iter().map(|folder| real(&self.place.absolute(folder))) {
            let roots = &mut Arc::make_mut(&mut state.workspace).more_roots;
            roots.retain(|root| *root != folder);
            roots.extend((!removes).then_some(folder));
        }
        state.rebuild()?;
        *self.permissions.state.lock() = state;

        let (key, changed) =
            if kind.ends_with("Rules") { (behavior, texts) } else { ("additionalDirectories", folders) };
        self.save_permission(source, key, |list| {
            let mut kept = list.strings();
            kept.retain(|text| kind != "replaceRules" && !changed.contains(text));
            kept.extend(changed.iter().filter(|_| !removes).cloned());
            *list = kept.into();
        })
    }

    fn save_permission(&self, destination: &str, key: &str, change: impl FnOnce(&mut Value)) -> Result<()> {
        let (folder, name) = match destination {
            "userSettings" => (self.place.config_dir.clone(), "settings.json"),
            "projectSettings" => (self.place.cwd.join(".claude"), "settings.json"),
            "localSettings" => (self.place.cwd.join(".claude"), "settings.local.json"),
            _ => return Ok(()),
        };
        let path = folder.join(name);
        let mut settings = read_json(&path)?.unwrap_or_else(|| json!({}));
        if !settings["permissions"].is_object() {
            settings["permissions"] = json!({});
        }
        change(&mut settings["permissions"][key]);
        let written = fs::create_dir_all(&folder).and_then(|()| fs::write(&path, format!("{settings:#}\n")));
        written.map_err(|error| Error::config(format!("{} cannot be written: {error}", path.display())))
    }
}
