//! TaskCreate, TaskGet, TaskList and TaskUpdate: a checklist that the model keeps and programs show.

use parking_lot::Mutex;
use serde_json::{Value, json};
use snaffle_core::{ToolError, ToolReply, ToolSpec};

use super::{simple::Action, spec};
use crate::{json::Loose, session::lane::Lane};

/// An item's id is its place, from 1. A deleted one is null.
#[derive(Default)]
pub(crate) struct Checklist(Mutex<Vec<Value>>);

pub(super) fn tool(name: &str) -> Option<(ToolSpec, Action)> {
    let (text, ids) = (json!({"type": "string"}), json!({"type": "array", "items": {"type": "string"}}));
    let item = json!({"subject": text, "description": text, "activeForm": text});
    Some(match name {
        "TaskCreate" => (spec(name, "Add an item to your checklist.", item, &["subject", "description"]), create),
        "TaskGet" => (spec(name, "Show one item of your checklist.", json!({"taskId": text}), &["taskId"]), get),
        "TaskList" => (spec(name, "Show your checklist.", json!({}), &[]), list),
        "TaskUpdate" => {
            let status = json!({"type": "string", "enum": ["pending", "in_progress", "completed", "deleted"]});
            let properties =
                item.with(json!({"taskId": text, "status": status, "addBlocks": ids, "addBlockedBy": ids}));
            (spec(name, "Change an item of your checklist.", properties, &["taskId"]), update)
        }
        _ => return None,
    })
}

fn create(lane: &Lane, input: &Value) -> Result<ToolReply, ToolError> {
    let mut items = lane.door.checklist.0.lock();
    let id = (items.len() + 1).to_string();
    let task = json!({"id": id, "subject": input["subject"], "description": input["description"]});
    items.push(task.clone().with(json!({"status": "pending", "blocks": [], "blockedBy": []})));
    Ok(ToolReply::text(format!("Task #{id} created successfully: {}", input["subject"].text()))
        .with_value(json!({"task": task})))
}

fn get(lane: &Lane, input: &Value) -> Result<ToolReply, ToolError> {
    let task = lane.door.checklist.0.lock().iter().find(|item| item["id"] == input["taskId"]).cloned();
    let text =
        task.as_ref().map_or("Task not found".into(), |task| format!("{}\n{}", line(task), task["description"].text()));
    Ok(ToolReply::text(text).with_value(json!({"task": task})))
}

fn list(lane: &Lane, _: &Value) -> Result<ToolReply, ToolError> {
    let items = lane.door.checklist.0.lock();
    let brief = |item: &Value| json!({"id": item["id"], "subject": item["subject"], "status": item["status"], "blockedBy": item["blockedBy"]});
    let tasks: Vec<_> = items.iter().filter(|item| !item.is_null()).map(brief).collect();
    let text = tasks.iter().map(line).reduce(|all, line| all + "\n" + &line).unwrap_or("No tasks found".into());
    Ok(ToolReply::text(text).with_value(json!({"tasks": tasks})))
}

fn line(task: &Value) -> String {
    format!("#{} [{}] {}", task["id"].text(), task["status"].text(), task["subject"].text())
}

fn update(lane: &Lane, input: &Value) -> Result<ToolReply, ToolError> {
    let (mut items, id) = (lane.door.checklist.0.lock(), &input["taskId"]);
    let mut value = json!({"success": true, "taskId": id});
    let task = items.iter_mut().find(|item| item["id"] == *id).ok_or_else(|| ToolError::tell("Task not found"))?;
    if input["status"].is_string() && input["status"] != task["status"] {
        value["statusChange"] = json!({"from": task["status"], "to": input["status"]});
    }
    let mut changed: Vec<_> = ["subject", "description", "activeForm", "owner", "status"].into();
    changed.retain(|key| input[key].is_string() && input[key] != task[key]);
    changed.iter().for_each(|key| task[key] = input[key].clone());
    if input["status"] == "deleted" {
        *task = Value::Null;
    }
    for (given, own, other) in [("addBlocks", "blocks", "blockedBy"), ("addBlockedBy", "blockedBy", "blocks")] {
        for (holder, key, added) in
            input[given].items().iter().flat_map(|linked| [(id, own, linked), (linked, other, id)])
        {
            let list = items.iter_mut().find(|item| item["id"] == *holder).and_then(|item| item[key].as_array_mut());
            list.filter(|list| !list.contains(added)).into_iter().for_each(|list| list.push(added.clone()));
        }
        changed.extend((!input[given].items().is_empty()).then_some(own));
    }
    let text = format!("Updated task #{} {}", id.text(), changed.join(", "));
    Ok(ToolReply::text(text).with_value(value.with(json!({"updatedFields": changed}))))
}
