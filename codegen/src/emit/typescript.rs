//! Emits the generated half of the TypeScript SDK: types, error classes, the client, and the table that maps names.

use askama::Template;
use heck::ToLowerCamelCase;

use super::shortcuts::{self, Member, Returns};
use super::{NOTICE, comment, quoted, render, store};
use crate::model::{Def, Field, Method, Protocol, Scope, Type};
use crate::{Error, File};

#[derive(Template)]
#[template(path = "typescript/types.ts.j2")]
struct Types<'a> {
    protocol: &'a Protocol,
}

#[derive(Template)]
#[template(path = "typescript/shapes.ts.j2")]
struct Shapes<'a> {
    protocol: &'a Protocol,
}

#[derive(Template)]
#[template(path = "typescript/errors.ts.j2")]
struct Errors<'a> {
    protocol: &'a Protocol,
}

#[derive(Template)]
#[template(path = "typescript/client.ts.j2")]
struct Client<'a> {
    protocol: &'a Protocol,
}

#[derive(Template)]
#[template(path = "typescript/store.ts.j2")]
struct Store<'a> {
    methods: Vec<store::StoreMethod<'a>>,
}

#[derive(Template)]
#[template(path = "typescript/shortcuts.ts.j2")]
struct Shortcuts<'a> {
    members: Vec<Member<'a>>,
}

/// The modules of `sdks/typescript/src/generated`.
pub fn emit(protocol: &Protocol) -> Result<Vec<File>, Error> {
    Ok(vec![
        render("sdks/typescript/src/generated/types.ts", &Types { protocol })?,
        render("sdks/typescript/src/generated/shapes.ts", &Shapes { protocol })?,
        render("sdks/typescript/src/generated/errors.ts", &Errors { protocol })?,
        render("sdks/typescript/src/generated/client.ts", &Client { protocol })?,
        render("sdks/typescript/src/generated/store.ts", &Store { methods: store::methods(protocol) })?,
        render("sdks/typescript/src/generated/shortcuts.ts", &Shortcuts { members: shortcuts::members(protocol) })?,
    ])
}

/// A JSDoc comment, on one line if it fits.
fn doc(text: &str, indent: &str) -> String {
    let text = text.replace("*/", "*\\/");
    let lines = comment(&text, &format!("{indent} * "));
    if lines.contains('\n') { format!("{indent}/**\n{lines}\n{indent} */") } else { format!("{indent}/** {text} */") }
}

fn property(field: &Field) -> String {
    field.name.to_lower_camel_case() + if field.duration { "Ms" } else { "" }
}

/// A property's declaration, with its comment.
fn declare(field: &Field) -> String {
    let text = if field.duration { format!("{} In milliseconds.", field.doc) } else { field.doc.clone() };
    let ty = match field.name.as_str() {
        _ if field.native => format!("NativeOptions<Output>[{}]", quoted(&property(field))),
        // A tool's arguments are always an object.
        "input" if field.ty == Type::Json => "Record<string, unknown>".into(),
        _ => type_name(&field.ty, ""),
    };
    let (mark, or_absent) = if field.required { ("", "") } else { ("?", " | undefined") };
    format!("{}\n  {}{mark}: {ty}{or_absent};", doc(&text, "  "), property(field))
}

fn type_name(ty: &Type, namespace: &str) -> String {
    match ty {
        Type::String => "string".into(),
        Type::Integer | Type::Unsigned | Type::Number => "number".into(),
        Type::Bool => "boolean".into(),
        Type::Json => "unknown".into(),
        Type::Named(name) => format!("{namespace}{name}"),
        Type::List(item) => format!("{}[]", type_name(item, namespace)),
        Type::Map(value) => format!("Record<string, {}>", type_name(value, namespace)),
    }
}

/// How the codec converts a type. Nothing, for one that crosses the wire as it is: users' own data is among those.
fn shape(protocol: &Protocol, ty: &Type) -> Option<String> {
    match ty {
        Type::List(item) => shape(protocol, item).map(|item| format!("{{ list: {item} }}")),
        Type::Map(value) => shape(protocol, value).map(|value| format!("{{ map: {value} }}")),
        Type::Named(name) => match protocol.def(name)? {
            Def::Struct(_) | Def::Union(_) => Some(quoted(name)),
            Def::Alias(alias) => shape(protocol, &alias.ty),
            Def::Enum(_) => None,
        },
        _ => None,
    }
}

/// A field's row in the codec's table.
fn row(protocol: &Protocol, field: &Field) -> String {
    let shape = if field.duration { Some(quoted("duration")) } else { shape(protocol, &field.ty) };
    let cells: Vec<_> = [quoted(&field.name), quoted(&property(field))].into_iter().chain(shape).collect();
    format!("[{}]", cells.join(", "))
}

/// The options that users may set for one call, or the rest.
fn options(protocol: &Protocol, per_call: bool) -> Vec<&Field> {
    protocol.options().iter().filter(|f| !f.internal && (f.scope == Some(Scope::Call)) == per_call).collect()
}

fn camel(name: &str) -> String {
    name.to_lower_camel_case()
}

/// A shortcut's parameter that is given by position.
fn shortcut_parameter(field: &Field) -> String {
    let holders: String = field.id_of.iter().map(|name| format!(" | types.{name}")).collect();
    format!("{}{}: {}{holders}", property(field), if field.required { "" } else { "?" }, type_name(&field.ty, "types."))
}

/// A shortcut's last parameter, which holds those that are given by name.
fn shortcut_options(member: &Member) -> String {
    let base = if member.runs() { "WatchOptions" } else { "RequestOptions" };
    if member.named.is_empty() {
        return format!("options: {base} = {{}}");
    }
    let names: Vec<_> = member.named.iter().map(|field| property(field)).collect();
    let keys: Vec<_> = names.iter().map(|name| quoted(name)).collect();
    let (names, keys, params) = (names.join(", "), keys.join(" | "), &member.method.params);
    format!("{{ {names}, ...options }}: Pick<types.{params}, {keys}> & {base} = {{}}")
}

/// The parameters of a shortcut's method, as an object literal.
fn shortcut_params(member: &Member) -> String {
    let given = member.parameters().into_iter().map(|field| match property(field) {
        name if field.id_of.is_empty() => name,
        name => format!("{name}: idOf({name})"),
    });
    let all: Vec<_> = member.of_session.then(|| "sessionId: this.id".into()).into_iter().chain(given).collect();
    if all.is_empty() { "{}".into() } else { format!("{{ {} }}", all.join(", ")) }
}

fn shortcut_type(member: &Member) -> String {
    match member.returns {
        Returns::Nothing => "void".into(),
        Returns::Field(field) => type_name(&field.ty, "types.") + if field.required { "" } else { " | undefined" },
        Returns::Run => "types.RunResult<Output>".into(),
        Returns::Whole => format!("types.{}", member.result),
    }
}

fn has_required(protocol: &Protocol, name: &str) -> bool {
    protocol.structure(name).is_none_or(|s| s.fields.iter().any(|field| field.required))
}

fn method_doc(method: &Method) -> String {
    let throws = method.errors.iter().map(|error| format!("\n@throws {{{error}}}"));
    doc(&std::iter::once(method.doc.clone()).chain(throws).collect::<String>(), "  ")
}
