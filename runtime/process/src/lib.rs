//! Supervised and sandboxed child processes.
//!
//! Each [`Command`] runs under a supervisor: a second copy of this executable, which watches a socket and kills the
//! program's whole tree when the other end closes. So the tree dies with its [`Child`], and with this process.
//!
//! An executable that uses this crate calls [`init`] first in `main`. Where `main` is not yours, as in a test binary,
//! use [`init_before_main!`].

mod child;
mod command;
mod environment;
pub mod sandbox;
mod startup;
mod supervisor;
mod tree;
mod wire;

pub use child::Child;
pub use command::{Command, EXTRA_FD, Stdio};
pub use environment::{command_env, is_provider_credential, looks_secret};
pub use startup::init;
