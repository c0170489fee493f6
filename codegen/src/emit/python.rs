//! Emits the generated part of the Python SDK. The sync and async twins come from the same templates.

use askama::Template;

use super::shortcuts::{self, Member, Returns};
use super::{NOTICE, WIDTH, comment, quoted, render, store};
use crate::model::{Def, Field, Method, Protocol, Scope, Struct, Type};
use crate::{Error, File};

/// String options that name a file or folder, and so also take an `os.PathLike`.
const PATHS: &[&str] = &["cwd", "credentials", "session_dir", "record", "replay", "executable"];

/// The words in which the sync and async twins differ.
struct Twin {
    is_async: bool,
    module: &'static str,
    class: &'static str,
    keyword: &'static str,
    def: &'static str,
    wait: &'static str,
    dunder: &'static str,
}

const TWINS: [Twin; 2] = [
    Twin { is_async: false, module: "_", class: "", keyword: "", def: "def", wait: "", dunder: "" },
    Twin {
        is_async: true,
        module: "_async_",
        class: "Async",
        keyword: "async ",
        def: "async def",
        wait: "await ",
        dunder: "a",
    },
];

#[derive(Template)]
#[template(path = "python/types.py.j2")]
struct Types<'a> {
    protocol: &'a Protocol,
}

#[derive(Template)]
#[template(path = "python/errors.py.j2")]
struct Errors<'a> {
    protocol: &'a Protocol,
}

#[derive(Template)]
#[template(path = "python/options.py.j2")]
struct Options<'a> {
    protocol: &'a Protocol,
}

#[derive(Template)]
#[template(path = "python/tables.py.j2")]
struct Tables<'a> {
    protocol: &'a Protocol,
}

#[derive(Template)]
#[template(path = "python/client.py.j2")]
struct Client<'a> {
    protocol: &'a Protocol,
    twin: &'a Twin,
}

#[derive(Template)]
#[template(path = "python/agent.py.j2")]
struct Agent<'a> {
    twin: &'a Twin,
}

#[derive(Template)]
#[template(path = "python/shortcuts.py.j2")]
struct Shortcuts<'a> {
    protocol: &'a Protocol,
    twin: &'a Twin,
    members: &'a [Member<'a>],
}

#[derive(Template)]
#[template(path = "python/stream.py.j2")]
struct Stream<'a> {
    twin: &'a Twin,
}

/// The generated modules of `sdks/python/snaffle`.
pub fn emit(protocol: &Protocol) -> Result<Vec<File>, Error> {
    let path = |prefix: &str, module: &str| format!("sdks/python/snaffle/{prefix}{module}.py");
    let mut files = vec![
        render(&path("", "types"), &Types { protocol })?,
        render(&path("", "errors"), &Errors { protocol })?,
        render(&path("", "options"), &Options { protocol })?,
        render(&path("_", "tables"), &Tables { protocol })?,
    ];
    let members = &shortcuts::members(protocol);
    for twin in &TWINS {
        files.push(render(&path(twin.module, "shortcuts"), &Shortcuts { protocol, twin, members })?);
        files.push(render(&path(twin.module, "client"), &Client { protocol, twin })?);
        files.push(render(&path(twin.module, "agent"), &Agent { twin })?);
        files.push(render(&path(twin.module, "stream"), &Stream { twin })?);
    }
    Ok(files)
}

/// The structs that become classes. The parameters of a client's method are keyword arguments instead.
fn classes(protocol: &Protocol) -> Vec<&Struct> {
    let is_arguments = |s: &Struct| protocol.methods.iter().any(|m| m.client_calls() && m.params == s.name);
    protocol.structs.iter().filter(|s| !is_arguments(s)).collect()
}

/// The structs that users write, and so may also write as dicts.
fn dicts(protocol: &Protocol) -> Vec<&Struct> {
    protocol.structs.iter().filter(|s| s.closed && s.name != "Options").collect()
}

fn exports(protocol: &Protocol) -> Vec<&String> {
    let mut names: Vec<_> = (classes(protocol).into_iter().map(|s| &s.name))
        .chain(protocol.enums.iter().map(|e| &e.name))
        .chain(protocol.unions.iter().flat_map(|u| u.unknown.iter().chain([&u.name])))
        .collect();
    names.sort();
    names
}

/// The hint for a value that the SDK gives out. `module` goes before generated names.
fn hint(protocol: &Protocol, ty: &Type, module: &str) -> String {
    match protocol.resolve(ty) {
        Type::String => "str".into(),
        Type::Integer | Type::Unsigned => "int".into(),
        Type::Number => "float".into(),
        Type::Bool => "bool".into(),
        Type::Json => "Any".into(),
        Type::Named(name) => format!("{module}{name}"),
        Type::List(item) => format!("list[{}]", hint(protocol, item, module)),
        Type::Map(value) => format!("dict[str, {}]", hint(protocol, value, module)),
    }
}

/// The hint for a value that users pass in. `module` goes before the names of dicts.
fn lenient_hint(protocol: &Protocol, ty: &Type, module: &str) -> String {
    match protocol.resolve(ty) {
        Type::Named(name) if name == "Options" => "t.Options | Mapping[str, Any]".into(),
        Type::Named(name) if dicts(protocol).iter().any(|s| s.name == *name) => {
            format!("t.{name} | {module}{name}Dict")
        }
        Type::List(item) => format!("Sequence[{}]", lenient_hint(protocol, item, module)),
        Type::Map(value) => format!("Mapping[str, {}]", lenient_hint(protocol, value, module)),
        other => hint(protocol, other, "t."),
    }
}

fn input_hint(protocol: &Protocol, ty: &Type) -> String {
    lenient_hint(protocol, ty, "")
}

fn parameter_hint(protocol: &Protocol, field: &Field) -> String {
    lenient_hint(protocol, &field.ty, "o.")
}

/// A parameter of a shortcut, with its hint and default.
fn shortcut_parameter(protocol: &Protocol, field: &Field) -> String {
    let holders: String = field.id_of.iter().map(|name| format!(" | t.{name}")).collect();
    let default = if field.required { "" } else { " | None = None" };
    format!("{}: {}{holders}{default}", field.name, parameter_hint(protocol, field))
}

fn shortcut_hint(protocol: &Protocol, member: &Member) -> String {
    match member.returns {
        Returns::Nothing => "None".into(),
        Returns::Field(field) => hint(protocol, &field.ty, "t.") + if field.nullable() { " | None" } else { "" },
        Returns::Run | Returns::Whole => format!("t.{}", member.result),
    }
}

fn shortcut_doc(member: &Member) -> String {
    format!("{}\n{}", member.doc, arguments_doc(member.parameters()))
}

/// An option's hint. For a native option, that is what `_scope.py` accepts.
fn option_hint(protocol: &Protocol, field: &Field) -> String {
    let hint = match field.name.as_str() {
        "tools" => "Sequence[str | Tool[..., Any]]",
        "on_permission" => "Guard",
        "hooks" => "Mapping[t.HookName, HookFunction | Sequence[HookFunction]]",
        "extensions" => "Sequence[ExtensionSource | tuple[ExtensionSource, Any] | t.Extension | ExtensionDict]",
        "store" => "t.StoreKind | Store",
        "script" => "Sequence[ScriptPart | Sequence[ScriptPart]]",
        "config" => "Path | bool",
        "add_dirs" | "skills" => "Sequence[Path]",
        name if PATHS.contains(&name) => "Path",
        _ => return input_hint(protocol, &field.ty),
    };
    hint.into()
}

/// A field's hint and default, in a class.
fn declaration(protocol: &Protocol, field: &Field) -> String {
    let hint = hint(protocol, &field.ty, "");
    match &field.ty {
        _ if field.required => hint,
        Type::List(_) => format!("{hint} = empty(list)"),
        Type::Map(_) => format!("{hint} = empty(dict)"),
        Type::Json => format!("{hint} = None"),
        _ => format!("{hint} | None = None"),
    }
}

/// For each field that holds generated classes, its name and how `_model.decode` spells its type.
fn nested(protocol: &Protocol, fields: &[Field]) -> Vec<String> {
    fn spell(protocol: &Protocol, ty: &Type) -> Option<String> {
        match protocol.resolve(ty) {
            Type::Named(name) if !matches!(protocol.def(name), Some(Def::Enum(_))) => Some(name.clone()),
            Type::List(item) => Some(format!("[{}]", spell(protocol, item)?)),
            Type::Map(value) => Some(format!("{{{}}}", spell(protocol, value)?)),
            _ => None,
        }
    }
    fields.iter().filter_map(|f| Some(tuple(&[&f.name, &spell(protocol, &f.ty)?]))).collect()
}

fn secrets(structure: &Struct) -> Vec<&str> {
    structure.fields.iter().filter(|f| f.secret).map(|f| f.name.as_str()).collect()
}

fn process_options(protocol: &Protocol) -> Vec<&str> {
    protocol.options().iter().filter(|f| f.scope == Some(Scope::Process)).map(|f| f.name.as_str()).collect()
}

fn per_call(option: &Field) -> bool {
    option.scope == Some(Scope::Call)
}

fn has_required(structure: &Struct) -> bool {
    structure.fields.iter().any(|field| field.required)
}

fn store_methods(protocol: &Protocol) -> Vec<store::StoreMethod<'_>> {
    store::methods(protocol)
}

fn names<'a>(fields: &[&'a Field]) -> Vec<&'a str> {
    fields.iter().map(|f| f.name.as_str()).collect()
}

/// Inside `Store`, `list` is a method.
fn store_hint(protocol: &Protocol, field: &Field) -> String {
    let hint = hint(protocol, &field.ty, "t.").replace("list[", "builtins.list[");
    if field.required { hint } else { format!("{hint} | None") }
}

fn tuple(items: &[&str]) -> String {
    let items: Vec<_> = items.iter().map(|item| quoted(item)).collect();
    format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
}

fn field_doc(field: &Field) -> String {
    format!("{}{}", field.doc, if field.duration { " In seconds." } else { "" })
}

fn arguments_doc<'a>(fields: impl IntoIterator<Item = &'a Field>) -> String {
    fields.into_iter().map(|f| format!("\n- `{}`: {}", f.name, field_doc(f))).collect()
}

fn method_doc(method: &Method, fields: &[Field]) -> String {
    let arguments = arguments_doc(fields);
    let errors =
        if method.errors.is_empty() { String::new() } else { format!("\n\nRaises {}.", method.errors.join(", ")) };
    format!("{}\n{arguments}{errors}", method.doc)
}

/// A docstring, indented `depth` times.
fn docstring(text: &str, depth: usize) -> String {
    let indent = "    ".repeat(depth);
    let text = format!("\"\"\"{}", text.trim().replace('\\', "\\\\").replace('"', "\\\""));
    if text.contains('\n') || indent.len() + text.len() + 3 > WIDTH {
        format!("{}\n{indent}\"\"\"", comment(&text, &indent))
    } else {
        format!("{indent}{text}\"\"\"")
    }
}
