//! Emits the generated half of the Go SDK, already as gofmt would leave it.

use askama::Template;
use heck::{ToSnakeCase, ToUpperCamelCase};

use super::shortcuts::{self, Member, Returns};
use super::{NOTICE, comment, quoted, render, store};
use crate::model::{Def, Field, Protocol, Struct, Type};
use crate::{Error, File};

/// Words that Go writes in capitals.
const INITIALISMS: &[&str] = &["api", "html", "id", "json", "mcp", "pid", "ttl", "url", "usd"];

/// Wire types whose plain names belong to the forms that users write.
const WIRE_ONLY: &[&str] = &["Extension", "Hook"];

/// Optional numbers for which 0 differs from absent. They are pointers; in the rest, the zero value means absent.
const ZERO_COUNTS: &[&str] = &["after", "cache_read", "cache_write", "cost_usd", "keep_tokens", "max_retries"];

#[derive(Template)]
#[template(path = "go/types.go.j2")]
struct Types<'a> {
    protocol: &'a Protocol,
}

#[derive(Template)]
#[template(path = "go/errors.go.j2")]
struct Errors<'a> {
    protocol: &'a Protocol,
}

#[derive(Template)]
#[template(path = "go/client.go.j2")]
struct Client<'a> {
    protocol: &'a Protocol,
}

#[derive(Template)]
#[template(path = "go/store.go.j2")]
struct Store<'a> {
    protocol: &'a Protocol,
    methods: Vec<store::StoreMethod<'a>>,
}

#[derive(Template)]
#[template(path = "go/shortcuts.go.j2")]
struct Shortcuts<'a> {
    protocol: &'a Protocol,
    members: Vec<Member<'a>>,
}

/// The `_gen.go` files of `sdks/go`.
pub fn emit(protocol: &Protocol) -> Result<Vec<File>, Error> {
    Ok(vec![
        render("sdks/go/types_gen.go", &Types { protocol })?,
        render("sdks/go/errors_gen.go", &Errors { protocol })?,
        render("sdks/go/client_gen.go", &Client { protocol })?,
        render("sdks/go/store_gen.go", &Store { protocol, methods: store::methods(protocol) })?,
        render("sdks/go/shortcuts_gen.go", &Shortcuts { protocol, members: shortcuts::members(protocol) })?,
    ])
}

/// A name from the schema, in any case, as Go exports it.
fn exported(name: &str) -> String {
    let word = |word: &str| if INITIALISMS.contains(&word) { word.to_uppercase() } else { word.to_upper_camel_case() };
    name.to_snake_case().split('_').map(word).collect()
}

/// A field's name as a parameter.
fn parameter(field: &Field) -> String {
    let (first, rest) = field.name.split_once('_').unwrap_or((&field.name, ""));
    format!("{first}{}", exported(rest))
}

/// The Go name of a definition.
fn declared(name: &str) -> String {
    if WIRE_ONLY.contains(&name) { format!("Wire{name}") } else { exported(name) }
}

/// A doc comment, which in Go starts with the name.
fn doc(name: &str, text: &str, indent: &str) -> String {
    comment(&format!("{name}: {text}"), &format!("{indent}// "))
}

/// A type, with aliases written out: `[]string` tells a reader more than a name for it would.
fn type_name(protocol: &Protocol, ty: &Type) -> String {
    match protocol.resolve(ty) {
        Type::String => "string".into(),
        Type::Integer | Type::Unsigned => "int".into(),
        Type::Number => "float64".into(),
        Type::Bool => "bool".into(),
        Type::Json => "any".into(),
        Type::Named(name) => declared(name),
        Type::List(item) => format!("[]{}", type_name(protocol, item)),
        Type::Map(value) => format!("map[string]{}", type_name(protocol, value)),
    }
}

fn field_type(protocol: &Protocol, field: &Field) -> String {
    let plain = type_name(protocol, &field.ty);
    let pointer = match (protocol.resolve(&field.ty), field.name.as_str()) {
        _ if field.duration => return "time.Duration".into(),
        (_, "tools") if field.native => return "[]Tool".into(),
        (_, "hooks") if field.native => return "[]Hook".into(),
        (_, "extensions") if field.native => return "[]Extension".into(),
        (_, "on_permission") if field.native => return "PermissionFunc".into(),
        (_, "store") if field.native => return "any".into(),
        (Type::Json, "input") => return "map[string]any".into(),
        (Type::Json, "output" | "opaque") => return "json.RawMessage".into(),
        // Milliseconds since 1970 do not fit an int of 32 bits.
        (Type::Integer | Type::Unsigned, name) if name == "time" || name.ends_with("_at") => return "int64".into(),
        (Type::Integer | Type::Unsigned | Type::Number, name) => ZERO_COUNTS.contains(&name),
        (Type::Bool, _) => field.doc.contains("Default: true"),
        (Type::Named(name), _) => protocol.structure(name).is_some(),
        _ => false,
    };
    if pointer && !field.required { format!("*{plain}") } else { plain }
}

/// A field's declaration, with its comment.
fn declare(protocol: &Protocol, field: &Field) -> String {
    let name = exported(&field.name);
    let json = format!("json:\"{}{}\"", field.name, if field.required { "" } else { ",omitempty" });
    let secret = if field.secret { " secret:\"true\"" } else { "" };
    format!("{}\n\t{name} {} `{json}{secret}`", doc(&name, &field.doc, "\t"), field_type(protocol, field))
}

fn shortcut_type(protocol: &Protocol, member: &Member) -> String {
    match member.returns {
        Returns::Nothing => "error".into(),
        Returns::Field(field) => format!("({}, error)", field_type(protocol, field)),
        Returns::Run | Returns::Whole => format!("(*{}, error)", declared(member.result)),
    }
}

/// The call of the client's method that a shortcut makes.
fn shortcut_call(member: &Member) -> String {
    let session = member.of_session.then(|| "SessionID: s.ID".into());
    let positional = member.positional.iter().map(|f| format!("{}: {}", exported(&f.name), parameter(f)));
    let named = member.named.iter().map(|f| format!("{0}: o.{0}", exported(&f.name)));
    let fields: Vec<_> = session.into_iter().chain(positional).chain(named).collect();
    let agent = if member.of_session { "s.agent" } else { "a" };
    let (method, params) = (exported(&member.method.name), declared(&member.method.params));
    format!("{agent}.Client().{method}(ctx, {params}{{{}}})", fields.join(", "))
}

fn takes_duration(members: &[Member]) -> bool {
    members.iter().flat_map(Member::parameters).any(|field| field.duration)
}

/// Whether encoding/json cannot decode a struct unaided, because it holds a duration or a union, or would scan the
/// text of a message once more for it.
fn needs_decoder(protocol: &Protocol, structure: &Struct) -> bool {
    structure.fields.iter().any(|field| {
        let named = protocol.resolve(&field.ty).named();
        field.duration
            || named.is_some_and(|name| name == "Message" || matches!(protocol.def(name), Some(Def::Union(_))))
    })
}

/// The structs that have a decoder and come in lists.
fn listed_with_decoder(protocol: &Protocol) -> Vec<String> {
    let listed = |s: &Struct| {
        let list = Type::List(Box::new(Type::Named(s.name.clone())));
        protocol.structs.iter().flat_map(|s| &s.fields).any(|field| *protocol.resolve(&field.ty) == list)
    };
    protocol.structs.iter().filter(|s| needs_decoder(protocol, s) && listed(s)).map(|s| declared(&s.name)).collect()
}

/// The receiver of a union member's methods. Programs switch on the members of open unions, and with a pointer a `case`
/// of the wrong form does not compile. They write the members of closed ones, which is shorter with a value.
fn receiver(protocol: &Protocol, structure: &Struct) -> String {
    let open = protocol.union_of(&structure.name).is_some_and(|union| union.unknown.is_some());
    format!("{}{}", if open { "*" } else { "" }, declared(&structure.name))
}

fn has_secret(structure: &Struct) -> bool {
    structure.fields.iter().any(|field| field.secret)
}
