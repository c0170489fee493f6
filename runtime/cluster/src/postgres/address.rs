//! From a PostgreSQL URL to connection settings. TLS is on, and verified, unless the server is on this machine.

use std::{net::IpAddr, sync::Arc, time::Duration};

use rustls::{
    ClientConfig, RootCertStore,
    crypto::CryptoProvider,
    pki_types::{CertificateDer, pem::PemObject},
};
use snaffle_core::{Error, Result};
use tokio_postgres::{
    Config,
    config::{Host, SslMode},
};
use tokio_postgres_rustls::MakeRustlsConnect;
use url::form_urlencoded;

pub(super) struct Address {
    pub config: Config,
    pub tls: MakeRustlsConnect,
}

impl Address {
    pub fn parse(url: &str) -> Result<Self> {
        // tokio-postgres knows neither `sslrootcert` nor the modes that verify, so those are taken out here.
        let (start, query) = url.split_once('?').unwrap_or((url, ""));
        let (ours, others): (Vec<_>, Vec<_>) =
            query.split('&').partition(|pair| pair.starts_with("sslmode=") || pair.starts_with("sslrootcert="));
        let ours = ours.join("&");
        let setting = |name| form_urlencoded::parse(ours.as_bytes()).find(|(key, _)| key == name).map(|(_, it)| it);

        // The parser's own message can quote the password.
        let malformed =
            |_| Error::config("`postgres` must be a URL such as postgres://user:password@host:5432/database");
        let rest = format!("{start}?{}", others.join("&"));
        let mut config: Config = rest.trim_end_matches('?').parse().map_err(malformed)?;
        let encrypted = match setting("sslmode").as_deref() {
            None => !config.get_hosts().iter().all(is_local),
            Some("disable") => false,
            Some("require" | "verify-ca" | "verify-full") => true,
            Some(other) => {
                return Err(Error::config(format!("sslmode cannot be {other:?}. Use verify-full, or disable")));
            }
        };
        config
            .ssl_mode(if encrypted { SslMode::Require } else { SslMode::Disable })
            .application_name("snaffle-cluster")
            .connect_timeout(Duration::from_secs(5))
            .keepalives_idle(Duration::from_secs(10))
            .tcp_user_timeout(Duration::from_secs(20));

        let roots = if encrypted { roots(setting("sslrootcert").as_deref())? } else { RootCertStore::empty() };
        let tls = ClientConfig::builder_with_provider(Arc::new(crypto()))
            .with_safe_default_protocol_versions()
            .map_err(|error| Error::config(format!("TLS cannot be set up: {error}")))?
            .with_root_certificates(roots)
            .with_no_client_auth();
        Ok(Self { config, tls: MakeRustlsConnect::new(tls) })
    }
}

/// The same provider as for models, so that the build needs no C toolchain beyond ring's.
#[expect(deprecated, reason = "it lacks only post-quantum key exchange")]
pub(crate) fn crypto() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

fn is_local(host: &Host) -> bool {
    match host {
        Host::Tcp(name) => name == "localhost" || name.parse().is_ok_and(|address: IpAddr| address.is_loopback()),
        Host::Unix(_) => true,
    }
}

fn roots(file: Option<&str>) -> Result<RootCertStore> {
    let certificates = match file {
        None | Some("system") => rustls_native_certs::load_native_certs().certs,
        Some(file) => CertificateDer::pem_file_iter(file)
            .and_then(Iterator::collect)
            .map_err(|error| Error::config(format!("cannot read sslrootcert {file}: {error}")))?,
    };
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates);
    Ok(roots)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_local_server_is_reached_in_the_clear_unasked() {
        let mode = |url| Address::parse(url).map(|address| address.config.get_ssl_mode());
        assert_eq!(mode("postgres://u@127.0.0.1/d"), Ok(SslMode::Disable));
        assert_eq!(mode("postgres://u@db.invalid/d"), Ok(SslMode::Require));
        assert_eq!(mode("postgres://u@db.invalid/d?connect_timeout=3&sslmode=disable"), Ok(SslMode::Disable));
        assert!(mode("postgres://u@db.invalid/d?sslmode=prefer").is_err());
        assert!(!mode("postgres://u:hunter2@h:port/d").unwrap_err().message.contains("hunter2"));
    }
}
