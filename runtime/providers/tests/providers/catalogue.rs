//! The catalogue and costs.

use serde_json::{Value, json};
use snaffle_conformance::mock::{Mock, Reply, Usage};
use snaffle_core::Options;
use snaffle_providers::Providers;

use crate::support::{KEY, Session, env, events, ok, options, outcome, resolve, shared};

fn assert_costs(cost: Option<f64>, dollars: Option<f64>) {
    assert_eq!(cost.map(|cost| (cost * 1e9).round()), dollars.map(|dollars| (dollars * 1e9).round()));
}

#[tokio::test]
async fn costs_are_exact_and_absent_when_the_price_is_unknown() {
    let own = json!([{"provider": "anthropic", "id": "claude-mine", "price": {"input": 1, "output": 2}}]);
    for (model, cache_read, dollars) in [
        ("claude-sonnet-4-5", 10_000, Some((1000.0 * 3.0 + 100.0 * 15.0 + 10_000.0 * 0.3 + 2000.0 * 3.75) / 1e6)),
        ("claude-haiku-5-5", 97_000, Some((1000.0 * 0.1 + 100.0 * 0.5 + 97_000.0 * 0.01 + 2000.0 * 0.125) / 1e6)),
        ("claude-haiku-5-5", 97_001, Some((1000.0 * 0.5 + 100.0 * 2.5 + 97_001.0 * 0.05 + 2000.0 * 0.625) / 1e6)),
        ("claude-mine", 10_000, Some((13_000.0 + 200.0) / 1e6)),
        ("claude-sonnet-4-5-turbo", 0, None),
        ("claude-sonnet", 0, None),
        ("codex/gpt-5.5", 0, None),
    ] {
        let mock = Mock::start().await.unwrap();
        mock.push(Reply {
            usage: Usage { input: 1000, output: 100, cache_read, cache_write: 2000 },
            ..Reply::text("a")
        });
        let options = json!({"model": model, "base_url": mock.url(), "api_key": KEY, "models": own});
        let model = resolve(&Providers::new(), options, &env(&[])).unwrap();
        assert_costs(Session::saying("Hello.").ask(&model).await.unwrap().usage.cost_usd, dollars);
    }
}

#[tokio::test]
async fn repeated_usage_counts_once_and_an_hours_cache_costs_double() {
    let hour = json!({"ephemeral_1h_input_tokens": 1000});
    let usage =
        json!({"input_tokens": 10, "output_tokens": 1, "cache_creation_input_tokens": 1000, "cache_creation": hour});
    let stream = events(&[
        json!({"type": "message_start", "message": {"usage": usage}}),
        json!({"type": "message_delta", "delta": {}, "usage": {"input_tokens": 10, "output_tokens": 5}}),
        json!({"type": "message_stop"}),
    ]);
    let usage = outcome("claude-sonnet-4-5", ok(stream)).await.unwrap().usage;
    assert_costs(usage.cost_usd, Some((10.0 * 3.0 + 5.0 * 15.0 + 1000.0 * 6.0) / 1e6));
}

#[tokio::test]
async fn openrouter_says_its_own_cost_and_a_silent_server_is_not_free() {
    let stream = |usage| ok(events(&[json!({"choices": [{"finish_reason": "stop"}], "usage": usage})]));
    let priced = stream(json!({"prompt_tokens": 5, "cost": 0.25}));
    assert_costs(outcome("openrouter/a/b", priced).await.unwrap().usage.cost_usd, Some(0.25));
    assert_costs(outcome("glm-4.6", stream(Value::Null)).await.unwrap().usage.cost_usd, None);
}

#[test]
fn a_users_entry_changes_only_what_it_says() {
    let entry = json!({"provider": "zai", "id": "glm-4.6", "context_window": 5, "capabilities": {"vision": true}});
    let models = Providers::new().list(&options(json!({"models": [entry]})));
    let [model] = &models.iter().filter(|model| model.id == "glm-4.6").collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((model.context_window, model.price.as_ref().unwrap().input), (Some(5), 0.6));
    assert!(model.capabilities["vision"] && model.capabilities["reasoning"]);
}

#[test]
fn every_listed_model_is_found_by_its_name_and_so_is_each_recommended_one() {
    let (providers, env) = (Providers::new(), env(&[]));
    let models = providers.list(&Options::default());
    let lines = include_str!("../../src/catalogue.tsv").lines().filter(|line| !line.starts_with('#'));
    assert_eq!(models.len(), lines.count());
    for model in &models {
        let options = json!({"model": format!("{}/{}", model.provider, model.id), "api_key": KEY});
        assert_eq!(resolve(&providers, options, &env).unwrap().info(), model);
        let recommended = resolve(&providers, json!({"provider": model.provider, "api_key": KEY}), &env).unwrap();
        assert!(recommended.info().price.is_some(), "{}", recommended.name());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_figures_agree_with_the_reference_table() {
    let table: Value =
        serde_json::from_slice(&std::fs::read(shared().join("recordings/models.json")).unwrap()).unwrap();
    let models = Providers::new().list(&Options::default());
    for (provider, entries) in table["providers"].as_object().unwrap() {
        for (id, entry) in entries.as_object().unwrap() {
            let model = json!(models.iter().find(|model| model.provider == *provider && model.id == *id).expect(id));
            let mut pairs = vec![
                (&model["context_window"], &entry["max_input"]),
                (&model["max_output_tokens"], &entry["max_output"]),
                (&model["long_above"], &entry["price_long"]["above"]),
            ];
            for rate in ["input", "output", "cache_read", "cache_write"] {
                pairs.push((&model["price"][rate], &entry["price"][rate]));
                pairs.extend(entry["price_long"].get(rate).map(|theirs| (&model["long_price"][rate], theirs)));
            }
            assert!(pairs.iter().all(|(ours, theirs)| ours.as_f64() == theirs.as_f64()), "{id}: {pairs:?}");
        }
    }
}
