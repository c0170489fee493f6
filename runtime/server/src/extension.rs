//! Extensions that are programs of their own. Each is one more client of the protocol, on its own stdio.

use std::{
    collections::HashMap,
    path::Path,
    sync::{Arc, Weak},
    time::Duration,
};

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::{Value, json, value::RawValue};
use snaffle_agent::{Feed, Session};
use snaffle_core::{
    CommandExpandParams, CommandExpandResult, Env, Error, Extension, ExtensionLoadParams, HookAnswer, HookCallParams,
    Options, PermissionRequestParams, PermissionRequestResult, Registration, Result, ToolCallParams, ToolCallResult,
    methods,
};
use snaffle_process::{Command, Stdio};

use crate::{
    Host, Service, options,
    rpc::{self, Peer},
};

const START_LIMIT: Duration = Duration::from_secs(30);
/// Drops the current directory from the import path, since the agent can write there.
const PYTHON: &str =
    "import sys; del sys.path[0]; import runpy; runpy.run_module('snaffle.extension', run_name='__main__')";
const NODE: &str = "(await import('snaffle')).serveExtension()";

/// The programs that are running, by client and settings. One that has died is started again for the next run.
#[derive(Default)]
pub(crate) struct Programs(Mutex<HashMap<String, Arc<Slot>>>);

type Slot = tokio::sync::Mutex<Option<Arc<Program>>>;

struct Program {
    peer: Peer,
    /// Answers the program's own requests, and holds its subscriptions.
    service: Arc<Service>,
    registration: Registration,
    agents: Arc<Agents>,
    /// Owns the process.
    reader: tokio::task::JoinHandle<()>,
}

/// Whose options a program's requests get: those of the agent that last ran the session, or else that loaded it.
struct Agents {
    loader: Arc<Options>,
    by_session: Mutex<HashMap<String, Weak<Options>>>,
}

/// Keeps a session's entry in `Agents::by_session` alive for as long as the session is in memory.
#[derive(Default)]
struct LastAgent(Mutex<Option<Arc<Options>>>);

impl Programs {
    /// Waits until every program has taken the events that were meant for it, and ends them.
    pub async fn shutdown(&self) {
        let slots: Vec<_> = self.0.lock().drain().map(|(_, slot)| slot).collect();
        let programs: Vec<_> = slots.iter().filter_map(|slot| slot.try_lock().ok()?.take()).collect();
        futures_util::future::join_all(programs.iter().map(|program| program.service.drain_watchers())).await;
    }
}

impl Service {
    /// Starts the extensions in `options` if need be, and adds what they register. Gives the host through which all the
    /// callbacks in `options` are now reached, and the feeds of the extensions' watchers.
    pub(crate) async fn extend(
        self: &Arc<Self>,
        options: &mut Options,
        agent: &Arc<Options>,
        session: &Session,
    ) -> Result<(Arc<dyn Host>, Vec<Arc<Feed>>)> {
        let Some(extensions) = options.extensions.clone().filter(|all| !all.is_empty()) else {
            return Ok((self.host.clone(), Vec::new()));
        };
        let env = options::env_of(options);
        let programs =
            futures_util::future::try_join_all(extensions.iter().map(|one| self.program(one, &env, agent))).await?;
        *session.scratch().get::<LastAgent>().0.lock() = Some(agent.clone());
        let mut feeds = Vec::new();
        for (index, program) in programs.iter().enumerate() {
            let Registration { mut host_tools, mut hooks, mut commands, watchers } = program.registration.clone();
            (host_tools.iter_mut().map(|tool| &mut tool.callback))
                .chain(hooks.iter_mut().map(|hook| &mut hook.callback))
                .chain(commands.iter_mut().map(|command| &mut command.callback))
                .for_each(|callback| *callback = format!("extension {index} {callback}"));
            options.host_tools.get_or_insert_default().extend(host_tools);
            options.hooks.get_or_insert_default().extend(hooks);
            options.commands.get_or_insert_default().extend(commands);
            feeds.extend(watchers.into_iter().filter_map(|id| program.service.watcher(id)));
            let mut by_session = program.agents.by_session.lock();
            by_session.retain(|_, agent| agent.strong_count() > 0);
            by_session.insert(session.id().to_owned(), Arc::downgrade(agent));
        }
        Ok((Arc::new(Switchboard { client: self.host.clone(), programs }), feeds))
    }

    async fn program(self: &Arc<Self>, extension: &Extension, env: &Env, agent: &Arc<Options>) -> Result<Arc<Program>> {
        let path = extension.path.as_deref().ok_or_else(|| Error::config("an extension needs a `path`"))?;
        let key = format!("{:p} {}", Arc::as_ptr(self), json!([extension, env.added()]));
        let slot = self.runtime.programs.0.lock().entry(key).or_default().clone();
        let mut slot = slot.lock().await;
        if let Some(running) = slot.as_ref().filter(|program| !program.reader.is_finished()) {
            return Ok(running.clone());
        }
        let late = |_| Err(Error::config(format!("it did not answer extension/load within {START_LIMIT:?}")));
        let started =
            tokio::time::timeout(START_LIMIT, self.start(path, extension, env, agent)).await.unwrap_or_else(late);
        let program =
            started.map_err(|error| Error::config(format!("the extension {path} could not be loaded: {error}")))?;
        Ok(slot.insert(Arc::new(program)).clone())
    }

    async fn start(
        self: &Arc<Self>,
        path: &str,
        extension: &Extension,
        env: &Env,
        agent: &Arc<Options>,
    ) -> Result<Program> {
        std::fs::metadata(path).map_err(|error| Error::config(error.to_string()))?;
        let (command, hint) = command_for(Path::new(path), env);
        let spawned = command.args(&extension.args).stderr(Stdio::Inherit).spawn().await;
        let mut child = spawned.map_err(|error| Error::config(format!("{error}. {hint}")))?;
        let pipes = child.stdout.take().zip(child.stdin.take());
        let (output, input) = pipes.ok_or_else(|| Error::config("it has no standard input and output"))?;

        let (peer, mut inbound) = Peer::new(Box::new(output), Box::new(input));
        let service = self.deputy(Arc::new(peer.clone()));
        let agents = Arc::new(Agents { loader: agent.clone(), by_session: Mutex::default() });
        let reader = tokio::spawn({
            let (peer, service, agents) = (peer.clone(), service.clone(), agents.clone());
            async move {
                inbound.run(|method, params, cancel| service.dispatch(method, &agents.fill_in(params)?, cancel)).await;
                peer.disconnect();
                service.end_subscriptions();
                drop(child);
            }
        });
        let mut program = Program { peer, service, registration: Registration::default(), agents, reader };
        let params = ExtensionLoadParams { path: path.to_owned(), config: extension.config.clone() };
        program.registration = match program.peer.call::<methods::ExtensionLoad>(&params).await {
            Err(_) if program.peer.is_disconnected() => {
                return Err(Error::config(format!("it exited at once. {hint}")));
            }
            loaded => loaded?,
        };
        Ok(program)
    }
}

/// How to start an extension, and what that needs.
fn command_for(path: &Path, env: &Env) -> (Command, &'static str) {
    match path.extension().map(|extension| extension.to_ascii_lowercase()).as_ref().and_then(|end| end.to_str()) {
        Some("py") => {
            // In a virtual environment, the Python that has our package is beside our binary.
            let beside = std::env::current_exe()
                .map(|binary| binary.with_file_name("python3"))
                .ok()
                .filter(|python| python.exists());
            let command = Command::new(beside.unwrap_or("python3".into()), env).args(["-c", PYTHON]);
            (command, "It needs python3 with the snaffle package installed")
        }
        Some("js" | "mjs" | "cjs") => {
            let command = Command::new("node", env).args(["--input-type=module", "--eval", NODE, "--"]);
            (
                command.current_dir(path.with_file_name("")),
                "It needs node, with the snaffle package installed for its folder",
            )
        }
        _ => (
            Command::new(path, env),
            "It must be a Python or JavaScript file, or a program that speaks the protocol on stdio",
        ),
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.reader.abort();
        self.service.end_subscriptions();
    }
}

impl Agents {
    /// A request's parameters, with the agent's options under its own.
    fn fill_in(&self, params: &RawValue) -> Result<Box<RawValue>> {
        let mut params: serde_json::Map<String, Value> = rpc::decode(params)?;
        let of_session = params.get("session_id").and_then(|id| self.by_session.lock().get(id.as_str()?)?.upgrade());
        let mut own: Options =
            params.get("options").map_or(Ok(Options::default()), |own| rpc::decode(&rpc::encode(own)?))?;
        own.caller_dir = None;
        params.insert("options".into(), json!(options::merge([&**of_session.as_ref().unwrap_or(&self.loader), &own])));
        rpc::encode(&params)
    }
}

/// Sends each callback to whoever registered it.
struct Switchboard {
    client: Arc<dyn Host>,
    programs: Vec<Arc<Program>>,
}

impl Switchboard {
    /// The callback's owner. The name becomes the one that the owner knows.
    fn owner(&self, callback: &mut String) -> &dyn Host {
        let routed = callback.strip_prefix("extension ").and_then(|rest| {
            let (index, name) = rest.split_once(' ')?;
            Some((self.programs.get(index.parse::<usize>().ok()?)?, name.to_owned()))
        });
        let Some((program, name)) = routed else { return &*self.client };
        *callback = name;
        &program.peer
    }
}

#[async_trait]
impl Host for Switchboard {
    async fn call_tool(&self, mut params: ToolCallParams) -> Result<ToolCallResult> {
        self.owner(&mut params.callback).call_tool(params).await
    }

    async fn request_permission(&self, params: PermissionRequestParams) -> Result<PermissionRequestResult> {
        self.client.request_permission(params).await
    }

    async fn call_hook(&self, mut params: HookCallParams) -> Result<HookAnswer> {
        self.owner(&mut params.callback).call_hook(params).await
    }

    async fn expand_command(&self, mut params: CommandExpandParams) -> Result<CommandExpandResult> {
        self.owner(&mut params.callback).expand_command(params).await
    }
}
