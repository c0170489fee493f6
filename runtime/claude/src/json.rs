//! Reading the loosely typed JSON that hosts, settings files and transcripts hold.

use serde_json::Value;

/// Readers for which a value that is missing, null or of another type is empty.
pub(crate) trait Loose {
    fn text(&self) -> &str;
    fn items(&self) -> &[Value];
    fn fields(&self) -> impl Iterator<Item = (&String, &Value)>;
    /// The text, unless it is empty.
    fn given(&self) -> Option<String>;
    fn strings(&self) -> Vec<String>;
    /// This object with another's fields.
    fn with(self, more: Value) -> Value;
}

impl Loose for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn fields(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.as_object().into_iter().flatten()
    }

    fn given(&self) -> Option<String> {
        self.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
    }

    fn strings(&self) -> Vec<String> {
        self.items().iter().filter_map(Loose::given).collect()
    }

    fn with(mut self, more: Value) -> Value {
        if let (Some(fields), Value::Object(more)) = (self.as_object_mut(), more) {
            fields.extend(more);
        }
        self
    }
}

/// A random UUID.
pub(crate) fn uuid() -> String {
    uuid::Uuid::new_v4().to_string()
}

/// The time as transcripts write it.
pub(crate) fn timestamp() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}

/// Text that the model should take as coming from the runtime, not from the user.
pub(crate) fn reminder(text: &str) -> String {
    format!("<system-reminder>\n{text}\n</system-reminder>")
}
