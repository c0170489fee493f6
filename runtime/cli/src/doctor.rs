//! `snaffle doctor` and `snaffle trust`: what is in force here, and why.

use std::{path::Path, process::ExitCode};

use serde_json::{Value, json};
use snaffle_core::{Env, LoginProvidersParams, OPTIONS, OptionInfo, Options, Result};
use snaffle_process::sandbox;
use snaffle_server::{Runtime, options};

use crate::{
    client::Client,
    terminal::{brief, print, print_table, say},
};

/// Options whose entries can hold secrets.
const BY_NAME_ONLY: [&str; 5] = ["mcp_servers", "providers", "extensions", "telemetry", "cluster"];

pub async fn doctor(runtime: &Runtime, flags: Box<Options>) -> Result<ExitCode> {
    let (client, _) = Client::new(runtime, (*flags).clone());
    let support = sandbox::support(&options::env_of(&flags));
    print(&format!("snaffle {}\nSandbox: {}. {}", env!("CARGO_PKG_VERSION"), support.tier, support.reason))?;
    let defaults = client.service.defaults(&flags)?;
    let model = client.service.model_name(&flags);
    print(&format!("Model: {}", model.as_ref().unwrap_or_else(|error| &error.message)))?;
    let logins =
        client.service.login_providers(LoginProvidersParams { options: client.options() }, &client.never).await;
    let stored =
        logins.map(|logins| logins.providers.into_iter().filter(|login| login.logged_in).map(|login| login.id));
    let stored = stored.map_or_else(|error| error.message.clone(), |ids| ids.collect::<Vec<_>>().join(", "));
    print(&format!("Stored credentials: {}\n", if stored.is_empty() { "none" } else { &stored }))?;

    let sources = defaults.sources.iter().map(String::as_str).chain(["the command line"]);
    let layers: Vec<_> = defaults.layers.iter().chain([&*flags]).collect();
    let (in_force, given): (_, Vec<_>) =
        (json!(options::merge(layers.clone())), layers.iter().map(|layer| json!(layer)).zip(sources).collect());
    let rows = OPTIONS.iter().filter(|option| !option.internal).filter_map(|option| {
        let value = in_force.get(option.name)?;
        let mut from = given.iter().filter(|(layer, _)| layer.get(option.name).is_some()).rev().peekable();
        // A value that is not the highest layer's own was added up from several.
        let count = if from.peek()?.0[option.name] == *value { 1 } else { usize::MAX };
        let from: Vec<_> = from.take(count).map(|(_, source)| *source).collect();
        Some([option.name.to_owned(), show(option, value), from.join(", ")])
    });
    let rows: Vec<_> = rows.collect();
    if rows.is_empty() {
        print("Every setting has its default.")?;
    } else {
        print_table(["SETTING", "VALUE", "FROM"], rows)?;
        print("All others have their defaults.")?;
    }
    defaults.notices.iter().try_for_each(|notice| print(&format!("\n{}", notice.message)))?;
    Ok(if model.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn show(option: &OptionInfo, value: &Value) -> String {
    let hidden = option.secret || BY_NAME_ONLY.contains(&option.name);
    let text = match value {
        Value::Object(entries) if hidden => entries.keys().cloned().collect::<Vec<_>>().join(", "),
        Value::Array(entries) if hidden => {
            entries.iter().filter_map(|entry| entry["path"].as_str()).collect::<Vec<_>>().join(", ")
        }
        _ if hidden => "(hidden)".into(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    brief(&text, 70)
}

pub fn trust(folder: &Path, trusted: bool) -> Result<()> {
    let list = options::set_trusted(folder, trusted, &Env::default())?;
    let now = if trusted { "can now set anything, and start programs" } else { "can now only restrict the agent" };
    let folder = std::path::absolute(folder).unwrap_or(folder.to_owned());
    say(&format!("Config files in {} {now}. The list is in {}.", folder.display(), list.display()));
    Ok(())
}
