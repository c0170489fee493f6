//! Structured output: an ordinary tool plus validation, so that it works on every model without a forced call.

use async_trait::async_trait;
use serde_json::{Value, json};
use snaffle_core::{Access, Error, Result, Tier, Tool, ToolContext, ToolError, ToolReply, ToolSpec};

use crate::Schema;

/// The name of the tool through which a model hands over structured output.
pub const OUTPUT_TOOL: &str = "StructuredOutput";
/// How often a model may miss the schema, or end without output, in one run.
pub(crate) const MAX_MISSES: u64 = 5;

/// Takes a run's structured output.
pub struct OutputTool {
    spec: ToolSpec,
    schema: Schema,
    /// Providers take only plain objects as tool input, so any other output travels as `{"value": ...}`.
    wrapped: bool,
}

impl OutputTool {
    /// The tool for an `output_schema`.
    pub fn new(output_schema: &Value) -> Result<Self> {
        let schema = compile(output_schema)?;
        let combined = ["anyOf", "oneOf", "allOf"].iter().any(|key| output_schema.get(key).is_some());
        let wrapped = output_schema["type"] != "object" || combined;
        let mut input_schema = output_schema.clone();
        if wrapped {
            let mut outer = json!({"type": "object", "required": ["value"]});
            // References start at the root, so definitions must stay there.
            for key in ["$schema", "$defs", "definitions"] {
                if let Some(moved) = input_schema.as_object_mut().and_then(|inner| inner.shift_remove(key)) {
                    outer[key] = moved;
                }
            }
            outer["properties"] = json!({"value": input_schema});
            input_schema = outer;
        }
        let description = "Hands over your final answer. Call it once, when the work is done: it ends your turn, \
            and the program reads nothing else.";
        let spec = ToolSpec { name: OUTPUT_TOOL.into(), description: description.into(), input_schema };
        Ok(Self { spec, schema, wrapped })
    }

    fn output<'a>(&self, input: &'a Value) -> &'a Value {
        if self.wrapped { &input["value"] } else { input }
    }
}

#[async_trait]
impl Tool for OutputTool {
    fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    fn tier(&self) -> Tier {
        Tier::Read
    }

    fn access(&self, input: &Value, _: &ToolContext) -> Result<Access, ToolError> {
        let misfit = |faults| ToolError::tell(format!("That does not fit the schema: {faults}. Call the tool again."));
        self.schema.check(self.output(input)).map_err(misfit)?;
        Ok(Access::Session(None))
    }

    async fn call(&self, input: &Value, _: &ToolContext) -> Result<ToolReply, ToolError> {
        Ok(ToolReply::text("Received.").with_value(self.output(input).clone()))
    }
}

fn compile(schema: &Value) -> Result<Schema> {
    Schema::new(schema).map_err(|fault| Error::config(format!("output_schema is not a valid JSON Schema: {fault}")))
}

/// The output in a reply that is nothing but JSON, perhaps in a code fence; or what to tell the model.
pub(crate) fn from_text(text: &str, schema: &Value) -> Result<Result<Value, String>> {
    let text = text.trim();
    let fenced = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
    Ok(match serde_json::from_str(fenced.map_or(text, |(_, body)| body)) {
        Ok(value) => compile(schema)?.check(&value).map(|()| value).map_err(|faults| {
            format!("That does not fit the schema: {faults}. Call {OUTPUT_TOOL} with a corrected answer.")
        }),
        Err(_) => Err(format!("You have not given your answer yet. Call {OUTPUT_TOOL} with it now.")),
    })
}
