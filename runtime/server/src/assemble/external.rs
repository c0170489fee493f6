//! Tools whose code is not ours, and the checks that keep them from hanging a run or spoiling a conversation.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use serde_json::Value;
use snaffle_agent::Schema;
use snaffle_core::{
    Access, Block, Error, HostTool, Metadata, Result, Tier, Tool, ToolCallParams, ToolContext, ToolError, ToolReply,
    ToolSpec, text_block,
};
use snaffle_tools::media;

use crate::Host;

/// A tool that runs in the client.
pub(super) struct ClientTool {
    host: Arc<dyn Host>,
    callback: String,
    spec: ToolSpec,
    tier: Tier,
    schema: Schema,
}

impl ClientTool {
    pub fn new(host: &Arc<dyn Host>, tool: &HostTool) -> Result<Self> {
        let HostTool { callback, name, description, input_schema, tier } = tool.clone();
        let refuse = |fault: &str| Error::config(format!("the tool {name:?} cannot be offered: {fault}"));
        let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
        if !plain || name.len() > 64 || !name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
            return Err(refuse(
                "providers take names of up to 64 letters, digits, '_' and '-' that start with a letter",
            ));
        }
        if input_schema["type"] != "object" {
            return Err(refuse("its input schema must have \"type\": \"object\""));
        }
        let schema =
            Schema::new(&input_schema).map_err(|fault| refuse(&format!("its input schema is not valid: {fault}")))?;
        Ok(Self { host: host.clone(), callback, spec: ToolSpec { name, description, input_schema }, tier, schema })
    }
}

#[async_trait]
impl Tool for ClientTool {
    fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    fn tier(&self) -> Tier {
        self.tier
    }

    fn access(&self, input: &Value, _: &ToolContext) -> Result<Access, ToolError> {
        self.schema.check(input).map_err(|faults| ToolError::tell(format!("Invalid arguments: {faults}")))?;
        Ok(Access::Unknown)
    }

    async fn call(&self, input: &Value, context: &ToolContext) -> Result<ToolReply, ToolError> {
        let params = ToolCallParams {
            callback: self.callback.clone(),
            session_id: context.session_id.clone(),
            call_id: context.call_id.clone(),
            name: self.spec.name.clone(),
            input: input.clone(),
            metadata: Metadata::clone(&context.metadata),
        };
        let mut result = self.host.call_tool(params).await.map_err(|error| ToolError::tell(error.to_string()))?;
        if result.content.is_empty() {
            let text =
                result.value.as_ref().map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
            result.content.extend(text.map(text_block));
        }
        Ok(ToolReply {
            content: result.content,
            value: result.value,
            is_error: result.is_error == Some(true),
            full_output_path: None,
        })
    }
}

/// Gives a tool a deadline, and lets through only content that providers accept.
pub(super) struct Bounded {
    pub tool: Arc<dyn Tool>,
    pub limit: Duration,
}

#[async_trait]
impl Tool for Bounded {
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
        let late = |_| {
            ToolError::tell(format!("The tool gave no result within tool_timeout ({:?}): outcome unknown.", self.limit))
        };
        let mut reply = tokio::time::timeout(self.limit, self.tool.call(input, context)).await.map_err(late)??;
        for block in &mut reply.content {
            let checked = match block {
                Block::Text(_) => Ok(()),
                Block::Image(_) | Block::Document(_) => media::check(block),
                other => Err(Error::invalid(format!("it holds a {} block", other.type_name()))),
            };
            checked.map_err(|fault| {
                ToolError::tell(format!("The tool ran, but its result cannot be sent to a model: {fault}"))
            })?;
        }
        Ok(reply)
    }
}
