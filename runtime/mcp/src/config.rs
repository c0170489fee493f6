//! Server entries: reading them as other MCP clients save them, and checking them.

use reqwest::{
    Url,
    header::{HeaderMap, HeaderName, HeaderValue},
};
use serde_json::{Map, Value};
use snaffle_core::{Error, IndexMap, McpServer, McpServers, Result};

/// Where the clients of different vendors keep the table of servers.
const TABLES: [&str; 4] = ["/mcpServers", "/mcp_servers", "/servers", "/mcp/servers"];

/// Reads a file of servers: `{"mcpServers": {...}}`, VS Code's `{"servers": {...}}`, or the table alone. Comments and
/// trailing commas are allowed. Variables stay as written, for [`expand`](crate::expand).
pub fn parse_servers(text: &str) -> Result<McpServers> {
    let file: Value = jsonc_parser::parse_to_serde_value(text.trim_start_matches('\u{feff}'), &Default::default())
        .map_err(|error| Error::config(format!("The MCP configuration is not JSON: {error}.")))?;
    match TABLES.iter().find_map(|path| file.pointer(path)).unwrap_or(&file) {
        Value::Null => Ok(McpServers::default()),
        Value::Object(table) => table
            .iter()
            .filter(|(name, _)| *name != "$schema")
            .map(|(name, entry)| match server_from_json(entry) {
                Ok(server) => Ok((name.clone(), server)),
                Err(error) => Err(error.context(format_args!("MCP server `{}`", name.escape_debug()))),
            })
            .collect(),
        _ => Err(Error::config(r#"The MCP servers must be an object, as in {"mcpServers": {"name": {...}}}."#)),
    }
}

/// Reads one entry. It takes other clients' spellings, and ignores the settings that only they have.
pub fn server_from_json(entry: &Value) -> Result<McpServer> {
    let entry =
        Entry(entry.as_object().ok_or_else(|| Error::config("it must be an object with a `command` or a `url`"))?);
    let mut words = entry.get(&["command"], "a string", words)?.unwrap_or_default().into_iter();
    let enabled = entry.get(&["enabled"], "true or false", Value::as_bool)?;
    Ok(McpServer {
        command: words.next(),
        args: words.chain(entry.get(&["args"], "a list of strings", self::words)?.unwrap_or_default()).collect(),
        env: entry.get(&["env", "environment"], "an object of strings", table)?.unwrap_or_default(),
        cwd: entry.get(&["cwd"], "a string", text)?,
        url: entry.get(&["url", "serverUrl", "httpUrl"], "a string", text)?,
        headers: entry.get(&["headers"], "an object of strings", table)?.unwrap_or_default(),
        type_: entry.get(&["type", "transport", "transportType"], "a string", text)?,
        tier: entry.get(&["tier"], "read, write or exec", |value| value.as_str()?.to_lowercase().parse().ok())?,
        trust_read_only_hints: entry.get(
            &["trust_read_only_hints", "trustReadOnlyHints"],
            "true or false",
            Value::as_bool,
        )?,
        // Some clients count seconds and some milliseconds. Nobody waits 1,000 seconds, or under one, for a start.
        timeout: entry
            .get(&["timeout"], "a number of seconds", |value| value.as_f64().filter(|time| *time >= 0.0))?
            .map(|time| if time >= 1000.0 { time / 1000.0 } else { time }),
        disabled: entry.get(&["disabled"], "true or false", Value::as_bool)?.or(enabled.map(|enabled| !enabled)),
    })
}

struct Entry<'a>(&'a Map<String, Value>);

impl Entry<'_> {
    /// The first of `keys` that is set. The error never shows the value, which may be a secret.
    fn get<T>(&self, keys: &[&str], form: &str, read: impl Fn(&Value) -> Option<T>) -> Result<Option<T>> {
        let found = keys.iter().find_map(|key| Some((key, self.0.get(*key).filter(|value| !value.is_null())?)));
        found
            .map(|(key, value)| read(value).ok_or_else(|| Error::config(format!("`{key}` must be {form}"))))
            .transpose()
    }
}

/// People write ports and switches without quotes.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn words(value: &Value) -> Option<Vec<String>> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(text).collect()
}

fn table(value: &Value) -> Option<IndexMap<String, String>> {
    let set = value.as_object()?.iter().filter(|(_, value)| !value.is_null());
    set.map(|(name, value)| Some((name.clone(), text(value)?))).collect()
}

/// Checks that an entry says how to reach its server, without connecting.
pub fn validate(server: &McpServer) -> Result<()> {
    // A URL with a variable in it can only be judged once that is filled in.
    let url = server.url.as_deref().map(|url| if url.contains("${") { "http://localhost" } else { url });
    Address::of(&McpServer { url: url.map(str::to_owned), ..server.clone() }).map(drop)
}

/// How to reach a server.
pub(crate) enum Address<'a> {
    Command(&'a str),
    Http(Url, HeaderMap),
    Sse(Url, HeaderMap),
}

impl<'a> Address<'a> {
    pub fn of(server: &'a McpServer) -> Result<Self> {
        let kind = server.type_.as_deref().unwrap_or_default().to_lowercase().replace(['-', '_'], "");
        let given = |field: &'a Option<String>| field.as_deref().map(str::trim).filter(|text| !text.is_empty());
        match (kind.as_str(), given(&server.command), given(&server.url)) {
            ("", Some(_), Some(_)) => Err(Error::config("it has both a `command` and a `url`. Remove one")),
            ("" | "stdio" | "local", Some(command), _) => Ok(Self::Command(command)),
            ("" | "http" | "streamablehttp" | "remote" | "sse", _, Some(url)) => {
                let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
                let url = url.ok_or_else(|| Error::config("its `url` must start with http:// or https://"))?;
                let is_sse = kind == "sse" || (kind.is_empty() && url.path().trim_end_matches('/').ends_with("/sse"));
                Ok(if is_sse { Self::Sse(url, headers(server)?) } else { Self::Http(url, headers(server)?) })
            }
            ("", ..) => Err(Error::config("it needs a `command` or a `url`")),
            _ => Err(Error::config("its `type` must be `stdio` with a `command`, or `http` or `sse` with a `url`")),
        }
    }
}

fn headers(server: &McpServer) -> Result<HeaderMap> {
    let header = |(name, value): (&String, &String)| {
        let invalid =
            || Error::config(format!("its header `{}` has a character that HTTP forbids", name.escape_debug()));
        let mut value = HeaderValue::from_str(value.trim()).map_err(|_| invalid())?;
        value.set_sensitive(true);
        Ok((name.parse::<HeaderName>().map_err(|_| invalid())?, value))
    };
    server.headers.iter().map(header).collect()
}
