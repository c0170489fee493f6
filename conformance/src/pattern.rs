//! Matches JSON against a pattern: maps as subsets, lists whole, and a few `$operators`.

use serde_json::{Map, Value};

/// Values that `$save` captured, by name.
pub type Saved = Map<String, Value>;

/// Why a value does not fit a pattern.
#[derive(Debug, thiserror::Error)]
pub enum Mismatch {
    /// The value differs.
    #[error("at {path}: expected {expected}, found {found}")]
    Differs {
        /// Where, from the root `$`.
        path: String,
        /// What the pattern asks for there.
        expected: String,
        /// What is there.
        found: String,
    },
    /// The pattern is malformed. No operator takes this for a mere difference, so a typo cannot pass under `$not`.
    #[error("bad pattern: {0}")]
    BadPattern(String),
}

/// Matches `value` against `pattern`, and gives what was captured.
pub fn matches(pattern: &Value, value: &Value) -> Result<Saved, Mismatch> {
    let mut saved = Saved::new();
    walk(pattern, value, "$", &mut saved)?;
    Ok(saved)
}

/// Like [`matches`], but a difference is `None` and only a malformed pattern is an error.
pub fn fits(pattern: &Value, value: &Value) -> Result<Option<Saved>, Mismatch> {
    match matches(pattern, value) {
        Ok(saved) => Ok(Some(saved)),
        Err(Mismatch::Differs { .. }) => Ok(None),
        Err(error) => Err(error),
    }
}

/// A value as JSON text, cut to a length that fits in a report.
pub fn brief(value: &Value) -> String {
    const LIMIT: usize = 1500;
    let mut text = value.to_string();
    if text.len() > LIMIT {
        let length = text.len();
        text.truncate(text.floor_char_boundary(LIMIT));
        text += &format!("... ({length} bytes)");
    }
    text
}

fn differs(path: &str, expected: String, found: &Value) -> Mismatch {
    let found = if found.is_null() { "nothing".into() } else { brief(found) };
    Mismatch::Differs { path: path.into(), expected, found }
}

fn walk(pattern: &Value, value: &Value, path: &str, saved: &mut Saved) -> Result<(), Mismatch> {
    let same = match (pattern, value) {
        (Value::Object(fields), _) => return walk_map(fields, value, path, saved),
        (Value::Array(patterns), Value::Array(items)) => {
            if patterns.len() != items.len() {
                return Err(differs(path, format!("{} items, not {}", patterns.len(), items.len()), value));
            }
            for (index, (pattern, item)) in patterns.iter().zip(items).enumerate() {
                walk(pattern, item, &format!("{path}[{index}]"), saved)?;
            }
            true
        }
        (Value::Number(a), Value::Number(b)) => a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| (a - b).abs() < 1e-9),
        _ => pattern == value,
    };
    if same { Ok(()) } else { Err(differs(path, brief(pattern), value)) }
}

fn walk_map(fields: &Map<String, Value>, value: &Value, path: &str, saved: &mut Saved) -> Result<(), Mismatch> {
    let only_operators = !fields.is_empty() && fields.keys().all(|key| key.starts_with('$'));
    if !only_operators && !value.is_object() {
        return Err(differs(path, "a map".into(), value));
    }
    for (key, pattern) in fields {
        match key.as_str() {
            "$is" if fields.contains_key("$where") => {}
            "$where" => {
                let is = fields.get("$is").ok_or_else(|| Mismatch::BadPattern("$where needs $is".into()))?;
                let mut kept = Vec::new();
                for item in value.as_array().ok_or_else(|| differs(path, "a list".into(), value))? {
                    kept.extend(fits(pattern, item)?.map(|_| item.clone()));
                }
                walk(is, &kept.into(), &format!("{path}[{}]", brief(pattern)), saved)?;
            }
            name if name.starts_with('$') => {
                if !operate(name, pattern, value, path, saved)? {
                    return Err(differs(path, format!("{name} {}", brief(pattern)), value));
                }
            }
            _ => walk(pattern, &value[key], &format!("{path}.{key}"), saved)?,
        }
    }
    Ok(())
}

/// Applies one operator. Those that descend report the inner difference as their error.
fn operate(name: &str, operand: &Value, value: &Value, path: &str, saved: &mut Saved) -> Result<bool, Mismatch> {
    let bad = || Mismatch::BadPattern(format!("{name}: {operand}"));
    let mut inner = |value: &Value, step: &str| walk(operand, value, &format!("{path}{step}"), saved).map(|()| true);
    Ok(match (name, operand) {
        ("$contains", Value::String(part)) => value.as_str().is_some_and(|text| text.contains(part)),
        ("$contains", Value::Array(parts)) => {
            let parts = parts.iter().map(Value::as_str).collect::<Option<Vec<_>>>().ok_or_else(bad)?;
            value.as_str().is_some_and(|text| parts.iter().all(|part| text.contains(part)))
        }
        ("$regex", Value::String(source)) => {
            let regex = regex::Regex::new(source).map_err(|_| bad())?;
            value.as_str().is_some_and(|text| regex.is_match(text))
        }
        ("$exact", _) => operand == value,
        ("$present", Value::Bool(wanted)) => value.is_null() != *wanted,
        ("$gt", Value::Number(bound)) => value.is_number() && value.as_f64() > bound.as_f64(),
        ("$lt", Value::Number(bound)) => value.is_number() && value.as_f64() < bound.as_f64(),
        ("$not", _) => fits(operand, value)?.is_none(),
        ("$text", _) => inner(&value.to_string().into(), "(text)")?,
        ("$json", _) => match value.as_str().map(serde_json::from_str::<Value>) {
            Some(Ok(parsed)) => inner(&parsed, "(json)")?,
            _ => false,
        },
        ("$len", _) => match value {
            Value::String(text) => inner(&text.chars().count().into(), "(length)")?,
            Value::Array(items) => inner(&items.len().into(), "(length)")?,
            Value::Object(fields) => inner(&fields.len().into(), "(length)")?,
            _ => false,
        },
        ("$each", _) => {
            for (index, item) in value.as_array().into_iter().flatten().enumerate() {
                inner(item, &format!("[{index}]"))?;
            }
            value.is_array()
        }
        ("$all", Value::Array(patterns)) => {
            patterns.iter().try_for_each(|pattern| walk(pattern, value, path, saved)).map(|()| true)?
        }
        ("$any", Value::Array(patterns)) => {
            let first = patterns.iter().find_map(|pattern| fits(pattern, value).transpose()).transpose()?;
            first.map(|found| saved.extend(found)).is_some()
        }
        ("$has", Value::Array(patterns)) => {
            let mut items = value.as_array().into_iter().flatten();
            for pattern in patterns {
                let found = items.find_map(|item| fits(pattern, item).transpose()).transpose()?;
                saved.extend(
                    found.ok_or_else(|| differs(path, format!("an item (in order) {}", brief(pattern)), value))?,
                );
            }
            value.is_array()
        }
        ("$save", Value::String(variable)) => {
            saved.insert(variable.clone(), value.clone());
            !value.is_null()
        }
        _ => return Err(bad()),
    })
}
