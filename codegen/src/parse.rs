//! Reads the schema into the model, and refuses each construct outside the subset where it stands.

use serde_json::Value;

use crate::model::{
    Alias, Direction, Enum, ErrorClass, Field, Member, Method, Protocol, Scope, Shortcut, Struct, Type, Union,
};
use crate::{Error, validate};

/// Keywords that narrow the values of a type without changing it. Validators enforce them; the generator does not.
const CONSTRAINTS: &[&str] =
    &["minimum", "exclusiveMinimum", "maximum", "minLength", "maxLength", "pattern", "minItems", "contentEncoding"];
const ANNOTATIONS: &[&str] = &[
    "description",
    "x-duration",
    "x-secret",
    "x-scope",
    "x-stored",
    "x-harmless",
    "x-internal",
    "x-native",
    "x-id-of",
];

/// The model of a schema's text.
pub fn parse(schema: &str) -> Result<Protocol, Error> {
    let value: Value = serde_json::from_str(schema)?;
    let root = Node { value: &value, at: "#".into() };
    root.only(&[&["$schema", "$id", "title", "description", "$defs", "x-version", "x-methods", "x-errors"]])?;
    let version = root.need("x-version")?;
    let mut protocol = Protocol {
        version: version.value.as_u64().ok_or_else(|| version.refuse("write a whole number"))?,
        doc: root.doc()?,
        ..Protocol::default()
    };

    let (unions, others): (Vec<_>, Vec<_>) =
        root.need("$defs")?.entries()?.into_iter().partition(|(_, node)| node.has("oneOf"));
    for (name, node) in others {
        definition(&mut protocol, name, &node)?;
    }
    for (name, node) in unions {
        protocol.unions.push(union(&protocol, name, &node)?);
    }
    for (name, node) in root.need("x-errors")?.entries()? {
        protocol.errors.push(error_class(name, &node)?);
    }
    for (name, node) in root.need("x-methods")?.entries()? {
        protocol.methods.push(method(name, &node)?);
    }
    validate::validate(&protocol)?;
    Ok(protocol)
}

/// The model of types that someone else named: there are no methods, and a union's members need no `type`.
pub(crate) fn foreign_types(schema: &Value) -> Result<Protocol, Error> {
    let mut protocol = Protocol::default();
    for (name, node) in (Node { value: schema, at: "#".into() }).need("$defs")?.entries()? {
        let Some(choices) = node.get("oneOf") else {
            definition(&mut protocol, name, &node)?;
            continue;
        };
        let member = |choice: &Node| Ok(Member { name: choice.reference()?, tag: String::new() });
        let members = choices.items()?.iter().map(member).collect::<Result<_, Error>>()?;
        protocol.unions.push(Union { name, doc: node.doc()?, members, common: Vec::new(), unknown: None });
    }
    Ok(protocol)
}

fn definition(protocol: &mut Protocol, name: String, node: &Node) -> Result<(), Error> {
    let doc = node.doc()?;
    if node.flag("x-any")? {
        node.only(&[&["description", "x-any"]])?;
        if name != "Json" {
            return Err(node.refuse("only `Json` may be any value; refer to it"));
        }
        protocol.aliases.push(Alias { name, doc, ty: Type::Json });
    } else if let Some(values) = node.get("enum") {
        node.only(&[&["description", "type", "enum", "x-open"]])?;
        protocol.enums.push(Enum { name, doc, values: values.strings()?, open: node.flag("x-open")? });
    } else if node.value["type"] == "object" && !node.value["additionalProperties"].is_object() {
        protocol.structs.push(structure(name, doc, node)?);
    } else if node.has("$ref") {
        return Err(node.refuse("this only renames another type; refer to that one"));
    } else {
        protocol.aliases.push(Alias { name, doc, ty: ty(node, &["description"])? });
    }
    Ok(())
}

fn structure(name: String, doc: String, node: &Node) -> Result<Struct, Error> {
    node.only(&[&["description", "type", "properties", "required", "additionalProperties"]])?;
    let required = node.list("required")?.unwrap_or_default();
    let properties = node.get("properties").map(|n| n.entries()).transpose()?.unwrap_or_default();
    if let Some(missing) = required.iter().find(|name| properties.iter().all(|(key, _)| key != *name)) {
        return Err(node.refuse(format!("`{missing}` is required but is not a property; add it")));
    }
    let closed = node.value["additionalProperties"] == false;
    let mut structure = Struct { name, doc, fields: Vec::new(), closed, tag: None };
    for (name, property) in properties {
        let required = required.contains(&name);
        match property.get("const") {
            Some(tag) if name == "type" && required => {
                property.only(&[&["description", "type", "const"]])?;
                structure.tag = Some(tag.string()?);
            }
            Some(_) => return Err(property.refuse("only a required property named `type` may be a constant")),
            None => structure.fields.push(field(name, required, &property)?),
        }
    }
    Ok(structure)
}

fn field(name: String, required: bool, node: &Node) -> Result<Field, Error> {
    let scopes = [("process", Scope::Process), ("session", Scope::Session), ("call", Scope::Call)];
    let field = Field {
        name,
        doc: node.get("description").map(|n| n.string()).transpose()?.unwrap_or_default(),
        ty: ty(node, ANNOTATIONS)?,
        required,
        duration: node.flag("x-duration")?,
        secret: node.flag("x-secret")?,
        scope: node.get("x-scope").map(|n| n.choice(&scopes)).transpose()?,
        stored: node.flag("x-stored")?,
        harmless: node.flag("x-harmless")?,
        internal: node.flag("x-internal")?,
        native: node.flag("x-native")?,
        id_of: node.list("x-id-of")?.unwrap_or_default(),
    };
    if field.duration && field.ty != Type::Number {
        return Err(node.refuse("a duration is a `number` of seconds"));
    }
    Ok(field)
}

/// The type that a node describes. `also` lists the other keywords that the node may hold.
fn ty(node: &Node, also: &[&str]) -> Result<Type, Error> {
    if node.has("$ref") {
        node.only(&[&["$ref"], also])?;
        let name = node.reference()?;
        return Ok(if name == "Json" { Type::Json } else { Type::Named(name) });
    }
    if ["enum", "oneOf", "properties"].iter().any(|key| node.has(key)) {
        return Err(node.refuse("enums, unions and objects need a name; move this to `$defs`"));
    }
    node.only(&[&["type", "items", "additionalProperties"], CONSTRAINTS, also])?;
    Ok(match node.value["type"].as_str() {
        Some("string") => Type::String,
        Some("integer") if node.value["minimum"].as_u64().is_some() => Type::Unsigned,
        Some("integer") => Type::Integer,
        Some("number") => Type::Number,
        Some("boolean") => Type::Bool,
        Some("array") => Type::List(Box::new(ty(&node.need("items")?, &["description"])?)),
        Some("object") => Type::Map(Box::new(ty(&node.need("additionalProperties")?, &["description"])?)),
        _ => {
            return Err(node.refuse(
                "`type` must be one of string, integer, number, boolean, array and object; \
                 in place of null leave the property out, and for any value refer to `Json`",
            ));
        }
    })
}

fn union(protocol: &Protocol, name: String, node: &Node) -> Result<Union, Error> {
    node.only(&[&["description", "oneOf", "x-open", "x-unknown"]])?;
    let unknown = node.get("x-unknown").map(|n| n.string()).transpose()?;
    if node.flag("x-open")? != unknown.is_some() {
        return Err(node.refuse("`x-open` and `x-unknown` go together; write both or neither"));
    }
    let mut members: Vec<Member> = Vec::new();
    let mut common: Option<Vec<Field>> = None;
    for choice in node.need("oneOf")?.items()? {
        choice.only(&[&["$ref"]])?;
        let name = choice.reference()?;
        let Some(Struct { tag: Some(tag), fields, .. }) = protocol.structure(&name) else {
            return Err(choice.refuse(format!("`{name}` must be an object with a `type` constant")));
        };
        if let Some(other) = protocol.union_of(&name) {
            return Err(choice.refuse(format!("`{name}` is already a member of `{}`; define another", other.name)));
        }
        if members.iter().any(|member| member.tag == *tag) {
            return Err(choice.refuse(format!("two members have the type `{tag}`; rename one")));
        }
        common
            .get_or_insert_with(|| fields.clone())
            .retain(|a| fields.iter().any(|b| (&a.name, &a.ty, a.required) == (&b.name, &b.ty, b.required)));
        members.push(Member { name, tag: tag.clone() });
    }
    let common = common.ok_or_else(|| node.refuse("a union needs a member"))?;
    Ok(Union { name, doc: node.doc()?, members, common, unknown })
}

fn error_class(name: String, node: &Node) -> Result<ErrorClass, Error> {
    node.only(&[&["description", "code"]])?;
    let code = node.need("code")?;
    let code = code.value.as_i64().ok_or_else(|| code.refuse("write a whole number"))?;
    Ok(ErrorClass { name, doc: node.doc()?, code })
}

fn method(name: String, node: &Node) -> Result<Method, Error> {
    node.only(&[&["description", "direction", "notification", "params", "result", "errors", "shortcuts"]])?;
    let directions = [("client", Direction::Client), ("runtime", Direction::Runtime), ("both", Direction::Both)];
    let result = node.get("result").map(|n| n.reference()).transpose()?;
    if node.flag("notification")? == result.is_some() {
        return Err(node.refuse("write either a `result` or `\"notification\": true`"));
    }
    let doc = node.doc()?;
    let shortcuts = node.get("shortcuts").map(|n| n.entries()).transpose()?.unwrap_or_default();
    Ok(Method {
        name,
        shortcuts: shortcuts.into_iter().map(|(name, node)| shortcut(name, &doc, &node)).collect::<Result<_, _>>()?,
        doc,
        direction: node.need("direction")?.choice(&directions)?,
        params: node.need("params")?.reference()?,
        result,
        errors: node.list("errors")?.unwrap_or_default(),
    })
}

fn shortcut(name: String, method_doc: &str, node: &Node) -> Result<Shortcut, Error> {
    node.only(&[&["description", "positional", "named"]])?;
    Ok(Shortcut {
        name,
        doc: if node.has("description") { node.doc()? } else { method_doc.into() },
        positional: node.list("positional")?.unwrap_or_default(),
        named: node.list("named")?,
    })
}

/// A part of the schema that knows where it is.
struct Node<'a> {
    value: &'a Value,
    at: String,
}

impl<'a> Node<'a> {
    fn refuse(&self, why: impl Into<String>) -> Error {
        Error::refused(&self.at, why)
    }

    fn child(&self, key: &str, value: &'a Value) -> Self {
        Self { value, at: format!("{}/{key}", self.at) }
    }

    fn has(&self, key: &str) -> bool {
        self.value.get(key).is_some()
    }

    fn get(&self, key: &str) -> Option<Self> {
        self.value.get(key).map(|value| self.child(key, value))
    }

    fn need(&self, key: &str) -> Result<Self, Error> {
        self.get(key).ok_or_else(|| self.refuse(format!("add `{key}`")))
    }

    /// Refuses every keyword but these.
    fn only(&self, allowed: &[&[&str]]) -> Result<(), Error> {
        let allowed = allowed.concat();
        match self.entries()?.iter().find(|(key, _)| !allowed.contains(&key.as_str())) {
            Some((key, _)) => Err(self.refuse(format!("`{key}` is not supported here; use {}", allowed.join(", ")))),
            None => Ok(()),
        }
    }

    fn entries(&self) -> Result<Vec<(String, Self)>, Error> {
        let object = self.value.as_object().ok_or_else(|| self.refuse("write an object"))?;
        Ok(object.iter().map(|(key, value)| (key.clone(), self.child(key, value))).collect())
    }

    fn items(&self) -> Result<Vec<Self>, Error> {
        let array = self.value.as_array().ok_or_else(|| self.refuse("write an array"))?;
        Ok(array.iter().enumerate().map(|(index, value)| self.child(&index.to_string(), value)).collect())
    }

    fn string(&self) -> Result<String, Error> {
        self.value.as_str().map(str::to_owned).ok_or_else(|| self.refuse("write a string"))
    }

    fn strings(&self) -> Result<Vec<String>, Error> {
        self.items()?.iter().map(Self::string).collect()
    }

    fn list(&self, key: &str) -> Result<Option<Vec<String>>, Error> {
        self.get(key).map(|node| node.strings()).transpose()
    }

    fn doc(&self) -> Result<String, Error> {
        self.need("description")?.string()
    }

    fn flag(&self, key: &str) -> Result<bool, Error> {
        self.get(key).map_or(Ok(false), |node| node.value.as_bool().ok_or_else(|| node.refuse("write true or false")))
    }

    fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Error> {
        choices.iter().find(|(name, _)| self.value == name).map(|(_, choice)| *choice).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            self.refuse(format!("write one of {}", names.join(", ")))
        })
    }

    /// The name in `{"$ref": "#/$defs/Name"}`.
    fn reference(&self) -> Result<String, Error> {
        let target = self.need("$ref")?.string()?;
        target.strip_prefix("#/$defs/").map(str::to_owned).ok_or_else(|| self.refuse("refer to `#/$defs/Name`"))
    }
}
