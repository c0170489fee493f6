//! HTTP clients: one for each set of proxy and certificate settings.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use parking_lot::Mutex;
use reqwest::{Client, NoProxy, Proxy, redirect};
use rustls::{
    DigitallySignedStruct, SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    crypto::{self, CryptoProvider},
    pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject},
};
use rustls_platform_verifier::Verifier;
use snaffle_core::{Env, Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Load balancers often drop idle connections after a minute.
const POOL_IDLE: Duration = Duration::from_secs(50);
/// Beyond this many sets of settings, the oldest loses its pool of connections.
const MAX_CLIENTS: usize = 64;

#[derive(Default)]
pub(crate) struct Clients(Mutex<Vec<(Settings, Client)>>);

impl Clients {
    pub fn get(&self, env: &Env) -> Result<Client> {
        let settings = Settings::of(env);
        let mut clients = self.0.lock();
        if let Some((_, client)) = clients.iter().find(|(known, _)| *known == settings) {
            return Ok(client.clone());
        }
        let client = settings.client()?;
        if clients.len() == MAX_CLIENTS {
            clients.remove(0);
        }
        clients.push((settings, client.clone()));
        Ok(client)
    }
}

#[derive(PartialEq)]
struct Settings {
    http_proxy: Option<String>,
    https_proxy: Option<String>,
    no_proxy: Option<String>,
    /// The session's own certificates. Those that the process's environment names count as the system's.
    cert_file: Option<String>,
}

impl Settings {
    fn of(env: &Env) -> Self {
        // The session's setting wins over the process's in either letter case, also when it is empty.
        let get = |names: [&str; 2]| match names.iter().find(|name| env.added().contains_key(**name)) {
            Some(name) => env.get(name),
            None => names.iter().find_map(|name| env.get(name)),
        };
        let all = get(["all_proxy", "ALL_PROXY"]);
        Self {
            http_proxy: get(["http_proxy", "HTTP_PROXY"]).or_else(|| all.clone()),
            https_proxy: get(["https_proxy", "HTTPS_PROXY"]).or(all),
            no_proxy: get(["no_proxy", "NO_PROXY"]),
            cert_file: env.added().get("SSL_CERT_FILE").filter(|path| !path.is_empty()).cloned(),
        }
    }

    fn client(&self) -> Result<Client> {
        // HTTP/2 would put all sessions on one connection, where they queue behind the server's limit on streams.
        let mut builder = Client::builder()
            .tls_backend_preconfigured(self.tls()?)
            .http1_only()
            .no_proxy()
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .pool_idle_timeout(POOL_IDLE)
            .user_agent(concat!("snaffle/", env!("CARGO_PKG_VERSION")));
        let proxies = [
            ("HTTP_PROXY", self.http_proxy.as_deref().map(Proxy::http)),
            ("HTTPS_PROXY", self.https_proxy.as_deref().map(Proxy::https)),
        ];
        for (name, proxy) in proxies {
            // The value can hold a password, so the message leaves it out.
            let bad = |_| Error::config(format!("{name} or ALL_PROXY is not an address such as http://host:3128"));
            if let Some(proxy) = proxy.transpose().map_err(bad)? {
                builder = builder.proxy(proxy.no_proxy(self.no_proxy.as_deref().and_then(NoProxy::from_string)));
            }
        }
        builder.build().map_err(|error| Error::config(format!("cannot make an HTTP client: {error}")))
    }

    fn tls(&self) -> Result<rustls::ClientConfig> {
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but it keeps the binary small")]
        let provider = Arc::new(crypto::ring::default_provider());
        let roots = LazyRoots { provider: provider.clone(), extra: self.cert_file.clone(), loaded: OnceLock::new() };
        let builder = rustls::ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(|error| Error::config(format!("cannot set up TLS: {error}")))?;
        Ok(builder.dangerous().with_custom_certificate_verifier(Arc::new(roots)).with_no_client_auth())
    }
}

/// The platform's verifier, made at the first handshake: reading the system's certificates takes milliseconds.
#[derive(Debug)]
struct LazyRoots {
    provider: Arc<CryptoProvider>,
    extra: Option<String>,
    loaded: OnceLock<Result<Verifier, rustls::Error>>,
}

impl LazyRoots {
    fn verifier(&self) -> Result<&Verifier, rustls::Error> {
        let load = || {
            let Some(path) = &self.extra else { return Verifier::new(self.provider.clone()) };
            let extra = CertificateDer::pem_file_iter(path)
                .and_then(Iterator::collect::<Result<Vec<_>, _>>)
                .map_err(|error| rustls::Error::General(format!("cannot read SSL_CERT_FILE {path}: {error}")))?;
            Verifier::new_with_extra_roots(extra, self.provider.clone())
        };
        self.loaded.get_or_init(load).as_ref().map_err(Clone::clone)
    }
}

impl ServerCertVerifier for LazyRoots {
    fn verify_server_cert(
        &self,
        end_entity: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        self.verifier()?.verify_server_cert(end_entity, intermediates, name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        cert: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.verifier()?.verify_tls12_signature(message, cert, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        cert: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.verifier()?.verify_tls13_signature(message, cert, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
