//! A tool's input type: described to the model, and parsed from its arguments.

use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde::de::DeserializeOwned;
use serde_json::Value;
use snaffle_core::{ToolError, ToolSpec};

/// A tool's spec. Every request carries it, so the schema holds only what helps the model.
pub(crate) fn spec<Input: JsonSchema>(name: &str, description: &str) -> ToolSpec {
    let mut settings = SchemaSettings::default().with_transform(RecursiveTransform(trim));
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    let mut schema = settings.into_generator().into_root_schema_for::<Input>();
    schema.remove("description");
    ToolSpec { name: name.into(), description: description.into(), input_schema: schema.into() }
}

fn trim(schema: &mut Schema) {
    for keyword in ["title", "format", "minimum", "default", "additionalProperties"] {
        schema.remove(keyword);
    }
    // An optional field is left out, not null, and some providers refuse a list of types.
    if let Some(Value::Array(types)) = schema.get("type") {
        schema.insert("type".into(), types.first().cloned().unwrap_or_default());
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
}

/// The arguments, or an error that tells the model which one is wrong.
pub(crate) fn parse<Input: DeserializeOwned>(input: &Value) -> Result<Input, ToolError> {
    serde_path_to_error::deserialize(input).map_err(|error| ToolError::tell(format!("Invalid arguments: {error}")))
}
