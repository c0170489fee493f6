//! A ChatGPT sign-in, whose refresh token works only once.

use std::{fs::File, sync::Arc, time::Duration};

use futures_util::future::join_all;
use serde_json::json;
use snaffle_core::{ErrorCode::*, ProviderErrorKind, now_ms};
use tokio::sync::Notify;

use crate::support::*;

const HOUR: i64 = 3_600_000;

async fn signed_in(expires_in_ms: i64) -> World {
    let world = World::new().await;
    let entry = json!({
        "type": "chatgpt", "client_id": "oaiapp_1", "issuer": world.url, "expires_at": now_ms() as i64 + expires_in_ms,
        "access_token": "access-0", "refresh_token": "SECRET-0",
    });
    world.write(STORE, json!({"codex": entry}));
    let mut turn = 0;
    world.on(TOKEN, move |seen| {
        let expected = json!({
            "grant_type": "refresh_token", "client_id": "oaiapp_1", "refresh_token": format!("SECRET-{turn}"),
            "resource": "https://api.openai.com/v1",
        });
        if seen.fields != expected {
            return (400, json!({"error": "refresh_token_reused"}).to_string());
        }
        turn += 1;
        (200, json!({"access_token": format!("access-{turn}"), "refresh_token": format!("SECRET-{turn}")}).to_string())
    });
    world
}

#[tokio::test]
async fn sessions_that_share_nothing_but_the_file_renew_once() {
    let world = signed_in(-HOUR).await;
    let authorizers: Vec<_> = (0..20).map(|_| world.credentials().chatgpt()).collect();
    for header in join_all(authorizers.iter().map(|authorizer| world.authorization(authorizer))).await {
        assert_eq!(header.unwrap(), "Bearer access-1");
    }
    assert_eq!(world.seen(TOKEN).len(), 1);
    assert_eq!(world.stored()["codex"]["refresh_token"], "SECRET-1");
}

#[tokio::test]
async fn a_renewal_by_the_locks_holder_is_taken_up_not_repeated() {
    let world = signed_in(-HOUR).await;
    let lock = File::create(world.path(&format!("{STORE}.lock"))).unwrap();
    lock.lock().unwrap();
    let holder = async {
        tokio::time::sleep(Duration::from_millis(100)).await;
        let mut store = world.stored();
        store["codex"]["access_token"] = "theirs".into();
        store["codex"]["expires_at"] = (now_ms() + 3_600_000).into();
        world.write(STORE, store);
        lock.unlock().unwrap();
    };
    let authorizer = world.credentials().chatgpt();
    assert_eq!(tokio::join!(world.authorization(&authorizer), holder).0.unwrap(), "Bearer theirs");
    assert!(world.seen(TOKEN).is_empty());
}

#[tokio::test]
async fn an_interrupt_in_mid_renewal_does_not_lose_the_new_token() {
    let world = signed_in(-HOUR).await;
    let asked = Arc::new(Notify::new());
    let signal = asked.clone();
    world.on(TOKEN, move |_| {
        signal.notify_one();
        (200, json!({"access_token": "new", "refresh_token": "SECRET-new"}).to_string())
    });
    let authorizer = world.credentials().chatgpt();
    tokio::select! {
        biased;
        () = asked.notified() => {}
        _ = world.authorization(&authorizer) => panic!("it was not interrupted"),
    }
    assert_eq!(world.authorization(&authorizer).await.unwrap(), "Bearer new");
    assert_eq!(world.seen(TOKEN).len(), 1);
}

#[tokio::test]
async fn a_rejected_token_is_renewed_early_and_only_at_its_issuer() {
    let (mut world, stranger) = (signed_in(HOUR).await, World::new().await);
    world.set("SNAFFLE_CHATGPT_AUTH_URL", &stranger.url);
    let authorizer = world.credentials().chatgpt();
    assert_eq!(world.authorization(&authorizer).await.unwrap(), "Bearer access-0");
    assert!(authorizer.reject());
    for _ in 0..2 {
        assert_eq!(world.authorization(&authorizer).await.unwrap(), "Bearer access-1");
    }
    assert!(stranger.seen("").is_empty());
}

#[tokio::test]
async fn an_outage_keeps_the_tokens_and_a_refusal_asks_for_a_new_login() {
    let world = signed_in(110_000).await;
    world.reply(TOKEN, 503, "");
    assert_eq!(world.authorization(&world.credentials().chatgpt()).await.unwrap(), "Bearer access-0");

    let world = signed_in(-HOUR).await;
    let authorizer = world.credentials().chatgpt();
    world.reply(TOKEN, 503, "SECRET-0");
    assert!(assert_fails(world.headers(&authorizer).await, ProviderError, &["503"]).is_retryable());
    assert_eq!(world.stored()["codex"]["refresh_token"], "SECRET-0");

    world.reply(TOKEN, 400, json!({"error": {"code": "refresh_token_expired", "message": "SECRET-0 is old"}}));
    let parts = ["refresh_token_expired", "snaffle login codex"];
    assert_eq!(
        assert_fails(world.headers(&authorizer).await, ProviderError, &parts).kind,
        Some(ProviderErrorKind::Auth)
    );
}

#[tokio::test]
async fn logout_revokes_and_removes_the_tokens_even_if_revoking_fails() {
    let revoke = "/api/accounts/oauth/revoke";
    let world = signed_in(HOUR).await;
    let authorizer = world.credentials().chatgpt();
    world.headers(&authorizer).await.unwrap();
    world.reply(revoke, 200, "");
    world.log_out("codex").await.unwrap();
    let expected = json!({"token": "SECRET-0", "token_type_hint": "refresh_token", "client_id": "oaiapp_1"});
    assert_eq!(world.seen(revoke)[0].fields, expected);
    assert_fails(world.headers(&authorizer).await, ConfigError, &["snaffle login codex"]);

    let world = signed_in(HOUR).await;
    assert_fails(world.log_out("codex").await, LoginError, &["removed", "not revoked"]);
    assert_eq!(world.stored(), json!({}));
}
