//! Other vendors' models behind the same messages.

use serde_json::json;
use snaffle_conformance::mock::{Reply, Wire};

use super::{Scene, bash, done, resume};

#[tokio::test]
async fn every_wire_streams_as_anthropics_does_and_its_session_resumes() {
    for (model, key, url, path, wire) in [
        ("gpt-5.6-terra", "OPENAI_API_KEY", "OPENAI_BASE_URL", "/v1", Wire::OpenaiResponses),
        ("deepseek-v4-pro", "DEEPSEEK_API_KEY", "DEEPSEEK_BASE_URL", "", Wire::OpenaiChat),
        ("gemini-3.8-flash", "GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL", "", Wire::Gemini),
        ("sonnet", "AWS_BEARER_TOKEN_BEDROCK", "ANTHROPIC_BEDROCK_BASE_URL", "", Wire::Bedrock),
    ] {
        let first = Reply { reasoning: Some("hm".into()), text: Some("Looking.".into()), ..bash("echo found") };
        let mut scene = Scene::new([first, done(), done(), done()]).await;
        scene.env.extend([
            (key, "k".into()),
            (url, format!("{}{path}", scene.mock.url())),
            ("AWS_REGION", "us-east-1".into()),
        ]);
        let plain = scene.env.clone();
        scene.env.push(("CLAUDE_CODE_USE_BEDROCK", (wire == Wire::Bedrock).to_string()));
        let model = format!("--model={model}");
        let mut host = scene.start(&[&model, "--include-partial-messages"], json!({})).await;
        let result = host.say("go").await;
        assert_eq!(result["result"], "done", "{model}");
        assert!(result["total_cost_usd"].as_f64() > Some(0.0), "{model}");

        let streamed: String =
            host.seen.iter().filter_map(|message| message["event"]["delta"]["text"].as_str()).collect();
        assert_eq!(streamed, "Looking.done", "{model}");
        let count = |kind: &str| host.seen.iter().filter(|message| message["event"]["type"] == kind).count();
        let blocks = host.seen.iter().filter(|message| message["type"] == "assistant").count();
        assert_eq!(
            [count("message_stop"), count("content_block_start"), count("content_block_stop")],
            [2, blocks, blocks]
        );

        assert_eq!(scene.query(&[&model, &resume(&result)], "again").await["result"], "done", "{model}");
        assert!(scene.mock.requests().iter().all(|request| request.wire == wire), "{model}");
        scene.env = plain;
        assert_eq!(scene.query(&[&resume(&result)], "now on Claude").await["result"], "done", "{model}");
        assert!(scene.last_request().contains("found"), "{model}");
    }
}

#[tokio::test]
async fn a_gateway_keeps_serving_other_vendors_ids_in_anthropics_format() {
    let scene = Scene::new([done()]).await;
    assert_eq!(scene.query(&["--model=glm-4.6"], "go").await["result"], "done");
    assert_eq!(scene.mock.requests()[0].wire, Wire::Anthropic);
}
