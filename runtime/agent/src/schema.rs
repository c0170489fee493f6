//! Checking values against a program's JSON Schema, with messages that a model can act on.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
};

use parking_lot::Mutex;
use serde_json::Value;

/// Programs send the same few schemas with every run, so each is compiled once.
static COMPILED: LazyLock<Mutex<HashMap<Value, Schema>>> = LazyLock::new(Mutex::default);
const MAX_COMPILED: usize = 512;

/// A compiled JSON Schema.
#[derive(Clone)]
pub struct Schema(Arc<jsonschema::Validator>);

impl Schema {
    /// Compiles a schema, or says what is wrong with it. Nothing is fetched.
    pub fn new(schema: &Value) -> Result<Self, String> {
        if let Some(known) = COMPILED.lock().get(schema) {
            return Ok(known.clone());
        }
        let compiled = Self(Arc::new(jsonschema::validator_for(schema).map_err(|error| error.to_string())?));
        let mut cache = COMPILED.lock();
        if cache.len() >= MAX_COMPILED {
            cache.clear();
        }
        cache.insert(schema.clone(), compiled.clone());
        Ok(compiled)
    }

    /// Says how a value does not fit.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        if self.0.is_valid(value) {
            return Ok(());
        }
        let faults = self.0.iter_errors(value).take(5).map(|error| {
            let fault: String = error.to_string().chars().take(300).collect();
            match error.instance_path().as_str() {
                "" => fault,
                place => format!("at {place}: {fault}"),
            }
        });
        Err(faults.collect::<Vec<_>>().join("; "))
    }
}
