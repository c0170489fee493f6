//! Answers what drivers forward: tools, guards, hooks, stores and the events of a stream.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::driver::Driver;
use super::steps;
use super::store::Store;
use super::trial::Trial;

#[derive(Default)]
pub struct Callbacks {
    /// The streams being read, by the name of their `each` callback.
    pub streams: HashMap<String, Stream>,
    /// How many of each callback's answers have been used.
    used: HashMap<String, usize>,
    /// The name of each call, by driver process and number.
    names: HashMap<(String, u64), String>,
    store: Store,
}

#[derive(Default)]
pub struct Stream {
    pub events: Vec<Value>,
    pub until: Option<Value>,
    pub hold: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Answer {
    when: Option<Value>,
    hold: Option<String>,
    #[serde(rename = "do")]
    steps: Vec<Value>,
    #[serde(rename = "return")]
    value: Option<Value>,
    raise: Option<String>,
}

/// Where a step runs when a callback makes it.
#[derive(Clone)]
pub struct Inside {
    pub process: String,
    pub call: u64,
}

/// Notes a call and picks its answer, in order of arrival. The answer is then given in the background.
pub fn receive(trial: &Arc<Trial>, driver: &Arc<Driver>, call: u64, mut message: Value) -> Result<()> {
    let name = message["name"].as_str().context("a callback needs a name")?.to_owned();
    let args = message["args"].take();
    let answer = choose(trial, &name, &args).with_context(|| format!("in the callback `{name}`"))?;
    trial.callbacks.lock().names.insert((driver.name.clone(), call), name.clone());
    trial.journal.note("callback", json!({"name": name, "args": args}));
    trial.spawn(give(trial.clone(), driver.clone(), call, name, args, answer));
    Ok(())
}

pub fn cancelled(trial: &Trial, driver: &Driver, call: u64) {
    let name = trial.callbacks.lock().names.remove(&(driver.name.clone(), call));
    trial.journal.note("cancelled", json!({"name": name}));
}

fn choose(trial: &Trial, name: &str, args: &Value) -> Result<Answer> {
    let mut callbacks = trial.callbacks.lock();
    if let Some(stream) = callbacks.streams.get_mut(name) {
        stream.events.push(args.clone());
        let leave = stream.until.as_ref().map_or(Ok(false), |until| trial.variables.fits(until, args))?;
        return Ok(Answer { hold: stream.hold.take(), value: leave.then(|| "break".into()), ..Answer::default() });
    }
    let written = trial
        .case
        .callbacks
        .get(name)
        .map_or(&[][..], |answers| answers.as_array().map_or(std::slice::from_ref(answers), Vec::as_slice));
    let mut in_order = Vec::new();
    for answer in written {
        let answer = match answer {
            Value::String(_) => Answer { value: Some(answer.clone()), ..Answer::default() },
            _ => Answer::deserialize(answer)?,
        };
        match &answer.when {
            Some(when) if trial.variables.fits(when, args)? => return Ok(answer),
            Some(_) => {}
            None => in_order.push(answer),
        }
    }
    let used = callbacks.used.entry(name.into()).or_default();
    *used += 1;
    Ok(in_order.into_iter().take(*used).next_back().unwrap_or_default())
}

async fn give(
    trial: Arc<Trial>,
    driver: Arc<Driver>,
    call: u64,
    name: String,
    args: Value,
    answer: Answer,
) -> Result<()> {
    let inside = Inside { process: driver.name.clone(), call };
    for step in &answer.steps {
        steps::run(&trial, step, Some(&inside))
            .await
            .with_context(|| format!("in the callback `{name}`, at {step}"))?;
    }
    if let Some(gate) = &answer.hold {
        trial.mock.released(gate).await;
    }
    let mut message = json!({"call": call});
    match (answer.raise, answer.value) {
        (Some(error), _) => message["raise"] = error.into(),
        (None, Some(value)) => message["return"] = trial.variables.fill(&value)?,
        (None, None) if name.starts_with("store/") => {
            message["return"] = trial.callbacks.lock().store.call(&name, &args)?
        }
        (None, None) => {}
    }
    // The case may have killed or closed the driver meanwhile.
    let _ = driver.send(&message).await;
    Ok(())
}
