//! `cargo xtask test`: every check of the project, in named parts.

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};

use crate::project::Project;
use crate::shell::{output, run};
use crate::{bench, checks, codegen, confinement, demo, servers};

pub const PYTHON_TOOLS: &[&str] =
    &["mypy==2.5.0", "pydantic==2.14.4", "pytest==9.2.0", "pytest-timeout==2.4.0", "ruff==0.17.8"];

/// Python outside the SDK. Each is checked alone, as two have one module name.
const TYPED_SCRIPTS: &[&str] = &[
    "bench",
    "conformance/drivers/python/driver.py",
    "conformance/drivers/wire/driver.py",
    "xtask/demo/fix.py",
    "xtask/llama/check.py",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The parts to run: lint, codegen, rust, shared, python, typescript, go, conformance, confinement, stress, demo,
    /// bench, examples, packages. Default: all.
    /// Or `servers`, for the tests against real servers, optionally followed by their names.
    parts: Vec<String>,
    /// Leave out the cluster crate, which takes minutes to build.
    #[arg(long)]
    no_cluster: bool,
    /// Arguments for the conformance runner.
    #[arg(last = true)]
    runner: Vec<String>,
}

/// A named check.
pub type Part<'a> = (&'a str, &'a dyn Fn(&Project) -> Result<()>);

pub fn test(project: &Project, arguments: &Arguments) -> Result<()> {
    if let Some((first, names)) = arguments.parts.split_first()
        && first == "servers"
    {
        return run_parts(project, servers::STEPS, names);
    }
    let parts: &[Part] = &[
        ("lint", &|project| lint(project, arguments)),
        ("codegen", &|project| codegen::run(&project.root, true)),
        ("rust", &|project| run(workspace(project, arguments, "test").args(["--no-fail-fast", "--", "--quiet"]))),
        ("shared", &|project| shared(project, arguments)),
        ("python", &python),
        ("typescript", &typescript),
        ("go", &go),
        ("conformance", &|project| conformance(project, &arguments.runner)),
        ("confinement", &confinement::check),
        ("stress", &stress),
        ("demo", &demo::check),
        ("bench", &bench::smoke),
        ("examples", &checks::examples),
        ("packages", &checks::packages),
    ];
    run_parts(project, parts, &arguments.parts)
}

/// Runs the chosen parts, or all. One that fails does not stop the rest.
fn run_parts(project: &Project, parts: &[Part], chosen: &[String]) -> Result<()> {
    let names: Vec<&str> = parts.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("there is no part `{unknown}`: choose from {}", names.join(", "));
    }
    let (mut summary, mut failed) = (Vec::new(), 0);
    for (name, part) in parts.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|other| other == name)) {
        println!("\n== {name}");
        let start = Instant::now();
        let result = part(project);
        let (seconds, verdict) = (
            start.elapsed().as_secs(),
            result.as_ref().map_or_else(|error| format!("FAILED: {error:#}"), |()| "ok".into()),
        );
        summary.push(format!("{name:12} {seconds:4} s  {verdict}"));
        failed += usize::from(result.is_err());
    }
    println!("\n{}\n{} passed, {failed} failed", summary.join("\n"), summary.len() - failed);
    ensure!(failed == 0, "some parts failed");
    Ok(())
}

/// Every cargo command covers the whole workspace: another selection would build the dependencies with other features.
fn workspace(project: &Project, arguments: &Arguments, verb: &str) -> Command {
    let mut command = project.cargo([verb, "--workspace", "--locked"]);
    if arguments.no_cluster {
        command.args(["--exclude", "snaffle-cluster"]);
    }
    command
}

fn lint(project: &Project, arguments: &Arguments) -> Result<()> {
    for tool in ["fmt", "clippy"] {
        output(&mut project.cargo([tool, "--version"]))
            .context("install it with `rustup component add rustfmt clippy`")?;
    }
    run(&mut project.cargo(["fmt", "--all", "--check"]))?;
    run(workspace(project, arguments, "clippy").args([
        "--quiet",
        "--all-targets",
        "--keep-going",
        "--",
        "--deny",
        "warnings",
    ]))
}

/// The tests that read recorded traffic and other real inputs, which are not in the repository.
fn shared(project: &Project, arguments: &Arguments) -> Result<()> {
    let folder = std::env::var_os("SNAFFLE_SHARED").map_or_else(|| project.root.join("../shared"), PathBuf::from);
    if !folder.is_dir() {
        println!("NOT RUN: the tests marked \"needs ../shared\", because {} does not exist", folder.display());
        return Ok(());
    }
    // Tests are ignored for other reasons too, so pick these by name.
    let mut names = Vec::new();
    for path in project.files(&["*.rs"])? {
        let source = std::fs::read_to_string(path)?;
        let marked = source.split("#[ignore = \"needs ../shared").skip(1);
        names.extend(marked.filter_map(|rest| Some(rest.split_once("fn ")?.1.split_once('(')?.0.to_owned())));
    }
    ensure!(!names.is_empty(), "no test is marked \"needs ../shared\"");
    let flags = ["--no-fail-fast", "--tests", "--", "--quiet", "--ignored"];
    run(workspace(project, arguments, "test").args(flags).args(names).env("SNAFFLE_SHARED", folder))
}

fn python(project: &Project) -> Result<()> {
    let tools = project.venv("python", PYTHON_TOOLS)?;
    run(project.command(tools.join("ruff")).args(["check", "--quiet"]))?;
    run(project.command(tools.join("ruff")).args(["format", "--check", "--extend-exclude", "*.md"]))?;
    run(&mut project.command(tools.join("mypy")))?;
    for script in TYPED_SCRIPTS {
        run(project.command(tools.join("mypy")).args(["--no-error-summary", script]))?;
    }
    run(project.command(tools.join("pytest")).arg("--quiet").env("SNAFFLE_BIN", project.runtime()?))
}

fn typescript(project: &Project) -> Result<()> {
    let sdk = project.typescript()?;
    run(project.command("npm").args(["run", "--silent", "lint"]).current_dir(&sdk))?;
    let elsewhere = project.files(&["*.js", "*.mjs", "*.ts", ":!sdks/typescript"])?;
    let style = ["ci", "--indent-style=space", "--line-width=120"];
    for file in elsewhere {
        // From the file's own folder, biome does not come upon the SDK's configuration as a second root.
        run(project
            .command(sdk.join("node_modules/.bin/biome"))
            .args(style)
            .arg(&file)
            .current_dir(file.with_file_name("")))?;
    }
    run(project.command("npm").args(["test", "--silent"]).current_dir(&sdk).env("SNAFFLE_BIN", project.runtime()?))
}

fn go(project: &Project) -> Result<()> {
    let unformatted = output(project.command("gofmt").arg("-l").args(project.files(&["*.go"])?))?;
    ensure!(unformatted.is_empty(), "run gofmt on:\n{unformatted}");
    for module in project.files(&["*go.mod"])? {
        run(project.command("go").args(["vet", "./..."]).current_dir(module.with_file_name("")))?;
    }
    let mut test = project.command("go");
    test.args(["test", "-race", "-count=1", "./..."]).current_dir(project.root.join("sdks/go"));
    run(test.env("SNAFFLE_BIN", project.runtime()?))
}

fn conformance(project: &Project, arguments: &[String]) -> Result<()> {
    let has = |word: &str| arguments.iter().any(|argument| argument.contains(word));
    if has("typescript") || !(has("--driver") || has("--command")) {
        project.typescript()?;
    }
    project.runtime()?;
    run(project.command(project.binary("snaffle-conformance")?).args(arguments))
}

/// A short turn of the fuzzer and the soak test.
fn stress(project: &Project) -> Result<()> {
    run(project.python()?.args(["conformance/stress/fuzz.py", "150"]))?;
    run(project.python()?.args(["conformance/stress/soak.py", "1000"]))
}
