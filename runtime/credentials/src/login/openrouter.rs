//! OpenRouter's PKCE flow, which ends in an ordinary API key.

use reqwest::Client;
use serde::Deserialize;
use serde_json::json;
use snaffle_core::{Env, Result};

use super::{
    callback::{Answer, Callback},
    pasted_key,
};
use crate::{
    Secret,
    oauth::{self, Origin, login_error},
    store::Entry,
};

pub(super) const PROMPT: &str = "Approve the login in the browser, then press Enter. Or paste the address that the browser ends on, or an \
     OpenRouter API key.";

/// A login that waits for the browser.
pub(super) struct Flow {
    pub callback: Callback,
    origin: Origin,
    verifier: Secret,
}

#[derive(Deserialize)]
struct Issued {
    key: Secret,
}

impl Flow {
    /// Gives the flow and the page to open.
    pub async fn start(env: &Env) -> Result<(Self, String)> {
        let origin = Origin::new(env, "SNAFFLE_OPENROUTER_AUTH_URL", "https://openrouter.ai");
        let (state, verifier) = (oauth::random()?, Secret::new(oauth::random()?));
        let callback = Callback::listen(0, state.clone()).await?;
        // The flow has no `state` parameter, so the path carries it.
        let callback_url = format!("http://localhost:{}/callback/{state}", callback.port);
        let query = [
            ("callback_url", callback_url.as_str()),
            ("code_challenge", &oauth::challenge_of(&verifier)),
            ("code_challenge_method", "S256"),
            ("key_label", "snaffle"),
        ];
        let page = origin.page("/auth", &query)?;
        Ok((Self { callback, origin, verifier }, page))
    }

    /// Takes a key, an address, a code, or nothing to wait for the browser.
    pub async fn finish(&self, pasted: &str, http: &Client) -> Result<Entry> {
        let code = match pasted {
            "" => self.callback.wait().await?.code()?.to_owned(),
            key if key.starts_with("sk-") => return pasted_key(key),
            address if address.contains('?') => Answer::parse(address).code()?.to_owned(),
            code => code.to_owned(),
        };
        let body = json!({"code": code, "code_verifier": self.verifier, "code_challenge_method": "S256"});
        let Issued { key } = oauth::call(http.post(self.origin.at("/api/v1/auth/keys")).json(&body))
            .await
            .map_err(|failure| login_error(format!("The login failed: OpenRouter {failure}. Try again.")))?;
        Ok(Entry::ApiKey { key })
    }
}
