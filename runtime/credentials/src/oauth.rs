//! What the OAuth flows share: random values, PKCE, and calls whose errors hold no secret.

use std::{error::Error as _, fmt, time::Duration};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use reqwest::{RequestBuilder, StatusCode};
use ring::{digest, rand};
use serde::de::DeserializeOwned;
use serde_json::Value;
use snaffle_core::{Env, Error, ErrorCode, Result};
use url::Url;

use crate::Secret;

/// The longest wait for one answer of a token service.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) fn login_error(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::LoginError, message)
}

/// 256 random bits, safe in a URL.
pub(crate) fn random() -> Result<String> {
    let bytes = rand::generate::<[u8; 32]>(&rand::SystemRandom::new());
    Ok(BASE64.encode(bytes.map_err(|_| login_error("The system gave no random numbers."))?.expose()))
}

/// The PKCE challenge of a verifier, by method S256.
pub(crate) fn challenge_of(verifier: &Secret) -> String {
    BASE64.encode(digest::digest(&digest::SHA256, verifier.expose().as_bytes()))
}

/// A login service's address, which a variable can replace.
#[derive(Debug, Clone)]
pub(crate) struct Origin {
    variable: &'static str,
    base: String,
}

impl Origin {
    pub fn new(env: &Env, variable: &'static str, default: &str) -> Self {
        Self { variable, base: env.get(variable).as_deref().unwrap_or(default).trim_end_matches('/').to_owned() }
    }

    pub fn as_str(&self) -> &str {
        &self.base
    }

    pub fn at(&self, path: &str) -> String {
        format!("{}{path}", self.base)
    }

    /// A page for the browser.
    pub fn page(&self, path: &str, query: &[(&str, &str)]) -> Result<String> {
        let url = Url::parse_with_params(&self.at(path), query);
        Ok(url.map_err(|error| Error::config(format!("{} is not a URL: {error}.", self.variable)))?.into())
    }
}

/// Why a call gave no answer. It holds the service's error code but not its prose, which may quote a token.
#[derive(Debug)]
pub(crate) enum Failure {
    Unreachable(String),
    Refused { status: StatusCode, code: Option<String> },
    Garbled,
}

impl Failure {
    /// Whether the same call could work later.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Refused { status, .. } => status.is_server_error() || matches!(status.as_u16(), 408 | 429),
            Self::Unreachable(_) | Self::Garbled => true,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreachable(why) => write!(f, "could not be reached ({why})"),
            Self::Refused { status, code: Some(code) } => write!(f, "answered {status} ({code})"),
            Self::Refused { status, code: None } => write!(f, "answered {status}"),
            Self::Garbled => f.write_str("gave an answer that could not be read"),
        }
    }
}

/// Sends a request and gives the body of a success.
pub(crate) async fn send(request: RequestBuilder) -> Result<bytes::Bytes, Failure> {
    let unreachable = |error| Failure::Unreachable(root_cause(error));
    let response = request.timeout(TIMEOUT).send().await.map_err(unreachable)?;
    let status = response.status();
    let body = response.bytes().await.map_err(unreachable)?;
    if status.is_success() {
        return Ok(body);
    }
    let body: Value = serde_json::from_slice(&body).unwrap_or_default();
    let code = body["error"].as_str().or(body["error"]["code"].as_str()).and_then(error_code);
    Err(Failure::Refused { status, code: code.map(str::to_owned) })
}

/// Sends a request and decodes the JSON of a success.
pub(crate) async fn call<T: DeserializeOwned>(request: RequestBuilder) -> Result<T, Failure> {
    serde_json::from_slice(&send(request).await?).map_err(|_| Failure::Garbled)
}

/// `text`, if it has the form of an OAuth error code and so is safe to show.
pub(crate) fn error_code(text: &str) -> Option<&str> {
    (text.len() <= 64 && text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')).then_some(text)
}

/// The innermost cause, such as "connection refused", without the URL.
pub(crate) fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    causes.last().map_or_else(|| error.to_string(), ToString::to_string)
}
