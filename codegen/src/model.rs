//! The protocol as the emitters see it. Everything keeps the schema's order, and every name resolves.

/// The whole protocol.
#[derive(Debug, Default)]
pub struct Protocol {
    /// The root's `x-version`.
    pub version: u64,
    /// The root's description.
    pub doc: String,
    /// Objects with properties.
    pub structs: Vec<Struct>,
    /// String enums.
    pub enums: Vec<Enum>,
    /// Tagged unions.
    pub unions: Vec<Union>,
    /// Named scalars, lists and maps, and `Json`.
    pub aliases: Vec<Alias>,
    /// The root's `x-methods`.
    pub methods: Vec<Method>,
    /// The root's `x-errors`.
    pub errors: Vec<ErrorClass>,
}

/// The type of a field, an element or an alias.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Type {
    /// Text.
    String,
    /// An integer that may be negative.
    Integer,
    /// An integer whose `minimum` is 0 or more.
    Unsigned,
    /// A floating-point number.
    Number,
    /// True or false.
    Bool,
    /// Any JSON value.
    Json,
    /// A struct, enum, union or alias: see [`Protocol::def`].
    Named(String),
    /// An array.
    List(Box<Type>),
    /// An object with free keys.
    Map(Box<Type>),
}

/// What a [`Type::Named`] names.
#[derive(Debug, Clone, Copy)]
pub enum Def<'a> {
    /// An object with properties.
    Struct(&'a Struct),
    /// A string enum.
    Enum(&'a Enum),
    /// A tagged union.
    Union(&'a Union),
    /// Another name for a type.
    Alias(&'a Alias),
}

/// An object with properties.
#[derive(Debug)]
pub struct Struct {
    /// Its name in `$defs`.
    pub name: String,
    /// Its description.
    pub doc: String,
    /// Its properties, without the `type` constant.
    pub fields: Vec<Field>,
    /// Whether unknown properties are an error.
    pub closed: bool,
    /// Its `type` constant, when it is a member of a union.
    pub tag: Option<String>,
}

/// A property of an object.
#[derive(Debug, Clone)]
pub struct Field {
    /// Its name on the wire, in snake case.
    pub name: String,
    /// Its description. May be empty.
    pub doc: String,
    /// Its type.
    pub ty: Type,
    /// Whether it is always there.
    pub required: bool,
    /// `x-duration`: a number of seconds.
    pub duration: bool,
    /// `x-secret`: never printed.
    pub secret: bool,
    /// `x-scope`. Every option has one.
    pub scope: Option<Scope>,
    /// `x-stored`: kept with the session.
    pub stored: bool,
    /// `x-harmless`: an untrusted config file may set it.
    pub harmless: bool,
    /// `x-internal`: the SDK sets it, and users never see it.
    pub internal: bool,
    /// `x-native`: users pass a value of their language, which the SDK turns into this form.
    pub native: bool,
    /// `x-id-of`: the structs that a shortcut accepts in place of this id.
    pub id_of: Vec<String>,
}

/// The narrowest place where an option can be set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// Once for the runtime process.
    Process,
    /// When a session is opened.
    Session,
    /// On each call.
    Call,
}

/// A string enum.
#[derive(Debug)]
pub struct Enum {
    /// Its name in `$defs`.
    pub name: String,
    /// Its description.
    pub doc: String,
    /// Its values on the wire.
    pub values: Vec<String>,
    /// `x-open`: SDKs must accept values that they do not know.
    pub open: bool,
}

/// A choice between structs, told apart by `type`.
#[derive(Debug)]
pub struct Union {
    /// Its name in `$defs`.
    pub name: String,
    /// Its description.
    pub doc: String,
    /// The choices.
    pub members: Vec<Member>,
    /// The fields that every member has, with one type.
    pub common: Vec<Field>,
    /// `x-unknown`: the type that an SDK declares to hold members that it does not know. Only open unions have one.
    pub unknown: Option<String>,
}

/// One choice of a union.
#[derive(Debug, PartialEq, Eq)]
pub struct Member {
    /// The struct's name.
    pub name: String,
    /// The struct's `type` constant.
    pub tag: String,
}

/// Another name for a type.
#[derive(Debug)]
pub struct Alias {
    /// Its name in `$defs`.
    pub name: String,
    /// Its description.
    pub doc: String,
    /// What it stands for.
    pub ty: Type,
}

/// A JSON-RPC method.
#[derive(Debug)]
pub struct Method {
    /// Its name on the wire, such as `session/run`.
    pub name: String,
    /// Its description.
    pub doc: String,
    /// Who calls it.
    pub direction: Direction,
    /// The name of its parameters' type.
    pub params: String,
    /// The name of its result's type. A notification has none.
    pub result: Option<String>,
    /// The names of the errors it can give.
    pub errors: Vec<String>,
    /// The members that it gives the SDKs' `Session` if it needs a `session_id`, and else their `Agent`.
    pub shortcuts: Vec<Shortcut>,
}

/// A member of `Agent` or `Session` that calls one method.
#[derive(Debug)]
pub struct Shortcut {
    /// Its name, in snake case.
    pub name: String,
    /// Its description. Default: the method's.
    pub doc: String,
    /// The optional parameters that it takes by position, after the required ones.
    pub positional: Vec<String>,
    /// The parameters that it takes by name. Default: all the rest.
    pub named: Option<Vec<String>>,
}

/// Who calls a method.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// The client calls the runtime.
    Client,
    /// The runtime calls the client.
    Runtime,
    /// Either calls the other.
    Both,
}

/// A kind of error.
#[derive(Debug)]
pub struct ErrorClass {
    /// The class's name in the SDKs.
    pub name: String,
    /// Its description.
    pub doc: String,
    /// Its JSON-RPC code.
    pub code: i64,
}

impl Protocol {
    /// The definition with this name.
    pub fn def(&self, name: &str) -> Option<Def<'_>> {
        (self.structure(name).map(Def::Struct))
            .or_else(|| self.enums.iter().find(|e| e.name == name).map(Def::Enum))
            .or_else(|| self.unions.iter().find(|u| u.name == name).map(Def::Union))
            .or_else(|| self.aliases.iter().find(|a| a.name == name).map(Def::Alias))
    }

    /// The struct with this name.
    pub fn structure(&self, name: &str) -> Option<&Struct> {
        self.structs.iter().find(|s| s.name == name)
    }

    /// The union that this struct is a member of.
    pub fn union_of(&self, member: &str) -> Option<&Union> {
        self.unions.iter().find(|u| u.members.iter().any(|m| m.name == member))
    }

    /// What a type stands for, once the alias at its top is followed.
    pub fn resolve<'a>(&'a self, ty: &'a Type) -> &'a Type {
        match ty {
            Type::Named(name) => self.aliases.iter().find(|a| a.name == *name).map_or(ty, |a| &a.ty),
            _ => ty,
        }
    }

    /// The fields of a method's parameters.
    pub fn parameters(&self, method: &Method) -> &[Field] {
        self.structure(&method.params).map_or(&[], |s| &s.fields)
    }

    /// The fields of `Options`.
    pub fn options(&self) -> &[Field] {
        self.structure("Options").map_or(&[], |s| &s.fields)
    }
}

impl Type {
    /// The name in a type or, for a list or map, in its elements.
    pub fn named(&self) -> Option<&str> {
        match self {
            Self::Named(name) => Some(name),
            Self::List(inner) | Self::Map(inner) => inner.named(),
            _ => None,
        }
    }
}

impl Field {
    /// Whether absent differs from empty. It does not for an inline list or map.
    pub fn nullable(&self) -> bool {
        !self.required && !matches!(self.ty, Type::List(_) | Type::Map(_))
    }
}

impl Scope {
    /// Its name in the schema.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Process => "process",
            Self::Session => "session",
            Self::Call => "call",
        }
    }
}

impl Method {
    /// Whether a client may call it.
    pub fn client_calls(&self) -> bool {
        self.direction != Direction::Runtime
    }

    /// Whether the runtime may call it.
    pub fn runtime_calls(&self) -> bool {
        self.direction != Direction::Client
    }
}
