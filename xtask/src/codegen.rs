//! `cargo xtask codegen`: writes the generated files, or checks that they are fresh.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use snaffle_codegen::emit::claude;

const SCHEMA: &str = "protocol/v1.json";

/// Regenerates the checkout at `root`. With `check`, only fails on a stale file or a breaking change.
pub fn run(root: &Path, check: bool) -> Result<()> {
    let schema = fs::read_to_string(root.join(SCHEMA)).with_context(|| format!("cannot read {SCHEMA}"))?;
    let mut stale = snaffle_codegen::generate(&schema).with_context(|| format!("cannot generate from {SCHEMA}"))?;
    let claude = fs::read_to_string(root.join(claude::SCHEMA))?;
    stale.extend(claude::generate(&claude).with_context(|| format!("cannot generate from {}", claude::SCHEMA))?);
    // Fresh files keep their time stamps, so that nothing is rebuilt for them.
    stale.retain(|file| !fs::read_to_string(root.join(&file.path)).is_ok_and(|text| text == file.text));
    if check {
        let paths: Vec<_> = stale.iter().map(|file| file.path.as_str()).collect();
        ensure!(paths.is_empty(), "run `cargo xtask codegen`; these files are stale:\n  {}", paths.join("\n  "));
        check_against_release(root, &schema)?;
    }
    for file in stale {
        let path = root.join(&file.path);
        (path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, &file.text)))
            .with_context(|| format!("cannot write {}", file.path))?;
        println!("wrote {}", file.path);
    }
    Ok(())
}

/// Compares the schema with that of the latest `v*` tag, if the checkout has one.
fn check_against_release(root: &Path, schema: &str) -> Result<()> {
    let git = |args: &[&str]| {
        let output = Command::new("git").args(args).current_dir(root).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    let Some(tag) = git(&["describe", "--tags", "--abbrev=0", "--match=v[0-9]*"]) else { return Ok(()) };
    let released = git(&["show", &format!("{tag}:{SCHEMA}")]).with_context(|| format!("{tag} has no {SCHEMA}"))?;
    let breaks = snaffle_codegen::breaks(&snaffle_codegen::parse(&released)?, &snaffle_codegen::parse(schema)?);
    ensure!(breaks.is_empty(), "within a version, only add; these changes break {tag}:\n  {}", breaks.join("\n  "));
    Ok(())
}
