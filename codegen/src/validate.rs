//! Refuses a model whose parts do not fit together, so that emitters can trust every name.

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::Error;
use crate::model::{Def, Protocol};

/// Python is the one language in which a field cannot have these names.
const PYTHON_KEYWORDS: &str = "and as assert async await break class continue def del elif else except finally for \
    from global if import in is lambda nonlocal not or pass raise return self try while with yield";

pub(crate) fn validate(protocol: &Protocol) -> Result<(), Error> {
    names(protocol)?;
    fields(protocol)?;
    methods(protocol)?;
    shortcuts(protocol)?;
    error_codes(protocol)
}

/// Types, error classes and unknown variants share one namespace in every SDK.
fn names(protocol: &Protocol) -> Result<(), Error> {
    let names = (protocol.structs.iter().map(|s| ("$defs", &s.name)))
        .chain(protocol.enums.iter().map(|e| ("$defs", &e.name)))
        .chain(protocol.unions.iter().map(|u| ("$defs", &u.name)))
        .chain(protocol.aliases.iter().map(|a| ("$defs", &a.name)))
        .chain(protocol.unions.iter().filter_map(|u| Some(("$defs", u.unknown.as_ref()?))))
        .chain(protocol.errors.iter().map(|e| ("x-errors", &e.name)));
    let mut seen = Vec::new();
    for (table, name) in names {
        let at = format!("#/{table}/{name}");
        if *name != name.to_upper_camel_case() {
            return Err(Error::refused(at, format!("name it `{}`", name.to_upper_camel_case())));
        }
        if seen.contains(&name) {
            return Err(Error::refused(at, "a type or error already has this name; rename one"));
        }
        seen.push(name);
    }
    Ok(())
}

fn fields(protocol: &Protocol) -> Result<(), Error> {
    for structure in &protocol.structs {
        let at = format!("#/$defs/{}", structure.name);
        if structure.tag.is_some() && protocol.union_of(&structure.name).is_none() {
            return Err(Error::refused(at, "it has a `type` constant but is in no union; add it to one"));
        }
        for field in &structure.fields {
            let at = format!("{at}/properties/{}", field.name);
            if field.name != field.name.to_snake_case() {
                return Err(Error::refused(at, format!("name it `{}`", field.name.to_snake_case())));
            }
            if PYTHON_KEYWORDS.split(' ').any(|keyword| keyword == field.name) {
                return Err(Error::refused(at, "this is a keyword in Python; choose another name"));
            }
            if field.secret && field.stored {
                return Err(Error::refused(at, "a secret is never stored; remove `x-stored`"));
            }
            if structure.name == "Options" && (field.required || field.scope.is_none()) {
                return Err(Error::refused(at, "an option is optional and has an `x-scope`"));
            }
            defined(protocol, &at, field.ty.named())?;
            field.id_of.iter().try_for_each(|name| defined(protocol, &at, Some(name.as_str())))?;
        }
    }
    protocol.aliases.iter().try_for_each(|a| defined(protocol, &format!("#/$defs/{}", a.name), a.ty.named()))
}

fn methods(protocol: &Protocol) -> Result<(), Error> {
    for method in &protocol.methods {
        let at = format!("#/x-methods/{}", method.name);
        if let Some(name) = method.result.iter().chain([&method.params]).find(|n| protocol.structure(n).is_none()) {
            return Err(Error::refused(at, format!("`{name}` must be an object in `$defs`, so that it can grow")));
        }
        if let Some(name) = method.errors.iter().find(|name| protocol.errors.iter().all(|e| e.name != **name)) {
            return Err(Error::refused(at, format!("`{name}` is not in `x-errors`; add it")));
        }
    }
    Ok(())
}

fn shortcuts(protocol: &Protocol) -> Result<(), Error> {
    let mut seen = Vec::new();
    for (method, shortcut) in protocol.methods.iter().flat_map(|m| m.shortcuts.iter().map(move |s| (m, s))) {
        let at = format!("#/x-methods/{}/shortcuts/{}", method.name, shortcut.name);
        if !method.client_calls() || method.result.is_none() {
            return Err(Error::refused(at, "only a client's request can have a shortcut; remove it"));
        }
        if shortcut.name != shortcut.name.to_snake_case() || seen.contains(&&shortcut.name) {
            return Err(Error::refused(at, "give it a name of its own, in snake case"));
        }
        seen.push(&shortcut.name);
        let optional = |name: &String| protocol.parameters(method).iter().any(|f| f.name == *name && !f.required);
        if let Some(name) = shortcut.positional.iter().chain(shortcut.named.iter().flatten()).find(|n| !optional(n)) {
            return Err(Error::refused(at, format!("`{name}` is no optional parameter of the method; remove it")));
        }
    }
    Ok(())
}

fn error_codes(protocol: &Protocol) -> Result<(), Error> {
    match protocol.def("ErrorCode") {
        Some(Def::Enum(codes)) if codes.values.iter().eq(protocol.errors.iter().map(|e| &e.name)) => Ok(()),
        _ => Err(Error::refused("#/$defs/ErrorCode", "write an enum of the names in `x-errors`, in their order")),
    }
}

fn defined(protocol: &Protocol, at: &str, name: Option<&str>) -> Result<(), Error> {
    match name {
        Some(name) if protocol.def(name).is_none() => Err(Error::refused(at, format!("`{name}` is not in `$defs`"))),
        _ => Ok(()),
    }
}
