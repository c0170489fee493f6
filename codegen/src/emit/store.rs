//! The `store/*` methods as an interface that users implement.

use crate::model::{Field, Method, Protocol};

/// One method of a store.
pub struct StoreMethod<'a> {
    /// The method on the wire.
    pub method: &'a Method,
    /// Its name without `store/`.
    pub verb: &'a str,
    /// Its parameters, which users take one by one.
    pub arguments: Vec<&'a Field>,
    /// The name of its result's type.
    pub result: &'a str,
    /// The result's one field, which users return. An empty result has none.
    pub returns: Option<&'a Field>,
}

impl StoreMethod<'_> {
    /// What it does, and what it returns.
    pub fn doc(&self) -> String {
        let returns = self.returns.map(|field| format!("\nResult: {}", field.doc));
        format!("{}{}", self.method.doc, returns.unwrap_or_default())
    }
}

/// Every `store/*` method that the runtime calls.
pub fn methods(protocol: &Protocol) -> Vec<StoreMethod<'_>> {
    let called = protocol.methods.iter().filter(|method| method.runtime_calls());
    called
        .filter_map(|method| {
            let result = method.result.as_deref()?;
            Some(StoreMethod {
                method,
                verb: method.name.strip_prefix("store/")?,
                arguments: protocol.parameters(method).iter().filter(|field| field.name != "callback").collect(),
                result,
                returns: protocol.structure(result)?.fields.first(),
            })
        })
        .collect()
}
