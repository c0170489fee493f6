//! The cloud vendors' credential chains, on reqsign. This file lends reqsign one session's view of the machine.

pub(crate) mod aws;
mod crypto;
pub(crate) mod google;

use std::{collections::HashMap, path::PathBuf, time::Duration};

use bytes::Bytes;
use http::request::Parts;
use reqsign_core::{CommandOutput, Context, ErrorKind};
use reqwest::{Client, Request};
use snaffle_core::{Env, Error, ProviderErrorKind, Result};
use snaffle_process::{Command, Stdio};
use tokio::io::AsyncReadExt;

use crate::oauth;

/// A metadata service answers at once or does not exist.
const METADATA_TIMEOUT: Duration = Duration::from_secs(2);

/// A credential helper may be waiting for a person to touch a hardware key.
const HELPER_TIMEOUT: Duration = Duration::from_secs(120);

/// The environment, files and programs, as a session sees them.
#[derive(Debug, Clone)]
pub(crate) struct Machine {
    pub env: Env,
    /// Hides the home folder and the machine's own identity.
    pub isolated: bool,
}

impl Machine {
    fn home(&self) -> Option<PathBuf> {
        self.env.home().filter(|_| !self.isolated)
    }

    /// A context with no network.
    fn context(&self) -> Context {
        let context = Context::new().with_env(self.clone()).with_file_read(self.clone());
        context.with_command_execute(self.clone()).with_crypto(crypto::Ring)
    }
}

impl reqsign_core::Env for Machine {
    fn var(&self, name: &str) -> Option<String> {
        self.env.get(name)
    }

    fn vars(&self) -> HashMap<String, String> {
        let inherited = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let names = inherited.chain(self.env.added().keys().cloned());
        names.filter_map(|name| self.env.get(&name).map(|value| (name, value))).collect()
    }

    fn home_dir(&self) -> Option<PathBuf> {
        self.home()
    }
}

impl reqsign_core::FileRead for Machine {
    async fn file_read(&self, path: &str) -> reqsign_core::Result<Vec<u8>> {
        read_text(path).map(String::into_bytes).map_err(|error| {
            reqsign_core::Error::config_invalid(format!("cannot read {path}: {error}")).with_source(error)
        })
    }
}

impl reqsign_core::CommandExecute for Machine {
    async fn command_execute(&self, program: &str, args: &[&str]) -> reqsign_core::Result<CommandOutput> {
        let run = async {
            // The user's own helper, so it gets the whole environment.
            let command = Command::new(program, &self.env).args(args).envs(reqsign_core::Env::vars(self));
            let mut child = command.stdin(Stdio::Null).stderr(Stdio::Null).spawn().await?;
            let mut stdout = Vec::new();
            if let Some(mut pipe) = child.stdout.take() {
                pipe.read_to_end(&mut stdout).await?;
            }
            let status = child.wait().await?.code().unwrap_or(-1);
            Ok(CommandOutput { status, stdout, stderr: Vec::new() })
        };
        let output = tokio::time::timeout(HELPER_TIMEOUT, run).await.map_err(std::io::Error::from).flatten();
        output.map_err(|error| {
            reqsign_core::Error::config_invalid(format!("cannot run the credential helper `{program}`: {error}"))
        })
    }
}

/// The network.
#[derive(Debug)]
struct Network {
    http: Client,
    /// An address that reqsign would use, and the one to use in its place.
    detour: Option<(&'static str, String)>,
}

impl reqsign_core::HttpSend for Network {
    async fn http_send(&self, request: http::Request<Bytes>) -> reqsign_core::Result<http::Response<Bytes>> {
        let (parts, body) = request.into_parts();
        let url = match &self.detour {
            Some((usual, ours)) if parts.uri == *usual => ours.clone(),
            _ => parts.uri.to_string(),
        };
        let host = parts.uri.host().unwrap_or_default();
        let is_metadata = url.starts_with("http:") && !matches!(host, "127.0.0.1" | "localhost");
        let timeout = if is_metadata && self.detour.is_none() { METADATA_TIMEOUT } else { oauth::TIMEOUT };
        let unreachable = |error| {
            let message = format!("cannot reach {host}: {}", oauth::root_cause(error));
            reqsign_core::Error::unexpected(message).set_retryable(true)
        };
        let request = self.http.request(parts.method, url).headers(parts.headers).body(body).timeout(timeout);
        let answer = request.send().await.map_err(unreachable)?;
        let mut response = http::Response::new(Bytes::new());
        *response.status_mut() = answer.status();
        *response.headers_mut() = answer.headers().clone();
        *response.body_mut() = answer.bytes().await.map_err(unreachable)?;
        Ok(response)
    }
}

fn read_text(path: impl AsRef<std::path::Path>) -> std::io::Result<String> {
    Ok(std::fs::read_to_string(path)?.trim_start_matches('\u{feff}').to_owned())
}

/// The request without its body, as reqsign takes it.
fn head_of(request: &Request) -> Result<Parts> {
    let (mut head, ()) = http::Request::new(()).into_parts();
    head.method = request.method().clone();
    head.uri = request.url().as_str().parse().map_err(|_| Error::config("The provider's URL cannot be signed."))?;
    head.headers = request.headers().clone();
    Ok(head)
}

/// Classifies reqsign's error. Its context and source are left out, since they can hold a service's whole answer.
fn failure(error: &reqsign_core::Error, what: &str, fix: &str) -> Error {
    let message = format!("{what}: {error}.");
    match error.kind() {
        _ if error.is_retryable() => Error::provider(ProviderErrorKind::Network, message),
        ErrorKind::ConfigInvalid | ErrorKind::Unexpected => Error::config(format!("{message} {fix}")),
        _ => Error::provider(ProviderErrorKind::Auth, format!("{message} {fix}")),
    }
}
