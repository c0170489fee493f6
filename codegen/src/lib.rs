//! Generates the SDKs, the Rust wire types and the reference from the schema.
