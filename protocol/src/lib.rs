//! The wire types of the snaffle protocol, generated from `v1.json`.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

#[rustfmt::skip]
pub mod methods;
#[rustfmt::skip]
mod options;
#[rustfmt::skip]
mod types;

pub use indexmap::IndexMap;
pub use options::OPTIONS;
pub use types::*;

/// The text of the schema.
pub const SCHEMA: &str = include_str!("../v1.json");

/// A JSON-RPC method. [`methods`] has one for each.
pub trait Method {
    /// Its name on the wire.
    const NAME: &'static str;
    /// What it takes.
    type Params: Serialize + DeserializeOwned + Send + Sync + 'static;
    /// What it answers: `()` for a notification.
    type Result: Serialize + DeserializeOwned + Send + Sync + 'static;
}

/// What the schema says about one field of [`Options`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OptionInfo {
    /// Its name on the wire.
    pub name: &'static str,
    /// What it means.
    pub description: &'static str,
    /// The narrowest place where it can be set.
    pub scope: OptionScope,
    /// Whether it is kept with the session.
    pub stored: bool,
    /// Whether an untrusted config file may set it.
    pub harmless: bool,
    /// Whether SDKs set it, and users never see it.
    pub internal: bool,
    /// Whether users of an SDK pass a value of their language, such as a function.
    pub native: bool,
    /// Whether it must never be printed.
    pub secret: bool,
    /// The shape of its value.
    pub kind: OptionKind,
}

/// The narrowest place where an option can be set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum OptionScope {
    /// Once for the runtime process.
    Process,
    /// When a session is opened.
    Session,
    /// On each call.
    Call,
}

/// The shape of an option's value, as far as a command line needs it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OptionKind {
    /// Text.
    String,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// True or false.
    Bool,
    /// One of these strings.
    Enum(&'static [&'static str]),
    /// A list of strings.
    StringList,
    /// Strings by name.
    StringMap,
    /// Anything else.
    Json,
}

/// A string that is not a value of the enum it was parsed as.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnknownValue {
    found: String,
    known: Vec<&'static str>,
}

impl fmt::Display for UnknownValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unknown value {:?}; use one of {}", self.found, self.known.join(", "))
    }
}

impl std::error::Error for UnknownValue {}

fn parse<T: Copy>(text: &str, all: &[T], name: fn(T) -> &'static str) -> Result<T, UnknownValue> {
    let values = all.iter().copied();
    (values.clone().find(|value| name(*value) == text))
        .ok_or_else(|| UnknownValue { found: text.into(), known: values.map(name).collect() })
}

/// Keeps a `null` that is present apart from a field that is absent.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(deserializer).map(Some)
}
