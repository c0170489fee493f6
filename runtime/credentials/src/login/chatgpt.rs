//! Sign in with ChatGPT, by OpenAI's flow for open-source tools: the first sign-in registers a client id.

use reqwest::Client;
use snaffle_core::{Env, Result};

use super::{
    callback::{Answer, Callback},
    id_token::{self, Expected},
};
use crate::{
    Secret,
    chatgpt::{DEFAULT_ORIGIN, Grant, RESOURCE, ROUTE, TOKEN_PATH, Tokens, origin},
    oauth::{self, Origin, login_error},
    store::{Entry, Store},
};

pub(super) const PROMPT: &str = "Continue with ChatGPT in the browser, then press Enter. If the browser is on another \
    machine, paste the address that it ends on.";

const HOST_ENTRY: &str = "codex/host";
const PLAN_SCOPE: &str = "chatgpt.tokens.use.direct";
const CUSTOMARY_PORT: u16 = 1455;

/// A sign-in that waits for the browser.
pub(super) struct Flow {
    pub callback: Callback,
    origin: Origin,
    /// Known after the first sign-in.
    client_id: Option<String>,
    state: String,
    nonce: String,
    verifier: Secret,
}

impl Flow {
    /// Gives the flow and the page to open.
    pub async fn start(store: &Store, env: &Env) -> Result<(Self, String)> {
        let origin = origin(env);
        let host_id = host_id(store).await?;
        let client_id = match store.get(ROUTE) {
            Ok(Some(Entry::Chatgpt(tokens))) if tokens.issuer == origin.as_str() => Some(tokens.client_id),
            _ => None,
        };
        let state = oauth::random()?;
        let port = if origin.as_str() == DEFAULT_ORIGIN { CUSTOMARY_PORT } else { 0 };
        let callback = Callback::listen(port, state.clone()).await?;
        let (nonce, verifier) = (oauth::random()?, Secret::new(oauth::random()?));
        let flow = Self { callback, origin, client_id, state, nonce, verifier };
        let page = flow.page(&host_id)?;
        Ok((flow, page))
    }

    fn page(&self, host_id: &str) -> Result<String> {
        let scope = format!("openid profile email offline_access resource.invoke {PLAN_SCOPE}");
        let (redirect_uri, challenge) = (self.redirect_uri(), oauth::challenge_of(&self.verifier));
        let mut query = vec![
            ("response_type", "code"),
            ("ext_agent_host_id", host_id),
            ("redirect_uri", &redirect_uri),
            ("resource", RESOURCE),
            ("scope", &scope),
            ("state", &self.state),
            ("nonce", &self.nonce),
            ("code_challenge", &challenge),
            ("code_challenge_method", "S256"),
        ];
        match &self.client_id {
            Some(id) => query.push(("client_id", id)),
            None => query.extend([("client_id", "dynamic_agent_client"), ("agent_name_hint", "snaffle")]),
        }
        self.origin.page("/api/accounts/authorize", &query)
    }

    fn redirect_uri(&self) -> String {
        format!("http://127.0.0.1:{}/auth/callback", self.callback.port)
    }

    /// Takes the pasted address, or nothing to wait for the browser.
    pub async fn finish(&self, pasted: &str, http: &Client) -> Result<Entry> {
        let answer = if pasted.is_empty() { self.callback.wait().await? } else { Answer::parse(pasted) };
        if answer.get("state") != Some(&self.state) {
            return Err(login_error(
                "That is not this login's address. Paste the whole one that the browser ended on.",
            ));
        }
        let code = answer.code()?;
        let client_id = self.client_id.as_deref().or(answer.get("client_id"));
        let client_id = client_id.ok_or_else(|| login_error("That address has no `client_id`. Paste all of it."))?;

        let form = [
            ("grant_type", "authorization_code"),
            ("client_id", client_id),
            ("code", code),
            ("code_verifier", self.verifier.expose()),
            ("redirect_uri", &self.redirect_uri()),
            ("resource", RESOURCE),
        ];
        // The keys come first, so that a failure to get them does not use up the code.
        let keys = oauth::call(http.get(self.origin.at("/.well-known/jwks.json"))).await.map_err(failed)?;
        let grant: Grant = oauth::call(http.post(self.origin.at(TOKEN_PATH)).form(&form)).await.map_err(failed)?;

        let expected = Expected { issuer: self.origin.as_str(), audience: client_id, nonce: &self.nonce };
        id_token::verify(grant.id_token.as_ref().map_or("", Secret::expose), &keys, &expected)
            .map_err(|fault| login_error(format!("The ChatGPT sign-in failed: its ID token {fault}.")))?;
        let may_use_plan = grant.scope.iter().flat_map(|scope| scope.split(' ')).any(|scope| scope == PLAN_SCOPE);
        let expires_at = grant.expires_at();
        let refresh_token = grant.refresh_token.filter(|_| may_use_plan).ok_or_else(|| {
            login_error("ChatGPT did not grant the use of your plan. Sign in again and allow it; it needs Plus or Pro.")
        })?;
        Ok(Entry::Chatgpt(Tokens {
            client_id: client_id.to_owned(),
            access_token: grant.access_token,
            refresh_token,
            expires_at,
            issuer: self.origin.as_str().to_owned(),
        }))
    }
}

fn failed(failure: oauth::Failure) -> snaffle_core::Error {
    let fix = if failure.is_transient() { "Try again." } else { "Start again, with a Plus or Pro account." };
    login_error(format!("The ChatGPT sign-in failed: the service {failure}. {fix}"))
}

/// This installation's id, made on first use.
async fn host_id(store: &Store) -> Result<String> {
    let store = store.lock().await?;
    if let Some(Entry::Host { id }) = store.get(HOST_ENTRY)? {
        return Ok(id);
    }
    let id = uuid::Uuid::new_v4().urn().to_string();
    store.set(HOST_ENTRY, &Entry::Host { id: id.clone() })?;
    Ok(id)
}
