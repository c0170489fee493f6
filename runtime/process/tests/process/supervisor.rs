//! No process outlives its owner.

use std::io::ErrorKind;

use snaffle_core::Env;
use snaffle_process::{Command, Stdio};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWriteExt, BufReader};

use crate::{is_inner, read_all, soon, this_binary};

/// Leaves a double-forked process in a session of its own, which holds stdout and ignores polite signals.
const ESCAPE: &str = r#"(setsid bash -c 'trap "" TERM HUP; echo escaped; sleep 600' &); "#;

fn bash(script: &str) -> Command {
    Command::new("bash", &Env::default()).args(["-c", script])
}

async fn after_escape<R: AsyncRead + Unpin>(pipe: R) -> BufReader<R> {
    let mut lines = BufReader::new(pipe).lines();
    while !soon(lines.next_line()).await.unwrap().unwrap().ends_with("escaped") {}
    lines.into_inner()
}

#[tokio::test]
async fn streams_and_status_pass_through() {
    let mut child = bash("cat; echo problem >&2; exit 3").spawn().await.unwrap();
    child.stdin.take().unwrap().write_all(b"hello").await.unwrap();
    assert_eq!(read_all(child.stdout.take().unwrap()).await, "hello");
    assert_eq!(read_all(child.stderr.take().unwrap()).await, "problem\n");
    assert_eq!(soon(child.wait()).await.unwrap().code(), Some(3));
}

#[tokio::test]
async fn a_missing_program_or_folder_is_named() {
    let error = Command::new("no-such-program", &Env::default()).spawn().await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
    assert!(error.to_string().contains("no-such-program"), "{error}");
    let error = bash("true").current_dir("/no/such/folder").spawn().await.unwrap_err();
    assert!(error.to_string().contains("/no/such/folder"), "{error}");
}

#[tokio::test]
async fn a_daemon_dies_with_the_handle() {
    let mut child = bash(&format!("{ESCAPE} sleep 600")).spawn().await.unwrap();
    let stdout = after_escape(child.stdout.take().unwrap()).await;
    drop(child);
    assert_eq!(read_all(stdout).await, "");
}

#[tokio::test]
async fn a_daemon_does_not_delay_the_exit_status_and_can_still_be_killed() {
    let mut child = bash(ESCAPE).spawn().await.unwrap();
    let stdout = after_escape(child.stdout.take().unwrap()).await;
    assert!(soon(child.wait()).await.unwrap().success());
    soon(child.kill()).await;
    assert_eq!(read_all(stdout).await, "");
}

#[tokio::test]
async fn a_daemon_dies_when_the_runtime_is_killed() {
    if is_inner() {
        let mut child = bash(&format!("{ESCAPE} sleep 600")).stdout(Stdio::Inherit).spawn().await.unwrap();
        soon(child.wait()).await.unwrap();
        return;
    }
    let mut runtime = this_binary("supervisor::a_daemon_dies_when_the_runtime_is_killed");
    let mut runtime = runtime.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let stdout = after_escape(runtime.stdout.take().unwrap()).await;
    runtime.kill().await.unwrap();
    assert_eq!(read_all(stdout).await, "");
}

#[tokio::test]
async fn children_get_the_first_file_limit_and_no_stray_descriptor() {
    if is_inner() {
        assert!(rustix::process::getrlimit(rustix::process::Resource::Nofile).current > Some(200));
        let mut child = bash("ulimit -Sn; [ -e /dev/fd/9 ] && echo leaked").spawn().await.unwrap();
        assert_eq!(read_all(child.stdout.take().unwrap()).await, "200\n");
        return;
    }
    let mut shell = tokio::process::Command::new("bash");
    shell.args(["-c", r#"ulimit -Sn 200; exec "$0" "$1" 9</dev/null"#]).arg(std::env::current_exe().unwrap());
    let output = soon(shell.arg("children_get_the_first").env("INNER_TEST", "1").output()).await.unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
}
