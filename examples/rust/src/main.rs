//! Embeds the runtime in a Rust program, with a tool of its own. No `snaffle` binary is needed.

use std::error::Error;
use std::sync::Arc;

use async_trait::async_trait;
use serde_json::json;
use snaffle_core::{
    CancellationToken, HostTool, Options, SessionRunParams, StoreKind, Tier, ToolCallParams, ToolCallResult, text_block,
};
use snaffle_server::{Host, Runtime, Service};

/// The runtime calls its host for tools, permissions, hooks and events, as it would call an SDK.
struct Deployments;

#[async_trait]
impl Host for Deployments {
    async fn call_tool(&self, call: ToolCallParams) -> snaffle_core::Result<ToolCallResult> {
        println!("{} {}", call.name, call.input);
        Ok(ToolCallResult { content: vec![text_block("2.4")], ..Default::default() })
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    // This comes first: commands run under a supervisor, which is this same program started again.
    snaffle_process::init();
    tokio::runtime::Runtime::new()?.block_on(ask())
}

async fn ask() -> Result<(), Box<dyn Error>> {
    let get_version = HostTool {
        callback: "get_version".into(),
        name: "get_version".into(),
        description: "Look up which version of a service is live.".into(),
        input_schema: json!({"type": "object", "properties": {"service": {"type": "string"}}}),
        tier: Tier::Read,
    };
    let script = serde_json::from_value(json!([
        {"tool_calls": [{"name": "get_version", "input": {"service": "web"}}]},
        {"expect": {"contains": ["2.4"]}, "text": "Version 2.4 is live."},
    ]))?;
    let options = Options {
        // The script stands in for the model, unless SNAFFLE_MODEL names one.
        script: std::env::var_os("SNAFFLE_MODEL").is_none().then_some(script),
        tools: Some(Vec::new()),
        host_tools: Some(vec![get_version]),
        store: Some(StoreKind::Memory),
        ..Default::default()
    };

    let runtime = Runtime::default();
    let service = Service::new(runtime.clone(), Arc::new(Deployments));
    let prompt = Some("Which version of web is live?".into());
    let params = SessionRunParams { prompt, options: Some(options), ..Default::default() };
    let result = service.session_run(params, &CancellationToken::new()).await?;
    runtime.shutdown().await;
    if let Some(error) = result.error {
        return Err(error.message.into());
    }
    println!("{}", result.text);
    Ok(())
}

// Output:
// get_version {"service":"web"}
// Version 2.4 is live.
