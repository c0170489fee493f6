//! Logging in and out: a challenge tells the user what to do, and its completion fills the store.

mod callback;
mod catalog;
mod chatgpt;
mod id_token;
mod openrouter;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use reqwest::Client;
use snaffle_core::{
    Env, Error, IndexMap, LoginChallenge, LoginChallengeParams, LoginCompleteParams, LoginLogoutParams, LoginProvider,
    LoginProvidersResult, LoginResult, LoginStatus, Options, Result,
};

use self::catalog::Method;
use crate::{
    Secret,
    oauth::{self, login_error},
    store::{Entry, Store},
};

/// How long a challenge can be completed.
const LIFETIME: Duration = Duration::from_secs(15 * 60);

/// Each open challenge may hold a port. Past this many, the oldest is dropped.
const MAX_OPEN: usize = 256;

const MAX_KEY_BYTES: usize = 16 * 1024;

/// The logins in progress in this process. Their verifiers never leave it.
///
/// The methods take a session's resolved options, and ignore those inside the parameters.
#[derive(Default)]
pub struct Logins {
    open: Mutex<IndexMap<String, Arc<Attempt>>>,
}

struct Attempt {
    route: String,
    started: Instant,
    flow: Flow,
}

enum Flow {
    Key,
    Chatgpt(chatgpt::Flow),
    OpenRouter(openrouter::Flow),
}

impl Logins {
    /// Every way to log in, usable or not.
    pub fn providers(&self, options: &Options, env: &Env) -> Result<LoginProvidersResult> {
        let store = Store::locate(options, env);
        let describe = |login: catalog::Login| {
            let (status, reason, logged_in) = match (login.method, &store) {
                (Method::Unavailable(reason), _) => (LoginStatus::ComingSoon, Some(reason.to_owned()), false),
                (_, Some(store)) => (LoginStatus::Available, None, store.get(login.route)?.is_some()),
                (_, None) => (LoginStatus::Available, None, false),
            };
            let (id, name, provider) = (login.id.into(), login.name.into(), login.route.into());
            Ok(LoginProvider { id, name, provider, status, reason, logged_in })
        };
        Ok(LoginProvidersResult { providers: catalog::all(options).map(describe).collect::<Result<_>>()? })
    }

    /// Starts a login. It makes no request.
    pub async fn challenge(
        &self,
        params: &LoginChallengeParams,
        options: &Options,
        env: &Env,
    ) -> Result<LoginChallenge> {
        let login = catalog::find(&params.provider, options)?;
        let store = store_of(options, env)?;
        let (flow, auth_url, prompt_message) = match login.method {
            Method::Chatgpt => {
                let (flow, page) = chatgpt::Flow::start(&store, env).await?;
                (Flow::Chatgpt(flow), page, chatgpt::PROMPT.to_owned())
            }
            Method::OpenRouter => {
                let (flow, page) = openrouter::Flow::start(env).await?;
                (Flow::OpenRouter(flow), page, openrouter::PROMPT.to_owned())
            }
            Method::Key(page) => (Flow::Key, page.to_owned(), format!("Paste your API key for {}.", login.id)),
            Method::Unavailable(reason) => return Err(login_error(reason)),
        };
        let id = oauth::random()?;
        let mut open = self.open.lock();
        open.retain(|_, attempt| attempt.started.elapsed() < LIFETIME);
        if open.len() >= MAX_OPEN {
            open.shift_remove_index(0);
        }
        open.insert(id.clone(), Arc::new(Attempt { route: login.route.to_owned(), started: Instant::now(), flow }));
        Ok(LoginChallenge { id, provider: login.id.to_owned(), auth_url, prompt_message })
    }

    /// Finishes a login and stores its credential. An empty value waits for the browser. After an error, or if this
    /// is dropped, the challenge can be tried again.
    pub async fn complete(
        &self,
        params: &LoginCompleteParams,
        options: &Options,
        env: &Env,
        http: &Client,
    ) -> Result<LoginResult> {
        let attempt = self.open.lock().get(&params.challenge_id).cloned();
        let attempt = attempt.filter(|attempt| attempt.started.elapsed() < LIFETIME).ok_or_else(|| {
            login_error("That login is not in progress: it is finished, expired or another process's. Start it again.")
        })?;
        let store = store_of(options, env)?;
        let pasted = params.value.trim_start_matches('\u{feff}').trim();
        let (entry, callback) = match &attempt.flow {
            Flow::Key => (pasted_key(pasted)?, None),
            Flow::Chatgpt(flow) => (flow.finish(pasted, http).await?, Some(&flow.callback)),
            Flow::OpenRouter(flow) => (flow.finish(pasted, http).await?, Some(&flow.callback)),
        };
        store.lock().await?.set(&attempt.route, &entry)?;
        self.open.lock().shift_remove(&params.challenge_id);
        if let Some(callback) = callback {
            callback.close();
        }
        Ok(result(&attempt.route, &store))
    }

    /// Removes a stored credential, and revokes it where the service offers that. With none stored it does nothing.
    pub async fn logout(
        &self,
        params: &LoginLogoutParams,
        options: &Options,
        env: &Env,
        http: &Client,
    ) -> Result<LoginResult> {
        let store = store_of(options, env)?;
        let route = params.provider.as_str();
        // A stored entry goes even if it is damaged, or its route has left the config file.
        if matches!(store.get(route), Ok(None)) {
            catalog::find(route, options)?;
            return Ok(result(route, &store));
        }
        let locked = store.lock().await?;
        let entry = locked.get(route);
        locked.remove(route)?;
        drop(locked);
        if let Ok(Some(Entry::Chatgpt(tokens))) = entry
            && let Err(failure) = crate::chatgpt::revoke(&tokens, http).await
        {
            return Err(login_error(format!(
                "The sign-in was removed from this machine but not revoked: the service {failure}. \
                 Disconnect snaffle in ChatGPT's settings."
            )));
        }
        Ok(result(route, &store))
    }
}

fn store_of(options: &Options, env: &Env) -> Result<Store> {
    Store::locate(options, env).ok_or_else(|| {
        Error::config(
            "There is no credential store, as `config` is false or HOME is unset. Name one with `credentials`.",
        )
    })
}

fn result(route: &str, store: &Store) -> LoginResult {
    LoginResult { provider: route.to_owned(), path: store.path().display().to_string() }
}

fn pasted_key(key: &str) -> Result<Entry> {
    if key.is_empty() {
        Err(login_error("The API key is empty. Paste the key."))
    } else if key.len() > MAX_KEY_BYTES || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        Err(login_error(
            "That is not an API key: it is too long, or holds spaces or non-ASCII text. Paste only the key.",
        ))
    } else {
        Ok(Entry::ApiKey { key: Secret::new(key) })
    }
}
