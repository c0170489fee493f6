//! A server's tools as the loop sees them, with two of our own that reach its resources.

use std::sync::Arc;

use async_trait::async_trait;
use rmcp::{
    ServiceError,
    model::{CallToolRequest, CallToolRequestParams, ReadResourceRequest, ReadResourceRequestParams, ServerResult},
};
use serde_json::{Map, Value, json};
use snaffle_core::{Access, McpServer, Progress, Tier, Tool, ToolContext, ToolError, ToolReply, ToolSpec};

use crate::{content, link::Link, server::Server};

/// A tool apart from any connection.
pub(crate) struct Definition {
    pub spec: ToolSpec,
    tier: Tier,
    action: Action,
}

enum Action {
    /// Calls the tool that the server knows by this name.
    Call(String),
    ListResources,
    ReadResource,
}

impl Definition {
    /// Under the server's own name, as yet.
    pub fn listed(tool: rmcp::model::Tool, config: &McpServer) -> Self {
        let name = tool.name.into_owned();
        let description = tool.description.filter(|text| !text.trim().is_empty()).map(String::from);
        let description = description.or(tool.title).unwrap_or_else(|| name.clone());
        let mut schema = Arc::unwrap_or_clone(tool.input_schema);
        schema.entry("type").or_insert_with(|| "object".into());
        let read_only = tool.annotations.is_some_and(|hints| hints.read_only_hint == Some(true));
        let spec = ToolSpec { name: name.clone(), description, input_schema: schema.into() };
        Self { spec, tier: tier(config, read_only), action: Action::Call(name) }
    }

    pub fn for_resources(server: &str, config: &McpServer) -> [Self; 2] {
        let list = ToolSpec {
            name: "list_resources".into(),
            description: format!("List the resources and URI templates of the MCP server `{server}`."),
            input_schema: json!({"type": "object", "properties": {}}),
        };
        let read = ToolSpec {
            name: "read_resource".into(),
            description: format!("Read a resource of the MCP server `{server}`."),
            input_schema: json!({"type": "object", "properties": {"uri": {"type": "string"}}, "required": ["uri"]}),
        };
        [(list, Action::ListResources), (read, Action::ReadResource)].map(|(spec, action)| Self {
            spec,
            tier: tier(config, true),
            action,
        })
    }
}

/// A server's word that a tool only reads counts only when the config says so.
fn tier(config: &McpServer, read_only: bool) -> Tier {
    if read_only && config.trust_read_only_hints == Some(true) { Tier::Read } else { config.tier.unwrap_or(Tier::Exec) }
}

pub(crate) struct McpTool {
    pub server: Arc<Server>,
    pub definition: Arc<Definition>,
}

#[async_trait]
impl Tool for McpTool {
    fn spec(&self) -> &ToolSpec {
        &self.definition.spec
    }

    fn tier(&self) -> Tier {
        self.definition.tier
    }

    fn access(&self, input: &Value, _: &ToolContext) -> Result<Access, ToolError> {
        arguments(input).map(|_| Access::Unknown)
    }

    async fn call(&self, input: &Value, context: &ToolContext) -> Result<ToolReply, ToolError> {
        let (server, arguments) = (&self.server, arguments(input)?);
        let reply = match &self.definition.action {
            Action::Call(name) => server.with_link(|link| call(link, name, arguments, &context.progress)).await,
            Action::ListResources => server.with_link(list_resources).await,
            Action::ReadResource => {
                let uri = input["uri"].as_str().ok_or_else(|| ToolError::tell("`uri` must be a string."))?;
                server.with_link(|link| read_resource(link, uri)).await
            }
        };
        reply.map_err(ToolError::Tell)
    }
}

fn arguments(input: &Value) -> Result<&Map<String, Value>, ToolError> {
    input.as_object().ok_or_else(|| ToolError::tell("The arguments must be a JSON object."))
}

async fn call(
    link: Arc<Link>,
    name: &str,
    arguments: &Map<String, Value>,
    progress: &Progress,
) -> Result<ToolReply, ServiceError> {
    let request = CallToolRequest::new(CallToolRequestParams::new(name.to_owned()).with_arguments(arguments.clone()));
    match link.request(request.into(), Some(progress)).await? {
        ServerResult::CallToolResult(result) => Ok(content::reply(result)),
        ServerResult::InputRequiredResult(_) => {
            Ok(ToolReply::error("The tool needs input that this client cannot give."))
        }
        // The call has had its effect, so the model gets a result of unknown form as it is.
        other => {
            let result = json!(other);
            Ok(ToolReply { is_error: result["isError"] == true, ..ToolReply::text(result.to_string()) })
        }
    }
}

async fn list_resources(link: Arc<Link>) -> Result<ToolReply, ServiceError> {
    let list = async {
        let (resources, templates) =
            tokio::join!(link.peer.list_all_resources(), link.peer.list_all_resource_templates());
        match (resources, templates) {
            (Err(error), Err(_)) => Err(error),
            (resources, templates) => Ok((resources.unwrap_or_default(), templates.unwrap_or_default())),
        }
    };
    let timeout = crate::link::SILENCE_LIMIT;
    let (resources, templates) =
        tokio::time::timeout(timeout, list).await.map_err(|_| ServiceError::Timeout { timeout })??;
    let line =
        |uri: &str, name: &str, about: &Option<String>| format!("{uri}\t{name}\t{}\n", about.as_deref().unwrap_or(""));
    let mut text: String = resources.iter().map(|item| line(&item.uri, &item.name, &item.description)).collect();
    text.extend(templates.iter().map(|item| line(&item.uri_template, &item.name, &item.description)));
    Ok(ToolReply::text(text).with_value(json!({"resources": resources, "resourceTemplates": templates})))
}

async fn read_resource(link: Arc<Link>, uri: &str) -> Result<ToolReply, ServiceError> {
    match link.request(ReadResourceRequest::new(ReadResourceRequestParams::new(uri)).into(), None).await? {
        ServerResult::ReadResourceResult(result) => Ok(ToolReply {
            content: result.contents.into_iter().map(content::resource).collect(),
            ..Default::default()
        }),
        _ => Err(ServiceError::UnexpectedResponse),
    }
}
