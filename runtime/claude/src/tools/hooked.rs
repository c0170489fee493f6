//! What happens around every call that runs: a checkpoint before it, and PostToolUse hooks after.

use std::{sync::Arc, time::Instant};

use async_trait::async_trait;
use serde_json::{Value, json};
use snaffle_core::{Access, Block, Tier, Tool, ToolContext, ToolError, ToolReply, ToolSpec, text_block, text_of};

use super::files;
use crate::{
    json::Loose,
    model::blocks::{said, shown},
    session::lane::Lane,
};

pub(super) struct Hooked {
    pub lane: Arc<Lane>,
    pub tool: Arc<dyn Tool>,
}

#[async_trait]
impl Tool for Hooked {
    fn spec(&self) -> &ToolSpec {
        self.tool.spec()
    }

    fn tier(&self) -> Tier {
        self.tool.tier()
    }

    fn access(&self, input: &Value, context: &ToolContext) -> Result<Access, ToolError> {
        self.tool.access(input, context)
    }

    async fn call(&self, input: &Value, context: &ToolContext) -> Result<ToolReply, ToolError> {
        let (lane, name, began) = (&self.lane, self.spec().name.as_str(), Instant::now());
        lane.catch_up();
        let mut reply = match self.run(input, context).await {
            Err(ToolError::Tell(why)) => ToolReply::error(why),
            other => other?,
        };
        if let Some(modified) =
            reply.value.as_mut().and_then(|value| value.get_mut("userModified")).filter(|_| self.tier() == Tier::Write)
        {
            *modified = lane.with_call(&context.call_id, |call| call.modified).into();
        }
        if name == snaffle_agent::OUTPUT_TOOL {
            reply.content = vec![text_block("Structured output provided successfully")];
        }
        let event = if reply.is_error { "PostToolUseFailure" } else { "PostToolUse" };
        if !lane.door.hooks.has(event) {
            return Ok(reply);
        }
        let about = json!({
            "tool_name": name,
            "tool_input": lane.shown_input(name, input),
            "tool_use_id": context.call_id,
            "duration_ms": began.elapsed().as_millis(),
        });
        let fields = about.with(match &reply.value {
            _ if reply.is_error => json!({"error": text_of(&reply.content), "is_interrupt": false}),
            Some(value) if name.starts_with("mcp__") && value.is_object() => json!({"tool_response": value["content"]}),
            value => json!({"tool_response": value}),
        });
        let verdict = lane.fire(event, name, Some(&context.call_id), fields).await;
        lane.heed(event, &verdict);
        Ok(match verdict.output.filter(|_| !reply.is_error && name != snaffle_agent::OUTPUT_TOOL) {
            Some(output) => ToolReply { content: render(name, &output), value: Some(output), ..ToolReply::default() },
            None => reply,
        })
    }
}

impl Hooked {
    async fn run(&self, input: &Value, context: &ToolContext) -> Result<ToolReply, ToolError> {
        let door = self.lane.door;
        if self.tier() == Tier::Write
            && let Access::Write(path) = self.tool.access(input, context)?
        {
            let kept = door.checkpoint_file(&self.lane.root().transcript, &path);
            kept.map_err(|error| {
                ToolError::tell(format!("The file was not changed, because no checkpoint could be made: {error}"))
            })?;
        }
        if !self.spec().name.starts_with("mcp__") {
            return self.tool.call(input, context).await;
        }
        let limit = std::time::Duration::from_millis(door.place.number("MCP_TOOL_TIMEOUT").unwrap_or(u32::MAX.into()));
        let late = |_| {
            ToolError::tell(format!("The tool gave no result within MCP_TOOL_TIMEOUT ({limit:?}): outcome unknown."))
        };
        door.servers.calling.lock().insert(context.call_id.clone(), (self.spec().name.clone(), input.clone()));
        let reply = tokio::time::timeout(limit, self.tool.call(input, context)).await;
        door.servers.calling.lock().shift_remove(&context.call_id);
        let mut reply = reply.map_err(late)??;
        for block in reply.content.iter_mut().filter(|block| !matches!(block, Block::Text(_))) {
            if let Err(fault) = snaffle_tools::media::check(block) {
                *block = text_block(format!("[Left out, because no model could take it: {fault}]"));
            }
        }
        reply.value = Some(match reply.value.take().filter(|_| !reply.is_error) {
            Some(structured) => {
                reply.content.retain(|block| !matches!(block, Block::Text(_)));
                reply.content.push(text_block(structured.to_string()));
                json!({"content": structured.to_string(), "structuredContent": structured})
            }
            None => reply.content.iter().map(shown).collect(),
        });
        Ok(reply)
    }
}

/// What the model gets of a typed result that a hook supplied. Nothing of the original is in it.
fn render(tool: &str, output: &Value) -> Vec<Block> {
    let blocks = [output, &output["content"]]
        .into_iter()
        .filter(|content| content.is_array() || output.is_string())
        .find_map(|content| said(content).ok());
    blocks.unwrap_or_else(|| {
        vec![text_block(match tool {
            "Bash" if output["stdout"].is_string() => {
                format!("{}\n{}", output["stdout"].text(), output["stderr"].text()).trim_end().to_owned()
            }
            "Read" if output["file"]["content"].is_string() => files::numbered(&output["file"]),
            _ => output.to_string(),
        })]
    })
}
