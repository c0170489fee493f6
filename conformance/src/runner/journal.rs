//! What a trial has observed, for steps to wait on and match.

use serde_json::Value;
use tokio::sync::watch;

#[derive(Default)]
pub struct Journal(watch::Sender<Observed>);

#[derive(Default)]
pub struct Observed {
    /// Each with its kind: `wire`, `event`, `callback` or `cancelled`.
    entries: Vec<(&'static str, Value)>,
    /// What went wrong away from the steps, such as a message that breaks the schema.
    faults: Vec<String>,
}

impl Journal {
    pub fn note(&self, kind: &'static str, entry: Value) {
        self.0.send_modify(|observed| observed.entries.push((kind, entry)));
    }

    pub fn fault(&self, fault: String) {
        self.0.send_modify(|observed| observed.faults.push(fault));
    }

    /// The entries of one kind, from the `skip`th on.
    pub fn entries(&self, kind: &str, skip: usize) -> Vec<Value> {
        self.0.borrow().of(kind).skip(skip).cloned().collect()
    }

    pub async fn more_than(&self, kind: &str, seen: usize) {
        let _ = self.0.subscribe().wait_for(|observed| observed.of(kind).count() > seen).await;
    }

    pub fn faults(&self) -> Vec<String> {
        self.0.borrow().faults.clone()
    }

    pub async fn faulted(&self) {
        let _ = self.0.subscribe().wait_for(|observed| !observed.faults.is_empty()).await;
    }
}

impl Observed {
    fn of(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.entries.iter().filter(move |(other, _)| *other == kind).map(|(_, entry)| entry)
    }
}

/// Gives every message inside `value` the `text` that the SDKs add, so that cases can match on it.
pub fn add_text(value: &mut Value) {
    fn text(blocks: &Value) -> String {
        let of_block = |block: &Value| match block["type"].as_str() {
            Some("text") => block["text"].as_str().unwrap_or_default().into(),
            Some("tool_result") => text(&block["content"]),
            _ => String::new(),
        };
        blocks.as_array().into_iter().flatten().map(of_block).collect()
    }
    match value {
        Value::Object(fields) if fields.contains_key("role") && fields.get("content").is_some_and(Value::is_array) => {
            let joined = text(&fields["content"]);
            fields.entry("text").or_insert(joined.into());
        }
        Value::Object(fields) => fields.values_mut().for_each(add_text),
        Value::Array(items) => items.iter_mut().for_each(add_text),
        _ => {}
    }
}
