//! Language models behind [`snaffle_core::Model`].
//!
//! A *wire* is a request and stream format, and has a module in `wire`. A *route* is a row of data over a wire: an
//! address, a credential and a dialect. [`Providers::model`] picks the route from the options, looks the model up in
//! the catalogue, and returns something to ask. It makes one attempt per call: retries belong to the caller.

mod catalogue;
mod endpoint;
mod failure;
mod gate;
mod http;
mod recording;
mod remote;
mod route;
mod script;
mod select;
mod wire;

use std::sync::Arc;

use snaffle_core::{Env, Error, Model, ModelInfo, Options, Result};

/// Makes models, and holds what the sessions of a process share: connections, rate-limit pauses, cloud tokens and
/// places in scripts. Clones share all of it. Nothing is loaded before it is needed.
#[derive(Clone, Default)]
pub struct Providers(Arc<Shared>);

#[derive(Default)]
struct Shared {
    clients: http::Clients,
    gates: gate::Gates,
    authorizers: endpoint::CloudAuthorizers,
    scripts: script::Scripts,
    recordings: recording::Recordings,
}

impl Providers {
    /// An empty set. Make one for the process.
    pub fn new() -> Self {
        Self::default()
    }

    /// The model that the options ask for. It is cheap, and uses no network.
    ///
    /// `layers` run from lowest to highest, and decide the route and whom each `api_key`, `base_url` and `headers`
    /// belongs to. `merged` is their overlay, with absolute paths.
    pub fn model(&self, layers: &[&Options], merged: &Options, env: &Env) -> Result<Arc<dyn Model>> {
        if let Some(path) = &merged.replay {
            if merged.record.is_some() || merged.script.is_some() {
                return Err(Error::config("`replay` cannot be combined with `record` or `script`: pass one of them"));
            }
            let wanted = select::select(layers, merged, env).ok();
            let wanted = wanted.as_ref().map(|choice| (choice.route.name, choice.id.as_str()));
            return self.0.recordings.player(path, wanted, merged, env);
        }
        let mut secrets = Vec::new();
        let model: Arc<dyn Model> = match &merged.script {
            Some(script) => Arc::new(self.0.scripts.model(script, merged)),
            None => {
                let choice = select::select(layers, merged, env)?;
                let remote = remote::Remote::new(self.clone(), &choice, merged, env)?;
                secrets = remote.keys();
                Arc::new(remote)
            }
        };
        Ok(match &merged.record {
            Some(path) => self.0.recordings.recorder(path, model, secrets, merged, env),
            None => model,
        })
    }

    /// The catalogue, with the entries of the `models` option.
    pub fn list(&self, merged: &Options) -> Vec<ModelInfo> {
        catalogue::list(merged)
    }

    /// Whether the user has set up the provider of `model`, as far as can be seen without the network.
    pub fn has_credentials(&self, model: &str, merged: &Options, env: &Env) -> bool {
        let layer = Options { model: Some(model.to_owned()), ..Options::default() };
        select::select(&[merged, &layer], merged, env)
            .is_ok_and(|choice| choice.access.api_key.is_some() || choice.route.has_credential(merged, env))
    }

    /// The shared HTTP client for the proxies and certificates that `env` names. It follows no redirects.
    pub fn http(&self, env: &Env) -> Result<reqwest::Client> {
        self.0.clients.get(env)
    }
}

/// The name of every environment variable that holds a built-in provider's credential.
pub fn key_variables() -> impl Iterator<Item = &'static str> {
    const CLOUD: [&str; 6] = [
        "AWS_ACCESS_KEY_ID",
        "AWS_SECRET_ACCESS_KEY",
        "AWS_SESSION_TOKEN",
        "AWS_CONTAINER_AUTHORIZATION_TOKEN",
        "AWS_WEB_IDENTITY_TOKEN_FILE",
        "GOOGLE_APPLICATION_CREDENTIALS",
    ];
    route::BUILT_IN.iter().flat_map(|route| route.key_variables.iter().copied()).chain(CLOUD)
}
