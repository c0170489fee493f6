//! Reading config files, with errors that name the file and the line.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use heck::ToSnakeCase;
use serde_json::{Value, json};
use snaffle_core::{Error, OPTIONS, OptionInfo, OptionScope, Options, Result, SCHEMA};

use super::{make_absolute, text};

const MAX_SIZE: u64 = 8 << 20;

/// Whether a config file can set an option: functions cannot be written down, and the process has started already.
pub fn can_be_written(option: &OptionInfo) -> bool {
    !option.internal
        && option.scope != OptionScope::Process
        && !["on_permission", "hooks", "config"].contains(&option.name)
}

/// The JSON Schema of a config file, for editors.
pub fn config_schema() -> Value {
    let mut protocol: Value = serde_json::from_str(SCHEMA).unwrap_or_default();
    let (mut defs, draft) = (protocol["$defs"].take(), protocol["$schema"].take());
    let mut schema = defs["Options"].clone();
    if let Some(properties) = schema["properties"].as_object_mut() {
        properties.retain(|name, _| OPTIONS.iter().any(|option| option.name == name && can_be_written(option)));
        properties.insert("$schema".into(), json!({"type": "string"}));
    }
    for (list, item) in [("Extensions", "Extension"), ("Script", "ScriptReply")] {
        defs[list]["items"] = json!({"anyOf": [{"type": "string"}, {"$ref": format!("#/$defs/{item}")}]});
    }
    (schema["$schema"], schema["$defs"]) = (draft, defs);
    schema
}

/// The one of these files that is in the folder.
pub(super) fn read_one_of(dir: &Path, names: &[&str]) -> Result<Option<(PathBuf, Options)>> {
    let mut found = names.iter().filter_map(|name| read(&dir.join(name)).transpose()).collect::<Result<Vec<_>>>()?;
    if found.len() > 1 {
        return Err(Error::config(format!("{} has both {}. Keep one", dir.display(), names.join(" and "))));
    }
    Ok(found.pop())
}

/// A TOML or JSON config file, with its relative paths starting from its own folder.
pub(super) fn read(path: &Path) -> Result<Option<(PathBuf, Options)>> {
    let Some(source) = read_text(path)? else { return Ok(None) };
    let at = |line: usize, error: Error| error.context(format!("{}:{line}", path.display()));
    let value = if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        toml::from_str(&source).map_err(|error| {
            let before = error.span().and_then(|span| source.get(..span.start)).unwrap_or_default();
            at(before.matches('\n').count() + 1, Error::config(error.message()))
        })?
    } else {
        let parsed = jsonc_parser::parse_to_serde_value::<Option<Value>>(&source, &Default::default());
        parsed.map_err(|error| at(error.line_display(), Error::config(error.kind().to_string())))?.unwrap_or(json!({}))
    };
    let keys = value.as_object().into_iter().flatten().map(|(key, _)| key.to_snake_case());
    if let Some(key) =
        keys.into_iter().find(|key| OPTIONS.iter().any(|option| option.name == key && !can_be_written(option)))
    {
        let message = format!("`{key}` cannot be set in a config file. Pass it to the agent, or use an extension");
        return Err(at(line_of(&source, &key), Error::config(message)));
    }
    let mut options = text::parse(value).map_err(|(key, error)| at(line_of(&source, &key), error))?;
    make_absolute(&mut options, path.parent().unwrap_or(path));
    Ok(Some((path.to_owned(), options)))
}

/// A file of MCP servers, in the usual JSON.
pub(super) fn read_servers(path: &Path) -> Result<Option<(PathBuf, Options)>> {
    let Some(source) = read_text(path)? else { return Ok(None) };
    let servers = snaffle_mcp::parse_servers(&source).map_err(|error| error.context(path.display()))?;
    Ok(Some((path.to_owned(), Options { mcp_servers: Some(servers), ..Options::default() })))
}

/// A file's text, or `None` if there is no such file.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    let refuse = |why: &dyn std::fmt::Display| Error::config(format!("{} cannot be read: {why}", path.display()));
    match fs::metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
        Ok(file) if !file.is_file() || file.len() > MAX_SIZE => {
            return Err(refuse(&"it is not a plain file of up to 8 MB"));
        }
        _ => {}
    }
    let bytes = fs::read(path).map_err(|error| refuse(&error))?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(Some(text.into_owned())),
        _ => Err(refuse(&"it is not UTF-8. Save it again as UTF-8")),
    }
}

/// The line on which a key such as `agents.critic.modle` stands: each part is looked for from the one before.
fn line_of(source: &str, path: &str) -> usize {
    let is_comment = |line: &str| line.trim_start().starts_with(['#', '/']);
    let has_key = |line: &str, key: &str| {
        let heads =
            line.split_inclusive(['=', ':', '.', ']']).filter_map(|part| part.strip_suffix(['=', ':', '.', ']']));
        let mut words = heads
            .filter_map(|head| head.trim_end_matches([' ', '"', '\'']).rsplit([' ', '"', '\'', '[', '{', ',']).next());
        words.any(|word| [key, &format!("{key}_ms")].contains(&word.to_snake_case().as_str()))
    };
    let keys = path.split('.').map(|part| part.split('[').next().unwrap_or(part).to_snake_case());
    let index = keys.fold(0, |from, key| {
        let found = source.lines().skip(from).position(|line| !is_comment(line) && has_key(line, &key));
        from + found.unwrap_or_default()
    });
    index + 1
}
