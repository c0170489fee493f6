//! A stored ChatGPT sign-in, and its renewal.

use parking_lot::Mutex;
use reqwest::Client;
use serde::{Deserialize, Serialize};
use snaffle_core::{Env, Error, ProviderErrorKind, Result, now_ms};

use crate::{
    Secret,
    oauth::{self, Origin},
    store::{Entry, Store},
};

pub(crate) const ROUTE: &str = "codex";
pub(crate) const RESOURCE: &str = "https://api.openai.com/v1";
pub(crate) const TOKEN_PATH: &str = "/api/accounts/oauth/token";
pub(crate) const DEFAULT_ORIGIN: &str = "https://auth.openai.com";

/// A token is renewed this long before it expires.
const MARGIN_MS: u64 = 120_000;

pub(crate) fn origin(env: &Env) -> Origin {
    Origin::new(env, "SNAFFLE_CHATGPT_AUTH_URL", DEFAULT_ORIGIN)
}

/// What the store keeps.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Tokens {
    /// Issued to this installation at its first sign-in.
    pub client_id: String,
    pub access_token: Secret,
    pub refresh_token: Secret,
    /// Unix milliseconds.
    pub expires_at: u64,
    /// Who issued the tokens. They are sent nowhere else, whatever the environment says later.
    pub issuer: String,
}

/// The token service's answer.
#[derive(Deserialize)]
pub(crate) struct Grant {
    pub access_token: Secret,
    pub refresh_token: Option<Secret>,
    pub id_token: Option<Secret>,
    pub scope: Option<String>,
    expires_in: Option<u64>,
}

impl Grant {
    pub fn expires_at(&self) -> u64 {
        now_ms().saturating_add(self.expires_in.unwrap_or(3600).saturating_mul(1000))
    }
}

/// Gives access tokens. It reads the store each time, so it sees a login, logout or renewal by another process.
pub(crate) struct Account {
    store: Option<Store>,
    last_used: Mutex<Option<Secret>>,
    rejected: Mutex<Option<Secret>>,
}

impl Account {
    pub fn new(store: Option<Store>) -> Self {
        Self { store, last_used: Mutex::default(), rejected: Mutex::default() }
    }

    pub async fn access_token(&self, http: &Client) -> Result<Secret> {
        let store = self.store.as_ref().ok_or_else(not_signed_in)?;
        let mut tokens = signed_in(store.get(ROUTE)?)?;
        let rejected = self.rejected.lock().as_ref() == Some(&tokens.access_token);
        if rejected || tokens.expires_at < now_ms() + MARGIN_MS {
            // On a task of its own: the old refresh token dies in the exchange, so an interrupted run must not
            // drop the new one before it is saved.
            let renewal = tokio::spawn(renew(store.clone(), http.clone(), tokens.access_token.clone()));
            match renewal.await.map_err(|_| Error::cancelled())? {
                Ok(renewed) => tokens = renewed,
                Err(error) if error.is_retryable() && !rejected && tokens.expires_at > now_ms() => {}
                Err(error) => return Err(error),
            }
        }
        *self.last_used.lock() = Some(tokens.access_token.clone());
        Ok(tokens.access_token)
    }

    pub fn reject(&self) -> bool {
        let last_used = self.last_used.lock().clone();
        *self.rejected.lock() = last_used.clone();
        last_used.is_some()
    }
}

/// Replaces the `stale` access token, unless someone did so while we waited for the lock.
async fn renew(store: Store, http: Client, stale: Secret) -> Result<Tokens> {
    let store = store.lock().await?;
    let old = signed_in(store.get(ROUTE)?)?;
    if old.access_token != stale {
        return Ok(old);
    }
    let form = [
        ("grant_type", "refresh_token"),
        ("client_id", &old.client_id),
        ("refresh_token", old.refresh_token.expose()),
        ("resource", RESOURCE),
    ];
    let request = http.post(format!("{}{TOKEN_PATH}", old.issuer)).form(&form);
    let grant: Grant = oauth::call(request).await.map_err(|failure| {
        let message = format!("The ChatGPT sign-in could not be renewed: the service {failure}.");
        if failure.is_transient() {
            Error::provider(ProviderErrorKind::Network, message)
        } else {
            Error::provider(ProviderErrorKind::Auth, format!("{message} Sign in again with `snaffle login {ROUTE}`."))
        }
    })?;
    let new = Tokens {
        expires_at: grant.expires_at(),
        access_token: grant.access_token,
        refresh_token: grant.refresh_token.unwrap_or(old.refresh_token),
        ..old
    };
    store.set(ROUTE, &Entry::Chatgpt(new.clone()))?;
    Ok(new)
}

/// Asks the issuer to end the sign-in.
pub(crate) async fn revoke(tokens: &Tokens, http: &Client) -> Result<(), oauth::Failure> {
    let form = [
        ("token", tokens.refresh_token.expose()),
        ("token_type_hint", "refresh_token"),
        ("client_id", &tokens.client_id),
    ];
    oauth::send(http.post(format!("{}/api/accounts/oauth/revoke", tokens.issuer)).form(&form)).await.map(drop)
}

fn signed_in(entry: Option<Entry>) -> Result<Tokens> {
    match entry {
        Some(Entry::Chatgpt(tokens)) => Ok(tokens),
        _ => Err(not_signed_in()),
    }
}

fn not_signed_in() -> Error {
    Error::config(format!(
        "There is no credential for `{ROUTE}`. Sign in with ChatGPT by running `snaffle login {ROUTE}`, \
         or use the `openai` provider with the `api_key` option or OPENAI_API_KEY."
    ))
}
