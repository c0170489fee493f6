//! A system prompt and its tools, in memory. Sessions that have the same tools share one list.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Weak},
};

use parking_lot::Mutex;
use snaffle_core::{SetupEntry, ToolSpec};

/// By JSON text, because values that differ in the order of their keys are equal, and requests keep that order.
type Lists = HashMap<Vec<u8>, Weak<[ToolSpec]>>;

/// A parsed tool list would otherwise be nearly half of a short session's memory.
static IN_USE: LazyLock<Mutex<Lists>> = LazyLock::new(Mutex::default);

#[derive(Default)]
pub(crate) struct Setup {
    pub system: String,
    pub tools: Arc<[ToolSpec]>,
    pub fingerprint: String,
}

impl Setup {
    pub fn of(SetupEntry { system, tools, fingerprint }: SetupEntry) -> Self {
        Self { system, tools: share(tools), fingerprint }
    }

    pub fn entry(&self) -> SetupEntry {
        SetupEntry { system: self.system.clone(), tools: self.tools.to_vec(), fingerprint: self.fingerprint.clone() }
    }
}

fn share(tools: Vec<ToolSpec>) -> Arc<[ToolSpec]> {
    let Ok(text) = serde_json::to_vec(&tools) else { return tools.into() };
    let mut in_use = IN_USE.lock();
    in_use.get(&text).and_then(Weak::upgrade).unwrap_or_else(|| {
        let tools = Arc::from(tools);
        in_use.retain(|_, list| list.strong_count() > 0);
        in_use.insert(text, Arc::downgrade(&tools));
        tools
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn lists_are_shared_only_if_their_keys_are_in_the_same_order() {
        let list = |input_schema| share(vec![ToolSpec { name: "t".into(), description: String::new(), input_schema }]);
        let first = list(json!({"a": 1, "b": 2}));
        assert!(Arc::ptr_eq(&first, &list(json!({"a": 1, "b": 2}))));
        assert!(!Arc::ptr_eq(&first, &list(json!({"b": 2, "a": 1}))));
    }
}
