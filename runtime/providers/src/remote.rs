//! One attempt at a model over HTTP: send, read the stream, price the reply.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use reqwest::{Client, Method, Request, Response, header};
use snaffle_core::{
    DeltaSink, Env, Error, ErrorCode, ErrorInfo, Model, ModelInfo, ModelRequest, Options, ProviderErrorKind as Kind,
    Reply, Result, seconds,
};
use tokio::{sync::OnceCell, time::timeout};

use crate::{
    Providers, catalogue,
    endpoint::{Endpoint, Plan},
    failure,
    gate::Gate,
    select::Choice,
    wire::{self, Reader, Target},
};

/// How long a server may take to end the body after the last event, so that the connection can be used again.
const LINGER: Duration = Duration::from_millis(250);
/// Deltas are passed on after this many bytes of stream, even if more is already waiting.
const MAX_MERGED_BYTES: usize = 128 << 10;
const MAX_ERROR_BODY: usize = 64 << 10;
const MAX_ERROR_CHARS: usize = 2000;

pub(crate) struct Remote {
    providers: Providers,
    target: Target,
    plan: Plan,
    endpoint: OnceCell<Endpoint>,
    client: Client,
    gate: Arc<Gate>,
}

impl Remote {
    pub fn new(providers: Providers, choice: &Choice, options: &Options, env: &Env) -> Result<Self> {
        let target = Target::new(catalogue::describe(choice.route.name, &choice.id, options), &choice.route);
        let plan = Plan::new(choice, &target, options, env)?;
        // Without a key, the session's variables and store decide who it is.
        let variables = plan.key().is_none().then(|| (env.added().as_slice(), &plan.identity.store));
        let gate = providers.0.gates.get((choice.route.name, &plan.base_url, plan.key(), variables));
        Ok(Self { client: providers.http(env)?, providers, target, plan, endpoint: OnceCell::new(), gate })
    }

    /// The API key, and the values of headers that look like credentials.
    pub fn keys(&self) -> Vec<String> {
        let is_key = |name: &str| ["auth", "key", "token", "secret", "cookie"].iter().any(|word| name.contains(word));
        let headers = self.plan.headers.iter().filter(|(name, _)| is_key(name.as_str()));
        headers.filter_map(|(_, value)| value.to_str().ok()).chain(self.plan.key()).map(str::to_owned).collect()
    }

    /// Sends the request. It is sent again, once each, if a pooled connection or a cached token had gone stale.
    /// `tokens` collects what the authorizer added.
    async fn send(&self, endpoint: &Endpoint, request: ModelRequest<'_>, tokens: &mut Vec<String>) -> Result<Response> {
        let mut unsigned = Request::new(Method::POST, endpoint.url.clone());
        *unsigned.headers_mut() = self.plan.headers.clone();
        *unsigned.body_mut() = Some(wire::body(&self.target, &request).into());
        let (mut may_reconnect, mut may_refresh) = (self.gate.may_reuse_connection(), true);
        loop {
            let mut signed = unsigned.try_clone().ok_or_else(|| Error::invalid("the request cannot be copied"))?;
            endpoint.authorizer.authorize(&self.client, &mut signed).await?;
            let added = signed.headers().values().filter(|value| value.is_sensitive());
            tokens.extend(added.filter_map(|value| value.to_str().ok()).map(str::to_owned));
            let sent = timeout(request.idle_timeout, self.client.execute(signed)).await;
            let response = match sent.map_err(|_| silent(request.idle_timeout))? {
                Ok(response) => response,
                Err(error) if may_reconnect && !error.is_connect() && !error.is_timeout() => {
                    tracing::debug!("the connection closed before any answer; sending again");
                    may_reconnect = false;
                    continue;
                }
                Err(error) => return Err(transport(error, endpoint)),
            };
            self.gate.note_answer();
            if response.status().is_success() {
                return Ok(response);
            }
            let error = refusal(response, endpoint, request.idle_timeout).await;
            if !(error.kind == Some(Kind::Auth) && std::mem::take(&mut may_refresh) && endpoint.authorizer.reject()) {
                return Err(error);
            }
        }
    }

    async fn read(
        &self,
        mut response: Response,
        endpoint: &Endpoint,
        request: ModelRequest<'_>,
        sink: DeltaSink<'_>,
    ) -> Result<Reply> {
        // The headers point into the connection's buffer, which could not be used again while they last.
        *response.headers_mut() = header::HeaderMap::new();
        let mut reader = Reader::new(&self.target, request.tools);
        let mut merged = 0;
        loop {
            let mut next = std::pin::pin!(response.chunk());
            // Yielding lets the connection hand over what has already arrived. Nothing is held back for longer.
            let next = tokio::select! {
                biased;
                next = &mut next => Ok(next),
                () = tokio::task::yield_now() => {
                    reader.flush(sink);
                    merged = 0;
                    timeout(if reader.is_done() { LINGER } else { request.idle_timeout }, next).await
                }
            };
            match next {
                Ok(Ok(Some(chunk))) if !reader.is_done() => {
                    reader.feed(&chunk, sink)?;
                    merged += chunk.len();
                    if merged >= MAX_MERGED_BYTES {
                        reader.flush(sink);
                        merged = 0;
                    }
                }
                Ok(Err(error)) if !reader.is_done() => return Err(transport(error, endpoint)),
                Err(_) if !reader.is_done() => return Err(silent(request.idle_timeout)),
                _ => return reader.finish(sink),
            }
        }
    }

    /// Names the model and the fix, and strikes out any secret that the service repeated.
    fn explain(&self, error: Error, tokens: &[String]) -> Error {
        let mut info = ErrorInfo::from(error);
        let said = redact(std::mem::take(&mut info.message), self.plan.secrets.iter().chain(tokens));
        let said: String = said.chars().take(MAX_ERROR_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect();
        let status = info.status.filter(|status| *status >= 300).map(|status| format!(" (HTTP {status})"));
        let provider = &self.target.info.provider;
        let fix = match info.kind {
            Some(Kind::Auth) if status.is_some() => {
                format!(" Check `api_key` or the provider's variables, or run `snaffle login {provider}`.")
            }
            Some(Kind::NotFound) => " Check `model` and `base_url`; `snaffle models` lists known ids.".into(),
            Some(Kind::Quota) => " Add credit or raise the limit with the provider.".into(),
            _ => String::new(),
        };
        let stop = if fix.is_empty() || said.ends_with('.') { "" } else { "." };
        if info.code == ErrorCode::ProviderError {
            info.message = format!("{}{}: {said}{stop}{fix}", self.name(), status.unwrap_or_default());
        } else {
            info.message = said;
        }
        info.into()
    }
}

#[async_trait]
impl Model for Remote {
    fn info(&self) -> &ModelInfo {
        &self.target.info
    }

    async fn reply(&self, request: ModelRequest<'_>, sink: DeltaSink<'_>) -> Result<Reply> {
        let resolve = || Box::pin(self.plan.resolve(&self.target, &self.providers.0.authorizers));
        let endpoint = self.endpoint.get_or_try_init(resolve).await?;
        self.gate.pass().await;
        let mut tokens = Vec::new();
        // Boxed, so that a session that is streaming does not also hold the room for connecting.
        let outcome = match Box::pin(self.send(endpoint, request, &mut tokens)).await {
            Ok(response) => {
                let status = response.status().as_u16();
                self.read(response, endpoint, request, sink).await.map_err(|error| error.with_status(status))
            }
            Err(error) => Err(error),
        };
        outcome.map_err(|error| {
            if let Some(wait) = error.retry_after.filter(|_| error.is_retryable()) {
                self.gate.pause(seconds(wait));
            }
            self.explain(error, &tokens)
        })
    }
}

/// Strikes out each secret, with or without a scheme in front. One too short to be a key would only garble the text.
pub(crate) fn redact<'a>(text: String, secrets: impl IntoIterator<Item = &'a String>) -> String {
    let bare = secrets.into_iter().map(|secret| secret.trim_start_matches("Bearer ").trim_start_matches("Basic "));
    bare.filter(|secret| secret.len() >= 6).fold(text, |text, secret| text.replace(secret, "***"))
}

async fn refusal(mut response: Response, endpoint: &Endpoint, idle: Duration) -> Error {
    let status = response.status();
    let mut body = Vec::new();
    while body.len() < MAX_ERROR_BODY
        && let Ok(Ok(Some(chunk))) = timeout(idle, response.chunk()).await
    {
        body.extend_from_slice(&chunk);
    }
    let error = if status.is_redirection() {
        let location = response.headers().get(header::LOCATION).and_then(|value| value.to_str().ok());
        let to = location.and_then(|to| endpoint.url.join(to).ok()).map_or("elsewhere".into(), |url| shown(&url));
        let message = format!("redirected to {to}; keys never follow a redirect, so set `base_url` if you trust it");
        Error::provider(Kind::InvalidRequest, message)
    } else {
        failure::from_response(status.as_u16(), response.headers(), &body)
    };
    let error = if error.kind == Some(Kind::NotFound) { error.context(shown(&endpoint.url)) } else { error };
    error.with_status(status.as_u16())
}

/// An address without its password and query.
fn shown(url: &url::Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

fn silent(idle: Duration) -> Error {
    let message = format!("nothing arrived for {} s; raise `idle_timeout` for a slow model", idle.as_secs_f64());
    Error::provider(Kind::Timeout, message)
}

fn transport(error: reqwest::Error, endpoint: &Endpoint) -> Error {
    let kind = if error.is_timeout() { Kind::Timeout } else { Kind::Network };
    let doing = if error.is_connect() { "cannot connect to" } else { "lost the connection to" };
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    let cause = causes.last().map(ToString::to_string).unwrap_or_default();
    let fix = if cause.contains("certificate") { "; to trust a private authority, set SSL_CERT_FILE" } else { "" };
    Error::provider(kind, format!("{doing} {}: {cause}{fix}", endpoint.url.origin().ascii_serialization()))
}
