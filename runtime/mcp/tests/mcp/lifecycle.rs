//! Servers that start slowly, fail, die, are shared and go idle.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;
use snaffle_core::{McpServer, McpState};
use snaffle_mcp::McpPool;

use crate::support::*;

#[tokio::test]
async fn a_slow_start_is_waited_for_and_survives_the_first_session_giving_up() {
    let (bench, config) = (Bench::new(), unruly());
    bench.touch("hold");
    tokio::select! {
        _ = bench.connect(&config) => panic!("it did not wait"),
        () = until(|| !bench.lines("starts").is_empty()) => {}
    }
    assert_eq!(bench.pool.handle("s", &config, bench.folder.path(), &bench.env).status().state, McpState::Pending);
    let (servers, ()) = tokio::join!(join_all((0..50).map(|_| bench.connect(&config))), async { bench.remove("hold") });
    assert!(servers.iter().all(|server| server.status().state == McpState::Connected));
    assert_eq!(servers[0].status().server_version.as_deref(), Some("1.2"));
    assert_eq!(bench.lines("starts").len(), 1);
}

#[tokio::test]
async fn tenants_with_other_variables_or_workspaces_get_their_own_process() {
    let (here, there) = (Bench::new(), Bench::new());
    let mut pids = Vec::new();
    for (bench, variables) in [
        (&here, [("A", "1"), ("B", "2")]),
        (&here, [("B", "2"), ("A", "1")]),
        (&here, [("A", "1"), ("B", "3")]),
        (&there, [("A", "1"), ("B", "2")]),
    ] {
        let server = here.pool.connect("s", &unruly(), bench.folder.path(), &env(&variables)).await;
        pids.push(text(&server, "pid", json!({})).await);
    }
    assert_eq!(pids[0], pids[1]);
    assert!(pids[0] != pids[2] && pids[0] != pids[3]);
}

#[tokio::test]
async fn a_failed_start_shows_its_cause_without_secrets_and_is_tried_again() {
    let (bench, mut config) = (Bench::new(), unruly());
    config.env.insert("SERVICE_TOKEN".into(), "hunter2-hunter2".into());
    bench.touch("broken");
    let status = bench.connect(&config).await.status();
    assert_eq!(status.state, McpState::Failed);
    let error = status.error.unwrap();
    assert_says(&error, &["`s` did not start", "exit status: 1", "bad token ***"]);
    assert!(!error.contains('\x1b'));

    bench.remove("broken");
    let status = bench.connect(&config).await.status();
    assert_eq!((status.state, status.error), (McpState::Connected, None));
}

#[tokio::test]
async fn entries_that_cannot_start_name_the_fix() {
    let bench = Bench::new();
    for (config, parts) in [
        (command("no-such-mcp-server", &[]), ["no-such-mcp-server", "Install it"]),
        (command("python3 server.py", &[]), ["python3 server.py", "in `args`"]),
        (McpServer { cwd: Some("nowhere".into()), ..unruly() }, ["nowhere", "does not exist"]),
        (McpServer::default(), ["`command`", "`url`"]),
    ] {
        assert_says(bench.connect(&config).await.status().error.unwrap(), &parts);
    }
}

#[tokio::test]
async fn a_start_that_hangs_does_not_hold_up_the_next_run_too() {
    let bench = Bench::new();
    let config = McpServer { timeout: Some(1.0), ..command("sh", &["-c", "echo >> starts; cat > /dev/null"]) };
    assert_says(bench.connect(&config).await.status().error.unwrap(), &["not ready after 1s", "`timeout`"]);
    until(|| bench.lines("starts").len() == 1).await;
    assert_eq!(bench.connect(&config).await.status().state, McpState::Failed);
    assert_eq!(bench.lines("starts").len(), 1);
}

#[tokio::test]
async fn a_death_in_a_call_is_reported_the_tools_stay_and_the_call_is_not_repeated() {
    let bench = Bench::new();
    let server = bench.connect(&unruly()).await;
    let tools = server.status().tools;
    let error = call(&server, "die", json!({})).await.unwrap_err();
    assert_says(error, &["may or may not have had its effect", "exit status: 7", "out of cheese"]);
    assert_eq!((server.status().state, server.status().tools), (McpState::Failed, tools.clone()));

    bench.touch("broken");
    assert_says(call(&server, "pid", json!({})).await.unwrap_err(), &["did not start"]);
    assert_eq!(server.status().tools, tools);

    bench.remove("broken");
    assert_eq!(text(&server, "pid", json!({})).await, bench.lines("starts")[2]);
    assert_eq!(bench.lines("calls"), ["die", "pid"]);
    assert_eq!(server.status().state, McpState::Connected);
}

#[tokio::test]
async fn an_idle_server_is_shut_down_but_not_under_a_call_and_wakes_on_use() {
    let bench = Bench { pool: McpPool::with_idle_timeout(Duration::from_millis(40)), ..Bench::new() };
    let server = bench.connect(&unruly()).await;
    tokio::select! {
        outcome = call(&server, "hang", json!({})) => panic!("the call was cut off: {outcome:?}"),
        () = tokio::time::sleep(Duration::from_secs(1)) => {}
    }
    until(|| server.status().state == McpState::Pending && !bench.lines("exits").is_empty()).await;
    assert_ne!(text(&server, "pid", json!({})).await, bench.lines("starts")[0]);
    drop(server);
    until(|| bench.lines("exits").len() == bench.lines("starts").len()).await;
}

#[tokio::test]
async fn shutdown_and_restart_let_the_server_exit_by_itself() {
    let bench = Bench::new();
    let server = bench.connect(&unruly()).await;
    bounded(server.restart()).await;
    assert_eq!((bench.lines("starts").len(), bench.lines("exits").len()), (2, 1));
    bounded(bench.pool.shutdown()).await;
    assert_eq!(bench.lines("exits").len(), 2);
}

#[tokio::test]
async fn a_disabled_server_is_not_started() {
    let bench = Bench::new();
    let server = bench.connect(&McpServer { disabled: Some(true), ..unruly() }).await;
    assert_eq!(server.status().state, McpState::Disabled);
    assert!(!bench.file("starts").exists());
}

#[tokio::test]
async fn a_server_gets_its_own_secrets_but_no_provider_key() {
    let bench = Bench { env: env(&[("ANTHROPIC_API_KEY", "provider-key"), ("COLOUR", "green")]), ..Bench::new() };
    let mut config = unruly();
    config.env.insert("SERVICE_TOKEN".into(), "its-own".into());
    let seen = text(&bench.connect(&config).await, "env", json!({})).await;
    assert!(seen.contains("its-own") && seen.contains("green") && !seen.contains("provider-key"));
}
