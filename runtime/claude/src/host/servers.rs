//! The session's MCP servers: external ones, and the host's own, which are reached through `mcp_message`.

use std::sync::Arc;

use futures_util::future::join_all;
use parking_lot::Mutex;
use serde_json::{Value, json};
use snaffle_core::{Error, IndexMap, McpServer, McpState, Result, Tier, Tool};
use snaffle_mcp::{McpChannel, McpHandle, McpPool, tool_prefix};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::wire::Wire;
use crate::{
    config::{
        read_json,
        settings::{TRUST_FIX, user_state},
    },
    door::Door,
    json::Loose,
};

/// The calls that are on their way: by id, the tool and its input. In-process servers are told the id.
type Calling = Arc<Mutex<IndexMap<String, (String, Value)>>>;

#[derive(Default)]
pub(crate) struct Servers {
    pub pool: McpPool,
    pub calling: Calling,
    list: Mutex<IndexMap<String, Server>>,
}

struct Server {
    config: Value,
    /// `dynamic` for the host's, else the kind of file that named it.
    scope: &'static str,
    /// The error says what is wrong with its entry.
    handle: Result<McpHandle, String>,
    enabled: bool,
    /// Where the messages of an in-process server go.
    inbound: Option<UnboundedSender<Value>>,
}

impl Door {
    /// Starts every server that the files and the host name. They connect in the background.
    pub fn start_servers(&self) -> Result<()> {
        let (settings, place) = (&self.settings, &self.place);
        if !self.launch.strict_mcp {
            let state = if settings.uses("user") || settings.uses("local") { user_state(place) } else { Value::Null };
            let project =
                settings.uses("project").then(|| read_json(&place.cwd.join(".mcp.json"))).transpose()?.flatten();
            let local = &state["projects"][&*place.cwd.to_string_lossy()];
            for (scope, file) in [("user", &state), ("project", &project.unwrap_or_default()), ("local", local)] {
                for (name, config) in file["mcpServers"].fields().filter(|_| settings.uses(scope)) {
                    let vouched = scope != "project" || settings.vouches_for(place);
                    if !vouched {
                        eprintln!("snaffle: the MCP server {name:?} in .mcp.json is disabled. {TRUST_FIX}.");
                    }
                    self.add_server(
                        name,
                        config,
                        scope,
                        vouched && !settings.list("/disabledMcpjsonServers").contains(name),
                    );
                }
            }
        }
        self.launch.mcp_servers.iter().for_each(|(name, config)| self.add_server(name, config, "dynamic", true));
        Ok(())
    }

    fn add_server(&self, name: &str, config: &Value, scope: &'static str, enabled: bool) {
        let timeout = self.place.number("MCP_TIMEOUT").map(|ms| ms as f64 / 1000.0);
        // A hint only lets calls run side by side: the presets ask about MCP tools of every tier.
        let usual = |server| McpServer { trust_read_only_hints: Some(true), tier: None, timeout, ..server };
        let (handle, inbound) = if config["type"] == "sdk" {
            let (channel, inbound) = tunnel(self.wire, name.to_owned(), self.servers.calling.clone());
            (Ok(McpHandle::over_channel(name, &usual(McpServer::default()), channel)), Some(inbound))
        } else {
            let (cwd, env) = (&self.place.cwd, &self.place.env);
            let server =
                snaffle_mcp::server_from_json(config).and_then(|server| snaffle_mcp::expand(&server, cwd, env));
            let server = server.and_then(|server| snaffle_mcp::validate(&server).map(|()| usual(server)));
            (
                server
                    .map(|server| self.servers.pool.handle(name, &server, cwd, env))
                    .map_err(|error| error.to_string()),
                None,
            )
        };
        if let Some(handle) = handle.clone().ok().filter(|_| enabled) {
            tokio::spawn(async move { handle.refresh().await });
        }
        self.servers
            .list
            .lock()
            .insert(name.to_owned(), Server { config: config.clone(), scope, handle, enabled, inbound });
    }

    /// Replaces the servers that the host gave by these.
    pub async fn set_servers(&self, wanted: &Value) -> Value {
        let dropped = |name: &String, server: &mut Server| {
            server.scope == "dynamic" && wanted[name].is_null() && !self.launch.fixed_servers.contains(name)
        };
        let removed: Vec<_> = self.servers.list.lock().extract_if(.., dropped).map(|(name, _)| name).collect();
        let mut added = Vec::new();
        for (name, config) in wanted.fields() {
            let known = self.servers.list.lock().get(name).map(|server| server.config.clone());
            if known.as_ref().is_none_or(|known| known != config && (known["type"] != "sdk" || config["type"] != "sdk"))
            {
                self.add_server(name, config, "dynamic", true);
                added.push(name);
            }
        }
        self.servers.connect().await;
        let failed = self.servers.statuses().into_iter().filter(|status| status["status"] == "failed");
        let errors: serde_json::Map<_, _> =
            failed.map(|status| (status["name"].text().to_owned(), status["error"].clone())).collect();
        json!({"added": added, "removed": removed, "errors": errors})
    }
}

impl Servers {
    pub fn handles(&self) -> Vec<McpHandle> {
        self.list
            .lock()
            .values()
            .filter(|server| server.enabled)
            .filter_map(|server| server.handle.clone().ok())
            .collect()
    }

    /// Waits until each has started or failed, and has current lists.
    pub async fn connect(&self) {
        join_all(self.handles().iter().map(McpHandle::refresh)).await;
    }

    pub fn tools(&self) -> Vec<Arc<dyn Tool>> {
        self.handles().iter().flat_map(McpHandle::tools).collect()
    }

    pub fn instructions(&self) -> Vec<String> {
        let advice = |handle: &McpHandle| {
            Some(format!("The MCP server {} says:\n{}", handle.status().name, handle.instructions()?))
        };
        self.handles().iter().filter_map(advice).collect()
    }

    pub async fn toggle(&self, name: &str, enabled: bool) -> Result<()> {
        self.list.lock().get_mut(name).ok_or_else(|| unknown(name))?.enabled = enabled;
        self.connect().await;
        Ok(())
    }

    pub async fn reconnect(&self, name: &str) -> Result<()> {
        let (enabled, handle) = self
            .list
            .lock()
            .get(name)
            .map(|server| (server.enabled, server.handle.clone()))
            .ok_or_else(|| unknown(name))?;
        if !enabled {
            return Err(Error::config(format!("the MCP server {name} is disabled. Enable it first")));
        }
        let handle = handle.map_err(Error::config)?;
        handle.restart().await;
        handle.status().error.map_or(Ok(()), |why| Err(Error::config(why)))
    }

    /// Takes a message that an in-process server sends unasked.
    pub fn deliver(&self, name: &str, message: Value) {
        if let Some(inbound) = self.list.lock().get(name).and_then(|server| server.inbound.as_ref()) {
            drop(inbound.send(message));
        }
    }

    /// As `mcp_status` gives them.
    pub fn statuses(&self) -> Vec<Value> {
        let mut statuses: Vec<_> = self.list.lock().iter().map(|(name, server)| server.status(name)).collect();
        statuses.sort_by_key(|status| status["source"] == "sdk");
        statuses
    }
}

impl Server {
    fn status(&self, name: &str) -> Value {
        let source = if self.inbound.is_some() { "sdk" } else { self.scope };
        let transport =
            self.config["type"].as_str().unwrap_or(if self.config["url"].is_string() { "http" } else { "stdio" });
        let mut status = json!({"name": name, "scope": self.scope, "source": source, "transport": transport});
        if self.inbound.is_none() {
            let implied =
                if self.config["command"].is_string() { json!({"type": "stdio", "args": []}) } else { json!({}) };
            status["config"] = implied.with(self.config.clone());
        }
        status.with(match self.handle.as_ref().map(|handle| (handle, handle.status())) {
            _ if !self.enabled => json!({"status": "disabled"}),
            Err(why) => json!({"status": "failed", "error": why}),
            Ok((_, found)) if found.state == McpState::Failed => json!({"status": "failed", "error": found.error}),
            Ok((_, found)) if found.state != McpState::Connected => json!({"status": found.state}),
            Ok((handle, found)) => {
                let describe = |tool: &Arc<dyn Tool>| {
                    let annotations = if tool.tier() == Tier::Read { json!({"readOnly": true}) } else { json!({}) };
                    json!({"name": tool.spec().name.strip_prefix(&tool_prefix(name)), "annotations": annotations})
                };
                let tools: Vec<_> = handle.tools().iter().map(describe).collect();
                json!({"status": "connected", "serverInfo": {"name": found.server_name, "version": found.server_version}, "tools": tools})
            }
        })
    }
}

fn unknown(name: &str) -> Error {
    Error::config(format!("Server not found: {name}"))
}

/// Carries an MCP connection to the host. Also gives the way in for what the server sends unasked.
fn tunnel(wire: &'static Wire, name: String, calling: Calling) -> (McpChannel, UnboundedSender<Value>) {
    let ((to_server, mut outbound), (inbound, from_server)) = (unbounded_channel::<Value>(), unbounded_channel());
    let answers = inbound.clone();
    tokio::spawn(async move {
        while let Some(mut message) = outbound.recv().await {
            let call = (tool_prefix(&name) + message["params"]["name"].text(), message["params"]["arguments"].clone());
            if let Some((id, _)) = calling.lock().extract_if(.., |_, known| *known == call).next() {
                message["params"]["_meta"]["claudecode/toolUseId"] = id.into();
            }
            let id = message.get("id").filter(|_| message["method"].is_string()).cloned();
            let (request, answers) =
                (json!({"subtype": "mcp_message", "server_name": name, "message": message}), answers.clone());
            tokio::spawn(async move {
                let answer = match wire.request(request).await {
                    Ok(answer) if answer["mcp_response"].is_object() => answer["mcp_response"].clone(),
                    other => {
                        let message = other.err().unwrap_or_else(|| "the host gave no mcp_response".into());
                        json!({"jsonrpc": "2.0", "error": {"code": -32603, "message": message}})
                    }
                };
                answers.send(answer.with(json!({"id": id?}))).ok()
            });
        }
    });
    (McpChannel { to_server, from_server }, inbound)
}
