//! The providers, through their public API and against servers on loopback.

#![allow(clippy::unwrap_used)]

mod catalogue;
mod histories;
mod recordings;
mod requests;
mod routes;
mod streams;
mod support;
mod test_kit;
mod transport;
