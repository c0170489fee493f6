//! Vertex AI: Google's application default credentials.
//!
//! The source is picked here and not by reqsign's chain, which passes over a broken file and would then act as
//! someone else.

use std::path::PathBuf;

use parking_lot::Mutex;
use reqsign_core::{Context, ProvideCredential, Signer};
use reqsign_google::{Credential, FileCredentialProvider, RequestSigner, VmMetadataCredentialProvider};
use reqwest::{Client, Request};
use serde::Deserialize;
use snaffle_core::{Error, Result};

use super::{Machine, Network, failure, head_of, read_text};

pub(crate) const ROUTE: &str = "vertex";

const SCOPE: &str = "https://www.googleapis.com/auth/cloud-platform";
const TOKEN_URL: &str = "https://oauth2.googleapis.com/token";
const NO_CREDENTIAL: &str = "There is no credential for `vertex`";
const WAYS: &str = "Run `gcloud auth application-default login`, set GOOGLE_APPLICATION_CREDENTIALS to a \
    credentials file, or run on Google Cloud with a service account attached.";

/// The file that the environment names, else gcloud's if it exists.
pub(crate) fn key_file(machine: &Machine) -> Option<PathBuf> {
    if let Some(path) = machine.env.get("GOOGLE_APPLICATION_CREDENTIALS") {
        return Some(path.into());
    }
    let folder = machine.env.get("CLOUDSDK_CONFIG").map(PathBuf::from);
    let folder = folder.or_else(|| Some(machine.home()?.join(".config/gcloud")))?;
    Some(folder.join("application_default_credentials.json")).filter(|path| path.is_file())
}

pub(crate) fn project(machine: &Machine) -> Option<String> {
    machine.env.get("GOOGLE_CLOUD_PROJECT").or_else(|| {
        let settings = Settings::of(machine)?;
        settings.project_id.or(settings.quota_project_id)
    })
}

/// The parts of a credentials file that reqsign leaves to its caller.
#[derive(Deserialize)]
struct Settings {
    project_id: Option<String>,
    quota_project_id: Option<String>,
    token_uri: Option<String>,
}

impl Settings {
    fn of(machine: &Machine) -> Option<Self> {
        serde_json::from_str(&read_text(key_file(machine)?).ok()?).ok()
    }
}

pub(crate) struct Google {
    machine: Machine,
    /// Made on first use. It keeps its token until that expires.
    signer: Mutex<Option<Signer<Credential>>>,
}

impl Google {
    pub fn new(machine: Machine) -> Self {
        Self { machine, signer: Mutex::default() }
    }

    pub async fn authorize(&self, http: &Client, request: &mut Request) -> Result<()> {
        let mut head = head_of(request)?;
        self.signer(http)?.sign(&mut head, None).await.map_err(|error| match key_file(&self.machine) {
            Some(path) => failure(&error, &format!("{NO_CREDENTIAL} in {}", path.display()), WAYS),
            None => failure(&error, NO_CREDENTIAL, WAYS),
        })?;
        *request.headers_mut() = head.headers;
        Ok(())
    }

    pub fn reject(&self) -> bool {
        self.signer.lock().take().is_some()
    }

    fn signer(&self, http: &Client) -> Result<Signer<Credential>> {
        let mut slot = self.signer.lock();
        if let Some(signer) = &*slot {
            return Ok(signer.clone());
        }
        let machine = &self.machine;
        let detour = Settings::of(machine).and_then(|settings| Some((TOKEN_URL, settings.token_uri?)));
        let context = machine.context().with_http_send(Network { http: http.clone(), detour });
        let requests = RequestSigner::new("aiplatform").with_scope(SCOPE);
        let no_metadata = machine.env.get("NO_GCE_CHECK").is_some_and(|value| value.eq_ignore_ascii_case("true"));
        let signer = match key_file(machine) {
            Some(path) => {
                Signer::new(context, FileCredentialProvider::new(path.to_string_lossy()).with_scope(SCOPE), requests)
            }
            None if machine.isolated || no_metadata => return Err(Error::config(format!("{NO_CREDENTIAL}. {WAYS}"))),
            None => Signer::new(context, Metadata, requests),
        };
        Ok(slot.insert(signer).clone())
    }
}

/// The metadata server. Silence from it means that this is not Google Cloud, which no retry will change.
#[derive(Debug)]
struct Metadata;

impl ProvideCredential for Metadata {
    type Credential = Credential;

    async fn provide_credential(&self, context: &Context) -> reqsign_core::Result<Option<Credential>> {
        match VmMetadataCredentialProvider::new().with_scope(SCOPE).provide_credential(context).await {
            Ok(Some(credential)) => Ok(Some(credential)),
            _ => Err(reqsign_core::Error::config_invalid("no file was found, and no metadata server gave a token")),
        }
    }
}
