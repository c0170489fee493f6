//! The mock's HTTP server and its script.

use std::collections::{BTreeMap, HashSet};
use std::convert::Infallible;
use std::io;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full, StreamBody};
use hyper::body::{Frame, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::task::JoinSet;

use super::{Failure, Page, PageRequest, Rejection, Reply, Request, Stream, Wire, bedrock};
use crate::pattern;

type Body = UnsyncBoxBody<Bytes, Infallible>;
type Response = hyper::http::Result<hyper::Response<Body>>;
type Headers = BTreeMap<String, String>;

/// A running mock. It stops when dropped.
pub struct Mock {
    url: String,
    state: Shared,
    _server: JoinSet<()>,
}

#[derive(Default)]
struct State {
    /// Each with the number of times that it was used.
    replies: Vec<(Reply, usize)>,
    pages: Vec<(Page, usize)>,
    released: HashSet<String>,
    requests: Vec<Request>,
    page_requests: Vec<PageRequest>,
}

#[derive(Clone, Default)]
struct Shared(Arc<watch::Sender<State>>);

impl Mock {
    /// Starts listening on a free loopback port, on the current tokio runtime.
    pub async fn start() -> io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}", listener.local_addr()?);
        let state = Shared::default();
        let mut server = JoinSet::new();
        server.spawn(state.clone().serve(listener));
        Ok(Self { url, state, _server: server })
    }

    /// Its address, with no path.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Adds a reply. A request takes the first that fits it and is not used up.
    pub fn push(&self, reply: Reply) {
        self.state.0.send_modify(|state| state.replies.push((reply, 0)));
    }

    /// Adds a page. A request takes the first that fits it and is not used up.
    pub fn page(&self, page: Page) {
        self.state.0.send_modify(|state| state.pages.push((page, 0)));
    }

    /// Opens a gate, for good.
    pub fn release(&self, gate: &str) {
        self.state.0.send_modify(|state| state.released.extend([gate.into()]));
    }

    /// Waits until a gate is open.
    pub async fn released(&self, gate: &str) {
        self.state.pass(Some(gate)).await;
    }

    /// The model requests so far, in order of arrival.
    pub fn requests(&self) -> Vec<Request> {
        self.state.0.borrow().requests.clone()
    }

    /// The other requests so far.
    pub fn page_requests(&self) -> Vec<PageRequest> {
        self.state.0.borrow().page_requests.clone()
    }

    /// How many requests of either kind have arrived.
    pub fn arrived(&self) -> usize {
        self.state.0.borrow().arrived()
    }

    /// Waits until more than `seen` requests of either kind have arrived.
    pub async fn more_requests_than(&self, seen: usize) {
        let _ = self.state.0.subscribe().wait_for(|state| state.arrived() > seen).await;
    }

    /// The replies that no request has taken, but for those that repeat for ever.
    pub fn unused(&self) -> Vec<Reply> {
        let state = self.state.0.borrow();
        state
            .replies
            .iter()
            .filter(|(reply, used)| *used < reply.times.unwrap_or(1))
            .map(|(reply, _)| reply.clone())
            .collect()
    }
}

impl State {
    fn arrived(&self) -> usize {
        self.requests.len() + self.page_requests.len()
    }

    fn take_reply(&mut self, request: &Request) -> Result<Reply, Rejection> {
        let refuse = |message| Rejection { failure: Failure::InvalidRequest, message };
        let conversation = &request.conversation;
        for (reply, used) in &mut self.replies {
            let fits = match &reply.when {
                _ if reply.times != Some(0) && *used >= reply.times.unwrap_or(1) => false,
                None => true,
                Some(Value::String(part)) => {
                    let mut prompts = conversation.messages.iter().filter(|message| message.role == "user");
                    conversation.system.contains(part) || prompts.any(|message| message.text.contains(part))
                }
                Some(when) => {
                    pattern::fits(when, &request.to_json()).map_err(|error| refuse(error.to_string()))?.is_some()
                }
            };
            if fits {
                *used += 1;
                return Ok(reply.clone());
            }
        }
        let last = pattern::brief(&serde_json::json!(conversation.messages.last()));
        Err(refuse(format!("the mock has no reply left for a request that ends with {last}")))
    }

    fn take_page(&mut self, request: &PageRequest) -> Option<Page> {
        let (page, used) = self.pages.iter_mut().find(|(page, used)| {
            page.path == request.path
                && page.method.as_ref().is_none_or(|method| method.eq_ignore_ascii_case(&request.method))
                && page.times.is_none_or(|times| times == 0 || *used < times)
        })?;
        *used += 1;
        Some(page.clone())
    }
}

impl Shared {
    async fn serve(self, listener: TcpListener) {
        let mut connections = JoinSet::new();
        while let Ok((socket, _)) = listener.accept().await {
            let _ = socket.set_nodelay(true);
            let shared = self.clone();
            let service = service_fn(move |request| shared.clone().answer(request));
            connections.spawn(http1::Builder::new().serve_connection(TokioIo::new(socket), service));
        }
    }

    fn update<T: Default>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut result = T::default();
        self.0.send_modify(|state| result = change(state));
        result
    }

    async fn pass(&self, gate: Option<&str>) {
        if let Some(gate) = gate {
            let _ = self.0.subscribe().wait_for(|state| state.released.contains(gate)).await;
        }
    }

    async fn answer(self, request: hyper::Request<Incoming>) -> Response {
        let (head, body) = request.into_parts();
        let Ok(body) = body.collect().await.map(|body| body.to_bytes()) else {
            return respond(400, &Headers::new(), "text/plain", whole("the body was cut off"));
        };
        let header = |(name, value): (&hyper::header::HeaderName, &hyper::header::HeaderValue)| {
            (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into_owned())
        };
        let headers = head.headers.iter().map(header).collect();
        let proxied = head.uri.authority().map(ToString::to_string);
        if let (Some(wire), None, true) = (Wire::of(head.uri.path()), &proxied, head.method == "POST") {
            let body = serde_json::from_slice(&body).unwrap_or_default();
            return self.answer_as_model(wire.request(&head.uri.to_string(), headers, body)).await;
        }
        let decode = |bytes: &[u8]| url::form_urlencoded::parse(bytes).into_owned().collect();
        self.answer_with_page(PageRequest {
            method: head.method.to_string(),
            path: head.uri.path().into(),
            query: decode(head.uri.query().unwrap_or_default().as_bytes()),
            headers,
            body: String::from_utf8_lossy(&body).into(),
            form: decode(&body),
            proxied,
        })
        .await
    }

    async fn answer_with_page(self, request: PageRequest) -> Response {
        let page = self.update(|state| {
            let page = if request.proxied.is_none() { state.take_page(&request) } else { None };
            state.page_requests.push(request);
            page
        });
        let Some(page) = page else { return respond(404, &Headers::new(), "text/plain", whole("no such page")) };
        self.pass(page.hold.as_deref()).await;
        let (content_type, body) = match page.body {
            Value::Null => ("text/plain", String::new()),
            Value::String(text) => ("text/plain", text),
            json => ("application/json", json.to_string()),
        };
        respond(page.status.unwrap_or(200), &page.headers, content_type, whole(body))
    }

    async fn answer_as_model(self, mut request: Request) -> Response {
        let (wire, format) = (request.wire, request.wire.format());
        let mut verdict = format.check(&request).map(|()| Reply::default());
        let serial = self.update(|state| {
            if verdict.is_ok() {
                verdict = state.take_reply(&request);
            }
            request.rejected = verdict.as_ref().err().map(ToString::to_string);
            state.requests.push(request.clone());
            state.requests.len()
        });
        let reply = match verdict {
            Ok(reply) => reply,
            Err(rejection) => return fail(wire, rejection.failure, Some(&rejection.message), Headers::new()),
        };
        self.pass(reply.hold.as_deref()).await;
        let Stream { content, end } = match (&reply.raw, reply.error) {
            (Some(raw), _) => Stream { content: raw.clone().into(), end: Vec::new() },
            (None, Some(failure)) if reply.text.is_none() => return fail(wire, failure, None, reply.headers),
            (None, Some(failure)) => {
                Stream { end: format.stream_error(failure), ..format.stream(&request, &reply, serial) }
            }
            (None, None) => format.stream(&request, &reply, serial),
        };
        let (stall, cut) = (reply.stall, reply.cut);
        let end = stream::once(async move {
            self.pass(stall.as_deref()).await;
            if cut { Vec::new() } else { end }
        });
        let frames = stream::iter([content]).chain(end).map(|bytes| Ok(Frame::data(Bytes::from(bytes))));
        let content_type = match (reply.status, wire) {
            (Some(300..), _) => "application/json",
            (_, Wire::Bedrock) => "application/vnd.amazon.eventstream",
            _ => "text/event-stream",
        };
        respond(reply.status.unwrap_or(200), &reply.headers, content_type, StreamBody::new(frames).boxed_unsync())
    }
}

fn fail(wire: Wire, failure: Failure, message: Option<&str>, mut headers: Headers) -> Response {
    if wire == Wire::Bedrock {
        headers.insert("x-amzn-errortype".into(), format!("{}:", bedrock::exception(failure).1));
    }
    let (status, body) = wire.format().error(failure, message);
    respond(status, &headers, "application/json", whole(body.to_string()))
}

fn whole(body: impl Into<Bytes>) -> Body {
    Full::new(body.into()).boxed_unsync()
}

fn respond(status: u16, headers: &Headers, content_type: &str, body: Body) -> Response {
    let mut response = hyper::Response::builder().status(status);
    if !headers.keys().any(|name| name.eq_ignore_ascii_case("content-type")) {
        response = response.header("content-type", content_type);
    }
    headers.iter().fold(response, |response, (name, value)| response.header(name, value)).body(body)
}
