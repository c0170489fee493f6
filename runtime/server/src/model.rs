//! A model on its own, for a front door that assembles its own runs.

use std::sync::Arc;

use snaffle_core::{Model, Options, Result};

use crate::{Service, options};

impl Service {
    /// The model that these layers, lowest first, choose over the machine's config files and credentials.
    pub fn model(&self, layers: &[Options]) -> Result<Arc<dyn Model>> {
        let defaults = self.defaults(&options::merge(layers))?;
        let layers: Vec<_> = defaults.layers.iter().chain(layers).collect();
        let merged = options::merge(layers.iter().copied());
        self.runtime.providers.model(&layers, &merged, &options::env_of(&merged))
    }
}
