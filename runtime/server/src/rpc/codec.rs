//! Between JSON and wire types, with errors that say which field is wrong.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;
use snaffle_core::{Error, ErrorCode, OPTIONS, Result, did_you_mean};

/// Writes a wire type.
pub fn encode(value: &impl Serialize) -> Result<Box<RawValue>> {
    serde_json::value::to_raw_value(value).map_err(|error| Error::new(ErrorCode::InternalError, error.to_string()))
}

/// Reads a wire type. A fault inside `options` or `overrides` is a `ConfigError`.
pub fn decode<T: DeserializeOwned>(json: &RawValue) -> Result<T> {
    // A first try without the path would be quicker, but puts every type's parser in the binary twice.
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json.get())).map_err(|error| {
        let (path, fault) = (error.path().to_string(), error.inner().to_string());
        let fault = fault.rsplit_once(" at line ").map_or(&*fault, |(fault, _)| fault);
        if fault.starts_with("recursion limit") {
            return Error::new(ErrorCode::LimitExceeded, "the message is nested more than 128 levels deep");
        }
        match path.split_once('.') {
            Some(("options" | "overrides", option)) => Error::config(explain(option, fault)),
            _ => Error::invalid(format!("{path}: {}", shorten(fault))),
        }
    })
}

/// Rewords serde's complaint about the option at `path`.
pub(crate) fn explain(path: &str, fault: &str) -> String {
    // serde quotes the word that it found, and then those that it knows.
    let mut quoted = fault.split('`').skip(1).step_by(2);
    let found = shorten(quoted.next().unwrap_or_default());
    let known = quoted.filter(|name| !OPTIONS.iter().any(|option| option.internal && option.name == *name));
    let is_secret = |part: &str| OPTIONS.iter().any(|option| option.secret && option.name == part);
    if fault.starts_with("unknown field") {
        format!("there is no option `{}`.{}", shorten(path), did_you_mean(found, known))
    } else if fault.starts_with("unknown variant") {
        format!("{path} cannot be {found:?}. Use one of: {}", known.collect::<Vec<_>>().join(", "))
    } else if path.split('.').any(is_secret) {
        format!("{path} has the wrong type: expected {}", fault.rsplit("expected ").next().unwrap_or_default())
    } else {
        format!("{path}: {}", shorten(fault))
    }
}

fn shorten(text: &str) -> &str {
    &text[..text.floor_char_boundary(300)]
}
