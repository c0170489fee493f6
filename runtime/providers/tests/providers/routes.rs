//! Which route a request takes, and whose key it carries.

use serde_json::{Value, json};
use snaffle_core::{ErrorCode, Options, Result};
use snaffle_providers::{Providers, key_variables};

use crate::support::{Server, Session, env, options, resolve, response};

fn name_of(layers: &Value, variables: &[(&str, &str)]) -> Result<String> {
    let layers: Vec<Options> = layers.as_array().unwrap().iter().cloned().map(options).collect();
    let merged = options(json!({"providers": {"mine": {"wire": "openai-chat", "base_url": "http://127.0.0.1:9"}}}));
    Ok(Providers::new().model(&layers.iter().collect::<Vec<_>>(), &merged, &env(variables))?.name())
}

#[test]
fn layers_find_their_route() {
    let keys: Vec<_> = key_variables().filter(|name| name.ends_with("API_KEY")).map(|name| (name, "key")).collect();
    for (layers, name) in [
        (json!([]), "anthropic/claude-opus-5"),
        (json!([{"model": "gpt-99"}]), "openai/gpt-99"),
        (json!([{"model": "glm-4.6"}]), "zai/glm-4.6"),
        (json!([{"model": "claude-haiku-4-5@20251001"}]), "vertex/claude-haiku-4-5@20251001"),
        (json!([{"model": "us.amazon.nova-micro-v1:0"}]), "bedrock/us.amazon.nova-micro-v1:0"),
        (json!([{"model": "openrouter/openai/gpt-x"}]), "openrouter/openai/gpt-x"),
        (json!([{"model": "mine/a/b"}]), "mine/a/b"),
        (json!([{"model": "qwen3", "base_url": "http://127.0.0.1:9"}]), "openai-compatible/qwen3"),
        (json!([{"provider": "groq", "model": "openai/gpt-x"}]), "groq/openai/gpt-x"),
        (json!([{"model": "claude-opus-5"}, {"provider": "zai"}]), "zai/glm-5.3"),
        (json!([{"model": "glm-4.6"}, {"provider": "zai"}]), "zai/glm-4.6"),
        (json!([{"model": "qwen3"}, {"provider": "ollama"}]), "ollama/qwen3"),
        (json!([{"provider": "anthropic"}, {"model": "gpt-5.5"}]), "openai/gpt-5.5"),
        (json!([{"provider": "anthropic"}, {"model": "my-tuned"}]), "anthropic/my-tuned"),
        (json!([{"provider": "vertex"}, {"model": "claude-opus-5"}]), "vertex/claude-opus-5"),
        (json!([{"provider": "ollama"}, {"model": "anthropic/claude-opus-5"}]), "anthropic/claude-opus-5"),
        (json!([{"provider": "openrouter"}, {"model": "anthropic/claude-x"}]), "openrouter/anthropic/claude-x"),
        (json!([{"provider": "codex", "api_key": "token"}, {"model": "gpt-5.5"}]), "codex/gpt-5.5"),
        (json!([{"api_key": "sk-or-1"}]), "openrouter/openai/gpt-6.2-sol"),
    ] {
        assert_eq!(name_of(&layers, &keys).as_deref(), Ok(name), "{layers}");
    }
    assert_eq!(name_of(&json!([]), &[("GEMINI_API_KEY", "key")]).unwrap(), "gemini/gemini-3.8-flash");
}

#[test]
fn wrong_options_name_their_fix() {
    for (layers, fix) in [
        (json!([]), "ANTHROPIC_API_KEY, OPENAI_API_KEY"),
        (json!([{"model": "claude-opus-5"}]), "snaffle login anthropic"),
        (json!([{"model": "codex/gpt-5.5"}]), "snaffle login codex"),
        (json!([{"model": "claude-opus-5", "api_key": ""}]), "`api_key` is empty"),
        (json!([{"model": "claude-opus-5", "api_key": "a\nb"}]), "characters that no key has"),
        (json!([{"model": "gpt-oss:20b"}]), "`provider/gpt-oss:20b`"),
        (json!([{"provider": "antropic"}]), "Did you mean `anthropic`?"),
        (json!([{"provider": "mine"}]), "name one with `model`"),
        (json!([{"model": "openai-compatible/x"}]), "set `base_url`"),
        (json!([{"model": "openai-compatible/x", "base_url": "localhost:80"}]), "starts with http://"),
        (json!([{"model": "ollama/x", "headers": {"a": "b\r\nc: d"}}]), "HTTP does not allow"),
        (json!([{"api_key": "whose"}]), "whose key it is"),
        // A key stays with the provider that it came with.
        (json!([{"model": "claude-opus-5", "api_key": "key"}, {"model": "gpt-5.5"}]), "OPENAI_API_KEY"),
        (json!([{"api_key": "key"}, {"model": "claude-opus-5"}, {"model": "gpt-5.5"}]), "OPENAI_API_KEY"),
        (json!([{"model": "qwen3", "api_key": "key"}, {"model": "gpt-5.5"}]), "OPENAI_API_KEY"),
    ] {
        let error = name_of(&layers, &[]).unwrap_err();
        assert!(error.code == ErrorCode::ConfigError && error.message.contains(fix), "{layers}: {error}");
    }
}

#[tokio::test]
async fn a_key_an_address_and_headers_stay_with_their_provider_and_return_with_it() {
    let refuse = [response(400, "", b"{}", 2)];
    let (anthropic, openai) = (Server::start(refuse.clone()).await, Server::start(refuse).await);
    let env = env(&[("OPENAI_API_KEY", "openai-key"), ("OPENAI_BASE_URL", &openai.url)]);
    let access = options(json!({"api_key": "claude-key", "base_url": anthropic.url, "headers": {"x-team": "claude"}}));
    let models = ["claude-opus-5", "gpt-5.5", "claude-haiku-4-5"].map(|model| options(json!({"model": model})));
    for top in 2..=3 {
        let layers: Vec<&Options> = [&access].into_iter().chain(&models[..top]).collect();
        let model = Providers::new().model(&layers, &access, &env).unwrap();
        Session::saying("Hello.").ask(&model).await.unwrap_err();
    }
    let (to_openai, to_anthropic) = (openai.last().head, anthropic.last().head);
    assert!(to_openai.contains("Bearer openai-key") && !to_openai.contains("claude"), "{to_openai}");
    assert!(to_anthropic.contains("x-api-key: claude-key") && to_anthropic.contains("x-team: claude"));
}

#[tokio::test]
async fn each_route_has_its_vendors_path_and_header() {
    let server = Server::start([response(400, "", b"{}", 2)]).await;
    let bearer = "authorization: Bearer k";
    let vertex = "projects/p/locations/global/publishers";
    let arn = "arn:aws:bedrock:eu-west-1:1:inference-profile/x";
    for (model, variable, path, header) in [
        ("claude-x", "ANTHROPIC_API_KEY", "/v1/messages", "x-api-key: k"),
        ("claude-x", "ANTHROPIC_AUTH_TOKEN", "/v1/messages", bearer),
        ("gpt-x", "OPENAI_API_KEY", "/responses", bearer),
        (
            "gemini-x?",
            "GEMINI_API_KEY",
            "/v1beta/models/gemini-x%3F:streamGenerateContent?alt=sse",
            "x-goog-api-key: k",
        ),
        (
            "vertex/gemini-x",
            "",
            &format!("/v1beta1/{vertex}/google/models/gemini-x:streamGenerateContent?alt=sse"),
            bearer,
        ),
        ("vertex/claude-x@1", "", &format!("/v1/{vertex}/anthropic/models/claude-x@1:streamRawPredict"), bearer),
        ("us.x-v1:0", "AWS_BEARER_TOKEN_BEDROCK", "/model/us.x-v1%3A0/converse-stream", bearer),
        (
            arn,
            "AWS_ACCESS_KEY_ID",
            "/model/arn%3Aaws%3Abedrock%3Aeu-west-1%3A1%3Ainference-profile%2Fx/converse-stream",
            "/eu-west-1/bedrock/aws4_request",
        ),
        ("glm-x", "ZHIPU_API_KEY", "/chat/completions", bearer),
        ("groq/x", "GROQ_API_KEY", "/openai/v1/chat/completions", bearer),
        ("ollama/x", "OLLAMA_API_KEY", "/v1/chat/completions", bearer),
    ] {
        let mut options = json!({"model": model, "base_url": server.url});
        if variable.is_empty() {
            options["api_key"] = "k".into();
        }
        let env = env(&[(variable, "k"), ("AWS_SECRET_ACCESS_KEY", "secret")]);
        Session::saying("Hello.").ask(&resolve(&Providers::new(), options, &env).unwrap()).await.unwrap_err();
        let head = server.last().head;
        assert!(head.starts_with(&format!("POST {path} ")) && head.contains(header), "{model}: {head}");
    }
}

#[tokio::test]
async fn a_users_own_route_takes_its_key_from_its_variable_or_the_store() {
    let server = Server::start([response(400, "", b"{}", 2)]).await;
    let store = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&store, r#"{"mine": {"type": "api_key", "key": "stored"}}"#).unwrap();
    let route = json!({"wire": "anthropic", "base_url": server.url, "api_key_env": "MY_KEY", "model": "m"});
    let json = json!({"provider": "mine", "providers": {"mine": route}, "credentials": store.path()});
    for (variables, key) in [(&[("MY_KEY", "variable\n")][..], "variable"), (&[], "stored")] {
        let model = resolve(&Providers::new(), json.clone(), &env(variables)).unwrap();
        Session::saying("Hello.").ask(&model).await.unwrap_err();
        assert!(server.last().head.contains(&format!("x-api-key: {key}\r\n")));
    }
}

#[test]
fn only_a_provider_that_the_user_set_up_has_credentials() {
    let merged = options(json!({"model": "gpt-5.5", "api_key": "key"}));
    let has = |model| Providers::new().has_credentials(model, &merged, &env(&[("ZAI_API_KEY", "key")]));
    assert_eq!(["gpt-4o", "glm-5", "claude-opus-5", "ollama/x"].map(has), [true, true, false, false]);
}

#[test]
fn a_bare_openai_id_uses_a_chatgpt_sign_in_only_when_there_is_no_key() {
    let store = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&store, json!({"codex": {"type": "api_key", "key": "token"}}).to_string()).unwrap();
    let name = |model, variables| {
        let options = json!({"model": model, "credentials": store.path()});
        resolve(&Providers::new(), options, &env(variables)).ok().map(|model| model.name())
    };
    assert_eq!(name("gpt-5.5", &[]).as_deref(), Some("codex/gpt-5.5"));
    assert_eq!(name("gpt-5.5", &[("OPENAI_API_KEY", "key")]).as_deref(), Some("openai/gpt-5.5"));
    assert_eq!(name("openai/gpt-5.5", &[]), None);
}

#[tokio::test]
async fn a_compatible_server_gets_openais_key_only_at_openais_address() {
    let refuse = [response(400, "", b"{}", 2)];
    let (usual, other) = (Server::start(refuse.clone()).await, Server::start(refuse).await);
    let env = env(&[("OPENAI_API_KEY", "openai-key"), ("OPENAI_BASE_URL", &usual.url)]);
    for given in [json!({"model": "openai-compatible/x"}), json!({"model": "x", "base_url": other.url})] {
        Session::saying("Hello.").ask(&resolve(&Providers::new(), given, &env).unwrap()).await.unwrap_err();
    }
    assert!(usual.last().head.contains("Bearer openai-key") && !other.last().head.contains("openai-key"));
}
