//! Tool lists, encoded once for all the sessions that share them.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Weak},
};

use parking_lot::Mutex;
use snaffle_core::{ToolSpec, Wire};

use super::{format_of, history::join, portable::portable_name, schema};

/// By the list's address, which the weak reference keeps from being used again.
type Lists = HashMap<(usize, Wire), (Weak<[ToolSpec]>, Arc<str>)>;

static ENCODED: LazyLock<Mutex<Lists>> = LazyLock::new(Mutex::default);

/// The entries of the tool list, joined by commas.
pub(super) fn encode(wire: Wire, tools: &Arc<[ToolSpec]>) -> Arc<str> {
    let key = (Arc::as_ptr(tools).addr(), wire);
    if let Some((_, known)) = ENCODED.lock().get(&key) {
        return known.clone();
    }
    let text = Arc::<str>::from(join(tools.iter().map(|tool| {
        // Some services refuse an empty description.
        let description = if tool.description.trim().is_empty() { &tool.name } else { &tool.description };
        format_of(wire).tool(&portable_name(&tool.name), description, schema::portable(&tool.input_schema))
    })));
    let mut encoded = ENCODED.lock();
    encoded.retain(|_, (list, _)| list.strong_count() > 0);
    encoded.insert(key, (Arc::downgrade(tools), text.clone()));
    text
}
