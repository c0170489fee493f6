//! `/health` and `/metrics`.

use std::{
    convert::Infallible,
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use hyper::{Response, StatusCode, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use snaffle_core::{Error, Result};
use tokio::{net::TcpListener, time::timeout};

use super::Site;

#[derive(Default)]
pub(super) struct Counters {
    pub shifts: AtomicU64,
    pub takeovers: AtomicU64,
    pub stalls: AtomicU64,
    pub entries: AtomicU64,
}

pub(super) async fn start(address: SocketAddr, site: Arc<Site>) -> Result<()> {
    let failed = |error| Error::config(format!("cannot listen on {address}: {error}"));
    let listener = TcpListener::bind(address).await.map_err(failed)?;
    tokio::spawn(async move {
        loop {
            let Ok((socket, _)) = listener.accept().await else {
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let site = site.clone();
            tokio::spawn(async move {
                let site = &site;
                let service =
                    service_fn(|request| async move { Ok::<_, Infallible>(answer(site, request.uri().path()).await) });
                let connection =
                    http1::Builder::new().keep_alive(false).serve_connection(TokioIo::new(socket), service);
                drop(timeout(Duration::from_secs(10), connection).await);
            });
        }
    });
    Ok(())
}

async fn answer(site: &Site, path: &str) -> Response<String> {
    let (status, body) = match path {
        "/health" if site.draining.is_cancelled() => (StatusCode::SERVICE_UNAVAILABLE, "draining\n".into()),
        "/health" => match timeout(Duration::from_secs(2), site.database.report()).await {
            Ok(Ok(())) => (StatusCode::OK, "ok\n".into()),
            _ => (StatusCode::SERVICE_UNAVAILABLE, "PostgreSQL does not answer\n".into()),
        },
        "/metrics" => (StatusCode::OK, metrics(site)),
        _ => (StatusCode::NOT_FOUND, "there are /health and /metrics\n".into()),
    };
    let mut response = Response::new(body);
    *response.status_mut() = status;
    response.headers_mut().insert("content-type", hyper::header::HeaderValue::from_static("text/plain; version=0.0.4"));
    response
}

/// In Prometheus's text format.
fn metrics(site: &Site) -> String {
    let Counters { shifts, takeovers, stalls, entries } = &site.counters;
    let all = [
        ("sessions", "gauge", "Sessions that this worker holds.", site.bells.lock().len() as u64),
        ("sessions_taken_total", "counter", "Times that it took a session.", shifts.load(Relaxed)),
        ("takeovers_total", "counter", "Sessions taken from a worker that failed.", takeovers.load(Relaxed)),
        ("waits_for_client_total", "counter", "Runs put aside because their client had gone.", stalls.load(Relaxed)),
        ("entries_total", "counter", "Log entries stored.", entries.load(Relaxed)),
    ];
    let text = |(name, kind, help, value)| {
        format!("# HELP snaffle_{name} {help}\n# TYPE snaffle_{name} {kind}\nsnaffle_{name} {value}\n")
    };
    all.map(text).concat()
}
