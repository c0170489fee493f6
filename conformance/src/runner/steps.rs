//! Runs one step: an operation for a driver, or something that the runner itself does or checks.

use std::process::Stdio;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use futures_util::future::{BoxFuture, OptionFuture};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use snaffle_conformance::mock::{Request, without_cache_marks};
use snaffle_conformance::pattern::brief;

use super::callbacks::Inside;
use super::tap::Tapped;
use super::trial::Trial;
use super::{cluster, files, operations, processes};

#[derive(Deserialize)]
pub struct Step {
    agent: Option<String>,
    pub session: Option<String>,
    #[serde(rename = "as")]
    pub name: Option<String>,
    pub expect: Option<Value>,
    pub error: Option<Value>,
    pub until: Option<Value>,
    pub hold: Option<String>,
    count: Option<usize>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

impl Step {
    pub fn verb(&self) -> Result<(&str, &Value)> {
        only_entry(&self.rest).context("a step has exactly one verb")
    }

    pub fn agent(&self) -> &str {
        self.agent.as_deref().unwrap_or("a")
    }
}

fn only_entry(map: &Map<String, Value>) -> Option<(&str, &Value)> {
    map.iter().next().filter(|_| map.len() == 1).map(|(key, value)| (key.as_str(), value))
}

/// Boxed, because a step can start a driver whose callbacks run steps.
pub fn run<'a>(trial: &'a Arc<Trial>, step: &'a Value, inside: Option<&'a Inside>) -> BoxFuture<'a, Result<()>> {
    Box::pin(async move {
        let step = Step::deserialize(step)?;
        let (verb, value) = step.verb()?;
        let judges = step.expect.is_some() || step.error.is_some();
        let answer = match verb {
            "join" => {
                let started = trial.started.lock().remove(value.as_str().unwrap_or_default());
                operations::finish(trial, started.context("no operation has that name")?).await?
            }
            "shell" => return shell(trial, &step, value).await,
            _ if act(trial, &step, verb, value).await? => {
                ensure!(!judges, "`{verb}` takes no `expect` or `error`");
                return Ok(());
            }
            _ => match (operations::start(trial, &step, inside).await?, &step.name) {
                (Ok(started), Some(name)) => {
                    ensure!(!judges, "put `expect` or `error` on the `join`");
                    ensure!(trial.started.lock().insert(name.clone(), started).is_none(), "`{name}` is still running");
                    return Ok(());
                }
                (Ok(started), None) => operations::finish(trial, started).await?,
                (Err(refusal), _) => refusal,
            },
        };
        operations::judge(trial, &step, &answer)
    })
}

/// Carries out one of the runner's own verbs. False if `verb` is not one.
async fn act(trial: &Arc<Trial>, step: &Step, verb: &str, value: &Value) -> Result<bool> {
    let text = || trial.variables.fill_text(value.as_str().with_context(|| format!("`{verb}` takes a string"))?);
    let map = || value.as_object().with_context(|| format!("`{verb}` takes a map"));
    let subject = || only_entry(map()?).with_context(|| format!("write `{verb}` as {{kind: pattern}}"));
    match verb {
        "see" => see(trial, subject()?, step.count.unwrap_or(1)).await?,
        "all" => trial.variables.expect(subject()?.1, &observed(trial, subject()?.0, 0)?.into())?,
        "requests" => trial.variables.expect(value, &observed(trial, "request", 0)?.into())?,
        "same_prefix" => same_prefix(&trial.mock.requests(), Deserialize::deserialize(value)?)?,
        "release" => trial.mock.release(&text()?),
        "replies" => trial.add_replies(value.as_array().context("`replies` takes a list")?)?,
        "write" => trial.write_files(map()?)?,
        "files" => {
            let stored = OptionFuture::from(trial.suite.arguments.cluster.as_ref().map(|it| it.checkout(trial)));
            let stored = stored.await.transpose()?.flatten();
            for (name, pattern) in map()? {
                let name = trial.variables.fill_text(name)?;
                let root =
                    stored.as_ref().filter(|_| files::is_in_workspace(&name)).map_or(&*trial.root, |it| it.path());
                let found = files::read(&files::locate(root, &name), pattern)?;
                trial.variables.expect(pattern, &found).with_context(|| format!("in {name}"))?;
            }
        }
        "running" | "gone" => {
            let (part, wanted) = (text()?, verb == "running");
            processes::until(&trial.root, |all| all.iter().any(|(_, command)| command.contains(&part)) == wanted)
                .await?;
        }
        "kill" => kill(trial, step, &text()?).await?,
        "cancel" => {
            let started =
                trial.started.lock().get(&text()?).map(|started| (started.driver.clone(), started.pending.id));
            let (driver, id) = started.context("no operation has that name")?;
            driver.send(&json!({"cancel": id})).await?;
        }
        "forget" => drop(trial.started.lock().remove(&text()?).context("no operation has that name")?),
        "inject" => *trial.injected.lock() = Some(trial.variables.fill_map(map()?)?.into()),
        "send" => {
            let line = trial.variables.fill(value)?;
            let line = line.as_str().map_or_else(|| line.to_string(), Into::into);
            tokio::task::block_in_place(|| runtime_of(trial, step)?.send(trial, &line))?;
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// What has been observed of one kind, from the `skip`th on.
fn observed(trial: &Trial, kind: &str, skip: usize) -> Result<Vec<Value>> {
    Ok(match kind {
        "request" => trial.mock.requests().iter().skip(skip).map(Request::to_json).collect(),
        "page" => trial.mock.page_requests().iter().skip(skip).map(|page| json!(page)).collect(),
        "wire" | "event" | "callback" | "cancelled" => trial.journal.entries(kind, skip),
        _ => bail!("`{kind}` is not one of request, page, wire, event, callback and cancelled"),
    })
}

async fn see(trial: &Trial, (kind, pattern): (&str, &Value), count: usize) -> Result<()> {
    let (mut seen, mut matched) = (0, 0);
    loop {
        let arrived = trial.mock.arrived();
        for entry in observed(trial, kind, seen)? {
            seen += 1;
            matched += usize::from(trial.variables.fits(pattern, &entry)?);
            if matched == count {
                return Ok(());
            }
        }
        match kind {
            "request" | "page" => trial.mock.more_requests_than(arrived).await,
            _ => trial.journal.more_than(kind, seen).await,
        }
    }
}

/// Requires that each listed request begins with the one listed before it, in the very bytes.
fn same_prefix(requests: &[Request], indices: Vec<usize>) -> Result<()> {
    ensure!(indices.len() > 1, "`same_prefix` takes at least two requests");
    // A lone text block may be written as a string, and is a list only while it carries a cache mark.
    let plain = |value: &Value| -> String {
        let mut value = without_cache_marks(value);
        if let Some(Value::String(text)) = value.get("content") {
            value["content"] = json!([{"type": "text", "text": text}]);
        }
        value.to_string()
    };
    let parts = |index: usize| -> Result<Vec<String>> {
        let body = &requests.get(index).with_context(|| format!("there is no request {index}"))?.body;
        let fixed = ["system", "systemInstruction", "instructions", "tools", "toolConfig"].map(|key| &body[key]);
        let messages = ["messages", "contents", "input"].into_iter().filter_map(|key| body[key].as_array()).flatten();
        Ok(fixed.into_iter().chain(messages).map(plain).collect())
    };
    for pair in indices.windows(2) {
        let (earlier, later) = (parts(pair[0])?, parts(pair[1])?);
        for (index, part) in earlier.iter().enumerate() {
            let now = later.get(index).map_or("nothing", String::as_str);
            ensure!(
                part == now,
                "request {} has {}\n  where {} had {}",
                pair[1],
                brief(&now.into()),
                pair[0],
                brief(&json!(part))
            );
        }
    }
    Ok(())
}

async fn shell(trial: &Trial, step: &Step, script: &Value) -> Result<()> {
    let script = trial.variables.fill_text(script.as_str().context("`shell` takes a string")?)?;
    let workspace = cluster::working_root(trial).join("workspace");
    let output =
        trial.command("sh")?.current_dir(workspace).args(["-c", &script]).stdin(Stdio::null()).output().await?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let mut expected = step.expect.clone().unwrap_or(json!({}));
    expected.as_object_mut().context("a shell's `expect` is a map")?.entry("status").or_insert(0.into());
    let found = json!({"status": output.status.code(), "stdout": stdout, "stderr": stderr});
    trial.variables.expect(&expected, &found).with_context(|| brief(&found))
}

fn runtime_of(trial: &Trial, step: &Step) -> Result<Arc<Tapped>> {
    let process = operations::process_of(trial, step.agent())?;
    trial.tapped.lock().iter().rfind(|tapped| tapped.owner == process).cloned().context("no runtime has been started")
}

async fn kill(trial: &Trial, step: &Step, what: &str) -> Result<()> {
    match what {
        "runtime" => {
            let pid = runtime_of(trial, step)?.pid;
            ensure!(
                processes::inside(&trial.root)?.iter().any(|(other, _)| *other == pid),
                "the runtime has already ended"
            );
            processes::kill(pid)?;
            processes::until(&trial.root, |all| all.iter().all(|(other, _)| *other != pid)).await
        }
        "driver" => {
            let process = operations::process_of(trial, step.agent())?;
            let driver = trial.drivers.lock().remove(&process).context("that driver is not running")?;
            trial.started.lock().retain(|_, started| started.driver.name != process);
            driver.kill().await
        }
        _ => bail!("`kill` takes `runtime` or `driver`"),
    }
}
