//! Generates the Rust wire types, the SDKs and the reference from the protocol's schema.
//!
//! [`parse`] turns the schema into a small [`model`] and refuses everything outside a narrow subset. Each module of
//! [`emit`] turns that model into text. Nothing here touches the disk.

mod breaks;
pub mod emit;
pub mod model;
mod parse;
mod validate;

pub use breaks::breaks;
pub use parse::parse;

/// One generated file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    /// Where it belongs, from the repository's root, with `/` between folders.
    pub path: String,
    /// What it holds.
    pub text: String,
}

/// Why nothing was generated.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The schema is not JSON.
    #[error("the schema is not JSON: {0}")]
    Json(#[from] serde_json::Error),
    /// The schema is outside the subset that every language can express.
    #[error("{at}: {why}")]
    Refused {
        /// A JSON pointer into the schema.
        at: String,
        /// What is wrong, and what to write instead.
        why: String,
    },
    /// A template failed.
    #[error("a template failed: {0}")]
    Template(#[from] askama::Error),
    /// typify rejected a type.
    #[error("typify rejected a type: {0}")]
    Typify(#[from] typify::Error),
    /// The generated Rust does not parse.
    #[error("the generated Rust does not parse: {0}")]
    Rust(#[from] syn::Error),
}

impl Error {
    fn refused(at: impl Into<String>, why: impl Into<String>) -> Self {
        Self::Refused { at: at.into(), why: why.into() }
    }
}

/// Every generated file, for the text of a schema.
pub fn generate(schema: &str) -> Result<Vec<File>, Error> {
    let protocol = parse(schema)?;
    let mut files = Vec::new();
    for emitter in emit::ALL {
        files.extend(emitter(&protocol)?);
    }
    Ok(files)
}
