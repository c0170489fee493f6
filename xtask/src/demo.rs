//! `cargo xtask demo`: an agent fixes a failing test in a copy of a small project.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde_json::{Value, json};

use crate::project::Project;
use crate::shell::{cannot_start, run};

const PROMPT: &str =
    "A test fails. Run `python3 -m unittest`, fix the bug without changing the tests, and run it again.";

/// The variables that hold a key, and the provider of each.
const KEYS: &[(&str, &str)] = &[
    ("ANTHROPIC_API_KEY", "anthropic"),
    ("OPENAI_API_KEY", "openai"),
    ("GEMINI_API_KEY", "gemini"),
    ("OPENROUTER_API_KEY", "openrouter"),
    ("DEEPSEEK_API_KEY", "deepseek"),
    ("ZAI_API_KEY", "zai"),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// What the agent is run from.
    #[arg(long, default_value = "python")]
    with: Client,
    /// The model. Default: that of a provider whose key is set, else a scripted one.
    #[arg(long)]
    model: Option<String>,
    /// Use the scripted model even if a key is set.
    #[arg(long, conflicts_with = "model")]
    scripted: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Client {
    Python,
    Typescript,
    Go,
    Cli,
}

/// Runs the demo from every client, on the scripted model.
pub fn check(project: &Project) -> Result<()> {
    for &with in Client::value_variants() {
        demo(project, &Arguments { with, model: None, scripted: true }).with_context(|| format!("with {with:?}"))?;
    }
    Ok(())
}

pub fn demo(project: &Project, arguments: &Arguments) -> Result<()> {
    println!("Building the runtime. The first time takes a few minutes.");
    let runtime = project.runtime()?;
    let (sample, copy) =
        (project.root.join("examples/project"), tempfile::Builder::new().prefix("snaffle-demo-").tempdir()?);
    let workspace = copy.path();
    for file in ["invoice.py", "test_invoice.py"] {
        fs::copy(sample.join(file), workspace.join(file))?;
    }
    ensure!(!tests_pass(workspace)?, "the sample project's tests pass before the fix");

    let (name, value) = model_option(arguments)?;
    let options = json!({name: value, "cwd": workspace}).to_string();
    let mut client = match arguments.with {
        Client::Python => {
            let mut command = project.python()?;
            command.args(["xtask/demo/fix.py", &options]);
            command
        }
        Client::Typescript => {
            project.typescript()?;
            let mut command = project.command("node");
            command.args(["xtask/demo/fix.mjs", &options]);
            command
        }
        Client::Go => {
            let mut command = project.command("go");
            command.args(["run", "-C", "xtask/demo/go", ".", &options]);
            command
        }
        Client::Cli => {
            let mut command = project.command(&runtime);
            let value = value.as_str().map_or_else(|| value.to_string(), Into::into);
            command.args(["run", "--store=memory", "--allow=bash(python3 -m unittest*)"]);
            command.arg(format!("--{name}={value}")).arg("--cwd").arg(workspace);
            command
        }
    };
    println!("\n> {PROMPT}\n");
    run(client.arg(PROMPT).env("SNAFFLE_BIN", runtime).stdin(Stdio::null()))?;

    let tests = |folder: &Path| fs::read(folder.join("test_invoice.py"));
    ensure!(tests(workspace)? == tests(&sample)?, "the agent changed the tests");
    ensure!(tests_pass(workspace)?, "the tests still fail");
    println!("\nThe tests failed before, and pass now.");
    Ok(())
}

/// The option that picks the model. It says which one that is.
fn model_option(arguments: &Arguments) -> Result<(&'static str, Value)> {
    if let Some(model) = &arguments.model {
        println!("Using the model {model}.");
        return Ok(("model", json!(model)));
    }
    let is_set = |variable: &str| std::env::var_os(variable).is_some_and(|key| !key.is_empty());
    if let Some((variable, provider)) = KEYS.iter().find(|(variable, _)| !arguments.scripted && is_set(variable)) {
        println!("Using {provider}'s recommended model, because {variable} is set. --scripted costs nothing.");
        return Ok(("provider", json!(provider)));
    }
    println!("Using a scripted model: its replies are fixed, but the tools and the fix are real.");
    println!("For a real one, set a key such as ANTHROPIC_API_KEY, or pass --model.");
    Ok(("script", serde_json::from_str(include_str!("../demo/script.json"))?))
}

fn tests_pass(workspace: &Path) -> Result<bool> {
    let mut command = Command::new("python3");
    command.args(["-B", "-m", "unittest"]).current_dir(workspace);
    Ok(command.output().map_err(|error| cannot_start(&command, &error))?.status.success())
}
