//! A server at a URL: streamable HTTP, or the SSE transport that came before it.

use std::{error::Error, io, sync::Arc};

use futures_util::{FutureExt, StreamExt, future::BoxFuture, stream::BoxStream};
use reqwest::{
    Client, Response, Url,
    header::{ACCEPT, HeaderMap},
    redirect::Policy,
};
use rmcp::{
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    transport::{
        StreamableHttpClientTransport,
        common::client_side_sse::ExponentialBackoff,
        streamable_http_client::{StreamableHttpClientTransportConfig, StreamableHttpError},
    },
};
use sse_stream::{Sse, SseStream};

use super::{Carrier, MAX_MESSAGE_BYTES, Rmcp, decode};

const NEEDS_TOKEN: &str = "it refused the request's credentials. Put a valid token in its `headers`";

pub(crate) fn streamable(url: &Url, headers: HeaderMap) -> Result<Box<dyn Carrier>, String> {
    // rmcp would try for ever to resume a broken stream, and the call on it would never end.
    let mut resumption = ExponentialBackoff::default();
    resumption.max_times = Some(3);
    let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str())
        .max_concurrent_requests(1024)
        .max_sse_event_size(MAX_MESSAGE_BYTES)
        .max_json_response_size(MAX_MESSAGE_BYTES);
    config.retry_config = Arc::new(resumption);
    Ok(Box::new(Rmcp(StreamableHttpClientTransport::with_client(client(url, headers)?, config), explain)))
}

/// Redirects are followed only within the server's origin, so that its headers reach nobody else.
fn client(url: &Url, headers: HeaderMap) -> Result<Client, String> {
    // An error only says that a provider is installed already.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but keeps the binary small")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let origin = url.origin();
    let redirects = Policy::custom(move |next| {
        if next.url().origin() == origin && next.previous().len() < 5 {
            next.follow()
        } else {
            next.error("it redirects to another host, or in a circle. Put the final address in its `url`")
        }
    });
    let agent = concat!("snaffle/", env!("CARGO_PKG_VERSION"));
    let mut builder = Client::builder().user_agent(agent).default_headers(headers).redirect(redirects);
    if matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
        builder = builder.no_proxy();
    }
    if url.scheme() == "http" {
        // Loading the system's certificates takes milliseconds, and fails in an image that has none.
        builder = builder.tls_certs_only([]);
    }
    builder.build().map_err(|error| explain(&error))
}

/// The innermost cause. The outer ones name the URL, which often holds a key.
fn explain(error: &(dyn Error + 'static)) -> String {
    match error.downcast_ref::<StreamableHttpError<reqwest::Error>>() {
        Some(StreamableHttpError::Client(error)) => return explain(error),
        Some(StreamableHttpError::AuthRequired(_) | StreamableHttpError::InsufficientScope(_)) => {
            return NEEDS_TOKEN.into();
        }
        _ => {}
    }
    match error.downcast_ref::<reqwest::Error>().and_then(reqwest::Error::status) {
        Some(status) if matches!(status.as_u16(), 401 | 403) => NEEDS_TOKEN.into(),
        Some(status) => format!("it answered {status}"),
        None => error.source().map_or_else(|| error.to_string(), explain),
    }
}

/// One long GET brings all messages, and its first event says where to post ours.
struct EventSource {
    http: Client,
    endpoint: Url,
    events: BoxStream<'static, Result<Sse, sse_stream::Error>>,
}

pub(crate) async fn sse(url: &Url, headers: HeaderMap) -> Result<Box<dyn Carrier>, String> {
    let http = client(url, headers)?;
    let response = http.get(url.clone()).header(ACCEPT, "text/event-stream").send().await;
    let response = response.and_then(Response::error_for_status).map_err(|error| explain(&error))?;
    let mut events = SseStream::from_bytes_stream(response.bytes_stream()).boxed();
    while let Some(Ok(event)) = events.next().await {
        if event.event.as_deref() == Some("endpoint") {
            let endpoint = url.join(&event.data.unwrap_or_default()).ok().filter(|to| to.origin() == url.origin());
            let endpoint = endpoint.ok_or("it asks for messages to go to another host")?;
            return Ok(Box::new(EventSource { http, endpoint, events }));
        }
    }
    Err("it does not speak the SSE transport. Set its `type` to `http`".into())
}

impl Carrier for EventSource {
    fn put(&mut self, message: ClientJsonRpcMessage) -> BoxFuture<'static, io::Result<()>> {
        let sent = self.http.post(self.endpoint.clone()).json(&message).send();
        let check = |sent: reqwest::Result<Response>| sent.and_then(Response::error_for_status).map(drop);
        sent.map(move |sent| check(sent).map_err(|error| io::Error::other(explain(&error)))).boxed()
    }

    fn take(&mut self) -> BoxFuture<'_, Option<ServerJsonRpcMessage>> {
        Box::pin(async {
            loop {
                let data = self.events.next().await?.ok()?.data.unwrap_or_default();
                if let Some(message) = serde_json::from_str(&data).ok().and_then(decode) {
                    return Some(message);
                }
            }
        })
    }

    fn end(&mut self) -> BoxFuture<'_, io::Result<()>> {
        std::future::ready(Ok(())).boxed()
    }
}
