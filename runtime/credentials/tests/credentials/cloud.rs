//! The AWS and Google chains. Their metadata and token services are the test's own.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use ring::signature::{RSA_PKCS1_2048_8192_SHA256, UnparsedPublicKey};
use serde_json::{Value, json};
use snaffle_core::{ErrorCode::*, ProviderErrorKind};

use crate::support::*;

const GCLOUD: &str = ".config/gcloud/application_default_credentials.json";
const GCE_TOKEN: &str = "/computeMetadata/v1/instance/service-accounts/default/token";

/// The bearer key, or the id of the access key that signed.
async fn aws_identity(world: &World) -> String {
    let header = world.authorization(&world.credentials().aws("eu-west-1")).await.unwrap();
    header.split([' ', '/']).nth(1).unwrap().replace("Credential=", "")
}

fn temporary_keys(id: &str) -> Value {
    json!({
        "Version": 1, "Code": "Success", "AccessKeyId": id, "SecretAccessKey": "SECRET",
        "Token": "SECRET", "SessionToken": "SECRET", "Expiration": "2999-01-01T00:00:00Z",
    })
}

fn be_an_instance(world: &World) {
    world.reply("/latest/api/token", 200, "imds");
    world.reply("/latest/meta-data/iam/security-credentials/", 200, "role");
    world.reply("/latest/meta-data/iam/security-credentials/role", 200, temporary_keys("INSTANCE"));
    world.reply(GCE_TOKEN, 200, json!({"access_token": "instance", "expires_in": 3600}));
}

#[tokio::test]
async fn each_aws_source_gives_way_to_the_more_specific_one() {
    let mut world = World::new().await;
    be_an_instance(&world);
    assert!(!world.credentials().has("bedrock"));
    assert_eq!(aws_identity(&world).await, "INSTANCE");

    world.reply("/container", 200, temporary_keys("CONTAINER"));
    world.set("AWS_CONTAINER_CREDENTIALS_FULL_URI", &format!("{}/container", world.url));
    assert_eq!(aws_identity(&world).await, "CONTAINER");

    let keys = world.write("keys.json", temporary_keys("HELPER"));
    world.write(".aws/config", format!("[profile work]\nregion = eu-north-1\ncredential_process = cat {keys}\n"));
    world.set("AWS_PROFILE", "work");
    assert_eq!(aws_identity(&world).await, "HELPER");
    assert_eq!(world.credentials().aws_region().await.as_deref(), Some("eu-north-1"));

    world.write(".aws/credentials", "\u{feff}[work]\r\naws_access_key_id = FILE\r\naws_secret_access_key = SECRET\r\n");
    assert_eq!(aws_identity(&world).await, "FILE");

    world.log_in("bedrock", "STORED").await.unwrap();
    assert_eq!(aws_identity(&world).await, "STORED");

    world.set("AWS_ACCESS_KEY_ID", "VARIABLE");
    world.set("AWS_SECRET_ACCESS_KEY", "SECRET");
    assert_eq!(aws_identity(&world).await, "VARIABLE");

    world.set("AWS_BEARER_TOKEN_BEDROCK", "BEARER");
    assert_eq!(aws_identity(&world).await, "BEARER");
}

#[tokio::test]
async fn temporary_aws_keys_are_fetched_once_until_rejected() {
    let world = World::new().await;
    be_an_instance(&world);
    let authorizer = world.credentials().aws("us-east-1");
    let fetches = || world.seen("/latest/meta-data/iam/security-credentials/role").len();
    assert_eq!(fetches(), 0);
    for _ in 0..3 {
        assert_eq!(world.headers(&authorizer).await.unwrap()["x-amz-security-token"], "SECRET");
    }
    assert_eq!(fetches(), 1);
    assert!(authorizer.reject());
    world.headers(&authorizer).await.unwrap();
    assert_eq!(fetches(), 2);
}

#[tokio::test]
async fn a_failing_aws_helper_is_named_and_no_other_identity_steps_in() {
    let world = World::new().await;
    be_an_instance(&world);
    world.write(".aws/config", "[default]\ncredential_process = false\n");
    let outcome = world.headers(&world.credentials().aws("us-east-1")).await;
    assert_fails(outcome, ConfigError, &["`credential_process` gave none"]);
}

#[tokio::test]
async fn a_missing_cloud_credential_names_every_way_to_supply_one() {
    let world = World::new().await;
    let ways = ["api_key", "AWS_BEARER_TOKEN_BEDROCK", "snaffle login bedrock", "AWS_ACCESS_KEY_ID", "AWS_PROFILE"];
    assert_fails(world.headers(&world.credentials().aws("us-east-1")).await, ConfigError, &ways);
    let ways = ["gcloud auth application-default login", "GOOGLE_APPLICATION_CREDENTIALS"];
    assert_fails(world.headers(&world.credentials().google()).await, ConfigError, &ways);
}

#[tokio::test]
async fn an_isolated_session_gets_neither_the_homes_files_nor_the_machines_identity() {
    let mut world = World::new().await;
    be_an_instance(&world);
    world.write(".aws/credentials", "[default]\naws_access_key_id = FILE\naws_secret_access_key = SECRET\n");
    world.write(GCLOUD, user(&world));
    assert!(world.credentials().has("bedrock") && world.credentials().has("vertex"));
    world.options.isolated = Some(true);
    let credentials = world.credentials();
    assert!(!credentials.has("bedrock") && !credentials.has("vertex"));
    for authorizer in [credentials.aws("us-east-1"), credentials.google()] {
        assert_fails(world.headers(&authorizer).await, ConfigError, &["no credential"]);
    }
    assert!(world.seen("").is_empty());
}

fn user(world: &World) -> Value {
    json!({
        "type": "authorized_user", "client_id": "c", "client_secret": "SECRET", "refresh_token": "SECRET",
        "quota_project_id": "billing", "token_uri": format!("{}/token", world.url),
    })
}

#[tokio::test]
async fn gclouds_login_comes_before_the_metadata_server_and_its_token_is_reused() {
    let world = World::new().await;
    be_an_instance(&world);
    assert_eq!(world.authorization(&world.credentials().google()).await.unwrap(), "Bearer instance");
    assert_eq!(world.seen(GCE_TOKEN)[0].headers["metadata-flavor"], "Google");

    world.write(GCLOUD, format!("\u{feff}{}", user(&world)));
    world.reply("/token", 200, json!({"access_token": "user", "expires_in": 3600}));
    let authorizer = world.credentials().google();
    for _ in 0..2 {
        let headers = world.headers(&authorizer).await.unwrap();
        assert!(headers["authorization"] == "Bearer user" && headers["x-goog-user-project"] == "billing");
    }
    assert_eq!(world.seen("/token").len(), 1);
    assert_eq!(world.credentials().google_project().as_deref(), Some("billing"));

    assert!(authorizer.reject());
    world.reply("/token", 503, "");
    assert!(world.headers(&authorizer).await.unwrap_err().is_retryable());
    world.reply("/token", 400, json!({"error": "invalid_grant", "error_description": "SECRET"}));
    assert_eq!(
        assert_fails(world.headers(&authorizer).await, ProviderError, &["gcloud"]).kind,
        Some(ProviderErrorKind::Auth)
    );
}

#[tokio::test]
async fn a_service_account_sends_an_assertion_that_its_public_key_verifies() {
    let mut world = World::new().await;
    let account = json!({
        "type": "service_account", "project_id": "ours", "client_email": "bot@ours.example",
        "private_key": *RSA_PEM, "token_uri": format!("{}/token", world.url),
    });
    world.set("GOOGLE_APPLICATION_CREDENTIALS", &world.write("account.json", account));
    world.reply("/token", 200, json!({"access_token": "bot", "expires_in": 3600}));
    assert_eq!(world.authorization(&world.credentials().google()).await.unwrap(), "Bearer bot");
    assert_eq!(world.credentials().google_project().as_deref(), Some("ours"));

    let sent = &world.seen("/token")[0].fields;
    let (signed, signature) = sent["assertion"].as_str().unwrap().rsplit_once('.').unwrap();
    let key = rsa_key();
    let public = UnparsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, key.public());
    public.verify(signed.as_bytes(), &BASE64.decode(signature).unwrap()).unwrap();
    let claims: Value = serde_json::from_slice(&BASE64.decode(signed.split_once('.').unwrap().1).unwrap()).unwrap();
    assert!(claims["iss"] == "bot@ours.example" && claims["scope"] == "https://www.googleapis.com/auth/cloud-platform");
}

#[tokio::test]
async fn a_broken_google_file_is_named_and_no_other_identity_steps_in() {
    let mut world = World::new().await;
    be_an_instance(&world);
    for path in [world.path("missing.json").display().to_string(), world.write("bad.json", r#"{"type": "SECRET"}"#)] {
        world.set("GOOGLE_APPLICATION_CREDENTIALS", &path);
        assert_fails(world.headers(&world.credentials().google()).await, ConfigError, &[&path]);
    }
    assert!(world.seen("").is_empty());
}
