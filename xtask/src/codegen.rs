//! `cargo xtask codegen`: writes the generated files, or checks that they are fresh.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

const SCHEMA: &str = "protocol/v1.json";

/// Regenerates the checkout at `root`. With `check`, only reports what would change.
pub fn run(root: &Path, check: bool) -> Result<()> {
    let schema = fs::read_to_string(root.join(SCHEMA)).with_context(|| format!("cannot read {SCHEMA}"))?;
    let mut stale = snaffle_codegen::generate(&schema).with_context(|| format!("cannot generate from {SCHEMA}"))?;
    // Fresh files keep their time stamps, so that nothing is rebuilt for them.
    stale.retain(|file| !fs::read_to_string(root.join(&file.path)).is_ok_and(|text| text == file.text));
    if check {
        let paths: Vec<_> = stale.iter().map(|file| file.path.as_str()).collect();
        ensure!(paths.is_empty(), "run `cargo xtask codegen`; these files are stale:\n  {}", paths.join("\n  "));
    }
    for file in stale {
        let path = root.join(&file.path);
        (path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, &file.text)))
            .with_context(|| format!("cannot write {}", file.path))?;
        println!("wrote {}", file.path);
    }
    Ok(())
}
