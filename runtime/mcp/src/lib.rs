//! The MCP client.
//!
//! An [`McpPool`] shares servers between sessions and gives an [`McpHandle`] for each. The handle outlives any one
//! connection: it remembers the server's tools, and a call to one of them connects again if it has to.

mod config;
mod content;
mod expand;
mod handle;
mod link;
mod listing;
mod names;
mod pool;
mod prompt;
mod server;
mod tool;
mod transport;

pub use config::{parse_servers, server_from_json, validate};
pub use expand::expand;
pub use handle::McpHandle;
pub use names::tool_prefix;
pub use pool::McpPool;
pub use prompt::McpPrompt;
pub use transport::McpChannel;
