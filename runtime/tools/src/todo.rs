//! The `todo` tool: the model's own checklist, which programs can show.

use std::sync::LazyLock;

use async_trait::async_trait;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use snaffle_core::{Access, Tier, Tool, ToolContext, ToolError, ToolReply, ToolSpec};

use crate::input;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Input {
    todos: Vec<Item>,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
struct Item {
    content: String,
    status: Status,
    /// Shown while it is in progress, such as "Running tests"
    #[serde(rename = "activeForm", skip_serializing_if = "Option::is_none")]
    active_form: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    Pending,
    InProgress,
    Completed,
}

pub(crate) struct Todo;

#[async_trait]
impl Tool for Todo {
    fn spec(&self) -> &ToolSpec {
        static SPEC: LazyLock<ToolSpec> = LazyLock::new(|| {
            let description = "Keep a checklist for work with several steps. Send the whole list each time.";
            input::spec::<Input>("todo", description)
        });
        &SPEC
    }

    fn tier(&self) -> Tier {
        Tier::Read
    }

    fn access(&self, input: &Value, _: &ToolContext) -> Result<Access, ToolError> {
        input::parse::<Input>(input).map(|_| Access::Session(None))
    }

    async fn call(&self, input: &Value, context: &ToolContext) -> Result<ToolReply, ToolError> {
        let Input { todos } = input::parse(input)?;
        let old = std::mem::replace(&mut *context.scratch.get::<Mutex<Vec<Item>>>().lock(), todos.clone());
        let done = todos.iter().filter(|item| item.status == Status::Completed).count();
        let text = format!("{done} of {} done.", todos.len());
        Ok(ToolReply::text(text).with_value(json!({"oldTodos": old, "newTodos": todos})))
    }
}
