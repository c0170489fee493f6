//! What a server offers, under the names that sessions use.

use std::sync::{Arc, atomic::Ordering};

use rmcp::{
    ServiceError,
    model::{Implementation, Prompt},
};
use snaffle_core::McpServer;

use crate::{link::Link, names::full_names, tool::Definition};

/// Sorted by name, so that the prompt's prefix does not depend on the order in which a server lists things.
#[derive(Default)]
pub(crate) struct Listing {
    pub tools: Vec<Arc<Definition>>,
    /// With their command names.
    pub prompts: Vec<(String, Prompt)>,
    pub identity: Option<Implementation>,
    pub instructions: Option<String>,
}

impl Listing {
    /// Only a failure to list the tools is an error: many servers announce prompts and resources that they lack.
    pub async fn read(link: &Link, server: &str, config: &McpServer) -> Result<Self, ServiceError> {
        link.signals.stale.store(false, Ordering::SeqCst);
        let peer = &link.peer;
        let info = peer.peer_info().ok_or(ServiceError::UnexpectedResponse)?;
        let offers = &info.capabilities;
        let tools = async {
            match peer.list_all_tools().await {
                // Asked even so, because hand-written servers often have tools and do not announce them.
                Err(ServiceError::McpError(_)) if offers.tools.is_none() => Ok(Vec::new()),
                tools => tools,
            }
        };
        let prompts = async {
            if offers.prompts.is_some() { peer.list_all_prompts().await.unwrap_or_default() } else { Vec::new() }
        };
        let has_resources = async {
            offers.resources.is_some()
                && (peer.list_resources(None).await.is_ok_and(|page| !page.resources.is_empty())
                    || peer.list_resource_templates(None).await.is_ok_and(|page| !page.resource_templates.is_empty()))
        };
        let (tools, mut prompts, has_resources) = tokio::join!(tools, prompts, has_resources);

        let mut tools: Vec<_> = tools?.into_iter().map(|tool| Definition::listed(tool, config)).collect();
        if has_resources {
            tools.extend(Definition::for_resources(server, config));
        }
        // The sort is stable, so a server's own `read_resource` stays and ours goes.
        tools.sort_by(|a, b| a.spec.name.cmp(&b.spec.name));
        tools.dedup_by(|a, b| a.spec.name == b.spec.name);
        let names = full_names(server, tools.iter().map(|tool| tool.spec.name.as_str()));
        tools.iter_mut().zip(names).for_each(|(tool, name)| tool.spec.name = name);

        prompts.sort_by(|a, b| a.name.cmp(&b.name));
        prompts.dedup_by(|a, b| a.name == b.name);
        let commands = full_names(server, prompts.iter().map(|prompt| prompt.name.as_str()));
        Ok(Self {
            tools: tools.into_iter().map(Arc::new).collect(),
            prompts: commands.into_iter().zip(prompts).collect(),
            identity: info.server_info.clone(),
            instructions: info.instructions.clone(),
        })
    }
}
