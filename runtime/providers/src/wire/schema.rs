//! A tool's JSON Schema in the form that every service accepts. Calls are still checked against the original.

use serde_json::{Map, Value, json};

/// References are left as they are if inlining them would take more steps or depth than this, as a cycle does.
const MAX_INLINED: usize = 100;
const MAX_DEPTH: usize = 40;

/// A root of `type: object` with `properties` and no combinator, references inlined, and `items` on every array.
pub(super) fn portable(schema: &Value) -> Value {
    let (mut copy, mut budget) = (schema.clone(), MAX_INLINED);
    let mut definitions = Map::new();
    if let Some(root) = copy.as_object_mut() {
        definitions.extend(["$defs", "definitions"].iter().filter_map(|name| root.shift_remove_entry(*name)));
    }
    if inline(&mut copy, schema, &mut budget, 0).is_some() {
        definitions.clear();
    } else {
        copy = schema.clone();
        resolve(&mut copy, schema);
    }
    let mut root = if let Value::Object(root) = copy { root } else { Map::new() };
    root.extend(definitions);
    root.retain(|name, _| !matches!(name.as_str(), "$schema" | "$id" | "$ref" | "enum" | "not"));
    root.insert("type".into(), "object".into());
    if !root.get("properties").is_some_and(Value::is_object) {
        root.insert("properties".into(), json!({}));
    }
    flatten(&mut root, schema);
    let mut root = Value::Object(root);
    add_items(&mut root);
    root
}

/// Replaces a reference by its target, keeping what stands beside it. Absent if it points nowhere.
fn resolve(schema: &mut Value, root: &Value) -> Option<()> {
    let target = root.pointer(schema["$ref"].as_str()?.strip_prefix('#')?)?.as_object()?;
    let schema = schema.as_object_mut()?;
    schema.shift_remove("$ref");
    target.iter().for_each(|(name, value)| _ = schema.entry(name).or_insert_with(|| value.clone()));
    Some(())
}

fn inline(schema: &mut Value, root: &Value, budget: &mut usize, depth: usize) -> Option<()> {
    while schema["$ref"].is_string() {
        *budget = budget.checked_sub(1).filter(|_| depth < MAX_DEPTH)?;
        resolve(schema, root)?;
    }
    children(schema).into_iter().try_for_each(|child| inline(child, root, budget, depth + 1))
}

/// Moves the properties of the root's alternatives into the root. One that they define differently may be any of those.
fn flatten(root: &mut Map<String, Value>, original: &Value) {
    let mut found: Vec<(String, Vec<Value>)> = Vec::new();
    for combinator in ["allOf", "anyOf", "oneOf"] {
        let Some(Value::Array(branches)) = root.shift_remove(combinator) else { continue };
        for mut branch in branches {
            resolve(&mut branch, original);
            for (name, schema) in branch["properties"].as_object().into_iter().flatten() {
                match found.iter_mut().find(|(known, _)| known == name) {
                    Some((_, schemas)) if schemas.contains(schema) => {}
                    Some((_, schemas)) => schemas.push(schema.clone()),
                    None => found.push((name.clone(), vec![schema.clone()])),
                }
            }
            if let ("allOf", Some(names)) = (combinator, branch["required"].as_array())
                && let Value::Array(required) = root.entry("required").or_insert_with(|| json!([]))
            {
                required.retain(|name| !names.contains(name));
                required.extend(names.iter().cloned());
            }
        }
    }
    if let Some(Value::Object(properties)) = root.get_mut("properties") {
        for (name, mut schemas) in found {
            let schema = if schemas.len() == 1 { schemas.remove(0) } else { json!({"anyOf": schemas}) };
            properties.entry(name).or_insert(schema);
        }
    }
}

fn add_items(schema: &mut Value) {
    let kind = &schema["type"];
    let is_array = kind == "array" || kind.as_array().is_some_and(|kinds| kinds.iter().any(|kind| kind == "array"));
    if is_array && schema["items"].is_null() {
        schema["items"] = json!({});
    }
    children(schema).into_iter().for_each(add_items);
}

/// The schemas inside a schema, and not the data in `default`, `enum` or `examples`.
fn children(schema: &mut Value) -> Vec<&mut Value> {
    let mut children = Vec::new();
    for (keyword, value) in schema.as_object_mut().into_iter().flatten() {
        match (keyword.as_str(), value) {
            ("properties" | "patternProperties" | "dependentSchemas" | "$defs" | "definitions", Value::Object(map)) => {
                children.extend(map.values_mut());
            }
            ("allOf" | "anyOf" | "oneOf" | "prefixItems" | "items", Value::Array(list)) => children.extend(list),
            ("items" | "additionalProperties" | "propertyNames" | "contains" | "not" | "if" | "then" | "else", one)
            | ("additionalItems" | "unevaluatedItems" | "unevaluatedProperties" | "contentSchema", one) => {
                children.push(one);
            }
            _ => {}
        }
    }
    children
}
