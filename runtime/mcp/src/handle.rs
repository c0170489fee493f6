//! What a session holds of a server.

use std::{fmt, sync::Arc};

use parking_lot::Mutex;
use snaffle_core::{Block, McpServer, McpStatus, Result, Tool};

use crate::{McpChannel, McpPrompt, link::Source, prompt, server::Server, tool::McpTool};

/// A server, connected or not. Clones share it.
#[derive(Clone)]
pub struct McpHandle(pub(crate) Arc<Server>);

impl McpHandle {
    /// A server behind the caller's own channel. Of `config`, only the tier, the trust in hints and the timeout
    /// count. Nothing is sent before [`refresh`](Self::refresh).
    pub fn over_channel(name: &str, config: &McpServer, channel: McpChannel) -> Self {
        Self(Server::new(name, config, Source::Channel(Mutex::new(Some(channel)))))
    }

    /// Connects if it is not connected, and reads lists that have changed. A failure shows in the status.
    pub async fn refresh(&self) {
        let _ = self.0.ready().await;
    }

    /// Ends the connection and makes a new one, for every session that shares the server.
    pub async fn restart(&self) {
        if self.0.can_restart() {
            self.0.close().await;
        }
        self.refresh().await;
    }

    /// The state of the connection.
    pub fn status(&self) -> McpStatus {
        self.0.status()
    }

    /// The tools that it listed last. They stay when the connection is lost, and a call connects again.
    pub fn tools(&self) -> Vec<Arc<dyn Tool>> {
        let tool = |definition| Arc::new(McpTool { server: self.0.clone(), definition }) as Arc<dyn Tool>;
        self.0.listing().tools.iter().cloned().map(tool).collect()
    }

    /// What the server wants the model to know about it.
    pub fn instructions(&self) -> Option<String> {
        self.0.listing().instructions.clone()
    }

    /// The prompts that it listed last.
    pub fn prompts(&self) -> Vec<McpPrompt> {
        self.0.listing().prompts.iter().map(|(command, prompt)| McpPrompt::new(command, prompt)).collect()
    }

    /// The content of a prompt's messages, in order. `arguments` is what the user wrote after the command.
    pub async fn expand_prompt(&self, command: &str, arguments: &str) -> Result<Vec<Block>> {
        prompt::expand(&self.0, command, arguments).await
    }
}

impl fmt::Debug for McpHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("McpHandle").field(&self.0.name).finish()
    }
}
