//! What the wires' checks share: the refusal, lenient readers of JSON, and rules that several services have.

use std::collections::HashSet;

use base64::Engine;
use serde_json::Value;

use super::Failure;

/// Why a real service would refuse a request.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Rejection {
    /// The kind of error that it answers with.
    pub failure: Failure,
    /// What is wrong.
    pub message: String,
}

pub(super) type Verdict = Result<(), Rejection>;

/// Refuses the request as invalid unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::mock::Rejection {
                failure: $crate::mock::Failure::InvalidRequest,
                message: format!($($message)+),
            });
        }
    };
}
pub(super) use require;

/// The items of a list; none for anything else.
pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A string's text; empty for anything else.
pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A string, or the joined `text` of a list of parts.
pub(super) fn joined(value: &Value) -> String {
    value.as_str().map_or_else(|| list(value).iter().map(|part| text(&part["text"])).collect(), Into::into)
}

pub(super) fn has(value: &Value, key: &str) -> bool {
    !value[key].is_null()
}

/// `value` and everything inside it.
pub(super) fn descendants(value: &Value) -> Vec<&Value> {
    let inner: Vec<&Value> = match value {
        Value::Array(items) => items.iter().flat_map(descendants).collect(),
        Value::Object(fields) => fields.values().flat_map(descendants).collect(),
        _ => Vec::new(),
    };
    [vec![value], inner].concat()
}

/// Requires that a map has no keys but those in `known`, which spaces separate.
pub(super) fn only_fields(value: &Value, known: &str, place: &str) -> Verdict {
    for key in value.as_object().into_iter().flat_map(|fields| fields.keys()) {
        require!(known.split_whitespace().any(|name| name == key), "{place}.{key}: Extra inputs are not permitted");
    }
    Ok(())
}

pub(super) fn unique<'a>(names: impl IntoIterator<Item = &'a str>, what: &str) -> Verdict {
    let mut seen = HashSet::new();
    for name in names {
        require!(seen.insert(name), "{what} must be unique, but `{name}` is repeated");
    }
    Ok(())
}

/// Requires 1 to `limit` characters, each a letter, a digit or one of `extra`.
pub(super) fn identifier(name: &str, extra: &str, limit: usize, what: &str) -> Verdict {
    let allowed = name.chars().all(|c| c.is_ascii_alphanumeric() || extra.contains(c));
    require!(
        allowed && (1..=limit).contains(&name.len()),
        "{what} `{name}` must match [a-zA-Z0-9{extra}]{{1,{limit}}}"
    );
    Ok(())
}

/// Requires base64 `data` that begins as files of `media_type` do.
pub(super) fn media(media_type: &str, data: &str) -> Verdict {
    let magic: &[u8] = match media_type {
        "image/png" => b"\x89PNG",
        "image/jpeg" => b"\xff\xd8\xff",
        "image/gif" => b"GIF8",
        "image/webp" => b"RIFF",
        "application/pdf" => b"%PDF",
        _ => b"",
    };
    require!(!magic.is_empty(), "the media type `{media_type}` is not supported");
    let bytes = base64::engine::general_purpose::STANDARD.decode(data).unwrap_or_default();
    require!(bytes.starts_with(magic), "the data does not match the media type {media_type}");
    Ok(())
}

/// The media type and the base64 data of a `data:` URL.
pub(super) fn data_url(url: &Value) -> Option<(&str, &str)> {
    text(url).strip_prefix("data:")?.split_once(";base64,")
}

/// Joins neighbouring messages of one role, as the services do before they pair calls with results.
pub(super) fn turns<'a>(messages: &'a [Value], blocks: impl Fn(&'a Value) -> Vec<Value>) -> Vec<(&'a str, Vec<Value>)> {
    let same_role = |a: &Value, b: &Value| a["role"] == b["role"];
    messages.chunk_by(same_role).map(|run| (text(&run[0]["role"]), run.iter().flat_map(&blocks).collect())).collect()
}

/// Requires that each turn's results answer exactly the calls of the turn before.
pub(super) fn paired(
    turns: &[(&str, Vec<Value>)],
    call_id: impl Fn(&Value) -> Option<&str>,
    result_id: impl Fn(&Value) -> Option<&str>,
) -> Verdict {
    unique(turns.iter().flat_map(|(_, blocks)| blocks).filter_map(&call_id), "tool call ids")?;
    let mut open: Vec<&str> = Vec::new();
    for (role, blocks) in turns {
        for id in blocks.iter().filter_map(&result_id) {
            require!(
                *role == "user" && open.contains(&id),
                "the result for `{id}` has no call in the previous message"
            );
            open.retain(|other| *other != id);
        }
        require!(open.is_empty(), "`tool_use` ids were found without `tool_result` blocks immediately after: {open:?}");
        open = blocks.iter().filter_map(&call_id).collect();
    }
    require!(open.is_empty(), "`tool_use` ids were found without `tool_result` blocks immediately after: {open:?}");
    Ok(())
}

/// OpenAI's rules for a function's or an output format's schema.
pub(super) fn openai_schema(schema: &Value, strict: bool) -> Verdict {
    for node in descendants(schema) {
        require!(node["type"] != "array" || has(node, "items"), "Invalid schema: array schema missing items");
        if strict && node["type"] == "object" {
            let mut names = node["properties"].as_object().into_iter().flat_map(|fields| fields.keys());
            let all_required = names.all(|name| list(&node["required"]).iter().any(|required| required == name));
            require!(
                node["additionalProperties"] == false && all_required,
                "Invalid schema: with `strict`, every object must be closed and require all its properties"
            );
        }
    }
    Ok(())
}

/// Whether an OpenAI model reasons, and so refuses sampling fields.
pub(super) fn openai_reasons(model: &str) -> bool {
    ["gpt-5", "gpt-6", "o1", "o3", "o4"].iter().any(|family| model.starts_with(family))
}
