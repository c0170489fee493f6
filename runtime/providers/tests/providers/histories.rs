//! Random conversations, moved between every pair of routes, are accepted by the strict mock.

use std::{io::Write, sync::Arc};

use fastrand::Rng;
use serde_json::{Value, json};
use snaffle_conformance::mock::{Call, Finish, Mock, Reply, Request, without_cache_marks};
use snaffle_core::{Block, Document, Effort, Image, Model, Role, Scratch, ToolSpec, calls_of, text_block};
use snaffle_providers::Providers;

use crate::support::{PDF, PNG, Session, WIRES, env, model_at, resolve, tool};

/// Every wire, with each dialect and each generation of model that has rules of its own.
const MODELS: [&str; 16] = [
    "anthropic/claude-opus-5-5",
    "anthropic/claude-haiku-4-5",
    "vertex/claude-opus-5",
    "openai/gpt-5.6-terra",
    "openai/gpt-4o",
    "codex/gpt-5.6-terra",
    "gemini/gemini-3.8-flash",
    "vertex/gemini-2.5-pro",
    "bedrock/us.anthropic.claude-sonnet-5-5",
    "bedrock/us.amazon.nova-2-lite-v1:0",
    "bedrock/qwen.qwen3-32b-v1:0",
    "deepseek/deepseek-v4-pro",
    "zai/glm-5.3",
    "groq/openai/gpt-oss-120b",
    "openrouter/anthropic/claude-fable-5.2",
    "openai-compatible/local",
];
const LONG_NAME: &str = "mcp__a.server__with a name that is far too long for any of the services to accept as it is";

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

fn text(rng: &mut Rng) -> String {
    pick(rng, &["", " \n", "Plain.", "Plain too. ", "Quotes \" \\ and \u{2028} \0 and 🐴"]).into()
}

fn content(rng: &mut Rng) -> Vec<Block> {
    let count = if rng.u8(..20) == 0 { 60 } else { rng.usize(..4) };
    let block = |_| match rng.u8(..6) {
        0 | 1 => Image { media_type: pick(rng, &["image/png", "image/jpeg"]).into(), data: PNG.into() }.into(),
        2 => Document { media_type: "application/pdf".into(), data: PDF.into(), name: Some("a  b.pdf".into()) }.into(),
        _ => text_block(text(rng)),
    };
    (0..count).map(block).collect()
}

fn tools() -> Vec<ToolSpec> {
    let either = json!({
        "anyOf": [{"$ref": "#/$defs/a"}, {"type": "object", "properties": {"list": {"type": "array"}}}],
        "$defs": {"a": {"type": "object", "properties": {"x": {"type": "string"}}}},
    });
    let tree = json!({
        "$ref": "#/$defs/node",
        "$defs": {"node": {"type": "object", "properties": {"child": {"$ref": "#/$defs/node"}}}},
    });
    vec![tool("add", either), tool("tree", tree), ToolSpec { description: String::new(), ..tool(LONG_NAME, json!({})) }]
}

fn reply(rng: &mut Rng, route: &str, turn: usize) -> Reply {
    let is_gemini = route.contains("gemini");
    let call = |index| Call {
        // Compatible servers issue ids that other services refuse.
        id: route.starts_with("openai-compatible").then(|| format!("functions.add:{turn}|{}{index}", "x".repeat(70))),
        raw: (!is_gemini && rng.u8(..8) == 0).then(|| "{\"x\": ".into()),
        ..Call::new(pick(rng, &["add", "add", "no such.tool"]), json!({"x": "1"}))
    };
    let calls: Vec<Call> = (0..[0, 0, 1, 1, 3][turn * 7 % 5]).map(call).collect();
    let finish = pick(rng, &[None, None, None, Some(Finish::MaxTokens), Some(Finish::Refusal)]);
    let reasoning = (rng.bool() && !route.contains("gpt-4o")).then(|| pick(rng, &["", "Let me think."]).into());
    Reply { text: rng.bool().then(|| text(rng)), reasoning, calls, finish, ..Reply::default() }
}

/// The system prompt, tools and messages, as a flat list in which each later request must only add at the end.
fn prefix(request: &Request) -> Vec<String> {
    let body = without_cache_marks(&request.body);
    let setup = ["system", "instructions", "systemInstruction", "tools"].map(|field| body[field].to_string());
    let messages = ["messages", "input", "contents"].iter().find_map(|field| body[field].as_array()).unwrap();
    let parts = |message: &Value| match message["content"].as_array().or(message["parts"].as_array()) {
        Some(parts) => parts.iter().map(|part| format!("{} {part}", message["role"])).collect(),
        None => vec![message.to_string()],
    };
    setup.into_iter().chain(messages.iter().flat_map(parts)).collect()
}

async fn converse(seed: u64, pair: [&Arc<dyn Model>; 2], mock: &Mock) {
    let rng = &mut Rng::with_seed(seed);
    let mut session = Session { system: text(rng), tools: tools(), ..Session::default() };
    if rng.u8(..8) == 0 {
        session.push(Role::Assistant, vec![text_block("A summary.")]);
    }
    session.push(Role::User, content(rng));
    let mut last: [Option<Vec<String>>; 2] = [None, None];
    for (turn, side) in [0, 0, 1, 1, 0, rng.usize(..2)].into_iter().enumerate() {
        let model = pair[side];
        session.reasoning = rng.bool().then(|| pick(rng, Effort::ALL));
        session.max_tokens = pick(rng, &[None, None, Some(5), Some(1500), Some(10_000_000)]);
        match rng.u8(..12) {
            0 => session.scratch = Scratch::default(), // As after a restart.
            1 => {
                session.tools = if session.tools.is_empty() { tools() } else { Vec::new() };
                (session.bound_from, last) = (session.messages.len(), [None, None]);
            }
            _ => {}
        }
        mock.push(reply(rng, &model.name(), turn + seed as usize));
        let place = format!("seed {seed}, turn {turn} on {}", model.name());
        let reply = session.ask(model).await.expect(&place);

        let now = prefix(&mock.requests().pop().unwrap());
        assert!(last[side].as_ref().is_none_or(|last| now.starts_with(last)), "{place}: the prefix changed");
        last[side] = Some(now);
        if session.tools.is_empty() && calls_of(&reply.content).next().is_some() {
            last = [None, None]; // A call out of nowhere makes Bedrock need a tool.
        }

        if rng.u8(..8) == 0 {
            session.messages.pop(); // An interrupt before the reply was whole.
            session.push(Role::User, content(rng));
            continue;
        }
        calls_of(&reply.content).for_each(|call| session.answer(call, content(rng), rng.u8(..3) == 0));
        let at_least = usize::from(calls_of(&reply.content).next().is_none());
        (0..rng.usize(at_least..3)).for_each(|_| _ = session.push(Role::User, content(rng)));
    }
}

/// With SNAFFLE_TEST_REQUESTS set, the requests are also written there, to be checked against the vendors' types.
#[tokio::test]
async fn no_history_is_rejected_and_no_prefix_changes() {
    let mut dump = std::env::var_os("SNAFFLE_TEST_REQUESTS").map(|path| std::fs::File::create(path).unwrap());
    let providers = Providers::new();
    for (seed, pair) in MODELS.iter().flat_map(|first| MODELS.iter().map(move |second| [first, second])).enumerate() {
        let mock = Mock::start().await.unwrap();
        let [first, second] = pair.map(|name| {
            let route = name.split('/').next().unwrap();
            // The mock takes a dialect from the path, and a ChatGPT plan from the token.
            let key = if route == "codex" { "chatgpt-token" } else { "test-key" };
            let options = json!({"model": name, "base_url": format!("{}/{route}", mock.url()), "api_key": key});
            resolve(&providers, options, &env(&[])).unwrap()
        });
        converse(seed as u64, [&first, &second], &mock).await;
        for request in mock.requests() {
            assert_eq!(request.rejected, None, "seed {seed}");
            if let Some(file) = &mut dump {
                let line = json!({"wire": request.wire, "path": request.path, "body": request.body});
                file.write_all(format!("{line}\n").as_bytes()).unwrap();
            }
        }
    }
}

#[tokio::test]
async fn signed_reasoning_goes_back_only_to_the_model_that_made_it() {
    let signing = ["claude-opus-5", "gpt-5.5", "bedrock/us.anthropic.claude-opus-5", "openrouter/anthropic/claude-x"];
    for name in signing {
        let mock = Mock::start().await.unwrap();
        let url = format!("{}/{}", mock.url(), name.split('/').next().unwrap());
        let [model, other] = [name.into(), format!("{name}-other")].map(|name| model_at(&name, &url));
        let mut session = Session { tools: tools(), ..Session::saying("Add.") };
        mock.push(Reply {
            reasoning: Some("Hm.".into()),
            calls: vec![Call::new("add", json!({}))],
            ..Reply::default()
        });
        mock.push(Reply { times: Some(0), ..Reply::text("Done.") });
        let mut replayed = Vec::new();
        for model in [&model, &model, &other, &model] {
            let reply = session.ask(model).await.unwrap();
            session.go_on(&reply, "More.");
            replayed.push(mock.requests().pop().unwrap().body.to_string().contains("Hm."));
        }
        assert_eq!(replayed, [false, true, false, true], "{name}");
    }
}

#[tokio::test]
async fn a_paused_turn_is_resumed_by_its_model_and_is_no_prefill_for_another() {
    for (next, last_role) in [("claude-haiku-4-5", "assistant"), ("claude-opus-5", "user"), ("gpt-5.5", "user")] {
        let mock = Mock::start().await.unwrap();
        mock.push(Reply { finish: Some(Finish::Pause), ..Reply::text("Searching.") });
        mock.push(Reply::text("Found."));
        let mut session = Session::saying("Search.");
        let paused = session.ask(&model_at("claude-haiku-4-5", mock.url())).await.unwrap();
        assert_eq!(paused.finish, snaffle_core::Finish::Pause);
        session.ask(&model_at(next, mock.url())).await.unwrap();
        assert_eq!(mock.requests()[1].conversation.messages.last().unwrap().role, last_role);
    }
}

#[tokio::test]
async fn a_tool_whose_name_had_to_change_is_called_by_its_real_name() {
    for name in WIRES {
        let mock = Mock::start().await.unwrap();
        let model = model_at(name, mock.url());
        let mut session = Session { tools: tools(), ..Session::saying("Go.") };
        mock.push(Reply::text("Ready."));
        let reply = session.ask(&model).await.unwrap();
        session.go_on(&reply, "Call it.");
        let sent_as = mock.requests()[0].conversation.tools[2].clone();
        mock.push(Reply { calls: vec![Call::new(sent_as, json!({}))], ..Reply::default() });
        assert_eq!(calls_of(&session.ask(&model).await.unwrap().content).next().unwrap().name, LONG_NAME);
    }
}
