//! Puts a credential on a request.

use std::{fmt, sync::Arc};

use http::{HeaderName, HeaderValue, header::AUTHORIZATION};
use reqwest::{Client, Request};
use snaffle_core::{Error, Result};

use crate::{
    Secret,
    chatgpt::Account,
    cloud::{aws::Aws, google::Google},
};

/// Authorises one route's requests. Clones share the tokens that it has fetched.
#[derive(Clone)]
pub struct Authorizer(Method);

#[derive(Clone)]
enum Method {
    None,
    Bearer(Secret),
    Header(&'static str, Secret),
    Chatgpt(Arc<Account>),
    Aws(Arc<Aws>),
    Google(Arc<Google>),
}

impl Authorizer {
    /// For a server that needs no key.
    pub fn none() -> Self {
        Self(Method::None)
    }

    /// Sends `Authorization: Bearer`.
    pub fn bearer(key: Secret) -> Self {
        Self(Method::Bearer(key))
    }

    /// Sends the key as the value of a header.
    pub fn header(name: &'static str, key: Secret) -> Self {
        Self(Method::Header(name, key))
    }

    pub(crate) fn chatgpt(account: Account) -> Self {
        Self(Method::Chatgpt(Arc::new(account)))
    }

    pub(crate) fn aws(aws: Aws) -> Self {
        Self(Method::Aws(Arc::new(aws)))
    }

    pub(crate) fn google(google: Google) -> Self {
        Self(Method::Google(Arc::new(google)))
    }

    /// Adds the credential. Call it last, and for each attempt: a signature covers the headers, body and time.
    pub async fn authorize(&self, http: &Client, request: &mut Request) -> Result<()> {
        match &self.0 {
            Method::None => Ok(()),
            Method::Bearer(key) => set_bearer(request, key),
            Method::Header(name, key) => {
                let name = name.parse().map_err(|_| Error::config(format!("`{name}` is not a header name")))?;
                set_header(request, name, key.expose().trim())
            }
            // Boxed, so that these large futures do not weigh on requests with a plain key.
            Method::Chatgpt(account) => set_bearer(request, &Box::pin(account.access_token(http)).await?),
            Method::Aws(aws) => Box::pin(aws.authorize(http, request)).await,
            Method::Google(google) => Box::pin(google.authorize(http, request)).await,
        }
    }

    /// Reports that the service refused the credential. True if the next request will get a new one.
    pub fn reject(&self) -> bool {
        match &self.0 {
            Method::None | Method::Bearer(_) | Method::Header(..) => false,
            Method::Chatgpt(account) => account.reject(),
            Method::Aws(aws) => aws.reject(),
            Method::Google(google) => google.reject(),
        }
    }
}

impl fmt::Debug for Authorizer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Authorizer").finish_non_exhaustive()
    }
}

pub(crate) fn set_bearer(request: &mut Request, key: &Secret) -> Result<()> {
    set_header(request, AUTHORIZATION, &format!("Bearer {}", key.expose().trim()))
}

fn set_header(request: &mut Request, name: HeaderName, value: &str) -> Result<()> {
    let mut value = HeaderValue::from_str(value)
        .map_err(|_| Error::config("The API key holds a line break or control character. Copy it again."))?;
    value.set_sensitive(true);
    request.headers_mut().insert(name, value);
    Ok(())
}
