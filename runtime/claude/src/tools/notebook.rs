//! Jupyter notebooks: their cells for Read, and the NotebookEdit tool.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};
use snaffle_core::{Access, Result, Tier, Tool, ToolContext, ToolError, ToolReply, ToolSpec};
use snaffle_tools::Settings;

use super::{check, native, spec};
use crate::{
    config::read_text,
    json::{Loose, uuid},
};

/// A notebook's cells as a typed value and as text; `None` if it is no notebook.
pub(super) fn cells(text: &str) -> Option<(Vec<Value>, String)> {
    let notebook: Value = serde_json::from_str(text).ok()?;
    let (mut cells, mut shown) = (Vec::new(), Vec::new());
    for (at, cell) in notebook["cells"].as_array()?.iter().enumerate() {
        let (id, source) = (id_of(cell, at), joined(&cell["source"]));
        let outputs = cell["outputs"]
            .items()
            .iter()
            .flat_map(|output| [&output["text"], &output["data"]["text/plain"], &output["evalue"]]);
        let outputs: String = outputs
            .map(joined)
            .filter(|text| !text.is_empty())
            .map(|text| format!("\n<output>{text}</output>"))
            .collect();
        shown.push(format!("<cell id={id:?} type={}>{source}</cell>{outputs}", cell["cell_type"]));
        cells.push(
            json!({"cell_id": id, "cellType": cell["cell_type"], "language": language(&notebook), "source": source}),
        );
    }
    Some((cells, shown.join("\n")))
}

fn id_of(cell: &Value, at: usize) -> String {
    cell["id"].given().unwrap_or_else(|| format!("cell-{at}"))
}

fn joined(text: &Value) -> String {
    text.given().unwrap_or_else(|| text.strings().concat())
}

fn language(notebook: &Value) -> &str {
    notebook["metadata"]["language_info"]["name"].as_str().unwrap_or("python")
}

pub(super) struct NotebookEdit {
    spec: ToolSpec,
    write: Arc<dyn Tool>,
}

impl NotebookEdit {
    pub fn new(settings: &Arc<Settings>) -> Result<Self> {
        let properties = json!({
            "notebook_path": {"type": "string"},
            "cell_id": {"type": "string", "description": "To insert: the cell after which, or none for the top"},
            "new_source": {"type": "string"},
            "cell_type": {"type": "string", "enum": ["code", "markdown"]},
            "edit_mode": {"type": "string", "enum": ["replace", "insert", "delete"]},
        });
        let spec = spec(
            "NotebookEdit",
            "Replace, insert or delete one cell of a Jupyter notebook.",
            properties,
            &["notebook_path", "new_source"],
        );
        Ok(Self { spec, write: native("write", settings)? })
    }
}

#[async_trait]
impl Tool for NotebookEdit {
    fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    fn tier(&self) -> Tier {
        Tier::Write
    }

    fn access(&self, input: &Value, context: &ToolContext) -> Result<Access, ToolError> {
        check(&self.spec, input)?;
        self.write.access(&json!({"file_path": input["notebook_path"], "content": ""}), context)
    }

    async fn call(&self, input: &Value, context: &ToolContext) -> Result<ToolReply, ToolError> {
        let unusable =
            || ToolError::tell(format!("{} is not a notebook that can be read.", input["notebook_path"].text()));
        let Access::Write(path) = self.access(input, context)? else { return Err(unusable()) };
        let original = read_text(&path).ok().flatten().ok_or_else(unusable)?;
        let mut notebook: Value = serde_json::from_str(&original).map_err(|_| unusable())?;
        let cells = notebook
            .get_mut("cells")
            .and_then(Value::as_array_mut)
            .filter(|cells| cells.iter().all(Value::is_object))
            .ok_or_else(unusable)?;
        let (mut id, mode) = (input["cell_id"].text().to_owned(), input["edit_mode"].as_str().unwrap_or("replace"));
        let found = cells.iter().enumerate().position(|(at, cell)| id_of(cell, at) == id || id == format!("cell-{at}"));
        let old_kind = found.filter(|_| mode != "insert").and_then(|at| cells[at]["cell_type"].given());
        let kind = input["cell_type"].given().or(old_kind).unwrap_or("code".into());
        let written = |mut cell: Value| {
            cell.as_object_mut()
                .into_iter()
                .for_each(|fields| fields.retain(|key, _| key != "outputs" && key != "execution_count"));
            let fresh = (kind == "code").then(|| json!({"execution_count": null, "outputs": []}));
            cell.with(json!({"cell_type": kind, "source": input["new_source"]})).with(fresh.unwrap_or_default())
        };
        match (mode, found) {
            ("insert", _) if found.is_some() || id.is_empty() => {
                id = uuid()[..8].to_owned();
                cells.insert(found.map_or(0, |at| at + 1), written(json!({"id": id, "metadata": {}})));
            }
            ("delete", Some(at)) => drop(cells.remove(at)),
            (_, Some(at)) => cells[at] = written(cells[at].take()),
            (_, None) => return Err(ToolError::tell(format!("The notebook has no cell {id:?}. Read it for the ids."))),
        }
        let updated = format!("{notebook:#}\n");
        self.write.call(&json!({"file_path": input["notebook_path"], "content": updated}), context).await?;
        Ok(ToolReply::text(format!("Updated cell {id} ({mode}).")).with_value(json!({
            "notebook_path": input["notebook_path"],
            "cell_id": id,
            "cell_type": kind,
            "new_source": input["new_source"],
            "language": language(&notebook),
            "edit_mode": mode,
            "error": "",
            "original_file": original,
            "updated_file": updated,
        })))
    }
}
