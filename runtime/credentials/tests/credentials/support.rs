//! A home folder, a scripted HTTP service, and a client that can reach nothing else.

use std::{
    collections::HashMap,
    path::PathBuf,
    process::Command,
    sync::{Arc, LazyLock},
    time::Duration,
};

use http::{HeaderMap, Method, Response};
use http_body_util::{BodyExt, Full};
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use parking_lot::Mutex;
use reqwest::{Client, NoProxy, Proxy, Request, redirect::Policy};
use ring::signature::RsaKeyPair;
use rustls::pki_types::{PrivatePkcs8KeyDer, pem::PemObject};
use serde_json::Value;
use snaffle_core::*;
use snaffle_credentials::{Authorizer, Credentials, Logins};
use tempfile::TempDir;
use tokio::net::TcpListener;

#[derive(Debug, Clone)]
pub struct Seen {
    pub path: String,
    pub headers: HeaderMap,
    /// A form or a JSON body.
    pub fields: Value,
}

type Handler = Box<dyn FnMut(&Seen) -> (u16, String) + Send>;

#[derive(Default)]
struct Service {
    handlers: Mutex<HashMap<String, Handler>>,
    seen: Mutex<Vec<Seen>>,
}

impl Service {
    async fn answer(self: Arc<Self>, request: http::Request<Incoming>) -> hyper::Result<Response<Full<bytes::Bytes>>> {
        let (head, body) = request.into_parts();
        let body = body.collect().await?.to_bytes();
        let form = || url::form_urlencoded::parse(&body).collect();
        let fields = serde_json::from_slice(&body).unwrap_or_else(|_| form());
        let seen = Seen { path: head.uri.path().into(), headers: head.headers, fields };
        self.seen.lock().push(seen.clone());
        let (status, body) =
            self.handlers.lock().get_mut(&seen.path).map_or((404, String::new()), |handle| handle(&seen));
        Ok(Response::builder().status(status).body(body.into()).unwrap())
    }
}

pub struct World {
    pub url: String,
    pub options: Options,
    pub http: Client,
    pub logins: Logins,
    pub home: TempDir,
    variables: IndexMap<String, String>,
    service: Arc<Service>,
}

impl World {
    pub async fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let url = format!("http://{address}");
        let service = Arc::<Service>::default();
        let served = service.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let served = served.clone();
                let service = service_fn(move |request| served.clone().answer(request));
                tokio::spawn(http1::Builder::new().serve_connection(hyper_util::rt::TokioIo::new(stream), service));
            }
        });

        #[allow(deprecated, reason = "the runtime uses ring")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let all_else = Proxy::all(&url).unwrap().no_proxy(NoProxy::from_string("127.0.0.1,localhost"));
        let http = Client::builder().proxy(all_else).redirect(Policy::none()).tls_certs_only([]).build().unwrap();

        let home = TempDir::new().unwrap();
        let is_ours = |name: &String| {
            ["AWS_", "ECS_", "GOOGLE_", "CLOUDSDK_", "XDG_", "NO_GCE"].iter().any(|s| name.starts_with(s))
        };
        let variables =
            std::env::vars().map(|(name, _)| name).filter(is_ours).map(|name| (name, String::new())).collect();
        let options = Options { inherit_credentials: Some(false), ..Options::default() };
        let mut world = Self { url: url.clone(), options, http, logins: Logins::default(), home, variables, service };
        world.set("HOME", &world.path("").display().to_string());
        world.set("GCE_METADATA_HOST", &address);
        for name in [
            "SNAFFLE_CHATGPT_AUTH_URL",
            "SNAFFLE_OPENROUTER_AUTH_URL",
            "AWS_EC2_METADATA_SERVICE_ENDPOINT",
            "AWS_ENDPOINT_URL",
        ] {
            world.set(name, &url);
        }
        world
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.variables.insert(name.into(), value.into());
    }

    pub fn env(&self) -> Env {
        Env::new(self.variables.clone())
    }

    pub fn credentials(&self) -> Credentials {
        Credentials::new(&self.options, &self.env())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl ToString) -> String {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text.to_string()).unwrap();
        path.display().to_string()
    }

    pub fn stored(&self) -> Value {
        serde_json::from_slice(&std::fs::read(self.path(STORE)).unwrap()).unwrap()
    }

    pub fn on(&self, path: &str, handler: impl FnMut(&Seen) -> (u16, String) + Send + 'static) {
        self.service.handlers.lock().insert(path.into(), Box::new(handler));
    }

    pub fn reply(&self, path: &str, status: u16, body: impl ToString) {
        let body = body.to_string();
        self.on(path, move |_| (status, body.clone()));
    }

    pub fn seen(&self, path_start: &str) -> Vec<Seen> {
        self.service.seen.lock().iter().filter(|seen| seen.path.starts_with(path_start)).cloned().collect()
    }

    pub async fn headers(&self, authorizer: &Authorizer) -> Result<HeaderMap> {
        let mut request = Request::new(Method::POST, format!("{}/model", self.url).parse().unwrap());
        *request.body_mut() = Some("{}".into());
        bounded(authorizer.authorize(&self.http, &mut request)).await?;
        Ok(request.headers().clone())
    }

    pub async fn authorization(&self, authorizer: &Authorizer) -> Result<String> {
        Ok(self.headers(authorizer).await?["authorization"].to_str().unwrap().into())
    }

    pub async fn challenge(&self, provider: &str) -> Result<LoginChallenge> {
        let params = LoginChallengeParams { provider: provider.into(), ..Default::default() };
        bounded(self.logins.challenge(&params, &self.options, &self.env())).await
    }

    pub async fn complete(&self, challenge: &LoginChallenge, value: &str) -> Result<LoginResult> {
        let params =
            LoginCompleteParams { challenge_id: challenge.id.clone(), value: value.into(), ..Default::default() };
        bounded(self.logins.complete(&params, &self.options, &self.env(), &self.http)).await
    }

    pub async fn log_in(&self, provider: &str, key: &str) -> Result<LoginResult> {
        self.complete(&self.challenge(provider).await?, key).await
    }

    pub async fn log_out(&self, provider: &str) -> Result<LoginResult> {
        let params = LoginLogoutParams { provider: provider.into(), ..Default::default() };
        bounded(self.logins.logout(&params, &self.options, &self.env(), &self.http)).await
    }
}

pub const STORE: &str = ".config/snaffle/credentials.json";
pub const TOKEN: &str = "/api/accounts/oauth/token";

/// Made for each run, so that the repository holds no private key.
pub static RSA_PEM: LazyLock<String> = LazyLock::new(|| {
    let args = ["genpkey", "-algorithm", "RSA", "-pkeyopt", "rsa_keygen_bits:2048"];
    String::from_utf8(Command::new("openssl").args(args).output().expect("these tests need openssl").stdout).unwrap()
});

pub fn rsa_key() -> RsaKeyPair {
    RsaKeyPair::from_pkcs8(PrivatePkcs8KeyDer::from_pem_slice(RSA_PEM.as_bytes()).unwrap().secret_pkcs8_der()).unwrap()
}

/// Turns a hang into a failure.
pub async fn bounded<T>(work: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(90), work).await.expect("it hangs")
}

/// Every secret in these tests holds `SECRET`, which no message may show.
#[track_caller]
pub fn assert_fails<T: std::fmt::Debug>(outcome: Result<T>, code: ErrorCode, parts: &[&str]) -> Error {
    let error = outcome.unwrap_err();
    assert_eq!(error.code, code, "{error}");
    assert!(parts.iter().all(|part| error.message.contains(part)), "{parts:?} not all in: {error}");
    assert!(!format!("{error:?}").replace("AWS_SECRET_ACCESS_KEY", "").contains("SECRET"), "{error}");
    error
}
