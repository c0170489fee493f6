//! The logins that go through a browser, whose part the tests play.

use std::collections::HashMap;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use ring::{digest, rand::SystemRandom, rsa::PublicKeyComponents, signature::RSA_PKCS1_SHA256};
use serde_json::{Value, json};
use snaffle_core::{ErrorCode::LoginError, LoginChallenge, now_ms};
use url::Url;

use crate::support::*;

fn query(challenge: &LoginChallenge) -> HashMap<String, String> {
    Url::parse(&challenge.auth_url).unwrap().query_pairs().into_owned().collect()
}

fn s256(verifier: &Value) -> String {
    BASE64.encode(digest::digest(&digest::SHA256, verifier.as_str().unwrap().as_bytes()))
}

/// Sets the service up to grant this sign-in, with one field of its answer changed, and gives the address that the
/// browser ends on.
fn approve(world: &World, challenge: &LoginChallenge, (field, value): (&str, Value)) -> String {
    let (query, key) = (query(challenge), rsa_key());
    let public = PublicKeyComponents::<Vec<u8>>::from(key.public());
    let keys =
        json!({"keys": [{"kty": "EC"}, {"kty": "RSA", "n": BASE64.encode(public.n), "e": BASE64.encode(public.e)}]});
    world.reply("/.well-known/jwks.json", 200, keys);

    let mut claims =
        json!({"iss": world.url, "aud": ["oaiapp_1"], "nonce": query["nonce"], "exp": now_ms() / 1000 + 60});
    claims[field] = value.clone();
    let signed = format!("{}.{}", BASE64.encode(r#"{"alg":"RS256"}"#), BASE64.encode(claims.to_string()));
    let mut signature = vec![0; 256];
    key.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), signed.as_bytes(), &mut signature).unwrap();
    signature[9] ^= u8::from(field == "signature");
    let mut grant = json!({
        "access_token": "access-SECRET", "refresh_token": "refresh-SECRET", "expires_in": 3600,
        "scope": query["scope"], "id_token": format!("{signed}.{}", BASE64.encode(signature)),
    });
    grant[field] = value;
    world.reply(TOKEN, 200, grant);
    format!("{}?code=code-SECRET&state={}&client_id=oaiapp_1", query["redirect_uri"], query["state"])
}

#[tokio::test]
async fn chatgpt_registers_once_and_ignores_visits_without_its_state() {
    let world = World::new().await;
    let challenge = world.challenge("codex").await.unwrap();
    let first = query(&challenge);
    assert_eq!((&*first["client_id"], &*first["agent_name_hint"]), ("dynamic_agent_client", "snaffle"));
    let address = approve(&world, &challenge, ("", json!(0)));
    let browser = async {
        let port = Url::parse(&address).unwrap().port().unwrap();
        let _unused = tokio::net::TcpStream::connect(("127.0.0.1", port)).await.unwrap();
        let stray = format!("{}?code=other&state=wrong", first["redirect_uri"]);
        assert_eq!(world.http.get(stray).send().await.unwrap().status(), 404);
        assert_eq!(world.http.get(&address).send().await.unwrap().status(), 200);
    };
    assert_eq!(tokio::join!(world.complete(&challenge, ""), bounded(browser)).0.unwrap().provider, "codex");

    let sent = &world.seen(TOKEN)[0].fields;
    assert_eq!(s256(&sent["code_verifier"]), first["code_challenge"]);
    assert!(!format!("{challenge:?}").contains(sent["code_verifier"].as_str().unwrap()));
    let expected = json!({
        "grant_type": "authorization_code", "client_id": "oaiapp_1", "code": "code-SECRET", "resource": first["resource"],
        "code_verifier": sent["code_verifier"], "redirect_uri": first["redirect_uri"],
    });
    assert_eq!(*sent, expected);
    assert_eq!(world.authorization(&world.credentials().chatgpt()).await.unwrap(), "Bearer access-SECRET");

    let second = query(&world.challenge("codex").await.unwrap());
    assert_eq!((&*second["client_id"], second.get("agent_name_hint")), ("oaiapp_1", None));
    assert_eq!(second["ext_agent_host_id"], first["ext_agent_host_id"]);
    assert!(["state", "nonce", "code_challenge"].iter().all(|name| first[*name] != second[*name]));
}

#[tokio::test]
async fn chatgpt_stores_nothing_from_a_grant_that_fails_a_check() {
    let world = World::new().await;
    let challenge = world.challenge("codex").await.unwrap();
    for (change, fault) in [
        (("signature", json!(0)), "signature"),
        (("id_token", Value::Null), "signature"),
        (("iss", json!("https://other.example")), "another issuer"),
        (("aud", json!("oaiapp_2")), "another client"),
        (("nonce", json!("old")), "another login"),
        (("exp", json!(1)), "expired"),
        (("scope", json!("openid")), "Plus or Pro"),
    ] {
        assert_fails(world.complete(&challenge, &approve(&world, &challenge, change)).await, LoginError, &[fault]);
    }
    let address = approve(&world, &challenge, ("", json!(0)));
    assert_fails(world.complete(&challenge, &address.replace("state=", "state=x")).await, LoginError, &["address"]);
    assert_fails(world.complete(&challenge, &format!("{address}&error=access_denied")).await, LoginError, &["denied"]);
    assert!(!world.credentials().has("codex"));

    // A program may wait for the browser and ask for a paste at once. The paste ends the wait.
    let paste = format!("{address}\n");
    let (waited, pasted) = tokio::join!(world.complete(&challenge, ""), world.complete(&challenge, &paste));
    assert!(waited.is_err() && pasted.is_ok() && world.credentials().has("codex"));
}

#[tokio::test]
async fn openrouter_takes_the_browser_an_address_a_code_or_a_key() {
    let (world, keys) = (World::new().await, "/api/v1/auth/keys");
    world.on(keys, |seen| (200, json!({"key": format!("for-{}", seen.fields["code"].as_str().unwrap())}).to_string()));
    let key = || world.credentials().stored_key("openrouter").unwrap().unwrap().expose().to_owned();

    let challenge = world.challenge("openrouter").await.unwrap();
    world.http.get(format!("{}?code=one", query(&challenge)["callback_url"])).send().await.unwrap();
    world.complete(&challenge, "").await.unwrap();
    assert_eq!(key(), "for-one");
    assert_eq!(s256(&world.seen(keys)[0].fields["code_verifier"]), query(&challenge)["code_challenge"]);

    for (paste, expected) in
        [("localhost:1/callback?code=two", "for-two"), ("three", "for-three"), ("sk-or-4", "sk-or-4")]
    {
        world.log_in("openrouter", paste).await.unwrap();
        assert_eq!(key(), expected);
    }
    world.reply(keys, 403, json!({"error": {"message": "SECRET is used up"}}));
    assert_fails(world.log_in("openrouter", "SECRET").await, LoginError, &["403"]);
    assert_eq!(key(), "sk-or-4");
}
