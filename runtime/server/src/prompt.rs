//! From a prompt as programs give it to blocks that can be stored and sent.

use std::sync::Arc;

use snaffle_agent::Session;
use snaffle_core::{Block, CommandExpandParams, Error, ErrorCode, Options, Result, text_block};
use snaffle_tools::media;

use crate::{Service, assemble::mcp, options, service::Agent};

impl Service {
    pub(crate) async fn prompt(
        self: &Arc<Self>,
        agent: &Agent,
        session: &Arc<Session>,
        overrides: &Options,
        (text, content): (Option<String>, Vec<Block>),
    ) -> Result<Vec<Block>> {
        let blocks = match text {
            Some(_) if !content.is_empty() => return Err(Error::invalid("give `prompt` or `content`, not both")),
            Some(text) if text.starts_with('/') => self.expand(agent, session, overrides, text).await?,
            Some(text) => vec![text_block(text)],
            None => {
                let cwd = agent.cwd(session);
                let load = move || content.into_iter().map(|block| load(block, &cwd)).collect::<Result<_>>();
                tokio::task::spawn_blocking(load)
                    .await
                    .map_err(|error| Error::new(ErrorCode::InternalError, error.to_string()))??
            }
        };
        if blocks.iter().all(|block| matches!(block, Block::Text(block) if block.text.trim().is_empty())) {
            return Err(Error::invalid("the prompt is empty"));
        }
        Ok(blocks)
    }

    /// Expands `/name args`. An unknown name is ordinary text, as a path is.
    async fn expand(
        self: &Arc<Self>,
        agent: &Agent,
        session: &Arc<Session>,
        overrides: &Options,
        text: String,
    ) -> Result<Vec<Block>> {
        let (name, args) = text[1..].split_once(char::is_whitespace).unwrap_or((&text[1..], ""));
        let mut options = options::merge([&agent.merged, overrides]);
        let (host, _) = self.principal().extend(&mut options, &agent.caller.options, session).await?;
        if let Some(command) = options.commands.iter().flatten().rfind(|command| command.name == name) {
            let (callback, session_id) = (command.callback.clone(), session.id().to_owned());
            let expanded = host.expand_command(CommandExpandParams { callback, session_id, args: args.trim().into() });
            let late = || Error::new(ErrorCode::CallbackError, "it gave no answer within guard_timeout");
            let limit = snaffle_core::seconds(options.guard_timeout.unwrap_or(60.0));
            let expanded = tokio::time::timeout(limit, expanded).await.unwrap_or_else(|_| Err(late()));
            return Ok(vec![text_block(expanded.map_err(|error| error.context(format!("/{name} failed")))?.prompt)]);
        }
        if name.starts_with("mcp__") {
            for server in mcp::connect(&self.runtime, &options, session, &agent.cwd(session)).await? {
                if server.prompts().iter().any(|prompt| prompt.command == name) {
                    return server.expand_prompt(name, args.trim()).await;
                }
            }
        }
        Ok(vec![text_block(text)])
    }
}

fn load(mut block: Block, cwd: &std::path::Path) -> Result<Block> {
    match &block {
        Block::Text(text) => Ok(text_block(&text.text)),
        Block::File(file) => media::load(file, cwd),
        Block::Image(_) | Block::Document(_) => media::check(&mut block).map(|()| block),
        other => Err(Error::invalid(format!(
            "a prompt holds text, images, documents and files, not a {} block",
            other.type_name()
        ))),
    }
}
