//! The methods' `shortcuts` as members of `Agent` and `Session`.

use crate::model::{Field, Method, Protocol, Shortcut};

/// Parameters that the SDK fills in.
const IMPLIED: &[&str] = &["session_id", "options", "subscription"];

/// One member.
pub struct Member<'a> {
    /// The method that it calls.
    pub method: &'a Method,
    /// Its name, in snake case.
    pub name: &'a str,
    /// What it does, and what it returns.
    pub doc: String,
    /// Whether it belongs to `Session`.
    pub of_session: bool,
    /// The parameters that it takes by position, the required ones first.
    pub positional: Vec<&'a Field>,
    /// The optional parameters that it takes by name.
    pub named: Vec<&'a Field>,
    /// The name of the method's result.
    pub result: &'a str,
    /// What it returns.
    pub returns: Returns<'a>,
}

/// What a member makes of its method's result.
pub enum Returns<'a> {
    /// The result is empty.
    Nothing,
    /// The result's one field.
    Field(&'a Field),
    /// A `RunResult`, whose error is raised.
    Run,
    /// The result as it is.
    Whole,
}

impl<'a> Member<'a> {
    fn new(protocol: &'a Protocol, method: &'a Method, shortcut: &'a Shortcut) -> Option<Self> {
        let parameters = protocol.parameters(method);
        let (mut positional, mut named): (Vec<_>, Vec<_>) =
            parameters.iter().filter(|f| !IMPLIED.contains(&f.name.as_str())).partition(|f| f.required);
        positional.extend(shortcut.positional.iter().filter_map(|name| parameters.iter().find(|f| f.name == *name)));
        named.retain(|f| {
            !shortcut.positional.contains(&f.name) && shortcut.named.as_ref().is_none_or(|all| all.contains(&f.name))
        });
        let result = method.result.as_deref()?;
        let returns = match protocol.structure(result)?.fields.as_slice() {
            _ if result == "RunResult" => Returns::Run,
            [] => Returns::Nothing,
            [field] => Returns::Field(field),
            _ => Returns::Whole,
        };
        let doc = match returns {
            Returns::Field(field) if !field.doc.is_empty() => format!("{}\nResult: {}", shortcut.doc, field.doc),
            _ => shortcut.doc.clone(),
        };
        let of_session = parameters.iter().any(|f| f.name == "session_id" && f.required);
        Some(Self { method, name: &shortcut.name, doc, of_session, positional, named, result, returns })
    }

    /// All its parameters.
    pub fn parameters(&self) -> Vec<&'a Field> {
        self.positional.iter().chain(&self.named).copied().collect()
    }

    /// The class that it belongs to.
    pub fn owner(&self) -> &'static str {
        if self.of_session { "Session" } else { "Agent" }
    }

    /// Whether it waits for a run.
    pub fn runs(&self) -> bool {
        matches!(self.returns, Returns::Run)
    }
}

/// Every member, in the schema's order.
pub fn members(protocol: &Protocol) -> Vec<Member<'_>> {
    let all = protocol.methods.iter().flat_map(|method| method.shortcuts.iter().map(move |s| (method, s)));
    all.filter_map(|(method, shortcut)| Member::new(protocol, method, shortcut)).collect()
}
