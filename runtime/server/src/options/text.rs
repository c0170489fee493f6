//! Options as people type them: in variables, flags and files.

use heck::ToSnakeCase;
use serde_json::{Map, Value, json};
use snaffle_core::{Error, OPTIONS, OptionInfo, OptionKind, Options, Result};

use crate::rpc::explain;

/// The value that an option has when it is given as these texts, one for each time that its flag was repeated.
pub fn value_of(option: &OptionInfo, texts: &[String]) -> Result<Value> {
    let text = texts.last().map_or("", |text| text.trim());
    let wrong = |wanted: &str| Error::config(format!("{} must be {wanted}", option.name));
    Ok(match option.kind {
        OptionKind::String => texts.last().cloned().unwrap_or_default().into(),
        OptionKind::Enum(_) => text.to_lowercase().into(),
        OptionKind::Integer => text.parse::<u64>().map_err(|_| wrong("a whole number"))?.into(),
        OptionKind::Number => {
            text.parse::<f64>().ok().filter(|n| n.is_finite()).ok_or_else(|| wrong("a number"))?.into()
        }
        OptionKind::Bool => match text.to_lowercase().as_str() {
            "true" | "1" | "yes" | "on" => true.into(),
            "false" | "0" | "no" | "off" => false.into(),
            _ => return Err(wrong("true or false")),
        },
        OptionKind::StringList => texts.iter().flat_map(|text| split_list(text)).collect(),
        OptionKind::StringMap => {
            let pairs =
                texts.iter().map(|text| text.split_once('=').map(|(name, value)| (name.to_owned(), value.into())));
            pairs.collect::<Option<Map<_, _>>>().ok_or_else(|| wrong("NAME=VALUE"))?.into()
        }
        OptionKind::Json => serde_json::from_str(text).map_err(|error| wrong(&format!("JSON: {error}")))?,
    })
}

/// Splits at commas that are outside parentheses, since a rule can hold one.
pub fn split_list(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let separates = move |c| {
        depth = if c == '(' { depth + 1 } else { depth.saturating_sub(usize::from(c == ')')) };
        c == ',' && depth == 0
    };
    text.split(separates).map(str::trim).filter(|item| !item.is_empty())
}

/// Reads options whose names may be in camelCase or kebab-case, with the short forms that the SDKs take.
pub fn options_of(value: Value) -> Result<Options> {
    parse(value).map_err(|(_, error)| error)
}

/// The same; an error comes with the path of the key at fault.
pub(super) fn parse(value: Value) -> Result<Options, (String, Error)> {
    let Value::Object(mut fields) = respell(value) else {
        return Err((String::new(), Error::config("options are a table of names and values")));
    };
    for (list, field) in [("extensions", "path"), ("script", "text")] {
        let items = fields.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        items.filter(|item| item.is_string()).for_each(|item| *item = json!({field: item}));
    }
    for (name, server) in fields.get_mut("mcp_servers").and_then(Value::as_object_mut).into_iter().flatten() {
        let at_server = |error: Error| (format!("mcp_servers.{name}"), error.context(format!("MCP server {name}")));
        *server = json!(snaffle_mcp::server_from_json(server).map_err(at_server)?);
    }
    serde_path_to_error::deserialize(Value::Object(fields)).map_err(|error| {
        let path = error.path().to_string();
        let error = Error::config(explain(&path, &error.inner().to_string()));
        (path, error)
    })
}

/// Whether the key takes one of a few fixed words.
fn is_keyword(key: &str) -> bool {
    key == "wire" || OPTIONS.iter().any(|option| option.name == key && matches!(option.kind, OptionKind::Enum(_)))
}

/// Puts our own keys in snake_case, keywords in lower case, and TypeScript's `timeoutMs` in seconds. Keys that
/// users chose stay as they are.
fn respell(value: Value) -> Value {
    let field = |(key, value): (String, Value)| {
        let key = key.to_snake_case();
        if let Some((name, ms)) = key.strip_suffix("_ms").zip(value.as_f64()) {
            return (name.to_owned(), (ms / 1000.0).into());
        }
        let value = match (key.as_str(), value) {
            ("env" | "headers" | "metadata" | "config" | "output_schema" | "input" | "mcp_servers", value) => value,
            ("agents" | "providers", Value::Object(named)) => {
                named.into_iter().map(|(name, v)| (name, respell(v))).collect()
            }
            (key, Value::String(word)) if is_keyword(key) => word.trim().to_lowercase().into(),
            (_, value) => respell(value),
        };
        (key, value)
    };
    match value {
        Value::Object(fields) => fields.into_iter().filter(|(key, _)| key != "$schema").map(field).collect(),
        Value::Array(items) => items.into_iter().map(respell).collect(),
        scalar => scalar,
    }
}
