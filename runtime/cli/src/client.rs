//! The command line as a client of the runtime: it enters through the same methods as the SDKs.

use std::sync::Arc;

use async_trait::async_trait;
use snaffle_core::{
    CancellationToken, Decision, Error, Event, EventAckParams, EventDeliverParams, Options, Park, PermissionDefault,
    PermissionRequest, PermissionRequestParams, PermissionRequestResult, Result, SessionListParams, SessionOpenParams,
};
use snaffle_server::{Host, Runtime, Service};
use tokio::sync::{mpsc, oneshot};

/// The `on_permission` that parks whatever would be denied.
pub const PARK: &str = "park";
/// The `on_permission` that asks the person at the terminal about whatever would be denied.
pub const ASK: &str = "ask";
/// The one subscription that the command line has at a time.
pub const SUBSCRIPTION: u64 = 1;

pub struct Client {
    pub service: Arc<Service>,
    /// For calls that nobody interrupts.
    pub never: CancellationToken,
    options: Options,
}

/// What the runtime has for the terminal.
pub enum Inbound {
    Events(EventDeliverParams),
    Question(Box<PermissionRequest>, oneshot::Sender<Decision>),
}

/// Which session to use.
#[derive(clap::Args)]
pub struct SessionChoice {
    /// Continue this session
    #[arg(long, short, value_name = "ID", conflicts_with = "latest")]
    session: Option<String>,
    /// Make the session if it does not exist
    #[arg(long, requires = "session")]
    create: bool,
    /// Continue the workspace's latest session
    #[arg(long = "continue", short = 'c')]
    latest: bool,
}

struct Terminal(mpsc::UnboundedSender<Inbound>);

#[async_trait]
impl Host for Terminal {
    fn deliver(&self, batch: EventDeliverParams) {
        drop(self.0.send(Inbound::Events(batch)));
    }

    async fn request_permission(&self, params: PermissionRequestParams) -> Result<PermissionRequestResult> {
        let decision = if params.request.default == PermissionDefault::Allow {
            None
        } else if params.callback == PARK {
            Some(Park {}.into())
        } else {
            let (answer, answered) = oneshot::channel();
            drop(self.0.send(Inbound::Question(Box::new(params.request), answer)));
            answered.await.ok()
        };
        Ok(PermissionRequestResult { decision })
    }
}

impl Client {
    pub fn new(runtime: &Runtime, options: Options) -> (Self, mpsc::UnboundedReceiver<Inbound>) {
        let (sender, inbound) = mpsc::unbounded_channel();
        let service = Service::new(runtime.clone(), Arc::new(Terminal(sender)));
        (Self { service, never: CancellationToken::new(), options }, inbound)
    }

    /// The `options` of a request.
    pub fn options(&self) -> Option<Options> {
        Some(self.options.clone())
    }

    /// The id of the chosen session, which exists; `None` if none was chosen.
    pub async fn session(&self, choice: SessionChoice) -> Result<Option<String>> {
        if choice.latest {
            let cwd = self.options.cwd.clone().or(Some(".".into()));
            let params = SessionListParams { options: self.options(), cwd, limit: Some(1), ..Default::default() };
            let latest = self.service.session_list(params, &self.never).await?.sessions.pop();
            return latest
                .map(|info| Some(info.id))
                .ok_or_else(|| Error::config("this workspace has no session to continue"));
        }
        match choice.session {
            Some(id) => self.open(Some(id), choice.create).await.map(Some),
            None => Ok(None),
        }
    }

    pub async fn open(&self, session_id: Option<String>, create: bool) -> Result<String> {
        let params = SessionOpenParams { session_id, create: Some(create), options: self.options() };
        Ok(self.service.session_open(params, &self.never).await?.id)
    }

    /// Takes a batch's events, and lets the next come.
    pub async fn take(&self, batch: EventDeliverParams) -> Result<Vec<Event>> {
        if batch.ack == Some(true) {
            self.service.event_ack(EventAckParams { subscription: batch.subscription }, &self.never).await?;
        }
        Ok(batch.events)
    }
}
