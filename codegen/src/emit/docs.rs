//! Emits the reference pages.

use askama::Template;

use super::shortcuts::{self, Member};
use super::{NOTICE, render};
use crate::model::{Direction, Field, Method, Protocol, Scope, Struct, Type};
use crate::{Error, File};

#[derive(Template)]
#[template(path = "docs/protocol.md.j2")]
struct Reference<'a> {
    protocol: &'a Protocol,
    members: Vec<Member<'a>>,
}

#[derive(Template)]
#[template(path = "docs/options.md.j2")]
struct Options<'a> {
    protocol: &'a Protocol,
}

/// The generated pages of `docs`.
pub fn emit(protocol: &Protocol) -> Result<Vec<File>, Error> {
    let reference = Reference { protocol, members: shortcuts::members(protocol) };
    Ok(vec![render("docs/protocol.md", &reference)?, render("docs/options.md", &Options { protocol })?])
}

/// The structs with a section of their own. Parameters are shown with their method.
fn sections(protocol: &Protocol) -> Vec<&Struct> {
    protocol.structs.iter().filter(|s| protocol.methods.iter().all(|m| m.params != s.name)).collect()
}

fn members_of<'a>(members: &'a [Member<'a>], method: &Method) -> Vec<&'a Member<'a>> {
    members.iter().filter(|member| member.method.name == method.name).collect()
}

fn caller(method: &Method) -> &'static str {
    match method.direction {
        Direction::Client => "client",
        Direction::Runtime => "runtime",
        Direction::Both => "either side",
    }
}

/// A link to a heading of the reference. `page` is empty from that page itself.
fn link(heading: &str, page: &str) -> String {
    format!("[{heading}]({page}#{})", heading.to_lowercase().replace('/', ""))
}

fn type_name(protocol: &Protocol, ty: &Type, page: &str) -> String {
    match protocol.resolve(ty) {
        Type::String => "string".into(),
        Type::Integer | Type::Unsigned => "integer".into(),
        Type::Number => "number".into(),
        Type::Bool => "boolean".into(),
        Type::Json => "any JSON".into(),
        Type::Named(name) => link(name, page),
        Type::List(item) => format!("list of {}", type_name(protocol, item, page)),
        Type::Map(value) => format!("map of {}", type_name(protocol, value, page)),
    }
}

fn field_type(protocol: &Protocol, field: &Field, page: &str) -> String {
    if field.duration { "seconds".into() } else { type_name(protocol, &field.ty, page) }
}

fn table(protocol: &Protocol, fields: &[Field]) -> String {
    if fields.is_empty() {
        return "No fields.".into();
    }
    let rows = fields.iter().map(|field| {
        let mark = if field.required { "" } else { "?" };
        format!("\n| `{}`{mark} | {} | {} |", field.name, field_type(protocol, field, ""), cell(&field.doc))
    });
    format!("| Field | Type | Meaning |\n|---|---|---|{}", rows.collect::<String>())
}

fn scope(option: &Field) -> &'static str {
    option.scope.map_or("", Scope::as_str)
}

fn marks(option: &Field) -> String {
    let all = [
        (option.stored, "stored"),
        (option.harmless, "harmless"),
        (option.secret, "secret"),
        (option.native, "native"),
    ];
    all.iter().filter(|(set, _)| *set).map(|(_, mark)| *mark).collect::<Vec<_>>().join(", ")
}

/// Text that cannot break out of a table's cell.
fn cell(text: &str) -> String {
    text.replace('|', "\\|").replace('\n', " ")
}
