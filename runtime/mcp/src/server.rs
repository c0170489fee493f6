//! One server over its whole life: started, lost, started again, put to sleep.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use parking_lot::Mutex;
use rmcp::ServiceError;
use snaffle_core::{McpServer, McpState, McpStatus, seconds};
use tokio::time::{Instant, timeout};

use crate::{
    link::{Link, Source},
    listing::Listing,
};

const DEFAULT_START_TIMEOUT: f64 = 30.0;

/// A server that hangs at its start is left alone this long, so that it does not hold up every run.
const PAUSE_AFTER_HANG: Duration = Duration::from_secs(60);

const MAX_ERROR_CHARS: usize = 4000;

pub(crate) struct Server {
    pub name: String,
    config: McpServer,
    source: Source,
    /// Held while connecting or listing, so that sessions that arrive together start one process.
    gate: tokio::sync::Mutex<()>,
    state: Mutex<State>,
}

struct State {
    /// Calls in flight hold it too.
    link: Option<Arc<Link>>,
    /// The last that was read. It outlives the link.
    listing: Arc<Listing>,
    failure: Option<Failure>,
    last_used: Instant,
}

struct Failure {
    message: String,
    /// Those who ask before this get the message in place of a new attempt.
    stands_until: Instant,
}

impl Server {
    pub fn new(name: &str, config: &McpServer, source: Source) -> Arc<Self> {
        let state = State { link: None, listing: Arc::default(), failure: None, last_used: Instant::now() };
        let (name, config) = (name.to_owned(), config.clone());
        Arc::new(Self { name, config, source, gate: Default::default(), state: Mutex::new(state) })
    }

    pub fn listing(&self) -> Arc<Listing> {
        self.state.lock().listing.clone()
    }

    pub fn status(&self) -> McpStatus {
        let state = self.state.lock();
        let (condition, error) = match (&state.link, &state.failure) {
            _ if self.config.disabled == Some(true) => (McpState::Disabled, None),
            (Some(link), _) if link.is_open() => (McpState::Connected, None),
            (Some(link), _) => (McpState::Failed, Some(self.say("is down until its next use", &link.ending()))),
            (None, Some(failure)) => (McpState::Failed, Some(failure.message.clone())),
            (None, None) => (McpState::Pending, None),
        };
        let identity = state.listing.identity.as_ref();
        McpStatus {
            name: self.name.clone(),
            state: condition,
            tools: state.listing.tools.iter().map(|tool| tool.spec.name.clone()).collect(),
            error,
            server_name: identity.map(|identity| identity.name.clone()),
            server_version: identity.map(|identity| identity.version.clone()),
        }
    }

    /// An open link whose listing is current. It connects if it has to.
    pub async fn ready(self: &Arc<Self>) -> Result<Arc<Link>, String> {
        if self.config.disabled == Some(true) {
            return Err(self.say("is disabled", "its entry says so"));
        }
        let asked = Instant::now();
        self.state.lock().last_used = asked;
        if let Some(link) = self.open_link()
            && !link.signals.stale.load(Ordering::SeqCst)
            && self.gate.try_lock().is_ok()
        {
            return Ok(link);
        }
        // On a task of its own, so that one session's interrupt does not abort a start that others wait for.
        let server = self.clone();
        let attempt = tokio::spawn(async move { server.bring_up(asked).await });
        attempt.await.unwrap_or_else(|error| Err(self.say("did not start", &error.to_string())))
    }

    fn open_link(&self) -> Option<Arc<Link>> {
        self.state.lock().link.clone().filter(|link| link.is_open())
    }

    async fn bring_up(&self, asked: Instant) -> Result<Arc<Link>, String> {
        let _gate = self.gate.lock().await;
        let limit = seconds(self.config.timeout.unwrap_or(DEFAULT_START_TIMEOUT));
        if let Some(link) = self.open_link() {
            if link.signals.stale.load(Ordering::SeqCst) {
                self.list_again(&link, limit).await;
            }
            return Ok(link);
        }
        if let Some(failure) = self.state.lock().failure.as_ref().filter(|failure| asked <= failure.stands_until) {
            return Err(failure.message.clone());
        }
        let (why, pause) = match timeout(limit, self.connect()).await {
            Ok(Ok((link, listing))) => {
                let link = Arc::new(link);
                let (listing, last_used) = (Arc::new(listing), Instant::now());
                *self.state.lock() = State { link: Some(link.clone()), listing, failure: None, last_used };
                return Ok(link);
            }
            Ok(Err(why)) => (why, Duration::ZERO),
            Err(_) => (format!("it was not ready after {limit:?}. Raise its `timeout`"), PAUSE_AFTER_HANG),
        };
        let message = self.say("did not start", &why);
        let mut state = self.state.lock();
        state.link = None;
        state.failure = Some(Failure { message: message.clone(), stands_until: Instant::now() + pause });
        Err(message)
    }

    async fn connect(&self) -> Result<(Link, Listing), String> {
        let link = Link::open(&self.source, &self.config).await?;
        match Listing::read(&link, &self.name, &self.config).await {
            Ok(listing) => Ok((link, listing)),
            Err(error) => Err(format!("listing its tools failed: {}", explain(&link, error).await)),
        }
    }

    /// If the new list cannot be had, the old one stays.
    async fn list_again(&self, link: &Link, limit: Duration) {
        match timeout(limit, Listing::read(link, &self.name, &self.config)).await {
            Ok(Ok(listing)) => self.state.lock().listing = Arc::new(listing),
            _ => tracing::warn!(server = self.name, "an MCP server announced a change, then did not list its tools"),
        }
    }

    /// Runs requests on a ready link. They are never sent twice, since the first may have had its effect.
    pub async fn with_link<T, F>(self: &Arc<Self>, work: impl FnOnce(Arc<Link>) -> F) -> Result<T, String>
    where
        F: Future<Output = Result<T, ServiceError>>,
    {
        let link = self.ready().await?;
        let outcome = work(link.clone()).await;
        self.state.lock().last_used = Instant::now();
        if link.is_open() && link.signals.stale.load(Ordering::SeqCst) {
            let _ = self.ready().await;
        }
        match outcome {
            Ok(answer) => Ok(answer),
            Err(error @ (ServiceError::TransportClosed | ServiceError::TransportSend(_))) => {
                let what = "gave no answer, so the request may or may not have had its effect";
                Err(self.say(what, &explain(&link, error).await))
            }
            Err(error) => Err(self.say("failed", &explain(&link, error).await)),
        }
    }

    /// Closes the link if nothing has used it for `idle`. True if there is none afterwards.
    pub fn sleep_if_idle(&self, idle: Duration) -> bool {
        let mut state = self.state.lock();
        let in_use =
            self.gate.try_lock().is_err() || state.link.as_ref().is_some_and(|link| Arc::strong_count(link) > 1);
        if in_use || state.last_used.elapsed() < idle {
            return false;
        }
        state.link = None;
        true
    }

    /// Closes the link and forgets any failure. The next use connects again.
    pub async fn close(&self) {
        let link = {
            let mut state = self.state.lock();
            state.failure = None;
            state.link.take()
        };
        if let Some(link) = link {
            link.close().await;
        }
    }

    /// A caller's channel cannot be opened a second time.
    pub fn can_restart(&self) -> bool {
        matches!(self.source, Source::Config { .. })
    }

    /// A sentence about this server. `detail` may be the server's own text, so secrets and control characters go.
    fn say(&self, what: &str, detail: &str) -> String {
        let added = match &self.source {
            Source::Config { env, .. } => Some(env.added()),
            Source::Channel(_) => None,
        };
        let variables = self.config.env.iter().chain(added.into_iter().flatten());
        let variables = variables.filter(|(name, value)| snaffle_process::looks_secret(name, value));
        let headers = self.config.headers.values().flat_map(|value| value.split(' '));
        // Hosted servers often take their key in the path or query, and error pages quote those.
        let url_parts = self.config.url.iter().flat_map(|url| url.split(['/', '?', '&', '=']).skip(3));
        let secrets = variables.map(|(_, value)| value.as_str()).chain(headers).chain(url_parts);
        let secrets = secrets.filter(|secret| secret.len() >= 8);
        let detail = secrets.fold(detail.to_owned(), |text, secret| text.replace(secret, "***"));
        let sentence = format!("The MCP server `{}` {what}: {detail}", self.name);
        sentence.chars().filter(|c| *c == '\n' || !c.is_control()).take(MAX_ERROR_CHARS).collect()
    }
}

/// Says why a request failed. If the link is lost, it first waits to learn how the process ended.
async fn explain(link: &Link, error: ServiceError) -> String {
    match error {
        ServiceError::McpError(error) => error.message.into_owned(),
        ServiceError::Timeout { timeout } => format!("it was silent for {timeout:?}"),
        ServiceError::ResponseTooLarge { max_line_length } => format!("its answer is over {max_line_length} bytes"),
        ServiceError::UnexpectedResponse | ServiceError::ResponseDecode { .. } => "its answer could not be read".into(),
        ServiceError::TransportSend(error) if !link.has_process() => {
            link.retire();
            error.error.to_string()
        }
        ServiceError::TransportClosed | ServiceError::TransportSend(_) => {
            link.retire();
            link.wait_for_exit().await;
            link.ending()
        }
        error => error.to_string(),
    }
}
