//! Lists an HTTP server's tools and calls one: `call_tool [TOOL ARGUMENTS_JSON] URL`.

use std::{error::Error, path::Path};

use snaffle_core::{Env, McpServer, ToolContext, text_of};
use snaffle_mcp::{McpPool, tool_prefix};

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut args: Vec<_> = std::env::args().skip(1).collect();
    let config = McpServer { url: args.pop(), ..McpServer::default() };
    let pool = McpPool::default();
    let server = pool.connect("example", &config, Path::new("."), &Env::default()).await;
    let status = server.status();
    if let Some(error) = status.error {
        return Err(error.into());
    }
    println!("{}", status.tools.join("\n"));

    if let [name, arguments] = args.as_slice() {
        let name = tool_prefix("example") + name;
        let tool = server.tools().into_iter().find(|tool| tool.spec().name == name).ok_or("no such tool")?;
        let reply = tool.call(&serde_json::from_str(arguments)?, &ToolContext::detached(std::env::temp_dir())).await?;
        println!("{}", text_of(&reply.content));
    }
    pool.shutdown().await;
    Ok(())
}
