//! Tests that start real processes.

#![allow(clippy::unwrap_used)]

mod environment;
#[cfg(target_os = "linux")]
mod machine;
#[cfg(target_os = "linux")]
mod projects;
#[cfg(target_os = "linux")]
mod sandbox;
mod supervisor;

snaffle_process::init_before_main!();

/// Runs one test of this binary in a process of its own.
fn this_binary(test: &str) -> tokio::process::Command {
    // Another user can follow the link in /proc, but perhaps not the path.
    let binary = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe().unwrap() };
    let mut command = tokio::process::Command::new(binary);
    command.args(["--exact", test, "--nocapture"]).env("INNER_TEST", "1").kill_on_drop(true);
    command
}

/// Whether this process was started by [`this_binary`].
fn is_inner() -> bool {
    std::env::var_os("INNER_TEST").is_some()
}

/// Fails a test that would otherwise hang.
async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(std::time::Duration::from_secs(300), future).await.expect("it never finished")
}

/// All that a pipe gives. It ends only when every process that holds the other end is gone.
async fn read_all(mut pipe: impl tokio::io::AsyncRead + Unpin) -> String {
    let mut bytes = Vec::new();
    soon(tokio::io::AsyncReadExt::read_to_end(&mut pipe, &mut bytes)).await.unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}
