//! Text that must not be shown.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

/// A key, token or verifier. It has no `Display`, and its `Debug` shows nothing of it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secret(Arc<str>);

impl Secret {
    /// Wraps a value.
    pub fn new(value: impl Into<String>) -> Self {
        Self(value.into().into())
    }

    /// The value, for sending to the service that it belongs to.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// `text` without this secret, since services quote what they were sent. Values under 8 bytes are left alone:
    /// they are placeholders such as `x` or `ollama`, and hiding them would garble the text.
    pub fn redact(&self, text: &str) -> String {
        let sent = self.0.trim();
        if sent.len() < 8 { text.to_owned() } else { text.replace(sent, "***") }
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("***")
    }
}
