//! A server's prompts, used as `/mcp__name__prompt arguments`.

use std::sync::Arc;

use rmcp::{
    ServiceError,
    model::{GetPromptRequest, GetPromptRequestParams, Prompt, ServerResult},
};
use serde_json::{Map, Value};
use snaffle_core::{Block, Error, Result, did_you_mean};

use crate::{content, server::Server};

/// A prompt that a server offers.
#[derive(Debug, Clone, PartialEq)]
pub struct McpPrompt {
    /// The command that expands it, without the slash.
    pub command: String,
    /// What it is for.
    pub description: Option<String>,
    /// The names of its arguments, in order.
    pub arguments: Vec<String>,
}

impl McpPrompt {
    pub(crate) fn new(command: &str, prompt: &Prompt) -> Self {
        let arguments = prompt.arguments.iter().flatten().map(|argument| argument.name.clone()).collect();
        Self { command: command.to_owned(), description: prompt.description.clone(), arguments }
    }
}

pub(crate) async fn expand(server: &Arc<Server>, command: &str, line: &str) -> Result<Vec<Block>> {
    server.ready().await.map_err(Error::config)?;
    let listing = server.listing();
    let (_, prompt) = listing.prompts.iter().find(|(name, _)| name == command).ok_or_else(|| {
        let nearest = did_you_mean(command, listing.prompts.iter().map(|(name, _)| name.as_str()));
        Error::invalid(format!("The MCP server `{}` has no prompt `{}`.{nearest}", server.name, command.escape_debug()))
    })?;
    let params = GetPromptRequestParams::new(&prompt.name).with_arguments(arguments(command, prompt, line)?);
    let messages = server.with_link(|link| async move {
        match link.request(GetPromptRequest::new(params).into(), None).await? {
            ServerResult::GetPromptResult(result) => Ok(result.messages),
            _ => Err(ServiceError::UnexpectedResponse),
        }
    });
    let mut blocks: Vec<_> =
        messages.await.map_err(Error::invalid)?.into_iter().map(|m| content::block(m.content)).collect();
    // Words that no argument takes are still the user's.
    if prompt.arguments.as_ref().is_none_or(Vec::is_empty) && !line.trim().is_empty() {
        blocks.push(snaffle_core::text_block(line.trim()));
    }
    Ok(blocks)
}

/// Gives each argument a word or a "quoted phrase", and the last one all that is left.
fn arguments(command: &str, prompt: &Prompt, line: &str) -> Result<Map<String, Value>> {
    let wanted = prompt.arguments.as_deref().unwrap_or_default();
    let (mut given, mut rest) = (Map::new(), line.trim());
    for (index, argument) in wanted.iter().enumerate() {
        if rest.is_empty() {
            if argument.required == Some(true) {
                let usage: String = wanted.iter().map(|argument| format!(" <{}>", argument.name)).collect();
                return Err(Error::invalid(format!("`{}` is missing. Write: /{command}{usage}", argument.name)));
            }
            continue;
        }
        let is_last = index + 1 == wanted.len();
        let (value, after) = match rest.strip_prefix('"').and_then(|quoted| quoted.split_once('"')) {
            Some((phrase, after)) if !is_last || after.is_empty() => (phrase, after),
            _ if is_last => (rest, ""),
            _ => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
        };
        given.insert(argument.name.clone(), value.into());
        rest = after.trim_start();
    }
    Ok(given)
}
