//! Subagents and background commands, as the host hears of them and stops them.

use std::path::PathBuf;

use parking_lot::Mutex;
use serde_json::{Value, json};
use snaffle_core::{CancellationToken, now_ms};

use super::inbox::Prompt;
use crate::{
    door::Door,
    json::{Loose, uuid},
};

pub(crate) const AGENT: &str = "local_agent";
pub(crate) const COMMAND: &str = "local_bash";

#[derive(Default)]
pub(crate) struct Tasks(Mutex<Vec<Task>>);

#[derive(Clone)]
pub(crate) struct Task {
    pub id: String,
    /// [`AGENT`] or [`COMMAND`].
    pub kind: &'static str,
    pub call_id: String,
    pub description: String,
    pub in_background: bool,
    pub output_file: PathBuf,
    pub stop: CancellationToken,
    /// Fires once the host has been told of its end.
    pub ended: CancellationToken,
}

impl Tasks {
    pub fn count(&self, kind: &str) -> usize {
        self.0.lock().iter().filter(|task| task.kind == kind).count()
    }

    pub fn stop(&self, id: &str) -> Option<Task> {
        self.0.lock().iter().find(|task| task.id == id).inspect(|task| task.stop.cancel()).cloned()
    }

    pub fn stop_all(&self, kind: &str) {
        self.0.lock().iter().filter(|task| task.kind == kind).for_each(|task| task.stop.cancel());
    }

    pub fn in_background(&self) -> Vec<Value> {
        let describe =
            |task: &Task| json!({"task_id": task.id, "task_type": task.kind, "description": task.description});
        self.0.lock().iter().filter(|task| task.in_background).map(describe).collect()
    }
}

impl Door {
    pub fn begin_task(&self, task: &Task, more: Value) {
        self.tasks.0.lock().push(task.clone());
        self.list_tasks(task);
        let started = json!({
            "task_id": task.id,
            "tool_use_id": task.call_id,
            "description": task.description,
            "task_type": task.kind,
            "is_backgrounded": task.in_background,
        });
        self.wire.system("task_started", started.with(more));
    }

    /// Tells the host, and for a background task that was not stopped also the model, in a turn of its own if need be.
    pub fn end_task(&self, task: &Task, succeeded: bool, summary: &str, more: Value) {
        self.tasks.0.lock().retain(|other| other.id != task.id);
        let stopped = task.stop.is_cancelled();
        let ended = if succeeded { "completed" } else { "failed" };
        let (state, status) = if stopped { ("killed", "stopped") } else { (ended, ended) };
        self.wire.system("task_updated", json!({"task_id": task.id, "patch": {"status": state, "end_time": now_ms()}}));
        let file = task.output_file.to_string_lossy();
        let summary = if stopped { &task.description } else { summary };
        let about = json!({"task_id": task.id, "tool_use_id": task.call_id, "status": status, "output_file": file, "summary": summary});
        self.wire.system("task_notification", about.with(more));
        self.list_tasks(task);
        if task.in_background && !stopped {
            let parts = [
                ("task-id", &*task.id),
                ("tool-use-id", &task.call_id),
                ("output-file", &file),
                ("status", status),
                ("result", summary),
            ];
            let parts: String = parts
                .iter()
                .map(|(tag, text)| {
                    format!("<{tag}>{}</{tag}>\n", text.replace("</task-notification", "&lt;/task-notification"))
                })
                .collect();
            self.inbox.push(Prompt {
                uuid: uuid(),
                content: format!("<task-notification>\n{parts}</task-notification>\nThis is a background task's report, not a message from the user.").into(),
                verbatim: true,
                origin: Some(json!({"kind": "task-notification"})),
                from_task: true,
                ..Prompt::default()
            });
        }
        task.ended.cancel();
        self.inbox.changed.notify_one();
    }

    fn list_tasks(&self, changed: &Task) {
        if changed.in_background {
            self.wire.system("background_tasks_changed", json!({"tasks": self.tasks.in_background()}));
        }
    }
}
