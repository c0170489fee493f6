//! Emits the `snaffle-protocol` crate: typify declares structs and enums, and templates add the rest.

use askama::Template;
use heck::ToUpperCamelCase;
use serde_json::{Map, Value, json};
use syn::{Item, ItemStruct, parse_quote};
use typify::{TypeSpace, TypeSpaceSettings};

use super::{NOTICE, comment, quoted, render};
use crate::model::{Def, Field, Protocol, Struct, Type};
use crate::{Error, File};

#[derive(Template)]
#[template(path = "rust/types.rs.j2")]
struct Types<'a> {
    protocol: &'a Protocol,
    declarations: Vec<String>,
}

#[derive(Template)]
#[template(path = "rust/methods.rs.j2")]
struct Methods<'a> {
    protocol: &'a Protocol,
}

#[derive(Template)]
#[template(path = "rust/options.rs.j2")]
struct Options<'a> {
    protocol: &'a Protocol,
}

/// The generated modules of `protocol/src`.
pub fn emit(protocol: &Protocol) -> Result<Vec<File>, Error> {
    Ok(vec![
        render("protocol/src/types.rs", &Types { protocol, declarations: declarations(protocol)? })?,
        render("protocol/src/methods.rs", &Methods { protocol })?,
        render("protocol/src/options.rs", &Options { protocol })?,
    ])
}

/// Has typify declare the structs and enums. It would make a union untagged and an alias a newtype, so it is told that
/// those exist already.
fn declarations(protocol: &Protocol) -> Result<Vec<String>, Error> {
    let mut settings = TypeSpaceSettings::default();
    settings.with_map_type(typify::MapType::new("IndexMap"));
    let mut defs = Map::new();
    for name in protocol.unions.iter().map(|u| &u.name).chain(protocol.aliases.iter().map(|a| &a.name)) {
        settings.with_replacement(name, name, std::iter::empty());
        defs.insert(name.clone(), json!({}));
    }
    for e in &protocol.enums {
        defs.insert(e.name.clone(), json!({"type": "string", "enum": e.values}));
    }
    for s in &protocol.structs {
        let properties: Map<_, _> = s.fields.iter().map(|f| (f.name.clone(), schema(&f.ty))).collect();
        let required: Vec<_> = s.fields.iter().filter(|f| f.required).map(|f| &f.name).collect();
        // Closed, because typify takes an open object with no properties for a map.
        let object =
            json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
        defs.insert(s.name.clone(), object);
    }
    let mut space = TypeSpace::new(&settings);
    space.add_root_schema(serde_json::from_value(json!({"definitions": defs}))?)?;

    let mut declarations = Vec::new();
    for mut item in syn::parse2::<syn::File>(space.to_stream())?.items {
        let name = match &item {
            Item::Struct(item) => item.ident.to_string(),
            Item::Enum(item) => item.ident.to_string(),
            _ => continue,
        };
        match (&mut item, protocol.def(&name)) {
            (Item::Struct(item), Some(Def::Struct(model))) => dress(protocol, item, model),
            (Item::Enum(item), Some(Def::Enum(model))) => {
                item.attrs = docs(&model.doc);
                item.attrs.push(parse_quote!(#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]));
                item.attrs.push(parse_quote!(#[derive(Serialize, Deserialize)]));
            }
            _ => continue,
        }
        let mut file: syn::File = parse_quote!();
        file.items.push(item);
        declarations.push(shorten(prettyplease::unparse(&file)));
    }
    Ok(declarations)
}

/// A type as typify should see it: with no constraint that would make a newtype.
fn schema(ty: &Type) -> Value {
    match ty {
        Type::String => json!({"type": "string"}),
        Type::Integer => json!({"type": "integer", "format": "int64"}),
        Type::Unsigned => json!({"type": "integer", "format": "uint64"}),
        Type::Number => json!({"type": "number"}),
        Type::Bool => json!({"type": "boolean"}),
        Type::Json => json!({"$ref": "#/definitions/Json"}),
        Type::Named(name) => json!({"$ref": format!("#/definitions/{name}")}),
        Type::List(item) => json!({"type": "array", "items": schema(item)}),
        Type::Map(value) => json!({"type": "object", "additionalProperties": schema(value)}),
    }
}

/// Gives one of typify's structs its docs, its derives and the schema's order of fields.
fn dress(protocol: &Protocol, item: &mut ItemStruct, model: &Struct) {
    item.attrs = docs(&model.doc);
    let debug: Option<syn::Meta> = (!has_secret(model)).then(|| parse_quote!(Debug));
    let default: Option<syn::Meta> = has_default(protocol, model).then(|| parse_quote!(Default));
    let optional = debug.into_iter().chain(default);
    item.attrs.push(parse_quote!(#[derive(#(#optional,)* Clone, PartialEq, Serialize, Deserialize)]));
    if model.closed {
        item.attrs.push(parse_quote!(#[serde(deny_unknown_fields)]));
    }
    let ordered = model.fields.iter().filter_map(|field| {
        let name = ident(&field.name);
        let mut declared = item.fields.iter().find(|f| f.ident.as_ref().is_some_and(|i| *i == name))?.clone();
        declared.attrs.splice(0..0, docs(&field.doc));
        if field.ty == Type::Json && !field.required {
            declared.attrs.push(parse_quote!(#[serde(default, deserialize_with = "crate::present")]));
        }
        Some(declared)
    });
    item.fields = syn::Fields::Named(parse_quote!({ #(#ordered,)* }));
}

fn docs(text: &str) -> Vec<syn::Attribute> {
    comment(text, "    ").lines().map(|line| format!(" {}", line.trim())).map(|l| parse_quote!(#[doc = #l])).collect()
}

/// Drops the paths that typify puts before names of the prelude.
fn shorten(source: String) -> String {
    ["::std::option::", "::std::string::", "::std::vec::", "::std::boxed::"]
        .iter()
        .fold(source, |source, path| source.replace(path, ""))
}

fn has_secret(structure: &Struct) -> bool {
    structure.fields.iter().any(|field| field.secret)
}

fn has_default(protocol: &Protocol, structure: &Struct) -> bool {
    structure.fields.iter().filter(|field| field.required).all(|field| match protocol.resolve(&field.ty) {
        Type::Named(name) => protocol.structure(name).is_some_and(|inner| has_default(protocol, inner)),
        _ => true,
    })
}

/// A field's name as typify spells it: a keyword gains an underscore.
fn ident(name: &str) -> String {
    if syn::parse_str::<syn::Ident>(name).is_ok() { name.into() } else { format!("{name}_") }
}

fn pascal(name: &str) -> String {
    name.to_upper_camel_case()
}

fn type_name(ty: &Type) -> String {
    match ty {
        Type::String => "String".into(),
        Type::Integer => "i64".into(),
        Type::Unsigned => "u64".into(),
        Type::Number => "f64".into(),
        Type::Bool => "bool".into(),
        Type::Json => "serde_json::Value".into(),
        Type::Named(name) => name.clone(),
        Type::List(item) => format!("Vec<{}>", type_name(item)),
        Type::Map(value) => format!("IndexMap<String, {}>", type_name(value)),
    }
}

fn field_type(field: &Field) -> String {
    if field.nullable() { format!("Option<{}>", type_name(&field.ty)) } else { type_name(&field.ty) }
}

/// The `OptionKind` of a type.
fn kind(protocol: &Protocol, ty: &Type) -> String {
    match protocol.resolve(ty) {
        Type::String => "String".into(),
        Type::Integer | Type::Unsigned => "Integer".into(),
        Type::Number => "Number".into(),
        Type::Bool => "Bool".into(),
        Type::List(item) if *protocol.resolve(item) == Type::String => "StringList".into(),
        Type::Map(value) if *protocol.resolve(value) == Type::String => "StringMap".into(),
        Type::Named(name) => match protocol.def(name) {
            Some(Def::Enum(choices)) => format!("Enum(&{:?})", choices.values),
            _ => "Json".into(),
        },
        _ => "Json".into(),
    }
}

/// `Options` is over a kilobyte, and a union is as large as its largest member.
fn is_boxed(protocol: &Protocol, member: &str) -> bool {
    protocol.structure(member).is_some_and(|s| s.fields.iter().any(|field| field.ty.named() == Some("Options")))
}
