//! Per-session memory for tools and wires, which the loop holds without knowing their types.

use std::{any::Any, sync::Arc};

use parking_lot::Mutex;

/// At most one value of each type. It is not stored: whatever is here must be safe to lose.
#[derive(Default)]
pub struct Scratch {
    values: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
    pins: Arc<()>,
}

impl Scratch {
    /// The value of this type, made on first use.
    pub fn get<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let mut values = self.values.lock();
        values.iter().find_map(|value| value.clone().downcast().ok()).unwrap_or_else(|| {
            let value = Arc::<T>::default();
            values.push(value.clone());
            value
        })
    }

    /// Keeps an idle session in memory for as long as the result lives, as a background command needs.
    pub fn pin(&self) -> Arc<()> {
        self.pins.clone()
    }

    /// Whether any pin is alive.
    pub fn is_pinned(&self) -> bool {
        Arc::strong_count(&self.pins) > 1
    }

    /// Drops every value.
    pub fn clear(&self) {
        let values = std::mem::take(&mut *self.values.lock());
        drop(values);
    }
}
