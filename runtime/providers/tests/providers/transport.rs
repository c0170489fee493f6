//! Connections, proxies, certificates, pauses and secrets.

use std::{
    io::{Read, Write},
    process::Command,
    sync::Arc,
    time::Duration,
};

use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use serde_json::json;
use snaffle_core::{ProviderErrorKind as Kind, text_of};
use snaffle_providers::Providers;

use crate::support::{Act, KEY, Server, Session, WIRES, chat_text, env, model_at, ok, outcome, resolve, response};

const CHAT: &str = "openai-compatible/local";

/// The start of a response whose body never ends.
fn left_open(body: &str) -> Act {
    Act::Send(format!("HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n{:x}\r\n{body}\r\n", body.len()).into())
}

#[tokio::test]
async fn a_connection_is_reused_and_a_stale_one_is_replaced_at_once() {
    let server = Server::start([ok(chat_text("a")), ok(chat_text("b")), Act::Close, ok(chat_text("c"))]).await;
    let model = model_at(CHAT, &server.url);
    for text in ["a", "b", "c"] {
        assert_eq!(text_of(&Session::saying("Hello.").ask(&model).await.unwrap().content), text);
    }
    assert_eq!(server.seen().iter().map(|seen| seen.connection).collect::<Vec<_>>(), [0, 0, 0, 1]);
}

#[tokio::test]
async fn a_fresh_connection_that_closes_is_left_to_the_caller_to_retry() {
    let server = Server::start([Act::Close]).await;
    let error = Session::saying("Hello.").ask(&model_at(CHAT, &server.url)).await.unwrap_err();
    assert_eq!((error.kind, server.seen().len()), (Some(Kind::Network), 1));
}

#[tokio::test]
async fn silence_times_out_and_text_is_not_held_back_meanwhile() {
    let first = "data: {\"choices\":[{\"delta\":{\"content\":\"So far\"}}]}\n\n";
    for (act, deltas) in [(Act::Send(Vec::new()), 0), (left_open(first), 1)] {
        let server = Server::start([act]).await;
        let mut session = Session { idle_timeout: Some(Duration::from_secs(1)), ..Session::saying("Hello.") };
        let error = session.ask(&model_at(CHAT, &server.url)).await.unwrap_err();
        assert_eq!((error.kind, session.deltas.len()), (Some(Kind::Timeout), deltas));
    }
}

#[tokio::test]
async fn a_body_left_open_after_its_last_event_is_a_reply() {
    assert_eq!(text_of(&outcome(CHAT, left_open(&chat_text("a"))).await.unwrap().content), "a");
}

#[tokio::test]
async fn no_key_follows_a_redirect() {
    let elsewhere = Server::start([ok("")]).await;
    for name in WIRES {
        let error = outcome(name, response(307, &format!("location: {}/x\r\n", elsewhere.url), b"", 1)).await;
        assert!(error.is_err_and(|error| !error.is_retryable() && error.message.contains(&elsewhere.url)));
    }
    assert!(elsewhere.seen().is_empty());
}

#[tokio::test]
async fn a_key_that_the_service_repeats_is_struck_from_the_error() {
    let body = json!({"error": {"message": format!("{KEY} and tenant-secret are wrong\u{1b}[2J")}}).to_string();
    let server = Server::start([response(401, "", body.as_bytes(), 9)]).await;
    for name in WIRES {
        let headers = json!({"x-tenant": "tenant-secret"});
        let options = json!({"model": name, "base_url": server.url, "api_key": KEY, "headers": headers});
        let model = resolve(&Providers::new(), options, &env(&[])).unwrap();
        let error = Session::saying("Hello.").ask(&model).await.unwrap_err();
        assert!(error.message.contains("*** and *** are wrong [2J"), "{error}");
    }
}

#[tokio::test]
async fn sessions_with_one_key_share_its_pause() {
    let server = Server::start([response(429, "retry-after: 55\r\n", b"{}", 2), ok(chat_text("a"))]).await;
    let providers = Providers::new();
    let model = |key| resolve(&providers, json!({"model": CHAT, "base_url": server.url, "api_key": key}), &env(&[]));
    let error = Session::saying("First.").ask(&model("one").unwrap()).await.unwrap_err();
    assert_eq!((error.kind, error.retry_after), (Some(Kind::RateLimit), Some(55.0)));

    let (same_key, other_key) = (model("one").unwrap(), model("two").unwrap());
    let paused = tokio::spawn(async move { Session::saying("Paused.").ask(&same_key).await });
    for _ in 0..3 {
        Session::saying("Free.").ask(&other_key).await.unwrap();
    }
    assert!(!paused.is_finished() && server.seen().iter().all(|seen| !seen.body.contains("Paused.")));
}

#[tokio::test]
async fn the_wait_and_the_verdict_in_headers_are_obeyed() {
    for (headers, wait, retryable) in [
        ("retry-after-ms: 1500\r\nretry-after: 9\r\n", Some(1.5), true),
        ("retry-after: Thu, 01 Jan 2015 00:00:00 GMT\r\n", Some(0.0), true),
        ("retry-after: soon\r\n", None, true),
        ("x-should-retry: false\r\n", None, false),
    ] {
        let error = outcome(CHAT, response(503, headers, b"", 1)).await.unwrap_err();
        assert_eq!((error.retry_after, error.is_retryable()), (wait, retryable), "{headers}");
    }
}

#[tokio::test]
async fn each_session_has_its_own_proxy() {
    let (service, proxy) =
        (Server::start([ok(chat_text("direct"))]).await, Server::start([ok(chat_text("proxied"))]).await);
    let providers = Providers::new();
    for (variables, text) in [
        (&[("HTTP_PROXY", proxy.url.as_str())][..], "proxied"),
        (&[("all_proxy", &proxy.url)], "proxied"),
        (&[("HTTP_PROXY", &proxy.url), ("NO_PROXY", "127.0.0.1")], "direct"),
        (&[], "direct"),
    ] {
        let model = resolve(&providers, json!({"model": CHAT, "base_url": service.url}), &env(variables)).unwrap();
        assert_eq!(text_of(&Session::saying("Hello.").ask(&model).await.unwrap().content), text);
    }
}

#[tokio::test]
async fn a_certificate_is_trusted_only_when_the_session_names_it() {
    let folder = tempfile::tempdir().unwrap();
    let make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=t \
                -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    let made = Command::new("openssl").args(make.split_whitespace()).current_dir(&folder).output();
    assert!(made.expect("this test needs openssl").status.success());
    let (cert, key) = (folder.path().join("cert.pem"), folder.path().join("key.pem"));
    #[allow(deprecated)]
    let config = rustls::ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(
            vec![CertificateDer::from_pem_file(&cert).unwrap()],
            PrivateKeyDer::from_pem_file(key).unwrap(),
        );
    let (config, listener) = (Arc::new(config.unwrap()), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let Act::Send(answer) = ok(chat_text("secure")) else { return };
        for socket in listener.incoming().take(2).flatten() {
            let mut tls = rustls::StreamOwned::new(rustls::ServerConnection::new(config.clone()).unwrap(), socket);
            _ = tls
                .read(&mut [0; 4096])
                .and_then(|_| tls.write_all(&answer))
                .and_then(|()| tls.read_to_end(&mut vec![]));
        }
    });
    let providers = Providers::new();
    let model = |variables| resolve(&providers, json!({"model": CHAT, "base_url": url}), &env(variables)).unwrap();
    let error = Session::saying("Hello.").ask(&model(&[])).await.unwrap_err();
    assert!(error.message.contains("SSL_CERT_FILE"), "{error}");
    let trusting = [("SSL_CERT_FILE", cert.to_str().unwrap())];
    assert_eq!(text_of(&Session::saying("Hello.").ask(&model(&trusting)).await.unwrap().content), "secure");
}

#[tokio::test]
async fn plain_http_reads_no_certificates() {
    let server = Server::start([ok(chat_text("a"))]).await;
    let env = env(&[("SSL_CERT_FILE", "/no/such/file")]);
    let model = resolve(&Providers::new(), json!({"model": CHAT, "base_url": server.url}), &env).unwrap();
    assert_eq!(text_of(&Session::saying("Hello.").ask(&model).await.unwrap().content), "a");
}
