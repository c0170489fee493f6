//! The steps that a driver carries out, and the judging of their answers.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};
use snaffle_conformance::pattern::brief;

use super::callbacks::{Inside, Stream};
use super::case::Agent;
use super::driver::{Driver, Pending};
use super::steps::Step;
use super::trial::Trial;

const DEFAULT_MODEL: &str = "claude-opus-5";

/// Each verb's operation, and the argument that a bare value stands for.
const VERBS: &[(&str, &str, &str)] = &[
    ("open", "agent.session", "session_id"),
    ("sessions", "agent.sessions", "cwd"),
    ("models", "agent.models", ""),
    ("login_providers", "agent.login_providers", ""),
    ("login_challenge", "agent.login_challenge", "provider"),
    ("complete_login", "agent.complete_login", ""),
    ("persist_mcp_server", "agent.persist_mcp_server", ""),
    ("close_agent", "agent.close", ""),
    ("client", "client", "method"),
    ("run", "session.run", "prompt"),
    ("stream", "session.stream", "prompt"),
    ("submit", "session.submit", "prompt"),
    ("steer", "session.steer", "prompt"),
    ("subscribe", "session.subscribe", "after"),
    ("wait", "session.wait", ""),
    ("resolve", "session.resolve", ""),
    ("interrupt", "session.interrupt", ""),
    ("messages", "session.messages", ""),
    ("tree", "session.tree", ""),
    ("pending", "session.pending", ""),
    ("fork", "session.fork", "at"),
    ("rollback", "session.rollback", "to"),
    ("compact", "session.compact", "instructions"),
    ("usage", "session.usage", ""),
    ("set_model", "session.set_model", "model"),
    ("set_permission_mode", "session.set_permission_mode", "permission_mode"),
    ("close", "session.close", ""),
    ("delete", "session.delete", ""),
    ("export", "session.export", "format"),
    ("propose_plan", "session.propose_plan", "prompt"),
    ("get_plan", "session.get_plan", "plan_id"),
    ("approve_plan", "session.approve_plan", "plan_id"),
    ("add_mcp_server", "session.add_mcp_server", ""),
];

/// An operation whose answer has not been judged.
pub struct Started {
    pub driver: Arc<Driver>,
    pub pending: Pending,
    agent: String,
    op: String,
    stream: Option<String>,
}

/// Sends a step's operation, after making its agent and opening its session if that is still to do.
pub async fn start(trial: &Arc<Trial>, step: &Step, inside: Option<&Inside>) -> Result<Result<Started, Value>> {
    let (verb, value) = step.verb()?;
    let Some(&(_, op, first)) = VERBS.iter().find(|(name, ..)| *name == verb) else {
        bail!("there is no verb `{verb}`")
    };
    let mut args = match trial.variables.fill(value)? {
        Value::Null => json!({}),
        args @ Value::Object(_) => args,
        bare => json!({first: bare}),
    };
    if let Some(options) = args.get_mut("options") {
        define_tools(trial, options)?;
    }
    let agent = step.agent();
    let driver = trial.driver(&process_of(trial, agent)?)?;
    let call = inside.filter(|inside| inside.process == driver.name).map(|inside| inside.call);
    // A bad option may be refused when the agent is made or when it is first used: a case must not care which.
    if let Some(refusal) = make_agent(trial, &driver, agent, call).await? {
        return Ok(Err(refusal));
    }

    let on_agent = matches!(verb, "run" | "stream") && step.session.is_none();
    let op = if on_agent { format!("agent.{verb}") } else { op.into() };
    let mut operation = json!({"op": op, "agent": agent});
    if op.starts_with("session.") || step.session.is_some() {
        let id = trial.session_id(step.session.as_deref().unwrap_or("s"));
        let open = json!({"op": "agent.session", "agent": agent, "args": {"session_id": id, "create": true}});
        if let Some(refusal) = once(&driver, format!("{agent}/{id}"), open, call).await? {
            return Ok(Err(refusal));
        }
        if op == "client" {
            args["params"]["session_id"] = id.clone();
        }
        operation["session"] = id;
    }
    if op == "client" && args["params"].is_null() {
        args["params"] = json!({});
    }
    let stream = matches!(verb, "stream" | "subscribe").then(|| {
        let mut callbacks = trial.callbacks.lock();
        let name = step.name.clone().unwrap_or_else(|| format!("stream-{}", callbacks.streams.len()));
        callbacks
            .streams
            .insert(name.clone(), Stream { events: Vec::new(), until: step.until.clone(), hold: step.hold.clone() });
        args["each"] = json!(name);
        name
    });
    operation["args"] = args;
    let pending = driver.begin(operation, call).await?;
    Ok(Ok(Started { driver, pending, agent: agent.into(), op, stream }))
}

/// Waits for an operation's answer: `{ok}` or `{error}`, with the events of a stream added.
pub async fn finish(trial: &Trial, started: Started) -> Result<Value> {
    let mut answer = started.pending.answer.await.context("the driver exited without an answer")?;
    if let ("agent.session" | "session.fork", id @ Value::String(_)) = (started.op.as_str(), &answer["ok"]["id"]) {
        started.driver.handles.lock().insert(format!("{}/{id}", started.agent));
    }
    if let Some(name) = started.stream {
        let events = trial.callbacks.lock().streams.get(&name).map(|stream| stream.events.clone()).unwrap_or_default();
        let deltas = events.iter().filter(|event| event["type"] == "text_delta" && event["ancestry"].is_null());
        let text: String = deltas.filter_map(|event| event["text"].as_str()).collect();
        let side = if answer["error"].is_null() { "ok" } else { "error" };
        answer[side]["text"] = text.into();
        answer[side]["events"] = events.into();
    }
    Ok(answer)
}

pub fn judge(trial: &Trial, step: &Step, answer: &Value) -> Result<()> {
    match (&step.error, answer.get("error")) {
        (None, Some(error)) => bail!("unexpected {}: {}", error["code"], error["message"]),
        (Some(expected), None) => bail!("expected the error {expected}, but it gave {}", brief(&answer["ok"])),
        (Some(expected), Some(error)) => {
            ensure!(step.expect.is_none(), "a step has `expect` or `error`, not both");
            let expected = if expected.is_string() { &json!({"code": expected}) } else { expected };
            trial.variables.expect(expected, error).with_context(|| format!("{}: {}", error["code"], error["message"]))
        }
        (None, None) => step.expect.as_ref().map_or(Ok(()), |expected| trial.variables.expect(expected, &answer["ok"])),
    }
}

fn definition(trial: &Trial, name: &str) -> Result<Agent> {
    let mut agent = trial.case.agents.get(name).cloned();
    if name == "a" {
        agent.get_or_insert_default().options.extend(trial.case.options.clone());
    }
    agent.with_context(|| format!("the case has no agent `{name}`"))
}

/// The driver process that an agent lives in.
pub fn process_of(trial: &Trial, name: &str) -> Result<String> {
    let agent = definition(trial, name)?;
    agent.from.map_or(Ok(agent.process.unwrap_or("main".into())), |parent| process_of(trial, &parent))
}

/// Makes the agent unless its driver has it. Gives the driver's answer if that is an error.
async fn make_agent(trial: &Trial, driver: &Driver, name: &str, call: Option<u64>) -> Result<Option<Value>> {
    if driver.handles.lock().contains(name) {
        return Ok(None);
    }
    let agent = definition(trial, name)?;
    let (mut args, mut options) = (json!({}), Map::new());
    if let Some(parent) = &agent.from {
        if let Some(refusal) = Box::pin(make_agent(trial, driver, parent, call)).await? {
            return Ok(Some(refusal));
        }
        args["from"] = json!(parent);
    } else {
        if !["provider", "script"].iter().any(|key| agent.options.contains_key(*key)) {
            options.insert("model".into(), DEFAULT_MODEL.into());
        }
        options.extend(trial.variables.fill_map(&trial.suite.arguments.options)?);
        options.extend(trial.suite.arguments.cluster.iter().map(|cluster| ("cluster".into(), cluster.option(trial))));
    }
    options.extend(trial.variables.fill_map(&agent.options)?);
    options.retain(|_, value| !value.is_null());
    if trial.suite.arguments.cluster.is_some() {
        // Many cases choose one of the runtime's own stores in passing. Here they all get PostgreSQL.
        options.retain(|name, value| name != "session_dir" && (name != "store" || value == "host"));
    }
    args["options"] = options.into();
    define_tools(trial, &mut args["options"])?;
    once(driver, name.into(), json!({"op": "agent.new", "agent": name, "args": args}), call).await
}

/// Has the driver make a handle that it lacks. Gives its answer if that is an error.
async fn once(driver: &Driver, handle: String, operation: Value, call: Option<u64>) -> Result<Option<Value>> {
    if driver.handles.lock().contains(&handle) {
        return Ok(None);
    }
    let answer = driver.begin(operation, call).await?.answer.await.context("the driver exited without an answer")?;
    if answer.get("error").is_some() {
        return Ok(Some(answer));
    }
    driver.handles.lock().insert(handle);
    Ok(None)
}

/// Replaces the names of the case's own tools with their definitions, in the options and in their extensions.
fn define_tools(trial: &Trial, options: &mut Value) -> Result<()> {
    for tool in options.get_mut("tools").and_then(Value::as_array_mut).into_iter().flatten() {
        let Some(written) = tool.as_str().and_then(|name| trial.case.tools.get(name)) else { continue };
        let schema = json!({"type": "object", "properties": {}});
        let mut whole =
            json!({"name": tool, "description": "A tool of the test.", "input_schema": schema, "tier": "read"});
        match trial.variables.fill(written)? {
            Value::Object(fields) => fields.into_iter().for_each(|(key, value)| whole[key] = value),
            tier => whole["tier"] = tier,
        }
        *tool = whole;
    }
    let mut extensions = options.get_mut("extensions").and_then(Value::as_array_mut).into_iter().flatten();
    extensions.try_for_each(|extension| define_tools(trial, extension))
}
