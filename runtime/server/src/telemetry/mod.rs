//! OpenTelemetry spans for runs, model requests and tool calls, sent as OTLP over HTTP in JSON.
//!
//! The spans follow from events, so the loop knows nothing of them. The OpenTelemetry SDK is not used because its one
//! exporter for each process would not let tenants have their own, and it would add megabytes.

mod spans;

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde_json::{Value, json};
use snaffle_agent::Feed;
use snaffle_core::{Env, Error, Event, IndexMap, Options, Result};
use tokio_util::task::TaskTracker;

use self::spans::{Parent, Spans, attributes};
use crate::Runtime;

/// A long run's spans are sent in batches of this many.
const BATCH: usize = 32;
const TIMEOUT: Duration = Duration::from_secs(10);

struct Tracer {
    spans: Mutex<Spans>,
    post: reqwest::RequestBuilder,
    service_name: String,
    exports: TaskTracker,
}

/// The feed that traces a run, if its options ask for one.
pub(crate) fn tracer(runtime: &Runtime, options: &Options, env: &Env) -> Result<Option<Arc<Feed>>> {
    let Some(telemetry) = &options.telemetry else { return Ok(None) };
    let parent = match &options.traceparent {
        Some(given) => {
            let malformed =
                || Error::config(format!("traceparent {given:?} is not of the form 00-<32 hex>-<16 hex>-<2 hex>"));
            Some(Parent::parse(given).ok_or_else(malformed)?)
        }
        None => env.get("TRACEPARENT").and_then(|inherited| Parent::parse(&inherited)),
    };
    if parent.as_ref().is_some_and(|parent| !parent.sampled) {
        return Ok(None);
    }

    let traces = |base: &String| format!("{}/v1/traces", base.trim_end_matches('/'));
    let (url, mut headers) = match &telemetry.endpoint {
        Some(base) => (traces(base), IndexMap::new()),
        // The environment's headers go only to the environment's collector.
        None => {
            let base = env.get("OTEL_EXPORTER_OTLP_ENDPOINT").unwrap_or("http://localhost:4318".into());
            let listed = env.get("OTEL_EXPORTER_OTLP_HEADERS").unwrap_or_default();
            let decoded =
                |text: &str| percent_encoding::percent_decode_str(text.trim()).decode_utf8_lossy().into_owned();
            let pairs = listed
                .split(',')
                .filter_map(|pair| pair.split_once('='))
                .map(|(name, value)| (decoded(name), decoded(value)));
            (env.get("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT").unwrap_or_else(|| traces(&base)), pairs.collect())
        }
    };
    headers.extend(telemetry.headers.clone());
    let post = runtime.providers.http(env)?.post(url).timeout(TIMEOUT);
    let post = headers.iter().fold(post, |post, (name, value)| post.header(name, value));
    // A request that cannot be built cannot be cloned.
    if post.try_clone().is_none() {
        return Err(Error::config("telemetry.endpoint must be an http or https URL, and its headers plain text"));
    }
    let tracer = Tracer {
        spans: Mutex::new(Spans::new(parent, telemetry.content == Some(true))),
        post,
        service_name: (telemetry.service_name.clone().or_else(|| env.get("OTEL_SERVICE_NAME")))
            .unwrap_or("snaffle".into()),
        exports: runtime.exports.clone(),
    };
    Ok(Some(Arc::new(Feed::observed_by(move |event| tracer.see(event)))))
}

impl Tracer {
    fn see(&self, event: &Event) {
        let mut spans = self.spans.lock();
        spans.see(event);
        let ended = matches!(event, Event::RunEnded(run) if run.ancestry.is_empty());
        if spans.finished.len() >= if ended { 1 } else { BATCH } {
            self.export(std::mem::take(&mut spans.finished));
        }
    }

    /// A collector that is down costs the spans, never the run.
    fn export(&self, spans: Vec<Value>) {
        let scope = json!({"name": "snaffle", "version": env!("CARGO_PKG_VERSION")});
        let resource = json!({"attributes": attributes(json!({"service.name": self.service_name}))});
        let body = json!({"resourceSpans": [{"resource": resource, "scopeSpans": [{"scope": scope, "spans": spans}]}]});
        let Some(post) = self.post.try_clone() else { return };
        self.exports.spawn(async move {
            if let Err(error) = post.json(&body).send().await.and_then(reqwest::Response::error_for_status) {
                tracing::warn!(error = %error.without_url(), "spans could not be exported");
            }
        });
    }
}
