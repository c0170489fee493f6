//! Emits the plain types of `snaffle.claude` and `snaffle/claude`, from a schema of their own. Names stay as written.

use askama::Template;
use serde_json::{Value, json};

use super::{NOTICE, quoted, render};
use crate::model::{Def, Field, Protocol, Struct, Type};
use crate::parse::foreign_types;
use crate::{Error, File};

/// Where that schema is, from the repository's root.
pub const SCHEMA: &str = "protocol/claude.json";

#[derive(Template)]
#[template(path = "claude/shapes.py.j2")]
struct Python<'a> {
    types: &'a Protocol,
}

#[derive(Template)]
#[template(path = "claude/shapes.ts.j2")]
struct TypeScript<'a> {
    types: &'a Protocol,
}

/// Both files, for the text of the schema.
pub fn generate(schema: &str) -> Result<Vec<File>, Error> {
    let mut schema: Value = serde_json::from_str(schema)?;
    name_inline_enums(&mut schema);
    let types = &foreign_types(&schema)?;
    Ok(vec![
        render("sdks/python/snaffle/claude/_shapes.py", &Python { types })?,
        render("sdks/typescript/src/generated/claude.ts", &TypeScript { types })?,
    ])
}

/// The model has only named enums. These get `Struct.field`, and are written out wherever they are used.
fn name_inline_enums(schema: &mut Value) {
    let Some(defs) = schema.get_mut("$defs").and_then(Value::as_object_mut) else { return };
    let mut named = Vec::new();
    for (name, def) in defs.iter_mut() {
        for (field, property) in def.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
            if let Some(values) = property.get("enum") {
                named.push((format!("{name}.{field}"), json!({"description": "", "enum": values})));
                *property = json!({"$ref": format!("#/$defs/{name}.{field}")});
            }
        }
    }
    defs.extend(named);
}

fn is_inline(name: &str) -> bool {
    name.contains('.')
}

fn notice() -> String {
    NOTICE.replace("protocol/v1.json", SCHEMA)
}

fn inline_values(types: &Protocol, name: &str, separator: &str) -> Option<String> {
    let Def::Enum(found) = types.def(name).filter(|_| is_inline(name))? else { return None };
    Some(found.values.iter().map(|value| quoted(value)).collect::<Vec<_>>().join(separator))
}

fn fields(structure: &Struct, required: bool) -> Vec<&Field> {
    structure.fields.iter().filter(|field| field.required == required).collect()
}

fn python(types: &Protocol, ty: &Type) -> String {
    match ty {
        Type::String => "str".into(),
        Type::Integer | Type::Unsigned => "int".into(),
        Type::Number => "float".into(),
        Type::Bool => "bool".into(),
        Type::Json => "Any".into(),
        Type::Named(name) => inline_values(types, name, ", ").map_or(name.clone(), |all| format!("Literal[{all}]")),
        Type::List(item) => format!("list[{}]", python(types, item)),
        Type::Map(value) => format!("dict[str, {}]", python(types, value)),
    }
}

fn typescript(types: &Protocol, ty: &Type) -> String {
    match ty {
        Type::String => "string".into(),
        Type::Integer | Type::Unsigned | Type::Number => "number".into(),
        Type::Bool => "boolean".into(),
        Type::Json => "unknown".into(),
        Type::Named(name) => inline_values(types, name, " | ").unwrap_or(name.clone()),
        Type::List(item) => format!("{}[]", typescript(types, item)),
        Type::Map(value) => format!("Record<string, {}>", typescript(types, value)),
    }
}
