//! The stated limits that the conformance runner cannot reach.

use serde_json::{Value, json};

use super::client::Client;
use crate::User;

async fn start(user: &User) -> (Client, Value) {
    let options = json!({"store": "memory", "tools": [], "script": [{"text": "Fine."}]});
    (Client::start(user.process(&["serve"]), &options).await, options)
}

#[tokio::test]
async fn a_message_nested_too_deep_is_refused_and_the_session_goes_on() {
    let user = User::new();
    let (mut client, _) = start(&user).await;
    let deep = (0..130).fold(json!({}), |inner, _| json!([inner]));
    let refused = client.call("session/run", json!({"prompt": "Hi.", "overrides": {"output_schema": deep}})).await;
    assert_eq!(refused["error"]["data"]["code"], "LimitExceeded", "{refused}");
    assert_eq!(client.result("session/run", json!({"prompt": "Hi."})).await["text"], "Fine.");
}
