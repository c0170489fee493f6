//! What the whole process shares. It is made once, when the flags and `initialize` are both in.

use std::{path::PathBuf, sync::Arc};

use parking_lot::Mutex;
use snaffle_agent::{OutputTool, Sessions};
use snaffle_core::{Error, Result};
use snaffle_store::MemoryStore;

use crate::{
    config::{
        Place,
        flags::Launch,
        library::{AgentKind, Library},
        sandbox::Sandbox,
        settings::Settings,
        unsupported,
    },
    host::{hooks::Hooks, permissions::Permissions, servers::Servers, wire::Wire},
    model::{Models, ledger::Ledger},
    session::{inbox::Inbox, tasks::Tasks},
    tools::checklist::Checklist,
    transcript::checkpoints::Checkpoints,
};

pub(crate) struct Door {
    pub wire: &'static Wire,
    pub launch: Launch,
    pub place: Place,
    pub settings: Settings,
    pub library: Library,
    pub sandbox: Option<Sandbox>,
    pub permissions: Permissions,
    pub hooks: Hooks,
    pub servers: Servers,
    pub models: Models,
    pub ledger: Mutex<Ledger>,
    /// The loop's logs. They stay in memory, because the transcript is the stored form.
    pub sessions: Sessions,
    /// For long tool output. It is removed at exit.
    pub temporary: PathBuf,
    pub inbox: Inbox,
    pub tasks: Tasks,
    pub checklist: Checklist,
    pub checkpoints: Checkpoints,
}

impl Door {
    /// It lives as long as the process.
    pub fn open(wire: &'static Wire, launch: Launch) -> Result<&'static Self> {
        let mut place = Place::here()?;
        let settings = Settings::load(&launch, &place)?;
        place.env = settings.env(&place.env);
        let library = Library::load(&launch, &settings, &place)?;
        check(&launch, &library)?;
        let agent = launch.agent.as_ref().and_then(|name| library.agents.get(name));
        let (sandbox, store) = (Sandbox::from(&settings, &place)?, MemoryStore::new());
        let temporary = store.folder();
        let readable = library.skills().filter_map(|(_, skill)| skill.folder.clone()).chain([temporary.clone()]);
        let door = Self {
            permissions: Permissions::new(&launch, &settings, &place, agent, sandbox.as_ref(), readable.collect())?,
            hooks: Hooks::new(&launch, &settings)?,
            models: Models::new(&launch, &settings, &place, agent)?,
            servers: Servers::default(),
            ledger: Mutex::default(),
            sessions: Sessions::new(Arc::new(store)),
            inbox: Inbox::default(),
            tasks: Tasks::default(),
            checklist: Checklist::default(),
            checkpoints: Checkpoints::default(),
            temporary,
            wire,
            launch,
            place,
            settings,
            library,
            sandbox,
        };
        Ok(Box::leak(Box::new(door)))
    }

    /// The definition that the `agent` option gives the main conversation.
    pub fn main_agent(&self) -> Option<&AgentKind> {
        self.library.agents.get(self.launch.agent.as_ref()?)
    }
}

fn check(launch: &Launch, library: &Library) -> Result<()> {
    launch.output_schema.as_ref().map(OutputTool::new).transpose()?;
    if launch.tools.iter().flatten().any(|tool| tool == "WebSearch") {
        return Err(unsupported("the WebSearch tool", "Leave it out of `tools`, and add an MCP server that searches"));
    }
    match launch.agent.as_ref().map(|name| (name, library.agents.get(name).map(|agent| agent.refused))) {
        Some((name, None)) => Err(Error::config(format!("there is no agent {name:?}. Define it in `agents`"))),
        Some((name, Some(Some(field)))) => Err(unsupported(&format!("`{field}` in the agent {name}"), "Leave it out")),
        _ => Ok(()),
    }
}
