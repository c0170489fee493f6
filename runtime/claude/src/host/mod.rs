//! The program on the other side of stdio: what it asks of us, and what we ask of it.

pub(crate) mod approval;
mod command_hook;
pub(crate) mod control;
pub(crate) mod hooks;
pub(crate) mod permissions;
mod reports;
pub(crate) mod servers;
pub(crate) mod wire;
