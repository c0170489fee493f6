//! Provider credentials and login.
//!
//! [`Credentials`] is one session's view of what is available: the store, and the cloud vendors' own chains. It
//! gives an [`Authorizer`], which signs requests. [`Logins`] fills the store.
//!
//! Every function that takes a [`reqwest::Client`] needs one that follows no redirects: reqwest would carry keys in
//! custom headers and form bodies to another host.

mod authorizer;
mod chatgpt;
mod cloud;
mod login;
mod oauth;
mod secret;
mod store;

pub use authorizer::Authorizer;
pub use login::Logins;
pub use secret::Secret;
use snaffle_core::{Env, Error, Options, Result};

use crate::{
    cloud::{Machine, aws, google},
    store::{Entry, Store},
};

/// The credentials within one session's reach. Making it does no I/O.
#[derive(Debug, Clone)]
pub struct Credentials {
    store: Option<Store>,
    machine: Machine,
}

impl Credentials {
    /// Follows the options `credentials`, `inherit_credentials` and `isolated`.
    pub fn new(options: &Options, env: &Env) -> Self {
        let machine = Machine { env: env.clone(), isolated: options.isolated == Some(true) };
        Self { store: Store::locate(options, env), machine }
    }

    /// Whether the route has a credential that can be seen without the network. A cloud machine's own identity
    /// cannot, so `bedrock` and `vertex` may work even so.
    pub fn has(&self, route: &str) -> bool {
        let stored = self.store.as_ref().is_some_and(|store| matches!(store.get(route), Ok(Some(_))));
        stored
            || match route {
                aws::ROUTE => aws::is_set_up(&self.machine),
                google::ROUTE => google::key_file(&self.machine).is_some(),
                _ => false,
            }
    }

    /// The API key that a login saved for the route.
    pub fn stored_key(&self, route: &str) -> Result<Option<Secret>> {
        let Some(store) = &self.store else { return Ok(None) };
        Ok(match store.get(route)? {
            Some(Entry::ApiKey { key }) => Some(key),
            _ => None,
        })
    }

    /// The AWS region: `AWS_REGION`, `AWS_DEFAULT_REGION`, then the profile's.
    pub async fn aws_region(&self) -> Option<String> {
        aws::region(&self.machine).await
    }

    /// The Google Cloud project: `GOOGLE_CLOUD_PROJECT`, then the one in the credentials file.
    pub fn google_project(&self) -> Option<String> {
        google::project(&self.machine)
    }

    /// Authorises with the stored ChatGPT sign-in, and renews it when it is due.
    pub fn chatgpt(&self) -> Authorizer {
        Authorizer::chatgpt(chatgpt::Account::new(self.store.clone()))
    }

    /// Authorises for Bedrock: with a bearer key from the environment or the store, else with SigV4.
    pub fn aws(&self, region: &str) -> Authorizer {
        Authorizer::aws(aws::Aws::new(self.clone(), region))
    }

    /// Authorises for Vertex AI, with application default credentials.
    pub fn google(&self) -> Authorizer {
        Authorizer::google(google::Google::new(self.machine.clone()))
    }
}

/// The error for a route that has no key. It names every way to supply one.
pub fn missing_credential(route: &str, variables: &[&str]) -> Error {
    let set = if variables.is_empty() { String::new() } else { format!(" set {},", variables.join(" or ")) };
    Error::config(format!(
        "There is no credential for `{route}`. Pass the `api_key` option,{set} or run `snaffle login {route}`."
    ))
}
