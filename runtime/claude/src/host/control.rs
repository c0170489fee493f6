//! The host's control requests.

use std::sync::Arc;

use serde_json::{Value, json};
use snaffle_core::{Error, ErrorCode, Result};

use super::permissions::Mode;
use crate::{config::unsupported, json::Loose, session::driver::Driver};

pub(crate) async fn answer(driver: Arc<Driver>, message: Value) {
    let id = &message["request_id"];
    let response = match handle(&driver, &message["request"]).await {
        Ok(response) => json!({"subtype": "success", "request_id": id, "response": response}),
        Err(error) => {
            let code = (error.code == ErrorCode::MethodNotFound).then(|| json!({"error_code": "unsupported_request"}));
            json!({"subtype": "error", "request_id": id, "error": error.message}).with(code.unwrap_or_default())
        }
    };
    driver.door.wire.send(json!({"type": "control_response", "response": response}));
}

async fn handle(driver: &Driver, request: &Value) -> Result<Value> {
    let (door, lane) = (driver.door, driver.lane());
    match request["subtype"].text() {
        "initialize" => return Ok(door.greeting()),
        "interrupt" => {
            driver.interrupt();
            return Ok(json!({"still_queued": door.inbox.tracked()}));
        }
        "set_permission_mode" => {
            door.set_mode(Mode::parse(request["mode"].text())?)?;
            return Ok(json!({"mode": door.permissions.mode().name()}));
        }
        "set_model" => {
            let model = set_model(driver, request["model"].given());
            lane.reassemble().await;
            return Ok(json!({"model": model}));
        }
        "rewind_files" => return door.rewind_files(request["user_message_id"].text(), request["dry_run"] == true),
        "get_context_usage" => return lane.context_usage().await,
        "mcp_status" => {
            door.servers.connect().await;
            return Ok(json!({"mcpServers": door.servers.statuses()}));
        }
        "mcp_set_servers" => {
            let changes = door.set_servers(&request["servers"]).await;
            lane.reassemble().await;
            return Ok(changes);
        }
        "mcp_message" => door.servers.deliver(request["server_name"].text(), request["message"].clone()),
        "mcp_toggle" => door.servers.toggle(request["serverName"].text(), request["enabled"] == true).await?,
        "mcp_reconnect" => door.servers.reconnect(request["serverName"].text()).await?,
        "stop_task" => {
            if let Some(task) = door.tasks.stop(request["task_id"].text()) {
                task.ended.cancelled().await;
            }
        }
        "set_max_thinking_tokens" => {
            door.models.choice.lock().thinking_budget = request["max_thinking_tokens"].as_u64()
        }
        "apply_flag_settings" => apply_settings(driver, &request["settings"])?,
        other => {
            return Err(Error::new(ErrorCode::MethodNotFound, format!("Unsupported control request subtype: {other}")));
        }
    }
    lane.reassemble().await;
    Ok(json!({}))
}

fn set_model(driver: &Driver, model: Option<String>) -> String {
    let door = driver.door;
    let model = door.models.resolve(model.as_deref().unwrap_or("default"));
    door.models.choice.lock().model.clone_from(&model);
    let message = json!({"role": "user", "content": format!("<local-command-stdout>Set model to `{model}`</local-command-stdout>")});
    door.wire.emit(json!({"type": "user", "message": message, "parent_tool_use_id": null, "isReplay": true}));
    model
}

/// Takes all of the settings or, if one cannot change in mid-session, none.
fn apply_settings(driver: &Driver, settings: &Value) -> Result<()> {
    let door = driver.door;
    let keys = settings.fields().filter(|(key, _)| *key != "permissions").chain(settings["permissions"].fields());
    if let Some(key) =
        keys.map(|(key, _)| key).find(|key| !["model", "effortLevel", "allow", "ask", "deny"].contains(&key.as_str()))
    {
        return Err(unsupported(&format!("changing {key:?} in mid-session"), "Pass it in `settings` at the start"));
    }
    let effort = settings["effortLevel"]
        .as_str()
        .map(str::parse)
        .transpose()
        .map_err(|why| Error::config(format!("effortLevel: {why}")))?;
    if settings.get("permissions").is_some() {
        for behavior in ["deny", "ask", "allow"] {
            let rules: Vec<_> =
                settings["permissions"][behavior].items().iter().map(|text| json!({"toolName": text})).collect();
            door.update_permissions(
                &json!({"type": "replaceRules", "behavior": behavior, "rules": rules, "destination": "flagSettings"}),
            )?;
        }
    }
    if settings.get("effortLevel").is_some() {
        door.models.choice.lock().effort = effort;
    }
    if let Some(model) = settings.get("model") {
        set_model(driver, model.given());
    }
    Ok(())
}
