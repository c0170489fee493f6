//! The JSON-RPC front door, and the wiring of the runtime from options.
//!
//! A [`Runtime`] holds what a process shares. A [`Service`] answers one client's requests, and calls that client back
//! through its [`Host`]. [`serve`] puts a service on stdio; the command line, the Claude front door and Rust programs
//! call the same methods directly:
//!
//! ```
//! use snaffle_core::{CancellationToken, Options, ScriptReply, SessionRunParams, StoreKind};
//! use snaffle_server::{NoHost, Runtime, Service};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> snaffle_core::Result<()> {
//! let service = Service::new(Runtime::default(), std::sync::Arc::new(NoHost));
//! let script = vec![ScriptReply { text: Some("Hello.".into()), ..Default::default() }];
//! let options = Options { script: Some(script), store: Some(StoreKind::Memory), isolated: Some(true), ..Default::default() };
//! let params = SessionRunParams { prompt: Some("Hi".into()), options: Some(options), ..Default::default() };
//! assert_eq!(service.session_run(params, &CancellationToken::new()).await?.text, "Hello.");
//! # Ok(())
//! # }
//! ```

mod assemble;
mod embedding;
mod extension;
mod handlers;
mod host;
mod logging;
mod model;
pub mod options;
mod outlet;
mod prompt;
pub mod rpc;
mod runtime;
mod service;
mod telemetry;

pub use embedding::{Ceiling, Embedding};
pub use host::{Host, NoHost};
pub use logging::log_to_stderr;
pub use rpc::serve;
pub use runtime::Runtime;
pub use service::Service;
