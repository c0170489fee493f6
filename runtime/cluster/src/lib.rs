//! Sessions on Temporal workers and PostgreSQL.
//!
//! The log in PostgreSQL is the truth. [`serve`] speaks the protocol to an SDK: it answers what only reads from the
//! store, and stores every other request as a *command*. Temporal hands the session to one [`Worker`], which passes
//! its commands to the ordinary handlers and sends events, callbacks and results back as *mail*. A worker that takes
//! a session over restores its files, continues its run from the log, and takes up the commands that are unanswered.

mod message;
mod postgres;
mod seal;
mod serve;
mod temporal;
mod worker;

pub use postgres::{Database, PostgresObjects, PostgresStore};
pub use seal::Seal;
pub use serve::{checkout, serve};
pub use worker::Worker;
