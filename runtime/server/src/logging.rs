//! Logs, on stderr and nowhere else.

use tracing_subscriber::{filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

/// Sends logs to stderr if `SNAFFLE_LOG` is set: to a level such as `debug`, or as in `snaffle_agent=debug,warn`.
/// A bare level covers our crates alone, since others' logs can hold request headers.
pub fn log_to_stderr() {
    let Some(wanted) = std::env::var("SNAFFLE_LOG").ok().filter(|wanted| !wanted.is_empty()) else { return };
    let targets = match wanted.parse::<tracing::Level>() {
        Ok(level) => Targets::new().with_target("snaffle", level),
        Err(_) => wanted.parse().unwrap_or_else(|_| Targets::new().with_target("snaffle", tracing::Level::INFO)),
    };
    drop(
        tracing_subscriber::registry()
            .with(tracing_subscriber::fmt::layer().with_writer(std::io::stderr))
            .with(targets)
            .try_init(),
    );
}
