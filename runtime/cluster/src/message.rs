//! What clients and workers say to each other through the database.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, value::RawValue};
use snaffle_core::{Error, ErrorInfo, EventDeliverParams, Method, Options, Result, check_session_id, methods};
use snaffle_server::rpc;

/// A call's result as JSON, or its error.
pub(crate) type Outcome = Result<Box<RawValue>, ErrorInfo>;

/// From a client to whichever worker holds the session.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Command {
    /// A protocol request. If its worker dies before answering, the next one takes it up.
    Request { method: String, params: Box<RawValue> },
    /// A protocol notification.
    Notification { method: String, params: Box<RawValue> },
    /// The answer to a [`Letter::Call`].
    Answer { call: String, outcome: Outcome },
}

/// From a worker to one client.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Letter {
    Response {
        command: String,
        outcome: Outcome,
    },
    Events(EventDeliverParams),
    /// This worker will not send the subscription's events up to `seq`: whichever are missing are in the log.
    CatchUp {
        subscription: u64,
        seq: u64,
    },
    /// A call to one of the client's tools, guards or commands.
    Call {
        id: String,
        method: String,
        params: Box<RawValue>,
    },
    CancelCall {
        id: String,
    },
}

/// The parameters of any request on a session, with those that the cluster looks at made plain.
pub(crate) struct Request {
    pub method: String,
    pub session_id: Option<String>,
    pub options: Options,
    pub overrides: Option<Options>,
    pub subscription: Option<u64>,
    pub rest: Map<String, Value>,
}

impl Request {
    pub fn parse(method: &str, params: &RawValue) -> Result<Self> {
        #[derive(Deserialize)]
        struct Common {
            session_id: Option<String>,
            options: Option<Options>,
            overrides: Option<Options>,
            subscription: Option<u64>,
        }
        let Common { session_id, options, overrides, subscription } = rpc::decode(params)?;
        let mut rest: Map<String, Value> = rpc::decode(params)?;
        rest.retain(|name, _| !["session_id", "options", "overrides", "subscription"].contains(&name.as_str()));
        let (method, options) = (method.to_owned(), options.unwrap_or_default());
        Ok(Self { method, session_id, options, overrides, subscription, rest })
    }

    /// A request with no options.
    pub fn bare<M: Method>(session_id: &str, subscription: Option<u64>) -> Self {
        let (method, session_id) = (M::NAME.to_owned(), Some(session_id.to_owned()));
        Self { method, session_id, options: Options::default(), overrides: None, subscription, rest: Map::new() }
    }

    pub fn session(&self) -> Result<&str> {
        let id = self.session_id.as_deref().ok_or_else(|| Error::invalid("missing field `session_id`"))?;
        check_session_id(id).map(|()| id)
    }

    pub fn params(&self) -> Result<Box<RawValue>> {
        #[derive(Serialize)]
        struct Params<'a> {
            #[serde(skip_serializing_if = "Option::is_none")]
            session_id: &'a Option<String>,
            options: &'a Options,
            #[serde(skip_serializing_if = "Option::is_none")]
            overrides: &'a Option<Options>,
            #[serde(skip_serializing_if = "Option::is_none")]
            subscription: &'a Option<u64>,
            #[serde(flatten)]
            rest: &'a Map<String, Value>,
        }
        let Self { session_id, options, overrides, subscription, rest, .. } = self;
        rpc::encode(&Params { session_id, options, overrides, subscription, rest })
    }

    pub fn is<M: Method>(&self) -> bool {
        self.method == M::NAME
    }

    /// Whether it stores a prompt.
    pub fn is_prompt(&self) -> bool {
        self.is::<methods::SessionRun>() || self.is::<methods::SessionSubmit>()
    }

    /// Whether its caller wants the session's work done.
    pub fn wants_work(&self) -> bool {
        self.is_prompt()
            || self.is::<methods::SessionWait>()
            || self.is::<methods::SessionResolve>()
            || self.is::<methods::PlanPropose>()
            || self.is::<methods::PlanApprove>()
    }

    pub fn layers(&self) -> impl Iterator<Item = &Options> {
        std::iter::once(&self.options).chain(&self.overrides)
    }

    pub fn layers_mut(&mut self) -> impl Iterator<Item = &mut Options> {
        std::iter::once(&mut self.options).chain(&mut self.overrides)
    }
}

/// The options that are set, by name.
pub(crate) fn fields(options: &Options) -> Map<String, Value> {
    match serde_json::to_value(options) {
        Ok(Value::Object(fields)) => fields,
        _ => Map::new(),
    }
}
