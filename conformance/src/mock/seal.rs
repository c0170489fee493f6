//! Signatures that carry their own proof, so that the mock can verify them later without keeping state.

use std::hash::{DefaultHasher, Hash, Hasher};

/// The services that sign. Four letters each, which keeps a signature valid base64.
#[derive(Clone, Copy)]
pub(super) struct Signer(&'static str);

impl Signer {
    pub const ANTHROPIC: Self = Self("anth");
    pub const BEDROCK: Self = Self("bedr");
    pub const GEMINI: Self = Self("gemi");
    pub const OPENAI: Self = Self("open");
    pub const OPENROUTER: Self = Self("rout");

    /// A signature over these facts.
    pub fn sign(self, facts: &[&str]) -> String {
        format!("mock{}{}", self.0, facts.iter().map(|fact| digest(fact)).collect::<String>())
    }

    /// Whether this signer signed `fact` at that position. A signature that the mock did not make,
    /// as in recorded traffic, cannot be checked and passes unless it is empty.
    pub fn covers(self, signature: &str, position: usize, fact: &str) -> bool {
        let Some(signed) = signature.strip_prefix("mock") else { return !signature.is_empty() };
        let digests = signed.strip_prefix(self.0).unwrap_or_default();
        digests.get(position * 16..(position + 1) * 16) == Some(&digest(fact))
    }
}

pub(super) fn digest(fact: &str) -> String {
    let mut hasher = DefaultHasher::new();
    fact.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
