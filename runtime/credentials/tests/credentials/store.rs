//! The store, and logins with an API key.

use std::{fs, os::unix::fs::PermissionsExt};

use serde_json::json;
use snaffle_core::{ErrorCode::*, LoginStatus, Options, Route};
use snaffle_credentials::{Authorizer, Credentials, Secret};

use crate::support::*;

fn route() -> Route {
    serde_json::from_value(json!({"wire": "anthropic", "base_url": "http://127.0.0.1:1"})).unwrap()
}

#[tokio::test]
async fn a_pasted_key_is_stored_privately_and_gone_after_logout() {
    let world = World::new().await;
    let result = world.log_in("anthropic", " sk-SECRET\r\n").await.unwrap();
    assert_eq!(result.path, world.path(STORE).display().to_string());
    let mode = |name| fs::metadata(world.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(STORE), mode(".config/snaffle")), (0o600, 0o700));
    assert_eq!(world.credentials().stored_key("anthropic").unwrap().unwrap().expose(), "sk-SECRET");
    assert!(world.credentials().has("anthropic") && !world.credentials().has("openai"));
    let providers = world.logins.providers(&world.options, &world.env()).unwrap().providers;
    assert_eq!(
        providers.iter().filter(|login| login.logged_in).map(|login| &login.id).collect::<Vec<_>>(),
        ["anthropic"]
    );

    for _ in 0..2 {
        world.log_out("anthropic").await.unwrap();
        assert_eq!(world.stored(), json!({}));
    }
}

#[tokio::test]
async fn a_bad_paste_can_be_corrected_but_a_finished_challenge_is_spent() {
    let world = World::new().await;
    let challenge = world.challenge("openai").await.unwrap();
    for paste in ["", "  ", "export KEY=SECRET", "SECRET\nX-Other: 1", &"SECRET".repeat(10_000)] {
        assert_fails(world.complete(&challenge, paste).await, LoginError, &["API key"]);
    }
    world.complete(&challenge, "SECRET").await.unwrap();
    assert_fails(world.complete(&challenge, "SECRET").await, LoginError, &["not in progress"]);
}

#[tokio::test]
async fn a_login_that_cannot_be_used_is_listed_with_its_reason_and_refused() {
    let world = World::new().await;
    let providers = world.logins.providers(&world.options, &world.env()).unwrap().providers;
    let claude = providers.iter().find(|login| login.id == "claude-subscription").unwrap();
    assert_eq!(claude.status, LoginStatus::ComingSoon);
    assert_fails(world.challenge(&claude.id).await, LoginError, &[claude.reason.as_ref().unwrap()]);
    assert_fails(world.challenge("antropic").await, LoginError, &["Did you mean `anthropic`"]);
    assert_fails(world.log_out("antropic").await, LoginError, &["Did you mean `anthropic`"]);
}

#[tokio::test]
async fn a_users_own_route_can_log_in_and_log_out_after_leaving_the_config() {
    let mut world = World::new().await;
    world.options.providers = Some([("gateway".to_owned(), route())].into_iter().collect());
    world.log_in("gateway", "SECRET").await.unwrap();
    assert!(world.credentials().has("gateway"));
    world.options.providers = None;
    world.log_out("gateway").await.unwrap();
    assert!(!world.credentials().has("gateway"));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn writers_at_once_lose_nothing_and_readers_never_see_half_a_file() {
    let mut world = World::new().await;
    let routes: Vec<_> = (0..24).map(|n| format!("route{n}")).collect();
    world.options.providers = Some(routes.iter().map(|name| (name.clone(), route())).collect());
    let world = std::sync::Arc::new(world);
    let tasks = routes.into_iter().map(|route| {
        let world = world.clone();
        tokio::spawn(async move {
            world.log_in(&route, &route).await.unwrap();
            assert_eq!(world.credentials().stored_key(&route).unwrap().unwrap().expose(), route);
        })
    });
    futures_util::future::try_join_all(tasks).await.unwrap();
    assert_eq!(world.stored().as_object().unwrap().len(), 24);
}

#[tokio::test]
async fn a_rewrite_keeps_a_link_and_unknown_entries_and_makes_the_file_private() {
    let mut world = World::new().await;
    let real = world.write("dotfiles/keys.json", "\u{feff}{\r\n\"future\": {\"type\": \"passkey\"}}\r\n");
    std::os::unix::fs::symlink(&real, world.path("link.json")).unwrap();
    world.options.credentials = Some("~/link.json".into());
    world.log_in("groq", "SECRET").await.unwrap();
    assert!(world.path("link.json").is_symlink());
    let text = fs::read_to_string(&real).unwrap();
    assert!(text.contains("passkey") && text.contains("SECRET"));
    assert_eq!(fs::metadata(real).unwrap().permissions().mode() & 0o777, 0o600);
}

#[tokio::test]
async fn a_damaged_store_is_named_not_quoted_and_not_overwritten() {
    let world = World::new().await;
    for text in [r#"{"groq": "SECRET"#, r#""SECRET""#] {
        let path = world.write(STORE, text);
        assert_fails(world.log_in("openai", "key").await, ConfigError, &[&path, "damaged"]);
        assert_eq!(fs::read_to_string(path).unwrap(), text);
    }
    world.write(STORE, r#"{"groq": "SECRET"}"#);
    assert_fails(world.credentials().stored_key("groq"), ConfigError, &["`groq`"]);
    world.log_out("groq").await.unwrap();
    assert_eq!(world.stored(), json!({}));
}

#[tokio::test]
async fn a_session_sees_only_the_store_that_its_options_pick() {
    let mut world = World::new().await;
    let path = world.write(STORE, json!({"only-here": {"type": "api_key", "key": "SECRET"}}));
    let sees = |options: Options| Credentials::new(&options, &world.env()).has("only-here");
    assert!(sees(world.options.clone()));
    assert!(!sees(Options { isolated: Some(true), ..world.options.clone() }));
    assert!(sees(Options { isolated: Some(true), credentials: Some(path), ..Options::default() }));
    // By default the session's HOME does not move the store. Only its path is looked at here.
    let inherited = format!("{:?}", Credentials::new(&Options::default(), &world.env()));
    assert!(inherited.contains(snaffle_core::Env::default().config_dir().unwrap().to_str().unwrap()));

    world.options.isolated = Some(true);
    assert_fails(world.challenge("openai").await, ConfigError, &["`credentials`"]);
}

#[tokio::test]
async fn a_key_shows_in_no_debug_text_and_cannot_add_a_header() {
    let world = World::new().await;
    let key = Secret::new("sk-SECRET\n");
    let authorizer = Authorizer::header("x-api-key", key.clone());
    let headers = world.headers(&authorizer).await.unwrap();
    assert_eq!(headers["x-api-key"], "sk-SECRET");
    assert!(!format!("{key:?} {authorizer:?} {headers:?}").contains("SECRET"));
    assert_eq!(key.redact("bad key sk-SECRET."), "bad key ***.");
    assert_fails(world.headers(&Authorizer::bearer(Secret::new("SECRET\r\nA: b"))).await, ConfigError, &["line break"]);
}
