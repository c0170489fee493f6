//! `fetch`, against a server on the loopback address.

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::json;
use snaffle_core::{Env, text_of};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpListener,
};

use crate::Project;

/// Starts a server, and gives its port and the paths that it has been asked for. `/to/X` redirects to X.
async fn serve() -> (u16, Arc<Mutex<Vec<String>>>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (port, asked) = (listener.local_addr().unwrap().port(), Arc::<Mutex<Vec<String>>>::default());
    let log = asked.clone();
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let (mut stream, mut head) = (BufReader::new(stream), String::new());
            while stream.read_line(&mut head).await.unwrap() > 2 {}
            let path = head.split(' ').nth(1).unwrap();
            log.lock().push(path.into());
            let html = "200 OK\r\nContent-Type: text/html; charset=ISO-8859-1";
            let (status, body): (String, Vec<u8>) = match path {
                "/page" => (html.into(), b"<script>x()</script><h1>Caf\xe9</h1><p><a href='/b'>next</a>".into()),
                "/deep" => (html.into(), format!("top{}bottom", "<div>".repeat(2000)).into()),
                "/bottomless" => (html.into(), "<div>".repeat(1_000_000).into()),
                "/long" => ("200 OK".into(), ("é".repeat(20_000) + "END").into()),
                "/huge" => ("200 OK".into(), vec![b'x'; 11 << 20]),
                "/loop" => ("302 Found\r\nLocation: /loop".into(), Vec::new()),
                _ => match path.strip_prefix("/to/") {
                    Some(target) => (format!("302 Found\r\nLocation: {target}"), Vec::new()),
                    None => ("404 Not Found".into(), b"no such page".into()),
                },
            };
            let head = format!("HTTP/1.1 {status}\r\nConnection: close\r\n\r\n");
            _ = stream.write_all(&[head.as_bytes(), &body].concat()).await;
        }
    });
    (port, asked)
}

#[tokio::test]
async fn a_private_address_is_never_reached_by_name_number_or_redirect() {
    let (mut project, (port, asked), (other, other_asked)) = (Project::new(), serve().await, serve().await);
    for host in ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"] {
        project.fails("fetch", json!({"url": format!("http://{host}:{port}/page")}), "fetch_private").await;
    }
    assert!(asked.lock().is_empty());

    project.settings.fetch_private = vec![format!("127.0.0.1:{port}")];
    let via = |target: String| json!({"url": format!("http://127.0.0.1:{port}/to/{target}")});
    project.fails("fetch", via(format!("http://127.0.0.1:{other}/page")), "fetch_private").await;
    project.fails("fetch", via(format!("file://{}", project.root.display())), "Only http").await;
    assert!(project.text("fetch", via(format!("http://localhost:{port}/page"))).await.contains("another host"));
    assert!(other_asked.lock().is_empty() && asked.lock().iter().all(|path| path.starts_with("/to/")));
}

#[tokio::test]
async fn pages_come_as_markdown_within_limits() {
    let (mut project, (port, _)) = (Project::new(), serve().await);
    project.settings.fetch_private = vec!["localhost".into()];
    let url = |path| format!("http://localhost:{port}{path}");
    let reply = project.call("fetch", json!({"url": url("/to//page"), "prompt": "ignored"})).await.unwrap();
    assert_eq!(text_of(&reply.content), "# Café\n\n[next](/b)");
    assert_eq!(reply.value.unwrap()["url"], url("/page"));

    let missing = project.call("fetch", json!({"url": url("/missing")})).await.unwrap();
    assert!(missing.is_error && text_of(&missing.content) == "HTTP 404 Not Found\nno such page");
    assert!(project.text("fetch", json!({"url": url("/long")})).await.ends_with("offset=40000.]"));
    assert_eq!(project.text("fetch", json!({"url": url("/long"), "offset": 40_000})).await, "END");
    assert_eq!(project.text("fetch", json!({"url": url("/deep")})).await, "top");
    for (path, why) in [("/huge", "limit of 10 MB"), ("/loop", "redirects more than"), ("/bottomless", "nests")] {
        project.fails("fetch", json!({"url": url(path)}), why).await;
    }
}

#[tokio::test]
async fn a_proxy_is_used_but_never_for_an_address_that_is_refused() {
    let (mut project, (port, asked), (proxy, proxied)) = (Project::new(), serve().await, serve().await);
    let env = |bypass: &str| {
        let proxy = format!("http://127.0.0.1:{proxy}");
        Env::new([("HTTP_PROXY".into(), proxy), ("NO_PROXY".into(), bypass.into())].into())
    };
    let url = format!("http://127.0.0.1:{port}/page");
    project.settings.env = env("");
    project.fails("fetch", json!({"url": url}), "fetch_private").await;
    project.settings.fetch_private = vec!["127.0.0.1".into()];
    project.call("fetch", json!({"url": url})).await.unwrap();
    project.settings.env = env("127.0.0.1");
    project.call("fetch", json!({"url": url})).await.unwrap();
    assert_eq!((proxied.lock().clone(), asked.lock().clone()), (vec![url], vec!["/page".to_owned()]));
}
