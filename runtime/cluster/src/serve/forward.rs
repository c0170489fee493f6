//! Readies a request for a worker, which has none of this machine's files and may see the request twice.

use std::path::{Path, PathBuf};

use serde_json::value::RawValue;
use snaffle_core::{
    Block, CancellationToken, Error, ErrorCode, OPTIONS, Options, Result, SessionOpenParams, methods, new_id,
};
use snaffle_server::{options, rpc};

use super::Cluster;
use crate::{
    Seal,
    message::{Request, fields},
};

impl Cluster {
    pub(super) async fn forward(&self, mut request: Request, cancel: CancellationToken) -> Result<Box<RawValue>> {
        let is_new = request.session_id.is_none() && request.is::<methods::SessionRun>();
        if let Some(overrides) = &mut request.overrides {
            options::lift_session_options(overrides, &mut request.options, is_new)?;
        }
        if !self.exchange.seal.has_key() {
            refuse_secrets(&request)?;
        }
        let base = options::caller_dir(&request.options)?;
        request.layers_mut().for_each(|layer| options::make_absolute(layer, &base));
        if is_new {
            let open = SessionOpenParams { options: Some(request.options.clone()), ..SessionOpenParams::default() };
            request.session_id = Some(self.local.session_open(open, &cancel).await?.id);
        }
        let id = request.session()?.to_owned();
        let result = async {
            cancel.run_until_cancelled(self.prepare(&mut request, &id)).await.ok_or_else(Error::cancelled)??;
            self.exchange.request(request, &cancel).await
        };
        let result = result.await;
        if result.is_err() && is_new && self.database.entries(&id, 0).await.is_ok_and(|entries| entries.is_empty()) {
            // Nobody knows its id, and the first error is the one worth reporting.
            drop(self.sessions.catalog().delete(&id).await);
        }
        result
    }

    async fn prepare(&self, request: &mut Request, id: &str) -> Result<()> {
        let stored = self.sessions.open(id).await?.info().cwd;
        let cwd = PathBuf::from(request.options.cwd.clone().or(stored).unwrap_or_default());
        if request.wants_work() && has_workspace(request) {
            self.upload_once(id, &cwd).await?;
        }
        // Skills in the workspace travel with it.
        for skill in request.layers_mut().flat_map(|layer| layer.skills.iter_mut().flatten()) {
            if let Ok(inside) = Path::new(skill).strip_prefix(&cwd) {
                *skill = format!("./{}", inside.display());
            }
        }
        if request.is_prompt() {
            request.rest.entry("idempotency_key").or_insert_with(|| new_id().into());
        }
        if let Some(content) = request.rest.get_mut("content") {
            let blocks: Vec<Block> = rpc::decode(&rpc::encode(content)?).map_err(|error| error.context("content"))?;
            let load = move |block| match block {
                Block::File(file) => snaffle_tools::media::load(&file, &cwd),
                other => Ok(other),
            };
            let loaded = tokio::task::spawn_blocking(move || blocks.into_iter().map(load).collect::<Result<Vec<_>>>());
            let loaded = loaded.await.map_err(|error| Error::new(ErrorCode::InternalError, error.to_string()))??;
            *content = serde_json::json!(loaded);
        }
        Ok(())
    }
}

/// Whether any of its tools works on files.
fn has_workspace(request: &Request) -> bool {
    let tools = request.layers().filter_map(|layer| layer.tools.as_ref()).last();
    let has_skills = request.layers().any(|layer| layer.skills.is_some());
    let uses_files = |name: &String| snaffle_tools::NAMES.contains(&&**name) && !["fetch", "todo"].contains(&&**name);
    has_skills || tools.is_none_or(|tools| tools.iter().any(uses_files))
}

/// Without a key, a request rests in the database in the clear.
fn refuse_secrets(request: &Request) -> Result<()> {
    let holds_secret = |layer: &Options, name: &str| match name {
        "env" => layer.env.iter().flatten().any(|(name, value)| snaffle_process::looks_secret(name, value)),
        "mcp_servers" | "providers" | "extensions" => true,
        _ => OPTIONS.iter().any(|option| option.name == name && option.secret),
    };
    let in_layer = |layer| fields(layer).into_iter().map(|(name, _)| name).find(|name| holds_secret(layer, name));
    let found = request.layers().find_map(in_layer).or(request.is::<methods::McpAdd>().then(|| "an MCP server".into()));
    found.map_or(Ok(()), |name| {
        Err(Error::config(format!(
            "{name} can hold secrets, which would be stored in the clear. Make it a setting of the workers, or give \
             them and this program the same {}",
            Seal::VARIABLE
        )))
    })
}
