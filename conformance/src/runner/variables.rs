//! A trial's variables, and their substitution into what a case wrote.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use parking_lot::Mutex;
use regex::Regex;
use serde_json::{Map, Value};
use snaffle_conformance::pattern;

/// Stands for a lone surrogate, which no Rust string can hold, until a line is written to a driver.
pub const SURROGATE: &str = "\u{f8ff}";

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\$\{|\$\{(\w+)\}").expect("a valid pattern"));

#[derive(Default)]
pub struct Variables(Mutex<Map<String, Value>>);

impl Variables {
    pub fn extend(&self, values: Map<String, Value>) {
        self.0.lock().extend(values);
    }

    /// The variable's value, after setting it to `default` if it had none.
    pub fn or_insert(&self, name: &str, default: Value) -> Value {
        self.0.lock().entry(name).or_insert(default).clone()
    }

    fn get(&self, name: &str) -> Result<Value> {
        self.0
            .lock()
            .get(name)
            .cloned()
            .with_context(|| format!("there is no variable `{name}`; write `$${{` for a literal"))
    }

    /// Requires `value` to fit the pattern, and keeps what that captured.
    pub fn expect(&self, pattern: &Value, value: &Value) -> Result<()> {
        self.extend(pattern::matches(&self.fill(pattern)?, value)?);
        Ok(())
    }

    /// Whether `value` fits the pattern. If so, keeps what that captured.
    pub fn fits(&self, pattern: &Value, value: &Value) -> Result<bool> {
        Ok(pattern::fits(&self.fill(pattern)?, value)?.map(|saved| self.extend(saved)).is_some())
    }

    /// Replaces each `${name}` and `$repeat`.
    pub fn fill(&self, value: &Value) -> Result<Value> {
        match value {
            Value::String(text) => match REFERENCE.captures(text).and_then(|found| found.get(1)) {
                Some(name) if name.len() + 3 == text.len() => self.get(name.as_str()),
                _ => self.fill_text(text).map(Value::String),
            },
            Value::Array(items) => items.iter().map(|item| self.fill(item)).collect(),
            Value::Object(fields) if fields.contains_key("$repeat") => {
                let Ok((text, count)) = serde_json::from_value::<(String, usize)>(self.fill(&fields["$repeat"])?)
                else {
                    bail!("write `$repeat` as [text, count]")
                };
                Ok(text.repeat(count).into())
            }
            Value::Object(fields) => self.fill_map(fields).map(Value::Object),
            other => Ok(other.clone()),
        }
    }

    pub fn fill_map(&self, fields: &Map<String, Value>) -> Result<Map<String, Value>> {
        fields.iter().map(|(key, value)| Ok((self.fill_text(key)?, self.fill(value)?))).collect()
    }

    pub fn fill_text(&self, text: &str) -> Result<String> {
        let (mut filled, mut copied) = (String::new(), 0);
        for found in REFERENCE.captures_iter(text) {
            filled += &text[copied..found.get_match().start()];
            copied = found.get_match().end();
            match found.get(1).map(|name| self.get(name.as_str())).transpose()? {
                None => filled += "${",
                Some(Value::String(value)) => filled += &value,
                Some(value) => filled += &value.to_string(),
            }
        }
        Ok(filled + &text[copied..])
    }
}

/// Parses a line of JSON in which a case may have put a lone surrogate.
pub fn parse_line(line: &[u8]) -> serde_json::Result<Value> {
    serde_json::from_slice(line).or_else(|error| match str::from_utf8(line) {
        Ok(text) => serde_json::from_str(&text.replace(r"\ud800", SURROGATE)),
        Err(_) => Err(error),
    })
}
