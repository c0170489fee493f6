//! What kind of failure a service reported. The body decides before the status does: an empty balance can be a 429,
//! a bad key a 400, and anything can arrive after a 200.

use std::time::{Duration, SystemTime};

use reqwest::header::HeaderMap;
use serde_json::Value;
use snaffle_core::{Error, ProviderErrorKind as Kind, seconds};

/// A kind, and its signs: statuses, pieces of an error's type or code, and pieces of its message, in lower case.
struct Rule(Kind, &'static [u64], &'static [&'static str], &'static [&'static str]);

/// The first rule that matches wins. Rate limits precede overflow, since they too speak of too many tokens.
const RULES: [Rule; 11] = [
    Rule(
        Kind::Quota,
        &[402],
        &["insufficient_quota", "servicequotaexceeded", "billing", "usage_limit", "usage_not_included", "1113"],
        &["credit balance is too low", "specified api usage limits", "insufficient balance", "requires billing"],
    ),
    Rule(Kind::RateLimit, &[429], &["rate_limit", "throttling", "resource_exhausted"], &[]),
    Rule(
        Kind::ContextOverflow,
        &[413],
        &["context_length_exceeded", "exceed_context_size", "request_too_large", "1261"],
        &[
            "prompt is too long",
            "prompt too long",
            "input is too long",
            "input tokens exceeded",
            "exceeds the context window",
            "exceeds the available context size",
            "exceeds the maximum number of tokens",
            "exceed context limit",
            "maximum context length",
            "maximum prompt length",
            "reduce the length of the messages",
            "prompt exceeds max length",
        ],
    ),
    Rule(
        Kind::Auth,
        &[401, 403],
        &[
            "authentication",
            "permission",
            "api_key_invalid",
            "invalid_api_key",
            "invalid_user",
            "user_not_eligible",
            "unrecognizedclient",
            "accessdenied",
            "unauthenticated",
        ],
        &[],
    ),
    // Lasting faults behind a misleading status: a Responses 404, and llama.cpp's 500s.
    Rule(Kind::InvalidRequest, &[], &[], &["items are not persisted", "--jinja", "input is not supported"]),
    Rule(Kind::NotFound, &[404], &["not_found", "resourcenotfound"], &["model identifier is invalid"]),
    Rule(Kind::Overloaded, &[503, 529], &["overloaded", "unavailable"], &[]),
    Rule(Kind::Timeout, &[408, 504], &["timeout", "deadline_exceeded"], &[]),
    Rule(Kind::Server, &[409, 500, 502], &[], &[]),
    Rule(Kind::InvalidRequest, &[], &["invalid", "validation", "unsupported", "policy", "content_filter"], &[]),
    Rule(Kind::Server, &[], &["server_error", "internal"], &[]),
];

/// The error for a response whose status is not a success.
pub(crate) fn from_response(status: u16, headers: &HeaderMap, body: &[u8]) -> Error {
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    let body = serde_json::from_slice(body).unwrap_or_else(|_| Value::from(String::from_utf8_lossy(body).trim()));
    let name = header("x-amzn-errortype").and_then(|name| name.split(':').next());
    let error = classify(Some(status.into()), name, &body);
    let kind = match (header("x-should-retry"), error.is_retryable()) {
        (Some("true"), false) => Kind::Server,
        (Some("false"), true) if status == 429 => Kind::Quota,
        (Some("false"), true) => Kind::BadResponse,
        _ => error.kind.unwrap_or(Kind::Server),
    };
    let in_ms = header("retry-after-ms").and_then(|ms| ms.parse::<f64>().ok()).map(|ms| seconds(ms / 1000.0));
    let wait = in_ms.or_else(|| header("retry-after").and_then(parse_wait)).or(error.retry_after.map(seconds));
    Error::provider(kind, error.message.as_str()).with_retry_after(wait)
}

/// The error for an error event in a stream. `name` is its type, if that came outside the body.
pub(crate) fn from_event(name: Option<&str>, body: &Value) -> Error {
    classify(None, name, body)
}

/// The error for a stream that stopped before its finish signal.
pub(crate) fn cut_short() -> Error {
    Error::provider(Kind::Network, "the stream ended before the reply was complete")
}

/// The error for bytes that do not follow the wire's format.
pub(crate) fn malformed(what: impl std::fmt::Display) -> Error {
    let message = format!("the response is malformed ({what}); check that `base_url` serves this provider's API");
    Error::provider(Kind::BadResponse, message)
}

/// The error for a reply that the service ended with a reason that means it is unusable.
pub(crate) fn abandoned(reason: &str) -> Error {
    let kind = if reason == "model_context_window_exceeded" { Kind::ContextOverflow } else { Kind::Server };
    Error::provider(kind, format!("the service gave up on the reply: {reason}"))
}

fn classify(status: Option<u64>, name: Option<&str>, body: &Value) -> Error {
    let body = body.get(0).unwrap_or(body); // Google wraps some errors in an array.
    let error = body.get("error").filter(|error| !error.is_null()).unwrap_or(body);
    let details = || error["details"].as_array().into_iter().flatten();

    let said = [error, &error["message"], &error["Message"], &error["detail"]].into_iter().find_map(Value::as_str);
    let mut message = said.map_or_else(|| error.to_string(), str::to_owned);
    if let Some(upstream) = error["metadata"]["raw"].as_str() {
        message = format!("{message}: {upstream}");
    }
    let codes = [&error["type"], &error["code"], &error["status"]].into_iter().chain(details().map(|it| &it["reason"]));
    let codes = codes.filter_map(Value::as_str).chain(name).collect::<Vec<_>>().join(" ").to_lowercase();
    let in_body = || [&error["code"], &error["status_code"]].into_iter().find_map(Value::as_u64);
    let status = status.or_else(in_body).filter(|status| (400..600).contains(status));

    let lower = message.to_lowercase();
    let matches = |Rule(_, statuses, names, phrases): &&Rule| {
        status.is_some_and(|status| statuses.contains(&status))
            || names.iter().any(|name| codes.contains(name))
            || phrases.iter().any(|phrase| lower.contains(phrase))
    };
    let by_status = if status.is_some_and(|status| status < 500) { Kind::InvalidRequest } else { Kind::Server };
    let kind = RULES.iter().find(matches).map_or(by_status, |rule| rule.0);
    let wait = details().find_map(|detail| parse_wait(detail["retryDelay"].as_str()?.strip_suffix('s')?));
    Error::provider(kind, if message.is_empty() { "no explanation was given".into() } else { message })
        .with_retry_after(wait)
}

/// Seconds, or an HTTP date.
fn parse_wait(text: &str) -> Option<Duration> {
    match text.trim().parse() {
        Ok(wait) => Some(seconds(wait)),
        Err(_) => Some(httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).unwrap_or_default()),
    }
}
